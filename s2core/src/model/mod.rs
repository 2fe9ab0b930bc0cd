//! Models: the coordinates that stand for an Object.
//!
//! Every Model is built from the pose and velocity of each part, and the bodies that it makes give
//! those back. So a switch between any two goes through that one form, and no Model knows another.

mod deformable;
mod layout;
mod lump;
mod maximal;
mod particle;
mod reduced;
mod rigid;

pub use layout::{
    Absorbed, Branch, Link, MAX_MASS, MIN_MASS, Obstacle, Unbuildable, lay_out, leaders,
};
pub use lump::{Instance, Member, PartState};

use crate::sim::{Law, Locks};
use s2utils::Codec;
use std::fmt::Debug;

/// A way to stand for a tree of parts.
pub trait Model: Debug + Sync {
    /// The name under which it is registered.
    fn name(&self) -> &'static str;

    /// Whether the parts on both sides of such a joint share a body, so that it has no coordinate.
    fn freezes(&self, joint: &Law) -> bool;

    /// Whether the coordinates of such a joint, unless it is frozen, are the unknowns that place its
    /// child, so that it needs no rows. Any Model absorbs the joints of a body that has no mass.
    fn absorbs(&self, _joint: &Law) -> bool {
        false
    }

    /// Whether what is elastic in an Object bends and stretches.
    fn deforms(&self) -> bool {
        false
    }

    /// The directions in which the root's body can't move, given those that the user locked.
    fn locks(&self, asked: Locks) -> Locks {
        asked
    }

    /// The body that stands for some parts, at its velocity nearest to theirs in kinetic energy.
    fn instance(&self, members: &[Member], _root_body: bool, length_scale: f64) -> Instance {
        Instance::lump(members, length_scale)
    }
}

static REGISTRY: [&dyn Model; 5] = [
    &reduced::Reduced,
    &maximal::Maximal,
    &rigid::Rigid,
    &particle::Particle,
    &deformable::Deformable,
];

/// A registered Model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Codec)]
pub struct ModelId(u8);

impl ModelId {
    /// The Model of this name.
    pub fn find(name: &str) -> Option<Self> {
        (0..).zip(REGISTRY).find(|(_, model)| model.name() == name).map(|(index, _)| Self(index))
    }

    /// The Model itself.
    pub fn get(self) -> &'static dyn Model {
        REGISTRY[usize::from(self.0)]
    }
}
