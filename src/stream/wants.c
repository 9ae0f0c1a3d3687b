#include "stream/wants.h"

#include <string.h>

#include "level/sections.h"

#define SURROUNDINGS 512.0f // Each way from the eye, and from each point ahead of it
#define EXIT_SURROUNDINGS 128.0f
#define SECONDS_AHEAD 1.5f
#define ENTRANCE_DISTANCE 1024.0f
#define SURVEY_STEP 64.0f // The eye moves this far before its surroundings are looked at again

enum {
    STEPS_AHEAD_LIMIT = 8,
    EXITS_LIMIT = 8, // The nearest
    THICKEST_WALL = 512,
};

_Static_assert(FW_LEVEL_MAX_SECTIONS <= UINT16_MAX, "`cluster_sections` holds a section's number");

static void list_cluster_sections(fw_wants *wants) {
    const fw_level *level = wants->level;
    const fw_visibility *visibility = &level->visibility;
    // Each cluster's leaves as a chain, and each section's last cluster, all counted from 1.
    uint32_t *first_leaf = FW_NEW_ARRAY(FW_MEM_RENDER, uint32_t, visibility->cluster_count);
    uint32_t *next_leaf = FW_NEW_ARRAY(FW_MEM_RENDER, uint32_t, visibility->leaves.count);
    uint32_t *listed_for = FW_NEW_ARRAY(FW_MEM_RENDER, uint32_t, level->sections.count);
    for (uint32_t i = 0; i < visibility->leaves.count; i++) {
        uint32_t cluster = visibility->leaves.items[i].cluster;
        if (cluster != FW_LEVEL_NONE) {
            next_leaf[i] = first_leaf[cluster];
            first_leaf[cluster] = i + 1;
        }
    }
    for (uint32_t cluster = 0; cluster < visibility->cluster_count; cluster++) {
        for (uint32_t leaf = first_leaf[cluster]; leaf > 0; leaf = next_leaf[leaf - 1]) {
            fw_range surfaces = visibility->leaves.items[leaf - 1].surfaces;
            for (uint32_t i = surfaces.first; i < surfaces.first + surfaces.count; i++) {
                uint32_t section = level->surfaces.items[visibility->leaf_surfaces.items[i]].section;
                if (listed_for[section] != cluster + 1) {
                    listed_for[section] = cluster + 1;
                    fw_array_push(&wants->cluster_sections, FW_MEM_RENDER, (uint16_t)section);
                }
            }
        }
        wants->cluster_starts[cluster + 1] = wants->cluster_sections.count;
    }
    fw_free(first_leaf);
    fw_free(next_leaf);
    fw_free(listed_for);
}

void fw_wants_init(fw_wants *wants, const fw_level *level, const fw_bounds *bounds) {
    *wants = (fw_wants){.of_section = fw_alloc(FW_MEM_RENDER, level->sections.count), .level = level, .bounds = bounds};
    memset(wants->of_section + 1, FW_WANT_NONE, level->sections.count - 1);
    if (level->sections.count == 1) {
        return;
    }
    wants->shortcuts = fw_find_shortcuts(level);
    if (fw_level_has_visibility(level)) {
        const fw_visibility *visibility = &level->visibility;
        wants->cluster_starts = FW_NEW_ARRAY(FW_MEM_RENDER, uint32_t, visibility->cluster_count + 1);
        wants->cluster_marks = FW_NEW_ARRAY(FW_MEM_RENDER, uint32_t, visibility->cluster_count);
        wants->seen_clusters = fw_alloc(FW_MEM_RENDER, visibility->row_size);
        wants->counted_clusters = fw_alloc(FW_MEM_RENDER, visibility->row_size);
        wants->node_marks = FW_NEW_ARRAY(FW_MEM_RENDER, uint32_t, visibility->nodes.count);
        wants->waiting_nodes = FW_NEW_ARRAY(FW_MEM_RENDER, int32_t, visibility->nodes.count + 2);
        list_cluster_sections(wants);
    }
}

void fw_wants_free(fw_wants *wants) {
    fw_free(wants->of_section);
    fw_array_free(&wants->shortcuts);
    fw_free(wants->cluster_starts);
    fw_array_free(&wants->cluster_sections);
    fw_free(wants->seen_clusters);
    fw_free(wants->counted_clusters);
    fw_free(wants->node_marks);
    fw_free(wants->cluster_marks);
    fw_free(wants->waiting_nodes);
}

