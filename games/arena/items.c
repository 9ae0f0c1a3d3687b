// Pickups, under the class names that Quake 3's, Quake's and Half-Life 2's maps use.
#include "server.h"

#define REACH 18.0f
#define HOVER_HEIGHT 20.0f
#define LONGEST_DROP 4096.0f

enum {
    SUSPENDED = 1,
    ALIAS_LIMIT = 8,
};

typedef struct item_type {
    arena_item defaults;
    const char *sound;
    const char *classes[ALIAS_LIMIT]; // Our own name, then those of other games' items that become this one
} item_type;

#define ITEM(kind, weapon, amount, limit, seconds, label, model)                                                       \
    { kind, weapon, amount, limit, seconds, label, .look = "models/" model ".gltf" }

// clang-format off
static const item_type types[] = {
    {ITEM(ARENA_HEALTH, 0, 5, ARENA_HEALTH_LIMIT, 30, "Small health", "health_small"), "item/health",
     {"item_health_small", "item_healthvial"}},
    {ITEM(ARENA_HEALTH, 0, 25, 100, 30, "Health", "health"), "item/health", {"item_health", "item_healthkit"}},
    {ITEM(ARENA_HEALTH, 0, 50, 100, 30, "Large health", "health"), "item/health",
     {"item_health_large", "holdable_medkit", "holdable_teleporter", "holdable_kamikaze"}},
    {ITEM(ARENA_HEALTH, 0, 100, ARENA_HEALTH_LIMIT, 35, "Mega health", "health_mega"), "item/mega",
     {"item_health_mega", "item_regen", "item_haste", "item_flight", "item_invis"}},
    {ITEM(ARENA_ARMOR, 0, 5, ARENA_ARMOR_LIMIT, 25, "Armour shard", "armor_shard"), "item/armor",
     {"item_armor_shard", "item_battery"}},
    {ITEM(ARENA_ARMOR, 0, 50, ARENA_ARMOR_LIMIT, 25, "Armour", "armor"), "item/armor",
     {"item_armor_combat", "item_armor1", "item_enviro"}},
    {ITEM(ARENA_ARMOR, 0, 100, ARENA_ARMOR_LIMIT, 25, "Heavy armour", "armor"), "item/armor",
     {"item_armor_body", "item_armor2", "item_quad", "holdable_invulnerability"}},
    {ITEM(ARENA_AMMO, ARENA_RIFLE, 50, 0, 30, "Bullets", "ammo_bullets"), "item/ammo",
     {"ammo_bullets", "ammo_belt", "ammo_slugs", "item_spikes", "item_ammo_smg1", "item_ammo_ar2"}},
    {ITEM(ARENA_AMMO, ARENA_SHOTGUN, 10, 0, 30, "Shells", "ammo_shells"), "item/ammo",
     {"ammo_shells", "ammo_cells", "ammo_lightning", "ammo_nails", "item_shells", "item_box_buckshot"}},
    {ITEM(ARENA_AMMO, ARENA_LAUNCHER, 5, 0, 30, "Rockets", "ammo_rockets"), "item/ammo",
     {"ammo_rockets", "ammo_grenades", "ammo_bfg", "ammo_mines", "item_rockets", "item_rpg_round"}},
    {ITEM(ARENA_WEAPON, ARENA_RIFLE, 50, 0, 5, "Rifle", "rifle"), "item/weapon",
     {"weapon_machinegun", "weapon_chaingun", "weapon_railgun", "weapon_smg1", "weapon_ar2"}},
    {ITEM(ARENA_WEAPON, ARENA_SHOTGUN, 10, 0, 5, "Shotgun", "shotgun"), "item/weapon",
     {"weapon_shotgun", "weapon_plasmagun", "weapon_lightning", "weapon_nailgun", "weapon_supershotgun"}},
    {ITEM(ARENA_WEAPON, ARENA_LAUNCHER, 8, 0, 5, "Rocket launcher", "launcher"), "item/weapon",
     {"weapon_rocketlauncher", "weapon_grenadelauncher", "weapon_bfg", "weapon_prox_launcher", "weapon_rpg"}},
};
// clang-format on

static const item_type *type_of(fw_self self) {
    for (int i = 0; i < ARENA_COUNT(types); i++) {
        if (fw_self_of(self.world, self.entity, types[i].classes[0]).data) {
            return &types[i];
        }
    }
    return &types[0];
}

static int topped_up(int value, int amount, int limit) {
    return value >= limit ? value : amount < limit - value ? value + amount : limit;
}

void arena_give_item(fw_world *world, fw_entity player, const arena_item *item) {
    // A spawn point's `target_give` reaches spectators too.
    if (arena_team_of(world, player) == ARENA_SPECTATORS) {
        return;
    }
    arena_player *taker = arena_player_of(world, player);
    if (item->kind == ARENA_HEALTH) {
        fw_set_health(world, player, topped_up(fw_common_of(world, player)->health, item->amount, item->limit));
    } else if (item->kind == ARENA_ARMOR) {
        taker->armor = topped_up(taker->armor, item->amount, item->limit);
    } else {
        int *ammo = &taker->ammo[item->weapon];
        *ammo = topped_up(*ammo, item->amount, arena_weapon_of(item->weapon)->ammo_limit);
    }
    if (item->kind == ARENA_WEAPON && !arena_owns(taker, item->weapon)) {
        // A new weapon is taken in hand, but not in the middle of a fight.
        bool is_firing = fw_player_of(world, player)->command.buttons & FW_BUTTON_ATTACK;
        taker->weapon = taker->unarmed || !is_firing ? item->weapon : taker->weapon;
        taker->owned_weapons |= 1 << item->weapon;
        taker->unarmed = arena_server_of(world)->match.is_over;
    }
    fw_emit_event(world, &(fw_game_event){ARENA_EVENT_PICKUP, player, .recipient = player, .text = item->label,
                                          .values = {(float)item->kind, (float)item->weapon, (float)item->amount}});
}

