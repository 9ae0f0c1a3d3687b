// Draws a level with OpenGL 3.3. Every function needs the context current on the calling thread.
#pragma once

#include "base/jobs.h"
#include "flywheel/console.h"
#include "level/level.h"
#include "level/scene.h"
#include "stream/streamer.h"
#include "vfs/vfs.h"

typedef struct fw_renderer fw_renderer;

typedef struct fw_renderer_desc {
    fw_console *console;
    fw_vfs *vfs;
    fw_jobs *jobs;
} fw_renderer_desc;

// What the last picture took.
typedef struct fw_render_stats {
    uint32_t surfaces, draw_calls, triangles;
} fw_render_stats;

// Adds the renderer's convars. This one needs no context, so that configs can set them before there is a window.
void fw_renderer_add_convars(fw_console *console);

// The window needs a depth buffer, and no multisampling of its own.
fw_renderer *fw_renderer_create(const fw_renderer_desc *desc, fw_error *error);
void fw_renderer_destroy(fw_renderer *renderer);

// Replaces all that was built for the previous level. Workers may be reading that, so it must be freed only after this.
// NULL leaves nothing to draw. It returns with section 0 and its textures in place.
void fw_renderer_set_level(fw_renderer *renderer, const fw_level *level);
// Once a frame, `seconds` after the last: loads what the last picture may lead to, and drops what it has left behind.
void fw_renderer_stream(fw_renderer *renderer, double seconds);
// Goes on with `newer`, which may differ only in its lightmaps and its vertices' light, and builds these sections
// again. Each is drawn as it was until its successor is in place. The older level may be freed after this.
// With no `sections` it is the first `count`.
void fw_renderer_relight(fw_renderer *renderer, const fw_level *newer, const uint32_t *sections, uint32_t count);

typedef struct fw_stream_report {
    uint32_t sections[FW_SECTION_STATE_COUNT]; // How many are in each state
    uint32_t section_count, banks;
    size_t gpu_bytes, peak_gpu_bytes; // Of the level: its meshes, lightmaps and textures
    size_t texture_bytes;
    fw_stream_counts counts;
} fw_stream_report;

// Zeros with no level.
fw_stream_report fw_renderer_stream_report(const fw_renderer *renderer);
fw_section_state fw_renderer_section_state(const fw_renderer *renderer, uint32_t section);

// Fills the window's framebuffer, of this size in pixels. The scene's labels are left to the UI.
void fw_renderer_draw(fw_renderer *renderer, const fw_scene *scene, int width, int height);
fw_render_stats fw_renderer_stats(const fw_renderer *renderer);
// Where a point appeared in the last picture drawn, in pixels from the top left. False if it is behind the eye.
bool fw_renderer_project(const fw_renderer *renderer, fw_vec3 point, float *x, float *y);
// The window's framebuffer as it is now, as a PNG file.
fw_bytes fw_renderer_screenshot(int width, int height);
