//! The rigid lump.

use super::Model;
use crate::sim::Law;

/// One free body for all parts.
#[derive(Debug)]
pub(super) struct Rigid;

impl Model for Rigid {
    fn name(&self) -> &'static str {
        "rigid"
    }

    fn freezes(&self, _: &Law) -> bool {
        true
    }
}