static void spawn(fw_self self) {
    arena_item *item = self.data, defaults = type_of(self)->defaults;
    defaults.amount = item->amount > 0 ? item->amount : defaults.amount;
    defaults.respawn_time = item->respawn_time != 0 ? item->respawn_time : defaults.respawn_time;
    defaults.on_taken = item->on_taken;
    defaults.present = true;
    *item = defaults;
    fw_set_box(self.world, self.entity, fw_bounds_expand((fw_bounds){0}, REACH));
    fw_set_solid(self.world, self.entity, FW_SOLID_TRIGGER);
}

static void drop_to_floor(fw_self self) {
    const fw_common *common = fw_common_of(self.world, self.entity);
    fw_vec3 origin = common->pose.origin;
    fw_sweep drop = {fw_add(origin, fw_v3(0, 0, 1)),
                     fw_sub(origin, fw_v3(0, 0, LONGEST_DROP)),
                     {{-8, -8, 0}, {8, 8, 0}},
                     FW_CONTENTS_SOLID};
    fw_trace trace = fw_trace_sweep(self.world, &drop, self.entity);
    if (common->spawnflags & SUSPENDED || !fw_entity_is_none(common->parent) || trace.fraction == 1 ||
        trace.start_solid) {
        return;
    }
    fw_set_pose(self.world, self.entity, (fw_pose){.origin = fw_add(trace.end, fw_v3(0, 0, HOVER_HEIGHT))});
    if (!fw_entity_equal(trace.entity, FW_WORLD_ENTITY) && fw_common_of(self.world, trace.entity)->has_brushes) {
        fw_set_parent(self.world, self.entity, trace.entity);
    }
}

static void touch(fw_self self, fw_entity other) {
    arena_item *item = self.data;
    const arena_player *taker = item->present ? arena_player_of(self.world, other) : NULL;
    if (!taker || !arena_item_is_useful(item, taker, fw_common_of(self.world, other)->health)) {
        return;
    }
    arena_give_item(self.world, other, item);
    const fw_common *common = fw_common_of(self.world, self.entity);
    fw_play_sound(self.world, &(fw_sound){type_of(self)->sound, .origin = common->pose.origin, .radius = 900});
    fw_fire_output(self, &item->on_taken, other, FW_NO_VALUE);
    fw_fire(self.world, common->target, "Use", &(fw_signal){.caller = self.entity, .activator = other}, 0);
    // Runners do not compete for what they need.
    item->present = arena_server_of(self.world)->match.mode == ARENA_TIMED_RUN;
    if (!item->present && item->respawn_time > 0) {
        fw_think_after(self, item->respawn_time);
    }
}

static void come_back(fw_self self) {
    ((arena_item *)self.data)->present = true;
    fw_vec3 origin = fw_common_of(self.world, self.entity)->pose.origin;
    fw_play_sound(self.world, &(fw_sound){"item/respawn", .origin = origin, .volume = 0.6f, .radius = 700});
}

static const fw_field fields[] = {
    FW_INT(arena_item, kind, .flags = FW_NETWORKED | FW_READ_ONLY),
    FW_INT(arena_item, weapon, .flags = FW_NETWORKED | FW_READ_ONLY),
    FW_INT(arena_item, amount, .key = "count", .flags = FW_NETWORKED, .help = "How much it gives; 0 is the usual"),
    FW_INT(arena_item, limit, .flags = FW_READ_ONLY),
    FW_FLOAT(arena_item, respawn_time, .key = "wait", .help = "Seconds until it is back; 0 is the usual, -1 never"),
    FW_STRING(arena_item, label, .flags = FW_READ_ONLY),
    FW_STRING(arena_item, look, .flags = FW_NETWORKED | FW_READ_ONLY),
    FW_BOOL(arena_item, present, .flags = FW_NETWORKED | FW_READ_ONLY),
    FW_OUTPUT(arena_item, on_taken, "OnPlayerTouch", .help = "When it is taken"),
    FW_SPAWNFLAG(SUSPENDED, "Stays in the air"),
};

void arena_register_items(fw_registry *registry) {
    fw_register_class(registry,
                      &(fw_class){
                          .name = "arena_item",
                          .base = "q3_entity",
                          .help = "A pickup. It drops to the floor, and sends Use to its `target` when taken.",
                          .size = sizeof(arena_item),
                          FW_FIELDS(fields),
                          .flags = FW_CLASS_ABSTRACT | FW_CLASS_ANY_KEYS | FW_CLASS_NO_MODEL_FILE,
                          .spawn = spawn,
                          .activate = drop_to_floor,
                          .think = come_back,
                          .touch = touch,
                      });
    for (const item_type *type = types; type < types + ARENA_COUNT(types); type++) {
        fw_register_class(registry, &(fw_class){type->classes[0], "arena_item", .help = type->defaults.label});
        for (int i = 1; i < ALIAS_LIMIT && type->classes[i]; i++) {
            fw_register_class(registry,
                              &(fw_class){type->classes[i], type->classes[0], .help = "Another game's item."});
        }
    }
}
