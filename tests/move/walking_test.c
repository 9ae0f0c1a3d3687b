// On foot: jumping, ducking, stairs, footsteps, and the modes in which a player does not walk.
#include "base/hash.h"
#include "course.h"
#include "move/settings.h"

static int count_jumps(course *c, float seconds) {
    int jumps = 0;
    for (long i = lroundf(seconds / c->dt); i > 0; i--) {
        tick(c);
        jumps += c->events.jumped;
    }
    return jumps;
}

static void a_jump_needs_a_fresh_press_unless_hopping_is_automatic(void **unused) {
    (void)unused;
    course *c = flat_course();
    stand(c, fw_v3(0, 0, 0));
    c->command.buttons = FW_BUTTON_JUMP;
    assert_int_equal(count_jumps(c, 3), 1);
    c->params.auto_bunny_hop = true;
    c->state.velocity.x = 700;
    assert_int_equal(count_jumps(c, 3), 5);
    assert_near(level_speed(c), 700, 0);
    c->params.jump_speed_limit = 1.2f;
    run_for(c, 1);
    assert_near(level_speed(c), 384, 0.001);
}

static float settled_speed(course *c, uint32_t buttons) {
    stand(c, fw_v3(0, 0, 0));
    c->command = (fw_user_command){.forward = 450, .side = 450, .buttons = buttons, .view_angles.pitch = 80};
    run_for(c, 2);
    assert_near(c->state.velocity.x, -c->state.velocity.y, 0.001);
    return level_speed(c);
}

static void ducking_and_the_speed_keys_scale_the_top_speed(void **unused) {
    (void)unused;
    course *c = flat_course();
    c->params.speed_key_scale = 1.5f;
    assert_near(settled_speed(c, 0), 320, 0.01);
    assert_near(settled_speed(c, FW_BUTTON_DUCK), 320.0 / 3, 0.01);
    assert_near(settled_speed(c, FW_BUTTON_WALK), 320 * 0.52, 0.01);
    assert_near(settled_speed(c, FW_BUTTON_SPEED), 480, 0.01);
}

static void the_eyes_ease_and_the_hull_changes_at_the_end(void **unused) {
    (void)unused;
    course *c = flat_course();
    c->dt = 0.01f;
    stand(c, fw_v3(0, 0, 0));
    c->command.buttons = FW_BUTTON_DUCK;
    run_for(c, 0.1f);
    assert_near(c->state.eye_height, 64 - 36 * 0.15625, 0.001);
    run_for(c, 0.29f);
    assert_false(c->state.ducked);
    tick(c);
    assert_near(fw_move_box(&c->state, &c->params).max.z, 36, 0);
    assert_near(c->state.eye_height, 28, 0);

    c->command.buttons = FW_BUTTON_JUMP;
    assert_int_equal(count_jumps(c, 0.1f), 0);
    assert_near(c->state.eye_height, 46, 0.001);
    run_for(c, 0.1f);
    assert_false(c->state.ducked);

    c->command.buttons = FW_BUTTON_DUCK;
    run_for(c, 0.2f);
    c->command.buttons = 0;
    run_for(c, 0.05f);
    assert_near(c->state.eye_height, 64 - 36 * 0.15625, 0.001);
    assert_near(height(c), 0, 0.001);
}

static void standing_up_waits_for_room(void **unused) {
    (void)unused;
    course *c = flat_course();
    add_box(c, fw_v3(50, -100, 40), fw_v3(200, 100, 100), STONE);
    stand(c, fw_v3(0, 0, 0));
    c->command.forward = 450;
    run_for(c, 1);
    assert_near(c->state.origin.x, 34, 0.1);
    c->command.buttons = FW_BUTTON_DUCK;
    run_for(c, 1);
    c->command.buttons = 0;
    run_for(c, 0.5f);
    assert_true(c->state.ducked && c->state.eye_height == 28 && !in_solid(c));
    run_for(c, 1.5f);
    assert_true(!c->state.ducked && c->state.eye_height == 64 && !in_solid(c));
}

