//! Several Objects become one.

use super::names::Namer;
use super::object::{Assembly, Child};
use super::{Holder, ObjectRecord, ObjectSettings, ROOT_NAME, Standing, SwitchReason, Universe};
use crate::constraint::Screw;
use crate::model::{ModelId, Obstacle};
use crate::sim::{Axis, JointKind};
use s2utils::Key;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

/// Why Objects can't be merged or split.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// No Constraint that can be a joint ties this Object to the first.
    Apart(Key),
    /// This joint would have its first end on the child, and can't be turned round.
    Irreversible(Key),
    /// This part would be on a body that can't move.
    Unbuildable(Key, Obstacle),
}

/// The representative of a set, in a forest of parents.
fn find(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

impl Universe {
    /// Makes the first of some different Objects take in the others, and gives the Constraints
    /// that have become its joints. They keep their keys, as do all parts and what is on them.
    pub fn merge(&mut self, objects: &[Key], model: ModelId) -> Result<Vec<Key>, Refusal> {
        let (object, first) = (objects[0], &self.objects[objects[0]]);
        let (old_model, edges) = (first.settings.model, self.spanning_constraints(objects)?);
        let children = self.grow_tree(objects, &edges)?;
        let controls = objects.iter().flat_map(|&it| self.objects[it].controls()).copied();
        let merged = ObjectRecord {
            settings: ObjectSettings { model, ..first.settings },
            assembly: Assembly::boxed(children, controls.collect()),
            ..first.clone()
        };
        self.check_regrouped(&merged)?;

        let energies = objects.iter().map(|&it| self.totals(it).kinetic_energy);
        let energy = energies.chain(edges.iter().map(|&it| self.armature_energy(it))).sum();
        let mut forces: Vec<_> = objects.iter().flat_map(|&it| self.joint_forces(it)).collect();
        let contacts = objects.iter().flat_map(|&it| self.contact_forces(it)).collect();
        objects.iter().for_each(|&it| self.park(it));
        let mut turned = BTreeSet::new();
        for child in merged.children() {
            if self.joints[child.joint].sites[0].part == Some(child.part) {
                self.turn_joint_round(child.joint);
                turned.insert(child.joint);
            }
        }
        forces.retain(|(joint, _)| !turned.contains(joint));
        self.rename(&merged);
        objects[1..].iter().for_each(|&absorbed| self.stop_driving(absorbed));
        edges.iter().for_each(|&constraint| self.make_inner(constraint));
        for absorbed in objects[1..].iter().filter_map(|&it| self.objects.remove(it)) {
            self.targets.retain(|&(root, ..)| root != absorbed.root);
        }
        objects.iter().for_each(|it| _ = self.stand_ins.own_models.remove(it));
        self.objects[object] = merged;
        self.take_possession(object);
        self.seed_joints(forces);
        self.seed_contacts(contacts);
        self.note_switch(object, old_model, energy, SwitchReason::Merge);
        self.interrupt_prescriptions(object);
        Ok(edges.into_iter().collect())
    }

    /// The Constraints that join the Objects into a tree. Of each loop, the last is left out.
    fn spanning_constraints(&self, objects: &[Key]) -> Result<BTreeSet<Key>, Refusal> {
        let indices: BTreeMap<Key, usize> = objects.iter().copied().zip(0..).collect();
        let parts: Vec<_> = objects.iter().flat_map(|&it| self.objects[it].parts()).collect();
        let mut sets: Vec<usize> = (0..objects.len()).collect();
        let mut edges = BTreeSet::new();
        for joint in self.joints_on(&parts).into_iter().filter(|&it| self.can_be_inner(it)) {
            let ends = self.joints[joint]
                .pair()
                .map(|site| Some(find(&mut sets, *indices.get(&self.parts[site.part?].object)?)));
            if let [Some(first), Some(second)] = ends
                && first != second
            {
                sets[first.max(second)] = first.min(second);
                edges.insert(joint);
            }
        }
        match (1..objects.len()).find(|&index| find(&mut sets, index) != 0) {
            Some(index) => Err(Refusal::Apart(objects[index])),
            None => Ok(edges),
        }
    }

    /// An inner joint always holds, and its coordinates place its child.
    fn can_be_inner(&self, joint: Key) -> bool {
        let record = &self.joints[joint];
        record.law.elements().is_some()
            && record.standing == Standing::Enabled
            && !self.strengths.contains_key(&joint)
            && !self.softnesses.contains_key(&joint)
    }

    /// Hangs all parts from the first root, keeping their order as far as parents allow.
    fn grow_tree(&self, objects: &[Key], edges: &BTreeSet<Key>) -> Result<Vec<Child>, Refusal> {
        let parts = objects.iter().flat_map(|&it| self.objects[it].parts());
        let mut waiting: BTreeMap<Key, usize> = parts.skip(1).zip(0..).collect();
        let (mut children, mut frontier) = (Vec::new(), BinaryHeap::new());
        let mut latest = self.objects[objects[0]].root;
        loop {
            let in_tree = |joint: &Key| {
                let record = &self.joints[*joint];
                record.inner && record.law.elements().is_some() || edges.contains(joint)
            };
            for joint in self.parts[latest].joints().filter(in_tree) {
                for part in self.joints[joint].sites.iter().filter_map(|site| site.part) {
                    if let Some(rank) = waiting.remove(&part) {
                        frontier.push(Reverse((rank, part, joint, children.len())));
                    }
                }
            }
            let Some(Reverse((_, part, joint, parent))) = frontier.pop() else {
                return Ok(children);
            };
            if self.joints[joint].sites[0].part == Some(part) && !self.is_reversible(joint) {
                return Err(Refusal::Irreversible(joint));
            }
            children.push(Child { part, joint, parent, law: self.joints[joint].law.clone() });
            latest = part;
        }
    }

    /// Whether a joint acts the same after [`turn_joint_round`](Self::turn_joint_round).
    fn is_reversible(&self, joint: Key) -> bool {
        let law = &self.joints[joint].law;
        let Some(kind) = law.kind() else { return law.relation::<Screw>().is_some() };
        match kind {
            JointKind::Fixed | JointKind::Hinge | JointKind::Slider | JointKind::Cylindrical => {
                true
            }
            // Seen from the other end, the two parts of the swing turn with the twist.
            JointKind::Ball => {
                let [y, z] = [1, 2].map(|coordinate| self.joint_axis(joint, coordinate));
                let spring = y.spring.filter(|spring| spring.position == 0.0);
                let is_prescribed = self.has_prescriptions(Holder::Turns(joint))
                    || (1..3).any(|it| self.prescription(Holder::Joint(joint), it).is_some());
                !is_prescribed
                    && y == z
                    && y == Axis { spring, friction: y.friction, ..Axis::default() }
            }
            _ => false,
        }
    }

    /// Gives all that is in a merged Object a name of its own. Earlier ones keep theirs.
    fn rename(&mut self, merged: &ObjectRecord) {
        let [mut parts, mut joints, mut connectors, mut controls]: [Namer; 4] = Default::default();
        parts.unique(self.parts[merged.root].name.as_deref().unwrap_or(ROOT_NAME));
        for child in merged.children() {
            let (part, joint) = (&mut self.parts[child.part], &mut self.joints[child.joint]);
            let (own, home) =
                (part.name.as_deref().unwrap_or(ROOT_NAME), &self.objects[part.object]);
            let is_plain_root = home.root == child.part && own == ROOT_NAME;
            let name = parts.unique(home.name.as_deref().filter(|_| is_plain_root).unwrap_or(own));
            joint.name = Some(joints.unique(joint.name.as_deref().unwrap_or(&name)));
            part.name = Some(name);
        }
        for &connector in merged.parts().flat_map(|part| self.parts[part].connectors()) {
            let name = &mut self.connectors[connector].name;
            *name = name.as_deref().map(|name| connectors.unique(name));
        }
        for &control in merged.controls() {
            let name = &mut self.controls[control].law.name;
            *name = controls.unique(name);
        }
    }
}
