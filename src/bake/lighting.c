#include "bake/lighting.h"

#include <inttypes.h>

#include "bake/solver.h"
#include "bake/stored.h"
#include "base/text.h"
#include "base/thread.h"
#include "flywheel/log.h"

typedef struct lit_level {
    fw_level level;
    fw_baked_light light;
} lit_level;

struct fw_lighting {
    fw_lighting_desc desc;
    fw_arena arena;
    fw_parts parts;
    fw_level pattern; // The level with lightmap coordinates, but no lightmaps
    lit_level *current, *previous;
    uint64_t key, colors;
    bool was_stored;

    fw_solver solver;
    fw_thread *thread;
    fw_flag done;
    fw_mutex mutex;
    fw_baked_light newest; // Under the mutex, which also guards `current` from the thread
};

static uint32_t page_height(const fw_charts *charts, uint32_t page) {
    uint32_t left = charts->rows - page * charts->side;
    return left < charts->side ? left : charts->side;
}

static void make_pattern(fw_lighting *self) {
    const fw_level *level = &self->parts.level;
    const fw_charts *charts = &self->solver.charts;
    fw_vertex *vertices = level->vertices.items;
    fw_surface *surfaces = level->surfaces.items;
    for (uint32_t i = 0; i < level->vertices.count; i++) {
        const uint8_t *shade = vertices[i].color;
        fw_store_light(fw_scale(fw_v3(shade[0], shade[1], shade[2]), level->light_scale / 255), vertices[i].color);
    }
    for (uint32_t i = 0; i < charts->all.count; i++) {
        const fw_chart *chart = &charts->all.items[i];
        fw_surface *surface = &surfaces[chart->surface];
        surface->lightmap = chart->y / charts->side;
        for (uint32_t vertex = surface->vertices.first; vertex < surface->vertices.first + surface->vertices.count;
             vertex++) {
            float *uv = vertices[vertex].lightmap_uv;
            uv[0] = ((float)chart->x + charts->places[vertex][0] + 0.5f) / (float)charts->side;
            uv[1] = ((float)(chart->y % charts->side) + charts->places[vertex][1] + 0.5f) /
                    (float)page_height(charts, surface->lightmap);
        }
    }
    self->pattern = fw_join_parts(&self->parts, self->desc.level, &self->arena);
    self->pattern.light_scale = FW_BAKED_LIGHT_SCALE;
}