static void a_high_ledge_takes_a_duck_jump(void **unused) {
    (void)unused;
    course *c = flat_course();
    add_box(c, fw_v3(20, -100, 0), fw_v3(2000, 100, 72), STONE);
    for (int ducks = 0; ducks < 2; ducks++) {
        stand(c, fw_v3(0, 0, 0));
        c->command = (fw_user_command){.forward = 450, .buttons = FW_BUTTON_JUMP};
        tick(c);
        c->command.buttons = ducks ? FW_BUTTON_DUCK : 0;
        run_for(c, 1);
        assert_near(height(c), ducks ? 72 : 0, 0.01);
    }
}

static void ducking_in_the_air_keeps_the_head_still_and_needs_room_to_undo(void **unused) {
    (void)unused;
    course *c = flat_course();
    c->params.gravity = 0;
    for (int half = 0; half < 2; half++) {
        c->params.air_duck_lift = half ? 0.5f : 1;
        place(c, fw_v3(0, 0, 100));
        c->command.buttons = FW_BUTTON_DUCK;
        tick(c);
        assert_near(c->state.origin.z, half ? 118 : 136, 0);
        c->command.buttons = 0;
        tick(c);
        assert_near(c->state.origin.z, 100, 0);
    }
    c->state.ducked = true;
    c->state.origin.z = 10;
    tick(c);
    assert_true(c->state.ducked && c->state.origin.z == 10);
}

static void stairs_and_slopes_are_walked_up_and_down_without_leaving_the_ground(void **unused) {
    (void)unused;
    for (int stairs = 0; stairs < 2; stairs++) {
        course *c = flat_course();
        for (int i = 0; stairs && i < 60; i++) {
            add_box(c, fw_v3(16 * (float)i, -100, 0), fw_v3(1000, 100, 12 * (float)(i + 1)), STONE);
        }
        if (!stairs) {
            add_slope(c, 25);
        }
        stand(c, fw_v3(-100, 0, 0));
        for (int i = 0; i < 300; i++) {
            c->command.forward = i < 128 ? 450 : -450;
            tick(c);
            assert_true(grounded(c) && !c->events.landed);
            assert_true(i != 127 || (height(c) > 230 && level_speed(c) > 319.9f));
        }
        assert_near(height(c), 0, 0.01);
    }
}

static void a_ledge_is_stood_on_beside_a_steep_face(void **unused) {
    (void)unused;
    course *c = new_course();
    add_slope(c, 70);
    add_box(c, fw_v3(-100, -100, -10), fw_v3(0, 100, 1), STONE);
    stand(c, fw_v3(-15.5f, 0, 50));
    assert_true(grounded(c) && c->state.origin.z > 1.2f);
}

static void a_slick_floor_barely_brakes(void **unused) {
    (void)unused;
    course *c = flat_course();
    c->added_surface_flags = FW_SURFACE_SLICK;
    stand(c, fw_v3(0, 0, 0));
    c->state.velocity.x = 320;
    run_for(c, 1);
    assert_near(level_speed(c), 320 * pow(1 - 4 * 0.125 / 64, 64), 0.01);
}

static void a_wall_gives_a_rebound_only_with_bounce_in_deadstrafe(void **unused) {
    (void)unused;
    course *c = flat_course();
    add_box(c, fw_v3(20, -100, 0), fw_v3(100, 100, 500), STONE);
    c->params.bounce = 1;
    for (int rising = 0; rising < 2; rising++) {
        place(c, fw_v3(0, 0, 100));
        c->state.velocity = fw_v3(200, 0, rising ? 100 : 0);
        run_for(c, 0.05f);
        assert_near(c->state.velocity.x, rising ? -150 : 0, 0.001);
    }
}

