// The streamer in a real engine, with a device that only reads the level and checks how it is called.
#include "palace.h"
#include "stream/streamer.h"
#include "support/play.h"

enum {
    SECTION_LIMIT = 128,
    PART_BYTES = 200 << 10, // Takes several steps
};

static const palace_desc palace = {.side = 12, .seed = 3, .texture_side = 8, .section_kib = 96};

typedef struct part {
    bool is_built, is_in_place;
    size_t bytes_sent;
    float built_from, shown_from; // A sum over the level's vertices
} part;

typedef struct rig {
    const char *folder;
    fw_engine *engine;
    const fw_level *level;
    fw_streamer *streamer;
    fw_stream_settings settings;
    fw_bounds bounds[SECTION_LIMIT];
    fw_range needs[SECTION_LIMIT];
    part parts[SECTION_LIMIT];
} rig;

static float sum_section(const fw_level *level, uint32_t section) {
    float sum = 0;
    for (uint32_t i = 0; i < level->surfaces.count; i += 16) {
        const fw_surface *surface = &level->surfaces.items[i];
        sum += surface->section == section ? level->vertices.items[surface->vertices.first].position.x : 0;
    }
    return sum;
}

static void build(void *user, uint32_t index) {
    rig *r = user;
    r->parts[index].built_from = sum_section(r->level, index);
    r->parts[index].is_built = true;
}

static size_t allocate_nothing(void *user, uint32_t index) {
    (void)user;
    (void)index;
    return 0;
}

static bool upload(void *user, uint32_t index, size_t bytes) {
    part *sent = &((rig *)user)->parts[index];
    assert_true(sent->is_built);
    sent->bytes_sent += bytes < PART_BYTES ? bytes : PART_BYTES;
    if (sent->bytes_sent < PART_BYTES) {
        return false;
    }
    *sent = (part){.is_in_place = true, .shown_from = sent->built_from};
    return true;
}

static void discard(void *user, uint32_t index) {
    part *unwanted = &((rig *)user)->parts[index];
    assert_true(unwanted->is_built);
    unwanted->is_built = false;
    unwanted->bytes_sent = 0;
}

static void drop(void *user, uint32_t index) {
    assert_true(((rig *)user)->parts[index].is_in_place);
    ((rig *)user)->parts[index].is_in_place = false;
}

static void release_level(void *user) {
    rig *r = user;
    if (r->streamer) {
        fw_streamer_destroy(r->streamer);
    }
    r->streamer = NULL;
    for (int i = 0; i < SECTION_LIMIT; i++) {
        assert_false(r->parts[i].is_built || r->parts[i].is_in_place);
    }
}

static void update_resources(void *user) {
    rig *r = user;
    if (!r->streamer && (r->level = fw_engine_level(r->engine))) {
        uint32_t count = r->level->sections.count;
        assert_in_range(count, 40, SECTION_LIMIT);
        for (uint32_t i = 0; i < count; i++) {
            r->bounds[i] = r->level->sections.items[i].bounds;
        }
        r->streamer = fw_streamer_create(
            &(fw_streamer_desc){r->level, r->bounds, count, r->needs, .jobs = fw_engine_jobs(r->engine),
                                .device = {r, build, allocate_nothing, upload, discard, drop}});
        fw_streamer_finish_load(r->streamer);
    }
    if (r->streamer) {
        fw_streamer_work(r->streamer, &r->settings, 1.0 / 64);
    }
}

// It sees all around.
static void draw(void *user, const fw_scene *scene) {
    rig *r = user;
    if (!scene) {
        return;
    }
    const fw_level *level = r->level;
    uint32_t cluster = fw_nearest_cluster(level, scene->eye.origin);
    fw_streamer_look(r->streamer, (fw_outlook){.eye = scene->eye.origin, .cluster = cluster});
    for (uint32_t i = 0; i < level->visibility.leaves.count; i++) {
        const fw_vis_leaf *leaf = &level->visibility.leaves.items[i];
        for (uint32_t j = 0; j < leaf->surfaces.count && fw_level_cluster_sees(level, cluster, leaf->cluster); j++) {
            uint32_t surface = level->visibility.leaf_surfaces.items[leaf->surfaces.first + j];
            require(r->parts[level->surfaces.items[surface].section].is_in_place, "there is a hole in leaf %u", i);
        }
    }
}

static void write_palace(const rig *r, uint64_t seed) {
    palace_desc desc = palace;
    desc.seed = seed;
    fw_error error;
    require(palace_write(&desc, r->folder, &error), "%s", error.message);
}

