// What clients are told of entities, and when they draw them.
#include "base/hash.h"
#include "support/match.h"

#define DOOR                                                                                                           \
    ENTITY("func_door", KEY("targetname", "door") KEY("movedir", "-90 0 0") KEY("speed", "50") KEY("wait", "-1")       \
                            BOX(200, -50, 0, 208, 50, 102))

typedef struct beacon {
    int count;
    float level;
    const char *label;
    fw_entity friend;
    int secret;
} beacon;

typedef struct wallet {
    int score, coins;
} wallet;

static struct {
    fw_entity hidden;
    int sparks, news[4];
    double spark_time;
} seen;

static void tally(fw_self self, const fw_signal *signal) {
    (void)signal;
    ((beacon *)self.data)->count++;
}

static void add_classes(fw_registry *registry) {
    static const fw_field fields[] = {
        FW_INT(beacon, count, .flags = FW_NETWORKED),
        FW_FLOAT(beacon, level, .flags = FW_NETWORKED, .precision = 0.25f),
        FW_STRING(beacon, label, .flags = FW_NETWORKED),
        FW_ENTITY(beacon, friend, .flags = FW_NETWORKED),
        FW_INT(beacon, secret),
        FW_INPUT("Tally", FW_TYPE_NONE, tally),
    };
    fw_register_class(registry, &(fw_class){.name = "beacon", .size = sizeof(beacon), FW_FIELDS(fields)});
    fw_register_class(registry, &(fw_class){.name = "far_beacon", .base = "beacon", .flags = FW_CLASS_ALWAYS_SENT});
}

static void hide_one(fw_world *world, fw_entity player, fw_transmit_set *set) {
    (void)world, (void)player;
    fw_set_transmitted(set, seen.hidden, false);
}

static void count_sparks(fw_client *client, const fw_game_event *event) {
    (void)client;
    if (strcmp(event->name, "spark") == 0) {
        seen.sparks++;
        seen.spark_time = match_time();
    }
}

static void count_news(fw_client *client, const fw_client_entity *entity, fw_entity_news news) {
    (void)client;
    seen.news[news] += strcmp(entity->classname, "beacon") == 0;
}

static const fw_field wallet_fields[] = {FW_INT(wallet, score, .flags = FW_NETWORKED),
                                         FW_INT(wallet, coins, .flags = FW_OWNER_ONLY)};

static const fw_game game = {
    .classes = add_classes,
    .rules.check_transmit = hide_one,
    .player = {.size = sizeof(wallet), FW_FIELDS(wallet_fields)},
    .client = {.event = count_sparks, .entity = count_news},
};

static void start(match_desc desc) {
    memset(&seen, 0, sizeof seen);
    desc.game = desc.game ? desc.game : &game;
    match_start(&desc);
}

static const fw_client_entity *shown(const match_node *client, fw_entity entity) {
    const fw_client_entity *found = fw_client_find_entity(match_client(client), entity);
    require(found, "entity %u is not sent", entity.index);
    return found;
}

#define is_sent(client, entity) (fw_client_find_entity(match_client(client), entity) != NULL)

static void networked_fields_reach_local_remote_and_late_clients_alike(void **state) {
    (void)state;
    start((match_desc){.map = FLAT_WORLD, .listen = true});
    match_node *early = match_join(&(match_client_desc){.link = MATCH_LINK(100, 0, 0)});
    const fw_key_value keys[] = {{"level", "1.3"}, {"label", "Grüße"}, {"secret", "7"}, {"origin", "1.1 2 3"}};
    fw_entity entity = fw_spawn(match_world(), "beacon", keys, 4);
    fw_set_field(match_world(), entity, "friend", FW_ENTITY_VALUE(match_player(early)->entity));
    match_seconds(0.5);
    match_run(match_server(), "ent_fire beacon Tally");
    match_node *clients[] = {match_server(), early, match_join(NULL)};
    match_seconds(0.5);
    for (size_t i = 0; i < FW_COUNT(clients); i++) {
        const beacon *copy = shown(clients[i], entity)->data;
        assert_int_equal(copy->count, 1);
        assert_near(copy->level, 1.25, 0);
        assert_string_equal(copy->label, "Grüße");
        assert_true(shown(clients[i], copy->friend)->is_player);
        assert_int_equal(copy->secret, 0);
        assert_vec3_near(shown(clients[i], entity)->pose.origin, fw_v3(1.1f, 2, 3), 0);
    }
}

