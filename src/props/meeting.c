#include "props/meeting.h"

// A face of the standing solid is preferred to one of the moving solid, and that to a pair of edges, by this much each.
// Otherwise rounding would choose anew in every step.
#define PREFERENCE 0.03f
#define TOUCHING 0.02f
// A seam is looked for from this far inside a solid, to this far outside.
#define PROBE_INSET 0.1f
#define PROBE_REACH 0.4f
// A deeper overlap is pushed apart even through a seam, or a body inside a wall would stay there.
#define SEAM_DEPTH 2.0f

typedef struct search {
    fw_meeting_scratch *scratch;
    const fw_approach *approach;
    fw_meeting *meeting;
} search;

// False if they are apart along it for the whole motion.
static inline bool add_parting(const search *run, fw_vec3 normal, float gap, uint32_t moving, uint32_t standing) {
    float gain = fw_dot(normal, run->approach->motion);
    fw_array_push(&run->scratch->partings, FW_MEM_PROPS, (fw_parting){normal, gap, gain, moving, standing});
    return gap + fw_min(gain, 0) <= run->approach->margin;
}

static float height_over(fw_plane plane, fw_vec3 point) {
    return fw_dot(plane.normal, point) - plane.distance;
}

static float gap_to(fw_plane plane, const fw_convex *convex) {
    float least = INFINITY;
    for (uint32_t i = 0; i < convex->corners.count; i++) {
        least = fw_min(least, fw_dot(plane.normal, convex->corners.items[i]));
    }
    return least - plane.distance;
}

// The faces of one solid against the corners of the other. A face that has the other's middle behind it all the way is
// the best only in a deep overlap, so it is left out unless `wholly`. Gives the plane that stays the farthest apart.
static bool add_faces(const search *run, bool stands, bool wholly, fw_plane *widest) {
    const fw_convex *owner = stands ? run->approach->standing : run->approach->moving;
    const fw_convex *other = stands ? run->approach->moving : run->approach->standing;
    fw_vec3 motion = fw_scale(run->approach->motion, stands ? 1.0f : -1.0f);
    float most = -INFINITY;
    *widest = (fw_plane){.distance = 0};
    for (uint32_t i = 0; i < owner->faces.count; i++) {
        fw_plane plane = owner->faces.items[i].plane;
        float gain = fw_dot(plane.normal, motion);
        if (!wholly && height_over(plane, other->middle) + fw_max(gain, 0) < 0) {
            continue;
        }
        float gap = gap_to(plane, other);
        if (!(stands ? add_parting(run, plane.normal, gap, FW_LEVEL_NONE, i)
                     : add_parting(run, fw_scale(plane.normal, -1), gap, i, FW_LEVEL_NONE))) {
            return false;
        }
        if (gap + fw_min(gain, 0) > most) {
            most = gap + fw_min(gain, 0);
            *widest = (fw_plane){plane.normal, plane.distance + run->approach->margin - fw_min(gain, 0)};
        }
    }
    return true;
}

static bool is_beyond(fw_plane plane, const fw_convex *convex, const fw_convex_edge *edge) {
    return height_over(plane, convex->corners.items[edge->corners[0]]) > 0 &&
           height_over(plane, convex->corners.items[edge->corners[1]]) > 0;
}

static fw_vec3 way_of(const fw_convex *convex, const fw_convex_edge *edge) {
    return fw_sub(convex->corners.items[edge->corners[1]], convex->corners.items[edge->corners[0]]);
}

static fw_vec3 normal_beside(const fw_convex *convex, const fw_convex_edge *edge, int side) {
    return convex->faces.items[edge->faces[side]].plane.normal;
}

// Two edges can touch only if each is an outline of its solid when seen along the other, and they face each other.
static bool add_edge_pair(const search *run, const fw_near_edge *own, const fw_near_edge *other) {
    if (fw_dot(other->sides[0], own->way) * fw_dot(other->sides[1], own->way) >= 0 ||
        fw_dot(own->sides[0], other->way) * fw_dot(own->sides[1], other->way) >= 0) {
        return true;
    }
    fw_vec3 across = fw_cross(own->way, other->way);
    float outward = fw_dot(across, fw_add(other->sides[0], other->sides[1]));
    float square = fw_dot(across, across);
    if (outward * fw_dot(across, fw_add(own->sides[0], own->sides[1])) >= 0 ||
        square < 1e-4f * fw_dot(own->way, own->way) * fw_dot(other->way, other->way)) {
        return true;
    }
    fw_vec3 normal = fw_scale(across, (outward > 0 ? 1.0f : -1.0f) / sqrtf(square));
    return add_parting(run, normal, fw_dot(normal, fw_sub(own->start, other->start)), own->number, other->number);
}

