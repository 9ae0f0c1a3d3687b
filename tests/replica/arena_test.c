// A full game on a real map.
#include "collide/collision.h"
#include "formats/level_file.h"
#include "move/move.h"
#include "stage.h"

enum {
    PLAYERS = 63,
    WARM_UP = 256,
    TICKS = WARM_UP + 512,
};

typedef struct runner {
    viewer viewer;
    fw_owner_state own;
    uint32_t figure, owned, labels[4];
    float turn;
} runner;

static fw_level *load_arena(void) {
    const char *folder = openarena_folder();
    fw_vfs *vfs = fw_vfs_create();
    fw_error error;
    require(fw_vfs_mount_folder(vfs, folder, &error), "%s", error.message);
    fw_level *level = fw_load_level(vfs, "oacmpctf3", &error);
    require(level, "%s", error.message);
    fw_vfs_destroy(vfs);
    return level;
}

static fw_vec3 next_spawn_point(const fw_level *level, uint32_t *place) {
    for (;;) {
        const fw_level_entity *entity = &level->entities.items[++*place % level->entities.count];
        if (fw_name_equal(fw_level_value(level, entity, "classname", ""), "info_player_deathmatch")) {
            return fw_level_entity_pose(level, entity).origin;
        }
    }
}

static fw_trace trace(void *collision, const fw_sweep *sweep) {
    return fw_trace_world(collision, sweep);
}

static uint32_t contents(void *collision, fw_vec3 point) {
    return fw_world_contents(collision, point);
}

static fw_move_events run(runner *r, const fw_collision_view *view, fw_random *random) {
    fw_player *player = &r->own.player;
    fw_user_command *command = &player->command;
    int64_t step = ++r->own.tick + 37 * (int64_t)player->entity.index;
    if (step % 32 == 0) {
        r->turn = fw_random_between(random, 1, 5) * (fw_random_below(random, 2) ? 1.0f : -1.0f);
    }
    command->view_angles =
        (fw_angles){10 * sinf((float)step / 40), fw_wrap_angle(command->view_angles.yaw + r->turn), 0};
    command->forward = 400;
    command->side = (float)(step / 48 % 2 * (step / 96 % 2 ? 400 : -400));
    command->buttons = step % 128 < 4 ? FW_BUTTON_JUMP : 0;
    return fw_move(&player->move, command, &player->params, view, 1.0f / 64);
}

static void publish(stage *s, runner *r, const fw_move_events *events) {
    const fw_player *player = &r->own.player;
    fw_angles view = player->command.view_angles;
    fw_player_state figure = {player->move.origin,
                              view.yaw,
                              view.pitch,
                              56,
                              30,
                              56,
                              !fw_entity_is_none(player->move.ground),
                              .solid = true,
                              .entity = player->entity,
                              .color = {255, 255, 255, 255}};
    fw_bounds box = fw_bounds_move(fw_move_box(&player->move, &player->params), figure.origin);
    fw_object_set(s->publisher, r->figure, &figure, &(cargo){0});
    fw_object_set_audience(s->publisher, r->figure,
                           &(fw_audience){FW_AUDIENCE_IN_SIGHT, box, r->viewer.subscriber, true});
    fw_object_set(s->publisher, r->owned, &r->own, &(cargo){0});
    fw_object_set_audience(s->publisher, r->owned, &(fw_audience){FW_AUDIENCE_OWNER, box, r->viewer.subscriber, false});
    fw_game_event event = {"jump", player->entity, .origin = figure.origin};
    if (events->landed || events->footstep) {
        event.name = events->landed ? "land" : "footstep";
        event.text =
            events->material < s->level->materials.count ? s->level->materials.items[events->material].name : "";
        event.values[0] = fw_length(player->move.velocity);
        event.values[1] = (float)events->surface_flags;
    }
    if (events->jumped || events->landed || events->footstep) {
        fw_publish_event(s->publisher, &event, NULL, r->viewer.subscriber);
    }
}

