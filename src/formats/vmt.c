#include "formats/vmt.h"

#include "formats/lexer.h"

#define MATERIAL_FOLDER "materials/"
#define NUMBER_LIMIT 1e6

enum {
    DIRECTX_LEVEL = 95,
    GPU_LEVEL = 3,
};

typedef struct parser {
    fw_lexer lexer;
    fw_arena *arena;
    uint32_t keys;
} parser;

static bool is_slash(char c) {
    return c == '/' || c == '\\';
}

static const char *skip_folder(const char *name, const char *folder) {
    return fw_name_starts_with(name, folder) && is_slash(name[strlen(folder)]) ? name + strlen(folder) + 1 : NULL;
}

bool fw_vmt_path(const char *name, const char *extension, char path[FW_VFS_PATH_SIZE]) {
    name += strspn(name, "/\\ \t");
    const char *inner = skip_folder(name, "materials");
    inner = inner ? inner : name;
    size_t length = strlen(inner);
    while (length > 0 && fw_is_space(inner[length - 1])) {
        length--;
    }
    if (length >= FW_VFS_PATH_SIZE || !fw_format(path, FW_VFS_PATH_SIZE, MATERIAL_FOLDER "%.*s", (int)length, inner)) {
        return false;
    }
    char *end = path;
    for (; *end; end++) {
        *end = (char)(is_slash(*end) ? '/' : fw_lower(*end));
    }
    // Some files name the image that a texture was made from.
    bool has_extension = fw_name_ends_with(path, extension) || fw_name_ends_with(path, ".tga");
    end -= has_extension ? strlen(".tga") : 0;
    return fw_copy_text(end, FW_VFS_PATH_SIZE - (size_t)(end - path), extension);
}

// There are no escapes: a backslash is part of a path.
static char *read_word(parser *self, const char *what) {
    fw_lexer *lexer = &self->lexer;
    char first = fw_lex_peek(lexer);
    const char *start = lexer->at + (first == '"');
    size_t length = strcspn(start, first == '"' ? "\"\r\n" : first == '[' ? "]\r\n" : "{}\" \t\n\v\f\r");
    if (first == '[') {
        length += start[length] == ']';
    } else if (first != '"') {
        const char *comment = memmem(start, length, "//", 2);
        length = comment ? (size_t)(comment - start) : length;
    }
    char *word = fw_arena_strndup(self->arena, start, length);
    lexer->at = start + length + (first == '"' && start[length] == '"');
    if (first == '"' && start[length] != '"') {
        fw_lexer_fail(lexer, "a quoted string is not closed on its line");
    } else if (first != '"' && length == 0) {
        fw_lexer_fail_expecting(lexer, what);
    }
    return word;
}

// Such as [$WIN32 && !$X360 || $OSX]. True if there is none.
static bool read_platform_test(parser *self) {
    if (fw_lex_peek(&self->lexer) != '[' || self->lexer.at[1 + strspn(self->lexer.at + 1, " \t!")] != '$') {
        return true;
    }
    bool any = false, all = true, is_negated = false;
    for (const char *at = read_word(self, "a condition"); *at; at++) {
        if (*at == '$') {
            bool holds = fw_name_starts_with(at, "$win32") || fw_name_starts_with(at, "$windows");
            all &= holds != is_negated;
            is_negated = false;
        } else if (at[0] == '|' && at[1] == '|') {
            any |= all;
            all = true;
        }
        is_negated ^= *at == '!';
    }
    return any || all;
}

// Such as ">=dx90_20b" or "<2".
static bool compares(const char *test, int own) {
    const char *number = test + strspn(test, "<>=");
    double level = 0;
    if (!fw_scan_number(number + (fw_name_starts_with(number, "dx") ? 2 : 0), &level)) {
        return false;
    }
    return (test[0] == '<' && own < level) || (test[0] == '>' && own > level) ||
           (number > test && number[-1] == '=' && own == level);
}

