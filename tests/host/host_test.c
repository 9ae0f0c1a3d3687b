// A real engine and window, on SDL's offscreen driver, with made-up events.
#include <stdlib.h>

#include "devices.h"
#include "flywheel/game.h"
#include "flywheel/hud.h"
#include "formats/image.h"
#include "host/owner.h"
#include "support/support.h"

typedef struct rig {
    fw_game game;
    fw_engine *engine;
    fw_hosted hosted;
    const char *folder;
} rig;

// The client game's hooks get no pointer to the rig.
static fw_user_command last_command;
static int command_count;

static void note_command(fw_client *client, fw_user_command *command) {
    (void)client;
    last_command = *command;
    command_count++;
}

static bool take_g(fw_client *client, const char *key, bool down) {
    (void)client;
    if (strcmp(key, "g") == 0) {
        fw_print("game %s", down ? "press" : "release");
    }
    return strcmp(key, "g") == 0;
}

// Two frames, since the host's requests are answered after the frame's commands. Gives what was logged.
static const char *play(const rig *r) {
    capture_log();
    assert_true(fw_host_frame(r->hosted.host));
    assert_true(fw_host_frame(r->hosted.host));
    return captured_log();
}

static const char *run(const rig *r, const char *text) {
    fw_console_queue(fw_engine_console(r->engine), text);
    return play(r);
}

static int make_rig(void **state) {
    rig *r = *state = FW_NEW(FW_MEM_GENERAL, rig);
    r->folder = scratch_folder();
    r->game.client = (fw_client_hooks){.key = take_g, .create_move = note_command};
    write_text_file(r->folder, "maps/floor.map", floor_map);
    capture_log();
    fw_engine_desc desc = {.game = &r->game, .user_folder = r->folder, .commands = "map floor"};
    // Each frame lasts at least a tick.
    fw_engine_owner owner = fw_hosted_owner(
        &r->hosted, "mat_width 320; mat_height 240; fps_max 60; sv_pause_on_menu 0; bind ` toggleconsole\n"
                    "alias +x echo down; alias -x echo up; bind x +x; bind g +x; bind w +forward; bind mouse1 +attack");
    r->engine = fw_engine_create_owned(&desc, &owner);
    require(r->engine, "%s", captured_log());
    fw_error error;
    require(fw_host_open(r->hosted.host, r->engine, "Test", &error), "%s", error.message);
    play(r);
    return 0;
}

static int free_rig(void **state) {
    rig *r = *state;
    fw_host_close(r->hosted.host);
    fw_engine_destroy(r->engine);
    fw_hosted_free(&r->hosted);
    fw_free(r);
    return 0;
}

#define HOST_TEST(name) cmocka_unit_test_setup_teardown(name, make_rig, free_rig)

static void set_focus(bool focused) {
    Uint8 change = focused ? SDL_WINDOWEVENT_FOCUS_GAINED : SDL_WINDOWEVENT_FOCUS_LOST;
    send((SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = change}});
}

static void hold_forward_and_attack(const rig *r) {
    key_down(SDL_SCANCODE_W, false);
    send((SDL_Event){.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT}});
    play(r);
    assert_int_equal(last_command.buttons, FW_BUTTON_FORWARD | FW_BUTTON_ATTACK);
}

static void assert_next_command_is_empty(const rig *r) {
    int before = command_count;
    assert_true(fw_host_frame(r->hosted.host));
    assert_true(command_count > before);
    assert_int_equal(last_command.buttons, 0);
    assert_near(last_command.forward, 0, 0);
}

static void losing_focus_or_opening_a_panel_lets_go_of_keys_that_are_never_released(void **state) {
    hold_forward_and_attack(*state);
    set_focus(false);
    assert_next_command_is_empty(*state);
    set_focus(true);

    const SDL_Scancode openers[] = {SDL_SCANCODE_GRAVE, SDL_SCANCODE_ESCAPE};
    for (size_t i = 0; i < FW_COUNT(openers); i++) {
        hold_forward_and_attack(*state);
        tap(openers[i]);
        assert_next_command_is_empty(*state);
        tap(openers[i]);
        key_down(SDL_SCANCODE_W, true);
        assert_next_command_is_empty(*state);
    }

    hold_forward_and_attack(*state);
    run(*state, "toggleconsole");
    assert_next_command_is_empty(*state);
}

