//! Several parts as one rigid body.

use crate::sim::Twist;
use glam::{DMat3, DVec3};
use s2math::{MassProperties, Pose};
use s2utils::Codec;

/// No principal moment is less than this share of the largest, so that a thin rod has an inverse.
const LEAST_MOMENT_RATIO: f64 = 1e-6;
/// A body whose radius of gyration is under this, in length scales, is a point mass.
const POINT_RADIUS: f64 = 1e-6;
/// A point mass turns like a ball of this radius, in length scales: too small to change the period of a
/// pendulum that one would build, and large enough for `f32` to solve its joint.
const STAND_IN_RADIUS: f64 = 0.01;

/// The pose of a frame in the world, and the velocity of its origin in world axes.
#[derive(Clone, Copy, Debug, Default, Codec)]
pub struct PartState {
    /// Where it is.
    pub pose: Pose,
    /// How it moves.
    pub twist: Twist,
}

impl PartState {
    /// The state of a frame that is fixed in this one at `offset`.
    #[inline]
    pub fn carrying(&self, offset: &Pose) -> Self {
        let linear = self.twist.at(self.pose.rotation * offset.position);
        Self { pose: self.pose * *offset, twist: Twist { linear, ..self.twist } }
    }

    /// This state after `from` has become `to`, with the same pose and motion relative to it.
    pub fn following(&self, from: &Self, to: &Self) -> Self {
        let offset = from.pose.inverse_mul(&self.pose);
        let (before, mut after) = (from.carrying(&offset), to.carrying(&offset));
        let turn = to.pose.rotation * from.pose.rotation.conjugate();
        after.pose.rotation = after.pose.rotation.normalize();
        after.twist.linear += turn * (self.twist.linear - before.twist.linear);
        after.twist.angular += turn * (self.twist.angular - before.twist.angular);
        after
    }
}

/// One of the parts that a body stands for.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// Of the part's own frame.
    pub state: PartState,
    /// In the part's frame.
    pub mass: MassProperties,
}

impl Member {
    /// From its origin to its centre of mass, in world axes.
    pub fn arm(&self) -> DVec3 {
        self.state.pose.rotation * self.mass.center
    }

    /// Its centre of mass, in the world.
    pub fn center(&self) -> DVec3 {
        self.state.pose.position + self.arm()
    }

    /// Its linear momentum, and its angular momentum about its own centre of mass, in world axes.
    pub fn momentum(&self) -> (DVec3, DVec3) {
        let PartState { pose, twist } = self.state;
        let velocity = twist.at(self.arm());
        let spin = self.mass.inertia * (pose.rotation.conjugate() * twist.angular);
        (velocity * self.mass.mass, pose.rotation * spin)
    }
}

/// A body, ready to be simulated.
#[derive(Clone, Copy, Debug)]
pub struct Instance {
    /// The body's frame in that of its first member.
    pub frame: Pose,
    /// Of the body's origin, in world axes.
    pub twist: Twist,
    /// In kilograms.
    pub mass: f64,
    /// About the axes of the body's frame.
    pub moments: DVec3,
}

impl Instance {
    /// A body that forces don't move, in the frame of its first part.
    pub fn massless(twist: Twist) -> Self {
        Self { frame: Pose::IDENTITY, twist, mass: 0.0, moments: DVec3::ZERO }
    }

    /// The rigid body that has the members' mass and their linear and angular momentum:
    /// u = (JᵀMJ)⁻¹JᵀMv. It never has more kinetic energy than they do.
    pub fn lump(members: &[Member], length_scale: f64) -> Self {
        Self::with_moments(members, length_scale, |_, floored| floored)
    }

    /// The same with no inertia but the members' own, for a body that a joint's coordinates place.
    pub fn link(members: &[Member], length_scale: f64) -> Self {
        Self::with_moments(members, length_scale, |own, _| own.max(DVec3::ZERO))
    }

    /// `choose` is given the members' own moments, and those with a floor under them.
    fn with_moments(
        members: &[Member],
        length_scale: f64,
        choose: fn(DVec3, DVec3) -> DVec3,
    ) -> Self {
        let first = members[0].state;
        let local =
            |member: &Member| member.mass.transformed(&first.pose.inverse_mul(&member.state.pose));
        let total = members[1..].iter().map(local).fold(members[0].mass, |sum, next| sum + next);
        let axes = total.principal_axes();
        let divisors = floored(axes.moments, total.mass, length_scale);
        let moments = choose(axes.moments, divisors);
        let frame = Pose::new(total.center, axes.rotation);

        // Only motion relative to the first member is averaged. So a motion that is rigid already
        // is kept as it is, even about an axis that has no inertia.
        let mut twist = first.carrying(&frame).twist;
        if total.mass == 0.0 {
            return Self { frame, twist, mass: 0.0, moments };
        }
        let to_local = first.pose.rotation.conjugate();
        let mut angular_momentum = DVec3::ZERO;
        for member in &members[1..] {
            let (mass, state) = (local(member), member.state);
            let slip = state.twist.at(state.pose.rotation * member.mass.center)
                - first.twist.at(first.pose.rotation * mass.center);
            twist.linear += slip * (mass.mass / total.mass);
            angular_momentum += (mass.center - total.center).cross(to_local * slip) * mass.mass
                + mass.inertia * (to_local * (state.twist.angular - first.twist.angular));
        }
        let principal = DMat3::from_quat(axes.rotation);
        let spin = principal * (principal.transpose() * angular_momentum / divisors);
        twist.angular += first.pose.rotation * spin;
        Self { frame, twist, mass: total.mass, moments }
    }
}

fn floored(moments: DVec3, mass: f64, length_scale: f64) -> DVec3 {
    let (largest, mass) = (moments.max_element(), mass * length_scale * length_scale);
    if largest < mass * POINT_RADIUS * POINT_RADIUS {
        DVec3::splat(0.4 * mass * STAND_IN_RADIUS * STAND_IN_RADIUS)
    } else {
        moments.max(DVec3::splat(largest * LEAST_MOMENT_RATIO))
    }
}
