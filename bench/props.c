// What props cost a dedicated server's tick, and a remote client's link. Both are whole engines, on a network in
// memory.
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "bench.h"
#include "engine/internal.h"
#include "flywheel/flywheel.h"
#include "net/memory_network.h"

enum {
    TICK_RATE = 64,
    WARMING_TICKS = 4 * TICK_RATE,
    MEASURED_TICKS = 10 * TICK_RATE,
    KICK_PERIOD = TICK_RATE,
    TRAIL_TICKS = 2 * TICK_RATE,
    LOOK_PERIOD = 16, // Ticks between comparisons of the client's picture with the truth
};

typedef struct scene {
    const char *name;
    int count, storeys;
    float spacing;
    float kick; // The speed at which each is thrown, once a second
    bool has_mixed_models, may_sleep;
    int rate; // Of the client; 0 for no client
} scene;

static const scene scenes[] = {
    {"stacks", 500, 5, 96, .kick = 0},
    {"heap", 500, 8, 48, .kick = 100, .has_mixed_models = true},
    {"sleeping", 5000, 5, 96, .may_sleep = true},
    {"sleeping_watched", 5000, 5, 96, .may_sleep = true, .rate = 786432},
    {"tumbling", 500, 1, 96, .kick = 400, .has_mixed_models = true, .rate = 786432},
    {"tumbling_capped", 500, 1, 96, .kick = 400, .has_mixed_models = true, .rate = 64000},
};

typedef struct trial {
    const scene *scene;
    fw_memory_network network;
    fw_engine *server, *client;
    fw_entity *props;
    fw_vec3 *trails; // Where each was in the last ticks
    fw_random random;
    FW_ARRAY(double) times, lags, strays;
    uint64_t awake, missing;
} trial;

static void add_box(fw_string *map, fw_vec3 low, fw_vec3 high) {
    static const char *const faces[] = {"( %g 0 0 ) ( %g 1 0 ) ( %g 0 1 )", "( %g 0 0 ) ( %g 0 1 ) ( %g 1 0 )",
                                        "( 0 %g 0 ) ( 0 %g 1 ) ( 1 %g 0 )", "( 0 %g 0 ) ( 1 %g 0 ) ( 0 %g 1 )",
                                        "( 0 0 %g ) ( 1 0 %g ) ( 0 1 %g )", "( 0 0 %g ) ( 0 1 %g ) ( 1 0 %g )"};
    fw_string_format(map, "{\n");
    for (int i = 0; i < 6; i++) {
        double at = fw_vec3_at(i % 2 ? high : low, i / 2);
        fw_string_format(map, faces[i], at, at, at);
        fw_string_format(map, " dev/grey 0 0 0 1 1\n");
    }
    fw_string_format(map, "}\n");
}

// A walled floor of 128-unit tiles, with the props on a grid and the player on top of a wall.
static fw_string map_of(const scene *desc) {
    static const char *const models[] = {"crate", "barrel", "crate", "ball"};
    int columns = (int)ceilf(sqrtf((float)desc->count / (float)desc->storeys));
    int tiles = (int)ceilf((float)columns * desc->spacing / 128);
    float side = (float)tiles * 128;
    fw_string map = {0};
    fw_string_format(&map, "{\n\"classname\" \"worldspawn\"\n");
    for (int i = 0; i < tiles * tiles; i++) {
        int row = i / tiles;
        fw_vec3 corner = {(float)(i % tiles) * 128, (float)row * 128, -32};
        add_box(&map, corner, fw_add(corner, fw_v3(128, 128, 32)));
    }
    add_box(&map, fw_v3(-64, 0, -32), fw_v3(0, side, 1024));
    add_box(&map, fw_v3(0, -64, -32), fw_v3(side, 0, 1024));
    add_box(&map, fw_v3(side, 0, -32), fw_v3(side + 64, side, 1024));
    add_box(&map, fw_v3(0, side, -32), fw_v3(side, side + 64, 1024));
    fw_string_format(&map, "}\n{\n\"classname\" \"info_player_start\"\n\"origin\" \"-32 64 1024\"\n}\n");
    for (int i = 0; i < desc->count; i++) {
        int column = i / desc->storeys % columns, row = i / desc->storeys / columns;
        int height = desc->has_mixed_models ? 24 + i % desc->storeys * 48 : 17 + i % desc->storeys * 33;
        fw_string_format(&map, "{\n\"classname\" \"prop_physics\"\n\"model\" \"models/%s.gltf\"\n\"mass\" \"30\"\n",
                         models[desc->has_mixed_models ? (i + column) % 4 : 0]);
        fw_string_format(&map, "\"origin\" \"%g %g %d\"\n}\n", (column + 0.5) * desc->spacing,
                         (row + 0.5) * desc->spacing, height);
    }
    return map;
}

