#include "formats/q3_shader_roles.h"

#include "base/hash.h"
#include "base/text.h"
#include "formats/q3_shader_words.h"

enum {
    SCRIPT_SIZE_LIMIT = 16 << 20
};

// Any that gives contents makes the brush not solid.
static const struct {
    const char *name;
    uint32_t contents, surface_flags;
} parameters[] = {
    {"nonsolid", FW_CONTENTS_OTHER, 0},
    {"areaportal", FW_CONTENTS_OTHER, 0},
    {"clusterportal", FW_CONTENTS_OTHER, 0},
    {"donotenter", FW_CONTENTS_OTHER, 0},
    {"nodrop", FW_CONTENTS_OTHER, 0},
    {"botclip", FW_CONTENTS_OTHER, 0},
    {"monsterclip", FW_CONTENTS_OTHER, 0},
    {"fog", FW_CONTENTS_FOG, 0},
    {"water", FW_CONTENTS_WATER, 0},
    {"slime", FW_CONTENTS_SLIME, 0},
    {"lava", FW_CONTENTS_LAVA, 0},
    {"playerclip", FW_CONTENTS_PLAYER_CLIP, 0},
    {"nodraw", 0, FW_SURFACE_NO_DRAW},
    {"sky", 0, FW_SURFACE_SKY},
    {"slick", 0, FW_SURFACE_SLICK},
    {"ladder", 0, FW_SURFACE_LADDER},
    {"nodamage", 0, FW_SURFACE_NO_FALL_DAMAGE},
    {"metalsteps", 0, FW_SURFACE_METAL},
    {"nosteps", 0, FW_SURFACE_NO_STEPS},
};

static void read_parameter(fw_shader_words *words, fw_texture_role *role) {
    fw_shader_next_argument(words);
    role->is_see_through |= fw_shader_word_is(words, "trans");
    for (size_t i = 0; i < FW_COUNT(parameters); i++) {
        if (fw_shader_word_is(words, parameters[i].name)) {
            role->contents |= parameters[i].contents;
            role->surface_flags |= parameters[i].surface_flags;
        }
    }
}

static bool blend_shows_what_is_behind(fw_shader_words *words) {
    return !(fw_shader_next_argument(words) && fw_shader_word_is(words, "gl_one") && fw_shader_next_argument(words) &&
             fw_shader_word_is(words, "gl_zero"));
}

// From after the opening brace.
static fw_texture_role read_role(fw_shader_words *words) {
    fw_texture_role role = {0};
    uint32_t depth = 1, stages = 0;
    while (depth > 0 && fw_shader_next_word(words)) {
        bool in_first_stage = depth == 2 && stages == 1;
        if (fw_shader_word_is(words, "{")) {
            stages += depth++ == 1;
        } else if (fw_shader_word_is(words, "}")) {
            depth--;
        } else if (fw_shader_word_is(words, "surfaceParm")) {
            read_parameter(words, &role);
        } else if (fw_shader_word_is(words, "deformVertexes")) {
            role.is_sprite |= fw_shader_next_argument(words) && fw_name_starts_with(words->word, "autosprite");
            role.is_see_through = true;
        } else if (in_first_stage && fw_shader_word_is(words, "blendFunc")) {
            role.is_see_through |= blend_shows_what_is_behind(words);
        } else if (fw_shader_word_is(words, "polygonOffset") ||
                   (in_first_stage && fw_shader_word_is(words, "alphaFunc"))) {
            role.is_see_through = true;
        }
    }
    uint32_t special = role.contents & ~(uint32_t)FW_CONTENTS_OTHER;
    role.contents = special ? special : role.contents ? FW_CONTENTS_OTHER : FW_CONTENTS_SOLID;
    role.is_see_through = !(role.surface_flags & FW_SURFACE_SKY) && (role.is_see_through || stages == 0);
    return role;
}

typedef struct search {
    fw_vfs *vfs;
    const fw_draft *draft;
    fw_texture_role *roles;
    uint32_t *script_of; // By material, counted from 1
    uint32_t script_count;
} search;

// As for drawing, a later script beats an earlier one, and within one the first definition counts.
static void read_script(const char *path, void *user) {
    search *self = user;
    fw_bytes text;
    fw_error error;
    if (!fw_vfs_read_text(self->vfs, path, SCRIPT_SIZE_LIMIT, &text, &error)) {
        return;
    }
    self->script_count++;
    fw_shader_words words = {.path = path, .next = (const char *)text.data, .line = 1};
    uint32_t material = 0;
    for (bool is_wanted = false; fw_shader_next_word(&words);) {
        if (!fw_shader_word_is(&words, "{")) {
            for (char *c = strchr(words.word, '\\'); c; c = strchr(c, '\\')) {
                *c = '/';
            }
            is_wanted = fw_name_map_get(&self->draft->material_indices, words.word, &material);
        } else if (is_wanted && self->script_of[material] != self->script_count) {
            self->roles[material] = read_role(&words);
            self->script_of[material] = self->script_count;
        } else {
            fw_shader_skip_block(&words);
        }
    }
    fw_free(text.data);
}

void fw_apply_shader_roles(fw_vfs *vfs, fw_draft *draft) {
    if (!vfs) {
        return;
    }
    fw_level *level = draft->level;
    search self = {.vfs = vfs,
                   .draft = draft,
                   .roles = FW_NEW_ARRAY(FW_MEM_LEVEL, fw_texture_role, level->materials.count),
                   .script_of = FW_NEW_ARRAY(FW_MEM_LEVEL, uint32_t, level->materials.count)};
    fw_vfs_list(vfs, "scripts", ".shader", read_script, &self);
    for (uint32_t i = 0; i < level->materials.count; i++) {
        fw_texture_role named = draft->roles.items[i], role = self.roles[i];
        // A tool texture is the same with and without its game's files.
        if (!self.script_of[i] || named.surface_flags & FW_SURFACE_NO_DRAW) {
            continue;
        }
        // A script that only gives a look leaves a sky, or a liquid in no folder, what its name makes it.
        role.surface_flags |= named.surface_flags;
        bool is_in_folder = strchr(level->materials.items[i].name + strlen("textures/"), '/');
        role.contents = role.contents == FW_CONTENTS_SOLID && !is_in_folder ? named.contents : role.contents;
        draft->roles.items[i] = role;
        level->materials.items[i].surface_flags = role.surface_flags;
        if (role.contents != named.contents || role.surface_flags != named.surface_flags) {
            uint64_t change = (uint64_t)i << 48 | (uint64_t)role.contents << 32 | role.surface_flags;
            level->checksum = fw_hash_value(level->checksum, change);
        }
    }
    fw_free(self.roles);
    fw_free(self.script_of);
}
