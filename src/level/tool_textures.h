// What a texture's name says about a brush, in the spellings of Quake, Quake 2 and 3, and Hammer.
#pragma once

#include "flywheel/trace.h"

typedef struct fw_texture_role {
    uint32_t contents; // Zero if the brush's other faces decide
    uint32_t surface_flags;
    bool marks_origin;
    bool is_see_through; // Its brush hides nothing
    bool makes_hollow;   // A brush whose first face has it is not solid
    bool is_sprite;      // Its faces turn to the eye
} fw_texture_role;

// `name` is as an editor writes it, with forward slashes: "common/clip".
fw_texture_role fw_texture_role_of(const char *name);
// From the contents of all its faces together, and whether any of them is drawn.
uint32_t fw_brush_contents_of(uint32_t face_contents, bool is_drawn);
// Mappers make invisible buttons and walls with the trigger texture, which is solid on such entities.
bool fw_trigger_texture_is_solid_on(const char *class_name);