static void the_game_hears_once_of_each_coming_change_and_going(void **state) {
    (void)state;
    start((match_desc){.map = FLAT_WORLD});
    match_node *client = match_join(&(match_client_desc){.link = MATCH_LINK(200, 0, 0)});
    fw_entity entity = fw_spawn(match_world(), "beacon", NULL, 0);
    beacon *kept = fw_self_of(match_world(), entity, NULL).data;
    match_seconds(0.5);
    kept->count = 5;
    fw_mark_changed(match_world(), entity);
    match_seconds(0.5);
    assert_int_equal(((const beacon *)shown(client, entity)->data)->count, 5);
    fw_remove(match_world(), entity);
    match_seconds(0.5);
    const int expected[] = {
        [FW_ENTITY_CHANGING] = 1, [FW_ENTITY_ENTERED] = 1, [FW_ENTITY_LEFT] = 1, [FW_ENTITY_CHANGED] = 2};
    assert_memory_equal(seen.news, expected, sizeof expected);
}

static void an_owners_fields_reach_nobody_else(void **state) {
    (void)state;
    start((match_desc){.map = FLAT_WORLD});
    match_node *owner = match_join(NULL);
    match_node *other = match_join(NULL);
    fw_entity player = match_player(owner)->entity;
    *(wallet *)fw_self_of(match_world(), player, NULL).data = (wallet){3, 99};
    match_seconds(0.2);
    assert_memory_equal(fw_client_player_fields(match_client(owner)), (&(wallet){3, 99}), sizeof(wallet));
    assert_memory_equal(shown(other, player)->data, (&(wallet){3, 0}), sizeof(wallet));
}

static void the_game_may_withhold_an_entity_but_not_from_its_owner_or_the_roster(void **state) {
    (void)state;
    start((match_desc){.map = FLAT_WORLD});
    match_node *spy = match_join(NULL);
    match_node *guard = match_join(NULL);
    fw_entity player = seen.hidden = match_player(spy)->entity;
    match_seconds(0.2);
    assert_false(is_sent(guard, player));
    assert_true(is_sent(spy, player));
    assert_string_equal(fw_client_next_player(match_client(guard), NULL)->name, "client1");
    seen.hidden = FW_NO_ENTITY;
    match_seconds(0.2);
    assert_true(is_sent(guard, player));
    match_quit(spy);
    match_seconds(0.2);
    assert_false(is_sent(guard, player));
    assert_string_equal(fw_client_next_player(match_client(guard), NULL)->name, "client2");
}

static fw_vec3 extra_viewpoint;

static void look_from_afar(fw_world *world, fw_entity player, fw_viewpoints *viewpoints) {
    (void)world, (void)player;
    if (!fw_vec3_is_zero(extra_viewpoint)) {
        viewpoints->points[viewpoints->count++] = extra_viewpoint;
    }
}

