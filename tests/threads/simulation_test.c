// host_thread_mode 1 gives the same game as 0, and as smooth a picture.
#include "base/hash.h"
#include "base/memory.h"
#include "support/match.h"

// clang-format off
#define PLACE(name, origin) ENTITY("info_teleport_destination", KEY("targetname", name) KEY("origin", origin) KEY("angles", "0 30 0"))
#define TRIGGER(classname, ...) ENTITY(classname, KEY("spawnflags", "1") __VA_ARGS__)
#define ROOM WORLD(FLOOR_BOX BOX(-416, -416, 0, -400, 416, 900) BOX(400, -416, 0, 416, 416, 900) \
                   BOX(-416, -416, 0, 416, -400, 900) BOX(-416, 400, 0, 416, 416, 900)) \
    ENTITY("info_player_start", KEY("origin", "0 0 0")) PLACE("middle", "0 0 40")
#define WIND TRIGGER("trigger_push", KEY("targetname", "wind") KEY("pushdir", "-20 33 0") KEY("speed", "333") TRIGGER_BOX(-400, 200, 0, 0, 400, 99))
#define PORTAL TRIGGER("trigger_teleport", KEY("targetname", "portal") KEY("target", "middle") TRIGGER_BOX(350, -400, 0, 400, 400, 200))
#define FERRY ENTITY("func_rotating", KEY("origin", "-200 -200 4") KEY("spawnflags", "1") KEY("maxspeed", "40") BOX(-120, -120, -4, 120, 120, 4))
#define DOOR ENTITY("func_door", KEY("targetname", "door") KEY("movedir", "0 90 0") KEY("speed", "90") KEY("wait", "1") BOX(150, -100, 0, 166, 100, 128))
#define LIFT ENTITY("func_door", KEY("targetname", "lift") KEY("movedir", "-90 0 0") KEY("lip", "-120") KEY("wait", "1") BOX(0, -400, 0, 300, -150, 8))
#define SENSOR TRIGGER("trigger_multiple", KEY("OnTrigger", "door,Open,,0,-1") KEY("OnTrigger", "lift,Open,,0.5,-1") TRIGGER_BOX(-100, -300, 0, 140, 100, 99))
// clang-format on

static const char script[] =
    "script local turns = 0 timer.every(0.7, function() turns = turns + 1 "
    "world.fire('door', 'Toggle') world.fire('wind', turns % 3 == 0 and 'Disable' or 'Enable') "
    "end)";

static const double frame_rates[] = {9, 24, 64, 100, 333};

// Each side of the game has its own.
static struct {
    fw_engine *engine;
    fw_convar *steer, *nudge, *gravity;
    bool meddles;
} shared;
static struct server_side {
    uint64_t seen; // Every value that the ticks have read, in order
    int teleports, rides, pushes, events;
    fw_vec3 last_place;
} server;
static struct client_side { int frames, inputs, events; } client;

static void note_seen(const fw_convar *convar) {
    const char *text = fw_convar_text(convar);
    server.seen = fw_hash_bytes(server.seen, text, strlen(text) + 1);
}

static void note_steering(fw_convar *convar, void *user) {
    (void)user;
    note_seen(convar);
}

static void set_up(fw_engine *engine) {
    fw_console *console = fw_engine_console(engine);
    shared.engine = engine;
    shared.steer = fw_add_convar(console, &(fw_convar_desc){"steer", "0", .changed = note_steering});
    shared.nudge = fw_add_convar(console, &(fw_convar_desc){"nudge", .initial = "0"});
    shared.gravity = fw_find_convar(console, "sv_gravity");
}

static void meddle_in_tick(fw_engine *engine, int tick) {
    char text[64];
    if (tick % 37 == 0) {
        fw_convar_set_float(shared.gravity, (float)(600 + tick % 300));
        fw_convar_set_float(shared.steer, (float)tick);
    }
    if (tick % 53 == 0 && fw_format(text, sizeof text, "nudge %d; wait; steer %d", tick, -tick)) {
        fw_console_queue(fw_engine_console(engine), text);
    }
    if (tick % 211 == 0) {
        fw_engine_request(engine, "ent_fire", "lift Toggle");
    }
}

