//! Inner joints and Constraints, which differ only in who may remove them.
//!
//! One is live while its ends are on two different bodies. It is parked while a Model has both on
//! one body, an Object that it holds is disabled, or it is itself disabled or broken.

use super::object::Seat;
use super::{Name, Site, Standing, Universe};
use crate::constraint::MAX_COORDINATES;
use crate::sim::{Axis, CoordinateState, JointDef, JointEnd, JointId, JointKind, Law};
use glam::{DQuat, DVec3};
use s2math::Pose;
use s2utils::Key;
use std::f64::consts::TAU;

/// A joint to add, but for its ends.
#[derive(Clone, Debug)]
pub struct JointSpec {
    /// Unique among the joints of an Object.
    pub name: Option<Name>,
    /// What it leaves free.
    pub kind: JointKind,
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
    /// What a coordinate reads with the second frame at this pose in the first.
    pub fn position(&self, relative: &Pose, coordinate: usize) -> f64 {
        position(self.kind, relative, coordinate, self.nears()[coordinate])
    }

    fn nears(&self) -> [f64; MAX_COORDINATES] {
        std::array::from_fn(|coordinate| if coordinate == 0 { self.near } else { 0.0 })
    }
}

fn position(kind: JointKind, relative: &Pose, coordinate: usize, near: f64) -> f64 {
    let position = kind.positions(relative)[coordinate];
    let has_turns = kind.coordinates()[coordinate].winds;
    if has_turns { position + TAU * libm::round((near - position) / TAU) } else { position }
}

/// The coordinates that count whole turns.
fn winding(kind: JointKind) -> impl Iterator<Item = usize> {
    (0..kind.coordinates().len()).filter(move |&index| kind.coordinates()[index].winds)
}

/// An inner joint or a Constraint in a Universe.
#[derive(Clone)]
pub struct JointRecord {
    /// Unique among the joints of an Object.
    pub name: Option<Name>,
    /// What it leaves free.
    pub kind: JointKind,
    /// Its two frames.
    pub sites: [Site; 2],
    /// Whether it is part of an Object.
    pub inner: bool,
    /// For each coordinate, whether a control owns its motor.
    pub controlled: [bool; 4],
    /// The user's own.
    pub user_data: u64,
    /// Whether it is meant to hold. An inner joint always is.
    pub standing: Standing,
    /// The Connectors that its sites copy.
    pub(super) connectors: [Option<Key>; 2],
    /// Where it stands in each part's list of joints, so that leaving takes no search.
    slots: [u32; 2],
    state: State,
}

#[derive(Clone)]
enum State {
    Live(JointId),
    Parked(Box<Parked>),
}

#[derive(Clone)]
struct Parked {
    axes: Vec<Axis>,
    collide: bool,
    /// About what each coordinate reads, which settles its whole turns.
    near: [f64; MAX_COORDINATES],
}

impl JointRecord {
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
    /// Adds a Constraint between two sites, each of which may be that of a Connector.
    pub fn add_constraint(
        &mut self,
        spec: JointSpec,
        sites: [Site; 2],
        connectors: [Option<Key>; 2],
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
        sites: [Site; 2],
        connectors: [Option<Key>; 2],
        inner: bool,
    ) -> Key {
        let near = spec.nears();
        let JointSpec { name, kind, axes, collide, user_data, .. } = spec;
        let joint = self.joints.insert(JointRecord {
            name,
            kind,
            sites,
            inner,
            controlled: [false; 4],
            user_data,
            standing: Standing::Enabled,
            connectors,
            slots: [0; 2],
            state: State::Parked(Box::new(Parked { axes, collide, near })),
        });
        for end in 0..2 {
            if let Some(part) = sites[end].part {
                let list = &mut self.parts[part].attachments.get_or_insert_default().joints;
                self.joints[joint].slots[end] = list.len() as u32;
                list.push((joint, end));
            }
            if let Some(connector) = connectors[end] {
                self.connectors[connector].users.push(joint);
            }
        }
        joint
    }

