//! Reduced coordinates.

use super::maximal::Maximal;
use super::{Instance, Member, Model};
use crate::sim::Law;

/// The root's body, and the coordinates of the joints, which place all other bodies.
#[derive(Debug)]
pub(super) struct Reduced;

impl Model for Reduced {
    fn name(&self) -> &'static str {
        "reduced"
    }

    fn freezes(&self, joint: &Law) -> bool {
        Maximal.freezes(joint)
    }

    fn absorbs(&self, _: &Law) -> bool {
        true
    }

    fn instance(&self, members: &[Member], root_body: bool, length_scale: f64) -> Instance {
        if root_body {
            Instance::lump(members, length_scale)
        } else {
            Instance::link(members, length_scale)
        }
    }
}
