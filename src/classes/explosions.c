// Blasts: env_explosion, which hurts, and env_physexplosion, which pushes.
#include "classes/shorthand.h"
#include "classes/stock.h"

#define RADIUS_PER_MAGNITUDE 2.5f
#define KNOCKBACK_PER_DAMAGE 5.0f
#define KNOCKBACK_LIMIT 1000.0f
#define PUSH_PER_MAGNITUDE 2.0f
#define MAGNITUDE_LIMIT 1e7f

enum {
    VICTIM_LIMIT = 4096,

    NO_DAMAGE = 1,

    EXPLOSION_REPEATS = 2,
    EXPLOSION_NO_FIREBALL = 4,
    EXPLOSION_SILENT = 64,

    PUSH_PLAYERS = 2,
    PUSH_LEVEL = 4,
    PUSH_NEEDS_SIGHT = 8,
};

typedef struct blast {
    fw_vec3 origin;
    float magnitude, radius;
    bool needs_sight;
    float inner_radius; // What is nearer than this shelters nothing
} blast;

typedef struct victims {
    int count;
    fw_entity entities[VICTIM_LIMIT];
    float strengths[VICTIM_LIMIT];
} victims;

static blast blast_at(fw_self self, float magnitude, float radius) {
    magnitude = fw_clamp(magnitude, 0, MAGNITUDE_LIMIT);
    return (blast){
        .origin = common_of(self)->pose.origin,
        .magnitude = magnitude,
        .radius = radius > 0 ? fw_min(radius, MAGNITUDE_LIMIT) : magnitude * RADIUS_PER_MAGNITUDE,
    };
}

static bool reaches(fw_world *world, const blast *source, fw_entity victim, fw_vec3 point) {
    // From just above, since mappers put blasts right on the floor.
    fw_vec3 from = fw_add(source->origin, fw_v3(0, 0, 1));
    float skipped = fw_clamp(source->inner_radius, 0, fw_distance(from, point));
    from = fw_add_scaled(from, fw_normalize(fw_sub(point, from)), skipped);
    fw_trace trace = fw_trace_sweep(world, &(fw_sweep){from, point, .mask = FW_CONTENTS_SOLID}, victim);
    return !trace.all_solid && fw_distance(trace.end, point) < 0.5f;
}

// Falls evenly from the magnitude to nothing, with the distance to the victim's box.
static float strength_at(fw_world *world, const blast *source, fw_entity victim) {
    fw_bounds box = fw_world_bounds(world, victim);
    fw_vec3 nearest = {fw_clamp(source->origin.x, box.min.x, box.max.x),
                       fw_clamp(source->origin.y, box.min.y, box.max.y),
                       fw_clamp(source->origin.z, box.min.z, box.max.z)};
    float distance = fw_distance(source->origin, nearest);
    if (distance >= source->radius) {
        return 0;
    }
    const fw_player *player = fw_player_of(world, victim);
    bool exposed = !source->needs_sight || reaches(world, source, victim, fw_bounds_center(box)) ||
                   reaches(world, source, victim, player ? fw_player_eye(player) : nearest);
    return exposed ? source->magnitude * (1 - distance / source->radius) : 0;
}

// All are judged before any is hurt, so a wall that the blast breaks still shelters what is behind it.
static void find_victims(fw_self self, const blast *source, victims *found) {
    fw_bounds reach = fw_bounds_expand((fw_bounds){source->origin, source->origin}, source->radius);
    int nearby = fw_find_in_box(self.world, reach, found->entities, VICTIM_LIMIT);
    if (nearby > VICTIM_LIMIT) {
        fw_warn_once(self, "%d entities are in its reach; it affects the first %d", nearby, VICTIM_LIMIT);
        nearby = VICTIM_LIMIT;
    }
    found->count = 0;
    for (int i = 0; i < nearby; i++) {
        fw_entity entity = found->entities[i];
        bool is_trigger = fw_common_of(self.world, entity)->solid == FW_SOLID_TRIGGER;
        float strength = is_trigger ? 0 : strength_at(self.world, source, entity);
        if (strength > 0) {
            found->entities[found->count] = entity;
            found->strengths[found->count++] = strength;
        }
    }
}

