#include "render/renderer.h"

#include <cglm/mat4.h>
#include <epoxy/gl.h>

#include "level/sections.h"
#include "level/sky_room.h"
#include "render/boxes.h"
#include "render/draw_list.h"
#include "render/effects.h"
#include "render/overlay.h"
#include "render/props.h"
#include "render/target.h"

// The share of the depth buffer's range that a level keeps if it has a 3D sky, which gets the rest.
#define LEVEL_DEPTHS 0.75
// View models keep the nearest of it, in which nothing else lies but what all but touches the near plane.
#define VIEW_MODEL_DEPTHS (1.0 / 64)

// One view of the level, and what it shows.
typedef struct vista {
    fw_view view;
    fw_draw_list list;
    GLuint index_buffer;
} vista;

struct fw_renderer {
    fw_renderer_desc desc;
    fw_render_convars convars;
    fw_gpu_limits limits;
    fw_painter painter;
    fw_render_target target;
    fw_box_batch boxes;
    fw_prop_renderer props;
    fw_effect_renderer effects;
    fw_overlay overlay;
    fw_render_world *world;
    vista main, sky_room;
    int width, height;
};

fw_renderer *fw_renderer_create(const fw_renderer_desc *desc, fw_error *error) {
    int version = epoxy_gl_version();
    if (!epoxy_is_desktop_gl() || version < 33) {
        fw_error_set(error, "OpenGL 3.3 is needed, and the graphics driver offers %d.%d", version / 10, version % 10);
        return NULL;
    }
    fw_renderer_add_convars(desc->console);
    fw_renderer *renderer = fw_alloc_aligned(FW_MEM_RENDER, sizeof *renderer);
    renderer->desc = *desc;
    renderer->convars = fw_find_render_convars(desc->console);
    renderer->limits = fw_query_gpu_limits();
    renderer->props.models.vfs = desc->vfs;
    renderer->props.models.jobs = desc->jobs;
    renderer->props.models.side_limit = (uint32_t)renderer->limits.texture_side;
    glGenBuffers(1, &renderer->main.index_buffer);
    glGenBuffers(1, &renderer->sky_room.index_buffer);
    if (!fw_painter_init(&renderer->painter, &renderer->limits, error) ||
        !fw_render_target_init(&renderer->target, &renderer->limits, error)) {
        fw_renderer_destroy(renderer);
        return NULL;
    }
    return renderer;
}

void fw_renderer_destroy(fw_renderer *renderer) {
    if (!renderer) {
        return;
    }
    fw_render_world_destroy(renderer->world);
    fw_draw_list_free(&renderer->main.list);
    fw_draw_list_free(&renderer->sky_room.list);
    fw_box_batch_free(&renderer->boxes);
    fw_prop_renderer_free(&renderer->props);
    fw_effect_renderer_free(&renderer->effects);
    fw_overlay_free(&renderer->overlay);
    fw_render_target_free(&renderer->target);
    fw_painter_free(&renderer->painter);
    glDeleteBuffers(1, &renderer->main.index_buffer);
    glDeleteBuffers(1, &renderer->sky_room.index_buffer);
    fw_free(renderer);
}

// Drivers compile at the first draw. Doing that here puts it beside the workers' decoding.
static void warm_up(fw_renderer *renderer) {
    fw_render_settings settings = fw_read_render_settings(&renderer->convars, &renderer->limits);
    fw_painter_begin(&renderer->painter, &settings, 0);
    fw_overlay_warm_up(&renderer->overlay, &renderer->painter);
    fw_painter_end(&renderer->painter);
}

void fw_renderer_set_level(fw_renderer *renderer, const fw_level *level) {
    fw_render_world_destroy(renderer->world);
    fw_prop_renderer_clear(&renderer->props);
    fw_effect_images_clear(&renderer->effects.images);
    renderer->world = NULL;
    if (!level) {
        return;
    }
    float distance = fw_read_render_settings(&renderer->convars, &renderer->limits).stream_distance;
    renderer->world = fw_render_world_start(level, renderer->desc.vfs, renderer->desc.jobs,
                                            (uint32_t)renderer->limits.texture_side, distance);
    fw_draw_list_reset(&renderer->main.list, renderer->world);
    if (level->sky_room.scale > 0) {
        fw_draw_list_reset(&renderer->sky_room.list, renderer->world);
    }
    warm_up(renderer);
    fw_render_world_finish(renderer->world);
}

