// A* that can stop at any node and go on in the next tick.
#include "nav.h"

// Above 1 it visits far fewer nodes, for a slightly longer route.
#define HASTE 1.4f
#define FAILURE_COST 300.0f

enum {
    FAILURES_TO_CLOSE = 3
};

bool arena_link_is_usable(const arena_link *link) {
    return link->failures < FAILURES_TO_CLOSE;
}

static void push_lead(arena_search *search, arena_lead lead) {
    if (search->lead_count == ARENA_COUNT(search->leads)) {
        return;
    }
    int place = search->lead_count++;
    for (; place > 0 && lead.estimate < search->leads[(place - 1) / 2].estimate; place = (place - 1) / 2) {
        search->leads[place] = search->leads[(place - 1) / 2];
    }
    search->leads[place] = lead;
}

static int pop_lead(arena_search *search) {
    int best = search->leads[0].node;
    arena_lead last = search->leads[--search->lead_count];
    int place = 0;
    for (int child = 1; child < search->lead_count; place = child, child = 2 * child + 1) {
        child += child + 1 < search->lead_count && search->leads[child + 1].estimate < search->leads[child].estimate;
        if (last.estimate <= search->leads[child].estimate) {
            break;
        }
        search->leads[place] = search->leads[child];
    }
    search->leads[place] = last;
    return best;
}

void arena_begin_search(arena_nav *nav, int start, int goal) {
    arena_search *search = &nav->search;
    search->start = search->detour = start;
    search->goal = goal;
    search->lead_count = search->closed_count = search->next_draw = 0;
    search->visits[start] = (arena_visit){.search = ++search->number};
    push_lead(search, (arena_lead){0, start});
}

// Routes keep to the middle of a floor.
static float cost_of_being_at(const arena_node *node) {
    return (node->flags & ARENA_NODE_OPEN ? 0 : 16.0f) + (node->flags & ARENA_NODE_BRINK ? 60.0f : 0) +
           (node->flags & ARENA_NODE_AFLOAT ? 30.0f : 0) + (node->flags & ARENA_NODE_HARMFUL ? 500.0f : 0);
}

static void visit_links(arena_nav *nav, int from) {
    arena_search *search = &nav->search;
    const arena_node *node = &nav->nodes[from];
    float so_far = search->visits[from].cost + cost_of_being_at(node);
    for (const arena_link *link = node->links; link < node->links + node->link_count; link++) {
        arena_visit *visit = &search->visits[link->to];
        float cost = so_far + (float)link->cost + FAILURE_COST * (float)link->failures;
        if (arena_link_is_usable(link) &&
            (visit->search != search->number || (!visit->is_closed && cost < visit->cost))) {
            *visit = (arena_visit){cost, search->number, .from = (uint16_t)from};
            float left = fw_distance(nav->nodes[link->to].feet, nav->nodes[search->goal].feet);
            push_lead(search, (arena_lead){cost + HASTE * left, link->to});
        }
    }
}

bool arena_continue_search(arena_nav *nav, int *budget) {
    arena_search *search = &nav->search;
    while (search->lead_count > 0 && *budget > 0) {
        int node = pop_lead(search);
        if (search->visits[node].is_closed) {
            continue;
        }
        search->visits[node].is_closed = true;
        --*budget;
        if (node == search->goal) {
            return true;
        }
        // Each node that is fit to stop at has an equal chance.
        if (!(nav->nodes[node].flags & (ARENA_NODE_GATE | ARENA_NODE_LIFT_TOP | ARENA_NODE_HARMFUL)) &&
            ++search->closed_count >= search->next_draw) {
            search->detour = node;
            search->next_draw = (int)((float)search->closed_count / fw_random_float(nav->world, 0.001f, 1)) + 1;
        }
        visit_links(nav, node);
    }
    return search->lead_count == 0;
}

bool arena_take_route(const arena_nav *nav, arena_route *route) {
    const arena_search *search = &nav->search;
    const arena_visit *at_goal = &search->visits[search->goal];
    bool found = at_goal->search == search->number && at_goal->is_closed;
    int end = found ? search->goal : search->detour;
    int length = 0;
    for (int node = end; node != ARENA_NO_NODE; node = search->visits[node].from) {
        length++;
    }
    route->count = length < ARENA_ROUTE_LIMIT ? length : ARENA_ROUTE_LIMIT;
    for (int node = end; length-- > 0; node = search->visits[node].from) {
        if (length < ARENA_ROUTE_LIMIT) {
            route->nodes[length] = (uint16_t)node;
        }
    }
    return found;
}
