// Effects with no GPU: how they age, how decals are cut, their limits, and what the stock classes show.
#include "effects/effects.h"
#include "support/play.h"
#include "support/watch.h"

#define START ENTITY("info_player_start", KEY("origin", "0 0 0"))
#define WALLED WORLD(BOX(-512, -512, -64, 512, 512, 0) BOX(200, -512, 0, 264, 512, 256)) START

static fw_effects effects;
static fw_scene scene;

static void use_map(const char *map) {
    fw_effects_reset(&effects, fw_engine_level(play_map(map)));
}

static const fw_scene_effects *advance(float dt) {
    return fw_effects_advance(&effects, &(fw_effects_frame){dt, .decal_limit = FW_DECAL_LIMIT});
}

static void mark(fw_vec3 origin, fw_vec3 normal, float size) {
    fw_effects_add_decal(&effects, &(fw_decal){.origin = origin, .normal = normal, .size = size}, 0, (fw_pose){0});
}

static float area_of(const fw_scene_decal *decal) {
    float area = 0;
    for (const fw_decal_vertex *v = decal->vertices; v < decal->vertices + decal->vertex_count; v += 3) {
        area += fw_length(fw_cross(fw_sub(v[1].position, v[0].position), fw_sub(v[2].position, v[0].position))) / 2;
    }
    return area;
}

static void a_particle_goes_the_same_way_at_any_frame_rate(void **state) {
    (void)state;
    use_map(FLAT_WORLD);
    for (int frames = 1; frames <= 256; frames *= 16) {
        fw_effects_reset(&effects, effects.level);
        fw_effects_add_particles(
            &effects, &(fw_particles){.velocity = {100, 0, 0}, .gravity = 200, .drag = 2, .seconds = 4, .size = 2});
        assert_true(fw_vec3_is_zero(advance(9)->sprites[0].origin));
        for (int i = 0; i < frames; i++) {
            advance(1 / (float)frames);
        }
        const fw_scene_sprite *sprite = effects.scene.sprites;
        assert_float_equal(sprite->origin.x, 50 * (1 - expf(-2)), 0.01);
        assert_float_equal(sprite->origin.z, -100 + 50 * (1 - expf(-2)), 0.01);
        assert_in_range(sprite->color.a, 126, 192);
        assert_int_equal(advance(3)->sprite_count, 0);
    }
}

static void what_is_drawn_lasts_a_frame_and_what_is_flashed_fades(void **state) {
    (void)state;
    use_map(FLAT_WORLD);
    fw_effects_add_sprite(&effects, &(fw_sprite){.size = 8}, false);
    fw_effects_add_light(&effects, &(fw_dynamic_light){.radius = 50}, 0);
    fw_effects_add_light(&effects, &(fw_dynamic_light){.radius = 100, .brightness = 2}, 1);
    fw_effects_add_beam(&effects, &(fw_beam){.to = {9, 0, 0}, .width = 1}, 1);
    const fw_scene_effects *shown = advance(5);
    assert_int_equal(shown->sprite_count + shown->light_count, 4);
    advance(0.75f);
    assert_int_equal(shown->sprite_count + shown->light_count, 2);
    assert_float_equal(shown->lights[0].color.x, 0.5, 0.001);
    assert_int_equal(shown->sprites[0].color.a, 63);
    advance(0.25f);
    assert_int_equal(shown->sprite_count + shown->light_count, 0);
}

static void a_decal_ends_at_an_edge_and_folds_into_a_corner(void **state) {
    (void)state;
    use_map(WALLED);
    mark(fw_v3(0, 0, 0), fw_v3(0, 0, 1), 20);
    mark(fw_v3(-512, 0, 0), fw_v3(0, 0, 1), 20);
    mark(fw_v3(195, 0, 0), fw_v3(0, 0, 1), 20);
    mark(fw_v3(0, 0, 100), fw_v3(0, 0, 1), 20);
    mark(fw_v3(0, 0, 0), fw_v3(0, 0, -1), 20);
    const fw_scene_effects *shown = advance(0);
    assert_int_equal(shown->decal_count, 3);
    assert_float_equal(area_of(&shown->decals[0]), 400, 0.1);
    // The slab's side is in the very plane of its middle.
    assert_in_range(area_of(&shown->decals[1]), 199, 401);
    float highest = 0;
    for (uint32_t i = 0; i < 3; i++) {
        for (uint32_t j = 0; j < shown->decals[i].vertex_count; j++) {
            const fw_decal_vertex *vertex = &shown->decals[i].vertices[j];
            assert_true(vertex->position.x > -512.1f);
            assert_true(fabsf(vertex->uv[0] - 0.5f) < 0.501f && fabsf(vertex->uv[1] - 0.5f) < 0.501f);
            highest = fw_max(highest, vertex->position.z);
        }
    }
    assert_float_equal(highest, 5, 0.01);
}