// Those that come behind a plane which has all of the other solid behind it.
static uint32_t list_near_edges(fw_near_edge *near, const fw_convex *convex, fw_plane plane) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < convex->edges.count; i++) {
        const fw_convex_edge *edge = &convex->edges.items[i];
        if (!is_beyond(plane, convex, edge)) {
            near[count++] = (fw_near_edge){convex->corners.items[edge->corners[0]],
                                           way_of(convex, edge),
                                           {normal_beside(convex, edge, 0), normal_beside(convex, edge, 1)},
                                           i};
        }
    }
    return count;
}

static bool add_partings(const search *run) {
    const fw_convex *moving = run->approach->moving, *standing = run->approach->standing;
    fw_plane around_standing, around_moving;
    if (!add_faces(run, true, standing->is_flat, &around_standing) ||
        (run->scratch->partings.count == 0 && !add_faces(run, true, true, &around_standing)) ||
        !add_faces(run, false, false, &around_moving)) {
        return false;
    }
    fw_near_edge *near =
        fw_array_reserve(&run->scratch->edges, FW_MEM_PROPS, moving->edges.count + standing->edges.count);
    uint32_t others = list_near_edges(near, standing, around_moving);
    uint32_t all = others + (others > 0 ? list_near_edges(near + others, moving, around_standing) : 0);
    for (uint32_t i = others; i < all; i++) {
        for (uint32_t j = 0; j < others; j++) {
            if (!add_edge_pair(run, &near[i], &near[j])) {
                return false;
            }
        }
    }
    return true;
}

static float gap_after(const fw_parting *parting, float fraction) {
    return parting->gap + parting->gain * fraction;
}

// Finds when the last gap closes, and the widest at that time.
static const fw_parting *choose_parting(const search *run) {
    const fw_parting *partings = run->scratch->partings.items;
    uint32_t count = run->scratch->partings.count;
    float fraction = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (partings[i].gap > TOUCHING && partings[i].gain < -TOUCHING) {
            fraction = fw_max(fraction, fw_min(partings[i].gap / -partings[i].gain, 1));
        }
    }
    const fw_parting *best = partings;
    float widest = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const fw_parting *parting = &partings[i];
        float rank = parting->moving == FW_LEVEL_NONE ? 0.0f : parting->standing == FW_LEVEL_NONE ? 1.0f : 2.0f;
        float gap = gap_after(parting, fraction) - rank * PREFERENCE;
        if (gap > widest) {
            widest = gap;
            best = parting;
        }
    }
    run->meeting->fraction = fraction;
    return best;
}

static const fw_convex_face *face_towards(const fw_convex *convex, fw_vec3 direction) {
    const fw_convex_face *best = convex->faces.items;
    for (uint32_t i = 1; i < convex->faces.count; i++) {
        const fw_convex_face *face = &convex->faces.items[i];
        best = fw_dot(face->plane.normal, direction) > fw_dot(best->plane.normal, direction) ? face : best;
    }
    return best;
}

// Keeps what is behind the plane through `anchor`.
static void clip_polygon(fw_meeting_scratch *scratch, fw_vec3 anchor, fw_vec3 outward) {
    uint32_t count = scratch->polygon.count, kept = 0;
    const fw_meeting_point *points = scratch->polygon.items;
    fw_meeting_point *clipped = fw_array_reserve(&scratch->clipped, FW_MEM_PROPS, 2 * (size_t)count);
    fw_vec3 before = points[count - 1].place;
    float out_before = fw_dot(fw_sub(before, anchor), outward);
    bool is_cut = false;
    for (uint32_t i = 0; i < count; i++) {
        float out = fw_dot(fw_sub(points[i].place, anchor), outward);
        if ((out > 0) != (out_before > 0)) {
            clipped[kept++].place = fw_lerp(before, points[i].place, out_before / (out_before - out));
        }
        if (out <= 0) {
            clipped[kept++] = points[i];
        }
        is_cut |= out > 0;
        before = points[i].place;
        out_before = out;
    }
    if (is_cut) {
        fw_meeting_point *polygon = fw_array_reserve(&scratch->polygon, FW_MEM_PROPS, kept);
        for (scratch->polygon.count = 0; scratch->polygon.count < kept; scratch->polygon.count++) {
            polygon[scratch->polygon.count] = clipped[scratch->polygon.count];
        }
    }
}

