//! Descriptions: plain values that say what to add. Their builders never fail; a Universe checks
//! them when it takes them.

/// The builders of a type that has a `pose` in some frame.
macro_rules! pose_builders {
    ($frame:literal) => {
        #[doc = concat!("Sets the position in ", $frame, ", in metres.")]
        pub fn at(mut self, position: impl IntoVec3) -> Self {
            self.pose.position = position.into_vec3();
            self
        }

        #[doc = concat!("Sets the orientation in ", $frame, ".")]
        pub fn rotation(mut self, rotation: impl IntoQuat) -> Self {
            self.pose.rotation = rotation.into_quat();
            self
        }

        #[doc = concat!("Sets both position and orientation in ", $frame, ".")]
        pub fn pose(self, pose: impl IntoPose) -> Self {
            Self { pose: pose.into_pose(), ..self }
        }
    };
}

mod animation;
mod character;
mod connector;
mod constraint;
mod control;
mod coordinate;
mod curve;
mod detail;
mod drag;
mod drive_law;
mod fluid;
mod joint;
mod keyframes;
mod kind;
mod material;
mod method;
mod object;
mod part;
mod pose_keyframes;
mod prescription;
mod relation;
mod rope;
mod shape;
mod soft;
mod softness;
mod system;
mod tyre;
mod vehicle;

pub use animation::{Clip, Goal, Stance};
pub use character::Character;
pub use connector::{Anchor, Connector, World};
pub use constraint::{Constraint, End};
pub use control::Control;
pub use coordinate::{Coordinate, Motor};
pub use curve::Curve;
pub use detail::LevelOfDetail;
pub use drag::Drag;
pub use drive_law::DriveLaw;
pub use fluid::{Fluid, PointGravity};
pub use joint::Joint;
pub use keyframes::Keyframes;
pub use kind::JointKind;
pub use material::{Combine, Material};
pub use method::{Detection, Impacts, Integrator, Precision, Scheme, Solver};
pub use object::{Model, Motion, Object};
pub use part::Part;
pub use pose_keyframes::PoseKeyframes;
pub use prescription::Prescription;
pub use relation::JointCoordinate;
pub use rope::Rope;
pub use shape::{Role, Shape};
pub use soft::{Cloth, Solid};
pub use softness::Softness;
pub use system::{Interaction, System};
pub use tyre::Tyre;
pub use vehicle::{Steering, Vehicle, Wheel};

pub(crate) use animation::{Channel, Place};
pub(crate) use connector::{Host, Placement};
pub(crate) use constraint::EndKind;
pub(crate) use coordinate::{Change, JointSettings};
pub(crate) use detail::Basis;
pub(crate) use prescription::Aim;
pub(crate) use relation::{Code, Owner, Parameters};
pub(crate) use rope::Lay;
pub(crate) use system::Substeps;

use s2core::universe::Name;