static fw_port *open_server_port(void *network, const fw_address *local, fw_error *error) {
    (void)local, (void)error;
    fw_address address = fw_address_v4(10, 0, 0, 1, 27015);
    return fw_memory_port_open(network, &address);
}

static fw_port *open_client_port(void *network, const fw_address *local, fw_error *error) {
    (void)local, (void)error;
    fw_address address = fw_address_v4(10, 0, 0, 2, 27005);
    return fw_memory_port_open(network, &address);
}

static bool start(trial *run, const char *folder) {
    char commands[128];
    fw_format(commands, sizeof commands, "rate %d\nconnect 10.0.0.1:27015", run->scene->rate);
    fw_engine_desc desc = {.role = FW_ROLE_DEDICATED, .content = &folder, .content_count = 1, .commands = "map props"};
    run->server = fw_engine_create(&desc);
    if (!run->server) {
        return false;
    }
    fw_engine_set_port_opener(run->server, (fw_port_opener){&run->network, open_server_port});
    fw_engine_step(run->server);
    desc.role = FW_ROLE_LISTEN;
    desc.commands = commands;
    run->client = run->scene->rate ? fw_engine_create(&desc) : NULL;
    if (run->client) {
        fw_engine_set_port_opener(run->client, (fw_port_opener){&run->network, open_client_port});
    }
    fw_world *world = fw_engine_world(run->server);
    return world && fw_find_all(world, "prop_physics", NULL, run->props, run->scene->count) == run->scene->count;
}

static void stir(trial *run, int tick) {
    fw_world *world = fw_engine_world(run->server);
    for (int i = 0; i < run->scene->count && !run->scene->may_sleep; i++) {
        fw_wake_physics(world, run->props[i]);
        if (run->scene->kick > 0 && (i + tick) % KICK_PERIOD == 0) {
            float shares[5];
            for (size_t j = 0; j < FW_COUNT(shares); j++) {
                shares[j] = fw_random_between(&run->random, -1, 1);
            }
            fw_vec3 velocity = fw_scale(fw_v3(shares[0] / 2, shares[1] / 2, 1), run->scene->kick);
            fw_vec3 spin = fw_scale(fw_v3(shares[2], shares[3], shares[4]), run->scene->kick);
            fw_set_physics_velocity(world, run->props[i], &velocity, &spin);
        }
    }
}

// For each prop as it is drawn: the nearest point of its true path, how far off that is, and how long ago.
static void compare_picture(trial *run, int tick) {
    for (int i = 0; i < run->scene->count; i++) {
        const fw_client_entity *shown = fw_client_find_entity(run->client->client, run->props[i]);
        const fw_vec3 *trail = run->trails + (size_t)i * TRAIL_TICKS;
        double least = INFINITY, lag = 0;
        for (int age = 0; shown && age < TRAIL_TICKS - 1; age++) {
            fw_vec3 from = trail[(tick - age) % TRAIL_TICKS], way = fw_sub(trail[(tick - age - 1) % TRAIL_TICKS], from);
            float along = fw_clamp(fw_dot(fw_sub(shown->pose.origin, from), way) / fw_dot(way, way), 0, 1);
            double distance = fw_distance(fw_add_scaled(from, way, along), shown->pose.origin);
            lag = distance < least ? (age + (double)along) * 1000 / TICK_RATE : lag;
            least = fmin(least, distance);
        }
        run->missing += !shown;
        if (shown) {
            fw_array_push(&run->lags, FW_MEM_GENERAL, lag);
            fw_array_push(&run->strays, FW_MEM_GENERAL, least);
        }
    }
}

