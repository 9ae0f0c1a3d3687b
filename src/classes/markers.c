// Classes that do nothing while a map runs: named places, and what was meant for an editor or a map compiler.
#include "classes/shorthand.h"
#include "classes/stock.h"

#define MARKER(class_name, text)                                                                                       \
    { .name = (class_name), .help = (text), .flags = FW_CLASS_ANY_KEYS }

static void ignore(fw_self self, const fw_signal *signal) {
    (void)self;
    (void)signal;
}

static void hide(fw_self self) {
    fw_set_solid(self.world, self.entity, FW_SOLID_NOT);
    fw_set_visible(self.world, self.entity, false);
}

// Doors open and close portals only to save drawing, so nothing is lost by ignoring them.
static const fw_field portal_fields[] = {
    FW_INPUT("Open", FW_TYPE_NONE, ignore, .help = "Has no effect: it is always open"),
    FW_INPUT("Close", FW_TYPE_NONE, ignore, .help = "Has no effect"),
    FW_INPUT("Toggle", FW_TYPE_NONE, ignore, .help = "Has no effect"),
};

static const fw_field occluder_fields[] = {
    FW_INPUT("Activate", FW_TYPE_NONE, ignore, .help = "Has no effect: it never hides anything"),
    FW_INPUT("Deactivate", FW_TYPE_NONE, ignore, .help = "Has no effect"),
    FW_INPUT("Toggle", FW_TYPE_NONE, ignore, .help = "Has no effect"),
};

static const fw_class classes[] = {
    MARKER("info_target", "A named place, for other entities to aim at, go to or be attached to."),
    MARKER("info_landmark", "A named place that two maps, or two ends of a teleport, have in common."),
    MARKER("info_null", "A place for a spotlight to aim at when lighting is baked."),
    MARKER("info_player_intermission", "Where Quake 3 shows the scores from."),
    MARKER("light", "A lamp, for baked lighting. It cannot be switched."),
    MARKER("light_spot", "A cone of baked light. It cannot be switched."),
    MARKER("light_environment", "The sun and the sky, for baked lighting."),
    MARKER("info_lighting", "Where Source's compiler samples the light for a static prop."),
    MARKER("env_cubemap", "Where Source's tools capture reflections."),
    MARKER("info_overlay", "A texture that Source's compiler lays on faces. It is drawn in a compiled map alone."),
    MARKER("info_overlay_transition", "A shore's waves, for Source's compiler. It is not drawn."),
    MARKER("infodecal", "A texture laid on the nearest face. It is not drawn."),
    MARKER("info_no_dynamic_shadow", "Marks faces for Source's compiler."),
    {
        .name = "func_viscluster",
        .help = "A hint for Source's visibility compiler, neither solid nor drawn.",
        .flags = FW_CLASS_ANY_KEYS | FW_CLASS_BRUSH,
        .spawn = hide,
    },
    {
        .name = "func_areaportal",
        .help = "A doorway in Source's visibility, neither solid nor drawn.",
        FW_FIELDS(portal_fields),
        .flags = FW_CLASS_ANY_KEYS | FW_CLASS_BRUSH,
        .spawn = hide,
    },
    {
        .name = "func_areaportalwindow",
        .base = "func_areaportal",
        .help = "A window in Source's visibility, neither solid nor drawn.",
    },
    {
        .name = "func_occluder",
        .help = "Hides models behind it in Source. It is neither solid nor drawn.",
        FW_FIELDS(occluder_fields),
        .flags = FW_CLASS_ANY_KEYS | FW_CLASS_BRUSH,
        .spawn = hide,
    },
};

void fw_register_markers(fw_registry *registry) {
    REGISTER_ALL(registry, classes);
}
