// The console while two threads use it. The server's thread has the real one. The main thread, the front, has its own
// copy of each convar's value, and what it sets and queues waits in a journal.
#include "console/internal.h"

enum {
    JOURNAL_LIMIT = 1 << 16 // Bytes. More than this waits for the server instead
};

static _Thread_local const fw_console *front_of;

bool fw_console_is_front(const fw_console *console) {
    return front_of == console;
}

void fw_console_split(fw_console *console) {
    console->split.is_on = true;
    console->split.outer = front_of;
    front_of = console;
}

static void show_front(fw_convar *convar, const char *text, double number) {
    size_t length = strlen(text);
    fw_array_reserve(&convar->front_text, FW_MEM_CONSOLE, length + 1);
    convar->front_text.count = 0;
    fw_string_append(&convar->front_text, text, length);
    convar->front_number = number;
}

void fw_update_front(fw_convar *convar) {
    show_front(convar, convar->symbol->text.items, convar->number);
}

void fw_console_unite(fw_console *console) {
    fw_console_split_state *split = &console->split;
    split->is_on = false;
    front_of = split->outer;
    for (uint32_t i = 0; i < split->stale.count; i++) {
        split->stale.items[i]->front_is_stale = false;
        fw_update_front(split->stale.items[i]);
    }
    split->stale.count = 0;
}

void fw_note_stored(fw_convar *convar) {
    fw_console_split_state *split = &convar->console->split;
    if (!split->is_on) {
        fw_update_front(convar);
    } else if (!convar->front_is_stale) {
        convar->front_is_stale = true;
        fw_array_push(&split->stale, FW_MEM_CONSOLE, convar);
    }
}

void fw_wait_for_whole_console(const fw_console *console) {
    if (fw_console_is_front(console)) {
        console->desc.end_split(console->desc.user);
    }
}

static bool add_entry(fw_console *console, fw_convar *convar, const char *text) {
    if (!fw_console_is_front(console)) {
        return false;
    }
    fw_console_split_state *split = &console->split;
    size_t size = strlen(text) + 1;
    if (split->texts.count + size > JOURNAL_LIMIT) {
        fw_wait_for_whole_console(console);
        return false;
    }
    fw_array_push(&split->journal, FW_MEM_CONSOLE, convar);
    fw_array_reserve(&split->texts, FW_MEM_CONSOLE, split->texts.count + size);
    memcpy(split->texts.items + split->texts.count, text, size);
    split->texts.count += (uint32_t)size;
    return true;
}

bool fw_journal_text(fw_console *console, const char *text) {
    return add_entry(console, NULL, text);
}

bool fw_journal_value(fw_convar *convar, const char *text, double number) {
    bool was_added = add_entry(convar->console, convar, text);
    if (was_added) {
        show_front(convar, text, number);
    }
    return was_added;
}

void fw_console_replay(fw_console *console) {
    fw_console_split_state *split = &console->split;
    for (uint32_t i = 0; i < split->journal.count; i++) {
        if (split->journal.items[i]) {
            fw_update_front(split->journal.items[i]);
        }
    }
    const char *text = split->texts.items;
    for (uint32_t i = 0; i < split->journal.count; i++, text += strlen(text) + 1) {
        if (split->journal.items[i]) {
            fw_convar_set(split->journal.items[i], text);
        } else {
            fw_console_queue(console, text);
        }
    }
    split->journal.count = split->texts.count = 0;
}

bool fw_console_has_journal(const fw_console *console) {
    return console->split.journal.count > 0;
}

bool fw_console_has_due_text(const fw_console *console) {
    return fw_buffer_has_due_text(console->buffer);
}
