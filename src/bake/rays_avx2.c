#include "bake/rays.h"

#ifdef __AVX2__
#include "bake/rays_body.h"

void fw_rays_use_avx2(fw_rays *rays) {
    rays->nearest = find_nearest;
    rays->any = find_any;
}
#else
void fw_rays_use_avx2(fw_rays *rays) {
    (void)rays;
}
#endif