static void what_the_level_hides_is_not_sent(void **state) {
    (void)state;
    start((match_desc){
        .content = openarena_folder(),
        .commands = "map oa_dm4",
        .game = &(fw_game){.classes = add_classes, .rules.visibility = look_from_afar, .client.event = count_sparks}});
    match_node *client = match_join(NULL);
    match_seconds(1);
    const fw_level *level = fw_engine_level(match_engine(match_server()));
    fw_vec3 eye = fw_player_eye(match_player(client));
    fw_vec3 hidden = {0};
    for (uint32_t i = 0; i < level->entities.count; i++) {
        fw_vec3 place = fw_add(fw_level_entity_pose(level, &level->entities.items[i]).origin, fw_v3(0, 0, 24));
        bool sees = fw_level_cluster_sees(level, fw_level_cluster_at(level, eye), fw_level_cluster_at(level, place));
        hidden =
            !sees && (fw_vec3_is_zero(hidden) || fw_distance(place, eye) > fw_distance(hidden, eye)) ? place : hidden;
    }
    fw_entity near = fw_spawn(match_world(), "beacon", NULL, 0);
    fw_entity far = fw_spawn(match_world(), "beacon", NULL, 0);
    fw_entity always = fw_spawn(match_world(), "far_beacon", NULL, 0);
    fw_teleport(match_world(), near, &eye, NULL, NULL);
    fw_teleport(match_world(), far, &hidden, NULL, NULL);
    fw_teleport(match_world(), always, &hidden, NULL, NULL);
    fw_emit_event(match_world(), &(fw_game_event){.name = "spark", .origin = hidden, .temporary = true});
    fw_emit_event(match_world(), &(fw_game_event){.name = "spark", .origin = eye, .temporary = true});
    match_seconds(0.2);
    assert_true(is_sent(client, near) && is_sent(client, always));
    assert_false(is_sent(client, far));
    assert_int_equal(seen.sparks, 1);
    extra_viewpoint = hidden;
    match_seconds(0.2);
    assert_true(is_sent(client, far));
}

static void temporary_events_wait_for_the_picture_and_survive_a_low_update_rate(void **state) {
    (void)state;
    start((match_desc){.map = FLAT_WORLD});
    match_node *client = match_join(&(match_client_desc){.commands = "cl_updaterate 16"});
    match_seconds(3);
    uint64_t snapshots = match_stats(client).client.snapshots;
    for (int i = 0; i < 64; i++) {
        fw_emit_event(match_world(), &(fw_game_event){.name = "spark", .temporary = true});
        match_ticks(1);
    }
    assert_in_range(match_stats(client).client.snapshots - snapshots, 15, 17);
    double last = match_time();
    match_seconds(1);
    assert_int_equal(seen.sparks, 64);
    assert_near(seen.spark_time - last, 0.15, 0.05);
}

static void a_moving_door_costs_no_bytes_and_a_late_joiner_sees_it(void **state) {
    (void)state;
    start((match_desc){.map = FLAT_WORLD DOOR});
    fw_entity door = fw_find(match_world(), "door", NULL);
    match_node *client = match_join(NULL);
    match_seconds(1);
    uint32_t at_rest = match_stats(client).client.snapshot_bytes;
    match_run(match_server(), "ent_fire door Open");
    match_seconds(0.5);
    assert_in_range(match_stats(client).client.snapshot_bytes, 1, at_rest + 1);
    match_node *late = match_join(NULL);
    match_seconds(0.5);
    float height = fw_common_of(match_world(), door)->pose.origin.z;
    assert_near(height, 51 + 55, 10);
    assert_near(shown(client, door)->pose.origin.z, height, 2.5);
    assert_near(shown(late, door)->pose.origin.z, height, 2.5);
    match_seconds(2);
    assert_near(shown(late, door)->pose.origin.z, 51 + 102, 0);
}

static void children_follow_their_parents_on_clients(void **state) {
    (void)state;
    start((match_desc){
        .map = FLAT_WORLD DOOR ENTITY("info_target", KEY("targetname", "hinge") KEY("parentname", "door"))
            ENTITY("beacon", KEY("targetname", "lamp") KEY("parentname", "hinge") KEY("origin", "5 0 0"))});
    fw_entity lamp = fw_find(match_world(), "lamp", NULL);
    match_node *client = match_join(&(match_client_desc){.link = MATCH_LINK(100, 0, 0)});
    match_run(match_server(), "ent_fire door Open");
    match_seconds(3);
    assert_vec3_near(shown(client, lamp)->pose.origin, fw_v3(5, 0, 102), 0);
    fw_set_parent(match_world(), lamp, match_player(client)->entity);
    match_run(client, "+back");
    match_seconds(1);
    assert_near(shown(client, lamp)->pose.origin.x, fw_client_player(match_client(client))->move.origin.x + 5, 5.1);
}

