// Sampling clips and mixing them.
#include "formats/rig.h"

#include "flywheel/animation.h"

// Turns that are nearer than this are blended along the chord, which is then within 0.01 degrees of the arc.
#define NEAR_TURNS 0.995f

void fw_rig_free(fw_rig *rig) {
    fw_array_free(&rig->nodes);
    fw_array_free(&rig->bones);
    fw_array_free(&rig->vertices);
    fw_array_free(&rig->clips);
    fw_array_free(&rig->channels);
    fw_array_free(&rig->numbers);
    fw_name_map_free(&rig->nodes_by_name);
    fw_name_map_free(&rig->clips_by_name);
    *rig = (fw_rig){0};
}

size_t fw_rig_size(const fw_rig *rig) {
    return rig->nodes.count * sizeof(fw_rig_node) + rig->vertices.count * sizeof(fw_bound_vertex) +
           rig->channels.count * sizeof(fw_rig_channel) + rig->numbers.count * sizeof(float);
}

// Vectors are sampled as turns whose last part is zero.
static fw_turn value_at(const float *values, uint32_t index) {
    const float *value = values + (size_t)4 * index;
    return (fw_turn){{value[0], value[1], value[2]}, value[3]};
}

static fw_turn weighted_sum(fw_turn a, float of_a, fw_turn b, float of_b) {
    return (fw_turn){fw_add_scaled(fw_scale(a.v, of_a), b.v, of_b), a.w * of_a + b.w * of_b};
}

static fw_turn blend_turns(fw_turn from, fw_turn to, float share) {
    float cosine = fw_turn_dot(from, to), of_from = 1 - share, of_to = share;
    if (fabsf(cosine) < NEAR_TURNS) {
        float angle = acosf(fabsf(cosine));
        of_from = sinf(of_from * angle);
        of_to = sinf(of_to * angle);
    }
    return fw_turn_normalize(weighted_sum(from, of_from, to, cosine < 0 ? -of_to : of_to));
}

static fw_turn sample_cubic(const float *values, uint32_t key, float span, float t) {
    float back = 1 - t, of_next = t * t * (3 - 2 * t);
    fw_turn ends = weighted_sum(value_at(values, 3 * key + 1), 1 - of_next, value_at(values, 3 * key + 4), of_next);
    fw_turn slopes =
        weighted_sum(value_at(values, 3 * key + 2), t * back * back, value_at(values, 3 * key + 3), -t * t * back);
    return weighted_sum(ends, 1, slopes, span);
}

static fw_turn sample(const fw_rig *rig, const fw_rig_channel *channel, float seconds) {
    const float *times = rig->numbers.items + channel->times, *values = rig->numbers.items + channel->values;
    uint32_t key = 0;
    for (uint32_t left = channel->key_count; left > 1; left -= left / 2) {
        key += times[key + left / 2] <= seconds ? left / 2 : 0;
    }
    bool is_cubic = channel->curve == FW_KEYS_CUBIC, is_turn = channel->kind == FW_CHANNEL_TURN;
    if (key + 1 == channel->key_count || seconds <= times[key] || channel->curve == FW_KEYS_STEP) {
        return value_at(values, is_cubic ? 3 * key + 1 : key);
    }
    float span = times[key + 1] - times[key], t = (seconds - times[key]) / span;
    if (is_cubic) {
        fw_turn value = sample_cubic(values, key, span, t);
        return is_turn ? fw_turn_normalize(value) : value;
    }
    fw_turn from = value_at(values, key), to = value_at(values, key + 1);
    return is_turn ? blend_turns(from, to, t) : weighted_sum(from, 1 - t, to, t);
}

static void lay_over(fw_placing *below, const fw_placing *own, float weight) {
    *below = weight >= 1
                 ? *own
                 : (fw_placing){fw_lerp(below->shift, own->shift, weight), fw_lerp(below->scale, own->scale, weight),
                                blend_turns(below->turn, own->turn, weight)};
}

