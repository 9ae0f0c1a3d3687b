#include "render/prop_models.h"

#include <epoxy/gl.h>

#include "base/text.h"
#include "formats/generated_images.h"
#include "formats/image_file.h"
#include "formats/q3_shader.h"
#include "render/textures.h"

#define STAND_IN_PATH "/" // No file has an absolute path
#define DECODED_BYTES_LIMIT ((size_t)2 << 30)

void fw_prop_models_want(fw_prop_models *models, const fw_model_data *data) {
    while (models->by_number.count <= data->number) {
        fw_array_push(&models->by_number, FW_MEM_RENDER, (fw_prop_model){0});
    }
    if (!models->by_number.items[data->number].data) {
        models->by_number.items[data->number].data = data;
        fw_array_push(&models->waiting, FW_MEM_RENDER, data->number);
    }
}

static uint32_t want_image(fw_prop_models *models, const char *name, const fw_model_material *holder) {
    char found[FW_VFS_PATH_SIZE];
    const char *path = !holder && *name && fw_find_image_file(models->vfs, name, found) ? found : name;
    uint32_t index = models->images.count;
    if (!fw_name_map_get(&models->images_by_path, path, &index)) {
        path = fw_arena_strdup(&models->paths, path);
        fw_name_map_set(&models->images_by_path, path, index);
        fw_array_push(&models->images, FW_MEM_RENDER, (fw_prop_image){.path = path, .holder = holder});
    }
    return index;
}

static bool read_image(fw_prop_models *models, fw_prop_image *image, fw_error *error) {
    const fw_model_material *holder = image->holder;
    if (atomic_load(&models->decoded_bytes) >= DECODED_BYTES_LIMIT) {
        return fw_fail(error, "%s: the models' textures are over the limit of %zu MiB", image->path,
                       DECODED_BYTES_LIMIT >> 20);
    }
    if (holder) {
        return fw_decode_image(image->path, holder->embedded, holder->embedded_size, &image->decoded, error);
    }
    fw_picture picture;
    bool is_read = fw_read_image_file(models->vfs, image->path, 0, &picture, error);
    image->decoded = picture.image;
    return is_read;
}

static void decode_image(void *user, uint32_t index) {
    fw_prop_models *models = user;
    fw_prop_image *image = &models->images.items[models->first_new_image + index];
    fw_error error;
    if (!*image->path) {
        image->decoded = fw_generate_checker_image();
    } else if (strcmp(image->path, STAND_IN_PATH) == 0) {
        image->decoded = fw_generate_grid_image("textures/dev/grey");
    } else if (!read_image(models, image, &error)) {
        fw_warn("a checker stands in for a model's texture: %s", error.message);
        image->decoded = fw_generate_checker_image();
    }
    atomic_fetch_add(&models->decoded_bytes, (size_t)image->decoded.width * image->decoded.height * 4);
    fw_image_add_mipmaps(&image->decoded, UINT32_MAX);
}

