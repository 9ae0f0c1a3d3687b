// What the events of the stock classes look like. They are chosen here, so they add nothing to the wire.
#include "client/client.h"

#define GRAVITY 700.0f
#define FIRE_COLOR                                                                                                     \
    { 255, 170, 80, 255 }

static void show_spark(fw_client *client, const fw_game_event *event) {
    float magnitude = fw_clamp(event->values[0], 1, 8), trail = fw_clamp(event->values[1], 1, 3);
    fw_vec3 way = fw_normalize(fw_v3(event->values[3], event->values[4], event->values[5]));
    float speed = 110 + 30 * magnitude;
    bool is_directed = !fw_vec3_is_zero(way);
    fw_emit_particles(client, &(fw_particles){FW_IMAGE_SPARK, (int)(6 + 6 * magnitude), event->origin,
                                              .velocity = is_directed ? fw_scale(way, 1.4f * speed) : fw_v3(0, 0, 40),
                                              .spread = is_directed ? speed / 2 : speed, .gravity = GRAVITY, .drag = 1,
                                              .seconds = 0.7f, .size = 1.2f, .end_size = 0.5f,
                                              .color = {255, 240, 170, 255}, .end_color = {255, 110, 20, 200},
                                              .blend = FW_BLEND_FLAME, .streak = 0.02f * trail});
    fw_emit_particles(client, &(fw_particles){.origin = event->origin,
                                              .seconds = 0.15f,
                                              .size = 14 + 5 * magnitude,
                                              .color = {255, 220, 150, 255}});
    if (event->values[2] > 0) {
        fw_flash_light(client, &(fw_dynamic_light){event->origin, 80 + 15 * magnitude, FIRE_COLOR, 1}, 0.15f);
    }
}

// The event does not say what is near.
static void scorch_nearest(fw_client *client, fw_vec3 origin, float reach) {
    static const fw_vec3 ways[] = {{0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}};
    fw_trace nearest = {.fraction = 1};
    for (size_t i = 0; i < FW_COUNT(ways); i++) {
        fw_trace hit = fw_client_trace(
            client, &(fw_sweep){origin, fw_add_scaled(origin, ways[i], reach), .mask = FW_CONTENTS_SOLID});
        nearest = hit.fraction < nearest.fraction && !hit.start_solid ? hit : nearest;
    }
    fw_add_decal(client, &(fw_decal){FW_IMAGE_SCORCH, nearest.end, nearest.normal, nearest.entity, 1.5f * reach,
                                     .rotation = origin.x + origin.y});
}

static void show_explosion(fw_client *client, const fw_game_event *event) {
    if (!(event->values[2] > 0)) {
        return;
    }
    fw_vec3 origin = event->origin;
    float size = fw_clamp(sqrtf(fw_max(event->values[0], 0) / 100), 0.4f, 3);
    fw_emit_particles(client, &(fw_particles){FW_IMAGE_SMOKE, 12, origin, 16 * size, .spread = 150 * size,
                                              .gravity = -90, .drag = 3, .seconds = 2, .size = 36 * size,
                                              .end_size = 100 * size, .color = {70, 52, 42, 170},
                                              .end_color = {130, 130, 130, 0}, .blend = FW_BLEND_LIT, .spin = 40});
    fw_emit_particles(client, &(fw_particles){FW_IMAGE_SMOKE, 18, origin, 12 * size, .spread = 380 * size,
                                              .gravity = -150, .drag = 7, .seconds = 0.65f, .size = 44 * size,
                                              .end_size = 84 * size, .color = {255, 215, 110, 255},
                                              .end_color = {160, 25, 0, 0}, .blend = FW_BLEND_FLAME, .spin = 120});
    fw_emit_particles(
        client, &(fw_particles){
                    .count = 2, .origin = origin, .seconds = 0.25f, .size = 170 * size, .color = {255, 220, 160, 255}});
    fw_emit_particles(client,
                      &(fw_particles){FW_IMAGE_SPARK, 36, origin, .velocity = {0, 0, 120}, .spread = 560 * size,
                                      .gravity = GRAVITY, .drag = 1.5f, .seconds = 0.9f, .size = 2.4f, .end_size = 1,
                                      .color = {255, 230, 150, 255}, .end_color = {255, 90, 10, 120},
                                      .blend = FW_BLEND_FLAME, .streak = 0.03f});
    fw_emit_particles(client,
                      &(fw_particles){FW_IMAGE_SMOKE, 7, origin, 8 * size, .spread = 420 * size, .drag = 8,
                                      .seconds = 0.45f, .size = 40 * size, .end_size = 64 * size,
                                      .color = {255, 225, 140, 255}, .end_color = {255, 120, 20, 0}, .spin = 140});
    fw_flash_light(client, &(fw_dynamic_light){origin, 320 * size, FIRE_COLOR, 2.4f}, 0.45f);
    scorch_nearest(client, origin, 64 * size);
}

