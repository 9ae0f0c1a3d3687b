// The `world` and `draw` tables.
#include "flywheel/debug_draw.h"
#include "flywheel/player.h"
#include "script/internal.h"

enum {
    SPAWN_COST = 200,
    TRACE_COST = 100,
    EVENT_COST = 500,
    DRAW_COST = 50,
    KEY_LIMIT = 1024,
    ENTITIES_KEPT_FOR_THE_GAME = 16384,
};

static const struct {
    const char *name;
    uint32_t bits;
} contents_names[] = {
    {"solid", FW_CONTENTS_SOLID},   {"player_clip", FW_CONTENTS_PLAYER_CLIP},
    {"water", FW_CONTENTS_WATER},   {"slime", FW_CONTENTS_SLIME},
    {"lava", FW_CONTENTS_LAVA},     {"ladder", FW_CONTENTS_LADDER},
    {"player", FW_CONTENTS_PLAYER},
};

static fw_signal context_of(lua_State *lua) {
    const fw_script_context *context = &fw_script_of(lua)->context;
    return (fw_signal){.caller = context->self, .activator = context->activator};
}

static const char *check_target(lua_State *lua) {
    const char *target = fw_lua_check_text(lua, 1);
    if (strchr(target, '*')) {
        fw_lua_charge(lua, fw_lua_world(lua)->names.entries.count);
    }
    return target;
}

static fw_entity *push_scratch(lua_State *lua, int count) {
    fw_lua_charge(lua, 10 + 4 * (int64_t)count);
    return lua_newuserdatauv(lua, (size_t)count * sizeof(fw_entity), 0);
}

// Leaves out those that are about to go.
static int give_list(lua_State *lua, const fw_entity *entities, int count) {
    lua_createtable(lua, count, 0);
    int listed = 0;
    for (int i = 0; i < count; i++) {
        const fw_common *common = fw_common_of(fw_lua_world(lua), entities[i]);
        if (common && !common->removed) {
            fw_lua_push_entity(lua, entities[i]);
            lua_rawseti(lua, -2, ++listed);
        }
    }
    return 1;
}

static int list_everything(lua_State *lua) {
    fw_world *world = fw_lua_world(lua);
    fw_entity *found = push_scratch(lua, (int)world->slot_count);
    int count = 0;
    for (fw_entity entity = FW_NO_ENTITY; (entity = fw_next_entity(world, entity)).generation;) {
        found[count++] = entity;
    }
    return give_list(lua, found, count);
}

static int find_all(lua_State *lua) {
    if (lua_isnone(lua, 1)) {
        return list_everything(lua);
    }
    const char *target = check_target(lua);
    fw_signal context = context_of(lua);
    int count = fw_find_all(fw_lua_world(lua), target, &context, NULL, 0);
    fw_entity *found = push_scratch(lua, count);
    fw_find_all(fw_lua_world(lua), target, &context, found, count);
    return give_list(lua, found, count);
}

static int find(lua_State *lua) {
    fw_world *world = fw_lua_world(lua);
    fw_signal context = context_of(lua);
    fw_entity first = FW_NO_ENTITY;
    fw_lua_charge(lua, fw_find_all(world, check_target(lua), &context, &first, 1));
    if (fw_exists(world, first) && fw_common_of(world, first)->removed) {
        find_all(lua);
        lua_rawgeti(lua, -1, 1);
    } else {
        fw_lua_push_entity(lua, first);
    }
    return 1;
}

static fw_bounds check_box(lua_State *lua, int first, int second) {
    fw_vec3 corner = fw_lua_check_place(lua, first);
    return fw_bounds_add_point((fw_bounds){corner, corner}, fw_lua_check_place(lua, second));
}

static int find_in_box(lua_State *lua) {
    fw_bounds box = check_box(lua, 1, 2);
    int count = fw_find_in_box(fw_lua_world(lua), box, NULL, 0);
    fw_lua_charge(lua, TRACE_COST + 20 * (int64_t)count);
    fw_entity *found = push_scratch(lua, count);
    fw_find_in_box(fw_lua_world(lua), box, found, count);
    return give_list(lua, found, count);
}

static int players(lua_State *lua) {
    fw_world *world = fw_lua_world(lua);
    fw_entity *found = push_scratch(lua, (int)world->desc.player_slots);
    int count = 0;
    for (fw_entity player = FW_NO_ENTITY; (player = fw_next_player(world, player)).generation;) {
        found[count++] = player;
    }
    return give_list(lua, found, count);
}

