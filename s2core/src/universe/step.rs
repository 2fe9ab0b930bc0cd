//! Stepping, and what is reported of it in terms of Objects.

use super::object::Seat;
use super::{Break, Departure, Standing, Switch, Universe};
use crate::sim::{ContactHook, Event, EventKind, SystemId, Twist};
use s2utils::{CloneInPlace, Codec, Key, growth};

/// What happened in the last run of steps.
#[derive(CloneInPlace, Default, Codec)]
pub(super) struct Report {
    events: Vec<Event>,
    /// How many of them came before the last step.
    earlier_events: usize,
    switches: Vec<Switch>,
    pub(super) breaks: Vec<Break>,
    pub(super) departures: Vec<Departure>,
    /// How many of them came before the last step.
    pub(super) earlier_departures: usize,
    moved: Vec<Key>,
    /// By an Object's index, its key if it is in `moved`. An index may be reused within a run.
    has_moved: Vec<Key>,
    diverged: Vec<Key>,
    /// The Objects for which their host has no Model.
    pub(super) misfits: Vec<Key>,
    /// The events of this step so far and of the one before, as the Systems sent them.
    recent: Vec<Event>,
    /// How many of those are of the step before, and how many were sent before them.
    stale: usize,
    forgotten: u64,
    /// Whether any Object was parked since the last step.
    reseated: bool,
}

impl Report {
    pub(super) fn expect_reseated_shapes(&mut self) {
        self.reseated = true;
    }

    fn clear(&mut self) {
        self.events.clear();
        self.earlier_events = 0;
        self.switches.clear();
        self.breaks.clear();
        self.departures.clear();
        self.earlier_departures = 0;
        self.diverged.clear();
        self.misfits.clear();
        for object in self.moved.drain(..) {
            self.has_moved[object.index()] = Key::NONE;
        }
    }

    #[inline]
    fn add_moved(&mut self, object: Key) {
        growth::extend_to(&mut self.has_moved, object.index() + 1, Key::NONE);
        if std::mem::replace(&mut self.has_moved[object.index()], object) != object {
            self.moved.push(object);
        }
    }

    fn forget_stale_events(&mut self) {
        self.recent.drain(..self.stale);
        self.forgotten += self.stale as u64;
        self.stale = self.recent.len();
    }

    fn add_fresh_events(&mut self) {
        let events = &self.recent[self.stale..];
        self.earlier_events = self.events.len();
        if !self.reseated {
            return self.events.extend_from_slice(events);
        }
        // A rebuild ends the contacts of the old colliders and begins those of the new. The shapes
        // never parted, so such twins are dropped.
        let mut sorted: Vec<_> = events.iter().map(shapes_of).zip(0..).collect();
        sorted.sort_unstable();
        let odd = sorted.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() % 2 == 1);
        let mut kept: Vec<usize> = odd.map(|alike| alike[alike.len() - 1].1).collect();
        kept.sort_unstable();
        self.events.extend(kept.into_iter().map(|index| events[index]));
    }
}

/// Which two shapes an event is about, and whether as a sensor's.
fn shapes_of(event: &Event) -> (Key, Key, bool) {
    let [first, second] = event.owners.map(|owner| owner.shape);
    match event.kind {
        EventKind::ContactBegan | EventKind::ContactEnded => {
            (first.min(second), first.max(second), false)
        }
        EventKind::SensorEntered | EventKind::SensorExited => (first, second, true),
    }
}

impl Universe {
    /// Begins a run of steps, over which all that is reported is gathered.
    pub fn clear_report(&mut self) {
        self.report.clear();
    }

    /// Begins a step. For each [turn](Self::next_turn) there follow [`meet`](Self::meet) and
    /// [`step_system`](Self::step_system), and then [`end_step`](Self::end_step).
    pub fn begin_step(&mut self, hook: Option<&dyn ContactHook>) {
        self.report.forget_stale_events();
        self.roam();
        self.sim.begin_step(hook);
    }

    /// The System that steps next, unless all have reached the end of the step.
    pub fn next_turn(&mut self) -> Option<SystemId> {
        self.sim.next_turn()
    }

    /// Settles which bodies a System's step has, and in which Models.
    pub fn meet(&mut self, system: SystemId, hook: Option<&dyn ContactHook>) {
        self.sim.meet(system, hook);
        while self.fit_models() {
            self.sim.meet(system, hook);
        }
    }

