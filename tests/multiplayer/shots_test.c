// Shots between real engines: what the shooter drew is what the server judges.
#include "client/client.h"
#include "server/server.h"
#include "support/match.h"

enum {
    AIMED_TO_HIT = 1,
    AIMED_TO_MISS,
};

typedef struct tally {
    int hits, misses, wrong;
} tally;

// What the game's hooks, on every engine, are told and report.
static struct range {
    fw_entity shooter, target;
    float margin; // How far inside and outside the figure's outline to aim. 0 holds fire
    tally on_server, on_client;
    int in_air, ducking, between_ticks;
    bool checks_hash;
    int hashes_checked;
    int64_t backdating; // Ticks by which clients lie about what they saw
} range;

static void judge(tally *counts, const fw_player_move *move, fw_shot shot) {
    bool hit = shot.group != FW_HIT_NONE && fw_entity_equal(shot.trace.entity, range.target);
    counts->hits += hit;
    counts->misses += !hit;
    counts->wrong += hit != (move->command.impulse == AIMED_TO_HIT);
}

static void fire(fw_player_move *move) {
    if (!move->command.impulse || !move->first_time) {
        return;
    }
    fw_vec3 eye = fw_add(move->state->origin, fw_v3(0, 0, move->state->eye_height));
    fw_vec3 end = fw_add_scaled(eye, fw_angles_to_axes(move->command.view_angles).forward, 8192);
    bool checks_hash = move->world && range.checks_hash;
    uint64_t before = checks_hash ? fw_server_state_hash(move->world->desc.server) : 0;
    judge(move->world ? &range.on_server : &range.on_client, move, fw_move_trace_shot(move, eye, end));
    if (checks_hash) {
        assert_int_equal(fw_server_state_hash(move->world->desc.server), before);
        range.hashes_checked++;
    }
}

// The margin inside or outside the corner that stands out most towards one side, as the eye sees the boxes.
static fw_vec3 point_on_outline(const fw_hitbox *boxes, int count, fw_vec3 eye, float side_angle, bool inside) {
    fw_angles sight = fw_direction_to_angles(fw_sub(boxes[0].center, eye));
    sight.roll = side_angle;
    fw_axes axes = fw_angles_to_axes(sight);
    float furthest = -INFINITY;
    fw_vec3 point = {0};
    for (int i = 0; i < count * 8; i++) {
        const fw_hitbox *box = &boxes[i / 8];
        fw_vec3 signs = {i & 1 ? 1.0f : -1.0f, i & 2 ? 1.0f : -1.0f, i & 4 ? 1.0f : -1.0f};
        fw_vec3 local = {signs.x * box->half_size.x, signs.y * box->half_size.y, signs.z * box->half_size.z};
        fw_vec3 corner = fw_add(box->center, fw_rotate(&box->axes, local));
        fw_vec3 seen = fw_unrotate(&axes, fw_sub(corner, eye));
        if (seen.z / seen.x > furthest) {
            furthest = seen.z / seen.x;
            point = inside ? fw_add_scaled(corner, fw_rotate(&box->axes, signs), -range.margin)
                           : fw_add_scaled(corner, axes.up, range.margin);
        }
    }
    return point;
}

// Circles, jumps and ducks, each with a period of its own.
static fw_user_command dodge(uint32_t step) {
    return (fw_user_command){
        .view_angles.yaw = (float)(step % 90) * 4,
        .forward = 320,
        .buttons = (step % 97 < 2 ? FW_BUTTON_JUMP : 0u) | (step % 71 < 30 ? FW_BUTTON_DUCK : 0u),
    };
}

