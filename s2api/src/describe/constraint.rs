//! Relations between places on Objects, or in the world.

use super::coordinate::joint_builders;
use super::{Change, Host, JointSettings, Parameters};
use crate::{Anchor, Connector, ConnectorHandle, Coordinate, IntoVec3, JointKind, Motor};
use glam::DVec3;
use s2core::universe::Strength;

/// A relation between two [`End`]s: parts of different Objects, of one Object (to close a loop),
/// or a part and the world.
///
/// An end is a Connector, or else a bare part, Object or [`World`](crate::World). A bare end is
/// joined as it lies now, with every coordinate zero: at the other end's Connector, or where
/// [`at`](Self::at) and [`axis`](Self::axis) say, or else at the second part's origin.
///
/// ```
/// # use s2api::prelude::*;
/// # fn door(door: ObjectHandle, post: ConnectorHandle) {
/// let by_place = Constraint::hinge(World, door).at([0.0, 1.0, 0.0]).axis(DVec3::Y);
/// let by_connectors = Constraint::hinge(post, Connector::axis(door, [-0.5, 0.0, 0.0], DVec3::Y));
/// # }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Constraint {
    pub(crate) ends: Vec<EndKind>,
    pub(crate) parameters: Parameters,
    pub(crate) at: Option<DVec3>,
    pub(crate) axis: Option<DVec3>,
    pub(crate) start: Option<f64>,
    pub(crate) enabled: bool,
    pub(crate) strength: Strength,
    pub(crate) settings: JointSettings,
}

/// One side of a [`Constraint`]: a [`ConnectorHandle`], a [`Connector`] for this Constraint alone,
/// or a bare [`Anchor`].
#[derive(Clone, Debug)]
pub struct End(pub(super) EndKind);

#[derive(Clone, Debug)]
pub(crate) enum EndKind {
    Shared(ConnectorHandle),
    Own(Connector),
    Bare(Host),
}

impl Constraint {
    pub(crate) fn new(kind: JointKind, first: End, second: End) -> Self {
        Self::with_parameters(kind, vec![first.0, second.0], Parameters::None)
    }

    pub(crate) fn with_parameters(
        kind: JointKind,
        ends: Vec<EndKind>,
        parameters: Parameters,
    ) -> Self {
        let settings = JointSettings::new(kind);
        Self {
            ends,
            parameters,
            at: None,
            axis: None,
            start: None,
            enabled: true,
            strength: Strength::UNBREAKABLE,
            settings,
        }
    }

    /// Holds two points together.
    pub fn ball(first: impl Into<End>, second: impl Into<End>) -> Self {
        Self::new(JointKind::Ball, first.into(), second.into())
    }

    /// Holds two axes together, and lets the second end turn about them.
    pub fn hinge(first: impl Into<End>, second: impl Into<End>) -> Self {
        Self::new(JointKind::Hinge, first.into(), second.into())
    }

    /// Holds two axes in line, and lets the second end slide along them without turning.
    pub fn slider(first: impl Into<End>, second: impl Into<End>) -> Self {
        Self::new(JointKind::Slider, first.into(), second.into())
    }

    /// Holds two frames together.
    pub fn fixed(first: impl Into<End>, second: impl Into<End>) -> Self {
        Self::new(JointKind::Fixed, first.into(), second.into())
    }

    /// Holds two points together, and the first end's axis square to the second end's Y.
    pub fn universal(first: impl Into<End>, second: impl Into<End>) -> Self {
        Self::new(JointKind::Universal, first.into(), second.into())
    }

    /// Holds two [planes](Connector::plane) together, whose normals are its axis.
    pub fn planar(first: impl Into<End>, second: impl Into<End>) -> Self {
        Self::new(JointKind::Planar, first.into(), second.into())
    }

    /// Holds two axes in line, and lets the second end slide along them and turn about them.
    pub fn cylindrical(first: impl Into<End>, second: impl Into<End>) -> Self {
        Self::new(JointKind::Cylindrical, first.into(), second.into())
    }

    /// Lets the second end ride along the first end's Y, and spin about the axis, as
    /// [`Joint::wheel`](crate::Joint::wheel) does.
    pub fn wheel(first: impl Into<End>, second: impl Into<End>) -> Self {
        Self::new(JointKind::Wheel, first.into(), second.into())
    }

