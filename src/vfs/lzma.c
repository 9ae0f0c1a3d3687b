#include "vfs/lzma.h"

#include <lzma.h>

#include "base/memory.h"

static bool start_decoder(lzma_stream *stream, fw_reader *packed, size_t size) {
    uint32_t model = fw_read_u8(packed), window = fw_read_u32(packed);
    lzma_options_lzma options = {.lc = model % 9, .lp = model / 9 % 5, .pb = model / 45};
    // A window larger than the output is never used, whatever the header asks for.
    window = size < window ? (uint32_t)size : window;
    options.dict_size = window < LZMA_DICT_SIZE_MIN ? LZMA_DICT_SIZE_MIN : window;
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA1, &options}, {LZMA_VLI_UNKNOWN, NULL}};
    return !packed->overrun && lzma_raw_decoder(stream, filters) == LZMA_OK;
}

bool fw_unpack_lzma(fw_reader packed, size_t size, fw_bytes *bytes, fw_error *error) {
    lzma_stream stream = LZMA_STREAM_INIT;
    if (!start_decoder(&stream, &packed, size)) {
        return fw_fail(error, "damaged: its LZMA properties are not valid");
    }
    uint8_t *data = fw_realloc(FW_MEM_FILES, NULL, size + 1);
    stream.next_in = packed.data + packed.position;
    stream.avail_in = fw_reader_left(&packed);
    stream.next_out = data;
    stream.avail_out = size;
    lzma_ret result = LZMA_OK;
    while (result == LZMA_OK && stream.avail_out > 0) {
        result = lzma_code(&stream, LZMA_RUN);
    }
    size_t missing = stream.avail_out;
    lzma_end(&stream);
    // Most streams have no end mark, so what the decoder makes of the bytes after the last one does not count.
    if (missing > 0) {
        fw_free(data);
        return result == LZMA_DATA_ERROR
                   ? fw_fail(error, "damaged: its LZMA data is not valid")
                   : fw_fail(error, "truncated: it unpacks to less than its stated %zu bytes", size);
    }
    data[size] = 0;
    *bytes = (fw_bytes){data, size};
    return true;
}
