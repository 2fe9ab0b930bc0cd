//! Stepping, and what is reported of it in terms of Objects.

use super::object::Seat;
use super::{Break, Departure, Standing, Switch, Universe};
use crate::sim::{ContactHook, Event, EventKind, Twist};
use s2utils::Key;

/// What happened in the last run of steps.
#[derive(Clone, Default)]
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
        for object in self.moved.drain(..) {
            self.has_moved[object.index()] = Key::NONE;
        }
    }

    #[inline]
    fn add_moved(&mut self, object: Key) {
        if self.has_moved.len() <= object.index() {
            self.has_moved.resize(object.index() + 1, Key::NONE);
        }
        if std::mem::replace(&mut self.has_moved[object.index()], object) != object {
            self.moved.push(object);
        }
    }

    fn add_events(&mut self, events: &[Event]) {
        self.earlier_events = self.events.len();
        if !std::mem::take(&mut self.reseated) {
            return self.events.extend_from_slice(events);
        }
        // A rebuild ends the contacts of the old colliders and begins those of the new. The shapes
        // never parted, so such twins are dropped.
        let mut sorted: Vec<_> = events.iter().map(pair_and_sense).collect();
        sorted.sort_unstable();
        self.events.extend(events.iter().filter(|event| {
            let (pair, begins) = pair_and_sense(event);
            sorted.binary_search(&(pair, !begins)).is_err()
        }));
    }
}

/// Which two shapes an event is about and whether as a sensor's, then whether it is a beginning.
fn pair_and_sense(event: &Event) -> ((Key, Key, bool), bool) {
    let [first, second] = event.owners.map(|owner| owner.shape);
    let contact = (first.min(second), first.max(second), false);
    match event.kind {
        EventKind::ContactBegan => (contact, true),
        EventKind::ContactEnded => (contact, false),
        EventKind::SensorEntered => ((first, second, true), true),
        EventKind::SensorExited => ((first, second, true), false),
    }
}

impl Universe {
    /// Begins a run of steps, over which all that is reported is gathered.
    pub fn clear_report(&mut self) {
        self.report.clear();
    }

    /// Takes a step. An Object that diverges in it is disabled, at rest.
    pub fn step(&mut self, hook: Option<&dyn ContactHook>) {
        self.report.switches.append(&mut self.pending_switches);
        self.drive(self.sim.settings().time_step, |_, _| true);
        self.flush_inputs();
        self.sim.step(hook);
        self.report.add_events(self.sim.events());
        for &body in self.sim.moved() {
            self.report.add_moved(self.sim.properties(body).owner);
        }
        self.break_overloaded();
        self.set_faults_aside();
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

    /// The switches that were made in it or just before, in order.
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
        for &(root, pose) in &self.targets {
            mix(root, &pose.position.to_array());
            mix(root, &pose.rotation.to_array());
        }
        self.hash_driving(&mut mix);
        for (key, control) in self.controls.iter() {
            mix(key, &[control.law.value]);
        }
        hash
    }
}
