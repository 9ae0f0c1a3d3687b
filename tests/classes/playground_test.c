// The machines of the playground.
#include "support/play.h"

static void play(const char *commands, float seconds) {
    play_run("%s", commands);
    play_seconds(seconds);
}

static void the_button_opens_the_hut_whose_teleporter_leads_to_the_tower(void **state) {
    (void)state;
    play_start(&(play_desc){.content = PLAYGROUND_CONTENT, .commands = "map playground"});
    play("setpos -150 -272 0; +forward", 1);
    assert_near(play_player()->move.origin.x, -108, 0.1);
    play("-forward; setpos -150 -208 0; +use", 1);
    play("setpos -150 -272 0; +forward", 0.8f);
    assert_near(play_player()->move.origin.z, 512, 0.1);
}

static void the_lift_and_the_jump_pad_lead_to_the_terrace(void **state) {
    (void)state;
    play_start(&(play_desc){.content = PLAYGROUND_CONTENT, .commands = "map playground"});
    play("setpos 576 -192 8.05", 2);
    assert_vec3_near(play_player()->move.origin, fw_v3(576, -192, 144), 0.1);
    play("setpos -320 160 3", 3);
    assert_near(play_player()->move.origin.z, 144, 0.1);
    assert_near(play_number("!player", "health"), 100, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_button_opens_the_hut_whose_teleporter_leads_to_the_tower),
        cmocka_unit_test(the_lift_and_the_jump_pad_lead_to_the_terrace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
