// What is drawn of one model's brushes: the parts of their faces that are not buried, joined without cracks.
#pragma once

#include "level/carver.h"
#include "level/draft.h"

typedef struct fw_skin_face {
    const fw_draft_face *face;
    uint32_t owner; // As in fw_carve_face()
    bool is_sprite; // It is drawn as one quad that turns, so it stays as it is
    fw_range parts;
} fw_skin_face;

// Start one as zero.
typedef struct fw_skin {
    fw_carver carver;
    FW_ARRAY(fw_skin_face) faces;
    fw_polygon_list polygons; // One for each face
} fw_skin;

// `faces` are those that the hull was built from. `filling` is as in fw_carver_add(), or zero if it buries nothing.
void fw_skin_add_brush(fw_skin *skin, const fw_draft *draft, const fw_hull *hull, const fw_draft_face *faces,
                       uint32_t filling);
// Adds a surface for each face of which anything is left. They are joined to the level's vertices from `first_vertex`
// on too, which are the model's patches and displacements.
bool fw_skin_add_surfaces(fw_skin *skin, fw_level *level, fw_dvec3 origin, uint32_t first_vertex, fw_error *error);
// Leaves it as zero.
void fw_skin_free(fw_skin *skin);

fw_surface fw_draft_begin_surface(const fw_level *level, uint32_t material);
// `point` is in the world, and the vertex around `origin`.
fw_vertex fw_draft_vertex(const fw_draft_face *face, fw_dvec3 point, fw_dvec3 origin);
