//! An Object in generalised coordinates, whatever its Model.
//!
//! Their order is the base's, unless that is fixed, and then each joint's. No switch changes it.

use super::{Holder, ObjectSettings, Universe};
use crate::constraint::{Coordinate, FIRST_TURN, Guide};
use crate::model::PartState;
use crate::sim::{Law, Locks, Motion};
use crate::tree::{Element, LinkDef, Tree, UNLIMITED};
use s2math::{Pose, rotation};
use s2utils::Key;

/// An inner joint whose coordinates don't say where its child is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inexpressible(pub Key);

/// One generalised coordinate of an Object, and its speed.
#[derive(Clone, Copy, Debug)]
pub struct Freedom {
    /// None for the base.
    pub joint: Option<Key>,
    /// Unique within the joint.
    pub name: &'static str,
    /// Whether it is in radians, and not in metres.
    pub angular: bool,
    /// What moves it.
    pub motion: Motion,
}

impl ObjectSettings {
    /// Whether the root's pose is among the coordinates.
    pub(super) fn has_base(&self) -> bool {
        !self.fixed_base && self.motion != Motion::Static
    }

    fn freezes(&self, law: &Law) -> bool {
        self.motion != Motion::Dynamic || self.model.get().freezes(law)
    }
}

/// For each generalised coordinate of a joint, its index in the rotation vector that it is part of.
fn turn_indices(law: &Law) -> impl Iterator<Item = Option<usize>> {
    law.elements().into_iter().flatten().flat_map(|&element| {
        (0..element.dof_count()).map(move |index| (element == Element::Ball).then_some(index))
    })
}

impl Universe {
    /// How many generalised coordinates an Object has. The other methods here need this to be `Ok`.
    pub fn count_coordinates(&self, object: Key) -> Result<usize, Inexpressible> {
        let record = &self.objects[object];
        let base = if record.settings.has_base() { 6 } else { 0 };
        record.joints().try_fold(base, |count, joint| {
            let law = &self.joints[joint].law;
            law.elements().map(|_| count + law.dof_count()).ok_or(Inexpressible(joint))
        })
    }

    /// What each generalised coordinate is.
    pub fn freedoms(&self, object: Key) -> impl Iterator<Item = Freedom> {
        let record = &self.objects[object];
        let settings = record.settings;
        let is_prescribed = move |(holder, index)| self.prescription(holder, index).is_some();
        let is_animated = move |(part, dof)| self.is_animated_exactly(object, part, dof);
        let motion = move |locked: bool, dof, names: [Option<(Holder, usize)>; 2]| match locked {
            true => Motion::Static,
            false if is_animated(dof) => Motion::Kinematic,
            false if names.into_iter().flatten().any(is_prescribed) => Motion::Kinematic,
            false => settings.motion,
        };
        let Locks { translation, rotation } = settings.locks_of(true, self.plane_normal);
        let locks = translation.into_iter().chain(rotation).enumerate();
        let base = locks.filter(move |_| settings.has_base()).map(move |(index, locked)| {
            let Coordinate { name, angular, .. } = Guide::COORDINATES[index];
            Freedom {
                joint: None,
                name,
                angular,
                motion: motion(
                    locked,
                    (record.root, index),
                    [Some((Holder::Base(object), index)), None],
                ),
            }
        });
        base.chain(record.parts().skip(1).zip(record.joints()).flat_map(move |(part, joint)| {
            let law = &self.joints[joint].law;
            law.coordinates().iter().zip(turn_indices(law)).enumerate().map(
                move |(index, (own, turn))| {
                    let name =
                        turn.map_or(own.name, |turn| Guide::COORDINATES[FIRST_TURN + turn].name);
                    // A ball's twist and swings count for the turns that they are when small.
                    let guided = turn.map(|turn| (Holder::Turns(joint), FIRST_TURN + turn));
                    let motion = motion(
                        settings.freezes(law),
                        (part, index),
                        [Some((Holder::Joint(joint), index)), guided],
                    );
                    Freedom { joint: Some(joint), name, angular: own.angular, motion }
                },
            )
        }))
    }

    /// Describes an Object as a tree, with a link for each part. `link_of` gives a part's index.
    pub fn describe_tree(&self, object: Key, link_of: impl Fn(Key) -> usize, tree: &mut Tree) {
        let record = &self.objects[object];
        let (place, elements) = match record.settings.has_base() {
            true => (Pose::IDENTITY, Element::FREE),
            false => (self.part_pose(record.root), &[][..]),
        };
        let (frames, mass) = ([place, Pose::IDENTITY], self.part_mass(record.root));
        tree.clear();
        tree.push(LinkDef { parent: None, frames, elements, mass }, |_| UNLIMITED);
        for (part, joint) in record.parts().skip(1).zip(record.joints()) {
            let (law, sites) = (&self.joints[joint].law, self.joints[joint].pair());
            let def = LinkDef {
                parent: sites[0].part.map(&link_of),
                frames: sites.map(|site| site.frame),
                elements: law.elements().unwrap_or_default(),
                mass: self.part_mass(part),
            };
            let limits = |coordinate| self.joint_axis(joint, coordinate).limits;
            let first_dof = tree.dof_count();
            tree.push(def, |first| {
                std::array::from_fn(|index| limits(first + index).unwrap_or(UNLIMITED[index]))
            });
            for index in 0..law.dof_count() {
                tree.set_armature(first_dof + index, self.joint_axis(joint, index).armature);
            }
        }
    }

