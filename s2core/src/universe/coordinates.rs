//! An Object in generalised coordinates, whatever its Model.
//!
//! Their order is the base's, unless that is fixed, and then each joint's. No switch changes it.

use super::{JointRecord, ObjectSettings, Universe};
use crate::constraint::Ends;
use crate::model::PartState;
use crate::sim::{JointKind, Locks, Motion};
use crate::tree::{Element, LinkDef, Tree, UNLIMITED};
use s2math::{Pose, rotation};
use s2utils::Key;

const SLIDES: [&str; 3] = ["x", "y", "z"];
const TURNS: [&str; 3] = ["turn_x", "turn_y", "turn_z"];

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
    fn has_base(&self) -> bool {
        !self.fixed_base && self.motion != Motion::Static
    }

    fn freezes(&self, kind: JointKind) -> bool {
        self.motion != Motion::Dynamic || self.model.get().freezes(kind)
    }
}

/// How many generalised coordinates a joint has.
fn dof_count(kind: JointKind) -> usize {
    Element::of(kind).into_iter().flatten().map(|element| element.dof_count()).sum()
}

impl Universe {
    /// How many generalised coordinates an Object has. The other methods here need this to be `Ok`.
    pub fn count_coordinates(&self, object: Key) -> Result<usize, Inexpressible> {
        let record = &self.objects[object];
        let base = if record.settings.has_base() { 6 } else { 0 };
        record.joints().try_fold(base, |count, joint| {
            let kind = self.joints[joint].kind;
            Element::of(kind).map(|_| count + dof_count(kind)).ok_or(Inexpressible(joint))
        })
    }

    /// What each generalised coordinate is.
    pub fn freedoms(&self, object: Key) -> impl Iterator<Item = Freedom> {
        let record = &self.objects[object];
        let settings = record.settings;
        let motion = move |locked: bool| if locked { Motion::Static } else { settings.motion };
        let Locks { translation, rotation } = settings.locks_of(true);
        let base = [(SLIDES, translation, false), (TURNS, rotation, true)].into_iter();
        let base =
            base.filter(move |_| settings.has_base()).flat_map(move |(names, locks, angular)| {
                let each = move |(name, lock)| Freedom {
                    joint: None,
                    name,
                    angular,
                    motion: motion(lock),
                };
                names.into_iter().zip(locks).map(each)
            });
        base.chain(record.joints().flat_map(move |joint| {
            let kind = self.joints[joint].kind;
            kind.coordinates().iter().take(dof_count(kind)).enumerate().map(move |(index, own)| {
                let name = if kind == JointKind::Ball { TURNS[index] } else { own.name };
                let motion = motion(settings.freezes(kind));
                Freedom { joint: Some(joint), name, angular: own.angular, motion }
            })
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
            let JointRecord { kind, sites, .. } = self.joints[joint];
            let def = LinkDef {
                parent: sites[0].part.map(&link_of),
                frames: sites.map(|site| site.frame),
                elements: Element::of(kind).unwrap_or_default(),
                mass: self.part_mass(part),
            };
            let limits = |coordinate| self.joint_axis(joint, coordinate).limits;
            tree.push(def, |first| {
                std::array::from_fn(|index| limits(first + index).unwrap_or(UNLIMITED[index]))
            });
        }
    }

    /// Replaces what two lists hold with an Object's coordinates and its speeds.
    pub fn read_coordinates(&self, object: Key, coordinates: &mut Vec<f64>, speeds: &mut Vec<f64>) {
        let record = &self.objects[object];
        coordinates.clear();
        speeds.clear();
        if record.settings.has_base() {
            let PartState { pose, twist } = self.part_state(record.root);
            coordinates.extend(pose.position.to_array());
            coordinates.extend(rotation::to_vector(pose.rotation).to_array());
            speeds.extend(twist.linear.to_array());
            speeds.extend(twist.angular.to_array());
        }
        for joint in record.joints() {
            let first = speeds.len();
            self.read_joint(joint, coordinates, speeds);
            if record.settings.freezes(self.joints[joint].kind) {
                speeds[first..].fill(0.0);
            }
        }
    }

    /// Speeds come from the parts, which keep theirs while the Object is disabled.
    fn read_joint(&self, joint: Key, coordinates: &mut Vec<f64>, speeds: &mut Vec<f64>) {
        let JointRecord { kind, sites, .. } = self.joints[joint];
        let ends @ [first, second] = sites.map(|site| self.site_state(&site));
        if kind == JointKind::Ball {
            let to_first = first.pose.rotation.conjugate();
            coordinates.extend(rotation::to_vector(to_first * second.pose.rotation).to_array());
            speeds.extend((to_first * (second.twist.angular - first.twist.angular)).to_array());
            return;
        }
        for index in 0..dof_count(kind) {
            let frames = Ends::from_poses(ends.map(|end| end.pose), [Pose::IDENTITY; 2]);
            coordinates.push(self.joint_coordinate(joint, index).position);
            speeds.push(kind.coordinate(frames, index).rate(&ends.map(|end| end.twist.to_lanes())));
        }
    }

    /// Gives each part the state that its link has at these coordinates, and wakes the Object.
    pub fn write_coordinates(&mut self, object: Key, coordinates: &[f64], states: &[PartState]) {
        let record = &self.objects[object];
        let settings = record.settings;
        let joints: Vec<_> = record.joints().map(|it| (it, self.joints[it].kind)).collect();
        // A body that holds both sides of a joint changes its shape, and so is made anew.
        let reshapes = settings.enabled
            && joints.iter().any(|&(_, kind)| dof_count(kind) > 0 && settings.freezes(kind));
        let forces = reshapes.then(|| self.joint_forces(object));
        if reshapes {
            self.park(object);
        }
        self.write_states(object, states, true);
        let mut coordinates = coordinates.iter().skip(if settings.has_base() { 6 } else { 0 });
        for (joint, kind) in joints {
            for (index, &near) in (0..dof_count(kind)).zip(&mut coordinates) {
                self.set_joint_turns(joint, index, near);
            }
        }
        if let Some(forces) = forces {
            self.unpark(object);
            self.seed_joints(forces);
        }
    }

    /// Gives each part the velocity of its link, and wakes the Object.
    pub fn write_speeds(&mut self, object: Key, states: &[PartState]) {
        self.write_states(object, states, false);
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