static void play_part(fw_client *client, fw_user_command *command) {
    const fw_player *own = fw_client_player(client);
    client->map.seen.from -= range.backdating;
    client->map.seen.to -= range.backdating;
    const fw_client_entity *target = fw_client_find_entity(client, range.target);
    fw_hitbox boxes[FW_HITBOX_LIMIT];
    int count = fw_client_entity_hitboxes(target, boxes);
    if (fw_entity_equal(own->entity, range.target)) {
        *command = dodge(command->number);
    } else if (range.margin > 0 && count > 0) {
        bool inside = command->number % 2;
        fw_vec3 eye = fw_player_eye(own);
        fw_vec3 point = point_on_outline(boxes, count, eye, (float)(command->number / 2 % 8) * 45, inside);
        command->view_angles = fw_direction_to_angles(fw_sub(point, eye));
        command->impulse = inside ? AIMED_TO_HIT : AIMED_TO_MISS;
        range.in_air += !target->on_ground;
        range.ducking += target->height > 40 && target->height < 68;
        range.between_ticks += fmodf(target->pose.origin.x, 1.0f / 32) != 0;
    }
}

static const fw_game game = {.player.post_think = fire, .client.create_move = play_part};

static match_node *start(match_desc desc) {
    range = (struct range){0};
    desc.map = desc.map ? desc.map : FLAT_WORLD;
    desc.game = &game;
    return match_start(&desc);
}

static fw_entity place(fw_entity player, float x, float y) {
    fw_teleport(match_world(), player, &(fw_vec3){x, y, FW_TRACE_STAND_OFF}, &(fw_angles){0}, &(fw_vec3){0});
    return player;
}

static fw_entity add_bot(float x, float y) {
    return place(fw_add_bot(match_world(), "bot"), x, y);
}

static void fire_for(double seconds, float margin) {
    match_seconds(1.5);
    range.margin = margin;
    match_seconds(seconds);
    range.margin = 0;
    match_seconds(1);
}

static void duel(const match_client_desc *shooter, const match_client_desc *target, float margin) {
    start((match_desc){0});
    range.target = place(match_player(match_join(target))->entity, 500, 0);
    match_join(shooter);
    fire_for(6, margin);
}

static void assert_every_shot_went_as_aimed(void) {
    assert_int_equal(range.on_server.wrong, 0);
    assert_true(range.on_server.hits > 150 && range.on_server.misses > 150);
    assert_true(range.in_air > 30 && range.ducking > 10);
}

static void a_unit_inside_the_drawn_figure_hits_and_a_unit_outside_misses(void **state) {
    (void)state;
    match_client_desc far = {.link = MATCH_LINK(200, 0, 0)};
    duel(&far, &far, 1);
    assert_every_shot_went_as_aimed();
    assert_memory_equal(&range.on_client, &range.on_server, sizeof(tally));
}

static void so_it_does_when_the_target_sends_eight_commands_a_packet(void **state) {
    (void)state;
    duel(&(match_client_desc){.link = MATCH_LINK(200, 0, 0)},
         &(match_client_desc){.link = MATCH_LINK(200, 0, 0), .commands = "cl_cmdrate 8"}, 1);
    assert_every_shot_went_as_aimed();
}

static void a_hundredth_of_a_unit_decides_at_any_frame_rate_loss_and_update_rate(void **state) {
    (void)state;
    const match_client_desc shooters[] = {
        {.link = MATCH_LINK(200, 20, 5), .frame_rate = 144},
        {.link = MATCH_LINK(120, 60, 30), .frame_rate = 47},
        {.link = MATCH_LINK(60, 5, 5), .frame_rate = 300, .commands = "cl_updaterate 20; cl_cmdrate 8"},
        {.link = MATCH_LINK(300, 0, 20), .frame_rate = 90, .commands = "cl_interp_ratio 1"},
    };
    for (size_t i = 0; i < FW_COUNT(shooters); i++) {
        duel(&shooters[i], &(match_client_desc){.link = MATCH_LINK(200, 40, 20), .commands = "cl_cmdrate 8"}, 0.01f);
        assert_every_shot_went_as_aimed();
        assert_int_equal(range.on_client.wrong, 0);
        assert_true(range.between_ticks > 100);
    }
}

static void without_compensation_the_same_aim_misses(void **state) {
    (void)state;
    duel(&(match_client_desc){.link = MATCH_LINK(200, 0, 0), .commands = "cl_lagcompensation 0"}, NULL, 1);
    assert_int_equal(range.on_client.wrong, 0);
    assert_true(range.on_server.wrong > 150);
}

