#include "console/buffer.h"

#include "base/hash.h"
#include "base/name_map.h"
#include "console/syntax.h"

// A loop shows either as nesting or, when it branches, as work. Text that is read only once or so (what was queued,
// and a config's first few runs) is "fresh": it may be of any length, and each of its commands gets a new allowance for
// the aliases and repeated configs under it. A `wait` starts both counts again.
enum {
    NESTING_LIMIT = 1024,
    CONFIG_NESTING_COST = 32,
    WORK_LIMIT = 100000, // In commands
    CONFIG_WORK = 256,
    BYTES_PER_WORK = 256,
    FRESH_RUNS = 4,
    FRESH_CONFIG_LIMIT = 256,

    SOURCE_LIMIT = 1 << 16,
    INSERTED_LIMIT = 2 * FW_CONSOLE_BUFFER_LIMIT + (1 << 20),
    BLOCK_LIMIT = 1 << 16,
    SPARE_BLOCK_LIMIT = 256,
    SPARE_BLOCK_SIZE = 1 << 16,
    NAMES_SHOWN = 8,
};

// A text being read. Its name and then the text itself lie in the block's `bytes`, each ended by a zero.
typedef struct source {
    fw_text_kind kind;
    uint32_t start, size;
    uint32_t next;               // From `start` to the next command, or to the final zero
    uint32_t line, command_line; // Of the next command, and of the last one taken
    uint32_t nesting;
    bool fresh;
} source;

typedef struct block {
    FW_ARRAY(source) sources; // The innermost is last
    FW_ARRAY(char) bytes;
    uint64_t due_pass;
} block;

typedef struct config_runs {
    uint64_t name_hash;
    uint32_t count;
} config_runs;

struct fw_buffer {
    fw_run_command *run;
    void *user;
    FW_ARRAY(block *) blocks, spares;
    size_t queued_bytes, inserted_bytes;
    uint64_t pass;

    block *running;
    uint32_t first_touched; // The outermost source read since the block last woke
    uint32_t work;
    config_runs configs[FRESH_CONFIG_LIMIT];
    uint32_t config_count;
};

fw_buffer *fw_buffer_create(fw_run_command *run, void *user) {
    fw_buffer *buffer = FW_NEW(FW_MEM_CONSOLE, fw_buffer);
    buffer->run = run;
    buffer->user = user;
    return buffer;
}

static void free_block(block *done) {
    fw_array_free(&done->sources);
    fw_array_free(&done->bytes);
    fw_free(done);
}

void fw_buffer_destroy(fw_buffer *buffer) {
    for (uint32_t i = 0; i < buffer->blocks.count; i++) {
        free_block(buffer->blocks.items[i]);
    }
    for (uint32_t i = 0; i < buffer->spares.count; i++) {
        free_block(buffer->spares.items[i]);
    }
    fw_array_free(&buffer->blocks);
    fw_array_free(&buffer->spares);
    fw_free(buffer);
}

static source *innermost(const block *owner) {
    return &owner->sources.items[owner->sources.count - 1];
}

static const char *name_of(const block *owner, const source *text) {
    return owner->bytes.items + text->start;
}

static bool is_finished(const source *text) {
    return text->next + 1 == text->size;
}

static void advance(const block *owner, source *text, size_t length) {
    const char *start = name_of(owner, text);
    text->next = (uint32_t)(fw_skip_to_command(start + text->next + length, &text->line) - start);
}

static size_t *tally_of(fw_buffer *buffer, const source *text) {
    return text->kind == FW_TEXT_QUEUED ? &buffer->queued_bytes : &buffer->inserted_bytes;
}

static void push_source(fw_buffer *buffer, block *owner, source added, const char *name, const char *text,
                        size_t length) {
    added.start = owner->bytes.count;
    added.next = (uint32_t)strlen(name) + 1;
    added.size = added.next + (uint32_t)length + 1;
    added.line = 1;
    fw_array_reserve(&owner->bytes, FW_MEM_CONSOLE, added.start + added.size);
    char *copy = owner->bytes.items + added.start;
    memcpy(copy, name, added.next);
    memcpy(copy + added.next, text, length);
    copy[added.size - 1] = 0;
    owner->bytes.count += added.size;
    advance(owner, &added, 0);
    fw_array_push(&owner->sources, FW_MEM_CONSOLE, added);
    *tally_of(buffer, &added) += added.size;
}

static void pop_source(fw_buffer *buffer, block *owner) {
    const source *text = innermost(owner);
    *tally_of(buffer, text) -= text->size;
    owner->bytes.count = text->start;
    owner->sources.count--;
}