// Replaces the key and the value on top with their texts, and lists those in the table at `keeper`.
static fw_key_value keep_pair(lua_State *lua, int keeper) {
    fw_key_value pair = {.key = fw_lua_check_text(lua, lua_gettop(lua) - 1)};
    fw_value value = fw_lua_check_value(lua, lua_gettop(lua));
    fw_convert_value(fw_lua_world(lua), &value, FW_TYPE_STRING);
    pair.value = lua_pushstring(lua, value.text);
    lua_remove(lua, -2);
    lua_rawset(lua, keeper);
    fw_lua_charge(lua, SPAWN_COST / 4);
    return pair;
}

// Every key is read before the entity is made, so that an error leaves nothing half built.
static int spawn(lua_State *lua) {
    fw_script *script = fw_script_of(lua);
    const char *classname = fw_lua_check_text(lua, 1);
    fw_key_value *keys = NULL;
    int count = 0;
    if (!lua_isnoneornil(lua, 2)) {
        luaL_checktype(lua, 2, LUA_TTABLE);
        lua_settop(lua, 2);
        for (lua_pushnil(lua); lua_next(lua, 2); lua_pop(lua, 1)) {
            luaL_argcheck(lua, lua_type(lua, -2) == LUA_TSTRING && ++count <= KEY_LIMIT, 2,
                          "at most 1024 keys, all of them strings");
        }
        fw_lua_make_walk(lua);
        lua_createtable(lua, 0, count);
        keys = lua_newuserdatauv(lua, (size_t)count * sizeof *keys, 0);
        for (int i = 0; i < count; i++) {
            lua_pushvalue(lua, 2);
            lua_call(lua, 0, 2);
            keys[i] = keep_pair(lua, 3);
        }
    }
    fw_lua_charge(lua, SPAWN_COST);
    if (script->budget.spawns_left == 0) {
        fw_lua_fail(lua, "cannot spawn '%.60s': scripts have spawned 20000 entities in this tick", classname);
    }
    if (script->world->entity_count >= FW_ENTITY_LIMIT - ENTITIES_KEPT_FOR_THE_GAME) {
        fw_lua_fail(lua, "cannot spawn '%.60s': the map has %u entities", classname, script->world->entity_count);
    }
    script->budget.spawns_left--;
    fw_entity entity = fw_spawn(script->world, classname, keys, count);
    if (fw_entity_is_none(entity)) {
        fw_lua_fail(lua, "cannot spawn '%.60s'", classname);
    }
    fw_lua_push_entity(lua, entity);
    return 1;
}

static void set_value(lua_State *lua, const char *name, fw_value value) {
    fw_lua_push_value(lua, value);
    lua_setfield(lua, -2, name);
}

static int trace(lua_State *lua) {
    static const char *const mask_names[] = {"shot", "player", "solid", "liquid", NULL};
    static const uint32_t masks[] = {FW_MASK_SHOT, FW_MASK_PLAYER_SOLID, FW_CONTENTS_SOLID, FW_MASK_LIQUID};
    fw_lua_check_options(lua, 3, "mins maxs mask ignore");
    fw_sweep sweep = {.start = fw_lua_check_place(lua, 1)};
    sweep.end = fw_lua_check_place(lua, 2);
    int mins = fw_lua_option(lua, 3, "mins"), maxs = fw_lua_option(lua, 3, "maxs");
    luaL_argcheck(lua, !mins == !maxs, 3, "mins and maxs go together");
    sweep.box = mins ? check_box(lua, mins, maxs) : sweep.box;
    int mask = fw_lua_option(lua, 3, "mask");
    sweep.mask = masks[mask ? luaL_checkoption(lua, mask, NULL, mask_names) : 0];
    fw_entity ignored = fw_lua_entity_option(lua, 3, "ignore", FW_NO_ENTITY);
    fw_lua_charge(lua, TRACE_COST);

    fw_trace result = fw_trace_sweep(fw_lua_world(lua), &sweep, ignored);
    bool hit = result.fraction < 1 || result.start_solid;
    lua_createtable(lua, 0, 8);
    set_value(lua, "hit", FW_BOOL_VALUE(hit));
    set_value(lua, "fraction", FW_FLOAT_VALUE(result.fraction));
    set_value(lua, "position", FW_VEC3_VALUE(result.end));
    set_value(lua, "normal", FW_VEC3_VALUE(result.normal));
    set_value(lua, "start_solid", FW_BOOL_VALUE(result.start_solid));
    set_value(lua, "all_solid", FW_BOOL_VALUE(result.all_solid));
    set_value(lua, "sky", FW_BOOL_VALUE((result.surface_flags & FW_SURFACE_SKY) != 0));
    set_value(lua, "entity", FW_ENTITY_VALUE(hit ? result.entity : FW_NO_ENTITY));
    return 1;
}

