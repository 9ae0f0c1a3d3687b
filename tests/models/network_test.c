// Models on a remote client.
#include "base/hash.h"
#include "client/client.h"
#include "samples.h"
#include "support/match.h"

// clang-format off
#define PROP(classname, model, origin, angles, ...) \
    ENTITY(classname, KEY("model", model) KEY("origin", origin) KEY("angles", angles) __VA_ARGS__)
#define PEN WORLD(FLOOR_BOX BOX(-220, -200, 0, -200, 200, 300) BOX(200, -200, 0, 220, 200, 300) \
    BOX(-200, -220, 0, 200, -200, 300) BOX(-200, 200, 0, 200, 220, 300)) ENTITY("info_player_start", KEY("origin", "0 0 0"))
#define YARD PEN PROP("prop_static", "models/barrel.gltf", "110 0 10", "70 20 5", KEY("modelscale", "2.3")) \
    PROP("prop_dynamic", "models/ball.gltf", "-110 30 0", "1 2 3", KEY("modelscale", "4")) \
    PROP("prop_static", "models/crate.gltf", "0 -120 0", "20 33 0", KEY("solid", "2") KEY("modelscale", "3")) \
    PROP("prop_dynamic", "models/crate.gltf", "0 150 4", "10 0 0", KEY("parentname", "hub")) \
    ENTITY("func_rotating", KEY("targetname", "hub") KEY("spawnflags", "1") KEY("maxspeed", "40") KEY("origin", "0 120 400") \
        BOX(-8, 112, 392, 8, 128, 408))
// clang-format on

static struct {
    fw_random random;
    float turn;
    int touches;
} seen;

static void wander(fw_client *client, fw_user_command *command) {
    (void)client;
    seen.turn = command->number % 32 == 0 ? fw_random_between(&seen.random, -5, 5) : seen.turn;
    command->view_angles.yaw += seen.turn;
    command->forward = command->number > 100 ? 450 : 0;
    command->buttons |= command->number > 100 && command->number % 70 == 0 ? FW_BUTTON_JUMP : 0;
}

static void count_touch(fw_self self, fw_entity other) {
    (void)self, (void)other;
    seen.touches++;
}

static void fly(fw_projectile *self, fw_player_move *move) {
    self->pose.origin.x += 100 * move->dt;
    self->finished = self->age > 100;
}

static void launch(fw_player_move *move) {
    fw_projectile *ball =
        move->command.buttons & FW_BUTTON_ATTACK && move->command.number % 8 == 0 ? fw_move_launch(move, "ball") : NULL;
    if (ball) {
        ball->model = "models/ball.gltf";
    }
}

static void add_classes(fw_registry *registry) {
    fw_register_class(registry, &(fw_class){.name = "prop_static", .base = "prop_static", .touch = count_touch});
    fw_register_class(registry, &(fw_class){.name = "prop_dynamic", .base = "prop_dynamic", .touch = count_touch});
    fw_register_class(registry, &(fw_class){.name = "ball", .simulate = fly});
}

static const fw_scene *scene_of(const match_node *node) {
    return fw_client_build_scene(match_client(node), 1, 0);
}

static void movement_against_turned_and_moving_models_is_predicted_exactly(void **state) {
    (void)state;
    match_start(&(match_desc){.map = YARD, .game = &(fw_game){.classes = add_classes, .client.create_move = wander}});
    match_node *client = match_join(&(match_client_desc){.link = MATCH_LINK(100, 0, 0)});
    match_seconds(1);
    uint64_t errors = match_client(client)->stats.prediction_errors;
    match_seconds(30);
    assert_true(seen.touches > 200);
    assert_int_equal(match_client(client)->stats.prediction_errors, errors);
    assert_int_equal(scene_of(client)->prop_count, 4);
    assert_lacks(match_log(client), "differs");
}

static void a_late_joiner_sees_props_as_they_are_and_a_door_on_its_way(void **state) {
    (void)state;
    match_map(FLAT_WORLD PROP("prop_door_rotating", "models/door.gltf", "99 0 54", "0 0 0", KEY("speed", "10"))
                  PROP("prop_dynamic", "models/crate.gltf", "200 0 0", "0 0 0", ));
    match_run(match_server(), "ent_fire prop_dynamic TurnOff; ent_fire prop_door_rotating Open");
    match_seconds(2);
    match_node *client = match_join(NULL);
    match_seconds(1);
    assert_int_equal(scene_of(client)->prop_count, 1);
    const fw_common *door = fw_common_of(match_world(), fw_find(match_world(), "prop_door_rotating", NULL));
    assert_true(door->pose.angles.yaw < -29);
    assert_near(scene_of(client)->props[0].pose.angles.yaw, door->pose.angles.yaw, 1);
    match_run(match_server(), "ent_fire prop_door_rotating Kill; ent_fire prop_dynamic TurnOn");
    match_seconds(0.5);
    assert_int_equal(scene_of(client)->prop_count, 1);
    assert_string_equal(scene_of(client)->props[0].model->path, "models/crate.gltf");
}