// The turn is added in the parent's frame, so that aiming up means the same however the joint is turned below.
static void add_difference(fw_placing *below, const fw_placing *rest, fw_channel_kind kind, fw_turn value,
                           float weight) {
    if (kind == FW_CHANNEL_SHIFT) {
        below->shift = fw_add_scaled(below->shift, fw_sub(value.v, rest->shift), weight);
    } else if (kind == FW_CHANNEL_SCALE) {
        below->scale = fw_add_scaled(below->scale, fw_sub(value.v, rest->scale), weight);
    } else {
        fw_turn difference = fw_turn_by(value, fw_turn_back(rest->turn));
        below->turn = fw_turn_by(weight < 1 ? blend_turns(FW_NO_TURN, difference, weight) : difference, below->turn);
    }
}

// A clip's channels are in the order of their nodes.
static void apply_layer(const fw_rig *rig, const fw_scene_layer *layer, fw_placing *pose) {
    fw_range range = rig->clips.items[layer->clip].channels;
    uint32_t next = range.first, last = range.first + range.count;
    const fw_rig_channel *channels = rig->channels.items;
    while (next < last && channels[next].node < layer->first_node) {
        next++;
    }
    for (uint32_t node = layer->first_node; node < layer->end_node; node++) {
        const fw_placing *rest = &rig->nodes.items[node].rest;
        fw_placing own = *rest;
        for (; next < last && channels[next].node == node; next++) {
            fw_turn value = sample(rig, &channels[next], layer->seconds);
            if (layer->adds) {
                add_difference(&pose[node], rest, channels[next].kind, value, layer->weight);
            } else if (channels[next].kind == FW_CHANNEL_TURN) {
                own.turn = value;
            } else {
                *(channels[next].kind == FW_CHANNEL_SHIFT ? &own.shift : &own.scale) = value.v;
            }
        }
        if (!layer->adds) {
            lay_over(&pose[node], &own, layer->weight);
        }
    }
}

static fw_frame frame_of(const fw_placing *placing) {
    fw_axes axes = fw_turn_to_axes(placing->turn);
    return (fw_frame){{fw_scale(axes.forward, placing->scale.x), fw_scale(axes.left, placing->scale.y),
                       fw_scale(axes.up, placing->scale.z)},
                      placing->shift};
}

void fw_pose_rig(const fw_rig *rig, const fw_scene_layer *layers, uint32_t count, fw_frame *nodes) {
    fw_placing pose[FW_RIG_NODE_LIMIT];
    for (uint32_t i = 0; i < rig->nodes.count; i++) {
        pose[i] = rig->nodes.items[i].rest;
    }
    for (uint32_t i = 0; i < count; i++) {
        apply_layer(rig, &layers[i], pose);
    }
    for (uint32_t i = 0; i < rig->nodes.count; i++) {
        const fw_rig_node *node = &rig->nodes.items[i];
        fw_frame own = node->has_matrix ? node->matrix : frame_of(&pose[i]);
        nodes[i] = node->parent == FW_LEVEL_NONE ? own : fw_frame_within(&nodes[node->parent], &own);
    }
}

bool fw_resolve_layer(const fw_rig *rig, const fw_animation_layer *layer, fw_scene_layer *resolved) {
    uint32_t clip = 0, first = 0;
    if (!layer->clip || !(layer->weight > 0) || !fw_name_map_get(&rig->clips_by_name, layer->clip, &clip) ||
        (layer->joint && !fw_name_map_get(&rig->nodes_by_name, layer->joint, &first))) {
        return false;
    }
    float length = rig->clips.items[clip].seconds, seconds = layer->seconds;
    if (layer->loops && length > 0) {
        seconds -= length * floorf(seconds / length);
    }
    *resolved = (fw_scene_layer){(uint16_t)clip,
                                 (uint16_t)first,
                                 (uint16_t)(layer->joint ? rig->nodes.items[first].end : rig->nodes.count),
                                 layer->adds,
                                 fw_clamp(seconds, 0, length),
                                 fw_min(layer->weight, 1)};
    return true;
}

fw_frame fw_skin_frame(const fw_rig *rig, const fw_frame *nodes, const fw_influence *influence) {
    fw_frame sum = {0};
    for (int i = 0; i < 4; i++) {
        const fw_bone *bone = &rig->bones.items[influence->bones[i]];
        fw_frame own = fw_frame_within(&nodes[bone->node], &bone->mesh);
        float weight = influence->weights[i];
        sum = (fw_frame){{fw_add_scaled(sum.axes.forward, own.axes.forward, weight),
                          fw_add_scaled(sum.axes.left, own.axes.left, weight),
                          fw_add_scaled(sum.axes.up, own.axes.up, weight)},
                         fw_add_scaled(sum.origin, own.origin, weight)};
    }
    return sum;
}

