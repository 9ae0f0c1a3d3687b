// The Options page and its tabs.
#include "ui/menu_pages.h"

#define CHOICES(...)                                                                                                   \
    .control = FW_MENU_CHOICE, .choices = (const fw_menu_choice[]) {                                                   \
        __VA_ARGS__, {                                                                                                 \
            0                                                                                                          \
        }                                                                                                              \
    }
#define SLIDER(least, most, by) .control = FW_MENU_SLIDER, .min = (least), .max = (most), .step = (by)

// clang-format off
static const fw_menu_setting window_mode = {"Window mode", "mat_fullscreen", "Full screen uses the screen's own resolution",
    CHOICES({"Window", "0"}, {"Full screen", "1"})};

static const fw_menu_setting display_settings[] = {
    {"Vertical sync", "mat_vsync", "No tearing, for a little more delay", .control = FW_MENU_SWITCH},
    {"Frame rate limit", "fps_max", "Most frames a second",
     CHOICES({"30", "30"}, {"60", "60"}, {"90", "90"}, {"120", "120"}, {"144", "144"}, {"165", "165"}, {"240", "240"},
             {"300", "300"}, {"500", "500"}, {"No limit", "0"})},
    {"Interface size", "ui_scale", "Of the menu, the console and chat, as far as the window has room",
     CHOICES({"75%", "0.75"}, {"100%", "1"}, {"125%", "1.25"}, {"150%", "1.5"}, {"200%", "2"})},
};

static const fw_menu_setting picture_settings[] = {
    {"Field of view", "fov", "Across a 4:3 picture; a wider one sees more", SLIDER(60, 130, 1), .unit = "°"},
    {"Brightness", "mat_monitorgamma", "Lightens or darkens the middle tones",
     CHOICES({"-2", "2.6"}, {"-1", "2.4"}, {"Normal", "2.2"}, {"+1", "2"}, {"+2", "1.8"}, {"+3", "1.6"}, {"+4", "1.4"})},
    {"Anti-aliasing", "mat_antialias", "Smooths edges. Automatic is 4× on a graphics card, and off without one",
     CHOICES({"Automatic", "-1"}, {"Off", "0"}, {"2×", "2"}, {"4×", "4"}, {"8×", "8"})},
    {"Texture filtering", "mat_forceaniso", "Keeps slanted surfaces sharp. Automatic is 8× on a graphics card",
     CHOICES({"Automatic", "-1"}, {"Plain", "0"}, {"Anisotropic 2×", "2"}, {"Anisotropic 4×", "4"},
             {"Anisotropic 8×", "8"}, {"Anisotropic 16×", "16"})},
    {"Smooth textures", "mat_filtertextures", "Off shows each texel as a square", .control = FW_MENU_SWITCH},
    {"Crosshair", "crosshair", .control = FW_MENU_SWITCH},
    {"Show frame rate", "cl_showfps", .control = FW_MENU_SWITCH},
};

static const fw_menu_setting volumes[] = {
    {"Overall", "volume", "The volume of all sound", SLIDER(0, 1, 0.05f), .unit = "%"},
    {"Effects", "snd_sfxvolume", "The volume of all but music", SLIDER(0, 1, 0.05f), .unit = "%"},
    {"Music", "snd_musicvolume", "The volume of music", SLIDER(0, 1, 0.05f), .unit = "%"},
    {"Reverberation", "snd_reverb", "How much of the room is heard", SLIDER(0, 2, 0.1f), .unit = "%"},
};

static const fw_menu_setting hrtf = {"Headphone 3D (HRTF)", "snd_hrtf",
    "Lets you hear above, below and behind. Automatic is on if the device is known to be headphones",
    CHOICES({"Automatic", "-1"}, {"Off", "0"}, {"On", "1"})};

static const fw_menu_setting mouse_settings[] = {
    {"Sensitivity", "sensitivity", "The same number turns as far as it does in Source games", SLIDER(0.1f, 10, 0.05f)},
    {"Raw input", "m_rawinput", .control = FW_MENU_SWITCH},
};

static const fw_menu_setting dead_zone = {"Dead zone", "joy_deadzone", SLIDER(0, 0.5f, 0.02f), .unit = "%"};

static const char *const tab_names[FW_PAGE_COUNT] = {
    [FW_PAGE_VIDEO] = "Video", "Sound", "Mouse", "Keys", "Gamepad", "Game",
};

