// Quake 3's entities that do nothing by themselves: items, which are a game's business, and markers.
#include "classes/q3.h"

// clang-format off
static const char *const items[] = {
    "ammo_belt", "ammo_bfg", "ammo_bullets", "ammo_cells", "ammo_grenades", "ammo_lightning", "ammo_mines",
    "ammo_nails", "ammo_rockets", "ammo_shells", "ammo_slugs",
    "holdable_invulnerability", "holdable_kamikaze", "holdable_medkit", "holdable_portal", "holdable_teleporter",
    "item_ammoregen", "item_armor_body", "item_armor_combat", "item_armor_shard", "item_doubler", "item_enviro",
    "item_flight", "item_guard", "item_haste", "item_health", "item_health_large", "item_health_mega",
    "item_health_small", "item_invis", "item_quad", "item_regen", "item_scout",
    "weapon_bfg", "weapon_chaingun", "weapon_gauntlet", "weapon_grapplinghook", "weapon_grenadelauncher",
    "weapon_lightning", "weapon_machinegun", "weapon_nailgun", "weapon_plasmagun", "weapon_prox_launcher",
    "weapon_railgun", "weapon_rocketlauncher", "weapon_shotgun",
    "team_CTF_blueflag", "team_CTF_neutralflag", "team_CTF_redflag",
    "team_blueobelisk", "team_neutralobelisk", "team_redobelisk", "domination_point",
};
// clang-format on

static const struct {
    const char *name, *help;
} markers[] = {
    {"target_position", "A point for a jump pad, a teleporter or a shooter to aim at."},
    {"info_notnull", "A point to aim at."},
    {"misc_teleporter_dest", "Where a teleporter leads: 24 above the feet, looking along its angles."},
    {"q3_light", "A light that the map compiler has already baked."},
    {"lightJunior", "A light that the map compiler has already put in the light grid."},
    {"misc_model", "A model that the map compiler has already made part of the level."},
    {"misc_portal_surface", "Marks a mirror or a portal, which is drawn as a plain surface."},
    {"misc_portal_camera", "What a portal would show."},
    {"info_camp", "A hint for Quake 3's bots."},
    {"item_botroam", "A hint for Quake 3's bots."},
    {"info_location", "Names the area around it in some mods."},
    {"info_intermission", "Quake's name for info_player_intermission."},
    {"info_player_dd", "A spawn point of OpenArena's Double Domination alone."},
    {"info_player_dd_red", "A team's spawn point in OpenArena's Double Domination alone."},
    {"info_player_dd_blue", "A team's spawn point in OpenArena's Double Domination alone."},
    {"q3_trigger_changelevel", "Left over in converted maps. In Quake 3 it does nothing."},
};

typedef struct location {
    const char *message;
    int color;
} location;

static const fw_field location_fields[] = {
    FW_STRING(location, message, .key = "message", .help = "The place's name"),
    FW_INT(location, color, .key = "count", .help = "Its colour, 0 to 7"),
};

void fw_register_q3_inert(fw_registry *registry) {
    fw_register_class(registry, &(fw_class){.name = "q3_marker",
                                            .base = "q3_entity",
                                            .help = "A point that does nothing, and takes any key.",
                                            .flags = FW_CLASS_ABSTRACT | FW_CLASS_ANY_KEYS | FW_CLASS_NO_MODEL_FILE});
    fw_register_class(registry, &(fw_class){.name = "q3_item",
                                            .base = "q3_marker",
                                            .help = "The base of Quake 3's items, weapons and flags.",
                                            .flags = FW_CLASS_ABSTRACT});
    for (size_t i = 0; i < sizeof items / sizeof items[0]; i++) {
        fw_register_class(registry, &(fw_class){.name = items[i],
                                                .base = "q3_item",
                                                .help = "Does nothing until a game registers a class of this name."});
    }
    for (size_t i = 0; i < sizeof markers / sizeof markers[0]; i++) {
        fw_register_class(registry, &(fw_class){.name = markers[i].name, .base = "q3_marker", .help = markers[i].help});
    }
    fw_register_class(registry, &(fw_class){.name = "target_location",
                                            .base = "q3_marker",
                                            .help = "Names the area around it, for a game to show.",
                                            .size = sizeof(location),
                                            FW_FIELDS(location_fields)});
}