static void tick(fw_engine *engine) {
    fw_world *world = fw_engine_world(engine);
    fw_entity first = fw_next_player(world, FW_NO_ENTITY);
    const fw_player *player = fw_player_of(world, first);
    if (shared.meddles) {
        meddle_in_tick(engine, (int)fw_tick(world));
    }
    note_seen(shared.steer);
    note_seen(shared.nudge);
    note_seen(shared.gravity);
    int yaw = (fw_convar_int(shared.steer) + 7 * fw_convar_int(shared.nudge)) % 360;
    fw_user_command command = {.forward = 450, .view_angles.yaw = (float)yaw};
    for (fw_entity bot = first; (bot = fw_next_player(world, bot)).generation; command.view_angles.yaw += 100) {
        fw_set_bot_command(world, bot, &command);
    }
    server.teleports += fw_distance(player->move.origin, server.last_place) > 200;
    server.rides += player->move.ground.generation && !fw_entity_equal(player->move.ground, FW_WORLD_ENTITY);
    server.pushes += player->move.origin.x < 0 && player->move.origin.y > 200;
    server.last_place = player->move.origin;
    fw_emit_event(world, &(fw_game_event){"beat", .origin = player->move.origin, .temporary = fw_tick(world) % 2});
}

static void count_on_server(fw_world *world, const fw_game_event *event, void *user) {
    (void)world, (void)event, (void)user;
    server.events++;
}

static void count_on_client(fw_client *self, const fw_game_event *event) {
    (void)self, (void)event;
    client.events++;
}

static void create_move(fw_client *self, fw_user_command *command) {
    fw_random random = {(uint64_t)command->tick / 48};
    command->view_angles = (fw_angles){.yaw = fw_random_between(&random, -180, 180)};
    command->forward = 450;
    command->buttons = fw_random_below(&random, 3) == 0 && command->tick % 8 == 0 ? FW_BUTTON_JUMP : 0;
    if (shared.meddles && command->tick % 41 == 0) {
        fw_convar_set_float(shared.nudge, (float)command->tick);
    }
    if (shared.meddles && command->tick % 23 == 0) {
        fw_client_command(self, "incrementvar nudge 0 100000 3");
    }
}

static void hud_input(fw_client *self, uint32_t buttons) {
    (void)buttons;
    if (shared.meddles && ++client.inputs % 29 == 0) {
        fw_client_command(self, "ent_fire door Toggle; incrementvar steer -100000 100000 11");
    }
}

static void think(fw_client *self, float dt) {
    client.frames += dt > 0;
    if (shared.meddles && dt > 0 && client.frames % 5 == 0) {
        fw_convar_set_float(shared.steer, (float)client.frames);
    }
    if (shared.meddles && dt > 0 && client.frames % 31 == 0) {
        fw_client_command(self, "multvar nudge 0 100000 0.5");
    }
    if (shared.meddles && dt > 0 && client.frames % 97 == 0) {
        fw_engine_request(shared.engine, "ent_fire", "door Close");
    }
}

static void add_counter(fw_engine *engine) {
    fw_add_system(engine, &(fw_system){"counter", .event = count_on_server});
}

static const fw_game game = {
    .modules = add_counter,
    .setup = set_up,
    .tick = tick,
    .client = {.create_move = create_move, .hud_input = hud_input, .think = think, .event = count_on_client},
};

static void start(const char *map, int mode, bool meddles) {
    play_stop();
    server = (struct server_side){0};
    client = (struct client_side){0};
    shared.meddles = meddles;
    play_start(&(play_desc){map, .game = &game,
                            .commands = mode ? "maxplayers 4; cl_showerror 1; host_thread_mode 1" : "maxplayers 4"});
}

