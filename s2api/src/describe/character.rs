//! How an Object walks.

use crate::limits::{MAX_LENGTH, MAX_SLOPE_LIMIT, MAX_SPEED};
use crate::{IntoVec3, Model, Object, Part, Result, check};
use glam::DVec3;
use s2core::universe::Gait;

/// Makes an Object walk: you set its level velocity, gravity owns the vertical, and contacts win
/// over both. The defaults suit a person.
///
/// ```
/// # use s2api::prelude::*;
/// let mut universe = Universe::new();
/// universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
/// let person = Object::character(Shape::capsule(DVec3::Y, 0.3, 1.2), Character::new());
/// let person = universe.add(person.mass(80.0).at([0.0, 0.9, 0.0]))?;
/// universe.get_mut(person)?.walk([2.0, 0.0, 0.0])?;
/// universe.step_n(60)?;
/// assert!(universe.get(person)?.is_grounded() && universe.get(person)?.position().x > 1.8);
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Character {
    /// The velocity at which it walks over its ground, in m/s along world axes. Any part along `up`
    /// is ignored.
    pub velocity: DVec3,
    /// Which way is up, in world axes. With none, the default, it is against gravity, or Y if there
    /// is none.
    pub up: Option<DVec3>,
    /// The steepest floor, in radians; 45° by default.
    pub slope_limit: f64,
    /// The highest step that it mounts, or keeps to on the way down, in metres; 0.3 by default.
    pub step_height: f64,
    /// The most force with which it walks into something dynamic, in newtons; 500 by default.
    pub push_force: f64,
    /// How fast it starts, stops and turns on the ground, in m/s²; 20 by default. It stands against
    /// a force of its mass times this.
    pub acceleration: f64,
    /// The same in the air; 5 by default.
    pub air_acceleration: f64,
}

impl Default for Character {
    fn default() -> Self {
        Self::new()
    }
}

impl Character {
    /// A person who stands still.
    pub const fn new() -> Self {
        Self {
            velocity: DVec3::ZERO,
            up: None,
            slope_limit: std::f64::consts::FRAC_PI_4,
            step_height: 0.3,
            push_force: 500.0,
            acceleration: 20.0,
            air_acceleration: 5.0,
        }
    }

    /// Sets the velocity at which it walks, in m/s along world axes.
    pub fn velocity(self, velocity: impl IntoVec3) -> Self {
        Self { velocity: velocity.into_vec3(), ..self }
    }

    /// Sets which way is up, in world axes. It doesn't turn the Object, or change gravity.
    pub fn up(self, up: impl IntoVec3) -> Self {
        Self { up: Some(up.into_vec3()), ..self }
    }

    /// Sets the steepest floor, in radians.
    pub const fn slope_limit(self, slope_limit: f64) -> Self {
        Self { slope_limit, ..self }
    }

    /// Sets the highest step, in metres.
    pub const fn step_height(self, step_height: f64) -> Self {
        Self { step_height, ..self }
    }

    /// Sets the most force with which it pushes, in newtons.
    pub const fn push_force(self, push_force: f64) -> Self {
        Self { push_force, ..self }
    }

    /// Sets its acceleration on the ground, in m/s².
    pub const fn acceleration(self, acceleration: f64) -> Self {
        Self { acceleration, ..self }
    }

    /// Sets its acceleration in the air, in m/s².
    pub const fn air_acceleration(self, air_acceleration: f64) -> Self {
        Self { air_acceleration, ..self }
    }

    pub(crate) fn lower(&self) -> Result<Gait> {
        let rate = |what, value| check::range(what, value, 0.0, MAX_SPEED);
        let gait = || {
            Ok(Gait {
                velocity: check::velocity("the velocity", self.velocity)?,
                up: self.up.map(|up| check::direction("the up direction", up)).transpose()?,
                slope_limit: check::range(
                    "the slope limit",
                    self.slope_limit,
                    0.0,
                    MAX_SLOPE_LIMIT,
                )?,
                step_height: check::range("the step height", self.step_height, 0.0, MAX_LENGTH)?,
                push_force: check::amount("the push force", self.push_force)?,
                acceleration: rate("the acceleration", self.acceleration)?,
                air_acceleration: rate("the air acceleration", self.air_acceleration)?,
            })
        };
        gait().map_err(|error: crate::Error| error.within("character"))
    }

    pub(crate) fn lift(gait: &Gait) -> Self {
        let Gait {
            velocity,
            up,
            slope_limit,
            step_height,
            push_force,
            acceleration,
            air_acceleration,
        } = *gait;
        Self { velocity, up, slope_limit, step_height, push_force, acceleration, air_acceleration }
    }
}

impl Object {
    /// A dynamic Object that walks on the solid shapes of its root part. It is a
    /// [particle](Model::Particle), and its root's rotation is locked, so that it stays upright in
    /// any Model.
    pub fn character(root: impl Into<Part>, character: Character) -> Self {
        Self::dynamic(root).walking(character)
    }

    pub(crate) fn walking(self, character: Character) -> Self {
        Self { character: Some(character), ..self }.model(Model::Particle).lock_rotation([true; 3])
    }
}