static int count_footsteps(course *c, float forward) {
    stand(c, fw_v3(0, 0, 0));
    c->command.forward = forward;
    int steps = 0;
    for (int i = 0; i < 640; i++) {
        tick(c);
        steps += c->events.footstep;
        assert_true(!c->events.footstep || c->events.surface_flags == c->added_surface_flags);
    }
    return steps;
}

static void footsteps_follow_the_distance_and_name_the_floor(void **unused) {
    (void)unused;
    course *c = flat_course();
    c->added_surface_flags = FW_SURFACE_METAL;
    assert_in_range(count_footsteps(c, 450), 31, 33);
    assert_in_range(count_footsteps(c, 160), 15, 17);
    assert_int_equal(count_footsteps(c, 80), 0);
    c->added_surface_flags = FW_SURFACE_NO_STEPS;
    assert_int_equal(count_footsteps(c, 450), 0);
}

static void a_soft_floor_does_no_fall_damage(void **unused) {
    (void)unused;
    course *c = flat_course();
    c->added_surface_flags = FW_SURFACE_NO_FALL_DAMAGE;
    place(c, fw_v3(0, 0, 1000));
    run_until_grounded(c);
    assert_true(c->events.landing_speed > 1200 && c->events.fall_damage == 0);
}

static void gravity_can_be_scaled_and_velocity_is_limited_by_axis(void **unused) {
    (void)unused;
    course *c = flat_course();
    place(c, fw_v3(0, 0, 4000));
    c->state.gravity_scale = 0.25f;
    c->state.velocity = fw_v3(9000, NAN, 0);
    run_for(c, 1);
    assert_vec3_near(c->state.velocity, fw_v3(3500, 0, -200), 0.001);
}

static void noclip_flies_along_the_view_through_anything(void **unused) {
    (void)unused;
    course *c = flat_course();
    stand(c, fw_v3(0, 0, 0));
    c->state.mode = FW_MOVE_NOCLIP;
    c->command = (fw_user_command){.forward = 450, .view_angles.pitch = 30};
    c->traces = 0;
    run_for(c, 2);
    assert_vec3_near(c->state.velocity, fw_v3(1385.64f, 0, -800), 0.01);
    assert_true(c->state.origin.z < -1000 && c->traces == 0 && !grounded(c));
    c->command.forward = 0;
    run_for(c, 1);
    assert_vec3_near(c->state.velocity, fw_v3(0, 0, 0), 0);
}

static void the_frozen_stay_put_and_the_dead_only_fall(void **unused) {
    (void)unused;
    course *c = flat_course();
    place(c, fw_v3(0, 0, 100));
    c->state.mode = FW_MOVE_FROZEN;
    c->command = (fw_user_command){.forward = 450, .buttons = FW_BUTTON_JUMP | FW_BUTTON_DUCK};
    c->params.auto_bunny_hop = true;
    c->state.push.x = 100;
    run_for(c, 1);
    assert_vec3_near(c->state.origin, fw_v3(0, 0, 100), 0);
    c->state.mode = FW_MOVE_WALK;
    c->state.dead = true;
    assert_int_equal(count_jumps(c, 2), 0);
    assert_true(grounded(c) && c->state.origin.x == 0 && c->state.eye_height == 14);
}

static void a_plain_command_takes_few_traces(void **unused) {
    (void)unused;
    course *c = flat_course();
    stand(c, fw_v3(0, 0, 0));
    c->traces = 0;
    tick(c);
    assert_int_equal(c->traces, 1);
    c->command.forward = 450;
    tick(c);
    // One looks for a ladder, one moves, and one finds the floor.
    assert_int_equal(c->traces, 1 + 3);
}

