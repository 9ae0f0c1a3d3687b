// Answers server queries: challenges, rate limits, and replies that are kept for a moment.
#pragma once

#include "net/port.h"
#include "net/query.h"

// Seconds for which a reply is reused.
#define FW_QUERY_REPLY_LIFE 0.25

typedef struct fw_responder fw_responder;

// A rate of 0 is no limit.
typedef struct fw_query_limits {
    double host_rate, window; // Queries a second from one host, averaged over so many seconds
    double total_rate;        // Datagrams a second in reply to all
} fw_query_limits;

// Fills a reply that has been begun.
typedef void fw_describe_server(void *user, fw_query_kind kind, fw_query_reply *reply);

// After fw_start_cryptography().
fw_responder *fw_responder_new(fw_describe_server *describe, void *user);
void fw_responder_free(fw_responder *responder);
// A random number that is its own.
uint64_t fw_responder_id(const fw_responder *responder);
// Takes any datagram.
void fw_responder_answer(fw_responder *responder, const fw_query_limits *limits, double now, const fw_datagram *request,
                         fw_outbox *outbox);
