// Entity values: their fields and their methods.
#include "flywheel/physics.h"
#include "flywheel/player.h"
#include "script/internal.h"

enum {
    CHANGE_COST = 50,
    DAMAGE_COST = 200,
};

static const fw_class_field *check_field(lua_State *lua, fw_entity entity, int index) {
    fw_world *world = fw_lua_world(lua);
    const char *name = fw_lua_check_text(lua, index);
    const fw_class_field *field = fw_find_field(fw_record_of(world, entity)->type, name);
    if (!field || field->desc.kind != FW_FIELD_VALUE) {
        char label[FW_LABEL_SIZE];
        fw_lua_fail(lua, "%s has no field '%.60s'", fw_entity_label(world, entity, label), name);
    }
    return field;
}

// Its upvalue has the methods.
static int get_member(lua_State *lua) {
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL) {
        fw_entity entity = fw_lua_check_entity(lua, 1);
        const fw_class_field *field = check_field(lua, entity, 2);
        void *address = fw_field_address(fw_record_of(fw_lua_world(lua), entity), field);
        fw_lua_push_value(lua, fw_load_value(address, field->desc.type));
    }
    return 1;
}

static int set_field(lua_State *lua) {
    fw_world *world = fw_lua_world(lua);
    fw_entity entity = fw_lua_check_entity(lua, 1);
    const fw_class_field *field = check_field(lua, entity, 2);
    fw_value value = fw_lua_check_value(lua, 3);
    if (field->desc.type == FW_TYPE_COLOR && value.type == FW_TYPE_VEC3) {
        value = (fw_value){.type = FW_TYPE_COLOR, .color = fw_lua_opt_color(lua, 3)};
    } else if (field->desc.type == FW_TYPE_ENTITY && value.type == FW_TYPE_NONE) {
        value = FW_ENTITY_VALUE(FW_NO_ENTITY);
    }
    fw_lua_charge(lua, CHANGE_COST);
    if (!fw_set_field(world, entity, lua_tostring(lua, 2), value)) {
        char label[FW_LABEL_SIZE];
        fw_entity_label(world, entity, label);
        if (field->desc.flags & FW_READ_ONLY) {
            fw_lua_fail(lua, "the field '%s' of %s is read-only", field->name, label);
        }
        fw_lua_fail(lua, "the field '%s' of %s takes %s, not '%.60s'", field->name, label,
                    fw_type_name(field->desc.type), fw_lua_push_text(lua, 3, NULL));
    }
    return 0;
}

static int get_field(lua_State *lua) {
    fw_entity entity = fw_lua_check_entity(lua, 1);
    fw_lua_push_value(lua, fw_get_field(fw_lua_world(lua), entity, fw_lua_check_text(lua, 2)));
    return 1;
}

static int get_map_key(lua_State *lua) {
    int count;
    const fw_key_value *keys = fw_map_keys(fw_lua_world(lua), fw_lua_check_entity(lua, 1), &count);
    const char *name = fw_lua_check_text(lua, 2);
    fw_lua_charge(lua, count);
    while (count > 0 && !fw_name_equal(keys[count - 1].key, name)) {
        count--;
    }
    lua_pushstring(lua, count > 0 ? keys[count - 1].value : NULL);
    return 1;
}

static int to_text(lua_State *lua) {
    fw_entity entity = fw_lua_to_entity(lua, 1);
    char label[FW_LABEL_SIZE];
    if (fw_exists(fw_lua_world(lua), entity)) {
        lua_pushstring(lua, fw_entity_label(fw_lua_world(lua), entity, label));
    } else {
        lua_pushfstring(lua, "removed entity #%d", (int)entity.index);
    }
    return 1;
}

static int is_valid(lua_State *lua) {
    luaL_argexpected(lua, lua_islightuserdata(lua, 1), 1, "entity");
    const fw_common *common = fw_common_of(fw_lua_world(lua), fw_lua_to_entity(lua, 1));
    lua_pushboolean(lua, common && !common->removed);
    return 1;
}

static int is_player(lua_State *lua) {
    luaL_argexpected(lua, lua_islightuserdata(lua, 1), 1, "entity");
    lua_pushboolean(lua, fw_player_of(fw_lua_world(lua), fw_lua_to_entity(lua, 1)) != NULL);
    return 1;
}

