//! A chassis on wheels, from which an ordinary Object is built.

use super::Name;
use crate::{IntoVec3, Object, Part, Result, Tyre};
use glam::DVec3;

/// Builds an [`Object`] of a chassis and any number of [`Wheel`]s. The chassis is its root part,
/// `chassis`, which faces Z with Y up, so that X is to its left.
///
/// | Control | It has one if a wheel | Value |
/// | --- | --- | --- |
/// | `steer` | is [steered](Wheel::steered) | The angle of a wheel in the middle of the axle that turns most, in radians to the left |
/// | `drive` | is [driven](Wheel::driven) | The torque on all those wheels together, in N·m; or a [speed](Self::cruise) |
/// | `brake` | has a [brake](Wheel::brake), as it does by default | The torque of all brakes together, in N·m |
/// | `handbrake` | has a [handbrake](Wheel::handbrake) | The same, which adds to that |
///
/// ```
/// # use s2api::prelude::*;
/// let wheel = Wheel::new(Part::new(Shape::cylinder(DVec3::X, 0.3, 0.2)).mass(20.0).friction(0.9));
/// let sedan = Vehicle::new(Part::new(Shape::cuboid([1.4, 0.5, 4.0])).mass(1120.0))
///     .axle("front", [0.8, -0.4, 1.3], wheel.clone().steered())
///     .axle("rear", [0.8, -0.4, -1.3], wheel.driven())
///     .build()?;
/// let car = Universe::new().add(sedan.at([0.0, 0.7, 0.0]))?;
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Vehicle {
    pub(crate) body: Object,
    pub(crate) wheels: Vec<(Name, DVec3, Wheel)>,
    pub(crate) steering: Steering,
    /// The most torque, if `drive` is a speed.
    pub(crate) cruise: Option<f64>,
}

/// How the `steer` control of a [`Vehicle`] turns its wheels. Those behind the line on which it
/// turns go the other way. That line is across the middle of the wheels that aren't steered, or of
/// all if there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Steering {
    /// Each by its own angle, so that all axles aim at one centre.
    #[default]
    Ackermann,
    /// All by the same angle.
    Parallel,
}

/// A wheel of a [`Vehicle`], with its suspension.
#[derive(Clone, Debug)]
#[must_use]
pub struct Wheel {
    pub(crate) part: Part,
    pub(crate) tyre: Option<Tyre>,
    pub(crate) spring: Option<f64>,
    pub(crate) damper: Option<f64>,
    pub(crate) preload: f64,
    pub(crate) travel: Option<[f64; 2]>,
    pub(crate) is_steered: bool,
    pub(crate) drive: f64,
    pub(crate) brake: f64,
    pub(crate) has_handbrake: bool,
}

impl Vehicle {
    /// A chassis with no wheels yet.
    pub fn new(chassis: impl Into<Part>) -> Self {
        Self::on(Object::new("chassis", chassis))
    }

    /// The root of `body` is the chassis.
    pub(crate) fn on(body: Object) -> Self {
        Self { body, wheels: Vec::new(), steering: Steering::default(), cruise: None }
    }

    /// Adds a wheel whose hub is `at` this point of the chassis while its suspension reads zero.
    /// Its part and its [joint](crate::Joint::wheel) both have this name.
    pub fn wheel(mut self, name: impl AsRef<str>, at: impl IntoVec3, wheel: Wheel) -> Self {
        self.wheels.push((name.as_ref().into(), at.into_vec3(), wheel));
        self
    }

    /// Adds two wheels, `NAME_left` and `NAME_right`: one `at` this point, and one as far to the
    /// other side.
    pub fn axle(self, name: impl AsRef<str>, at: impl IntoVec3, wheel: Wheel) -> Self {
        let (name, at) = (name.as_ref(), at.into_vec3());
        self.wheel(format!("{name}_left"), at.with_x(at.x.abs()), wheel.clone()).wheel(
            format!("{name}_right"),
            at.with_x(-at.x.abs()),
            wheel,
        )
    }

    /// Sets how its wheels are steered.
    pub fn steering(self, steering: Steering) -> Self {
        Self { steering, ..self }
    }

    /// Makes `drive` a speed, in m/s, which the driven wheels seek with at most this torque
    /// between them, in N·m. They close a small error in about a quarter of a second.
    pub fn cruise(self, most_torque: f64) -> Self {
        Self { cruise: Some(most_torque), ..self }
    }

    /// The Object, which has [the drive law of wheels](crate::DriveLaw::wheels) as a lump and as a
    /// particle. It is refused if it has no wheel, if a wheel has no solid shape, or if its
    /// steered wheels are all on the line on which it would turn.
    pub fn build(&self) -> Result<Object> {
        self.assemble().map_err(|error| error.within("Vehicle"))
    }
}

impl Wheel {
    /// A wheel that rolls freely and has a brake. The part's axle is its X axis.
    pub fn new(part: impl Into<Part>) -> Self {
        Self {
            part: part.into(),
            tyre: Some(Tyre::new()),
            spring: None,
            damper: None,
            preload: 0.0,
            travel: None,
            is_steered: false,
            drive: 0.0,
            brake: 1.0,
            has_handbrake: false,
        }
    }

    /// Sets the tyre of those of its shapes that have none of their own: by default
    /// [`Tyre::new`], and with `None` plain friction.
    pub fn tyre(self, tyre: impl Into<Option<Tyre>>) -> Self {
        Self { tyre: tyre.into(), ..self }
    }

    /// Sets the stiffness of its suspension, in N/m. By default, an equal share of the chassis
    /// bounces on it at 1.5 Hz.
    pub fn spring(self, stiffness: f64) -> Self {
        Self { spring: Some(stiffness), ..self }
    }

    /// Sets the damping of its suspension, in N·s/m. By default it is half of critical for that
    /// share.
    pub fn damper(self, damping: f64) -> Self {
        Self { damper: Some(damping), ..self }
    }

    /// Sets the load that its spring carries while the suspension reads zero, in newtons.
    pub fn preload(self, preload: f64) -> Self {
        Self { preload, ..self }
    }

    /// Limits how far its hub may go down and up, in metres. Two zeros make it rigid.
    pub fn travel(self, down: f64, up: f64) -> Self {
        Self { travel: Some([down, up]), ..self }
    }

    /// Has the `steer` control turn it.
    pub fn steered(self) -> Self {
        Self { is_steered: true, ..self }
    }

    /// Has the `drive` control turn it: a [`drive`](Self::drive) of 1.
    pub fn driven(self) -> Self {
        self.drive(1.0)
    }

    /// Sets its share of the `drive` control's torque, in proportion to the other wheels'; 0 by
    /// default.
    pub fn drive(self, share: f64) -> Self {
        Self { drive: share, ..self }
    }

    /// Sets its share of the `brake` control's torque, in proportion to the other wheels'; 1 by
    /// default.
    pub fn brake(self, share: f64) -> Self {
        Self { brake: share, ..self }
    }

    /// Has the `handbrake` control act on it.
    pub fn handbrake(self) -> Self {
        Self { has_handbrake: true, ..self }
    }
}
