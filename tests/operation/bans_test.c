// Bans and hostile names, with real clients on a network in memory.
#include <unistd.h>

#include "base/calendar.h"
#include "base/hash.h"
#include "child.h"
#include "engine/internal.h"
#include "server/ban_list.h"
#include "support/match.h"

#define BANS "cfg/bans.txt"

static const char *folder;

static match_node *start_with(const char *bans) {
    folder = scratch_folder();
    if (bans) {
        write_text_file(folder, BANS, bans);
    }
    return match_start(&(match_desc){.map = FLAT_WORLD, .user_folder = folder});
}

static bool is_banned(const char *text) {
    fw_address address;
    fw_error error;
    require(fw_address_parse(text, 1, &address, &error), "%s", error.message);
    return fw_engine_is_banned(match_engine(match_server()), &address);
}

// The file's thread keeps to real time.
static void pass_time(double deadline) {
    require(fw_os_time() < deadline, "it never came:\n%s", match_log(match_server()));
    fw_os_sleep_until(fw_os_time() + 0.005);
    match_seconds(0.5);
}

static void run_until(const char *command, const char *logged) {
    match_clear_log(match_server());
    match_run(match_server(), "%s", command);
    for (double deadline = fw_os_time() + 60; !strstr(match_log(match_server()), logged);) {
        pass_time(deadline);
    }
}

static void the_first_version_of_the_file_is_read(void **state) {
    (void)state;
    match_node *server = start_with(file_text(TEST_SOURCE_DIR, "tests/operation/samples/bans_1.txt"));
    assert_true(is_banned("203.0.113.7") && is_banned("198.51.100.255") && is_banned("2001:db8:1:2:ffff::1"));
    assert_false(is_banned("203.0.113.8") || is_banned("198.51.101.0") || is_banned("2001:db8:1:3::1"));
    assert_false(is_banned("192.0.2.1"));
    match_run(server, "listip; listip mallory; listip 198.51.100.9");
    assert_contains(match_log(server), "3 bans\n203.0.113.7 permanent \"aim assistance\" \"Mallory\"\n1 ban\n"
                                       "198.51.100.0/24 2999-01-01T00:00:00Z \"a flood\"\n1 ban\n");
    match_stop();
}

static void a_banned_player_is_dropped_told_why_and_kept_out_after_a_restart(void **state) {
    (void)state;
    match_node *server = start_with(NULL);
    match_node *cheat = match_join(NULL), *other = match_join(&(match_client_desc){.commands = "name 2"});
    match_run(server, "banid 30 2 kick wall hacks");
    match_until_logged(cheat, "banned from this server for 30 minutes: wall hacks", 1);
    assert_true(fw_engine_is_remote(match_engine(other)));
    match_stop();
    assert_contains(file_text(folder, BANS), "Z \"wall hacks\" \"client1\"\n");

    server = match_start(&(match_desc){.map = FLAT_WORLD, .user_folder = folder});
    cheat = match_add(NULL);
    match_until_logged(cheat, " minutes: wall hacks", 1);
    assert_lacks(match_log(server), "connected from");
    char address[FW_ADDRESS_TEXT_SIZE];
    const char *line = strstr(file_text(folder, BANS), "\n10.");
    require(line, "no address");
    fw_format(address, sizeof address, "%.*s", (int)strcspn(line + 1, " "), line + 1);
    match_run(server, "removeip %s", address);
    match_run(cheat, "retry");
    match_until_playing(cheat);
    match_run(server, "addip 0 10.0.0.0/8");
    match_until_logged(cheat, "banned from this server\n", 1);
    match_stop();
    assert_lacks(file_text(folder, BANS), "wall hacks");
}

