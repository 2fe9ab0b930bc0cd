//! Makes bodies from an Object's parts, and takes them apart again.
//!
//! Parking exports the state of every part, and unparking builds the Object's Model from it. One
//! after the other, they are a switch.

use super::mass::Revision;
use super::object::Seat;
use super::{ObjectSettings, Universe};
use crate::model::{Instance, Unbuildable};
use crate::sim::{BodyId, BodyProperties, JointForces, Motion, Twist};
use glam::DVec3;
use s2math::Pose;
use s2utils::Key;
use smallvec::SmallVec;

type Keys = SmallVec<[Key; 2]>;

/// A body for a group of parts, not yet in the simulation.
struct Blueprint {
    properties: BodyProperties,
    pose: Pose,
    twist: Twist,
    /// The frame of each part in the body's.
    offsets: SmallVec<[Pose; 1]>,
}

fn body_properties(
    object: Key,
    settings: &ObjectSettings,
    root_body: bool,
    (mass, moments): (f64, DVec3),
    plane_normal: Option<usize>,
) -> BodyProperties {
    BodyProperties {
        motion: settings.motion_of(root_body),
        mass,
        moments,
        locks: settings.locks_of(root_body, plane_normal),
        linear_damping: settings.linear_damping,
        angular_damping: settings.angular_damping,
        gravity_scale: settings.gravity_scale,
        can_sleep: settings.can_sleep,
        continuous: settings.continuous,
        owner: object,
        home: settings.system,
        self_collision: settings.self_collision,
    }
}

impl Universe {
    /// Builds an Object anew with other settings, from the state of its parts.
    pub fn rebuild(&mut self, object: Key, settings: ObjectSettings) -> Result<(), Unbuildable> {
        if settings == self.objects[object].settings {
            return Ok(());
        }
        self.check_settings(object, &settings)?;
        self.build_anew(object, settings);
        Ok(())
    }

    pub(super) fn build_anew(&mut self, object: Key, settings: ObjectSettings) {
        let (was_enabled, host) = (self.objects[object].settings.enabled, self.host(object));
        let (forces, contacts) = (self.joint_forces(object), self.contact_forces(object));
        self.park(object);
        self.objects[object].settings = settings;
        if settings.enabled {
            self.unpark(object);
            self.return_to_host(object, host);
            self.seed_joints(forces);
            self.seed_contacts(contacts);
        } else if !was_enabled {
            // Built for a moment, so that its parts take the velocities that it can now have.
            self.unpark(object);
            self.park(object);
        }
    }

    /// Whether [`rebuild`](Self::rebuild) would take these settings.
    pub fn check_settings(&self, object: Key, new: &ObjectSettings) -> Result<(), Unbuildable> {
        self.check_revision(object, new, Revision::default())
    }

    /// The forces in an Object's live joints and Constraints, to carry over a rebuild.
    pub(super) fn joint_forces(&self, object: Key) -> Vec<(Key, JointForces)> {
        let joints = self.joints_on(&self.objects[object].parts().collect::<Keys>());
        let forces = |joint| Some((joint, self.sim.joint_forces(self.joints[joint].id()?)));
        joints.into_iter().filter_map(forces).collect()
    }

    /// Gives such forces back to those that are live again.
    pub(super) fn seed_joints(&mut self, forces: Vec<(Key, JointForces)>) {
        for (joint, forces) in forces {
            if let Some(id) = self.joints.get(joint).and_then(|joint| joint.id()) {
                self.sim.seed_joint(id, forces);
            }
        }
    }

    /// Changes settings that leave an Object the bodies it has: all but its motion, its Model, its
    /// fixed base and whether it is enabled.
    pub fn tune(&mut self, object: Key, settings: ObjectSettings) {
        let before = std::mem::replace(&mut self.objects[object].settings, settings);
        if settings != before {
            self.retune(object);
        }
        if settings.locks != before.locks {
            self.heed_locks(object);
        }
    }

    /// Brings an Object's bodies into line with its settings and the Universe's.
    pub(super) fn retune(&mut self, object: Key) {
        let record = &self.objects[object];
        for part in record.parts() {
            let Some(body) = self.parts[part].led_body() else { continue };
            let old = self.sim.properties(body);
            let inertia = (old.mass, old.moments);
            let (settings, root_body) = (&record.settings, part == record.root);
            let mut new =
                body_properties(object, settings, root_body, inertia, self.plane_of(part));
            self.nail(part, &mut new);
            self.sim.set_properties(body, new);
        }
    }

    /// The parts of each of an Object's bodies, the root's first.
    pub(super) fn groups(&self, object: Key) -> SmallVec<[Keys; 1]> {
        let record = &self.objects[object];
        let leaders = record.leaders(&record.settings);
        let mut groups: SmallVec<[Keys; 1]> = leaders.iter().map(|_| Keys::new()).collect();
        for (part, &leader) in record.parts().zip(&leaders) {
            groups[leader].push(part);
        }
        groups.retain(|group| !group.is_empty());
        groups
    }

    /// The parts that share a body with this one, the leader first.
    pub(super) fn group_of(&self, part: Key) -> Keys {
        let mut groups = self.groups(self.parts[part].object).into_iter();
        groups.find(|group| group.contains(&part)).unwrap_or_default()
    }

