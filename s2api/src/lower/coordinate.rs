//! The settings of joint coordinates.

use crate::describe::{Change, JointSettings};
use crate::limits::{MAX_LENGTH, MAX_MAGNITUDE, MAX_SPEED};
use crate::{Coordinate, JointKind, Motor, Result, check};
use glam::{DQuat, DVec3};
use s2core::sim::{Axis, Drive, Law};
use s2core::universe::JointSpec;
use smallvec::{SmallVec, smallvec};

/// The settings of each coordinate of one joint.
pub(crate) type Coordinates = SmallVec<[Coordinate; 4]>;

impl Motor {
    pub(crate) fn lower(self) -> Result<Drive> {
        Ok(Drive {
            stiffness: check::amount("the stiffness", self.stiffness)?,
            damping: check::bound("the damping", self.damping)?,
            position: check::signed("the target position", self.position, MAX_LENGTH)?,
            velocity: check::signed("the target velocity", self.velocity, MAX_SPEED)?,
            feed_forward: check::signed("the effort", self.feed_forward, MAX_MAGNITUDE)?,
            cap: check::bound("the cap", self.cap)?,
        })
    }

    pub(crate) fn lift(drive: Drive) -> Self {
        let Drive { position, velocity, stiffness, damping, feed_forward, cap } = drive;
        Self { position, velocity, stiffness, damping, feed_forward, cap }
    }
}

impl Coordinate {
    pub(crate) fn lower(&self, kind: JointKind, index: usize) -> Result<Axis> {
        let spring = Motor::servo(
            check::signed("the rest position", self.rest, MAX_LENGTH)?,
            check::amount("the spring's stiffness", self.spring)?,
            check::amount("the damper's damping", self.damper)?,
        );
        let is_sprung = spring != Motor::servo(0.0, 0.0, 0.0);

        let name = kind.coordinates()[index].name;
        let least = if is_magnitude(name) { 0.0 } else { -MAX_LENGTH };
        if self.armature > 0.0 && name == "swing" {
            return Err(kind.refuses("armature on `swing`, which is no degree of freedom"));
        }
        Ok(Axis {
            limits: self.limits.map(|range| limits(range, least)).transpose()?,
            spring: is_sprung.then(|| spring.lower()).transpose()?,
            motor: self.motor.map(Motor::lower).transpose()?,
            friction: check::amount("the friction", self.friction)?,
            armature: check::amount("the armature", self.armature)?,
            muscle: None,
            prescription: None,
        })
    }

    pub(crate) fn lift(axis: &Axis) -> Self {
        let spring = axis.spring.map_or(Motor::effort(0.0), Motor::lift);
        Self {
            limits: axis.limits,
            spring: spring.stiffness,
            damper: spring.damping,
            rest: spring.position,
            motor: axis.motor.map(Motor::lift),
            friction: axis.friction,
            armature: axis.armature,
        }
    }
}

/// Neither a distance nor the angle between two axes can be negative.
pub(super) fn is_magnitude(coordinate: &str) -> bool {
    matches!(coordinate, "distance" | "length" | "swing")
}

/// Whether it is one of the angles that a free rotation is told in.
pub(super) fn is_of_ball(coordinate: &str) -> bool {
    coordinate == "twist" || coordinate.starts_with("swing")
}

fn limits([min, max]: [f64; 2], least: f64) -> Result<[f64; 2]> {
    if max != f64::INFINITY {
        check::range("the upper limit", max, least, MAX_LENGTH)?;
    }
    if min != f64::NEG_INFINITY {
        check::range("the lower limit", min, -MAX_LENGTH, max.min(MAX_LENGTH))?;
    }
    Ok([min, max])
}

impl Change {
    pub(crate) fn apply(&self, kind: JointKind, coordinates: &mut [Coordinate]) -> Result<()> {
        if matches!(self, Self::Steered) && kind != JointKind::SteeredWheel {
            return Err(kind.refuses("steering"));
        }
        if coordinates.is_empty() {
            return Err(kind.refuses("limit, spring, motor, friction or armature"));
        }
        // A ball's fourth coordinate follows from the others, and is no degree of freedom.
        let all = kind.coordinates();
        let count = all.iter().take(3).take_while(|it| it.angular == all[0].angular).count();
        let freedoms = coordinates.iter_mut().take(count);
        match *self {
            Self::Spring(stiffness) => freedoms.for_each(|it| it.spring = stiffness),
            Self::Damper(damping) => freedoms.for_each(|it| it.damper = damping),
            Self::Friction(effort) => freedoms.for_each(|it| it.friction = effort),
            Self::Armature(inertia) => freedoms.for_each(|it| it.armature = inertia),
            Self::Limits(limits) => coordinates[0].limits = Some(limits),
            Self::Rest(position) => coordinates[0].rest = position,
            Self::Motor(motor) => coordinates[0].motor = motor,
            Self::SwingLimit(angle) => {
                let swing = kind.index_of("swing").map_err(|_| kind.refuses("swing limit"))?;
                coordinates[swing].limits = Some([f64::NEG_INFINITY, angle]);
            }
            Self::Whole(ref name, settings) => coordinates[kind.index_of(name)?] = settings,
            Self::Steered => {}
        }
        Ok(())
    }
}

/// How far two axes may be from square, in radians: room for directions written with two digits.
const SQUARENESS: f64 = 0.01;

impl JointSettings {
    /// The turn that takes X to `axis`, and Y to the second axis if there is one.
    pub(super) fn orientation(&self, axis: DVec3) -> Result<DQuat> {
        let shortest = check::alignment(DVec3::X, axis)?;
        let Some(given) = self.second_axis else { return Ok(shortest) };
        let second = shortest.inverse() * check::direction("the second axis", given)?;
        if second.x.abs() > SQUARENESS {
            return Err(check::bad_number(
                "the second axis",
                given.to_array(),
                "square to the axis",
            ));
        }
        // Two forms of the tangent of half the roll, each exact where the other is 0/0.
        let DVec3 { y, z, .. } = second.with_x(0.0).normalize();
        let (sine, cosine) = if y < 0.0 { (1.0 - y, z) } else { (z, 1.0 + y) };
        Ok(shortest * DQuat::from_xyzw(sine, 0.0, 0.0, cosine).normalize())
    }

    /// Applies the changes to coordinates that start as `blank`.
    pub(super) fn lower(
        &self,
        law: Law,
        blank: Coordinate,
        near: Option<f64>,
    ) -> Result<JointSpec> {
        let kind = self.kind;
        let mut coordinates: Coordinates = smallvec![blank; kind.coordinates().len()];
        for change in &self.changes {
            change.apply(kind, &mut coordinates)?;
        }
        let axes = coordinates.iter().enumerate().map(|(index, it)| it.lower(kind, index));
        Ok(JointSpec {
            name: self.name.clone(),
            law,
            axes: axes.collect::<Result<_>>()?,
            collide: self.collide,
            near: near.unwrap_or(0.0),
            user_data: self.user_data,
        })
    }
}