uint32_t fw_choose_widest(fw_vec3 normal, const fw_meeting_point *points, uint32_t count,
                          uint32_t chosen[FW_CONTACT_POINT_LIMIT]) {
    for (uint32_t i = 0; i < FW_CONTACT_POINT_LIMIT; i++) {
        chosen[i] = i;
    }
    for (uint32_t turn = 0; turn < FW_CONTACT_POINT_LIMIT && count > FW_CONTACT_POINT_LIMIT; turn++) {
        fw_vec3 first = points[chosen[0]].place;
        fw_vec3 across = fw_cross(normal, fw_sub(points[chosen[1]].place, first));
        float best = -INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            fw_vec3 way = fw_sub(points[i].place, first);
            // The slight slant settles which of several level points is the deepest.
            float score = turn == 0   ? fw_dot(way, fw_v3(0.004f, 0.003f, 0.002f)) - points[i].gap
                          : turn == 1 ? fw_dot(way, way)
                                      : fw_dot(way, across) * (turn == 2 ? 1.0f : -1.0f);
            chosen[turn] = score > best ? i : chosen[turn];
            best = fw_max(best, score);
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < FW_CONTACT_POINT_LIMIT && i < count; i++) {
        if (i < 2 || (chosen[i] != chosen[0] && chosen[i] != chosen[1])) {
            chosen[kept++] = chosen[i];
        }
    }
    return kept;
}

// Cuts the one solid's nearest face to the outline of the other's that parts them.
static void meet_at_face(const search *run, const fw_parting *parting) {
    const fw_approach *approach = run->approach;
    fw_meeting_scratch *scratch = run->scratch;
    bool stands = parting->moving == FW_LEVEL_NONE;
    const fw_convex *owner = stands ? approach->standing : approach->moving;
    const fw_convex *other = stands ? approach->moving : approach->standing;
    const fw_convex_face *face = &owner->faces.items[stands ? parting->standing : parting->moving];
    const fw_convex_face *facing = face_towards(other, fw_scale(face->plane.normal, -1));
    fw_vec3 travel = fw_scale(approach->motion, run->meeting->fraction);
    fw_meeting_point *points = fw_array_reserve(&scratch->polygon, FW_MEM_PROPS, facing->loop.count);
    scratch->polygon.count = facing->loop.count;
    for (uint32_t i = 0; i < facing->loop.count; i++) {
        points[i].place = fw_add_scaled(fw_convex_corner(other, facing, i), travel, stands ? 1.0f : -1.0f);
    }
    for (uint32_t i = 0, before = face->loop.count - 1; i < face->loop.count && scratch->polygon.count; before = i++) {
        fw_vec3 corner = fw_convex_corner(owner, face, i);
        clip_polygon(scratch, corner,
                     fw_cross(fw_sub(corner, fw_convex_corner(owner, face, before)), face->plane.normal));
    }
    points = scratch->polygon.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < scratch->polygon.count; i++) {
        float height = height_over(face->plane, points[i].place);
        float gap = height - parting->gain * run->meeting->fraction;
        if (gap + fw_min(parting->gain, 0) <= approach->margin) {
            fw_vec3 place = points[i].place;
            points[count++] = (fw_meeting_point){
                stands ? fw_add_scaled(place, parting->normal, -height) : fw_add(place, travel), gap};
        }
    }
    uint32_t chosen[FW_CONTACT_POINT_LIMIT];
    run->meeting->count = fw_choose_widest(parting->normal, points, count, chosen);
    for (uint32_t i = 0; i < run->meeting->count; i++) {
        run->meeting->points[i] = points[chosen[i]];
    }
}

static void meet_at_edges(const search *run, const fw_parting *parting) {
    const fw_convex *moving = run->approach->moving, *standing = run->approach->standing;
    const fw_convex_edge *own = &moving->edges.items[parting->moving];
    const fw_convex_edge *other = &standing->edges.items[parting->standing];
    fw_vec3 start = standing->corners.items[other->corners[0]], way = way_of(standing, other);
    fw_vec3 own_start =
        fw_add_scaled(moving->corners.items[own->corners[0]], run->approach->motion, run->meeting->fraction);
    fw_vec3 across = fw_cross(way_of(moving, own), parting->normal);
    float along = fw_clamp(fw_dot(fw_sub(own_start, start), across) / fw_dot(way, across), 0, 1);
    run->meeting->points[0] = (fw_meeting_point){fw_add_scaled(start, way, along), parting->gap};
    run->meeting->count = 1;
}