void fw_renderer_stream(fw_renderer *renderer, double seconds) {
    if (renderer->world) {
        fw_stream_settings settings = fw_read_stream_settings(&renderer->convars);
        fw_streamer_work(renderer->world->streamer, &settings, seconds);
    }
}

void fw_renderer_relight(fw_renderer *renderer, const fw_level *newer, const uint32_t *sections, uint32_t count) {
    fw_streamer_switch_level(renderer->world->streamer, newer);
    renderer->world->level = newer;
    for (uint32_t i = 0; i < renderer->props.list.slots.count; i++) {
        renderer->props.list.slots.items[i].has_instance = false;
    }
    for (uint32_t i = 0; i < count; i++) {
        fw_streamer_rebuild(renderer->world->streamer, sections ? sections[i] : i);
    }
}

fw_stream_report fw_renderer_stream_report(const fw_renderer *renderer) {
    return renderer->world ? fw_render_world_report(renderer->world) : (fw_stream_report){0};
}

fw_section_state fw_renderer_section_state(const fw_renderer *renderer, uint32_t section) {
    return fw_streamer_state(renderer->world->streamer, section);
}

static fw_fog describe_fog(const fw_render_world *world, uint32_t index, const fw_scene_model *model) {
    const fw_fog_volume *volume = &world->level->fogs.items[index];
    const fw_material_desc *desc = world->looks[volume->material].desc;
    // Without an open side, every point is at the same depth in it.
    fw_plane surface = volume->has_surface ? volume->surface : (fw_plane){.distance = 1};
    return (fw_fog){desc->fog_color, desc->fog_distance, model ? fw_plane_from_model(surface, model->pose) : surface};
}

static void draw_batch(fw_renderer *renderer, const vista *seen, const fw_scene *scene, const fw_batch *batch) {
    const fw_render_world *world = renderer->world;
    const fw_look *look = &world->looks[batch->material];
    const fw_scene_model *model = batch->instance == FW_LEVEL_NONE ? NULL : &scene->models[batch->instance];
    fw_view view = model ? fw_view_from_model(&seen->view, model->pose) : seen->view;
    bool has_fog = batch->fog != FW_LEVEL_NONE;
    fw_fog fog = has_fog ? describe_fog(world, batch->fog, model) : (fw_fog){0};
    fw_light_inputs lights;
    fw_stroke stroke = {.view = &view,
                        .lights = fw_fill_light_inputs(&lights, &seen->list.lights, batch->lights, &seen->view, model),
                        .mesh = &world->banks.all.items[batch->bank].mesh,
                        .range = batch->indices,
                        .index_buffer = seen->index_buffer,
                        .atlas = world->banks.all.items[batch->bank].atlas,
                        .look = look,
                        .tint = model ? model->color : NULL,
                        .fog = has_fog && batch->phase == FW_PHASE_BLENDED ? &fog : NULL};
    uint32_t end = batch->phase == FW_PHASE_OPAQUE ? 1 : look->is_sky ? 0 : look->pass_count;
    for (uint32_t pass = batch->phase == FW_PHASE_LAYERS ? 1 : 0; pass < end; pass++) {
        fw_paint(&renderer->painter, &stroke, &look->passes[pass]);
    }
    if (has_fog && (batch->phase == FW_PHASE_LAYERS || batch->phase == FW_PHASE_SKY_FOG)) {
        stroke.fog = &fog;
        fw_paint_fog(&renderer->painter, &stroke);
    }
}

static void list_surfaces(fw_renderer *renderer, vista *seen, const fw_scene *scene) {
    fw_draw_list *list = &seen->list;
    fw_draw_list_build(list, renderer->world, scene, &seen->view);
    renderer->painter.stats.surfaces += list->surface_count;
    glBindBuffer(GL_COPY_WRITE_BUFFER, seen->index_buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)(list->indices.count * sizeof(uint32_t)), list->indices.items,
                 GL_STREAM_DRAW);
}