// Its values are the material, as the key has it, and the size of what broke.
static void show_break(fw_client *client, const fw_game_event *event) {
    // Glass, wood, metal, flesh, blocks, tiles, a computer; and the last for all else.
    static const fw_color colors[] = {{190, 225, 235, 170}, {160, 115, 70, 255},  {125, 130, 138, 255},
                                      {140, 50, 45, 255},   {160, 156, 148, 255}, {205, 200, 190, 255},
                                      {80, 84, 90, 255},    {145, 138, 128, 255}};
    const size_t last = FW_COUNT(colors) - 1;
    size_t material = (size_t)fw_clamp(event->values[0], 0, (float)last);
    fw_color color = colors[material];
    fw_vec3 extent = {fw_clamp(event->values[1], 1, 1024), fw_clamp(event->values[2], 1, 1024),
                      fw_clamp(event->values[3], 1, 1024)};
    float side = sqrtf((extent.x * extent.y + extent.y * extent.z + extent.z * extent.x) / 3);
    int count = (int)fw_clamp(side / 3, 4, 32);
    float chip = fw_clamp(side / 5, 3, 14);
    fw_random random = client->effects.all.particles.seeds;
    for (int i = 0; i < count; i++) {
        fw_vec3 offset;
        offset.x = extent.x * fw_random_between(&random, -0.45f, 0.45f);
        offset.y = extent.y * fw_random_between(&random, -0.45f, 0.45f);
        offset.z = extent.z * fw_random_between(&random, -0.45f, 0.45f);
        fw_vec3 origin = fw_add(event->origin, offset);
        fw_emit_particles(client, &(fw_particles){FW_IMAGE_CHIP, 3, origin, chip,
                                                  .velocity = fw_add_scaled(fw_v3(0, 0, 90), fw_normalize(offset), 50),
                                                  .spread = 110, .gravity = GRAVITY, .seconds = 1.3f,
                                                  .size = chip * fw_random_between(&random, 0.5f, 1.3f), .color = color,
                                                  .end_color = color, .blend = FW_BLEND_LIT, .spin = 700});
        if (material != 0 && i % 2 == 0) {
            fw_emit_particles(client, &(fw_particles){FW_IMAGE_SMOKE, 1, origin, .spread = 50, .gravity = 20, .drag = 2,
                                                      .seconds = 1.5f, .size = 3 * chip, .end_size = 6 * chip,
                                                      .color = {color.r, color.g, color.b, 110}, .blend = FW_BLEND_LIT,
                                                      .spin = 30});
        }
    }
}

void fw_client_show_event(fw_client *client, const fw_game_event *event) {
    if (!fw_client_effects(client) || !fw_client_is_playing(client) || !fw_is_within_reach(event->origin)) {
        return;
    }
    if (strcmp(event->name, "spark") == 0) {
        show_spark(client, event);
    } else if (strcmp(event->name, "explosion") == 0) {
        show_explosion(client, event);
    } else if (strcmp(event->name, "break") == 0) {
        show_break(client, event);
    } else if (strcmp(event->name, "shake") == 0 && event->values[0] > 0) {
        fw_shake_view(client, event->values[0], event->values[1], event->values[2]);
    } else if (strcmp(event->name, "shake") == 0) {
        client->effects.all.shake_ring.count = 0;
    }
}
