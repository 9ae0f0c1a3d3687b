// Scripts from the game's files. Only text is loaded, never bytecode.
#include "script/internal.h"

enum {
    FILE_SIZE_LIMIT = 4 << 20,
    FILE_COST = 5000,
};

void fw_lua_load_path(lua_State *lua, const char *path) {
    fw_lua_charge(lua, FILE_COST);
    fw_bytes bytes;
    fw_error error;
    if (!fw_vfs_read_text(fw_script_of(lua)->owner->vfs, path, FILE_SIZE_LIMIT, &bytes, &error)) {
        fw_lua_fail(lua, "%s", error.message);
    }
    char name[FW_VFS_PATH_SIZE + 1];
    fw_format(name, sizeof name, "@%s", path);
    int status = luaL_loadbufferx(lua, (const char *)bytes.data, bytes.size, name, "t");
    fw_free(bytes.data);
    fw_lua_pass_on_stop(lua, status);
    fw_lua_charge(lua, (int64_t)bytes.size);
    if (status != LUA_OK) {
        // A complaint about bytecode or nesting comes without the file's name.
        if (!strstr(lua_tostring(lua, -1), ".lua:")) {
            lua_pushfstring(lua, "%s: %s", path, lua_tostring(lua, -1));
        }
        lua_error(lua);
    }
}

bool fw_scripts_check_file(const fw_scripts *scripts, const char *path, fw_error *error) {
    fw_bytes bytes;
    if (!fw_vfs_read_text(scripts->vfs, path, FILE_SIZE_LIMIT, &bytes, error)) {
        return false;
    }
    char name[FW_VFS_PATH_SIZE + 1];
    fw_format(name, sizeof name, "@%s", path);
    locale_t previous = uselocale(scripts->plain_locale);
    lua_State *lua = luaL_newstate();
    bool compiles = luaL_loadbufferx(lua, (const char *)bytes.data, bytes.size, name, "t") == LUA_OK ||
                    fw_fail(error, "%s", lua_tostring(lua, -1));
    lua_close(lua);
    uselocale(previous);
    fw_free(bytes.data);
    return compiles;
}

void fw_lua_load_script(lua_State *lua, const char *name) {
    fw_vfs *vfs = fw_script_of(lua)->owner->vfs;
    char path[FW_VFS_PATH_SIZE];
    if (!fw_format(path, sizeof path, "scripts/%s%s", name, fw_name_ends_with(name, ".lua") ? "" : ".lua")) {
        fw_lua_fail(lua, "the script name '%.60s...' is too long", name);
    }
    fw_lua_charge(lua, FILE_COST);
    const char *from_root = path + strlen("scripts/");
    if (fw_vfs_exists(vfs, path)) {
        fw_lua_load_path(lua, path);
    } else if (fw_vfs_exists(vfs, from_root)) {
        fw_lua_load_path(lua, from_root);
    } else {
        fw_lua_fail(lua, "there is no script '%s'", path);
    }
}

int fw_lua_include(lua_State *lua) {
    fw_lua_load_script(lua, fw_lua_check_text(lua, 1));
    lua_replace(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    return lua_gettop(lua);
}
