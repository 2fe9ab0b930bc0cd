//! Inner joints and Constraints, which differ only in who may remove them.
//!
//! One is live while its ends are on two different bodies. It is parked while a Model has both on
//! one body, an Object that it holds is disabled, or it is itself disabled or broken.

use super::object::Seat;
use super::{Holder, Name, Site, Standing, Universe};
use crate::constraint::{MAX_FREEDOMS, nearest_turn};
use crate::sim::{Axis, CoordinateState, JointDef, JointEnd, JointId, Law, Relation, Rows};
use glam::{DQuat, DVec3};
use s2math::Pose;
use s2utils::{CloneInPlace, Codec, Key};
use smallvec::{SmallVec, smallvec};
use std::borrow::Cow;

/// A joint to add, but for its ends.
#[derive(Clone, Debug)]
pub struct JointSpec {
    /// Unique among the joints of an Object.
    pub name: Option<Name>,
    /// What it leaves free.
    pub law: Law,
    /// One for each coordinate.
    pub axes: Vec<Axis>,
    /// Whether its two bodies collide.
    pub collide: bool,
    /// About what the first coordinate reads, which settles a hinge's whole turns.
    pub near: f64,
    /// The user's own.
    pub user_data: u64,
}

impl JointSpec {
    /// That of a guide or a tie, which has a law and nothing else.
    pub(super) fn bare(law: Law) -> Self {
        Self { name: None, law, axes: Vec::new(), collide: true, near: 0.0, user_data: 0 }
    }

    /// What a coordinate reads with the second frame at this pose in the first.
    pub fn position(&self, relative: &Pose, coordinate: usize) -> f64 {
        position(&self.law, &self.rows_at(relative), coordinate, self.nears()[coordinate])
    }

    pub(super) fn rows_at(&self, relative: &Pose) -> Rows {
        rows_at(&self.law, &[Pose::IDENTITY, *relative], None)
    }

    fn nears(&self) -> [f64; MAX_FREEDOMS] {
        std::array::from_fn(|coordinate| if coordinate == 0 { self.near } else { 0.0 })
    }
}

fn rows_at(law: &Law, ends: &[Pose], memory: Option<&[f64]>) -> Rows {
    let mut memory =
        memory.map_or_else(|| law.first_memory(ends).into(), SmallVec::<[f64; 8]>::from);
    let mut rows = Rows::default();
    law.write(ends, law.coordinates().len(), &mut memory, &mut rows);
    rows
}

fn position(law: &Law, rows: &Rows, coordinate: usize, near: f64) -> f64 {
    let position = rows.value(law.locks() + coordinate);
    let has_turns = law.coordinates()[coordinate].winds;
    if has_turns { nearest_turn(position, near) } else { position }
}

/// The coordinates that count whole turns.
fn winding(law: &Law) -> impl Iterator<Item = usize> + use<> {
    law.coordinates().iter().enumerate().filter(|(_, it)| it.winds).map(|(index, _)| index)
}

/// An inner joint or a Constraint in a Universe.
#[derive(CloneInPlace, Codec)]
pub struct JointRecord {
    /// Unique among the joints of an Object.
    pub name: Option<Name>,
    /// What it leaves free.
    pub law: Law,
    /// Its frames: two, or more for some Relations.
    pub sites: SmallVec<[Site; 2]>,
    /// Whether it is part of an Object.
    pub inner: bool,
    /// Whether its coordinates are what places its child, while its Object is enabled.
    pub(super) absorbed: bool,
    /// For each coordinate, whether a control owns its motor.
    pub controlled: [bool; MAX_FREEDOMS],
    /// The user's own.
    pub user_data: u64,
    /// Whether it is meant to hold. An inner joint always is.
    pub standing: Standing,
    /// The Connectors that its sites copy.
    pub(super) connectors: SmallVec<[Option<Key>; 2]>,
    /// Where it stands in each part's list of joints, so that leaving takes no search.
    pub(super) slots: SmallVec<[u32; 2]>,
    pub(super) state: State,
}

#[derive(Clone, Codec)]
pub(super) enum State {
    Live(JointId),
    Parked(Box<Parked>),
}

#[derive(Clone, Codec)]
pub(super) struct Parked {
    pub(super) axes: Vec<Axis>,
    pub(super) collide: bool,
    /// About what each coordinate reads, which settles its whole turns.
    pub(super) near: [f64; MAX_FREEDOMS],
    /// What its Relation remembers; none if that is to start afresh.
    pub(super) memory: Option<Vec<f64>>,
}

impl JointRecord {
    /// Its first two frames.
    pub fn pair(&self) -> [Site; 2] {
        [self.sites[0], self.sites[1]]
    }