static void a_listen_servers_own_player_hits_what_it_drew(void **state) {
    (void)state;
    start((match_desc){.listen = true, .frame_rate = 150});
    range.target = place(match_player(match_join(&(match_client_desc){.link = MATCH_LINK(100, 0, 0)}))->entity, 500, 0);
    fire_for(6, 0.01f);
    assert_every_shot_went_as_aimed();
    assert_true(range.between_ticks > 100);
}

static void thirty_two_players_fire_at_once_and_the_state_hash_never_changes(void **state) {
    (void)state;
    start((match_desc){0});
    range.target = place(match_player(match_join(NULL))->entity, 5000, 0);
    match_node *shooters[32];
    for (int i = 0; i < 32; i++) {
        shooters[i] = match_add(&(match_client_desc){.link = MATCH_LINK(40 + 5 * i, 0, 0)});
    }
    for (int i = 0; i < 32; i++) {
        match_until_playing(shooters[i]);
        fw_vec3 away = fw_angles_to_axes((fw_angles){.yaw = (float)i * 5}).forward;
        place(match_player(shooters[i])->entity, 5000 + 900 * away.x, 900 * away.y);
    }
    range.checks_hash = true;
    fire_for(0.25, 1);
    assert_in_range(range.hashes_checked, 32 * 15, 32 * 17);
    assert_int_equal(range.on_server.wrong, 0);
}

// Across the X axis, at a standing player's chest.
static fw_shot shoot_across(fw_entity shooter, float x) {
    return fw_trace_shot(match_world(), shooter, fw_v3(x, -300, 45), fw_v3(x, 300, 45));
}

// The target, a bot, has just left x = 500 for x = 1000. The shooter's commands will not know for half a second.
static void slip_away(const char *commands) {
    start((match_desc){.commands = commands});
    range.shooter = match_player(match_join(&(match_client_desc){.link = MATCH_LINK(500, 0, 0)}))->entity;
    range.target = add_bot(500, 0);
    match_seconds(2);
    place(range.target, 1000, 0);
}

static void a_shot_reaches_no_further_back_than_sv_maxunlag(void **state) {
    (void)state;
    const struct {
        const char *commands;
        int least, most;
    } cases[] = {{"sv_maxunlag 0", 0, 0}, {"sv_maxunlag 0.25", 17, 17}, {"sv_maxunlag 1", 33, 40}};
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        slip_away(cases[i].commands);
        int ticks = 0;
        for (; ticks < 100 && shoot_across(range.shooter, 500).group == FW_HIT_BODY; ticks++) {
            assert_int_equal(shoot_across(range.shooter, 1000).group, FW_HIT_NONE);
            assert_int_equal(shoot_across(FW_NO_ENTITY, 1000).group, FW_HIT_BODY);
            match_ticks(1);
        }
        assert_in_range(ticks, cases[i].least, cases[i].most);
        assert_int_equal(shoot_across(range.shooter, 1000).group, FW_HIT_BODY);
    }
}

static void a_client_is_believed_only_as_far_back_as_its_ping_and_settings_explain(void **state) {
    (void)state;
    // Ticks of the round trip, the interpolation and 0.2 s.
    const struct {
        const char *commands;
        int round_trip_ms, ticks;
    } cases[] = {{"", 0, 0 + 2 + 13}, {"", 250, 16 + 2 + 13}, {"cl_interp 0.25", 0, 0 + 16 + 13}};
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        start((match_desc){0});
        match_client_desc liar = {cases[i].commands, .link = MATCH_LINK(cases[i].round_trip_ms, 0, 0)};
        range.shooter = match_player(match_join(&liar))->entity;
        range.target = add_bot(500, 0);
        range.backdating = 60;
        match_seconds(3);
        place(range.target, 1000, 0);
        int ticks = 0;
        for (; ticks < 100 && shoot_across(range.shooter, 500).group == FW_HIT_BODY; ticks++) {
            match_ticks(1);
        }
        assert_in_range(ticks, cases[i].ticks, cases[i].ticks + 4);
    }
}

