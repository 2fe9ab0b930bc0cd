//! The state of chosen Objects, to put back while the rest of the Universe goes on.

use super::course::Run;
use super::joint::{Parked, State};
use super::motion::AppliedForce;
use super::object::Seat;
use super::rope::Reel;
use super::{ControlLaw, Holder, JointRecord, ObjectSettings, Standing, Universe, system_id};
use crate::constraint::MAX_FREEDOMS;
use crate::model::{ModelId, PartState, Unbuildable};
use crate::sim::{ContactForces, JointForces, JointKind, Span};
use cold::Geometry;
use glam::DVec3;
use s2math::Pose;
use s2utils::Key;

/// What a joint is between, and how much state it has. After a Universe has been restored, its key
/// may have been given to another.
#[derive(Clone, PartialEq)]
struct Likeness {
    parts: Vec<Option<Key>>,
    kind: Option<JointKind>,
    sizes: [usize; 3],
}

/// What is kept of one Object.
#[derive(Clone)]
pub struct Keepsake {
    /// The Object.
    pub object: Key,
    settings: ObjectSettings,
    home: Key,
    own_model: Option<ModelId>,
    parts: Vec<(Key, PartState)>,
    /// Its shape, with the form and the velocities that it had, if it is a cloth or a solid.
    form: Option<(Key, Geometry, Vec<DVec3>)>,
    /// The joint of each part after the root.
    tree: Vec<(Key, Option<Likeness>)>,
    /// Its inner joints, and the Constraints on it.
    joints: Vec<(Key, Option<Likeness>, Standing, Parked)>,
    controls: Vec<(Key, ControlLaw)>,
    prescriptions: Vec<(Holder, Vec<Option<Run>>)>,
    spin: DVec3,
    character: Option<super::character::Character>,
    /// The length of a rope's first segment, and its winch.
    rope: Option<(f64, Option<Reel>)>,
    animation: Option<super::animation::Animation>,
    forces: Vec<AppliedForce>,
    targets: Vec<(Key, Pose, Span)>,
    joint_forces: Vec<(Key, JointForces)>,
    contacts: Vec<ContactForces>,
}

impl Universe {
    /// The state of an Object.
    pub fn keepsake(&self, object: Key) -> Keepsake {
        let record = &self.objects[object];
        let parts: Vec<_> = record.parts().collect();
        let joints = self.joints_on(&parts);
        let holders = joints.iter().flat_map(|&it| [Holder::Joint(it), Holder::Turns(it)]);
        let runs = |holder| self.prescriptions.get(&holder).map(|it| it.runs.clone());
        let is_own = |part| self.parts.get(part).is_some_and(|it| it.object == object);
        Keepsake {
            object,
            settings: record.settings,
            home: self.system_key(record.settings.system),
            own_model: self.stand_ins.own_models.get(&object).copied(),
            parts: parts.iter().map(|&part| (part, self.part_state(part))).collect(),
            form: (self.flesh(record.root))
                .map(|(shape, it, flesh)| (shape, it.geometry.clone(), flesh.velocities.clone())),
            tree: record.joints().map(|joint| (joint, self.likeness(joint))).collect(),
            joints: (joints.iter())
                .map(|&it| (it, self.likeness(it), self.joints[it].standing, self.as_parked(it)))
                .collect(),
            controls: (record.controls().iter())
                .map(|&control| (control, self.controls[control].law.clone()))
                .collect(),
            prescriptions: (holders.chain([Holder::Base(object)]))
                .map(|holder| (holder, runs(holder).unwrap_or_default()))
                .collect(),
            rope: self
                .rope_segments(object)
                .next()
                .map(|(first, length)| (length, self.ropes.reels.get(&first).copied())),
            spin: self.vehicles.get(&object).map_or(DVec3::ZERO, |vehicle| vehicle.spin),
            character: self.characters.get(&object).copied(),
            animation: self.animations.get(&object).cloned(),
            forces: self.forces.iter().filter(|it| is_own(it.part)).copied().collect(),
            targets: self.targets.iter().filter(|it| is_own(it.0)).copied().collect(),
            joint_forces: self.joint_forces(object),
            contacts: self.contact_forces(object),
        }
    }

    fn likeness(&self, joint: Key) -> Option<Likeness> {
        let JointRecord { law, sites, .. } = self.joints.get(joint)?;
        Some(Likeness {
            parts: sites.iter().map(|site| site.part).collect(),
            kind: law.kind(),
            sizes: [law.locks(), law.coordinates().len(), self.joint_memory(joint).len()],
        })
    }