static void a_decal_follows_a_curved_surface(void **state) {
    (void)state;
    // The height is 32 (1 - (x / 64)^2).
    use_map(WORLD(BOX(-512, -512, -128, 512, 512, -64) "{\npatchDef2\n{\ndev/grey\n( 3 3 0 0 0 )\n(\n"
                                                       "( ( -64 -64 0 0 0 ) ( -64 0 0 0 0 ) ( -64 64 0 0 0 ) )\n"
                                                       "( ( 0 -64 64 0 0 ) ( 0 0 64 0 0 ) ( 0 64 64 0 0 ) )\n"
                                                       "( ( 64 -64 0 0 0 ) ( 64 0 0 0 0 ) ( 64 64 0 0 0 ) )\n)\n}\n}\n")
                START);
    mark(fw_v3(0, 0, 32), fw_v3(0, 0, 1), 64);
    const fw_scene_effects *shown = advance(0);
    assert_int_equal(shown->decal_count, 1);
    assert_in_range(area_of(shown->decals), 64 * 65, 64 * 68);
    for (uint32_t i = 0; i < shown->decals->vertex_count; i++) {
        fw_vec3 place = shown->decals->vertices[i].position;
        assert_float_equal(place.z, 32 - place.x * place.x / 128, 2.1);
    }
}

static void the_oldest_give_way(void **state) {
    (void)state;
    use_map(FLAT_WORLD);
    for (int i = 0; i < 3000; i++) {
        fw_effects_add_particles(&effects, &(fw_particles){.count = 8, .origin = {(float)i, 0, 0}, .size = 1});
        mark(fw_v3((float)i, 0, 0), fw_v3(0, 0, 1), 1);
        if (i % 100 == 0) {
            advance(0);
        }
    }
    const fw_scene_effects *shown = advance(0);
    assert_int_equal(shown->sprite_count, FW_PARTICLE_LIMIT);
    assert_float_equal(shown->sprites[0].origin.x, 3000 - FW_PARTICLE_LIMIT / 8.0, 0);
    assert_int_equal(shown->decal_count, FW_DECAL_LIMIT);
    assert_float_equal(shown->decals[0].origin.x, 3000 - FW_DECAL_LIMIT, 0);
    uint64_t allocations = fw_memory_usage_of(FW_MEM_CLIENT).allocations;
    mark(fw_v3(0, 0, 0), fw_v3(0, 0, 1), 1);
    fw_effects_add_particles(&effects, &(fw_particles){.count = 8});
    advance(0.01f);
    assert_int_equal(fw_memory_usage_of(FW_MEM_CLIENT).allocations, allocations);
}

static float wild(fw_random *random) {
    static const float values[] = {0,      0,    1,      -1,    0.3f,     7,         200, 1e-30f,
                                   1e-20f, 9e6f, -1e30f, 3e38f, INFINITY, -INFINITY, NAN};
    return values[fw_random_below(random, fw_random_below(random, 3) ? 7 : FW_COUNT(values))];
}

static fw_vec3 wild_vector(fw_random *random) {
    return (fw_vec3){wild(random), wild(random), wild(random)};
}

static void add_wild_effects(fw_random *r) {
    char image[16];
    fw_format(image, sizeof image, "%u", fw_random_below(r, 1000));
    fw_blend blend = (fw_blend)fw_random_below(r, 5);
    int count = fw_random_below(r, 50) ? 2 : (int)(uint32_t)fw_random_next(r);
    fw_effects_add_particles(&effects, &(fw_particles){image, count, wild_vector(r), wild(r), wild_vector(r), wild(r),
                                                       wild(r), wild(r), wild(r), wild(r), wild(r), .blend = blend,
                                                       wild(r), wild(r), wild_vector(r), wild(r)});
    fw_effects_add_sprite(
        &effects, &(fw_sprite){image, wild_vector(r), wild(r), wild(r), .blend = blend, .normal = wild_vector(r)},
        false);
    fw_effects_add_beam(&effects, &(fw_beam){image, wild_vector(r), wild_vector(r), wild(r), .blend = blend}, wild(r));
    fw_effects_add_light(&effects, &(fw_dynamic_light){wild_vector(r), wild(r), .brightness = wild(r)}, wild(r));
    fw_effects_add_decal(
        &effects, &(fw_decal){image, wild_vector(r), wild_vector(r), .size = wild(r), wild(r), .seconds = wild(r)},
        fw_random_below(r, 2), (fw_pose){0});
    fw_effects_add_shake(&effects, wild(r), wild(r), wild(r));
}

