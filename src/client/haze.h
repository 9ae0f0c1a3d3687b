// The fog that the map's env_fog_controller asks for.
#pragma once

#include "client/mirror.h"

bool fw_is_fog_controller(const fw_mirrored *entity);
// That of the master controller, or else of the map's first.
fw_haze fw_mirror_haze(const fw_mirror *mirror);
