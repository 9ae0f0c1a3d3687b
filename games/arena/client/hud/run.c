// A timed run's clock and the speedometer, at the bottom of the picture.
#include <stdio.h>

#include "client/hud/parts.h"

#define TIMER_WIDTH 232.0f
#define TIMER_HEIGHT 72.0f
#define TIMER_TOP (FW_HUD_HEIGHT - MARGIN - TIMER_HEIGHT)
#define DIAL_RADIUS 44.0f
#define DIAL_HALF_ANGLE 125.0f
// The dial is half full at this speed, and never quite full.
#define HALF_SPEED 700.0f

float arena_best_run_of(const arena_hud_frame *frame, fw_entity player) {
    const arena_player *runner =
        fw_entity_equal(player, frame->player->entity)
            ? frame->fields
            : fw_client_data_of(frame->client, fw_client_find_entity(frame->client, player), "player");
    return runner ? runner->best_run : 0;
}

void arena_hear_finish(arena_hud *self, const fw_game_event *event) {
    arena_hud_memory *memory = &self->memory;
    float seconds = event->values[0], best = event->values[1];
    if (!fw_entity_equal(event->entity, memory->me)) {
        return;
    }
    bool is_record = event->values[2] != 0, is_best = best <= 0 || seconds < best;
    memory->notice = (arena_note){.time = self->now, .color = is_record ? ACCENT : is_best ? TEAL : WHITE};
    char gap[80] = "";
    if (best > 0) {
        snprintf(gap, sizeof gap, "  (%s%s)", is_best ? "−" : "+", arena_run_text(fabsf(seconds - best)).text);
    }
    snprintf(memory->notice.text, sizeof memory->notice.text, "%s  %.20s%s",
             is_record ? "New record"
             : is_best ? "Your best"
                       : "Finished",
             arena_run_text(seconds).text, gap);
}

void arena_draw_run_timer(const arena_hud_frame *frame) {
    const arena_player *runner = frame->fields;
    const char *caption = "Go to the start";
    fw_color color = DIM;
    double seconds = 0;
    if (runner->run_state == ARENA_RUN_READY) {
        caption = "Ready";
        color = TEAL;
    } else if (runner->run_state == ARENA_RUN_GOING) {
        seconds = (fw_client_tick(frame->client) - (double)runner->run_start) * fw_client_tick_interval(frame->client);
        caption = "Running";
        color = WHITE;
    } else if (runner->run_state == ARENA_RUN_FINISHED) {
        seconds = runner->last_run;
        caption = "Finished";
        color = ACCENT;
    }
    char line[128];
    arena_text key =
        runner->run_state == ARENA_RUN_READY ? (arena_text){""} : arena_key_text(frame->hud, "run_restart");
    snprintf(line, sizeof line, *key.text ? "%s  ·  %s restarts" : "%s%s", caption, key.text);
    float x = frame->width / 2;
    fw_hud_fill(frame->hud, (fw_hud_box){x - TIMER_WIDTH / 2, TIMER_TOP, TIMER_WIDTH, TIMER_HEIGHT}, PANEL, RADIUS);
    arena_label(frame->hud, x, TIMER_TOP + 28, (fw_text_style){TYPE_HUGE, color, FW_ALIGN_CENTER, .bold = true},
                arena_run_text(seconds).text);
    arena_label(frame->hud, x, TIMER_TOP + 57,
                (fw_text_style){TYPE_SMALL, DIM, FW_ALIGN_CENTER, .max_width = TIMER_WIDTH - PAD}, line);
}

void arena_draw_speedometer(const arena_hud_frame *frame) {
    fw_hud *hud = frame->hud;
    fw_vec3 velocity = frame->player->move.velocity;
    float speed = fw_clamp(hypotf(velocity.x, velocity.y), 0, 99999), outer = DIAL_RADIUS + 8;
    float bottom = frame->match->mode == ARENA_TIMED_RUN ? TIMER_TOP - GAP : FW_HUD_HEIGHT - MARGIN;
    float x = frame->width / 2, y = bottom - outer;
    fw_hud_fill(hud, (fw_hud_box){x - outer, y - outer, 2 * outer, 2 * outer}, PANEL, outer);
    fw_hud_arc(hud, x, y, DIAL_RADIUS, -DIAL_HALF_ANGLE, DIAL_HALF_ANGLE, 4, TRACK);
    fw_hud_arc(hud, x, y, DIAL_RADIUS, -DIAL_HALF_ANGLE, DIAL_HALF_ANGLE * (2 * speed / (speed + HALF_SPEED) - 1), 4,
               ACCENT);
    arena_number(hud, x, y - 2, (fw_text_style){TYPE_LARGE, WHITE, FW_ALIGN_CENTER, .bold = true}, (int)(speed + 0.5f));
    arena_label(hud, x, y + 22, (fw_text_style){TYPE_SMALL, DIM, .align = FW_ALIGN_CENTER}, "u/s");
}
