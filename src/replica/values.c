#include "replica/values.h"

enum {
    TEXT_ORDER = 2,
    LENGTH_ORDER = 4,
    WHOLE_ORDER = 3,
    WHOLE_LIMIT = 1 << 16,
    INDEX_ORDER = 6,
    GENERATION_ORDER = 1,
    ORIGIN_ORDER = 14,
    ORIGIN_STEPS = 8,       // In a unit
    ORIGIN_LIMIT = 1 << 20, // Units, past which it is sent exactly
};

void fw_put_text(fw_bit_writer *out, const fw_texts *dictionary, const char *text) {
    size_t length = text ? fw_fitting_length(text, FW_TEXT_LIMIT) : 0;
    uint32_t number = length == 0 ? 0 : dictionary ? fw_texts_find(dictionary, text, length) : FW_NO_TEXT;
    fw_put_number(out, number + 1, TEXT_ORDER);
    if (number == FW_NO_TEXT) {
        fw_put_number(out, (uint32_t)length, LENGTH_ORDER);
        for (size_t i = 0; i < length; i++) {
            fw_put_bits(out, (uint8_t)text[i], 8);
        }
    }
}

const char *fw_get_text(fw_bit_reader *in, const fw_texts *dictionary, fw_text_buffer buffer) {
    uint32_t code = fw_get_number_to(in, TEXT_ORDER, dictionary ? dictionary->items.count + 1 : 1);
    if (code > 0) {
        return dictionary ? fw_text_at(dictionary, code - 1) : "";
    }
    uint32_t length = fw_get_number_to(in, LENGTH_ORDER, FW_TEXT_LIMIT);
    for (uint32_t i = 0; i < length; i++) {
        buffer[i] = (char)fw_get_bits(in, 8);
        if (buffer[i] == '\0') {
            length = fw_bits_fail(in);
        }
    }
    buffer[length] = '\0';
    return buffer;
}

void fw_put_float(fw_bit_writer *out, float value) {
    value = isfinite(value) ? value : 0;
    if (fw_put_flag(out, !signbit(value) && value < WHOLE_LIMIT && (float)(uint32_t)value == value)) {
        fw_put_number(out, (uint32_t)value, WHOLE_ORDER);
    } else {
        fw_put_bits(out, fw_bits_of_float(value), 32);
    }
}

float fw_get_float(fw_bit_reader *in) {
    if (fw_get_flag(in)) {
        return (float)fw_get_number(in, WHOLE_ORDER);
    }
    uint32_t bits = (uint32_t)fw_get_bits(in, 32);
    float value = fw_finite_float(bits);
    if (fw_bits_of_float(value) != bits) {
        fw_bits_fail(in);
    }
    return value;
}

void fw_put_vec3(fw_bit_writer *out, fw_vec3 value) {
    for (int axis = 0; axis < 3; axis++) {
        fw_put_float(out, fw_vec3_at(value, axis));
    }
}

fw_vec3 fw_get_vec3(fw_bit_reader *in) {
    float x = fw_get_float(in);
    float y = fw_get_float(in);
    return fw_v3(x, y, fw_get_float(in));
}

void fw_put_entity(fw_bit_writer *out, fw_entity entity) {
    fw_put_number(out, entity.index, INDEX_ORDER);
    fw_put_number(out, entity.generation, GENERATION_ORDER);
}

fw_entity fw_get_entity(fw_bit_reader *in) {
    uint32_t index = fw_get_number(in, INDEX_ORDER);
    return (fw_entity){index, fw_get_number(in, GENERATION_ORDER)};
}

void fw_put_event_place(fw_bit_writer *out, const fw_game_event *event, bool is_rounded) {
    fw_put_entity(out, event->entity);
    if (!fw_put_flag(out, is_rounded && fw_length(event->origin) < ORIGIN_LIMIT)) {
        fw_put_vec3(out, event->origin);
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        fw_put_difference(out, (uint32_t)lrintf(fw_vec3_at(event->origin, axis) * ORIGIN_STEPS), ORIGIN_ORDER);
    }
}

void fw_get_event_place(fw_bit_reader *in, fw_game_event *event) {
    event->entity = fw_get_entity(in);
    if (!fw_get_flag(in)) {
        event->origin = fw_get_vec3(in);
        return;
    }
    float origin[3];
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = (float)(int32_t)fw_get_difference(in, ORIGIN_ORDER) / ORIGIN_STEPS;
    }
    event->origin = fw_v3(origin[0], origin[1], origin[2]);
}

void fw_put_event_rest(fw_bit_writer *out, const fw_texts *dictionary, const fw_game_event *event) {
    fw_put_text(out, dictionary, event->name);
    fw_put_text(out, dictionary, event->text);
    uint32_t color, count = FW_COUNT(event->values);
    memcpy(&color, &event->color, sizeof color);
    if (fw_put_flag(out, color || !fw_entity_equal(event->other, FW_NO_ENTITY) ||
                             !fw_entity_equal(event->recipient, FW_NO_ENTITY))) {
        fw_put_entity(out, event->other);
        fw_put_entity(out, event->recipient);
        fw_put_difference(out, color, 0);
    }
    while (count > 0 && fw_bits_of_float(event->values[count - 1]) == 0) {
        count--;
    }
    fw_put_number(out, count, 0);
    for (uint32_t i = 0; i < count; i++) {
        fw_put_float(out, event->values[i]);
    }
}

void fw_get_event_rest(fw_bit_reader *in, const fw_texts *dictionary, const fw_game_event *event, fw_event_list *list) {
    fw_text_buffer name, text;
    fw_game_event whole = *event;
    whole.name = fw_get_text(in, dictionary, name);
    whole.text = fw_get_text(in, dictionary, text);
    if (fw_get_flag(in)) {
        whole.other = fw_get_entity(in);
        whole.recipient = fw_get_entity(in);
        uint32_t color = fw_get_difference(in, 0);
        memcpy(&whole.color, &color, sizeof color);
    }
    uint32_t count = fw_get_number_to(in, 0, FW_COUNT(whole.values));
    for (uint32_t i = 0; i < count; i++) {
        whole.values[i] = fw_get_float(in);
    }
    if (!in->failed) {
        fw_event_list_add(list, &whole);
    }
}