float fw_drawn_distance(const fw_level *level, uint32_t cluster, float distance) {
    bool is_whole = level->sections.count == 1;
    return is_whole || (cluster != FW_LEVEL_NONE && fw_level_has_visibility(level)) ? INFINITY : distance;
}

uint32_t fw_nearest_cluster(const fw_level *level, fw_vec3 point) {
    static const fw_vec3 ways[] = {{0, 0, 1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, -1}};
    uint32_t cluster = fw_level_cluster_at(level, point);
    for (int distance = 8; cluster == FW_LEVEL_NONE && distance <= THICKEST_WALL; distance *= 2) {
        for (size_t i = 0; cluster == FW_LEVEL_NONE && i < FW_COUNT(ways); i++) {
            cluster = fw_level_cluster_at(level, fw_add_scaled(point, ways[i], (float)distance));
        }
    }
    return cluster;
}

static void want_section(fw_wants *wants, uint32_t section, fw_want want) {
    if (want < wants->of_section[section]) {
        wants->of_section[section] = (uint8_t)want;
    }
}

static void look_from_cluster(fw_wants *wants, uint32_t cluster) {
    if (cluster == FW_LEVEL_NONE || wants->cluster_marks[cluster] == wants->mark) {
        return;
    }
    wants->cluster_marks[cluster] = wants->mark;
    size_t size = wants->level->visibility.row_size, i = 0;
    const uint8_t *row = wants->level->visibility.rows + cluster * size;
    uint8_t *seen = wants->seen_clusters;
    for (uint64_t words[2]; i + sizeof *words <= size; i += sizeof *words) {
        memcpy(&words[0], seen + i, sizeof *words);
        memcpy(&words[1], row + i, sizeof *words);
        words[0] |= words[1];
        memcpy(seen + i, words, sizeof *words);
    }
    for (; i < size; i++) {
        seen[i] |= row[i];
    }
}

// The marks keep the walk short even where a file's nodes share their children.
static void look_from_cube(fw_wants *wants, fw_vec3 center, float half_side) {
    const fw_visibility *visibility = &wants->level->visibility;
    int32_t *waiting = wants->waiting_nodes;
    uint32_t count = 0;
    waiting[count++] = visibility->nodes.count > 0 ? 0 : ~0;
    wants->mark++;
    while (count > 0) {
        int32_t child = waiting[--count];
        if (child < 0) {
            look_from_cluster(wants, visibility->leaves.items[~child].cluster);
        } else if (wants->node_marks[child] != wants->mark) {
            wants->node_marks[child] = wants->mark;
            const fw_vis_node *node = &visibility->nodes.items[child];
            fw_vec3 normal = node->plane.normal;
            float height = fw_dot(normal, center) - node->plane.distance;
            float reach = half_side * (fabsf(normal.x) + fabsf(normal.y) + fabsf(normal.z));
            if (height >= -reach) {
                waiting[count++] = node->front;
            }
            if (height < reach) {
                waiting[count++] = node->back;
            }
        }
    }
}

// Wants the sections of the clusters that have come into sight since the last call.
static void want_seen(fw_wants *wants, fw_want want) {
    uint32_t count = wants->level->visibility.cluster_count;
    for (uint32_t byte = 0; byte < (count + 7) / 8; byte++) {
        uint32_t fresh = wants->seen_clusters[byte] & (uint8_t)~wants->counted_clusters[byte];
        wants->counted_clusters[byte] = wants->seen_clusters[byte];
        for (uint32_t cluster = 8 * byte; fresh && cluster < count; cluster++, fresh >>= 1) {
            for (uint32_t i = wants->cluster_starts[cluster]; fresh & 1 && i < wants->cluster_starts[cluster + 1];
                 i++) {
                want_section(wants, wants->cluster_sections.items[i], want);
            }
        }
    }
}

static bool is_drawn(const fw_bounds *bounds) {
    return bounds->min.x <= bounds->max.x;
}

static void want_within(fw_wants *wants, fw_vec3 point, float distance, fw_want want) {
    for (uint32_t i = 1; i < wants->level->sections.count; i++) {
        if (is_drawn(&wants->bounds[i]) && fw_distance_to_bounds(point, &wants->bounds[i]) <= distance) {
            want_section(wants, i, want);
        }
    }
}

static bool goes_by_distance(const fw_wants *wants, uint32_t cluster) {
    return cluster == FW_LEVEL_NONE || !wants->cluster_starts;
}

