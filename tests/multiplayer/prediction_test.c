// The own player on a remote client.
#include "base/hash.h"
#include "support/match.h"

// clang-format off
#define START(x, y, z) ENTITY("info_player_start", KEY("origin", #x " " #y " " #z))
// A wall at 30 degrees to the player's left.
#define ANGLED_WALL ENTITY("func_brush", KEY("origin", "0 60 0") KEY("angles", "0 -30 0") BOX(-100, 60, 0, 4000, 90, 400))
#define YARD WORLD(FLOOR_BOX BOX(-620, -600, 0, -600, 600, 300) BOX(600, -600, 0, 620, 600, 300) \
    BOX(-600, -620, 0, 600, -600, 300) BOX(-600, 600, 0, 600, 620, 300) BOX(100, 100, 0, 400, 400, 16) \
    BOX(200, 200, 16, 400, 400, 32) BOX(-300, -100, 0, -250, 100, 300)) START(0, 0, 0) \
    ENTITY("trigger_push", KEY("spawnflags", "1") KEY("pushdir", "-60 20 0") KEY("speed", "1100") TRIGGER_BOX(-500, 300, 0, -200, 500, 60)) \
    ENTITY("trigger_teleport", KEY("spawnflags", "1") KEY("target", "out") TRIGGER_BOX(400, -600, 0, 600, -300, 99)) \
    ENTITY("info_teleport_destination", KEY("targetname", "out") KEY("origin", "-450 -300 40") KEY("angles", "0 70 0")) \
    ENTITY("func_rotating", KEY("spawnflags", "1") KEY("maxspeed", "50") KEY("origin", "0 -350 0") BOX(-150, -500, 0, 150, -200, 8))
#define TRAIN WORLD(BOX(-8192, -8192, -64, 32000, 8192, 0)) START(0, 0, 110) \
    ENTITY("func_tracktrain", KEY("targetname", "train") KEY("target", "a") KEY("startspeed", "300") KEY("origin", "0 0 100") \
        BOX(-100, -100, 92, 100, 100, 100) BOX(-108, -100, 92, -100, 100, 300) BOX(100, -100, 92, 108, 100, 300) \
        BOX(-100, -108, 92, 100, -100, 300) BOX(-100, 100, 92, 100, 108, 300)) \
    ENTITY("path_track", KEY("targetname", "a") KEY("origin", "0 0 100") KEY("target", "b")) \
    ENTITY("path_track", KEY("targetname", "b") KEY("origin", "30000 0 100"))
#define DISC WORLD(FLOOR_BOX BOX(-16, 100, 17, 16, 220, 200)) START(150, 0, 17) \
    ENTITY("func_rotating", KEY("spawnflags", "1") KEY("maxspeed", "20") KEY("origin", "0 0 0") BOX(-300, -300, 1, 300, 300, 16))
#define BELT_AND_WIND FLAT_WORLD ENTITY("func_conveyor", KEY("movedir", "0 90 0") KEY("speed", "150") BOX(100, -900, 0, 300, 900, 4)) \
    ENTITY("trigger_push", KEY("spawnflags", "1") KEY("angle", "270") KEY("speed", "400") TRIGGER_BOX(500, -900, 0, 700, 900, 99))
#define LIFT WORLD(FLOOR_BOX) START(0, 0, 9) ENTITY("func_movelinear", KEY("targetname", "lift") KEY("movedir", "-90 0 0") \
    KEY("speed", "200") KEY("MoveDistance", "20000") BOX(-400, -400, 0, 400, 400, 8))
#define PORTAL(...) FLAT_WORLD ENTITY("trigger_teleport", KEY("targetname", "portal") KEY("spawnflags", "1") KEY("target", "out") \
    __VA_ARGS__ TRIGGER_BOX(200, -99, 0, 210, 99, 99)) \
    ENTITY("info_teleport_destination", KEY("targetname", "out") KEY("origin", "0 3000 10") KEY("angles", "0 90 0"))
#define JUMP_PAD FLAT_WORLD ENTITY("q3_trigger_push", KEY("target", "top") TRIGGER_BOX(200, -99, 0, 300, 99, 16)) \
    ENTITY("info_target", KEY("targetname", "top") KEY("origin", "700 100 200"))
// clang-format on

typedef struct hero {
    int air_jumps;
    int cooldown;
} hero;

typedef struct rocket {
    float power;
} rocket;