fw_pose fw_pose_of_node(const fw_frame *node, fw_pose model, float scale) {
    fw_vec3 forward = fw_normalize(node->axes.forward), left = fw_normalize(fw_cross(node->axes.up, forward));
    bool has_turn = fw_vec3_is_finite(left) && !fw_vec3_is_zero(left);
    fw_frame inner = {has_turn ? (fw_axes){forward, left, fw_cross(forward, left)} : FW_PLAIN_FRAME.axes,
                      fw_scale(node->origin, scale)};
    fw_frame outer = {fw_angles_to_axes(model.angles), model.origin}, both = fw_frame_within(&outer, &inner);
    return (fw_pose){both.origin, fw_axes_to_angles(&both.axes)};
}

float fw_rig_clip_seconds(const fw_rig *rig, const char *clip) {
    uint32_t index = 0;
    return clip && fw_name_map_get(&rig->clips_by_name, clip, &index) ? rig->clips.items[index].seconds : 0;
}

static float largest_part(fw_vec3 v) {
    return fw_max(fabsf(v.x), fw_max(fabsf(v.y), fabsf(v.z)));
}

// Of a shift's length or a scale's parts. A cubic curve overshoots its keys by less than 0.3 of a slope over the span.
static float greatest_in(const fw_rig *rig, const fw_rig_channel *channel) {
    const float *times = rig->numbers.items + channel->times, *values = rig->numbers.items + channel->values;
    uint32_t stride = channel->curve == FW_KEYS_CUBIC ? 3 : 1;
    float greatest = 0, steepest = 0, longest_span = 0;
    for (uint32_t i = 0; i < channel->key_count * stride; i++) {
        fw_vec3 value = value_at(values, i).v;
        float *kept = i % stride == stride / 2 ? &greatest : &steepest;
        *kept = fw_max(*kept, channel->kind == FW_CHANNEL_SHIFT ? fw_length(value) : largest_part(value));
    }
    for (uint32_t i = 1; i < channel->key_count; i++) {
        longest_span = fw_max(longest_span, times[i] - times[i - 1]);
    }
    return greatest + 0.3f * steepest * longest_span;
}

void fw_measure_rig(fw_rig *rig) {
    struct extent {
        float distance, scale;
    } *extents = FW_NEW_ARRAY(FW_MEM_MODELS, struct extent, rig->nodes.count);
    for (uint32_t i = 0; i < rig->channels.count; i++) {
        const fw_rig_channel *channel = &rig->channels.items[i];
        if (channel->kind != FW_CHANNEL_TURN) {
            struct extent *own = &extents[channel->node];
            float *kept = channel->kind == FW_CHANNEL_SHIFT ? &own->distance : &own->scale;
            *kept = fw_max(*kept, greatest_in(rig, channel));
        }
    }
    for (uint32_t i = 0; i < rig->nodes.count; i++) {
        const fw_rig_node *node = &rig->nodes.items[i];
        struct extent outer = node->parent == FW_LEVEL_NONE ? (struct extent){0, 1} : extents[node->parent];
        extents[i].distance = outer.distance + outer.scale * fw_max(extents[i].distance, fw_length(node->rest.shift));
        extents[i].scale = outer.scale * fw_max(extents[i].scale, largest_part(node->rest.scale));
    }
    for (uint32_t i = 0; i < rig->vertices.count; i++) {
        const fw_bound_vertex *vertex = &rig->vertices.items[i];
        float distance = 0;
        for (int part = 0; part < 4; part++) {
            const fw_bone *bone = &rig->bones.items[vertex->influence.bones[part]];
            const struct extent *own = &extents[bone->node];
            distance += vertex->influence.weights[part] *
                        (own->distance + own->scale * fw_length(fw_frame_point(&bone->mesh, vertex->position)));
        }
        rig->reach = fw_max(rig->reach, fw_min(distance, 1e6f));
    }
    fw_free(extents);
}
