// The classes that only the engine makes.
#include "entity/sounds.h"
#include "server/server.h"

fw_server_player *fw_server_player_of(const fw_world *world, fw_entity entity) {
    const fw_entity_record *record = fw_is_player_slot(world, entity.index) ? fw_record_of(world, entity) : NULL;
    return record ? (fw_server_player *)((char *)record->data + record->type->added_offset) : NULL;
}

const fw_player *fw_player_of(const fw_world *world, fw_entity entity) {
    const fw_server_player *player = fw_server_player_of(world, entity);
    return player ? &player->shared : NULL;
}

static void set_health(fw_self self, const fw_signal *signal) {
    if (!fw_player_of(self.world, self.entity)->move.dead) {
        fw_set_health(self.world, self.entity, signal->value.integer);
    }
}

static const fw_field player_fields[] = {
    FW_VEC3(fw_server_player, shared.move.velocity, .key = "velocity", .help = "Units a second"),
    FW_VEC3(fw_server_player, shared.move.push, .key = "basevelocity",
            .help = "A push on its next move, which then joins its velocity"),
    FW_FLOAT(fw_server_player, shared.move.gravity_scale, .key = "gravity", .help = "A factor on gravity; 0 means 1"),
    FW_INT(fw_server_player, shared.max_health, .key = "max_health", .initial = 100,
           .help = "What it spawns with, and healing stops at"),
    FW_ANGLES(fw_server_player, shared.view_angles, .key = "view_angles", .flags = FW_READ_ONLY,
              .help = "Where it looks"),
    FW_ENTITY(fw_server_player, shared.move.ground, .key = "ground", .flags = FW_READ_ONLY,
              .help = "What it stands on"),
    FW_INT(fw_server_player, shared.move.water_level, .key = "water_level", .flags = FW_READ_ONLY,
           .help = "0 dry, 1 feet, 2 waist, 3 eyes"),
    FW_BOOL(fw_server_player, shared.move.ducked, .key = "ducked", .flags = FW_READ_ONLY,
            .help = "Whether its hull is the short one"),
    FW_BOOL(fw_server_player, shared.move.dead, .key = "dead", .flags = FW_READ_ONLY,
            .help = "Whether it waits to respawn"),
    FW_INPUT("SetHealth", FW_TYPE_INT, set_health, .help = "0 or less kills"),
};

#define USUAL_GRAVITY 800.0f

typedef struct level_settings {
    float gravity;
} level_settings;

static const fw_field level_fields[] = {
    FW_FLOAT(level_settings, gravity, .key = "gravity", .initial = USUAL_GRAVITY,
             .help = "Players fall by `sv_gravity` times this over 800"),
};

float fw_level_gravity_factor(const fw_world *world) {
    // A game may have replaced the class with one that has no such field.
    fw_value gravity = fw_get_field(world, FW_WORLD_ENTITY, "gravity");
    return gravity.type == FW_TYPE_FLOAT && gravity.number > 0 ? gravity.number / USUAL_GRAVITY : 1;
}

void fw_register_engine_classes(const fw_player_desc *game, fw_registry *registry) {
    fw_register_class(registry, &(fw_class){.name = "worldspawn",
                                            .help = "The level itself.",
                                            .size = sizeof(level_settings),
                                            FW_FIELDS(level_fields),
                                            .flags = FW_CLASS_ANY_KEYS});
    fw_register_sound_loop(registry);

    // The game's struct comes first, so that it is the `data` that the game's own callbacks get.
    fw_register_class(registry, &(fw_class){.name = "player",
                                            .size = game->size,
                                            .fields = game->fields,
                                            .field_count = game->field_count,
                                            .flags = FW_CLASS_ABSTRACT});
    fw_register_class(registry, &(fw_class){
                                    .name = "player",
                                    .base = "player",
                                    .help = "A person or a bot. Maps reach one as `!activator` or `!player`.",
                                    .added_size = sizeof(fw_server_player),
                                    FW_FIELDS(player_fields),
                                    .damaged = fw_player_damaged,
                                });
}