    /// Holds two axes in line, and has the second end advance along them by `lead` metres for each
    /// turn about them. A negative lead makes a left-handed thread.
    pub fn screw(first: impl Into<End>, second: impl Into<End>, lead: f64) -> Self {
        let mut screw = Self::new(JointKind::Screw, first.into(), second.into());
        screw.settings.lead = lead;
        screw
    }

    /// Acts on each of the six ways in which a frame can move in another, as its
    /// [`coordinate`](Self::coordinate) says. Equal limits lock one, and all start free.
    pub fn six_axis(first: impl Into<End>, second: impl Into<End>) -> Self {
        Self::new(JointKind::SixAxis, first.into(), second.into())
    }

    /// Holds a point on an axis. A bare `point` stands for [`at`](Self::at), or else for its own
    /// origin, and a bare `line` runs through the point along [`axis`](Self::axis).
    pub fn point_on_line(line: impl Into<End>, point: impl Into<End>) -> Self {
        Self::new(JointKind::PointOnLine, line.into(), point.into())
    }

    /// Holds a point on a [plane](Connector::plane), from both sides. Bare ends are as for
    /// [`point_on_line`](Self::point_on_line), and the axis is the normal.
    pub fn point_on_plane(plane: impl Into<End>, point: impl Into<End>) -> Self {
        Self::new(JointKind::PointOnPlane, plane.into(), point.into())
    }

    /// Keeps two points within `length` metres of each other. It pulls when taut, and never pushes.
    /// It is a [`distance`](Self::distance) with only an upper limit, so
    /// [`set_limits`](crate::ConstraintMut::set_limits) reels it in or out. Unlike other
    /// Constraints, it lets its two bodies [`collide`](Self::collide) by default.
    pub fn rope(first: impl Into<End>, second: impl Into<End>, length: f64) -> Self {
        Self::distance(first, second).limits(f64::NEG_INFINITY, length).collide(true)
    }

    /// Acts on the distance between two points. Here a bare part stands for its own origin, and
    /// the world for the point [`at`](Self::at).
    ///
    /// With no settings it is a rod of the length that it has when added. With any, it does what
    /// they say and no more: [`limits`](Self::limits) make a rope or a rod of another length, and
    /// a [`spring`](Self::spring) rests at the starting length unless told otherwise.
    pub fn distance(first: impl Into<End>, second: impl Into<End>) -> Self {
        Self::new(JointKind::Distance, first.into(), second.into())
    }

    /// Names the Constraint, for errors and look-ups.
    pub fn name(mut self, name: impl AsRef<str>) -> Self {
        self.settings.name = Some(name.as_ref().into());
        self
    }

    /// Sets the point in the world at which bare ends are joined.
    pub fn at(self, point: impl IntoVec3) -> Self {
        Self { at: Some(point.into_vec3()), ..self }
    }

    /// Sets the direction in the world of the axis of bare ends.
    pub fn axis(self, direction: impl IntoVec3) -> Self {
        Self { axis: Some(direction.into_vec3()), ..self }
    }

    /// Says what the first coordinate reads now; nothing moves. A bare end makes that exact.
    /// Between two Connectors it only picks an angle's whole turns, and on a curve the lap and the
    /// stretch. A ball takes none.
    pub fn start(self, position: f64) -> Self {
        Self { start: Some(position), ..self }
    }

    /// Sets whether it holds from the start; it does by default.
    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// Makes it [break](crate::Universe::breaks) after a step in which its
    /// [force](crate::ConstraintRef::force) is over this many newtons.
    pub fn breaks_at(mut self, force: f64) -> Self {
        self.strength.force = force;
        self
    }

    /// Makes it break after a step in which its [torque](crate::ConstraintRef::torque) is over this
    /// many N·m.
    pub fn breaks_at_torque(mut self, torque: f64) -> Self {
        self.strength.torque = torque;
        self
    }

    joint_builders!();
}

impl From<ConnectorHandle> for End {
    fn from(connector: ConnectorHandle) -> Self {
        Self(EndKind::Shared(connector))
    }
}

impl From<Connector> for End {
    fn from(connector: Connector) -> Self {
        Self(EndKind::Own(connector))
    }
}

impl From<&Connector> for End {
    fn from(connector: &Connector) -> Self {
        connector.clone().into()
    }
}

impl<A: Into<Anchor>> From<A> for End {
    fn from(anchor: A) -> Self {
        Self(EndKind::Bare(anchor.into().0))
    }
}