static struct {
    fw_random random;
    bool wanders;
    float turn;
    fw_vec3 eye;
    float longest_eye_step;
    int frames;
    int jumps_heard, blasts_heard, touches, most_rockets;
    int news[4];
} seen;

static void wander(fw_client *client, fw_user_command *command) {
    (void)client;
    if (seen.wanders) {
        seen.turn = command->number % 32 == 0 ? fw_random_between(&seen.random, -3, 3) : seen.turn;
        command->view_angles.yaw += seen.turn;
        command->forward = 450;
        command->side = fw_random_between(&seen.random, -200, 200);
        command->buttons |=
            (command->number % 50 < 3 ? FW_BUTTON_JUMP : 0u) | (command->number % 170 < 30 ? FW_BUTTON_DUCK : 0u);
    }
}

static void follow_eye(fw_client *client, fw_view *view) {
    seen.longest_eye_step = seen.frames++ ? fw_max(seen.longest_eye_step, fw_distance(seen.eye, view->eye.origin)) : 0;
    seen.eye = view->eye.origin;
    int rockets = 0;
    for (const fw_client_entity *entity = NULL; (entity = fw_client_next_entity(client, entity));) {
        rockets += strcmp(entity->classname, "rocket") == 0;
    }
    seen.most_rockets = rockets > seen.most_rockets ? rockets : seen.most_rockets;
}

static void count_events(fw_client *client, const fw_game_event *event) {
    (void)client;
    seen.jumps_heard += strcmp(event->name, "jump") == 0;
    seen.blasts_heard += strcmp(event->name, "blast") == 0;
}

static void count_rocket_news(fw_client *client, const fw_client_entity *entity, fw_entity_news news) {
    (void)client;
    seen.news[news] += strcmp(entity->classname, "rocket") == 0;
}

static void move_and_fire(fw_player_move *move) {
    hero *self = move->fields;
    bool pressed = move->command.buttons & ~move->state->old_buttons & FW_BUTTON_ATTACK2;
    if (!fw_entity_is_none(move->state->ground)) {
        self->air_jumps = 1;
    } else if (pressed && self->air_jumps > 0) {
        self->air_jumps--;
        move->state->velocity.z = move->params.jump_speed;
    }
    fw_default_move(move);
    self->cooldown -= self->cooldown > 0;
    fw_projectile *shot =
        self->cooldown == 0 && (move->command.buttons & FW_BUTTON_ATTACK) ? fw_move_launch(move, "rocket") : NULL;
    if (shot) {
        self->cooldown = 50;
        shot->velocity = fw_scale(fw_angles_to_axes(shot->pose.angles).forward, 900);
        ((rocket *)shot->data)->power = 600.1f;
    }
}

static void fly(fw_projectile *self, fw_player_move *move) {
    fw_sweep path = {self->pose.origin, fw_add_scaled(self->pose.origin, self->velocity, move->dt),
                     .mask = FW_MASK_SHOT};
    fw_trace trace = fw_move_trace(move, &path);
    self->pose.origin = trace.end;
    self->finished = trace.fraction < 1;
    if (!self->finished) {
        return;
    }
    fw_move_emit_event(move, &(fw_game_event){.name = "blast", .origin = trace.end});
    if (fw_distance(trace.end, move->state->origin) < 120) {
        move->state->velocity.z += ((const rocket *)self->data)->power;
    }
}

static void count_touch(fw_self self, fw_entity other) {
    (void)self, (void)other;
    seen.touches++;
}

static void add_classes(fw_registry *registry) {
    static const fw_field fields[] = {FW_FLOAT(rocket, power, .flags = FW_NETWORKED | FW_PREDICTED, .precision = 16)};
    fw_register_class(registry,
                      &(fw_class){.name = "rocket", .size = sizeof(rocket), FW_FIELDS(fields), .simulate = fly});
    fw_register_class(registry,
                      &(fw_class){.name = "trigger_counted", .base = "trigger_push", .start_touch = count_touch});
}

static const fw_field hero_fields[] = {FW_INT(hero, air_jumps, .flags = FW_PREDICTED),
                                       FW_INT(hero, cooldown, .flags = FW_PREDICTED)};

static const fw_game game = {
    .classes = add_classes,
    .player = {.size = sizeof(hero), FW_FIELDS(hero_fields), .move = move_and_fire},
    .client = {.create_move = wander, .view = follow_eye, .event = count_events, .entity = count_rocket_news},
};