// Mode 2 switches now and then. Gives the hashes along the way.
static void play_long_game(int mode, double frame_rate, fw_string *hashes) {
    start(ROOM WIND PORTAL FERRY DOOR LIFT SENSOR, mode, true);
    play_run("%s", script);
    for (int i = 0; i < 3; i++) {
        fw_add_bot(play_world(), "bot");
    }
    assert_lacks(captured_log(), "rror");
    fw_convar *thread_mode = fw_find_convar(fw_engine_console(shared.engine), "host_thread_mode");
    for (int frame = 1; frame <= 60 * frame_rate; frame++) {
        if (mode == 2 && frame % 13 == 0) {
            fw_convar_set(thread_mode, fw_convar_bool(thread_mode) ? "0" : "1");
        }
        fw_engine_frame(shared.engine, 1 / frame_rate, NULL);
        if (frame % (int)frame_rate == 0) {
            capture_log();
            fw_engine_request(shared.engine, "sv_state_hash", "");
            assert_contains(captured_log(), "state_hash");
            fw_string_format(hashes, "%llx %s", (unsigned long long)server.seen, captured_log());
        }
    }
    require(hashes->items && server.teleports > 0 && server.rides > 0 && server.pushes > 0,
            "%d teleports, %d rides, %d pushes", server.teleports, server.rides, server.pushes);
}

static size_t start_of_first_different_line(const char *a, const char *b) {
    size_t start = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++) {
        start = a[i] == '\n' ? i + 1 : start;
    }
    return start;
}

static void both_modes_give_the_same_simulation(void **state) {
    (void)state;
    for (size_t i = 0; i < FW_COUNT(frame_rates); i++) {
        fw_string hashes[3] = {0};
        for (int mode = 0; mode < 3; mode++) {
            play_long_game(mode, frame_rates[i], &hashes[mode]);
            size_t line = start_of_first_different_line(hashes[mode].items, hashes[0].items);
            require(!hashes[mode].items[line], "mode %d at %g frames a second:\n%.50s\n%.50s", mode, frame_rates[i],
                    hashes[mode].items + line, hashes[0].items + line);
            assert_int_equal(fw_engine_net_readout(shared.engine).client.predicted_commands > 0, mode > 0);
        }
        for (int mode = 0; mode < 3; mode++) {
            fw_array_free(&hashes[mode]);
        }
    }
}

static void play_frames(double seconds, double frame_rate) {
    for (int frame = 0; frame < seconds * frame_rate; frame++) {
        fw_engine_frame(shared.engine, 1 / frame_rate, NULL);
    }
}

static void the_own_player_is_predicted_without_error_and_each_event_is_heard_once(void **state) {
    (void)state;
    for (size_t i = 0; i < FW_COUNT(frame_rates); i++) {
        start(ROOM WIND PORTAL FERRY, 1, false);
        play_frames(60, frame_rates[i]);
        play_run("echo");
        fw_client_stats stats = fw_engine_net_readout(shared.engine).client;
        require(stats.prediction_errors == 0, "at %g frames a second:\n%s", frame_rates[i], captured_log());
        assert_int_equal(stats.predicted_commands, stats.commands);
        assert_true(server.teleports > 0 && server.rides > 0 && server.pushes > 0);
        assert_true(server.events > 60 * 64);
        assert_int_equal(client.events, server.events);
    }
}

static void triggers_that_changed_while_the_mode_was_off_are_known_at_once(void **state) {
    (void)state;
    start(ROOM TRIGGER("trigger_push", KEY("targetname", "wind") TRIGGER_BOX(-400, -400, 0, 400, 400, 99)), 1, false);
    for (int round = 0; round < 8; round++) {
        play_run("host_thread_mode 0; ent_fire wind AddOutput \"speed %d\"", 50 + 10 * round);
        play_ticks(3);
        play_run("host_thread_mode 1");
        play_ticks(7);
    }
    fw_client_stats stats = fw_engine_net_readout(shared.engine).client;
    assert_int_equal(stats.predicted_commands, 8 * 6);
    assert_int_equal(stats.prediction_errors, 0);
}

