// An entity's model file, and the shape that comes from it.
#include "entity/world.h"
#include "flywheel/animation.h"

fw_shape fw_shape_of(const fw_world *world, const fw_entity_record *record) {
    if (record->brush_model != FW_LEVEL_NONE) {
        return (fw_shape){world->desc.level, world->desc.collision, record->brush_model};
    }
    const fw_model_solids *solids = fw_model_solids_of(world, record);
    return solids ? solids->shape : (fw_shape){0};
}

// They are built only now, since a map gives the model, its scale and its kind of shape one at a time.
const fw_model_solids *fw_model_solids_of(const fw_world *world, const fw_entity_record *record) {
    if (record->common.has_model_shape && !record->model_solids) {
        fw_record_at(world, record->handle.index)->model_solids = fw_find_model_solids(
            world->desc.models, record->model_file,
            fw_usable_model_scale(record->model_file, record->common.model_scale), record->model_shape);
    }
    return record->model_solids;
}

void fw_refresh_model_shape(fw_world *world, fw_entity_record *record) {
    const fw_model_data *model = record->model_file;
    fw_common *common = &record->common;
    bool had_shape = common->has_model_shape;
    common->has_model_shape = model && !record->has_own_box;
    record->model_solids = NULL;
    if (common->has_model_shape) {
        common->bounds = fw_model_bounds(model, fw_usable_model_scale(model, common->model_scale));
    } else if (had_shape && !common->has_brushes && !record->has_own_box) {
        common->bounds = (fw_bounds){0};
    }
    fw_note_change(world, record);
}

void fw_refresh_model_file(fw_world *world, fw_entity_record *record) {
    const char *name = record->common.model;
    bool had_file = record->model_file != NULL;
    bool may_have_file =
        record->handle.index > world->desc.player_slots && !(record->type->desc.flags & FW_CLASS_NO_MODEL_FILE);
    record->model_file = may_have_file ? fw_find_model(world->desc.models, name) : NULL;
    record->common.visible |= record->model_file && !had_file;
    if (may_have_file && !record->model_file && fw_model_format_of(name) == FW_MODEL_MDL &&
        fw_first_warning(world, "", "mdl")) {
        fw_warn("%s: %.200s, and any other .mdl that is missing, is left out", world->desc.level->path, name);
    }
    fw_refresh_model_shape(world, record);
}

void fw_set_model(fw_world *world, fw_entity entity, const char *name) {
    fw_set_field(world, entity, "model", FW_STRING_VALUE(name ? name : ""));
}

void fw_set_skin(fw_world *world, fw_entity entity, int skin) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (record) {
        record->skin = skin;
        fw_note_change(world, record);
    }
}

void fw_set_animation(fw_world *world, fw_entity entity, const fw_animation *animation) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (record) {
        record->playback = (fw_clip_run){animation->clip ? fw_keep_text(world, animation->clip) : NULL, fw_tick(world),
                                         isfinite(animation->seconds) ? animation->seconds : 0,
                                         isfinite(animation->rate) ? animation->rate : 0, animation->loops};
        fw_note_change(world, record);
    }
}

fw_animation fw_animation_of(const fw_world *world, fw_entity entity) {
    const fw_entity_record *record = fw_record_of(world, entity);
    fw_clip_run playback = record ? record->playback : (fw_clip_run){0};
    double length = fw_animation_seconds(world, entity, playback.clip);
    double seconds =
        playback.seconds + playback.rate * (double)(fw_tick(world) - playback.tick) * fw_tick_interval(world);
    seconds -= playback.loops && length > 0 ? length * floor(seconds / length) : 0;
    return (fw_animation){playback.clip, fw_clamp((float)seconds, 0, (float)length), playback.rate, playback.loops};
}

float fw_animation_seconds(const fw_world *world, fw_entity entity, const char *clip) {
    const fw_entity_record *record = fw_record_of(world, entity);
    return record && record->model_file ? fw_rig_clip_seconds(&record->model_file->rig, clip) : 0;
}

void fw_set_model_shape(fw_world *world, fw_entity entity, fw_model_shape shape) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (record && (unsigned)shape <= FW_MODEL_BOX) {
        record->model_shape = shape;
        record->has_own_box = false;
        fw_refresh_model_shape(world, record);
    }
}
