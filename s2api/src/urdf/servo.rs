//! Servos that hold a robot as it starts, with gains that follow from its masses.

use super::robot::{JointKind, Robot};
use super::{Base, GRAVITY};
use crate::{Control, Object};

/// How far a servo gives under the weight of its load at the worst angle, in radians and metres.
const ANGULAR_SAG: f64 = 0.01;
const LINEAR_SAG: f64 = 0.001;

/// Keeps some stiffness in a joint whose load lies on its pivot, in metres.
const SHORTEST_LEVER: f64 = 0.01;

pub(super) fn hold(mut object: Object, robot: &Robot, base: Base) -> Object {
    let poses = robot.start_poses();
    let mut loads: Vec<_> =
        robot.links.iter().zip(&poses).map(|(link, pose)| link.mass.transformed(pose)).collect();
    for (index, link) in robot.links.iter().enumerate().rev() {
        if let Some(joint) = &link.joint {
            loads[joint.parent] = loads[joint.parent] + loads[index];
        }
    }
    let mut joints: Vec<_> = robot
        .links
        .iter()
        .enumerate()
        .filter_map(|(index, link)| Some((index, link.moving_joint()?)))
        .filter(|(_, joint)| joint.kind != JointKind::Floating && joint.mimic.is_none())
        .collect();
    joints.sort_by_key(|(_, joint)| joint.rank);
    for (index, joint) in joints {
        // With a free base, any limb may come to carry the whole robot.
        let load = loads[if base == Base::Free { 0 } else { index }];
        let mean_square =
            load.inertia_about(poses[index].position).diagonal().element_sum() / (2.0 * load.mass);
        let (turning, sliding) =
            ((mean_square.sqrt().max(SHORTEST_LEVER), ANGULAR_SAG), (1.0, LINEAR_SAG));
        let coordinates: &[_] = match joint.kind {
            JointKind::Hinge => &[("", turning)],
            JointKind::Planar => {
                &[(".offset_y", sliding), (".offset_z", sliding), (".angle", turning)]
            }
            _ => &[("", sliding)],
        };
        for &(suffix, (lever, sag)) in coordinates {
            let name = format!("{}{suffix}", joint.name);
            let stiffness = load.mass * GRAVITY * lever / sag;
            let critical_damping = 2.0 * lever * (stiffness * load.mass).sqrt();
            let servo = Control::position([&name], stiffness, critical_damping);
            object = object.control(&name, servo.cap(joint.effort.unwrap_or(f64::INFINITY)));
        }
    }
    object
}
