// A server that publishes well-formed states which no world could be in, to a real client.
#include <float.h>

#include "base/hash.h"
#include "engine/internal.h"
#include "support/match.h"

#define BRUSHES ENTITY("func_brush", BOX(100, -50, 0, 150, 50, 20)) ENTITY("func_brush", BOX(-40, -40, -10, 40, 40, 2))

typedef struct wild_object {
    uint32_t number; // Plus one
    fw_layout_kind kind;
} wild_object;

static struct {
    fw_random random;
    bool is_on;
    wild_object objects[24];
    int present, most_present, frames;
} wild;

static uint32_t below(uint32_t limit) {
    return fw_random_below(&wild.random, limit);
}

static float any_float(void) {
    static const float odd[] = {0, 1, FLT_MIN, 1e-20f, 1e6f, 3e9f, 1e20f, FLT_MAX, INFINITY, NAN};
    return below(12) ? fw_random_between(&wild.random, -100, 100)
                     : odd[below(FW_COUNT(odd))] * (below(2) ? 1.0f : -1.0f);
}

static int any_int(void) {
    static const int odd[] = {-1, 1000, INT32_MAX, INT32_MIN};
    return below(8) ? (int)below(4) : odd[below(FW_COUNT(odd))];
}

static int64_t any_moment(void) {
    static const int64_t odd[] = {0, 1, -1, INT64_MAX, INT64_MIN, INT64_C(1) << 60, -(INT64_C(1) << 60)};
    return below(4) ? below(300) * (int64_t)FW_MOMENTS_PER_TICK : odd[below(FW_COUNT(odd))];
}

static fw_vec3 any_vec3(void) {
    fw_vec3 v;
    v.x = any_float(), v.y = any_float(), v.z = any_float();
    return v;
}

static fw_pose any_pose(void) {
    fw_vec3 angles = any_vec3();
    return (fw_pose){any_vec3(), {angles.x, angles.y, angles.z}};
}

// Few enough that they often name each other, share a slot and make loops.
static fw_entity any_entity(void) {
    uint32_t index = below(20) ? below(12) : (uint32_t)any_int();
    return (fw_entity){.index = index, .generation = below(8) ? 1 : below(3)};
}

static void fill_entity(fw_entity_state *state) {
    state->loose_pose = any_pose();
    state->trajectory.start = any_moment();
    state->trajectory.length = any_moment();
    state->trajectory.from = any_pose();
    state->trajectory.goal = any_pose();
    state->trajectory.kind = (fw_trajectory_kind)any_int();
    state->is_loose = below(2);
    state->unstoppable = below(2);
    state->mover_order = any_int();
    state->placements = any_int();
    state->parent = below(2) ? any_entity() : FW_NO_ENTITY;
    state->brush_model = any_int();
    state->bounds.min = any_vec3();
    state->bounds.max = any_vec3();
    state->solid = any_int();
    state->visible = true;
}

static void fill_player(fw_player_state *state) {
    float *const numbers[] = {&state->yaw,   &state->pitch,       &state->height,
                              &state->width, &state->hull_height, &state->grip};
    for (size_t i = 0; i < FW_COUNT(numbers); i++) {
        *numbers[i] = any_float();
    }
    state->origin = any_vec3();
    state->seat = any_vec3();
    state->solid = below(2);
    state->carrier = any_entity();
    state->color.a = 255;
}

static void change_object(fw_server *server, wild_object *object, uint32_t place) {
    fw_replication *replication = &server->replication;
    if (object->number && below(6) == 0) {
        fw_object_remove(replication->publisher, object->number - 1);
        object->number = 0;
        return;
    }
    if (!object->number) {
        object->kind =
            (fw_layout_kind[]){FW_LAYOUT_ENTITY, FW_LAYOUT_ENTITY, FW_LAYOUT_PLAYER, FW_LAYOUT_PROJECTILE}[below(4)];
        const fw_entity_class *type =
            fw_find_class(server->desc.registry, object->kind == FW_LAYOUT_PLAYER ? "player" : "dart");
        object->number =
            fw_object_add(replication->publisher, fw_layout_number(replication->schema, type, object->kind)) + 1;
    }
    fw_entity entity = below(8) ? (fw_entity){.index = place / 2, .generation = 1} : any_entity();
    union fw_mirrored_state state;
    memset(&state, 0, sizeof state);
    if (object->kind == FW_LAYOUT_ENTITY) {
        state.entity.entity = entity;
        fill_entity(&state.entity);
    } else if (object->kind == FW_LAYOUT_PLAYER) {
        state.player.entity = entity;
        fill_player(&state.player);
    } else {
        state.projectile = (fw_projectile_state){.pose = any_pose(), .entity = entity};
        state.projectile.age = any_int();
        state.projectile.serial = any_int();
    }
    fw_object_set(replication->publisher, object->number - 1, &state, server->players.items[0]->fields);
    fw_object_set_audience(replication->publisher, object->number - 1, &(fw_audience){.kind = FW_AUDIENCE_ALL});
}

