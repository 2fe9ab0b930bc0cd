//! One Object becomes two, and what that shares with a merge.

use super::mass::Revision;
use super::object::{Assembly, Child};
use super::{ControlMode, ObjectRecord, ObjectSettings, Refusal, Universe};
use crate::sim::{Axis, Locks};
use s2utils::Key;

/// The children that stay with the root, and those below the one of index `cut`.
fn divide(children: &[Child], cut: usize) -> [Vec<Child>; 2] {
    let mut trees = [Vec::new(), Vec::new()];
    // For each part, its tree and its index there.
    let mut places = vec![(0, 0)];
    for (index, child) in children.iter().enumerate() {
        let (tree, parent) = places[child.parent];
        places.push(if index == cut {
            (1, 0)
        } else {
            trees[tree].push(Child { parent, ..child.clone() });
            (tree, trees[tree].len())
        });
    }
    trees
}

impl Universe {
    /// Removes an inner joint, and gives the Object that all below it has become.
    pub fn split(&mut self, joint: Key) -> Result<Key, Refusal> {
        let root = self.joints[joint].sites[1].part.expect("an inner joint is between parts");
        let object = self.parts[root].object;
        let record = &self.objects[object];
        let cut = record.joints().take_while(|&other| other != joint).count();
        let [kept, severed] = divide(record.children(), cut);
        let controls = record.controls().to_vec();
        let rest = ObjectRecord { assembly: Assembly::boxed(kept, Vec::new()), ..record.clone() };
        let piece = ObjectRecord {
            name: self.parts[root].name.clone(),
            // These two are of the old root alone.
            settings: ObjectSettings {
                fixed_base: false,
                locks: Locks::default(),
                ..rest.settings
            },
            root,
            user_data: self.parts[root].user_data,
            assembly: Assembly::boxed(severed, Vec::new()),
        };
        self.check_regrouped(&rest)?;
        self.check_regrouped(&piece)?;

        let (forces, contacts) = (self.joint_forces(object), self.contact_forces(object));
        self.park(object);
        self.remove_joint(joint);
        self.objects[object] = rest;
        let piece = self.objects.insert(piece);
        self.take_possession(piece);
        self.take_possession(object);
        self.prune_animation(object);
        self.cut_ties(piece);
        self.cut_ties(object);
        for control in controls {
            self.share_out_control(control, object);
        }
        self.seed_joints(forces);
        self.seed_contacts(contacts);
        Ok(piece)
    }

    /// A control stays with the old Object if it still drives anything there, and else goes with
    /// its joints. It lets go of what isn't in its Object, and ends with the last of its joints.
    fn share_out_control(&mut self, control: Key, old: Key) {
        let all = std::mem::take(&mut self.controls[control].targets);
        let mut targets = all.clone();
        targets.retain(|&(joint, _)| self.joints.contains(joint));
        let object_of = |&(joint, _): &(Key, usize)| {
            self.joints[joint].sites[1].part.map(|part| self.parts[part].object)
        };
        let Some(object) = targets.iter().filter_map(object_of).min_by_key(|&it| it != old) else {
            self.controls.remove(control);
            return;
        };
        let (kept, lost): (Vec<_>, Vec<_>) =
            targets.iter().partition(|it| object_of(it) == Some(object));
        let (law, mut all) = (&mut self.controls[control].law, all.iter());
        law.gearings.retain(|_| all.next().is_some_and(|target| kept.contains(target)));
        let is_brake = law.mode == ControlMode::Brake;
        for (joint, coordinate) in lost {
            self.joints[joint].controlled[coordinate] &= is_brake;
            let axis = self.joint_axis(joint, coordinate);
            let axis = if is_brake {
                Axis { friction: 0.0, ..axis }
            } else {
                Axis { motor: None, ..axis }
            };
            self.set_joint_axis(joint, coordinate, axis);
        }
        (self.controls[control].object, self.controls[control].targets) = (object, kept);
        self.objects[object].assembly.get_or_insert_default().controls.push(control);
    }

    /// Whether an Object of parts that are here already could be built.
    pub(super) fn check_regrouped(&self, record: &ObjectRecord) -> Result<(), Refusal> {
        self.lay_out(record, &record.settings, Revision::default())
            .map(drop)
            .map_err(|fault| Refusal::Unbuildable(record.part(fault.part), fault.obstacle))
    }

    /// Makes the parked parts and the controls that an Object lists its own, and builds it.
    pub(super) fn take_possession(&mut self, object: Key) {
        let record = self.objects[object].clone();
        for part in record.parts() {
            self.parts[part].object = object;
            for shape in self.parts[part].shapes.clone() {
                self.edit_collider(shape, |collider| collider.owner.object = object);
            }
        }
        for &control in record.controls() {
            self.controls[control].object = object;
        }
        // Built even if it is disabled, so that its parts take the velocities that it can have.
        self.unpark(object);
        if !record.settings.enabled {
            self.park(object);
        }
    }
}