static void a_steady_frame_allocates_nothing(void **state) {
    (void)state;
    start(ROOM WIND PORTAL FERRY, 1, false);
    uint64_t counts[2] = {0};
    for (int round = 0; round < 2; round++) {
        play_frames(round ? 5 : 60, 24);
        for (int tag = 0; tag < FW_MEM_TAG_COUNT; tag++) {
            counts[round] += fw_memory_usage_of((fw_memory_tag)tag).allocations;
        }
    }
    assert_int_equal(counts[1], counts[0]);
}

// How fast each player's figure moved along X from frame to frame.
static struct watch {
    float x[3], slowest[3], fastest[3];
    int samples[3];
} watch;

static void watch_players(fw_client *self, float dt) {
    for (const fw_client_entity *seen = NULL; dt > 0 && (seen = fw_client_next_entity(self, seen));) {
        if (seen->is_player) {
            uint32_t i = seen->entity.index - 1;
            float speed = (seen->pose.origin.x - watch.x[i]) / dt;
            watch.x[i] = seen->pose.origin.x;
            watch.slowest[i] = watch.samples[i] > 1 ? fw_min(watch.slowest[i], speed) : speed;
            watch.fastest[i] = watch.samples[i]++ > 1 ? fw_max(watch.fastest[i], speed) : speed;
        }
    }
}

static void switching_keeps_every_player_moving_evenly(void **state) {
    (void)state;
    play_stop();
    for (size_t i = 1; i < FW_COUNT(frame_rates); i++) {
        match_node *host = match_start(&(match_desc){FLAT_WORLD, .listen = true, .frame_rate = frame_rates[i],
                                                     .game = &(fw_game){.client.think = watch_players}});
        match_node *guest = match_join(&(match_client_desc){.game = &(fw_game){0}, .link = MATCH_LINK(60, 0, 0)});
        fw_entity bot = fw_add_bot(match_world(), "bot");
        fw_teleport(match_world(), bot, &(fw_vec3){0, 300, 1}, NULL, NULL);
        fw_set_bot_command(match_world(), bot, &(fw_user_command){.forward = 450});
        match_run(guest, "setpos 0 -300 1; +forward");
        match_run(host, "+forward");
        match_seconds(4);
        watch = (struct watch){0};
        for (int round = 0; round < 6; round++) {
            match_run(host, "toggle host_thread_mode");
            match_seconds(round < 2 ? 2 : 0.3);
        }
        float speed = match_player(host)->move.velocity.x;
        assert_true(speed > 100 && watch.samples[2] > 100);
        assert_near(watch.slowest[0], speed, 0.01 * speed);
        assert_near(watch.fastest[0], speed, 0.01 * speed);
        for (int other = 1; other < 3; other++) {
            require(watch.slowest[other] > 0.7 * speed && watch.fastest[other] < 1.1 * speed,
                    "at %g frames a second, player %d went at %g to %g, not %g", frame_rates[i], other,
                    watch.slowest[other], watch.fastest[other], speed);
        }
        assert_int_equal(match_stats(host).client.prediction_errors, 0);
    }
    match_stop();
}

static void others_are_drawn_between_snapshots_that_have_come(void **state) {
    (void)state;
    for (size_t i = 0; i < FW_COUNT(frame_rates); i++) {
        start(ROOM, 1, false);
        play_frames(2, frame_rates[i]);
        uint64_t before = fw_engine_net_readout(shared.engine).client.extrapolated_frames;
        play_frames(3, frame_rates[i]);
        assert_int_equal(fw_engine_net_readout(shared.engine).client.extrapolated_frames, before);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_modes_give_the_same_simulation),
        cmocka_unit_test(the_own_player_is_predicted_without_error_and_each_event_is_heard_once),
        cmocka_unit_test(triggers_that_changed_while_the_mode_was_off_are_known_at_once),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(switching_keeps_every_player_moving_evenly),
        cmocka_unit_test(others_are_drawn_between_snapshots_that_have_come),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
