#include "demos/rig.h"

notes seen;

static struct {
    const char *home;
    fw_engine *engine;
} rig;

typedef struct rocket {
    int power;
} rocket;

static void move_and_fire(fw_player_move *move) {
    fw_default_move(move);
    bool fires = move->command.buttons & FW_BUTTON_ATTACK && move->command.tick % 32 == 0;
    fw_projectile *shot = fires ? fw_move_launch(move, "rocket") : NULL;
    if (shot) {
        shot->velocity = fw_scale(fw_angles_to_axes(shot->pose.angles).forward, 900);
        ((rocket *)shot->data)->power = ++((hero *)move->fields)->shots;
    }
}

static void fly(fw_projectile *self, fw_player_move *move) {
    self->pose.origin = fw_add_scaled(self->pose.origin, self->velocity, move->dt);
    self->finished = self->age == 20;
    if (self->finished) {
        fw_move_emit_event(move, &(fw_game_event){.name = "blast", .values = {(float)((rocket *)self->data)->power}});
    }
}

static void open_crate(fw_self self, const fw_signal *signal) {
    (void)signal;
    ((crate *)self.data)->loot++;
    fw_emit_event(self.world, &(fw_game_event){.name = "opened", .entity = self.entity, .text = "quit"});
    fw_send_message(self.world, &(fw_user_message){.name = "prize", .data = "gold", .size = 4});
}

static void add_classes(fw_registry *registry) {
    static const fw_field rocket_fields[] = {FW_INT(rocket, power, .flags = FW_NETWORKED | FW_PREDICTED)};
    static const fw_field crate_fields[] = {
        FW_INT(crate, loot, .key = "loot", .flags = FW_NETWORKED),
        FW_FLOAT(crate, weight, .key = "weight", .flags = FW_NETWORKED),
        FW_STRING(crate, label, .key = "label", .flags = FW_NETWORKED),
        FW_INPUT("Open", FW_TYPE_NONE, open_crate),
    };
    fw_register_class(registry,
                      &(fw_class){.name = "rocket", .size = sizeof(rocket), FW_FIELDS(rocket_fields), .simulate = fly});
    fw_register_class(registry, &(fw_class){.name = "crate", .size = sizeof(crate), FW_FIELDS(crate_fields)});
}

static void note_picture(fw_client *client, fw_view *view) {
    picture now = {*view, .health = fw_client_health(client), .events = seen.events, .messages = seen.messages};
    now.shots = ((const hero *)fw_client_player_fields(client))->shots;
    for (const fw_client_entity *entity = NULL; (entity = fw_client_next_entity(client, entity));) {
        now.entities++;
        if (strcmp(entity->classname, "func_movelinear") == 0) {
            now.lift = entity->pose.origin;
        } else if (strcmp(entity->classname, "crate") == 0 && entity->data) {
            now.loot = ((const crate *)entity->data)->loot;
        } else if (entity->is_player && !fw_entity_equal(entity->entity, fw_client_player(client)->entity)) {
            now.other_player = entity->pose.origin;
        } else if (strcmp(entity->classname, "rocket") == 0) {
            now.rocket = entity->pose.origin;
            now.rockets++;
        }
    }
    for (const fw_player_info *player = NULL; (player = fw_client_next_player(client, player));) {
        now.players++;
    }
    fw_array_push(&seen.pictures, FW_MEM_GENERAL, now);
}

static void note_event(fw_client *client, const fw_game_event *event) {
    (void)client;
    seen.events++;
    fw_string_format(&seen.heard, "%s '%s' %g\n", event->name, event->text ? event->text : "", event->values[0]);
}

static void note_message(fw_client *client, const fw_user_message *message) {
    (void)client;
    seen.messages++;
    fw_string_format(&seen.heard, "%s: %.*s\n", message->name, (int)message->size, (const char *)message->data);
}

static void note_news(fw_client *client, const fw_client_entity *entity, fw_entity_news news) {
    (void)client, (void)entity;
    seen.entered += news == FW_ENTITY_ENTERED;
    seen.left += news == FW_ENTITY_LEFT;
}

static void note_stage(fw_client *client, fw_frame_stage stage) {
    (void)client;
    seen.updates += stage == FW_FRAME_UPDATE_END;
}

static void note_command(fw_client *client, fw_user_command *command) {
    (void)client, (void)command;
    seen.commands++;
}

static const fw_field hero_fields[] = {FW_INT(hero, shots, .flags = FW_PREDICTED)};

const fw_game plain_game = {
    .classes = add_classes,
    .player = {.size = sizeof(hero), FW_FIELDS(hero_fields), .move = move_and_fire},
};

