#include "level/tool_textures.h"

#include "base/text.h"

// None of these is drawn.
static const struct {
    const char *name;
    uint32_t contents, surface_flags;
    bool in_any_folder; // Quake 2 has a copy beside each set of textures; other names could be real textures there
} tools[] = {
    {"clip", FW_CONTENTS_PLAYER_CLIP, 0, true},
    {"playerclip", FW_CONTENTS_PLAYER_CLIP, 0, true},
    {"player_clip", FW_CONTENTS_PLAYER_CLIP, 0, true},
    {"full_clip", FW_CONTENTS_PLAYER_CLIP, 0, true},
    {"metalclip", FW_CONTENTS_PLAYER_CLIP, FW_SURFACE_METAL, false},
    {"cushion", FW_CONTENTS_PLAYER_CLIP, FW_SURFACE_NO_FALL_DAMAGE, false},
    {"ladder", FW_CONTENTS_PLAYER_CLIP | FW_CONTENTS_LADDER, FW_SURFACE_LADDER, false},
    {"ladderclip", FW_CONTENTS_PLAYER_CLIP | FW_CONTENTS_LADDER, FW_SURFACE_LADDER, false},
    {"invisibleladder", FW_CONTENTS_PLAYER_CLIP | FW_CONTENTS_LADDER, FW_SURFACE_LADDER, false},
    {"climb", FW_CONTENTS_PLAYER_CLIP | FW_CONTENTS_LADDER, FW_SURFACE_LADDER, false},
    {"slick", FW_CONTENTS_SOLID, FW_SURFACE_SLICK, false},
    {"caulk", FW_CONTENTS_SOLID, 0, true},
    {"nodraw", FW_CONTENTS_SOLID, 0, true},
    {"nodrawsolid", FW_CONTENTS_SOLID, 0, false},
    {"null", FW_CONTENTS_SOLID, 0, false},
    {"invisible", FW_CONTENTS_SOLID, 0, false},
    {"invisibledisplacement", FW_CONTENTS_SOLID, 0, false},
    {"invismetal", FW_CONTENTS_SOLID, FW_SURFACE_METAL, false},
    {"weapclip", FW_CONTENTS_SOLID, 0, false},
    {"blockbullets", FW_CONTENTS_SOLID, 0, false},
    {"trigger", FW_CONTENTS_TRIGGER, 0, true},
    {"aaatrigger", FW_CONTENTS_TRIGGER, 0, false},
    {"skip", 0, 0, true},
    {"hintskip", 0, 0, true},
    {"nodrawnonsolid", 0, 0, false},
    {"origin", FW_CONTENTS_OTHER, 0, true},
    {"hint", FW_CONTENTS_OTHER, 0, true},
    {"areaportal", FW_CONTENTS_OTHER, 0, true},
    {"antiportal", FW_CONTENTS_OTHER, 0, false},
    {"clusterportal", FW_CONTENTS_OTHER, 0, false},
    {"occluder", FW_CONTENTS_OTHER, 0, false},
    {"lightgrid", FW_CONTENTS_OTHER, 0, false},
    {"blocklight", FW_CONTENTS_OTHER, 0, false},
    {"block_los", FW_CONTENTS_OTHER, 0, false},
    {"donotenter", FW_CONTENTS_OTHER, 0, false},
    {"nodrop", FW_CONTENTS_OTHER, 0, false},
    {"botclip", FW_CONTENTS_OTHER, 0, false},
    {"monsterclip", FW_CONTENTS_OTHER, 0, false},
    {"npcclip", FW_CONTENTS_OTHER, 0, false},
    {"controlclip", FW_CONTENTS_OTHER, 0, false},
    {"grenadeclip", FW_CONTENTS_OTHER, 0, false},
    {"dotted", FW_CONTENTS_OTHER, 0, false},
    {"fog", FW_CONTENTS_OTHER, 0, false},
};

// Hammer's games add variants, such as toolsclip_concrete and toolsblockbullets2.
static bool is_variant(const char *base, const char *tool) {
    return fw_name_starts_with(base, tool) && (base[strlen(tool)] == '_' || fw_is_digit(base[strlen(tool)]));
}

static bool is_sky(const char *name, const char *base) {
    if (fw_name_starts_with(name, "skies/") || fw_name_starts_with(base, "skybox")) {
        return true;
    }
    return fw_name_starts_with(base, "sky") && (base == name || base[3] == 0 || fw_is_digit(base[3]));
}

