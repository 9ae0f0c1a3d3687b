// Cuts away the parts of polygons that are buried in convex solids. Start one as zero, add the solids, build it, then
// carve. Past a limit on its work it cuts less, never more.
#pragma once

#include "flywheel/trace.h"
#include "level/box_index.h"
#include "level/polygon.h"

// Units. What is nearer than this to a solid's face lies in it.
#define FW_CARVER_TOLERANCE 0.02

typedef struct fw_carver_side {
    fw_dplane plane;
    bool is_drawn;
} fw_carver_side;

typedef struct fw_carver_solid {
    fw_range sides;
    uint32_t filling;
} fw_carver_solid;

typedef struct fw_carver {
    FW_ARRAY(fw_carver_side) sides;
    FW_ARRAY(fw_carver_solid) solids;
    fw_box_index tree;
    fw_polygon_list parts, next_parts;
    uint64_t steps, allowed_steps;
} fw_carver;

// `filling` is FW_CONTENTS_SOLID if it buries everything, or a liquid, which buries only its own kind. `is_drawn` has
// an entry for each of the hull's faces; NULL is all of them. Gives the solid's number.
uint32_t fw_carver_add(fw_carver *carver, const fw_hull *hull, uint32_t filling, const bool *is_drawn);
void fw_carver_build(fw_carver *carver);

// These give what is left, until the next call. Where two faces coincide and look the same way, the later solid's is
// left, and a solid's rather than a liquid's. `owner` is FW_LEVEL_NONE for a face that only lies on others, as a decal
// does, and so is always left there.
const fw_polygon_list *fw_carve_face(fw_carver *carver, fw_polygon face, fw_dvec3 normal, uint32_t owner);
// What is neither in a solid nor on one.
const fw_polygon_list *fw_carve_opening(fw_carver *carver, fw_polygon opening);
bool fw_carver_holds_point(fw_carver *carver, fw_dvec3 point);
void fw_carver_free(fw_carver *carver);
