// Datagrams that wait for their time. Those due together leave in the order they came. The zero value is empty.
#pragma once

#include "base/array.h"
#include "base/udp.h"

enum {
    FW_DATAGRAM_QUEUE_LIMIT = 32768
};

typedef struct fw_queue_entry {
    double due;
    uint64_t serial;
    uint32_t place;
} fw_queue_entry;

typedef struct fw_datagram_queue {
    FW_ARRAY(fw_queue_entry) heap;
    FW_ARRAY(fw_datagram) places;
    FW_ARRAY(uint32_t) free_places;
    uint64_t serial;
} fw_datagram_queue;

// Dropped past the limit.
void fw_datagram_queue_add(fw_datagram_queue *queue, const fw_datagram *datagram, double due);
// Gives the count taken.
int fw_datagram_queue_take(fw_datagram_queue *queue, double now, fw_datagram *datagrams, int capacity);
static inline bool fw_datagram_queue_is_empty(const fw_datagram_queue *queue) {
    return queue->heap.count == 0;
}
void fw_datagram_queue_free(fw_datagram_queue *queue);
