// The built-in maps: their machines work, the course can be run, and their light is current.
#include "bake/lighting.h"
#include "formats/level_file.h"
#include "games.h"

enum {
    MARK_LIMIT = 32
};

static fw_engine *open_map(const char *name) {
    char commands[128];
    fw_format(commands, sizeof commands, "sv_allow_map_commands bot_quota; map %s", name);
    return arena_play(NULL, commands);
}

static void play(const char *commands, float seconds) {
    play_run("%s", commands);
    play_seconds(seconds);
}

static fw_vec3 feet(void) {
    return play_player()->move.origin;
}

static int count_of(const char *target) {
    fw_entity found[MARK_LIMIT];
    return fw_find_all(play_world(), target, NULL, found, MARK_LIMIT);
}

static void each_map_loads_without_warnings_and_with_current_light(void **state) {
    (void)state;
    static const char *const names[] = {"start", "arena", "course"};
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        open_map(names[i]);
        play_seconds(0.5f);
        require(count_occurrences(captured_log(), ".map") == 1 && !strstr(captured_log(), ".lua"), "%s",
                captured_log());
        fw_vfs *vfs = fw_vfs_create();
        fw_error error;
        require(fw_vfs_mount_folder(vfs, TEST_SOURCE_DIR "/content", &error), "%s", error.message);
        fw_level *level = fw_load_level(vfs, names[i], &error);
        require(level, "%s", error.message);
        fw_lighting *lighting = fw_lighting_start(&(fw_lighting_desc){level, vfs, .threads = 1});
        while (fw_lighting_progress(lighting).stage == FW_BAKE_CHECKING) {
            fw_lighting_wait(lighting, 0.01);
        }
        bool is_current = fw_lighting_progress(lighting).was_stored;
        fw_lighting_stop(lighting);
        fw_level_destroy(level);
        fw_vfs_destroy(vfs);
        require(is_current, "the light of %s is out of date: run `make maps`", names[i]);
    }
}

static void the_halls_doors_open(void **state) {
    (void)state;
    open_map("start");
    play("setpos -432 600 0.1; setang 0 90 0; +forward", 0.5f);
    assert_true(feet().y < 640);
    play("-forward; setpos -332 600 0.1; setvel 0 0 0; +use", 0.8f);
    play("-use; setpos -432 600 0.1; +forward", 0.6f);
    assert_true(feet().y > 700);
    play("-forward; setpos -272 590 0.1; setvel 0 0 0; +use", 0.8f);
    play("-use; +forward", 0.6f);
    assert_true(feet().y > 700);
}

static void the_lift_reaches_the_roof_where_the_train_carries_a_rider(void **state) {
    (void)state;
    open_map("start");
    play("setpos 384 832 8.1", 3);
    assert_near(feet().z, 288, 0.1);
    fw_vec3 car = play_pose("train0").origin;
    play_run("setpos %f %f 305", car.x, car.y);
    play_seconds(12);
    assert_true(fw_distance(feet(), car) > 1000);
    assert_true(fw_distance(feet(), play_pose("train0").origin) < 64);
}

static void lighting_every_tile_drops_balls_for_a_while(void **state) {
    (void)state;
    open_map("start");
    for (int tile = 0; tile < 9; tile++) {
        assert_int_equal(count_of("prize_ball"), 0);
        play_run("setpos %d %d 0.1", 80 * (tile % 3 - 1), 672 + 80 * (tile / 3 - 1));
        play_ticks(3);
    }
    assert_int_equal(count_of("prize_ball"), 8);
    play("setpos 0 300 0.1", 8.1f);
    assert_int_equal(count_of("prize_ball"), 0);
}

static void a_shot_drops_a_target_and_a_button_throws_the_ball(void **state) {
    (void)state;
    open_map("start");
    fw_vec3 target = play_pose("target2").origin, ball = play_pose("stage_ball").origin;
    play("setpos 0 -560 0.1; setang -7 -90 0; +attack", 0.8f);
    assert_true(play_pose("target2").origin.z < target.z - 48);
    play("-attack; setpos 384 -504 0.1; setang 40 -90 0; +use", 0.4f);
    assert_true(fw_distance(play_pose("stage_ball").origin, ball) > 32);
    assert_near(play_number("!player", "health"), 100, 0);
}