static void a_shot_does_not_reach_across_a_death_or_into_a_reused_slot(void **state) {
    (void)state;
    slip_away("");
    fw_deal_damage(match_world(), range.target, &(fw_damage){.amount = 1000});
    assert_int_equal(shoot_across(range.shooter, 500).group, FW_HIT_NONE);
    fw_respawn(match_world(), range.target);
    place(range.target, 1000, 0);
    assert_int_equal(shoot_across(range.shooter, 500).group, FW_HIT_NONE);

    slip_away("");
    fw_remove_bot(match_world(), range.target);
    assert_int_equal(shoot_across(range.shooter, 500).group, FW_HIT_BODY);
    match_ticks(1);
    assert_int_equal(shoot_across(range.shooter, 500).group, FW_HIT_NONE);
    assert_int_equal(add_bot(1000, 0).index, range.target.index);
    match_ticks(1);
    assert_int_equal(shoot_across(range.shooter, 500).group, FW_HIT_NONE);
}

static void a_shot_names_the_group_and_stops_at_the_first_thing_but_its_shooter(void **state) {
    (void)state;
    start((match_desc){.map = WORLD(FLOOR_BOX BOX(700, -64, 0, 708, 64, 50)) ENTITY("info_player_start")
                           ENTITY("func_wall", BOX(900, -64, 0, 908, 64, 100))});
    fw_entity shooter = add_bot(100, 0), beyond = add_bot(1000, 0), covered = add_bot(800, 0), open = add_bot(500, 0);
    match_ticks(2);
    fw_world *world = match_world();
    const struct {
        float from, height;
        fw_entity entity;
        fw_hit_group group;
    } cases[] = {
        {100, 66, open, FW_HIT_HEAD},
        {100, 45, open, FW_HIT_BODY},
        {100, 15, open, FW_HIT_LEGS},
        {600, 66, covered, FW_HIT_HEAD},
        {600, 45, FW_WORLD_ENTITY, FW_HIT_NONE},
        {850, 45, fw_find(world, "func_wall", NULL), FW_HIT_NONE},
        {950, 45, beyond, FW_HIT_BODY},
        {950, 73, FW_NO_ENTITY, FW_HIT_NONE},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        fw_shot shot =
            fw_trace_shot(world, shooter, fw_v3(cases[i].from, 0, cases[i].height), fw_v3(2000, 0, cases[i].height));
        assert_true(fw_entity_equal(shot.trace.entity, cases[i].entity));
        assert_int_equal(shot.group, cases[i].group);
    }
    fw_hitbox boxes[FW_HITBOX_LIMIT];
    assert_int_equal(fw_player_hitboxes(world, open, boxes), 6);
    assert_near(fw_trace_shot(world, shooter, fw_v3(0, 0, 66), fw_v3(2000, 0, 66)).trace.end.x,
                boxes[0].center.x - boxes[0].half_size.x, 0.001);
    assert_int_equal(fw_player_hitboxes(world, FW_WORLD_ENTITY, boxes), 0);
    fw_set_move_mode(world, open, FW_MOVE_NOCLIP);
    match_ticks(1);
    assert_int_equal(shoot_across(shooter, 500).group, FW_HIT_NONE);
}

static void whatever_time_a_client_claims_lies_in_the_history_and_the_limit(void **state) {
    (void)state;
    fw_history history = {0};
    for (int64_t tick = 500; tick <= 1000; tick++) {
        fw_history_add(&history, tick, 2, 64, 1)[1].placements = (uint32_t)tick;
    }
    const int64_t ticks[] = {INT64_MIN, -1, 0, 1, 900, 918, 919, 920, 935, 936, 937, 990, 999, 1000, 1001, INT64_MAX};
    const float fractions[] = {NAN, -INFINITY, -1, 0, 0.5f, 1, 3, 1e30f, INFINITY};
    int admitted = 0;
    for (size_t i = 0; i < FW_COUNT(ticks) * FW_COUNT(ticks) * FW_COUNT(fractions); i++) {
        size_t pair = i / FW_COUNT(fractions);
        fw_view_time seen = {ticks[pair / FW_COUNT(ticks)], ticks[pair % FW_COUNT(ticks)],
                             fractions[i % FW_COUNT(fractions)], 0};
        if (fw_history_admit(&history, 936, &seen)) {
            assert_int_equal(fw_history_row(&history, seen.from)[1].placements, seen.from);
            assert_int_equal(fw_history_row(&history, seen.to)[1].placements, seen.to);
            assert_in_range(seen.to - seen.from, 0, 16);
            double instant = (double)seen.from + (double)(seen.to - seen.from) * seen.fraction;
            assert_true(instant >= 936 && instant <= (double)seen.to + 16.001);
            admitted++;
        }
    }
    assert_true(admitted > 100);
    fw_history_free(&history);
}

