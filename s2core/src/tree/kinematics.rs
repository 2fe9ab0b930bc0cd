//! Where the links are and how they move.

use super::dynamics::{Articulation, Load};
use super::{Factor, Tree};
use crate::model::PartState;
use crate::sim::Twist;
use glam::DVec3;
use s2math::Pose;
use s2math::spatial::{MotionVector, RigidInertia};

/// A [`Tree`] in one state, and the memory that the algorithms work in.
///
/// [`place`](Self::place) comes first, then [`set_speeds`](Self::set_speeds) if the tree moves, and
/// then the rest in any order, all with the same tree.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    pub(super) links: Vec<PlacedLink>,
    pub(super) dofs: Vec<PlacedDof>,
    /// Of the links that each degree of freedom carries.
    pub(super) inertias: Vec<RigidInertia>,
    pub(super) loads: Vec<Load>,
    pub(super) articulations: Vec<Articulation>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PlacedLink {
    pub pose: Pose,
    /// To its origin from that of its carrier. Summed on its own: a difference of world positions
    /// would lose digits.
    pub arm: DVec3,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PlacedDof {
    /// To its origin from its parent's.
    pub arm: DVec3,
    /// S: the motion at a unit of its speed.
    pub direction: MotionVector,
    pub velocity: MotionVector,
    /// Ṡu: the acceleration that it adds at a steady speed u.
    pub drift: MotionVector,
}

impl PlacedLink {
    fn shift(&mut self, local: &Pose) {
        let step = self.pose.rotation * local.position;
        self.pose = Pose::new(self.pose.position + step, self.pose.rotation * local.rotation);
        self.arm += step;
    }
}

impl Workspace {
    /// Forward kinematics: puts the tree at these coordinates, at rest.
    pub fn place(&mut self, tree: &Tree, coordinates: &[f64]) {
        self.links.clear();
        self.dofs.clear();
        for link in &tree.links {
            let mut frame = link.parent.map(|parent| self.links[parent]).unwrap_or_default();
            frame.shift(&link.before);
            for Factor { element, dofs, .. } in &tree.factors[link.factors.clone()] {
                let axes = frame.pose.rotation;
                frame.shift(&element.displacement(&coordinates[dofs.clone()]));
                self.dofs.extend((0..dofs.len()).map(|index| PlacedDof {
                    arm: std::mem::take(&mut frame.arm),
                    direction: element.direction(index, axes),
                    ..PlacedDof::default()
                }));
            }
            frame.shift(&link.after);
            frame.pose.rotation = frame.pose.rotation.normalize();
            self.links.push(frame);
        }
    }

    /// Sets the tree moving.
    pub fn set_speeds(&mut self, tree: &Tree, speeds: &[f64]) {
        for Factor { dofs, .. } in &tree.factors {
            // The frame before an element carries all of its axes.
            let before = self.velocity(tree.parents[dofs.start]).at(self.dofs[dofs.start].arm);
            let mut velocity = before;
            for (dof, &speed) in self.dofs[dofs.clone()].iter_mut().zip(&speeds[dofs.clone()]) {
                let own = dof.direction * speed;
                velocity += own;
                (dof.velocity, dof.drift) = (velocity, before.cross(own));
            }
        }
    }

    fn velocity(&self, dof: Option<usize>) -> MotionVector {
        dof.map(|dof| self.dofs[dof].velocity).unwrap_or_default()
    }

    /// A link's pose in the world.
    pub fn pose(&self, link: usize) -> Pose {
        self.links[link].pose
    }

    /// A link's pose and velocity in the world.
    pub fn state(&self, tree: &Tree, link: usize) -> PartState {
        let PlacedLink { pose, arm } = self.links[link];
        let MotionVector { angular, linear } = self.velocity(tree.links[link].carrier).at(arm);
        PartState { pose, twist: Twist { linear, angular } }
    }

    /// The columns of a Jacobian that aren't zero: each degree of freedom that moves a link, with
    /// the motion that a unit of its speed gives a point of that link's frame.
    pub fn jacobian(
        &self,
        tree: &Tree,
        link: usize,
        point: DVec3,
    ) -> impl Iterator<Item = (usize, MotionVector)> {
        let placed = &self.links[link];
        let mut arm = placed.arm + placed.pose.rotation * point;
        tree.lineage(tree.links[link].carrier).map(move |dof| {
            let column = self.dofs[dof].direction.at(arm);
            arm += self.dofs[dof].arm;
            (dof, column)
        })
    }
}
