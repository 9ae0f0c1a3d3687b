#include "client/demo_file.h"

#include "base/hash.h"
#include "base/text.h"

static const char magic[8] = "FWDEMO\r\n";

enum {
    CHUNK_LIMIT = 1 << 22,
};
#define TIME_LIMIT (INT64_C(1) << 48)

void fw_add_bytes(fw_buffer_of_bytes *out, const void *data, size_t size) {
    if (size > 0) {
        fw_array_reserve(out, FW_MEM_CLIENT, out->count + size);
        memcpy(out->items + out->count, data, size);
        out->count += (uint32_t)size;
    }
}

static void add_number(fw_buffer_of_bytes *out, uint64_t number, int size) {
    for (int i = 0; i < size; i++) {
        fw_array_push(out, FW_MEM_CLIENT, (uint8_t)(number >> 8 * i));
    }
}

static uint64_t read_u64(fw_reader *reader) {
    uint64_t low = fw_read_u32(reader);
    return low | (uint64_t)fw_read_u32(reader) << 32;
}

void fw_add_demo_header(fw_buffer_of_bytes *out) {
    fw_add_bytes(out, magic, sizeof magic);
    add_number(out, FW_DEMO_VERSION, 4);
}

void fw_add_chunk(fw_buffer_of_bytes *out, fw_chunk_kind kind, int64_t time, const fw_buffer_of_bytes *body) {
    uint32_t start = out->count;
    add_number(out, kind, 1);
    add_number(out, body->count, 4);
    add_number(out, (uint64_t)time, 8);
    fw_add_bytes(out, body->items, body->count);
    add_number(out, fw_hash_file(FW_HASH_START, out->items + start, out->count - start), 8);
}

void fw_add_demo_map(fw_buffer_of_bytes *out, const fw_demo_map *map) {
    add_number(out, map->checksum, 8);
    add_number(out, strlen(map->name), 2);
    fw_add_bytes(out, map->name, strlen(map->name));
    fw_add_bytes(out, map->world.data, map->world.size);
}

void fw_add_record(fw_buffer_of_bytes *out, fw_record_kind kind, const void *data, size_t size) {
    add_number(out, kind, 1);
    size_t rest = size;
    for (; rest >= 128; rest >>= 7) {
        add_number(out, rest | 128, 1);
    }
    add_number(out, rest, 1);
    fw_add_bytes(out, data, size);
}

int fw_read_record(fw_reader *records, fw_reader *record) {
    int kind = fw_read_u8(records);
    uint64_t size = 0;
    uint8_t part = 128;
    for (int shift = 0; part >= 128 && shift < 35; shift += 7) {
        part = fw_read_u8(records);
        size |= (uint64_t)(part & 127) << shift;
    }
    const uint8_t *data = fw_read_span(records, size);
    *record = records->overrun || part >= 128 ? (fw_reader){.overrun = true} : fw_reader_of(data, size);
    return kind;
}

bool fw_is_harmless_name(const char *name) {
    char printable[FW_DEMO_MAP_NAME_SIZE];
    fw_copy_text(printable, sizeof printable, name);
    fw_make_printable(printable);
    if (strcmp(printable, name) != 0 || strpbrk(name, "\t\n\\:")) {
        return false;
    }
    for (const char *part = name;; part++) {
        size_t length = strcspn(part, "/");
        if (strspn(part, ".") >= length) {
            return false;
        }
        part += length;
        if (!*part) {
            return true;
        }
    }
}

bool fw_read_demo_map(fw_reader body, fw_demo_map *map, fw_error *error) {
    *map = (fw_demo_map){.checksum = read_u64(&body)};
    size_t length = fw_read_u16(&body);
    const uint8_t *name = fw_read_span(&body, length);
    if (body.overrun || length >= sizeof map->name) {
        return fw_fail(error, "its map's name is cut or too long");
    }
    memcpy(map->name, name, length);
    if (strlen(map->name) != length || !fw_is_harmless_name(map->name)) {
        return fw_fail(error, "its map's name is not that of a file in maps/");
    }
    map->world = fw_reader_slice(&body, body.position, fw_reader_left(&body));
    return true;
}

// Gives the flaw that it stopped at, or NULL at the demo's end.
static const char *list_chunks(fw_demo_file *file, fw_reader *in) {
    fw_demo_chunk chunk = {0};
    for (bool has_keyframe = false;;) {
        size_t start = file->flaw_offset = in->position;
        int kind = fw_read_u8(in);
        chunk.size = fw_read_u32(in);
        uint64_t time = read_u64(in);
        chunk.offset = (uint32_t)in->position;
        fw_read_span(in, chunk.size);
        size_t size = in->position - start;
        uint64_t check = read_u64(in);
        if (in->overrun) {
            return "cut short";
        }
        if (check != fw_hash_file(FW_HASH_START, in->data + start, size) || time > TIME_LIMIT ||
            (int64_t)time < chunk.time) {
            return "damaged";
        }
        chunk.time = (int64_t)time;
        chunk.is_keyframe = kind == FW_CHUNK_KEYFRAME;
        if (kind == FW_CHUNK_END) {
            return NULL;
        }
        if (kind == FW_CHUNK_MAP) {
            chunk.map_offset = chunk.offset;
            chunk.map_size = chunk.size;
            has_keyframe = false;
        } else if (kind == FW_CHUNK_KEYFRAME || kind == FW_CHUNK_FRAMES) {
            has_keyframe |= chunk.is_keyframe;
            if (!chunk.map_offset || !has_keyframe || file->chunks.count == CHUNK_LIMIT) {
                return "damaged";
            }
            fw_array_push(&file->chunks, FW_MEM_CLIENT, chunk);
        }
    }
}

bool fw_demo_file_open(fw_demo_file *file, fw_bytes bytes, fw_error *error) {
    *file = (fw_demo_file){.bytes = bytes};
    fw_reader in = fw_reader_of(bytes.data, bytes.size);
    if (memcmp(bytes.data, magic, bytes.size < sizeof magic ? bytes.size : sizeof magic) != 0) {
        return fw_fail(error, "it is not a Flywheel demo");
    }
    fw_read_span(&in, sizeof magic);
    uint32_t version = fw_read_u32(&in);
    if (!in.overrun && version != FW_DEMO_VERSION) {
        return fw_fail(error, "it is of version %u, and this engine reads version %d", version, FW_DEMO_VERSION);
    }
    file->flaw = list_chunks(file, &in);
    if (file->chunks.count == 0) {
        return file->flaw
                   ? fw_fail(error, "it is %s at byte %zu, before its first frame", file->flaw, file->flaw_offset)
                   : fw_fail(error, "it has no frames");
    }
    return true;
}

void fw_demo_file_close(fw_demo_file *file) {
    fw_free(file->bytes.data);
    fw_array_free(&file->chunks);
}
