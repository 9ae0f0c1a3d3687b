// Game code that changes the world in the middle of a command, and movers that change while a player waits.
#include "base/hash.h"
#include "support/match.h"

// clang-format off
#define SHORT_LIFT WORLD(FLOOR_BOX) ENTITY("info_player_start", KEY("origin", "0 0 9")) \
    ENTITY("func_movelinear", KEY("targetname", "lift") KEY("movedir", "-90 0 0") KEY("speed", "200") \
        KEY("MoveDistance", "200") BOX(-400, -400, 0, 400, 400, 8))
#define BENT_TRACK WORLD(FLOOR_BOX) ENTITY("info_player_start", KEY("origin", "0 0 9")) \
    ENTITY("func_tracktrain", KEY("targetname", "lift") KEY("target", "a") KEY("startspeed", "200") KEY("spawnflags", "16") \
        KEY("origin", "0 0 4") BOX(-400, -400, 0, 400, 400, 8)) \
    ENTITY("path_track", KEY("targetname", "a") KEY("origin", "0 0 4") KEY("target", "b")) \
    ENTITY("path_track", KEY("targetname", "b") KEY("origin", "0 0 204") KEY("target", "c")) \
    ENTITY("path_track", KEY("targetname", "c") KEY("origin", "3000 0 3204"))
#define PAD_ON_THE_WAY FLAT_WORLD ENTITY("trigger_teleport", KEY("spawnflags", "1") KEY("target", "out") \
    TRIGGER_BOX(500, -99, 0, 600, 99, 99)) ENTITY("info_teleport_destination", KEY("targetname", "out") KEY("origin", "0 3000 10"))
// clang-format on

static struct {
    void (*meddle)(fw_player_move *move); // On the server, after the move
    fw_vec3 eye;
    fw_random random;
} seen;

static void launch_and_meddle(fw_player_move *move) {
    fw_projectile *dart = move->command.impulse ? fw_move_launch(move, "dart") : NULL;
    if (dart) {
        dart->velocity = fw_v3(100, 0, 0);
    }
    if (move->world && seen.meddle) {
        seen.meddle(move);
    }
}

static void fly(fw_projectile *self, fw_player_move *move) {
    self->pose.origin = fw_add_scaled(self->pose.origin, self->velocity, move->dt);
    if (move->world && seen.meddle && self->age < 10) {
        seen.meddle(move);
    }
}

static void add_classes(fw_registry *registry) {
    fw_register_class(registry, &(fw_class){.name = "dart", .flags = FW_CLASS_NETWORKED, .simulate = fly});
}

static void follow_eye(fw_client *client, fw_view *view) {
    (void)client;
    seen.eye = view->eye.origin;
}

static const fw_game game = {.classes = add_classes, .player.post_think = launch_and_meddle, .client.view = follow_eye};

static match_node *join(const char *map) {
    memset(&seen, 0, sizeof seen);
    match_start(&(match_desc){.map = map, .game = &game});
    match_node *client = match_join(&(match_client_desc){.link = MATCH_LINK(100, 0, 0)});
    match_seconds(1);
    return client;
}

static void a_rider_stays_on_a_mover_that_stops_or_turns_while_commands_are_late(void **state) {
    (void)state;
    const char *const maps[] = {SHORT_LIFT, BENT_TRACK};
    for (size_t i = 0; i < FW_COUNT(maps); i++) {
        match_node *client = join(maps[i]);
        match_run(match_server(), "ent_fire lift %s", i ? "StartForward" : "Open");
        match_seconds(0.75);
        match_set_link(client, MATCH_LINK(100, 0, 100));
        match_seconds(0.3);
        match_set_link(client, MATCH_LINK(100, 0, 0));
        match_seconds(1.5);
        fw_vec3 lift = fw_common_of(match_world(), fw_find(match_world(), "lift", NULL))->pose.origin;
        assert_true(lift.z > 200);
        assert_vec3_near(fw_sub(match_player(client)->move.origin, lift), fw_v3(0, 0, 4), 1.1);
    }
}

static void keep_velocity(fw_player_move *move) {
    fw_teleport(move->world, move->player, NULL, NULL, &move->state->velocity);
}

