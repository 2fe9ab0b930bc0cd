//! The particle.

use super::{Instance, Member, Model};
use crate::sim::{Law, Locks};
use glam::DVec3;

/// One body for all parts, which never turns. It keeps their linear momentum, and has no spin.
#[derive(Debug)]
pub(super) struct Particle;

impl Model for Particle {
    fn name(&self) -> &'static str {
        "particle"
    }

    fn freezes(&self, _: &Law) -> bool {
        true
    }

    fn locks(&self, asked: Locks) -> Locks {
        Locks { rotation: [true; 3], ..asked }
    }

    fn instance(&self, members: &[Member], _: bool, length_scale: f64) -> Instance {
        let mut instance = Instance::lump(members, length_scale);
        instance.twist.angular = DVec3::ZERO;
        instance
    }
}