// Any word of the movement state and parameters may be anything; a bool is packed as 0 or 1.
static void scramble(void *words, size_t size) {
    for (uint32_t count = below(6); count > 0; count--) {
        float number = below(2) ? any_float() * 1e30f : any_float();
        int whole = any_int();
        const void *word = below(4) ? (const void *)&number : &whole;
        memcpy((char *)words + sizeof number * below((uint32_t)(size / sizeof number)), word, sizeof number);
    }
}

static void change_owner(fw_server *server) {
    const fw_server_player *player = server->players.items[0];
    fw_owner_state state = {.tick = below(8) ? player->course.tick : any_moment(), .player = player->shared};
    scramble(&state.player.move, sizeof state.player.move);
    scramble(&state.player.params, sizeof state.player.params);
    state.player.move.ground = any_entity();
    state.player.camera = below(4) ? FW_NO_ENTITY : any_entity();
    state.view_serial = any_int();
    state.forced_view = any_pose().angles;
    state.carried_yaw = any_float();
    fw_object_set(server->replication.publisher, player->feed->owner_object - 1, &state, player->fields);
}

// This rule runs within the publisher's round, after the true states were set.
static void publish_wild_states(fw_world *world, fw_entity player, fw_viewpoints *viewpoints) {
    (void)player, (void)viewpoints;
    for (uint32_t i = 0; i < FW_COUNT(wild.objects); i++) {
        wild_object *object = &wild.objects[i];
        if (wild.is_on && below(6) == 0) {
            change_object(world->desc.server, object, i);
        } else if (!wild.is_on && object->number) {
            fw_object_remove(world->desc.server->replication.publisher, object->number - 1);
            object->number = 0;
        }
    }
    if (wild.is_on && below(2)) {
        change_owner(world->desc.server);
    }
}

static void drift(fw_projectile *self, fw_player_move *move) {
    fw_move_trace(move, &(fw_sweep){self->pose.origin, move->state->origin, .mask = FW_MASK_SHOT});
}

static void add_classes(fw_registry *registry) {
    fw_register_class(registry, &(fw_class){.name = "dart", .simulate = drift});
}

static void shoot(fw_player_move *move) {
    fw_move_trace_shot(move, move->state->origin, fw_v3(50, 50, 50));
}

static void count_present(fw_client *client, const fw_client_entity *entity, fw_entity_news news) {
    (void)client, (void)entity;
    wild.present += (news == FW_ENTITY_ENTERED) - (news == FW_ENTITY_LEFT);
    wild.most_present = wild.present > wild.most_present ? wild.present : wild.most_present;
}

static void check_view(fw_client *client, fw_view *view) {
    (void)client;
    fw_angles angles = view->eye.angles;
    wild.frames +=
        fw_vec3_is_finite(view->eye.origin) && fw_vec3_is_finite(fw_v3(angles.pitch, angles.yaw, angles.roll));
}

static void a_client_outlives_any_states_and_then_plays_on(void **state) {
    (void)state;
    static const fw_game game = {.classes = add_classes,
                                 .rules.visibility = publish_wild_states,
                                 .player.post_think = shoot,
                                 .client = {.entity = count_present, .view = check_view}};
    for (uint64_t seed = 1; seed <= 8; seed++) {
        memset(&wild, 0, sizeof wild);
        wild.random.state = seed;
        match_start(&(match_desc){.map = FLAT_WORLD BRUSHES, .game = &game});
        match_node *client = match_join(&(match_client_desc){.link = MATCH_LINK(100, 30, 5), .seed = seed});
        match_run(client, "+forward; +left; +jump");
        wild.is_on = true;
        match_seconds(3);
        wild.is_on = false;
        match_run(client, "-forward; -left; -jump");
        match_seconds(0.5);
        fw_respawn(match_world(), match_player(client)->entity);
        match_seconds(1.5);
        wild.frames = 0;
        match_ticks(10);
        require(wild.frames == 10, "seed %d: the view is not a number", (int)seed);
        assert_true(wild.most_present > 10);
        assert_int_equal(wild.present, match_stats(client).client.entities);
        assert_int_equal(wild.present, 3);
        assert_vec3_near(fw_client_player(match_client(client))->move.origin, match_player(client)->move.origin, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_outlives_any_states_and_then_plays_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
