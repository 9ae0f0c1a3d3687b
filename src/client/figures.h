// Players as they are drawn with no model: their hitboxes in their colour, and a visor that shows where they look.
#pragma once

#include "flywheel/client.h"
#include "level/scene.h"

typedef FW_ARRAY(fw_scene_box) fw_scene_boxes;

fw_color fw_figure_color(const fw_client_entity *player);
void fw_add_figure(fw_scene_boxes *boxes, const fw_level *level, const fw_client_entity *player);
