// The models of the running map, and their solids. Any thread may ask, and what it gets never changes and lasts until
// the cache is cleared.
#pragma once

#include "models/solids.h"

enum {
    FW_MODEL_NAME_LIMIT = 4096,    // With those that failed
    FW_MODEL_SOLIDS_LIMIT = 16384, // One for each model, scale and kind of shape
    FW_MODEL_CACHE_MIB_LIMIT = 1024,
};

typedef struct fw_model_cache fw_model_cache;

fw_model_cache *fw_model_cache_create(fw_vfs *vfs);
void fw_model_cache_destroy(fw_model_cache *cache);
// When a map ends. No other thread may be using it.
void fw_model_cache_clear(fw_model_cache *cache);

// The name may be a stranger's. NULL if it has no extension that is read, or is a missing .mdl. Another model that
// cannot be loaded, or is past a limit, gives one warning and the placeholder.
const fw_model_data *fw_find_model(fw_model_cache *cache, const char *name);
static inline bool fw_is_placeholder(const fw_model_data *model) {
    return model->number == 0;
}
// To draw in its place. A skin that it does not have gives the model itself.
const fw_model_data *fw_find_model_skin(fw_model_cache *cache, const fw_model_data *model, int skin);
// For a usable scale. NULL past a limit, with one warning.
const fw_model_solids *fw_find_model_solids(fw_model_cache *cache, const fw_model_data *model, float scale,
                                            fw_model_shape kind);
// Warns, once for each name, that the server has other solids for it.
void fw_report_differing_model(fw_model_cache *cache, const char *name);
