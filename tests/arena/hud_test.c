// The arena's HUD, by the quads that it records.
#include "engine/hud.h"

#include "games.h"

static const fw_color danger = {255, 92, 80, 255};
static fw_hud *hud;

static int stop(void **state) {
    (void)state;
    arena_stop(state);
    fw_hud_destroy(hud);
    hud = NULL;
    return 0;
}

static void start(const char *commands, int width) {
    stop(NULL);
    fw_engine *engine = arena_play(ARENA_FLOOR, commands);
    hud = fw_hud_create(fw_engine_vfs(engine), NULL);
    fw_hud_set_size(hud, width, FW_HUD_HEIGHT);
    fw_engine_set_hud(engine, hud);
    play_ticks(2);
}

static bool has_color(const fw_quad *quad, fw_color color) {
    return memcmp(&quad->color, &color, 3) == 0;
}

// The last of this colour that is larger than a letter, or NULL.
static const fw_quad *find_shape(fw_quad_kind kind, fw_color color) {
    fw_hud_list list = fw_hud_take_list(hud);
    const fw_quad *found = NULL;
    for (const fw_quad *quad = list.quads; quad < list.quads + list.count; quad++) {
        found = quad->kind == (float)kind && quad->half_width > 80 && has_color(quad, color) ? quad : found;
    }
    return found;
}

static int letters_in(fw_hud_box box) {
    fw_hud_list list = fw_hud_take_list(hud);
    int count = 0;
    for (const fw_quad *quad = list.quads; quad < list.quads + list.count; quad++) {
        count += quad->kind == FW_QUAD_PICTURE && quad->x > box.x && quad->x < box.x + box.width && quad->y > box.y &&
                 quad->y < box.y + box.height;
    }
    return count;
}

static void a_blow_points_at_where_it_came_from(void **state) {
    (void)state;
    start("", 1280);
    fw_entity dummy = add_dummy(play_world(), 300);
    play_run("setang 0 90");
    play_ticks(8);
    assert_null(find_shape(FW_QUAD_ARC, danger));
    fw_deal_damage(play_world(), play_player()->entity, &(fw_damage){.amount = 10, .attacker = dummy});
    play_ticks(2);
    const fw_quad *arc = find_shape(FW_QUAD_ARC, danger);
    require(arc, "no arc");
    assert_near(arc->cosine, 1, 0.01); // To the right
    play_seconds(2);
    assert_null(find_shape(FW_QUAD_ARC, danger));
}

static void a_player_is_named_under_the_crosshair_and_in_the_feed(void **state) {
    (void)state;
    const fw_hud_box below_crosshair = {500, 400, 280, 50}, feed = {900, 0, 380, 200};
    start("", 1280);
    fw_entity dummy = add_dummy(play_world(), 300);
    play_ticks(8);
    assert_int_equal(letters_in(below_crosshair), strlen("Dummy"));
    play_run("setang 0 10");
    play_seconds(1);
    assert_int_equal(letters_in(below_crosshair), 0);
    fw_deal_damage(play_world(), dummy, &(fw_damage){.amount = 500, .type = FW_DAMAGE_FALL});
    play_ticks(2);
    fw_remove_bot(play_world(), dummy);
    play_seconds(1);
    assert_int_equal(letters_in(feed), strlen("Dummy"
                                              "fell"));
    play_seconds(6);
    assert_int_equal(letters_in(feed), 0);
}

static void the_hints_go_after_a_while_and_not_again_with_each_map(void **state) {
    (void)state;
    const fw_hud_box card = {0, 0, 300, 320};
    start("", 1280);
    assert_int_equal(letters_in(card), strlen("Menu,maps"
                                              "Esc")); // Nothing else is bound here
    play_seconds(15);
    assert_int_equal(letters_in(card), 0);
    play_run("map test");
    play_ticks(4);
    assert_int_equal(letters_in(card), 0);
}

static void the_scoreboard_fits_any_crowd_and_always_has_the_own_row(void **state) {
    (void)state;
    const struct {
        int players, width, teams;
    } cases[] = {{1, 1280, 0}, {20, 900, 1}, {64, 1280, 1}, {256, 960, 0}, {256, 960, 1}};
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        start(cases[i].teams ? "maxplayers 256; mp_teamplay 1" : "maxplayers 256", cases[i].width);
        for (int bot = 1; bot < cases[i].players; bot++) {
            fw_entity added = fw_add_bot(play_world(), "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW");
            fw_teleport(play_world(), added, &(fw_vec3){(float)bot * 30, (float)(bot % 8) * 100, 1}, NULL, NULL);
            fw_set_score(play_world(), added, 1 + bot % 9, 0);
        }
        play_run("+showscores");
        play_ticks(3);
        uint64_t allocations = fw_memory_usage_of(FW_MEM_UI).allocations;
        play_ticks(1);
        assert_int_equal(fw_memory_usage_of(FW_MEM_UI).allocations, allocations);
        fw_hud_list list = fw_hud_take_list(hud);
        const fw_quad *board = list.quads;
        assert_true(board->x >= board->half_width + 20 && board->y + board->half_height <= FW_HUD_HEIGHT - 20);
        for (const fw_quad *quad = board; quad < list.quads + list.count; quad++) {
            assert_true(fabsf(quad->x - board->x) + quad->half_width <= board->half_width);
            assert_true(fabsf(quad->y - board->y) + quad->half_height <= board->half_height);
        }
        const fw_quad *own_row = find_shape(FW_QUAD_BOX, (fw_color){255, 138, 30, 255});
        require(own_row && own_row->half_height >= 10, "no own row among %d", cases[i].players);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blow_points_at_where_it_came_from),
        cmocka_unit_test(a_player_is_named_under_the_crosshair_and_in_the_feed),
        cmocka_unit_test(the_hints_go_after_a_while_and_not_again_with_each_map),
        cmocka_unit_test(the_scoreboard_fits_any_crowd_and_always_has_the_own_row),
    };
    return cmocka_run_group_tests(tests, NULL, stop);
}
