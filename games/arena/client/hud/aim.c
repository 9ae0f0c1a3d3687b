// Around the middle of the picture: the crosshair, whom it is on, hits given and blows taken.
#include <string.h>

#include "client/hud/parts.h"

#define HIT_SECONDS 0.25f
#define KILL_SECONDS 0.5f
#define FLASH_SECONDS 0.5f
#define BLOW_SECONDS 1.4f
#define NAME_SECONDS 0.7f
#define NAME_RANGE 3000.0f
#define BLOW_RADIUS 96.0f
#define BLOW_HALF_ANGLE 20.0f
#define DEGREES_A_RADIAN 57.29578f

static float flash_strength(const arena_hud_memory *memory, double now) {
    return memory->hurt_strength * fw_max(1 - (float)(now - memory->hurt_time) / FLASH_SECONDS, 0);
}

static void take_blow(arena_hud *self, const fw_game_event *event) {
    arena_hud_memory *memory = &self->memory;
    memory->hurt_strength = fw_clamp(flash_strength(memory, self->now) + event->values[0] / 80, 0.3f, 1);
    memory->hurt_time = self->now;
    if (fw_entity_is_none(event->other) || fw_entity_equal(event->other, memory->me)) {
        return;
    }
    arena_blow *blow = NULL;
    for (int i = 0; i < ARENA_BLOW_LIMIT; i++) {
        blow = fw_entity_equal(memory->blows[i].attacker, event->other) ? &memory->blows[i] : blow;
    }
    blow = blow ? blow : ARENA_PUSH_FRONT(memory->blows);
    *blow = (arena_blow){.time = self->now, .attacker = event->other};
}

void arena_hear_hurt(arena_hud *self, fw_client *client, const fw_game_event *event) {
    arena_hud_memory *memory = &self->memory;
    if (fw_entity_is_none(memory->me)) {
        return;
    }
    if (fw_entity_equal(event->entity, memory->me)) {
        take_blow(self, event);
    } else if (fw_entity_equal(event->other, memory->me)) {
        // Several blows at once are one hit to the ear.
        if (self->now - memory->hit_time > 0.04) {
            float pitch = 1.1f - fw_clamp(event->values[0], 0, 100) / 300;
            fw_client_play_sound(client, &(fw_sound){"ui/hit", .everywhere = true, .volume = 0.6f, .pitch = pitch});
        }
        memory->hit_time = self->now;
    }
}

static void outlined_arc(fw_hud *hud, float radius, float middle, float half, float thickness, fw_color color) {
    float x = fw_hud_width(hud) / 2;
    fw_color outline = fw_hud_faded(OUTLINE, (float)color.a / 255);
    fw_hud_arc(hud, x, MIDDLE, radius, middle - half, middle + half, thickness + 2, outline);
    fw_hud_arc(hud, x, MIDDLE, radius, middle - half, middle + half, thickness, color);
}

static void outlined_line(fw_hud *hud, float across, float down, float from, float to, fw_color color) {
    float x = fw_hud_width(hud) / 2;
    float x0 = x + across * from, y0 = MIDDLE + down * from, x1 = x + across * to, y1 = MIDDLE + down * to;
    fw_hud_line(hud, x0, y0, x1, y1, 4, fw_hud_faded(OUTLINE, (float)color.a / 255));
    fw_hud_line(hud, x0, y0, x1, y1, 2, color);
}

// How far from the middle a pellet may stray.
static float spread_radius(const arena_hud_frame *frame) {
    fw_pose eye = fw_client_view(frame->client).eye;
    fw_axes axes = fw_angles_to_axes(eye.angles);
    fw_vec3 edge = fw_rotate(&axes, fw_v3(1000, 0, 1000 * arena_weapon_of(frame->fields->weapon)->spread));
    float x, y;
    return fw_hud_project(frame->hud, fw_add(eye.origin, edge), &x, &y) ? MIDDLE - y : 0;
}

void arena_draw_crosshair(const arena_hud_frame *frame) {
    static const float ways[] = {1, -1, 0, 0};
    fw_hud *hud = frame->hud;
    const arena_player *fields = frame->fields;
    outlined_arc(hud, 0, 0, 180, 3, WHITE);
    if (fields->unarmed) {
        return;
    }
    fw_color color = fw_hud_faded(WHITE, fields->weapon != ARENA_RIFLE && fields->reload > 0.1f ? 0.45f : 1);
    for (int side = 0; side < 4; side++) {
        if (fields->weapon == ARENA_SHOTGUN) {
            outlined_arc(hud, spread_radius(frame), 90 * (float)side, 16, 2, color);
        } else if (fields->weapon != ARENA_LAUNCHER) {
            outlined_line(hud, ways[side], ways[3 - side], 7, 12, color);
        } else if (side % 2) {
            outlined_arc(hud, 12, 90 * (float)side, 50, 2, color);
        }
    }
}

