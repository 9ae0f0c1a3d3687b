// Texts, floats, entities and events in a stream of bits.
#pragma once

#include "replica/bits.h"
#include "replica/texts.h"

enum {
    FW_DICTIONARY_LIMIT = 1024,
    FW_DICTIONARY_TEXT_LIMIT = 255,
};

typedef char fw_text_buffer[FW_TEXT_LIMIT + 1];

// `dictionary` has the texts that both sides know by number, and may be NULL. NULL is written as "".
void fw_put_text(fw_bit_writer *out, const fw_texts *dictionary, const char *text);
// Gives the dictionary's text, or `buffer`.
const char *fw_get_text(fw_bit_reader *in, const fw_texts *dictionary, fw_text_buffer buffer);

// Exact, and short for small whole numbers. What is not finite is written as zero, and refused by the reader.
void fw_put_float(fw_bit_writer *out, float value);
float fw_get_float(fw_bit_reader *in);
void fw_put_vec3(fw_bit_writer *out, fw_vec3 value);
fw_vec3 fw_get_vec3(fw_bit_reader *in);
void fw_put_entity(fw_bit_writer *out, fw_entity entity);
fw_entity fw_get_entity(fw_bit_reader *in);

// An event is its place, which is its entity and its origin, and then the rest.
void fw_put_event_place(fw_bit_writer *out, const fw_game_event *event, bool is_rounded);
void fw_get_event_place(fw_bit_reader *in, fw_game_event *event);
void fw_put_event_rest(fw_bit_writer *out, const fw_texts *dictionary, const fw_game_event *event);
// Adds the event, which has its place, to the list. It is not added if it is malformed.
void fw_get_event_rest(fw_bit_reader *in, const fw_texts *dictionary, const fw_game_event *event, fw_event_list *list);
