// Reading rigs, mixing clips, and what a client makes of entities and players.
#include "base/hash.h"
#include "client/client.h"
#include "samples.h"
#include "support/match.h"
#include "support/rigged.h"

#define HALF_ROOT_2 0.70710678f
#define LAYERS(...) (fw_animation_layer[]){__VA_ARGS__}, FW_COUNT(((fw_animation_layer[]){__VA_ARGS__}))

static fw_model_data *model;

static void read_rigged(const char *from, const char *to) {
    write_rigged(fresh_files(), "arm.gltf", from, to);
    fw_model_destroy(model);
    model = load_model("arm.gltf");
}

static fw_vec3 metres(float x, float y, float z) {
    return fw_scale(fw_v3(z, x, y), METRE);
}

// Where the vertex goes that is there at rest.
static fw_vec3 posed(fw_vec3 at_rest, const fw_animation_layer *layers, size_t count) {
    fw_scene_layer resolved[FW_ACTOR_LAYER_LIMIT];
    fw_frame nodes[8];
    uint32_t kept = 0, vertex = 0;
    for (size_t i = 0; i < count; i++) {
        kept += fw_resolve_layer(&model->rig, &layers[i], &resolved[kept]);
    }
    fw_pose_rig(&model->rig, resolved, kept, nodes);
    while (fw_distance(model->vertices.items[vertex].position, at_rest) > 1e-3f) {
        require(++vertex < model->rig.vertices.count, "no vertex is there");
    }
    const fw_bound_vertex *bound = &model->rig.vertices.items[vertex];
    fw_frame skin = fw_skin_frame(&model->rig, nodes, &bound->influence);
    fw_vec3 place = fw_frame_point(&skin, bound->position);
    assert_true(fw_length(place) <= model->rig.reach + 1e-3f);
    return place;
}

#define TIP metres(0.25f, 3, 0)
#define FLAG metres(2.25f, 1, 0)
#define assert_posed(at_rest, x, y, ...) assert_vec3_near(posed(at_rest, LAYERS(__VA_ARGS__)), metres(x, y, 0), 1e-2)

static void skinned_vertices_follow_their_joints_by_weight(void **state) {
    (void)state;
    read_rigged(NULL, NULL);
    assert_posed(TIP, -1, 2.25f, {"BEND", 2, .weight = 1});
    assert_posed(metres(0.25f, 1, 0), 0.25f, 1, {"bend", 2, .weight = 1});
    assert_posed(metres(-0.25f, 3, 0), -0.625f, 2.375f, {"bend", 2, .weight = 1});
    // A third of the way is 30 degrees.
    assert_posed(TIP, 0.25f * 0.8660254f - 0.5f, 2.125f + 0.8660254f, {"bend", 2.0f / 3, .weight = 1});
}

static void the_rest_pose_is_that_of_the_nodes_and_not_the_one_that_was_bound(void **state) {
    (void)state;
    read_rigged("'hand','translation':[0,1,0]", "'hand','translation':[0,2,0]");
    assert_near(model->bounds.max.z, 4 * METRE, 1e-3);
    assert_posed(metres(0.25f, 4, 0), -1, 3.25f, {"bend", 2, .weight = 1});
}

static void steps_curves_and_scales_move_rigid_nodes_too(void **state) {
    (void)state;
    read_rigged(NULL, NULL);
    assert_posed(TIP, 0.25f, 3, {"hop", 1.99f, .weight = 1});
    assert_posed(TIP, 0.25f, 5, {"hop", 2, .weight = 1});
    assert_posed(FLAG, 3.25f, 2, {"glide", 1, .weight = 1});
    assert_posed(FLAG, 2.5625f, 2.125f, {"glide", 0.5f, .weight = 1});
    assert_posed(FLAG, 2.5f, 2, {"grow", 1, .weight = 1});
}

static void a_clip_loops_or_holds_its_ends(void **state) {
    (void)state;
    read_rigged(NULL, NULL);
    assert_posed(FLAG, 2.75f, 3, {"grow", 7, .weight = 1});
    assert_posed(FLAG, 2.25f, 1, {"grow", -7, .weight = 1});
    assert_posed(FLAG, 2.5f, 2, {"grow", 7, true, .weight = 1});
    assert_posed(FLAG, 2.625f, 2.5f, {"grow", -0.5f, true, .weight = 1});
    assert_posed(FLAG, 2.25f, 1, {"grow", NAN, true, .weight = 1});
}

