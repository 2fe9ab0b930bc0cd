//! Which parts share a body, and whether each such body can move.

use super::Model;
use crate::sim::Law;
use smallvec::{SmallVec, smallvec};

/// The least mass of a body that moves, in kilograms.
pub const MIN_MASS: f64 = 1e-15;
/// The greatest mass of a body that moves, in kilograms.
pub const MAX_MASS: f64 = 1e18;

/// What a part brings to the body that it is on.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// In kilograms.
    pub mass: f64,
    /// Whether all its shapes may be on a dynamic body.
    pub can_move: bool,
}

/// Why a dynamic body can't be made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// It would have this mass, which is out of range.
    Mass(f64),
    /// It would carry a half-space or a height field.
    ImmovableShape,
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

/// Checks that each body can be moved by forces, but for the root's if the base is fixed.
pub fn check_masses(
    leaders: &[usize],
    fixed_base: bool,
    link: impl Fn(usize) -> Link,
) -> Result<(), Unbuildable> {
    let moving = || leaders.iter().enumerate().filter(|&(_, &leader)| leader > 0 || !fixed_base);
    let mut masses: SmallVec<[f64; 2]> = smallvec![0.0; leaders.len()];
    for (part, &leader) in moving() {
        let Link { mass, can_move } = link(part);
        if !can_move {
            return Err(Unbuildable { part, obstacle: Obstacle::ImmovableShape });
        }
        masses[leader] += mass;
    }
    match moving().find(|&(_, &leader)| !(MIN_MASS..=MAX_MASS).contains(&masses[leader])) {
        Some((part, &leader)) => {
            Err(Unbuildable { part, obstacle: Obstacle::Mass(masses[leader]) })
        }
        None => Ok(()),
    }
}
