//! Adding, changing and removing bodies.

use super::body::{Body, Horizon};
use super::{BodyId, BodyProperties, ColliderId, JointId, Motion, Simulation, Twist};
use crate::step::bounds;
use glam::DVec3;
use s2math::Pose;

impl Simulation {
    /// Adds a body, with no collider yet.
    pub fn add_body(&mut self, properties: BodyProperties, pose: Pose, twist: Twist) -> BodyId {
        let bodies = &mut self.state.bodies;
        let id = bodies.slab.insert(Body::new(properties, pose));
        bodies.horizons.resize_with(bodies.slab.id_limit(), Horizon::default);
        self.wake(BodyId(id));
        self.set_twist(BodyId(id), twist);
        BodyId(id)
    }

    /// Removes a body, with its colliders and joints.
    pub fn remove_body(&mut self, BodyId(id): BodyId) {
        while let Some(&collider) = self.state.bodies[id].colliders.last() {
            self.remove_collider(ColliderId(collider));
        }
        while let Some(&link) = self.state.bodies[id].joints.last() {
            self.remove_joint(JointId(self.state.links[link].item));
        }
        self.state.network().rest(id);
        self.state.bodies.slab.remove(id);
        self.state.plan.each_mut().for_each(|plan| plan.forget(id));
        self.visitors.remove(id);
        self.loans.remove(id);
        for (_, anchor) in self.state.softs.remove(&id).unwrap_or_default().anchors {
            self.remove_body(BodyId(anchor));
        }
    }

    /// Changes anything of a body but its state.
    pub fn set_properties(&mut self, BodyId(id): BodyId, properties: BodyProperties) {
        self.state.network().disturb(id);
        let (old, twist) = (self.state.bodies[id].properties, self.state.bodies[id].twist);
        if old.motion != properties.motion {
            self.change_motion(id, properties);
        }
        let body = &mut self.state.bodies[id];
        body.properties = properties;
        if body.applied != Twist::ZERO && old.mass != properties.mass {
            body.applied = Twist::ZERO.add_scaled(body.applied, old.mass / properties.mass);
        }
        (body.twist, body.applied) = (body.allowed(twist), body.allowed(body.applied));
        self.state.links.note_change_in(self.state.bodies[id].host);
        let pairing = |it: BodyProperties| (it.motion, it.owner, it.self_collision);
        if pairing(old) != pairing(properties) {
            self.pair_again(id);
        }
        self.state.network().disturb(id);
        self.refit(id);
        self.fit_anchors(id);
    }

    /// A link's colour depends on which of its bodies are dynamic, so each is made again.
    fn change_motion(&mut self, id: u32, properties: BodyProperties) {
        let (mut network, _, contacts, _) = self.state.network_and_contacts();
        network.for_each_pair(id, |network, pair| network.truncate_contacts(pair, 0, contacts));
        network.rest(id);
        let body = &mut self.state.bodies[id];
        (body.properties, body.has_target) = (properties, false);
        let mut joints: Vec<u32> =
            body.joints.iter().map(|&link| self.state.links[link].item).collect();
        joints.sort_unstable();
        joints.dedup();
        joints.iter().for_each(|&joint| self.unlink_joint(joint));
        joints.iter().for_each(|&joint| self.link_joint(joint));
        self.reseat(id);
    }

    /// Moves a body at once.
    pub fn set_pose(&mut self, BodyId(id): BodyId, pose: Pose) {
        self.state.bodies[id].pose = pose;
        if let Some(loan) = self.loans.get_mut(id) {
            loan.pose = pose;
        }
        self.fit_anchors(id);
        self.state.network().disturb(id);
        self.refit(id);
    }