    /// Whether it is in the simulation.
    pub fn is_live(&self) -> bool {
        self.id().is_some()
    }

    pub(super) fn id(&self) -> Option<JointId> {
        match self.state {
            State::Live(id) => Some(id),
            State::Parked(_) => None,
        }
    }
}

impl Universe {
    /// Adds a Constraint between sites, each of which may be that of a Connector.
    pub fn add_constraint(
        &mut self,
        spec: JointSpec,
        sites: &[Site],
        connectors: &[Option<Key>],
        enabled: bool,
    ) -> Key {
        let joint = self.insert_joint(spec, sites, connectors, false);
        self.set_constraint_enabled(joint, enabled);
        joint
    }

    /// Records a joint, parked.
    pub(super) fn insert_joint(
        &mut self,
        spec: JointSpec,
        sites: &[Site],
        connectors: &[Option<Key>],
        inner: bool,
    ) -> Key {
        let near = spec.nears();
        let JointSpec { name, law, mut axes, collide, user_data, .. } = spec;
        if let Law::Relation(relation) = &law {
            let own = (axes.len()..law.coordinates().len()).map(|index| relation.stops(index));
            axes.extend(own.map(|limits| Axis { limits, ..Axis::default() }));
        }
        let joint = self.joints.insert(JointRecord {
            name,
            law,
            sites: sites.into(),
            inner,
            absorbed: false,
            controlled: [false; MAX_FREEDOMS],
            user_data,
            standing: Standing::Enabled,
            connectors: (0..sites.len()).map(|end| *connectors.get(end)?).collect(),
            slots: smallvec![0; sites.len()],
            state: State::Parked(Box::new(Parked { axes, collide, near, memory: None })),
        });
        for (end, site) in sites.iter().enumerate() {
            if let Some(part) = site.part {
                let list = &mut self.parts[part].attachments.get_or_insert_default().joints;
                self.joints[joint].slots[end] = list.len() as u32;
                list.push((joint, end));
            }
            if let Some(connector) = self.joints[joint].connectors[end] {
                self.connectors[connector].users.push(joint);
            }
        }
        joint
    }

    /// Removes a Constraint, or a joint of an Object that is going, and any coupling of it.
    pub fn remove_joint(&mut self, joint: Key) {
        self.drop_prescriptions(Holder::Joint(joint));
        self.drop_prescriptions(Holder::Turns(joint));
        for coupling in self.couplings.of(joint) {
            self.remove_joint(coupling);
        }
        let Some(mut record) = self.joints.remove(joint) else { return };
        self.couplings.forget(joint);
        self.strengths.remove(&joint);
        self.softnesses.remove(&joint);
        if let State::Live(id) = record.state {
            self.sim.remove_joint(id);
        }
        for end in 0..record.sites.len() {
            if let Some(part) = record.sites[end].part {
                let list = &mut self.parts[part].attachments.get_or_insert_default().joints;
                let slot = record.slots[end];
                list.swap_remove(slot as usize);
                if let Some(&(moved, moved_end)) = list.get(slot as usize) {
                    // It may have several ends on one part.
                    let owner = if moved == joint { &mut record } else { &mut self.joints[moved] };
                    owner.slots[moved_end] = slot;
                }
            }
            if let Some(connector) =
                record.connectors[end].and_then(|it| self.connectors.get_mut(it))
            {
                connector.users.retain(|&user| user != joint);
            }
        }
    }

    /// Makes a Constraint part of an Object. Its Connectors no longer move it, or take it away.
    pub(super) fn make_inner(&mut self, joint: Key) {
        self.joints[joint].inner = true;
        self.detach_couplings(joint);
        for connector in self.joints[joint].connectors.iter_mut().filter_map(Option::take) {
            self.connectors[connector].users.retain(|&user| user != joint);
        }
    }

    /// Swaps the ends of a parked joint. Both frames take a half turn about Y, so that what is
    /// measured along or about X keeps its sign.
    pub(super) fn turn_joint_round(&mut self, joint: Key) {
        let record = &mut self.joints[joint];
        record.sites.reverse();
        record.slots.reverse();
        record.connectors.reverse();
        for (end, (site, &slot)) in record.sites.iter_mut().zip(&record.slots).enumerate() {
            site.frame.rotation *= DQuat::from_xyzw(0.0, 1.0, 0.0, 0.0);
            if let Some(part) = site.part {
                self.parts[part].attachments.get_or_insert_default().joints[slot as usize].1 = end;
            }
        }
    }

