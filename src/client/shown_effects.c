#include "client/client.h"

// Degrees of roll for each unit that a shake moves the eye sideways. Moving alone barely shows on what is far.
#define SHAKE_ROLL 0.35f

void fw_shown_effects_start(fw_shown_effects *effects, fw_console *console) {
    const uint32_t whole = FW_CVAR_ARCHIVE | FW_CVAR_INTEGER;
    effects->decals = fw_add_convar(console, &(fw_convar_desc){"r_decals", "512", "The most marks on walls; 0 is none",
                                                               whole, .max = FW_DECAL_LIMIT});
    effects->dynamic =
        fw_add_convar(console, &(fw_convar_desc){"r_dynamic", "1", "Draw dynamic lights", whole, .max = 1});
    effects->particles =
        fw_add_convar(console, &(fw_convar_desc){"r_drawparticles", "1", "Draw particles", whole, .max = 1});
    effects->shake = fw_add_convar(
        console, &(fw_convar_desc){"r_shake", "1", "A factor on how far the view shakes", FW_CVAR_ARCHIVE, .max = 1});
}

void fw_shown_effects_reset(fw_shown_effects *effects, const fw_level *level) {
    fw_effects_reset(&effects->all, level);
    fw_array_free(&effects->placed);
}

fw_effects *fw_client_effects(fw_client *client) {
    if (!client->effects.is_on || !client->map.level) {
        return NULL;
    }
    client->effects.all.level = client->lit_level ? client->lit_level : client->map.level;
    return &client->effects.all;
}

bool fw_effects_are_shown(const fw_client *client) {
    return client->effects.is_on;
}

void fw_draw_sprite(fw_client *client, const fw_sprite *sprite) {
    fw_effects *effects = fw_client_effects(client);
    if (effects) {
        fw_effects_add_sprite(effects, sprite, false);
    }
}

void fw_draw_beam(fw_client *client, const fw_beam *beam) {
    fw_flash_beam(client, beam, 0);
}

void fw_flash_beam(fw_client *client, const fw_beam *beam, float seconds) {
    fw_effects *effects = fw_client_effects(client);
    if (effects) {
        fw_effects_add_beam(effects, beam, seconds);
    }
}

void fw_draw_light(fw_client *client, const fw_dynamic_light *light) {
    fw_flash_light(client, light, 0);
}

void fw_flash_light(fw_client *client, const fw_dynamic_light *light, float seconds) {
    fw_effects *effects = fw_client_effects(client);
    if (effects && fw_convar_bool(client->effects.dynamic)) {
        fw_effects_add_light(effects, light, seconds);
    }
}

void fw_emit_particles(fw_client *client, const fw_particles *particles) {
    fw_effects *effects = fw_client_effects(client);
    if (effects && fw_convar_bool(client->effects.particles)) {
        fw_effects_add_particles(effects, particles);
    }
}

// NULL unless it is drawn as one of the level's models.
static const fw_mirrored *find_brush_entity(const fw_client *client, fw_entity entity) {
    const fw_mirrored *found = fw_mirror_find(&client->map.mirror, entity);
    return found && found->scene_place ? found : NULL;
}

void fw_add_decal(fw_client *client, const fw_decal *decal) {
    fw_effects *effects = fw_client_effects(client);
    if (!effects || fw_convar_int(client->effects.decals) == 0) {
        return;
    }
    if (fw_entity_is_none(decal->entity) || fw_entity_equal(decal->entity, FW_WORLD_ENTITY)) {
        fw_effects_add_decal(effects, decal, 0, (fw_pose){0});
        return;
    }
    const fw_mirrored *hit = find_brush_entity(client, decal->entity);
    if (hit) {
        fw_effects_add_decal(effects, decal, (uint32_t)hit->state.entity.brush_model, hit->shown.pose);
    }
}

void fw_shake_view(fw_client *client, float amplitude, float frequency, float seconds) {
    fw_effects *effects = fw_client_effects(client);
    if (effects) {
        fw_effects_add_shake(effects, amplitude, frequency, seconds);
    }
}

static const fw_pose *find_pose(void *client, fw_entity entity) {
    const fw_mirrored *found = find_brush_entity(client, entity);
    return found ? &found->shown.pose : NULL;
}

void fw_client_show_effects(fw_client *client, float dt) {
    fw_effects *effects = fw_client_effects(client);
    if (!effects) {
        return;
    }
    fw_show_placed_effects(client, dt);
    fw_scene *scene = &client->scene;
    scene->effects = fw_effects_advance(
        effects, &(fw_effects_frame){dt, (uint32_t)fw_convar_int(client->effects.decals), find_pose, client});
    if (effects->shake_ring.count > 0) {
        fw_vec3 shake = fw_scale(fw_effects_shake(effects), fw_convar_float(client->effects.shake));
        fw_axes axes = fw_angles_to_axes(scene->eye.angles);
        scene->eye.origin = fw_add(scene->eye.origin, fw_rotate(&axes, shake));
        scene->eye.angles.roll += SHAKE_ROLL * shake.y;
    }
}
