// One frame's HUD as a list of quads over one atlas, in pixels. It knows no device: src/ui draws the list.
#pragma once

#include "console/binds.h"
#include "flywheel/hud.h"
#include "vfs/vfs.h"

enum {
    FW_HUD_QUAD_LIMIT = 32768,
    FW_HUD_TEXT_SIZE = 1024,
    FW_HUD_ATLAS_WIDTH = 2048,
};

typedef enum fw_quad_kind {
    FW_QUAD_BOX,     // `shape` is the radius of its corners
    FW_QUAD_PICTURE, // The left, top, width and height in the atlas
    FW_QUAD_ARC,     // The radius, half the thickness, and the cosine and sine of half the angle about its own x
} fw_quad_kind;

typedef struct fw_quad {
    float x, y, half_width, half_height;
    float shape[4];
    float cosine, sine; // Of its own x
    float kind;
    fw_color color, end_color; // Along its own x
} fw_quad;

typedef struct fw_hud_list {
    int width, height;
    const fw_quad *quads;
    uint32_t count;
    bool first_multiplies; // The first quad multiplies the picture by its colour

    const fw_color *atlas; // Premultiplied
    int atlas_height;
    int changed_top, changed_bottom; // The rows that differ from the last list's
} fw_hud_list;

// `binds` may be NULL. Fonts are read when they are first needed.
fw_hud *fw_hud_create(fw_vfs *vfs, const fw_binds *binds);
void fw_hud_destroy(fw_hud *hud);
// In pixels, from the next frame on.
void fw_hud_set_size(fw_hud *hud, int width, int height);
// Reads the game's images and fonts again when they are next drawn. Not between a frame's start and its list.
void fw_hud_forget_files(fw_hud *hud);

// Starts a list with the map's fade. `dt` is game time.
void fw_hud_begin(fw_hud *hud, fw_view view, float dt);
// Adds the engine's crosshair, unless this frame's game has hidden it.
void fw_hud_add_crosshair(fw_hud *hud);
// Good until the next call of any other function here.
fw_hud_list fw_hud_take_list(fw_hud *hud);

// captions.c: the events `text`, `center_print` and `fade`. Others are ignored.
void fw_hud_hear_event(fw_hud *hud, const fw_game_event *event);
void fw_hud_add_captions(fw_hud *hud);
void fw_hud_forget_map(fw_hud *hud);
