//! How well joints hold.

use std::f64::consts::{PI, TAU};

use bench_scenes::{Frame, Joint, JointKind, State, World};
use glam::DVec3;

/// How far past its limit a joint must be to count.
const ALLOWANCE: f64 = 5.0_f64.to_radians();

/// The joint's frame on the child, seen from its frame on the parent.
fn relative(joint: &Joint, states: &[State]) -> Frame {
    let parent = joint.parent.map_or(Frame::default(), |parent| states[parent].frame);
    let on_child = states[joint.child].frame.place(joint.frames[1]);
    parent.place(joint.frames[0]).inverse().place(on_child)
}

/// The distance between each joint's two anchors.
pub fn gaps(world: &World, states: &[State]) -> impl Iterator<Item = f64> {
    world.joints.iter().map(|joint| relative(joint, states).position.length())
}

pub fn count_past_limits(world: &World, states: &[State]) -> usize {
    world.joints.iter().filter(|joint| excess(joint, states) > ALLOWANCE).count()
}

/// The angle by which a joint is past its swing or hinge limit; negative inside it.
fn excess(joint: &Joint, states: &[State]) -> f64 {
    let rotation = relative(joint, states).rotation;
    match joint.kind {
        JointKind::Cone { swing, .. } => (rotation * DVec3::X).angle_between(DVec3::X) - swing,
        JointKind::Hinge(Some([lower, upper])) => {
            let from_middle = 2.0 * rotation.x.atan2(rotation.w) - lower.midpoint(upper);
            ((from_middle + PI).rem_euclid(TAU) - PI).abs() - (upper - lower) / 2.0
        }
        JointKind::Ball | JointKind::Hinge(None) => f64::NEG_INFINITY,
    }
}
