// The keys, inputs and outputs of every entity.
#include "base/text.h"
#include "entity/world.h"

typedef fw_entity_record record;

static record *record_of(fw_self self) {
    return fw_record_at(self.world, self.entity.index);
}

static void name_changed(fw_self self) {
    fw_list_under_name(self.world, record_of(self), FW_BY_NAME, record_of(self)->common.name);
}

// Maps rename a player's class to mark it for filters. What the entity does stays the same.
static void classname_changed(fw_self self) {
    fw_list_under_name(self.world, record_of(self), FW_BY_CLASSNAME, record_of(self)->common.classname);
}

static void pose_changed(fw_self self) {
    fw_set_pose(self.world, self.entity, record_of(self)->common.pose);
}

static void look_changed(fw_self self) {
    record *entity = record_of(self);
    entity->common.color.a = (uint8_t)fw_clamp((float)entity->alpha, 0, 255);
    fw_note_change(self.world, entity);
}

// Triggers and other games' zones must not become walls when their class is unknown, whatever their textures.
static bool names_a_volume(const char *classname) {
    static const char *const starts[] = {"trigger_",         "func_nobuild",        "func_nogrenades",
                                         "func_nav_",        "func_respawnroom",    "func_regenerate",
                                         "func_bomb_target", "func_hostage_rescue", "func_precipitation",
                                         "func_dust",        "func_clip_vphysics",  "func_vehicleclip"};
    for (size_t i = 0; i < FW_COUNT(starts); i++) {
        if (fw_name_starts_with(classname, starts[i])) {
            return true;
        }
    }
    return fw_name_ends_with(classname, "zone") || fw_name_ends_with(classname, "volume");
}

static void model_changed(fw_self self) {
    record *entity = record_of(self);
    const fw_level *level = self.world->desc.level;
    double number = 0;
    bool is_brush = entity->common.model[0] == '*' && fw_parse_number(entity->common.model + 1, &number) &&
                    number >= 1 && number < level->models.count && self.entity.index > self.world->desc.player_slots;
    if (is_brush && !entity->common.has_brushes) {
        bool is_volume = names_a_volume(entity->common.classname);
        entity->common.solid = is_volume ? FW_SOLID_NOT : FW_SOLID_BLOCKS;
        entity->common.visible = !is_volume;
    }
    entity->common.has_brushes = is_brush;
    entity->brush_model = is_brush ? (uint32_t)number : FW_LEVEL_NONE;
    if (is_brush) {
        entity->common.bounds = level->models.items[entity->brush_model].bounds;
    }
    fw_refresh_model_file(self.world, entity);
}

static void scale_changed(fw_self self) {
    fw_refresh_model_shape(self.world, record_of(self));
}

static void parent_name_changed(fw_self self) {
    if (record_of(self)->spawned) {
        fw_set_parent(self.world, self.entity, fw_find(self.world, record_of(self)->common.parent_name, NULL));
    }
}

static void kill(fw_self self, const fw_signal *signal) {
    (void)signal;
    fw_remove(self.world, self.entity);
}

static void kill_hierarchy(fw_self self, const fw_signal *signal) {
    for (uint32_t child = record_of(self)->first_child; child != FW_NO_INDEX;
         child = fw_record_at(self.world, child)->next_sibling) {
        kill_hierarchy(fw_self_for(self.world, fw_record_at(self.world, child)), signal);
    }
    fw_remove(self.world, self.entity);
}

static void add_output(fw_self self, const fw_signal *signal) {
    char text[1024];
    char *value = fw_copy_text(text, sizeof text, signal->value.text) ? strchr(text, ' ') : NULL;
    if (!value) {
        fw_warn_once(self, "AddOutput takes \"KEY VALUE\" of at most 1023 bytes, not \"%.80s\"", text);
        return;
    }
    *value++ = 0;
    for (char *colon = strchr(value, ':'); colon; colon = strchr(colon, ':')) {
        *colon = ',';
    }
    fw_set_key(self.world, self.entity, text, value);
}

static void use(fw_self self, const fw_signal *signal) {
    if (record_of(self)->type->desc.use) {
        record_of(self)->type->desc.use(self, signal);
    }
}

static void set_parent(fw_self self, const fw_signal *signal) {
    fw_entity parent = fw_find(self.world, signal->value.text, signal);
    if ((fw_entity_is_none(parent) && *signal->value.text) || !fw_set_parent(self.world, self.entity, parent)) {
        fw_warn_once(self, "cannot make '%s' its parent: there is none, or it would make a loop", signal->value.text);
    }
}

static void clear_parent(fw_self self, const fw_signal *signal) {
    (void)signal;
    fw_set_parent(self.world, self.entity, FW_NO_ENTITY);
}

#define FIRE_USER(number)                                                                                              \
    static void fire_user##number(fw_self self, const fw_signal *signal) {                                             \
        fw_fire_output(self, &record_of(self)->on_user[(number)-1], signal->activator, FW_NO_VALUE);                   \
    }
FIRE_USER(1)
FIRE_USER(2)
FIRE_USER(3)
FIRE_USER(4)

