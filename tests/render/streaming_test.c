// A streamed level must look as it would with everything on the GPU.
#include <stdlib.h>

#include "formats/level_file.h"
#include "level/sections.h"
#include "palace.h"
#include "studio.h"

enum {
    VIEW_LIMIT = 48,
    TOLERANCE = 2, // Lightmap coordinates round differently in another place in an atlas
};

static const palace_desc palace = {.side = 12, .seed = 3, .texture_side = 128, .section_kib = 96};

typedef struct tour {
    fw_pose eyes[VIEW_LIMIT];
    int count;
    uint8_t pictures[VIEW_LIMIT][PICTURE_SIDE][PICTURE_SIDE][4];
    uint32_t draw_calls;
} tour;

static fw_level *load(studio *s, const char *map) {
    fw_error error;
    fw_level *level = fw_load_level(s->vfs, map, &error);
    require(level, "%s", error.message);
    return level;
}

static void enter_palace(studio *s, palace_desc desc) {
    fw_error error;
    require(palace_write(&desc, s->folder, &error), "%s", error.message);
    fw_level_destroy(s->level);
    s->level = load(s, "palace");
    fw_add_convar(s->console, &(fw_convar_desc){"sv_stream_linger", "0.25", .help = "As the engine's"});
    set_convar(s, "r_stream_distance", "2048");
}

static fw_stream_report report(const studio *s) {
    return fw_renderer_stream_report(s->renderer);
}

static void frame(studio *s, fw_pose eye, double seconds) {
    s->scene.eye = eye;
    fw_renderer_stream(s->renderer, seconds);
    draw(s);
}

// Lets the workers catch up, with no time passing in the game.
static void settle(studio *s) {
    for (int i = 0; report(s).sections[FW_SECTION_LOADING] > 0; i++) {
        require(i < 100000, "sections are still loading");
        fw_renderer_stream(s->renderer, 0);
        fw_os_sleep_until(fw_os_time() + 0.0002);
    }
}

static tour *plan_flight(void) {
    tour *views = FW_NEW(FW_MEM_GENERAL, tour);
    while (views->count < VIEW_LIMIT - 4 &&
           palace_fly(&palace, 560 * (float)views->count, &views->eyes[views->count])) {
        views->count++;
    }
    // Cuts: to the other two corners, into the floor, and looking back.
    views->eyes[views->count++] = (fw_pose){{11500, 700, 90}, {.yaw = 150}};
    views->eyes[views->count++] = (fw_pose){{600, 11800, 90}, {.yaw = -60}};
    views->eyes[views->count++] = (fw_pose){{5600, 5600, -20}, {.pitch = -60, .yaw = 10}};
    views->eyes[views->count++] = (fw_pose){{5600, 5600, 90}, {.yaw = 190}};
    return views;
}

static void record(studio *s, tour *views) {
    fw_renderer_set_level(s->renderer, s->level);
    views->draw_calls = 0;
    for (int i = 0; i < views->count; i++) {
        frame(s, views->eyes[i], 0.25);
        memcpy(views->pictures[i], s->pixels, sizeof s->pixels);
        views->draw_calls += fw_renderer_stats(s->renderer).draw_calls;
    }
}

static int count_differences(const studio *s, const void *picture) {
    const uint8_t *ours = (const uint8_t *)s->pixels, *theirs = picture;
    int count = 0;
    for (size_t i = 0; i < sizeof s->pixels; i++) {
        count += abs(ours[i] - theirs[i]) > TOLERANCE;
    }
    return count;
}

// Gives the draw calls.
static uint32_t compare(studio *s, const tour *views, int differences_allowed) {
    fw_renderer_set_level(s->renderer, s->level);
    uint32_t draw_calls = 0;
    for (int i = 0; i < views->count; i++) {
        frame(s, views->eyes[i], 0.25);
        int count = count_differences(s, views->pictures[i]);
        require(count <= differences_allowed, "%d channels differ in view %d", count, i);
        draw_calls += fw_renderer_stats(s->renderer).draw_calls;
    }
    return draw_calls;
}

