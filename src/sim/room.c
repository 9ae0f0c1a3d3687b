#include "sim/room.h"

#define WALKABLE_NORMAL 0.7f

enum {
    FLOOR_TRIALS = 4096,
    // What a floor's rating adds up from. Players can walk out of one another, but not in from the roof.
    RATED_FLOOR = 1,
    RATED_VACANT = 1,
    RATED_COVERED = 2,
    BEST_RATING = RATED_FLOOR + RATED_VACANT + RATED_COVERED,
};

static fw_trace trace_hull(const fw_space *space, fw_entity player, fw_sweep sweep) {
    return fw_space_trace(space, &sweep, &(fw_trace_filter){.ignored = player, .as_player = true});
}

bool fw_find_room(const fw_space *space, fw_entity player, fw_bounds box, bool beside_players, fw_vec3 *origin) {
    static const float distances[] = {0, 0.125f, 1, 2, 4, 8, 12, 18, 26, 34, 48};
    static const fw_vec3 ways[] = {
        {0, 0, 1},   {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, -1}, {1, 1, 0},  {-1, 1, 0}, {1, -1, 0},
        {-1, -1, 0}, {1, 0, 1}, {-1, 0, 1}, {0, 1, 1}, {0, -1, 1}, {1, 1, 1},  {-1, 1, 1}, {1, -1, 1}, {-1, -1, 1},
    };
    uint32_t mask = beside_players ? FW_MASK_PLAYER_SOLID : FW_MASK_PLAYER_SOLID & ~FW_CONTENTS_PLAYER;
    for (size_t i = 0; i < FW_COUNT(distances); i++) {
        for (size_t j = 0; j < (i == 0 ? 1 : FW_COUNT(ways)); j++) {
            fw_vec3 place = fw_add_scaled(*origin, ways[j], distances[i]);
            if (!trace_hull(space, player, (fw_sweep){place, place, box, mask}).start_solid) {
                // Back towards the wanted place, to end against what was in the way.
                *origin = trace_hull(space, player, (fw_sweep){place, *origin, box, mask}).end;
                return true;
            }
        }
    }
    return false;
}

// How good a place above a surface is; 0 if it is no floor, or has no room.
static int rate_floor(const fw_space *space, const fw_level *level, fw_entity player, fw_bounds box, fw_vec3 *place) {
    fw_trace down = trace_hull(space, player,
                               (fw_sweep){fw_add(*place, fw_v3(0, 0, 18)), fw_sub(*place, fw_v3(0, 0, 18)), box,
                                          FW_MASK_PLAYER_SOLID & ~FW_CONTENTS_PLAYER});
    if (down.start_solid || down.normal.z < WALKABLE_NORMAL || (down.surface_flags & FW_SURFACE_SKY)) {
        return 0;
    }
    *place = down.end;
    fw_vec3 top = {place->x, place->y, level->models.items[0].bounds.max.z + 1};
    bool covered = top.z > place->z && fw_trace_world(space->collision, &(fw_sweep){fw_add(*place, fw_v3(0, 0, 1)), top,
                                                                                    .mask = FW_CONTENTS_SOLID})
                                               .fraction < 1;
    bool vacant = !trace_hull(space, player, (fw_sweep){*place, *place, box, FW_CONTENTS_PLAYER}).start_solid;
    return RATED_FLOOR + (vacant ? RATED_VACANT : 0) + (covered ? RATED_COVERED : 0);
}

// The middle of a brush's top, or for numbers past the brushes, of a solid triangle.
static fw_vec3 floor_candidate(const fw_level *level, uint32_t number) {
    const fw_model *world = &level->models.items[0];
    if (number >= world->brushes.count) {
        const fw_vec3 *corners = level->triangles.items[world->triangles.first + number - world->brushes.count].corners;
        return fw_scale(fw_add(fw_add(corners[0], corners[1]), corners[2]), 1.0f / 3);
    }
    const fw_brush_side *sides =
        &level->brush_sides.items[level->brushes.items[world->brushes.first + number].sides.first];
    return fw_v3((sides[1].plane.distance - sides[0].plane.distance) / 2,
                 (sides[3].plane.distance - sides[2].plane.distance) / 2, sides[5].plane.distance);
}

bool fw_find_floor(const fw_space *space, const fw_level *level, fw_entity player, fw_bounds box, fw_vec3 *origin) {
    uint32_t count = level->models.items[0].brushes.count + level->models.items[0].triangles.count;
    int best = 0;
    for (uint32_t number = 0; number < count && best < BEST_RATING; number += count / FLOOR_TRIALS + 1) {
        fw_vec3 place = floor_candidate(level, number);
        int rating = rate_floor(space, level, player, box, &place);
        if (rating > best) {
            best = rating;
            *origin = place;
        }
    }
    return best > 0;
}
