#include "render/settings.h"

#include <epoxy/gl.h>

#include "base/text.h"
#include "render/renderer.h"

#define NEUTRAL_GAMMA 2.2f
#define USUAL_LINGER 5.0f

enum {
    SAVED = FW_CVAR_ARCHIVE | FW_CVAR_INTEGER,
    CHEAT = FW_CVAR_CHEAT | FW_CVAR_INTEGER,
};

static const fw_convar_desc convars[] = {
    {.name = "mat_antialias",
     .initial = "-1",
     .help = "Samples per pixel; 0 is off. -1 is 4 on a GPU and off on a software rasteriser.",
     .flags = SAVED,
     .min = -1,
     .max = 16},
    {.name = "mat_forceaniso",
     .initial = "-1",
     .help = "Anisotropic filtering; 0 or 1 is off. -1 is 8 on a GPU and off on a software rasteriser.",
     .flags = SAVED,
     .min = -1,
     .max = 16},
    {.name = "mat_trilinear",
     .initial = "-1",
     .help = "Blend between mipmaps. -1 is on with a GPU and off on a software rasteriser.",
     .flags = SAVED,
     .min = -1,
     .max = 1},
    {.name = "mat_mipmaptextures", .initial = "1", .help = "Use mipmaps.", .flags = SAVED, .max = 1},
    {.name = "mat_filtertextures", .initial = "1", .help = "Blend between texels.", .flags = SAVED, .max = 1},
    {.name = "mat_monitorgamma",
     .initial = "2.2",
     .help = "Brightness: lower is brighter, and 2.2 leaves the picture as it is.",
     .flags = FW_CVAR_ARCHIVE,
     .min = 1,
     .max = 3},
    {.name = "mat_fullbright", .initial = "0", .help = "Draw without lighting.", .flags = CHEAT, .max = 1},
    {.name = "mat_wireframe", .initial = "0", .help = "Draw only the edges of triangles.", .flags = CHEAT, .max = 1},
    {.name = "r_novis", .initial = "0", .help = "Ignore the level's visibility data.", .flags = CHEAT, .max = 1},
    {.name = "r_lockpvs",
     .initial = "0",
     .help = "Keep the potentially visible set as it is while the eye moves.",
     .flags = CHEAT,
     .max = 1},
    {.name = "r_streaming",
     .initial = "1",
     .help = "Load a large level's sections as they are wanted. 0 keeps them all on the GPU.",
     .flags = SAVED,
     .max = 1},
    {.name = "r_stream_budget",
     .initial = "1",
     .help = "Milliseconds a frame after which no further piece of a section is uploaded ahead of need.",
     .flags = FW_CVAR_ARCHIVE,
     .max = 100},
    {.name = "r_stream_distance",
     .initial = "8192",
     .help = "How far a large level with no visibility data is drawn in full.",
     .flags = FW_CVAR_ARCHIVE,
     .min = 512,
     .max = 4194304},
    {.name = "r_stream_workers",
     .initial = "0",
     .help = "Threads that only build sections. 0 leaves that to the engine's workers.",
     .flags = SAVED,
     .max = 16},
    {.name = "r_stream_delay",
     .initial = "0",
     .help = "Seconds added to every build of a section or a texture, to try a slow machine.",
     .max = 10},
};

void fw_renderer_add_convars(fw_console *console) {
    for (size_t i = 0; i < FW_COUNT(convars); i++) {
        if (!fw_find_convar(console, convars[i].name)) {
            fw_add_convar(console, &convars[i]);
        }
    }
}

fw_gpu_limits fw_query_gpu_limits(void) {
    static const char *const software_names[] = {"llvmpipe", "softpipe", "swiftshader", "software", "basic render"};
    fw_gpu_limits limits = {.anisotropy = 1};
    const char *name = (const char *)glGetString(GL_RENDERER);
    for (size_t i = 0; name && i < FW_COUNT(software_names); i++) {
        limits.is_software |= fw_name_contains(name, software_names[i]);
    }
    glGetIntegerv(GL_MAX_SAMPLES, &limits.samples);
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limits.texture_side);
    if (epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
        glGetIntegerv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &limits.anisotropy);
    }
    return limits;
}

fw_render_convars fw_find_render_convars(const fw_console *console) {
    return (fw_render_convars){
        .console = console,
        .antialias = fw_find_convar(console, "mat_antialias"),
        .forceaniso = fw_find_convar(console, "mat_forceaniso"),
        .trilinear = fw_find_convar(console, "mat_trilinear"),
        .mipmaptextures = fw_find_convar(console, "mat_mipmaptextures"),
        .filtertextures = fw_find_convar(console, "mat_filtertextures"),
        .monitorgamma = fw_find_convar(console, "mat_monitorgamma"),
        .fullbright = fw_find_convar(console, "mat_fullbright"),
        .wireframe = fw_find_convar(console, "mat_wireframe"),
        .novis = fw_find_convar(console, "r_novis"),
        .lockpvs = fw_find_convar(console, "r_lockpvs"),
        .streaming = fw_find_convar(console, "r_streaming"),
        .stream_budget = fw_find_convar(console, "r_stream_budget"),
        .stream_distance = fw_find_convar(console, "r_stream_distance"),
        .stream_workers = fw_find_convar(console, "r_stream_workers"),
        .stream_delay = fw_find_convar(console, "r_stream_delay"),
    };
}

static int quality(const fw_convar *convar, int automatic, int limit) {
    int value = fw_convar_int(convar);
    value = value < 0 ? automatic : value;
    return value < limit ? value : limit;
}

fw_render_settings fw_read_render_settings(const fw_render_convars *set, const fw_gpu_limits *limits) {
    bool has_gpu = !limits->is_software;
    int anisotropy = quality(set->forceaniso, has_gpu ? 8 : 1, limits->anisotropy);
    int samples = quality(set->antialias, has_gpu ? 4 : 1, limits->samples);
    return (fw_render_settings){
        .filter = {.anisotropy = anisotropy > 1 ? anisotropy : 1,
                   .trilinear = quality(set->trilinear, has_gpu, 1) == 1,
                   .smooth = fw_convar_bool(set->filtertextures),
                   .mipmaps = fw_convar_bool(set->mipmaptextures)},
        .samples = samples > 1 ? samples : 1,
        .gamma_exponent = fw_convar_float(set->monitorgamma) / NEUTRAL_GAMMA,
        .stream_distance = fw_convar_float(set->stream_distance),
        .no_vis = fw_convar_bool(set->novis),
        .lock_pvs = fw_convar_bool(set->lockpvs),
        .wireframe = fw_convar_bool(set->wireframe),
        .fullbright = fw_convar_bool(set->fullbright),
    };
}

fw_stream_settings fw_read_stream_settings(const fw_render_convars *set) {
    // That one is the engine's, which a renderer may be without.
    const fw_convar *linger = fw_find_convar(set->console, "sv_stream_linger");
    return (fw_stream_settings){.budget = fw_convar_float(set->stream_budget) / 1000,
                                .linger = linger ? fw_convar_float(linger) : USUAL_LINGER,
                                .delay = fw_convar_float(set->stream_delay),
                                .workers = fw_convar_int(set->stream_workers),
                                .keeps_all = !fw_convar_bool(set->streaming)};
}
