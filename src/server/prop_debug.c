// phys_debug: the hulls, contacts and joints near the local player.
#include "flywheel/debug_draw.h"
#include "server/props.h"

#define REACH 1024.0f

static void draw_hulls(fw_debug_draw *draw, const fw_rigid *body, fw_color color) {
    fw_vec3 origin = fw_rigid_origin(body);
    const fw_form *form = body->desc.form;
    for (uint32_t i = 0; i < form->parts.count; i++) {
        const fw_convex *hull = form->parts.items[i].convex;
        for (uint32_t j = 0; hull && j < hull->edges.count; j++) {
            const uint32_t *ends = hull->edges.items[j].corners;
            fw_debug_line(draw, fw_add(origin, fw_rotate(&body->axes, hull->corners.items[ends[0]])),
                          fw_add(origin, fw_rotate(&body->axes, hull->corners.items[ends[1]])), color, 0);
        }
    }
}

static void draw_prop(fw_debug_draw *draw, const fw_rigid_scene *scene, const fw_rigid *body, bool with_text) {
    const fw_color awake = {80, 255, 80, 255}, asleep = {90, 140, 255, 255}, fixed = {200, 200, 200, 255};
    fw_color color = body->awake_place ? awake : body->is_free ? asleep : fixed;
    draw_hulls(draw, body, color);
    if (with_text) {
        fw_debug_text(draw, body->center, color, 0, "%.4g kg %s", (double)body->desc.mass,
                      fw_surface_kind_name(body->desc.kind));
    }
    for (uint32_t i = 0; i < body->contacts.count; i++) {
        const fw_bullet_contact *contact = &scene->contacts.items[body->contacts.first + i].solved;
        for (uint32_t j = 0; j < contact->count; j++) {
            fw_vec3 point = fw_add(body->center, contact->points[j].arms[0]);
            fw_debug_line(draw, point, fw_add_scaled(point, contact->normal, 8), (fw_color){255, 60, 60, 255}, 0);
        }
    }
    if (body->first_joint) {
        const fw_rigid_joint *joint = &scene->joints.items[body->first_joint];
        fw_vec3 arm = joint->arms[fw_rigid_at(scene, joint->bodies[1]) == body];
        fw_debug_line(draw, body->center, fw_add(body->center, fw_rotate(&body->axes, arm)),
                      (fw_color){255, 220, 0, 255}, 0);
    }
}

void fw_draw_props(fw_props *props) {
    fw_server *server = props->server;
    int detail = fw_convar_int(server->props_debug);
    if (detail == 0 || !server->local_player) {
        return;
    }
    fw_vec3 eye = fw_player_eye(&server->local_player->shared);
    fw_find_in_tree(&props->scene->tree, fw_bounds_expand((fw_bounds){eye, eye}, REACH), &props->found);
    for (uint32_t i = 0; i < props->found.count; i++) {
        const fw_rigid *body = fw_rigid_at(props->scene, props->found.items[i]);
        if (body->desc.mass > 0) {
            draw_prop(&server->debug, props->scene, body, detail > 1);
        } else if (detail > 2 && body->desc.group != FW_GROUP_PLAYER) {
            draw_hulls(&server->debug, body, (fw_color){255, 150, 40, 255});
        }
    }
}
