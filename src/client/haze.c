#include "client/haze.h"

#include "base/text.h"

bool fw_is_fog_controller(const fw_mirrored *entity) {
    return entity->kind == FW_LAYOUT_ENTITY && entity->data &&
           fw_name_equal(entity->type->desc.name, "env_fog_controller");
}

static uint64_t rank_of(const fw_mirrored *entity) {
    bool is_master = false;
    fw_read_mirrored_field(entity, "is_master", FW_TYPE_BOOL, &is_master, sizeof is_master);
    return (uint64_t)!is_master << 32 | entity->shown.entity.index;
}

fw_haze fw_mirror_haze(const fw_mirror *mirror) {
    const fw_mirrored_list *all = &mirror->lists[FW_LIST_FOG];
    const fw_mirrored *chosen = NULL;
    for (uint32_t i = 0; i < all->count; i++) {
        chosen = !chosen || rank_of(all->items[i]) < rank_of(chosen) ? all->items[i] : chosen;
    }
    fw_haze haze = {0};
    bool is_on = false;
    if (chosen) {
        fw_read_mirrored_field(chosen, "fogenable", FW_TYPE_BOOL, &is_on, sizeof is_on);
    }
    if (is_on) {
        fw_color color = {0};
        fw_read_mirrored_field(chosen, "fogcolor", FW_TYPE_COLOR, &color, sizeof color);
        fw_read_mirrored_field(chosen, "fogstart", FW_TYPE_FLOAT, &haze.start, sizeof haze.start);
        fw_read_mirrored_field(chosen, "fogend", FW_TYPE_FLOAT, &haze.end, sizeof haze.end);
        fw_read_mirrored_field(chosen, "fogmaxdensity", FW_TYPE_FLOAT, &haze.most, sizeof haze.most);
        haze.color = fw_scale(fw_v3(color.r, color.g, color.b), 1.0f / 255);
    }
    return haze;
}
