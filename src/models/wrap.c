// Points are whole numbers of grid steps, so which side of a face one lies on is exact.
#include "models/wrap.h"

#define STEPS_A_UNIT 256.0
// In steps. A point that sticks out less is not worth a corner.
#define TOLERANCE 4.0

typedef struct point {
    fw_dvec3 place;
    double height; // Over its face
    uint32_t face;
} point;

typedef struct face {
    fw_dvec3 corners[3];
    fw_dvec3 across; // Exact, and not of unit length
    double length;
    bool is_gone;
} face;

typedef struct wrapping {
    FW_ARRAY(point) points;
    FW_ARRAY(face) faces;
} wrapping;

float fw_snap_to_wrap_grid(float value) {
    return (float)(floor(value * STEPS_A_UNIT + 0.5) / STEPS_A_UNIT);
}

static void add_point(wrapping *run, fw_dvec3 place) {
    fw_array_push(&run->points, FW_MEM_COLLISION,
                  (point){.place = {floor(place.x + 0.5), floor(place.y + 0.5), floor(place.z + 0.5)}});
}

static face face_of(fw_dvec3 a, fw_dvec3 b, fw_dvec3 c) {
    fw_dvec3 across = fw_dcross(fw_dsub(b, a), fw_dsub(c, a));
    return (face){{a, b, c}, across, sqrt(fw_ddot(across, across)), false};
}

static double height_over(const face *side, fw_dvec3 place) {
    return fw_ddot(side->across, fw_dsub(place, side->corners[0])) / side->length;
}

static bool is_above(const face *side, fw_dvec3 place) {
    fw_dvec3 way = fw_dsub(place, side->corners[0]), n = side->across;
    return (__int128)n.x * (int64_t)way.x + (__int128)n.y * (int64_t)way.y + (__int128)n.z * (int64_t)way.z > 0;
}

// From the point, line or plane through the first `known` corners. Gives its distance.
static double find_furthest(const wrapping *run, fw_dvec3 corners[4], int known) {
    fw_dvec3 line = fw_dsub(corners[1], corners[0]), best = corners[0];
    face base = face_of(corners[0], corners[1], corners[2]);
    double most = 0;
    for (uint32_t i = 0; i < run->points.count; i++) {
        fw_dvec3 place = run->points.items[i].place, way = fw_dsub(place, corners[0]);
        way = known == 2 ? fw_dcross(way, line) : way;
        double measure = known == 3 ? fabs(height_over(&base, place)) : sqrt(fw_ddot(way, way));
        if (measure > most) {
            most = measure;
            best = place;
        }
    }
    corners[known] = best;
    return known == 2 ? most / sqrt(fw_ddot(line, line)) : most;
}

// How many of a tetrahedron's corners lie well apart.
static int find_start(const wrapping *run, fw_dvec3 corners[4]) {
    corners[0] = run->points.items[0].place;
    find_furthest(run, corners, 1);
    corners[0] = corners[1];
    int known = 1;
    while (known < 4 && find_furthest(run, corners, known) >= FW_WRAP_THICKNESS * STEPS_A_UNIT / 4) {
        known++;
    }
    return known;
}

static void thicken(wrapping *run, const fw_dvec3 corners[4], int known) {
    const double half = FW_WRAP_THICKNESS * STEPS_A_UNIT / 2;
    if (known == 3) {
        face base = face_of(corners[0], corners[1], corners[2]);
        for (uint32_t i = 0, count = run->points.count; i < count; i++) {
            fw_dvec3 place = run->points.items[i].place;
            add_point(run, fw_dadd_scaled(place, base.across, half / base.length));
            add_point(run, fw_dadd_scaled(place, base.across, -half / base.length));
        }
        return;
    }
    for (int i = 0; i < 16; i++) {
        add_point(run,
                  fw_dadd_scaled(corners[i / 8], (fw_dvec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1}, half));
    }
}

