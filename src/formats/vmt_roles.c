#include "base/hash.h"
#include "base/text.h"
#include "formats/vmt_look.h"
#include "level/surface_kinds.h"

// Where several give contents, the last counts.
static const struct {
    const char *key;
    uint32_t contents, surface_flags;
} compile_keys[] = {
    {"%compilenodraw", 0, FW_SURFACE_NO_DRAW},
    {"%compilesky", 0, FW_SURFACE_SKY},
    {"%compile2dsky", 0, FW_SURFACE_SKY},
    {"%compileinvisible", 0, FW_SURFACE_NO_DRAW},
    {"%compilenonsolid", FW_CONTENTS_OTHER, 0},
    {"%compilewater", FW_CONTENTS_WATER, 0},
    {"%compileslime", FW_CONTENTS_SLIME, 0},
    {"%compilehint", FW_CONTENTS_OTHER, FW_SURFACE_NO_DRAW},
    {"%compileskip", FW_CONTENTS_OTHER, FW_SURFACE_NO_DRAW},
    {"%compileorigin", FW_CONTENTS_OTHER, FW_SURFACE_NO_DRAW},
    {"%compileblocklos", FW_CONTENTS_OTHER, FW_SURFACE_NO_DRAW},
    {"%compilenpcclip", FW_CONTENTS_OTHER, FW_SURFACE_NO_DRAW},
    {"%compiletrigger", FW_CONTENTS_TRIGGER, FW_SURFACE_NO_DRAW},
    {"%compileclip", FW_CONTENTS_PLAYER_CLIP, FW_SURFACE_NO_DRAW},
    {"%playerclip", FW_CONTENTS_PLAYER_CLIP, FW_SURFACE_NO_DRAW},
    {"%compileplayerclip", FW_CONTENTS_PLAYER_CLIP, FW_SURFACE_NO_DRAW},
};

static uint32_t kind_flags(const fw_vmt *vmt) {
    const char *name = fw_vmt_text(vmt, "$surfaceprop", NULL);
    return name ? fw_surface_kind_flags(fw_surface_kind_of(name, 0)) : 0;
}

static bool is_see_through(const fw_vmt *vmt) {
    static const char *const flags[] = {"$translucent", "$alphatest",   "$additive",
                                        "$decal",       "$vertexalpha", "%compileinvisible"};
    bool found = fw_vmt_number(vmt, "$alpha", 1) < 1;
    for (size_t i = 0; i < FW_COUNT(flags); i++) {
        found |= fw_vmt_flag(vmt, flags[i]);
    }
    static const char *const shaders[] = {"refract", "water", "modulate", "decal"};
    for (size_t i = 0; i < FW_COUNT(shaders); i++) {
        found |= fw_name_contains(vmt->name, shaders[i]);
    }
    return found;
}

fw_texture_role fw_vmt_role(const fw_vmt *vmt, fw_texture_role role) {
    // A tool texture is the same with and without its game's files.
    if (!(role.surface_flags & FW_SURFACE_NO_DRAW)) {
        role.contents = FW_CONTENTS_SOLID;
        for (size_t i = 0; i < FW_COUNT(compile_keys); i++) {
            if (fw_vmt_flag(vmt, compile_keys[i].key)) {
                role.contents = compile_keys[i].contents ? compile_keys[i].contents : role.contents;
                role.surface_flags |= compile_keys[i].surface_flags;
            }
        }
        if (fw_vmt_flag(vmt, "%compileladder")) {
            role.contents |= FW_CONTENTS_LADDER;
            role.surface_flags |= FW_SURFACE_LADDER;
        }
        role.marks_origin = fw_vmt_flag(vmt, "%compileorigin");
        role.is_see_through = is_see_through(vmt);
    }
    role.surface_flags |= kind_flags(vmt);
    return role;
}

// A file that cannot be read is reported by whatever draws the level.
void fw_apply_vmt_roles(fw_vfs *vfs, fw_draft *draft) {
    fw_level *level = draft->level;
    fw_arena arena = {.tag = FW_MEM_LEVEL};
    for (uint32_t i = 0; vfs && i < level->materials.count; i++) {
        fw_error error;
        fw_arena_reset(&arena);
        const fw_vmt *vmt = fw_load_vmt(vfs, level->materials.items[i].name, &arena, &error);
        if (!vmt) {
            continue;
        }
        fw_texture_role named = draft->roles.items[i], role = fw_vmt_role(vmt, named);
        draft->roles.items[i] = role;
        level->materials.items[i].surface_flags = role.surface_flags;
        uint32_t added = role.surface_flags & ~named.surface_flags & (FW_SURFACE_NO_DRAW | FW_SURFACE_LADDER);
        if (role.contents != named.contents || added) {
            uint32_t change[] = {i, role.contents, added, role.marks_origin};
            level->checksum = fw_hash_file(level->checksum, (const uint8_t *)change, sizeof change);
        }
    }
    fw_arena_free(&arena);
}

void fw_apply_vmt_surface_kinds(fw_vfs *vfs, fw_level *level) {
    fw_arena arena = {.tag = FW_MEM_LEVEL};
    for (uint32_t i = 0; i < level->materials.count; i++) {
        fw_error error;
        fw_arena_reset(&arena);
        fw_material *material = &level->materials.items[i];
        material->surface_flags |= kind_flags(fw_load_vmt(vfs, material->name, &arena, &error));
    }
    fw_arena_free(&arena);
}
