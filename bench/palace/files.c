// The palace's textures, and where its files go.
#include <stdio.h>

#include "base/array.h"
#include "base/os.h"
#include "base/text.h"
#include "layout.h"

enum {
    SQUARES = 8, // Across a texture
    LONGEST_RUN = 128,
};

int palace_texture_count(const palace_desc *desc) {
    int wings = (desc->side + PALACE_WING - 1) / PALACE_WING;
    return wings * wings * PALACE_WING_TEXTURES;
}

static void name_texture(char path[FW_OS_PATH_SIZE], const char *folder, int number) {
    fw_format(path, FW_OS_PATH_SIZE, "%s/textures/palace/%d.tga", folder, number);
}

// Squares of one hue, as a run-length coded TGA file.
static bool write_texture(const palace_desc *desc, const char *folder, int number, fw_error *error) {
    int side = desc->texture_side * (number % 4 == 0 ? 2 : 1), square = side / SQUARES;
    const uint8_t low = (uint8_t)side, high = (uint8_t)(side >> 8);
    const uint8_t header[18] = {[2] = 10, [12] = low, high, low, high, 24};
    FW_ARRAY(uint8_t) file = {0};
    for (size_t i = 0; i < sizeof header; i++) {
        fw_array_push(&file, FW_MEM_GENERAL, header[i]);
    }
    for (int texel = 0, run = square < LONGEST_RUN ? square : LONGEST_RUN; texel < side * side; texel += run) {
        float shade = 0.7f + 0.3f * palace_chance(desc, texel % side / square, texel / side / square, number);
        fw_array_push(&file, FW_MEM_GENERAL, (uint8_t)(LONGEST_RUN + run - 1));
        for (int channel = 0; channel < 3; channel++) {
            float value = shade * (140 + 115 * palace_chance(desc, number, channel, -1));
            fw_array_push(&file, FW_MEM_GENERAL, (uint8_t)value);
        }
    }
    char path[FW_OS_PATH_SIZE];
    name_texture(path, folder, number);
    bool written = fw_os_write_file(path, file.items, file.count, error);
    fw_array_free(&file);
    return written;
}

bool palace_write(const palace_desc *desc, const char *folder, fw_error *error) {
    for (int i = 0; i < palace_texture_count(desc); i++) {
        if (!write_texture(desc, folder, i, error)) {
            return false;
        }
    }
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/maps/palace.bsp", folder);
    return palace_write_map(desc, path, error);
}

void palace_remove(const palace_desc *desc, const char *folder) {
    static const char *const others[] = {"textures/palace", "textures", "maps/palace.bsp", "maps"};
    char path[FW_OS_PATH_SIZE];
    for (int i = 0; i < palace_texture_count(desc); i++) {
        name_texture(path, folder, i);
        remove(path);
    }
    for (size_t i = 0; i < FW_COUNT(others); i++) {
        fw_format(path, sizeof path, "%s/%s", folder, others[i]);
        remove(path);
    }
}
