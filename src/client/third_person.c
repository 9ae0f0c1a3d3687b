// The convars of view models, and the camera that looks at the own player.
#include "client/client.h"

#define CAMERA_RADIUS 6.0f

static void go_behind(const fw_command_call *call) {
    ((fw_actor_convars *)call->user)->is_third_person = true;
}

static void go_inside(const fw_command_call *call) {
    ((fw_actor_convars *)call->user)->is_third_person = false;
}

void fw_add_actor_convars(fw_actor_convars *convars, fw_console *console) {
    convars->view_model_fov =
        fw_add_convar(console, &(fw_convar_desc){"viewmodel_fov", "68", "As `fov`, for what is held in view",
                                                 FW_CVAR_ARCHIVE, .min = 30, .max = 120});
    convars->draws_view_model =
        fw_add_convar(console, &(fw_convar_desc){"r_drawviewmodel", "1", "Draw what is held in view",
                                                 FW_CVAR_ARCHIVE | FW_CVAR_INTEGER, .max = 1});
    convars->camera_distance = fw_add_convar(
        console, &(fw_convar_desc){"cam_idealdist", "120", "How far behind `thirdperson` looks from", .max = 1024});
    convars->camera_yaw =
        fw_add_convar(console, &(fw_convar_desc){"cam_idealyaw", "0", "Degrees that it is turned round the player",
                                                 .min = -360, .max = 360});
    fw_add_command(console, &(fw_command_desc){"thirdperson", "See your own figure from behind", FW_CVAR_CHEAT,
                                               go_behind, convars});
    fw_add_command(console,
                   &(fw_command_desc){"firstperson", "See through your own eyes again", 0, go_inside, convars});
}

bool fw_look_from_behind(fw_client *client, fw_view *view) {
    fw_actor_convars *convars = &client->actor_convars;
    if (convars->is_third_person) {
        const fw_convar *cheats = fw_find_convar(client->desc.console, "sv_cheats");
        convars->is_third_person = cheats && fw_convar_bool(cheats);
    }
    if (!convars->is_third_person) {
        return false;
    }
    view->eye.angles.yaw += fw_convar_float(convars->camera_yaw);
    fw_vec3 goal = fw_add_scaled(view->eye.origin, fw_angles_to_axes(view->eye.angles).forward,
                                 -fw_convar_float(convars->camera_distance));
    fw_sweep sweep = {view->eye.origin, goal, fw_bounds_expand((fw_bounds){.min.x = 0}, CAMERA_RADIUS),
                      FW_CONTENTS_SOLID};
    view->eye.origin = fw_space_trace(&client->map.mirror.space, &sweep, &(fw_trace_filter){0}).end;
    return true;
}
