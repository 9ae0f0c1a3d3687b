// Bullet's world class is left out: it visits every body in every step, asleep or not. So are split impulses, its own
// separating-axis test and its shared fixed body, each of which writes to a global.
#include "props/bullet.h"

#include <btBulletDynamicsCommon.h>

#include <deque>
#include <memory>
#include <vector>

namespace {

// Bullet's thresholds are made for metres.
constexpr float METRES = FW_METRES_PER_UNIT;
constexpr float SETTLED_SPEED = 0.0005f; // An iteration that changes no speed by more, in m/s, is the last

btVector3 to_bullet(fw_vec3 v, float scale = 1) {
    return {v.x * scale, v.y * scale, v.z * scale};
}

btMatrix3x3 to_bullet(const fw_axes &axes) {
    return btMatrix3x3(to_bullet(axes.forward), to_bullet(axes.left), to_bullet(axes.up)).transpose();
}

fw_vec3 from_bullet(const btVector3 &v, float scale = 1) {
    return {v.x() / scale, v.y() / scale, v.z() / scale};
}

// Bullet starts friction from nothing in each step, which lets tall stacks sway, and leaves a point's friction standing
// once its load is gone, which brakes whatever rests on many points.
class solver_with_grip : public btSequentialImpulseConstraintSolver {
    void set_impulse(btSolverConstraint &row, btScalar impulse) {
        btSolverBody &a = m_tmpSolverBodyPool[row.m_solverBodyIdA], &b = m_tmpSolverBodyPool[row.m_solverBodyIdB];
        btScalar change = impulse - row.m_appliedImpulse;
        a.internalApplyImpulse(row.m_contactNormal1 * a.internalGetInvMass(), row.m_angularComponentA, change);
        b.internalApplyImpulse(row.m_contactNormal2 * b.internalGetInvMass(), row.m_angularComponentB, change);
        row.m_appliedImpulse = impulse;
    }

    btScalar solveSingleIteration(int iteration, btCollisionObject **bodies, int body_count,
                                  btPersistentManifold **manifolds, int manifold_count, btTypedConstraint **joints,
                                  int joint_count, const btContactSolverInfo &info, btIDebugDraw *drawer) override {
        for (int i = 0; i < m_tmpSolverContactFrictionConstraintPool.size(); i++) {
            btSolverConstraint &row = m_tmpSolverContactFrictionConstraintPool[i];
            const btSolverConstraint &load = m_tmpSolverContactConstraintPool[row.m_frictionIndex];
            if (iteration == 0 && load.m_appliedImpulse > 0) {
                const auto *point = static_cast<const btManifoldPoint *>(load.m_originalContactPoint);
                fw_vec3 grip = static_cast<const fw_bullet_point *>(point->m_userPersistentData)->grip;
                set_impulse(row, to_bullet(grip, METRES * info.m_warmstartingFactor).dot(row.m_contactNormal1));
            } else if (load.m_appliedImpulse <= 0 && row.m_appliedImpulse != 0) {
                set_impulse(row, 0);
            }
        }
        return btSequentialImpulseConstraintSolver::solveSingleIteration(
            iteration, bodies, body_count, manifolds, manifold_count, joints, joint_count, info, drawer);
    }
};

} // namespace

struct fw_bullet {
    solver_with_grip solver;
    // These only grow, and a deque's items stay where they are.
    std::deque<btRigidBody> bodies;
    std::deque<btPersistentManifold> manifolds;
    std::vector<btCollisionObject *> body_list;
    std::vector<btPersistentManifold *> manifold_list;
    std::vector<std::unique_ptr<btTypedConstraint>> joints;
    std::vector<btTypedConstraint *> joint_list;
    std::vector<btJointFeedback> loads;
};