static void pictures_in_flight_and_after_cuts_equal_those_of_the_uncut_level(void **state) {
    studio *s = *state;
    enter_palace(s, palace);
    tour *views = plan_flight();
    fw_level_cut(s->level, 0);
    record(s, views);
    assert_int_equal(count_lit_pixels(s), PICTURE_SIDE * PICTURE_SIDE);
    fw_renderer_set_level(s->renderer, NULL);
    fw_level_cut(s->level, fw_level_section_bytes(s->level));
    assert_true(s->level->sections.count > 40);

    // With no budget, uploads are left half done from frame to frame.
    const char *settings[][3] = {{"0", "0", "100"}, {"1", "0", "0"}, {"4", "0.002", "0.5"}};
    for (size_t i = 0; i < FW_COUNT(settings); i++) {
        set_convar(s, "r_stream_workers", settings[i][0]);
        set_convar(s, "r_stream_delay", settings[i][1]);
        set_convar(s, "r_stream_budget", settings[i][2]);
        uint32_t draw_calls = compare(s, views, 0);
        require(draw_calls <= views->draw_calls * 5 / 4, "%u draw calls against %u", draw_calls, views->draw_calls);
        assert_true(report(s).counts.waits > 0 && report(s).counts.drops > 0);
    }
    fw_free(views);
}

static void the_palaces_visibility_hides_nothing_that_can_be_seen(void **state) {
    studio *s = *state;
    enter_palace(s, palace);
    tour *views = plan_flight();
    views->count -= 2;
    set_convar(s, "r_stream_distance", "100000");
    record(s, views);
    set_convar(s, "r_novis", "1");
    compare(s, views, 0);
    fw_free(views);
}

static void a_level_without_visibility_looks_the_same_whatever_is_loaded(void **state) {
    studio *s = *state;
    palace_desc open = palace;
    open.lacks_visibility = true;
    enter_palace(s, open);
    tour *views = plan_flight();
    set_convar(s, "r_streaming", "0");
    record(s, views);
    assert_int_equal(report(s).sections[FW_SECTION_ABSENT], 0);
    set_convar(s, "r_streaming", "1");
    compare(s, views, 0);
    assert_true(report(s).sections[FW_SECTION_ABSENT] > 0);

    // From far above, only the stand-in is left, and it grows to the whole floor as the distance does.
    fw_pose above = {{6144, 6144, 6000}, {.pitch = 90}};
    frame(s, above, 0.25);
    int stand_in = count_lit_pixels(s);
    assert_true(stand_in > 0);
    assert_int_equal(report(s).sections[FW_SECTION_IN_VIEW], 1);
    set_convar(s, "r_stream_distance", "16384");
    frame(s, above, 0.25);
    assert_true(count_lit_pixels(s) > stand_in && count_lit_pixels(s) > PICTURE_SIDE * PICTURE_SIDE * 9 / 10);
    fw_free(views);
}

static void nothing_waits_while_the_workers_keep_up_and_memory_stays_bounded(void **state) {
    studio *s = *state;
    palace_desc large = {.side = 28, .seed = 5, .texture_side = 64, .section_kib = 160};
    enter_palace(s, large);
    fw_renderer_set_level(s->renderer, s->level);
    set_convar(s, "r_stream_budget", "100");
    size_t peaks[2];
    for (int lap = 0; lap < 2; lap++) {
        fw_pose eye;
        // Each lap ends in the teleport, which leads to the start of the next.
        for (int step = 0; palace_fly(&large, 400 * (float)step, &eye); step++) {
            frame(s, eye, 0.25);
            settle(s);
        }
        peaks[lap] = report(s).peak_gpu_bytes;
    }
    assert_int_equal(report(s).counts.waits, 0);
    assert_true(peaks[1] <= peaks[0] * 9 / 8);
    set_convar(s, "r_streaming", "0");
    frame(s, s->scene.eye, 0.25);
    require(peaks[1] < report(s).gpu_bytes / 2, "%zu of %zu bytes", peaks[1], report(s).gpu_bytes);

    set_convar(s, "r_streaming", "1");
    for (int i = 0; i < 8; i++) {
        frame(s, s->scene.eye, 0.25);
    }
    assert_true(report(s).gpu_bytes <= peaks[1] * 5 / 4);
}

