//! Constraints that need more than two frames: a curve, a surface, more ends, or other joints.

use super::Name;
use crate::{Constraint, ConstraintHandle, CustomConstraint, End, JointHandle, JointKind};
use std::fmt;
use std::sync::Arc;

/// One coordinate of an inner joint or a Constraint: the handle of one that has no other, or a
/// handle and the coordinate's [name](JointKind), as in `(wheel, "spin")`.
#[derive(Clone, Debug)]
pub struct JointCoordinate {
    pub(crate) owner: Owner,
    pub(crate) name: Option<Name>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Owner {
    Joint(JointHandle),
    Constraint(ConstraintHandle),
}

/// What a Constraint has besides its ends and its settings.
#[derive(Clone, Debug)]
pub(crate) enum Parameters {
    None,
    Pulley {
        ratio: f64,
    },
    Rolling {
        radius: f64,
        is_wheel: bool,
    },
    /// Each coordinate with its factor.
    Coupling {
        terms: Vec<(JointCoordinate, f64)>,
        sum: Option<f64>,
    },
    Custom(Code),
}

#[derive(Clone)]
pub(crate) struct Code(pub(crate) Arc<dyn CustomConstraint>);

impl fmt::Debug for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}

/// Curves and surfaces, which may be on a moving Object. The second end is drawn onto them; a bare
/// one stands for [`at`](Self::at), or else for its own origin.
impl Constraint {
    /// Holds a point on a [curve](crate::Connector::curve). The ends of an open curve stop it.
    pub fn point_on_curve(curve: impl Into<End>, point: impl Into<End>) -> Self {
        Self::new(JointKind::PointOnCurve, curve.into(), point.into())
    }

    /// Holds a frame on a spline, with the [axes that it has there](crate::Curve::pose_at). A bare
    /// `follower` is joined with the orientation that it has.
    pub fn rail(spline: impl Into<End>, follower: impl Into<End>) -> Self {
        Self::new(JointKind::Rail, spline.into(), follower.into())
    }

    /// Holds a point on a [surface](crate::Connector::surface) or a
    /// [plane](crate::Connector::plane), from both sides. The rim of a mesh or a height field stops
    /// it, and at an edge it loses the part of its velocity that is across the next triangle.
    pub fn point_on_surface(surface: impl Into<End>, point: impl Into<End>) -> Self {
        Self::new(JointKind::PointOnSurface, surface.into(), point.into())
    }

    /// Has a ball of this radius in metres, about the second end, roll on a surface or a plane
    /// without slipping. It stays on the side where it starts, and never lifts off.
    pub fn rolling_ball(surface: impl Into<End>, ball: impl Into<End>, radius: f64) -> Self {
        let ends = vec![surface.into().0, ball.into().0];
        Self::with_parameters(
            JointKind::Rolling,
            ends,
            Parameters::Rolling { radius, is_wheel: false },
        )
    }

    /// The same for a thin wheel, which may lean. Its axle is the second end's axis: for a bare
    /// one, [`axis`](Self::axis), or else its own X.
    pub fn rolling_wheel(surface: impl Into<End>, wheel: impl Into<End>, radius: f64) -> Self {
        let parameters = Parameters::Rolling { radius, is_wheel: true };
        Self { parameters, ..Self::rolling_ball(surface, wheel, radius) }
    }
}

/// Transmissions. A gear, a rack or a coupling is between coordinates of other joints, and acts on
/// both ends of each. It rests while one of those is disabled or broken, and is removed with it.
/// Its own ends are the second ends of its first two joints.
impl Constraint {
    /// A rope from `first` up to a pulley, and from another down to `second`. It pulls when taut,
    /// and never pushes. A bare end stands for its own origin, and a pulley may be on an Object.
    ///
    /// Its `length` is the first side and `ratio` times the second, so the second end feels `ratio`
    /// times the tension. It starts taut, unless [`limits`](Self::limits) say otherwise. Its two
    /// bodies [`collide`](Self::collide) by default.
    pub fn pulley(
        first: impl Into<End>,
        first_pulley: impl Into<End>,
        second_pulley: impl Into<End>,
        second: impl Into<End>,
        ratio: f64,
    ) -> Self {
        let ends = [first.into(), second.into(), first_pulley.into(), second_pulley.into()];
        let (ends, parameters) = (ends.map(|end| end.0).into(), Parameters::Pulley { ratio });
        Self::with_parameters(JointKind::Pulley, ends, parameters).collide(true)
    }

    /// Has the second angle turn `ratio` times as far as the first, from where both are when it is
    /// added or enabled. Wheels that mesh on their outsides have a negative ratio.
    pub fn gear(
        first: impl Into<JointCoordinate>,
        second: impl Into<JointCoordinate>,
        ratio: f64,
    ) -> Self {
        Self::coupled(JointKind::Gear, vec![(first.into(), -ratio), (second.into(), 1.0)], None)
    }

    /// Has a length grow by `radius` metres for each radian of an angle, from where both are when
    /// it is added or enabled. The radius may be negative.
    pub fn rack_and_pinion(
        pinion: impl Into<JointCoordinate>,
        rack: impl Into<JointCoordinate>,
        radius: f64,
    ) -> Self {
        let terms = vec![(pinion.into(), -radius), (rack.into(), 1.0)];
        Self::coupled(JointKind::RackAndPinion, terms, None)
    }

    /// Holds the sum of some coordinates, each times its factor and with its whole turns, at `sum`;
    /// with `None`, at what it is when added or enabled. Its two bodies
    /// [`collide`](Self::collide) by default.
    ///
    /// ```
    /// # use s2api::prelude::*;
    /// # fn axle(shaft: JointHandle, left: JointHandle, right: JointHandle) {
    /// let differential = Constraint::coupling([(shaft, -2.0), (left, 1.0), (right, 1.0)], None);
    /// # }
    /// ```
    pub fn coupling(
        terms: impl IntoIterator<Item = (impl Into<JointCoordinate>, f64)>,
        sum: impl Into<Option<f64>>,
    ) -> Self {
        let terms = terms.into_iter().map(|(coordinate, factor)| (coordinate.into(), factor));
        Self::coupled(JointKind::Coupling, terms.collect(), sum.into()).collide(true)
    }

    fn coupled(kind: JointKind, terms: Vec<(JointCoordinate, f64)>, sum: Option<f64>) -> Self {
        Self::with_parameters(kind, Vec::new(), Parameters::Coupling { terms, sum })
    }
}

/// Your own.
impl Constraint {
    /// Holds two ends or more as `rule` says. A bare end stands for its own frame. The bodies of the
    /// first two [`collide`](Self::collide) by default.
    pub fn custom(
        ends: impl IntoIterator<Item = impl Into<End>>,
        rule: impl CustomConstraint,
    ) -> Self {
        let ends = ends.into_iter().map(|end| end.into().0).collect();
        let parameters = Parameters::Custom(Code(Arc::new(rule)));
        Self::with_parameters(JointKind::Custom, ends, parameters).collide(true)
    }
}

macro_rules! coordinates_of {
    ($($handle:ident: $owner:ident),+) => {$(
        impl From<$handle> for JointCoordinate {
            fn from(handle: $handle) -> Self {
                Self { owner: Owner::$owner(handle), name: None }
            }
        }

        impl From<($handle, &str)> for JointCoordinate {
            fn from((handle, name): ($handle, &str)) -> Self {
                Self { owner: Owner::$owner(handle), name: Some(name.into()) }
            }
        }
    )+};
}

coordinates_of!(JointHandle: Joint, ConstraintHandle: Constraint);
