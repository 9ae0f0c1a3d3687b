// Rewrites OBJ and MTL text as the statements that the engine uses, in one plain spelling.
#include "base/text.h"
#include "formats/model_reading.h"

enum {
    CORNER_LIMIT = 1024,
    NAME_LIMIT = 255,
    LIBRARY_LIMIT = 16,
};

typedef struct rewriting {
    fw_string out;
    uint32_t counts[3]; // Of places, texture coordinates and normals
    uint32_t corners, parts, libraries, materials;
} rewriting;

// NULL, or what is wrong.
typedef const char *statement_reader(rewriting *run, const char *word, char *rest);

static char *cut_word(char **text) {
    char *word = *text + (fw_skip_space(*text) - *text), *end = word;
    while (*end && !fw_is_space(*end)) {
        end++;
    }
    *text = *end ? end + 1 : end;
    *end = 0;
    return word;
}

// Those after the `least` are zero if they are left out.
static const char *copy_numbers(rewriting *run, const char *word, char *rest, int least, int count) {
    fw_string_format(&run->out, "%s", word);
    for (int i = 0; i < count; i++) {
        const char *text = cut_word(&rest);
        double value = 0;
        if ((*text || i < least) && !(fw_parse_number(text, &value) && fabs(value) < 1e9)) {
            return "expected a number";
        }
        // In millionths, so that no locale has a say.
        long long millionths = llround(fabs(value) * 1e6);
        fw_string_format(&run->out, " %s%lld.%06lld", value < 0 ? "-" : "", millionths / 1000000, millionths % 1000000);
    }
    fw_string_append(&run->out, "\n", 1);
    return NULL;
}

static const char *copy_name(rewriting *run, const char *word, char *rest) {
    rest += fw_skip_space(rest) - rest;
    if (strlen(rest) > NAME_LIMIT) {
        return "a name is over 255 bytes";
    }
    // A backslash at the end would join the next line on.
    for (char *at = rest; *at; at++) {
        *at = (char)(*at == '\\' ? '/' : (uint8_t)*at < ' ' ? ' ' : *at);
    }
    fw_string_format(&run->out, "%s %s\n", word, *rest ? rest : "unnamed");
    return NULL;
}

// Makes each index count from the start. Those that are left out are zero.
static bool read_corner(const rewriting *run, const char *text, int64_t indices[3]) {
    for (int i = 0; i < 3; i++) {
        bool from_end = *text == '-';
        const char *start = text += from_end;
        int64_t index = 0;
        for (; fw_is_digit(*text) && index <= INT32_MAX; text++) {
            index = index * 10 + (*text - '0');
        }
        indices[i] = from_end ? run->counts[i] + 1 - index : index;
        if (text > start ? index < 1 || index > run->counts[i] : from_end || i == 0) {
            return false;
        }
        text += *text == '/' && i < 2;
    }
    return !*text;
}

static const char *copy_face(rewriting *run, char *rest) {
    int64_t corners[CORNER_LIMIT][3];
    uint32_t count = 0;
    bool has_uvs = true, has_normals = true;
    for (const char *text; *(text = cut_word(&rest)); count++) {
        if (count == CORNER_LIMIT) {
            return "a face has over 1024 corners";
        }
        if (!read_corner(run, text, corners[count])) {
            return "a face names a vertex that does not come before it";
        }
        has_uvs &= corners[count][1] != 0;
        has_normals &= corners[count][2] != 0;
    }
    if (count < 3) {
        return "a face has fewer than three corners";
    }
    fw_string_append(&run->out, "f", 1);
    // Every corner gets all three, so that a mesh may mix faces of each kind. The first of each list is a zero.
    for (uint32_t i = 0; i < count; i++) {
        fw_string_format(&run->out, " %d/%d/%d", (int)corners[i][0], has_uvs ? (int)corners[i][1] + 1 : 1,
                         has_normals ? (int)corners[i][2] + 1 : 1);
    }
    fw_string_append(&run->out, "\n", 1);
    run->corners += count;
    return run->corners <= FW_MODEL_VERTEX_LIMIT ? NULL : "the faces have over 2097152 corners";
}

