// The stock classes, by family. They use the public API alone.
#pragma once

#include <flywheel/flywheel.h>

void fw_register_stock_classes(fw_registry *registry);

void fw_register_q3_classes(fw_registry *registry);
void fw_register_logic_script(fw_registry *registry);
void fw_register_spawn_points(fw_registry *registry);
void fw_register_brushes(fw_registry *registry);
void fw_register_doors(fw_registry *registry);
void fw_register_buttons(fw_registry *registry);
void fw_register_linear_movers(fw_registry *registry);
void fw_register_rotators(fw_registry *registry);
void fw_register_tracks(fw_registry *registry);
void fw_register_trains(fw_registry *registry);
void fw_register_triggers(fw_registry *registry);
void fw_register_motion_triggers(fw_registry *registry);
void fw_register_relays(fw_registry *registry);
void fw_register_decisions(fw_registry *registry);
void fw_register_arithmetic(fw_registry *registry);
void fw_register_filters(fw_registry *registry);
void fw_register_markers(fw_registry *registry);
void fw_register_templates(fw_registry *registry);
void fw_register_points(fw_registry *registry);
void fw_register_camera(fw_registry *registry);
void fw_register_ambient_sound(fw_registry *registry);
void fw_register_explosions(fw_registry *registry);
void fw_register_screen_effects(fw_registry *registry);
void fw_register_beams(fw_registry *registry);
void fw_register_emitters(fw_registry *registry);
void fw_register_atmosphere(fw_registry *registry);
void fw_register_world_effects(fw_registry *registry);
void fw_register_breakables(fw_registry *registry);
void fw_register_props(fw_registry *registry);
void fw_register_physics_objects(fw_registry *registry);
void fw_register_constraints(fw_registry *registry);