static void lines_written_by_hand_are_kept_and_bad_ones_reported(void **state) {
    (void)state;
    match_node *server = start_with("\xef\xbb\xbf// mine\r\n\t192.0.2.1\r\n192.0.2.300\r\n192.0.2.3 tomorrow\r\n"
                                    "192.0.2.4 2020-01-01\r\n192.0.2.5\tPERMANENT  rude, twice");
    assert_contains(match_log(server), "bans.txt:3: \"192.0.2.300\" is not an IPv4 or IPv6 address");
    assert_contains(match_log(server), "bans.txt:4: \"tomorrow\" is neither");
    assert_true(is_banned("192.0.2.1") && is_banned("192.0.2.5") && !is_banned("192.0.2.3"));
    run_until("addip 0 2001:DB8::1/32 \"a; b\"; writeip", "Saved 3 bans");
    assert_contains(file_text(folder, BANS),
                    "// mine\r\n\t192.0.2.1\r\n192.0.2.300\r\n192.0.2.3 tomorrow\r\n192.0.2.5\t"
                    "PERMANENT  rude, twice\r\n2001:db8::/32 permanent \"a; b\"\r\n");
    write_text_file(folder, BANS, "192.0.2.9\n");
    for (double deadline = fw_os_time() + 60; !is_banned("192.0.2.9");) {
        pass_time(deadline);
    }
    assert_false(is_banned("192.0.2.1"));
    match_stop();
}

static void a_file_that_cannot_be_read_is_never_written_over(void **state) {
    (void)state;
    match_node *server = start_with("version 2\nwho knows\n");
    assert_contains(match_log(server), "bans.txt:1: this program reads only version 1");
    run_until("addip 0 192.0.2.1", "hold but are not saved");
    assert_true(is_banned("192.0.2.1"));
    assert_string_equal(file_text(folder, BANS), "version 2\nwho knows\n");
    write_text_file(folder, BANS, "version 1\n192.0.2.2\n");
    run_until("echo", "Saved 2 bans");
    match_stop();
}

static void start_with_link(const char *target_folder) {
    char link[FW_OS_PATH_SIZE], target[FW_OS_PATH_SIZE];
    folder = scratch_folder();
    write_text_file(folder, "cfg/autoexec.cfg", "");
    fw_format(link, sizeof link, "%s/" BANS, folder);
    fw_format(target, sizeof target, "%s/shared.txt", target_folder);
    assert_int_equal(symlink(target, link), 0);
    match_start(&(match_desc){.map = FLAT_WORLD, .user_folder = folder});
}

static void servers_share_bans_through_a_link_even_to_a_missing_file(void **state) {
    (void)state;
    const char *shared = scratch_folder();
    start_with_link(shared);
    run_until("addip 0 192.0.2.1; writeip", "Saved 1 bans");
    assert_contains(file_text(shared, "shared.txt"), "192.0.2.1");
    start_with_link(shared);
    assert_true(is_banned("192.0.2.1"));
    run_until("addip 0 192.0.2.2; writeip", "Saved 2 bans");
    assert_contains(file_text(shared, "shared.txt"), "192.0.2.2");
    match_stop();
}

static void wrong_commands_ban_nobody(void **state) {
    (void)state;
    match_node *server = start_with(NULL);
    match_run(server, "addip 192.0.2.1; addip -1 192.0.2.1; addip 0 192.0.2.1/33; addip 0 ::1/; addip 0 example.org;"
                      "banid 0 7; banid 0 \"\"; removeip 192.0.2.1; listip");
    assert_int_equal(count_occurrences(match_log(server), "usage: addip"), 2);
    assert_int_equal(count_occurrences(match_log(server), "must be a number from 0 to"), 2);
    assert_int_equal(count_occurrences(match_log(server), "banid: no remote player"), 2);
    assert_contains(match_log(server), "is not in the list\n0 bans\n");
    match_run(server, "addip 0 ::/0");
    assert_true(is_banned("2001:db8::1") && !is_banned("192.0.2.1"));
    match_stop();
}

