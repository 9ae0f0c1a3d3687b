// The scene's solid boxes, in one draw call.
#pragma once

#include "render/painter.h"

// The zero value is ready to draw.
typedef struct fw_box_batch {
    fw_mesh mesh;
    FW_ARRAY(fw_mesh_vertex) vertices;
} fw_box_batch;

void fw_box_batch_draw(fw_box_batch *batch, fw_painter *painter, const fw_scene *scene, const fw_view *view);
void fw_box_batch_free(fw_box_batch *batch);