void arena_draw_hit_marker(const arena_hud_frame *frame) {
    float kill = 1 - (float)(frame->now - frame->memory->kill_time) / KILL_SECONDS;
    float hit = 1 - (float)(frame->now - frame->memory->hit_time) / HIT_SECONDS;
    float share = kill > 0 ? kill : hit, start = 10 - 3 * share;
    for (int corner = 0; corner < 4 && share > 0; corner++) {
        outlined_line(frame->hud, corner & 1 ? 1.0f : -1.0f, corner & 2 ? 1.0f : -1.0f, start,
                      start + (kill > 0 ? 8.0f : 5.0f), fw_hud_faded(kill > 0 ? DANGER : ACCENT, 2 * share));
    }
}

// The nearest player whose upright body the line of sight passes through, with no wall before it.
static fw_entity find_target(const arena_hud_frame *frame) {
    fw_pose eye = fw_client_view(frame->client).eye;
    fw_vec3 forward = fw_angles_to_axes(eye.angles).forward;
    fw_entity target = FW_NO_ENTITY;
    float nearest = NAME_RANGE;
    for (const fw_player_info *info = NULL; (info = fw_client_next_player(frame->client, info));) {
        const fw_client_entity *other = info == frame->info ? NULL : fw_client_find_entity(frame->client, info->entity);
        if (!other || !other->visible || other->dead || info->team == ARENA_SPECTATORS) {
            continue;
        }
        fw_vec3 to_middle = fw_sub(fw_add(other->pose.origin, fw_v3(0, 0, other->height / 2)), eye.origin);
        float along = fw_dot(to_middle, forward);
        fw_vec3 miss = fw_sub(to_middle, fw_scale(forward, along));
        if (along > 0 && along < nearest && hypotf(miss.x, miss.y) < 24 && fabsf(miss.z) < other->height / 2 + 4) {
            nearest = along;
            target = info->entity;
        }
    }
    fw_sweep sight = {eye.origin, fw_add(eye.origin, fw_scale(forward, nearest)), .mask = FW_CONTENTS_SOLID};
    return fw_entity_is_none(target) || fw_client_trace(frame->client, &sight).fraction < 1 ? FW_NO_ENTITY : target;
}

void arena_draw_target_name(const arena_hud_frame *frame) {
    arena_hud_memory *memory = frame->memory;
    fw_entity target = find_target(frame);
    if (!fw_entity_is_none(target)) {
        memory->target = target;
        memory->target_time = frame->now;
    }
    const fw_player_info *info = fw_client_player_info(frame->client, memory->target);
    float presence = arena_presence(frame->now - memory->target_time, NAME_SECONDS);
    if (info && presence > 0) {
        arena_banner(frame->hud, MIDDLE + 62, (fw_text_style){TYPE_SMALL, arena_color_of(info), .bold = true}, presence,
                     info->name);
    }
}

static void draw_direction(const arena_hud_frame *frame, arena_blow *blow) {
    float presence = fw_min(2 * (1 - (float)(frame->now - blow->time) / BLOW_SECONDS), 0.9f);
    if (presence <= 0) {
        return;
    }
    const fw_client_entity *attacker = blow->is_placed ? NULL : fw_client_find_entity(frame->client, blow->attacker);
    if (attacker && attacker->is_player) {
        blow->is_placed = true;
        blow->from = attacker->pose.origin;
    }
    if (blow->is_placed) {
        fw_pose eye = fw_client_view(frame->client).eye;
        fw_vec3 way = fw_sub(blow->from, eye.origin);
        float clockwise = eye.angles.yaw - atan2f(way.y, way.x) * DEGREES_A_RADIAN;
        outlined_arc(frame->hud, BLOW_RADIUS, clockwise, BLOW_HALF_ANGLE, 6, fw_hud_faded(DANGER, presence));
    }
}

void arena_draw_damage(const arena_hud_frame *frame) {
    fw_hud *hud = frame->hud;
    float strength = flash_strength(frame->memory, frame->now), depth = 170;
    if (strength > 0) {
        fw_color edge = fw_hud_faded((fw_color){215, 30, 25, 150}, strength), clear = {0};
        fw_hud_gradient(hud, (fw_hud_box){0, 0, depth, FW_HUD_HEIGHT}, edge, clear, false);
        fw_hud_gradient(hud, (fw_hud_box){frame->width - depth, 0, depth, FW_HUD_HEIGHT}, clear, edge, false);
        fw_hud_gradient(hud, (fw_hud_box){0, 0, frame->width, depth / 2}, edge, clear, true);
        fw_hud_gradient(hud, (fw_hud_box){0, FW_HUD_HEIGHT - depth / 2, frame->width, depth / 2}, clear, edge, true);
    }
    for (int i = 0; i < ARENA_BLOW_LIMIT && !frame->player->move.dead; i++) {
        draw_direction(frame, &frame->memory->blows[i]);
    }
}