static void run_tick(trial *run, int tick) {
    stir(run, tick);
    fw_world *world = fw_engine_world(run->server);
    for (int i = 0; i < run->scene->count && tick >= WARMING_TICKS; i++) {
        run->awake += !fw_physics_of(world, run->props[i]).asleep;
    }
    double before = fw_os_thread_time();
    fw_engine_step(run->server);
    if (tick >= WARMING_TICKS) {
        fw_array_push(&run->times, FW_MEM_GENERAL, (fw_os_thread_time() - before) * 1000);
    }
    if (!run->client) {
        return;
    }
    fw_engine_frame(run->client, 1.0 / TICK_RATE, &(fw_input){0});
    for (int i = 0; i < run->scene->count; i++) {
        run->trails[i * TRAIL_TICKS + tick % TRAIL_TICKS] = fw_common_of(world, run->props[i])->pose.origin;
    }
    if (tick >= WARMING_TICKS && tick % LOOK_PERIOD == 0) {
        compare_picture(run, tick);
    }
}

static void measure(trial *run) {
    uint64_t bytes_before = 0;
    for (int tick = 0; tick < WARMING_TICKS + MEASURED_TICKS; tick++) {
        if (tick == WARMING_TICKS && run->client) {
            bytes_before = fw_engine_net_readout(run->client).channel.bytes_received;
        }
        run_tick(run, tick);
    }
    double mean = 0;
    for (uint32_t i = 0; i < run->times.count; i++) {
        mean += run->times.items[i] / run->times.count;
    }
    printf("{\"bench\":\"props\",\"scene\":\"%s\",\"props\":%d,\"awake\":%.1f,\"tick_ms\":%.4f,\"tick_p99_ms\":%.4f,"
           "\"share_of_tick\":%.4f",
           run->scene->name, run->scene->count, (double)run->awake / MEASURED_TICKS, mean,
           bench_percentile(run->times.items, run->times.count, 0.99), mean * TICK_RATE / 1000);
    if (run->client) {
        uint64_t bytes = fw_engine_net_readout(run->client).channel.bytes_received - bytes_before;
        printf(",\"rate\":%d,\"kb_per_second\":%.1f,\"missing\":%llu", run->scene->rate,
               (double)bytes * TICK_RATE / MEASURED_TICKS / 1000, (unsigned long long)run->missing);
    }
    if (run->lags.count > 0 && !run->scene->may_sleep) {
        printf(",\"lag_ms\":%.1f,\"lag_p99_ms\":%.1f,\"off_path_p99\":%.3f,\"off_path_most\":%.3f",
               bench_percentile(run->lags.items, run->lags.count, 0.5),
               bench_percentile(run->lags.items, run->lags.count, 0.99),
               bench_percentile(run->strays.items, run->strays.count, 0.99),
               bench_percentile(run->strays.items, run->strays.count, 1));
    }
    printf("}\n");
    fflush(stdout);
}

static bool run_scene(const scene *desc, const char *folder, const char *path) {
    trial run = {desc, .props = FW_NEW_ARRAY(FW_MEM_GENERAL, fw_entity, desc->count),
                 .trails = FW_NEW_ARRAY(FW_MEM_GENERAL, fw_vec3, desc->count * TRAIL_TICKS)};
    fw_string map = map_of(desc);
    fw_error error = {"the map did not start"};
    bool started = fw_os_write_file(path, map.items, strlen(map.items), &error) && start(&run, folder);
    if (started) {
        measure(&run);
    } else {
        fprintf(stderr, "%s: %s\n", desc->name, error.message);
    }
    if (run.client) {
        fw_engine_destroy(run.client);
    }
    if (run.server) {
        fw_engine_destroy(run.server);
    }
    fw_array_free(&map);
    fw_array_free(&run.times);
    fw_array_free(&run.lags);
    fw_array_free(&run.strays);
    fw_free(run.props);
    fw_free(run.trails);
    return started;
}

int bench_props(const bench_arguments *arguments) {
    char folder[] = "/tmp/flywheel-bench-XXXXXX", maps[FW_OS_PATH_SIZE], path[FW_OS_PATH_SIZE];
    fw_error error;
    if (arguments->word_count > 1) {
        return 2;
    }
    bool is_fine = mkdtemp(folder) != NULL, has_run = false;
    fw_format(maps, sizeof maps, "%s/maps", folder);
    fw_format(path, sizeof path, "%s/props.map", maps);
    is_fine = is_fine && fw_os_make_folders(maps, &error);
    for (size_t i = 0; i < FW_COUNT(scenes) && is_fine; i++) {
        if (arguments->word_count == 0 || fw_name_equal(arguments->words[0], scenes[i].name)) {
            has_run = true;
            is_fine = run_scene(&scenes[i], folder, path);
        }
    }
    remove(path);
    remove(maps);
    remove(folder);
    return !is_fine ? 1 : has_run ? 0 : 2;
}
