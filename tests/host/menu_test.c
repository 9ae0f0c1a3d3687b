// The menu as a player works it, in a real engine and an offscreen window.
#include <stdlib.h>

#include "devices.h"
#include "engine/remote.h"
#include "flywheel/flywheel.h"
#include "host/owner.h"

typedef struct rig {
    fw_game game;
    fw_engine *engine;
    fw_hosted hosted;
    const char *folder;
} rig;

static void set_up_game(fw_engine *engine) {
    fw_console *console = fw_engine_console(engine);
    fw_add_convar(console, &(fw_convar_desc){"robots", "0", .flags = FW_CVAR_INTEGER});
    fw_add_convar(console, &(fw_convar_desc){"hat", .initial = "none"});
    fw_add_convar(console, &(fw_convar_desc){"teams", .initial = "0"});
    char label[] = "Cap", value[] = "cap";
    fw_menu_add_setting(engine, &(fw_menu_setting){"Absent", .convar = "absent"});
    fw_menu_add_setting(engine,
                        &(fw_menu_setting){"Hat", "hat", .control = FW_MENU_CHOICE,
                                           .choices = (fw_menu_choice[]){{"None", "none"}, {label, value}, {0}}});
    *label = *value = 0; // They were copied
    fw_menu_add_setting(
        engine, &(fw_menu_setting){"Robots", "robots", .section = FW_MENU_MATCH, .control = FW_MENU_SLIDER, .max = 4});
    fw_menu_add_action(engine, &(fw_menu_command){"Wave", .command = "echo waved"});
    fw_menu_add_action(engine, &(fw_menu_command){"Absent", .command = "absent"});
    fw_menu_add_button(engine, &(fw_menu_command){"Absent", .command = "absent now"});
    fw_menu_add_button(engine, &(fw_menu_command){"Red", "echo red", .only_with = "teams"});
    fw_menu_add_button(engine, &(fw_menu_command){"Watch", .command = "echo watching"});
}

// Gives what was logged.
static const char *play(const rig *r) {
    capture_log();
    for (int i = 0; i < 2; i++) {
        assert_true(fw_host_frame(r->hosted.host));
    }
    return captured_log();
}

static const char *run(const rig *r, const char *text) {
    fw_console_queue(fw_engine_console(r->engine), text);
    return play(r);
}

static const char *value_of(const rig *r, const char *name) {
    return fw_convar_text(fw_find_convar(fw_engine_console(r->engine), name));
}