    pub(super) fn joint_end(&self, site: &Site) -> Option<JointEnd> {
        match site.part.map(|part| &self.parts[part].seat) {
            None => Some(JointEnd { body: None, frame: site.frame }),
            Some(&Seat::Live { body, offset, .. }) => {
                Some(JointEnd { body: Some(body), frame: offset * site.frame })
            }
            Some(Seat::Parked(_)) => None,
        }
    }

    /// Puts a joint on the bodies of its parts if it can be live, or where it now belongs on them.
    pub(super) fn seat_joint(&mut self, joint: Key) {
        let ends = self.joints[joint].sites.iter().map(|site| self.joint_end(site));
        let Some(mut ends) = ends.collect::<Option<SmallVec<[_; 4]>>>() else { return };
        // An end that has moved on a cloth or a solid may need another anchor.
        if ends.iter().any(|end| end.body.is_some_and(|body| self.sim.deforms(body))) {
            self.park_joint(joint);
        }
        if !self.has_work(joint) {
            return;
        }
        for (index, end) in ends.iter_mut().enumerate() {
            let site = self.joints[joint].sites[index];
            *end = self.soft_end(&site).unwrap_or(*end);
        }
        self.recall_sources(joint);
        let (stretch, elasticity) = self.rope_springs(joint).unzip();
        let record = &mut self.joints[joint];
        match &mut record.state {
            State::Live(id) => self.sim.set_joint_frames(*id, ends.iter().map(|end| end.frame)),
            State::Parked(parked) => {
                let def = JointDef {
                    more_ends: ends[2..].into(),
                    axes: std::mem::take(&mut parked.axes),
                    collide: parked.collide,
                    absorbed: record.absorbed,
                    softness: self.softnesses.get(&joint).copied().or(stretch).map(Box::new),
                    elasticity: elasticity.map(Box::new),
                    ..JointDef::new(record.law.clone(), [ends[0], ends[1]])
                };
                let id = self.sim.add_joint(def);
                for index in winding(&record.law) {
                    self.sim.set_joint_turns(id, index, parked.near[index]);
                }
                if let Some(memory) = &parked.memory {
                    self.sim.set_joint_memory(id, memory);
                }
                record.state = State::Live(id);
            }
        }
    }

    pub(super) fn park_joint(&mut self, joint: Key) {
        let Some(id) = self.joints[joint].id() else { return };
        self.joints[joint].state = State::Parked(Box::new(self.as_parked(joint)));
        self.sim.remove_joint(id);
    }

    /// What a joint's record would keep of it, were it parked now.
    pub(super) fn as_parked(&self, joint: Key) -> Parked {
        let record = &self.joints[joint];
        let id = match &record.state {
            State::Live(id) => *id,
            State::Parked(parked) => return (**parked).clone(),
        };
        let mut near = [0.0; MAX_FREEDOMS];
        for index in winding(&record.law) {
            near[index] = self.sim.joint_coordinate(id, index).position;
        }
        let JointDef { axes, collide, .. } = self.sim.joint(id).clone();
        Parked { axes, collide, near, memory: Some(self.sim.joint_memory(id).to_vec()) }
    }

    /// Picks the whole turns that bring a coordinate nearest to `near`, if it counts them.
    pub fn set_joint_turns(&mut self, joint: Key, coordinate: usize, near: f64) {
        let record = &mut self.joints[joint];
        match &mut record.state {
            _ if !record.law.coordinates()[coordinate].winds => {
                if coordinate == 0 {
                    self.edit_memory(joint, |relation, ends, memory| {
                        relation.pick_turns(ends, memory, near)
                    });
                }
            }
            State::Live(id) => self.sim.set_joint_turns(*id, coordinate, near),
            State::Parked(parked) => parked.near[coordinate] = near,
        }
        for coupling in self.couplings.of(joint) {
            self.recall_sources(coupling);
        }
    }

