#include "rig.h"

#include "arena.h"
#include "engine/hud.h"

enum {
    USE_LIMIT = 256
};

static fw_hud *hud; // Its font takes long to make
static fw_memory_network network;
static rig *idle[2];

fw_memory_network *rig_network(void) {
    return &network;
}

static void shadow_model(const char *name, void *user) {
    (void)user;
    char path[FW_VFS_PATH_SIZE];
    fw_format(path, sizeof path, "models/%s", name);
    fuzz_write(path, "", 0);
}

// The built-in maps and models would take most of a run's time, so small ones hide them.
static void prepare(void) {
    fuzz_excuse_kept_memory();
    fw_bytes yard = fuzz_read_own_file("fuzz/yard.map");
    fuzz_write("maps/yard.map", yard.data, yard.size);
    fuzz_write("maps/start.map", yard.data, yard.size);
    fuzz_write("maps/arena.map", yard.data, yard.size);
    fw_bytes sights = fuzz_read_own_file("fuzz/sights.map");
    fw_string both = {0};
    fw_string_format(&both, "%s%s", (const char *)yard.data, (const char *)sights.data);
    fuzz_write("maps/sights.map", both.items, both.count);
    fw_array_free(&both);
    fw_free(sights.data);
    fw_free(yard.data);
    fw_os_list_folder(TEST_SOURCE_DIR "/content/models", shadow_model, NULL);
    fuzz_write("scripts/flywheel.shader", "", 0);
    static fw_vfs *no_files;
    no_files = fw_vfs_create();
    hud = fw_hud_create(no_files, NULL);
    fw_hud_set_size(hud, 1280, FW_HUD_HEIGHT);
}

static fw_port *open_port(void *user, const fw_address *local, fw_error *error) {
    (void)local;
    const rig *self = user;
    fw_port *port = fw_memory_port_open(&network, &self->address);
    fw_error_set(error, "the address is taken");
    return port;
}

static void update_nothing(void *user) {
    (void)user;
}

static void draw_nothing(void *user, const fw_scene *scene) {
    (void)user, (void)scene;
}

static void play_nothing(void *user, fw_soundscape *scape) {
    (void)user, (void)scape;
}

static void limit_scripts(fw_console *console) {
    static const char *const limits[][2] = {
        {"sv_script_call_budget", "100000"}, {"sv_script_tick_budget", "100000"}, {"sv_script_memory", "4"}};
    for (size_t i = 0; i < FW_COUNT(limits); i++) {
        fw_convar_set(fw_find_convar(console, limits[i][0]), limits[i][1]);
        fw_console_remove(console, limits[i][0]);
    }
}

rig *rig_start(fw_role role, const char *commands) {
    if (!hud) {
        prepare();
    }
    const char *content = fuzz_folder();
    char user_folder[FW_OS_PATH_SIZE];
    fw_format(user_folder, sizeof user_folder, "%s/user", content);
    rig *self = FW_NEW(FW_MEM_GENERAL, rig);
    *self = (rig){.game = arena_create(), .address = role == FW_ROLE_LISTEN ? RIG_CLIENT_ADDRESS : RIG_SERVER_ADDRESS};
    self->engine = fw_engine_create(&(fw_engine_desc){.game = &self->game,
                                                      .role = role,
                                                      .content = &content,
                                                      .content_count = 1,
                                                      .user_folder = user_folder,
                                                      .commands = "sv_cheats 1"});
    require(self->engine, "the engine did not start:\n%s", fuzz_log());
    fw_engine_set_port_opener(self->engine, (fw_port_opener){self, open_port});
    if (role == FW_ROLE_LISTEN) {
        fw_engine_set_host_hooks(
            self->engine,
            &(fw_host_hooks){.update_resources = update_nothing, .draw = draw_nothing, .sound = play_nothing});
    }
    limit_scripts(fw_engine_console(self->engine));
    rig_run(self, commands);
    return self;
}

void rig_stop(rig *self) {
    fw_engine_destroy(self->engine);
    arena_destroy(&self->game);
    fw_free(self);
    fuzz_remove("user");
}

rig *rig_borrow(fw_role role, const char *commands) {
    rig *self = idle[role == FW_ROLE_LISTEN];
    idle[role == FW_ROLE_LISTEN] = NULL;
    self = self ? self : rig_start(role, "");
    if (role == FW_ROLE_LISTEN) {
        fw_engine_set_hud(self->engine, hud);
    }
    // Recorded packets name the first map.
    self->engine->network.peers.map_serial = 0;
    self->engine->server->replication.epoch = 0;
    rig_run(self, commands);
    return self;
}

void rig_give_back(rig *self) {
    fuzz_excuse_kept_memory();
    rig_run(self, self->engine->client ? "-forward; -use; disconnect" : "disconnect");
    if (++self->uses < USE_LIMIT) {
        idle[self->engine->client != NULL] = self;
    } else {
        rig_stop(self);
    }
}

void rig_run(rig *self, const char *commands) {
    fw_console_queue(fw_engine_console(self->engine), commands);
    fw_engine_frame(self->engine, 0, NULL);
}

void rig_frames(rig *self, int count) {
    for (int i = 0; i < count; i++) {
        fw_engine_frame(self->engine, RIG_TICK, NULL);
    }
}

void rig_play(rig *self, int tick) {
    static const char *const script[] = {
        [0] = "give all; setang 40 0; +forward; +attack",
        [2] = "impulse 3; +jump; say hello",
        [4] = "name Other; +use; +showscores",
        [6] = "-attack; hurtme 30; +duck",
        [9] = "kill",
        [11] = "spectate",
    };
    if ((size_t)tick < FW_COUNT(script) && script[tick]) {
        fw_console_queue(fw_engine_console(self->engine), script[tick]);
    }
    rig_frames(self, 1);
}