static void wild_numbers_leave_the_scene_finite(void **state) {
    (void)state;
    use_map(WALLED);
    fw_random random = {7};
    uint32_t decals = 0;
    for (int frame = 0; frame < 100; frame++) {
        for (int i = 0; i < 40; i++) {
            add_wild_effects(&random);
        }
        const fw_scene_effects *shown = advance(0.1f);
        assert_in_range(shown->sprite_count, 1, FW_SCENE_SPRITE_LIMIT);
        for (const fw_scene_sprite *s = shown->sprites; s < shown->sprites + shown->sprite_count; s++) {
            assert_true(fw_vec3_is_finite(s->origin) && fw_vec3_is_finite(s->axis) && isfinite(s->size + s->rotation));
            assert_non_null(shown->images[s->image]);
        }
        for (const fw_scene_light *l = shown->lights; l < shown->lights + shown->light_count; l++) {
            assert_true(fw_vec3_is_finite(l->origin) && fw_vec3_is_finite(l->color) && isfinite(1 / l->radius));
        }
        for (const fw_scene_decal *d = shown->decals; d < shown->decals + shown->decal_count; d++, decals++) {
            assert_true(isfinite(area_of(d) + d->vertices->uv[0] + d->vertices->uv[1]));
        }
        assert_true(fw_length(fw_effects_shake(&effects)) < 16.01f);
    }
    assert_true(decals > 100);
}

// Through an engine

static void watch(const char *map, const fw_game *game) {
    watch_scenes(play_start(&(play_desc){map, .game = game}), &scene);
    play_ticks(4);
}

static bool wants_mark;

static void mark_what_is_ahead(fw_client *client, float dt) {
    (void)dt;
    if (wants_mark) {
        fw_trace hit = fw_client_trace(client, &(fw_sweep){{0, 0, 32}, {500, 0, 32}, .mask = FW_CONTENTS_SOLID});
        fw_add_decal(client, &(fw_decal){.origin = hit.end, .normal = hit.normal, .entity = hit.entity, .size = 8});
    }
    wants_mark = false;
}

static void a_mark_moves_and_goes_with_a_brush_entity(void **state) {
    (void)state;
    static const fw_game game = {.client.think = mark_what_is_ahead};
    watch(FLAT_WORLD ENTITY("func_door",
                            KEY("movedir", "-90 0 0") KEY("lip", "0") KEY("wait", "-1") BOX(100, -32, 0, 116, 32, 64)),
          &game);
    wants_mark = true;
    play_run("ent_fire func_door Open");
    play_seconds(1);
    assert_int_equal(scene.effects->decal_count, 1);
    assert_float_equal(area_of(scene.effects->decals), 64, 0.1);
    assert_true(scene.effects->decals->origin.z > 90);
    play_run("ent_fire func_door Kill");
    play_ticks(3);
    assert_int_equal(scene.effects->decal_count, 0);
}

static void sprites_lights_and_jets_show_while_they_are_on(void **state) {
    (void)state;
    watch(FLAT_WORLD ENTITY("env_glow",
                            KEY("model", "lamp.vmt") KEY("scale", "0.5") KEY("rendermode", "9") KEY("origin", "50 0 9"))
              ENTITY("light_dynamic", KEY("_light", "255 0 0 200") KEY("brightness", "4"))
                  ENTITY("env_steam", KEY("Rate", "32") KEY("JetLength", "1000")),
          NULL);
    assert_int_equal(scene.effects->sprite_count, 1);
    fw_scene_sprite sprite = scene.effects->sprites[0];
    assert_string_equal(scene.effects->images[sprite.image], "lamp.vmt");
    assert_true(sprite.size == 0.5f && sprite.shape == FW_SPRITE_SCALED && sprite.cover == 0 && sprite.origin.x == 50);
    assert_true(fw_distance(scene.effects->lights[0].color, fw_v3(2, 0, 0)) < 0.01f);
    play_run("ent_fire env_glow HideSprite; ent_fire light_dynamic distance 300; ent_fire env_steam TurnOn");
    play_seconds(1);
    assert_in_range(count_sprites(&scene, FW_MADE_SMOKE), 30, 32);
    assert_int_equal(count_sprites(&scene, FW_MADE_SMOKE), scene.effects->sprite_count);
    assert_float_equal(scene.effects->lights[0].radius, 300, 0);
    play_run("ent_fire light_dynamic Kill");
    play_ticks(3);
    assert_int_equal(scene.effects->light_count, 0);
}

