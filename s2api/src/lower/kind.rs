//! Each kind of joint: what errors call it, its coordinates, and which of the core's laws it is.

use crate::describe::JointSettings;
use crate::error::mismatch;
use crate::limits::{MAX_LENGTH, MIN_LEAD};
use crate::{Error, ErrorKind, JointKind, Result, check};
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
    fn noun(self) -> &'static str {
        match self {
            Self::Ball => "ball joint",
            Self::Hinge => "hinge",
            Self::Slider => "slider",
            Self::Fixed => "fixed joint",
            Self::Distance => "distance Constraint",
            Self::Universal => "universal joint",
            Self::Planar => "planar joint",
            Self::Cylindrical => "cylindrical joint",
            Self::Wheel => "wheel",
            Self::SteeredWheel => "steered wheel",
            Self::PointOnLine => "point on a line",
            Self::PointOnPlane => "point on a plane",
            Self::Screw => "screw",
            Self::SixAxis => "six-axis joint",
            Self::PointOnCurve => "point on a curve",
            Self::Rail => "rail",
            Self::PointOnSurface => "point on a surface",
            Self::Rolling => "rolling Constraint",
            Self::Pulley => "pulley",
            Self::Gear => "gear",
            Self::RackAndPinion => "rack and pinion",
            Self::Coupling => "coupling",
            Self::Custom => "custom Constraint",
        }
    }

    pub(crate) fn refuses(self, what: &str) -> Error {
        mismatch(format_args!("a {} takes no {what}", self.noun()))
    }

    pub(crate) fn index_of(self, name: &str) -> Result<usize> {
        let names = || self.coordinates().iter().map(|coordinate| coordinate.name);
        names().position(|own| own == name).ok_or_else(|| {
            let (noun, known) = (self.noun(), names().collect::<Vec<_>>());
            let cause = format_args!("a {noun} has no coordinate `{name}`, only {known:?}");
            Error::new(ErrorKind::UnknownName, cause)
        })
    }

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
