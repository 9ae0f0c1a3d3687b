#include "classes/stock.h"

void fw_register_stock_classes(fw_registry *registry) {
    fw_register_q3_classes(registry); // First, so that Source's class wins where both have a plain name
    fw_register_logic_script(registry);
    fw_register_spawn_points(registry);
    fw_register_brushes(registry);
    fw_register_doors(registry);
    fw_register_buttons(registry);
    fw_register_linear_movers(registry);
    fw_register_rotators(registry);
    fw_register_tracks(registry);
    fw_register_trains(registry);
    fw_register_triggers(registry);
    fw_register_motion_triggers(registry);
    fw_register_relays(registry);
    fw_register_decisions(registry);
    fw_register_arithmetic(registry);
    fw_register_filters(registry);
    fw_register_markers(registry);
    fw_register_templates(registry);
    fw_register_points(registry);
    fw_register_camera(registry);
    fw_register_ambient_sound(registry);
    fw_register_explosions(registry);
    fw_register_screen_effects(registry);
    fw_register_world_effects(registry);
    fw_register_beams(registry);
    fw_register_emitters(registry);
    fw_register_atmosphere(registry);
    fw_register_breakables(registry);
    fw_register_props(registry);
    fw_register_physics_objects(registry);
    fw_register_constraints(registry);
}
