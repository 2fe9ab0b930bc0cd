//! The parts, joints and controls that a vehicle is made of.

use super::object::ROOT_NAME;
use crate::error::{label, mismatch};
use crate::limits::{MAX_LENGTH, MAX_PARTS, MAX_RATIO};
use crate::{
    Control, DriveLaw, Joint, Model, Object, Part, Result, Role, Steering, Vehicle, Wheel, check,
};
use glam::DVec3;
use s2core::universe::{ControlMode, Gearing, Mass};
use std::f64::consts::TAU;

/// Of the default spring, in rad/s.
const BOUNCE: f64 = 1.5 * TAU;
/// The time in which cruising closes an error of speed, in seconds.
const CRUISE_TIME: f64 = 0.25;
/// A steering servo's stiffness over a wheel's share of the mass and its radius squared, in 1/s².
/// A tyre that is turned on the spot then lags by about a tenth of a degree.
const STEERING_STIFFNESS: f64 = 6e3;
/// The time in which it closes an error, in seconds.
const STEERING_TIME: f64 = 0.02;

/// A wheel that has been checked.
struct Hub<'a> {
    name: &'a str,
    at: DVec3,
    wheel: &'a Wheel,
    radius: f64,
}

fn mass_of(part: &Part) -> Result<f64> {
    match super::shape::mass(&part.mass)? {
        Mass::Total(mass) => Ok(mass),
        Mass::Given(properties) => Ok(properties.mass),
        Mass::FromShapes => (part.shapes.iter().filter(|shape| shape.role == Role::Solid))
            .map(|shape| {
                let density = check::amount("the density", shape.density)?;
                Ok(shape.placed()?.0.mass_properties(density).mass)
            })
            .sum(),
    }
}

impl<'a> Hub<'a> {
    fn new(name: &'a str, at: DVec3, wheel: &'a Wheel) -> Result<Self> {
        let mut radius = 0.0_f64;
        for shape in wheel.part.shapes.iter().filter(|shape| shape.role == Role::Solid) {
            let (geometry, pose) = shape.placed()?;
            let bounds = geometry.aabb(&pose);
            radius = radius.max(bounds.max.y).max(-bounds.min.y);
        }
        if radius == 0.0 {
            return Err(mismatch("it has no solid shape to roll on"));
        }
        check::range("the share of the drive", wheel.drive, 0.0, MAX_RATIO)?;
        check::range("the share of the brake", wheel.brake, 0.0, MAX_RATIO)?;
        Ok(Self { name, at: check::position("the position", at)?, wheel, radius })
    }

    fn part(&self) -> Part {
        let mut part = self.wheel.part.clone();
        part.each_shape(|shape| shape.tyre = shape.tyre.or(self.wheel.tyre));
        part
    }

    /// `load` is its share of the chassis's mass.
    fn joint(&self, chassis: &str, load: f64) -> Result<Joint> {
        let Wheel { spring, damper, preload, travel, is_steered, .. } = *self.wheel;
        let spring = check::amount("the spring", spring.unwrap_or(load * BOUNCE * BOUNCE))?;
        let damper = check::amount("the damper", damper.unwrap_or((spring * load).sqrt()))?;
        let mut joint = Joint::wheel(chassis, self.at).spring(spring).damper(damper);
        if check::amount("the preload", preload)? > 0.0 {
            if spring == 0.0 {
                return Err(mismatch("it has a preload, but no spring"));
            }
            joint = joint.rest(-preload / spring);
        }
        if let Some(travel) = travel {
            let [down, up] = travel.map(|it| check::range("the travel", it, 0.0, MAX_LENGTH));
            joint = joint.limits(-down?, up?);
        }
        Ok(if is_steered { joint.steered() } else { joint })
    }
}

fn mean(values: impl Iterator<Item = f64> + Clone) -> f64 {
    values.clone().sum::<f64>() / values.count() as f64
}

/// A control of `spin` whose effort is shared out, unless no wheel has a share.
fn shared(
    hubs: &[Hub],
    share: impl Fn(&Wheel) -> f64,
    control: impl FnOnce(Vec<String>) -> Control,
    gearing: impl Fn(&Hub, f64) -> Gearing,
) -> Option<Control> {
    let (hubs, total) = (
        hubs.iter().filter(|hub| share(hub.wheel) > 0.0),
        hubs.iter().map(|hub| share(hub.wheel)).sum::<f64>(),
    );
    let gearings = hubs.clone().map(|hub| gearing(hub, share(hub.wheel) / total)).collect();
    let names = hubs.map(|hub| format!("{}.spin", hub.name)).collect();
    (total > 0.0).then(|| Control { gearings, ..control(names) })
}

