//! Reading a simulation.

use super::body::Body;
use super::pair::Pair;
use super::settings::TOUCH_RANGE;
use super::*;
use cold::BroadPhase;
use glam::DVec3;
use s2math::Pose;
use smallvec::SmallVec;

/// A point of a [`ContactReport`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointReport {
    /// In the world.
    pub position: DVec3,
    /// Negative in overlap, in metres.
    pub separation: f64,
    /// The mean over the last step, in newtons.
    pub normal_force: f64,
}

/// Where two colliders touch.
#[derive(Clone, Debug, PartialEq)]
pub struct ContactReport {
    /// A and B.
    pub owners: [Owner; 2],
    /// The triangle or child of each.
    pub pieces: [u32; 2],
    /// From A to B.
    pub normal: DVec3,
    /// On B: the mean over the last step, in newtons.
    pub force: DVec3,
    /// One to four.
    pub points: SmallVec<[PointReport; 4]>,
}

impl Simulation {
    /// All of a body but its state.
    #[inline]
    pub fn properties(&self, id: BodyId) -> &BodyProperties {
        &self.state.bodies[id.0].properties
    }

    /// Of a body's frame, in the world.
    #[inline]
    pub fn pose(&self, id: BodyId) -> Pose {
        self.state.bodies[id.0].pose
    }

    /// A body's velocity.
    #[inline]
    pub fn twist(&self, id: BodyId) -> Twist {
        self.state.bodies[id.0].twist
    }

    /// A dynamic body's mean acceleration over the last step.
    pub fn acceleration(&self, id: BodyId) -> Twist {
        Some(&self.state.bodies[id.0])
            .filter(|it| it.is_dynamic())
            .map_or(Twist::ZERO, |it| it.acceleration)
    }

    /// The pull of all point gravity at a body's centre, in m/s².
    pub fn point_gravity(&self, id: BodyId) -> DVec3 {
        self.fields().pull_at(self.pose(id).position, self.properties(id).owner, 0.0)
    }

    /// The acceleration that gravity and the forces given so far would give a body in its next step.
    pub fn free_acceleration(&self, id: BodyId) -> DVec3 {
        self.state.bodies[id.0].free_acceleration(self.settings())
            + self.point_gravity(id) * self.properties(id).gravity_scale
    }

    /// Whether a body is dynamic and asleep.
    pub fn is_asleep(&self, id: BodyId) -> bool {
        self.state.bodies[id.0].is_dynamic() && !self.state.bodies.is_awake(id.0)
    }

    /// The island of its host in which the last step solved a body that is awake.
    pub fn island(&self, id: BodyId) -> Option<u32> {
        let plan = self.state.plan.of(self.state.bodies.host(id.0));
        plan.island(id.0).filter(|_| self.state.bodies.is_awake(id.0))
    }

    /// The Solver that took a body in the last step, if it is awake.
    pub fn solver_of(&self, id: BodyId) -> Option<Solver> {
        self.island(id)?;
        let plan = self.state.plan.of(self.state.bodies.host(id.0));
        Some(if plan.is_iterated(id.0) { Solver::Iterative } else { Solver::Direct })
    }

    /// A collider.
    #[inline]
    pub fn collider(&self, id: ColliderId) -> &ColliderDef {
        &self.state.colliders[id.0].def
    }

    /// Of a collider, in the world.
    #[inline]
    pub fn collider_pose(&self, id: ColliderId) -> Pose {
        let collider = &self.state.colliders[id.0];
        collider.pose(&self.state.bodies[collider.body])
    }

    /// Starts loading what [`Self::collider_pose`] reads of its body.
    #[inline]
    pub(crate) fn prefetch_collider_pose(&self, id: ColliderId) {
        let bodies = &self.state.bodies;
        bodies.slab.prefetch(bodies.of_colliders[id.0 as usize], Body::BYTES_OF_POSE);
    }

    /// Boxes that hold the colliders of every role.
    #[inline]
    pub fn broad_phase(&self) -> &BroadPhase {
        &self.state.broad_phase
    }

    /// A joint.
    pub fn joint(&self, id: JointId) -> &JointDef {
        &self.state.joints[id.0].def
    }

    /// One of a joint's coordinates.
    pub fn joint_coordinate(&self, id: JointId, coordinate: usize) -> CoordinateState {
        self.state.joints[id.0].read(coordinate, &self.state.bodies)
    }

    /// A joint's force on B, and its torque about B's frame: means over the last step, in world axes.
    pub fn joint_load(&self, id: JointId) -> (DVec3, DVec3) {
        self.state.joints[id.0].load
    }

