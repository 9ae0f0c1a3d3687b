// Filters: what triggers and victims ask before they accept an activator or a blow.
#include "classes/shorthand.h"
#include "classes/stock.h"

enum {
    PART_COUNT = 10,
    QUESTION_LIMIT = 256,
};

typedef struct filter {
    bool negated;
    fw_output on_pass, on_fail;
} filter;

typedef struct text_filter {
    filter base;
    const char *pattern;
} text_filter;

typedef struct number_filter {
    filter base;
    int number;
} number_filter;

typedef struct multi_filter {
    filter base;
    bool any;
    const char *parts[PART_COUNT];
} multi_filter;

static bool verdict(fw_self self, bool matches) {
    return matches != ((const filter *)self.data)->negated;
}

static void test_activator(fw_self self, const fw_signal *signal) {
    filter *base = self.data;
    bool passes = fw_admits(self.world, self.entity, signal->activator, NULL);
    fw_fire_output(self, passes ? &base->on_pass : &base->on_fail, signal->activator, FW_NO_VALUE);
}

static bool admits_host(fw_self self, fw_entity other, const fw_damage *damage) {
    (void)damage;
    return verdict(self, !fw_entity_is_none(other) && fw_entity_equal(other, fw_host_player(self.world)));
}

static bool admits_name(fw_self self, fw_entity other, const fw_damage *damage) {
    (void)damage;
    const char *pattern = ((const text_filter *)self.data)->pattern;
    if (same_text(pattern, "!player")) {
        return verdict(self, fw_player_of(self.world, other) != NULL);
    }
    const fw_common *common = fw_common_of(self.world, other);
    return verdict(self, common && fw_name_matches(pattern, common->name));
}

static bool admits_class(fw_self self, fw_entity other, const fw_damage *damage) {
    (void)damage;
    const fw_common *common = fw_common_of(self.world, other);
    return verdict(self, common && fw_name_matches(((const text_filter *)self.data)->pattern, common->classname));
}

static bool admits_team(fw_self self, fw_entity other, const fw_damage *damage) {
    (void)damage;
    const fw_common *common = fw_common_of(self.world, other);
    return verdict(self, common && common->team == ((const number_filter *)self.data)->number);
}

static bool admits_own_team(fw_self self, fw_entity other, const fw_damage *damage) {
    (void)damage;
    const fw_common *common = fw_common_of(self.world, other);
    return verdict(self, common && common->team == common_of(self)->team);
}

static bool admits_damage_type(fw_self self, fw_entity other, const fw_damage *damage) {
    (void)other;
    return verdict(self, !damage || damage->type == (uint32_t)((const number_filter *)self.data)->number);
}

// Nested filters share one count of questions, since a few that name each other can ask without end.
static bool ask_parts(fw_self self, fw_entity other, const fw_damage *damage, int *asked) {
    const multi_filter *multi = self.data;
    for (int i = 0; i < PART_COUNT; i++) {
        fw_entity part = *multi->parts[i] ? fw_find(self.world, multi->parts[i], NULL) : FW_NO_ENTITY;
        if (fw_entity_is_none(part) || ++*asked > QUESTION_LIMIT) {
            continue;
        }
        fw_self nested = fw_self_of(self.world, part, "filter_multi");
        bool passes =
            nested.data ? ask_parts(nested, other, damage, asked) : fw_admits(self.world, part, other, damage);
        if (passes == multi->any) {
            return verdict(self, passes);
        }
    }
    return verdict(self, !multi->any);
}

static bool admits_by_parts(fw_self self, fw_entity other, const fw_damage *damage) {
    int asked = 0;
    bool passes = ask_parts(self, other, damage, &asked);
    if (asked > QUESTION_LIMIT) {
        fw_warn_once(self, "it asks over %d filters, or they form a loop; nothing passes", QUESTION_LIMIT);
        return false;
    }
    return passes;
}

static const fw_field base_fields[] = {
    FW_BOOL(filter, negated, .key = "Negated", .help = "Passes what does not match, instead"),
    FW_INPUT("TestActivator", FW_TYPE_NONE, test_activator, .help = "Fires OnPass or OnFail"),
    FW_OUTPUT(filter, on_pass, "OnPass", .help = "The tested activator passed"),
    FW_OUTPUT(filter, on_fail, "OnFail", .help = "It did not"),
};

static const fw_field name_fields[] = {
    FW_STRING(text_filter, pattern, .key = "filtername",
              .help = "A name, which may end in `*`; `!player` is any player"),
};

static const fw_field class_fields[] = {
    FW_STRING(text_filter, pattern, .key = "filterclass", .help = "A classname, which may end in `*`"),
};

static const fw_field team_fields[] = {
    FW_INT(number_filter, number, .key = "filterteam", .help = "The team's number"),
};

static const fw_field own_team_fields[] = {
    FW_UNUSED_KEY("controlpoint"),
};

static const fw_field damage_type_fields[] = {
    FW_INT(number_filter, number, .key = "damagetype", .help = "The bits that the blow must have, and no others"),
};

static const fw_field multi_fields[] = {
    FW_BOOL(multi_filter, any, .key = "FilterType", .help = "0: all must pass. 1: one is enough"),
    FW_STRING(multi_filter, parts[0], .key = "Filter", .count = PART_COUNT,
              .help = "A filter to ask. One that does not exist is left out"),
};

static const fw_class classes[] = {
    {
        .name = "filter_base",
        .help = "What all filters share. A filter answers through its class's `admits`.",
        .size = sizeof(filter),
        FW_FIELDS(base_fields),
        .flags = FW_CLASS_ABSTRACT,
    },
    {
        .name = "filter_activator_name",
        .base = "filter_base",
        .help = "Passes an activator or attacker by its name.",
        .size = sizeof(text_filter),
        FW_FIELDS(name_fields),
        .admits = admits_name,
    },
    {
        .name = "filter_activator_class",
        .base = "filter_base",
        .help = "Passes an activator or attacker by its class.",
        .size = sizeof(text_filter),
        FW_FIELDS(class_fields),
        .admits = admits_class,
    },
    {
        .name = "filter_activator_team",
        .base = "filter_base",
        .help = "Passes an activator or attacker by its team.",
        .size = sizeof(number_filter),
        FW_FIELDS(team_fields),
        .admits = admits_team,
    },
    {
        .name = "filter_host",
        .base = "filter_base",
        .help = "Passes the player who hosts the game: on a dedicated server, nobody.",
        .admits = admits_host,
    },
    {
        .name = "filter_activator_tfteam",
        .base = "filter_base",
        .help = "TF2's team filter: passes those whose team is its own `TeamNum`.",
        FW_FIELDS(own_team_fields),
        .admits = admits_own_team,
    },
    {
        .name = "filter_damage_type",
        .base = "filter_base",
        .help = "Passes a blow by its type. What is not a blow always matches.",
        .size = sizeof(number_filter),
        FW_FIELDS(damage_type_fields),
        .admits = admits_damage_type,
    },
    {
        .name = "filter_multi",
        .base = "filter_base",
        .help = "Combines other filters. With those nested in them it asks at most 256.",
        .size = sizeof(multi_filter),
        FW_FIELDS(multi_fields),
        .admits = admits_by_parts,
    },
};

void fw_register_filters(fw_registry *registry) {
    REGISTER_ALL(registry, classes);
}
