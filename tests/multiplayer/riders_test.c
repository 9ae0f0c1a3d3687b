// Other players on movers, which are drawn at a later time than they are.
#include "support/match.h"

// A platform that goes up and along +X at 300 units a second, beside a floor that is level with its start.
#define PLATFORM(direction)                                                                                            \
    WORLD(BOX(-8192, -2000, -64, 8192, -301, 8))                                                                       \
    ENTITY("info_player_start", KEY("origin", "0 -600 9"))                                                             \
    ENTITY("func_movelinear", KEY("targetname", "platform") KEY("movedir", direction) KEY("speed", "300")              \
                                  KEY("MoveDistance", "8000") KEY("origin", "0 0 0") BOX(-300, -300, 0, 300, 300, 8))

static struct {
    fw_entity platform, rider;
    float miss_by; // To the side of the rider's middle
    fw_vec3 from, to;
    bool fires;
    int hits[2], shots[2]; // On the client, then the server
} scene;

// The shot's line is the test's, so that the shooter's own motion plays no part.
static void aim(fw_client *client, fw_user_command *command) {
    const fw_client_entity *rider = fw_client_find_entity(client, scene.rider);
    fw_hitbox boxes[FW_HITBOX_LIMIT];
    if (scene.fires && rider && fw_client_entity_hitboxes(rider, boxes) > 0) {
        scene.fires = false;
        const fw_hitbox *head = &boxes[0];
        fw_vec3 point = fw_add(head->center, fw_v3(head->half_size.x + scene.miss_by, 0, 0));
        scene.from = fw_add(point, fw_v3(0, -100, 0));
        scene.to = fw_add(point, fw_v3(0, 100, 0));
        command->buttons |= FW_BUTTON_ATTACK;
    }
}

static void fire(fw_player_move *move) {
    if ((move->command.buttons & FW_BUTTON_ATTACK) && move->first_time) {
        scene.shots[move->world != NULL]++;
        scene.hits[move->world != NULL] +=
            fw_entity_equal(fw_move_trace_shot(move, scene.from, scene.to).trace.entity, scene.rider);
    }
}

static match_node *start(const char *map) {
    memset(&scene, 0, sizeof scene);
    match_start(&(match_desc){.map = map, .game = &(fw_game){.player.post_think = fire, .client.create_move = aim}});
    scene.platform = fw_find(match_world(), "platform", NULL);
    scene.rider = fw_add_bot(match_world(), "rider");
    fw_teleport(match_world(), scene.rider, &(fw_vec3){0, 0, 8.5f}, NULL, NULL);
    match_node *client = match_join(&(match_client_desc){.link = MATCH_LINK(200, 0, 0), .frame_rate = 100});
    match_seconds(1.005);
    return client;
}

static fw_vec3 drawn_at(const match_node *client, fw_entity entity) {
    return fw_client_find_entity(match_client(client), entity)->pose.origin;
}

static void a_rider_is_drawn_on_the_platform_also_in_a_jump(void **state) {
    (void)state;
    match_node *client = start(PLATFORM("-30 0 0"));
    match_run(match_server(), "ent_fire platform Open");
    for (int frame = 0; frame < 300; frame++) {
        fw_set_bot_command(match_world(), scene.rider,
                           &(fw_user_command){.buttons = frame == 150 ? FW_BUTTON_JUMP : 0u});
        match_seconds(0.01);
        fw_vec3 place = fw_sub(drawn_at(client, scene.rider), drawn_at(client, scene.platform));
        assert_near(place.x, 0, 0.1);
        assert_near(place.z, frame < 150 ? 8.5 : 30, frame < 150 ? 0.1 : 23);
    }
    assert_true(drawn_at(client, scene.platform).z > 400);
}

static void one_who_steps_off_shows_no_jump(void **state) {
    (void)state;
    match_node *client = start(PLATFORM("0 0 0"));
    match_run(match_server(), "ent_fire platform Open");
    match_seconds(1);
    fw_set_bot_command(match_world(), scene.rider, &(fw_user_command){.side = 320});
    for (int frame = 0; frame < 250; frame++) {
        fw_vec3 before = drawn_at(client, scene.rider);
        match_seconds(0.01);
        assert_near(fw_distance(drawn_at(client, scene.rider), before), 3, 3);
    }
    fw_vec3 actual = fw_player_of(match_world(), scene.rider)->move.origin;
    assert_true(actual.y < -600);
    assert_near(drawn_at(client, scene.rider).x, actual.x, 1);
}

static void a_rider_is_hit_where_they_were_drawn(void **state) {
    (void)state;
    start(PLATFORM("0 0 0"));
    match_run(match_server(), "ent_fire platform Open");
    match_seconds(1);
    for (int shot = 0; shot < 20; shot++) {
        scene.miss_by = shot % 2 ? 1 : -1;
        scene.fires = true;
        match_seconds(0.31);
        for (int side = 0; side < 2; side++) {
            assert_int_equal(scene.shots[side], shot + 1);
            assert_int_equal(scene.hits[side], shot / 2 + 1);
        }
    }
}

static void a_fellow_rider_is_no_ghost_in_the_way(void **state) {
    (void)state;
    match_node *client = start(PLATFORM("0 0 0"));
    match_run(client, "setpos -165 0 9");
    match_seconds(0.5);
    match_run(match_server(), "ent_fire platform Open");
    match_seconds(1.5);
    uint64_t errors = match_stats(client).client.prediction_errors;
    match_run(client, "+forward");
    match_seconds(0.2);
    match_run(client, "-forward");
    match_seconds(1);
    assert_near(match_player(client)->move.origin.x - fw_player_of(match_world(), scene.rider)->move.origin.x, -50, 9);
    assert_int_equal(match_stats(client).client.prediction_errors, errors);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rider_is_drawn_on_the_platform_also_in_a_jump),
        cmocka_unit_test(one_who_steps_off_shows_no_jump),
        cmocka_unit_test(a_rider_is_hit_where_they_were_drawn),
        cmocka_unit_test(a_fellow_rider_is_no_ghost_in_the_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
