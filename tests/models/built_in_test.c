// The built-in figure, guns and pickups are what the client takes them to be, as the engine poses them.
#include "flywheel/animation.h"
#include "samples.h"

enum {
    NODE_ROOM = 32,
    STEPS = 60,
};

static fw_model_data *model;
static fw_frame nodes[NODE_ROOM];

static void read_built_in(const char *name) {
    fw_error error;
    char path[FW_VFS_PATH_SIZE];
    fresh_files();
    require(fw_vfs_mount_folder(files(), TEST_SOURCE_DIR "/content", &error), "%s", error.message);
    fw_format(path, sizeof path, "models/%s.gltf", name);
    fw_model_destroy(model);
    model = load_model(path);
    check_model(model);
    assert_true(model->rig.nodes.count <= NODE_ROOM);
}

static fw_scene_layer layer_of(const char *clip, float share, float weight, bool adds) {
    fw_animation_layer layer = {clip, share * fw_rig_clip_seconds(&model->rig, clip), .weight = weight, .adds = adds};
    fw_scene_layer resolved;
    require(fw_resolve_layer(&model->rig, &layer, &resolved), "%s has no clip %s", model->path, clip);
    return resolved;
}

static void take_pose(const char *clip, float share) {
    fw_scene_layer layer = layer_of(clip, share, 1, false);
    fw_pose_rig(&model->rig, &layer, 1, nodes);
}

static const fw_frame *joint(const char *name) {
    uint32_t node = 0;
    require(fw_name_map_get(&model->rig.nodes_by_name, name, &node), "%s has no node %s", model->path, name);
    return &nodes[node];
}

static fw_bounds posed_bounds(void) {
    fw_bounds bounds = fw_bounds_empty();
    for (uint32_t i = 0; i < model->rig.vertices.count; i++) {
        const fw_bound_vertex *vertex = &model->rig.vertices.items[i];
        fw_frame skin = fw_skin_frame(&model->rig, nodes, &vertex->influence);
        bounds = fw_bounds_add_point(bounds, fw_add(skin.origin, fw_rotate(&skin.axes, vertex->position)));
    }
    return bounds;
}

static void the_figure_is_on_the_floor_and_as_high_as_its_stance(void **state) {
    (void)state;
    static const struct {
        const char *clip;
        float height, slack;
    } stances[] = {{"idle", 71, 1}, {"crouch_idle", 47, 1.2f}, {"crouch_walk", 47, 1.2f}, {"death", 20, 8}};
    read_built_in("player");
    for (size_t i = 0; i < FW_COUNT(stances); i++) {
        take_pose(stances[i].clip, 1);
        fw_bounds bounds = posed_bounds();
        assert_float_equal(bounds.min.z, 0, 1);
        assert_float_equal(bounds.max.z, stances[i].height, stances[i].slack);
    }
}

static void a_planted_foot_moves_as_the_ground_does(void **state) {
    (void)state;
    static const struct {
        const char *clip;
        fw_vec3 cycle;
        float lands, leaves; // When the left foot is flat
    } gaits[] = {{"run", {200, 0, 0}, 2 / 30.0f, 0.1f},
                 {"run_left", {0, 200, 0}, 2 / 30.0f, 0.1f},
                 {"run_right", {0, -200, 0}, 2 / 30.0f, 0.1f},
                 {"run_back", {-200, 0, 0}, 0.1f, 4 / 30.0f},
                 {"crouch_walk", {60, 0, 0}, 0.1f, 0.2f}};
    read_built_in("player");
    for (size_t i = 0; i < FW_COUNT(gaits); i++) {
        for (int is_right = 0; is_right < 2; is_right++) {
            const char *foot = is_right ? "foot_right" : "foot_left";
            take_pose(gaits[i].clip, gaits[i].lands + 0.5f * (float)is_right);
            fw_vec3 planted = fw_add_scaled(joint(foot)->origin, gaits[i].cycle, gaits[i].lands - gaits[i].leaves);
            take_pose(gaits[i].clip, gaits[i].leaves + 0.5f * (float)is_right);
            float slip = fw_distance(joint(foot)->origin, planted);
            require(slip < 0.4f, "%s slips %g in %s", foot, (double)slip, gaits[i].clip);
        }
    }
}

static fw_vec3 left_hand_on_gun(void) {
    return fw_unrotate(&joint("hand")->axes, fw_sub(joint("wrist_left")->origin, joint("hand")->origin));
}

static void the_gun_follows_the_aim_in_both_hands_whatever_the_legs_do(void **state) {
    (void)state;
    static const char *const clips[] = {"idle", "run",  "run_back",    "run_left",   "run_right",
                                        "jump", "swim", "crouch_idle", "crouch_walk"};
    read_built_in("player");
    take_pose("idle", 0);
    fw_vec3 hold = left_hand_on_gun();
    for (size_t i = 0; i < FW_COUNT(clips); i++) {
        for (int step = 0; step <= STEPS; step++) {
            float share = (float)step / STEPS, pitch = 179 * share - 89;
            fw_scene_layer layers[] = {layer_of(clips[i], share, 1, false),
                                       layer_of(pitch < 0 ? "aim_up" : "aim_down", 1, fabsf(pitch) / 90, true),
                                       layer_of("fire", share, 1, true)};
            fw_pose_rig(&model->rig, layers, FW_COUNT(layers), nodes);
            float agreement = fw_dot(joint("hand")->axes.forward, fw_angles_to_axes((fw_angles){pitch, 0, 0}).forward);
            require(agreement > 0.985f, "%s misses a pitch of %g: %g", clips[i], (double)pitch, (double)agreement);
            assert_true(fw_distance(left_hand_on_gun(), hold) < 0.1f);
        }
    }
}

static void a_gun_ends_at_its_muzzle_and_comes_to_rest_after_a_shot_or_a_draw(void **state) {
    (void)state;
    static const char *const guns[] = {"rifle", "shotgun", "launcher"};
    for (size_t i = 0; i < FW_COUNT(guns); i++) {
        read_built_in(guns[i]);
        assert_float_equal(model->bounds.max.x - model->bounds.min.x, 30, 4);
        take_pose("fire", 0.15f);
        assert_true(joint("muzzle")->origin.x < model->bounds.max.x - 0.5f);
        take_pose("fire", 1);
        assert_float_equal(joint("muzzle")->origin.x, model->bounds.max.x, 0.01f);
        take_pose("draw", 1);
        assert_float_equal(joint("muzzle")->origin.x, model->bounds.max.x, 0.01f);
    }
}

static void pickups_are_centred_and_face_outwards(void **state) {
    (void)state;
    static const char *const names[] = {"health_small", "health",      "health_mega",  "armor_shard", "armor",
                                        "ammo_bullets", "ammo_shells", "ammo_rockets", "rocket"};
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        read_built_in(names[i]);
        assert_true(fw_length(fw_add(model->bounds.min, model->bounds.max)) < 2);
        assert_true(volume_of(model) > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_figure_is_on_the_floor_and_as_high_as_its_stance),
        cmocka_unit_test(a_planted_foot_moves_as_the_ground_does),
        cmocka_unit_test(the_gun_follows_the_aim_in_both_hands_whatever_the_legs_do),
        cmocka_unit_test(a_gun_ends_at_its_muzzle_and_comes_to_rest_after_a_shot_or_a_draw),
        cmocka_unit_test(pickups_are_centred_and_face_outwards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
