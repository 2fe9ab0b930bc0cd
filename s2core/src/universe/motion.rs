//! Reads and writes of the poses and velocities of parts, and the forces on them.

use super::object::Seat;
use super::{ObjectRecord, Universe};
use crate::model::PartState;
use crate::sim::{BodyId, Motion, Span, SystemId, Twist};
use glam::DVec3;
use s2math::Pose;
use s2math::spatial::ForceVector;
use s2utils::{Codec, Key};

/// A force and a torque on a part, waiting for the step.
#[derive(Clone, Copy, Debug, Codec)]
pub(super) struct AppliedForce {
    pub(super) part: Key,
    pub(super) force: DVec3,
    pub(super) torque: DVec3,
    /// In the part's frame; none for the centre of mass of its body.
    pub(super) point: Option<DVec3>,
    pub(super) span: Span,
}

impl Universe {
    /// A part's pose in the world.
    #[inline]
    pub fn part_pose(&self, part: Key) -> Pose {
        match &self.parts[part].seat {
            Seat::Live { body, offset, .. } => self.sim.pose(*body) * *offset,
            Seat::Parked(state) => state.pose,
        }
    }

    /// A part's pose and velocity in the world.
    pub fn part_state(&self, part: Key) -> PartState {
        match &self.parts[part].seat {
            Seat::Live { body, offset, .. } => {
                PartState { pose: self.sim.pose(*body), twist: self.sim.twist(*body) }
                    .carrying(offset)
            }
            Seat::Parked(state) => **state,
        }
    }

    /// What moves a part's body, or would if it were enabled.
    pub fn part_motion(&self, part: Key) -> Motion {
        let record = &self.parts[part];
        if let Some(body) = record.body() {
            return self.sim.properties(body).motion;
        }
        let object = &self.objects[record.object];
        object.settings.motion_of(self.group_of(part).contains(&object.root))
    }

    pub(super) fn dynamic_body(&self, part: Key) -> Option<BodyId> {
        self.parts[part].body().filter(|&body| self.sim.properties(body).motion == Motion::Dynamic)
    }

    /// Gives the root a new pose or velocity. The other parts keep theirs relative to it.
    pub fn move_object(&mut self, object: Key, pose: Option<Pose>, twist: Option<Twist>) {
        let root = self.objects[object].root;
        let (from, to) = self.change_of(root, pose, twist);
        for index in 0..self.objects[object].parts().count() {
            self.follow(self.objects[object].part(index), root, [from, to], pose.is_some());
        }
        self.heed_locks(object);
    }

    /// Gives a part a new pose or velocity. The parts on the same body follow, and those that absorbed
    /// joints hang from it. If its own joint is absorbed, that is then closed.
    pub fn move_part(&mut self, part: Key, pose: Option<Pose>, twist: Option<Twist>) {
        let ((from, to), object) = (self.change_of(part, pose, twist), self.parts[part].object);
        let is_in_tree = self.objects[object].joints().any(|joint| self.joints[joint].absorbed);
        if let Some(skin) = self.skin(part).filter(|&it| self.parts[it].led_body().is_some()) {
            self.follow(skin, part, [from, to], pose.is_some());
        }
        if self.parts[part].led_body().is_some() && !is_in_tree {
            return self.follow(part, part, [from, to], pose.is_some());
        }
        for follower in self.carried_by(part) {
            self.follow(follower, part, [from, to], pose.is_some());
        }
        self.close_joints(object);
    }

    fn carried_by(&self, part: Key) -> Vec<Key> {
        let record = &self.objects[self.parts[part].object];
        let leaders = record.leaders(&record.settings);
        let own = leaders[record.parts().take_while(|&other| other != part).count()];
        let mut is_carried = vec![own == 0];
        for (child, index) in record.children().iter().zip(1..) {
            let is_held = leaders[index] != index || self.joints[child.joint].absorbed;
            is_carried.push(index == own || (is_held && is_carried[child.parent]));
        }
        record.parts().zip(is_carried).filter_map(|(part, it)| it.then_some(part)).collect()
    }

    fn change_of(
        &self,
        part: Key,
        pose: Option<Pose>,
        twist: Option<Twist>,
    ) -> (PartState, PartState) {
        let from = self.part_state(part);
        (from, PartState { pose: pose.unwrap_or(from.pose), twist: twist.unwrap_or(from.twist) })
    }

    /// Moves a part as `reference` moves between two states. A body moves with its first part.
    fn follow(&mut self, part: Key, reference: Key, [from, to]: [PartState; 2], placed: bool) {
        let state =
            if part == reference { to } else { self.part_state(part).following(&from, &to) };
        self.put(part, state, placed);
    }

    /// Gives a part a state, and with it the body that it leads.
    pub(super) fn put(&mut self, part: Key, state: PartState, placed: bool) {
        match &mut self.parts[part].seat {
            Seat::Parked(parked) => **parked = state,
            Seat::Live { leads: false, .. } => {}
            &mut Seat::Live { body, offset, .. } => {
                let PartState { pose, twist } = state.carrying(&offset.inverse());
                if placed {
                    self.sim.set_pose(body, pose);
                }
                self.sim.set_twist(body, twist);
            }
        }
    }