static void want_around(fw_wants *wants, fw_vec3 point, float half_side, bool by_distance, fw_want want) {
    if (by_distance) {
        want_within(wants, point, wants->surveyed.distance + 2 * half_side, want);
    } else {
        look_from_cube(wants, point, half_side);
        want_seen(wants, want);
    }
}

static fw_vec3 way_ahead(const fw_outlook *outlook) {
    float length = fw_min(fw_length(outlook->velocity) * SECONDS_AHEAD, STEPS_AHEAD_LIMIT * SURROUNDINGS);
    return fw_scale(fw_normalize(outlook->velocity), length);
}

static void want_through_shortcuts(fw_wants *wants, fw_vec3 eye, fw_vec3 ahead) {
    struct {
        float distance;
        fw_vec3 exit;
    } nearest[EXITS_LIMIT + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < wants->shortcuts.count; i++) {
        const fw_shortcut *shortcut = &wants->shortcuts.items[i];
        fw_vec3 to_entrance = fw_sub(fw_bounds_center(shortcut->entrance), eye);
        float share = fw_clamp(fw_dot(to_entrance, ahead) / fw_max(fw_dot(ahead, ahead), 1), 0, 1);
        float distance = fw_distance_to_bounds(eye, &shortcut->entrance);
        if (fw_min(distance, fw_distance_to_bounds(fw_add_scaled(eye, ahead, share), &shortcut->entrance)) >
            ENTRANCE_DISTANCE) {
            continue;
        }
        uint32_t place = count;
        for (; place > 0 && nearest[place - 1].distance > distance; place--) {
            nearest[place] = nearest[place - 1];
        }
        nearest[place].distance = distance;
        nearest[place].exit = shortcut->exit;
        count += count < EXITS_LIMIT;
    }
    for (uint32_t i = 0; i < count; i++) {
        want_around(wants, nearest[i].exit, EXIT_SURROUNDINGS, !wants->cluster_starts, FW_WANT_THROUGH);
    }
}

static void survey(fw_wants *wants, const fw_outlook *outlook) {
    wants->surveyed = *outlook;
    wants->has_survey = true;
    memset(wants->of_section + 1, FW_WANT_NONE, wants->level->sections.count - 1);
    bool by_distance = goes_by_distance(wants, outlook->cluster);
    if (wants->cluster_starts) {
        memset(wants->seen_clusters, 0, wants->level->visibility.row_size);
        memset(wants->counted_clusters, 0, wants->level->visibility.row_size);
        wants->mark++;
        look_from_cluster(wants, outlook->cluster);
        want_seen(wants, FW_WANT_ON_TURNING);
    }
    if (by_distance) {
        want_within(wants, outlook->eye, outlook->distance + SURVEY_STEP, FW_WANT_ON_TURNING);
    }
    want_around(wants, outlook->eye, SURROUNDINGS, by_distance, FW_WANT_NEARBY);
    fw_vec3 ahead = way_ahead(outlook);
    int steps = (int)ceilf(fw_length(ahead) / SURROUNDINGS);
    for (int i = 1; i <= steps; i++) {
        fw_vec3 point = fw_add_scaled(outlook->eye, ahead, (float)i / (float)steps);
        want_around(wants, point, SURROUNDINGS, by_distance, FW_WANT_AHEAD);
    }
    want_through_shortcuts(wants, outlook->eye, ahead);
}

void fw_wants_update(fw_wants *wants, const fw_outlook *outlook) {
    const fw_outlook *last = &wants->surveyed;
    if (!wants->has_survey || outlook->cluster != last->cluster || outlook->distance != last->distance ||
        !(fw_distance(outlook->eye, last->eye) < SURVEY_STEP) ||
        fw_distance(way_ahead(outlook), way_ahead(last)) > SURROUNDINGS) {
        survey(wants, outlook);
    }
    float distance = fw_drawn_distance(wants->level, outlook->cluster, outlook->distance);
    for (uint32_t i = 1; i < wants->level->sections.count; i++) {
        if (wants->of_section[i] <= FW_WANT_ON_TURNING) {
            bool is_in_view = fw_sides_admit(outlook->sides, &wants->bounds[i]) &&
                              fw_distance_to_bounds(outlook->eye, &wants->bounds[i]) <= distance;
            wants->of_section[i] = is_in_view ? FW_WANT_IN_VIEW : FW_WANT_ON_TURNING;
        }
    }
}
