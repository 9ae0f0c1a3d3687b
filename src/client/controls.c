#include "client/controls.h"

#include "base/text.h"
#include "sim/player_command.h"

enum {
    NO_KEY = 0,
    TYPED = -1
};

enum {
    FORWARD,
    BACK,
    MOVE_LEFT,
    MOVE_RIGHT,
    MOVE_UP,
    MOVE_DOWN,
    LEFT,
    RIGHT,
    LOOK_UP,
    LOOK_DOWN,
    STRAFE
};

static const struct {
    const char *name;
    uint32_t bit;
    const char *help;
} button_table[FW_CONTROL_COUNT] = {
    [FORWARD] = {"forward", FW_BUTTON_FORWARD, "Move forward"},
    [BACK] = {"back", FW_BUTTON_BACK, "Move back"},
    [MOVE_LEFT] = {"moveleft", FW_BUTTON_MOVE_LEFT, "Move left"},
    [MOVE_RIGHT] = {"moveright", FW_BUTTON_MOVE_RIGHT, "Move right"},
    [MOVE_UP] = {"moveup", 0, "Swim or fly up"},
    [MOVE_DOWN] = {"movedown", 0, "Swim or fly down"},
    [LEFT] = {"left", FW_BUTTON_LEFT, "Turn left"},
    [RIGHT] = {"right", FW_BUTTON_RIGHT, "Turn right"},
    [LOOK_UP] = {"lookup", 0, "Look up"},
    [LOOK_DOWN] = {"lookdown", 0, "Look down"},
    [STRAFE] = {"strafe", 0, "Make the turning keys and the mouse move sideways"},
    {"jump", FW_BUTTON_JUMP, "Jump, or swim up"},
    {"duck", FW_BUTTON_DUCK, "Duck"},
    {"speed", FW_BUTTON_SPEED, "Change speed"},
    {"walk", FW_BUTTON_WALK, "Walk slowly"},
    {"use", FW_BUTTON_USE, "Use a button or a door"},
    {"attack", FW_BUTTON_ATTACK, "First attack"},
    {"attack2", FW_BUTTON_ATTACK2, "Second attack"},
    {"attack3", FW_BUTTON_ATTACK3, "Third attack"},
    {"reload", FW_BUTTON_RELOAD, "Reload"},
    {"zoom", FW_BUTTON_ZOOM, "Zoom"},
    {"showscores", FW_BUTTON_SCORE, "Show the scores"},
};

bool fw_is_button_name(const char *name) {
    bool found = false;
    for (int i = 0; i < FW_CONTROL_COUNT; i++) {
        found |= fw_name_equal(name, button_table[i].name);
    }
    return found;
}

static bool is_held(const fw_control *button) {
    return button->keys[0] != NO_KEY || button->keys[1] != NO_KEY;
}

static int number_argument(const fw_command_call *call, int limit, int fallback) {
    double number;
    return call->count > 1 && fw_parse_number(call->words[1], &number) && number >= 1 && number <= limit ? (int)number
                                                                                                         : fallback;
}

static void press(const fw_command_call *call) {
    fw_control *button = call->user;
    int key = number_argument(call, UINT16_MAX, TYPED);
    if (button->keys[0] != key && button->keys[1] != key) {
        button->pressed |= !is_held(button);
        int *slot = &button->keys[button->keys[0] != NO_KEY];
        *slot = *slot == NO_KEY ? key : *slot;
    }
}

static void release(const fw_command_call *call) {
    fw_control *button = call->user;
    int key = number_argument(call, UINT16_MAX, TYPED);
    bool was_held = is_held(button);
    for (int i = 0; i < 2; i++) {
        button->keys[i] = key == TYPED || button->keys[i] == key ? NO_KEY : button->keys[i];
    }
    button->released |= was_held && !is_held(button);
}

static void set_impulse(const fw_command_call *call) {
    ((fw_controls *)call->user)->impulse = (uint8_t)number_argument(call, UINT8_MAX, 0);
}

static fw_convar *add_number(fw_console *console, const char *name, const char *initial, const char *help, double min,
                             double max) {
    return fw_add_convar(console, &(fw_convar_desc){name, initial, help, FW_CVAR_ARCHIVE, .min = min, .max = max});
}

