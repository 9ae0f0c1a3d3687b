// Streaming in a whole engine with a window: as a listen server, a remote client and a demo.
#include <stdlib.h>

#include "base/hash.h"
#include "formats/image.h"
#include "host/host.h"
#include "palace.h"
#include "render/renderer.h"
#include "support/match.h"

enum {
    WIDTH = 320,
    HEIGHT = 240,
    TOLERANCE = 2, // Lightmap coordinates round differently in another place in an atlas
};

#define FAR_AWAY "setpos 9700 2600 0.04; setang 0 140 0"

typedef struct rig {
    const char *folder;
    fw_binds *binds;
    fw_host *host;
} rig;

// Keeps the OpenGL driver loaded, for the leak checker's sake.
int dlclose(void *library) {
    (void)library;
    return 0;
}

static void write_palace(const char *folder, uint64_t seed, const char *entities) {
    fw_error error;
    palace_desc desc = {.side = 12, .seed = seed, .texture_side = 32, .section_kib = 96, .entities = entities};
    require(palace_write(&desc, folder, &error), "%s", error.message);
}

static void open_window(rig *r, fw_engine *engine) {
    fw_console *console = fw_engine_console(engine);
    r->binds = fw_binds_create(console);
    r->host = fw_host_create(console, r->binds);
    fw_console_queue(console, "mat_width 320; mat_height 240; cl_drawhud 0; demo_showinfo 0");
    fw_console_run_due(console);
    fw_error error;
    require(fw_host_open(r->host, engine, "Test", &error), "%s", error.message);
}

static void stop(rig *r, void (*stop_engines)(void)) {
    if (r->host) {
        fw_host_close(r->host);
    }
    stop_engines();
    if (r->host) {
        fw_host_destroy(r->host);
        fw_binds_destroy(r->binds);
    }
    r->host = NULL;
}

static fw_engine *start_alone(const rig *r) {
    return play_start(&(play_desc){.content = r->folder, .commands = "sv_stream_linger 0; map palace"});
}

static fw_image take_picture(void) {
    fw_bytes file = fw_renderer_screenshot(WIDTH, HEIGHT);
    fw_image picture;
    fw_error error;
    require(fw_decode_image("picture", file.data, file.size, &picture, &error), "%s", error.message);
    fw_free(file.data);
    return picture;
}

// Between the window and a picture. The window must show no black, which is what a hole leaves.
static int count_differences(fw_image theirs) {
    fw_image ours = take_picture();
    int count = 0;
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT * 4; i++) {
        count += abs(ours.pixels[i] - theirs.pixels[i]) > TOLERANCE;
        require(i % 4 > 0 || ours.pixels[i] + ours.pixels[i + 1] + ours.pixels[i + 2] > 0, "pixel %zu is black", i / 4);
    }
    fw_free(ours.pixels);
    return count;
}

static double last_figure(const char *log, const char *name) {
    const char *last = NULL;
    for (const char *found = log; (found = strstr(found, name)); found++) {
        last = found;
    }
    double value;
    require(last && fw_scan_number(last + strlen(name) + 1, &value), "there is no %s in %s", name, log);
    return value;
}

static double status(const char *name) {
    play_run("stream_status");
    return last_figure(captured_log(), name);
}

static void reloading_a_changed_map_shows_it_even_with_builds_in_flight(void **state) {
    (void)state;
    rig r = {.folder = scratch_folder()};
    write_palace(r.folder, 2, NULL);
    open_window(&r, start_alone(&r));
    play_run("r_streaming 0");
    play_ticks(12);
    fw_image changed = take_picture();
    stop(&r, play_stop);

    write_palace(r.folder, 1, NULL);
    open_window(&r, start_alone(&r));
    play_ticks(12);
    assert_true(count_differences(changed) > WIDTH * HEIGHT);
    play_run("r_stream_delay 0.02; " FAR_AWAY);
    play_ticks(1);
    assert_true(status("loading") > 0);
    write_palace(r.folder, 2, NULL);
    play_run("r_stream_delay 0; map palace");
    play_ticks(12);
    assert_int_equal(count_differences(changed), 0);

    play_run("r_stream_delay 0.02; stream_overlay 1; " FAR_AWAY);
    play_ticks(1);
    assert_true(status("loading") > 0);
    play_run("disconnect");
    play_ticks(1);
    play_run("stream_status");
    assert_contains(captured_log(), "stream_status: no map is loaded");
    stop(&r, play_stop);
    fw_free(changed.pixels);
}

// Gives the first frame in which the eye has arrived.
static void wait_for_jump(match_node *client, bool to_far_end) {
    fw_player_readout player = {0};
    for (int i = 0; !fw_engine_player_readout(match_engine(client), &player) || (player.origin.x > 5000) != to_far_end;
         i++) {
        require(i < 200, "the player never arrived");
        match_ticks(1);
    }
}