static bool is_all_zeros(const uint8_t *bytes, size_t size) {
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static lit_level *make_lit_level(const fw_lighting *self, fw_baked_light light) {
    const fw_charts *charts = &self->solver.charts;
    lit_level *lit = FW_NEW(FW_MEM_BAKE, lit_level);
    *lit = (lit_level){self->pattern, light};
    memset(&lit->level.lightmaps, 0, sizeof lit->level.lightmaps);
    for (uint32_t page = 0; page * charts->side < charts->rows; page++) {
        const uint8_t *pixels = light.bytes + (size_t)3 * page * charts->side * charts->side;
        fw_array_push(&lit->level.lightmaps, FW_MEM_BAKE,
                      (fw_lightmap){charts->side, page_height(charts, page), pixels});
    }
    size_t texel_bytes = 3 * fw_charts_texel_count(charts);
    if (!is_all_zeros(light.bytes + texel_bytes, light.size - texel_bytes)) {
        lit->level.light_grid = self->solver.grid;
        lit->level.light_grid.probes = (const fw_light_probe *)(light.bytes + texel_bytes);
    }
    return lit;
}

static void free_lit_level(lit_level *lit) {
    if (lit) {
        fw_array_free(&lit->level.lightmaps);
        fw_free(lit->light.bytes);
        fw_free(lit);
    }
}

// As the level looks with no lighting.
static void paint_shade(const fw_lighting *self, fw_baked_light light) {
    const fw_charts *charts = &self->solver.charts;
    for (uint32_t i = 0; i < charts->all.count; i++) {
        const fw_chart *chart = &charts->all.items[i];
        fw_range vertices = self->parts.level.surfaces.items[chart->surface].vertices;
        uint8_t shade = self->pattern.vertices.items[vertices.first + vertices.count / 2].color[0];
        size_t corner = fw_chart_texel(charts, chart, 0, 0) - (size_t)FW_CHART_BORDER * (charts->side + 1);
        for (size_t y = 0; y < chart->height + 2 * FW_CHART_BORDER; y++) {
            memset(light.bytes + 3 * (corner + y * charts->side), shade,
                   (size_t)3 * (chart->width + 2 * FW_CHART_BORDER));
        }
    }
}

#define HASH_ARRAY(hash, items, count) fw_hash_file(hash, (const uint8_t *)(items), (count) * sizeof *(items))

static uint64_t hash_material(const fw_lighting *self, uint32_t index) {
    const fw_bake_material *material = &self->solver.materials[index];
    uint64_t hash = FW_HASH_START;
    for (const char *c = self->desc.level->materials.items[index].name; *c; c++) {
        hash = fw_hash_byte(hash, (uint8_t)fw_lower(*c));
    }
    const float facts[] = {material->is_scripted, material->is_sky, material->is_lit,
                           material->is_opaque,   material->glow,   material->light.sky_strength};
    return HASH_ARRAY(hash, facts, FW_COUNT(facts));
}

// Of the shapes that take or stop light. Triggers, clips and the alignment of textures are not among them.
static uint64_t hash_model(const fw_lighting *self, uint64_t hash, const fw_model *model, bool casts_shadows,
                           const uint64_t *materials) {
    const fw_level *level = &self->parts.level;
    for (uint32_t i = model->surfaces.first; i < model->surfaces.first + model->surfaces.count; i++) {
        const fw_surface *surface = &level->surfaces.items[i];
        hash = HASH_ARRAY(HASH_ARRAY(hash, &materials[surface->material], 1), &surface->light_hints, 1);
        hash = HASH_ARRAY(hash, level->indices.items + surface->indices.first, surface->indices.count);
        for (uint32_t vertex = surface->vertices.first; vertex < surface->vertices.first + surface->vertices.count;
             vertex++) {
            const fw_vec3 facts[] = {level->vertices.items[vertex].position, level->vertices.items[vertex].normal};
            hash = HASH_ARRAY(HASH_ARRAY(hash, facts, FW_COUNT(facts)), self->solver.charts.places + vertex, 1);
        }
    }
    for (uint32_t i = model->brushes.first; casts_shadows && i < model->brushes.first + model->brushes.count; i++) {
        const fw_brush *brush = &level->brushes.items[i];
        uint32_t count = fw_is_opaque_brush(level, brush, self->solver.materials) ? brush->sides.count : 0;
        for (uint32_t side = brush->sides.first; side < brush->sides.first + count; side++) {
            hash = HASH_ARRAY(hash, &level->brush_sides.items[side].plane, 1);
        }
    }
    return hash;
}

// Of all that the light depends on, but for the colours of images, which are slow to find.
static uint64_t hash_scene(const fw_lighting *self) {
    const fw_level *level = &self->parts.level;
    const fw_solver *solver = &self->solver;
    uint64_t *materials = FW_NEW_ARRAY(FW_MEM_BAKE, uint64_t, level->materials.count);
    for (uint32_t i = 0; i < level->materials.count; i++) {
        materials[i] = hash_material(self, i);
    }
    fw_vec3 *origins = FW_NEW_ARRAY(FW_MEM_BAKE, fw_vec3, level->models.count);
    bool *cast_shadows = FW_NEW_ARRAY(FW_MEM_BAKE, bool, level->models.count);
    fw_place_models(level, origins, cast_shadows);
    uint64_t hash = HASH_ARRAY(FW_HASH_START, &solver->lights.atmosphere, 1);
    hash = HASH_ARRAY(HASH_ARRAY(hash, &solver->grid.origin, 1), solver->grid.size, 3);
    for (uint32_t i = 0; i < solver->lights.all.count; i++) {
        hash = HASH_ARRAY(hash, &solver->lights.all.items[i], 1);
    }
    for (uint32_t i = 0; i < level->models.count; i++) {
        if (cast_shadows[i] || level->models.items[i].surfaces.count > 0) {
            hash =
                hash_model(self, HASH_ARRAY(hash, &origins[i], 1), &level->models.items[i], cast_shadows[i], materials);
        }
    }
    fw_free(materials);
    fw_free(origins);
    fw_free(cast_shadows);
    return hash;
}

static void cache_path(const fw_lighting *self, char path[FW_VFS_PATH_SIZE]) {
    fw_format(path, FW_VFS_PATH_SIZE, FW_BAKE_CACHE_FOLDER "/%016" PRIx64 ".light", self->key);
}

// The cache comes first: it has a file as well only if the textures differ from those that the mapper had.
static bool read_stored_light(fw_lighting *self, fw_baked_light light) {
    char paths[2][FW_VFS_PATH_SIZE];
    cache_path(self, paths[0]);
    fw_path_beside(self->desc.level, ".light", paths[1]);
    for (size_t i = 0; i < FW_COUNT(paths); i++) {
        fw_stored stored;
        if (!fw_read_stored(self->desc.vfs, paths[i], self->key, "baking the light again", &stored)) {
            continue;
        }
        bool fits = stored.payload.size == light.size;
        if (fits) {
            memcpy(light.bytes, stored.payload.data, light.size);
            self->colors = stored.colors;
        } else {
            fw_warn("%s: is damaged; baking the light again", paths[i]);
        }
        fw_free(stored.payload.data);
        if (fits) {
            return true;
        }
    }
    return false;
}

static bool write_light(fw_lighting *self, const char *path, fw_error *error) {
    // A copy, so that the frame never waits for the disk.
    fw_baked_light copy = fw_create_baked_light(&self->solver);
    fw_lock(&self->mutex);
    memcpy(copy.bytes, self->newest.bytes ? self->newest.bytes : self->current->light.bytes, copy.size);
    fw_unlock(&self->mutex);
    bool written =
        fw_write_stored(self->desc.vfs, path, &(fw_stored){self->key, self->colors, {copy.bytes, copy.size}}, error);
    fw_free(copy.bytes);
    return written;
}

static void write_cache(fw_lighting *self) {
    char path[FW_VFS_PATH_SIZE], os_path[FW_OS_PATH_SIZE];
    fw_error error;
    cache_path(self, path);
    if (self->desc.is_afresh || !fw_vfs_user_path(self->desc.vfs, path, os_path, &error)) {
        return;
    }
    if (!write_light(self, path, &error)) {
        fw_warn("%s; the light will be baked again next time", error.message);
    }
    fw_trim_bake_cache(self->desc.vfs, FW_BAKE_CACHE_BYTES);
}

static void take_light(void *user, fw_baked_light light) {
    fw_lighting *self = user;
    fw_lock(&self->mutex);
    fw_free(self->newest.bytes);
    self->newest = light;
    fw_unlock(&self->mutex);
}

static void bake(void *user) {
    fw_lighting *self = user;
    fw_solver *solver = &self->solver;
    int threads = self->desc.threads > 0 ? self->desc.threads : fw_os_core_count();
    solver->jobs = fw_jobs_start(threads - 1);
    uint64_t colors = fw_solver_measure_materials(solver);
    self->was_stored = solver->stage == FW_BAKE_CHECKING && colors == self->colors;
    self->colors = colors;
    if (!self->was_stored && !fw_solver_is_cancelled(solver)) {
        solver->stage = FW_BAKE_PREPARING;
        if (fw_solver_run(solver)) {
            write_cache(self);
        }
    }
    fw_jobs_stop(solver->jobs, FW_THREAD_STOP_SECONDS);
    solver->stage = FW_BAKE_DONE;
    fw_flag_raise(&self->done);
}

static void bake_in_background(void *user) {
    fw_thread_give_way();
    bake(user);
}

fw_lighting *fw_lighting_start(const fw_lighting_desc *desc) {
    const fw_level *level = desc->level;
    if (level->usual_texture_size == 0) {
        return NULL;
    }
    fw_lighting *self = FW_NEW(FW_MEM_BAKE, fw_lighting);
    self->desc = *desc;
    self->arena.tag = FW_MEM_BAKE;
    fw_solver *solver = &self->solver;
    solver->level = &self->parts.level;
    solver->vfs = desc->vfs;
    solver->eye = desc->eye;
    solver->publish = take_light;
    solver->user = self;
    solver->materials = fw_describe_bake_materials(level, desc->vfs, &self->arena);
    bool has_lights = fw_read_lights(&solver->lights, level, solver->materials);
    if (has_lights) {
        self->parts = fw_split_into_parts(level, FW_CHART_LIMIT, &self->arena);
    }
    if (!has_lights || !fw_lay_out_charts(&solver->charts, &self->parts, solver->materials)) {
        fw_lighting_stop(self);
        return NULL;
    }
    solver->grid = fw_plan_probes(level);
    make_pattern(self);
    self->key = hash_scene(self);
    fw_baked_light light = fw_create_baked_light(solver);
    if (desc->is_afresh || !read_stored_light(self, light)) {
        paint_shade(self, light);
        solver->stage = FW_BAKE_PREPARING;
    }
    self->current = make_lit_level(self, light);
    self->thread = fw_thread_start("bake", bake_in_background, self);
    if (!self->thread) {
        bake(self);
    }
    return self;
}

void fw_lighting_stop(fw_lighting *lighting) {
    if (!lighting) {
        return;
    }
    lighting->solver.is_cancelled = true;
    // It reads the level, which is about to be freed, so it cannot be abandoned.
    if (lighting->thread) {
        fw_thread_join(lighting->thread, INFINITY);
    }
    free_lit_level(lighting->current);
    free_lit_level(lighting->previous);
    fw_free(lighting->newest.bytes);
    fw_charts_free(&lighting->solver.charts);
    fw_array_free(&lighting->solver.lights.all);
    fw_arena_free(&lighting->arena);
    fw_free(lighting);
}

const fw_level *fw_lighting_level(const fw_lighting *lighting) {
    return &lighting->current->level;
}

bool fw_lighting_update(fw_lighting *lighting) {
    free_lit_level(lighting->previous);
    lighting->previous = NULL;
    fw_lock(&lighting->mutex);
    if (lighting->newest.bytes) {
        lighting->previous = lighting->current;
        lighting->current = make_lit_level(lighting, lighting->newest);
        lighting->newest = (fw_baked_light){0};
    }
    fw_unlock(&lighting->mutex);
    return lighting->previous != NULL;
}

fw_bake_progress fw_lighting_progress(const fw_lighting *lighting) {
    const fw_solver *solver = &lighting->solver;
    fw_bake_stage stage = (fw_bake_stage)solver->stage;
    float share = (float)solver->work_done / fw_max((float)solver->work_planned, 1);
    return (fw_bake_progress){
        stage, stage == FW_BAKE_DONE ? 1 : fw_min(share, 0.99f), stage == FW_BAKE_DONE && lighting->was_stored,
        (uint32_t)fw_charts_texel_count(&solver->charts), (uint32_t)fw_probe_count(&solver->grid)};
}

const char *fw_bake_stage_name(fw_bake_stage stage) {
    static const char *const names[] = {"checking", "preparing", "direct light", "bounces", "refining", "done"};
    return names[stage];
}

bool fw_lighting_wait(fw_lighting *lighting, double seconds) {
    return fw_flag_wait(&lighting->done, fw_os_time() + seconds);
}

bool fw_lighting_save(fw_lighting *lighting, char path[FW_VFS_PATH_SIZE], fw_error *error) {
    fw_path_beside(lighting->desc.level, ".light", path);
    return write_light(lighting, path, error);
}