static match_node *join(const char *map, match_client_desc desc) {
    memset(&seen, 0, sizeof seen);
    match_start(&(match_desc){.map = map, .game = &game});
    match_node *client = match_join(&desc);
    match_run(client, "cl_showerror 1");
    match_seconds(1);
    seen.longest_eye_step = 0;
    return client;
}

#define join_at(map, ...) join(map, (match_client_desc){.link = MATCH_LINK(__VA_ARGS__)})
#define errors_of(client) match_stats(client).client.prediction_errors
#define assert_errors(client, count)                                                                                   \
    require(errors_of(client) == (count), "%d errors:\n%s", (int)errors_of(client), match_log(client))

static void hold(match_node *client, const char *button, double seconds) {
    match_run(client, "+%s", button);
    match_seconds(seconds);
    match_run(client, "-%s", button);
}

static void the_player_moves_before_the_server_has_heard(void **state) {
    (void)state;
    match_node *client = join_at(FLAT_WORLD, 200, 0, 0);
    hold(client, "forward", 0.09);
    assert_true(fw_client_player(match_client(client))->move.origin.x > 5);
    assert_near(match_player(client)->move.origin.x, 0, 0);
    match_seconds(1.5);
    assert_vec3_near(fw_client_player(match_client(client))->move.origin, match_player(client)->move.origin, 0);
    assert_errors(client, 0);
}

static void strafing_along_an_angled_wall_and_ducking_in_the_air_is_exact_and_smooth(void **state) {
    (void)state;
    match_node *client =
        join(FLAT_WORLD ANGLED_WALL, (match_client_desc){.link = MATCH_LINK(100, 0, 0), .frame_rate = 500});
    match_run(client, "+forward; +moveleft");
    for (int jump = 0; jump < 4; jump++) {
        hold(client, "jump", 0.2);
        hold(client, "duck", 0.2);
        match_seconds(0.5);
    }
    assert_true(match_player(client)->move.origin.y < -100);
    assert_errors(client, 0);
    // 320 along and 270 up make 0.84 in a frame.
    assert_near(seen.longest_eye_step, 0.6, 0.4);
}

static void jumping_inside_a_train_is_exact(void **state) {
    (void)state;
    match_node *client = join_at(TRAIN, 150, 0, 0);
    match_run(match_server(), "ent_fire train StartForward");
    match_seconds(1);
    uint64_t at_its_start = errors_of(client);
    assert_in_range(at_its_start, 1, 2);
    seen.wanders = true;
    match_seconds(10);
    assert_true(match_player(client)->move.origin.x > 3000);
    assert_true(seen.jumps_heard > 8);
    assert_errors(client, at_its_start);
}

static void riding_a_disc_into_a_post_is_exact_and_turns_the_view_once(void **state) {
    (void)state;
    match_node *client = join_at(DISC, 150, 0, 0);
    match_seconds(8);
    assert_near(match_player(client)->move.origin.x, 32, 0.1);
    assert_errors(client, 0);
    float before = match_player(client)->view_angles.yaw;
    match_seconds(1);
    assert_near(fw_wrap_angle(match_player(client)->view_angles.yaw - before), 20, 0.4);
}

static void stepping_on_and_off_a_conveyor_and_a_push_is_exact(void **state) {
    (void)state;
    match_node *client = join_at(BELT_AND_WIND, 150, 0, 0);
    hold(client, "forward", 1.4);
    assert_true(match_player(client)->move.origin.y > 60);
    hold(client, "forward", 1.6);
    assert_true(match_player(client)->move.origin.y < -60);
    hold(client, "back", 3.5);
    assert_errors(client, 0);
}

static void late_commands_meet_the_movers_as_they_were(void **state) {
    (void)state;
    match_node *client = join_at(LIFT, 100, 0, 0);
    match_run(match_server(), "ent_fire lift Open");
    match_seconds(1);
    uint64_t at_its_start = errors_of(client);
    for (int outage = 0; outage < 8; outage++) {
        match_run(client, outage % 2 ? "+jump; +back" : "+jump; +forward");
        match_seconds(0.03 * outage);
        match_set_link(client, MATCH_LINK(100, 0, 100));
        match_seconds(0.2);
        match_set_link(client, MATCH_LINK(100, 0, 0));
        match_run(client, "-jump; -back; -forward");
        match_seconds(1);
    }
    assert_true(match_player(client)->move.origin.z > 2000);
    assert_errors(client, at_its_start);
}