void fw_controls_start(fw_controls *controls, fw_console *console) {
    for (int i = 0; i < FW_CONTROL_COUNT; i++) {
        char name[32];
        fw_format(name, sizeof name, "+%s", button_table[i].name);
        fw_add_command(console,
                       &(fw_command_desc){name, button_table[i].help, .run = press, .user = &controls->buttons[i]});
        name[0] = '-';
        fw_add_command(console,
                       &(fw_command_desc){name, "Let the button go", .run = release, .user = &controls->buttons[i]});
    }
    fw_add_command(console, &(fw_command_desc){"impulse", "impulse N: send 1 to 255 to the game with the next command",
                                               .run = set_impulse, .user = controls});
    controls->sensitivity = add_number(console, "sensitivity", "3", "Mouse sensitivity", 0.0001, 1000);
    controls->mouse_yaw =
        add_number(console, "m_yaw", "0.022", "Degrees of yaw for each mouse count, before sensitivity", -10, 10);
    controls->mouse_pitch =
        add_number(console, "m_pitch", "0.022", "Degrees of pitch for each mouse count; below zero inverts", -10, 10);
    controls->mouse_side =
        add_number(console, "m_side", "0.8", "Sideways speed for each mouse count, under +strafe", -100, 100);
    controls->forward_speed =
        add_number(console, "cl_forwardspeed", "450", "The speed that +forward asks for", 0, 10000);
    controls->back_speed = add_number(console, "cl_backspeed", "450", "The speed that +back asks for", 0, 10000);
    controls->side_speed =
        add_number(console, "cl_sidespeed", "450", "The speed that +moveleft and +moveright ask for", 0, 10000);
    controls->up_speed =
        add_number(console, "cl_upspeed", "320", "The speed that +moveup and +movedown ask for", 0, 10000);
    controls->yaw_speed =
        add_number(console, "cl_yawspeed", "210", "Degrees a second under +left and +right", -100000, 100000);
    controls->pitch_speed =
        add_number(console, "cl_pitchspeed", "225", "Degrees a second under +lookup and +lookdown", -100000, 100000);
    controls->stick_yaw_speed =
        add_number(console, "joy_yawspeed", "240", "Degrees of yaw a second at full stick", -3600, 3600);
    controls->stick_pitch_speed = add_number(
        console, "joy_pitchspeed", "160", "Degrees of pitch a second at full stick; below zero inverts", -3600, 3600);
}

void fw_controls_release_all(fw_controls *controls) {
    memset(controls->buttons, 0, sizeof controls->buttons);
}

uint32_t fw_controls_buttons(const fw_controls *controls) {
    uint32_t bits = 0;
    for (int i = 0; i < FW_CONTROL_COUNT; i++) {
        bits |= is_held(&controls->buttons[i]) || controls->buttons[i].pressed ? button_table[i].bit : 0;
    }
    return bits;
}

// For how much of the tick it is taken to have been down.
static float share(const fw_controls *controls, int which) {
    const fw_control *button = &controls->buttons[which];
    if (!is_held(button)) {
        return button->pressed ? 0.25f : 0;
    }
    if (button->pressed) {
        return button->released ? 0.75f : 0.5f;
    }
    return 1;
}

static void turn(fw_controls *controls, float down, float right) {
    fw_angles *view = &controls->view_angles;
    if (isfinite(down) && isfinite(right)) {
        view->pitch = fw_clamp(view->pitch + down, -FW_PITCH_LIMIT, FW_PITCH_LIMIT);
        view->yaw = fw_wrap_angle(view->yaw - right);
    }
}

void fw_controls_sample_mouse(fw_controls *controls) {
    fw_input *input = &controls->input;
    float scale = fw_convar_float(controls->sensitivity);
    // Under +strafe, sideways motion waits for the next command.
    float across = is_held(&controls->buttons[STRAFE]) ? 0 : input->mouse_x;
    turn(controls, input->mouse_y * scale * fw_convar_float(controls->mouse_pitch),
         across * scale * fw_convar_float(controls->mouse_yaw));
    input->mouse_x -= across;
    input->mouse_y = 0;
}

void fw_controls_sample_sticks(fw_controls *controls, float dt) {
    turn(controls, controls->input.stick_look_y * fw_convar_float(controls->stick_pitch_speed) * dt,
         controls->input.stick_look_x * fw_convar_float(controls->stick_yaw_speed) * dt);
}

fw_user_command fw_controls_make_command(fw_controls *controls, float tick_interval) {
    fw_input *input = &controls->input;
    bool strafing = is_held(&controls->buttons[STRAFE]);
    float turning = share(controls, RIGHT) - share(controls, LEFT);
    fw_controls_sample_mouse(controls);
    turn(controls,
         (share(controls, LOOK_DOWN) - share(controls, LOOK_UP)) * fw_convar_float(controls->pitch_speed) *
             tick_interval,
         strafing ? 0 : turning * fw_convar_float(controls->yaw_speed) * tick_interval);

    float ahead = share(controls, FORWARD) + fw_max(input->stick_forward, 0);
    float behind = share(controls, BACK) + fw_max(-input->stick_forward, 0);
    float across =
        share(controls, MOVE_RIGHT) - share(controls, MOVE_LEFT) + input->stick_side + (strafing ? turning : 0);
    fw_user_command command = {
        .view_angles = controls->view_angles,
        .forward = ahead * fw_convar_float(controls->forward_speed) - behind * fw_convar_float(controls->back_speed),
        .side = across * fw_convar_float(controls->side_speed) +
                input->mouse_x * fw_convar_float(controls->sensitivity) * fw_convar_float(controls->mouse_side),
        .up = (share(controls, MOVE_UP) - share(controls, MOVE_DOWN)) * fw_convar_float(controls->up_speed),
        .buttons = fw_controls_buttons(controls),
        .impulse = controls->impulse,
    };
    // Ladders read the buttons, not the speeds.
    command.buttons |=
        (input->stick_forward > 0.5f ? FW_BUTTON_FORWARD : 0u) | (input->stick_forward < -0.5f ? FW_BUTTON_BACK : 0u) |
        (input->stick_side > 0.5f ? FW_BUTTON_MOVE_RIGHT : 0u) | (input->stick_side < -0.5f ? FW_BUTTON_MOVE_LEFT : 0u);
    input->mouse_x = 0;
    controls->impulse = 0;
    for (int i = 0; i < FW_CONTROL_COUNT; i++) {
        controls->buttons[i].pressed = controls->buttons[i].released = false;
    }
    return command;
}
