#include "models/cache.h"

#include "base/name_map.h"
#include "base/text.h"
#include "base/thread.h"

typedef struct entry {
    fw_model_data *model; // NULL if it failed
    bool is_reported;
    bool is_left_out;
} entry;

struct fw_model_cache {
    fw_vfs *vfs;
    fw_mutex mutex;
    fw_model_data *placeholder;
    fw_arena keys;
    fw_name_map by_name, by_shape;
    FW_ARRAY(entry) entries;
    FW_ARRAY(fw_model_solids *) solids;
    size_t size;
    bool was_full;
};

fw_model_cache *fw_model_cache_create(fw_vfs *vfs) {
    fw_model_cache *cache = FW_NEW(FW_MEM_MODELS, fw_model_cache);
    cache->vfs = vfs;
    fw_model_cache_clear(cache);
    return cache;
}

void fw_model_cache_clear(fw_model_cache *cache) {
    for (uint32_t i = 0; i < cache->solids.count; i++) {
        fw_model_solids_destroy(cache->solids.items[i]);
    }
    for (uint32_t i = 0; i < cache->entries.count; i++) {
        fw_model_destroy(cache->entries.items[i].model);
    }
    fw_model_destroy(cache->placeholder);
    fw_array_free(&cache->solids);
    fw_array_free(&cache->entries);
    fw_name_map_free(&cache->by_name);
    fw_name_map_free(&cache->by_shape);
    fw_arena_free(&cache->keys);
    *cache = (fw_model_cache){
        .vfs = cache->vfs, .keys.tag = FW_MEM_MODELS, .by_name.tag = FW_MEM_MODELS, .by_shape.tag = FW_MEM_MODELS};
}

void fw_model_cache_destroy(fw_model_cache *cache) {
    if (cache) {
        fw_model_cache_clear(cache);
        fw_free(cache);
    }
}

static bool has_room(fw_model_cache *cache, uint32_t count, uint32_t limit) {
    bool fits = count < limit && cache->size >> 20 < FW_MODEL_CACHE_MIB_LIMIT;
    if (!fits && !cache->was_full) {
        cache->was_full = true;
        fw_warn("this map has reached the limit of %d models, %d shapes or %d MiB of them; more are placeholders and "
                "boxes",
                FW_MODEL_NAME_LIMIT, FW_MODEL_SOLIDS_LIMIT, FW_MODEL_CACHE_MIB_LIMIT);
    }
    return fits;
}

static void warn_printably(fw_error *error) {
    fw_make_printable(error->message);
    for (char *at = error->message; (at = strchr(at, '\n'));) {
        *at = ' ';
    }
    fw_warn("%s", error->message);
}

static fw_model_data *load(fw_model_cache *cache, const char *name, uint32_t skin) {
    fw_error error;
    fw_model_data *model = fw_load_model_skin(cache->vfs, name, skin, &error);
    if (!model) {
        fw_error_set(&error, "a placeholder stands in for a model: %s", error.message);
        warn_printably(&error);
        return NULL;
    }
    if (model->rig_fault) {
        fw_error_set(&error, "%s is not animated: %s", model->path, model->rig_fault);
        warn_printably(&error);
    }
    model->number = cache->entries.count + 1; // The placeholder's is 0
    cache->size += model->vertices.count * sizeof(fw_model_vertex) + model->indices.count * sizeof(uint32_t) +
                   model->piece_points.count * sizeof(fw_vec3) + model->embedded_size + fw_rig_size(&model->rig);
    return model;
}

static entry *find_entry(fw_model_cache *cache, const char *name, uint32_t skin) {
    char key[FW_VFS_PATH_SIZE + 12]; // A name that fills it is too long for a file
    fw_format(key, sizeof key, "%u %s", skin, name);
    for (char *at = key; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    uint32_t index = cache->entries.count;
    if (!fw_name_map_get(&cache->by_name, key, &index)) {
        if (!has_room(cache, index, FW_MODEL_NAME_LIMIT)) {
            return NULL;
        }
        // Few have Valve's own models, and placeholders for them would wall a map off.
        entry added = {.is_left_out = fw_model_format_of(name) == FW_MODEL_MDL && !fw_vfs_exists(cache->vfs, name)};
        added.model = added.is_left_out ? NULL : load(cache, name, skin);
        fw_name_map_set(&cache->by_name, fw_arena_strdup(&cache->keys, key), index);
        fw_array_push(&cache->entries, FW_MEM_MODELS, added);
    }
    return &cache->entries.items[index];
}

const fw_model_data *fw_find_model(fw_model_cache *cache, const char *name) {
    fw_model_format format = *name ? fw_model_format_of(name) : FW_MODEL_NONE;
    if (!cache || format == FW_MODEL_NONE) {
        return NULL;
    }
    fw_lock(&cache->mutex);
    const entry *found = find_entry(cache, name, 0);
    const fw_model_data *model = found ? found->model : NULL;
    if (!model && !(found ? found->is_left_out : format == FW_MODEL_MDL)) {
        model = cache->placeholder = cache->placeholder ? cache->placeholder : fw_placeholder_model();
    }
    fw_unlock(&cache->mutex);
    return model;
}

const fw_model_data *fw_find_model_skin(fw_model_cache *cache, const fw_model_data *model, int skin) {
    if (skin <= 0 || (uint32_t)skin >= model->skin_count) {
        return model;
    }
    fw_lock(&cache->mutex);
    const entry *found = find_entry(cache, model->path, (uint32_t)skin);
    model = found && found->model ? found->model : model;
    fw_unlock(&cache->mutex);
    return model;
}

const fw_model_solids *fw_find_model_solids(fw_model_cache *cache, const fw_model_data *model, float scale,
                                            fw_model_shape kind) {
    uint32_t scale_bits;
    memcpy(&scale_bits, &scale, sizeof scale_bits);
    char key[32];
    fw_format(key, sizeof key, "%x %x %x", model->number, scale_bits, (unsigned)kind);
    fw_lock(&cache->mutex);
    uint32_t index = cache->solids.count;
    if (!fw_name_map_get(&cache->by_shape, key, &index) && has_room(cache, index, FW_MODEL_SOLIDS_LIMIT)) {
        fw_model_solids *built = fw_build_model_solids(model, scale, kind);
        cache->size += built->size;
        fw_name_map_set(&cache->by_shape, fw_arena_strdup(&cache->keys, key), index);
        fw_array_push(&cache->solids, FW_MEM_MODELS, built);
    }
    const fw_model_solids *solids = index < cache->solids.count ? cache->solids.items[index] : NULL;
    fw_unlock(&cache->mutex);
    return solids;
}

void fw_report_differing_model(fw_model_cache *cache, const char *name) {
    fw_lock(&cache->mutex);
    entry *found = find_entry(cache, name, 0);
    // One that failed has had its warning.
    if (found && found->model && !found->is_reported) {
        found->is_reported = true;
        fw_error error;
        fw_error_set(&error, "%s differs from the server's, so movement against it will be corrected", name);
        warn_printably(&error);
    }
    fw_unlock(&cache->mutex);
}
