// What a map editor needs to know of the game: FGD files, and a TrenchBroom game with its textures.
#include "engine/internal.h"
#include "entity/fgd.h"
#include "formats/generated_images.h"

enum {
    TOOL_SIDE = 64,
    ICON_SIDE = 32,
};

// Striped, so that they are not taken for what will be drawn. The editor's tags show some half transparent.
static const struct tool {
    const char *name;
    uint8_t color[3];
    bool is_transparent;
} tools[] = {
    {"clip", {200, 60, 160}, true},    {"trigger", {240, 150, 40}, true}, {"ladder", {60, 190, 170}, true},
    {"origin", {60, 200, 70}, true},   {"skip", {150, 110, 220}, true},   {"hint", {230, 220, 70}, true},
    {"nodraw", {220, 190, 60}, false}, {"slick", {150, 210, 240}, false}, {"sky", {90, 150, 235}, false},
};
static const char *const grids[] = {"grey", "dark", "light", "orange", "blue", "green", "red", "water"};

typedef struct export {
    const char *folder;
    fw_error *error;
}
export;

static bool write_file(const export *run, const char *name, const void *data, size_t size) {
    char path[FW_OS_PATH_SIZE];
    return fw_format(path, sizeof path, "%s/%s", run->folder, name)
               ? fw_os_write_file(path, data, size, run->error)
               : fw_fail(run->error, "the folder's path is too long");
}

static bool write_text(const export *run, const char *name, fw_string *text) {
    bool is_written = write_file(run, name, text->items, text->count);
    fw_array_free(text);
    return is_written;
}

static bool write_picture(const export *run, const char *name, const uint8_t *rgb, uint32_t side) {
    fw_bytes file = fw_encode_png(rgb, side, side);
    bool is_written = write_file(run, name, file.data, file.size);
    fw_free(file.data);
    return is_written;
}

static bool write_stripes(const export *run, const char *name, const uint8_t color[3], uint32_t side) {
    uint8_t rgb[TOOL_SIDE * TOOL_SIDE * 3];
    for (uint32_t i = 0; i < side * side * 3; i++) {
        uint32_t x = i / 3 % side, y = i / 3 / side;
        rgb[i] = (uint8_t)(x == 0 || y == 0 ? color[i % 3] / 2 : (x + y) / 8 % 2 ? color[i % 3] : color[i % 3] * 4 / 5);
    }
    return write_picture(run, name, rgb, side);
}

// At one pixel a unit, so that the editor lays it as the engine does.
static bool write_grid(const export *run, const char *color) {
    char name[64];
    fw_format(name, sizeof name, "textures/dev/%s", color);
    fw_image image = fw_generate_grid_image(name);
    uint32_t step = image.width / FW_GENERATED_IMAGE_SPAN;
    uint8_t *rgb = fw_alloc(FW_MEM_IMAGES, (size_t)FW_GENERATED_IMAGE_SPAN * FW_GENERATED_IMAGE_SPAN * 3);
    for (size_t i = 0; i < (size_t)FW_GENERATED_IMAGE_SPAN * FW_GENERATED_IMAGE_SPAN; i++) {
        size_t x = i % FW_GENERATED_IMAGE_SPAN * step, y = i / FW_GENERATED_IMAGE_SPAN * step;
        memcpy(rgb + 3 * i, image.pixels + 4 * (y * image.width + x), 3);
    }
    fw_format(name, sizeof name, "assets/textures/dev/%s.png", color);
    bool is_written = write_picture(run, name, rgb, FW_GENERATED_IMAGE_SPAN);
    fw_free(rgb);
    fw_free(image.pixels);
    return is_written;
}

static void describe_game(fw_string *text, const char *name) {
    fw_string_format(text, "{\n    \"version\": 8,\n    \"name\": \"");
    for (const char *c = name; *c; c++) {
        fw_string_append(text, *c == '"' || *c == '\\' || fw_is_space(*c) ? " " : c, 1);
    }
    fw_string_format(
        text,
        "\",\n"
        "    \"icon\": \"Icon.png\",\n"
        "    \"fileformats\": [ { \"format\": \"Valve\" }, { \"format\": \"Standard\" } ],\n"
        "    \"filesystem\": { \"searchpath\": \".\", \"packageformat\": { \"extension\": \".pk3\", \"format\": "
        "\"zip\" } },\n"
        "    \"textures\": { \"root\": \"textures\", \"extensions\": [ \".png\", \".tga\", \".jpg\", \".jpeg\" ] },\n"
        "    \"entities\": { \"definitions\": [ \"trenchbroom.fgd\" ], \"defaultcolor\": \"0.6 0.6 0.6 1.0\" },\n"
        "    \"softMapBounds\": \"-16384 -16384 -16384 16384 16384 16384\",\n"
        "    \"tags\": {\n"
        "        \"brush\": [\n"
        "            { \"name\": \"Trigger\", \"attribs\": [ \"transparent\" ], \"match\": \"classname\", \"pattern\": "
        "\"trigger*\", \"texture\": \"common/trigger\" }\n"
        "        ],\n"
        "        \"brushface\": [");
    for (size_t i = 0; i < FW_COUNT(tools); i++) {
        fw_string_format(
            text,
            "%s\n            { \"name\": \"%s\", \"attribs\": [ %s ], \"match\": \"texture\", \"pattern\": \"%s\" }",
            i ? "," : "", tools[i].name, tools[i].is_transparent ? "\"transparent\"" : "", tools[i].name);
    }
    fw_string_format(text, "\n        ]\n    }\n}\n");
}

bool fw_engine_export_editor_config(const fw_engine *engine, const char *folder, const char *game_name,
                                    fw_error *error) {
    export run = {folder, error};
    fw_string text = {0};
    describe_game(&text, game_name);
    bool is_written = write_text(&run, "GameConfig.cfg", &text);
    static const char *const names[] = {[FW_EDITOR_HAMMER] = "hammer.fgd", [FW_EDITOR_TRENCHBROOM] = "trenchbroom.fgd"};
    for (size_t i = 0; i < FW_COUNT(names) && is_written; i++) {
        fw_write_fgd(engine->registry, (fw_editor)i, &text);
        is_written = write_text(&run, names[i], &text);
    }
    for (size_t i = 0; i < FW_COUNT(tools) && is_written; i++) {
        char name[64];
        fw_format(name, sizeof name, "assets/textures/common/%s.png", tools[i].name);
        is_written = write_stripes(&run, name, tools[i].color, TOOL_SIDE);
    }
    for (size_t i = 0; i < FW_COUNT(grids) && is_written; i++) {
        is_written = write_grid(&run, grids[i]);
    }
    return is_written && write_stripes(&run, "Icon.png", tools[1].color, ICON_SIDE);
}
