// The stock entities that show for as long as they are visible: sprites, beams, lights and jets of smoke. They are
// state, so whoever joins later sees them too.
#pragma once

#include "effects/effects.h"

enum {
    FW_PLACED_EFFECT_LIMIT = 2048
};

typedef FW_ARRAY(struct fw_placed_effect) fw_placed_effects;

void fw_note_placed_effect(fw_client *client, const fw_client_entity *entity, fw_entity_news news);
// The client must be showing effects.
void fw_show_placed_effects(fw_client *client, float dt);