static void the_console_key_acts_once_and_is_not_typed(void **state) {
    for (int i = 0; i < 2; i++) {
        key_down(SDL_SCANCODE_GRAVE, i > 0);
        type("`");
    }
    key_up(SDL_SCANCODE_GRAVE);
    tap(SDL_SCANCODE_X);
    tap(SDL_SCANCODE_G);
    type("echo %s é!!");
    key_down(SDL_SCANCODE_BACKSPACE, false);
    key_down(SDL_SCANCODE_BACKSPACE, true);
    tap(SDL_SCANCODE_RETURN);
    tap(SDL_SCANCODE_GRAVE);
    tap(SDL_SCANCODE_X);
    assert_string_equal(play(*state), "] echo %s é\n%s é\ndown\nup\n");
}

static void typing_goes_on_after_a_completion_or_a_paste(void **state) {
    tap(SDL_SCANCODE_GRAVE);
    type("ech");
    tap(SDL_SCANCODE_TAB);
    SDL_SetClipboardText("a\necho b");
    send((SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = {SDL_SCANCODE_PERIOD, 'v', KMOD_LCTRL, 0}}});
    type("c");
    tap(SDL_SCANCODE_RETURN);
    assert_string_equal(play(*state), "] echo a;echo bc\na\nbc\n");
}

static void the_client_game_comes_before_the_binds_and_gets_its_release(void **state) {
    key_down(SDL_SCANCODE_G, false);
    set_focus(false);
    assert_string_equal(play(*state), "game press\ngame release\n");
}

static void keys_are_bound_by_position(void **state) {
    send((SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = {.scancode = SDL_SCANCODE_X, .sym = 'q'}}});
    assert_string_equal(play(*state), "down\n");
}

static void each_wheel_notch_is_a_press_and_a_release(void **state) {
    run(*state, "bind mwheeldown +x");
    send((SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = -2}});
    assert_string_equal(play(*state), "down\nup\ndown\nup\n");
}

static void the_mouse_turns_the_view_only_during_play(void **state) {
    SDL_Event motion = {.motion = {.type = SDL_MOUSEMOTION, .xrel = 100}};
    float yaw = last_command.view_angles.yaw;
    tap(SDL_SCANCODE_GRAVE);
    send(motion);
    tap(SDL_SCANCODE_GRAVE);
    play(*state);
    assert_near(last_command.view_angles.yaw, yaw, 0);
    send(motion);
    play(*state);
    assert_true(last_command.view_angles.yaw != yaw);
}

static void the_menu_opens_on_resume_and_works_without_a_mouse(void **state) {
    rig *r = *state;
    run(r, "sv_pause_on_menu 1");
    tap(SDL_SCANCODE_ESCAPE);
    play(r);
    assert_true(fw_engine_is_paused(r->engine));
    tap(SDL_SCANCODE_RETURN);
    play(r);
    assert_false(fw_engine_is_paused(r->engine));

    const SDL_Scancode to_quit[] = {SDL_SCANCODE_ESCAPE, SDL_SCANCODE_UP, SDL_SCANCODE_RETURN};
    for (size_t i = 0; i < FW_COUNT(to_quit); i++) {
        tap(to_quit[i]);
    }
    assert_false(fw_host_frame(r->hosted.host));
}

static void a_gamepad_may_come_and_go(void **state) {
    run(*state, "bind r_trigger +x");
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                           SDL_CONTROLLER_BUTTON_MAX, 0);
    assert_contains(play(*state), "Gamepad connected");
    SDL_Joystick *pad = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(device));
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, -4000);
    play(*state);
    assert_near(last_command.forward, 0, 0);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX);
    assert_string_equal(play(*state), "down\n");
    assert_true(last_command.forward > 100);
    SDL_JoystickDetachVirtual(device);
    assert_contains(play(*state), "up\n");
    assert_next_command_is_empty(*state);
}

static fw_bytes read_picture(const rig *r, const char *path) {
    fw_bytes png;
    fw_error error;
    require(fw_vfs_read(fw_engine_vfs(r->engine), path, 1 << 20, &png, &error), "%s", error.message);
    assert_memory_equal(png.data, "\x89PNG", 4);
    return png;
}