static void layers_replace_mask_and_add(void **state) {
    (void)state;
    read_rigged(NULL, NULL);
    assert_posed(TIP, -0.75f * HALF_ROOT_2, 3 + 1.25f * HALF_ROOT_2, {"bend", 2, .weight = 1},
                 {"hop", 2, .weight = 0.5f});
    assert_posed(TIP, -1, 4.25f, {"hop", 2, .weight = 1}, {"bend", 2, .weight = 1, .joint = "hand"});
    assert_posed(TIP, 0.25f, 3, {"hop", 2, .weight = 1, .joint = "hand"});
    assert_posed(TIP, -0.25f, 1, {"bend", 2, .weight = 1}, {"bend", 2, .weight = 1, .adds = true});
    assert_posed(TIP, -1, 3.25f, {"bend", 2, .weight = 1}, {"hop", 2, .weight = 0.5f, .adds = true});
    assert_posed(TIP, -1, 2.25f, {"bend", 2, .weight = 1}, {"waltz", 2, .weight = 1},
                 {"hop", 2, .weight = 1, .joint = "tail"});
}

static void clips_are_found_by_escaped_names_or_by_number(void **state) {
    (void)state;
    read_rigged("'bend'", "'b\\u00fcck \\ud83d\\ude00\\/'");
    assert_near(fw_rig_clip_seconds(&model->rig, "b\xc3\xbc"
                                                 "ck \xf0\x9f\x98\x80/"),
                2, 0);
    read_rigged("'name':'hop',", "");
    assert_near(fw_rig_clip_seconds(&model->rig, "1"), 2, 0);
}

static void a_faulty_rig_leaves_a_still_model_and_names_its_place(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"'joints':[2,1]", "'joints':[2,7]", "skins[0]: joint 1 is not in the scene"},
        {"'joints':[2,1]", "'joints':[2]", "meshes[0]: vertex 3 or one of its joints"},
        {"'joints':[2,1]", "'joints':[2,1,3]", "fewer matrices"},
        {"'skin':0", "'skin':1", "skins[1] does not exist"},
        {"'STEP'", "'SMOOTH'", "animations[1].channels[0]: its interpolation"},
        {"'output':6", "'output':5", "animations[2].channels[0]: it has 2 values for 2 times"},
        {"'output':4", "'output':5", "accessors[5]"},
        {"'input':3,'output':4", "'input':9,'output':4", "values for 6 times"},
        {"'byteOffset':240", "'byteOffset':4", "the time of key 1 goes back"},
        {"'node':1", "'node':40", "its node or its sampler"},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        read_rigged(cases[i][0], cases[i][1]);
        require(model->rig_fault && strstr(model->rig_fault, cases[i][2]), "%s gave: %s", cases[i][1],
                model->rig_fault ? model->rig_fault : "no fault");
        assert_true(model->rig.vertices.count == 0 && model->rig.clips.count == 0 && model->indices.count == 12);
    }
}

static void any_digits_give_a_sound_rig_or_none(void **state) {
    (void)state;
    const char *folder = fresh_files();
    write_rigged(folder, "arm.gltf", NULL, NULL);
    fw_random random = {7};
    fw_error error;
    int rigs = 0;
    for (int round = 0; round < 300; round++) {
        const char *name = round % 3 ? "arm.gltf" : "arm.bin";
        fw_bytes bytes;
        write_rigged(folder, "arm.gltf", NULL, NULL);
        require(fw_vfs_read(files(), name, 1 << 20, &bytes, &error), "%s", error.message);
        for (int changes = 2; changes > 0;) {
            uint8_t *byte = &bytes.data[fw_random_below(&random, (uint32_t)bytes.size)];
            if (round % 3 == 0 || fw_is_digit((char)*byte)) {
                *byte = (uint8_t)(round % 3 ? '0' + fw_random_below(&random, 10) : fw_random_below(&random, 256));
                changes--;
            }
        }
        put_bytes(name, bytes);
        fw_model_destroy(model);
        model = fw_load_model(files(), "arm.gltf", &error);
        if (model && model->rig.vertices.count > 0) {
            check_model(model);
            assert_int_equal(model->rig.vertices.count, model->vertices.count);
            posed(model->vertices.items[0].position, LAYERS({"bend", 1, .weight = 1}, {"hop", 2, .weight = 0.5f}));
            rigs++;
        }
    }
    assert_true(rigs > 50);
}

static struct {
    bool draws;
    fw_pose hand;
    int figures;
} game;

static void think(fw_client *client, float dt) {
    (void)dt;
    fw_drawn_model arm = {"arm.gltf",
                          {{10, 0, 0}, {0, 90, 0}},
                          2,
                          .layer_count = 2,
                          .layers = {{"hop", 2, .weight = 1}, {"bend", 2, .weight = 1, .adds = true}},
                          .is_view_model = true};
    if (game.draws) {
        fw_draw_model(client, &arm);
        assert_false(fw_joint_pose(client, &arm, "foot", &game.hand));
        assert_true(fw_joint_pose(client, &arm, "hand", &game.hand));
    }
}