/// Gives a wheel its share of a control's torque.
fn torque(_: &Hub, share: f64) -> Gearing {
    Gearing { ratio: share, ..Gearing::DIRECT }
}

impl Vehicle {
    pub(crate) fn assemble(&self) -> Result<Object> {
        check::count("parts", self.wheels.len() + 1, MAX_PARTS)?;
        if self.wheels.is_empty() {
            return Err(mismatch("it has no wheel"));
        }
        let chassis = self.body.root_name.as_deref().unwrap_or(ROOT_NAME);
        let mass =
            mass_of(&self.body.root).map_err(|it| it.within(label("part", Some(chassis))))?;
        let load = mass / self.wheels.len() as f64;
        let (mut object, mut hubs) = (self.body.clone(), Vec::new());
        for (name, at, wheel) in &self.wheels {
            let fitted =
                Hub::new(name, *at, wheel).and_then(|it| Ok((it.joint(chassis, load)?, it)));
            let (joint, hub) = fitted.map_err(|error| error.within(label("wheel", Some(name))))?;
            object = object.part(name, hub.part(), joint);
            hubs.push(hub);
        }
        let handbrake = |wheel: &Wheel| f64::from(u8::from(wheel.has_handbrake));
        let controls = [
            ("steer", self.steer(&hubs, load)?),
            ("drive", self.drive(&hubs, mass)?),
            ("brake", shared(&hubs, |wheel| wheel.brake, Control::brake, torque)),
            ("handbrake", shared(&hubs, handbrake, Control::brake, torque)),
        ];
        for (name, control) in controls {
            object = control.into_iter().fold(object, |object, it| object.control(name, it));
        }
        let coarse = [Model::Rigid, Model::Particle].into_iter();
        Ok(coarse.fold(object, |object, model| object.drive_law(model, DriveLaw::wheels())))
    }

    fn drive(&self, hubs: &[Hub], mass: f64) -> Result<Option<Control>> {
        let Some(most) = self.cruise else {
            return Ok(shared(hubs, |wheel| wheel.drive, Control::effort, torque));
        };
        let most = check::bound("the most torque", most)?;
        let radius = mean(hubs.iter().filter(|hub| hub.wheel.drive > 0.0).map(|hub| hub.radius));
        let damping = mass * radius * radius / CRUISE_TIME;
        let mode = ControlMode::MeanVelocity;
        let control =
            |names| Control { mode, ..Control::velocity(names).damping(damping).cap(most) };
        let speed = |hub: &Hub, share| Gearing { ratio: hub.radius.recip(), share, skew: None };
        let control = shared(hubs, |wheel| wheel.drive, control, speed);
        control.map(Some).ok_or_else(|| mismatch("it is to cruise, but has no driven wheel"))
    }

    fn steer(&self, hubs: &[Hub], load: f64) -> Result<Option<Control>> {
        let steered = hubs.iter().filter(|hub| hub.wheel.is_steered);
        let count = steered.clone().count();
        if count == 0 {
            return Ok(None);
        }
        let leading = hubs.iter().filter(|hub| !hub.wheel.is_steered || count == hubs.len());
        let line = mean(leading.map(|hub| hub.at.z));
        let base = steered.clone().map(|hub| (hub.at.z - line).abs()).fold(0.0, f64::max);
        let radius = mean(steered.clone().map(|hub| hub.radius));
        if base < 1e-6 * radius {
            return Err(mismatch(
                "no steered wheel is ahead of or behind the others, so it can't turn",
            ));
        }
        let gearing = |hub: &Hub| {
            let ratio = (hub.at.z - line) / base;
            match self.steering {
                Steering::Ackermann => Gearing { ratio, skew: Some(hub.at.x / base), share: 1.0 },
                Steering::Parallel if ratio.abs() < 1e-6 => {
                    Gearing { ratio: 0.0, ..Gearing::DIRECT }
                }
                Steering::Parallel => Gearing { ratio: ratio.signum(), ..Gearing::DIRECT },
            }
        };
        let stiffness = STEERING_STIFFNESS * load * radius * radius;
        let names = steered.clone().map(|hub| format!("{}.steer", hub.name));
        let control = Control::position(names, stiffness, stiffness * STEERING_TIME);
        Ok(Some(Control { gearings: steered.map(gearing).collect(), ..control }))
    }
}
