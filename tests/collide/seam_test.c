// Surfaces made of many pieces, far from the origin, where floats step by a thousandth of a unit.
#include "fixture.h"

#define TILE 48.0f
enum {
    TILES = 8
};

typedef struct surface {
    fixture scene;
    fw_vec3 corner;
    fw_axes axes; // `up` is its normal
} surface;

static fw_vec3 point_on(const surface *tiled, float forward, float left) {
    return fw_add(tiled->corner, fw_rotate(&tiled->axes, fw_v3(forward * TILE, left * TILE, 0)));
}

static void build_surface(surface *tiled, fw_angles angles, bool triangles) {
    *tiled = (surface){.corner = {15000, -14000, 9000}, .axes = fw_angles_to_axes(angles)};
    for (int row = 0; row < TILES; row++) {
        for (int column = 0; column < TILES; column++) {
            float x = (float)column;
            float y = (float)row;
            fw_vec3 corner = point_on(tiled, x, y);
            if (triangles) {
                add_triangle(&tiled->scene, corner, point_on(tiled, x + 1, y), point_on(tiled, x + 1, y + 1));
                add_triangle(&tiled->scene, corner, point_on(tiled, x + 1, y + 1), point_on(tiled, x, y + 1));
            } else {
                add_prism(&tiled->scene, corner, fw_scale(tiled->axes.forward, TILE), fw_scale(tiled->axes.left, TILE),
                          fw_v3(0, 0, -64), false, FW_CONTENTS_SOLID);
            }
        }
    }
    build_fixture(&tiled->scene);
}

static void on_every_surface(void (*check)(const surface *tiled, fw_random *random)) {
    const fw_angles slopes[] = {{0, 0, 0}, {0, 30, 0}, {0, 0, 60}, {0, 37, 60}, {12, 200, 50}};
    for (size_t i = 0; i < 2 * FW_COUNT(slopes); i++) {
        surface tiled;
        build_surface(&tiled, slopes[i / 2], i % 2);
        check(&tiled, &(fw_random){i});
        free_fixture(&tiled.scene);
    }
}

// A place for the hull, `height` above the middle of the surface. Half are within a few stand-offs of a seam.
static fw_vec3 hover(const surface *tiled, fw_random *random, float height) {
    fw_vec3 place = fw_add(fw_v3(4, 4, 0), random_point(random, 1));
    if (fw_random_below(random, 2)) {
        place = fw_add(fw_v3(4, 4, 0), random_point(random, 0.1f / TILE));
    }
    fw_vec3 normal = tiled->axes.up;
    fw_vec3 lowest = {normal.x > 0 ? -16 : 16, normal.y > 0 ? -16 : 16, 0};
    return fw_add(point_on(tiled, place.x, place.y), fw_sub(fw_scale(normal, height), lowest));
}

static fw_vec3 along_surface(const surface *tiled, fw_random *random, float reach, float sink) {
    fw_vec3 travel = random_point(random, reach);
    return fw_rotate(&tiled->axes, fw_v3(travel.x, travel.y, -sink));
}

static void require_free(const surface *tiled, fw_vec3 point) {
    require(!trace_hull(&tiled->scene, point, point).start_solid, "a trace ended in solid");
}

static void require_surface_normal(const surface *tiled, const fw_trace *trace) {
    require(fw_dot(trace->normal, tiled->axes.up) > 0.9999f, "stopped by a hidden plane (%g %g %g) on (%g %g %g)",
            trace->normal.x, trace->normal.y, trace->normal.z, tiled->axes.up.x, tiled->axes.up.y, tiled->axes.up.z);
}

static void glide(const surface *tiled, fw_random *random) {
    for (int n = 0; n < 2000; n++) {
        fw_vec3 start = hover(tiled, random, 1);
        start = trace_hull(&tiled->scene, start, fw_sub(start, fw_scale(tiled->axes.up, 2))).end;
        fw_vec3 end = fw_add(start, along_surface(tiled, random, n % 2 ? 60 : 2, 0));
        assert_true(trace_hull(&tiled->scene, start, end).fraction == 1);
    }
}

static void a_hull_that_landed_glides_across_seams(void **state) {
    (void)state;
    on_every_surface(glide);
}

static void press(const surface *tiled, fw_random *random) {
    const float reaches[] = {0.05f, 2, 60};
    const float sinks[] = {0, 0.002f, 0.03f, 0.3f, 10};
    int hits = 0;
    for (int n = 0; n < 6000; n++) {
        fw_vec3 start = hover(tiled, random, fw_random_between(random, 0.012f, 0.06f));
        float sink = fw_random_between(random, 0, sinks[n % 5]);
        fw_trace trace =
            trace_hull(&tiled->scene, start, fw_add(start, along_surface(tiled, random, reaches[n % 3], sink)));
        require_free(tiled, trace.end);
        if (trace.fraction < 1) {
            require_surface_normal(tiled, &trace);
            hits++;
        }
    }
    assert_true(hits > 2000);
}

static void a_hull_pressed_onto_a_surface_meets_only_its_face(void **state) {
    (void)state;
    on_every_surface(press);
}

static void scrape(const surface *tiled, fw_random *random) {
    int free_starts = 0;
    for (int n = 0; n < 4000; n++) {
        fw_vec3 start = hover(tiled, random, fw_random_between(random, 0, 0.002f));
        fw_trace trace = trace_hull(&tiled->scene, start, fw_add(start, along_surface(tiled, random, 60, 0)));
        if (!trace.start_solid) {
            require_free(tiled, trace.end);
            free_starts++;
        }
    }
    assert_true(free_starts > 1000);
}

static void a_hull_that_all_but_touches_never_ends_in_solid(void **state) {
    (void)state;
    on_every_surface(scrape);
}

static void shoot(const surface *tiled, fw_random *random) {
    for (int n = 0; n < 2000; n++) {
        fw_vec3 target = point_on(tiled, 4, n % 2 ? 4 : fw_random_between(random, 3, 5));
        fw_vec3 travel = along_surface(tiled, random, n % 3 ? 500 : 0, 100);
        fw_sweep ray = {.start = fw_sub(target, travel), .end = fw_add(target, travel), .mask = FW_MASK_SHOT};
        fw_trace trace = trace_both(&tiled->scene, NULL, &ray);
        require_surface_normal(tiled, &trace);
        assert_near(fw_dot(fw_sub(trace.end, target), tiled->axes.up), FW_TRACE_STAND_OFF, 0.005);
    }
}

static void rays_aimed_at_seams_hit_the_face(void **state) {
    (void)state;
    on_every_surface(shoot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hull_that_landed_glides_across_seams),
        cmocka_unit_test(a_hull_pressed_onto_a_surface_meets_only_its_face),
        cmocka_unit_test(a_hull_that_all_but_touches_never_ends_in_solid),
        cmocka_unit_test(rays_aimed_at_seams_hit_the_face),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