static void relit_sections_change_one_by_one_and_never_go_missing(void **state) {
    studio *s = *state;
    const palace_desc sizes[] = {palace, {.side = 2, .texture_side = 16}};
    enter_palace(s, palace);
    for (size_t size = 0; size < FW_COUNT(sizes); size++) {
        fw_error error;
        assert_true(palace_write(&sizes[size], s->folder, &error));
        fw_level *older = load(s, "palace"), *newer = load(s, "palace");
        for (uint32_t i = 0; i < newer->lightmaps.count; i++) {
            memset((uint8_t *)newer->lightmaps.items[i].pixels, 12, (size_t)128 * 128 * 3);
        }
        tour *views = plan_flight();
        views->count = 1;
        fw_renderer_set_level(s->renderer, NULL);
        fw_level_destroy(s->level);
        s->level = newer;
        record(s, views);

        fw_renderer_set_level(s->renderer, older);
        frame(s, views->eyes[0], 0);
        assert_true(count_differences(s, views->pictures[0]) > 1000);
        uint32_t sections[FW_LEVEL_MAX_SECTIONS];
        for (uint32_t i = 0; i < newer->sections.count; i++) {
            sections[i] = i;
        }
        fw_renderer_relight(s->renderer, newer, sections, newer->sections.count);
        fw_level_destroy(older);
        for (int i = 0; count_differences(s, views->pictures[0]) > 0; i++) {
            require(i < 20000, "the new light never showed");
            frame(s, views->eyes[0], 0);
            assert_int_equal(count_lit_pixels(s), PICTURE_SIDE * PICTURE_SIDE);
        }
        assert_int_equal(report(s).counts.waits, 0);
        fw_free(views);
    }
}

// It has shader scripts, skies, fog, billboards, and lightmaps as a real compiler packs them.
static void a_real_map_looks_the_same_cut_as_whole(void **state) {
    studio *s = *state;
    fw_error error;
    require(fw_vfs_mount_folder(s->vfs, openarena_folder(), &error), "%s", error.message);
    fw_level_destroy(s->level);
    s->level = load(s, "oa_dm4");
    assert_int_equal(s->level->sections.count, 1);
    tour *views = FW_NEW(FW_MEM_GENERAL, tour);
    for (uint32_t i = 0; i < s->level->entities.count && views->count < VIEW_LIMIT; i++) {
        const fw_level_entity *entity = &s->level->entities.items[i];
        if (fw_name_starts_with(fw_level_value(s->level, entity, "classname", ""), "info_player_")) {
            views->eyes[views->count] = fw_level_entity_pose(s->level, entity);
            views->eyes[views->count++].origin.z += 50;
        }
    }
    assert_true(views->count >= 4);
    record(s, views);
    fw_renderer_set_level(s->renderer, NULL);
    fw_level_cut(s->level, 32 << 10);
    assert_true(s->level->sections.count > 20);
    compare(s, views, 0);
    fw_free(views);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(pictures_in_flight_and_after_cuts_equal_those_of_the_uncut_level),
        studio_test(the_palaces_visibility_hides_nothing_that_can_be_seen),
        studio_test(a_level_without_visibility_looks_the_same_whatever_is_loaded),
        studio_test(nothing_waits_while_the_workers_keep_up_and_memory_stays_bounded),
        studio_test(relit_sections_change_one_by_one_and_never_go_missing),
        studio_test(a_real_map_looks_the_same_cut_as_whole),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}
