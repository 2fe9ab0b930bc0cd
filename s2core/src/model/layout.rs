//! Which parts share a body, which joints are absorbed, and whether all of it can move.

use super::Model;
use crate::sim::Law;
use crate::tree::{LinkDef, NoInertia, Tree, UNLIMITED, Workspace};
use s2math::{MassProperties, Pose};
use smallvec::{SmallVec, smallvec};

/// The least mass of a body that moves, in kilograms.
pub const MIN_MASS: f64 = 1e-15;
/// The greatest mass of a body that moves, in kilograms.
pub const MAX_MASS: f64 = 1e18;

/// What a part brings to the body that it is on.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// In the part's frame.
    pub mass: MassProperties,
    /// Whether all its shapes may be on a dynamic body.
    pub can_move: bool,
    /// Whether one is a cloth or a solid.
    pub is_soft: bool,
    /// Whether it has such a shape, and others too.
    pub is_crowded: bool,
}

/// The joint that a part after the root hangs from.
#[derive(Clone, Copy, Debug)]
pub struct Branch<'a> {
    /// The index of an earlier part.
    pub parent: usize,
    /// What it leaves free.
    pub law: &'a Law,
    /// Its frame on the parent and on the part.
    pub frames: [Pose; 2],
}

/// For each [`Branch`], whether its coordinates are what places its part.
pub type Absorbed = SmallVec<[bool; 16]>;

/// Why a dynamic body can't be made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// It would have this mass, which is out of range.
    Mass(f64),
    /// Its joint would be absorbed, and could move without moving any mass.
    IdleJoint,
    /// It would carry a half-space or a height field.
    ImmovableShape,
    /// It is a cloth or a solid, and would not be all that its Object has.
    SoftShape,
}

/// A Model can't stand for an Object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unbuildable {
    /// The index of the part at fault, among the Object's.
    pub part: usize,
    /// What is wrong with its body.
    pub obstacle: Obstacle,
}

/// For each part, the index of the first part on its body. `joints` gives the parent and the joint
/// of each part after the root, and parents come first.
pub fn leaders<'a>(
    model: &dyn Model,
    joints: impl Iterator<Item = (usize, &'a Law)>,
) -> SmallVec<[usize; 2]> {
    let mut leaders: SmallVec<[usize; 2]> = smallvec![0];
    for (parent, joint) in joints {
        leaders.push(if model.freezes(joint) { leaders[parent] } else { leaders.len() });
    }
    leaders
}

/// Checks that forces can move each body, but for the root's if the base is fixed.
pub fn lay_out(
    model: &dyn Model,
    fixed_base: bool,
    branches: &[Branch],
    link: impl Fn(usize) -> Link,
) -> Result<Absorbed, Unbuildable> {
    let leaders = leaders(model, branches.iter().map(|branch| (branch.parent, branch.law)));
    let moving = || leaders.iter().enumerate().filter(|&(_, &leader)| leader > 0 || !fixed_base);
    // By part, and by leader.
    let mut own: SmallVec<[_; 1]> = smallvec![MassProperties::ZERO; leaders.len()];
    let mut masses: SmallVec<[f64; 2]> = smallvec![0.0; leaders.len()];
    for (part, &leader) in moving() {
        let Link { mass, can_move, is_soft, is_crowded } = link(part);
        if is_crowded || (is_soft && !branches.is_empty()) {
            return Err(Unbuildable { part, obstacle: Obstacle::SoftShape });
        }
        if !can_move {
            return Err(Unbuildable { part, obstacle: Obstacle::ImmovableShape });
        }
        own[part] = mass;
        masses[leader] += mass.mass;
    }
    let is_joint = |part: usize| leaders[part] == part;
    let mut carries: SmallVec<[bool; 16]> = smallvec![false; leaders.len()];
    for (branch, part) in branches.iter().zip(1..) {
        carries[leaders[branch.parent]] |= is_joint(part);
    }
    // Such a body and the joints on both sides of it make one compound joint.
    let is_between = |leader: usize| leader > 0 && carries[leader] && masses[leader] == 0.0;
    let can_be = |leader| is_between(leader) || (MIN_MASS..=MAX_MASS).contains(&masses[leader]);
    if let Some((part, &leader)) = moving().find(|&(_, &leader)| !can_be(leader)) {
        return Err(Unbuildable { part, obstacle: Obstacle::Mass(masses[leader]) });
    }
    let absorbs = |(branch, part): (&Branch, usize)| {
        let is_compound = is_between(part) || is_between(leaders[branch.parent]);
        is_joint(part) && (is_compound || model.absorbs(branch.law))
    };
    let absorbed: Absorbed = branches.iter().zip(1..).map(absorbs).collect();
    match absorbed.contains(&true).then(|| idle_part(branches, &own, &absorbed)).flatten() {
        Some(part) => Err(Unbuildable { part, obstacle: Obstacle::IdleJoint }),
        None => Ok(absorbed),
    }
}

/// A part whose absorbed joint can move without moving any mass. That is looked for in a pose with
/// nothing special about it, and so holds for almost all: gimbals may still lock at some.
fn idle_part(branches: &[Branch], masses: &[MassProperties], absorbed: &[bool]) -> Option<usize> {
    let (mut tree, mut held) = (Tree::default(), Vec::new());
    let root =
        LinkDef { parent: None, frames: [Pose::IDENTITY; 2], elements: &[], mass: masses[0] };
    tree.push(root, |_| UNLIMITED);
    for ((branch, &mass), absorbed) in branches.iter().zip(&masses[1..]).zip(absorbed) {
        let (parent, elements) = (Some(branch.parent), branch.law.elements().unwrap_or_default());
        tree.push(LinkDef { parent, frames: branch.frames, elements, mass }, |_| UNLIMITED);
        held.resize(tree.dof_count(), !absorbed);
    }
    let irregular = |dof: usize| 0.3 + (dof as f64 * std::f64::consts::SQRT_2).fract() / 2.0;
    let mut workspace = Workspace::default();
    workspace.place(&tree, &(0..held.len()).map(irregular).collect::<Vec<_>>());
    workspace.articulate(&tree, &held).err().map(|NoInertia(dof)| tree.link_of(dof))
}