// One window serves all the tests, since opening it takes longer than they do.
static int make_rig(void **state) {
    rig *r = *state = FW_NEW(FW_MEM_GENERAL, rig);
    r->folder = scratch_folder();
    r->game.setup = set_up_game;
    write_text_file(r->folder, "maps/floor.map", floor_map);
    write_text_file(r->folder, "cfg/config.cfg", "bind k +jump");
    capture_log();
    fw_engine_owner owner =
        fw_hosted_owner(&r->hosted, "mat_width 400; mat_height 225; fps_max 0; bake_light 0; cl_lan_addresses \"\"\n"
                                    "bind ` toggleconsole; bind w +forward; bind s +back; bind a_button +jump");
    r->engine = fw_engine_create_owned(&(fw_engine_desc){&r->game, .user_folder = r->folder}, &owner);
    require(r->engine, "%s", captured_log());
    fw_error error;
    require(fw_host_open(r->hosted.host, r->engine, "Test", &error), "%s", error.message);
    run(r, "map floor");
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

static void tap_times(SDL_Scancode scancode, int count) {
    for (int i = 0; i < count; i++) {
        tap(scancode);
    }
}

static void press_button(SDL_GameControllerButton button) {
    send((SDL_Event){.cbutton = {.type = SDL_CONTROLLERBUTTONDOWN, .button = (Uint8)button}});
    send((SDL_Event){.cbutton = {.type = SDL_CONTROLLERBUTTONUP, .button = (Uint8)button}});
}

static void set_mouse(Uint32 change, int x, int y) {
    send((SDL_Event){.button = {.type = change, .button = SDL_BUTTON_LEFT, .x = x, .y = y}});
}

static void escape_goes_back_a_step_and_then_resumes(void **state) {
    rig *r = *state;
    assert_contains(run(r, "menu nowhere"), "\"nowhere\" is not one of");
    run(r, "menu options");
    tap(SDL_SCANCODE_ESCAPE);
    play(r);
    assert_true(fw_engine_is_paused(r->engine));
    tap(SDL_SCANCODE_ESCAPE);
    play(r);
    assert_false(fw_engine_is_paused(r->engine));
}

static void settings_change_at_once_by_key_and_by_mouse(void **state) {
    rig *r = *state;
    run(r, "fps_max 1000; menu video");
    tap_times(SDL_SCANCODE_DOWN, 4);
    tap(SDL_SCANCODE_LEFT);
    tap(SDL_SCANCODE_TAB);
    tap(SDL_SCANCODE_DOWN);
    tap_times(SDL_SCANCODE_LEFT, 3);
    tap(SDL_SCANCODE_TAB);
    tap(SDL_SCANCODE_END);
    tap(SDL_SCANCODE_RETURN);
    play(r);
    assert_string_equal(value_of(r, "fps_max"), "500");
    assert_string_equal(value_of(r, "volume"), "0.65");
    assert_string_equal(value_of(r, "m_pitch"), "-0.022");

    // The first slider, dragged off its row and past its end.
    run(r, "menu sound");
    set_mouse(SDL_MOUSEBUTTONDOWN, 280, 66);
    set_mouse(SDL_MOUSEBUTTONUP, 399, 85);
    play(r);
    assert_string_equal(value_of(r, "volume"), "1");
    assert_string_equal(value_of(r, "snd_musicvolume"), "0.6");
}

static void a_games_rows_work_and_those_without_a_convar_or_command_are_left_out(void **state) {
    rig *r = *state;
    run(r, "menu game");
    tap(SDL_SCANCODE_DOWN);
    tap(SDL_SCANCODE_RIGHT);
    play(r);
    assert_string_equal(value_of(r, "hat"), "cap");

    const char *const cases[][2] = {{"menu", "watching\n"}, {"teams 1; menu", "red\n"}};
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        run(r, cases[i][0]);
        tap_times(SDL_SCANCODE_DOWN, 4);
        tap(SDL_SCANCODE_RETURN);
        assert_string_equal(play(r), cases[i][1]);
        assert_false(fw_engine_is_paused(r->engine));
    }

    run(r, "menu keys");
    tap_times(SDL_SCANCODE_UP, 4); // Past the defaults' button and the two tools
    tap(SDL_SCANCODE_RETURN);
    tap(SDL_SCANCODE_H);
    tap_times(SDL_SCANCODE_ESCAPE, 2);
    tap(SDL_SCANCODE_H);
    assert_string_equal(play(r), "waved\n");
}

static void refuse_rows(fw_engine *engine) {
    assert_false(fw_menu_add_setting(engine, &(fw_menu_setting){.convar = "fov"}));
    assert_false(fw_menu_add_setting(engine, &(fw_menu_setting){"Flat", "fov", .control = FW_MENU_SLIDER}));
    assert_false(fw_menu_add_setting(engine, &(fw_menu_setting){"Empty", "fov", .control = FW_MENU_CHOICE}));
    assert_false(fw_menu_add_action(engine, &(fw_menu_command){"Quoted", .command = "say \"hi\""}));
    assert_true(fw_menu_add_action(engine, &(fw_menu_command){"Zoom", .command = "+zoom"}));
}

static void bad_rows_are_refused_and_good_ones_do_no_harm_on_a_dedicated_server(void **state) {
    capture_log();
    fw_game game = {.setup = refuse_rows};
    fw_engine_destroy(fw_engine_create(&(fw_engine_desc){&game, .role = FW_ROLE_DEDICATED}));
    assert_int_equal(count_occurrences(captured_log(), "is refused"), 4);
    assert_false(fw_menu_add_button(((rig *)*state)->engine, &(fw_menu_command){"Late", .command = "echo"}));
}

