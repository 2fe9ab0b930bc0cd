//! A step that detects in each substep. Each substep is then a *slice*: a whole pass of the step's
//! graph. What was given for the step is dealt out to the slices, and what they report is gathered,
//! so that from outside it is one step.

use super::blows::Blows;
use super::link::{Class, Links};
use super::{BodyId, Prescription, Settings, SystemId, Twist};
use crate::solver::Course;
use crate::step::State;
use glam::DVec3;
use s2utils::IdSet;

/// Buffers that hold nothing between steps.
#[derive(Clone, Debug, Default)]
pub(super) struct Slices {
    inputs: Inputs,
    motions: Motions,
    loads: Loads,
    blows: Blows,
}

impl Slices {
    pub fn step(
        &mut self,
        state: &mut State,
        system: SystemId,
        settings: &Settings,
        mut pass: impl FnMut(&mut State),
    ) {
        let count = settings.substeps();
        let share = (count as f64).recip();
        self.inputs.take(state, settings);
        for slice in 0..count {
            self.inputs.deal(state, slice, settings);
            if slice > 0 {
                // The next pass publishes these again, before its own.
                std::mem::swap(&mut state.events.published, &mut state.events.pending);
                // What has diverged ends the whole step at rest.
                state.movers.faults.iter().for_each(|id| state.bodies[id.0].diverged = true);
            }
            pass(state);
            self.motions.gather(state, share);
            self.loads.gather(state, share);
            self.blows.gather(state, share);
        }
        self.inputs.put_back(state);
        self.motions.report(state);
        self.loads.report(state);
        self.blows.report(state, system);
    }
}

/// What is given for one step, and a pass uses up.
#[derive(Clone, Debug, Default)]
struct Inputs {
    /// Each with its body.
    applied: Vec<(u32, Twist)>,
    targeted: Vec<u32>,
    /// Each with its joint and coordinate.
    prescriptions: Vec<(u32, usize, Prescription, Course)>,
}

/// The joints of the System in focus that are awake.
fn awake_joints(links: &Links) -> impl Iterator<Item = u32> {
    let all = links.awake().iter().map(|&id| &links[id]);
    all.filter(|link| matches!(link.class, Class::Joint { .. } | Class::Exact)).map(|it| it.item)
}

impl Inputs {
    fn take(&mut self, State { bodies, links, joints, .. }: &State, settings: &Settings) {
        self.applied.clear();
        self.targeted.clear();
        for &id in bodies.awake.ids() {
            self.applied.extend(Some((id, bodies[id].applied)).filter(|it| it.1 != Twist::ZERO));
            self.targeted.extend(bodies[id].has_target.then_some(id));
        }
        for id in awake_joints(links) {
            for (coordinate, axis) in joints[id].def.axes.iter().enumerate() {
                if let Some(whole) = axis.prescription {
                    let value = joints[id].read(coordinate, bodies).position;
                    let course = Course::new(whole, value, 0.0, settings.time_step);
                    self.prescriptions.push((id, coordinate, whole, course));
                }
            }
        }
    }

    fn deal(&self, State { bodies, joints, .. }: &mut State, slice: usize, settings: &Settings) {
        for &(id, applied) in self.applied.iter().filter(|_| slice > 0) {
            if bodies.awake.contains(id) {
                bodies[id].applied = applied;
                let horizon = bodies[id].foresee(settings);
                bodies.horizons[id as usize].set(horizon);
            }
        }
        for &id in &self.targeted {
            bodies[id].has_target = slice + 1 == settings.substeps() && bodies.awake.contains(id);
        }
        for &(id, coordinate, whole, course) in &self.prescriptions {
            let ends = [slice, slice + 1].map(|it| course.at(it as f64 * settings.substep()));
            joints[id].def.axes[coordinate].prescription = Some(Prescription {
                positions: whole.positions.map(|_| ends.map(|it| it[0])),
                velocities: ends.map(|it| it[1]),
                ..whole
            });
        }
    }

    fn put_back(&mut self, state: &mut State) {
        for (id, coordinate, whole, _) in self.prescriptions.drain(..) {
            state.joints[id].def.axes[coordinate].prescription = Some(whole);
        }
    }
}

/// The bodies that any slice has moved.
#[derive(Clone, Debug, Default)]
struct Motions {
    bodies: IdSet,
    /// In step with `bodies`: the mean acceleration, and the translation.
    sums: Vec<(Twist, DVec3)>,
    faults: Vec<BodyId>,
}

impl Motions {
    fn gather(&mut self, State { bodies, movers, .. }: &State, share: f64) {
        for &(BodyId(id), _) in &movers.moved {
            let place = self.bodies.place(id).unwrap_or_else(|| {
                self.bodies.insert(id);
                self.sums.push(Default::default());
                self.sums.len() - 1
            });
            let (acceleration, shift) = &mut self.sums[place];
            *acceleration = acceleration.add_scaled(bodies[id].acceleration, share);
            *shift += bodies[id].shift;
        }
        self.faults.extend(&movers.faults);
    }

    fn report(&mut self, State { bodies, movers, .. }: &mut State) {
        movers.moved.clear();
        for (&id, sums) in self.bodies.ids().iter().zip(self.sums.drain(..)) {
            movers.moved.push((BodyId(id), bodies[id].properties.owner));
            if bodies.awake.contains(id) {
                (bodies[id].acceleration, bodies[id].shift) = sums;
            }
        }
        self.bodies.clear();
        movers.faults.clear();
        movers.faults.append(&mut self.faults);
    }
}

/// The mean loads and efforts of the joints.
#[derive(Clone, Debug, Default)]
struct Loads {
    joints: IdSet,
    /// In step with `joints`: where its means start.
    starts: Vec<usize>,
    means: Vec<f64>,
}

impl Loads {
    fn gather(&mut self, State { links, joints, .. }: &mut State, share: f64) {
        for id in awake_joints(links) {
            let place = self.joints.place(id).unwrap_or_else(|| {
                self.joints.insert(id);
                self.starts.push(self.means.len());
                self.means.extend(joints[id].means().map(|_| 0.0));
                self.starts.len() - 1
            });
            let sums = self.means[self.starts[place]..].iter_mut();
            sums.zip(joints[id].means()).for_each(|(sum, mean)| *sum += *mean * share);
        }
    }

    /// One that has fallen asleep keeps those of its last slice, as it will while it sleeps.
    fn report(&mut self, State { links, joints, .. }: &mut State) {
        for id in awake_joints(links) {
            let Some(place) = self.joints.place(id) else { continue };
            let sums = &self.means[self.starts[place]..];
            joints[id].means().zip(sums).for_each(|(mean, sum)| *mean = *sum);
        }
        self.joints.clear();
        self.starts.clear();
        self.means.clear();
    }
}