static void walking_straight_on_leads_through_the_pool(void **state) {
    (void)state;
    open_map("start");
    int deepest = 0;
    play_run("+forward");
    for (int tick = 0; tick < 600 && feet().x < 500; tick++) {
        play_ticks(1);
        deepest = play_player()->move.water_level > deepest ? play_player()->move.water_level : deepest;
    }
    assert_true(deepest >= 2 && feet().x >= 500);
}

static void the_portals_lead_to_the_course_and_back_and_to_bots_in_the_arena(void **state) {
    (void)state;
    fw_engine *engine = open_map("start");
    play("setpos 680 -208 0.1; +forward", 0.4f);
    assert_string_equal(fw_engine_map_name(engine), "course");
    play("setpos 560 0 0.1; setang 0 0 0", 0.4f);
    assert_string_equal(fw_engine_map_name(engine), "start");
    play("setpos 680 208 0.1; setang 0 0 0", 0.5f);
    assert_string_equal(fw_engine_map_name(engine), "arena");
    assert_int_equal(count_of("player"), 1 + 6);
}

static void a_remote_player_cannot_change_the_map_through_a_portal(void **state) {
    (void)state;
    arena_serve(NULL, "map course");
    match_node *client = arena_join("Stranger", 20);
    match_run(client, "setpos 560 0 0.1; setang 0 0 0; +forward");
    match_seconds(1.5);
    assert_true(match_player(client)->move.origin.x > 570);
    assert_string_equal(fw_engine_map_name(match_engine(match_server())), "course");
}

static void the_arenas_prize_is_reached_by_a_jump_pad_and_a_beam(void **state) {
    (void)state;
    open_map("arena");
    play("setpos 512 -416 5", 2.5f);
    assert_near(feet().z, 416, 0.1);
    play("setpos 1000 0 416.1; setang 0 180 0; +forward", 3.5f);
    assert_true(play_number("!player", "health") > 150);
    play("setpos 1200 0 0.1; setang 0 0 0", 0.4f);
    assert_true(feet().x < -1000 && feet().z > 200);
}

static void the_arenas_spawn_points_are_clear_and_on_a_floor(void **state) {
    (void)state;
    open_map("arena");
    fw_entity spawns[MARK_LIMIT];
    assert_int_equal(fw_find_all(play_world(), "info_player_deathmatch", NULL, spawns, MARK_LIMIT), 16);
    for (int i = 0; i < 16; i++) {
        fw_vec3 place = fw_common_of(play_world(), spawns[i])->pose.origin;
        play_run("setpos %f %f %f", place.x, place.y, place.z + 0.1);
        assert_false(play_player_is_in_solid());
        play_ticks(16);
        assert_vec3_near(feet(), place, 0.2);
    }
}

// A runner with a keyboard and a mouse: it holds one strafe key, and looks along its way or a little past it.
static fw_user_command strafe_towards(const fw_move_state *move, fw_vec3 goal, bool brakes) {
    fw_vec3 way = fw_sub(goal, move->origin);
    float side = fw_cross(move->velocity, way).z > 0 ? 1 : -1;
    float yaw = fw_atan2(move->velocity.y, move->velocity.x) + (brakes ? 10 * side : 0);
    return (fw_user_command){.view_angles.yaw = yaw, .side = -450 * side, .buttons = FW_BUTTON_JUMP};
}

static float level_length(fw_vec3 way) {
    return fw_length(fw_v3(way.x, way.y, 0));
}

static void send(fw_entity runner, fw_user_command command) {
    fw_set_bot_command(play_world(), runner, &command);
    play_ticks(1);
}

static void run_up(fw_entity runner, const fw_move_state *move, fw_vec3 goal, float until_distance) {
    for (int tick = 0; tick < 300 && level_length(fw_sub(goal, move->origin)) > until_distance; tick++) {
        fw_vec3 way = fw_sub(goal, move->origin);
        send(runner, (fw_user_command){.view_angles.yaw = fw_atan2(way.y, way.x), .forward = 450});
    }
}

