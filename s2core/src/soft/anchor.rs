//! The bodies on which Constraints end, in a step.
//!
//! In each substep an anchor is sent where its patch is about to go. What its joints then do to it
//! is handed to the patch's vertices.

use super::Patch;
use crate::sim::Twist;
use crate::sim::body::Body;
use crate::solver::Host;
use glam::DVec3;
use s2math::Pose;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(super) struct Anchor {
    pub body: u32,
    pub member: usize,
    pub patch: Arc<Patch>,
    slot: usize,
    /// At the step's start, relative to the island's origin.
    start: DVec3,
    /// Of the patch's mass that it has; less than 1 where patches share a vertex.
    share: f64,
    /// The velocity that it was last seen or left with.
    velocity: Twist,
    /// What the island has added to that in this substep.
    effect: Twist,
}

impl Anchor {
    pub fn new(
        (id, body): (u32, &Body),
        slot: usize,
        (member, mass): (usize, f64),
        patch: Arc<Patch>,
        origin: DVec3,
    ) -> Self {
        let (start, share) =
            (body.pose.position - origin, body.properties.mass / (patch.share * mass));
        Self {
            body: id,
            member,
            patch,
            slot,
            start,
            share,
            velocity: body.twist,
            effect: Twist::ZERO,
        }
    }

    /// Gives it the velocity that takes it to its patch's pose among these places. The host's kick
    /// has repeated this island's effect, which is taken back, and the joints', which they will take back.
    pub fn lead(&mut self, host: &mut dyn Host, places: &[DVec3], substep: f64) {
        let (moved, rotation) = host.placement(self.slot);
        let way = Twist::between(
            Pose::new(self.start + moved.linear, rotation),
            self.patch.pose_near(places, rotation),
        );
        let unkicked = host.velocity(self.slot).add_scaled(std::mem::take(&mut self.effect), -1.0);
        self.change(host, unkicked, Twist::ZERO.add_scaled(way, substep.recip()));
    }

    /// Gives it the velocity of its patch.
    pub fn follow(&mut self, host: &mut dyn Host, places: &[DVec3], velocities: &[DVec3]) {
        self.velocity = host.velocity(self.slot);
        self.change(host, self.velocity, self.patch.twist(places, velocities));
    }

    fn change(&mut self, host: &mut dyn Host, base: Twist, velocity: Twist) {
        let change = velocity.add_scaled(std::mem::replace(&mut self.velocity, velocity), -1.0);
        self.effect = self.effect.add_scaled(change, 1.0);
        host.set_velocity(self.slot, base.add_scaled(change, 1.0));
    }

    /// Calls `visit` with each vertex, and what the joints have since done to its velocity.
    pub fn hand_over(
        &mut self,
        host: &dyn Host,
        places: &[DVec3],
        visit: impl FnMut(usize, DVec3),
    ) {
        let (velocity, (_, rotation)) = (host.velocity(self.slot), host.placement(self.slot));
        let change = velocity.add_scaled(std::mem::replace(&mut self.velocity, velocity), -1.0);
        let angular = rotation * (rotation.conjugate() * change.angular * self.patch.moments);
        self.patch.spread(
            places,
            Twist::ZERO.add_scaled(Twist { angular, ..change }, self.share),
            visit,
        );
    }

    /// Gives the patch its form at rest, so that a Connector on a cloth stays on its threads.
    pub fn stiffen(&self, host: &dyn Host, places: &mut [DVec3], inverse_masses: &[f64]) {
        let pose = self.patch.pose_near(places, host.placement(self.slot).1);
        for &(id, _, rest) in
            self.patch.vertices.iter().filter(|it| inverse_masses[it.0 as usize] > 0.0)
        {
            places[id as usize] = pose.transform_point(rest);
        }
    }
}
