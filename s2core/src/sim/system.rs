//! Adding, changing and removing Systems.
//!
//! Bodies, colliders, contacts and joints are shared. A body has a *home*, which is the System that
//! it belongs to, and a *host*, which steps it now.

use super::{BodyId, Interaction, Settings, Simulation, SystemId};
use crate::solver;
use s2math::lanes::Precision;
use s2utils::Codec;

/// The unit of the Systems' clocks, which divides all the usual rates.
pub(super) const TICKS_PER_SECOND: f64 = 705_600_000.0;

#[derive(Clone, Debug, Codec)]
pub(super) struct System {
    pub settings: Settings,
    pub is_enabled: bool,
    /// Its step.
    pub ticks: i64,
    /// The time of its bodies, in ticks since the start of the simulation's step.
    pub clock: i64,
    /// Its place in the order from the coarsest to the finest.
    pub rank: usize,
    /// How many steps it has taken since it began one with a detection; zero if the next does.
    pub undetected_steps: u32,
}

impl System {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            is_enabled: true,
            ticks: ticks(settings.time_step),
            clock: 0,
            rank: 0,
            undetected_steps: 0,
        }
    }
}

fn ticks(seconds: f64) -> i64 {
    (libm::round(seconds * TICKS_PER_SECOND) as i64).max(1)
}

impl Simulation {
    /// Those of the default System.
    #[inline]
    pub fn settings(&self) -> &Settings {
        self.system_settings(SystemId::DEFAULT)
    }

    /// What a System's steps are run with.
    #[inline]
    pub fn system_settings(&self, system: SystemId) -> &Settings {
        &self.systems.of(system).settings
    }

    /// Those of the System that steps a body.
    #[inline]
    pub(super) fn settings_of(&self, body: u32) -> &Settings {
        self.system_settings(self.state.bodies.host(body))
    }

    /// Changes the default System's settings, and for every other those that all share.
    pub fn set_settings(&mut self, settings: Settings) {
        for system in self.order.clone() {
            let own =
                if system == SystemId::DEFAULT { &settings } else { self.system_settings(system) };
            self.set_system_settings(system, settings.stepped_as(own));
        }
    }

    /// Changes one System's settings. Those that all share must stay as they are.
    pub fn set_system_settings(&mut self, system: SystemId, settings: Settings) {
        let epoch = (self.time_at(0), self.steps);
        let (longest, record) = (self.time_step(), self.systems.of_mut(system));
        let old = std::mem::replace(&mut record.settings, settings);
        record.ticks = ticks(settings.time_step);
        let looks_again =
            (old.detection, old.foresight()) != (settings.detection, settings.foresight());
        if looks_again {
            record.undetected_steps = 0;
        }
        // Sorting ends the visitors' stays, which a change of SIMD width, say, must leave alone.
        if (old.time_step, old.precision) != (settings.time_step, settings.precision) {
            self.sort_systems(epoch, longest);
        }
        if !solver::is_same_for(&old, &settings) {
            *self.state.iterative.of_mut(system) = solver::iterative(&settings);
        }
        self.state.links.note_change();
        let wakes_all = (old.gravity, old.length_scale)
            != (settings.gravity, settings.length_scale)
            || (old.sleeping && !settings.sleeping);
        if wakes_all || looks_again || old.time_step != settings.time_step {
            for body in self.hosted_by(system) {
                if wakes_all {
                    self.state.network().wake(body);
                }
                if looks_again && self.state.bodies.is_awake(body) {
                    self.state.network().for_each_pair(body, |it, pair| it.pairs.watch(pair));
                }
                self.refit(body);
            }
        }
    }

    fn hosted_by(&self, system: SystemId) -> Vec<u32> {
        let hosted = self.state.bodies.slab.iter().filter(|(_, body)| body.host == system);
        hosted.map(|(id, _)| id).collect()
    }