static uint32_t liquid_of(const char *name, const char *base) {
    bool is_liquid = base[0] == '*' || base[0] == '!' || fw_name_starts_with(name, "liquids/") ||
                     fw_name_starts_with(name, "water/water") || fw_name_starts_with(name, "nature/water") ||
                     fw_name_starts_with(name, "dev/dev_water") || fw_name_equal(base, "water") ||
                     fw_name_equal(base, "slime") || fw_name_equal(base, "lava");
    if (!is_liquid) {
        return 0;
    }
    if (fw_name_contains(base, "lava")) {
        return FW_CONTENTS_LAVA;
    }
    return fw_name_contains(base, "slime") ? FW_CONTENTS_SLIME : FW_CONTENTS_WATER;
}

// What is solid and not drawn, and yet is no part of a wall.
static bool is_invisible_barrier(const char *base) {
    return !fw_name_starts_with(base, "caulk") && !fw_name_starts_with(base, "nodraw") &&
           !fw_name_equal(base, "null") && !fw_name_equal(base, "skip");
}

// For a texture that has no script or material file to say so. A wrong yes costs only speed.
static bool sounds_see_through(const char *name, const char *base) {
    static const char *const words[] = {"glass", "window", "fence", "grate", "decal"};
    bool found = base[0] == '{';
    for (size_t i = 0; i < FW_COUNT(words); i++) {
        found |= fw_name_contains(name, words[i]);
    }
    return found;
}

fw_texture_role fw_texture_role_of(const char *name) {
    // Two names mean something else in one game: Quake's skip only hides a face, and Quake 3's nodraw is not solid.
    if (fw_name_equal(name, "skip")) {
        return (fw_texture_role){.contents = FW_CONTENTS_SOLID, .surface_flags = FW_SURFACE_NO_DRAW};
    }
    if (fw_name_equal(name, "common/nodraw")) {
        return (fw_texture_role){.surface_flags = FW_SURFACE_NO_DRAW, .is_see_through = true, .makes_hollow = true};
    }
    const char *slash = strrchr(name, '/');
    const char *base = slash ? slash + 1 : name;
    bool in_tool_folder = !slash || fw_name_starts_with(name, "common/") || fw_name_starts_with(name, "tools/");
    if (in_tool_folder && fw_name_starts_with(base, "tools")) {
        base += strlen("tools");
    }
    for (size_t i = 0; i < FW_COUNT(tools); i++) {
        if (((in_tool_folder || tools[i].in_any_folder) && fw_name_equal(base, tools[i].name)) ||
            (fw_name_starts_with(name, "tools/") && is_variant(base, tools[i].name))) {
            return (fw_texture_role){.contents = tools[i].contents,
                                     .surface_flags = tools[i].surface_flags | FW_SURFACE_NO_DRAW,
                                     .marks_origin = fw_name_equal(base, "origin"),
                                     .is_see_through = is_invisible_barrier(base),
                                     .makes_hollow = fw_name_starts_with(name, "common/") &&
                                                     tools[i].contents & ~(uint32_t)FW_CONTENTS_SOLID};
        }
    }
    uint32_t liquid = liquid_of(name, base);
    return (fw_texture_role){.contents = liquid ? liquid : FW_CONTENTS_SOLID,
                             .surface_flags = is_sky(name, base) ? FW_SURFACE_SKY : 0,
                             .is_see_through = sounds_see_through(name, base)};
}

uint32_t fw_brush_contents_of(uint32_t face_contents, bool is_drawn) {
    if (face_contents & FW_MASK_LIQUID) {
        return face_contents & FW_MASK_LIQUID;
    }
    if (is_drawn && face_contents & FW_CONTENTS_SOLID) {
        return FW_CONTENTS_SOLID | (face_contents & FW_CONTENTS_LADDER);
    }
    // Mappers fill the other faces of a tool brush with nodraw, which must not make it solid.
    uint32_t special = face_contents & ~(uint32_t)FW_CONTENTS_SOLID;
    return special ? special : face_contents ? FW_CONTENTS_SOLID : FW_CONTENTS_OTHER;
}

bool fw_trigger_texture_is_solid_on(const char *class_name) {
    static const char *const starts[] = {"func_button", "func_rot_button", "func_door",       "func_brush",
                                         "func_wall",   "func_breakable",  "func_movelinear", "func_tracktrain"};
    for (size_t i = 0; i < FW_COUNT(starts); i++) {
        if (fw_name_starts_with(class_name, starts[i])) {
            return true;
        }
    }
    return false;
}
