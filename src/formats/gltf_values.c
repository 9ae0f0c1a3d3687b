// The numbers in a glTF file's buffers.
#include "base/text.h"
#include "formats/gltf.h"

// What is not a digit, such as the backslash before a slash, is passed over.
static fw_bytes decode_base64(const char *text, const char *end) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t worth[256] = {0};
    for (uint8_t i = 0; i < 64; i++) {
        worth[(uint8_t)digits[i]] = i + 1;
    }
    fw_bytes bytes = {fw_alloc(FW_MEM_FILES, (size_t)(end - text)), 0};
    uint32_t bits = 0, bit_count = 0;
    for (; text < end; text++) {
        if (worth[(uint8_t)*text]) {
            bits = (bits & 0xff) << 6 | (worth[(uint8_t)*text] - 1u);
            bit_count += 6;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes.data[bytes.size++] = (uint8_t)(bits >> bit_count);
        }
    }
    return bytes;
}

// NULL if it fails.
static const uint8_t *open_buffer(fw_gltf *file, int64_t index) {
    const fw_json *buffer = item(file, BUFFERS, index), *uri = fw_json_get(buffer, "uri");
    if (!uri) {
        return file->data;
    }
    fw_bytes *bytes = &file->buffers[index];
    size_t size = (size_t)whole_in(buffer, "byteLength", 0);
    char path[FW_VFS_PATH_SIZE];
    if (!bytes->data && uri->length > 5 && memcmp(uri->text, "data:", 5) == 0) {
        *bytes = decode_base64(memchr(uri->text, ',', uri->length), uri->text + uri->length);
    } else if (!bytes->data && fw_path_from_model(file->model->path, fw_gltf_text(file, uri), path) &&
               !fw_vfs_read(file->vfs, path, size + 4096, bytes, file->error)) { // Some exporters pad a file
        *bytes = (fw_bytes){0};
        return NULL;
    }
    if (bytes->size < size) {
        fw_error_set(file->error, "buffers[%d] is missing or cut short", (int)index);
        return NULL;
    }
    return bytes->data;
}

static uint32_t size_of(int64_t type) {
    return type == FW_GLTF_I8 || type == FW_GLTF_U8       ? 1
           : type == FW_GLTF_I16 || type == FW_GLTF_U16   ? 2
           : type == FW_GLTF_U32 || type == FW_GLTF_FLOAT ? 4
                                                          : 0;
}

bool fw_open_gltf_values(fw_gltf *file, const fw_json *reference, const char *shape, fw_gltf_values *values) {
    const fw_json *accessor = item(file, ACCESSORS, whole(reference));
    const fw_json *view = item(file, VIEWS, whole_in(accessor, "bufferView", -1));
    uint32_t parts = *shape == 'S' ? 1 : *shape == 'M' ? 16 : (uint32_t)(shape[3] - '0');
    int64_t type = whole_in(accessor, "componentType", -1), count = whole_in(accessor, "count", -1);
    int64_t size = (int64_t)parts * size_of(type);
    int64_t stride = whole_in(view, "byteStride", size), offset = whole_in(accessor, "byteOffset", 0);
    if (size == 0 || !fw_json_is_text(fw_json_get(accessor, "type"), shape) || fw_json_get(accessor, "sparse") ||
        count < 1 || offset < 0 || stride < size ||
        offset + stride * (count - 1) + size > whole_in(view, "byteLength", 0)) {
        return fw_fail(file->error, "accessors[%d] is sparse, is not of %s, or does not lie in a buffer view",
                       (int)whole(reference), shape);
    }
    const uint8_t *data = open_buffer(file, whole_in(view, "buffer", 0));
    if (!data) {
        return false;
    }
    *values = (fw_gltf_values){data + whole_in(view, "byteOffset", 0) + offset, (uint32_t)count, (uint32_t)stride,
                               (uint32_t)type};
    return true;
}

double fw_gltf_number(const fw_gltf_values *values, uint32_t index, uint32_t part) {
    uint32_t size = size_of(values->type);
    fw_reader reader = fw_reader_of(values->first + (size_t)index * values->stride + (size_t)part * size, size);
    switch (values->type) {
    case FW_GLTF_I8:
        return (int8_t)fw_read_u8(&reader);
    case FW_GLTF_U8:
        return fw_read_u8(&reader);
    case FW_GLTF_I16:
        return (int16_t)fw_read_u16(&reader);
    case FW_GLTF_U16:
        return fw_read_u16(&reader);
    case FW_GLTF_U32:
        return fw_read_u32(&reader);
    default:
        return fw_read_f32(&reader);
    }
}

float fw_gltf_share(const fw_gltf_values *values, uint32_t index, uint32_t part) {
    float number = (float)fw_gltf_number(values, index, part);
    uint32_t type = values->type;
    int full = type == FW_GLTF_I8 ? 127 : type == FW_GLTF_U8 ? 255 : type == FW_GLTF_I16 ? 32767 : 65535;
    return type == FW_GLTF_FLOAT ? number : fw_max(number / (float)full, -1);
}

static char *put_utf8(char *to, uint32_t code) {
    int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *to++ = (char)(more ? 0xff80u >> more | code >> 6 * more : code);
    while (more-- > 0) {
        *to++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    }
    return to;
}

// The parser has seen to it that these are digits.
static uint32_t four_digits(const char *text) {
    uint32_t code = 0;
    for (int i = 0; i < 4; i++) {
        code = code << 4 | ((uint32_t)(fw_is_digit(text[i]) ? text[i] - '0' : fw_lower(text[i]) - 'a' + 10) & 15);
    }
    return code;
}

const char *fw_gltf_text(const fw_gltf *file, const fw_json *value) {
    if (!is_kind(value, FW_JSON_STRING)) {
        return NULL;
    }
    char *text = fw_arena_alloc(&file->model->arena, (size_t)value->length + 1), *to = text;
    for (const char *at = value->text, *end = at + value->length; at < end;) {
        if (*at == '\\' && end - at >= 6 && at[1] == 'u') {
            uint32_t code = four_digits(at + 2);
            at += 6;
            if (code >> 10 == 0x36 && end - at >= 6 && at[0] == '\\' && at[1] == 'u') {
                code = 0x10000 + ((code & 0x3ff) << 10 | (four_digits(at + 2) & 0x3ff));
                at += 6;
            }
            to = put_utf8(to, code);
        } else {
            at += *at == '\\' && end - at >= 2;
            *to++ = *at++;
        }
    }
    return text;
}