static void list_props(fw_renderer *renderer, const vista *seen, const fw_scene *scene) {
    fw_prop_list_build(&renderer->props.list, &renderer->props.models, renderer->world->level, scene, &seen->view,
                       seen->list.cluster);
    fw_painter_forget(&renderer->painter); // It may have loaded models
    fw_upload_props(&renderer->props);
}

static void draw_phases(fw_renderer *renderer, const vista *seen, const fw_scene *scene, fw_draw_phase first,
                        fw_draw_phase last) {
    for (uint32_t i = 0; i < seen->list.batches.count; i++) {
        const fw_batch *batch = &seen->list.batches.items[i];
        if (batch->phase >= first && batch->phase <= last) {
            draw_batch(renderer, seen, scene, batch);
        }
    }
}

static void draw_opaque(fw_renderer *renderer, const vista *seen, const fw_scene *scene) {
    fw_draw_opaque_props(&renderer->props, &renderer->painter, &seen->view);
    draw_phases(renderer, seen, scene, FW_PHASE_OPAQUE, FW_PHASE_OPAQUE);
}

static void draw_blended(fw_renderer *renderer, const vista *seen, const fw_scene *scene) {
    draw_phases(renderer, seen, scene, FW_PHASE_SKY_FOG, FW_PHASE_BLENDED);
    fw_draw_blended_props(&renderer->props, &renderer->painter, &seen->view);
}

static void fill_background(fw_renderer *renderer, double level_depths) {
    fw_render_target_fill(&renderer->target);
    fw_painter_forget(&renderer->painter);
    glDepthRange(0, level_depths);
}

static void draw_sky(fw_renderer *renderer, const fw_render_settings *settings) {
    fw_haze haze = renderer->painter.haze;
    renderer->painter.haze = (fw_haze){0};
    if (!settings->wireframe) {
        fw_sky_draw(&renderer->world->sky, &renderer->painter, &renderer->main.view, renderer->main.list.sky);
    }
    renderer->painter.haze = haze;
}

// It lies behind the whole level in the depth buffer, so only the pixels that are left are shaded.
static void draw_sky_room(fw_renderer *renderer, const fw_scene *scene, const fw_render_settings *settings) {
    const fw_sky_room *room = &renderer->world->level->sky_room;
    vista *seen = &renderer->sky_room;
    fw_draw_list_aim(&seen->list, renderer->world, &(fw_view){.eye = room->origin}, settings);
    fw_pose eye = {fw_add_scaled(room->origin, scene->eye.origin, 1 / room->scale), scene->eye.angles};
    seen->view = fw_make_view(eye, scene->fov, renderer->width, renderer->height);
    seen->view.sky_room = &room->bounds;
    seen->view.is_of_sky_room = true;
    renderer->painter.haze = room->haze;
    renderer->painter.haze.start /= room->scale;
    renderer->painter.haze.end /= room->scale;
    glDepthRange(LEVEL_DEPTHS, 1);
    list_surfaces(renderer, seen, scene);
    list_props(renderer, seen, scene);
    draw_opaque(renderer, seen, scene);
    draw_phases(renderer, seen, scene, FW_PHASE_LAYERS, FW_PHASE_LAYERS);
    draw_sky(renderer, settings);
    draw_blended(renderer, seen, scene);
    glDepthRange(0, LEVEL_DEPTHS);
    renderer->painter.haze = scene->haze;
    list_props(renderer, &renderer->main, scene);
}

static void draw_view_models(fw_renderer *renderer, const fw_scene *scene, double level_depths, bool blends) {
    if (scene->view_model_fov > 0) {
        fw_view view = fw_make_view(scene->eye, scene->view_model_fov, renderer->width, renderer->height);
        glDepthRange(0, VIEW_MODEL_DEPTHS);
        fw_draw_view_models(&renderer->props, &renderer->painter, &view, blends);
        if (blends) {
            fw_draw_view_model_sprites(&renderer->effects,
                                       &(fw_effect_frame){&renderer->painter, renderer->world, scene->effects, &view});
        }
        glDepthRange(0, level_depths);
    }
}

