#define FW_PORTABLE_LANES
#include "bake/rays_body.h"

void fw_rays_use_portable(fw_rays *rays) {
    rays->nearest = find_nearest;
    rays->any = find_any;
}