    /// What a joint's Relation remembers.
    pub fn joint_memory(&self, joint: Key) -> Cow<'_, [f64]> {
        let JointRecord { law, state, .. } = &self.joints[joint];
        match state {
            State::Live(id) => self.sim.joint_memory(*id).into(),
            State::Parked(parked) => parked
                .memory
                .as_deref()
                .map_or_else(|| law.first_memory(&self.joint_poses(joint)).into(), Cow::from),
        }
    }

    pub(super) fn set_joint_memory(&mut self, joint: Key, memory: Vec<f64>) {
        match &mut self.joints[joint].state {
            State::Live(id) => self.sim.set_joint_memory(*id, &memory),
            State::Parked(parked) => parked.memory = Some(memory),
        }
    }

    fn edit_memory(&mut self, joint: Key, edit: impl FnOnce(&dyn Relation, &[Pose], &mut [f64])) {
        if let Law::Relation(relation) = &self.joints[joint].law {
            let mut memory = self.joint_memory(joint).into_owned();
            edit(&**relation, &self.joint_poses(joint), &mut memory);
            self.set_joint_memory(joint, memory);
        }
    }

    /// Has a joint take hold of its ends as they are now, as far as its memory goes.
    pub(super) fn engage(&mut self, joint: Key) {
        self.recall_sources(joint);
        self.edit_memory(joint, |relation, ends, memory| relation.engage(ends, memory));
    }

    /// The settings of a coordinate.
    pub fn joint_axis(&self, joint: Key, coordinate: usize) -> Axis {
        let axes = match &self.joints[joint].state {
            State::Live(id) => &self.sim.joint(*id).axes,
            State::Parked(parked) => &parked.axes,
        };
        axes.get(coordinate).copied().unwrap_or_default()
    }

    /// Changes the settings of a coordinate. The same settings again wake nothing.
    pub fn set_joint_axis(&mut self, joint: Key, coordinate: usize, axis: Axis) {
        if self.joint_axis(joint, coordinate) != axis {
            match &mut self.joints[joint].state {
                State::Live(id) => self.sim.set_joint_axis(*id, coordinate, axis),
                State::Parked(parked) => {
                    parked.axes.resize(parked.axes.len().max(coordinate + 1), Axis::default());
                    parked.axes[coordinate] = axis;
                    self.wake_frozen_wheel(joint);
                }
            }
        }
    }

    /// Whether the joint's two bodies collide.
    pub fn joint_collides(&self, joint: Key) -> bool {
        match &self.joints[joint].state {
            State::Live(id) => self.sim.joint(*id).collide,
            State::Parked(parked) => parked.collide,
        }
    }

    /// Sets whether the joint's two bodies collide.
    pub fn set_joint_collide(&mut self, joint: Key, collide: bool) {
        match &mut self.joints[joint].state {
            State::Live(id) => self.sim.set_joint_collide(*id, collide),
            State::Parked(parked) => parked.collide = collide,
        }
    }

    /// A joint's locks and coordinates, for its parts as they are now.
    pub fn joint_rows(&self, joint: Key) -> Rows {
        let record = &self.joints[joint];
        match &record.state {
            State::Live(id) => self.sim.joint_rows(*id),
            State::Parked(parked) => {
                rows_at(&record.law, &self.joint_poses(joint), parked.memory.as_deref())
            }
        }
    }

    /// A joint's rows with its frames at other poses, and what its coordinates read there. Those
    /// that count whole turns take the ones nearest to their present.
    pub(super) fn joint_at(&self, joint: Key, ends: &[Pose]) -> (Rows, [f64; MAX_FREEDOMS]) {
        let JointRecord { law, state, .. } = &self.joints[joint];
        let memory = match state {
            State::Live(id) => Some(self.sim.joint_memory(*id)),
            State::Parked(parked) => parked.memory.as_deref(),
        };
        let (rows, mut positions) = (rows_at(law, ends, memory), [0.0; MAX_FREEDOMS]);
        for (index, own) in law.coordinates().iter().enumerate() {
            let near = if own.winds { self.joint_coordinate(joint, index).position } else { 0.0 };
            positions[index] = position(law, &rows, index, near);
        }
        (rows, positions)
    }

    /// Of a joint's frames, in the world.
    pub(super) fn joint_poses(&self, joint: Key) -> SmallVec<[Pose; 4]> {
        self.joints[joint].sites.iter().map(|site| self.site_state(site).pose).collect()
    }

    /// A coordinate's position, rate and efforts. A parked joint has only the position.
    pub fn joint_coordinate(&self, joint: Key, coordinate: usize) -> CoordinateState {
        let record = &self.joints[joint];
        match &record.state {
            State::Live(id) => self.sim.joint_coordinate(*id, coordinate),
            State::Parked(parked) => {
                let position = position(
                    &record.law,
                    &self.joint_rows(joint),
                    coordinate,
                    parked.near[coordinate],
                );
                CoordinateState { position, ..CoordinateState::default() }
            }
        }
    }

    /// The effort along one lock of a Relation, as a mean over the last step.
    pub fn joint_lock_effort(&self, joint: Key, lock: usize) -> f64 {
        self.joints[joint].id().map_or(0.0, |id| self.sim.joint_lock_effort(id, lock))
    }

    /// The force on the second end and the torque about its origin, as means over the last step.
    pub fn joint_load(&self, joint: Key) -> (DVec3, DVec3) {
        match self.joints[joint].state {
            State::Live(id) => self.sim.joint_load(id),
            State::Parked(_) => (DVec3::ZERO, DVec3::ZERO),
        }
    }
}