static int remove_entity(lua_State *lua) {
    luaL_argexpected(lua, lua_islightuserdata(lua, 1), 1, "entity");
    fw_entity entity = fw_lua_to_entity(lua, 1);
    if (entity.index <= fw_lua_world(lua)->desc.player_slots) {
        fw_lua_fail(lua, "the world and players cannot be removed");
    }
    fw_remove(fw_lua_world(lua), entity);
    return 0;
}

int fw_lua_fire(lua_State *lua) {
    const fw_script *script = fw_script_of(lua);
    fw_world *world = script->world;
    fw_lua_check_options(lua, 4, "delay activator caller");
    const char *input = fw_lua_check_text(lua, 2);
    fw_signal signal = {.value = fw_lua_check_value(lua, 3)};
    signal.caller = fw_lua_entity_option(lua, 4, "caller", script->context.self);
    signal.activator = fw_lua_entity_option(lua, 4, "activator", script->context.activator);
    int option = fw_lua_option(lua, 4, "delay");
    float delay = option ? fw_lua_opt_seconds(lua, option) : 0;
    fw_lua_charge(lua, CHANGE_COST);
    if (lua_islightuserdata(lua, 1)) {
        fw_fire_at(world, fw_lua_check_entity(lua, 1), input, &signal, delay);
        return 0;
    }
    // The script pays for the search and the deliveries that it causes.
    const char *target = fw_lua_check_text(lua, 1);
    int64_t searched = strchr(target, '*') ? world->names.entries.count : 0;
    fw_lua_charge(lua, 2 * searched + 10 * (int64_t)fw_find_all(world, target, &signal, NULL, 0));
    fw_fire(world, target, input, &signal, delay);
    return 0;
}

static int teleport(lua_State *lua) {
    fw_entity entity = fw_lua_check_entity(lua, 1);
    fw_vec3 parts[3] = {0};
    bool given[3];
    for (int i = 0; i < 3; i++) {
        given[i] = !lua_isnoneornil(lua, i + 2);
        parts[i] = given[i] ? fw_lua_check_place(lua, i + 2) : parts[i];
    }
    fw_angles angles = {parts[1].x, parts[1].y, parts[1].z};
    fw_lua_charge(lua, CHANGE_COST);
    fw_teleport(fw_lua_world(lua), entity, given[0] ? &parts[0] : NULL, given[1] ? &angles : NULL,
                given[2] ? &parts[2] : NULL);
    return 0;
}

static int move_to(lua_State *lua) {
    fw_world *world = fw_lua_world(lua);
    fw_entity entity = fw_lua_check_entity(lua, 1);
    if (entity.index <= world->desc.player_slots) {
        fw_lua_fail(lua, "the world and players cannot be set moving");
    }
    fw_pose goal = {fw_lua_check_place(lua, 2), fw_common_of(world, entity)->local_pose.angles};
    float seconds = fw_lua_check_float(lua, 3);
    if (!lua_isnoneornil(lua, 4)) {
        fw_vec3 angles = fw_lua_check_place(lua, 4);
        goal.angles = (fw_angles){angles.x, angles.y, angles.z};
    }
    fw_lua_charge(lua, CHANGE_COST);
    fw_move_to(world, entity, goal, fw_max(seconds, 0));
    return 0;
}

static int set_parent(lua_State *lua) {
    fw_entity entity = fw_lua_check_entity(lua, 1);
    fw_entity parent = lua_isnoneornil(lua, 2) ? FW_NO_ENTITY : fw_lua_check_entity(lua, 2);
    fw_lua_charge(lua, CHANGE_COST);
    lua_pushboolean(lua, fw_set_parent(fw_lua_world(lua), entity, parent));
    return 1;
}

static int bounds(lua_State *lua) {
    fw_bounds box = fw_world_bounds(fw_lua_world(lua), fw_lua_check_entity(lua, 1));
    fw_lua_push_vector(lua, box.min);
    fw_lua_push_vector(lua, box.max);
    return 2;
}

