#include "formats/map_flags.h"

#include "base/text.h"

enum {
    CONTENTS_WINDOW = 0x2,
    CONTENTS_ORIGIN = 0x1000000,
    CONTENTS_DETAIL = 0x8000000,
    CONTENTS_TRANSLUCENT = 0x10000000,
    CONTENTS_LADDER = 0x20000000,
    CONTENTS_CLIPS = 0x30000,
    SURFACE_LIGHT = 0x1,
    SURFACE_SLICK = 0x2,
    SURFACE_SKY = 0x4,
    SURFACE_TRANSLUCENT = 0x30,
    SURFACE_UNSEEN = 0x380, // Nodraw, hint and skip
};

// The first that fits counts.
static const struct {
    uint32_t flags, contents;
} fillings[] = {
    {0x3, FW_CONTENTS_SOLID},           {0x8, FW_CONTENTS_LAVA},
    {0x10, FW_CONTENTS_SLIME},          {0x20, FW_CONTENTS_WATER},
    {0x10000, FW_CONTENTS_PLAYER_CLIP}, {0x20044, FW_CONTENTS_OTHER},
};

bool fw_map_says_quake2(const char *text) {
    static const char mark[] = "// Game: Quake 2";
    return fw_name_starts_with(text + strspn(text, "\xef\xbb\xbf \t\r\n"), mark);
}

// Such as textures/e1u1/floor.
static bool is_quake2_texture(const char *name) {
    name += strlen("textures/");
    return name[0] == 'e' && fw_is_digit(name[1]) && name[2] == 'u' && fw_is_digit(name[3]) && name[4] == '/';
}

void fw_apply_face_flags(fw_draft *draft, fw_face_flags flags, bool says_quake2) {
    fw_draft_face *face = &draft->faces.items[draft->faces.count - 1];
    fw_material *material = &draft->level->materials.items[face->material];
    fw_texture_role *role = &draft->roles.items[face->material];
    face->is_detail = flags.contents & CONTENTS_DETAIL;
    face->light_hints.glow = flags.surface & SURFACE_LIGHT ? (float)fmin(fmax(flags.value, 0), 1e6) : 0;
    if (!says_quake2 && !is_quake2_texture(material->name)) {
        return;
    }
    for (size_t i = 0; i < FW_COUNT(fillings) && !face->contents; i++) {
        face->contents = flags.contents & fillings[i].flags ? fillings[i].contents : 0;
    }
    if (flags.contents & CONTENTS_LADDER) {
        face->contents = (face->contents ? face->contents : role->contents) | FW_CONTENTS_LADDER;
    }
    face->marks_origin = flags.contents & CONTENTS_ORIGIN;
    face->is_see_through =
        flags.contents & (CONTENTS_WINDOW | CONTENTS_TRANSLUCENT) || flags.surface & SURFACE_TRANSLUCENT;
    // Sky is often marked nodraw as well.
    face->is_hidden =
        (flags.surface & SURFACE_UNSEEN && !(flags.surface & SURFACE_SKY)) || flags.contents & CONTENTS_CLIPS;
    // A level keeps these by material.
    role->surface_flags |=
        (flags.surface & SURFACE_SKY ? FW_SURFACE_SKY : 0u) | (flags.surface & SURFACE_SLICK ? FW_SURFACE_SLICK : 0u);
    material->surface_flags = role->surface_flags;
}