    /// Whether an Object, which is live, has the parts that it had, joined as they were.
    pub fn has_same_parts(&self, keepsake: &Keepsake) -> bool {
        let record = &self.objects[keepsake.object];
        let tree = record.joints().map(|joint| (joint, self.likeness(joint)));
        let flesh =
            self.flesh(record.root).map(|(shape, _, flesh)| (shape, flesh.velocities.len()));
        record.parts().eq(keepsake.parts.iter().map(|&(part, _)| part))
            && tree.eq(keepsake.tree.iter().cloned())
            && flesh == keepsake.form.as_ref().map(|(shape, _, all)| (*shape, all.len()))
            && self.rope_segments(keepsake.object).next().is_some() == keepsake.rope.is_some()
    }

    /// A keepsake without the Constraints and controls that its Object no longer has.
    fn remains_of(&self, keepsake: &Keepsake) -> Keepsake {
        let mut left = keepsake.clone();
        left.joints.retain(|(joint, likeness, ..)| self.likeness(*joint) == *likeness);
        let stays = |joint: Key| left.joints.binary_search_by_key(&joint, |it| it.0).is_ok();
        left.joint_forces.retain(|&(joint, _)| stays(joint));
        left.prescriptions.retain(|&(holder, _)| match holder {
            Holder::Joint(joint) | Holder::Turns(joint) => stays(joint),
            Holder::Base(_) => true,
        });
        left.controls.retain(|(control, _)| self.objects[left.object].controls().contains(control));
        left
    }

    /// Whether such an Object can still have the Model and the motion that it had.
    pub fn check_keepsake(&self, keepsake: &Keepsake) -> Result<(), Unbuildable> {
        self.check_settings(keepsake.object, &keepsake.settings)
    }

    /// Gives Objects that have passed those checks their states again.
    pub fn put_back(&mut self, keepsakes: &[Keepsake]) {
        let keepsakes = &Vec::from_iter(keepsakes.iter().map(|it| self.remains_of(it)));
        keepsakes.iter().for_each(|keepsake| self.park(keepsake.object));
        keepsakes.iter().for_each(|keepsake| self.put_back_records(keepsake));
        for &Keepsake { object, settings, .. } in keepsakes {
            if settings.enabled {
                self.unpark(object);
            }
        }
        for keepsake in keepsakes {
            keepsake.prescriptions.iter().for_each(|(it, runs)| self.put_back_runs(*it, runs));
            self.put_back_character(keepsake.object, keepsake.character);
            self.seed_joints(keepsake.joint_forces.clone());
            self.put_back_animation(keepsake.object, keepsake.animation.as_ref());
            let is_live = |it: &&ContactForces| {
                it.owners.iter().all(|owner| self.shapes.contains(owner.shape))
            };
            self.seed_contacts(keepsake.contacts.iter().filter(is_live).cloned().collect());
        }
    }

    fn put_back_records(&mut self, keepsake: &Keepsake) {
        let &Keepsake { object, mut settings, home, .. } = keepsake;
        let record = &mut self.objects[object];
        settings.system =
            if self.systems.contains(home) { system_id(home) } else { record.settings.system };
        record.settings = settings;
        self.stand_ins.own_models.remove(&object);
        self.stand_ins.own_models.extend(keepsake.own_model.map(|model| (object, model)));
        self.stand_ins.unchecked.extend(keepsake.own_model.map(|_| object));
        for &(part, state) in &keepsake.parts {
            self.parts[part].seat = Seat::Parked(Box::new(state));
        }
        if let Some((shape, geometry, velocities)) = keepsake.form.clone() {
            self.edit_collider(shape, |collider| {
                if let Some(flesh) = &mut collider.flesh {
                    (collider.geometry, flesh.velocities, flesh.is_live) =
                        (geometry, velocities, true);
                }
            });
        }
        for (joint, _, standing, parked) in &keepsake.joints {
            let record = &mut self.joints[*joint];
            (record.standing, record.state) = (*standing, State::Parked(Box::new(parked.clone())));
        }
        if let Some((length, reel)) = keepsake.rope {
            self.put_back_reel(self.objects[object].root, length, reel);
        }
        for (control, law) in &keepsake.controls {
            self.set_control(*control, law.drive, law.value);
        }
        self.vehicles.entry(object).and_modify(|vehicle| vehicle.spin = keepsake.spin);
        let parts = &self.parts;
        let is_foreign = |part| parts.get(part).is_none_or(|it| it.object != object);
        self.forces.retain(|applied| is_foreign(applied.part));
        self.targets.retain(|target| is_foreign(target.0));
        self.forces.extend(&keepsake.forces);
        self.targets.extend(&keepsake.targets);
    }

    fn put_back_runs(&mut self, holder: Holder, runs: &[Option<Run>]) {
        let is_gone =
            matches!(holder, Holder::Joint(it) | Holder::Turns(it) if !self.joints.contains(it));
        for coordinate in (0..MAX_FREEDOMS).filter(|_| !is_gone) {
            let run = runs.get(coordinate).cloned().flatten();
            self.prescribe(holder, coordinate, run.as_ref().map(|run| run.prescribed.clone()));
            self.prescriptions.entry(holder).and_modify(|group| group.runs[coordinate] = run);
        }
    }
}
