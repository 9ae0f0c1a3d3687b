// Where the doorways are, what can be seen through them, and the way from end to end.
#include "layout.h"

#include "base/hash.h"

// Sight lines are tried through doorways this much wider each way, so that none slips between the samples.
#define DOOR_SLACK 24.0f
#define EYE_HEIGHT 96.0f
#define LOOK_AHEAD 400.0f

enum {
    DOOR_SAMPLES = 41
};

float palace_chance(const palace_desc *desc, int x, int y, int salt) {
    const int place[] = {x, y, salt};
    fw_random random = {desc->seed};
    for (int i = 0; i < 3; i++) {
        random.state = fw_random_next(&random) + (uint32_t)place[i];
    }
    return fw_random_between(&random, 0, 1);
}

float palace_door(const palace_desc *desc, int x, int y, int axis) {
    return (float)(axis ? x : y) * PALACE_ROOM + 160 + 16 * floorf(45 * palace_chance(desc, x, y, axis));
}

static bool is_room(const palace_desc *desc, const int room[2]) {
    return room[0] >= 0 && room[1] >= 0 && room[0] < desc->side && room[1] < desc->side;
}

// Side 0 to 3 faces -X, +X, -Y and +Y. False if it is an outer wall.
static bool find_door(const palace_desc *desc, const int room[2], int side, float middle[2], int beyond[2]) {
    int axis = side / 2;
    beyond[axis] = room[axis] + (side % 2 ? 1 : -1);
    beyond[1 - axis] = room[1 - axis];
    const int *lower = side % 2 ? room : beyond;
    middle[axis] = (float)(lower[axis] + 1) * PALACE_ROOM;
    middle[1 - axis] = palace_door(desc, lower[0], lower[1], axis);
    return is_room(desc, beyond);
}

static void mark(const palace_desc *desc, const int room[2], uint8_t *row) {
    int number = room[1] * desc->side + room[0];
    row[number / 8] |= (uint8_t)(1 << number % 8);
}

static void follow_sight(const palace_desc *desc, const int first[2], const float from[2], const float way[2],
                         uint8_t *row) {
    int room[2] = {first[0], first[1]}, beyond[2];
    for (;; memcpy(room, beyond, sizeof room)) {
        mark(desc, room, row);
        float times[2], middle[2];
        for (int axis = 0; axis < 2; axis++) {
            float wall = (float)(room[axis] + (way[axis] > 0)) * PALACE_ROOM;
            times[axis] = way[axis] == 0 ? INFINITY : (wall - from[axis]) / way[axis];
        }
        int axis = times[1] < times[0], other = 1 - axis;
        if (!find_door(desc, room, 2 * axis + (way[axis] > 0), middle, beyond) ||
            fabsf(from[other] + way[other] * times[axis] - middle[other]) > PALACE_DOOR / 2.0f + DOOR_SLACK) {
            return;
        }
    }
}

static float door_sample(int index) {
    return PALACE_DOOR * ((float)index / (DOOR_SAMPLES - 1) - 0.5f);
}

// Any line out of a room passes one of its doorways, and to go further one of the next room's.
void palace_find_visible(const palace_desc *desc, int x, int y, uint8_t *row) {
    const int room[2] = {x, y};
    mark(desc, room, row);
    for (int pair = 0; pair < 16; pair++) {
        int first = pair / 4, second = pair % 4, next[2], beyond[2];
        float near[2], far[2];
        if (!find_door(desc, room, first, near, next)) {
            continue;
        }
        mark(desc, next, row);
        if (second == (first ^ 1) || !find_door(desc, next, second, far, beyond)) {
            continue;
        }
        for (int sample = 0; sample < DOOR_SAMPLES * DOOR_SAMPLES; sample++) {
            float from[2] = {near[0], near[1]}, to[2] = {far[0], far[1]};
            from[1 - first / 2] += door_sample(sample / DOOR_SAMPLES);
            to[1 - second / 2] += door_sample(sample % DOOR_SAMPLES);
            follow_sight(desc, beyond, from, (float[]){to[0] - from[0], to[1] - from[1]}, row);
        }
    }
}

int palace_waypoint_count(const palace_desc *desc) {
    return 4 * (desc->side - 1) + 1;
}

// Middles of rooms and doorways by turns. The way goes a wing along X, then a wing along Y.
fw_vec3 palace_waypoint(const palace_desc *desc, int index) {
    int room[2] = {0}, axis = 0;
    for (int step = 0; step <= index / 2; step++) {
        room[axis] += step > 0;
        axis = step / PALACE_WING % 2;
        axis = room[axis] == desc->side - 1 ? 1 - axis : axis;
    }
    float place[2] = {((float)room[0] + 0.5f) * PALACE_ROOM, ((float)room[1] + 0.5f) * PALACE_ROOM};
    if (index % 2) {
        int beyond[2];
        find_door(desc, room, 2 * axis + 1, place, beyond);
    }
    return fw_v3(place[0], place[1], EYE_HEIGHT);
}

static bool find_on_way(const palace_desc *desc, float distance, fw_vec3 *point) {
    *point = palace_waypoint(desc, 0);
    for (int i = 1; i < palace_waypoint_count(desc); i++) {
        fw_vec3 next = palace_waypoint(desc, i);
        float length = fw_distance(*point, next);
        if (distance < length) {
            *point = fw_lerp(*point, next, distance / length);
            return true;
        }
        distance -= length;
        *point = next;
    }
    return false;
}

bool palace_fly(const palace_desc *desc, float distance, fw_pose *eye) {
    fw_vec3 ahead;
    find_on_way(desc, distance + LOOK_AHEAD, &ahead);
    bool is_on_way = find_on_way(desc, distance, &eye->origin);
    eye->angles = fw_direction_to_angles(fw_sub(ahead, eye->origin));
    return is_on_way;
}
