//! The Model in which things give.

use super::Model;
use super::maximal::Maximal;
use crate::sim::Law;

/// Maximal coordinates, in which whatever an Object has that can deform is live.
#[derive(Debug)]
pub(super) struct Deformable;

impl Model for Deformable {
    fn name(&self) -> &'static str {
        "deformable"
    }

    fn freezes(&self, joint: &Law) -> bool {
        Maximal.freezes(joint) && !joint.is_flexure()
    }

    fn deforms(&self) -> bool {
        true
    }
}