static void a_camera_is_followed_wherever_it_is(void **state) {
    (void)state;
    start((match_desc){.map = FLAT_WORLD ENTITY("info_target", KEY("origin", "10 20 30"))});
    fw_entity camera = fw_find(match_world(), "info_target", NULL);
    match_node *client = match_join(NULL);
    assert_false(is_sent(client, camera));
    fw_set_camera(match_world(), match_player(client)->entity, camera);
    match_seconds(0.2);
    assert_vec3_near(shown(client, fw_client_player(match_client(client))->camera)->pose.origin, fw_v3(10, 20, 30), 0);
}

static fw_entity start_runner(void) {
    start((match_desc){.map = FLAT_WORLD});
    fw_entity bot = fw_add_bot(match_world(), "runner");
    fw_teleport(match_world(), bot, &(fw_vec3){-8000, 500, 0}, NULL, NULL);
    fw_set_bot_command(match_world(), bot, &(fw_user_command){.forward = 320});
    return bot;
}

static void others_move_evenly_and_the_delay_follows_the_jitter(void **state) {
    (void)state;
    const double jitters[] = {0, 20, 50};
    float delays[FW_COUNT(jitters)];
    for (size_t i = 0; i < FW_COUNT(jitters); i++) {
        fw_entity bot = start_runner();
        match_node *client =
            match_join(&(match_client_desc){.link = MATCH_LINK(200, jitters[i], i ? 5 : 0), .frame_rate = 200});
        match_seconds(5.0025);
        uint64_t extrapolated = match_stats(client).client.extrapolated_frames;
        for (int frame = 0; frame < 2000; frame++) {
            float before = shown(client, bot)->pose.origin.x;
            match_seconds(0.005);
            assert_near(shown(client, bot)->pose.origin.x - before, 1.6, 0.13);
        }
        assert_in_range(match_stats(client).client.extrapolated_frames - extrapolated, 0, 10);
        delays[i] = match_stats(client).client.interpolation_delay;
    }
    assert_near(delays[0], 0.035, 0.006);
    assert_near(delays[1], 0.06, 0.012);
    assert_near(delays[2], 0.1, 0.02);
}

static void without_snapshots_others_go_on_for_a_quarter_second(void **state) {
    (void)state;
    fw_entity bot = start_runner();
    match_node *client = match_join(NULL);
    match_seconds(2);
    match_freeze(match_server(), true);
    match_seconds(5);
    assert_near(shown(client, bot)->pose.origin.x - fw_common_of(match_world(), bot)->pose.origin.x, 80, 0.5);
    assert_in_range(match_stats(client).client.pending_commands, 100, 128);
    match_freeze(match_server(), false);
    match_seconds(4);
    assert_near(shown(client, bot)->pose.origin.x - fw_common_of(match_world(), bot)->pose.origin.x, -15, 10);
    assert_in_range(match_stats(client).client.pending_commands, 0, 5);
}

static void a_teleported_player_is_not_drawn_in_between(void **state) {
    (void)state;
    fw_entity bot = start_runner();
    match_node *client = match_join(&(match_client_desc){.frame_rate = 500});
    match_seconds(1);
    fw_teleport(match_world(), bot, &(fw_vec3){0, 900, 0}, NULL, NULL);
    for (int frame = 0; frame < 100; frame++) {
        match_seconds(0.002);
        assert_near(fabsf(shown(client, bot)->pose.origin.y - 700), 200, 0);
    }
    assert_near(shown(client, bot)->pose.origin.y, 900, 0);
}

static void stir(fw_random *random, fw_entity *entities, uint32_t count) {
    fw_world *world = match_world();
    fw_entity *entity = &entities[fw_random_below(random, count)];
    fw_vec3 place = {fw_random_between(random, -4000, 4000), fw_random_between(random, -4000, 4000), 500};
    char label[16];
    switch (fw_exists(world, *entity) ? fw_random_below(random, 6) : 6) {
    case 0:
        fw_remove(world, *entity);
        break;
    case 1:
        fw_teleport(world, *entity, &place, NULL, NULL);
        break;
    case 2:
        fw_move_to(world, *entity, (fw_pose){place, {0, place.x, 0}}, fw_random_between(random, 0, 1));
        break;
    case 3:
        fw_format(label, sizeof label, "%.0f", place.x);
        fw_set_key(world, *entity, "label", label);
        break;
    case 4:
        fw_set_parent(world, *entity, entities[fw_random_below(random, count)]);
        break;
    case 5:
        fw_fire_at(world, *entity, "Tally", NULL, 0);
        break;
    default:
        *entity = fw_spawn(world, fw_random_below(random, 2) ? "beacon" : "far_beacon", NULL, 0);
    }
}

