#include <float.h>
#include <limits.h>

#include "base/hash.h"
#include "base/log.h"
#include "console/internal.h"
#include "console/mistakes.h"
#include "console/syntax.h"

typedef struct value {
    char text[FW_CONSOLE_VALUE_SIZE];
    double number;
} value;

void fw_format_convar_number(char *buffer, size_t size, double number) {
    if (number == trunc(number) && fabs(number) < 1e15) {
        fw_format(buffer, size, "%.0f", number + 0.0);
        return;
    }
    for (int digits = 6; digits <= FLT_DECIMAL_DIG; digits++) {
        double read;
        fw_format(buffer, size, "%.*g", digits, number);
        if (fw_parse_number(buffer, &read) && (float)read == (float)number) {
            return;
        }
    }
}

// Gives the cause if the text is refused.
static const char *read_value(const fw_convar *convar, const char *text, value *read) {
    const char *cause = fw_why_unsavable(text);
    if (cause) {
        return cause;
    }
    fw_copy_text(read->text, sizeof read->text, text);
    double given = 0;
    bool is_number = fw_parse_number(text, &given) && fabs(given) <= FLT_MAX;
    read->number = is_number ? given : 0;
    if (!convar->numeric) {
        return NULL;
    }
    if (!is_number) {
        return "it is not a number";
    }
    if (convar->symbol->flags & FW_CVAR_INTEGER) {
        read->number = trunc(read->number);
    }
    if (convar->min < convar->max) {
        read->number = fmin(fmax(read->number, convar->min), convar->max);
    }
    if (read->number != given || strpbrk(text, " \t")) {
        fw_format_convar_number(read->text, sizeof read->text, read->number);
        fw_parse_number(read->text, &read->number);
    }
    return NULL;
}

static double number_of(const fw_convar *convar) {
    if (!convar) {
        return 0;
    }
    return fw_console_is_front(convar->console) ? convar->front_number : convar->number;
}

static bool holds(const fw_convar *convar, const value *other) {
    return convar->numeric ? number_of(convar) == other->number : strcmp(fw_convar_text(convar), other->text) == 0;
}

static bool already_is(const fw_convar *convar, const char *text) {
    value other;
    return !read_value(convar, text, &other) && holds(convar, &other);
}

static void store(fw_convar *convar, const value *next) {
    fw_symbol_set_text(convar->symbol, next->text);
    convar->number = next->number;
    fw_note_stored(convar);
}

static fw_convar *add_convar(fw_console *console, const fw_convar_desc *desc) {
    const char *initial = desc->initial ? desc->initial : "";
    double number;
    fw_convar convar = {
        .console = console,
        .symbol = &(fw_symbol){.flags = desc->flags},
        .min = desc->min,
        .max = desc->max,
        .numeric = fw_parse_number(initial, &number),
        .changed = desc->changed,
    };
    value first;
    const char *cause = read_value(&convar, initial, &first);
    if (cause) {
        fw_log(FW_LOG_ERROR, "The default of \"%s\" is refused: %s", desc->name ? desc->name : "", cause);
        return NULL;
    }
    fw_symbol *symbol = fw_add_symbol(console, FW_SYMBOL_CONVAR, desc->name, desc->help, desc->flags);
    if (!symbol) {
        return NULL;
    }
    convar.symbol = symbol;
    convar.initial = fw_arena_strdup(&console->arena, first.text);
    symbol->convar = convar;
    symbol->user = desc->user;
    store(&symbol->convar, &first);

    // A convar that comes after config.cfg has run still starts with the player's value.
    fw_unused_setting *stored = fw_find_unused_setting(console, symbol->name);
    if (stored && !(desc->flags & FW_CVAR_CHEAT) && !read_value(&convar, stored->value, &first)) {
        store(&symbol->convar, &first);
    }
    fw_update_front(&symbol->convar);
    return &symbol->convar;
}

fw_convar *fw_add_convar(fw_console *console, const fw_convar_desc *desc) {
    fw_wait_for_whole_console(console);
    fw_lock(&console->split.names);
    fw_convar *convar = add_convar(console, desc);
    fw_unlock(&console->split.names);
    return convar;
}

fw_convar *fw_find_convar(const fw_console *console, const char *name) {
    fw_mutex *names = (fw_mutex *)&console->split.names;
    fw_lock(names);
    fw_symbol *symbol = fw_find_symbol(console, name);
    fw_convar *convar = symbol && symbol->kind == FW_SYMBOL_CONVAR ? &symbol->convar : NULL;
    fw_unlock(names);
    return convar;
}

void fw_console_warn_once(const fw_console *console, const char *name, const char *fault) {
    fw_console *self = (fw_console *)console;
    uint64_t hash = fw_hash_bytes(fw_hash_bytes(FW_HASH_START, fault, strlen(fault)), name, strlen(name));
    fw_lock(&self->split.names);
    bool is_new = self->warning_count < FW_COUNT(self->warnings);
    for (uint32_t i = 0; i < self->warning_count; i++) {
        is_new &= self->warnings[i] != hash;
    }
    if (is_new) {
        self->warnings[self->warning_count++] = hash;
    }
    fw_unlock(&self->split.names);
    if (is_new) {
        fw_warn("'%.64s' %s", name, fault);
    }
}

const fw_convar *fw_expect_convar(const fw_console *console, const char *name) {
    const fw_convar *convar = fw_find_convar(console, name);
    if (!convar) {
        fw_console_warn_once(console, name, "is no convar, so the game reads it as 0");
    }
    return convar;
}

