//! Relations between places on Objects, or in the world.

use super::coordinate::joint_builders;
use super::{Change, Host, JointSettings};
use crate::{Anchor, Connector, ConnectorHandle, Coordinate, IntoVec3, JointKind, Motor};
use glam::DVec3;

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
    pub(crate) ends: [EndKind; 2],
    pub(crate) at: Option<DVec3>,
    pub(crate) axis: Option<DVec3>,
    pub(crate) start: Option<f64>,
    pub(crate) settings: JointSettings,
}

/// One side of a [`Constraint`]: a [`ConnectorHandle`], a [`Connector`] for this Constraint alone,
/// or a bare [`Anchor`].
#[derive(Clone, Debug)]
pub struct End(EndKind);

#[derive(Clone, Debug)]
pub(crate) enum EndKind {
    Shared(ConnectorHandle),
    Own(Connector),
    Bare(Host),
}

impl Constraint {
    fn new(kind: JointKind, first: End, second: End) -> Self {
        let settings = JointSettings::new(kind);
        Self { ends: [first.0, second.0], at: None, axis: None, start: None, settings }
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

    /// Says what a hinge's or slider's coordinate reads now; nothing moves. A bare end makes that
    /// exact. Between two Connectors it only picks a hinge's whole turns.
    pub fn start(self, position: f64) -> Self {
        Self { start: Some(position), ..self }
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