static void random_bans_match_by_their_bits_and_survive_the_file(void **state) {
    (void)state;
    fw_random random = {8};
    for (int round = 0; round < 2000; round++) {
        fw_address address = fw_address_v4(0, 0, 0, 0, 0);
        int first = round % 2 ? 96 : 0, bits = first + (int)(fw_random_next(&random) % (uint64_t)(129 - first));
        char reason[200] = "";
        for (size_t i = 0; i < sizeof reason - 1; i++) {
            reason[i] = (char)(1 + fw_random_next(&random) % 255);
            address.ip[(size_t)first / 8 + i % (size_t)(16 - first / 8)] = (uint8_t)fw_random_next(&random);
        }
        int64_t until = 1000 + (int64_t)(fw_random_next(&random) % 9000000000);
        fw_ban_list written = {0}, read = {0};
        fw_ban_list_set(&written, &(fw_ban){fw_ip_range_of(&address, bits), until, reason, reason + 170});
        fw_string text = {0}, complaints = {0};
        fw_error error;
        fw_rewrite_bans("", &written, 0, &text);
        assert_true(fw_read_bans(text.items, "bans", &read, &complaints, &error));
        assert_true(read.bans.count == 1 && complaints.count == 0);
        fw_ban ban;
        assert_false(fw_find_ban(&read, 1, &address, until, &ban));
        assert_true(fw_find_ban(&read, 1, &address, until - 1, &ban));
        assert_string_equal(ban.reason, fw_ban_list_at(&written, 0).reason);
        assert_string_equal(ban.name, fw_ban_list_at(&written, 0).name);
        int flipped = first + (int)(fw_random_next(&random) % (uint64_t)(128 - first));
        address.ip[flipped / 8] ^= (uint8_t)(0x80 >> flipped % 8);
        assert_int_equal(fw_find_ban(&read, 1, &address, 0, &ban), flipped >= bits);
        fw_ban_list_free(&written);
        fw_ban_list_free(&read);
        fw_array_free(&text);
    }
}

// As a client that is not ours could send it.
static void rename_to(match_node *client, const char *name) {
    fw_send_session_message(match_engine(client)->network.session->channel,
                            &(fw_session_message){FW_SESSION_SETTING, .name = "name", .text = name});
    match_seconds(0.2);
}

static void hostile_names_stay_text_in_the_log_status_chat_and_the_ban_file(void **state) {
    (void)state;
    match_node *server = start_with(NULL);
    match_run(server, "log on");
    match_node *client = match_join(NULL);
    rename_to(client, "#      9 \"admin\"");
    match_run(client, "say hello");
    match_seconds(0.2);
    rename_to(client, "a\" 0:01;quit %n\n1.1.1.1\033[2J\\");
    match_run(server, "status; banid 0 2");
    match_seconds(0.2);
    assert_false(fw_engine_wants_quit(match_engine(server)));
    assert_contains(match_log(server), "\n[chat] #      9 \"admin\": hello\n");
    assert_int_equal(count_occurrences(match_log(server), "\n# "), 2);
    assert_contains(match_log(server), " \"a\\\" 0:01;quit %n 1.1.1.1?[2J\\\\\" ");
    match_stop();
    assert_contains(file_text(folder, BANS), " permanent \"\" \"a' 0:01;quit %n 1.1.1.1?[2J\\\"\n");
    const char *log = joined_logs(folder);
    assert_contains(log, "Z I [chat] a\" 0:01;quit %n 1.1.1.1?[2J\\ left the game (banned from this server)\n");
    assert_lacks(log, "\033");
    for (; *log; log = strchr(log, '\n') + 1) {
        char date[FW_DATE_SIZE];
        int64_t time;
        fw_format(date, sizeof date, "%.19s", log);
        assert_true(fw_date_parse(date, &time));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_version_of_the_file_is_read),
        cmocka_unit_test(a_banned_player_is_dropped_told_why_and_kept_out_after_a_restart),
        cmocka_unit_test(lines_written_by_hand_are_kept_and_bad_ones_reported),
        cmocka_unit_test(a_file_that_cannot_be_read_is_never_written_over),
        cmocka_unit_test(servers_share_bans_through_a_link_even_to_a_missing_file),
        cmocka_unit_test(wrong_commands_ban_nobody),
        cmocka_unit_test(random_bans_match_by_their_bits_and_survive_the_file),
        cmocka_unit_test(hostile_names_stay_text_in_the_log_status_chat_and_the_ban_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