static void meet(const search *run, const fw_parting *parting) {
    run->meeting->normal = parting->normal;
    if (parting->moving != FW_LEVEL_NONE && parting->standing != FW_LEVEL_NONE) {
        meet_at_edges(run, parting);
    } else {
        meet_at_face(run, parting);
    }
}

// Whether a face that this point is on, and that has a share in the normal, lies against another solid there.
static bool is_buried(const fw_approach *approach, fw_vec3 point, fw_vec3 normal) {
    const fw_convex *solid = approach->standing;
    fw_vec3 inner = point;
    for (uint32_t i = 0; i < solid->faces.count; i++) {
        fw_plane plane = solid->faces.items[i].plane;
        inner = fw_add_scaled(inner, plane.normal, -fw_max(height_over(plane, inner) + PROBE_INSET, 0));
    }
    // The normal of one face owes nothing to its neighbours, however they slant.
    float share = fw_dot(face_towards(solid, normal)->plane.normal, normal) > 0.9995f ? 0.9995f : 0.03f;
    for (uint32_t i = 0; i < solid->faces.count; i++) {
        fw_plane plane = solid->faces.items[i].plane;
        if (fw_dot(plane.normal, normal) > share && height_over(plane, point) > -PROBE_INSET) {
            fw_vec3 outer = fw_add_scaled(inner, plane.normal, PROBE_REACH - height_over(plane, inner));
            if (approach->is_blocked(approach->user, outer, outer)) {
                return true;
            }
        }
    }
    return false;
}

// Whether the surface goes on past this point of a triangle's rim.
static bool goes_on(const fw_approach *approach, fw_vec3 point, fw_vec3 normal) {
    fw_vec3 front = approach->standing->faces.items[0].plane.normal;
    point = fw_add_scaled(point, fw_normalize(fw_add_scaled(normal, front, -fw_dot(normal, front))), PROBE_REACH);
    return approach->is_blocked(approach->user, fw_add_scaled(point, front, PROBE_REACH),
                                fw_add_scaled(point, front, -PROBE_REACH));
}

static bool is_on_seam(const fw_approach *approach, const fw_meeting *meeting) {
    bool (*const is_hidden)(const fw_approach *, fw_vec3, fw_vec3) = approach->standing->is_flat ? goes_on : is_buried;
    for (uint32_t i = 0; i < meeting->count; i++) {
        if (!is_hidden(approach, meeting->points[i].place, meeting->normal)) {
            return false;
        }
    }
    return true;
}

static void smooth_seams(const search *run, const fw_parting *parting) {
    const fw_approach *approach = run->approach;
    if (!approach->standing->is_flat) {
        // The top of a brush is no seam, and that spares most probes.
        if (parting->normal.z < 0.999f && parting->gap > -SEAM_DEPTH && is_on_seam(approach, run->meeting)) {
            run->meeting->count = 0;
        }
        return;
    }
    const fw_parting *sides = run->scratch->partings.items;
    if (parting > sides + 1 && is_on_seam(approach, run->meeting)) {
        meet(run, &sides[sides[1].gap > sides[0].gap]);
    }
}

bool fw_find_meeting(fw_meeting_scratch *scratch, const fw_approach *approach, fw_meeting *meeting) {
    search run = {scratch, approach, meeting};
    scratch->partings.count = 0;
    if (approach->standing->faces.count == 0 || !add_partings(&run)) {
        return false;
    }
    const fw_parting *parting = choose_parting(&run);
    if (gap_after(parting, meeting->fraction) > approach->margin) {
        return false;
    }
    meet(&run, parting);
    if (approach->is_blocked) {
        smooth_seams(&run, parting);
    }
    meeting->face = face_towards(approach->standing, meeting->normal);
    return meeting->count > 0;
}

void fw_meeting_scratch_free(fw_meeting_scratch *scratch) {
    fw_array_free(&scratch->partings);
    fw_array_free(&scratch->edges);
    fw_array_free(&scratch->polygon);
    fw_array_free(&scratch->clipped);
}
