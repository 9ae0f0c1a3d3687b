#include "ui/painter.h"

#include <epoxy/gl.h>

#include "base/memory.h"
#include "flywheel/log.h"
#include "render/offset.h"

struct fw_ui_painter {
    GLuint program, vertex_array, vertices, indices, font;
    GLint size_location;
    int height;
};

static const char vertex_source[] = "#version 330 core\n"
                                    "layout(location = 0) in vec4 place;\n"
                                    "layout(location = 1) in vec4 color;\n"
                                    "uniform vec2 size;\n"
                                    "out vec2 uv;\n"
                                    "out vec4 tint;\n"
                                    "void main() {\n"
                                    "    uv = place.zw;\n"
                                    "    tint = color;\n"
                                    "    gl_Position = vec4((place.xy / size - 0.5) * vec2(2, -2), 0, 1);\n"
                                    "}\n";

static const char fragment_source[] = "#version 330 core\n"
                                      "uniform sampler2D font;\n"
                                      "in vec2 uv;\n"
                                      "in vec4 tint;\n"
                                      "out vec4 pixel;\n"
                                      "void main() {\n"
                                      "    pixel = vec4(tint.rgb, tint.a * texture(font, uv).r);\n"
                                      "}\n";

static void attach_shader(GLuint program, GLenum type, const char *source) {
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

uint32_t fw_link_ui_program(const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char message[1024] = "";
        glGetProgramInfoLog(program, sizeof message, NULL, message);
        fw_log(FW_LOG_ERROR, "The driver refuses the UI's shader: %s", message);
    }
    return program;
}

static GLuint upload_font(fw_gui *gui) {
    int width, height;
    const uint8_t *pixels = fw_gui_font_pixels(gui, &width, &height);
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, width, height, 0, GL_RED, GL_UNSIGNED_BYTE, pixels);
    return texture;
}

fw_ui_painter *fw_ui_painter_create(fw_gui *gui) {
    fw_ui_painter *painter = FW_NEW(FW_MEM_UI, fw_ui_painter);
    painter->program = fw_link_ui_program(vertex_source, fragment_source);
    painter->size_location = glGetUniformLocation(painter->program, "size");
    painter->font = upload_font(gui);
    glGenVertexArrays(1, &painter->vertex_array);
    glGenBuffers(1, &painter->vertices);
    glGenBuffers(1, &painter->indices);
    glBindVertexArray(painter->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, painter->vertices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, painter->indices);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(fw_gui_vertex), NULL);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(fw_gui_vertex),
                          fw_buffer_offset(offsetof(fw_gui_vertex, color)));
    return painter;
}

void fw_ui_painter_destroy(fw_ui_painter *painter) {
    if (!painter) {
        return;
    }
    glDeleteProgram(painter->program);
    glDeleteVertexArrays(1, &painter->vertex_array);
    glDeleteBuffers(1, &painter->vertices);
    glDeleteBuffers(1, &painter->indices);
    glDeleteTextures(1, &painter->font);
    fw_free(painter);
}

static void load(void *user, const fw_gui_vertex *vertices, int vertex_count, const uint16_t *indices,
                 int index_count) {
    (void)user;
    glBufferData(GL_ARRAY_BUFFER, vertex_count * (GLsizeiptr)sizeof *vertices, vertices, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, index_count * (GLsizeiptr)sizeof *indices, indices, GL_STREAM_DRAW);
}

static void draw(void *user, fw_rect clip, uint32_t first_vertex, uint32_t first_index, uint32_t index_count) {
    const fw_ui_painter *painter = user;
    if (clip.width > 0 && clip.height > 0) {
        glScissor((int)clip.x, painter->height - (int)(clip.y + clip.height), (int)clip.width, (int)clip.height);
        glDrawElementsBaseVertex(GL_TRIANGLES, (GLsizei)index_count, GL_UNSIGNED_SHORT,
                                 fw_buffer_offset(first_index * sizeof(uint16_t)), (GLint)first_vertex);
    }
}

void fw_ui_painter_draw(fw_ui_painter *painter, int width, int height) {
    painter->height = height;
    glViewport(0, 0, width, height);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glUseProgram(painter->program);
    glUniform2f(painter->size_location, (float)width, (float)height);
    glActiveTexture(GL_TEXTURE0);
    glBindSampler(0, 0);
    glBindTexture(GL_TEXTURE_2D, painter->font);
    glBindVertexArray(painter->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, painter->vertices);
    fw_gui_paint(&(fw_gui_painter){.user = painter, .load = load, .draw = draw});
    glBindVertexArray(0);
    glDisable(GL_BLEND);
    glDisable(GL_SCISSOR_TEST);
}