static int start(void **state) {
    rig *r = *state = FW_NEW(FW_MEM_GENERAL, rig);
    r->folder = scratch_folder();
    r->settings = (fw_stream_settings){.budget = 1, .linger = 1};
    write_palace(r, palace.seed);
    r->engine = play_start(&(play_desc){.content = r->folder, .commands = "map palace"});
    fw_engine_set_host_hooks(r->engine, &(fw_host_hooks){r, .update_resources = update_resources,
                                                         .release_level = release_level, .draw = draw});
    play_ticks(2);
    return 0;
}

static int stop(void **state) {
    play_stop();
    assert_null(((rig *)*state)->streamer);
    fw_free(*state);
    return 0;
}

static int count_in(const rig *r, fw_section_state wanted) {
    int count = 0;
    for (uint32_t i = 0; i < r->level->sections.count; i++) {
        count += fw_streamer_state(r->streamer, i) == wanted;
    }
    return count;
}

static void settle(rig *r) {
    for (int i = 0; count_in(r, FW_SECTION_LOADING) > 0; i++) {
        require(i < 100000, "sections are still loading");
        fw_streamer_work(r->streamer, &r->settings, 0);
        fw_os_sleep_until(fw_os_time() + 0.0002);
    }
}

static void no_jump_leaves_a_hole_whatever_the_workers(void **state) {
    rig *r = *state;
    for (int jump = 0; jump < 24; jump++) {
        r->settings = (fw_stream_settings){.workers = jump / 6, .delay = jump % 3 * 0.001, .linger = jump % 2};
        play_run("host_thread_mode %d; setpos %d %d 8", jump / 4 % 2, jump * 5 % 11 * 1024 + 512,
                 jump * 7 % 12 * 1024 + 512);
        play_ticks(3);
    }
    assert_true(fw_streamer_counts(r->streamer).waits >= 6);
}

static void a_section_lingers_for_the_set_time(void **state) {
    rig *r = *state;
    settle(r);
    play_run("setpos 8704 8704 8");
    play_ticks(2);
    int left_behind = count_in(r, FW_SECTION_LINGERING);
    assert_true(left_behind > 3);
    play_ticks(58);
    assert_int_equal(fw_streamer_counts(r->streamer).drops, 0);
    play_ticks(6);
    assert_int_equal(fw_streamer_counts(r->streamer).drops, left_behind);
    assert_int_equal(count_in(r, FW_SECTION_LINGERING), 0);
}

static void the_far_end_of_a_teleport_is_there_before_the_player(void **state) {
    rig *r = *state;
    play_run("setpos 8704 8704 8");
    play_ticks(70);
    uint32_t home = r->level->surfaces.items->section;
    assert_false(r->parts[home].is_in_place);
    play_run("setpos 11576 11776 1; setang 0 0 0");
    play_ticks(2);
    settle(r);
    uint64_t waits = fw_streamer_counts(r->streamer).waits;
    play_run("+forward");
    for (int i = 0; play_player()->move.origin.x > 2000; i++) {
        require(i < 200, "the player was not teleported");
        play_ticks(1);
    }
    play_ticks(1);
    assert_int_equal(fw_streamer_state(r->streamer, home), FW_SECTION_IN_VIEW);
    assert_int_equal(fw_streamer_counts(r->streamer).waits, waits);
}

// Leaves builds that would take a minute, queued and running.
static void start_endless_builds(rig *r, int workers) {
    r->settings.workers = workers;
    play_run("setpos 6656 6656 8");
    play_ticks(2);
    settle(r);
    r->settings.delay = 60;
    uint64_t builds = fw_streamer_counts(r->streamer).builds;
    for (uint32_t i = 0; i < r->level->sections.count; i++) {
        fw_streamer_rebuild(r->streamer, i);
    }
    play_ticks(2);
    assert_true(fw_streamer_counts(r->streamer).builds > builds + 4);
    r->settings.delay = 0;
}

static void a_reload_and_a_shutdown_end_the_builds_before_the_level_goes(void **state) {
    rig *r = *state;
    for (int workers = 0; workers <= 4; workers += 4) {
        start_endless_builds(r, workers);
        write_palace(r, 10 + (uint64_t)workers);
        play_run("map palace");
        play_ticks(2);
        assert_true(count_in(r, FW_SECTION_IN_VIEW) > 1);
        for (uint32_t i = 0; i < r->level->sections.count; i++) {
            assert_true(!r->parts[i].is_in_place || r->parts[i].shown_from == sum_section(r->level, i));
        }
    }
    start_endless_builds(r, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(no_jump_leaves_a_hole_whatever_the_workers, start, stop),
        cmocka_unit_test_setup_teardown(a_section_lingers_for_the_set_time, start, stop),
        cmocka_unit_test_setup_teardown(the_far_end_of_a_teleport_is_there_before_the_player, start, stop),
        cmocka_unit_test_setup_teardown(a_reload_and_a_shutdown_end_the_builds_before_the_level_goes, start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