static void arm_figure(fw_client *client, const fw_client_entity *player, fw_figure *figure) {
    (void)client, (void)player;
    assert_true(figure->body.layer_count <= FW_ANIMATION_LAYER_LIMIT - 3);
    figure->held_model = "arm.gltf";
    game.figures++;
}

static match_node *start_watching(const char *map) {
    const char *folder = fresh_files();
    write_rigged(folder, "arm.gltf", NULL, NULL);
    memset(&game, 0, sizeof game);
    match_start(&(match_desc){map, folder, .game = &(fw_game){.client = {.think = think, .figure = arm_figure}}});
    match_node *node = match_join(NULL);
    match_client(node)->effects.is_on = true;
    return node;
}

static const fw_scene_actor *only_actor(const match_node *node) {
    const fw_scene *scene = &match_client(node)->scene;
    assert_int_equal(scene->actor_count, 1);
    return scene->actors;
}

// NULL if the actor does not play it.
static const fw_scene_layer *layer_of(const fw_scene_actor *actor, const char *clip) {
    uint32_t number = 0;
    assert_true(fw_name_map_get(&actor->model->rig.clips_by_name, clip, &number));
    for (uint32_t i = 0; i < actor->layer_count; i++) {
        if (actor->layers[i].clip == number) {
            return &actor->layers[i];
        }
    }
    return NULL;
}

static void a_view_model_has_joints_and_is_shown_only_from_the_own_eyes(void **state) {
    (void)state;
    match_node *node = start_watching(FLAT_WORLD);
    game.draws = true;
    match_ticks(2);
    assert_true(only_actor(node)->is_view_model);
    assert_vec3_near(game.hand.origin, fw_v3(10, 0, 8 * METRE), 1e-2);
    assert_vec3_near(fw_angles_to_axes(game.hand.angles).forward, fw_v3(0, 1, 0), 1e-4);
    assert_vec3_near(fw_angles_to_axes(game.hand.angles).up, fw_v3(1, 0, 0), 1e-4);
    assert_near(fw_clip_seconds(match_client(node), "arm.gltf", "hop"), 2, 0);
    // As from `hud_draw`, which runs before the scene is drawn.
    for (int i = 0; i < 100; i++) {
        fw_draw_model(match_client(node), &(fw_drawn_model){.model = "arm.gltf"});
    }
    assert_ptr_equal(only_actor(node), match_client(node)->map.actors.listed.items);
    match_run(node, "thirdperson");
    match_ticks(2);
    assert_false(only_actor(node)->is_view_model);
    assert_near(match_client(node)->scene.eye.origin.x, -120, 0.1);
    match_run(match_server(), "sv_cheats 0");
    match_ticks(8);
    assert_true(only_actor(node)->is_view_model);
    match_run(node, "r_drawviewmodel 0");
    match_ticks(2);
    assert_true(match_client(node)->scene.actor_count == 0 && match_client(node)->scene.view_model_fov == 0);
}

static void a_prop_loops_its_default_and_plays_another_clip_once(void **state) {
    (void)state;
    match_node *node = start_watching(FLAT_WORLD ENTITY(
        "prop_dynamic", KEY("targetname", "it") KEY("model", "arm.gltf") KEY("origin", "200 0 0")
                            KEY("DefaultAnim", "grow") KEY("OnAnimationDone", "it,SetPlaybackRate,0,0.5,-1")));
    match_seconds(2.5);
    fw_entity it = fw_find(match_world(), "it", NULL);
    assert_int_equal(match_client(node)->scene.prop_count, 0);
    assert_near(layer_of(only_actor(node), "grow")->seconds, fw_animation_of(match_world(), it).seconds, 0.08);
    match_run(match_server(), "ent_fire it SetAnimation bend");
    match_seconds(0.1);
    assert_true(layer_of(only_actor(node), "grow") && layer_of(only_actor(node), "bend")->weight < 0.9f);
    match_seconds(0.4);
    match_run(match_server(), "ent_fire it SetAnimationNoReset bend; ent_fire it SetPlaybackRate 2");
    match_seconds(0.5);
    assert_null(layer_of(only_actor(node), "grow"));
    assert_near(layer_of(only_actor(node), "bend")->seconds, 1.5, 0.15);
    match_seconds(1.5);
    assert_near(layer_of(only_actor(node), "grow")->seconds, 1, 0.05);
    match_run(match_server(), "ent_fire it SetAnimation waltz");
    match_seconds(0.2);
    assert_true(match_client(node)->scene.actor_count == 0 && match_client(node)->scene.prop_count == 1);
}

static float top_of(const fw_scene_actor *actor) {
    const fw_rig *rig = &actor->model->rig;
    fw_frame nodes[FW_RIG_NODE_LIMIT];
    fw_pose_rig(rig, actor->layers, actor->layer_count, nodes);
    float top = 0;
    for (uint32_t i = 0; i < rig->vertices.count; i++) {
        fw_frame skin = fw_skin_frame(rig, nodes, &rig->vertices.items[i].influence);
        top = fw_max(top, fw_frame_point(&skin, rig->vertices.items[i].position).z);
    }
    return top * actor->scale;
}

