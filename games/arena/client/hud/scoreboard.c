// Everyone's scores. A crowd gets smaller rows and more columns; if that is not enough, the last are only counted.
#include <stdio.h>

#include "client/hud/parts.h"

#define BOARD_PAD 20.0f
#define COLUMN_GAP 16.0f
#define WIDE_COLUMN 560.0f
#define TEAM_COLUMN 420.0f
#define NARROWEST_COLUMN 270.0f
#define TITLE_HEIGHT 62.0f
#define TEAM_HEIGHT 36.0f
#define HEADING_HEIGHT 26.0f
#define FOOTER_HEIGHT 28.0f
#define TALL_ROW 28.0f
#define SHORT_ROW 20.0f

typedef struct entry {
    const fw_player_info *info;
    float best_run;
} entry;

typedef struct table {
    int team;
    int count;
    entry entries[ARENA_ROSTER_LIMIT];
} table;

typedef struct layout {
    int columns, rows; // Of each table
    float column_width, row_height, type_size;
    float figure_width;
} layout;

static bool ranks_above(entry a, entry b) {
    if (a.best_run != b.best_run) {
        return a.best_run > 0 && (b.best_run <= 0 || a.best_run < b.best_run);
    }
    return a.info->score != b.info->score ? a.info->score > b.info->score : a.info->deaths < b.info->deaths;
}

// ARENA_NO_TEAM takes all who play.
static void fill_table(const arena_hud_frame *frame, table *t, int team) {
    t->team = team;
    t->count = 0;
    for (const fw_player_info *info = NULL;
         t->count < ARENA_ROSTER_LIMIT && (info = fw_client_next_player(frame->client, info));) {
        if (team == ARENA_NO_TEAM ? info->team == ARENA_SPECTATORS : info->team != team) {
            continue;
        }
        entry next = {info, frame->match->mode == ARENA_TIMED_RUN ? arena_best_run_of(frame, info->entity) : 0};
        int place = t->count++;
        for (; place > 0 && ranks_above(next, t->entries[place - 1]); place--) {
            t->entries[place] = t->entries[place - 1];
        }
        t->entries[place] = next;
    }
}

static layout lay_out(int longest, int tables, float room_across, float room_down) {
    float table_room = (room_across + COLUMN_GAP) / (float)tables;
    bool is_crowd = (float)longest * TALL_ROW > room_down;
    layout l = {
        .columns = 1,
        .row_height = is_crowd ? SHORT_ROW : TALL_ROW,
        .type_size = is_crowd ? TYPE_SMALL : TYPE_BODY,
        .figure_width = is_crowd ? 46 : 64,
    };
    int most_rows = (int)(room_down / l.row_height);
    while (l.columns * most_rows < longest && (float)(l.columns + 1) * (NARROWEST_COLUMN + COLUMN_GAP) <= table_room) {
        l.columns++;
    }
    l.rows = (longest + l.columns - 1) / l.columns;
    l.rows = l.rows > most_rows ? most_rows : l.rows > 0 ? l.rows : 1;
    l.column_width =
        fw_min(table_room / (float)l.columns - COLUMN_GAP, tables * l.columns > 1 ? TEAM_COLUMN : WIDE_COLUMN);
    return l;
}

// From the right: ping, then deaths and score, or finishes and the best time. Gives where the name must end.
static float draw_figures(const arena_hud_frame *frame, const layout *l, float right, float y, fw_text_style style,
                          const char *const texts[3]) {
    style.align = FW_ALIGN_RIGHT;
    fw_text_style lesser = {style.size, DIM, .align = FW_ALIGN_RIGHT};
    arena_label(frame->hud, right, y, lesser, texts[2]);
    arena_label(frame->hud, right - l->figure_width + 8, y, lesser, texts[1]);
    right -= 2 * l->figure_width;
    return right - arena_label(frame->hud, right, y, style, texts[0]) - GAP;
}

