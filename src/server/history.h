// How the players stood at the end of each recent tick, so that a shot can meet them where its shooter saw them.
#pragma once

#include "replica/commands.h"
#include "sim/seat.h"
#include "sim/stance.h"

typedef struct fw_sighting {
    fw_stance stance;
    uint32_t life; // 0 if the slot was empty
    uint32_t placements;
    bool solid;
    fw_seat seat;
} fw_sighting;

// A ring with a row for each tick, by slot. The zero value is empty.
typedef struct fw_history {
    fw_sighting *sightings;
    uint32_t slots, rows;
    int64_t oldest, newest;
    double tick_rate;
} fw_history;

// The zeroed row of the tick after the newest, to fill in. Asking for another size empties the ring.
fw_sighting *fw_history_add(fw_history *history, int64_t tick, uint32_t slots, double tick_rate, double seconds);
// The tick must be in the ring.
const fw_sighting *fw_history_row(const fw_history *history, int64_t tick);
// Makes what a client claims to have seen into a time that is in the ring, and no earlier than the tick `earliest`.
// False if there is none, and the players are to be taken as they are.
bool fw_history_admit(const fw_history *history, int64_t earliest, fw_view_time *seen);
void fw_history_free(fw_history *history);
