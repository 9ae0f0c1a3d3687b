#include "ui/hud_painter.h"

#include <epoxy/gl.h>

#include "render/offset.h"
#include "ui/painter.h"

// Each quad is an instance. Shapes get a pixel more all round, for their soft edge.
static const char vertex_source[] =
    "#version 330 core\n"
    "layout(location = 0) in vec4 box;\n"
    "layout(location = 1) in vec4 shape_in;\n"
    "layout(location = 2) in vec3 turn_and_kind;\n"
    "layout(location = 3) in vec4 color;\n"
    "layout(location = 4) in vec4 end_color;\n"
    "uniform vec2 size;\n"
    "out vec2 place;\n"
    "out vec4 tint;\n"
    "flat out vec4 shape;\n"
    "flat out vec3 half_and_kind;\n"
    "void main() {\n"
    "    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1), axis = turn_and_kind.xy;\n"
    "    bool is_crisp = turn_and_kind.z == 1 || (turn_and_kind.z == 0 && shape_in.x == 0);\n"
    "    place = (2 * corner - 1) * (box.zw + (is_crisp ? 0.0 : 1.0));\n"
    "    tint = mix(vec4(color.rgb, 1) * color.a, vec4(end_color.rgb, 1) * end_color.a, corner.x);\n"
    "    shape = shape_in;\n"
    "    half_and_kind = vec3(box.zw, turn_and_kind.z);\n"
    "    vec2 pixel = box.xy + place.x * axis + place.y * vec2(-axis.y, axis.x);\n"
    "    gl_Position = vec4((pixel / size - 0.5) * vec2(2, -2), 0, 1);\n"
    "}\n";

static const char fragment_source[] =
    "#version 330 core\n"
    "uniform sampler2D atlas;\n"
    "in vec2 place;\n"
    "in vec4 tint;\n"
    "flat in vec4 shape;\n"
    "flat in vec3 half_and_kind;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    if (half_and_kind.z == 1) {\n"
    "        vec2 texel = clamp((place / half_and_kind.xy + 1) / 2 * shape.zw, vec2(0.5), shape.zw - 0.5);\n"
    "        pixel = tint * textureLod(atlas, (shape.xy + texel) / vec2(textureSize(atlas, 0)), 0);\n"
    "        return;\n"
    "    }\n"
    "    float outside;\n"
    "    if (half_and_kind.z == 0) {\n"
    "        vec2 beyond = abs(place) - half_and_kind.xy + shape.x;\n"
    "        outside = length(max(beyond, 0)) + min(max(beyond.x, beyond.y), 0) - shape.x;\n"
    "    } else {\n"
    "        vec2 point = vec2(place.x, abs(place.y));\n"
    "        bool is_past_end = shape.z * point.y > shape.w * point.x;\n"
    "        outside = (is_past_end ? distance(point, shape.x * shape.zw) : abs(length(point) - shape.x)) - shape.y;\n"
    "    }\n"
    "    pixel = tint * clamp(0.5 - outside, 0, 1);\n"
    "}\n";

_Static_assert(FW_QUAD_BOX == 0 && FW_QUAD_PICTURE == 1, "the shaders have these as numbers");

static void start(fw_hud_painter *painter) {
    static const struct {
        GLint count;
        GLenum type;
        size_t offset;
    } attributes[] = {
        {4, GL_FLOAT, offsetof(fw_quad, x)},
        {4, GL_FLOAT, offsetof(fw_quad, shape)},
        {3, GL_FLOAT, offsetof(fw_quad, cosine)},
        {4, GL_UNSIGNED_BYTE, offsetof(fw_quad, color)},
        {4, GL_UNSIGNED_BYTE, offsetof(fw_quad, end_color)},
    };
    painter->program = fw_link_ui_program(vertex_source, fragment_source);
    painter->size_location = glGetUniformLocation(painter->program, "size");
    glGenVertexArrays(1, &painter->vertex_array);
    glGenBuffers(1, &painter->quads);
    glBindVertexArray(painter->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, painter->quads);
    for (GLuint i = 0; i < FW_COUNT(attributes); i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribDivisor(i, 1);
        glVertexAttribPointer(i, attributes[i].count, attributes[i].type, attributes[i].type != GL_FLOAT,
                              sizeof(fw_quad), fw_buffer_offset(attributes[i].offset));
    }
    glGenTextures(1, &painter->atlas);
    glBindTexture(GL_TEXTURE_2D, painter->atlas);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

static void update_atlas(fw_hud_painter *painter, const fw_hud_list *list) {
    glBindTexture(GL_TEXTURE_2D, painter->atlas);
    if (painter->atlas_height != list->atlas_height) {
        painter->atlas_height = list->atlas_height;
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, FW_HUD_ATLAS_WIDTH, list->atlas_height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     list->atlas);
    } else if (list->changed_bottom > list->changed_top) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, list->changed_top, FW_HUD_ATLAS_WIDTH,
                        list->changed_bottom - list->changed_top, GL_RGBA, GL_UNSIGNED_BYTE,
                        list->atlas + (size_t)list->changed_top * FW_HUD_ATLAS_WIDTH);
    }
}

static void draw_quads(const fw_quad *quads, uint32_t count, GLenum source_factor) {
    if (count) {
        glBlendFuncSeparate(source_factor, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *quads), quads, GL_STREAM_DRAW);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
    }
}

void fw_hud_painter_draw(fw_hud_painter *painter, const fw_hud_list *list, int width, int height) {
    if (!list->count) {
        return;
    }
    glActiveTexture(GL_TEXTURE0);
    glBindSampler(0, 0);
    if (!painter->program) {
        start(painter);
    }
    update_atlas(painter, list);
    if (painter->is_hidden) {
        return;
    }
    glViewport(0, 0, width, height);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glUseProgram(painter->program);
    glUniform2f(painter->size_location, (float)list->width, (float)list->height);
    glBindVertexArray(painter->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, painter->quads);
    uint32_t multiplying = list->first_multiplies;
    draw_quads(list->quads, multiplying, GL_DST_COLOR);
    draw_quads(list->quads + multiplying, list->count - multiplying, GL_ONE);
    glBindVertexArray(0);
    glDisable(GL_BLEND);
}

void fw_hud_painter_free(fw_hud_painter *painter) {
    if (painter->program) {
        glDeleteProgram(painter->program);
        glDeleteVertexArrays(1, &painter->vertex_array);
        glDeleteBuffers(1, &painter->quads);
        glDeleteTextures(1, &painter->atlas);
    }
    *painter = (fw_hud_painter){0};
}