static void a_laser_ends_at_what_it_burns(void **state) {
    (void)state;
    watch(FLAT_WORLD ENTITY("info_target", KEY("targetname", "goal") KEY("origin", "-300 0 32"))
              ENTITY("env_laser", KEY("LaserTarget", "goal") KEY("origin", "100 0 32") KEY("damage", "20")),
          NULL);
    assert_float_equal(scene.effects->sprites[0].axis.x, -84, 0.1);
    play_seconds(1);
    assert_in_range(play_number("player", "health"), 76, 80);
    play_run("setpos 0 200 0");
    play_seconds(0.25f);
    assert_float_equal(scene.effects->sprites[0].axis.x, -400, 0.1);
    play_run("ent_fire env_laser TurnOff");
    play_ticks(3);
    assert_int_equal(scene.effects->sprite_count, 0);
}

#define NOISY                                                                                                          \
    FLAT_WORLD ENTITY("env_explosion", KEY("origin", "900 0 16"))                                                      \
        ENTITY("env_shake", KEY("spawnflags", "5") KEY("duration", "9"))                                               \
            ENTITY("func_breakable", KEY("health", "1") BOX(-900, 0, 0, -860, 40, 40))

static void blasts_breaks_and_shakes_show_unless_turned_off(void **state) {
    (void)state;
    for (int is_on = 0; is_on < 2; is_on++) {
        watch(NOISY, NULL);
        play_seconds(0.5f);
        fw_vec3 eye = scene.eye.origin;
        play_run("r_decals %d; r_dynamic %d; r_drawparticles %d; r_shake %d", is_on, is_on, is_on, is_on);
        play_run("ent_fire env_explosion Explode; ent_fire func_breakable Break; ent_fire env_shake StartShake");
        play_ticks(6);
        assert_int_equal(count_sprites(&scene, FW_MADE_SMOKE) > 0, is_on);
        assert_int_equal(count_sprites(&scene, FW_MADE_CHIP) > 0, is_on);
        assert_int_equal(scene.effects->decal_count, is_on);
        assert_int_equal(scene.effects->light_count, is_on);
        assert_int_equal(fw_distance(scene.eye.origin, eye) > 1, is_on);
        play_run("ent_fire env_shake StopShake");
        play_ticks(3);
        assert_true(fw_vec3_equal(scene.eye.origin, eye));
    }
}

static void a_seek_in_a_demo_shows_no_effects_of_the_way(void **state) {
    (void)state;
    fw_engine *engine = play_map(FLAT_WORLD);
    assert_true(fw_vfs_mount_user_folder(fw_engine_vfs(engine), scratch_folder(), &(fw_error){0}));
    watch_scenes(engine, &scene);
    play_run("record a");
    play_ticks(4);
    fw_emit_event(play_world(), &(fw_game_event){"spark", .origin = {50, 0, 50}, .temporary = true});
    play_ticks(4);
    assert_true(scene.effects->sprite_count > 0);
    play_seconds(2);
    play_run("stop; playdemo a");
    play_ticks(2);
    play_run("demo_seek 1.5");
    play_ticks(2);
    assert_near(scene.time, 1.55, 0.1);
    assert_int_equal(scene.effects->sprite_count, 0);
}

static int stop(void **state) {
    (void)state;
    fw_effects_reset(&effects, NULL);
    play_stop();
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_particle_goes_the_same_way_at_any_frame_rate),
        cmocka_unit_test(what_is_drawn_lasts_a_frame_and_what_is_flashed_fades),
        cmocka_unit_test(a_decal_ends_at_an_edge_and_folds_into_a_corner),
        cmocka_unit_test(a_decal_follows_a_curved_surface),
        cmocka_unit_test(the_oldest_give_way),
        cmocka_unit_test(wild_numbers_leave_the_scene_finite),
        cmocka_unit_test(a_mark_moves_and_goes_with_a_brush_entity),
        cmocka_unit_test(sprites_lights_and_jets_show_while_they_are_on),
        cmocka_unit_test(a_laser_ends_at_what_it_burns),
        cmocka_unit_test(blasts_breaks_and_shakes_show_unless_turned_off),
        cmocka_unit_test(a_seek_in_a_demo_shows_no_effects_of_the_way),
    };
    return cmocka_run_group_tests(tests, NULL, stop);
}
