//! The rigid lump.

use super::Model;
use crate::sim::JointKind;

/// One free body for all parts.
#[derive(Debug)]
pub(super) struct Rigid;

impl Model for Rigid {
    fn name(&self) -> &'static str {
        "rigid"
    }

    fn freezes(&self, _: JointKind) -> bool {
        true
    }
}
