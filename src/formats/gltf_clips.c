// A glTF file's animations.
#include <stdlib.h>

#include "base/text.h"
#include "formats/gltf.h"

typedef FW_ARRAY(const fw_json *) json_list;

static bool read_times(fw_gltf *file, const fw_gltf_values *times) {
    float last = 0;
    for (uint32_t i = 0; i < times->count; i++) {
        float time = (float)fw_gltf_number(times, i, 0);
        if (!(time >= last && time <= FW_CLIP_SECONDS_LIMIT)) {
            return fw_fail(file->error, "the time of key %u goes back, or is past %d seconds", i,
                           FW_CLIP_SECONDS_LIMIT);
        }
        fw_array_push(&file->model->rig.numbers, FW_MEM_MODELS, last = time);
    }
    return true;
}

static bool read_values(fw_gltf *file, const fw_gltf_values *values, const fw_rig_channel *channel) {
    bool is_turn = channel->kind == FW_CHANNEL_TURN;
    for (uint32_t i = 0; i < values->count; i++) {
        float parts[4] = {0};
        for (uint32_t part = 0; part < (is_turn ? 4u : 3u); part++) {
            parts[part] = fw_gltf_share(values, i, part);
            if (!(fabsf(parts[part]) <= FW_GLTF_GREATEST_NUMBER)) {
                return fw_fail(file->error, "value %u is out of range", i);
            }
        }
        fw_turn value = {fw_scale(fw_from_gltf(parts), channel->kind == FW_CHANNEL_SHIFT ? FW_UNITS_A_METRE : 1),
                         parts[3]};
        if (is_turn && (channel->curve != FW_KEYS_CUBIC || i % 3 == 1)) {
            value = fw_turn_normalize(value);
        }
        const float kept[4] = {value.v.x, value.v.y, value.v.z, value.w};
        for (int part = 0; part < 4; part++) {
            fw_array_push(&file->model->rig.numbers, FW_MEM_MODELS, kept[part]);
        }
    }
    return true;
}

static bool read_keys(fw_gltf *file, const fw_json *sampler, fw_rig_channel *channel) {
    const fw_rig *rig = &file->model->rig;
    const fw_json *curve = fw_json_get(sampler, "interpolation");
    channel->curve = fw_json_is_text(curve, "STEP")          ? FW_KEYS_STEP
                     : fw_json_is_text(curve, "CUBICSPLINE") ? FW_KEYS_CUBIC
                                                             : FW_KEYS_LINEAR;
    if (curve && channel->curve == FW_KEYS_LINEAR && !fw_json_is_text(curve, "LINEAR")) {
        return fw_fail(file->error, "its interpolation is not STEP, LINEAR or CUBICSPLINE");
    }
    fw_gltf_values times, values;
    if (!fw_open_gltf_values(file, fw_json_get(sampler, "input"), "SCALAR", &times) ||
        !fw_open_gltf_values(file, fw_json_get(sampler, "output"), channel->kind == FW_CHANNEL_TURN ? "VEC4" : "VEC3",
                             &values)) {
        return false;
    }
    if (values.count != times.count * (channel->curve == FW_KEYS_CUBIC ? 3 : 1)) {
        return fw_fail(file->error, "it has %u values for %u times", values.count, times.count);
    }
    if (rig->numbers.count + times.count + (uint64_t)4 * values.count > FW_RIG_NUMBER_LIMIT ||
        rig->channels.count == FW_RIG_CHANNEL_LIMIT) {
        return fw_fail(file->error, "the clips have over %d channels, or %d numbers in their keys",
                       FW_RIG_CHANNEL_LIMIT, FW_RIG_NUMBER_LIMIT);
    }
    channel->key_count = times.count;
    channel->times = rig->numbers.count;
    channel->values = channel->times + times.count;
    return read_times(file, &times) && read_values(file, &values, channel);
}

