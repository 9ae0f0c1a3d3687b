#include "replica/local_link.h"

void fw_parcels_add(fw_parcels *parcels, const void *data, size_t size) {
    fw_array_reserve(&parcels->bytes, FW_MEM_NET, parcels->bytes.count + size);
    if (size > 0) {
        memcpy(parcels->bytes.items + parcels->bytes.count, data, size);
    }
    parcels->bytes.count += (uint32_t)size;
    fw_array_push(&parcels->ends, FW_MEM_NET, parcels->bytes.count);
}

fw_reader fw_parcel_at(const fw_parcels *parcels, uint32_t number) {
    uint32_t start = number > 0 ? parcels->ends.items[number - 1] : 0;
    return fw_reader_of(parcels->bytes.items + start, parcels->ends.items[number] - start);
}

void fw_parcels_clear(fw_parcels *parcels) {
    parcels->bytes.count = parcels->ends.count = 0;
}

void fw_parcels_free(fw_parcels *parcels) {
    fw_array_free(&parcels->bytes);
    fw_array_free(&parcels->ends);
}

void fw_link_free(fw_local_link *link) {
    fw_array_free(&link->commands);
    fw_snapshot_free(&link->snapshot);
    fw_parcels_free(&link->messages);
    fw_array_free(&link->debug.shapes);
    link->snapshot_sent = link->effects_are_known = false;
}
