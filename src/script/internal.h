// What the script layer's files share.
//
// A Lua error is a longjmp. So the engine enters Lua through fw_lua_enter() alone, and a function that Lua calls holds
// nothing that needs freeing while it uses the Lua API: its scratch memory is userdata.
#pragma once

#include <lauxlib.h>
#include <locale.h>
#include <lua.h>
#include <lualib.h>

#include "base/text.h"
#include "entity/world.h"
#include "script/script.h"

enum {
    FW_LUA_STEP = 100, // Instructions between two looks at the budget
    FW_LUA_BYTES_PER_INSTRUCTION = 16,
    FW_LUA_TEXT_LIMIT = 4095, // Of a name or a value that is handed to the engine
    FW_LUA_RECENT_FAULTS = 32,
};

typedef struct fw_lua_subscription fw_lua_subscription;
typedef FW_ARRAY(fw_lua_subscription *) fw_lua_subscriptions;

typedef struct fw_lua_budget {
    int64_t call_left, tick_left; // Instructions
    int64_t until_poll;           // Of the clock
    int64_t tick;                 // That `tick_left` is for
    double seconds_left, deadline;
    size_t bytes, limit, collect_at;
    int spawns_left;
    double lines_left, faults_left;
    bool lines_were_cut;
} fw_lua_budget;

// One map's Lua state.
typedef struct fw_script {
    fw_scripts *owner;
    fw_world *world;
    lua_State *main, *running;
    fw_lua_budget budget;
    uint64_t objects_made;

    int depth; // Of entries from the engine
    fw_script_context context;
    bool stopped; // It is past a limit: nothing may run until the outermost entry has returned
    char fault[1536];
    uint64_t fault_place;
    struct {
        uint64_t place;
        int64_t quiet_until;
    } recent_faults[FW_LUA_RECENT_FAULTS];
    uint32_t faults_shown;
    int on_tick_overruns;

    int64_t subscriptions_made;
    fw_lua_subscriptions timers; // A heap
    fw_lua_subscriptions connections, event_listeners;
} fw_script;

struct fw_scripts {
    fw_vfs *vfs;
    const char *map_name;
    fw_convar *call_budget, *tick_budget, *memory_limit, *time_limit;
    locale_t plain_locale;
    fw_script *script; // NULL until the map runs code
};

// Slots of Lua's registry.
enum {
    FW_LUA_METATABLES = LUA_RIDX_LAST + 1, // Every table that was given to setmetatable, as weak keys
    FW_LUA_WALK,                           // The traversal that `next` is in
    FW_LUA_SUBSCRIPTIONS,                  // The active ones, by id
    FW_LUA_VECTOR_METATABLE,
};

static inline fw_script *fw_script_of(lua_State *lua) {
    return *(fw_script **)lua_getextraspace(lua);
}
static inline fw_world *fw_lua_world(lua_State *lua) {
    return fw_script_of(lua)->world;
}
// The same as luaL_error(), but known not to return.
_Noreturn void fw_lua_fail(lua_State *lua, const char *format, ...) FW_PRINTF(2, 3);

// budget.c
void *fw_lua_allocate(void *user, void *block, size_t old_size, size_t size);
// Counts tables, functions, coroutines and userdata in the order that they were made. Userdata starts with its own.
uint64_t fw_lua_serial(lua_State *lua, int index);
void fw_lua_collect(lua_State *lua);
// Gives a new tick's allowances, if it is one or `afresh` is set.
void fw_lua_refill(fw_script *script, bool afresh);
void fw_lua_begin_budget(fw_script *script);
void fw_lua_end_budget(fw_script *script);
// Counts work as so many instructions, and stops the script if it is past any limit. It may collect garbage.
void fw_lua_charge(lua_State *lua, int64_t instructions);
// Stops the script if a protected call ended for lack of memory, or had been stopped.
void fw_lua_pass_on_stop(lua_State *lua, int status);

// calls.c
typedef enum fw_lua_outcome {
    FW_LUA_DONE,
    FW_LUA_FAILED,
    FW_LUA_OVERRAN,
    FW_LUA_REFUSED, // It never began
} fw_lua_outcome;

typedef struct fw_lua_entry {
    void (*run)(lua_State *lua, const void *data);
    const void *data;
    const char *what; // For an error that has no place
    fw_script_context context;
    bool typed;
} fw_lua_entry;

