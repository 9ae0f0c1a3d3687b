#include "client/figures.h"

#include "sim/hitboxes.h"

// So that a player in a dark corner can still be made out.
#define LEAST_LIGHT 0.35f

static fw_stance drawn_stance(const fw_client_entity *player) {
    return (fw_stance){player->pose.origin, player->pose.angles.yaw, player->pose.angles.pitch, player->height,
                       player->bounds.max.x - player->bounds.min.x};
}

int fw_client_entity_hitboxes(const fw_client_entity *entity, fw_hitbox boxes[FW_HITBOX_LIMIT]) {
    if (!entity || !entity->is_player || entity->dead) {
        return 0;
    }
    fw_stance stance = drawn_stance(entity);
    fw_stance_hitboxes(&stance, boxes);
    return FW_PART_COUNT;
}

// White is the render colour that nobody has set.
fw_color fw_figure_color(const fw_client_entity *player) {
    static const fw_color by_slot[] = {{235, 150, 50, 255}, {70, 140, 235, 255},  {225, 70, 65, 255},
                                       {90, 190, 90, 255},  {175, 105, 225, 255}, {60, 195, 195, 255},
                                       {230, 205, 70, 255}, {235, 120, 175, 255}};
    fw_color own = player->color;
    own = (own.r & own.g & own.b) == 255 ? by_slot[(player->entity.index - 1) % FW_COUNT(by_slot)] : own;
    own.a = player->color.a;
    return own;
}

// It slides up and down the face with the pitch.
static fw_hitbox visor_on(const fw_hitbox *head, float pitch) {
    fw_vec3 half = head->half_size;
    fw_vec3 offset = {0.6f * half.x, 0, (0.1f - 0.6f * fw_clamp(pitch / 90, -1, 1)) * half.z};
    return (fw_hitbox){.center = fw_add(head->center, fw_rotate(&head->axes, offset)),
                       .axes = head->axes,
                       .half_size = {0.46f * half.x, 1.04f * half.y, 0.24f * half.z}};
}

// On its back, with its middle where its feet were.
static void lay_down(fw_hitbox *box, const fw_stance *stance) {
    fw_axes upright = box->axes;
    fw_vec3 local = fw_unrotate(&upright, fw_sub(box->center, stance->origin));
    box->axes = (fw_axes){upright.up, upright.left, fw_scale(upright.forward, -1)};
    box->center = fw_add(stance->origin,
                         fw_rotate(&box->axes, fw_add(local, fw_v3(0.18f * stance->width, 0, -stance->height / 2))));
}

static fw_light_sample light_on(const fw_level *level, const fw_stance *stance) {
    fw_light_sample light = fw_level_light_at(level, fw_add(stance->origin, fw_v3(0, 0, stance->height / 2)));
    fw_vec3 ambient = light.ambient;
    light.ambient =
        fw_v3(fw_max(ambient.x, LEAST_LIGHT), fw_max(ambient.y, LEAST_LIGHT), fw_max(ambient.z, LEAST_LIGHT));
    return light;
}

void fw_add_figure(fw_scene_boxes *boxes, const fw_level *level, const fw_client_entity *player) {
    fw_stance stance = drawn_stance(player);
    fw_light_sample light = light_on(level, &stance);
    // The height of the dead is that of their low eyes.
    stance.height = player->dead ? 2 * stance.width : stance.height;
    fw_hitbox parts[FW_PART_COUNT + 1];
    fw_stance_hitboxes(&stance, parts);
    parts[FW_PART_COUNT] = visor_on(&parts[FW_PART_HEAD], player->dead ? 0 : stance.pitch);

    fw_color color = fw_figure_color(player);
    fw_vec3 own = {color.r, color.g, color.b}, dark = {28, 32, 40}, pale = {235, 235, 235};
    own = player->dead ? fw_lerp(own, dark, 0.5f) : own;
    const fw_vec3 colors[FW_PART_COUNT + 1] = {
        [FW_PART_HEAD] = fw_lerp(own, pale, 0.6f),
        [FW_PART_TORSO] = own,
        [FW_PART_LEFT_ARM] = fw_lerp(own, dark, 0.25f),
        [FW_PART_RIGHT_ARM] = fw_lerp(own, dark, 0.25f),
        [FW_PART_LEFT_LEG] = fw_lerp(own, dark, 0.5f),
        [FW_PART_RIGHT_LEG] = fw_lerp(own, dark, 0.6f),
        [FW_PART_COUNT] = dark,
    };
    for (size_t i = 0; i < FW_COUNT(parts); i++) {
        if (player->dead) {
            lay_down(&parts[i], &stance);
        }
        fw_scene_box box = {parts[i].center,
                            parts[i].axes,
                            parts[i].half_size,
                            {(uint8_t)colors[i].x, (uint8_t)colors[i].y, (uint8_t)colors[i].z},
                            light};
        fw_array_push(boxes, FW_MEM_CLIENT, box);
    }
}
