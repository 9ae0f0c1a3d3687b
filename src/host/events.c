#include "host/events.h"

#include "host/key_codes.h"

enum {
    NOTCH_LIMIT = 64 // In one event
};

// Text input is off during play, or an input method would take the movement keys. This runs as a key arrives, so that
// what is typed right after the console's or the chat's key is kept. Starting also forgets that key if it is a dead
// one.
static int SDLCALL watch_for_console_key(void *user, SDL_Event *event) {
    const fw_events *events = user;
    if (event->type != SDL_KEYDOWN || events->router.display->chat.is_open) {
        return 0;
    }
    fw_key key = fw_key_of_scancode(event->key.keysym.scancode);
    if (fw_router_is_console_key(&events->router, key) ||
        (!fw_ui_has_input(events->router.ui) && fw_chat_takes(fw_binds_text(events->router.binds, key)))) {
        SDL_StartTextInput();
    }
    return 0;
}

void fw_events_add_convars(fw_events *events, fw_console *console) {
    events->raw_input =
        fw_add_convar(console, &(fw_convar_desc){
                                   .name = "m_rawinput",
                                   .initial = "1",
                                   .help = "Read the mouse without the desktop's speed and acceleration",
                                   .flags = FW_CVAR_ARCHIVE | FW_CVAR_INTEGER,
                                   .max = 1,
                               });
    fw_gamepads_add_convars(&events->gamepads, console);
}

void fw_events_start(fw_events *events) {
    events->mouse_is_raw = true;
    events->in_background = events->close_asked = events->mouse_captured = false;
    SDL_AddEventWatch(watch_for_console_key, events);
}

void fw_events_stop(fw_events *events) {
    SDL_DelEventWatch(watch_for_console_key, events);
    fw_gamepads_stop(&events->gamepads);
}

static void press_key(fw_events *events, const SDL_KeyboardEvent *event) {
    const SDL_Keysym *symbol = &event->keysym;
    fw_key_press press = {
        .key = fw_key_of_scancode(symbol->scancode),
        .shortcut = symbol->sym >= 'a' && symbol->sym <= 'z' ? (fw_key)symbol->sym : FW_KEY_NONE,
        .repeat = event->repeat,
        .ctrl = symbol->mod & KMOD_CTRL && !(symbol->mod & KMOD_ALT),
        .shift = symbol->mod & KMOD_SHIFT,
    };
    const fw_chat *chat = &events->router.display->chat;
    bool was_chatting = chat->is_open;
    fw_router_press(&events->router, &press);
    // The key that opens a line is not typed in it, however long it is held.
    events->drop_text = was_chatting ? press.repeat && events->drop_text
                                     : chat->is_open || fw_router_is_console_key(&events->router, press.key);
}

static void point_at(const fw_events *events, int x, int y) {
    int width, height, pixel_width, pixel_height;
    SDL_GetWindowSize(events->window->handle, &width, &height);
    SDL_GL_GetDrawableSize(events->window->handle, &pixel_width, &pixel_height);
    fw_ui_move_mouse(events->router.ui, (float)(x * pixel_width) / (float)width,
                     (float)(y * pixel_height) / (float)height);
}

static void click(fw_events *events, const SDL_MouseButtonEvent *event) {
    fw_router *router = &events->router;
    fw_key key = fw_key_of_mouse_button(event->button);
    bool down = event->type == SDL_MOUSEBUTTONDOWN;
    if (!down) {
        fw_router_release(router, key);
    }
    if (key == FW_KEY_MOUSE1 && fw_ui_has_input(router->ui) && !(down && fw_menu_awaits_key(fw_ui_menu(router->ui)))) {
        point_at(events, event->x, event->y);
        fw_ui_mouse_button(router->ui, down);
    } else if (down) {
        fw_router_press(router, &(fw_key_press){.key = key});
    }
}

static void turn_wheel(fw_router *router, int notches) {
    fw_key key = notches > 0 ? FW_KEY_MWHEELUP : FW_KEY_MWHEELDOWN;
    for (int i = 0; i < abs(notches) && i < NOTCH_LIMIT; i++) {
        fw_router_press(router, &(fw_key_press){.key = key});
        fw_router_release(router, key);
    }
}

static void change_window(fw_events *events, const SDL_WindowEvent *event) {
    if (event->event == SDL_WINDOWEVENT_FOCUS_LOST) {
        events->in_background = true;
        fw_router_release_all(&events->router);
    } else if (event->event == SDL_WINDOWEVENT_FOCUS_GAINED) {
        events->in_background = false;
    } else if (event->event == SDL_WINDOWEVENT_RESIZED) {
        fw_window_note_size(events->window);
    }
}

static bool is_playing(const fw_events *events) {
    return !events->in_background && !fw_ui_has_input(events->router.ui);
}

static void handle(fw_events *events, const SDL_Event *event, fw_input *input) {
    switch (event->type) {
    case SDL_QUIT:
        events->close_asked = true;
        break;
    case SDL_WINDOWEVENT:
        change_window(events, &event->window);
        break;
    case SDL_KEYDOWN:
        press_key(events, &event->key);
        break;
    case SDL_KEYUP:
        events->drop_text = false;
        fw_router_release(&events->router, fw_key_of_scancode(event->key.keysym.scancode));
        break;
    case SDL_TEXTINPUT:
        if (!events->drop_text) {
            fw_chat_type(&events->router.display->chat, event->text.text);
            fw_ui_text(events->router.ui, event->text.text);
        }
        break;
    case SDL_MOUSEMOTION:
        if (is_playing(events) && events->mouse_captured) {
            input->mouse_x += (float)event->motion.xrel;
            input->mouse_y += (float)event->motion.yrel;
        } else {
            point_at(events, event->motion.x, event->motion.y);
        }
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        click(events, &event->button);
        break;
    case SDL_MOUSEWHEEL:
        turn_wheel(&events->router, event->wheel.y);
        break;
    default:
        fw_gamepads_handle(&events->gamepads, event, &events->router);
        break;
    }
}

// Stopping text input throws away the text that is queued, so this comes after the queue has been emptied.
static void set_device_modes(fw_events *events) {
    if (events->mouse_is_raw != fw_convar_bool(events->raw_input)) {
        // SDL reads the hint as it captures the mouse.
        events->mouse_is_raw = !events->mouse_is_raw;
        events->mouse_captured = false;
        SDL_SetRelativeMouseMode(SDL_FALSE);
        SDL_SetHint(SDL_HINT_MOUSE_RELATIVE_MODE_WARP, events->mouse_is_raw ? "0" : "1");
    }
    if (events->mouse_captured != is_playing(events)) {
        events->mouse_captured = is_playing(events);
        SDL_SetRelativeMouseMode(events->mouse_captured ? SDL_TRUE : SDL_FALSE);
    }
    bool typing = fw_ui_has_input(events->router.ui) || events->router.display->chat.is_open;
    if (typing && !SDL_IsTextInputActive()) {
        SDL_StartTextInput();
    } else if (!typing && SDL_IsTextInputActive()) {
        SDL_StopTextInput();
    }
}

fw_input fw_events_poll(fw_events *events) {
    fw_input input = {0};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        handle(events, &event, &input);
    }
    fw_gamepads_steer_menu(&events->gamepads, &events->router);
    set_device_modes(events);
    if (is_playing(events)) {
        fw_gamepads_read_sticks(&events->gamepads, &input);
    }
    input.console_open = fw_ui_console_is_open(events->router.ui);
    input.menu_open = fw_ui_menu_is_open(events->router.ui);
    input.in_background = events->in_background;
    return input;
}