static void a_screenshot_between_map_and_quit_shows_the_new_map(void **state) {
    rig *r = *state;
    write_text_file(r->folder, "maps/other.map", floor_map);
    assert_contains(run(r, "screenshot; screenshot"), "Wrote screenshots/floor-0001.png");
    assert_contains(run(r, "screenshot ../outside"), "screenshot: ");
    fw_console_queue(fw_engine_console(r->engine), "map other; screenshot; quit");
    for (int frames = 0; fw_host_frame(r->hosted.host); frames++) {
        assert_true(frames < 5);
    }
    fw_bytes before = read_picture(r, "screenshots/floor-0000.png");
    fw_bytes after = read_picture(r, "screenshots/other-0000.png");
    assert_true(after.size > before.size / 2); // A blank picture packs far smaller
    fw_free(before.data);
    fw_free(after.data);
}

static void the_chat_line_takes_every_key_and_the_game_goes_on(void **state) {
    const rig *r = *state;
    run(r, "sv_pause_on_menu 1; bind y messagemode");
    hold_forward_and_attack(r);
    for (int i = 0; i < 2; i++) {
        key_down(SDL_SCANCODE_Y, i > 0);
        type("y");
    }
    key_up(SDL_SCANCODE_Y);
    tap(SDL_SCANCODE_X);
    assert_next_command_is_empty(r);
    tap(SDL_SCANCODE_G);
    key_down(SDL_SCANCODE_GRAVE, false);
    type("`\"; quit é€ word");
    send((SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = {SDL_SCANCODE_BACKSPACE, .mod = KMOD_LCTRL}}});
    tap(SDL_SCANCODE_LEFT);
    tap(SDL_SCANCODE_BACKSPACE);
    tap(SDL_SCANCODE_END);
    SDL_SetClipboardText("a\nb");
    send((SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = {SDL_SCANCODE_V, 'v', KMOD_LCTRL, 0}}});
    tap(SDL_SCANCODE_HOME);
    tap(SDL_SCANCODE_RIGHT);
    tap(SDL_SCANCODE_DELETE);
    type("'\"");
    tap(SDL_SCANCODE_RETURN);
    assert_string_equal(play(r), "Console: `'\"; quit é a b\n");

    run(r, "messagemode2");
    type("dropped");
    tap(SDL_SCANCODE_ESCAPE);
    tap(SDL_SCANCODE_X);
    assert_string_equal(play(r), "down\nup\n");

    run(r, "messagemode");
    for (int i = 0; i < 100; i++) {
        type("é€");
    }
    play(r);
    tap(SDL_SCANCODE_RETURN);
    assert_int_equal(count_occurrences(play(r), "é€"), 51);
}

static void draw_shapes(fw_client *client, fw_hud *hud) {
    (void)client;
    const fw_color white = {255, 255, 255, 255}, black = {0, 0, 0, 255};
    fw_hud_hide_crosshair(hud);
    fw_hud_fill(hud, (fw_hud_box){0, 0, 960, 720}, black, 0);
    fw_hud_fill(hud, (fw_hud_box){30, 30, 120, 120}, white, 60);
    fw_hud_fill(hud, (fw_hud_box){180, 30, 60, 60}, (fw_color){255, 255, 255, 128}, 0);
    fw_hud_line(hud, 300, 30, 390, 120, 12, white);
    fw_hud_arc(hud, 600, 120, 60, 45, 135, 12, white);
    fw_hud_gradient(hud, (fw_hud_box){0, 300, 60, 300}, black, white, true);
    fw_hud_text(hud, 300, 300, &(fw_text_style){.size = 120}, "█");
    fw_hud_image(hud, "grey", (fw_hud_box){600, 300, 60, 60}, white);
    assert_string_equal(fw_hud_key_for(hud, "+forward"), "w");
    assert_null(fw_hud_key_for(hud, "+forw"));
}

static void the_hud_is_drawn_with_soft_edges(void **state) {
    rig *r = *state;
    fw_bytes png = fw_encode_png((const uint8_t[]){90, 90, 90}, 1, 1);
    write_file(r->folder, "grey.png", png.data, png.size);
    fw_free(png.data);
    r->game.client.hud_draw = draw_shapes;
    run(r, "screenshot hud.png");
    png = read_picture(r, "hud.png");
    fw_image image;
    fw_error error;
    require(fw_decode_image("hud.png", png.data, png.size, &image, &error), "%s", error.message);
    // A pixel is 3 units.
    const int spots[][3] = {{30, 30, 255},   {11, 11, 0},    {16, 15, 178},  {60, 10, 128}, {59, 10, 0},
                            {115, 25, 255},  {115, 15, 0},   {220, 40, 255}, {180, 40, 0},  {10, 150, 128},
                            {110, 120, 255}, {200, 100, 90}, {219, 119, 90}, {162, 120, 0}};
    for (size_t i = 0; i < FW_COUNT(spots); i++) {
        int shade = image.pixels[4 * (spots[i][1] * 320 + spots[i][0])];
        require(abs(shade - spots[i][2]) <= 4, "%d at %d, %d", shade, spots[i][0], spots[i][1]);
    }
    fw_free(image.pixels);
    fw_free(png.data);
}

