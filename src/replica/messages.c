#include "replica/messages.h"

#include "base/text.h"
#include "replica/values.h"

enum {
    USER_NAME_LIMIT = 255
};

void fw_event_list_add(fw_event_list *list, const fw_game_event *event) {
    if (list->items.count == FW_EVENTS_PER_SNAPSHOT) {
        return;
    }
    fw_game_event copy = *event;
    list->texts.tag = FW_MEM_NET;
    copy.name = event->name ? fw_arena_strdup(&list->texts, event->name) : "";
    copy.text = event->text ? fw_arena_strdup(&list->texts, event->text) : "";
    fw_array_push(&list->items, FW_MEM_NET, copy);
}

void fw_event_list_clear(fw_event_list *list) {
    fw_arena_reset(&list->texts);
    list->items.count = 0;
}

void fw_event_list_free(fw_event_list *list) {
    fw_arena_free(&list->texts);
    fw_array_free(&list->items);
}

static fw_bit_writer begin_message(fw_buffer_of_bytes *out, fw_world_message kind) {
    fw_bit_writer bits = fw_bits_replace(out);
    fw_put_bits(&bits, kind, 8);
    return bits;
}

void fw_write_roster_entry(fw_buffer_of_bytes *out, const fw_roster_entry *entry) {
    fw_bit_writer bits = begin_message(out, FW_MESSAGE_ROSTER);
    char name[FW_PLAYER_NAME_SIZE + 1] = "";
    memcpy(name, entry->info.name, FW_PLAYER_NAME_SIZE);
    fw_put_entity(&bits, entry->info.entity);
    fw_put_flag(&bits, entry->has_left);
    fw_put_flag(&bits, entry->info.is_bot);
    fw_put_text(&bits, NULL, name);
    const fw_player_info *info = &entry->info;
    if (info->team || info->score || info->deaths || info->ping) {
        const int standing[] = {info->team, info->score, info->deaths, info->ping};
        for (size_t i = 0; i < FW_COUNT(standing); i++) {
            fw_put_difference(&bits, (uint32_t)standing[i], 3);
        }
    }
    fw_bits_finish(&bits);
}

bool fw_read_roster_entry(fw_reader *message, fw_roster_entry *entry) {
    fw_bit_reader in = fw_bits_from(message);
    memset(entry, 0, sizeof *entry);
    entry->info.entity = fw_get_entity(&in);
    entry->has_left = fw_get_flag(&in);
    entry->info.is_bot = fw_get_flag(&in);
    fw_text_buffer buffer;
    const char *name = fw_get_text(&in, NULL, buffer);
    memcpy(entry->info.name, name, fw_fitting_length(name, FW_PLAYER_NAME_SIZE - 1));
    fw_make_printable(entry->info.name);
    for (char *c = entry->info.name; *c; c++) {
        if (fw_is_space(*c)) {
            *c = ' ';
        }
    }
    int *standing[] = {&entry->info.team, &entry->info.score, &entry->info.deaths, &entry->info.ping};
    bool has_standing = !fw_bits_ended_well(&in);
    for (size_t i = 0; i < FW_COUNT(standing) && has_standing; i++) {
        *standing[i] = (int)fw_get_difference(&in, 3);
    }
    return fw_bits_ended_well(&in);
}

void fw_write_effect_entry(fw_buffer_of_bytes *out, const fw_effect_entry *entry) {
    fw_bit_writer bits = begin_message(out, FW_MESSAGE_EFFECT);
    const fw_move_effect *effect = &entry->effect;
    fw_put_entity(&bits, entry->source);
    if (fw_put_flag(&bits, entry->has_effect)) {
        fw_angles angles = effect->destination.angles;
        fw_put_vec3(&bits, effect->push);
        fw_put_flag(&bits, effect->push_on_ladders);
        fw_put_number(&bits, effect->launch_mode <= FW_LAUNCH_TIMED ? effect->launch_mode : FW_LAUNCH_NONE, 0);
        fw_put_vec3(&bits, effect->launch);
        fw_put_float(&bits, effect->launch_speed);
        fw_put_flag(&bits, effect->sets_gravity);
        fw_put_float(&bits, effect->gravity_scale);
        fw_put_number(&bits, effect->teleport_mode <= FW_TELEPORT_BY ? effect->teleport_mode : FW_TELEPORT_NONE, 0);
        fw_put_vec3(&bits, effect->destination.origin);
        fw_put_vec3(&bits, fw_v3(angles.pitch, angles.yaw, angles.roll));
        fw_put_flag(&bits, effect->sets_view);
        fw_put_flag(&bits, effect->sets_exit_velocity);
        fw_put_vec3(&bits, effect->exit_velocity);
        fw_put_flag(&bits, effect->launch_exceeds_limit);
        if (effect->launch_mode == FW_LAUNCH_TIMED) {
            fw_put_float(&bits, effect->launch_seconds);
        }
    }
    fw_bits_finish(&bits);
}

