// A host with no window, which keeps the effects of the last scene.
#pragma once

#include "engine/engine.h"
#include "level/scene_effects.h"

static inline void keep_scene(void *user, const fw_scene *scene) {
    *(fw_scene *)user = scene ? *scene : (fw_scene){0};
}

static inline void skip_resources(void *user) {
    (void)user;
}

// `scene` is good until the engine's next frame.
static inline void watch_scenes(fw_engine *engine, fw_scene *scene) {
    fw_engine_set_host_hooks(engine, &(fw_host_hooks){scene, .update_resources = skip_resources, .draw = keep_scene});
}

static inline int count_sprites(const fw_scene *scene, fw_made_image image) {
    int count = 0;
    for (uint32_t i = 0; i < scene->effects->sprite_count; i++) {
        count += scene->effects->sprites[i].image == image;
    }
    return count;
}
