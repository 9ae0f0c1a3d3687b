#include "shared.h"

const arena_weapon_desc *arena_weapon_of(int weapon) {
    static const arena_weapon_desc weapons[ARENA_WEAPON_COUNT] = {
        [ARENA_RIFLE] = {"Rifle", "models/rifle.gltf", "weapon/rifle", .period = 0.11f, .damage = 9, .pellets = 1,
                         .spread = 0.012f, .ammo_limit = 200, .color = {40, 200, 190, 255}},
        [ARENA_SHOTGUN] = {"Shotgun", "models/shotgun.gltf", "weapon/shotgun", .period = 0.9f, .damage = 8,
                           .pellets = 11, .spread = 0.08f, .ammo_limit = 50, .color = {250, 205, 60, 255}},
        [ARENA_LAUNCHER] = {"Rocket launcher", "models/launcher.gltf", "weapon/launcher", .period = 0.8f, .damage = 100,
                            .ammo_limit = 30, .color = {255, 138, 30, 255}},
    };
    return &weapons[weapon >= 0 && weapon < ARENA_WEAPON_COUNT ? weapon : ARENA_RIFLE];
}

// From 0 to 1.
static float scramble(uint32_t number) {
    for (int round = 0; round < 2; round++) {
        number = (number ^ number >> 15) * 2654435761u;
    }
    return (float)(number >> 8) / (1 << 24);
}

// Pellets lie on a sunflower's spiral, so every shot is as good as the next. The seed only turns it.
fw_vec3 arena_pellet_direction(int weapon, fw_angles aim, uint32_t seed, int pellet) {
    const arena_weapon_desc *desc = arena_weapon_of(weapon);
    float share = desc->pellets > 1 ? (float)pellet / (float)(desc->pellets - 1) : scramble(seed + 0x1000000);
    float sine, cosine, off = desc->spread * sqrtf(share);
    fw_sin_cos(360 * scramble(seed) + 137.5f * (float)pellet, &sine, &cosine);
    fw_axes axes = fw_angles_to_axes((fw_angles){aim.pitch, aim.yaw, 0});
    return fw_normalize(fw_rotate(&axes, fw_v3(1, off * cosine, off * sine)));
}

fw_color arena_color_of(const fw_player_info *player) {
    static const fw_color by_slot[] = {{255, 138, 30, 255}, {40, 200, 190, 255},  {175, 105, 235, 255},
                                       {120, 205, 70, 255}, {245, 110, 175, 255}, {250, 205, 60, 255},
                                       {70, 140, 245, 255}, {235, 75, 70, 255}};
    if (!player || player->team == ARENA_SPECTATORS) {
        return (fw_color){190, 195, 205, 255};
    }
    return player->team == ARENA_RED    ? (fw_color){235, 75, 70, 255}
           : player->team == ARENA_BLUE ? (fw_color){70, 140, 245, 255}
                                        : by_slot[(player->entity.index - 1) % ARENA_COUNT(by_slot)];
}

bool arena_item_is_useful(const arena_item *item, const arena_player *player, int health) {
    if (item->kind == ARENA_HEALTH || item->kind == ARENA_ARMOR) {
        return (item->kind == ARENA_HEALTH ? health : player->armor) < item->limit;
    }
    return (item->kind == ARENA_WEAPON && !arena_owns(player, item->weapon)) ||
           player->ammo[item->weapon] < arena_weapon_of(item->weapon)->ammo_limit;
}