    /// Removes a Constraint, or a joint of an Object that is going.
    pub fn remove_joint(&mut self, joint: Key) {
        let Some(record) = self.joints.remove(joint) else { return };
        self.strengths.remove(&joint);
        if let State::Live(id) = record.state {
            self.sim.remove_joint(id);
        }
        for end in 0..2 {
            if let Some(part) = record.sites[end].part {
                let list = &mut self.parts[part].attachments.get_or_insert_default().joints;
                let slot = record.slots[end];
                list.swap_remove(slot as usize);
                if let Some(&(moved, moved_end)) = list.get(slot as usize) {
                    self.joints[moved].slots[moved_end] = slot;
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
        for connector in std::mem::take(&mut self.joints[joint].connectors).into_iter().flatten() {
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
        for (end, (site, slot)) in record.sites.iter_mut().zip(record.slots).enumerate() {
            site.frame.rotation *= DQuat::from_xyzw(0.0, 1.0, 0.0, 0.0);
            if let Some(part) = site.part {
                self.parts[part].attachments.get_or_insert_default().joints[slot as usize].1 = end;
            }
        }
    }

    fn joint_end(&self, site: &Site) -> Option<JointEnd> {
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
        let [Some(first), Some(second)] = self.joints[joint].sites.map(|it| self.joint_end(&it))
        else {
            return;
        };
        let record = &mut self.joints[joint];
        match &mut record.state {
            State::Live(id) => self.sim.set_joint_frames(*id, [first.frame, second.frame]),
            State::Parked(_) if record.standing != Standing::Enabled => {}
            State::Parked(parked) if first.body != second.body => {
                let (kind, axes) = (record.kind, std::mem::take(&mut parked.axes));
                let def = JointDef {
                    axes,
                    collide: parked.collide,
                    ..JointDef::new(Law::Joint(kind), [first, second])
                };
                let id = self.sim.add_joint(def);
                for index in winding(kind) {
                    self.sim.set_joint_turns(id, index, parked.near[index]);
                }
                record.state = State::Live(id);
            }
            State::Parked(_) => {}
        }
    }

    pub(super) fn park_joint(&mut self, joint: Key) {
        let record = &mut self.joints[joint];
        let State::Live(id) = record.state else { return };
        let mut near = [0.0; MAX_COORDINATES];
        for index in winding(record.kind) {
            near[index] = self.sim.joint_coordinate(id, index).position;
        }
        let JointDef { axes, collide, .. } = self.sim.joint(id).clone();
        record.state = State::Parked(Box::new(Parked { axes, collide, near }));
        self.sim.remove_joint(id);
    }

    /// Picks the whole turns that bring a coordinate nearest to `near`, if it counts them.
    pub(super) fn set_joint_turns(&mut self, joint: Key, coordinate: usize, near: f64) {
        let record = &mut self.joints[joint];
        match &mut record.state {
            _ if !record.kind.coordinates()[coordinate].winds => {}
            State::Live(id) => self.sim.set_joint_turns(*id, coordinate, near),
            State::Parked(parked) => parked.near[coordinate] = near,
        }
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

    /// A coordinate's position, rate and efforts. A parked joint has only the position.
    pub fn joint_coordinate(&self, joint: Key, coordinate: usize) -> CoordinateState {
        let record = &self.joints[joint];
        match &record.state {
            State::Live(id) => self.sim.joint_coordinate(*id, coordinate),
            State::Parked(parked) => {
                let [first, second] = record.sites.map(|site| self.site_state(&site).pose);
                let relative = first.inverse_mul(&second);
                let position =
                    position(record.kind, &relative, coordinate, parked.near[coordinate]);
                CoordinateState { position, ..CoordinateState::default() }
            }
        }
    }

    /// The force on the second end and the torque about its origin, as means over the last step.
    pub fn joint_load(&self, joint: Key) -> (DVec3, DVec3) {
        match self.joints[joint].state {
            State::Live(id) => self.sim.joint_load(id),
            State::Parked(_) => (DVec3::ZERO, DVec3::ZERO),
        }
    }
}