static void a_rider_and_its_lift_are_drawn_together(void **state) {
    (void)state;
    match_node *client = join(LIFT, (match_client_desc){.link = MATCH_LINK(150, 0, 0), .frame_rate = 200});
    fw_entity lift = fw_find(match_world(), "lift", NULL);
    match_run(match_server(), "ent_fire lift Open");
    for (int frame = 0; frame < 200; frame++) {
        match_seconds(0.005);
        assert_near(seen.eye.z - fw_client_find_entity(match_client(client), lift)->pose.origin.z, 4 + 1 + 64, 0.1);
    }
    assert_true(seen.eye.z > 250);
    // It learns 150 ms late that the lift has set off, and makes that up over 100 ms.
    assert_near(seen.longest_eye_step, 2.5, 0.6);
}

static void a_teleport_and_its_view_are_predicted(void **state) {
    (void)state;
    match_node *client = join_at(PORTAL(), 200, 0, 0);
    match_run(client, "+forward");
    while (seen.eye.y < 2000) {
        require(match_time() < 10, "no teleport");
        match_ticks(1);
    }
    assert_true(match_player(client)->move.origin.y < 100);
    // A turn made before the server's word arrives is kept.
    hold(client, "left", 0.1);
    match_seconds(1);
    assert_near(match_player(client)->view_angles.yaw, 90 + 21, 4);
    assert_errors(client, 0);
}

static void a_quake_3_jump_pad_is_exact(void **state) {
    (void)state;
    match_node *client = join_at(JUMP_PAD, 150, 0, 0);
    hold(client, "forward", 1.5);
    assert_true(match_player(client)->move.origin.z > 150);
    assert_errors(client, 0);
}

static void a_death_and_a_respawn_are_one_error_each_and_say_so(void **state) {
    (void)state;
    match_node *client = join_at(FLAT_WORLD, 150, 0, 0);
    match_run(client, "kill");
    match_seconds(4);
    assert_errors(client, 2);
    assert_contains(match_log(client), "at a death");
    assert_contains(match_log(client), "at a respawn");
}

static void a_trigger_that_is_off_or_refuses_the_player_is_not_predicted(void **state) {
    (void)state;
    const char *const maps[] = {PORTAL(KEY("StartDisabled", "1")),
                                PORTAL(KEY("filtername", "f"))
                                    ENTITY("filter_activator_name", KEY("targetname", "f") KEY("filtername", "vip"))};
    for (size_t i = 0; i < FW_COUNT(maps); i++) {
        match_node *client = join_at(maps[i], 150, 0, 0);
        hold(client, "forward", 1.5);
        assert_true(match_player(client)->move.origin.x > 300);
        match_run(match_server(), "ent_fire portal Enable; ent_fire player AddOutput \"targetname vip\"");
        match_seconds(0.5);
        hold(client, "back", 2);
        assert_true(match_player(client)->move.origin.y > 2000);
        assert_errors(client, 0);
    }
}

static void a_games_own_fields_are_predicted(void **state) {
    (void)state;
    match_node *client = join_at(FLAT_WORLD, 150, 0, 0);
    hold(client, "jump", 0.3);
    hold(client, "attack2", 0.05);
    assert_int_equal(((const hero *)fw_client_player_fields(match_client(client)))->air_jumps, 0);
    match_seconds(0.3);
    assert_true(seen.eye.z > 64 + 80);
    match_seconds(1.5);
    assert_errors(client, 0);
    ((hero *)fw_self_of(match_world(), match_player(client)->entity, NULL).data)->cooldown = 30;
    match_seconds(1);
    assert_errors(client, 1);
    assert_contains(match_log(client), "in the game's fields");
}

static void rocket_jumps_are_exact_and_each_rocket_is_shown_once(void **state) {
    (void)state;
    match_node *client = join_at(YARD, 150, 10, 2);
    hold(client, "attack", 0.05);
    assert_int_equal(seen.most_rockets, 1);
    match_seconds(1.5);
    assert_int_equal(seen.most_rockets, 1);
    assert_int_equal(seen.blasts_heard, 1);
    assert_int_equal(seen.news[FW_ENTITY_ENTERED], 1);
    assert_int_equal(seen.news[FW_ENTITY_LEFT], 1);
    assert_true(seen.news[FW_ENTITY_CHANGING] > 10);
    hold(client, "lookdown", 0.5);
    hold(client, "attack", 0.7);
    assert_true(seen.eye.z > 250);
    match_seconds(2);
    assert_int_equal(seen.blasts_heard, 2);
    assert_errors(client, 0);
    assert_true(fw_entity_is_none(fw_find(match_world(), "rocket", NULL)));
}