static const char *read_obj_statement(rewriting *run, const char *word, char *rest) {
    static const char *const lists[] = {"v", "vt", "vn"};
    for (int i = 0; i < 3; i++) {
        if (fw_name_equal(word, lists[i])) {
            return ++run->counts[i] > FW_MODEL_VERTEX_LIMIT
                       ? "there are over 2097152 vertices"
                       : copy_numbers(run, lists[i], rest, i == 1 ? 1 : 3, i == 1 ? 2 : 3);
        }
    }
    if (fw_name_equal(word, "f")) {
        rest[strcspn(rest, "#")] = 0;
        return copy_face(run, rest);
    }
    if (fw_name_equal(word, "mtllib")) {
        return ++run->libraries > LIBRARY_LIMIT ? "there are over 16 libraries" : copy_name(run, "mtllib", rest);
    }
    bool is_material = fw_name_equal(word, "usemtl");
    if (is_material || fw_name_equal(word, "o") || fw_name_equal(word, "g")) {
        return ++run->parts > FW_MODEL_PART_LIMIT ? "there are over 16384 objects, groups and changes of material"
                                                  : copy_name(run, is_material ? "usemtl" : "g", rest);
    }
    return NULL;
}

// Options such as "-s 1 1 1" come before an image's name.
static char *skip_options(char *text) {
    double number = 0;
    for (bool in_option = false;; in_option = true) {
        text += fw_skip_space(text) - text;
        char word[32];
        size_t length = strcspn(text, " \t");
        fw_format(word, sizeof word, "%.*s", (int)length, text);
        bool is_value = fw_parse_number(word, &number) || fw_name_equal(word, "on") || fw_name_equal(word, "off");
        if (!text[length] || !(*text == '-' || (in_option && is_value))) {
            return text;
        }
        text += length;
    }
}

static const char *read_mtl_statement(rewriting *run, const char *word, char *rest) {
    if (fw_name_equal(word, "newmtl")) {
        const char *fault = ++run->materials > FW_MODEL_MATERIAL_LIMIT ? "there are over 1024 materials"
                                                                       : copy_name(run, "newmtl", rest);
        fw_string_format(&run->out, "Kd 1 1 1\n");
        return fault;
    }
    if (run->materials == 0) {
        return NULL;
    }
    if (fw_name_equal(word, "Kd")) {
        return copy_numbers(run, "Kd", rest, 3, 3);
    }
    if (fw_name_equal(word, "d")) {
        return copy_numbers(run, "d", skip_options(rest), 1, 1);
    }
    if (fw_name_equal(word, "map_Kd") || fw_name_equal(word, "map_d")) {
        char *name = skip_options(rest);
        return *name && *name != '-' ? copy_name(run, fw_name_equal(word, "map_d") ? "map_d" : "map_Kd", name)
                                     : "expected an image's name";
    }
    return NULL;
}

// Ends the line, with those that backslashes join to it, and gives the start of the next.
static char *cut_line(char *line, uint32_t *line_number) {
    for (char *end = line;; ++*line_number) {
        end += strcspn(end, "\r\n");
        char *next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != 0);
        if (end == line || end[-1] != '\\' || !*next) {
            while (end > line && fw_is_space(end[-1])) {
                end--;
            }
            *end = 0;
            return next;
        }
        memset(end - 1, ' ', (size_t)(next - end + 1));
    }
}

static bool rewrite(fw_bytes *file, const char *start, statement_reader *read, fw_error *error) {
    rewriting run = {0};
    fw_string_format(&run.out, "%s", start);
    uint32_t line_number = 1;
    for (char *line = (char *)file->data; *line; line_number++) {
        char *next = cut_line(line, &line_number);
        const char *word = cut_word(&line);
        const char *fault = read(&run, word, line);
        if (fault) {
            fw_array_free(&run.out);
            return fw_fail(error, "%u: %s", line_number, fault);
        }
        line = next;
    }
    fw_string_format(&run.out, "\n\n");
    fw_free(file->data);
    *file = (fw_bytes){(uint8_t *)run.out.items, run.out.count};
    return read != read_obj_statement || run.corners > 0 || fw_fail(error, "%u: it has no faces", line_number - 1);
}

bool fw_prepare_obj(fw_bytes *file, fw_error *error) {
    return rewrite(file, "vt 0 0\nvn 0 0 0\n", read_obj_statement, error);
}

bool fw_prepare_mtl(fw_bytes *file, fw_error *error) {
    // Assimp fails on a file of under eight bytes.
    return rewrite(file, "# Materials\n", read_mtl_statement, error);
}
