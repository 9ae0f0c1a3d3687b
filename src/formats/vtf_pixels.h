// The ways that a VTF file stores pixels, by the file's numbers for them.
#pragma once

#include "formats/image.h"

// In bytes. Zero for a format that is not read.
uint64_t fw_vtf_pixels_size(uint32_t format, uint32_t width, uint32_t height);
// Fills one level from that many bytes.
void fw_decode_vtf_pixels(uint32_t format, const uint8_t *data, fw_image into);
// From IEEE's 16 bits. Infinities and NaNs give large finite numbers.
float fw_half_to_float(uint16_t bits);
