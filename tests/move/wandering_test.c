// Seeded players who press anything, on rough ground and on real maps.
#include "base/hash.h"
#include "course.h"
#include "formats/level_file.h"

static void change_mind(course *c, fw_random *random) {
    c->command.view_angles.pitch = fw_random_between(random, -89, 89);
    c->command.view_angles.yaw += fw_random_between(random, -90, 90);
    c->command.forward = fw_random_below(random, 6) ? 450 : -450;
    c->command.side = 450 * ((float)fw_random_below(random, 3) - 1);
    c->command.buttons = fw_random_below(random, 3) ? 0 : FW_BUTTON_JUMP;
    c->command.buttons |= fw_random_below(random, 4) ? 0 : FW_BUTTON_DUCK;
    if (fw_random_below(random, 16) == 0) {
        c->state.velocity = random_point(random, 2000);
    }
}

// Gives the distance covered. It ends early if the player leaves `bounds`.
static float wander(course *c, uint64_t seed, int ticks, fw_bounds bounds) {
    static const float rates[] = {64, 128, 20, 1000};
    fw_random random = {seed};
    c->dt = 1 / rates[seed % FW_COUNT(rates)];
    float distance = 0;
    for (int i = 0; i < ticks && fw_bounds_overlap(bounds, (fw_bounds){c->state.origin, c->state.origin}); i++) {
        if (fw_random_between(&random, 0, 0.25f) < c->dt || i == 0) {
            change_mind(c, &random);
        }
        fw_vec3 before = c->state.origin;
        tick(c);
        fw_vec3 at = c->state.origin;
        require(!in_solid(c) && fw_vec3_is_finite(at), "%s, seed %d, tick %d: in solid at %.9g %.9g %.9g",
                c->level->path, (int)seed, i, at.x, at.y, at.z);
        distance += fw_distance(before, at);
    }
    return distance;
}

// A closed room around `center`, strewn with tilted slabs, with water and a ladder.
static fw_bounds add_rough_room(course *c, fw_vec3 center, fw_random *random) {
    fw_bounds room = fw_bounds_move((fw_bounds){{-512, -512, 0}, {512, 512, 512}}, center);
    for (int axis = 0; axis < 6; axis++) {
        fw_bounds wall = fw_bounds_expand(room, 1);
        float *ends[] = {&wall.max.x, &wall.max.y, &wall.max.z, &wall.min.x, &wall.min.y, &wall.min.z};
        *ends[axis] = fw_vec3_at(axis < 3 ? room.min : room.max, axis % 3);
        add_box(c, wall.min, wall.max, axis == 0 ? LADDER : STONE);
    }
    add_box(c, room.min, fw_add(center, fw_v3(0, 0, 100)), WATER);
    for (int i = 0; i < 60; i++) {
        fw_vec3 turn = random_point(random, 180);
        fw_axes axes = fw_angles_to_axes((fw_angles){turn.x, turn.y, turn.z});
        fw_vec3 a = random_point(random, 512);
        a = fw_add(center, fw_v3(a.x, a.y, a.z / 8));
        const fw_vec3 outline[] = {a, fw_add_scaled(a, axes.forward, 200), fw_add_scaled(a, axes.left, 140)};
        add_prism(c, outline, 3, fw_scale(axes.up, fw_random_between(random, 2, 100)), STONE);
    }
    return room;
}

static void a_wanderer_on_rough_ground_never_ends_in_solid_or_outside(void **unused) {
    (void)unused;
    fw_random random = {1};
    for (uint64_t map = 0; map < 8; map++) {
        course *c = new_course();
        fw_vec3 center = map % 2 ? fw_v3(15000, -15000, 15000) : fw_v3(0, 0, 0);
        fw_bounds room = add_rough_room(c, center, &random);
        for (uint64_t player = 0; player < 8; player++) {
            place(c, fw_add(center, fw_v3(0, 0, 400)));
            assert_true(wander(c, map * 8 + player, 3000, room) > 200);
            assert_true(fw_bounds_overlap(room, (fw_bounds){c->state.origin, c->state.origin}));
        }
    }
}

static void a_wanderer_among_openarenas_patches_never_ends_in_solid(void **unused) {
    (void)unused;
    static const char *const maps[] = {"oa_dm4", "oa_spirit3", "oacmpctf3", "oa_shouse", "oasago2"};
    const char *folder = openarena_folder();
    fw_vfs *vfs = fw_vfs_create();
    fw_error error;
    require(fw_vfs_mount_folder(vfs, folder, &error), "%s", error.message);
    uint32_t triangles = 0;
    for (size_t m = 0; m < FW_COUNT(maps); m++) {
        fw_level *level = fw_load_level(vfs, maps[m], &error);
        require(level, "%s", error.message);
        triangles += level->triangles.count;
        course *c = course_on(level);
        c->params.hull = (fw_hull){30, 56, 50, 40, 36};
        float distance = 0;
        for (uint32_t e = 0; e < level->entities.count; e++) {
            const fw_level_entity *entity = &level->entities.items[e];
            if (fw_name_equal(fw_level_value(level, entity, "classname", ""), "info_player_deathmatch")) {
                place(c, fw_level_entity_pose(level, entity).origin);
                distance += wander(c, e, 3000, level->models.items[0].bounds);
            }
        }
        require(distance > 10000, "%s: only %g units", maps[m], distance);
    }
    assert_true(triangles > 1000);
    fw_vfs_destroy(vfs);
}

static void wild_input_leaves_the_state_finite(void **unused) {
    (void)unused;
    const float wild[] = {NAN, INFINITY, -INFINITY, 3e38f, -1e-40f, 0, 450};
    fw_random random = {2};
    course *c = new_course();
    fw_bounds room = add_rough_room(c, fw_v3(0, 0, 0), &random);
    place(c, fw_v3(0, 0, 400));
    float *inputs[] = {&c->command.forward,
                       &c->command.side,
                       &c->command.up,
                       &c->command.view_angles.pitch,
                       &c->command.view_angles.yaw,
                       &c->command.view_angles.roll,
                       &c->state.push.x,
                       &c->state.push.z,
                       &c->state.velocity.y};
    for (int i = 0; i < 5000; i++) {
        float *input = inputs[fw_random_below(&random, FW_COUNT(inputs))];
        *input = wild[fw_random_below(&random, FW_COUNT(wild))];
        c->command.buttons = (uint32_t)fw_random_next(&random);
        tick(c);
        assert_true(fw_vec3_is_finite(c->state.velocity) && fw_vec3_is_finite(c->state.origin) && !in_solid(c));
        assert_true(fw_bounds_overlap(room, (fw_bounds){c->state.origin, c->state.origin}));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wanderer_on_rough_ground_never_ends_in_solid_or_outside),
        cmocka_unit_test(a_wanderer_among_openarenas_patches_never_ends_in_solid),
        cmocka_unit_test(wild_input_leaves_the_state_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