static void setting_the_velocity_in_a_move_hook_keeps_the_move(void **state) {
    (void)state;
    match_node *client = join(FLAT_WORLD);
    seen.meddle = keep_velocity;
    match_run(client, "+forward");
    match_seconds(1);
    assert_true(match_player(client)->move.origin.x > 200);
    assert_int_equal(match_stats(client).client.prediction_errors, 0);
}

static void blink(fw_player_move *move) {
    seen.meddle = NULL;
    fw_teleport(move->world, move->player, &(fw_vec3){1000, 0, 1}, &(fw_angles){.yaw = 90}, NULL);
}

static void blink_by_pose(fw_player_move *move) {
    seen.meddle = NULL;
    fw_set_pose(move->world, move->player, (fw_pose){{1000, 0, 1}, {.yaw = 90}});
}

static void a_teleport_in_a_move_hook_holds_and_touches_nothing_on_the_way(void **state) {
    (void)state;
    void (*const ways[])(fw_player_move *) = {blink, blink_by_pose};
    for (size_t i = 0; i < FW_COUNT(ways); i++) {
        match_node *client = join(PAD_ON_THE_WAY);
        seen.meddle = ways[i];
        match_ticks(1);
        assert_vec3_near(match_player(client)->move.origin, fw_v3(1000, 0, 1), 1);
        assert_near(match_player(client)->view_angles.yaw, 90, 0);
        match_seconds(1);
        assert_vec3_near(seen.eye, fw_v3(1000, 0, 64), 1.1);
    }
}

static fw_entity launch_dart(match_node *client) {
    match_run(client, "impulse 1");
    match_seconds(0.5);
    return fw_find(match_world(), "dart", NULL);
}

static void a_players_own_projectile_may_be_their_camera(void **state) {
    (void)state;
    match_node *client = join(FLAT_WORLD);
    fw_set_camera(match_world(), match_player(client)->entity, launch_dart(client));
    match_seconds(1);
    assert_near(seen.eye.x, 150, 5);
}

static void a_loose_entity_is_drawn_in_its_place_as_it_leaves_a_trajectory_or_takes_a_parent(void **state) {
    (void)state;
    match_node *shooter = join(FLAT_WORLD ENTITY("info_target", KEY("origin", "0 0 900")));
    match_node *watcher = match_join(&(match_client_desc){.commands = "cl_interp 0.1"});
    fw_entity dart = launch_dart(shooter);
    fw_move_to(match_world(), dart, (fw_pose){.origin = {500, 0, 64}}, 1);
    match_seconds(0.8);
    fw_stop_moving(match_world(), dart);
    for (int tick = 0; tick < 60; tick++) {
        if (tick == 30) {
            fw_set_parent(match_world(), dart, fw_find(match_world(), "info_target", NULL));
        }
        match_ticks(1);
        assert_vec3_near(fw_client_find_entity(match_client(watcher), dart)->pose.origin,
                         fw_common_of(match_world(), dart)->pose.origin, 90);
    }
}

static uint64_t allocations(void) {
    uint64_t count = 0;
    for (int tag = 0; tag < FW_MEM_TAG_COUNT; tag++) {
        count += fw_memory_usage_of((fw_memory_tag)tag).allocations;
    }
    return count;
}

static void steady_play_with_late_commands_allocates_nothing_on_either_side(void **state) {
    (void)state;
    match_node *client =
        join(FLAT_WORLD ENTITY("func_rotating", KEY("spawnflags", "1") KEY("maxspeed", "20") KEY("origin", "0 0 0")
                                                    BOX(-900, -900, -8, 900, 900, 0)));
    match_run(client, "+forward; +left; impulse 1");
    match_run(match_join(NULL), "+forward; +right; +jump");
    uint64_t before = 0;
    for (int round = 0; round < 30; round++) {
        before = round == 20 ? allocations() : before;
        match_set_link(client, MATCH_LINK(100, 0, 100));
        match_seconds(0.25);
        match_set_link(client, MATCH_LINK(100, 0, 0));
        match_seconds(0.75);
    }
    assert_int_equal(allocations(), before);
}

