#include "formats/material_light.h"

#include "base/text.h"
#include "formats/material_library.h"
#include "formats/q3_shader.h"

#define UNKNOWN_REFLECTIVITY 0.3f
#define EMISSION_LIMIT 1e7

enum {
    ENOUGH_SIDE = 64,
    MOST_SAMPLES = 1 << 14,
    RAD_FILE_LIMIT = 4 << 20,
};

typedef struct image_mean {
    fw_vec3 color;
    float alpha;
} image_mean;

typedef struct measurer {
    fw_material_library library;
    float linear[256];
    fw_measure_options options;
    const fw_name_map *names;
    const fw_material_desc **scripts;
    fw_material_light *lights;
} measurer;

static bool measure_image(const measurer *self, const char *name, bool weighs_by_alpha, image_mean *mean) {
    char path[FW_VFS_PATH_SIZE];
    fw_picture picture;
    fw_error error;
    if (self->options.skips_images || (self->options.is_cancelled && *self->options.is_cancelled) ||
        !fw_library_find_image(&self->library, name, path) ||
        !fw_library_read_image(&self->library, path, ENOUGH_SIDE, &picture, &error)) {
        return false;
    }
    size_t count = (size_t)picture.image.width * picture.image.height, step = count / MOST_SAMPLES | 1;
    fw_vec3 sum = {0};
    float weights = 0, alphas = 0, samples = 0;
    for (size_t i = 0; i < count; i += step) {
        const uint8_t *pixel = picture.image.pixels + 4 * i;
        float alpha = (float)pixel[3] / 255, weight = weighs_by_alpha ? alpha : 1;
        sum = fw_add_scaled(sum, fw_v3(self->linear[pixel[0]], self->linear[pixel[1]], self->linear[pixel[2]]), weight);
        weights += weight;
        alphas += alpha;
        samples++;
    }
    fw_free(picture.image.pixels);
    *mean = (image_mean){fw_scale(sum, weights > 0 ? 1 / weights : 0), alphas / samples};
    return true;
}

static float strongest(fw_vec3 color) {
    return fw_max(fw_max(color.x, color.y), color.z);
}

static fw_vec3 at_strength(fw_vec3 color, float strength) {
    return fw_scale(strongest(color) > 1e-6f ? fw_scale(color, 1 / strongest(color)) : fw_v3(1, 1, 1), strength);
}

static float linear_of(const measurer *self, float shown) {
    return self->linear[(int)(fw_clamp(shown, 0, 1) * 255)];
}

// The first with an image of its own, past any lightmap and reflection.
static const fw_layer *main_layer(const fw_material_desc *desc) {
    for (uint32_t i = 0; i < desc->layer_count; i++) {
        if (desc->layers[i].frame_count > 0 && desc->layers[i].uv_source == FW_UV_FROM_VERTEX) {
            return &desc->layers[i];
        }
    }
    return desc->layers;
}

static void measure_layers(const measurer *self, const fw_material_desc *desc, fw_material_light *light) {
    const fw_layer *first = desc->layers, *layer = main_layer(desc);
    bool is_see_through = first->alpha_test != FW_KEEP_ALL || (first->is_blended && !first->is_lightmap);
    image_mean mean = {layer->frame_count || layer->is_lightmap ? light->color : fw_v3(1, 1, 1), 1};
    if (layer->frame_count > 0) {
        measure_image(self, layer->frames[0], is_see_through, &mean);
    }
    light->color = mean.color;
    if (layer->tint.source == FW_SHADE_CONSTANT) {
        const float *tint = layer->tint.values;
        light->color = fw_v3(mean.color.x * linear_of(self, tint[0]), mean.color.y * linear_of(self, tint[1]),
                             mean.color.z * linear_of(self, tint[2]));
    }
    if (is_see_through) {
        float opacity = first->opacity.source == FW_SHADE_CONSTANT ? fw_clamp(first->opacity.values[0], 0, 1) : 1;
        light->passes_light = true;
        light->opacity = first->is_blended && first->behind_factor.alpha == 0 ? 0 : mean.alpha * opacity;
    }
}

static fw_material_light measure(const measurer *self, const fw_material *material, const fw_material_desc *desc) {
    fw_material_light light = {fw_scale(fw_v3(1, 1, 1), UNKNOWN_REFLECTIVITY), .opacity = 1};
    if (material->width) {
        light.color = material->reflectivity;
    }
    if (material->surface_flags & FW_SURFACE_NO_DRAW) {
        return light;
    }
    fw_arena arena = {.tag = FW_MEM_IMAGES};
    fw_error error;
    image_mean mean;
    desc = desc ? desc : fw_library_describe(&self->library, material, &arena, &error);
    if (!desc) {
        light.color = measure_image(self, material->name, false, &mean) ? mean.color : light.color;
    } else if (desc->layer_count > 0) {
        measure_layers(self, desc, &light);
    }
    if (desc) {
        bool is_unseen = desc->is_hidden || (desc->layer_count == 0 && desc->fog_distance > 0);
        light.passes_light |= is_unseen;
        light.opacity = is_unseen ? 0 : light.opacity;
        bool has_own_color =
            desc->emission > 0 && desc->emission_image && measure_image(self, desc->emission_image, false, &mean);
        light.emission = at_strength(has_own_color ? mean.color : light.color, desc->emission);
    }
    fw_arena_free(&arena);
    return light;
}

