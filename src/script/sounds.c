// The functions of the `world` table that play sounds.
#include "flywheel/sound.h"
#include "script/internal.h"

enum {
    SOUND_COST = 500,
    LOOP_COST = 5000,
};

static const char *check_name(lua_State *lua, int index) {
    const char *name = fw_lua_check_text(lua, index);
    if (strlen(name) >= FW_SOUND_NAME_SIZE) {
        fw_lua_fail(lua, "a sound's name is over %d bytes", FW_SOUND_NAME_SIZE - 1);
    }
    return name;
}

static float number_option(lua_State *lua, const char *name) {
    int option = fw_lua_option(lua, 2, name);
    return option ? fw_lua_check_float(lua, option) : 0;
}

static int play_sound(lua_State *lua) {
    fw_lua_check_options(lua, 2, "entity origin volume pitch radius priority loop fade recipient");
    fw_sound sound = {.name = check_name(lua, 1)};
    sound.entity = fw_lua_entity_option(lua, 2, "entity", FW_NO_ENTITY);
    sound.recipient = fw_lua_entity_option(lua, 2, "recipient", FW_NO_ENTITY);
    int option = fw_lua_option(lua, 2, "origin");
    sound.origin = option ? fw_lua_check_place(lua, option) : sound.origin;
    sound.everywhere = !option && fw_entity_is_none(sound.entity);
    sound.volume = number_option(lua, "volume");
    sound.pitch = number_option(lua, "pitch");
    sound.radius = number_option(lua, "radius");
    sound.priority = (int)fw_clamp(number_option(lua, "priority"), -100, 100);
    sound.fade = number_option(lua, "fade");
    option = fw_lua_option(lua, 2, "loop");
    sound.repeat = option && lua_toboolean(lua, option) ? FW_SOUND_LOOP : FW_SOUND_ONCE;
    fw_lua_charge(lua, sound.repeat == FW_SOUND_LOOP ? LOOP_COST : SOUND_COST);
    lua_pushboolean(lua, fw_play_sound(fw_lua_world(lua), &sound));
    return 1;
}

static int stop_sound(lua_State *lua) {
    fw_lua_check_options(lua, 2, "entity fade");
    const char *name = check_name(lua, 1);
    fw_entity entity = fw_lua_entity_option(lua, 2, "entity", FW_NO_ENTITY);
    float fade = number_option(lua, "fade");
    fw_lua_charge(lua, LOOP_COST);
    fw_stop_sound(fw_lua_world(lua), entity, name, fade);
    return 0;
}

static int play_music(lua_State *lua) {
    fw_lua_check_options(lua, 2, "intro volume fade");
    fw_music music = {.name = lua_isnoneornil(lua, 1) ? NULL : check_name(lua, 1)};
    int option = fw_lua_option(lua, 2, "intro");
    music.intro = option ? check_name(lua, option) : NULL;
    music.volume = number_option(lua, "volume");
    music.fade = number_option(lua, "fade");
    fw_lua_charge(lua, LOOP_COST);
    fw_play_music(fw_lua_world(lua), &music);
    return 0;
}

void fw_lua_add_sounds(lua_State *lua) {
    fw_lua_add_functions(
        lua,
        (const luaL_Reg[]){{"play_sound", play_sound}, {"stop_sound", stop_sound}, {"play_music", play_music}, {0}});
}
