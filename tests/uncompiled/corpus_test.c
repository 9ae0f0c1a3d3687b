// Other people's maps, in a real engine.
#include "maps.h"

typedef struct survey {
    fw_vfs *vfs;
    int loaded, walked;
} survey;

// A level, drawn place with room for a player and for some steps along +X.
static bool find_floor(const fw_level *level, const fw_collision *collision, fw_random *random, fw_vec3 *feet) {
    bool found = false;
    for (int i = 0; i < 2000 && !found && level->models.items[0].surfaces.count > 0; i++) {
        spot on = random_spot(random, level);
        fw_sweep sweep = {.start = fw_add(on.position, fw_v3(0, 0, 17)),
                          .box = {{-16, -16, 0}, {16, 16, 72}},
                          .mask = FW_MASK_PLAYER_SOLID | FW_MASK_LIQUID};
        sweep.end = fw_add(sweep.start, fw_v3(48, 0, 0));
        fw_trace ahead = fw_trace_world(collision, &sweep);
        found = on.normal.z > 0.9f && !ahead.start_solid && ahead.fraction == 1;
        for (int step = 0; found && step < 4; step++) {
            sweep.start.x = on.position.x + 16 * (float)step;
            sweep.end = fw_sub(sweep.start, fw_v3(0, 0, 24));
            fw_trace down = fw_trace_world(collision, &sweep);
            found = down.normal.z > 0.9f && down.contents & FW_CONTENTS_SOLID;
            *feet = step == 0 ? down.end : *feet;
        }
    }
    return found;
}

static bool walks_from(fw_vec3 feet) {
    play_run("setpos_exact %f %f %f; setang 0 0 0; setvel 0 0 0; +forward", feet.x, feet.y, feet.z);
    play_seconds(0.2f);
    fw_vec3 moved = fw_sub(play_pose("!player").origin, feet);
    return moved.x > 16 && fabsf(moved.z) < 24 && !play_player_is_in_solid();
}

static void walk(const char *path, void *user) {
    survey *self = user;
    fw_bytes text;
    fw_error error;
    require(fw_vfs_read_text(self->vfs, path, 1 << 28, &text, &error), "%s", error.message);
    play_start(&(play_desc){.map = (const char *)text.data, .extension = strrchr(path, '.') + 1});
    fw_free(text.data);
    play_ticks(1);
    self->loaded++;
    fw_level *level = level_of_file(self->vfs, path);
    fw_collision *collision = fw_collision_build(level, &(fw_collision_options){0});
    fw_random random = {3};
    fw_vec3 feet = {0};
    bool has_floor = false, has_walked = false;
    // A place may lie in a door or on a jump pad.
    for (int tries = 0; tries < 16 && !has_walked && find_floor(level, collision, &random, &feet); tries++) {
        has_floor = true;
        has_walked = walks_from(feet);
    }
    // The only floor of these prefabs is the pad, which throws the player.
    require(has_walked == has_floor || strstr(path, "Jumppad"), "%s cannot be walked", path);
    self->walked += has_walked;
    fw_collision_destroy(collision);
    fw_level_destroy(level);
}

static void every_map_loads_and_each_floor_can_be_walked(void **state) {
    (void)state;
    survey self = {.vfs = mount_folder(shared_folder())};
    fw_vfs_list(self.vfs, "corpus", ".map", walk, &self);
    fw_vfs_list(self.vfs, "corpus", ".vmf", walk, &self);
    play_stop();
    print_message("%d maps loaded, and %d were walked\n", self.loaded, self.walked);
    assert_true(self.loaded > 110 && self.walked > 80);
    fw_vfs_destroy(self.vfs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_map_loads_and_each_floor_can_be_walked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