// What stands before a key's question mark, or names a block.
static bool feature_holds(const char *test) {
    if (*test == '!') {
        return test[1] != '!' && !feature_holds(test + 1);
    }
    if (fw_name_starts_with(test, "gpu")) {
        return compares(test + 3, GPU_LEVEL);
    }
    return fw_name_equal(test, "ldr") || fw_name_equal(test, "srgb") || fw_name_equal(test, "srgb_pc") ||
           compares(test, DIRECTX_LEVEL);
}

static fw_vmt *read_keys(parser *self, int depth);

// NULL if it is for another platform.
static fw_vmt *read_key(parser *self, int depth) {
    fw_lexer *lexer = &self->lexer;
    if (++self->keys > FW_VMT_KEY_LIMIT) {
        fw_lexer_fail(lexer, "the file has more than the limit of %d keys and blocks", FW_VMT_KEY_LIMIT);
        return NULL;
    }
    fw_vmt *key = fw_arena_alloc(self->arena, sizeof *key);
    key->name = read_word(self, depth ? "a key" : "a shader's name");
    bool applies = read_platform_test(self);
    if (fw_lex_accept(lexer, '{')) {
        key->first = read_keys(self, depth + 1);
    } else if (depth == 0) {
        fw_lexer_fail_expecting(lexer, "'{'");
    } else {
        key->value = read_word(self, "a value or '{'");
        applies &= read_platform_test(self);
    }
    return applies ? key : NULL;
}

// The end of the file closes what is open, since games ship files that lack their last brace.
static fw_vmt *read_keys(parser *self, int depth) {
    if (depth > FW_VMT_DEPTH_LIMIT) {
        fw_lexer_fail(&self->lexer, "blocks nest deeper than the limit of %d", FW_VMT_DEPTH_LIMIT);
    }
    fw_vmt *first = NULL, **link = &first;
    while (fw_lex_peek(&self->lexer) && !fw_lex_accept(&self->lexer, '}')) {
        *link = read_key(self, depth);
        link = *link ? &(*link)->next : link;
    }
    return first;
}

const fw_vmt *fw_vmt_find(const fw_vmt *block, const char *key) {
    const fw_vmt *found = block ? block->first : NULL;
    while (found && !fw_name_equal(found->name, key)) {
        found = found->next;
    }
    return found;
}

static void set_key(fw_vmt *material, const char *name, const fw_vmt *from, fw_arena *arena) {
    fw_vmt **link = &material->first;
    while (*link && !fw_name_equal((*link)->name, name)) {
        link = &(*link)->next;
    }
    *link = *link ? *link : fw_arena_alloc(arena, sizeof **link);
    **link = (fw_vmt){name, from->value, from->first, (*link)->next};
}

static bool is_fallback_that_holds(const fw_vmt *material, const char *name) {
    return feature_holds(name) ||
           (fw_name_starts_with(name, material->name) && fw_name_equal(name + strlen(material->name), "_dx9"));
}

// Plain keys first, so that those with a condition win wherever they stand.
static void apply_keys(fw_vmt *material, const fw_vmt *block, bool only_replaces, fw_arena *arena) {
    for (const fw_vmt *key = block ? block->first : NULL; key; key = key->next) {
        // A compiler's patch holds an empty block of proxies, which leaves those of the original.
        if ((key->value || key->first) && (!only_replaces || fw_vmt_find(material, key->name))) {
            set_key(material, key->name, key, arena);
        }
    }
    for (const fw_vmt *key = block ? block->first : NULL; key; key = key->next) {
        const char *mark = strchr(key->name, '?');
        if (mark && feature_holds(fw_arena_strndup(arena, key->name, (size_t)(mark - key->name)))) {
            set_key(material, mark + 1, key, arena);
        } else if (!key->value && is_fallback_that_holds(material, key->name)) {
            apply_keys(material, key, only_replaces, arena);
        }
    }
}

