// Joints between physics objects: phys_constraint, phys_ballsocket and phys_hinge.
#include "classes/shorthand.h"
#include "classes/stock.h"

// Source's limits are the pounds that a joint can hold up, and pounds at an inch. This is their weight at the usual
// gravity.
#define POUND (0.45359237f * 800)

enum {
    NO_COLLISION = 1,
    STARTS_OFF = 4,
};

typedef struct constraint {
    const char *ends[2];
    float force_limit, torque_limit;
    int kind;
    bool is_on;
    fw_output on_break;

    fw_vec3 axis_point;
    float friction, least_angle, most_angle;
} constraint;

// A blank name is the world, and a wrong one is nothing.
static bool find_end(fw_self self, const char *name, fw_entity *end) {
    *end = *name ? fw_find(self.world, name, &(fw_signal){.caller = self.entity}) : FW_WORLD_ENTITY;
    if (fw_entity_is_none(*end)) {
        fw_warn_once(self, "nothing is named '%s'", name);
    }
    return !fw_entity_is_none(*end);
}

static void join(fw_self self) {
    constraint *joint = self.data;
    fw_pose pose = common_of(self)->pose;
    fw_vec3 axis = fw_sub(joint->axis_point, pose.origin);
    bool has_axis = !fw_vec3_is_zero(joint->axis_point) && !fw_vec3_is_zero(axis);
    fw_constraint_desc desc = {
        .kind = (fw_constraint_kind)joint->kind,
        .point = pose.origin,
        .axis = has_axis ? axis : fw_angles_to_axes(pose.angles).up,
        .least_angle = joint->least_angle,
        .most_angle = joint->most_angle,
        .friction = joint->friction * POUND,
        .force_limit = joint->force_limit * POUND,
        .torque_limit = joint->torque_limit * POUND,
        .no_collision = has_flag(self, NO_COLLISION),
    };
    if (!find_end(self, joint->ends[0], &desc.entities[0]) || !find_end(self, joint->ends[1], &desc.entities[1])) {
        return;
    }
    // Mappers put a weld's entity anywhere, and a joint far from its body is a weak one.
    for (int end = 0; end < 2 && desc.kind == FW_CONSTRAINT_FIXED; end++) {
        fw_physics_state body = fw_physics_of(self.world, desc.entities[end]);
        desc.point = body.mass > 0 ? body.center : desc.point;
    }
    joint->is_on = fw_set_constraint(self.world, self.entity, &desc);
    if (!joint->is_on) {
        fw_warn_once(self, "it needs a physics object at one end, and the world or another solid at the other");
    }
}

static void activate(fw_self self) {
    if (!has_flag(self, STARTS_OFF)) {
        join(self);
    }
}

static void turn_on(fw_self self, const fw_signal *signal) {
    (void)signal;
    if (!((constraint *)self.data)->is_on && !common_of(self)->removed) {
        join(self);
    }
}

static void turn_off(fw_self self, const fw_signal *signal) {
    (void)signal;
    ((constraint *)self.data)->is_on = false;
    fw_remove_constraint(self.world, self.entity);
}

static void break_now(fw_self self, const fw_signal *signal) {
    if (!common_of(self)->removed) {
        turn_off(self, signal);
        fw_fire_output(self, &((constraint *)self.data)->on_break, signal->activator, FW_NO_VALUE);
        fw_remove(self.world, self.entity);
    }
}

static void broke(fw_self self) {
    break_now(self, &(fw_signal){.activator = self.entity});
}

static void spawn_ball(fw_self self) {
    ((constraint *)self.data)->kind = FW_CONSTRAINT_BALL;
}

static void spawn_hinge(fw_self self) {
    ((constraint *)self.data)->kind = FW_CONSTRAINT_HINGE;
}

static void set_turning(fw_self self, const fw_signal *signal) {
    const constraint *joint = self.data;
    fw_pose pose = common_of(self)->pose;
    fw_vec3 axis = fw_normalize(fw_sub(joint->axis_point, pose.origin));
    axis = fw_vec3_is_zero(joint->axis_point) || fw_vec3_is_zero(axis) ? fw_angles_to_axes(pose.angles).up : axis;
    for (int end = 0; end < 2; end++) {
        fw_entity entity = fw_find(self.world, joint->ends[end], NULL);
        fw_physics_state body = fw_physics_of(self.world, entity);
        if (*joint->ends[end] && body.mass > 0 && !body.frozen) {
            fw_vec3 spin = fw_scale(axis, signal->value.number);
            fw_vec3 velocity = fw_cross(fw_scale(spin, (float)(FW_PI / 180)), fw_sub(body.center, pose.origin));
            fw_set_physics_velocity(self.world, entity, &velocity, &spin);
            return;
        }
    }
}