bool fw_console_can_run(const fw_console *console, const char *text) {
    char name[FW_CONSOLE_NAME_SIZE];
    text = fw_skip_space(text);
    fw_format(name, sizeof name, "%.*s", (int)strcspn(text, " \t;"), text);
    fw_mutex *names = (fw_mutex *)&console->split.names;
    fw_lock(names);
    bool exists = fw_find_symbol(console, name) != NULL;
    fw_unlock(names);
    return exists;
}

float fw_convar_float(const fw_convar *convar) {
    return (float)number_of(convar);
}

int fw_convar_int(const fw_convar *convar) {
    double number = number_of(convar);
    return number >= INT_MAX ? INT_MAX : number <= INT_MIN ? INT_MIN : (int)number;
}

bool fw_convar_bool(const fw_convar *convar) {
    return number_of(convar) != 0;
}

const char *fw_convar_text(const fw_convar *convar) {
    if (!convar) {
        return "";
    }
    return fw_console_is_front(convar->console) ? convar->front_text.items : convar->symbol->text.items;
}

const char *fw_convar_shown_text(const fw_convar *convar) {
    const char *text = fw_convar_text(convar);
    return convar->symbol->flags & FW_CVAR_PROTECTED && *text ? "***" : text;
}

bool fw_convar_is_default(const fw_convar *convar) {
    return already_is(convar, convar->initial);
}

const char *fw_convar_name(const fw_convar *convar) {
    return convar->symbol->name;
}

const char *fw_convar_help(const fw_convar *convar) {
    return convar->symbol->help;
}

const char *fw_convar_own_text(const fw_convar *convar) {
    return convar->own_text ? convar->own_text : fw_convar_text(convar);
}

uint32_t fw_convar_flags(const fw_convar *convar) {
    return convar->symbol->flags;
}

static bool accept_value(const fw_convar *convar, const char *text, value *read) {
    const char *cause = read_value(convar, text, read);
    if (cause) {
        fw_buffer_warn(convar->console->buffer, "%s cannot be \"%.64s\": %s", convar->symbol->name,
                       convar->symbol->flags & FW_CVAR_PROTECTED ? "***" : text, cause);
    }
    return !cause;
}

static void change(fw_convar *convar, const value *next, bool announce) {
    if (holds(convar, next)) {
        return;
    }
    store(convar, next);
    if (announce) {
        fw_log_diversion diversion = fw_log_divert((fw_log_diversion){0});
        fw_print(FW_NOTIFY_FORMAT, convar->symbol->name, fw_convar_shown_text(convar));
        fw_log_divert(diversion);
    }
    const fw_console_desc *owner = &convar->console->desc;
    if (owner->convar_changed) {
        owner->convar_changed(owner->user, convar);
    }
    if (convar->changed) {
        convar->changed(convar, convar->symbol->user);
    }
}

void fw_convar_impose(fw_convar *convar, const char *text) {
    value next;
    if (accept_value(convar, text, &next)) {
        change(convar, &next, false);
    }
}

bool fw_convar_set(fw_convar *convar, const char *text) {
    value next;
    if (!accept_value(convar, text, &next)) {
        return false;
    }
    if (fw_journal_value(convar, next.text, next.number)) {
        return true;
    }
    fw_unused_setting *stored = fw_find_unused_setting(convar->console, convar->symbol->name);
    if (stored) {
        fw_free(stored->value);
        stored->value = NULL;
    }
    if (convar->own_text) {
        fw_free(convar->own_text);
        convar->own_text = fw_strdup(FW_MEM_CONSOLE, next.text);
    } else {
        change(convar, &next, convar->symbol->flags & FW_CVAR_NOTIFY);
    }
    return true;
}

bool fw_convar_set_float(fw_convar *convar, float number) {
    char text[32];
    fw_format_convar_number(text, sizeof text, number);
    return fw_convar_set(convar, text);
}

static bool is_locked(const fw_convar *convar) {
    return convar->symbol->flags & FW_CVAR_CHEAT && !fw_convar_bool(convar->console->cheats);
}

bool fw_convar_request(fw_convar *convar, const char *text) {
    if (convar->own_text) {
        if (!already_is(convar, text)) {
            fw_buffer_warn(convar->console->buffer, "%s is the server's to set while you are connected",
                           convar->symbol->name);
        }
        return already_is(convar, text);
    }
    if (is_locked(convar) && !already_is(convar, text)) {
        fw_buffer_warn(convar->console->buffer, "%s is a cheat: it needs sv_cheats 1", convar->symbol->name);
        return false;
    }
    return fw_convar_set(convar, text);
}

void fw_convar_command(fw_convar *convar, const char *arguments) {
    if (!*arguments) {
        fw_describe_symbol(convar->symbol);
        return;
    }
    // Only the outer quotes go, so a value with others in it is refused, not quietly changed.
    char text[FW_CONSOLE_COMMAND_SIZE];
    bool quoted = arguments[0] == '"';
    fw_copy_text(text, sizeof text, arguments + quoted);
    size_t length = strlen(text);
    if (quoted && length > 0 && text[length - 1] == '"') {
        text[length - 1] = 0;
    }
    if (!fw_convar_request(convar, text) && is_locked(convar)) {
        fw_keep_unused_setting(convar->console, convar->symbol->name, arguments);
    }
}