static int contents(lua_State *lua) {
    fw_lua_charge(lua, TRACE_COST);
    uint32_t found = fw_contents_at(fw_lua_world(lua), fw_lua_check_place(lua, 1));
    lua_newtable(lua);
    for (size_t i = 0; i < FW_COUNT(contents_names); i++) {
        if (found & contents_names[i].bits) {
            set_value(lua, contents_names[i].name, FW_BOOL_VALUE(true));
        }
    }
    return 1;
}

static int emit(lua_State *lua) {
    fw_lua_check_options(lua, 2, "entity other recipient origin text color values");
    fw_game_event event = {.name = fw_lua_check_text(lua, 1)};
    event.entity = fw_lua_entity_option(lua, 2, "entity", FW_NO_ENTITY);
    event.other = fw_lua_entity_option(lua, 2, "other", FW_NO_ENTITY);
    event.recipient = fw_lua_entity_option(lua, 2, "recipient", FW_NO_ENTITY);
    int option = fw_lua_option(lua, 2, "origin");
    event.origin = option ? fw_lua_check_place(lua, option) : event.origin;
    option = fw_lua_option(lua, 2, "text");
    event.text = option ? fw_lua_check_text(lua, option) : NULL;
    option = fw_lua_option(lua, 2, "color");
    event.color = option ? fw_lua_opt_color(lua, option) : (fw_color){255, 255, 255, 255};
    option = fw_lua_option(lua, 2, "values");
    luaL_argcheck(lua, !option || (lua_istable(lua, option) && lua_rawlen(lua, option) <= FW_COUNT(event.values)), 2,
                  "values is a list of at most 8 numbers");
    for (size_t i = 0; option && i < lua_rawlen(lua, option) && i < FW_COUNT(event.values); i++) {
        lua_rawgeti(lua, option, (lua_Integer)i + 1);
        event.values[i] = fw_lua_check_float(lua, lua_gettop(lua));
        lua_pop(lua, 1);
    }
    fw_lua_charge(lua, EVENT_COST);
    fw_emit_event(fw_lua_world(lua), &event);
    return 0;
}

static int tick(lua_State *lua) {
    lua_pushinteger(lua, fw_lua_world(lua)->tick);
    return 1;
}

static int seconds(lua_State *lua) {
    lua_pushnumber(lua, (double)fw_lua_world(lua)->tick / fw_lua_world(lua)->desc.tick_rate);
    return 1;
}

static int tick_interval(lua_State *lua) {
    lua_pushnumber(lua, 1 / fw_lua_world(lua)->desc.tick_rate);
    return 1;
}

static int map_name(lua_State *lua) {
    lua_pushstring(lua, fw_script_of(lua)->owner->map_name);
    return 1;
}

static fw_debug_draw *canvas(lua_State *lua) {
    fw_lua_charge(lua, DRAW_COST);
    return fw_world_debug_draw(fw_lua_world(lua));
}

static int draw_line(lua_State *lua) {
    fw_vec3 from = fw_lua_check_place(lua, 1), to = fw_lua_check_place(lua, 2);
    fw_color color = fw_lua_opt_color(lua, 3);
    fw_debug_line(canvas(lua), from, to, color, fw_lua_opt_seconds(lua, 4));
    return 0;
}

static int draw_box(lua_State *lua) {
    fw_bounds box = check_box(lua, 1, 2);
    fw_color color = fw_lua_opt_color(lua, 3);
    fw_debug_box(canvas(lua), box, color, fw_lua_opt_seconds(lua, 4));
    return 0;
}

static int draw_text(lua_State *lua) {
    fw_vec3 position = fw_lua_check_place(lua, 1);
    const char *text = fw_lua_check_text(lua, 2);
    fw_color color = fw_lua_opt_color(lua, 3);
    fw_debug_text(canvas(lua), position, color, fw_lua_opt_seconds(lua, 4), "%s", text);
    return 0;
}

void fw_lua_open_world(lua_State *lua) {
    // clang-format off
    static const luaL_Reg functions[] = {
        {"find", find}, {"find_all", find_all}, {"find_in_box", find_in_box}, {"players", players},
        {"spawn", spawn}, {"fire", fw_lua_fire}, {"trace", trace}, {"contents", contents},
        {"emit", emit}, {"on_event", fw_lua_on_event},
        {"tick", tick}, {"time", seconds}, {"tick_interval", tick_interval}, {"map_name", map_name}, {0},
    };
    // clang-format on
    lua_newtable(lua);
    fw_lua_add_functions(lua, functions);
    fw_lua_add_sounds(lua);
    lua_setglobal(lua, "world");
    lua_newtable(lua);
    fw_lua_add_functions(lua, (const luaL_Reg[]){{"line", draw_line}, {"box", draw_box}, {"text", draw_text}, {0}});
    lua_setglobal(lua, "draw");
}
