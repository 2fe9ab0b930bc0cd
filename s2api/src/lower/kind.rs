//! Which of the core's Constraints each kind of joint is.

use crate::describe::JointSettings;
use crate::limits::MAX_LENGTH;
use crate::{JointKind, Result, check};
use s2core::constraint::{Coordinate, Law};
use s2core::sim;
use s2math::Pose;

macro_rules! kinds {
    (registered: $($plain:ident),+;) => {
        impl JointKind {
            /// Its law, if that has no parameters.
            pub(crate) fn law(self) -> Option<Law> {
                match self {
                    $(Self::$plain => Some(Law::Joint(sim::JointKind::$plain)),)+
                }
            }

            pub(crate) fn coordinates(self) -> &'static [Coordinate] {
                match self {
                    $(Self::$plain => sim::JointKind::$plain.coordinates(),)+
                }
            }

            pub(crate) fn lift(law: &Law) -> Self {
                match law {
                    $(Law::Joint(sim::JointKind::$plain) => Self::$plain,)+
                    Law::Relation(relation) => unreachable!("{} is not public", relation.name()),
                }
            }
        }
    };
}

kinds! {
    registered: Ball, Hinge, Slider, Fixed, Distance, Universal, Planar, Cylindrical, Wheel,
        SteeredWheel, PointOnLine, PointOnPlane;
}

impl JointSettings {
    /// The law of a joint between two frames.
    pub(super) fn law(&self) -> Result<Law> {
        self.kind.law().ok_or_else(|| self.kind.refuses("plain frames"))
    }

    /// The second frame as seen from the first, when only the first coordinate isn't zero.
    pub(super) fn displacement(&self, position: f64) -> Result<Pose> {
        check::signed("the start", position, MAX_LENGTH)?;
        match self.law()?.kind() {
            None | Some(sim::JointKind::Fixed | sim::JointKind::Distance) => {
                Err(self.kind.refuses("start"))
            }
            Some(kind) => Ok(kind.pose([position, 0.0, 0.0, 0.0])),
        }
    }
}