static bool read_channel(fw_gltf *file, const fw_json *source, const json_list *samplers, const uint32_t *places,
                         fw_clip *clip) {
    fw_rig *rig = &file->model->rig;
    const fw_json *target = fw_json_get(source, "target"), *path = fw_json_get(target, "path");
    int64_t node = whole_in(target, "node", -1), sampler = whole_in(source, "sampler", -1);
    bool shifts = fw_json_is_text(path, "translation"), scales = fw_json_is_text(path, "scale");
    if (!shifts && !scales && !fw_json_is_text(path, "rotation")) {
        return true;
    }
    if (!item(file, NODES, node) || sampler < 0 || sampler >= samplers->count) {
        return fw_fail(file->error, "its node or its sampler does not exist");
    }
    if (!places[node]) {
        return true;
    }
    fw_rig_channel channel = {.node = places[node] - 1,
                              .kind = shifts   ? FW_CHANNEL_SHIFT
                                      : scales ? FW_CHANNEL_SCALE
                                               : FW_CHANNEL_TURN};
    if (rig->nodes.items[channel.node].has_matrix) {
        return fw_fail(file->error, "its node has a matrix");
    }
    if (!read_keys(file, samplers->items[sampler], &channel)) {
        return false;
    }
    clip->seconds = fw_max(clip->seconds, rig->numbers.items[channel.values - 1]);
    clip->channels.count++;
    fw_array_push(&rig->channels, FW_MEM_MODELS, channel);
    return true;
}

static int compare_channels(const void *first, const void *second) {
    const fw_rig_channel *a = first, *b = second;
    uint64_t keys[2] = {(uint64_t)a->node << 32 | a->times, (uint64_t)b->node << 32 | b->times};
    return fw_compare_u64(&keys[0], &keys[1]);
}

static bool read_clip(fw_gltf *file, const fw_json *source, const uint32_t *places) {
    fw_rig *rig = &file->model->rig;
    const fw_json *channels = fw_json_get(source, "channels"), *listed = fw_json_get(source, "samplers");
    json_list samplers = {0};
    for (const fw_json *sampler = NULL; (sampler = fw_json_next(listed, sampler));) {
        fw_array_push(&samplers, FW_MEM_FILES, sampler);
    }
    fw_clip clip = {.channels = {rig->channels.count, 0}};
    bool is_read = is_kind(channels, FW_JSON_ARRAY) ||
                   fw_fail(file->error, "animations[%u] has no list of channels", rig->clips.count);
    uint32_t index = 0;
    for (const fw_json *channel = NULL; is_read && (channel = fw_json_next(channels, channel)); index++) {
        is_read =
            read_channel(file, channel, &samplers, places, &clip) ||
            fw_fail(file->error, "animations[%u].channels[%u]: %s", rig->clips.count, index, file->error->message);
    }
    fw_array_free(&samplers);
    if (clip.channels.count > 1) {
        qsort(rig->channels.items + clip.channels.first, clip.channels.count, sizeof(fw_rig_channel), compare_channels);
    }
    char number[16];
    fw_format(number, sizeof number, "%u", rig->clips.count);
    const char *name = fw_gltf_text(file, fw_json_get(source, "name"));
    name = name && *name ? name : fw_arena_strdup(&file->model->arena, number);
    if (!fw_name_map_get(&rig->clips_by_name, name, NULL)) {
        fw_name_map_set(&rig->clips_by_name, name, rig->clips.count);
    }
    fw_array_push(&rig->clips, FW_MEM_MODELS, clip);
    return is_read;
}

bool fw_read_gltf_clips(fw_gltf *file, const uint32_t *places) {
    const fw_json *list = fw_json_get(file->root, "animations");
    if (list && (list->kind != FW_JSON_ARRAY || list->count > FW_RIG_CLIP_LIMIT)) {
        return fw_fail(file->error, "'animations' is not a list of at most %d", FW_RIG_CLIP_LIMIT);
    }
    for (const fw_json *source = NULL; (source = fw_json_next(list, source));) {
        if (!read_clip(file, source, places)) {
            return false;
        }
    }
    return true;
}