static const fw_field base_fields[] = {
    FW_STRING(constraint, ends[0], .key = "attach1", .help = "One end; blank is the world"),
    FW_STRING(constraint, ends[1], .key = "attach2", .help = "The other"),
    FW_FLOAT(constraint, force_limit, .key = "forcelimit",
             .help = "It breaks under the weight of so many pounds; 0 is never"),
    FW_FLOAT(constraint, torque_limit, .key = "torquelimit",
             .help = "And under so many pounds an inch away; 0 is never"),
    FW_INT(constraint, kind, .flags = FW_READ_ONLY),
    FW_BOOL(constraint, is_on, .flags = FW_READ_ONLY, .help = "Whether it has joined its ends"),
    FW_SPAWNFLAG(NO_COLLISION, "The two pass through each other while it holds"),
    FW_SPAWNFLAG(STARTS_OFF, "Starts off"),
    FW_INPUT("TurnOn", FW_TYPE_NONE, turn_on, .help = "Joins the two as they lie then"),
    FW_INPUT("TurnOff", FW_TYPE_NONE, turn_off, .help = "Lets them go"),
    FW_INPUT("Break", FW_TYPE_NONE, break_now, .help = "Breaks it"),
    FW_OUTPUT(constraint, on_break, "OnBreak", .help = "It broke, and is removed"),
    FW_UNUSED_KEY("constraintsystem"),
    FW_UNUSED_KEY("breaksound"),
    FW_UNUSED_KEY("teleportfollowdistance"),
};

static const fw_field hinge_fields[] = {
    FW_VEC3(constraint, axis_point, .key = "hingeaxis",
            .help = "A second point on its axis; without one, the axis is its own up"),
    FW_FLOAT(constraint, friction, .key = "hingefriction",
             .help = "The torque that it resists with, in pounds an inch away"),
    FW_FLOAT(constraint, least_angle, .key = "min_rotation",
             .help = "How far `attach1` may turn back, from -180 degrees"),
    FW_FLOAT(constraint, most_angle, .key = "max_rotation",
             .help = "And on, anticlockwise, up to 180. If they are equal it turns freely"),
    FW_INPUT("SetAngularVelocity", FW_TYPE_FLOAT, set_turning,
             .help = "Sets its first free end turning, in degrees a second"),
    FW_UNUSED_KEY("SystemLoadScale"),
    FW_UNUSED_KEY("minSoundThreshold"),
    FW_UNUSED_KEY("maxSoundThreshold"),
    FW_UNUSED_KEY("slidesoundfwd"),
    FW_UNUSED_KEY("slidesoundback"),
    FW_UNUSED_KEY("reversalsoundthresholdSmall"),
    FW_UNUSED_KEY("reversalsoundthresholdMedium"),
    FW_UNUSED_KEY("reversalsoundthresholdLarge"),
    FW_UNUSED_KEY("reversalsoundSmall"),
    FW_UNUSED_KEY("reversalsoundMedium"),
    FW_UNUSED_KEY("reversalsoundLarge"),
};

static const fw_class classes[] = {
    {
        .name = "constraint_base",
        .help =
            "What joints share. One end is a physics object; the other is one too, or any solid entity, or the world.",
        .size = sizeof(constraint),
        FW_FIELDS(base_fields),
        .flags = FW_CLASS_ABSTRACT,
        .activate = activate,
        .constraint_broke = broke,
    },
    {.name = "phys_constraint", .base = "constraint_base", .help = "Holds two things rigidly together."},
    {.name = "phys_ballsocket",
     .base = "constraint_base",
     .help = "Lets two things turn any way about its origin.",
     .spawn = spawn_ball},
    {
        .name = "phys_hinge",
        .base = "constraint_base",
        .help = "Lets two things turn about an axis through its origin.",
        FW_FIELDS(hinge_fields),
        .spawn = spawn_hinge,
    },
};

void fw_register_constraints(fw_registry *registry) {
    REGISTER_ALL(registry, classes);
}
