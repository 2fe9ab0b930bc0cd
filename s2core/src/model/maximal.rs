//! Maximal coordinates.

use super::Model;
use crate::sim::{JointKind, Law};

/// A free body for each group of parts fixed together. Every other joint is solved as rows.
#[derive(Debug)]
pub(super) struct Maximal;

impl Model for Maximal {
    fn name(&self) -> &'static str {
        "maximal"
    }

    fn freezes(&self, joint: &Law) -> bool {
        joint.kind() == Some(JointKind::Fixed) || joint.is_flexure()
    }
}
