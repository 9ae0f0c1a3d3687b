// An entity's model, and the shape that comes from it.
#include "entity/world.h"

fw_shape fw_shape_of(const fw_world *world, const fw_entity_record *record) {
    if (record->brush_model != FW_LEVEL_NONE) {
        return (fw_shape){world->desc.level, world->desc.collision, record->brush_model};
    }
    return (fw_shape){0};
}
