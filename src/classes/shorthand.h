// Small things that many classes ask.
#pragma once

#include <flywheel/flywheel.h>

// In kg. It turns a blow's knockback into an impulse.
#define PLAYER_MASS 85.0f

static inline const fw_common *common_of(fw_self self) {
    return fw_common_of(self.world, self.entity);
}

static inline bool has_flag(fw_self self, int flag) {
    return (common_of(self)->spawnflags & flag) != 0;
}

static inline void show_input(fw_self self, const fw_signal *signal) {
    (void)signal;
    fw_set_visible(self.world, self.entity, true);
}

static inline void hide_input(fw_self self, const fw_signal *signal) {
    (void)signal;
    fw_set_visible(self.world, self.entity, false);
}

// For a key that should name an entity, at the moment when it is needed. A blank or a "!" name may mean nobody.
static inline void warn_if_missing(fw_self self, const char *name) {
    if (*name && *name != '!' && fw_entity_is_none(fw_find(self.world, name, NULL))) {
        fw_warn_once(self, "nothing is named '%s'", name);
    }
}

// Unlike tolower(), the same in every locale.
static inline int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

// In any letter case.
static inline bool same_text(const char *a, const char *b) {
    while (*a && lower_case(*a) == lower_case(*b)) {
        a++;
        b++;
    }
    return lower_case(*a) == lower_case(*b);
}

static inline void register_classes(fw_registry *registry, const fw_class *classes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fw_register_class(registry, &classes[i]);
    }
}
#define REGISTER_ALL(registry, classes) register_classes(registry, classes, sizeof(classes) / sizeof((classes)[0]))
