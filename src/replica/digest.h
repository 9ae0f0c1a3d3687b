// A hash of all that one client should know at a stamp, worked out at each end, to tell whether the two are in step.
#pragma once

#include "replica/publisher.h"
#include "replica/replica.h"

// Of the present states of the objects that it sees. False unless this round's snapshot told it of them all.
bool fw_subscriber_digest(const fw_subscriber *subscriber, uint32_t *digest);
// Just after the snapshot of that stamp was stored.
uint32_t fw_replica_digest(const fw_replica *replica, fw_stamp stamp);