static void draw_world(fw_renderer *renderer, const fw_scene *scene, const fw_render_settings *settings) {
    const fw_level *level = renderer->world->level;
    vista *seen = &renderer->main;
    fw_streamer_look(renderer->world->streamer, fw_draw_list_aim(&seen->list, renderer->world, &seen->view, settings));
    bool has_sky_room = level->sky_room.scale > 0 && !fw_is_in_sky_room(level, seen->view.eye);
    double level_depths = has_sky_room ? LEVEL_DEPTHS : 1;
    if (has_sky_room) {
        glDepthRange(0, LEVEL_DEPTHS);
        seen->view.sky_room = fw_level_has_visibility(level) ? NULL : &level->sky_room.bounds;
    }
    renderer->painter.haze = scene->haze;
    list_surfaces(renderer, seen, scene);
    glPolygonMode(GL_FRONT_AND_BACK, settings->wireframe ? GL_LINE : GL_FILL);
    fw_box_batch_draw(&renderer->boxes, &renderer->painter, scene, &seen->view);
    list_props(renderer, seen, scene);
    draw_view_models(renderer, scene, level_depths, false);
    draw_opaque(renderer, seen, scene);
    fill_background(renderer, level_depths);
    draw_phases(renderer, seen, scene, FW_PHASE_LAYERS, FW_PHASE_LAYERS);
    if (seen->list.sky) {
        has_sky_room ? draw_sky_room(renderer, scene, settings) : draw_sky(renderer, settings);
    }
    fw_effect_frame effects = {&renderer->painter, renderer->world, scene->effects, &seen->view};
    fw_draw_decals(&renderer->effects, &effects);
    draw_blended(renderer, seen, scene);
    fw_draw_sprites(&renderer->effects, &effects);
    draw_view_models(renderer, scene, level_depths, true);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    renderer->painter.haze = (fw_haze){0};
}

void fw_renderer_draw(fw_renderer *renderer, const fw_scene *scene, int width, int height) {
    if (width < 1 || height < 1) {
        return;
    }
    fw_render_settings settings = fw_read_render_settings(&renderer->convars, &renderer->limits);
    renderer->main.view = fw_make_view(scene->eye, scene->fov, width, height);
    renderer->width = width;
    renderer->height = height;
    fw_render_target_begin(&renderer->target, &settings, width, height);
    fw_painter_begin(&renderer->painter, &settings, scene->time);
    if (renderer->world) {
        draw_world(renderer, scene, &settings);
    } else {
        fill_background(renderer, 1);
    }
    fw_overlay_draw(&renderer->overlay, &renderer->painter, scene, &renderer->main.view);
    glDepthRange(0, 1);
    fw_painter_end(&renderer->painter);
    fw_render_target_end(&renderer->target, &settings);
}

fw_render_stats fw_renderer_stats(const fw_renderer *renderer) {
    return renderer->painter.stats;
}

bool fw_renderer_project(const fw_renderer *renderer, fw_vec3 point, float *x, float *y) {
    fw_view view = renderer->main.view;
    vec4 clip;
    glm_mat4_mulv(view.to_clip, (vec4){point.x, point.y, point.z, 1}, clip);
    if (!(clip[3] > 0)) {
        return false;
    }
    *x = (1 + clip[0] / clip[3]) / 2 * (float)renderer->width;
    *y = (1 - clip[1] / clip[3]) / 2 * (float)renderer->height;
    return true;
}

fw_bytes fw_renderer_screenshot(int width, int height) {
    size_t row_size = (size_t)width * 3;
    uint8_t *rows = fw_alloc(FW_MEM_IMAGES, row_size * (size_t)height);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, rows);
    // OpenGL gives the bottom row first.
    for (int y = 0; y < height / 2; y++) {
        uint8_t *upper = rows + row_size * (size_t)y, *lower = rows + row_size * (size_t)(height - 1 - y);
        for (size_t i = 0; i < row_size; i++) {
            uint8_t kept = upper[i];
            upper[i] = lower[i];
            lower[i] = kept;
        }
    }
    fw_bytes file = fw_encode_png(rows, (uint32_t)width, (uint32_t)height);
    fw_free(rows);
    return file;
}