static void every_parameter_has_one_setting_whose_range_holds_its_default(void **unused) {
    (void)unused;
    const fw_move_params defaults = fw_default_move_params();
    size_t count;
    const fw_move_setting *settings = fw_move_settings(&count);
    size_t covered = sizeof defaults.hull;
    for (size_t i = 0; i < count; i++) {
        const char *member = (const char *)&defaults + settings[i].offset;
        float value = settings[i].is_switch ? (float)*(const bool *)member : *(const float *)member;
        require(value >= settings[i].min && value <= settings[i].max, "%s", settings[i].name);
        covered += settings[i].is_switch ? sizeof(bool) : sizeof(float);
        for (size_t j = 0; j < i; j++) {
            assert_true(settings[i].offset != settings[j].offset && !fw_name_equal(settings[i].name, settings[j].name));
        }
    }
    // The padding after the two first switches, and after the last.
    assert_int_equal(sizeof defaults - covered, 2 + 3);
}

static void the_presets_set_only_known_settings_within_their_ranges(void **unused) {
    (void)unused;
    static const char *const presets[] = {"css", "surf", "bhop"};
    size_t count;
    const fw_move_setting *settings = fw_move_settings(&count);
    for (size_t p = 0; p < FW_COUNT(presets); p++) {
        char path[FW_OS_PATH_SIZE];
        fw_format(path, sizeof path, "%s/content/cfg/%s.cfg", TEST_SOURCE_DIR, presets[p]);
        fw_bytes text;
        fw_error error;
        require(fw_os_read_file(path, 1 << 16, &text, &error), "%s", error.message);
        for (char *rest = (char *)text.data; rest;) {
            char *line = strsep(&rest, "\n");
            const char *name = strsep(&line, " ");
            double value = 0;
            bool known = !line || fw_name_equal(name, "//") || fw_name_equal(name, "exec") ||
                         fw_name_starts_with(name, "sv_hull_");
            for (size_t i = 0; i < count && !known; i++) {
                known = fw_name_equal(name, settings[i].name) && fw_parse_number(line, &value) &&
                        value >= settings[i].min && value <= settings[i].max;
            }
            require(known, "%s: %s", path, name);
        }
        fw_free(text.data);
    }
}

static void the_hash_covers_every_member_of_the_state(void **unused) {
    (void)unused;
    const uint64_t plain = fw_hash_move_state(FW_HASH_START, &(fw_move_state){0});
    for (size_t i = 0; i < sizeof(fw_move_state); i++) {
        fw_move_state state = {0};
        ((uint8_t *)&state)[i] = 1;
        bool padding = i > offsetof(fw_move_state, dead) && i < offsetof(fw_move_state, duck_progress);
        require(padding || fw_hash_move_state(FW_HASH_START, &state) != plain, "byte %zu", i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jump_needs_a_fresh_press_unless_hopping_is_automatic),
        cmocka_unit_test(ducking_and_the_speed_keys_scale_the_top_speed),
        cmocka_unit_test(the_eyes_ease_and_the_hull_changes_at_the_end),
        cmocka_unit_test(standing_up_waits_for_room),
        cmocka_unit_test(a_high_ledge_takes_a_duck_jump),
        cmocka_unit_test(ducking_in_the_air_keeps_the_head_still_and_needs_room_to_undo),
        cmocka_unit_test(stairs_and_slopes_are_walked_up_and_down_without_leaving_the_ground),
        cmocka_unit_test(a_ledge_is_stood_on_beside_a_steep_face),
        cmocka_unit_test(a_slick_floor_barely_brakes),
        cmocka_unit_test(a_wall_gives_a_rebound_only_with_bounce_in_deadstrafe),
        cmocka_unit_test(footsteps_follow_the_distance_and_name_the_floor),
        cmocka_unit_test(a_soft_floor_does_no_fall_damage),
        cmocka_unit_test(gravity_can_be_scaled_and_velocity_is_limited_by_axis),
        cmocka_unit_test(noclip_flies_along_the_view_through_anything),
        cmocka_unit_test(the_frozen_stay_put_and_the_dead_only_fall),
        cmocka_unit_test(a_plain_command_takes_few_traces),
        cmocka_unit_test(every_parameter_has_one_setting_whose_range_holds_its_default),
        cmocka_unit_test(the_presets_set_only_known_settings_within_their_ranges),
        cmocka_unit_test(the_hash_covers_every_member_of_the_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