static void draw_row(const arena_hud_frame *frame, const layout *l, fw_hud_box box, entry e, int place) {
    fw_hud *hud = frame->hud;
    bool is_me = e.info == frame->info, is_run = frame->match->mode == ARENA_TIMED_RUN;
    float y = box.y + box.height / 2, x = box.x + 2 * l->type_size;
    fw_hud_fill(hud, box, is_me ? fw_hud_faded(ACCENT, 0.3f) : fw_hud_faded(TRACK, place % 2 ? 0.3f : 0), 3);
    arena_number(hud, x, y, (fw_text_style){TYPE_SMALL, DIM, .align = FW_ALIGN_RIGHT}, place);
    fw_hud_fill(hud, (fw_hud_box){x + 8, y - l->type_size / 2, 4, l->type_size}, arena_color_of(e.info), 2);
    x += 20;

    arena_text first = arena_run_text(e.best_run);
    char second[16], ping[16] = "bot";
    if (!is_run) {
        snprintf(first.text, sizeof first.text, "%d", e.info->score);
    }
    snprintf(second, sizeof second, "%d", is_run ? e.info->score : e.info->deaths);
    if (!e.info->is_bot) {
        snprintf(ping, sizeof ping, "%d", e.info->ping);
    }
    const char *const texts[] = {is_run && e.best_run <= 0 ? "–" : first.text, second, ping};
    float end =
        draw_figures(frame, l, box.x + box.width - 8, y, (fw_text_style){l->type_size, WHITE, .bold = true}, texts);
    arena_label(hud, x, y, (fw_text_style){l->type_size, WHITE, .bold = is_me, .max_width = fw_max(end - x, 1)},
                e.info->name);
}

static void draw_heading(const arena_hud_frame *frame, const layout *l, float x, float top) {
    static const char *const fight[] = {"Score", "Deaths", "Ping"}, *const run[] = {"Best", "Runs", "Ping"};
    fw_text_style style = {l->type_size < TYPE_BODY ? 12 : TYPE_SMALL, .color = DIM};
    float y = top + HEADING_HEIGHT / 2;
    arena_label(frame->hud, x + 2 * l->type_size + 20, y, style, "Player");
    draw_figures(frame, l, x + l->column_width - 8, y, style, frame->match->mode == ARENA_TIMED_RUN ? run : fight);
}

static void draw_team_bar(const arena_hud_frame *frame, const table *t, fw_hud_box box) {
    bool is_red = t->team == ARENA_RED;
    float y = box.y + box.height / 2;
    fw_hud_fill(frame->hud, box, arena_color_of(&(fw_player_info){.team = t->team}), 3);
    arena_label(frame->hud, box.x + PAD, y, (fw_text_style){TYPE_BODY, WHITE, .bold = true}, is_red ? "Red" : "Blue");
    arena_number(frame->hud, box.x + box.width - PAD, y,
                 (fw_text_style){TYPE_LARGE, WHITE, FW_ALIGN_RIGHT, .bold = true},
                 is_red ? frame->match->red_score : frame->match->blue_score);
}

static void draw_table(const arena_hud_frame *frame, const layout *l, const table *t, float x, float top) {
    float step = l->column_width + COLUMN_GAP;
    if (t->team != ARENA_NO_TEAM) {
        draw_team_bar(frame, t, (fw_hud_box){x, top, step * (float)l->columns - COLUMN_GAP, TEAM_HEIGHT - 2});
        top += TEAM_HEIGHT;
    }
    for (int column = 0; column < l->columns; column++) {
        draw_heading(frame, l, x + step * (float)column, top);
    }
    int room = l->columns * l->rows, shown = t->count > room ? room - 1 : t->count, own = 0;
    for (int i = 0; i < t->count; i++) {
        own = t->entries[i].info == frame->info ? i : own;
    }
    for (int i = 0; i < t->count && i < room; i++) {
        int column = i / l->rows;
        fw_hud_box box = {x + step * (float)column, top + HEADING_HEIGHT + l->row_height * (float)(i % l->rows),
                          l->column_width, l->row_height};
        if (i < shown) {
            int index = i == shown - 1 && own > i ? own : i; // The own row is never left out
            draw_row(frame, l, box, t->entries[index], index + 1);
        } else {
            fw_hud_text(frame->hud, box.x + 2 * l->type_size + 20, box.y + (box.height - TYPE_SMALL) / 2,
                        &(fw_text_style){TYPE_SMALL, .color = DIM}, "and %d more", t->count - shown);
        }
    }
}