// Runs it protected and on the budget, and logs its error.
fw_lua_outcome fw_lua_enter(fw_script *script, const fw_lua_entry *entry);
// Counts overruns in a row, and is true when a repeated call should be given up.
bool fw_lua_keeps_overrunning(fw_lua_outcome outcome, int *overruns);
// Keeps the message, with its place and a short traceback, for the log.
void fw_lua_note_fault(lua_State *lua, const char *message);
int fw_lua_print(lua_State *lua);

// library.c: sets the functions in the table on top. They are made closures, since a bare C function has no serial.
void fw_lua_add_functions(lua_State *lua, const luaL_Reg *functions);
// Copies the functions of these names from the table at -2 to the one on top. Given `wrapper`, that is called instead.
void fw_lua_adopt(lua_State *lua, const char *names, lua_CFunction wrapper);
// For a wrapper: runs what it wraps.
int fw_lua_call_wrapped(lua_State *lua);
// Pushes a standard library, and an empty global table of that name.
void fw_lua_begin_library(lua_State *lua, const char *name, lua_CFunction open);
// Pushes a metatable that scripts cannot reach.
void fw_lua_new_metatable(lua_State *lua, const char *name, const luaL_Reg *functions);
// Pushes a value's text, with no address in it.
const char *fw_lua_push_text(lua_State *lua, int index, size_t *length);
// The `..` of vectors and entities.
int fw_lua_concat(lua_State *lua);

// files.c: pushes a file as a function.
void fw_lua_load_path(lua_State *lua, const char *path);
void fw_lua_load_script(lua_State *lua, const char *name);
int fw_lua_include(lua_State *lua);

// vectors.c
void fw_lua_push_vector(lua_State *lua, fw_vec3 vector);
// NULL if it is something else.
const fw_vec3 *fw_lua_to_vector(lua_State *lua, int index);
// Refuses one that is not finite, or is far outside any map.
fw_vec3 fw_lua_check_place(lua_State *lua, int index);

// values.c: none is nil.
void fw_lua_push_entity(lua_State *lua, fw_entity entity);
// None if it is something else.
fw_entity fw_lua_to_entity(lua_State *lua, int index);
// Refuses one that is gone.
fw_entity fw_lua_check_entity(lua_State *lua, int index);
const char *fw_lua_check_text(lua_State *lua, int index);
float fw_lua_check_float(lua_State *lua, int index);
float fw_lua_opt_seconds(lua_State *lua, int index);
fw_color fw_lua_opt_color(lua_State *lua, int index);
void fw_lua_push_value(lua_State *lua, fw_value value);
// Its text lasts while the Lua value does.
fw_value fw_lua_check_value(lua_State *lua, int index);
// Of an optional table of options: refuses names that are not in the list, which are apart by spaces.
void fw_lua_check_options(lua_State *lua, int index, const char *names);
// Pushes an option and gives its index, or gives 0 if it is not there.
int fw_lua_option(lua_State *lua, int index, const char *name);
fw_entity fw_lua_entity_option(lua_State *lua, int index, const char *name, fw_entity fallback);

// ordering.c: replaces the table on top with a function that gives each key and value in turn.
void fw_lua_make_walk(lua_State *lua);

// entities.c
int fw_lua_fire(lua_State *lua);

// subscriptions.c
int fw_lua_connect(lua_State *lua);
int fw_lua_on_event(lua_State *lua);
void fw_lua_run_timers(fw_script *script);
uint64_t fw_lua_hash_timers(const fw_script *script, uint64_t hash);
void fw_lua_hear_event(fw_script *script, const fw_game_event *event);

// Each adds its globals.
void fw_lua_open_base(lua_State *lua);
void fw_lua_open_control(lua_State *lua);
void fw_lua_open_ordering(lua_State *lua);
void fw_lua_open_tables(lua_State *lua);
void fw_lua_open_strings(lua_State *lua);
void fw_lua_open_math(lua_State *lua);
void fw_lua_open_vectors(lua_State *lua);
void fw_lua_open_entities(lua_State *lua);
void fw_lua_open_world(lua_State *lua);
// To the table on top.
void fw_lua_add_sounds(lua_State *lua);
void fw_lua_open_timers(lua_State *lua);
