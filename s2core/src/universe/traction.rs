//! How one rigid body would move on wheels that turned.
//!
//! Wheels that don't slip sideways leave it one motion over the ground: forwards, along the circle
//! that their axles aim at. The wheels' motors and brakes set its speed on that circle, and the
//! ground gives whatever force that takes, as far as its grip allows.

use crate::sim::{Drive, Twist};
use glam::DVec3;
use s2math::rotation;
use s2utils::Codec;

/// Enough to bring the speed down to rounding.
const HALVINGS: usize = 48;

/// A wheel in one step, in world axes.
#[derive(Clone, Copy, Debug, Default, Codec)]
pub(super) struct Tyre {
    /// From the body's centre of mass to the hub.
    pub(super) arm: DVec3,
    pub(super) axle: DVec3,
    /// False for a caster, which goes wherever the others lead.
    pub(super) leads: bool,
    pub(super) radius: f64,
    /// About the axle.
    pub(super) inertia: f64,
    pub(super) armature: f64,
    /// On its spin. Their stiffness counts for nothing.
    pub(super) drives: [Option<Drive>; 3],
    /// Scratch: its rate of spin per unit of the body's speed.
    gearing: f64,
}

impl Tyre {
    /// Its rate of spin if its hub has this velocity over ground that faces `up`.
    pub(super) fn rolling_rate(&self, velocity: DVec3, up: DVec3) -> f64 {
        velocity.dot(self.axle.cross(up).normalize_or_zero()) / self.radius
    }

    fn torque(&self, rate: f64) -> f64 {
        let each = |drive: &Drive| {
            let lag = drive.velocity - rate;
            let pull = if lag == 0.0 { 0.0 } else { drive.damping * lag };
            (drive.feed_forward + pull).max(-drive.cap).min(drive.cap)
        };
        self.drives.iter().flatten().map(|drive| each(drive).clamp(-1e30, 1e30)).sum()
    }
}

/// What the ground does for all the wheels together.
#[derive(Clone, Copy, Debug, Codec)]
pub(super) struct Ground {
    /// Its normal.
    pub(super) up: DVec3,
    /// The most force of friction.
    pub(super) grip: f64,
    /// The force of rolling resistance.
    pub(super) drag: f64,
}

/// The body, in one step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chassis {
    pub(super) mass: f64,
    /// About the ground's normal.
    pub(super) inertia: f64,
    /// Relative to the ground.
    pub(super) twist: Twist,
    pub(super) gravity: DVec3,
}

/// The velocity, and the rate of turn about `up`, that go with a unit of forward speed. It is a
/// least-squares fit, as wheels that share a steering angle have no common centre.
fn path(tyres: &[Tyre], up: DVec3) -> (DVec3, f64) {
    let axle = tyres.iter().find(|tyre| tyre.leads).unwrap_or(&tyres[0]).axle;
    let forward = axle.cross(up).normalize_or_zero();
    let side = up.cross(forward);
    let [mut slides, mut both, mut turns, mut slide_miss, mut turn_miss] = [0.0; 5];
    for Tyre { axle, arm, .. } in tyres.iter().filter(|tyre| tyre.leads) {
        let (slide, turn, miss) = (axle.dot(side), axle.dot(up.cross(*arm)), axle.dot(forward));
        (slides, both, turns) = (slides + slide * slide, both + slide * turn, turns + turn * turn);
        (slide_miss, turn_miss) = (slide_miss + slide * miss, turn_miss + turn * miss);
    }
    let determinant = slides * turns - both * both;
    // Wheels on one line don't say where on it the centre is.
    if determinant <= 1e-9 * slides * turns {
        return (forward, 0.0);
    }
    let sideways = (both * turn_miss - turns * slide_miss) / determinant;
    (forward + side * sideways, (both * slide_miss - slides * turn_miss) / determinant)
}

/// The ground's force through a step, at the centre of mass, and its torque about its normal.
pub(super) fn traction(
    tyres: &mut [Tyre],
    Chassis { mass, inertia, twist, gravity }: Chassis,
    Ground { up, grip, drag }: Ground,
    step: f64,
) -> (DVec3, f64) {
    let ((way, curvature), yaw) = (path(tyres, up), twist.angular.dot(up));
    let (share, mut spinning, mut most, mut lever) = (grip / tyres.len() as f64, 0.0, drag, 0.0);
    for tyre in tyres.iter_mut() {
        tyre.gearing = tyre.rolling_rate(way + up.cross(tyre.arm) * curvature, up);
        spinning += (tyre.inertia + tyre.armature) * tyre.gearing * tyre.gearing;
        most += share * tyre.radius * tyre.gearing.abs();
        lever += share * up.cross(tyre.arm).length();
    }
    let moving = (mass * way.length_squared() + inertia * curvature * curvature).max(mass);
    let speed = (mass * way.dot(twist.linear) + inertia * curvature * yaw) / moving;
    let ease = step / (moving + spinning);
    let coasting = speed + ease * mass * way.dot(gravity);

    // The efforts at the step's end fall as the speed there rises, so halving finds that speed.
    let effort = |speed: f64| {
        let each = |tyre: &Tyre| {
            // What spins the wheel up or down doesn't pass through the ground.
            let most = share * tyre.radius * (1.0 + spinning / moving);
            tyre.gearing * tyre.torque(tyre.gearing * speed).max(-most).min(most)
        };
        tyres.iter().map(each).sum::<f64>() - drag.copysign(speed)
    };
    let reach = step * most / moving;
    let mut bounds = [coasting - reach, coasting + reach];
    for _ in 0..HALVINGS {
        let middle = bounds[0].midpoint(bounds[1]);
        bounds[usize::from(middle > coasting + ease * effort(middle))] = middle;
    }
    let speed = bounds[0].midpoint(bounds[1]);

    let wanted = rotation::about(up, curvature * speed * step) * way * speed;
    let force = ((wanted - twist.linear) / step - gravity).reject_from_normalized(up) * mass;
    let torque = inertia * (curvature * speed - yaw) / step;
    (force.clamp_length_max(grip), torque.max(-lever).min(lever))
}