static void any_key_button_or_notch_can_be_bound_cleared_and_restored(void **state) {
    rig *r = *state;
    run(r, "menu keys");
    tap(SDL_SCANCODE_DOWN);
    tap(SDL_SCANCODE_RETURN);
    tap(SDL_SCANCODE_ESCAPE);
    tap(SDL_SCANCODE_RETURN);
    key_down(SDL_SCANCODE_RETURN, true);
    tap(SDL_SCANCODE_S);
    tap(SDL_SCANCODE_RIGHT);
    tap(SDL_SCANCODE_RETURN);
    set_mouse(SDL_MOUSEBUTTONDOWN, 0, 0);
    set_mouse(SDL_MOUSEBUTTONUP, 0, 0);
    tap(SDL_SCANCODE_DOWN);
    tap(SDL_SCANCODE_RETURN);
    send((SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = 1}});
    tap(SDL_SCANCODE_RETURN);
    tap(SDL_SCANCODE_GRAVE);
    play(r);
    assert_string_equal(fw_binds_text(r->hosted.binds, 'w'), "");
    assert_string_equal(fw_binds_text(r->hosted.binds, FW_KEY_ENTER), "");
    assert_string_equal(fw_binds_text(r->hosted.binds, 's'), "+forward");
    assert_string_equal(fw_binds_text(r->hosted.binds, FW_KEY_MOUSE1), "+forward");
    assert_string_equal(fw_binds_text(r->hosted.binds, FW_KEY_MWHEELUP), "+back");
    assert_string_equal(fw_binds_text(r->hosted.binds, '`'), "+back");

    tap(SDL_SCANCODE_DELETE);
    tap(SDL_SCANCODE_END);
    tap(SDL_SCANCODE_RETURN);
    run(r, "bind y_button +use");
    assert_string_equal(fw_binds_text(r->hosted.binds, FW_KEY_MWHEELUP), "");
    assert_string_equal(fw_binds_text(r->hosted.binds, 'k'), "+jump");
    tap(SDL_SCANCODE_RETURN);
    play(r);
    assert_string_equal(fw_binds_text(r->hosted.binds, 'k'), "");
    assert_string_equal(fw_binds_text(r->hosted.binds, 's'), "+back");
    assert_string_equal(fw_binds_text(r->hosted.binds, '`'), "toggleconsole");
    assert_string_equal(fw_binds_text(r->hosted.binds, FW_KEY_Y_BUTTON), "+use");
}

static void a_gamepad_alone_rebinds_and_types(void **state) {
    rig *r = *state;
    run(r, "menu keys");
    press_button(SDL_CONTROLLER_BUTTON_RIGHTSHOULDER);
    for (int i = 0; i < 4; i++) {
        press_button(SDL_CONTROLLER_BUTTON_DPAD_DOWN);
    }
    send((SDL_Event){.caxis = {.type = SDL_CONTROLLERAXISMOTION, .axis = SDL_CONTROLLER_AXIS_LEFTY, .value = 30000}});
    assert_true(fw_host_frame(r->hosted.host));
    send((SDL_Event){.caxis = {.type = SDL_CONTROLLERAXISMOTION, .axis = SDL_CONTROLLER_AXIS_LEFTY}});
    press_button(SDL_CONTROLLER_BUTTON_A);
    press_button(SDL_CONTROLLER_BUTTON_B);
    run(r, "name Bob; menu connect");
    assert_string_equal(fw_binds_text(r->hosted.binds, FW_KEY_B_BUTTON), "+forward");

    const SDL_GameControllerButton buttons[] = {
        SDL_CONTROLLER_BUTTON_DPAD_DOWN, SDL_CONTROLLER_BUTTON_DPAD_DOWN, SDL_CONTROLLER_BUTTON_A,
        SDL_CONTROLLER_BUTTON_X,         SDL_CONTROLLER_BUTTON_DPAD_DOWN, SDL_CONTROLLER_BUTTON_Y,
        SDL_CONTROLLER_BUTTON_A,         SDL_CONTROLLER_BUTTON_B,         SDL_CONTROLLER_BUTTON_START};
    for (size_t i = 0; i < FW_COUNT(buttons); i++) {
        press_button(buttons[i]);
    }
    play(r);
    assert_string_equal(value_of(r, "name"), "BoQ");
    assert_false(fw_engine_is_paused(r->engine));
}

