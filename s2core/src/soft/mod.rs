//! Cloth and elastic solids: meshes whose vertices move on their own.
//!
//! Such a mesh is the one collider of an ordinary body, its *frame*, which has its mass, centre and
//! momenta. The vertices are kept relative to that. So whatever moves, parks, wakes or transfers a
//! body does the same for a soft one, and to freeze the vertices is to make it a rigid lump.
//!
//! A Constraint on it ends on an *anchor*: a small body that stands for the vertices of one
//! patch, moves as they do, and passes its impulses on to them. No Constraint knows that.
//!
//! An island that has any is stepped by the iterative Solver in short substeps, in
//! each of which the vertices take a turn. Contacts and joints among its rigid bodies keep their Solvers.

mod anchor;
mod bath;
mod beads;
mod blow;
mod bulk;
mod edges;
mod elements;
mod fit;
mod flesh;
mod island;
pub mod lattice;
mod meeting;
mod member;
mod obstacle;
mod pace;
mod patch;
mod search;
mod sheet;
mod store;
mod substep;
mod surface;
mod tissue;
mod touch;
mod tree;

pub use flesh::Flesh;
pub(crate) use island::Island;
pub(crate) use patch::Patch;
pub(crate) use store::{Push, Soft, Softs};
pub use tissue::{Cells, Fault, MAX_CELLS, MAX_ELEMENTS, Recipe, Tissue};

/// The most f64 lanes of any width.
const PACK: usize = s2math::lanes::MAX_LANES / 2;

/// The position of each of some vertices.
#[inline(always)]
fn at<const N: usize>(points: &[glam::DVec3], ids: [u32; N]) -> [glam::DVec3; N] {
    let mut found = [glam::DVec3::ZERO; N];
    for (found, id) in found.iter_mut().zip(ids) {
        *found = points[id as usize];
    }
    found
}

/// The length of the longest of some vectors.
#[inline]
fn greatest_length(vectors: &[glam::DVec3]) -> f64 {
    vectors.iter().map(|it| it.length_squared()).fold(0.0, f64::max).sqrt()
}