static void draw_title(const arena_hud_frame *frame, fw_hud_box box, int players) {
    const arena_match *match = frame->match;
    const char *mode = match->mode == ARENA_TIMED_RUN         ? "Timed run"
                       : match->mode == ARENA_TEAM_DEATHMATCH ? "Team deathmatch"
                                                              : "Deathmatch";
    char line[256], goal[128] = "";
    if (match->mode == ARENA_TIMED_RUN && match->record > 0) {
        snprintf(goal, sizeof goal, "  ·  Record %.20s by %.40s", arena_run_text(match->record).text,
                 match->record_holder);
    } else if (match->frag_limit > 0 && !match->is_over) {
        snprintf(goal, sizeof goal, "  ·  First to %d", match->frag_limit);
    }
    if (match->is_over) {
        snprintf(line, sizeof line, "%s  ·  Next map: %.64s%s", mode, match->next_map, goal);
    } else {
        snprintf(line, sizeof line, "%d player%s%s", players, players == 1 ? "" : "s", goal);
    }
    float right = box.x + box.width, clock = 0;
    if (match->end_tick) {
        fw_text_style style = {TYPE_LARGE, WHITE, FW_ALIGN_RIGHT, .bold = true};
        clock = arena_label(frame->hud, right, box.y + 12, style, arena_clock_text(arena_seconds_left(frame)).text);
        arena_label(frame->hud, right, box.y + 37, (fw_text_style){TYPE_SMALL, DIM, .align = FW_ALIGN_RIGHT},
                    match->is_over ? "to go" : "left");
    }
    float room = box.width - clock - 2 * PAD;
    arena_label(frame->hud, box.x, box.y + 12,
                (fw_text_style){TYPE_LARGE, match->is_over ? ACCENT : WHITE, .bold = true, .max_width = room},
                match->is_over ? match->result : mode);
    arena_label(frame->hud, box.x, box.y + 37, (fw_text_style){TYPE_SMALL, DIM, .max_width = room}, line);
    fw_hud_fill(frame->hud, (fw_hud_box){box.x, box.y + TITLE_HEIGHT - 8, box.width, 2}, ACCENT, 0);
}

// Gives how many there are.
static int list_spectators(const fw_client *client, char *names, size_t size) {
    int count = 0;
    size_t length = 0;
    for (const fw_player_info *info = NULL; (info = fw_client_next_player(client, info));) {
        if (info->team == ARENA_SPECTATORS && length + FW_PLAYER_NAME_SIZE + 2 < size) {
            length += (size_t)snprintf(names + length, size - length, "%s%s", count ? ", " : "", info->name);
        }
        count += info->team == ARENA_SPECTATORS;
    }
    return count;
}

void arena_draw_scoreboard(const arena_hud_frame *frame) {
    bool has_teams = frame->match->mode == ARENA_TEAM_DEATHMATCH;
    table tables[2];
    int table_count = has_teams ? 2 : 1, longest = 0, players = 0;
    for (int i = 0; i < table_count; i++) {
        fill_table(frame, &tables[i], has_teams ? ARENA_RED + i : ARENA_NO_TEAM);
        longest = tables[i].count > longest ? tables[i].count : longest;
        players += tables[i].count;
    }
    char names[512] = "";
    int spectators = list_spectators(frame->client, names, sizeof names);
    float fixed = 2 * BOARD_PAD + TITLE_HEIGHT + (has_teams ? TEAM_HEIGHT : 0) + HEADING_HEIGHT +
                  (spectators ? FOOTER_HEIGHT : 0);
    layout l =
        lay_out(longest, table_count, frame->width - 2 * (MARGIN + BOARD_PAD), FW_HUD_HEIGHT - 2 * MARGIN - fixed);
    float step = (l.column_width + COLUMN_GAP) * (float)l.columns, width = step * (float)table_count - COLUMN_GAP;
    float height = fixed + l.row_height * (float)l.rows;
    float x = (frame->width - width) / 2, top = fw_min((FW_HUD_HEIGHT - height) / 2, 130);

    fw_hud_fill(frame->hud, (fw_hud_box){x - BOARD_PAD, top, width + 2 * BOARD_PAD, height}, DEEP_PANEL, 2 * RADIUS);
    draw_title(frame, (fw_hud_box){x, top + BOARD_PAD, width, TITLE_HEIGHT}, players);
    for (int i = 0; i < table_count; i++) {
        draw_table(frame, &l, &tables[i], x + step * (float)i, top + BOARD_PAD + TITLE_HEIGHT);
    }
    if (spectators) {
        fw_hud_text(frame->hud, x, top + height - BOARD_PAD - TYPE_SMALL,
                    &(fw_text_style){TYPE_SMALL, DIM, .max_width = width, .one_line = true}, "%d watching: %s",
                    spectators, names);
    }
}
