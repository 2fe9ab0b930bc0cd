//! The rigid bodies that an island's cloths and solids may touch.

use crate::sim::Twist;
use crate::sim::body::Body;
use crate::solver::Host;
use glam::{DMat3, DQuat, DVec3};
use s2math::Pose;

/// A rigid body. Its motion is taken as linear in its displacement since the step's start.
#[derive(Clone, Debug)]
pub(super) struct Obstacle {
    pub body: u32,
    /// In the host's bundle, if it is dynamic.
    pub slot: Option<usize>,
    /// At the step's start, with the position relative to the island's origin.
    pub pose: Pose,
    pub velocity: Twist,
    /// Now, and its displacements now and at the substep's end.
    pub rotation: DQuat,
    pub moved: Twist,
    pub reached: Twist,
    /// Its displacement and velocity at the last search.
    pub searched: [Twist; 2],
    pub turn_radius: f64,
    thickness: f64,
    /// What this island has added to its velocity in this substep.
    pub effect: Twist,
    /// Whether it has contacts or joints of its own.
    pub is_linked: bool,
    /// How many touches pushed it in the last substep, and how many have in this one.
    pub pushes: [f64; 2],
    /// The impulses on it in this step, and their moments, in kg·m and kg·m².
    pushed: Twist,
    inverse_mass: DVec3,
    inverse_inertia: DMat3,
}

impl Obstacle {
    pub fn new(id: u32, body: &Body, slot: Option<usize>, origin: DVec3) -> Self {
        Self {
            body: id,
            slot,
            pose: Pose::new(body.pose.position - origin, body.pose.rotation),
            velocity: body.twist,
            rotation: body.pose.rotation,
            moved: Twist::ZERO,
            reached: Twist::ZERO,
            searched: [Twist::ZERO; 2],
            turn_radius: body.turn_radius,
            thickness: body.thickness,
            effect: Twist::ZERO,
            is_linked: !body.joints.is_empty(),
            pushes: [0.0; 2],
            pushed: Twist::ZERO,
            inverse_mass: slot.map_or(DVec3::ZERO, |_| body.inverse_mass()),
            inverse_inertia: slot.map_or(DMat3::ZERO, |_| body.inverse_inertia()),
        }
    }

    /// The host's kick repeats what was done to it in the last substep, which is taken back here.
    pub fn begin_substep(&mut self, host: &dyn Host, time: f64, substep: f64) {
        match self.slot {
            Some(slot) => {
                self.velocity = host.velocity(slot).add_scaled(self.effect, -1.0);
                (self.moved, self.rotation) = host.placement(slot);
            }
            None if self.velocity == Twist::ZERO => {}
            None => {
                self.moved = Twist::ZERO.add_scaled(self.velocity, time);
                self.rotation = self.velocity.advance(self.pose, time).rotation;
            }
        }
        self.reached = self.moved.add_scaled(self.velocity, substep);
        self.pushes = [self.pushes[1], 0.0];
    }

    pub fn end_substep(&mut self, host: &mut dyn Host, substep: f64) {
        if let Some(slot) = self.slot {
            let free = self.moved.add_scaled(self.velocity, substep);
            self.effect =
                Twist::ZERO.add_scaled(self.reached.add_scaled(free, -1.0), substep.recip());
            self.velocity = self.velocity.add_scaled(self.effect, 1.0);
            host.set_velocity(slot, self.velocity);
        }
    }

    /// Now, or at the substep's end.
    pub fn pose_at(&self, is_end: bool) -> Pose {
        let pose = Pose::new(self.pose.position + self.moved.linear, self.rotation);
        let ahead = self.reached.add_scaled(self.moved, -1.0);
        if is_end && ahead != Twist::ZERO { ahead.advance(pose, 1.0) } else { pose }
    }

    /// How far a point is to be thought to give along a direction, for a unit impulse.
    ///
    /// What a linked body's links will answer with is known a substep late. If a touch took all of
    /// its error out of such a body, the two would swing against each other; so they share half.
    #[inline]
    pub fn give(&self, arm: DVec3, direction: DVec3) -> f64 {
        let lever = arm.cross(direction);
        let own =
            direction.dot(self.inverse_mass * direction) + lever.dot(self.inverse_inertia * lever);
        if self.is_linked { own * 2.0 * self.pushes[0].max(1.0) } else { own }
    }

    /// How far it may move in a substep, in metres. A linked body takes several to stop, and its
    /// middle must not get through a surface meanwhile.
    pub fn stride(&self) -> f64 {
        const SHARE: f64 = 0.08;
        let gives = self.is_linked && self.slot.is_some() && self.thickness > 0.0;
        if gives { SHARE * self.thickness } else { f64::INFINITY }
    }

    /// The impulse is in kg·m.
    #[inline]
    pub fn push(&mut self, arm: DVec3, impulse: DVec3) {
        let moment = arm.cross(impulse);
        self.reached.linear += self.inverse_mass * impulse;
        self.reached.angular += self.inverse_inertia * moment;
        self.pushed = self.pushed.add_scaled(Twist { linear: impulse, angular: moment }, 1.0);
        self.pushes[1] += 1.0;
    }

    /// The impulses since an earlier copy of it, times the move that they made.
    pub fn work_since(&self, before: &Self) -> f64 {
        let Twist { linear, angular } = self.pushed.add_scaled(before.pushed, -1.0);
        linear.dot(self.inverse_mass * linear) + angular.dot(self.inverse_inertia * angular)
    }

    /// Multiplies those impulses.
    pub fn scale_since(&mut self, before: &Self, scale: f64) {
        self.reached =
            before.reached.add_scaled(self.reached.add_scaled(before.reached, -1.0), scale);
        self.pushes = before.pushes;
    }
}
