//! Force fields.

use crate::limits::MAX_MAGNITUDE;
use crate::{PartRef, Result, Universe, check};
use glam::DVec3;
use s2core::model::Member;
use s2utils::Key;

/// A force that depends on where a part is and how it moves: wind, drag, buoyancy, a planet.
///
/// At the start of each System's step it is asked once for each part there that is dynamic and
/// awake, in any Model, and what it gives holds for that step. Like gravity, it lets what is at
/// rest fall asleep, and wakes everything when it is added, changed or removed.
///
/// A closure from `&Probe` to a force is one too.
pub trait ForceField: Send + Sync + 'static {
    /// The force at the part's centre of mass, in newtons along world axes.
    fn force(&self, probe: &Probe<'_>) -> DVec3;

    /// The torque on the part, in N·m about world axes; none by default.
    fn torque(&self, _probe: &Probe<'_>) -> DVec3 {
        DVec3::ZERO
    }

    /// What a [snapshot file](crate::Snapshot::write) is to keep of it; nothing by default. A
    /// snapshot in memory has a clone of it, and doesn't ask.
    fn save_state(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Takes those bytes back, when a file is read. An error refuses the file.
    fn load_state(&mut self, _state: &[u8]) -> Result<()> {
        Ok(())
    }
}

impl<F: Fn(&Probe<'_>) -> DVec3 + Send + Sync + 'static> ForceField for F {
    fn force(&self, probe: &Probe<'_>) -> DVec3 {
        self(probe)
    }
}

/// A part, as a [`ForceField`] sees it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Probe<'a> {
    /// The part, for its user data, shapes or Object.
    pub part: PartRef<'a>,
    /// Its mass, in kilograms. It may be zero.
    pub mass: f64,
    /// Its centre of mass, in the world.
    pub position: DVec3,
    /// The velocity of that point, in m/s along world axes.
    pub velocity: DVec3,
    /// In rad/s about world axes.
    pub angular_velocity: DVec3,
    /// Of the System that steps it, in seconds.
    pub time: f64,
}

/// What a field puts on a part.
#[derive(Clone, Copy)]
pub(crate) struct Load {
    part: Key,
    point: DVec3,
    force: DVec3,
    torque: DVec3,
}

impl Universe {
    fn probe(&self, part: Key) -> Probe<'_> {
        let Member { state, mass } = self.core.member(part);
        let arm = state.pose.rotation * mass.center;
        Probe {
            part: PartRef { universe: self, key: part },
            mass: mass.mass,
            position: state.pose.position + arm,
            velocity: state.twist.at(arm),
            angular_velocity: state.twist.angular,
            time: self.time(),
        }
    }

    /// Gathers all of a field's loads before any is applied, so that a bad one leaves no trace.
    pub(super) fn sample(
        &self,
        field: &dyn ForceField,
        parts: impl Iterator<Item = Key>,
        loads: &mut Vec<Load>,
    ) -> Result<()> {
        loads.clear();
        for part in parts {
            let probe = self.probe(part);
            let checked = |what, value| {
                check::vector(what, value, MAX_MAGNITUDE).map_err(|it| self.blame_part(part, it))
            };
            let force = checked("the force", field.force(&probe))?;
            let torque = checked("the torque", field.torque(&probe))?;
            if (force, torque) != (DVec3::ZERO, DVec3::ZERO) {
                loads.push(Load { part, point: probe.position, force, torque });
            }
        }
        Ok(())
    }

    pub(super) fn apply_loads(&mut self, loads: &[Load]) {
        for &Load { part, point, force, torque } in loads {
            self.core.apply_field_force(part, force, torque, point);
        }
    }
}