static void others_see_a_projectile_and_it_leaves_with_its_owner(void **state) {
    (void)state;
    match_node *shooter = join_at(FLAT_WORLD, 100, 0, 0);
    match_node *watcher = match_join(&(match_client_desc){.game = &(fw_game){.classes = add_classes}});
    match_run(watcher, "setpos 0 500 0");
    match_seconds(0.5);
    hold(shooter, "attack", 0.5);
    const fw_client_entity *shot = fw_client_find_entity(match_client(watcher), fw_find(match_world(), "rocket", NULL));
    require(shot, "the rocket is not sent");
    assert_vec3_near(shot->velocity, fw_v3(900, 0, 0), 3);
    assert_near(((const rocket *)shot->data)->power, 608, 0);
    assert_true(fw_entity_equal(shot->owner, match_player(shooter)->entity));
    match_quit(shooter);
    match_seconds(0.5);
    assert_true(fw_entity_is_none(fw_find(match_world(), "rocket", NULL)));
}

static void replaying_twenty_commands_repeats_no_effect_or_touch(void **state) {
    (void)state;
    match_node *client = join_at(FLAT_WORLD ENTITY("trigger_counted", KEY("spawnflags", "1") KEY("speed", "1")
                                                                          TRIGGER_BOX(-50, -50, 100, 50, 50, 200)),
                                 320, 0, 0);
    assert_true(match_stats(client).client.pending_commands >= 20);
    hold(client, "jump", 0.05);
    assert_int_equal(seen.jumps_heard, 1);
    match_seconds(2);
    assert_int_equal(seen.jumps_heard, 1);
    assert_int_equal(seen.touches, 1);
}

static void two_thousand_frames_a_second_make_one_command_a_tick(void **state) {
    (void)state;
    match_node *client = join(YARD, (match_client_desc){.link = MATCH_LINK(200, 0, 0), .frame_rate = 2000});
    seen.wanders = true;
    match_seconds(2);
    fw_net_readout before = match_stats(client);
    match_seconds(10);
    fw_net_readout after = match_stats(client);
    assert_near((double)(after.client.commands - before.client.commands), 640, 1);
    assert_near((double)(after.channel.packets_sent - before.channel.packets_sent), 640, 2);
    assert_in_range(after.client.pending_commands, 13, 16);
    assert_errors(client, 0);
}

static void no_command_is_mispredicted_without_loss_and_under_one_in_a_hundred_with_it(void **state) {
    (void)state;
    const double frame_rates[] = {23, 60, 144};
    for (int run = 0; run < 6; run++) {
        double loss = run % 2 ? 5 : 0;
        match_node *client =
            join(YARD, (match_client_desc){.link = MATCH_LINK(200, 20, loss), .frame_rate = frame_rates[run / 2]});
        seen.random.state = (uint64_t)run;
        seen.wanders = true;
        match_seconds(60);
        fw_client_stats stats = match_stats(client).client;
        print_message("%g fps, %g%% loss: %d of %d commands; %.0f ms early, others %.0f ms behind\n",
                      frame_rates[run / 2], loss, (int)stats.prediction_errors, (int)stats.predicted_commands,
                      stats.command_lead * 1000, stats.interpolation_delay * 1000);
        assert_in_range(stats.predicted_commands, 3800, 4000);
        require(stats.prediction_errors <= (loss > 0 ? stats.predicted_commands / 100 : 0), "%s", match_log(client));
    }
}

static void a_correction_fades_unless_it_is_large_or_smoothing_is_off(void **state) {
    (void)state;
    const struct {
        const char *setting;
        float shove, longest_step;
    } cases[] = {
        {"cl_smooth 1", 40, 4}, {"cl_smoothtime 0.4", 40, 1}, {"cl_smooth 0", 40, 40}, {"cl_smooth 1", 70, 70}};
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        match_node *client =
            join(FLAT_WORLD, (match_client_desc){cases[i].setting, .link = MATCH_LINK(100, 0, 0), .frame_rate = 100});
        fw_teleport(match_world(), match_player(client)->entity, &(fw_vec3){cases[i].shove, 0, 0}, NULL, NULL);
        match_seconds(1);
        assert_near(seen.longest_eye_step, cases[i].longest_step, 0.05);
        assert_near(seen.eye.x, cases[i].shove, 0);
        assert_errors(client, 1);
        assert_contains(match_log(client), cases[i].shove < 50 ? "40.000 units" : "70.000 units");
    }
}

