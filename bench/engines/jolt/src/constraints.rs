//! Joining Jolt's bodies.

use std::mem::MaybeUninit;

use bench_scenes::{Joint, JointKind, World};
use glam::DVec3;
use oxijolt_sys::*;

use crate::convert::vector;
use crate::groups::groups;

/// Adds the world's joints to `system`, which then owns them.
///
/// # Safety
/// `system` is live, nothing else is using it, and `bodies` are live bodies of it.
pub unsafe fn join(system: *mut JPH_PhysicsSystem, world: &World, bodies: &[*mut JPH_Body]) {
    for joint in &world.joints {
        // SAFETY: the bodies are live, and the system takes a reference before we give up ours.
        unsafe {
            let parent = joint.parent.map_or(JPH_Body_GetFixedToWorldBody(), |it| bodies[it]);
            let constraint = new_constraint(joint, parent, bodies[joint.child]);
            JPH_PhysicsSystem_AddConstraint(system, constraint);
            JPH_Constraint_Destroy(constraint);
        }
    }
    for (group, number) in groups(world).iter().zip(0..) {
        // SAFETY: members are numbered under the table's size, a table is a filter, and each body
        // takes a reference to it before we give up ours.
        unsafe {
            let table = JPH_GroupFilterTable_Create(group.bodies.len() as u32);
            for &[first, second] in &group.joined {
                JPH_GroupFilterTable_DisableCollision(table, first, second);
            }
            for (&body, member) in group.bodies.iter().zip(0..) {
                let place = JPH_CollisionGroup {
                    groupFilter: table.cast(),
                    groupID: number,
                    subGroupID: member,
                };
                JPH_Body_SetCollisionGroup(bodies[body], &place);
            }
            JPH_GroupFilter_Destroy(table.cast());
        }
    }
}

/// # Safety
/// Both bodies are live.
unsafe fn new_constraint(
    joint: &Joint,
    parent: *mut JPH_Body,
    child: *mut JPH_Body,
) -> *mut JPH_Constraint {
    // Every shape has its centre of mass at its origin.
    let space = JPH_ConstraintSpace_LocalToBodyCOM;
    let points = joint.frames.map(|frame| vector(frame.position));
    let [axes, normals] =
        [DVec3::X, DVec3::Y].map(|axis| joint.frames.map(|it| vector(it.rotation * axis)));
    // SAFETY: the settings are plain numbers, and are copied. Each cast goes from a class to its
    // first base.
    unsafe {
        match joint.kind {
            JointKind::Ball => {
                let mut ball = defaults(JPH_PointConstraintSettings_Init);
                ball.space = space;
                [ball.point1, ball.point2] = points;
                JPH_PointConstraint_Create(&ball, parent, child).cast()
            }
            JointKind::Cone { swing, twist } => {
                let mut cone = defaults(JPH_SwingTwistConstraintSettings_Init);
                cone.space = space;
                [cone.position1, cone.position2] = points;
                [cone.twistAxis1, cone.twistAxis2] = axes;
                [cone.planeAxis1, cone.planeAxis2] = normals;
                [cone.normalHalfConeAngle, cone.planeHalfConeAngle] = [swing as f32; 2];
                [cone.twistMinAngle, cone.twistMaxAngle] = [-twist as f32, twist as f32];
                JPH_SwingTwistConstraint_Create(&cone, parent, child).cast()
            }
            JointKind::Hinge(limits) => {
                let mut hinge = defaults(JPH_HingeConstraintSettings_Init);
                hinge.space = space;
                [hinge.point1, hinge.point2] = points;
                [hinge.hingeAxis1, hinge.hingeAxis2] = axes;
                [hinge.normalAxis1, hinge.normalAxis2] = normals;
                if let Some(limits) = limits {
                    [hinge.limitsMin, hinge.limitsMax] = limits.map(|limit| limit as f32);
                }
                JPH_HingeConstraint_Create(&hinge, parent, child).cast()
            }
        }
    }
}

/// # Safety
/// Zeros are a valid `T`, and `fill` needs only a `T` to write to.
unsafe fn defaults<T>(fill: unsafe extern "C" fn(*mut T)) -> T {
    let mut settings = MaybeUninit::zeroed();
    // SAFETY: by the caller's promise.
    unsafe {
        fill(settings.as_mut_ptr());
        settings.assume_init()
    }
}