    /// A joint's locks and coordinates, for the bodies as they are now.
    pub fn joint_rows(&self, id: JointId) -> Rows {
        let joint = &self.state.joints[id.0];
        joint.rows(joint.def.law.coordinates().len(), &self.state.bodies)
    }

    /// What a joint's [`Relation`] remembers.
    pub fn joint_memory(&self, id: JointId) -> &[f64] {
        self.state.joints[id.0].related.as_ref().map_or(&[], |related| &related.memory)
    }

    /// The effort along one lock of a joint's [`Relation`], as a mean over the last step.
    pub fn joint_lock_effort(&self, id: JointId, lock: usize) -> f64 {
        self.state.joints[id.0]
            .related
            .as_ref()
            .map_or(0.0, |related| related.mean_lock_forces[lock])
    }

    /// What [`seed_joint`](Self::seed_joint) takes.
    pub fn joint_forces(&self, id: JointId) -> JointForces {
        let joint = &self.state.joints[id.0];
        let mean_locks = joint.related.as_ref().map(|it| it.mean_lock_forces).unwrap_or_default();
        JointForces {
            locks: joint.lock_forces,
            mean_locks,
            load: joint.load,
            memory: joint.memory.clone(),
        }
    }

    /// Where a collider touches others, as of the last step.
    pub fn contacts_of(&self, id: ColliderId) -> impl Iterator<Item = ContactReport> {
        self.state.pairs.of(id.0).flat_map(|pair| self.reports(pair))
    }

    /// Where any colliders touch, as of the last step.
    pub fn contacts(&self) -> impl Iterator<Item = ContactReport> {
        self.state.pairs.slab.iter().flat_map(|(_, pair)| self.reports(pair))
    }

    fn reports(&self, pair: &Pair) -> impl Iterator<Item = ContactReport> {
        let State { bodies, colliders, links, contacts, .. } = &self.state;
        let all = links.chain(pair.first_link).map(|link| &contacts[links[link].item]);
        let gap = TOUCH_RANGE[0] * self.settings().length_scale;
        all.filter(move |contact| contact.touches(gap)).map(|contact| {
            let centre = contact.centre(pair.bodies.map(|body| &bodies[body]));
            let points = contact.points().iter();
            ContactReport {
                owners: pair.colliders.map(|collider| colliders[collider].def.owner),
                pieces: contact.pieces,
                normal: contact.normal,
                force: contact.mean_wrench().0,
                points: points
                    .map(|point| PointReport {
                        position: centre + contact.offset(point),
                        separation: point.separation - f64::from(contact.allowance),
                        normal_force: point.mean_force,
                    })
                    .collect(),
            }
        })
    }

    /// Whether edits have made events for the next step.
    pub fn has_pending_events(&self) -> bool {
        !self.state.events.pending.is_empty()
    }

    /// What happened in the last step, and in the edits before it.
    pub fn events(&self) -> &[Event] {
        &self.state.events.published
    }

    /// The bodies that the last step moved, with their Objects. Some may have been removed since.
    pub fn moved(&self) -> &[(BodyId, s2utils::Key)] {
        &self.state.movers.moved
    }

    /// The bodies that diverged in the last step, and are left at rest at their last good pose.
    pub fn faults(&self) -> &[BodyId] {
        &self.state.movers.faults
    }

    /// The links that crossed a wall in the last step and hang from a base that is held, with how
    /// far each must go back. Only their joints' coordinates can take them there.
    pub fn strays(&self) -> &[(BodyId, DVec3)] {
        &self.state.movers.strays
    }

    /// A digest of the time, and of every body's pose, velocity and sleep.
    pub fn state_hash(&self) -> u64 {
        let mut hash = 0u64;
        let mut mix = |bits: u64| {
            hash = (hash ^ bits).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            hash ^= hash >> 29;
        };
        mix(self.time().to_bits());
        for (id, body) in self.state.bodies.slab.iter() {
            mix((body.host.index() as u64) << 33
                | u64::from(id) << 1
                | u64::from(self.state.bodies.is_awake(id)));
            let vectors = [body.pose.position, body.twist.linear, body.twist.angular];
            let numbers =
                vectors.iter().flat_map(DVec3::to_array).chain(body.pose.rotation.to_array());
            numbers.for_each(|number| mix(number.to_bits()));
        }
        for &body in self.state.softs.keys() {
            let def = &self.state.colliders[self.state.bodies[body].colliders[0]].def;
            let velocities = def.flesh.iter().flat_map(|flesh| &flesh.velocities);
            let vectors = crate::soft::Flesh::places(&def.geometry).iter().chain(velocities);
            vectors.flat_map(DVec3::to_array).for_each(|number| mix(number.to_bits()));
        }
        hash
    }
}
