#include "audio/names.h"

#include "base/text.h"
#include "flywheel/sound.h"

static const char *const extensions[] = {".wav", ".ogg", ".flac", ".mp3"};

// Source starts a name with these to say how it is mixed.
static const char *without_marks(const char *name) {
    return name + strspn(name, "*#@<>^()}$!?&~+%` /\\");
}

// "" if it has none of ours.
static const char *extension_of(const char *name) {
    for (size_t i = 0; i < FW_COUNT(extensions); i++) {
        if (fw_name_ends_with(name, extensions[i])) {
            return extensions[i];
        }
    }
    return "";
}

// Source's names start in sound/, and Quake 3's at the root.
static bool find_file(fw_vfs *vfs, const char *stem, const char *extension, char path[FW_VFS_PATH_SIZE]) {
    static const char *const folders[] = {"sound/", ""};
    for (size_t folder = 0; folder < FW_COUNT(folders); folder++) {
        for (size_t i = *extension ? 0 : 1; i <= FW_COUNT(extensions); i++) {
            fw_format(path, FW_VFS_PATH_SIZE, "%s%s%s", folders[folder], stem, i == 0 ? extension : extensions[i - 1]);
            if (fw_vfs_exists(vfs, path)) {
                return true;
            }
        }
    }
    return false;
}

void fw_find_sound_files(fw_vfs *vfs, const char *name, fw_sound_files *files) {
    char stem[FW_SOUND_NAME_SIZE], numbered[FW_SOUND_NAME_SIZE + 16];
    fw_copy_text(stem, sizeof stem, without_marks(name));
    const char *extension = extension_of(stem);
    stem[strlen(stem) - strlen(extension)] = 0;
    files->count = find_file(vfs, stem, extension, files->paths[0]);
    if (files->count > 0 || *extension) {
        return;
    }
    while (files->count < FW_VARIANT_LIMIT) {
        fw_format(numbered, sizeof numbered, "%s%d", stem, files->count + 1);
        if (!find_file(vfs, numbered, "", files->paths[files->count])) {
            break;
        }
        files->count++;
    }
}

bool fw_is_sound_script(const char *name) {
    return strchr(name, '.') && !strpbrk(name, "/\\") && !*extension_of(name);
}

bool fw_is_optional_sound(const char *name) {
    return (fw_name_starts_with(name, "buttons/") && !*extension_of(name)) ||
           fw_name_starts_with(name, "sound/movers/") || fw_name_starts_with(name, "*falling");
}

const char *fw_stand_in_for(const char *name) {
    // The first row whose two words are both in the name.
    static const struct {
        const char *word, *other_word, *sound;
    } rows[] = {
        {"locked", "", "button/locked"},    {"button", "", "button/press"},       {"switch", "", "button/press"},
        {"door", "stop", "door/stop"},      {"door", "_end", "door/stop"},        {"door", "close", "door/stop"},
        {"door", "arrive", "door/stop"},    {"door", "move", "door/move"},        {"door", "", "door/start"},
        {"plats", "_end", "door/stop"},     {"plats", "", "door/start"},          {"elevator", "stop", "door/stop"},
        {"elevator", "", "door/move"},      {"train", "stop", "door/stop"},       {"train", "", "door/move"},
        {"glass", "break", "break/glass"},  {"wood", "break", "break/wood"},      {"metal", "break", "break/metal"},
        {"break", "", "break/stone"},       {"explo", "", "explosion"},           {"spark", "", "spark"},
        {"electro", "", "spark"},           {"jumppad", "", "world/pad"},         {"windfly", "", "world/pad"},
        {"telep", "", "world/teleport"},    {"splash", "", "player/splash"},      {"*falling", "", "player/death"},
        {"wind", "ambien", "ambient/wind"}, {"water", "ambien", "ambient/water"}, {"_hum", "ambien", "ambient/hum"},
    };
    for (size_t i = 0; i < FW_COUNT(rows); i++) {
        if (fw_name_contains(name, rows[i].word) &&
            (!*rows[i].other_word || fw_name_contains(name, rows[i].other_word))) {
            return rows[i].sound;
        }
    }
    return NULL;
}