static void assert_mirrored(const match_node *client) {
    fw_world *world = match_world();
    int count = 0;
    for (fw_entity entity = FW_NO_ENTITY; (entity = fw_next_entity(world, entity)).generation;) {
        const beacon *original = fw_self_of(world, entity, "beacon").data;
        if (original) {
            const fw_client_entity *copy = shown(client, entity);
            assert_string_equal(copy->classname, fw_common_of(world, entity)->classname);
            assert_int_equal(((const beacon *)copy->data)->count, original->count);
            assert_string_equal(((const beacon *)copy->data)->label, original->label);
            assert_vec3_near(copy->pose.origin, fw_common_of(world, entity)->pose.origin, 0.05);
        }
        count += original || fw_player_of(world, entity);
    }
    assert_int_equal(match_stats(client).client.entities, count);
    assert_vec3_near(fw_client_player(match_client(client))->move.origin, match_player(client)->move.origin, 0);
}

static void every_client_converges_on_the_servers_state_over_any_link(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        fw_random random = {seed};
        fw_entity entities[150] = {0};
        match_node *clients[3];
        start((match_desc){.map = FLAT_WORLD, .commands = "sv_minrate 1000"});
        for (size_t i = 0; i < FW_COUNT(clients); i++) {
            clients[i] = match_join(&(match_client_desc){i == 0 ? "rate 8000" : "", .seed = seed * 8 + i});
            match_run(clients[i], "+forward; +left");
        }
        for (int tick = 0; tick < 400; tick++) {
            for (size_t i = 0; i < FW_COUNT(clients) && tick % 50 == 0; i++) {
                float lag = fw_random_between(&random, 0, 0.3f);
                match_set_link(clients[i], (fw_link_conditions){lag, fw_random_between(&random, 0, lag),
                                                                fw_random_between(&random, 0, tick < 350 ? 1 : 0.4f),
                                                                fw_random_between(&random, 0, 0.3f),
                                                                fw_random_between(&random, 0, 0.5f)});
            }
            for (int change = 0; change < 8; change++) {
                stir(&random, entities, FW_COUNT(entities));
            }
            match_ticks(1);
        }
        for (size_t i = 0; i < FW_COUNT(clients); i++) {
            match_run(clients[i], "-forward; -left");
        }
        match_seconds(15);
        for (size_t i = 0; i < FW_COUNT(clients); i++) {
            assert_mirrored(clients[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(networked_fields_reach_local_remote_and_late_clients_alike),
        cmocka_unit_test(the_game_hears_once_of_each_coming_change_and_going),
        cmocka_unit_test(an_owners_fields_reach_nobody_else),
        cmocka_unit_test(the_game_may_withhold_an_entity_but_not_from_its_owner_or_the_roster),
        cmocka_unit_test(what_the_level_hides_is_not_sent),
        cmocka_unit_test(temporary_events_wait_for_the_picture_and_survive_a_low_update_rate),
        cmocka_unit_test(a_moving_door_costs_no_bytes_and_a_late_joiner_sees_it),
        cmocka_unit_test(children_follow_their_parents_on_clients),
        cmocka_unit_test(a_camera_is_followed_wherever_it_is),
        cmocka_unit_test(others_move_evenly_and_the_delay_follows_the_jitter),
        cmocka_unit_test(without_snapshots_others_go_on_for_a_quarter_second),
        cmocka_unit_test(a_teleported_player_is_not_drawn_in_between),
        cmocka_unit_test(every_client_converges_on_the_servers_state_over_any_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
