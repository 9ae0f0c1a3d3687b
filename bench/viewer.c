#include "viewer.h"

#include <SDL.h>
#include <epoxy/gl.h>

#include "console/console.h"

#define FOV_OF_90_DEGREES_AT_16_BY_9 73.7398f
#define EYE_HEIGHT 50

bool bench_viewer_open(bench_viewer *viewer, fw_vfs *vfs, fw_jobs *jobs, fw_error *error) {
    *viewer = (bench_viewer){.console = fw_console_create(&(fw_console_desc){0}),
                             .scene = {.fov = FOV_OF_90_DEGREES_AT_16_BY_9}};
    if (SDL_Init(SDL_INIT_VIDEO) == 0) {
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
        SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
        SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
        SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
        SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
        viewer->window =
            SDL_CreateWindow("flywheel-bench", 0, 0, BENCH_VIEW_WIDTH, BENCH_VIEW_HEIGHT, SDL_WINDOW_OPENGL);
    }
    viewer->context = viewer->window ? SDL_GL_CreateContext(viewer->window) : NULL;
    if (!viewer->context) {
        return fw_fail(error, "cannot open a window: %s. Without a display, set SDL_VIDEODRIVER=offscreen",
                       SDL_GetError());
    }
    SDL_GL_SetSwapInterval(0);
    viewer->renderer =
        fw_renderer_create(&(fw_renderer_desc){.console = viewer->console, .vfs = vfs, .jobs = jobs}, error);
    return viewer->renderer != NULL;
}

bool bench_viewer_set_convars(bench_viewer *viewer, const bench_arguments *arguments, fw_error *error) {
    for (int i = 0; i + 1 < arguments->word_count; i++) {
        const char *word = arguments->words[i];
        if (word[0] == '+') {
            fw_convar *convar = fw_find_convar(viewer->console, word + 1);
            if (!convar || !fw_convar_set(convar, arguments->words[++i])) {
                return fw_fail(error, "cannot set '%s'", word + 1);
            }
        }
    }
    return true;
}

void bench_viewer_show(bench_viewer *viewer, const fw_level *level) {
    fw_renderer_set_level(viewer->renderer, level);
    viewer->models.count = 0;
    bool has_spawn = false;
    for (uint32_t i = 1; i < level->entities.count; i++) {
        const fw_level_entity *entity = &level->entities.items[i];
        const char *name = fw_level_value(level, entity, "classname", "");
        fw_pose pose = fw_level_entity_pose(level, entity);
        if (entity->model != FW_LEVEL_NONE && !fw_name_starts_with(name, "trigger_")) {
            // A mover's angles are the way that it goes.
            fw_array_push(&viewer->models, FW_MEM_CLIENT,
                          (fw_scene_model){entity->model, {.origin = pose.origin}, {255, 255, 255, 255}});
        } else if (!has_spawn && fw_name_starts_with(name, "info_player_")) {
            viewer->scene.eye = (fw_pose){fw_add(pose.origin, fw_v3(0, 0, EYE_HEIGHT)), pose.angles};
            has_spawn = true;
        }
    }
    viewer->scene.models = viewer->models.items;
    viewer->scene.model_count = viewer->models.count;
}

void bench_viewer_draw(bench_viewer *viewer) {
    SDL_PumpEvents();
    fw_renderer_stream(viewer->renderer, viewer->scene.time - viewer->drawn_time);
    viewer->drawn_time = viewer->scene.time;
    fw_renderer_draw(viewer->renderer, &viewer->scene, BENCH_VIEW_WIDTH, BENCH_VIEW_HEIGHT);
    SDL_GL_SwapWindow(viewer->window);
    glFinish();
}

void bench_viewer_close(bench_viewer *viewer) {
    fw_renderer_destroy(viewer->renderer);
    fw_array_free(&viewer->models);
    fw_console_destroy(viewer->console);
    if (viewer->context) {
        SDL_GL_DeleteContext(viewer->context);
    }
    if (viewer->window) {
        SDL_DestroyWindow(viewer->window);
    }
    SDL_Quit();
}