    /// Begins a new epoch if the longest step is no longer what it was. Of two Systems with one
    /// step, the more precise is the finer, and then the one with the lower id.
    fn sort_systems(&mut self, epoch: (f64, u64), longest: f64) {
        self.order.sort_unstable_by_key(|&id| {
            let System { ticks, settings, .. } = self.systems.of(id);
            std::cmp::Reverse((*ticks, settings.precision == Precision::F32, id))
        });
        for (rank, &id) in self.order.iter().enumerate() {
            self.systems.of_mut(id).rank = rank;
        }
        if self.time_step() != longest {
            self.epoch = epoch;
        }
        self.visitors.recall_all();
    }

    /// Adds a System under an id that is free.
    pub fn add_system(&mut self, system: SystemId, settings: Settings) {
        let (epoch, longest) = ((self.time_at(0), self.steps), self.time_step());
        self.systems.open(system, || System::new(settings));
        self.state.open(system, &settings);
        self.order.push(system);
        self.sort_systems(epoch, longest);
    }

    /// Removes a System that is no body's home, and not the default.
    pub fn remove_system(&mut self, system: SystemId) {
        let (epoch, longest) = ((self.time_at(0), self.steps), self.time_step());
        self.cancel_loans();
        for body in self.hosted_by(system) {
            self.evict(body);
        }
        self.state.bodies.interactions.forget(system);
        self.systems.of_mut(system).is_enabled = false;
        self.order.retain(|&other| other != system);
        self.sort_systems(epoch, longest);
    }

    /// Whether a System takes steps.
    #[inline]
    pub fn is_enabled(&self, system: SystemId) -> bool {
        self.systems.of(system).is_enabled
    }

    /// Stops a System's bodies where they are, with their velocities kept, or lets them go on.
    pub fn set_enabled(&mut self, system: SystemId, is_enabled: bool) {
        if std::mem::replace(&mut self.systems.of_mut(system).is_enabled, is_enabled) != is_enabled
        {
            self.visitors.recall_all();
        }
    }

    pub(super) fn is_finer(&self, system: SystemId, other: SystemId) -> bool {
        self.systems.of(system).rank > self.systems.of(other).rank
    }

    /// The policy of two Systems.
    pub fn interaction(&self, a: SystemId, b: SystemId) -> Interaction {
        self.state.bodies.interactions.between(a, b)
    }

    /// Sets the policy of two different Systems.
    pub fn set_interaction(&mut self, a: SystemId, b: SystemId, interaction: Interaction) {
        let old = self.interaction(a, b);
        if old == interaction {
            return;
        }
        self.state.bodies.interactions.set(a, b, interaction);
        self.visitors.recall_all();
        if [old, interaction].contains(&Interaction::Ignore) {
            let bodies = self.state.bodies.slab.iter();
            let of_a = bodies.filter(|(_, body)| body.properties.home == a && !body.is_static());
            for body in of_a.map(|(id, _)| id).collect::<Vec<_>>() {
                self.pair_again(body);
            }
        }
    }

    /// Gives a body another home, to which the next step takes it.
    pub fn set_home(&mut self, BodyId(id): BodyId, home: SystemId) {
        let old = std::mem::replace(&mut self.state.bodies[id].properties.home, home);
        self.visitors.recall(id);
        for anchor in self.anchors(id).collect::<Vec<_>>() {
            self.set_home(BodyId(anchor), home);
        }
        let ignores_any = |system| self.state.bodies.interactions.ignores_any(system);
        if ignores_any(old) || ignores_any(home) {
            self.pair_again(id);
        }
    }

    /// The System that steps a body, even while another has a proxy of it.
    pub fn host(&self, BodyId(id): BodyId) -> SystemId {
        self.loans.lender(id).unwrap_or(self.state.bodies.host(id))
    }

    /// The finest of some Systems.
    pub fn finest(&self, systems: impl Iterator<Item = SystemId>) -> Option<SystemId> {
        systems.max_by_key(|&system| self.systems.of(system).rank)
    }

    /// Whether a body, or its proxy, is awake in a System.
    pub fn is_awake_in(&self, BodyId(id): BodyId, system: SystemId) -> bool {
        self.state.bodies.awake.of(system).contains(id)
    }

    /// The bodies and proxies that are awake in a System.
    pub fn awake_in(&self, system: SystemId) -> impl Iterator<Item = BodyId> {
        self.state.bodies.awake.of(system).ids().iter().copied().map(BodyId)
    }
}