static void a_map_is_found_among_hundreds_and_its_name_stays_text(void **state) {
    rig *r = *state;
    for (int i = 0; i < 300; i++) {
        char path[32];
        fw_format(path, sizeof path, "maps/broken%03d.map", i);
        write_text_file(r->folder, path, "{");
    }
    write_text_file(r->folder, "maps/odd;quit %s.map", floor_map);
    run(r, "menu play");
    type("N2");
    type("99");
    tap_times(SDL_SCANCODE_RETURN, 2);
    assert_contains(play(r), "cannot load the map 'broken299'");

    run(r, "menu play");
    tap(SDL_SCANCODE_DOWN);
    tap(SDL_SCANCODE_RETURN);
    tap_times(SDL_SCANCODE_DOWN, 2);
    tap_times(SDL_SCANCODE_RIGHT, 2);
    tap(SDL_SCANCODE_HOME);
    tap(SDL_SCANCODE_RETURN);
    play(r);
    assert_string_equal(fw_engine_map_name(r->engine), "odd;quit %s");
    assert_string_equal(value_of(r, "maxplayers"), "1");
    play(r);
    assert_false(fw_engine_is_paused(r->engine));
}

static void what_is_typed_or_listed_never_becomes_a_command(void **state) {
    rig *r = *state;
    run(r, "name \"\"; cl_recentservers \"a;quit\"; menu connect");
    tap(SDL_SCANCODE_END);
    type("\";quit");
    tap(SDL_SCANCODE_RETURN);
    tap_times(SDL_SCANCODE_DOWN, 2);
    type("ë\";quit;//");
    tap_times(SDL_SCANCODE_DOWN, 2);
    tap(SDL_SCANCODE_RETURN);
    assert_lacks(play(r), "Connecting");
    assert_string_equal(value_of(r, "name"), "ë;quit;//");
}

static void a_field_keeps_what_it_cannot_show_and_takes_no_pasted_line_end(void **state) {
    rig *r = *state;
    run(r, "name \"Bob😀\"; password \"\"; menu connect");
    tap(SDL_SCANCODE_DOWN);
    SDL_SetClipboardText("open\r\n");
    send((SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = {SDL_SCANCODE_V, 'v', KMOD_LCTRL, 0}}});
    tap_times(SDL_SCANCODE_DOWN, 2);
    play(r);
    assert_string_equal(value_of(r, "name"), "Bob😀");
    assert_string_equal(value_of(r, "password"), "open");
    run(r, "password \"\"");
}

static void frames_allocate_nothing_for_any_page(void **state) {
    const char *const pages[] = {"menu play", "menu connect", "menu video", "menu gamepad"};
    for (size_t i = 0; i < FW_COUNT(pages); i++) {
        run(*state, pages[i]);
        uint64_t allocations = fw_memory_usage_of(FW_MEM_UI).allocations;
        play(*state);
        assert_int_equal(fw_memory_usage_of(FW_MEM_UI).allocations, allocations);
    }
}

static void play_both_until(const rig *r, fw_engine *server, bool is_playing) {
    double deadline = fw_os_time() + 30;
    do {
        require(fw_os_time() < deadline, "%s", captured_log());
        fw_engine_step(server);
        assert_true(fw_host_frame(r->hosted.host));
    } while (fw_engine_is_connecting(r->engine) || (fw_engine_level(r->engine) != NULL) != is_playing);
}