static const fw_vmt *read_file(fw_vfs *vfs, const char *path, fw_arena *arena, fw_error *error) {
    fw_bytes text;
    if (!fw_vfs_exists(vfs, path)) {
        error->message[0] = 0;
        return NULL;
    }
    if (!fw_vfs_read_text(vfs, path, FW_VMT_FILE_LIMIT, &text, error)) {
        return NULL;
    }
    // Text pasted from a web page has no-break spaces.
    for (char *at = (char *)text.data; (at = strstr(at, "\xc2\xa0"));) {
        at[0] = at[1] = ' ';
    }
    parser self = {.lexer = fw_lexer_of((const char *)text.data, path, error), .arena = arena};
    const fw_vmt *root = NULL;
    while (!root && !self.lexer.failed) {
        root = read_key(&self, 0);
    }
    fw_free(text.data);
    return self.lexer.failed ? NULL : root;
}

static fw_vmt *load(fw_vfs *vfs, const char *name, int patches, fw_arena *arena, fw_error *error) {
    char path[FW_VFS_PATH_SIZE];
    if (!fw_vmt_path(name, ".vmt", path)) {
        error->message[0] = 0;
        return NULL;
    }
    const fw_vmt *root = read_file(vfs, path, arena, error);
    if (!root) {
        return NULL;
    }
    if (!fw_name_equal(root->name, "patch")) {
        fw_vmt *material = fw_arena_alloc(arena, sizeof *material);
        material->name = root->name;
        apply_keys(material, root, false, arena);
        return material;
    }
    const char *original = fw_vmt_text(root, "include", NULL);
    if (!original) {
        fw_error_set(error, "%s: the patch has no 'include'", path);
        return NULL;
    }
    if (patches == FW_VMT_PATCH_LIMIT) {
        fw_error_set(error, "%s: patches include each other deeper than the limit of %d", path, FW_VMT_PATCH_LIMIT);
        return NULL;
    }
    fw_vmt *material = load(vfs, original, patches + 1, arena, error);
    if (material) {
        apply_keys(material, fw_vmt_find(root, "insert"), false, arena);
        apply_keys(material, fw_vmt_find(root, "replace"), true, arena);
    }
    return material;
}

const fw_vmt *fw_load_vmt(fw_vfs *vfs, const char *name, fw_arena *arena, fw_error *error) {
    const char *inner = skip_folder(name, "textures");
    const fw_vmt *material = load(vfs, inner ? inner : name, 0, arena, error);
    if (!material) {
        fw_make_printable(error->message);
    }
    return material;
}

const char *fw_vmt_text(const fw_vmt *block, const char *key, const char *fallback) {
    const fw_vmt *found = fw_vmt_find(block, key);
    return found && found->value && *found->value ? found->value : fallback;
}

// Gives how many it read.
static int read_numbers(const char *text, float *values, int most) {
    int count = 0;
    double value = 0;
    while (count < most && (text = fw_scan_number(text + strspn(text, " \t[{,"), &value)) &&
           fabs(value) <= NUMBER_LIMIT) {
        values[count++] = (float)value;
    }
    return count;
}

float fw_vmt_number(const fw_vmt *block, const char *key, float fallback) {
    read_numbers(fw_vmt_text(block, key, ""), &fallback, 1);
    return fallback;
}

bool fw_vmt_flag(const fw_vmt *block, const char *key) {
    return fw_vmt_number(block, key, 0) != 0;
}

fw_vec3 fw_vmt_color(const fw_vmt *block, const char *key, fw_vec3 fallback) {
    const char *text = fw_skip_space(fw_vmt_text(block, key, ""));
    float parts[3];
    int count = read_numbers(text, parts, 3);
    if (count != 1 && count != 3) {
        return fallback;
    }
    return fw_scale(fw_v3(parts[0], parts[count / 2], parts[count - 1]), *text == '{' ? 1 / 255.0f : 1);
}
