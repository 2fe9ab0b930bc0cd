//! The elementary motions of which joints are made.

use crate::sim::JointKind;
use glam::{DQuat, DVec3};
use s2math::spatial::MotionVector;
use s2math::{Pose, rotation};

const X: DVec3 = DVec3::X;
const Y: DVec3 = DVec3::Y;
const Z: DVec3 = DVec3::Z;

/// A motion of a frame, in the axes that the frame has before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Element {
    /// One coordinate, which turns about an axis through the origin and slides along it.
    Screw {
        /// Of unit length.
        axis: DVec3,
        /// Radians per unit of the coordinate.
        turn: f64,
        /// Metres per unit of the coordinate.
        slide: f64,
    },
    /// Three coordinates, a rotation vector. The speeds are the angular velocity, which is not the
    /// rate of that vector, and so are singular nowhere.
    Ball,
}

/// The least and greatest value of a screw's coordinate, in the first place; or those of the four
/// coordinates of a [ball joint](JointKind::Ball).
pub type Limits = [[f64; 2]; 4];

/// Limits that stop nothing.
pub const UNLIMITED: Limits = [[f64::NEG_INFINITY, f64::INFINITY]; 4];

const fn turn(axis: DVec3) -> Element {
    Element::Screw { axis, turn: 1.0, slide: 0.0 }
}

const fn slide(axis: DVec3) -> Element {
    Element::Screw { axis, turn: 0.0, slide: 1.0 }
}

impl Element {
    /// A frame that is free to move.
    pub const FREE: &[Self] = &[slide(X), slide(Y), slide(Z), Self::Ball];

    /// A joint's elements, if its coordinates say where its child is. Screws come in the order of
    /// those coordinates.
    pub fn of(kind: JointKind) -> Option<&'static [Self]> {
        Some(match kind {
            JointKind::Fixed => &[],
            JointKind::Hinge => const { &[turn(X)] },
            JointKind::Slider => const { &[slide(X)] },
            JointKind::Ball => &[Self::Ball],
            JointKind::Universal => const { &[turn(X), turn(Y)] },
            JointKind::Planar => const { &[slide(Y), slide(Z), turn(X)] },
            JointKind::Cylindrical => const { &[slide(X), turn(X)] },
            JointKind::Wheel => const { &[slide(Y), turn(X)] },
            JointKind::SteeredWheel => const { &[slide(Y), turn(Y), turn(X)] },
            JointKind::Distance | JointKind::PointOnLine | JointKind::PointOnPlane => return None,
        })
    }

    /// How many coordinates it has, and speeds.
    pub fn dof_count(self) -> usize {
        match self {
            Self::Screw { .. } => 1,
            Self::Ball => 3,
        }
    }

    /// The frame after it, in the frame before.
    #[inline]
    pub(crate) fn displacement(self, coordinates: &[f64]) -> Pose {
        match self {
            Self::Screw { axis, turn, slide } => Pose::new(
                axis * (slide * coordinates[0]),
                rotation::about(axis, turn * coordinates[0]),
            ),
            Self::Ball => Pose::from_rotation(orientation(coordinates)),
        }
    }

    /// The motion at a unit of one of its speeds, if the frame before it has these axes.
    #[inline]
    pub(crate) fn direction(self, index: usize, axes: DQuat) -> MotionVector {
        match self {
            Self::Screw { axis, turn, slide } => {
                let axis = axes * axis;
                MotionVector { angular: axis * turn, linear: axis * slide }
            }
            Self::Ball => MotionVector { angular: axes * DVec3::AXES[index], linear: DVec3::ZERO },
        }
    }

    #[inline]
    pub(crate) fn advance(self, coordinates: &mut [f64], speeds: &[f64], time: f64) {
        match self {
            Self::Screw { .. } => coordinates[0] += speeds[0] * time,
            Self::Ball if speeds == [0.0; 3] => {}
            Self::Ball => {
                let turn = rotation::from_vector(DVec3::from_slice(speeds) * time);
                rotation::to_vector(turn * orientation(coordinates)).write_to_slice(coordinates);
            }
        }
    }

    /// Brings coordinates within limits. Returns the speeds that do so in unit time, padded with
    /// zeros.
    pub(crate) fn confine(self, coordinates: &mut [f64], limits: &Limits) -> DVec3 {
        let clamp = |value: f64, index: usize| value.max(limits[index][0]).min(limits[index][1]);
        match self {
            Self::Screw { .. } => {
                let old = coordinates[0];
                coordinates[0] = clamp(old, 0);
                X * (coordinates[0] - old)
            }
            Self::Ball => {
                let old = orientation(coordinates);
                let angles = JointKind::Ball.positions(&Pose::from_rotation(old));
                if (0..4).all(|index| clamp(angles[index], index) == angles[index]) {
                    return DVec3::ZERO;
                }
                let swing = DVec3::new(0.0, clamp(angles[1], 1), clamp(angles[2], 2));
                let new = rotation::about(swing.normalize_or(Y), clamp(swing.length(), 3))
                    * rotation::about(X, clamp(angles[0], 0));
                rotation::to_vector(new).write_to_slice(coordinates);
                rotation::to_vector(new * old.conjugate())
            }
        }
    }
}

fn orientation(coordinates: &[f64]) -> DQuat {
    rotation::from_vector(DVec3::from_slice(coordinates))
}
