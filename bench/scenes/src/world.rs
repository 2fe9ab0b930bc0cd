//! Bodies and joints, in terms that every engine has.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3};

/// A position and an orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    /// Where the origin is.
    pub position: DVec3,
    /// Takes the frame's axes to its parent's.
    pub rotation: DQuat,
}

impl Frame {
    /// An unturned frame at `position`.
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self { position: position.into(), rotation: DQuat::IDENTITY }
    }

    /// A frame at `position` whose X axis is the unit vector `axis`.
    pub fn along(position: DVec3, axis: DVec3) -> Self {
        Self { position, rotation: DQuat::from_rotation_arc(DVec3::X, axis) }
    }

    /// Takes `inner`, given in this frame, to this frame's parent.
    pub fn place(self, inner: Self) -> Self {
        let position = self.position + self.rotation * inner.position;
        Self { position, rotation: self.rotation * inner.rotation }
    }

    /// The parent, seen from this frame.
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.inverse();
        Self { position: rotation * -self.position, rotation }
    }
}

/// Triangles whose shared edges must cause no bumps.
#[derive(Debug)]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<DVec3>,
    /// Indices of corners, anticlockwise from above.
    pub triangles: Vec<[u32; 3]>,
}

/// A shape, centred on its body's origin.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A ball of this radius.
    Sphere(f64),
    /// A box of these half extents.
    Cuboid(DVec3),
    /// A capsule along Y.
    Capsule {
        /// From the centre to the centre of a cap.
        half_length: f64,
        /// Of the caps and the side.
        radius: f64,
    },
    /// The convex hull of these corners, whose centre of mass is the origin.
    Hull(Arc<[DVec3]>),
    /// Static ground.
    Mesh(Arc<Mesh>),
}

/// A uniform solid.
#[derive(Clone, Debug)]
pub struct Body {
    /// Its only shape.
    pub shape: Shape,
    /// Where it starts.
    pub frame: Frame,
    /// Its angular velocity at the start, in world axes. Its centre starts at rest.
    pub spin: DVec3,
    /// In kg/m³.
    pub density: f64,
    /// If not, it is static.
    pub dynamic: bool,
    /// If not, its shape only gives it mass.
    pub collides: bool,
    /// Whether the engine may put it to sleep.
    pub can_sleep: bool,
}

impl Body {
    /// A body at rest, as dense as water, that collides and never sleeps.
    pub fn dynamic(shape: Shape, frame: Frame) -> Self {
        Self {
            shape,
            frame,
            spin: DVec3::ZERO,
            density: 1000.0,
            dynamic: true,
            collides: true,
            can_sleep: false,
        }
    }

    /// A static body.
    pub fn fixed(shape: Shape, frame: Frame) -> Self {
        Self { dynamic: false, ..Self::dynamic(shape, frame) }
    }

    /// Its state before the first step.
    pub fn start(&self) -> State {
        State { frame: self.frame, velocity: DVec3::ZERO, spin: self.spin }
    }
}

/// A body's pose and motion at one time, in world axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    /// Its pose.
    pub frame: Frame,
    /// The velocity of its centre.
    pub velocity: DVec3,
    /// Its angular velocity.
    pub spin: DVec3,
}

/// What a joint allows. Its axis is X of both its frames, and its angles start at zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointKind {
    /// Any rotation.
    Ball,
    /// A ball joint with limits, in radians.
    Cone {
        /// The largest angle between the two axes.
        swing: f64,
        /// The largest turn about the axis, either way.
        twist: f64,
    },
    /// The child turns about the axis, within these limits if there are any.
    Hinge(Option<[f64; 2]>),
}

/// A joint between two bodies, named by their indices.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    /// What it allows.
    pub kind: JointKind,
    /// The first body, or `None` for the world.
    pub parent: Option<usize>,
    /// The second body.
    pub child: usize,
    /// The joint's frame on the parent and on the child, each in that body's own frame.
    pub frames: [Frame; 2],
}

/// Everything that one simulation holds.
#[derive(Clone, Debug)]
pub struct World {
    /// In m/s².
    pub gravity: DVec3,
    /// In seconds.
    pub time_step: f64,
    /// Whether its joints, which then make a tree from the world, are in reduced coordinates.
    pub is_reduced: bool,
    /// The bodies, static ones included.
    pub bodies: Vec<Body>,
    /// The joints.
    pub joints: Vec<Joint>,
    /// The turn that its layout has been given. Figures and rays go by the turned axes.
    pub tilt: DQuat,
    /// The |x| and |z| beyond which a body has escaped.
    pub reach: DVec2,
    /// The body that figures follow, if it is not the last.
    pub followed: Option<usize>,
}

impl Default for World {
    fn default() -> Self {
        Self {
            gravity: DVec3::new(0.0, -9.81, 0.0),
            time_step: 1.0 / 60.0,
            is_reduced: false,
            bodies: Vec::new(),
            joints: Vec::new(),
            tilt: DQuat::IDENTITY,
            reach: DVec2::INFINITY,
            followed: None,
        }
    }
}

impl World {
    /// Adds a body and returns its index.
    pub fn add(&mut self, body: Body) -> usize {
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    /// The body that figures such as the sink follow.
    pub fn followed_body(&self) -> usize {
        self.followed.unwrap_or(self.bodies.len() - 1)
    }

    /// Joins two bodies where they stand, at the world frame `frame`.
    pub fn join(&mut self, kind: JointKind, parent: Option<usize>, child: usize, frame: Frame) {
        let on = |body: usize| self.bodies[body].frame.inverse().place(frame);
        let frames = [parent.map_or(frame, on), on(child)];
        self.joints.push(Joint { kind, parent, child, frames });
    }
}