static void a_running_player_in_sight_takes_about_five_bytes(void **state) {
    (void)state;
    fw_level *level = load_arena();
    stage s = stage_of(cargo_registry(), level);
    fw_collision *collision = fw_collision_build(level, &(fw_collision_options){0});
    fw_collision_view view = {collision, trace, contents, NULL, true};
    static runner runners[PLAYERS];
    fw_random random = {1};
    uint32_t spawn = 0;
    double bytes = 0, seen = 0, speed = 0;
    for (uint32_t i = 0; i < PLAYERS; i++) {
        runner *r = &runners[i];
        fw_player *player = &r->own.player;
        *r = (runner){make_viewer(&s), .figure = fw_object_add(s.publisher, s.player),
                      fw_object_add(s.publisher, s.owner)};
        *player = (fw_player){{i + 1, 1}, .params = fw_default_move_params()};
        player->params.hull = (fw_hull){30, 56, 50, 40, 36};
        player->move = fw_move_state_at(next_spawn_point(level, &spawn), &player->params);
        player->command.view_angles.yaw = fw_random_between(&random, -180, 180);
    }
    for (uint32_t tick = 0; tick < TICKS; tick++, next_round(&s)) {
        for (runner *r = runners; r < runners + PLAYERS; r++) {
            fw_move_events events = run(r, &view, &random);
            publish(&s, r, &events);
        }
        for (uint32_t i = 0; i < PLAYERS; i++) {
            runner *r = &runners[i];
            fw_vec3 eye = fw_add(r->own.player.move.origin, fw_v3(0, 0, 50));
            fw_subscriber_take_receipt(r->viewer.subscriber, r->labels[(tick - 2 - i % 2) % 4], true);
            look_from(&r->viewer, eye);
            int64_t now = FIRST_TICK + tick;
            fw_written_snapshot written =
                fw_subscriber_write(r->viewer.subscriber, &(fw_command_timing){true, now + 2, now}, AMPLE);
            r->labels[tick % 4] = written.label;
            if (i % 8 == 0) {
                assert_int_equal(fw_replica_decode(r->viewer.replica, written.bytes, &r->viewer.snapshot), FW_DECODED);
                assert_true(fw_replica_store(r->viewer.replica, &r->viewer.snapshot));
            }
            for (runner *other = runners; tick >= WARM_UP && other < runners + PLAYERS; other++) {
                seen += fw_subscriber_sees(r->viewer.subscriber, other->figure);
            }
            bytes += tick >= WARM_UP ? (double)written.bytes.size : 0;
            speed += tick >= WARM_UP ? fw_length(r->own.player.move.velocity) : 0;
        }
    }
    double snapshots = PLAYERS * (TICKS - WARM_UP);
    print_message("%.1f bytes a snapshot, %.1f players in sight, %.0f units a second\n", bytes / snapshots,
                  seen / snapshots, speed / snapshots);
    assert_true(seen / snapshots > 15 && speed / snapshots > 200);
    assert_true(bytes < 30 * snapshots + 5 * seen);
    for (int i = 0; i < PLAYERS; i++) {
        free_viewer(&runners[i].viewer);
    }
    fw_collision_destroy(collision);
    free_stage(&s);
}

static void a_boxs_clusters_include_those_of_every_point_in_it(void **state) {
    (void)state;
    fw_level *level = load_arena();
    fw_random random = {2};
    uint32_t spawn = 0, total = 0, clusters[256];
    for (int trial = 0; trial < 500; trial++) {
        fw_vec3 center = next_spawn_point(level, &spawn);
        center.x += fw_random_between(&random, -200, 200);
        fw_bounds box = fw_bounds_expand((fw_bounds){center, center}, fw_random_between(&random, 0, 200));
        uint32_t count = fw_level_clusters_in(level, box, clusters, FW_COUNT(clusters));
        total += count;
        for (int sample = 0; sample < 50; sample++) {
            fw_vec3 point = {fw_random_between(&random, box.min.x, box.max.x),
                             fw_random_between(&random, box.min.y, box.max.y),
                             fw_random_between(&random, box.min.z, box.max.z)};
            uint32_t cluster = fw_level_cluster_at(level, point), found = 0;
            for (uint32_t i = 0; i < count; i++) {
                found += clusters[i] == cluster;
            }
            assert_int_equal(found, cluster != FW_LEVEL_NONE);
        }
    }
    assert_in_range(total, 500, 500 * 20);
    assert_int_equal(fw_level_clusters_in(level, level->models.items[0].bounds, clusters, 4), 0);
    fw_level_destroy(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_running_player_in_sight_takes_about_five_bytes),
        cmocka_unit_test(a_boxs_clusters_include_those_of_every_point_in_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