    fn blueprint(&self, group: &[Key]) -> Blueprint {
        let object = self.parts[group[0]].object;
        let record = &self.objects[object];
        let (settings, root_body) = (&record.settings, group[0] == record.root);
        let (leader, plane_normal) = (self.part_state(group[0]), self.plane_of(group[0]));
        let instance = match settings.motion_of(root_body) {
            Motion::Dynamic => {
                let members: SmallVec<[_; 1]> = group.iter().map(|&it| self.member(it)).collect();
                // A body that is locked to the plane hangs from no absorbed joint.
                let is_root = root_body || plane_normal.is_some();
                settings.model.get().instance(&members, is_root, self.sim.settings().length_scale)
            }
            Motion::Kinematic => Instance::massless(leader.twist),
            Motion::Static => Instance::massless(Twist::default()),
        };
        let inertia = (instance.mass, instance.moments);
        let mut properties = body_properties(object, settings, root_body, inertia, plane_normal);
        self.nail(group[0], &mut properties);
        let mut pose = leader.pose * instance.frame;
        pose.rotation = pose.rotation.normalize();

        let followers = group[1..].iter().map(|&it| leader.pose.inverse_mul(&self.part_pose(it)));
        let offsets = [Pose::IDENTITY].into_iter().chain(followers).map(|in_leader| {
            let offset = instance.frame.inverse_mul(&in_leader);
            Pose::new(offset.position, offset.rotation.normalize())
        });
        Blueprint { properties, pose, twist: instance.twist, offsets: offsets.collect() }
    }

    fn seat(&mut self, group: &[Key], body: BodyId, offsets: &[Pose]) {
        self.resurvey(self.parts[group[0]].object);
        for (&part, &offset) in group.iter().zip(offsets) {
            self.parts[part].seat = Seat::Live { body, offset, leads: part == group[0] };
            for index in 0..self.parts[part].shapes.len() {
                self.seat_shape(self.parts[part].shapes[index]);
            }
        }
    }

    fn seat_joints(&mut self, parts: &[Key]) {
        for joint in self.joints_on(parts) {
            self.seat_joint(joint);
        }
    }

    /// In the order of their keys, which for one Object is that of its description.
    pub(super) fn joints_on(&self, parts: &[Key]) -> Vec<Key> {
        let mut joints: Vec<_> = parts.iter().flat_map(|&it| self.parts[it].joints()).collect();
        joints.sort_unstable();
        joints.dedup();
        joints
    }

    /// Marks the joints that an Object's Model and masses now absorb, and says if any has changed.
    fn absorb_joints(&mut self, object: Key) -> bool {
        let (record, mut has_changed) = (&self.objects[object], false);
        if record.children().is_empty() {
            return false;
        }
        let absorbed = self.lay_out(record, &record.settings, Revision::default());
        let mut absorbed = absorbed.unwrap_or_default().into_iter();
        for joint in record.joints() {
            let new = absorbed.next().unwrap_or(false)
                && !self.needs_plane_locks(joint)
                && !self.is_fed(joint);
            has_changed |= std::mem::replace(&mut self.joints[joint].absorbed, new) != new;
        }
        has_changed
    }

    /// Builds the bodies of a parked Object, and gives its joints and Constraints back to them.
    pub(super) fn unpark(&mut self, object: Key) {
        self.check_model_later(object);
        self.relax_skins(object);
        self.absorb_joints(object);
        self.close_joints(object);
        for group in self.groups(object) {
            let Blueprint { properties, pose, twist, offsets } = self.blueprint(&group);
            let body = self.sim.add_body(properties, pose, twist);
            self.seat(&group, body, &offsets);
        }
        self.seat_joints(&self.objects[object].parts().collect::<Keys>());
    }

    /// Takes all of an Object out of the simulation and into its records.
    pub(super) fn park(&mut self, object: Key) {
        let parts: Keys = self.objects[object].parts().collect();
        for joint in self.joints_on(&parts) {
            self.park_joint(joint);
        }
        // Followers come after their leaders, and must be read while the body is still there.
        for &part in parts.iter().rev() {
            for index in 0..self.parts[part].shapes.len() {
                self.park_shape(self.parts[part].shapes[index]);
            }
            let body = self.parts[part].led_body();
            self.parts[part].seat = Seat::Parked(Box::new(self.part_state(part)));
            if let Some(body) = body {
                self.sim.remove_body(body);
            }
        }
        self.report.expect_reseated_shapes();
    }

    /// Fits a part's body to a new distribution of mass, in place, so that its contacts and joints
    /// keep what they have learnt.
    pub(super) fn refit(&mut self, part: Key) {
        let object = self.parts[part].object;
        if self.absorb_joints(object) {
            return self.build_anew(object, self.objects[object].settings);
        }
        let Some(body) = self.dynamic_body(part) else { return };
        let group = self.group_of(part);
        let Blueprint { properties, pose, twist, offsets } = self.blueprint(&group);
        self.sim.set_properties(body, properties);
        self.sim.set_pose(body, pose);
        self.sim.set_twist(body, twist);
        self.seat(&group, body, &offsets);
        self.seat_joints(&group);
        self.heed_locks(object);
    }
}