static void a_figure_shows_how_its_player_moves_and_is_as_tall_as_their_hitboxes(void **state) {
    (void)state;
    match_node *node = start_watching(FLAT_WORLD), *other = match_join(NULL);
    match_run(other, "setpos 300 0 0; setang -45 0 0");
    match_seconds(1);
    assert_true(game.figures > 0 && only_actor(node)->held && match_client(node)->scene.box_count == 0);
    assert_near(layer_of(only_actor(node), "aim_up")->weight, 0.5, 0.01);
    match_run(other, "setang 0 0 0");
    match_seconds(0.3);
    assert_near(top_of(only_actor(node)), 72, 2);

    match_run(other, "+moveleft");
    match_seconds(1);
    assert_int_equal(only_actor(node)->layer_count, 1);
    float length = fw_rig_clip_seconds(&only_actor(node)->model->rig, "run_left");
    float phase = layer_of(only_actor(node), "run_left")->seconds / length, start = only_actor(node)->pose.origin.y;
    match_seconds(0.3);
    phase = layer_of(only_actor(node), "run_left")->seconds / length - phase;
    assert_near(200 * (phase - floorf(phase)), only_actor(node)->pose.origin.y - start, 2);

    match_run(other, "-moveleft; +jump");
    match_seconds(0.4);
    assert_true(layer_of(only_actor(node), "jump")->weight > 0.9f);
    match_run(other, "-jump; +duck");
    match_seconds(1.5);
    assert_near(top_of(only_actor(node)), 36, 1.5);
    match_run(other, "-duck; kill");
    match_seconds(0.5);
    assert_near(layer_of(only_actor(node), "death")->seconds, 0.45, 0.1);
    // The other has no window.
    assert_int_equal(match_client(other)->map.actors.models.count, 0);
}

static void a_figure_swims_in_water_and_stands_still_on_a_train(void **state) {
    (void)state;
    match_node *node = start_watching(
        WORLD(FLOOR_BOX BOX_OF("*water", 200, -100, 0, 400, 100, 900)) ENTITY("info_player_start",
                                                                              KEY("origin", "0 0 0"))
            ENTITY("func_movelinear", KEY("targetname", "train") KEY("movedir", "0 90 0") KEY("movedistance", "2000")
                                          KEY("speed", "200") BOX(600, -100, 0, 800, 100, 10)));
    match_node *other = match_join(NULL);
    match_run(other, "setpos 300 0 500");
    match_seconds(1);
    assert_near(layer_of(only_actor(node), "swim")->weight, 1, 0);
    match_run(other, "setpos 700 0 11");
    match_seconds(0.5);
    match_run(match_server(), "ent_fire train Open");
    match_seconds(1.5);
    assert_true(only_actor(node)->pose.origin.y > 200);
    assert_true(only_actor(node)->layer_count == 1 && layer_of(only_actor(node), "idle"));
}

static void boxes_stand_in_for_a_figure_whose_model_cannot_be_read(void **state) {
    (void)state;
    match_node *node = start_watching(FLAT_WORLD);
    write_text_file(match_folder(), "models/player.gltf", "{");
    match_join(NULL);
    match_seconds(0.3);
    assert_true(match_client(node)->scene.actor_count == 0 && match_client(node)->scene.box_count > 0);
    assert_non_null(strstr(match_log(node), "models/player.gltf"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skinned_vertices_follow_their_joints_by_weight),
        cmocka_unit_test(the_rest_pose_is_that_of_the_nodes_and_not_the_one_that_was_bound),
        cmocka_unit_test(steps_curves_and_scales_move_rigid_nodes_too),
        cmocka_unit_test(a_clip_loops_or_holds_its_ends),
        cmocka_unit_test(layers_replace_mask_and_add),
        cmocka_unit_test(clips_are_found_by_escaped_names_or_by_number),
        cmocka_unit_test(a_faulty_rig_leaves_a_still_model_and_names_its_place),
        cmocka_unit_test(any_digits_give_a_sound_rig_or_none),
        cmocka_unit_test(a_view_model_has_joints_and_is_shown_only_from_the_own_eyes),
        cmocka_unit_test(a_prop_loops_its_default_and_plays_another_clip_once),
        cmocka_unit_test(a_figure_shows_how_its_player_moves_and_is_as_tall_as_their_hitboxes),
        cmocka_unit_test(a_figure_swims_in_water_and_stands_still_on_a_train),
        cmocka_unit_test(boxes_stand_in_for_a_figure_whose_model_cannot_be_read),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    match_stop();
    fw_model_destroy(model);
    return failures;
}