static const int resolutions[][2] = {
    {640, 480}, {800, 600}, {1024, 768}, {1280, 720}, {1280, 800}, {1366, 768}, {1600, 900}, {1680, 1050},
    {1920, 1080}, {1920, 1200}, {2560, 1080}, {2560, 1440}, {2560, 1600}, {3440, 1440}, {3840, 2160},
};
// clang-format on

static void add_device(const char *name, void *user) {
    fw_menu *menu = user;
    if (menu->names.count + 1 < FW_MENU_CHOICE_LIMIT) {
        const char *copy = fw_arena_strdup(&menu->name_texts, name);
        fw_array_push(&menu->names, FW_MEM_UI, copy);
    }
}

void fw_menu_enter_options(fw_menu *menu) {
    const fw_menu_devices *devices = &menu->desc.devices;
    if (menu->page == FW_PAGE_GAME && !fw_menu_has_section(menu, FW_MENU_GAME)) {
        menu->page = FW_PAGE_VIDEO;
    }
    if (menu->page == FW_PAGE_VIDEO) {
        devices->measure_screen(devices->user, &menu->screen_width, &menu->screen_height);
    } else if (menu->page == FW_PAGE_SOUND) {
        devices->list_sound_devices(devices->user, add_device, menu);
    }
}

static void show_resolution(fw_menu *menu) {
    fw_convar *width = fw_find_convar(menu->console, "mat_width"),
              *height = fw_find_convar(menu->console, "mat_height");
    int now[2] = {fw_convar_int(width), fw_convar_int(height)};
    char text[48];
    fw_format(text, sizeof text, "%d × %d", now[0], now[1]);
    int step =
        fw_stepper_row(&menu->form, "Resolution", "The size of the window. Full screen uses the screen's own", text);
    int count = (int)FW_COUNT(resolutions);
    for (int i = step > 0 ? 0 : count - 1; step && i >= 0 && i < count; i += step) {
        const int *size = resolutions[i];
        int order = size[0] != now[0] ? size[0] - now[0] : size[1] - now[1];
        if (order * step > 0 && size[0] <= menu->screen_width && size[1] <= menu->screen_height) {
            fw_convar_set_float(width, (float)size[0]);
            fw_convar_set_float(height, (float)size[1]);
            return;
        }
    }
}

static void show_video(fw_menu *menu) {
    fw_heading(&menu->form, "Display");
    fw_menu_show_setting(menu, &window_mode);
    show_resolution(menu);
    fw_menu_show_settings(menu, display_settings, FW_COUNT(display_settings));
    fw_heading(&menu->form, "Picture");
    fw_menu_show_settings(menu, picture_settings, FW_COUNT(picture_settings));
    fw_menu_show_section(menu, FW_MENU_VIDEO);
}

static void show_sound(fw_menu *menu) {
    fw_heading(&menu->form, "Volume");
    fw_menu_show_settings(menu, volumes, FW_COUNT(volumes));
    fw_heading(&menu->form, "Output");
    fw_menu_choice devices[FW_MENU_CHOICE_LIMIT + 1] = {{"The system's choice", ""}};
    for (uint32_t i = 0; i < menu->names.count; i++) {
        devices[i + 1] = (fw_menu_choice){menu->names.items[i], menu->names.items[i]};
    }
    if (menu->names.count > 1 || *fw_convar_text(fw_find_convar(menu->console, "snd_device"))) {
        fw_menu_show_setting(menu, &(fw_menu_setting){"Device", "snd_device", "Where the sound goes",
                                                      .control = FW_MENU_CHOICE, .choices = devices});
    }
    fw_menu_show_setting(menu, &hrtf);
    fw_menu_show_section(menu, FW_MENU_SOUND);
}

// As in Source, a pitch convar inverts by its sign.
static void show_inversion(fw_menu *menu, const char *name) {
    fw_convar *pitch = fw_find_convar(menu->console, name);
    if (fw_switch_row(&menu->form, "Invert", "Pushing forward looks down", fw_convar_float(pitch) < 0)) {
        fw_convar_set_float(pitch, -fw_convar_float(pitch));
    }
}