static void prediction_holds_at_other_tick_rates_and_after_a_month(void **state) {
    (void)state;
    const char *const settings[] = {"sv_tickrate 10", "sv_tickrate 66.67", "sv_tickrate 1000", "sv_start_time 2592000"};
    for (size_t i = 0; i < FW_COUNT(settings); i++) {
        memset(&seen, 0, sizeof seen);
        match_start(&(match_desc){.map = YARD, .commands = settings[i], .game = &game});
        match_node *client =
            match_join(&(match_client_desc){"cl_showerror 1", .link = MATCH_LINK(100, 2, 0), .frame_rate = 250});
        seen.wanders = true;
        match_seconds(5);
        assert_near((double)match_stats(client).client.predicted_commands / match_stats(client).tick_rate, 5, 0.3);
        assert_errors(client, 0);
    }
}

static void count_with_mistakes(fw_player_move *move) {
    hero *self = move->fields;
    assert_null(fw_move_launch(move, "rockett"));
    assert_int_equal(fw_convar_int(fw_move_convar(move, "sv_gravitee")), 0);
    assert_string_equal(fw_convar_text(fw_move_convar(move, "sv_gravitee")), "");
    assert_non_null(fw_move_convar(move, "sv_gravity"));
    assert_non_null(fw_move_convar(move, "mp_respawn_time"));
    self->cooldown += move->world != NULL;
}

static void an_author_s_mistakes_are_named(void **state) {
    (void)state;
    static const fw_game faulty = {.player = {sizeof(hero), FW_FIELDS(hero_fields), .post_think = count_with_mistakes}};
    match_start(&(match_desc){.map = FLAT_WORLD, .game = &faulty});
    match_node *client = match_join(&(match_client_desc){"cl_showerror 1", .link = MATCH_LINK(100, 0, 0)});
    match_seconds(1);
    const char *log = match_log(client);
    assert_int_equal(count_occurrences(log, "'rockett' cannot be launched"), 1);
    assert_int_equal(count_occurrences(log, "'sv_gravitee' is no convar"), 1);
    assert_int_equal(count_occurrences(log, "is not FW_CVAR_REPLICATED"), 1);
    assert_contains(log, "in the game's fields: cooldown");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_player_moves_before_the_server_has_heard),
        cmocka_unit_test(strafing_along_an_angled_wall_and_ducking_in_the_air_is_exact_and_smooth),
        cmocka_unit_test(jumping_inside_a_train_is_exact),
        cmocka_unit_test(riding_a_disc_into_a_post_is_exact_and_turns_the_view_once),
        cmocka_unit_test(stepping_on_and_off_a_conveyor_and_a_push_is_exact),
        cmocka_unit_test(late_commands_meet_the_movers_as_they_were),
        cmocka_unit_test(a_rider_and_its_lift_are_drawn_together),
        cmocka_unit_test(a_teleport_and_its_view_are_predicted),
        cmocka_unit_test(a_quake_3_jump_pad_is_exact),
        cmocka_unit_test(a_death_and_a_respawn_are_one_error_each_and_say_so),
        cmocka_unit_test(a_trigger_that_is_off_or_refuses_the_player_is_not_predicted),
        cmocka_unit_test(a_games_own_fields_are_predicted),
        cmocka_unit_test(rocket_jumps_are_exact_and_each_rocket_is_shown_once),
        cmocka_unit_test(others_see_a_projectile_and_it_leaves_with_its_owner),
        cmocka_unit_test(replaying_twenty_commands_repeats_no_effect_or_touch),
        cmocka_unit_test(two_thousand_frames_a_second_make_one_command_a_tick),
        cmocka_unit_test(no_command_is_mispredicted_without_loss_and_under_one_in_a_hundred_with_it),
        cmocka_unit_test(a_correction_fades_unless_it_is_large_or_smoothing_is_off),
        cmocka_unit_test(prediction_holds_at_other_tick_rates_and_after_a_month),
        cmocka_unit_test(an_author_s_mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
