//! One-way contacts and joints.
//!
//! A *driver* is a foreign body that a System can't move: a kinematic one, one of a disabled System,
//! or one that the policy says so of. For one step it is made kinematic and put at that System's
//! time, and its pairs and joints with the System's bodies leave the border. Then all is put back.

use super::body::Body;
use super::border::Meeting;
use super::link::NONE;
use super::pair::Purpose;
use super::{Motion, Simulation, SystemId, Twist};
use s2utils::{CloneInPlace, IdSet};

/// What is attached to the System that is stepping.
#[derive(CloneInPlace, Debug, Default)]
pub(super) struct Drivers {
    ids: IdSet,
    /// In step with `ids`: each as it was, less its colliders and joints, and its horizon.
    originals: Vec<(Body, f64)>,
    pairs: Vec<u32>,
    joints: IdSet,
    /// The System's own bodies that a driver may move.
    followers: Vec<u32>,
}

impl Simulation {
    pub(super) fn attach_drivers(&mut self, system: SystemId) {
        self.pair_up(system);
        let mut drivers = std::mem::take(&mut self.scratch.drivers);
        self.list_driven_pairs(system, &mut drivers);
        self.list_driven_joints(system, &mut drivers);
        for follower in drivers.followers.drain(..) {
            if !self.state.bodies.is_awake(follower) {
                self.state.network().wake(follower);
            }
        }
        for &driver in drivers.ids.ids() {
            let horizon = self.state.bodies.horizons[driver as usize].get();
            drivers.originals.push((self.state.bodies[driver].bare_copy(), horizon));
            self.pose_driver(driver, system);
        }
        drivers.pairs.iter().for_each(|&pair| self.state.network().seat_pair(pair, system));
        drivers.joints.ids().iter().for_each(|&joint| self.seat_driven_joint(joint, system));
        self.scratch.drivers = drivers;
    }

    fn is_under_way(&self, body: u32) -> bool {
        self.state.bodies.is_awake(body) && self.is_enabled(self.state.bodies[body].host)
    }

    /// With them go the sensors' pairs, which need no driver.
    fn list_driven_pairs(&mut self, system: SystemId, drivers: &mut Drivers) {
        for place in 0..self.border_pairs().len() {
            let id = self.border_pairs()[place];
            let (pair, awake) = (&self.state.pairs[id], self.state.bodies.awake.of(system));
            if matches!(pair.purpose, Purpose::Sensor { .. }) {
                drivers
                    .pairs
                    .extend(pair.bodies.iter().any(|&body| awake.contains(body)).then_some(id));
            } else if let Some((own, other, Meeting::Follow)) = self.meeting_at(id, system)
                && (awake.contains(own) || self.is_under_way(other))
                && self.is_due(place)
            {
                drivers.ids.insert(other);
                drivers.followers.push(own);
                drivers.pairs.push(id);
            }
        }
    }

    fn list_driven_joints(&self, system: SystemId, drivers: &mut Drivers) {
        for joint in self.border_joints() {
            let ends = || self.moving_ends(joint);
            let Some(own) = ends().find(|&body| self.is_dynamic_in(body, system)) else { continue };
            let foreign = || ends().filter(|&body| self.state.bodies[body].host != system);
            if foreign().all(|other| self.meeting(own, other, Some(joint)) == Some(Meeting::Follow))
                && ends().any(|body| self.is_under_way(body))
            {
                foreign().for_each(|other| _ = drivers.ids.insert(other));
                drivers.followers.push(own);
                drivers.joints.insert(joint);
            }
        }
    }

    fn pose_driver(&mut self, id: u32, system: SystemId) {
        let (host, is_under_way) = (self.state.bodies[id].host, self.is_under_way(id));
        let (lead, its_step) = (self.lead(system, host), self.system_settings(host).time_step);
        let settings = &self.systems.of(system).settings;
        let body = &mut self.state.bodies[id];
        if !is_under_way {
            body.twist = Twist::ZERO;
        } else if lead < 0.0 && !body.is_dynamic() && body.twist == Twist::ZERO {
            // It has stopped at its target, and this step is to see it get there.
            body.twist = Twist::ZERO.add_scaled(body.acceleration, -its_step);
        }
        (body.properties.motion, body.applied) = (Motion::Kinematic, Twist::ZERO);
        body.bounded_until = f64::INFINITY;
        body.foresee(settings);
        if body.twist != Twist::ZERO {
            body.pose = body.twist.advance(body.pose, lead);
            self.state.bodies.awake.of_mut(system).insert(id);
            self.state.links.note_change_in(system);
        }
    }

    fn seat_driven_joint(&mut self, joint: u32, system: SystemId) {
        // The links of a joint of many bodies must start from one that is dynamic now.
        if self.state.links[self.state.joints[joint].link].next != NONE {
            self.unlink_joint(joint);
            self.link_joint(joint);
        }
        let first = self.state.joints[joint].link;
        self.state.network().seat_chain(first, system);
    }

    pub(super) fn detach_drivers(&mut self, system: SystemId) {
        let mut drivers = std::mem::take(&mut self.scratch.drivers);
        for (&id, (original, horizon)) in drivers.ids.ids().iter().zip(drivers.originals.drain(..))
        {
            self.state.bodies[id].restore(original);
            self.state.bodies.horizons[id as usize].set(horizon);
            self.state.bodies.awake.of_mut(system).remove(id);
            self.state.links.note_change_in(system);
        }
        for pair in drivers.pairs.drain(..) {
            if self.state.pairs.slab.contains(pair) {
                // A step of several slices may have given its id to a pair that is not at the border.
                let home = self.state.bodies.common_host(self.state.pairs[pair].bodies);
                self.state.network().seat_pair(pair, home);
            }
        }
        drivers
            .joints
            .ids()
            .iter()
            .for_each(|&joint| self.seat_driven_joint(joint, SystemId::BORDER));
        drivers.ids.clear();
        drivers.joints.clear();
        self.scratch.drivers = drivers;
    }
}
