#include "bake/lights.h"

#include "bake/color.h"
#include "bake/keys.h"
#include "base/name_map.h"
#include "flywheel/log.h"

// What a value of 1 comes to in each style.
#define QUAKE_UNIT (1.0f / 256)
#define QUAKE3_UNIT (4.0f / 255)
#define SOURCE_UNIT (1.0f / 255)
#define QUAKE3_POINT_UNIT (7500 * QUAKE3_UNIT)

#define USUAL_RADIUS 6.0f
#define USUAL_SUN_SPREAD 0.75f

typedef struct reader {
    fw_lights *lights;
    const fw_level *level;
    const fw_level_entity *entity;
    fw_name_map named; // Entities by their targetname
    uint32_t left_out;
} reader;

static float number(const reader *self, const char *key, float fallback) {
    return fw_key_number(self->level, self->entity, key, fallback);
}

static const char *text(const reader *self, const char *key) {
    return fw_level_value(self->level, self->entity, key, "");
}

static float cosine_of(float degrees) {
    float sine, cosine;
    fw_sin_cos(degrees, &sine, &cosine);
    return cosine;
}

static fw_vec3 direction_of(float yaw, float elevation) {
    return fw_angles_to_axes((fw_angles){-elevation, yaw, 0}).forward;
}

// From 0 to 1, or from 0 to 255.
static fw_vec3 read_color(const reader *self, const char *key) {
    float parts[4];
    if (fw_key_numbers(self->level, self->entity, key, parts) < 3) {
        return fw_grey(1);
    }
    fw_vec3 color = fw_lighter(fw_v3(parts[0], parts[1], parts[2]), fw_grey(0));
    if (self->lights->atmosphere.style == FW_LIGHT_STYLE_QUAKE3 || fw_vec3_is_zero(color)) {
        return fw_hue(color);
    }
    return fw_strongest(color) > 1 ? fw_scale(color, 1.0f / 255) : color;
}

// "RED GREEN BLUE BRIGHTNESS", or without the last, or one number for white.
static fw_vec3 read_source_color(const reader *self, const char *key, float fallback) {
    float parts[4] = {fallback};
    int count = fw_key_numbers(self->level, self->entity, key, parts);
    if (count < 3) {
        return fw_grey(parts[0] * SOURCE_UNIT);
    }
    fw_vec3 color = fw_color_power(fw_scale(fw_v3(parts[0], parts[1], parts[2]), 1.0f / 255), FW_SCREEN_GAMMA);
    return fw_scale(fw_darker(color, fw_grey(1000)), count == 4 ? parts[3] * SOURCE_UNIT : 1);
}

static void add_light(reader *self, fw_light light) {
    if (self->lights->all.count == FW_LIGHT_LIMIT) {
        self->left_out++;
    } else if (!fw_vec3_is_zero(light.color)) {
        fw_array_push(&self->lights->all, FW_MEM_BAKE, light);
    }
}

static void add_sun(reader *self, fw_vec3 color, fw_vec3 direction, float spread, float wrap) {
    float radius = fw_clamp(spread > 0 ? spread : USUAL_SUN_SPREAD, 0, 60) * (float)(FW_PI / 180);
    add_light(self, (fw_light){FW_LIGHT_SUN, color, .direction = direction, .radius = radius, .wrap = wrap});
}

// Zero if it has no target.
static fw_vec3 offset_to_target(const reader *self, fw_vec3 from) {
    uint32_t target;
    if (!fw_name_map_get(&self->named, text(self, "target"), &target)) {
        return fw_grey(0);
    }
    return fw_sub(fw_level_entity_pose(self->level, &self->level->entities.items[target]).origin, from);
}

static void make_spot(fw_light *light, fw_vec3 direction, float inner, float outer, float power) {
    outer = fw_clamp(outer, 0.5f, 180);
    light->direction = fw_normalize(direction);
    light->outer_cone = cosine_of(outer);
    light->inner_cone = fw_max(cosine_of(fw_clamp(inner, 0, outer)), light->outer_cone + 1e-5f);
    light->cone_power = fw_clamp(power > 0 ? power : 1, 0.01f, 100);
}