static void what_is_attached_to_a_projectile_is_drawn_for_its_owner_too(void **state) {
    (void)state;
    match_node *client = join(FLAT_WORLD);
    fw_entity dart = launch_dart(client);
    fw_entity trail = fw_spawn(match_world(), "dart", NULL, 0);
    fw_set_parent(match_world(), trail, dart);
    fw_set_local_pose(match_world(), trail, (fw_pose){.origin = {0, 0, 5}});
    match_seconds(1);
    assert_vec3_near(fw_client_find_entity(match_client(client), trail)->pose.origin,
                     fw_add(fw_client_find_entity(match_client(client), dart)->pose.origin, fw_v3(0, 0, 5)), 0.01);
}

static fw_entity any_entity(fw_world *world) {
    fw_entity entity = FW_NO_ENTITY;
    for (uint32_t steps = 2 + fw_random_below(&seen.random, 16); steps > 0; steps--) {
        entity = fw_next_entity(world, entity);
    }
    return entity;
}

static void do_anything(fw_player_move *move) {
    fw_world *world = move->world;
    fw_entity entity = any_entity(world);
    fw_vec3 place = {fw_random_between(&seen.random, -300, 300), fw_random_between(&seen.random, -300, 300), 250};
    switch (fw_random_below(&seen.random, 60)) {
    case 0:
        fw_remove(world, fw_find(world, "dart", NULL));
        break;
    case 1:
        fw_teleport(world, entity, &place, NULL, &place);
        break;
    case 2:
        fw_deal_damage(world, entity, &(fw_damage){.amount = 60, .knockback = place});
        break;
    case 3:
        fw_respawn(world, entity);
        break;
    case 4:
        fw_add_bot(world, "bot");
        break;
    case 5:
        fw_remove_bot(world, entity);
        break;
    case 6:
        fw_set_parent(world, entity, any_entity(world));
        break;
    case 7:
        fw_move_to(world, entity, (fw_pose){place, {0, place.x, 0}}, 0.3f);
        break;
    case 8:
        fw_set_camera(world, move->player, entity);
        break;
    case 9:
        fw_move_launch(move, "dart");
        break;
    default:
        break;
    }
}

static void hooks_may_do_anything_in_late_commands_and_clients_still_agree(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        match_node *clients[] = {join(SHORT_LIFT), match_join(NULL)};
        seen.random.state = seed;
        seen.meddle = do_anything;
        match_run(clients[0], "+forward; +left; +jump");
        for (int round = 0; round < 16; round++) {
            match_set_link(clients[0], MATCH_LINK(100, 30, round % 2 ? 5 : 100));
            match_seconds(fw_random_between(&seen.random, 0.1f, 0.6f));
        }
        match_run(match_server(), "kick client1; ent_fire lift Kill");
        match_seconds(1);
        seen.meddle = NULL;
        fw_respawn(match_world(), match_player(clients[1])->entity);
        // The spawn point may have been moved under the floor.
        fw_teleport(match_world(), match_player(clients[1])->entity, &(fw_vec3){4000, 4000, 1}, NULL, NULL);
        match_seconds(2);
        assert_contains(match_log(clients[0]), "kicked");
        assert_vec3_near(fw_client_player(match_client(clients[1]))->move.origin, match_player(clients[1])->move.origin,
                         0);
        for (const fw_client_entity *shown = NULL; (shown = fw_client_next_entity(match_client(clients[1]), shown));) {
            assert_true(fw_exists(match_world(), shown->entity));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rider_stays_on_a_mover_that_stops_or_turns_while_commands_are_late),
        cmocka_unit_test(setting_the_velocity_in_a_move_hook_keeps_the_move),
        cmocka_unit_test(a_teleport_in_a_move_hook_holds_and_touches_nothing_on_the_way),
        cmocka_unit_test(a_players_own_projectile_may_be_their_camera),
        cmocka_unit_test(a_loose_entity_is_drawn_in_its_place_as_it_leaves_a_trajectory_or_takes_a_parent),
        cmocka_unit_test(steady_play_with_late_commands_allocates_nothing_on_either_side),
        cmocka_unit_test(what_is_attached_to_a_projectile_is_drawn_for_its_owner_too),
        cmocka_unit_test(hooks_may_do_anything_in_late_commands_and_clients_still_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
