#include "level/draft_layers.h"

#include "base/name_map.h"
#include "base/text.h"

enum {
    MAX_NESTING = 64
};

static const char *value_of(const fw_level *level, uint32_t entity, const char *key) {
    return fw_level_value(level, &level->entities.items[entity], key, "");
}

static bool is_marked(const fw_level *level, uint32_t entity) {
    return strcmp(value_of(level, entity, "_tb_layer_omit_from_export"), "1") == 0;
}

static bool is_omitted(const fw_level *level, const fw_name_map *ids, uint32_t entity, bool default_is_omitted) {
    for (int depth = 0; depth < MAX_NESTING; depth++) {
        if (fw_name_equal(value_of(level, entity, "_tb_type"), "_tb_layer")) {
            return is_marked(level, entity);
        }
        if (!fw_name_map_get(ids, value_of(level, entity, "_tb_group"), &entity) &&
            !fw_name_map_get(ids, value_of(level, entity, "_tb_layer"), &entity)) {
            break;
        }
    }
    return default_is_omitted;
}

bool *fw_find_omitted_entities(const fw_level *level) {
    bool *omitted = FW_NEW_ARRAY(FW_MEM_LEVEL, bool, level->entities.count);
    fw_name_map ids = {.tag = FW_MEM_LEVEL};
    bool any_is_marked = false, default_is_omitted = false;
    for (uint32_t i = 0; i < level->entities.count; i++) {
        const char *id = value_of(level, i, "_tb_id");
        if (*id) {
            fw_name_map_set(&ids, id, i);
        }
        if (is_marked(level, i)) {
            any_is_marked = true;
            default_is_omitted |= fw_name_equal(value_of(level, i, "classname"), "worldspawn");
        }
    }
    for (uint32_t i = 0; any_is_marked && i < level->entities.count; i++) {
        omitted[i] = is_omitted(level, &ids, i, default_is_omitted);
    }
    fw_name_map_free(&ids);
    return omitted;
}