static fw_light begin_point(const reader *self) {
    return (fw_light){FW_LIGHT_POINT, .position = fw_level_entity_pose(self->level, self->entity).origin,
                      .radius = fw_clamp(number(self, "_deviance", USUAL_RADIUS), 0, 1024), .falloff = {1}};
}

static void read_quake_light(reader *self) {
    fw_light light = begin_point(self);
    float value = number(self, "light", number(self, "_light", 300)), wait = number(self, "wait", 1), mangle[4];
    value = value == 0 ? 300 : value;
    wait = wait > 1e-4f ? wait : 1;
    light.color = fw_scale(read_color(self, "_color"), value * QUAKE_UNIT);
    light.wrap = 1 - fw_clamp(number(self, "_anglescale", 0.5f), 0, 1);
    float step = wait / 128;
    const float falloffs[][3] = {{1, 0, 0}, {0.01f, step, 0}, {0.01f, 0, step * step},
                                 {1, 0, 0}, {1, 0, 0},        {1, 2 * step, step * step}};
    size_t delay = (size_t)fw_clamp(number(self, "delay", 0), 0, 5);
    memcpy(light.falloff, falloffs[delay], sizeof light.falloff);
    light.range = delay == 0 ? fw_max(fabsf(value) / wait, 1e-3f) : 0;
    fw_vec3 aim = offset_to_target(self, light.position);
    if (fw_vec3_is_zero(aim) && fw_key_numbers(self->level, self->entity, "mangle", mangle) >= 2) {
        aim = direction_of(mangle[0], mangle[1]);
    }
    if (!fw_vec3_is_zero(aim) && number(self, "_sun", 0) != 0) {
        add_sun(self, light.color, fw_normalize(aim), number(self, "_deviance", 0), light.wrap);
        return;
    }
    if (!fw_vec3_is_zero(aim)) {
        float width = 2 * number(self, "_cone", number(self, "angle", 0) / 2);
        width = width > 0 ? width : 40;
        make_spot(&light, aim, number(self, "_softangle", 0.8f * width) / 2, width / 2, 1);
    }
    add_light(self, light);
}

static void read_quake3_light(reader *self) {
    fw_light light = begin_point(self);
    float value = number(self, "_light", number(self, "light", 300)), scale = number(self, "scale", 1);
    value = (value == 0 ? 300 : value) * (scale == 0 ? 1 : scale);
    fw_vec3 color = read_color(self, "_color"), aim = offset_to_target(self, light.position);
    uint32_t flags = (uint32_t)fw_max(number(self, "spawnflags", 0), 0);
    if (!fw_vec3_is_zero(aim) && number(self, "_sun", 0) != 0) {
        add_sun(self, fw_scale(color, value * QUAKE3_UNIT), fw_normalize(aim), 0, 0);
        return;
    }
    if (flags & 1 && fw_vec3_is_zero(aim)) {
        float fade = number(self, "fade", 1);
        light.color = fw_scale(color, value * QUAKE3_POINT_UNIT / 8000);
        light.range = fw_max(fabsf(value) * 7500 / 8000 / (fade > 1e-4f ? fade : 1), 1e-3f);
    } else {
        light.color = fw_scale(color, value * QUAKE3_POINT_UNIT);
        memcpy(light.falloff, (float[]){64, 0, 1}, sizeof light.falloff);
    }
    light.wrap = flags & 3 ? 1 : 0;
    if (!fw_vec3_is_zero(aim)) {
        float radius = number(self, "radius", 0), distance = fw_length(aim);
        radius = radius > 0 ? radius : 64;
        make_spot(&light, aim, fw_atan2(radius - 16, distance), fw_atan2(radius + 16, distance), 1);
        light.wrap = 0;
    }
    add_light(self, light);
}

static fw_vec3 read_source_aim(const reader *self) {
    fw_pose pose = fw_level_entity_pose(self->level, self->entity);
    fw_vec3 aim = offset_to_target(self, pose.origin);
    float pitch = number(self, "pitch", 0);
    return fw_vec3_is_zero(aim) ? direction_of(pose.angles.yaw, pitch != 0 ? pitch : pose.angles.pitch)
                                : fw_normalize(aim);
}