static const fw_field common_fields[] = {
    FW_STRING(record, common.classname, .key = "classname", .changed = classname_changed, .help = "Its class"),
    FW_STRING(record, common.name, .key = "targetname", .changed = name_changed,
              .help = "The name that outputs find it by"),
    FW_VEC3(record, common.pose.origin, .key = "origin", .changed = pose_changed, .help = "Its place in the world"),
    FW_ANGLES(record, common.pose.angles, .key = "angles", .changed = pose_changed, .help = "Pitch, yaw and roll"),
    FW_STRING(record, common.model, .key = "model", .changed = model_changed,
              .help = "A model file, or `*N` for a brush model"),
    FW_FLOAT(record, common.model_scale, .key = "modelscale", .initial = 1, .changed = scale_changed,
             .help = "A factor on the size of its model file"),
    FW_INT(record, common.spawnflags, .key = "spawnflags", .help = "The sum of its class's flags"),
    FW_STRING(record, common.parent_name, .key = "parentname", .changed = parent_name_changed,
              .help = "The entity that it moves with"),
    FW_STRING(record, common.target, .key = "target", .help = "Another entity, for its class to use"),
    FW_INT(record, common.health, .key = "health", .help = "For classes that take damage"),
    FW_FLOAT(record, common.speed, .key = "speed", .help = "For classes that move"),
    FW_INT(record, common.team, .key = "TeamNum", .input = "SetTeam", .help = "Its team, for filters"),
    FW_STRING(record, common.damage_filter, .key = "damagefilter", .input = "SetDamageFilter",
              .help = "A filter that damage must pass"),
    FW_INT(record, common.render_mode, .key = "rendermode", .changed = look_changed,
           .help = "0 opaque, 10 not drawn; any other uses `renderamt`"),
    FW_COLOR(record, common.color, .key = "rendercolor", .initial_text = "255 255 255", .input = "Color",
             .changed = look_changed, .help = "Tint"),
    FW_INT(record, alpha, .key = "renderamt", .initial = 255, .input = "Alpha", .changed = look_changed,
           .help = "Opacity, 0 to 255"),
    FW_ENTITY(record, common.parent, .key = "parent", .flags = FW_READ_ONLY, .help = "What it is attached to now"),
    FW_BOOL(record, common.visible, .key = "visible", .flags = FW_READ_ONLY, .help = "Whether its model is drawn"),
    FW_BOOL(record, common.moving, .key = "moving", .flags = FW_READ_ONLY,
            .help = "Whether it is on its way somewhere"),
    FW_INPUT("Kill", FW_TYPE_NONE, kill, .help = "Removes it at the end of the tick"),
    FW_INPUT("KillHierarchy", FW_TYPE_NONE, kill_hierarchy, .help = "Removes its children too"),
    FW_INPUT("AddOutput", FW_TYPE_STRING, add_output,
             .help = "`KEY VALUE` sets a key or adds a connection; colons stand for commas"),
    FW_INPUT("Use", FW_TYPE_ANY, use, .help = "As a player's use key"),
    FW_INPUT("SetParent", FW_TYPE_STRING, set_parent, .help = "Attaches it where it stands"),
    FW_INPUT("ClearParent", FW_TYPE_NONE, clear_parent, .help = "Lets it go"),
    FW_INPUT("FireUser1", FW_TYPE_NONE, fire_user1, .help = "Fires OnUser1, keeping the activator"),
    FW_INPUT("FireUser2", FW_TYPE_NONE, fire_user2, .help = "Fires OnUser2"),
    FW_INPUT("FireUser3", FW_TYPE_NONE, fire_user3, .help = "Fires OnUser3"),
    FW_INPUT("FireUser4", FW_TYPE_NONE, fire_user4, .help = "Fires OnUser4"),
    FW_OUTPUT(record, on_user[0], "OnUser1", .help = "On FireUser1"),
    FW_OUTPUT(record, on_user[1], "OnUser2", .help = "On FireUser2"),
    FW_OUTPUT(record, on_user[2], "OnUser3", .help = "On FireUser3"),
    FW_OUTPUT(record, on_user[3], "OnUser4", .help = "On FireUser4"),
    // Hammer writes these on most classes.
    FW_UNUSED_KEY("id"),
    FW_UNUSED_KEY("hammerid"),
    FW_UNUSED_KEY("globalname"),
    FW_UNUSED_KEY("renderfx"),
    FW_UNUSED_KEY("effects"),
    FW_UNUSED_KEY("EFlags"),
    FW_UNUSED_KEY("viewhideflags"),
    FW_UNUSED_KEY("disableshadows"),
    FW_UNUSED_KEY("disablereceiveshadows"),
    FW_UNUSED_KEY("vrad_brush_cast_shadows"),
    FW_UNUSED_KEY("mindxlevel"),
    FW_UNUSED_KEY("maxdxlevel"),
    FW_UNUSED_KEY("fademindist"),
    FW_UNUSED_KEY("fademaxdist"),
    FW_UNUSED_KEY("fadescale"),
};

const fw_field *fw_common_fields(int *count) {
    *count = (int)FW_COUNT(common_fields);
    return common_fields;
}
