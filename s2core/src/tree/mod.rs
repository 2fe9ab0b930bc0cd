//! Kinematics and dynamics of a tree of links in generalised coordinates.
//!
//! A [`Tree`] is the description, and many [`Workspace`]s can share one. Once a workspace has seen
//! a tree, nothing here allocates.
//!
//! A joint is a short product of [`Element`]s, and the algorithms see only single degrees of
//! freedom, each hanging from an earlier one. So they invert no matrix and know no kind of joint,
//! and a free base, a fixed joint and a link without mass are no special cases. Each degree of
//! freedom keeps its spatial quantities in world axes, about its own origin: passing them on takes
//! no rotation, and loses no digits far from the world's origin or down a long chain.
//!
//! There are as many coordinates as speeds. Callers pass slices of that length, and finite numbers.

mod dynamics;
mod element;
mod followers;
mod kinematics;
mod least_squares;
mod reach;

pub use dynamics::NoInertia;
pub use element::{Element, Limits, UNLIMITED};
pub use kinematics::Workspace;
pub(crate) use least_squares::dot;
pub use reach::{Goal, Reacher};

use followers::Follower;
use s2math::{MassProperties, Pose};
use std::ops::Range;

/// A link to add to a [`Tree`], with the joint that it hangs from.
#[derive(Clone, Copy, Debug)]
pub struct LinkDef<'a> {
    /// An earlier link, or none for the world.
    pub parent: Option<usize>,
    /// The joint's frame on the parent and on this link.
    pub frames: [Pose; 2],
    /// What takes the first frame to the second, in order.
    pub elements: &'a [Element],
    /// In the link's frame. It may be zero.
    pub mass: MassProperties,
}

/// Links and their joints, with parents before their children.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    links: Vec<Link>,
    factors: Vec<Factor>,
    /// For each degree of freedom, the one that it hangs from.
    parents: Vec<Option<usize>>,
    /// For each, an inertia of its own.
    armatures: Vec<f64>,
    /// For each, what it follows. It is empty if none does.
    followers: Vec<Option<Follower>>,
}

#[derive(Clone, Debug)]
struct Link {
    parent: Option<usize>,
    /// The joint's first frame in the parent's.
    before: Pose,
    factors: Range<usize>,
    /// The link's frame in the joint's second.
    after: Pose,
    /// The last degree of freedom that moves it.
    carrier: Option<usize>,
    mass: MassProperties,
}

/// An element in its place in a tree.
#[derive(Clone, Debug)]
struct Factor {
    element: Element,
    dofs: Range<usize>,
    limits: Limits,
    /// Whether another coordinate follows its own.
    leads: bool,
}

impl Tree {
    /// Removes all links, and keeps the memory.
    pub fn clear(&mut self) {
        self.links.clear();
        self.factors.clear();
        self.parents.clear();
        self.armatures.clear();
        self.followers.clear();
    }

    /// Adds a link. `limits` gives those of each of its elements, by index.
    pub fn push(&mut self, def: LinkDef, limits: impl Fn(usize) -> Limits) {
        let LinkDef { parent, frames: [before, on_link], elements, mass } = def;
        let mut carrier = parent.and_then(|parent| self.links[parent].carrier);
        let factors = self.factors.len()..self.factors.len() + elements.len();
        for (index, &element) in elements.iter().enumerate() {
            let dofs = self.dof_count()..self.dof_count() + element.dof_count();
            self.parents.extend(dofs.clone().map(|dof| carrier.replace(dof)));
            self.factors.push(Factor { element, dofs, limits: limits(index), leads: false });
        }
        self.armatures.resize(self.parents.len(), 0.0);
        self.links.push(Link { parent, before, factors, after: on_link.inverse(), carrier, mass });
    }

    /// Gives a degree of freedom an inertia of its own, as of a geared rotor, in kg or kg·m².
    pub fn set_armature(&mut self, dof: usize, armature: f64) {
        self.armatures[dof] = armature;
    }

    /// How many coordinates it has, and speeds.
    pub fn dof_count(&self) -> usize {
        self.parents.len()
    }

    /// The link whose joint a degree of freedom is of.
    pub fn link_of(&self, dof: usize) -> usize {
        let factor = self.factor_of(dof);
        self.links.partition_point(|link| link.factors.end <= factor)
    }

    fn factor_of(&self, dof: usize) -> usize {
        self.factors.partition_point(|factor| factor.dofs.end <= dof)
    }

    /// Moves coordinates on for a time, at steady speeds.
    pub fn advance(&self, coordinates: &mut [f64], speeds: &[f64], time: f64) {
        for Factor { element, dofs, .. } in &self.factors {
            element.advance(&mut coordinates[dofs.clone()], &speeds[dofs.clone()], time);
        }
    }

    /// A degree of freedom and those that it hangs from, towards the root.
    fn lineage(&self, dof: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(dof, |&dof| self.parents[dof])
    }
}