static void read_source_falloff(const reader *self, fw_light *light) {
    float half = number(self, "_fifty_percent_distance", 0), none = number(self, "_zero_percent_distance", 0);
    if (half >= 1) {
        light->range = none > 2 * half ? none : 2 * half;
        light->falloff[2] = (1 - 2 * half / light->range) / (half * half);
        return;
    }
    float parts[3] = {fw_max(number(self, "_constant_attn", 0), 0), fw_max(number(self, "_linear_attn", 0), 0),
                      fw_max(number(self, "_quadratic_attn", 1), 0)};
    // The brightness is that at 100 units.
    float at_hundred = parts[0] + 100 * parts[1] + 10000 * parts[2];
    for (int i = 0; at_hundred > 1e-6f && i < 3; i++) {
        light->falloff[i] = parts[i] / at_hundred + (i == 0 ? 1e-3f : 0);
    }
    light->range = fw_max(number(self, "_distance", 0), 0);
}

static void read_source_light(reader *self, const char *class_name) {
    fw_vec3 color = read_source_color(self, "_light", 200);
    if (fw_name_equal(class_name, "light_environment")) {
        // Mappers may place several, of which the first counts.
        for (uint32_t i = 0; i < self->lights->all.count; i++) {
            if (self->lights->all.items[i].kind == FW_LIGHT_SUN) {
                return;
            }
        }
        add_sun(self, color, read_source_aim(self), number(self, "SunSpreadAngle", 0), 0);
        fw_vec3 sky = *text(self, "_ambient") ? read_source_color(self, "_ambient", 0) : fw_scale(color, 0.25f);
        self->lights->atmosphere.sky = fw_lighter(sky, fw_grey(0));
        return;
    }
    fw_light light = begin_point(self);
    light.color = color;
    read_source_falloff(self, &light);
    if (fw_name_equal(class_name, "light_spot")) {
        float inner = number(self, "_inner_cone", 30), outer = number(self, "_cone", 45);
        if (*text(self, "_cone2")) { // Half-Life's names
            inner = outer;
            outer = number(self, "_cone2", 45);
        }
        make_spot(&light, read_source_aim(self), inner, fw_max(inner, outer), number(self, "_exponent", 1));
    }
    add_light(self, light);
}

static bool is_lamp(const char *class_name) {
    return (fw_name_equal(class_name, "light") || fw_name_starts_with(class_name, "light_")) &&
           !fw_name_equal(class_name, "light_dynamic") && !fw_name_equal(class_name, "light_directional");
}

static void read_entity(reader *self) {
    const char *class_name = text(self, "classname");
    uint32_t style = self->lights->atmosphere.style;
    bool starts_dark = (uint32_t)fw_max(number(self, "spawnflags", 0), 0) & 1 && *text(self, "targetname");
    if (!is_lamp(class_name) || (starts_dark && style != FW_LIGHT_STYLE_QUAKE3)) {
        return;
    }
    if (style == FW_LIGHT_STYLE_SOURCE) {
        read_source_light(self, class_name);
    } else if (style == FW_LIGHT_STYLE_QUAKE3) {
        read_quake3_light(self);
    } else {
        read_quake_light(self);
    }
}

static fw_light_style choose_style(const fw_level *level, const fw_bake_material *materials) {
    static const char *const names[] = {"quake", "quake3", "source"};
    const char *asked = fw_level_value(level, level->entities.items, "_lighting", "");
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        if (fw_name_equal(asked, names[i])) {
            return (fw_light_style)i;
        }
    }
    if (*asked) {
        fw_warn("%s: worldspawn's _lighting is ignored: it must be quake, quake3 or source", level->path);
    }
    bool is_source = fw_name_ends_with(level->path, ".vmf"), is_quake3 = false;
    for (uint32_t i = 0; i < level->entities.count; i++) {
        float parts[4];
        is_source |= fw_key_numbers(level, &level->entities.items[i], "_light", parts) >= 3;
    }
    for (uint32_t i = 0; i < level->materials.count; i++) {
        is_quake3 |=
            materials[i].is_scripted || fw_name_starts_with(level->materials.items[i].name, "textures/common/");
    }
    bool has_wad = *fw_level_value(level, level->entities.items, "wad", "");
    return is_source ? FW_LIGHT_STYLE_SOURCE : is_quake3 && !has_wad ? FW_LIGHT_STYLE_QUAKE3 : FW_LIGHT_STYLE_QUAKE;
}