namespace {

void load_bodies(fw_bullet &bullet, const fw_bullet_island &island) {
    while (bullet.bodies.size() < island.body_count) {
        bullet.bodies.emplace_back(1.0f, nullptr, nullptr);
        btRigidBody &added = bullet.bodies.back();
        added.setFlags(0);
        added.setWorldArrayIndex(static_cast<int>(bullet.body_list.size()));
        bullet.body_list.push_back(&added);
    }
    for (uint32_t i = 0; i < island.body_count; i++) {
        const fw_bullet_body &given = island.bodies[i];
        btRigidBody &body = bullet.bodies[i];
        // Around the first body, so that a far corner of the map is as exact as its middle.
        body.setWorldTransform(
            btTransform(to_bullet(given.axes), to_bullet(fw_sub(given.center, island.bodies[0].center), METRES)));
        body.setMassProps(given.mass, to_bullet(given.inertia, given.mass > 0 ? METRES * METRES : 0));
        body.setCollisionFlags(given.mass > 0 ? 0 : btCollisionObject::CF_KINEMATIC_OBJECT);
        body.updateInertiaTensor();
        body.setLinearVelocity(to_bullet(given.velocity, METRES));
        body.setAngularVelocity(to_bullet(given.spin));
    }
}

void load_contacts(fw_bullet &bullet, const fw_bullet_island &island) {
    while (bullet.manifolds.size() < island.contact_count) {
        bullet.manifolds.emplace_back(nullptr, nullptr, 0, 0.0f, BT_LARGE_FLOAT);
        bullet.manifold_list.push_back(&bullet.manifolds.back());
    }
    for (uint32_t i = 0; i < island.contact_count; i++) {
        fw_bullet_contact &contact = *island.contacts[i];
        const btRigidBody &a = bullet.bodies[contact.bodies[0]], &b = bullet.bodies[contact.bodies[1]];
        btPersistentManifold &manifold = *bullet.manifold_list[i];
        manifold.setBodies(&a, &b);
        manifold.setNumContacts(static_cast<int>(contact.count));
        for (uint32_t j = 0; j < contact.count; j++) {
            fw_bullet_point &given = contact.points[j];
            btManifoldPoint &point = manifold.getContactPoint(static_cast<int>(j));
            // With full error reduction, Bullet asks for the speed that makes this distance zero in one step.
            point = btManifoldPoint({0, 0, 0}, {0, 0, 0}, to_bullet(contact.normal),
                                    -given.least_speed * METRES * island.seconds);
            point.m_positionWorldOnA = a.getCenterOfMassPosition() + to_bullet(given.arms[0], METRES);
            point.m_positionWorldOnB = b.getCenterOfMassPosition() + to_bullet(given.arms[1], METRES);
            point.m_userPersistentData = &given;
            point.m_combinedFriction = contact.friction;
            point.m_appliedImpulse = given.impulse * METRES;
        }
    }
}

std::unique_ptr<btTypedConstraint> make_joint(fw_bullet &bullet, const fw_bullet_joint &joint, float seconds) {
    btRigidBody &a = bullet.bodies[joint.bodies[0]], &b = bullet.bodies[joint.bodies[1]];
    btTransform frames[2];
    for (int i = 0; i < 2; i++) {
        btMatrix3x3 inward = (i == 0 ? a : b).getWorldTransform().getBasis().transpose();
        frames[i] = btTransform(inward * to_bullet(joint.frames[i]), inward * to_bullet(joint.arms[i], METRES));
    }
    if (joint.kind == FW_BULLET_BALL) {
        return std::make_unique<btPoint2PointConstraint>(a, b, frames[0].getOrigin(), frames[1].getOrigin());
    }
    auto hinge = std::make_unique<btHingeConstraint>(a, b, frames[0], frames[1]);
    if (joint.kind == FW_BULLET_WELD) {
        hinge->setLimit(0, 0);
    } else if (joint.low < joint.high) {
        hinge->setLimit(joint.low, joint.high);
    }
    hinge->enableAngularMotor(joint.motor_torque > 0, joint.motor_speed,
                              joint.motor_torque * METRES * METRES * seconds);
    return hinge;
}

void load_joints(fw_bullet &bullet, const fw_bullet_island &island) {
    bullet.joints.clear();
    bullet.joint_list.clear();
    bullet.loads.resize(island.joint_count);
    for (uint32_t i = 0; i < island.joint_count; i++) {
        bullet.joints.push_back(make_joint(bullet, island.joints[i], island.seconds));
        bullet.joint_list.push_back(bullet.joints.back().get());
        bullet.joints.back()->setJointFeedback(&bullet.loads[i]);
    }
}

void read_results(const fw_bullet &bullet, const fw_bullet_island &island) {
    for (uint32_t i = 0; i < island.body_count; i++) {
        island.bodies[i].velocity = from_bullet(bullet.bodies[i].getLinearVelocity(), METRES);
        island.bodies[i].spin = from_bullet(bullet.bodies[i].getAngularVelocity());
    }
    for (uint32_t i = 0; i < island.contact_count; i++) {
        for (uint32_t j = 0; j < island.contacts[i]->count; j++) {
            const btManifoldPoint &point = bullet.manifold_list[i]->getContactPoint(static_cast<int>(j));
            btVector3 grip = point.m_lateralFrictionDir1 * point.m_appliedImpulseLateral1 +
                             point.m_lateralFrictionDir2 * point.m_appliedImpulseLateral2;
            island.contacts[i]->points[j].impulse = point.m_appliedImpulse / METRES;
            island.contacts[i]->points[j].grip = from_bullet(grip, METRES);
        }
    }
    for (uint32_t i = 0; i < island.joint_count; i++) {
        fw_bullet_joint &joint = island.joints[i];
        const btJointFeedback &load = bullet.loads[i];
        btVector3 leverage = to_bullet(joint.arms[0], METRES).cross(load.m_appliedForceBodyA);
        joint.force = load.m_appliedForceBodyA.length() / METRES;
        joint.torque = (load.m_appliedTorqueBodyA - leverage).length() / (METRES * METRES);
    }
}

} // namespace

fw_bullet *fw_bullet_create(void) {
    return new fw_bullet;
}

void fw_bullet_destroy(fw_bullet *bullet) {
    delete bullet;
}

void fw_bullet_solve(fw_bullet *bullet, const fw_bullet_island *island) {
    load_bodies(*bullet, *island);
    load_contacts(*bullet, *island);
    load_joints(*bullet, *island);
    btContactSolverInfo info;
    info.m_timeStep = island->seconds;
    info.m_numIterations = island->iterations;
    info.m_leastSquaresResidualThreshold = SETTLED_SPEED * SETTLED_SPEED;
    info.m_erp = btMin(0.4f, 25 * island->seconds);
    info.m_erp2 = 1;
    info.m_splitImpulse = 0;
    info.m_warmstartingFactor = 1;
    info.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
    bullet->solver.solveGroup(bullet->body_list.data(), static_cast<int>(island->body_count),
                              bullet->manifold_list.data(), static_cast<int>(island->contact_count),
                              bullet->joint_list.data(), static_cast<int>(island->joint_count), info, nullptr, nullptr);
    read_results(*bullet, *island);
}

fw_vec3 fw_bullet_principal_axes(fw_axes *tensor) {
    btMatrix3x3 moments = to_bullet(*tensor), axes;
    moments.diagonalize(axes, 1e-5f, 20);
    *tensor = {from_bullet(axes.getColumn(0)), from_bullet(axes.getColumn(1)), from_bullet(axes.getColumn(2))};
    return {moments[0].x(), moments[1].y(), moments[2].z()};
}
