//! Switches of Model: by a call, and by level-of-detail policies.

use crate::error::guarded;
use crate::limits::MAX_OBSERVERS;
use crate::view::Cursor;
use crate::{
    ConnectorHandle, ConnectorRef, LevelOfDetail, Model, Motion, ObjectHandle, ObjectRef, Result,
    Universe, check,
};
use glam::DVec3;
use s2core::universe::{self as core, ObjectSettings};
use s2utils::Key;
use std::collections::BTreeMap;

/// Why an Object changed its Model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SwitchReason {
    /// A call of [`Universe::switch`].
    Call,
    /// Its [`LevelOfDetail`].
    Policy,
    /// It [took in](Universe::merge) other Objects, whose energy is counted too. The Model may be
    /// the same as before.
    Merge,
    /// The System that steps it doesn't [take](crate::System::models) its Model, or does again.
    System,
}

/// An Object changed its Model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Switch {
    /// The Object. Its handle is stale if it has since been removed.
    pub object: ObjectHandle,
    /// The number attached to it.
    pub user_data: u64,
    /// The Model that it had.
    pub from: Model,
    /// The one that it took.
    pub to: Model,
    /// Why.
    pub reason: SwitchReason,
    /// When, by [`Universe::time`].
    pub time: f64,
    /// What the change of Model did to its kinetic energy, in joules. Unless the reduced Model
    /// closed gaps, no part has moved, and it is not above zero by more than rounding.
    pub energy_change: f64,
    /// The kinetic energy that the rules of its [drive laws](crate::DriveLaw) added besides.
    pub added_energy: f64,
    /// The same for its momentum, in kg·m/s along world axes.
    pub added_momentum: DVec3,
    /// The same for its angular momentum about its centre of mass, in kg·m²/s about world axes.
    pub added_angular_momentum: DVec3,
}

/// The policies, observers and drive laws of a Universe.
#[derive(Clone, Default)]
pub(crate) struct Detail {
    /// By Object. Kept apart, so that an Object without one costs neither memory nor time.
    pub(super) policies: BTreeMap<Key, Policy>,
    /// Connectors. Removed ones are skipped, and dropped when another is added.
    pub(super) observers: Vec<Key>,
    /// Scratch: where the observers are in this step.
    pub(super) viewpoints: Vec<DVec3>,
    /// Scratch: the Objects whose policies ask for another Model, or have failed.
    pub(super) wishes: Vec<(Key, Result<Model>)>,
    pub(super) drive_laws: super::driving::DriveLaws,
}

#[derive(Clone)]
pub(super) struct Policy {
    pub(super) description: LevelOfDetail,
    /// The time until which it leaves its Object alone.
    pub(super) held_until: f64,
}

impl Detail {
    pub(crate) fn policy(&self, object: Key) -> Option<&LevelOfDetail> {
        self.policies.get(&object).map(|policy| &policy.description)
    }

    /// Takes a policy that has been checked.
    pub(crate) fn set_policy(&mut self, object: Key, policy: Option<LevelOfDetail>) {
        match policy {
            Some(description) => {
                self.policies.insert(object, Policy { description, held_until: 0.0 })
            }
            None => self.policies.remove(&object),
        };
    }
}

fn nearest_distance(point: DVec3, viewpoints: impl Iterator<Item = DVec3>) -> Option<f64> {
    viewpoints.map(|other| point.distance_squared(other)).reduce(f64::min).map(f64::sqrt)
}

impl ObjectRef<'_> {
    /// The distance from its origin to the nearest [observer](Universe::add_observer), in metres,
    /// if there is one.
    pub fn observer_distance(&self) -> Option<f64> {
        nearest_distance(self.position(), self.universe.observers().map(|it| it.position()))
    }
}

/// Models and level of detail.
impl Universe {
    /// Has another Model stand for an Object. No part moves, and handles, Constraints, controls and
    /// whole turns carry over. The next step [reports](Self::switches) it.
    ///
    /// With more coordinates than before, every velocity stays as it is. With fewer, the Object
    /// takes the motion that is nearest in kinetic energy: a free one keeps its momentum and
    /// angular momentum (but a particle has no spin), and never gains energy. Only the rules of a
    /// [`DriveLaw`](crate::DriveLaw) add to that.
    ///
    /// The reduced Model closes any gaps in the joints. A free Object keeps its centre of mass and
    /// its momenta through that too, and the report has the change in energy.
    ///
    /// While its host doesn't [take](crate::System::models) the Model, the switch waits.
    ///
    /// A [`LevelOfDetail`] on the Object chooses again once its [hold](LevelOfDetail::hold) is over.
    pub fn switch(&mut self, object: ObjectHandle, model: Model) -> Result<()> {
        if self.core.own_model(self.get(object)?.key) == model.lower() {
            return Ok(());
        }
        self.switch_for(core::SwitchReason::Call, object.key, model)
    }