// Gives each point that has lost its face the highest from `first_face` on, and drops those that are now inside.
static void assign_points(wrapping *run, uint32_t first_face) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < run->points.count; i++) {
        point at = run->points.items[i];
        if (first_face == 0 || run->faces.items[at.face].is_gone) {
            at.height = 0;
            for (uint32_t side = first_face; side < run->faces.count; side++) {
                double height = height_over(&run->faces.items[side], at.place);
                at = height > at.height ? (point){at.place, height, side} : at;
            }
        }
        run->points.items[kept] = at;
        kept += at.height > 0.01;
    }
    run->points.count = kept;
}

static bool same_place(fw_dvec3 a, fw_dvec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool borders_on_kept_face(const wrapping *run, uint32_t count, fw_dvec3 from, fw_dvec3 to) {
    for (uint32_t i = 0; i < count; i++) {
        const face *side = &run->faces.items[i];
        for (int corner = 0; !side->is_gone && corner < 3; corner++) {
            if (same_place(side->corners[corner], to) && same_place(side->corners[(corner + 1) % 3], from)) {
                return true;
            }
        }
    }
    return false;
}

static void add_corner(wrapping *run, fw_dvec3 place) {
    uint32_t count = run->faces.count, lost[FW_WRAP_FACE_LIMIT], lost_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        face *side = &run->faces.items[i];
        if (!side->is_gone && is_above(side, place)) {
            side->is_gone = true;
            lost[lost_count++] = i;
        }
    }
    for (uint32_t i = 0; i < 3 * lost_count; i++) {
        const fw_dvec3 *corners = run->faces.items[lost[i / 3]].corners;
        fw_dvec3 from = corners[i % 3], to = corners[(i + 1) % 3];
        if (borders_on_kept_face(run, count, from, to)) {
            fw_array_push(&run->faces, FW_MEM_COLLISION, face_of(from, to, place));
        }
    }
    assign_points(run, count);
}

static void add_tetrahedron(wrapping *run, const fw_dvec3 corners[4]) {
    for (int i = 0; i < 4; i++) {
        fw_dvec3 a = corners[(i + 1) % 4], b = corners[(i + 2) % 4], c = corners[(i + 3) % 4];
        face side = face_of(a, b, c);
        fw_array_push(&run->faces, FW_MEM_COLLISION, is_above(&side, corners[i]) ? face_of(a, c, b) : side);
    }
    assign_points(run, 0);
}

static void grow(wrapping *run) {
    for (int corners = 4; corners < FW_WRAP_CORNER_LIMIT; corners++) {
        point highest = {.height = TOLERANCE};
        for (uint32_t i = 0; i < run->points.count; i++) {
            highest = run->points.items[i].height > highest.height ? run->points.items[i] : highest;
        }
        if (highest.height <= TOLERANCE) {
            return;
        }
        add_corner(run, highest.place);
    }
}

uint32_t fw_wrap_points(const fw_vec3 *points, uint32_t count, fw_dplane planes[FW_WRAP_FACE_LIMIT]) {
    wrapping run = {0};
    add_point(&run, fw_dscale(fw_widen(points[0]), STEPS_A_UNIT));
    for (uint32_t i = 1; i < count; i++) {
        add_point(&run, fw_dscale(fw_widen(points[i]), STEPS_A_UNIT));
    }
    fw_dvec3 corners[4] = {0};
    for (int known; (known = find_start(&run, corners)) < 4;) {
        thicken(&run, corners, known);
    }
    add_tetrahedron(&run, corners);
    grow(&run);
    uint32_t written = 0;
    for (uint32_t i = 0; i < run.faces.count; i++) {
        const face *side = &run.faces.items[i];
        if (!side->is_gone) {
            fw_dvec3 normal = {side->across.x / side->length, side->across.y / side->length,
                               side->across.z / side->length};
            planes[written++] = (fw_dplane){normal, fw_ddot(normal, side->corners[0]) / STEPS_A_UNIT};
        }
    }
    fw_array_free(&run.points);
    fw_array_free(&run.faces);
    return written;
}