static fw_vec3 read_world_light(const reader *self, float value, const char *color_key) {
    const fw_atmosphere *air = &self->lights->atmosphere;
    float unit = air->style == FW_LIGHT_STYLE_QUAKE3 ? QUAKE3_UNIT : QUAKE_UNIT;
    fw_vec3 color =
        read_color(self, *text(self, color_key) || fw_name_starts_with(color_key, "_sun") ? color_key : "_color");
    return fw_color_power(fw_scale(color, value * unit), air->gamma);
}

static void read_world(reader *self) {
    fw_atmosphere *air = &self->lights->atmosphere;
    air->gamma = air->style == FW_LIGHT_STYLE_SOURCE ? FW_SCREEN_GAMMA : 1;
    air->brightest = air->style == FW_LIGHT_STYLE_QUAKE3 ? 1 : 2;
    air->bounce = fw_clamp(number(self, "_bouncescale", 1), 0, 8);
    air->ambient = read_world_light(self, number(self, "_ambient", number(self, "ambient", 0)), "_ambient_color");
    air->least = read_world_light(self, number(self, "_minlight", number(self, "light", 0)), "_minlight_color");
    air->sky = read_world_light(self, number(self, "_sunlight2", 0), "_sunlight2_color");
    float mangle[4] = {0, -90};
    if (fw_key_numbers(self->level, self->entity, "_sunlight_mangle", mangle) == 0) {
        fw_key_numbers(self->level, self->entity, "_sun_mangle", mangle);
    }
    add_sun(self,
            read_world_light(self, number(self, "_sunlight", number(self, "_sun_light", 0)),
                             *text(self, "_sun_color") ? "_sun_color" : "_sunlight_color"),
            direction_of(mangle[0], mangle[1]), number(self, "_sunlight_penumbra", 0),
            air->style == FW_LIGHT_STYLE_QUAKE ? 1 - fw_clamp(number(self, "_anglescale", 0.5f), 0, 1) : 0);
}

static void read_materials(reader *self, const fw_bake_material *materials) {
    for (uint32_t i = 0; i < self->level->materials.count; i++) {
        const fw_script_light *light = &materials[i].light;
        if (materials[i].is_used) {
            fw_vec3 color = fw_scale(fw_hue(light->sun_color), fw_clamp(light->sun_strength, 0, 1e6f) * QUAKE3_UNIT);
            add_sun(self, color, fw_scale(direction_of(light->sun_yaw, light->sun_elevation), -1), light->sun_spread,
                    0);
            self->lights->has_glow |= materials[i].glow > 0 || light->sky_strength > 0;
        }
    }
    for (uint32_t i = 0; i < self->level->surfaces.count; i++) {
        self->lights->has_glow |= self->level->surfaces.items[i].light_hints.glow > 0;
    }
}

bool fw_read_lights(fw_lights *lights, const fw_level *level, const fw_bake_material *materials) {
    *lights = (fw_lights){.atmosphere.style = choose_style(level, materials)};
    reader self = {lights, level, level->entities.items, .named.tag = FW_MEM_BAKE};
    for (uint32_t i = level->entities.count; i-- > 1;) {
        const char *name = fw_level_value(level, &level->entities.items[i], "targetname", "");
        if (*name) {
            fw_name_map_set(&self.named, name, i);
        }
    }
    read_world(&self);
    read_materials(&self, materials);
    for (uint32_t i = 1; i < level->entities.count; i++) {
        self.entity = &level->entities.items[i];
        read_entity(&self);
    }
    fw_name_map_free(&self.named);
    if (self.left_out > 0) {
        fw_warn("%s: %u lights are left out, since the most is %d", level->path, self.left_out, FW_LIGHT_LIMIT);
    }
    return lights->all.count > 0 || lights->has_glow || !fw_vec3_is_zero(lights->atmosphere.sky);
}