static uint32_t figures_seen_by(match_node *node) {
    match_seconds(0.5);
    return match_client(node)->scene.box_count / 7;
}

static void a_client_draws_the_others_and_itself_only_through_a_camera(void **state) {
    (void)state;
    start((match_desc){.map = FLAT_WORLD ENTITY("info_target", KEY("origin", "-200 0 64"))});
    match_node *client = match_join(NULL);
    assert_int_equal(figures_seen_by(client), 0);
    fw_entity bot = add_bot(500, 0);
    assert_int_equal(figures_seen_by(client), 1);
    const fw_scene *scene = &match_client(client)->scene;
    fw_hitbox boxes[FW_HITBOX_LIMIT];
    for (int i = fw_player_hitboxes(match_world(), bot, boxes); i-- > 0;) {
        assert_vec3_near(scene->boxes[i].center, boxes[i].center, 0);
    }
    fw_deal_damage(match_world(), bot, &(fw_damage){.amount = 1000});
    assert_int_equal(figures_seen_by(client), 1);
    assert_true(scene->boxes[0].center.z < 10);
    fw_set_key(match_world(), bot, "rendermode", "10");
    assert_int_equal(figures_seen_by(client), 0);
    fw_set_camera(match_world(), match_player(client)->entity, fw_find(match_world(), "info_target", NULL));
    assert_int_equal(figures_seen_by(client), 1);
}

static void shots_and_hitboxes_are_drawn_on_request(void **state) {
    (void)state;
    match_node *server = start((match_desc){.listen = true});
    const fw_scene *scene = &match_client(server)->scene;
    add_bot(500, 0);
    shoot_across(FW_NO_ENTITY, 500);
    match_ticks(2);
    assert_int_equal(scene->line_count, 0);
    match_run(server, "sv_showhitboxes 1");
    match_ticks(2);
    assert_int_equal(scene->line_count, 6 * 12);
    match_run(server, "sv_showhitboxes 0; sv_showimpacts 1");
    shoot_across(FW_NO_ENTITY, 500);
    match_ticks(10);
    assert_int_equal(scene->line_count, 7 * 12 + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_unit_inside_the_drawn_figure_hits_and_a_unit_outside_misses),
        cmocka_unit_test(so_it_does_when_the_target_sends_eight_commands_a_packet),
        cmocka_unit_test(a_hundredth_of_a_unit_decides_at_any_frame_rate_loss_and_update_rate),
        cmocka_unit_test(without_compensation_the_same_aim_misses),
        cmocka_unit_test(a_listen_servers_own_player_hits_what_it_drew),
        cmocka_unit_test(thirty_two_players_fire_at_once_and_the_state_hash_never_changes),
        cmocka_unit_test(a_shot_reaches_no_further_back_than_sv_maxunlag),
        cmocka_unit_test(a_client_is_believed_only_as_far_back_as_its_ping_and_settings_explain),
        cmocka_unit_test(a_shot_does_not_reach_across_a_death_or_into_a_reused_slot),
        cmocka_unit_test(a_shot_names_the_group_and_stops_at_the_first_thing_but_its_shooter),
        cmocka_unit_test(whatever_time_a_client_claims_lies_in_the_history_and_the_limit),
        cmocka_unit_test(a_client_draws_the_others_and_itself_only_through_a_camera),
        cmocka_unit_test(shots_and_hitboxes_are_drawn_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