static void a_refusal_leads_back_to_the_form_and_a_joined_server_is_remembered(void **state) {
    rig *r = *state;
    capture_log();
    fw_engine *server =
        fw_engine_create(&(fw_engine_desc){&r->game, FW_ROLE_DEDICATED, .user_folder = r->folder,
                                           .commands = "ip 127.0.0.1; hostport 0; sv_password open; map floor"});
    fw_engine_step(server);
    const char *listening = strstr(captured_log(), "127.0.0.1:");
    require(listening, "%s", captured_log());
    char address[32], list[64];
    fw_format(address, sizeof address, "localhost:%ld", strtol(listening + strlen("127.0.0.1:"), NULL, 10));

    run(r, "cl_recentservers \"\"; menu connect");
    type(address);
    tap(SDL_SCANCODE_RETURN);
    play_both_until(r, server, false);
    assert_contains(fw_engine_farewell(r->engine), "needs a password");
    assert_string_equal(value_of(r, "cl_recentservers"), "");

    fw_format(list, sizeof list, "cl_recentservers \"older %s\"", address);
    run(r, list);
    tap(SDL_SCANCODE_DOWN);
    type("open");
    tap(SDL_SCANCODE_RETURN);
    play_both_until(r, server, true);
    fw_format(list, sizeof list, "%s older", address);
    assert_string_equal(value_of(r, "cl_recentservers"), list);
    fw_engine_destroy(server);
}

static void the_page_looks_for_servers_when_the_player_opens_it_and_one_can_be_joined(void **state) {
    rig *r = *state;
    capture_log();
    fw_engine *server =
        fw_engine_create(&(fw_engine_desc){&r->game, FW_ROLE_DEDICATED, .user_folder = r->folder,
                                           .commands = "ip 127.0.0.1; hostport 0; hostname \"%n;quit\"; map floor"});
    fw_engine_step(server);
    const char *listening = strstr(captured_log(), "127.0.0.1:");
    require(listening, "%s", captured_log());
    char address[32], commands[128];
    fw_format(address, sizeof address, "%.*s", (int)strcspn(listening, "\n"), listening);
    fw_format(commands, sizeof commands, "password \"\"; cl_recentservers \"\"; cl_lan_addresses %s; disconnect",
              address);
    run(r, commands);
    const fw_lan_search *search = fw_engine_lan(r->engine);
    assert_int_equal(search->targets.count, 0);

    run(r, "menu connect");
    while (search->port && search->servers.count == 0) {
        fw_engine_step(server);
        play(r);
    }
    assert_int_equal(search->servers.count, 1);
    tap_times(SDL_SCANCODE_DOWN, 5);
    tap(SDL_SCANCODE_RETURN);
    play_both_until(r, server, true);
    assert_string_equal(value_of(r, "cl_recentservers"), address);
    fw_engine_destroy(server);
}

// Keeps the OpenGL driver loaded: unloading it hides its own globals from the leak checker, which then reports them.
int dlclose(void *library) {
    (void)library;
    return 0;
}

int main(void) {
    setenv("SDL_VIDEODRIVER", "offscreen", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escape_goes_back_a_step_and_then_resumes),
        cmocka_unit_test(settings_change_at_once_by_key_and_by_mouse),
        cmocka_unit_test(a_games_rows_work_and_those_without_a_convar_or_command_are_left_out),
        cmocka_unit_test(bad_rows_are_refused_and_good_ones_do_no_harm_on_a_dedicated_server),
        cmocka_unit_test(any_key_button_or_notch_can_be_bound_cleared_and_restored),
        cmocka_unit_test(a_gamepad_alone_rebinds_and_types),
        cmocka_unit_test(a_map_is_found_among_hundreds_and_its_name_stays_text),
        cmocka_unit_test(what_is_typed_or_listed_never_becomes_a_command),
        cmocka_unit_test(a_field_keeps_what_it_cannot_show_and_takes_no_pasted_line_end),
        cmocka_unit_test(frames_allocate_nothing_for_any_page),
        cmocka_unit_test(a_refusal_leads_back_to_the_form_and_a_joined_server_is_remembered),
        cmocka_unit_test(the_page_looks_for_servers_when_the_player_opens_it_and_one_can_be_joined),
    };
    return cmocka_run_group_tests(tests, make_rig, free_rig);
}