    fn switch_for(&mut self, reason: core::SwitchReason, object: Key, model: Model) -> Result<()> {
        let from = Model::lift(self.core.objects()[object].settings.model);
        let outcome = self.core.switch(object, model.lower(), reason);
        outcome.map_err(|fault| self.unbuildable(object, fault))?;
        if let Some(policy) = self.detail.policies.get_mut(&object) {
            policy.held_until = self.core.sim().time() + policy.description.hold;
        }
        self.resume(object, from);
        Ok(())
    }

    /// The switches of the last call that stepped, in order, including those made before it.
    pub fn switches(&self) -> impl ExactSizeIterator<Item = Switch> {
        self.core.switches().iter().map(|switch| Switch {
            object: self.object_handle(switch.object),
            user_data: switch.user_data,
            from: Model::lift(switch.models[0]),
            to: Model::lift(switch.models[1]),
            reason: match switch.reason {
                core::SwitchReason::Call => SwitchReason::Call,
                core::SwitchReason::Policy => SwitchReason::Policy,
                core::SwitchReason::Merge => SwitchReason::Merge,
                core::SwitchReason::System => SwitchReason::System,
            },
            time: switch.time,
            energy_change: switch.energy_change,
            added_energy: switch.added.energy,
            added_momentum: switch.added.momentum,
            added_angular_momentum: switch.added.angular_momentum,
        })
    }

    /// Makes a Connector an observer, from which [`LevelOfDetail::by_distance`] measures. One on a
    /// part rides with it; one in the world is [moved](crate::ConnectorMut::set_local_pose) as a
    /// camera is. It stops observing when it is removed.
    pub fn add_observer(&mut self, connector: ConnectorHandle) -> Result<()> {
        self.get(connector)?;
        if !self.detail.observers.contains(&connector.key) {
            self.detail.observers.retain(|&key| self.core.connectors().contains(key));
            check::count("observers", self.detail.observers.len() + 1, MAX_OBSERVERS)?;
            self.detail.observers.push(connector.key);
        }
        Ok(())
    }

    /// Has a Connector observe no longer. The Connector itself stays.
    pub fn remove_observer(&mut self, connector: ConnectorHandle) -> Result<()> {
        self.get(connector)?;
        self.detail.observers.retain(|&key| key != connector.key);
        Ok(())
    }

    /// Every observer, in the order of adding.
    pub fn observers(&self) -> impl Iterator<Item = ConnectorRef<'_>> {
        let live = self.detail.observers.iter().filter(|&&it| self.core.connectors().contains(it));
        live.map(move |&key| Cursor::at(self, key))
    }

    pub(crate) fn check_policy(&self, object: Key, policy: &LevelOfDetail) -> Result<()> {
        let record = &self.core.objects()[object];
        let checked = policy.check(|model| {
            let settings = ObjectSettings { model: model.lower(), ..record.settings };
            self.core.check_settings(object, &settings).map_err(|it| self.unbuildable(object, it))
        });
        checked.map_err(|it| if it.objects().is_empty() { self.blame(object, it) } else { it })
    }

    /// Asks every policy, and then makes the switches. One that fails is taken off its Object.
    pub(super) fn apply_policies(&mut self) {
        if self.detail.policies.is_empty() {
            return;
        }
        let mut viewpoints = std::mem::take(&mut self.detail.viewpoints);
        viewpoints.clear();
        viewpoints.extend(self.observers().map(|observer| observer.position()));
        let mut wishes = std::mem::take(&mut self.detail.wishes);
        wishes.extend(self.wishes(&viewpoints));
        for (object, wish) in wishes.drain(..) {
            let wish = wish.map_err(|error| self.blame(object, error));
            let reason = core::SwitchReason::Policy;
            if let Err(error) = wish.and_then(|model| self.switch_for(reason, object, model)) {
                self.detail.policies.remove(&object);
                self.faults.push(error.within("level of detail"));
            }
        }
        (self.detail.viewpoints, self.detail.wishes) = (viewpoints, wishes);
    }

    fn wishes(&self, viewpoints: &[DVec3]) -> impl Iterator<Item = (Key, Result<Model>)> {
        // Half a step of slack, so that no rounding can add a step to a hold.
        let now = self.time() + 0.5 * self.time_step();
        self.detail.policies.iter().filter_map(move |(&key, policy)| {
            let object = ObjectRef { universe: self, key };
            if now < policy.held_until || !object.is_enabled() || object.motion() != Motion::Dynamic
            {
                return None;
            }
            let current = Model::lift(self.core.own_model(key));
            let distance = || nearest_distance(object.position(), viewpoints.iter().copied());
            let wish = guarded(|| Ok(policy.description.choose(object, current, distance)));
            (wish != Ok(current)).then_some((key, wish))
        })
    }
}