// A script's name has no extension. The result is in `arena`.
static const char *script_name(fw_arena *arena, const char *image) {
    char *name = fw_arena_strdup(arena, image), *dot = strrchr(name, '.');
    for (char *at = name; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    if (dot && !strchr(dot, '/')) {
        *dot = 0;
    }
    return name;
}

// The first that is painted on the surface, or else the first that has an image.
static const fw_layer *main_layer(const fw_material_desc *desc) {
    const fw_layer *best = NULL;
    for (uint32_t i = desc->layer_count; i-- > 0;) {
        const fw_layer *layer = &desc->layers[i];
        if (layer->frame_count > 0 &&
            (!best || layer->uv_source == FW_UV_FROM_VERTEX || best->uv_source != FW_UV_FROM_VERTEX)) {
            best = layer;
        }
    }
    return best;
}

static void follow_script(fw_prop_models *models, const fw_material_desc *desc, fw_prop_look *look) {
    const fw_layer *layer = main_layer(desc);
    if (!layer || desc->is_hidden) {
        look->indices.count = 0;
        return;
    }
    const fw_layer *first = &desc->layers[0];
    look->image = want_image(models, layer->frames[0], NULL);
    look->sides = desc->sides;
    look->is_mirror = layer->uv_source == FW_UV_FROM_REFLECTION;
    look->alpha_cutoff = first->alpha_test == FW_KEEP_FROM_HALF    ? 0.5f
                         : first->alpha_test == FW_KEEP_ABOVE_ZERO ? 0.5f / 255
                                                                   : 0;
    look->is_blended = first->is_blended && !first->writes_depth && !first->is_lightmap;
    look->is_added = look->is_blended && first->behind_factor.alpha == 0;
    look->is_lit = !look->is_added;
}

static fw_prop_look look_of(const fw_model_mesh *mesh, const fw_model_material *material) {
    fw_prop_look look = {mesh->indices,
                         FW_LEVEL_NONE,
                         .alpha_cutoff = material->alpha_mode == FW_ALPHA_TESTED ? material->alpha_cutoff : 0,
                         .sides = material->is_two_sided ? FW_SIDES_BOTH : FW_SIDES_FRONT,
                         .is_blended = material->alpha_mode == FW_ALPHA_BLENDED,
                         .is_added = material->is_added,
                         .is_lit = !material->is_unlit};
    look.indices.count = material->is_hidden ? 0 : look.indices.count;
    memcpy(look.color, material->color, sizeof look.color);
    return look;
}

static void make_looks(fw_prop_models *models, fw_prop_model *model, const fw_shader_search *scripts) {
    const fw_model_data *data = model->data;
    model->look_count = data->meshes.count;
    model->looks = FW_NEW_ARRAY(FW_MEM_RENDER, fw_prop_look, model->look_count);
    for (uint32_t i = 0; i < model->look_count; i++) {
        const fw_model_material *material = &data->materials.items[data->meshes.items[i].material];
        fw_prop_look *look = &model->looks[i];
        *look = look_of(&data->meshes.items[i], material);
        uint32_t place = 0;
        if (material->image && material->may_be_shader &&
            fw_name_map_get(scripts->wanted, script_name(scripts->arena, material->image), &place) &&
            scripts->found[place]) {
            follow_script(models, scripts->found[place], look);
        } else if (material->is_missing) {
            look->image = want_image(models, STAND_IN_PATH, NULL);
        } else if (material->image) {
            look->image = want_image(models, material->image, material->embedded ? material : NULL);
        }
        model->has_team |= material->is_team;
        model->has_blended |= look->is_blended;
        model->has_opaque |= !look->is_blended;
    }
}

static void make_all_looks(fw_prop_models *models) {
    fw_arena arena = {.tag = FW_MEM_RENDER};
    fw_name_map wanted = {.tag = FW_MEM_RENDER};
    uint32_t count = 0;
    for (uint32_t i = 0; i < models->waiting.count; i++) {
        const fw_model_data *data = models->by_number.items[models->waiting.items[i]].data;
        for (uint32_t j = 0; j < data->materials.count; j++) {
            const fw_model_material *material = &data->materials.items[j];
            if (material->image && material->may_be_shader) {
                fw_name_map_set(&wanted, script_name(&arena, material->image), count++);
            }
        }
    }
    fw_shader_search scripts = {&wanted, fw_arena_alloc(&arena, (count + 1) * sizeof *scripts.found), &arena};
    if (count > 0) {
        fw_load_q3_shaders(models->vfs, &scripts);
    }
    for (uint32_t i = 0; i < models->waiting.count; i++) {
        make_looks(models, &models->by_number.items[models->waiting.items[i]], &scripts);
    }
    fw_name_map_free(&wanted);
    fw_arena_free(&arena);
}

static void warn_of_missing_materials(fw_prop_models *models) {
    fw_name_map names = {.tag = FW_MEM_RENDER};
    char first[FW_VFS_PATH_SIZE] = "";
    for (uint32_t i = 0; i < models->waiting.count; i++) {
        const fw_model_data *data = models->by_number.items[models->waiting.items[i]].data;
        for (uint32_t j = 0; j < data->materials.count; j++) {
            const char *name = data->materials.items[j].image;
            if (data->materials.items[j].is_missing) {
                fw_name_map_set(&names, name, 0);
                if (!*first) {
                    fw_format(first, sizeof first, "%.*s", (int)fw_image_file_name_length(name), name);
                }
            }
        }
    }
    if (names.count > 0 && !models->has_warned_of_missing) {
        models->has_warned_of_missing = true;
        fw_make_printable(first);
        fw_warn("a grid stands in for the missing materials of models: %u so far, such as %s", names.count, first);
    }
    fw_name_map_free(&names);
}

void fw_prop_models_load(fw_prop_models *models) {
    if (models->waiting.count == 0) {
        return;
    }
    models->paths.tag = models->images_by_path.tag = FW_MEM_RENDER;
    models->first_new_image = models->images.count;
    make_all_looks(models);
    warn_of_missing_materials(models);
    fw_job_group decoding = {0};
    fw_jobs_submit(models->jobs, &decoding, decode_image, models, models->images.count - models->first_new_image);
    for (uint32_t i = 0; i < models->waiting.count; i++) {
        fw_upload_prop_mesh(&models->by_number.items[models->waiting.items[i]]);
    }
    models->waiting.count = 0;
    fw_jobs_wait(models->jobs, &decoding);
    for (uint32_t i = models->first_new_image; i < models->images.count; i++) {
        fw_prop_image *image = &models->images.items[i];
        image->handle = fw_upload_image(&image->decoded, models->side_limit);
        fw_free(image->decoded.pixels);
        image->decoded = (fw_image){0};
    }
}

void fw_prop_models_clear(fw_prop_models *models) {
    for (uint32_t i = 0; i < models->by_number.count; i++) {
        fw_prop_model *model = &models->by_number.items[i];
        glDeleteVertexArrays(1, &model->vertex_array);
        glDeleteBuffers(1, &model->vertices);
        glDeleteBuffers(1, &model->paints);
        glDeleteBuffers(1, &model->indices);
        fw_free(model->looks);
        fw_array_free(&model->in_view);
    }
    for (uint32_t i = 0; i < models->images.count; i++) {
        glDeleteTextures(1, &models->images.items[i].handle);
    }
    fw_array_free(&models->by_number);
    fw_array_free(&models->waiting);
    fw_array_free(&models->images);
    fw_name_map_free(&models->images_by_path);
    fw_arena_free(&models->paths);
    atomic_store(&models->decoded_bytes, 0);
    models->has_warned_of_missing = false;
}
