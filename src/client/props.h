// The mirror's entities that have a model file: their shapes, and their places in the scene.
#pragma once

#include "client/mirror.h"

// After its state has changed, and before its body is made.
void fw_mirror_find_prop_model(const fw_mirror *mirror, fw_mirrored *entity);
// Adds it to the scene, moves it or takes it out, as it is shown now.
void fw_mirror_update_prop(fw_mirror *mirror, fw_mirrored *entity);
void fw_mirror_drop_prop(fw_mirror *mirror, fw_mirrored *entity);
// Puts the own player's projectiles after the mirror's props, until those next change. Gives the count of both.
uint32_t fw_mirror_list_props(fw_mirror *mirror, const fw_client_entity *flights, uint32_t flight_count);
