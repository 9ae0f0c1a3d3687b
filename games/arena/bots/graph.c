// Nodes, about one for each cell of a grid and floor, and their links.
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "nav.h"

#define SAME_PLACE 4.0f
#define SAME_DEPTH 40.0f
#define NEAR_HEIGHT 56.0f

enum {
    // A cell that a wall divides needs a node on each side, but rubble must not breed them.
    NODES_OF_A_FLOOR = 3,
    KIND_FLAGS = ARENA_NODE_GATE | ARENA_NODE_LIFT_TOP,
};

static const int8_t steps[ARENA_HEADINGS + 1][2] = {{1, 0},   {1, 1},  {0, 1},  {-1, 1}, {-1, 0},
                                                    {-1, -1}, {0, -1}, {1, -1}, {0, 0}};

static int append_node(arena_nav *nav, arena_node node) {
    nav->nodes[nav->node_count] = node;
    nav->search.visits[nav->node_count] = (arena_visit){0};
    return nav->node_count++;
}

arena_nav *arena_nav_create(fw_world *world) {
    // Most maps use little of the tables, and clearing them would make all 8 MiB resident.
    arena_nav *nav = malloc(sizeof *nav);
    if (nav) {
        memset(nav, 0, offsetof(arena_nav, search.leads));
        nav->world = world;
        nav->next_to_survey = append_node(nav, (arena_node){0}) + 1;
        arena_note_fixtures(nav);
    }
    return nav;
}

fw_vec3 arena_heading(int heading) {
    return fw_scale(fw_v3(steps[heading][0], steps[heading][1], 0), heading % 2 ? 0.70710678f : 1);
}

static int cell_of(float coordinate) {
    return (int)floorf(coordinate / ARENA_CELL);
}

static uint32_t bucket_of(int x, int y) {
    return ((uint32_t)x + (uint32_t)y * 181) % ARENA_BUCKETS;
}

int arena_first_in_cell(const arena_nav *nav, fw_vec3 feet) {
    return nav->buckets[bucket_of(cell_of(feet.x), cell_of(feet.y))];
}

fw_vec3 arena_next_cell(fw_vec3 feet, int heading) {
    return fw_v3(((float)(cell_of(feet.x) + steps[heading][0]) + 0.5f) * ARENA_CELL,
                 ((float)(cell_of(feet.y) + steps[heading][1]) + 0.5f) * ARENA_CELL, feet.z);
}

fw_trace arena_sweep_hull(const arena_nav *nav, fw_vec3 from, fw_vec3 to) {
    const fw_hull *hull = &nav->model->params.hull;
    float half = hull->width / 2;
    fw_sweep sweep = {
        from, to, {{-half, -half, 0}, {half, half, hull->height}}, FW_CONTENTS_SOLID | FW_CONTENTS_PLAYER_CLIP};
    return fw_trace_sweep(nav->world, &sweep, FW_NO_ENTITY);
}

static bool is_clear(arena_nav *nav, fw_vec3 from, fw_vec3 to, float lift) {
    fw_trace trace = arena_sweep_hull(nav, arena_raised(from, lift), arena_raised(to, lift));
    return trace.fraction == 1 || arena_is_passable(trace.entity, nav);
}

int arena_node_at(arena_nav *nav, fw_vec3 feet, int flags) {
    uint16_t *bucket = &nav->buckets[bucket_of(cell_of(feet.x), cell_of(feet.y))];
    float step = nav->model->params.step_size;
    int rivals = 0;
    for (int i = *bucket; i != ARENA_NO_NODE; i = nav->nodes[i].next_in_bucket) {
        const arena_node *node = &nav->nodes[i];
        float across = arena_flat_distance(node->feet, feet);
        float height = flags & (ARENA_NODE_AFLOAT | ARENA_NODE_GATE) ? SAME_DEPTH : step + across / 2;
        if (across > 2 * ARENA_CELL || fabsf(node->feet.z - feet.z) > height || ((node->flags ^ flags) & KIND_FLAGS)) {
            continue;
        }
        if (across < SAME_PLACE || is_clear(nav, feet, node->feet, step) || is_clear(nav, feet, node->feet, 1)) {
            return i;
        }
        rivals++;
    }
    if (rivals >= NODES_OF_A_FLOOR || nav->node_count == ARENA_NODE_LIMIT) {
        return ARENA_NO_NODE;
    }
    *bucket =
        (uint16_t)append_node(nav, (arena_node){.feet = feet, .next_in_bucket = *bucket, .flags = (uint8_t)flags});
    return *bucket;
}

int arena_node_near(const arena_nav *nav, fw_vec3 feet) {
    int nearest = ARENA_NO_NODE;
    float least = 2 * ARENA_CELL;
    for (int side = 0; side <= ARENA_HEADINGS; side++) {
        uint32_t bucket = bucket_of(cell_of(feet.x) + steps[side][0], cell_of(feet.y) + steps[side][1]);
        for (int i = nav->buckets[bucket]; i != ARENA_NO_NODE; i = nav->nodes[i].next_in_bucket) {
            const arena_node *node = &nav->nodes[i];
            float distance = fw_distance(node->feet, feet);
            if (distance < least && fabsf(node->feet.z - feet.z) < NEAR_HEIGHT &&
                !(node->flags & (KIND_FLAGS | ARENA_NODE_HARMFUL))) {
                least = distance;
                nearest = i;
            }
        }
    }
    return nearest;
}

arena_link *arena_link_between(arena_nav *nav, int from, int to) {
    arena_node *node = &nav->nodes[from];
    for (int i = 0; i < node->link_count; i++) {
        if (node->links[i].to == to) {
            return &node->links[i];
        }
    }
    return NULL;
}

void arena_add_link(arena_nav *nav, int from, arena_link link) {
    arena_node *node = &nav->nodes[from];
    if (link.to == ARENA_NO_NODE || link.to == from) {
        return;
    }
    arena_link *known = arena_link_between(nav, from, link.to);
    if (known && link.cost < known->cost) {
        *known = link;
    } else if (!known && node->link_count < ARENA_LINK_LIMIT) {
        node->links[node->link_count++] = link;
    }
}