const fw_game noting_game = {
    .classes = add_classes,
    .player = {.size = sizeof(hero), FW_FIELDS(hero_fields), .move = move_and_fire},
    .client = {.view = note_picture,
               .event = note_event,
               .message = note_message,
               .entity = note_news,
               .frame_stage = note_stage,
               .create_move = note_command},
};

void forget_notes(void) {
    fw_array_free(&seen.pictures);
    fw_array_free(&seen.heard);
    seen = (notes){0};
    fw_string_append(&seen.heard, "", 0);
}

const picture *last_picture(void) {
    require(seen.pictures.count > 0, "nothing was shown:\n%s", captured_log());
    return &seen.pictures.items[seen.pictures.count - 1];
}

void assert_pictures_match(const picture *actual, const picture *expected, double tolerance) {
    assert_vec3_near(actual->view.eye.origin, expected->view.eye.origin, tolerance);
    assert_near(fw_wrap_angle(actual->view.eye.angles.yaw - expected->view.eye.angles.yaw), 0, tolerance);
    assert_near(actual->view.eye.angles.pitch, expected->view.eye.angles.pitch, tolerance);
    assert_near(actual->view.fov, expected->view.fov, tolerance);
    assert_vec3_near(actual->lift, expected->lift, tolerance);
    assert_vec3_near(actual->other_player, expected->other_player, tolerance);
    assert_vec3_near(actual->rocket, expected->rocket, tolerance);
    assert_int_equal(actual->entities, expected->entities);
    assert_int_equal(actual->rockets, expected->rockets);
    assert_int_equal(actual->players, expected->players);
    assert_int_equal(actual->shots, expected->shots);
    assert_int_equal(actual->loot, expected->loot);
    assert_int_equal(actual->health, expected->health);
}

int stop_rig(void **unused) {
    (void)unused;
    match_stop();
    fw_engine_destroy(rig.engine);
    rig.engine = NULL;
    fw_array_free(&seen.pictures);
    fw_array_free(&seen.heard);
    return 0;
}

const char *fresh_home(void) {
    stop_rig(NULL);
    rig.home = scratch_folder();
    fw_bytes map;
    fw_error error;
    require(fw_os_read_file(SAMPLE_FOLDER "/maps/yard.map", 1 << 20, &map, &error), "%s", error.message);
    write_file(rig.home, "maps/yard.map", map.data, map.size);
    write_file(rig.home, "maps/other.map", map.data, map.size);
    fw_free(map.data);
    return rig.home;
}

fw_engine *start_engine(const fw_game *game, const char *commands) {
    stop_rig(NULL);
    capture_log();
    forget_notes();
    rig.engine = fw_engine_create(&(fw_engine_desc){.game = game, .user_folder = rig.home, .commands = commands});
    require(rig.engine, "the engine did not start:\n%s", captured_log());
    fw_engine_frame(rig.engine, 0, NULL);
    return rig.engine;
}

void run(const char *format, ...) {
    char text[FW_CONSOLE_COMMAND_SIZE];
    va_list arguments;
    va_start(arguments, format);
    assert_true(fw_vformat(text, sizeof text, format, arguments));
    va_end(arguments);
    fw_console_queue(fw_engine_console(rig.engine), text);
    fw_engine_frame(rig.engine, 0, NULL);
}

void frames(int count, double seconds_each) {
    for (int i = 0; i < count; i++) {
        fw_engine_frame(rig.engine, seconds_each, NULL);
    }
}

match_node *join_match(fw_link_conditions link, double frame_rate) {
    match_start(&(match_desc){.content = rig.home, .commands = "map yard", .game = &plain_game});
    match_run(match_join(NULL), "+forward; +right");
    match_node *client = match_join(&(match_client_desc){.game = &noting_game, .link = link, .frame_rate = frame_rate});
    fw_error error;
    assert_true(fw_vfs_mount_user_folder(fw_engine_vfs(match_engine(client)), rig.home, &error));
    return client;
}

void record_local_demo(const char *name, double seconds) {
    start_engine(&noting_game, "sv_cheats 1; map yard");
    run("ent_fire lift Open; +forward; +left; +attack");
    frames(30, 0.01);
    forget_notes();
    run("record %s", name);
    frames((int)(seconds * 50), 0.01);
    fw_console_queue(fw_engine_console(rig.engine), "ent_fire crate Open; say hello");
    frames((int)(seconds * 50), 0.01);
    assert_true(fw_engine_request(rig.engine, "stop", ""));
}

fw_bytes read_demo(const char *name) {
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/demos/%s.dem", rig.home, name);
    fw_bytes bytes;
    fw_error error;
    require(fw_os_read_file(path, 1 << 28, &bytes, &error), "%s", error.message);
    return bytes;
}