static void show_stick_speed(fw_menu *menu, const char *label, const char *name) {
    fw_convar *convar = fw_find_convar(menu->console, name);
    float speed = fabsf(fw_convar_float(convar));
    char text[32];
    fw_format(text, sizeof text, "%.0f°/s", speed);
    if (fw_slider_row(&menu->form, label, "With the right stick at its edge", &(fw_slider){40, 720, 10, text},
                      &speed)) {
        fw_convar_set_float(convar, copysignf(speed, fw_convar_float(convar)));
    }
}

static void show_mouse(fw_menu *menu) {
    fw_heading(&menu->form, "Looking");
    fw_menu_show_settings(menu, mouse_settings, FW_COUNT(mouse_settings));
    show_inversion(menu, "m_pitch");
    fw_menu_show_section(menu, FW_MENU_MOUSE);
}

static void show_gamepad(fw_menu *menu) {
    fw_heading(&menu->form, "Sticks");
    show_stick_speed(menu, "Turning speed", "joy_yawspeed");
    show_stick_speed(menu, "Up and down speed", "joy_pitchspeed");
    show_inversion(menu, "joy_pitchspeed");
    fw_menu_show_setting(menu, &dead_zone);
    fw_menu_show_section(menu, FW_MENU_GAMEPAD);
    fw_menu_show_bindings(menu);
}

// Gives the tab that is wanted.
static fw_menu_page show_tabs(fw_menu *menu) {
    fw_form *form = &menu->form;
    int count = FW_PAGE_COUNT - FW_PAGE_VIDEO - !fw_menu_has_section(menu, FW_MENU_GAME);
    int open = (int)menu->page - FW_PAGE_VIDEO, wanted = open;
    fw_row row = fw_form_row(form, 44, form->uses_pad ? "The shoulder buttons change tabs" : "Tab changes tabs");
    float line = fw_form_pixels(form, 3), bottom = row.area.y + row.area.height;
    fw_rect tab = row.area;
    tab.width = fminf(floorf(row.area.width / (float)count), fw_form_pixels(form, 116));
    fw_gui_fill((fw_rect){tab.x, bottom - 1, row.area.width, 1}, FW_COLOR_FOCUS_WASH, 0);
    for (int i = 0; i < count; i++) {
        bool is_hovered = fw_form_points_at(form, tab);
        if (is_hovered || (i == open && row.is_focused)) {
            fw_gui_fill(tab, i == open && row.is_focused ? FW_COLOR_FOCUS_WASH : FW_COLOR_HOVER_WASH, 0);
        }
        if (i == open) {
            fw_gui_fill((fw_rect){tab.x, bottom - line, tab.width, line}, FW_COLOR_ACCENT, 0);
        }
        fw_show_label(tab, FW_CENTER, FW_FONT_STRONG, i == open ? FW_COLOR_TEXT : FW_COLOR_DIM,
                      tab_names[FW_PAGE_VIDEO + i]);
        wanted = is_hovered && row.is_clicked ? i : wanted;
        tab.x += tab.width;
    }
    wanted += fw_form_take_step(form, &row);
    if (fw_form_take(form, FW_KEY_TAB)) {
        wanted += form->input->shift || form->input->key == FW_KEY_L_SHOULDER ? -1 : 1;
    }
    fw_form_space(form, 4);
    return (fw_menu_page)(FW_PAGE_VIDEO + (wanted + count) % count);
}

void fw_menu_show_options(fw_menu *menu, fw_rect area) {
    fw_form *form = &menu->form;
    fw_form_begin_column(form, FW_PAGE_COLUMN, area);
    fw_menu_page wanted = show_tabs(menu);
    if (wanted != menu->page) {
        fw_menu_turn_to(menu, wanted);
        return;
    }
    fw_form_begin_scrolling(form);
    switch (menu->page) {
    case FW_PAGE_VIDEO:
        show_video(menu);
        break;
    case FW_PAGE_SOUND:
        show_sound(menu);
        break;
    case FW_PAGE_MOUSE:
        show_mouse(menu);
        break;
    case FW_PAGE_KEYS:
        fw_menu_show_bindings(menu);
        break;
    case FW_PAGE_GAMEPAD:
        show_gamepad(menu);
        break;
    default:
        fw_form_space(form, 10);
        fw_menu_show_section(menu, FW_MENU_GAME);
        break;
    }
    fw_form_end_scrolling(form);
}
