//! Which of the core's Constraints each kind of joint is.

use crate::describe::JointSettings;
use crate::limits::{MAX_LENGTH, MIN_LEAD};
use crate::{JointKind, Result, check};
use s2core::constraint::{
    Coordinate, Coupling, CouplingKind, Law, OnCurve, OnSurface, Pulley, Rolling, Screw, SixAxis,
};
use s2core::sim;
use s2math::Pose;

macro_rules! registered {
    ($($kind:ident),+) => {
        impl JointKind {
            fn registered(self) -> Option<sim::JointKind> {
                match self {
                    $(Self::$kind => Some(sim::JointKind::$kind),)+
                    _ => None,
                }
            }

            fn of_registered(kind: sim::JointKind) -> Self {
                match kind {
                    $(sim::JointKind::$kind => Self::$kind),+
                }
            }
        }
    };
}

registered! {
    Ball, Hinge, Slider, Fixed, Distance, Universal, Planar, Cylindrical, Wheel, SteeredWheel,
    PointOnLine, PointOnPlane
}

impl JointKind {
    /// Those that users see. Its law may have more of its own.
    pub(crate) fn coordinates(self) -> &'static [Coordinate] {
        match self {
            Self::Screw => Screw::COORDINATES,
            Self::SixAxis => SixAxis::COORDINATES,
            Self::PointOnCurve | Self::Rail => OnCurve::COORDINATES,
            Self::PointOnSurface => OnSurface::COORDINATES,
            Self::Pulley => Pulley::COORDINATES,
            _ => self.registered().map_or(&[], sim::JointKind::coordinates),
        }
    }

    pub(crate) fn lift(law: &Law) -> Self {
        let on_curve = |it: &OnCurve| if it.is_rail { Self::Rail } else { Self::PointOnCurve };
        let coupling = |it: &Coupling| match it.kind {
            CouplingKind::Gear => Self::Gear,
            CouplingKind::RackAndPinion => Self::RackAndPinion,
            CouplingKind::General => Self::Coupling,
        };
        (law.kind().map(Self::of_registered))
            .or_else(|| law.is_flexure().then_some(Self::Fixed))
            .or_else(|| law.relation::<Screw>().map(|_| Self::Screw))
            .or_else(|| law.relation::<SixAxis>().map(|_| Self::SixAxis))
            .or_else(|| law.relation().map(on_curve))
            .or_else(|| law.relation::<OnSurface>().map(|_| Self::PointOnSurface))
            .or_else(|| law.relation::<Rolling>().map(|_| Self::Rolling))
            .or_else(|| law.relation::<Pulley>().map(|_| Self::Pulley))
            .or_else(|| law.relation().map(coupling))
            .unwrap_or(Self::Custom)
    }
}

impl JointSettings {
    /// The law of a joint that needs nothing but two frames.
    pub(super) fn law(&self) -> Result<Law> {
        Ok(match self.kind {
            JointKind::Screw => {
                check::range("the size of the lead", self.lead.abs(), MIN_LEAD, MAX_LENGTH)?;
                Screw::new(self.lead).into()
            }
            JointKind::SixAxis => SixAxis.into(),
            kind => Law::Joint(kind.registered().ok_or_else(|| kind.refuses("plain frames"))?),
        })
    }

    /// The second frame as seen from the first, when only the first coordinate isn't zero.
    pub(super) fn displacement(&self, position: f64) -> Result<Pose> {
        check::signed("the start", position, MAX_LENGTH)?;
        match self.law()? {
            Law::Joint(sim::JointKind::Fixed | sim::JointKind::Distance) => {
                Err(self.kind.refuses("start"))
            }
            Law::Joint(kind) => Ok(kind.pose([position, 0.0, 0.0, 0.0])),
            law => check::pose(law.state_at(&[[position, 0.0]]).pose),
        }
    }
}