bool fw_read_effect_entry(fw_reader *message, fw_effect_entry *entry) {
    fw_bit_reader in = fw_bits_from(message);
    fw_move_effect *effect = &entry->effect;
    memset(entry, 0, sizeof *entry);
    entry->source = fw_get_entity(&in);
    entry->has_effect = fw_get_flag(&in);
    if (entry->has_effect) {
        effect->push = fw_get_vec3(&in);
        effect->push_on_ladders = fw_get_flag(&in);
        effect->launch_mode = (fw_launch_mode)fw_get_number_to(&in, 0, FW_LAUNCH_TIMED);
        effect->launch = fw_get_vec3(&in);
        effect->launch_speed = fw_get_float(&in);
        effect->sets_gravity = fw_get_flag(&in);
        effect->gravity_scale = fw_get_float(&in);
        effect->teleport_mode = (fw_teleport_mode)fw_get_number_to(&in, 0, FW_TELEPORT_BY);
        effect->destination.origin = fw_get_vec3(&in);
        fw_vec3 angles = fw_get_vec3(&in);
        effect->destination.angles = (fw_angles){angles.x, angles.y, angles.z};
        effect->sets_view = fw_get_flag(&in);
        effect->sets_exit_velocity = fw_get_flag(&in);
        effect->exit_velocity = fw_get_vec3(&in);
        effect->launch_exceeds_limit = fw_get_flag(&in);
        effect->launch_seconds = effect->launch_mode == FW_LAUNCH_TIMED ? fw_get_float(&in) : 0;
    }
    return fw_bits_ended_well(&in);
}

void fw_write_event(fw_buffer_of_bytes *out, const fw_game_event *event) {
    fw_bit_writer bits = begin_message(out, FW_MESSAGE_EVENT);
    fw_put_flag(&bits, event->temporary);
    fw_put_event_place(&bits, event, false);
    fw_put_event_rest(&bits, NULL, event);
    fw_bits_finish(&bits);
}

bool fw_read_event(fw_reader *message, fw_event_list *list) {
    fw_bit_reader in = fw_bits_from(message);
    fw_game_event event = {.temporary = fw_get_flag(&in)};
    fw_get_event_place(&in, &event);
    fw_get_event_rest(&in, NULL, &event, list);
    return fw_bits_ended_well(&in);
}

static void append(fw_buffer_of_bytes *out, const void *bytes, size_t size) {
    if (size > 0) {
        fw_array_reserve(out, FW_MEM_NET, out->count + size);
        memcpy(out->items + out->count, bytes, size);
        out->count += (uint32_t)size;
    }
}

void fw_write_user_message(fw_buffer_of_bytes *out, const fw_user_message *user_message) {
    fw_bit_writer bits = begin_message(out, FW_MESSAGE_USER);
    size_t length = user_message->name ? fw_fitting_length(user_message->name, USER_NAME_LIMIT) : 0;
    fw_put_bits(&bits, user_message->recipient.index, 32);
    fw_put_bits(&bits, user_message->recipient.generation, 32);
    fw_put_bits(&bits, length, 8);
    fw_bits_finish(&bits);
    append(out, user_message->name, length);
    append(out, "", 1);
    append(out, user_message->data, user_message->size);
}

bool fw_read_user_message(fw_reader *message, fw_user_message *user_message) {
    *user_message = (fw_user_message){.recipient.index = fw_read_u32(message)};
    user_message->recipient.generation = fw_read_u32(message);
    size_t length = fw_read_u8(message);
    const char *name = (const char *)fw_read_span(message, length + 1);
    if (!name || strnlen(name, length + 1) != length) {
        return false;
    }
    user_message->name = name;
    user_message->size = fw_reader_left(message);
    user_message->data = fw_read_span(message, user_message->size);
    return user_message->size <= FW_USER_MESSAGE_LIMIT;
}

void fw_write_resync(fw_buffer_of_bytes *out, uint32_t stamp) {
    fw_bit_writer bits = begin_message(out, FW_MESSAGE_RESYNC);
    fw_put_bits(&bits, stamp, 32);
    fw_bits_finish(&bits);
}

bool fw_read_resync(fw_reader *message, uint32_t *stamp) {
    *stamp = fw_read_u32(message);
    return !message->overrun && fw_reader_left(message) == 0;
}