    /// Has a kinematic Object reach a pose at the end of the next step. A disabled one is put there.
    pub fn set_target(&mut self, object: Key, pose: Pose) {
        let ObjectRecord { root, settings, .. } = self.objects[object];
        if settings.enabled {
            self.targets.push((root, pose, self.sim.span()));
        } else {
            self.move_object(object, Some(pose), None);
        }
    }

    /// Applies a force and a torque during the next step, at a point in the world or else at the
    /// centre of mass of the part's body.
    pub fn apply_force(&mut self, part: Key, force: DVec3, torque: DVec3, point: Option<DVec3>) {
        if let Some(body) = self.dynamic_body(part) {
            let point = point.map(|point| self.part_pose(part).inverse_transform_point(point));
            self.forces.push(AppliedForce { part, force, torque, point, span: self.sim.span() });
            self.sim.wake(body);
        }
    }

    /// Those of an Object's parts that forces move in a System's next step, unless more are woken.
    pub fn awake_parts(&self, object: Key, system: SystemId) -> impl Iterator<Item = Key> {
        let is_awake = move |&part: &Key| {
            self.dynamic_body(part).is_some_and(|it| self.sim.is_awake_in(it, system))
        };
        self.objects[object].parts().filter(is_awake)
    }

    /// Applies a force and a torque to one of those, at a point in the world, without keeping it
    /// from sleep. The step must follow with no rebuild in between.
    pub fn apply_field_force(&mut self, part: Key, force: DVec3, torque: DVec3, point: DVec3) {
        if let Some(body) = self.parts[part].body() {
            self.sim.apply_field_force(body, force, torque + self.moment(body, force, Some(point)));
        }
    }

    /// Hands the waiting forces and targets to the bodies that their parts are on now, for a
    /// System's step, and keeps those that a later step needs.
    pub(super) fn flush_inputs(&mut self, system: SystemId) {
        let mut forces = std::mem::take(&mut self.forces);
        forces.retain(|&AppliedForce { part, force, torque, point, span }| {
            let Some(body) = self.parts.get(part).and_then(|_| self.dynamic_body(part)) else {
                return false;
            };
            let (share, is_needed) = self.sim.share(span, body, system);
            if share > 0.0 {
                let point = point.map(|point| self.part_pose(part).transform_point(point));
                if let Some(point) = point.filter(|_| self.sim.deforms(body)) {
                    self.sim.press(body, point, force * share);
                    self.sim.apply_force(body, DVec3::ZERO, torque * share);
                    return is_needed;
                }
                self.sim.apply_force(
                    body,
                    force * share,
                    (torque + self.moment(body, force, point)) * share,
                );
            }
            is_needed
        });
        self.forces = forces;
        // Those of other Systems too, whose motion this one's bodies may follow.
        self.targets.retain(|&(root, pose, span)| {
            // A kinematic body has its root's frame.
            let body = self.parts.get(root).and_then(|root| root.body());
            let Some(body) = body.filter(|&it| self.sim.is_enabled(self.sim.host(it))) else {
                return false;
            };
            let steps = self.sim.steps_within(span, body);
            self.sim.set_target(body, pose, steps);
            steps > 1 || self.sim.host(body) != system
        });
    }

    /// Applies an impulse now, at a point in the world or else at the centre of mass of the part's
    /// body. Absorbed joints pass it on at once.
    pub fn apply_impulse(
        &mut self,
        part: Key,
        linear: DVec3,
        angular: DVec3,
        point: Option<DVec3>,
    ) {
        let Some(body) = self.dynamic_body(part) else { return };
        if self.sim.deforms(body) {
            return self.sim.poke(body, point, linear, angular);
        }
        let (angular, center) =
            (angular + self.moment(body, linear, point), self.sim.pose(body).position);
        if !self.strike_tree(part, ForceVector { angular, linear }, center) {
            self.sim.apply_impulse(body, linear, angular);
        }
    }

    fn moment(&self, body: BodyId, force: DVec3, point: Option<DVec3>) -> DVec3 {
        point.map_or(DVec3::ZERO, |point| (point - self.sim.pose(body).position).cross(force))
    }

    /// Whether a part is on a body that could move, and sleeps.
    pub fn is_asleep(&self, part: Key) -> bool {
        let moves = |&body: &BodyId| self.sim.properties(body).motion != Motion::Static;
        self.parts[part].body().filter(moves).is_some_and(|body| self.sim.is_asleep(body))
    }

    /// Wakes every body.
    pub fn wake_all(&mut self) {
        for body in self.parts.iter().filter_map(|(_, part)| part.led_body()) {
            self.sim.wake(body);
        }
    }

    /// The Solver that took a part in the last step, if it is dynamic and awake.
    pub fn solver_of(&self, part: Key) -> Option<crate::sim::Solver> {
        self.sim.solver_of(self.dynamic_body(part)?)
    }

    /// Wakes an Object and all that rests on it, also on those of its bodies that aren't dynamic.
    pub fn disturb(&mut self, object: Key) {
        for part in self.objects[object].parts() {
            if let Some(body) = self.parts[part].led_body() {
                self.sim.disturb(body);
            }
        }
    }

    /// Wakes every body of an Object.
    pub fn wake(&mut self, object: Key) {
        for part in self.objects[object].parts() {
            if let Some(body) = self.parts[part].led_body() {
                self.sim.wake(body);
            }
        }
    }
}