    /// Advances a System by one of its steps. An Object that diverges in it is disabled, at rest.
    pub fn step_system(&mut self, system: SystemId, hook: Option<&dyn ContactHook>) {
        let is_stepped = |universe: &Self, part| universe.part_host(part) == system;
        self.drive(self.sim.system_settings(system).time_step, is_stepped);
        self.flush_inputs(system);
        self.place_attractors();
        self.walk_characters(system, hook);
        self.sim.step_system(system, hook);
        self.report.recent.extend_from_slice(self.sim.events());
        for &(_, object) in self.sim.moved() {
            self.report.add_moved(object);
        }
        self.fit_reels(self.sim.system_settings(system).time_step);
        self.put_strays_back();
        self.break_overloaded();
        self.set_faults_aside();
    }

    /// Ends a step, and with it the forces and targets that were given for it.
    pub fn end_step(&mut self) {
        self.sim.end_step();
        self.forces.clear();
        self.targets.clear();
        self.report.switches.append(&mut self.pending_switches);
        self.report.add_fresh_events();
        self.report.reseated &= self.sim.has_pending_events();
    }

    fn set_faults_aside(&mut self) {
        let faults = self.sim.faults().iter();
        let mut objects: Vec<_> = faults.map(|&body| self.sim.properties(body).owner).collect();
        objects.sort_unstable();
        objects.dedup();
        for &object in &objects {
            self.park(object);
            self.objects[object].settings.enabled = false;
            for part in self.objects[object].parts() {
                if let Seat::Parked(state) = &mut self.parts[part].seat {
                    state.twist = Twist::default();
                }
            }
        }
        self.report.diverged.extend(objects);
    }

    /// The events of the last run of steps, in order.
    pub fn events(&self) -> &[Event] {
        &self.report.events
    }

    /// Those of its last step alone.
    pub fn latest_events(&self) -> &[Event] {
        &self.report.events[self.report.earlier_events..]
    }

    /// How many events the Systems have ever sent.
    pub fn event_count(&self) -> u64 {
        self.report.forgotten + self.report.recent.len() as u64
    }

    /// Those after the first `count`, as far back as the step before this one.
    pub fn events_since(&self, count: u64) -> &[Event] {
        let first = count.saturating_sub(self.report.forgotten) as usize;
        self.report.recent.get(first..).unwrap_or_default()
    }

    /// The Objects that came to a System which takes no Model that they can have.
    pub fn misfits(&self) -> &[Key] {
        &self.report.misfits
    }

    /// The switches that were made in the last run of steps or just before, in order.
    pub fn switches(&self) -> &[Switch] {
        &self.report.switches
    }

    /// The Objects that moved in it, each once. Some may have been removed since.
    pub fn moved(&self) -> &[Key] {
        &self.report.moved
    }

    /// The Objects that diverged in it.
    pub fn diverged(&self) -> &[Key] {
        &self.report.diverged
    }

    /// The simulation's hash, mixed with the state that is kept outside it.
    pub fn state_hash(&self) -> u64 {
        let mut hash = self.sim.state_hash();
        let mut mix = |key: Key, numbers: &[f64]| {
            for word in numbers.iter().map(|it| it.to_bits()).chain([key.to_bits()]) {
                hash = (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            }
        };
        for (key, part) in self.parts.iter() {
            if let Seat::Parked(state) = &part.seat {
                mix(key, &state.pose.rotation.to_array());
                for vector in [state.pose.position, state.twist.linear, state.twist.angular] {
                    mix(key, &vector.to_array());
                }
            }
        }
        for (key, joint) in self.joints.iter().filter(|(_, it)| it.standing != Standing::Enabled) {
            mix(key, &[f64::from(joint.standing as u8)]);
        }
        for applied in &self.forces {
            mix(applied.part, &applied.force.to_array());
            mix(applied.part, &applied.torque.to_array());
        }
        for &(root, pose, _) in &self.targets {
            mix(root, &pose.position.to_array());
            mix(root, &pose.rotation.to_array());
        }
        self.hash_driving(&mut mix);
        for (key, _) in self.systems.iter().skip(1) {
            mix(key, &[self.sim.system_time(super::system_id(key))]);
        }
        for (key, control) in self.controls.iter() {
            mix(key, &[control.law.value]);
        }
        hash
    }
}