    /// Replaces what two lists hold with an Object's coordinates and its speeds.
    pub fn read_coordinates(&self, object: Key, coordinates: &mut Vec<f64>, speeds: &mut Vec<f64>) {
        coordinates.clear();
        speeds.clear();
        self.visit_coordinates(object, |coordinate, speed| {
            coordinates.push(coordinate);
            speeds.push(speed);
        });
    }

    /// Calls `visit` with each of an Object's coordinates and its speed, in order.
    pub fn visit_coordinates(&self, object: Key, mut visit: impl FnMut(f64, f64)) {
        let record = &self.objects[object];
        if record.settings.has_base() {
            let PartState { pose, twist } = self.part_state(record.root);
            let turn = rotation::to_vector(pose.rotation);
            (0..3).for_each(|axis| visit(pose.position[axis], twist.linear[axis]));
            (0..3).for_each(|axis| visit(turn[axis], twist.angular[axis]));
        }
        for joint in record.joints() {
            // Speeds come from the parts, which keep theirs while the Object is disabled.
            let ends = self.joints[joint].pair().map(|site| self.site_state(&site));
            let is_frozen = record.settings.freezes(&self.joints[joint].law);
            self.read_joint(joint, ends, |at, rate| visit(at, if is_frozen { 0.0 } else { rate }));
        }
    }

    /// Calls `visit` with a joint's coordinates and speeds, for its ends in these states.
    pub(super) fn read_joint(
        &self,
        joint: Key,
        [first, second]: [PartState; 2],
        mut visit: impl FnMut(f64, f64),
    ) {
        let (record, to_first) = (&self.joints[joint], first.pose.rotation.conjugate());
        let (rows, positions) = self.joint_at(joint, &[first.pose, second.pose]);

        for (index, turn) in turn_indices(&record.law).enumerate() {
            match turn {
                None => {
                    let row = record.law.locks() + index;
                    visit(positions[index], rows.rate(row, [first.twist, second.twist]));
                }
                Some(0) => {
                    let turn = rotation::to_vector(to_first * second.pose.rotation);
                    let spin = to_first * (second.twist.angular - first.twist.angular);
                    (0..3).for_each(|axis| visit(turn[axis], spin[axis]));
                }
                Some(_) => {}
            }
        }
    }

    /// Gives each part the state that its link has at these coordinates, and wakes the Object.
    pub fn write_coordinates(&mut self, object: Key, coordinates: &[f64], states: &[PartState]) {
        let record = &self.objects[object];
        let settings = record.settings;
        let joints: Vec<_> = record.joints().collect();
        // A body that holds both sides of a joint changes its shape, and so is made anew.
        let reshapes = settings.enabled
            && joints
                .iter()
                .any(|&it| self.joints[it].law.dof_count() > 0 && !self.moves(object, it));
        let forces = reshapes.then(|| self.joint_forces(object));
        if reshapes {
            self.park(object);
        }
        self.write_states(object, states, true);
        self.take_turns(joints, &coordinates[if settings.has_base() { 6 } else { 0 }..]);
        if let Some(forces) = forces {
            self.unpark(object);
            self.seed_joints(forces);
        }
        self.heed_locks(object);
    }

    /// Whether one of an Object's joints isn't frozen.
    pub(super) fn moves(&self, object: Key, joint: Key) -> bool {
        !self.objects[object].settings.freezes(&self.joints[joint].law)
    }

    /// Gives some joints the whole turns of these coordinates, which are theirs in order.
    pub(super) fn take_turns(&mut self, joints: Vec<Key>, coordinates: &[f64]) {
        let mut coordinates = coordinates.iter();
        for joint in joints {
            for (index, &near) in (0..self.joints[joint].law.dof_count()).zip(&mut coordinates) {
                self.set_joint_turns(joint, index, near);
            }
        }
    }

    /// How many of an Object's generalised coordinates forces act on, less its absorbed ties, and
    /// with those of its deformation.
    pub fn degrees_of_freedom(&self, object: Key) -> usize {
        if let Some((.., flesh)) = self.flesh(self.objects[object].root) {
            match self.lets_deform(object) {
                true => return 3 * flesh.tissue.free_vertices(),
                false if flesh.tissue.has_pins() => return 0,
                false => {}
            }
        }
        let free = self.freedoms(object).filter(|it| it.motion == Motion::Dynamic).count();
        free.saturating_sub(self.absorbed_ties(object)) + self.deformation_count(object)
    }

    /// Gives each part the velocity of its link, and wakes the Object.
    pub fn write_speeds(&mut self, object: Key, states: &[PartState]) {
        self.write_states(object, states, false);
        self.heed_locks(object);
    }

    fn write_states(&mut self, object: Key, states: &[PartState], placed: bool) {
        let record = &self.objects[object];
        let (has_base, root) = (record.settings.has_base(), self.part_state(record.root));
        for (index, state) in states.iter().enumerate() {
            let part = self.objects[object].part(index);
            let mut state = match (has_base, index) {
                (true, _) => *state,
                (false, 0) => continue,
                // The tree has such a root at rest, but a kinematic one may be moving.
                (false, _) => state.following(&states[0], &root),
            };
            if !placed {
                state.pose = self.part_pose(part);
            }
            self.put(part, state, placed);
        }
        self.wake(object);
    }
}