static int damage(lua_State *lua) {
    fw_lua_check_options(lua, 3, "attacker inflictor type knockback");
    fw_entity victim = fw_lua_check_entity(lua, 1);
    fw_damage blow = {.amount = fw_clamp(fw_lua_check_float(lua, 2), -1e9f, 1e9f)};
    blow.attacker = fw_lua_entity_option(lua, 3, "attacker", FW_NO_ENTITY);
    blow.inflictor = fw_lua_entity_option(lua, 3, "inflictor", blow.attacker);
    int option = fw_lua_option(lua, 3, "type");
    blow.type = option ? (uint32_t)luaL_checkinteger(lua, option) : 0;
    option = fw_lua_option(lua, 3, "knockback");
    blow.knockback = option ? fw_lua_check_place(lua, option) : blow.knockback;
    fw_lua_charge(lua, DAMAGE_COST);
    lua_pushboolean(lua, fw_deal_damage(fw_lua_world(lua), victim, &blow));
    return 1;
}

static int push(lua_State *lua) {
    fw_entity entity = fw_lua_check_entity(lua, 1);
    fw_vec3 impulse = fw_lua_check_place(lua, 2);
    bool has_point = !lua_isnoneornil(lua, 3);
    fw_vec3 point = has_point ? fw_lua_check_place(lua, 3) : impulse;
    fw_lua_charge(lua, CHANGE_COST);
    fw_apply_impulse(fw_lua_world(lua), entity, impulse, has_point ? &point : NULL);
    return 0;
}

static int physics(lua_State *lua) {
    fw_physics_state state = fw_physics_of(fw_lua_world(lua), fw_lua_check_entity(lua, 1));
    if (state.mass == 0) {
        lua_pushnil(lua);
        return 1;
    }
    lua_pushnumber(lua, state.mass);
    fw_lua_push_vector(lua, state.velocity);
    fw_lua_push_vector(lua, state.spin);
    fw_lua_push_vector(lua, state.center);
    return 4;
}

static const fw_player *check_player(lua_State *lua) {
    fw_entity entity = fw_lua_check_entity(lua, 1);
    const fw_player *player = fw_player_of(fw_lua_world(lua), entity);
    if (!player) {
        char label[FW_LABEL_SIZE];
        fw_lua_fail(lua, "%s is not a player", fw_entity_label(fw_lua_world(lua), entity, label));
    }
    return player;
}

static int eye(lua_State *lua) {
    fw_lua_push_vector(lua, fw_player_eye(check_player(lua)));
    return 1;
}

static int is_pressing(lua_State *lua) {
    static const char *const names[] = {"attack",    "attack2", "jump",   "duck",  "forward", "back", "moveleft",
                                        "moveright", "use",     "reload", "speed", "walk",    NULL};
    static const uint32_t bits[] = {FW_BUTTON_ATTACK,  FW_BUTTON_ATTACK2, FW_BUTTON_JUMP,      FW_BUTTON_DUCK,
                                    FW_BUTTON_FORWARD, FW_BUTTON_BACK,    FW_BUTTON_MOVE_LEFT, FW_BUTTON_MOVE_RIGHT,
                                    FW_BUTTON_USE,     FW_BUTTON_RELOAD,  FW_BUTTON_SPEED,     FW_BUTTON_WALK};
    uint32_t buttons = check_player(lua)->command.buttons;
    lua_pushboolean(lua, (buttons & bits[luaL_checkoption(lua, 2, NULL, names)]) != 0);
    return 1;
}

static int respawn(lua_State *lua) {
    fw_entity player = check_player(lua)->entity;
    fw_lua_charge(lua, DAMAGE_COST + (int64_t)fw_lua_world(lua)->slot_count);
    fw_respawn(fw_lua_world(lua), player);
    return 0;
}

void fw_lua_open_entities(lua_State *lua) {
    // clang-format off
    static const luaL_Reg methods[] = {
        {"is_valid", is_valid}, {"is_player", is_player}, {"get", get_field}, {"map_key", get_map_key},
        {"remove", remove_entity}, {"fire", fw_lua_fire}, {"connect", fw_lua_connect},
        {"teleport", teleport}, {"move_to", move_to}, {"set_parent", set_parent}, {"bounds", bounds},
        {"damage", damage}, {"eye", eye}, {"is_pressing", is_pressing}, {"respawn", respawn},
        {"push", push}, {"physics", physics}, {0},
    };
    // clang-format on
    lua_pushlightuserdata(lua, NULL);
    fw_lua_new_metatable(
        lua, "entity",
        (const luaL_Reg[]){{"__newindex", set_field}, {"__tostring", to_text}, {"__concat", fw_lua_concat}, {0}});
    lua_newtable(lua);
    fw_lua_add_functions(lua, methods);
    lua_pushcclosure(lua, get_member, 1);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
}
