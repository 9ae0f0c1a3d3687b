// The top left corner: how the match stands, as a row of captioned figures.
#include <stdio.h>

#include "client/hud/parts.h"

#define CELL_HEIGHT 56.0f
#define LEAST_WIDTH 40.0f
#define CAPTION_WIDTH 130.0f
#define LAST_SECONDS 30

typedef struct cell_row {
    fw_hud *hud;
    float x;
} cell_row;

static void add_cell(cell_row *row, const char *caption, const char *figure, fw_color color, bool is_mine) {
    fw_text_style small = {TYPE_SMALL, DIM, FW_ALIGN_CENTER, .max_width = CAPTION_WIDTH, .one_line = true};
    fw_text_style large = {TYPE_LARGE, color, FW_ALIGN_CENTER, .bold = true};
    float width =
        fw_max(fw_hud_measure(row->hud, &small, caption).width, fw_hud_measure(row->hud, &large, figure).width);
    width = ceilf(fw_max(width, LEAST_WIDTH)) + 2 * PAD;
    fw_hud_fill(row->hud, (fw_hud_box){row->x, MARGIN, width, CELL_HEIGHT}, PANEL, RADIUS);
    if (is_mine) {
        fw_hud_fill(row->hud, (fw_hud_box){row->x + PAD, MARGIN + CELL_HEIGHT - 3, width - 2 * PAD, 3}, color, 1.5f);
    }
    arena_label(row->hud, row->x + width / 2, MARGIN + 14, small, caption);
    arena_label(row->hud, row->x + width / 2, MARGIN + 36, large, figure);
    row->x += width + GAP;
}

static void add_score(cell_row *row, const char *caption, int score, fw_color color, bool is_mine) {
    char figure[16];
    snprintf(figure, sizeof figure, "%d", score);
    add_cell(row, caption, figure, color, is_mine);
}

// Alone, a player has no standing.
static bool add_places(cell_row *row, const arena_hud_frame *frame) {
    const fw_player_info *me = frame->info, *rival = NULL;
    int place = 1;
    for (const fw_player_info *other = NULL; (other = fw_client_next_player(frame->client, other));) {
        if (other != me && other->team != ARENA_SPECTATORS) {
            place += other->score > me->score;
            rival = !rival || other->score > rival->score ? other : rival;
        }
    }
    if (rival && me->team != ARENA_SPECTATORS) {
        static const char *const endings[] = {"th", "st", "nd", "rd"};
        char caption[32];
        snprintf(caption, sizeof caption, "You, %d%s", place,
                 endings[place % 10 < 4 && place / 10 % 10 != 1 ? place % 10 : 0]);
        add_score(row, caption, me->score, ACCENT, true);
    }
    if (rival) {
        add_score(row, rival->name, rival->score, WHITE, false);
    }
    return rival != NULL;
}

static void add_team(cell_row *row, const arena_hud_frame *frame, int team, const char *name, int score) {
    add_score(row, name, score, arena_color_of(&(fw_player_info){.team = team}), frame->info->team == team);
}

static void add_times(cell_row *row, const arena_hud_frame *frame) {
    if (frame->fields->best_run > 0) {
        add_cell(row, "Your best", arena_run_text(frame->fields->best_run).text, ACCENT, true);
    }
    if (frame->match->record > 0) {
        char caption[FW_PLAYER_NAME_SIZE + 16];
        snprintf(caption, sizeof caption, "Record: %s", frame->match->record_holder);
        add_cell(row, caption, arena_run_text(frame->match->record).text, WHITE, false);
    }
}

double arena_seconds_left(const arena_hud_frame *frame) {
    return ((double)frame->match->end_tick - fw_client_tick(frame->client)) * fw_client_tick_interval(frame->client);
}

float arena_draw_standing(const arena_hud_frame *frame) {
    const arena_match *match = frame->match;
    cell_row row = {frame->hud, MARGIN};
    if (match->end_tick) {
        double left = arena_seconds_left(frame);
        add_cell(&row, "Time", arena_clock_text(left).text, left <= LAST_SECONDS ? DANGER : WHITE, false);
    }
    bool has_scores = match->mode == ARENA_TEAM_DEATHMATCH;
    if (has_scores) {
        add_team(&row, frame, ARENA_RED, "Red", match->red_score);
        add_team(&row, frame, ARENA_BLUE, "Blue", match->blue_score);
    } else if (match->mode == ARENA_TIMED_RUN) {
        add_times(&row, frame);
    } else {
        has_scores = add_places(&row, frame);
    }
    if (has_scores && match->frag_limit > 0) {
        add_score(&row, "Goal", match->frag_limit, DIM, false);
    }
    return row.x > MARGIN ? MARGIN + CELL_HEIGHT + GAP : MARGIN;
}