    /// Sets a body's velocity, as far as its motion and locks allow.
    pub fn set_twist(&mut self, BodyId(id): BodyId, twist: Twist) {
        let body = &mut self.state.bodies[id];
        let twist = body.allowed(twist);
        if let Some(loan) = self.loans.get_mut(id).filter(|_| twist.is_sane()) {
            loan.twist = loan.twist.add_scaled(twist.add_scaled(body.twist, -1.0), 1.0);
        }
        // Setting zero again and again must not keep a sleeper awake.
        if body.is_dynamic() || twist != Twist::ZERO {
            body.diverged |= !twist.is_sane();
            body.twist = if body.diverged { Twist::ZERO } else { twist };
            if body.diverged || twist != Twist::ZERO {
                self.state.network().wake(id);
            }
        } else {
            body.twist = twist;
        }
        self.state.bodies[id].has_target = false;
        self.refit(id);
        self.fit_anchors(id);
    }

    /// Gives a kinematic body, for its next step, the velocity that takes it to a pose in so many.
    pub fn set_target(&mut self, id: BodyId, target: Pose, steps: u64) {
        let body = &self.state.bodies[id.0];
        if body.properties.motion != Motion::Kinematic {
            return;
        }
        let mut way = Twist::between(body.pose, target);
        // A target that only rounding sets apart is no reason to stay awake.
        if way.angular.length() <= 8.0 * f64::EPSILON {
            way.angular = DVec3::ZERO;
        }
        let time = steps as f64 * self.settings_of(id.0).time_step;
        self.set_twist(id, Twist::ZERO.add_scaled(way, time.recip()));
        self.state.bodies[id.0].has_target = true;
    }

    /// Adds a force at the centre of mass, and a torque, for the next step alone.
    pub fn apply_force(&mut self, id: BodyId, force: DVec3, torque: DVec3) {
        if self.state.bodies[id.0].response(force, torque) != Twist::ZERO {
            self.state.network().wake(id.0);
            self.apply_field_force(id, force, torque);
        }
    }

    /// The same for a body that is awake, which it doesn't keep from falling asleep.
    pub fn apply_field_force(&mut self, BodyId(id): BodyId, force: DVec3, torque: DVec3) {
        let body = &mut self.state.bodies[id];
        let added = body.response(force, torque);
        if added == Twist::ZERO {
            return;
        }
        // A force that would blow the body up is dropped here, before it can reach a neighbour.
        let applied = body.applied.add_scaled(added, 1.0);
        if body.twist.add_scaled(applied, self.systems.of(body.host).settings.time_step).is_sane() {
            body.applied = applied;
        } else {
            body.diverged = true;
        }
        self.refit(id);
    }

    /// Changes a body's momentum, and its angular momentum about its centre of mass, at once.
    pub fn apply_impulse(&mut self, id: BodyId, linear: DVec3, angular: DVec3) {
        let body = &self.state.bodies[id.0];
        if body.is_dynamic() {
            self.set_twist(id, body.twist.add_scaled(body.response(linear, angular), 1.0));
        }
    }

    /// Has `Auto` solve a body's island directly for a time, in seconds, if it is small.
    pub fn keep_exact(&mut self, BodyId(id): BodyId, time: f64) {
        self.state.bodies[id].exact_steps =
            (time / self.settings_of(id).sliced().time_step).ceil() as u16;
        self.state.links.note_change();
    }

    /// Wakes a dynamic body and its island.
    pub fn wake(&mut self, BodyId(id): BodyId) {
        if self.state.bodies[id].is_dynamic() {
            self.state.network().wake(id);
        }
    }

    /// Wakes a body of any motion, and all that is near it or joined to it.
    pub fn disturb(&mut self, BodyId(id): BodyId) {
        self.state.network().disturb(id);
    }

    /// Brings a body's prediction and boxes up to date.
    pub(super) fn refit(&mut self, id: u32) {
        let (settings, state) =
            (&self.systems.of(self.state.bodies.host(id)).settings, &mut self.state);
        bounds::refit(id, &mut state.bodies, &state.colliders, &mut state.broad_phase, settings);
    }
}
