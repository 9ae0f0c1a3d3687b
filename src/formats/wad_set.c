#include "formats/wad_set.h"

#include "base/text.h"

#define PALETTE_PATH "gfx/palette.lmp"

typedef struct loader {
    fw_wad_set *set;
    fw_vfs *vfs;
    fw_name_map wanted, read;
    bool has_listed, needs_palette;
    FW_ARRAY(const char *) all_wads;
    size_t kept_size;
} loader;

// The frames of an animation, "+0lava" and "+1lava", are wanted together.
static const char *family_of(const char *name) {
    return name[0] == '+' && name[1] ? name + 2 : name;
}

static const uint8_t *keep(fw_arena *arena, const uint8_t *bytes, size_t size) {
    return memcpy(fw_arena_alloc(arena, size), bytes, size);
}

static void keep_if_wanted(const fw_wad_texture *texture, void *user) {
    loader *self = user;
    fw_wad_set *set = self->set;
    size_t size = (size_t)texture->width * texture->height;
    if (!fw_name_map_get(&self->wanted, family_of(texture->name), NULL) ||
        fw_name_map_get(&set->by_name, texture->name, NULL) || size > FW_WAD_KEPT_LIMIT - self->kept_size) {
        return;
    }
    self->kept_size += size;
    self->needs_palette |= !texture->palette;
    fw_wad_texture kept = *texture;
    kept.indices = keep(&set->arena, texture->indices, size);
    kept.palette = texture->palette ? keep(&set->arena, texture->palette, FW_PALETTE_SIZE) : NULL;
    fw_name_map_set(&set->by_name, fw_arena_strdup(&set->arena, texture->name), set->textures.count);
    fw_array_push(&set->textures, FW_MEM_IMAGES, kept);
}

static void note_wad(const char *path, void *user) {
    loader *self = user;
    fw_array_push(&self->all_wads, FW_MEM_IMAGES, fw_arena_strdup(&self->set->arena, path));
}

// An editor writes where the file was on its own machine. The longest end of that path that the game has is taken, and
// failing that a file of the same name anywhere.
static const char *find_wad(loader *self, const char *written) {
    for (const char *tail = written; tail; tail = strchr(tail, '/')) {
        tail += *tail == '/';
        if (fw_vfs_exists(self->vfs, tail)) {
            return tail;
        }
    }
    if (!self->has_listed) {
        self->has_listed = true;
        fw_vfs_list(self->vfs, "", ".wad", note_wad, self);
    }
    for (uint32_t i = 0; i < self->all_wads.count; i++) {
        if (fw_name_equal(fw_last_part(self->all_wads.items[i]), fw_last_part(written))) {
            return self->all_wads.items[i];
        }
    }
    return NULL;
}

static void note_fault(fw_wad_set *set, const fw_error *error) {
    fw_array_push(&set->faults, FW_MEM_IMAGES, fw_arena_strdup(&set->arena, error->message));
}

static void load_wad(loader *self, const char *text, size_t length) {
    fw_wad_set *set = self->set;
    while (length > 0 && fw_is_space(text[length - 1])) {
        length--;
    }
    char *written = fw_arena_strndup(&set->arena, text, length);
    for (char *at = written; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    const char *path = find_wad(self, written);
    if (!path) {
        fw_array_push(&set->missing, FW_MEM_IMAGES, fw_last_part(written));
    } else if (!fw_name_map_get(&self->read, path, NULL)) {
        fw_name_map_set(&self->read, path, 0);
        fw_bytes file = {0};
        fw_error error;
        if (!fw_vfs_read(self->vfs, path, FW_WAD_FILE_LIMIT, &file, &error) ||
            !fw_read_wad(path, file.data, file.size, keep_if_wanted, self, &error)) {
            note_fault(set, &error);
        }
        fw_free(file.data);
    }
}

static void load_palette(fw_wad_set *set, fw_vfs *vfs) {
    fw_bytes file = {0};
    fw_error error;
    if (fw_vfs_read(vfs, PALETTE_PATH, FW_PALETTE_SIZE, &file, &error) &&
        (file.size == FW_PALETTE_SIZE || fw_fail(&error, PALETTE_PATH ": it is not %d bytes long", FW_PALETTE_SIZE))) {
        set->palette = keep(&set->arena, file.data, FW_PALETTE_SIZE);
    } else {
        fw_error_set(&error, "WAD2 textures are drawn grey without the game's palette: %s", error.message);
        note_fault(set, &error);
    }
    fw_free(file.data);
}

void fw_load_wads(fw_wad_set *set, fw_vfs *vfs, const fw_level *level) {
    *set = (fw_wad_set){.arena.tag = FW_MEM_IMAGES, .by_name.tag = FW_MEM_IMAGES};
    if (level->entities.count == 0) {
        return;
    }
    const fw_level_entity *world = &level->entities.items[0];
    const char *list = fw_level_value(level, world, "wad", fw_level_value(level, world, "_wad", ""));
    loader self = {.set = set, .vfs = vfs, .wanted.tag = FW_MEM_IMAGES, .read.tag = FW_MEM_IMAGES};
    for (uint32_t i = 0; *list && i < level->materials.count; i++) {
        fw_name_map_set(&self.wanted, family_of(fw_last_part(level->materials.items[i].name)), i);
    }
    for (int count = 0; *(list += strspn(list, "; \t")); count++) {
        size_t length = strcspn(list, ";");
        if (count == FW_WAD_LIMIT || length >= FW_OS_PATH_SIZE) {
            fw_error error;
            fw_error_set(&error, "%s: its list of WAD files is over the limit of %d, of %d bytes each", level->path,
                         FW_WAD_LIMIT, FW_OS_PATH_SIZE - 1);
            note_fault(set, &error);
            break;
        }
        load_wad(&self, list, length);
        list += length;
    }
    if (self.needs_palette) {
        load_palette(set, vfs);
    }
    fw_name_map_free(&self.wanted);
    fw_name_map_free(&self.read);
    fw_array_free(&self.all_wads);
}

void fw_wad_set_free(fw_wad_set *set) {
    fw_array_free(&set->textures);
    fw_array_free(&set->missing);
    fw_array_free(&set->faults);
    fw_name_map_free(&set->by_name);
    fw_arena_free(&set->arena);
}

const fw_wad_texture *fw_find_wad_texture(const fw_wad_set *set, const char *name) {
    uint32_t index = 0;
    return fw_name_map_get(&set->by_name, fw_last_part(name), &index) ? &set->textures.items[index] : NULL;
}
