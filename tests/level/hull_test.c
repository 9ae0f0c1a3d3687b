#include "base/hash.h"
#include "level/hull.h"
#include "support/support.h"

static fw_dvec3 random_exact_point(fw_random *random, float reach) {
    float x = fw_random_between(random, -reach, reach);
    float y = fw_random_between(random, -reach, reach);
    return (fw_dvec3){x, y, fw_random_between(random, -reach, reach)};
}

static double box_reach(fw_dvec3 direction, double half) {
    return half * (fabs(direction.x) + fabs(direction.y) + fabs(direction.z));
}

static bool separates(fw_dvec3 direction, const fw_dvec3 corners[4], fw_dvec3 centre, double half) {
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < 4; i++) {
        double along = fw_ddot(direction, fw_dsub(corners[i], centre));
        low = fmin(low, along);
        high = fmax(high, along);
    }
    return low > box_reach(direction, half) || high < -box_reach(direction, half);
}

// By the separating axis theorem.
static bool cube_meets_tetrahedron(const fw_dvec3 corners[4], const fw_dplane planes[4], fw_dvec3 centre, double half) {
    bool apart = false;
    for (int i = 0; i < 4; i++) {
        apart |= separates(planes[i].normal, corners, centre, half);
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        fw_dvec3 along = fw_widen(fw_axial_normal(2 * axis));
        apart |= separates(along, corners, centre, half);
        for (int pair = 0; pair < 16; pair++) {
            apart |= separates(fw_dcross(along, fw_dsub(corners[pair / 4], corners[pair % 4])), corners, centre, half);
        }
    }
    return !apart;
}

static void bevels_make_box_tests_exact(void **state) {
    (void)state;
    fw_random random = {3};
    fw_hull hull = {0};
    int meetings = 0;
    for (int round = 0; round < 200; round++) {
        fw_dvec3 corners[4];
        fw_dplane planes[4];
        for (int i = 0; i < 4; i++) {
            corners[i] = random_exact_point(&random, 100);
        }
        for (int i = 0; i < 4; i++) {
            fw_dplane plane = fw_plane_through((fw_dvec3[]){corners[i], corners[(i + 1) % 4], corners[(i + 2) % 4]});
            double sign = fw_ddot(plane.normal, corners[(i + 3) % 4]) > plane.distance ? -1 : 1;
            planes[i] = (fw_dplane){fw_dscale(plane.normal, sign), plane.distance * sign};
        }
        fw_error error;
        require(fw_hull_build(&hull, planes, 4, &error), "%s", error.message);
        fw_hull_add_bevels(&hull);
        for (int query = 0; query < 200; query++) {
            fw_dvec3 centre = random_exact_point(&random, 100);
            bool inside = true;
            for (uint32_t i = 0; i < hull.faces.count; i++) {
                fw_dplane plane = hull.faces.items[i].plane;
                inside &= fw_ddot(plane.normal, centre) <= plane.distance + box_reach(plane.normal, 24);
            }
            assert_int_equal(inside, cube_meets_tetrahedron(corners, planes, centre, 24));
            meetings += inside;
        }
    }
    assert_in_range(meetings, 2000, 30000);
    fw_hull_free(&hull);
}

static void spare_planes_are_dropped_and_flat_hulls_refused(void **state) {
    (void)state;
    fw_dplane planes[9] = {[6] = {{1, 0, 0}, 8}, [7] = {{0.6, 0.8, 0}, 100}};
    for (uint32_t side = 0; side < 6; side++) {
        planes[side] = (fw_dplane){fw_widen(fw_axial_normal(side)), 8};
    }
    fw_hull hull = {0};
    fw_error error;
    assert_true(fw_hull_build(&hull, planes, 9, &error));
    assert_true(hull.faces.count == 6 && hull.corners.count == 24);
    assert_false(fw_hull_build(&hull, planes, 5, &error));
    assert_contains(error.message, "open");
    planes[4].distance = -8;
    assert_false(fw_hull_build(&hull, planes, 6, &error));
    assert_contains(error.message, "no volume");
    fw_hull_free(&hull);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bevels_make_box_tests_exact),
        cmocka_unit_test(spare_planes_are_dropped_and_flat_hulls_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
