//! Places on parts and in the world.

use super::Name;
use crate::{Curve, IntoPose, IntoVec3, ObjectHandle, PartHandle, Shape};
use glam::DVec3;
use s2math::Pose;

/// A place on a part or in the world, which Constraints join and whose motion can be read.
///
/// It is given in metres in the frame of its [`Anchor`], and stays there in any Model.
#[derive(Clone, Debug)]
#[must_use]
pub struct Connector {
    pub(crate) host: Host,
    pub(crate) placement: Placement,
    pub(crate) user_data: u64,
}

#[derive(Clone, Debug)]
pub(crate) enum Placement {
    Point(DVec3),
    Axis(DVec3, DVec3),
    Frame(Pose),
    Curve(Curve),
    Surface(Box<Shape>),
}

/// What a [`Connector`] is on. In an Object's description, that is a part's name. In a Universe it
/// is a [`PartHandle`], an [`ObjectHandle`] for the root part, or [`World`].
#[derive(Clone, Debug)]
pub struct Anchor(pub(crate) Host);

#[derive(Clone, Debug)]
pub(crate) enum Host {
    World,
    Named(Name),
    Object(ObjectHandle),
    Part(PartHandle),
}

/// The frame that never moves, as an [`Anchor`] or as the [`End`](crate::End) of a Constraint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct World;

impl Connector {
    fn new(on: Anchor, placement: Placement) -> Self {
        Self { host: on.0, placement, user_data: 0 }
    }

    /// A point. Where axes are needed, it has those of its anchor.
    pub fn point(on: impl Into<Anchor>, point: impl IntoVec3) -> Self {
        Self::new(on.into(), Placement::Point(point.into_vec3()))
    }

    /// A line through a point. Its frame is the anchor's, turned the shortest way that takes X to
    /// `direction`.
    pub fn axis(on: impl Into<Anchor>, point: impl IntoVec3, direction: impl IntoVec3) -> Self {
        Self::new(on.into(), Placement::Axis(point.into_vec3(), direction.into_vec3()))
    }

    /// A plane through a point. It is the [`axis`](Self::axis) along its normal, so the Y and Z of
    /// its frame lie in the plane.
    pub fn plane(on: impl Into<Anchor>, point: impl IntoVec3, normal: impl IntoVec3) -> Self {
        Self::axis(on, point, normal)
    }

    /// A whole frame. Its X is its axis.
    pub fn frame(on: impl Into<Anchor>, pose: impl IntoPose) -> Self {
        Self::new(on.into(), Placement::Frame(pose.into_pose()))
    }

    /// A curve, whose points are in the anchor's frame. That is its frame too.
    pub fn curve(on: impl Into<Anchor>, curve: &Curve) -> Self {
        Self::new(on.into(), Placement::Curve(curve.clone()))
    }

    /// The surface of a half-space, a sphere, a height field or a mesh, at the shape's pose, which
    /// is its frame. It has two sides and no mass, and nothing collides with it.
    pub fn surface(on: impl Into<Anchor>, shape: impl Into<Shape>) -> Self {
        Self::new(on.into(), Placement::Surface(Box::new(shape.into())))
    }

    /// Attaches a number.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}

impl From<World> for Anchor {
    fn from(_: World) -> Self {
        Self(Host::World)
    }
}

impl From<ObjectHandle> for Anchor {
    fn from(object: ObjectHandle) -> Self {
        Self(Host::Object(object))
    }
}

impl From<PartHandle> for Anchor {
    fn from(part: PartHandle) -> Self {
        Self(Host::Part(part))
    }
}

impl From<&str> for Anchor {
    fn from(part: &str) -> Self {
        Self(Host::Named(part.into()))
    }
}

impl From<&String> for Anchor {
    fn from(part: &String) -> Self {
        part.as_str().into()
    }
}

impl From<String> for Anchor {
    fn from(part: String) -> Self {
        part.as_str().into()
    }
}
