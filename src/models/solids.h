// What a model collides as, at one scale.
#pragma once

#include "collide/shape.h"
#include "formats/model.h"

typedef struct fw_model_solids {
    fw_shape shape;
    const fw_model_data *model;
    float scale;
    fw_model_shape kind;
    int checksum; // Of the shape, in 16 bits
    size_t size;  // Roughly, in bytes
} fw_model_solids;

// The scale that is used for a wish: 1 for what is not above zero, and no more than keeps the model within its reach.
float fw_usable_model_scale(const fw_model_data *model, float wish);
// These two take a usable scale.
fw_bounds fw_model_bounds(const fw_model_data *model, float scale);
fw_model_solids *fw_build_model_solids(const fw_model_data *model, float scale, fw_model_shape kind);
void fw_model_solids_destroy(fw_model_solids *solids);
