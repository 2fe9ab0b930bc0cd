//! A URDF as plain, checked data.

use super::mimic::Mimic;
use cold::Geometry;
use glam::DVec3;
use s2math::{MassProperties, Pose, rotation};

#[derive(Clone, Debug)]
pub(super) struct Robot {
    pub name: String,
    pub line: usize,
    /// The root first, and each other link after its parent.
    pub links: Vec<Link>,
    /// Whether the file sets the root loose, with a floating joint to the world.
    pub floats: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Link {
    pub name: String,
    pub line: usize,
    /// In the link's frame, as are the shapes.
    pub mass: MassProperties,
    pub shapes: Vec<(Pose, Geometry)>,
    /// Whether a collision mesh could not be used.
    pub lacks_mesh: bool,
    /// Red, green and blue, from 0 to 1.
    pub color: Option<[f64; 3]>,
    /// `None` for the root alone.
    pub joint: Option<Joint>,
}

/// What holds a link to its parent.
#[derive(Clone, Debug)]
pub(super) struct Joint {
    pub name: String,
    pub line: usize,
    /// The joint's place among those of the file.
    pub rank: usize,
    pub kind: JointKind,
    /// An index into the robot's links.
    pub parent: usize,
    /// The child's frame in the parent's, with the joint at zero.
    pub origin: Pose,
    /// Of unit length, in the child's frame.
    pub axis: DVec3,
    pub limits: Option<[f64; 2]>,
    /// Where the joint starts: zero or the nearest limit, unless the user says.
    pub start: f64,
    pub effort: Option<f64>,
    pub damping: f64,
    pub friction: f64,
    pub mimic: Option<Mimic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum JointKind {
    Hinge,
    Slider,
    /// Its axis is the plane's normal, and it starts at zero.
    Planar,
    Fixed,
    Floating,
}

impl Joint {
    /// The child's frame in the parent's, with the joint where it starts.
    fn child_pose(&self) -> Pose {
        self.origin
            * match self.kind {
                JointKind::Hinge => Pose::from_rotation(rotation::about(self.axis, self.start)),
                JointKind::Slider => Pose::from_position(self.axis * self.start),
                JointKind::Planar | JointKind::Fixed | JointKind::Floating => Pose::IDENTITY,
            }
    }
}

impl Link {
    /// The joint to the parent, unless it is fixed.
    pub fn moving_joint(&self) -> Option<&Joint> {
        self.joint.as_ref().filter(|joint| joint.kind != JointKind::Fixed)
    }
}

/// Links that are fixed together.
pub(super) struct Body {
    /// Each with its frame in that of the first, which holds the body's joint.
    pub links: Vec<(usize, Pose)>,
    /// The bodies that hang on this one, each with its joint's origin in this body's frame.
    pub children: Vec<(usize, DVec3)>,
}

impl Body {
    pub fn first_link(&self) -> usize {
        self.links[0].0
    }
}

impl Robot {
    /// The root's body first, and each other after its parent.
    pub fn bodies(&self) -> Vec<Body> {
        let mut bodies: Vec<Body> = Vec::new();
        let mut places: Vec<(usize, Pose)> = Vec::new();
        for (index, link) in self.links.iter().enumerate() {
            let mut place = (bodies.len(), Pose::IDENTITY);
            if let Some(joint) = &link.joint {
                let (parent, pose) =
                    (places[joint.parent].0, places[joint.parent].1 * joint.origin);
                match joint.kind {
                    JointKind::Fixed => place = (parent, pose),
                    _ => bodies[parent].children.push((place.0, pose.position)),
                }
            }
            if place.0 == bodies.len() {
                bodies.push(Body { links: Vec::new(), children: Vec::new() });
            }
            bodies[place.0].links.push((index, place.1));
            places.push(place);
        }
        bodies
    }

    /// In the body's frame.
    pub fn mass_of(&self, body: &Body) -> MassProperties {
        let masses = body.links.iter().map(|(link, pose)| self.links[*link].mass.transformed(pose));
        masses.fold(MassProperties::ZERO, |sum, mass| sum + mass)
    }

    /// Each link's frame in the root's, with the joints where they start.
    pub fn start_poses(&self) -> Vec<Pose> {
        let mut poses: Vec<Pose> = Vec::with_capacity(self.links.len());
        for link in &self.links {
            let placed = |joint: &Joint| poses[joint.parent] * joint.child_pose();
            poses.push(link.joint.as_ref().map_or(Pose::IDENTITY, placed));
        }
        poses
    }
}
