#include "client/view_model.h"

// Of the grip, in the eye's frame.
#define REST_PLACE fw_v3(19.5f, -8.5f, -11.5f)
#define STRIDE_LENGTH 200.0f
#define FULL_BOB_SPEED 300.0f
#define MOST_LAG 4.0f // Degrees
#define FLASH_SECONDS 0.05f
#define LONGEST_STEP 0.05f // Seconds; the spring would blow up in a longer one

void arena_view_model_fire(arena_view_model *self, double now) {
    self->has_fired = true;
    self->fired_time = now;
    self->flash_turn = fw_wrap_angle(self->flash_turn + 137.5f);
}

static float eased(float value, float goal, float dt, float seconds) {
    return value + (goal - value) * dt / (dt + seconds);
}

static float lag_after(float lag, float turn, float dt) {
    return fw_clamp(eased(lag - 0.08f * fw_wrap_angle(turn), 0, dt, 0.09f), -MOST_LAG, MOST_LAG);
}

static void follow_motion(arena_view_model *self, const fw_move_state *move, fw_angles aim, float dt) {
    bool is_on_ground = !fw_entity_is_none(move->ground);
    float speed = fw_min(fw_length(fw_v3(move->velocity.x, move->velocity.y, 0)), 1.5f * FULL_BOB_SPEED);
    self->stride = fmodf(self->stride + speed * dt / STRIDE_LENGTH, 1);
    self->bobbing = eased(self->bobbing, is_on_ground ? fw_min(speed / FULL_BOB_SPEED, 1) : 0, dt, 0.12f);

    self->lag.pitch = lag_after(self->lag.pitch, aim.pitch - self->aim.pitch, dt);
    self->lag.yaw = lag_after(self->lag.yaw, aim.yaw - self->aim.yaw, dt);
    self->aim = aim;

    if (is_on_ground) {
        self->dip_speed += 0.09f * fw_clamp(self->falling_speed, 0, 700);
    }
    self->falling_speed = is_on_ground ? 0 : -move->velocity.z;
    self->dip_speed -= (160 * self->dip + 17 * self->dip_speed) * dt;
    self->dip += self->dip_speed * dt;
}

static fw_pose pose_of(const arena_view_model *self) {
    float sway, bounce;
    fw_sin_cos(360 * self->stride, &sway, &bounce);
    sway *= self->bobbing;
    bounce *= bounce * self->bobbing;
    fw_vec3 offset = {-0.5f * self->bobbing, 0.45f * sway + 0.15f * self->lag.yaw,
                      -0.4f * bounce - self->dip - 0.15f * self->lag.pitch};
    return (fw_pose){fw_add(REST_PLACE, offset),
                     {self->lag.pitch + 1.5f * self->dip, 1.5f + self->lag.yaw + 0.5f * sway, sway - self->lag.yaw}};
}

static void draw_flash(const arena_view_model *self, fw_client *client, const fw_drawn_model *gun, float age) {
    static const float sizes[ARENA_WEAPON_COUNT] = {13, 22, 18};
    fw_pose muzzle;
    if (!fw_joint_pose(client, gun, "muzzle", &muzzle)) {
        return;
    }
    float size = sizes[self->weapon] * (1 - 0.4f * age / FLASH_SECONDS);
    fw_vec3 place = fw_add_scaled(muzzle.origin, fw_angles_to_axes(muzzle.angles).forward, 2);
    fw_draw_sprite(
        client, &(fw_sprite){FW_IMAGE_GLOW, place, 1.4f * size, .color = {255, 138, 30, 170}, .in_view_model = true});
    fw_draw_sprite(
        client,
        &(fw_sprite){FW_IMAGE_FLASH, place, size, self->flash_turn, {255, 232, 180, 255}, .in_view_model = true});
}

void arena_view_model_draw(arena_view_model *self, fw_client *client, double now) {
    const fw_player *player = fw_client_player(client);
    const arena_player *own = fw_client_player_fields(client);
    if (!player || !own || own->unarmed || player->move.dead || !fw_entity_is_none(player->held) || own->weapon < 0 ||
        own->weapon >= ARENA_WEAPON_COUNT) {
        self->is_shown = false;
        return;
    }
    fw_angles aim = fw_client_view(client).eye.angles;
    if (!self->is_shown) {
        *self = (arena_view_model){.is_shown = true, .weapon = -1, .time = now, .aim = aim};
    }
    if (self->weapon != own->weapon) {
        self->weapon = own->weapon;
        self->drawn_time = now;
        self->has_fired = false;
    }
    follow_motion(self, &player->move, aim, fw_clamp((float)(now - self->time), 0, LONGEST_STEP));
    self->time = now;

    float since_shot = (float)(now - self->fired_time), since_drawn = (float)(now - self->drawn_time);
    fw_drawn_model gun = {
        .model = arena_weapon_of(self->weapon)->model,
        .pose = pose_of(self),
        .layer_count = 3,
        .layers = {{"idle", since_drawn, .loops = true, .weight = 1},
                   {"draw", since_drawn, .weight = 1, .adds = true},
                   {"fire", since_shot, .weight = self->has_fired, .adds = true}},
        .is_view_model = true,
    };
    fw_draw_model(client, &gun);
    if (self->has_fired && since_shot < FLASH_SECONDS) {
        draw_flash(self, client, &gun, since_shot);
    }
}