static void frames_allocate_nothing_for_the_ui(void **state) {
    assert_true(fw_memory_usage_of(FW_MEM_UI).bytes < 100000); // No font yet
    run(*state, "cl_showfps 1; cl_showpos 1; toggleconsole");
    play(*state);
    uint64_t allocations = fw_memory_usage_of(FW_MEM_UI).allocations;
    play(*state);
    assert_true(fw_memory_usage_of(FW_MEM_UI).bytes > 100000);
    assert_int_equal(fw_memory_usage_of(FW_MEM_UI).allocations, allocations);
}

// Keeps the OpenGL driver loaded: unloading it hides its own globals from the leak checker, which then reports them.
int dlclose(void *library) {
    (void)library;
    return 0;
}

static void the_window_and_its_console_work_beside_the_servers_thread(void **state) {
    const rig *r = *state;
    run(r, "sv_cheats 1; host_thread_mode 1; cl_showpos 1; +forward");
    assert_contains(run(r, "host_trace 1"), "stage frame.fork");
    run(r, "say hello; toggleconsole");
    type("ent_dump info_pl");
    play(r);
    tap(SDL_SCANCODE_TAB);
    play(r);
    tap(SDL_SCANCODE_RETURN);
    assert_contains(play(r), "] ent_dump info_player_start");
    assert_contains(run(r, "screenshot"), ".png");
}

static void a_map_is_lit_while_it_is_played_and_may_be_left_at_any_time(void **state) {
    rig *r = *state;
    char text[2048];
    fw_format(text, sizeof text, "{ \"classname\" \"worldspawn\" \"_lightmapscale\" \"16\" \"_sunlight\" \"99\"%s",
              strstr(floor_map, "\n{\n("));
    write_text_file(r->folder, "maps/sunny.map", text);
    assert_contains(run(r, "bake_status"), "nothing to bake");
    run(r, "map sunny");
    run(r, "map floor");
    run(r, "map sunny");
    for (int frames = 0; !strstr(run(r, "bake_status"), "100%"); frames++) {
        assert_in_range(frames, 0, 5000);
    }
    assert_contains(run(r, "screenshot"), ".png");
    run(r, "bake_light 2; map sunny");
    assert_contains(run(r, "bake_status"), "stored, 100%");
    run(r, "bake_light 0; map sunny");
    assert_contains(run(r, "bake_status"), "bake_light is 0");
}

int main(void) {
    setenv("SDL_VIDEODRIVER", "offscreen", 1);
    const struct CMUnitTest tests[] = {
        HOST_TEST(the_window_and_its_console_work_beside_the_servers_thread),
        HOST_TEST(losing_focus_or_opening_a_panel_lets_go_of_keys_that_are_never_released),
        HOST_TEST(the_console_key_acts_once_and_is_not_typed),
        HOST_TEST(typing_goes_on_after_a_completion_or_a_paste),
        HOST_TEST(the_client_game_comes_before_the_binds_and_gets_its_release),
        HOST_TEST(keys_are_bound_by_position),
        HOST_TEST(each_wheel_notch_is_a_press_and_a_release),
        HOST_TEST(the_mouse_turns_the_view_only_during_play),
        HOST_TEST(the_menu_opens_on_resume_and_works_without_a_mouse),
        HOST_TEST(a_gamepad_may_come_and_go),
        HOST_TEST(a_screenshot_between_map_and_quit_shows_the_new_map),
        HOST_TEST(a_map_is_lit_while_it_is_played_and_may_be_left_at_any_time),
        HOST_TEST(the_chat_line_takes_every_key_and_the_game_goes_on),
        HOST_TEST(the_hud_is_drawn_with_soft_edges),
        HOST_TEST(frames_allocate_nothing_for_the_ui),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