// "lights/white001 250 240 205 100". With no fourth number, the colour's own size is its strength.
static void read_rad_line(const measurer *self, const char *line, const fw_name_map *names, fw_material_light *lights) {
    line = fw_skip_space(line);
    line += fw_name_starts_with(line, "ldr:") ? strlen("ldr:") : 0;
    size_t length = strcspn(line, " \t");
    char name[FW_VFS_PATH_SIZE];
    fw_format(name, sizeof name, "textures/%.*s", (int)length, line);
    for (char *at = name; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    float values[4];
    int count = 0;
    double value = 0;
    for (line += length; count < 4 && (line = fw_scan_number(line, &value)); count++) {
        values[count] = (float)fmax(fmin(value, EMISSION_LIMIT), 0);
    }
    uint32_t index = 0;
    if (count >= 3 && fw_name_map_get(names, name, &index)) {
        float most = fw_max(strongest(fw_v3(values[0], values[1], values[2])), 1);
        fw_vec3 color = fw_v3(linear_of(self, values[0] / most), linear_of(self, values[1] / most),
                              linear_of(self, values[2] / most));
        lights[index].emission = fw_scale(color, count == 4 ? values[3] * fw_min(most / 255, 1) : most);
    }
}

static void read_rad_file(const measurer *self, const char *path, const fw_name_map *names, fw_material_light *lights) {
    fw_bytes text;
    fw_error error;
    if (!fw_vfs_read_text(self->library.vfs, path, RAD_FILE_LIMIT, &text, &error)) {
        return;
    }
    char *rest = NULL;
    for (char *line = strtok_r((char *)text.data, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        read_rad_line(self, line, names, lights);
    }
    fw_free(text.data);
}

static void measure_one(void *user, uint32_t index) {
    const measurer *self = user;
    const fw_material *material = &self->library.level->materials.items[index];
    uint32_t place = index;
    fw_name_map_get(self->names, material->name, &place);
    const fw_material_desc *script = self->scripts[place];
    fw_material_light *light = &self->lights[index];
    *light = measure(self, material, script);
    if (script) {
        light->is_scripted = light->ignores_light = true;
        light->is_sky = script->is_sky;
        light->script = script->light;
        for (uint32_t i = 0; i < script->layer_count; i++) {
            light->ignores_light &= !script->layers[i].is_lightmap;
        }
    }
}

fw_material_light *fw_measure_materials(fw_vfs *vfs, const fw_level *level) {
    return fw_measure_materials_with(vfs, level, &(fw_measure_options){0});
}

fw_material_light *fw_measure_materials_with(fw_vfs *vfs, const fw_level *level, const fw_measure_options *options) {
    measurer self = {.options = *options};
    fw_open_material_library(&self.library, vfs, level);
    for (int i = 0; i < 256; i++) {
        self.linear[i] = powf((float)i / 255, FW_IMAGE_GAMMA);
    }
    uint32_t count = level->materials.count;
    fw_arena arena = {.tag = FW_MEM_IMAGES};
    fw_name_map names = {.tag = FW_MEM_IMAGES};
    for (uint32_t i = 0; i < count; i++) {
        fw_name_map_set(&names, level->materials.items[i].name, i);
    }
    const fw_material_desc **scripts = fw_arena_alloc(&arena, count * sizeof *scripts);
    fw_load_q3_shaders(vfs, &(fw_shader_search){.wanted = &names, .found = scripts, .arena = &arena});

    fw_material_light *lights = FW_NEW_ARRAY(FW_MEM_LEVEL, fw_material_light, count);
    self.names = &names;
    self.scripts = scripts;
    self.lights = lights;
    fw_job_group group = {0};
    fw_jobs_submit(options->jobs, &group, measure_one, &self, count);
    fw_jobs_wait(options->jobs, &group);
    char own_path[FW_VFS_PATH_SIZE];
    const char *dot = strrchr(level->path, '.');
    fw_format(own_path, sizeof own_path, "%.*s.rad", (int)(dot ? dot - level->path : 0), level->path);
    read_rad_file(&self, "lights.rad", &names, lights);
    read_rad_file(&self, own_path, &names, lights);

    fw_name_map_free(&names);
    fw_arena_free(&arena);
    fw_close_material_library(&self.library);
    return lights;
}