static fw_vec3 offset_from(fw_world *world, const blast *source, fw_entity victim) {
    return fw_sub(fw_bounds_center(fw_world_bounds(world, victim)), source->origin);
}

// env_explosion

typedef struct explosion {
    float magnitude, radius, force;
    const char *spared;
    fw_entity owner;
} explosion;

static void hurt_victims(fw_self self, const blast *source) {
    const explosion *state = self.data;
    victims found;
    find_victims(self, source, &found);
    for (int i = 0; i < found.count; i++) {
        fw_entity victim = found.entities[i];
        if (*state->spared && fw_name_matches(state->spared, fw_common_of(self.world, victim)->name)) {
            continue;
        }
        float damage = found.strengths[i];
        float speed = state->force > 0 ? state->force / PLAYER_MASS * (damage / source->magnitude)
                                       : fw_min(damage * KNOCKBACK_PER_DAMAGE, KNOCKBACK_LIMIT);
        fw_deal_damage(self.world, victim,
                       &(fw_damage){
                           .amount = damage,
                           .type = FW_DAMAGE_BLAST,
                           .attacker = fw_exists(self.world, state->owner) ? state->owner : self.entity,
                           .inflictor = self.entity,
                           .knockback = fw_scale(fw_normalize(offset_from(self.world, source, victim)),
                                                 fw_min(speed, MAGNITUDE_LIMIT)),
                       });
    }
}

static void explode(fw_self self, const fw_signal *signal) {
    const explosion *state = self.data;
    if (!has_flag(self, EXPLOSION_REPEATS)) {
        if (common_of(self)->removed) {
            return;
        }
        fw_remove(self.world, self.entity);
    }
    blast source = blast_at(self, state->magnitude, state->radius);
    source.needs_sight = true;
    fw_emit_event(self.world,
                  &(fw_game_event){
                      .name = "explosion",
                      .entity = self.entity,
                      .other = signal->activator,
                      .origin = source.origin,
                      .values = {source.magnitude, source.radius, has_flag(self, EXPLOSION_NO_FIREBALL) ? 0.0f : 1.0f},
                  });
    if (!has_flag(self, EXPLOSION_SILENT)) {
        fw_play_sound(self.world, &(fw_sound){"explosion", .origin = source.origin, .radius = 4000, .priority = 10});
    }
    if (!has_flag(self, NO_DAMAGE)) {
        hurt_victims(self, &source);
    }
}

static const fw_field explosion_fields[] = {
    FW_FLOAT(explosion, magnitude, .key = "iMagnitude", .initial = 100, .help = "The damage at its middle"),
    FW_FLOAT(explosion, radius, .key = "iRadiusOverride",
             .help = "Where the damage ends; 0 is 2.5 times the magnitude"),
    FW_FLOAT(explosion, force, .key = "DamageForce",
             .help = "The impulse at its middle, in kg u/s on a body of 85 kg. With 0, each point of damage gives "
                     "5 u/s, up to 1000"),
    FW_STRING(explosion, spared, .key = "ignoredEntity", .help = "The name of what it spares"),
    FW_ENTITY(explosion, owner, .help = "Who is to blame; with none, itself"),
    FW_SPAWNFLAG(NO_DAMAGE, "No damage or knockback"),
    FW_SPAWNFLAG(EXPLOSION_REPEATS, "Stays, to explode again"),
    FW_SPAWNFLAG(EXPLOSION_NO_FIREBALL, "No fireball"),
    FW_SPAWNFLAG(EXPLOSION_SILENT, "Does not play the sound `explosion`"),
    FW_INPUT("Explode", FW_TYPE_NONE, explode, .help = "Sets it off"),
    FW_UNUSED_KEY("fireballsprite"),
    FW_UNUSED_KEY("ignoredClass"),
};

