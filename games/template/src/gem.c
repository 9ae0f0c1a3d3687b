// An entity class: a gem that players collect, and that comes back. All of this runs on the server.
#include "game.h"

typedef struct gem {
    int worth;
    fw_output on_taken;
} gem;

// One table gives the class its keys in a map, its inputs and outputs, and its help.
static const fw_field gem_fields[] = {
    FW_INT(gem, worth, .key = "worth", .initial = 1, .help = "How many gems it counts as"),
    FW_OUTPUT(gem, on_taken, "OnTaken", .help = "A player, the activator, took it"),
};

static void appear(fw_self self) {
    fw_set_visible(self.world, self.entity, true);
    fw_set_solid(self.world, self.entity, FW_SOLID_TRIGGER);
}

static void spawn(fw_self self) {
    fw_set_model(self.world, self.entity, "models/gem.obj");
    fw_set_box(self.world, self.entity, (fw_bounds){{-16, -16, -16}, {16, 16, 16}});
    // Clients work out an even motion for themselves, so spinning costs no bandwidth.
    fw_move_at(self.world, self.entity, (fw_pose){.angles.yaw = 120});
    appear(self);
}

static void take(fw_self self, fw_entity other) {
    gem *data = self.data;
    player_data *player = fw_self_of(self.world, other, "player").data;
    if (!player || !fw_common_of(self.world, self.entity)->visible) {
        return; // It is no player, or another was first in this tick
    }
    player->gems += data->worth;
    fw_play_sound(self.world, &(fw_sound){.name = "item/armor", .entity = other});
    fw_fire_output(self, &data->on_taken, other, FW_NO_VALUE);

    fw_set_visible(self.world, self.entity, false);
    fw_set_solid(self.world, self.entity, FW_SOLID_NOT);
    fw_think_after(self, fw_convar_float(fw_world_convar(self.world, "gem_return_time")));
}

void register_gem(fw_registry *registry) {
    fw_register_class(registry, &(fw_class){
                                    .name = "gem",
                                    .help = "Players collect it, and it comes back.",
                                    .size = sizeof(gem),
                                    FW_FIELDS(gem_fields),
                                    .spawn = spawn,
                                    .start_touch = take,
                                    .think = appear,
                                });
}