bool fw_buffer_queue(fw_buffer *buffer, const char *text) {
    size_t length = strnlen(text, FW_CONSOLE_BUFFER_LIMIT + 1);
    if (buffer->queued_bytes + length > FW_CONSOLE_BUFFER_LIMIT || buffer->blocks.count == BLOCK_LIMIT) {
        fw_warn("The command buffer is full: it holds %d MiB, in up to %d pieces", FW_CONSOLE_BUFFER_LIMIT >> 20,
                BLOCK_LIMIT);
        return false;
    }
    block *added = buffer->spares.count ? buffer->spares.items[--buffer->spares.count] : FW_NEW(FW_MEM_CONSOLE, block);
    added->due_pass = 0;
    push_source(buffer, added, (source){.kind = FW_TEXT_QUEUED, .fresh = true}, "", text, length);
    fw_array_push(&buffer->blocks, FW_MEM_CONSOLE, added);
    return true;
}

const char *fw_buffer_config(const fw_buffer *buffer) {
    const block *owner = buffer->running;
    bool in_config = owner && owner->sources.count && innermost(owner)->kind == FW_TEXT_CONFIG;
    return in_config ? name_of(owner, innermost(owner)) : NULL;
}

void fw_buffer_warn(const fw_buffer *buffer, const char *format, ...) {
    char message[2 * FW_CONSOLE_VALUE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    fw_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    for (uint32_t i = buffer->running ? buffer->running->sources.count : 0; i-- > 0;) {
        const source *text = &buffer->running->sources.items[i];
        if (text->kind == FW_TEXT_CONFIG) {
            fw_warn("%s:%u: %s", name_of(buffer->running, text), text->command_line, message);
            return;
        }
    }
    fw_warn("%s", message);
}

// The outermost source whose name comes again further in, or the count if none does.
static uint32_t find_first_repeated(const block *owner, const char *next_name) {
    fw_name_map inner = {.tag = FW_MEM_CONSOLE};
    fw_name_map_set(&inner, next_name, 0);
    uint32_t first = owner->sources.count;
    for (uint32_t i = owner->sources.count; i-- > 0;) {
        const char *name = name_of(owner, &owner->sources.items[i]);
        first = fw_name_map_get(&inner, name, NULL) ? i : first;
        fw_name_map_set(&inner, name, 0);
    }
    fw_name_map_free(&inner);
    return first;
}

// Lists the sources from `first` inwards, until that one comes round again.
static void describe_chain(const block *owner, uint32_t first, const char *next_name, fw_string *chain) {
    for (uint32_t i = first; i <= owner->sources.count; i++) {
        const char *name = i < owner->sources.count ? name_of(owner, &owner->sources.items[i]) : next_name;
        fw_string_format(chain, "%s%s", i > first ? " -> " : "", i - first < NAMES_SHOWN ? name : "...");
        if (i - first == NAMES_SHOWN ||
            (i > first && fw_name_equal(name, name_of(owner, &owner->sources.items[first])))) {
            return;
        }
    }
}

// Drops the sources that make up the runaway, so that whatever called it goes on.
static void cut_off(fw_buffer *buffer, const char *next_name, const char *cause) {
    block *owner = buffer->running;
    uint32_t first = find_first_repeated(owner, next_name);
    if (first == owner->sources.count) {
        while (first > 0 && !owner->sources.items[first - 1].fresh) {
            first--;
        }
    }
    fw_string chain = {0};
    describe_chain(owner, first, next_name, &chain);
    while (owner->sources.count > first) {
        pop_source(buffer, owner);
    }
    fw_buffer_warn(buffer, "Cut off a loop or runaway script (%s): %s", cause, chain.items);
    fw_array_free(&chain);
    for (uint32_t i = 0; i < buffer->config_count; i++) {
        buffer->configs[i].count = FRESH_RUNS;
    }
}

static bool count_fresh_run(fw_buffer *buffer, const char *name) {
    uint64_t hash = fw_hash_bytes(FW_HASH_START, name, strlen(name));
    for (uint32_t i = 0; i < buffer->config_count; i++) {
        if (buffer->configs[i].name_hash == hash) {
            return buffer->configs[i].count++ < FRESH_RUNS;
        }
    }
    if (buffer->config_count == FRESH_CONFIG_LIMIT) {
        return false;
    }
    buffer->configs[buffer->config_count++] = (config_runs){hash, 1};
    return true;
}

void fw_buffer_insert(fw_buffer *buffer, fw_text_kind kind, const char *name, const char *text, size_t length) {
    block *owner = buffer->running;
    bool is_config = kind == FW_TEXT_CONFIG;
    source added = {
        .kind = kind,
        .nesting = innermost(owner)->nesting + (is_config ? CONFIG_NESTING_COST : 1),
        .fresh = is_config && count_fresh_run(buffer, name),
    };
    if (!added.fresh) {
        buffer->work += (is_config ? CONFIG_WORK : 0) + (uint32_t)(length / BYTES_PER_WORK);
    }
    if (added.nesting > NESTING_LIMIT) {
        cut_off(buffer, name, "nested too deeply without a wait");
    } else if (!added.fresh && buffer->work > WORK_LIMIT) {
        cut_off(buffer, name, "too many commands without a wait");
    } else if (owner->sources.count == SOURCE_LIMIT || buffer->inserted_bytes + length > INSERTED_LIMIT) {
        cut_off(buffer, name, "the command buffer is full");
    } else {
        push_source(buffer, owner, added, name, text, length);
    }
}

void fw_buffer_wait(fw_buffer *buffer, uint32_t passes) {
    buffer->running->due_pass = buffer->pass + passes;
}

// Finished sources stay while the block runs, to name a loop. Dropping them here lets a waiting loop go on for ever.
static void put_to_sleep(fw_buffer *buffer, block *owner) {
    uint32_t kept = buffer->first_touched;
    if (kept >= owner->sources.count) {
        return;
    }
    owner->bytes.count = owner->sources.items[kept].start;
    for (uint32_t i = kept; i < owner->sources.count; i++) {
        source text = owner->sources.items[i];
        if (is_finished(&text)) {
            *tally_of(buffer, &text) -= text.size;
            continue;
        }
        if (text.start != owner->bytes.count) {
            memmove(owner->bytes.items + owner->bytes.count, name_of(owner, &text), text.size);
        }
        text.start = owner->bytes.count;
        text.nesting = 0;
        owner->bytes.count += text.size;
        owner->sources.items[kept++] = text;
    }
    owner->sources.count = kept;
}

// False if the command asked to be offered again.
static bool run_next_command(fw_buffer *buffer, block *owner) {
    source *text = innermost(owner);
    source before = *text;
    const char *start = name_of(owner, text) + text->next;
    size_t length = fw_command_length(start);
    text->command_line = text->line;
    advance(owner, text, length);
    buffer->work = text->fresh ? 0 : buffer->work + 1;
    buffer->config_count = text->kind == FW_TEXT_QUEUED ? 0 : buffer->config_count;

    char command[FW_CONSOLE_COMMAND_SIZE];
    if (length >= sizeof command) {
        fw_buffer_warn(buffer, "Dropped a command of more than %zu bytes: %.32s...", sizeof command - 1, start);
        return true;
    }
    memcpy(command, start, length);
    command[length] = 0;
    if (!buffer->run(buffer->user, command)) {
        *text = before;
        return false;
    }
    return true;
}

static bool run_block(fw_buffer *buffer, block *owner) {
    buffer->running = owner;
    buffer->first_touched = owner->sources.count;
    buffer->work = 0;
    buffer->config_count = 0;
    bool go_on = true;
    while (go_on && owner->sources.count && owner->due_pass <= buffer->pass) {
        if (buffer->first_touched >= owner->sources.count) {
            buffer->first_touched = owner->sources.count - 1;
        }
        if (is_finished(innermost(owner))) {
            pop_source(buffer, owner);
        } else {
            go_on = run_next_command(buffer, owner);
        }
    }
    put_to_sleep(buffer, owner);
    buffer->running = NULL;
    return go_on || owner->due_pass > buffer->pass;
}

static void retire(fw_buffer *buffer, block *done) {
    if (buffer->spares.count < SPARE_BLOCK_LIMIT && done->bytes.capacity <= SPARE_BLOCK_SIZE) {
        fw_array_push(&buffer->spares, FW_MEM_CONSOLE, done);
    } else {
        free_block(done);
    }
}

void fw_buffer_run(fw_buffer *buffer, bool counts_as_pass) {
    if (buffer->running) {
        return;
    }
    buffer->pass += counts_as_pass;
    uint32_t count = buffer->blocks.count;
    for (uint32_t i = 0; i < count; i++) {
        if (!run_block(buffer, buffer->blocks.items[i])) {
            break;
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < buffer->blocks.count; i++) {
        block *next = buffer->blocks.items[i];
        if (next->sources.count) {
            buffer->blocks.items[kept++] = next;
        } else {
            retire(buffer, next);
        }
    }
    buffer->blocks.count = kept;
}

bool fw_buffer_has_due_text(const fw_buffer *buffer) {
    bool found = false;
    for (uint32_t i = 0; i < buffer->blocks.count && !found; i++) {
        found = buffer->blocks.items[i]->due_pass <= buffer->pass;
    }
    return found;
}

bool fw_buffer_has_text(const fw_buffer *buffer) {
    bool found = false; // A block that was run out of turn stays, empty, until the next pass
    for (uint32_t i = 0; i < buffer->blocks.count && !found; i++) {
        found = buffer->blocks.items[i]->sources.count > 0;
    }
    return found;
}

void fw_buffer_run_newest(fw_buffer *buffer) {
    if (!buffer->running) {
        block **blocks = buffer->blocks.items;
        block *newest = blocks[buffer->blocks.count - 1];
        memmove(blocks + 1, blocks, (buffer->blocks.count - 1) * sizeof(block *));
        blocks[0] = newest;
        run_block(buffer, newest);
    }
}