// env_physexplosion

typedef struct shove {
    float magnitude, radius, inner_radius;
    const char *only;
    fw_output on_pushed_player;
} shove;

static void push_victim(fw_self self, const blast *source, fw_entity victim, float strength) {
    fw_vec3 offset = offset_from(self.world, source, victim);
    offset.z = has_flag(self, PUSH_LEVEL) ? 0 : offset.z;
    fw_vec3 push = fw_scale(fw_normalize(offset), strength * PUSH_PER_MAGNITUDE);
    const fw_player *player = fw_player_of(self.world, victim);
    if (player && has_flag(self, PUSH_PLAYERS)) {
        fw_vec3 velocity = fw_add(player->move.velocity, push);
        fw_teleport(self.world, victim, NULL, NULL, &velocity);
        fw_fire_output(self, &((shove *)self.data)->on_pushed_player, victim, FW_NO_VALUE);
    } else if (fw_self_of(self.world, victim, "physics_base").data) {
        fw_deal_damage(self.world, victim,
                       &(fw_damage){has_flag(self, NO_DAMAGE) ? 0 : strength, FW_DAMAGE_BLAST, self.entity, self.entity,
                                    .knockback = push});
    }
}

static void push_all(fw_self self, const fw_signal *signal) {
    (void)signal;
    const shove *state = self.data;
    blast source = blast_at(self, state->magnitude, state->radius);
    source.needs_sight = has_flag(self, PUSH_NEEDS_SIGHT);
    source.inner_radius = state->inner_radius;
    victims found;
    find_victims(self, &source, &found);
    for (int i = 0; i < found.count; i++) {
        if (!*state->only || fw_name_matches(state->only, fw_common_of(self.world, found.entities[i])->name)) {
            push_victim(self, &source, found.entities[i], found.strengths[i]);
        }
    }
}

static const fw_field shove_fields[] = {
    FW_FLOAT(shove, magnitude, .key = "magnitude", .initial = 100,
             .help = "The damage at its middle, and half the speed that it gives there"),
    FW_FLOAT(shove, radius, .key = "radius", .help = "Where it ends; 0 is 2.5 times the magnitude"),
    FW_FLOAT(shove, inner_radius, .key = "inner_radius", .help = "What is nearer than this does not block its sight"),
    FW_STRING(shove, only, .key = "targetentityname", .help = "If set, the name of all that it affects"),
    FW_SPAWNFLAG(NO_DAMAGE, "No damage"),
    FW_SPAWNFLAG(PUSH_PLAYERS, "Pushes players, whom it never hurts"),
    FW_SPAWNFLAG(PUSH_LEVEL, "Pushes level with the ground"),
    FW_SPAWNFLAG(PUSH_NEEDS_SIGHT, "Solids give shelter"),
    FW_INPUT("Explode", FW_TYPE_NONE, push_all, .help = "Sets it off"),
    FW_OUTPUT(shove, on_pushed_player, "OnPushedPlayer", .help = "For each, as the activator"),
};

static const fw_class classes[] = {
    {
        .name = "env_explosion",
        .help = "A fireball that scorches what is near. It hurts and throws back what it can see, less with distance, "
                "and is then removed. Its event `explosion` "
                "has the values magnitude, radius and whether there is a fireball.",
        .size = sizeof(explosion),
        FW_FIELDS(explosion_fields),
    },
    {
        .name = "env_physexplosion",
        .help = "An unseen, silent blast that strikes physics objects and can push players, less with distance.",
        .size = sizeof(shove),
        FW_FIELDS(shove_fields),
    },
};

void fw_register_explosions(fw_registry *registry) {
    REGISTER_ALL(registry, classes);
}