static int find_marks(const char *name, fw_vec3 marks[MARK_LIMIT]) {
    fw_entity found[MARK_LIMIT];
    int count = fw_find_all(play_world(), name, NULL, found, MARK_LIMIT);
    for (int i = 0; i < count; i++) {
        marks[i] = fw_common_of(play_world(), found[i])->pose.origin;
    }
    return count;
}

static void hop(fw_entity runner, const fw_move_state *move) {
    fw_vec3 pads[MARK_LIMIT];
    int count = find_marks("hop", pads);
    run_up(runner, move, pads[0], 240);
    for (int pad = 0; pad < count; pad++) {
        do {
            float rise = move->velocity.z, height = fw_max(move->origin.z, 0);
            float seconds_left = (rise + sqrtf(rise * rise + 1600 * height)) / 800;
            bool brakes = level_length(move->velocity) * seconds_left > level_length(fw_sub(pads[pad], move->origin));
            send(runner, strafe_towards(move, pads[pad], brakes));
            require(move->origin.z > -8, "fell before pad %d", pad + 1);
        } while (fw_entity_is_none(move->ground));
    }
}

static void surf(fw_entity runner, const fw_move_state *move) {
    fw_vec3 marks[MARK_LIMIT];
    int count = find_marks("surf", marks);
    run_up(runner, move, marks[0], 32);
    for (int mark = 1, tick = 0; mark < count; tick++) {
        send(runner, strafe_towards(move, fw_v3(move->origin.x + 400, marks[mark].y, 0), false));
        require(tick < 2000 && move->origin.x > marks[mark - 1].x - 64, "fell before mark %d", mark + 1);
        mark += move->origin.x > marks[mark].x;
    }
}

static void the_course_is_finished_with_ordinary_commands(void **state) {
    (void)state;
    open_map("course");
    fw_entity runner = fw_add_bot(play_world(), "Runner");
    play_ticks(8);
    const fw_move_state *move = &fw_player_of(play_world(), runner)->move;
    hop(runner, move);
    surf(runner, move);
    assert_int_equal(fields_of(play_world(), runner)->run_state, ARENA_RUN_FINISHED);
}

static void a_fall_leads_to_rest_at_the_start_of_its_section(void **state) {
    (void)state;
    static const struct {
        const char *from, *to;
    } falls[] = {{"-700 -900 0", "hop_start"},
                 {"2000 0 0", "hop_start"},
                 {"3000 -3500 -700", "surf_start"},
                 {"9500 -3500 -2000", "surf_start"}};
    open_map("course");
    for (size_t i = 0; i < FW_COUNT(falls); i++) {
        play_run("setpos %s; setvel 600 0 0", falls[i].from);
        play_seconds(2.5f);
        assert_vec3_near(feet(), fw_sub(play_pose(falls[i].to).origin, fw_v3(0, 0, 96)), 32);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_map_loads_without_warnings_and_with_current_light),
        cmocka_unit_test(the_halls_doors_open),
        cmocka_unit_test(the_lift_reaches_the_roof_where_the_train_carries_a_rider),
        cmocka_unit_test(lighting_every_tile_drops_balls_for_a_while),
        cmocka_unit_test(a_shot_drops_a_target_and_a_button_throws_the_ball),
        cmocka_unit_test(walking_straight_on_leads_through_the_pool),
        cmocka_unit_test(the_portals_lead_to_the_course_and_back_and_to_bots_in_the_arena),
        cmocka_unit_test(a_remote_player_cannot_change_the_map_through_a_portal),
        cmocka_unit_test(the_arenas_prize_is_reached_by_a_jump_pad_and_a_beam),
        cmocka_unit_test(the_arenas_spawn_points_are_clear_and_on_a_floor),
        cmocka_unit_test(the_course_is_finished_with_ordinary_commands),
        cmocka_unit_test(a_fall_leads_to_rest_at_the_start_of_its_section),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