static void a_projectile_is_drawn_once_by_its_owner_at_once_and_by_others_later(void **state) {
    (void)state;
    match_start(
        &(match_desc){.map = FLAT_WORLD, .game = &(fw_game){.classes = add_classes, .player.post_think = launch}});
    match_node *owner = match_join(&(match_client_desc){.link = MATCH_LINK(300, 0, 0)}), *other = match_join(NULL);
    match_seconds(2);
    match_run(owner, "+attack");
    for (int i = 0; i < 12 && scene_of(owner)->prop_count == 0; i++) {
        match_ticks(1);
    }
    match_run(owner, "-attack");
    assert_int_equal(scene_of(other)->prop_count, 0);
    for (int i = 0; i < 40; i++) {
        assert_int_equal(scene_of(owner)->prop_count, 1);
        match_ticks(1);
    }
    assert_int_equal(scene_of(other)->prop_count, 1);
    assert_string_equal(scene_of(other)->props[0].model->path, "models/ball.gltf");
    match_seconds(2);
    assert_int_equal(scene_of(owner)->prop_count + scene_of(other)->prop_count, 0);
}

static void a_client_with_another_file_is_told_once_and_the_server_decides(void **state) {
    (void)state;
    static const char map[] = FLAT_WORLD PROP("prop_static", "wall.obj", "100 0 0", "0 0 0", )
        PROP("prop_static", "wall.obj", "900 0 0", "0 0 0", );
    const char *folder = fresh_files();
    put_text("wall.obj", OBJ_BOX("wall", 0, -99, 0, 9, 99, 99));
    match_start(&(match_desc){.map = map, .content = folder});
    folder = fresh_files();
    put_text("maps/test.map", map);
    put_text("wall.obj", OBJ_BOX("wall", 0, -99, 0, 9, 99, 1));
    match_node *client = match_join(&(match_client_desc){.content = folder});
    match_run(client, "+forward");
    match_seconds(2);
    assert_int_equal(count_occurrences(match_log(client), "wall.obj differs from the server's"), 1);
    assert_near(match_player(client)->move.origin.x, 84, 0.1);
}

static void a_reload_shows_a_changed_model(void **state) {
    (void)state;
    const char *folder = fresh_files();
    put_text("a.obj", OBJ_BOX("a", 0, 0, 0, 9, 9, 9));
    match_start(&(match_desc){
        .map = FLAT_WORLD PROP("prop_static", "a.obj", "100 0 0", "0 0 0", ), .content = folder, .listen = true});
    match_node *nodes[] = {match_server(), match_join(NULL)};
    match_seconds(0.5);
    put_text("a.obj", OBJ_BOX("a", 0, 0, 0, 9, 9, 50));
    match_run(match_server(), "host_thread_mode 1; map test");
    match_seconds(2);
    for (size_t i = 0; i < FW_COUNT(nodes); i++) {
        assert_int_equal(scene_of(nodes[i])->prop_count, 1);
        assert_near(scene_of(nodes[i])->props[0].model->bounds.max.z, 50, 0);
    }
}

static void thousands_of_static_props_arrive_and_then_need_no_work(void **state) {
    (void)state;
    fw_string map = {0};
    fw_string_format(&map, "%s", FLAT_WORLD);
    for (int i = 0; i < 3000; i++) {
        fw_string_format(&map, PROP("prop_static", "models/barrel.gltf", "%d %d 22", "0 %d 0", ), 100 + i % 60 * 50,
                         i / 60 * 50, i % 360);
    }
    match_map(map.items);
    fw_array_free(&map);
    match_node *client = match_join(NULL);
    match_seconds(2);
    assert_int_equal(scene_of(client)->prop_count, 3000);
    assert_int_equal(match_client(client)->map.mirror.lists[FW_LIST_LIVELY].count, 1);
    match_stop();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(movement_against_turned_and_moving_models_is_predicted_exactly),
        cmocka_unit_test(a_late_joiner_sees_props_as_they_are_and_a_door_on_its_way),
        cmocka_unit_test(a_projectile_is_drawn_once_by_its_owner_at_once_and_by_others_later),
        cmocka_unit_test(a_client_with_another_file_is_told_once_and_the_server_decides),
        cmocka_unit_test(a_reload_shows_a_changed_model),
        cmocka_unit_test(thousands_of_static_props_arrive_and_then_need_no_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
