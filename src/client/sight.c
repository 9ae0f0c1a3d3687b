#include "client/sight.h"

#include "replica/bits.h"

enum {
    TIME,
    OWN_TIME,
    VIEW_DELAY,
    X,
    Y,
    Z,
    PITCH,
    YAW,
    ROLL,
    FOV
};

// Steps in a tick, a unit and a degree.
#define TICK_STEPS 4096.0
#define UNIT_STEPS 1024.0
#define DEGREE_STEPS 4096.0
#define NUMBER_LIMIT 0x1p60

static const uint8_t orders[FW_SIGHT_NUMBERS] = {6, 5, 2, 5, 5, 4, 6, 7, 0, 0};

int64_t fw_tick_in_sight(const fw_sight *sight) {
    return (int64_t)floor(sight->own_time) + 1;
}

double fw_events_due_in(const fw_sight *sight) {
    return sight->is_remote ? sight->view_time : INFINITY;
}

static float turned(float from, float to, float share) {
    return fw_wrap_angle(from + fw_wrap_angle(to - from) * share);
}

fw_sight fw_sight_lerp(const fw_sight *from, const fw_sight *to, double share) {
    fw_sight sight = *to;
    const fw_angles *a = &from->eye.angles, *b = &to->eye.angles;
    float part = (float)share;
    sight.own_time = from->own_time + (to->own_time - from->own_time) * share;
    sight.view_time = from->view_time + (to->view_time - from->view_time) * share;
    sight.eye.origin = fw_lerp(from->eye.origin, to->eye.origin, part);
    sight.eye.angles =
        (fw_angles){turned(a->pitch, b->pitch, part), turned(a->yaw, b->yaw, part), turned(a->roll, b->roll, part)};
    sight.fov = from->fov + (to->fov - from->fov) * part;
    return sight;
}

static int64_t steps_in(double value, double steps) {
    return isnan(value) ? 0 : llround(fmax(fmin(value * steps, NUMBER_LIMIT), -NUMBER_LIMIT));
}

static void follow(fw_sight_coder *coder, int place, uint64_t number) {
    coder->step[place] = coder->has_started ? number - coder->last[place] : 0;
    coder->last[place] = number;
}

void fw_write_sight(fw_sight_coder *coder, const fw_sight *sight, fw_buffer_of_bytes *out) {
    const fw_pose *eye = &sight->eye;
    const int64_t numbers[FW_SIGHT_NUMBERS] = {
        [TIME] = sight->time,
        // Rounded down, so that it stays in its tick.
        [OWN_TIME] = steps_in(floor(sight->own_time * TICK_STEPS), 1),
        [VIEW_DELAY] = steps_in(sight->own_time - sight->view_time, TICK_STEPS),
        [X] = steps_in(eye->origin.x, UNIT_STEPS),
        [Y] = steps_in(eye->origin.y, UNIT_STEPS),
        [Z] = steps_in(eye->origin.z, UNIT_STEPS),
        [PITCH] = steps_in(eye->angles.pitch, DEGREE_STEPS),
        [YAW] = steps_in(eye->angles.yaw, DEGREE_STEPS),
        [ROLL] = steps_in(eye->angles.roll, DEGREE_STEPS),
        [FOV] = steps_in(sight->fov, DEGREE_STEPS),
    };
    fw_bit_writer bits = fw_bits_replace(out);
    fw_put_flag(&bits, sight->is_remote);
    fw_put_flag(&bits, sight->is_predicted);
    fw_put_flag(&bits, sight->jumped);
    fw_put_flag(&bits, sight->was_aimed);
    for (int i = 0; i < FW_SIGHT_NUMBERS; i++) {
        uint64_t miss = (uint64_t)numbers[i] - coder->last[i] - coder->step[i];
        if (fw_put_flag(&bits, miss != 0)) {
            uint64_t folded = miss << 1 ^ (0 - (miss >> 63));
            fw_put_number(&bits, (uint32_t)folded, orders[i]);
            fw_put_number(&bits, (uint32_t)(folded >> 32), 0);
        }
        follow(coder, i, (uint64_t)numbers[i]);
    }
    coder->has_started = true;
    fw_bits_finish(&bits);
}

static float angle_of(double steps) {
    return fw_wrap_angle((float)fmod(steps / DEGREE_STEPS, 360));
}

bool fw_read_sight(fw_sight_coder *coder, fw_reader bytes, fw_sight *sight) {
    fw_bit_reader in = fw_bits_from(&bytes);
    double numbers[FW_SIGHT_NUMBERS];
    sight->is_remote = fw_get_flag(&in);
    sight->is_predicted = fw_get_flag(&in);
    sight->jumped = fw_get_flag(&in);
    sight->was_aimed = fw_get_flag(&in);
    for (int i = 0; i < FW_SIGHT_NUMBERS; i++) {
        uint64_t folded = 0;
        if (fw_get_flag(&in)) {
            folded = fw_get_number(&in, orders[i]);
            folded |= (uint64_t)fw_get_number(&in, 0) << 32;
        }
        follow(coder, i, coder->last[i] + coder->step[i] + (folded >> 1 ^ (0 - (folded & 1))));
        numbers[i] = (double)(int64_t)coder->last[i];
        if (fabs(numbers[i]) > NUMBER_LIMIT) {
            return false;
        }
    }
    coder->has_started = true;
    sight->time = (int64_t)coder->last[TIME];
    sight->own_time = numbers[OWN_TIME] / TICK_STEPS;
    sight->view_time = sight->own_time - numbers[VIEW_DELAY] / TICK_STEPS;
    sight->eye = (fw_pose){
        {(float)(numbers[X] / UNIT_STEPS), (float)(numbers[Y] / UNIT_STEPS), (float)(numbers[Z] / UNIT_STEPS)},
        {angle_of(numbers[PITCH]), angle_of(numbers[YAW]), angle_of(numbers[ROLL])}};
    sight->fov = fw_clamp((float)(numbers[FOV] / DEGREE_STEPS), 1, 179);
    return fw_bits_ended_well(&in);
}
