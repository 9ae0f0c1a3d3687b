#include "host/gamepad.h"

#include "base/os.h"
#include "host/key_codes.h"

// The gap keeps a trigger that rests near the threshold from chattering.
static const float trigger_press = 0.35f;
static const float trigger_release = 0.25f;
// The same for the stick in the menu, and the seconds before its first and each later repeat.
static const float steer_press = 0.6f;
static const float steer_release = 0.4f;
static const double repeat_delay = 0.35;
static const double repeat_interval = 0.07;

void fw_gamepads_add_convars(fw_gamepads *gamepads, fw_console *console) {
    gamepads->dead_zone = fw_add_convar(console, &(fw_convar_desc){
                                                     .name = "joy_deadzone",
                                                     .initial = "0.2",
                                                     .help = "How much of a stick's travel counts as rest",
                                                     .flags = FW_CVAR_ARCHIVE,
                                                     .max = 0.9,
                                                 });
}

void fw_gamepads_start(void) {
    if (SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) != 0) {
        fw_warn("Gamepads will not work: %s", SDL_GetError());
    }
}

void fw_gamepads_stop(fw_gamepads *gamepads) {
    for (int i = 0; i < FW_GAMEPAD_LIMIT; i++) {
        if (gamepads->pads[i]) {
            SDL_GameControllerClose(gamepads->pads[i]);
        }
    }
    *gamepads = (fw_gamepads){.dead_zone = gamepads->dead_zone};
}

// NULL finds a free one.
static SDL_GameController **find_slot(fw_gamepads *gamepads, const SDL_GameController *pad) {
    for (int i = 0; i < FW_GAMEPAD_LIMIT; i++) {
        if (gamepads->pads[i] == pad) {
            return &gamepads->pads[i];
        }
    }
    return NULL;
}

static void plug_in(fw_gamepads *gamepads, int device) {
    SDL_GameController **slot = find_slot(gamepads, NULL);
    if (!slot || SDL_GameControllerFromInstanceID(SDL_JoystickGetDeviceInstanceID(device))) {
        return;
    }
    *slot = SDL_GameControllerOpen(device);
    if (*slot) {
        const char *name = SDL_GameControllerName(*slot);
        fw_print("Gamepad connected: %s", name ? name : "unnamed");
    }
}

static void unplug(fw_gamepads *gamepads, SDL_JoystickID id, fw_router *router) {
    SDL_GameController *pad = SDL_GameControllerFromInstanceID(id);
    SDL_GameController **slot = pad ? find_slot(gamepads, pad) : NULL;
    if (slot) {
        SDL_GameControllerClose(pad);
        *slot = NULL;
        fw_print("Gamepad disconnected");
    }
    gamepads->pad_direction = FW_KEY_NONE;
    memset(gamepads->axes, 0, sizeof gamepads->axes);
    memset(gamepads->trigger_pulled, 0, sizeof gamepads->trigger_pulled);
    for (fw_key key = FW_KEY_A_BUTTON; key <= FW_KEY_RIGHT; key++) {
        fw_router_release(router, key);
    }
}

static void set_key(fw_router *router, fw_key key, bool down) {
    if (down) {
        fw_router_press(router, &(fw_key_press){.key = key});
    } else {
        fw_router_release(router, key);
    }
}

static void set_button(fw_gamepads *gamepads, fw_router *router, fw_key key, bool down) {
    if (key >= FW_KEY_UP && (down || key == gamepads->pad_direction)) {
        gamepads->pad_direction = down ? key : FW_KEY_NONE;
    }
    set_key(router, key, down);
}

static void move_axis(fw_gamepads *gamepads, const SDL_ControllerAxisEvent *event, fw_router *router) {
    if (event->axis >= SDL_CONTROLLER_AXIS_MAX) {
        return;
    }
    float value = gamepads->axes[event->axis] = (float)event->value / SDL_JOYSTICK_AXIS_MAX;
    if (event->axis >= SDL_CONTROLLER_AXIS_TRIGGERLEFT) {
        bool is_right = event->axis == SDL_CONTROLLER_AXIS_TRIGGERRIGHT;
        bool *pulled = &gamepads->trigger_pulled[is_right];
        if (*pulled ? value < trigger_release : value > trigger_press) {
            *pulled = !*pulled;
            set_key(router, is_right ? FW_KEY_R_TRIGGER : FW_KEY_L_TRIGGER, *pulled);
        }
    }
}

void fw_gamepads_handle(fw_gamepads *gamepads, const SDL_Event *event, fw_router *router) {
    switch (event->type) {
    case SDL_CONTROLLERDEVICEADDED:
        plug_in(gamepads, event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        unplug(gamepads, event->cdevice.which, router);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        set_button(gamepads, router, fw_key_of_gamepad_button(event->cbutton.button),
                   event->type == SDL_CONTROLLERBUTTONDOWN);
        break;
    case SDL_CONTROLLERAXISMOTION:
        move_axis(gamepads, &event->caxis, router);
        break;
    default:
        break;
    }
}

// The dead zone is round, and the travel outside it is stretched to start from zero.
static void read_stick(const float *axes, float dead_zone, float *x, float *y) {
    float length = hypotf(axes[0], axes[1]);
    float scale = length > dead_zone ? (fminf(length, 1) - dead_zone) / (1 - dead_zone) / length : 0;
    *x = axes[0] * scale;
    *y = axes[1] * scale;
}

void fw_gamepads_read_sticks(const fw_gamepads *gamepads, fw_input *input) {
    float dead_zone = fw_convar_float(gamepads->dead_zone);
    float back;
    read_stick(&gamepads->axes[SDL_CONTROLLER_AXIS_LEFTX], dead_zone, &input->stick_side, &back);
    read_stick(&gamepads->axes[SDL_CONTROLLER_AXIS_RIGHTX], dead_zone, &input->stick_look_x, &input->stick_look_y);
    input->stick_forward = -back;
}

static fw_key stick_direction(const fw_gamepads *gamepads) {
    float x = gamepads->axes[SDL_CONTROLLER_AXIS_LEFTX], y = gamepads->axes[SDL_CONTROLLER_AXIS_LEFTY];
    if (fmaxf(fabsf(x), fabsf(y)) < (gamepads->menu_direction ? steer_release : steer_press)) {
        return FW_KEY_NONE;
    }
    if (fabsf(x) > fabsf(y)) {
        return x < 0 ? FW_KEY_LEFT : FW_KEY_RIGHT;
    }
    return y < 0 ? FW_KEY_UP : FW_KEY_DOWN;
}

void fw_gamepads_steer_menu(fw_gamepads *gamepads, fw_router *router) {
    fw_key key = gamepads->pad_direction ? gamepads->pad_direction : stick_direction(gamepads);
    bool is_new = key != gamepads->menu_direction;
    gamepads->menu_direction = key;
    if (!key || !fw_ui_menu_is_open(router->ui) || fw_ui_console_is_open(router->ui)) {
        gamepads->repeat_time = INFINITY; // A stick that is held as the menu opens does nothing
    } else if (is_new || fw_os_time() >= gamepads->repeat_time) {
        gamepads->repeat_time = fw_os_time() + (is_new ? repeat_delay : repeat_interval);
        if (!is_new || !gamepads->pad_direction) {
            fw_router_press(router, &(fw_key_press){.key = key, .repeat = true}); // So that it is never bound
        }
    }
}
