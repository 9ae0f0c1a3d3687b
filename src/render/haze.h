// Fog that fills a view, as the end of a fragment shader.
#pragma once

#include <cglm/types.h>

#include "level/level.h"

typedef struct fw_haze_inputs {
    vec4 target; // What a pass fades to; w is 0 to multiply that by the pass's own opacity
    vec4 ramp;   // The thickness is x * depth + y, up to z
} fw_haze_inputs;

// With HAZE defined as 0 or 1. The first goes before main(), and the second after `result` is set.
#define FW_HAZE_DECLARATION "uniform vec4 haze[2];\n"
#define FW_HAZE_STATEMENT                                                                                              \
    "#if HAZE\n"                                                                                                       \
    "    result.rgb = mix(min(result.rgb, 1), haze[0].rgb * max(result.a, haze[0].w),\n"                               \
    "                     clamp(haze[1].x / gl_FragCoord.w + haze[1].y, 0, haze[1].z));\n"                             \
    "#endif\n"

// The numbers may be a stranger's. A pass that `multiplies` fades to the grey that changes nothing.
static inline fw_haze_inputs fw_haze_inputs_of(const fw_haze *haze, bool multiplies) {
    float start = fw_clamp(haze->start, -1e7f, 1e7f), rate = 1 / fw_clamp(haze->end - start, 1e-2f, 1e8f);
    fw_vec3 color = multiplies ? fw_v3(0.5f, 0.5f, 0.5f) : haze->color;
    return (fw_haze_inputs){{fw_clamp(color.x, 0, 1), fw_clamp(color.y, 0, 1), fw_clamp(color.z, 0, 1), multiplies},
                            {rate, -start * rate, fw_clamp(haze->most, 0, 1)}};
}