static void a_remote_client_and_its_demo_stream_by_themselves(void **state) {
    (void)state;
    rig r = {.folder = scratch_folder()};
    write_palace(r.folder, 1, NULL);
    match_node *server = match_start(&(match_desc){.content = r.folder, .commands = "sv_stream_linger 0; map palace"});
    match_node *client = match_join(NULL);
    fw_error error;
    assert_true(fw_vfs_mount_user_folder(fw_engine_vfs(match_engine(client)), scratch_folder(), &error));
    open_window(&r, match_engine(client));
    match_run(client, "record tour");
    match_ticks(16);
    match_run(client, FAR_AWAY);
    wait_for_jump(client, true);
    match_ticks(16);
    match_run(client, "stream_status; stop; r_streaming 0");
    assert_true(last_figure(match_log(client), "waits") > 0 && last_figure(match_log(client), "drops") > 0);
    match_ticks(2);
    fw_image far_end = take_picture();
    match_run(server, "stream_status");
    assert_contains(match_log(server), "by visibility\n");
    assert_contains(match_log(server), "stream_hulls sections ");
    assert_lacks(match_log(server), "stream_gpu");
    assert_lacks(match_log(client), "stream_hulls");

    match_run(client, "r_streaming 1; playdemo tour");
    match_ticks(3);
    match_run(client, "demo_pause; stream_status");
    require(last_figure(match_log(client), "absent") > 10, "%s", match_log(client));
    assert_true(count_differences(far_end) > WIDTH * HEIGHT);
    match_run(client, "demo_gototick 30");
    wait_for_jump(client, true);
    assert_int_equal(count_differences(far_end), 0);
    stop(&r, match_stop);
    fw_free(far_end.pixels);
}

// A crate is thrown along each straight from a doorway, far from the player, who jumps about the level meanwhile.
static void add_crates(fw_string *text, const palace_desc *desc) {
    for (int i = 1; i + 2 < palace_waypoint_count(desc); i += 4) {
        fw_vec3 door = palace_waypoint(desc, i), way = fw_normalize(fw_sub(palace_waypoint(desc, i + 1), door));
        fw_vec3 start = fw_add_scaled(door, way, -100), velocity = fw_scale(way, 1200);
        fw_string_format(text,
                         ENTITY("prop_physics", KEY("targetname", "crate%d") KEY("model", "models/crate.gltf")
                                                    KEY("origin", "%g %g 60") KEY("velocity", "%g %g 100")),
                         i, start.x, start.y, velocity.x, velocity.y);
    }
}

static uint32_t section_under(const fw_level *level, fw_vec3 point) {
    fw_bounds below = {{point.x, point.y, -1}, {point.x, point.y, 1}};
    for (uint32_t i = 0; i < level->surfaces.count; i++) {
        if (fw_bounds_overlap(level->surfaces.items[i].bounds, below)) {
            return level->surfaces.items[i].section;
        }
    }
    return FW_LEVEL_NONE;
}

// Gives a hash of the state hashes along the way. With no settings it has no window.
static uint64_t play_with_crates(rig *r, const char *settings) {
    fw_engine *engine = start_alone(r);
    if (settings) {
        open_window(r, engine);
        play_run("%s", settings);
    }
    const char *const crates[] = {"crate1", "crate5", "crate9", "crate13", "crate17", "crate21", "crate25", "crate29"};
    uint32_t first_sections[FW_COUNT(crates)];
    for (size_t i = 0; i < FW_COUNT(crates); i++) {
        first_sections[i] = section_under(fw_engine_level(engine), play_pose(crates[i]).origin);
    }
    uint64_t hash = FW_HASH_START;
    for (int jump = 0; jump < 4; jump++) {
        play_run("setpos %d %d 8", jump * 3 * PALACE_ROOM + 512, jump * 7 % 12 * PALACE_ROOM + 512);
        play_ticks(12);
        capture_log();
        play_run("sv_state_hash");
        assert_contains(captured_log(), "state_hash ");
        hash = fw_hash_bytes(hash, captured_log(), strlen(captured_log()));
    }
    int crossings = 0;
    for (size_t i = 0; i < FW_COUNT(crates); i++) {
        fw_vec3 place = play_pose(crates[i]).origin;
        require(place.z > 0, "%s fell through the floor", crates[i]);
        crossings += section_under(fw_engine_level(engine), place) != first_sections[i];
    }
    assert_true(crossings >= 2);
    assert_in_range(status("stream_hulls sections"), 1, fw_engine_level(engine)->sections.count / 2);
    assert_true(!settings || status("builds") > 20);
    stop(r, play_stop);
    return hash;
}

static void the_simulation_is_the_same_with_any_workers_or_none(void **state) {
    (void)state;
    rig r = {.folder = scratch_folder()};
    fw_string crates = {0};
    add_crates(&crates, &(palace_desc){.side = 12, .seed = 1});
    write_palace(r.folder, 1, crates.items);
    fw_array_free(&crates);
    uint64_t hash = play_with_crates(&r, NULL);
    assert_int_equal(play_with_crates(&r, "r_stream_workers 1"), hash);
    assert_int_equal(play_with_crates(&r, "r_stream_workers 4"), hash);
    assert_int_equal(play_with_crates(&r, "r_stream_workers 2; r_stream_delay 0.005"), hash);
}

int main(void) {
    setenv("SDL_VIDEODRIVER", "offscreen", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reloading_a_changed_map_shows_it_even_with_builds_in_flight),
        cmocka_unit_test(a_remote_client_and_its_demo_stream_by_themselves),
        cmocka_unit_test(the_simulation_is_the_same_with_any_workers_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
