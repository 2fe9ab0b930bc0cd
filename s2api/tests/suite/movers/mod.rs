//! Characters and vehicles, under the conventions of the physics tests.

mod character_api;
mod forces;
mod platforms;
mod terrain;
mod tiles;
mod tyres;
mod vehicles;

use crate::physics::fixture::*;

const PERSON_MASS: f64 = 80.0;
const CAR_MASS: f64 = 1200.0;
const RADIUS: f64 = 0.3;
const WHEELBASE: f64 = 2.6;
const GRIP: f64 = 0.9;
/// Each wheel's inertia of 1 kg·m² counts as 1/r² more.
const ROLLING_MASS: f64 = CAR_MASS + 4.0 / (RADIUS * RADIUS);

/// 1.8 m tall, with its foot at its origin.
fn capsule() -> Shape {
    Shape::capsule(DVec3::Y, 0.3, 1.2).at([0.0, 0.9, 0.0])
}

fn person() -> Object {
    Object::character(capsule(), Character::new()).mass(PERSON_MASS)
}

/// A box between two corners.
fn block(min: [f64; 3], max: [f64; 3]) -> Shape {
    let (min, max) = (DVec3::from(min), DVec3::from(max));
    Shape::cuboid(max - min).at(min.midpoint(max))
}

fn on_ground(object: Object) -> Result<(Universe, ObjectHandle)> {
    let mut universe = awake()?;
    universe.add(ground())?;
    let handle = universe.add(object)?;
    Ok((universe, handle))
}

/// Of 20 kg, with an inertia of 1 kg·m² about its axle.
fn wheel() -> Wheel {
    let inertia = DMat3::from_diagonal(dvec3(1.0, 0.6, 0.6));
    let part = Part::new(Shape::cylinder(DVec3::X, RADIUS, 0.2)).friction(GRIP);
    let part = part.mass_properties(MassProperties { mass: 20.0, center: DVec3::ZERO, inertia });
    Wheel::new(part).spring(30e3).damper(3e3).preload(280.0 * GRAVITY)
}

/// It stands on y = 0, with the centre of its whole mass 0.5 m over its origin.
fn chassis() -> Vehicle {
    let height = (0.5 * CAR_MASS - 80.0 * RADIUS) / 1120.0;
    Vehicle::new(Part::new(Shape::cuboid([1.3, 0.4, 4.0]).at([0.0, height, 0.0])).mass(1120.0))
}

fn sedan_on(front: Wheel, rear: Wheel) -> Vehicle {
    chassis().axle("front", [0.8, RADIUS, WHEELBASE / 2.0], front.steered()).axle(
        "rear",
        [0.8, RADIUS, -WHEELBASE / 2.0],
        rear.driven().handbrake(),
    )
}

fn sedan() -> Vehicle {
    sedan_on(wheel(), wheel())
}

struct Road {
    universe: Universe,
    car: ObjectHandle,
}

impl Road {
    fn new(car: Object) -> Result<Self> {
        Self::with(System::new(), car)
    }

    fn with(system: System, car: Object) -> Result<Self> {
        let mut universe = awake_with(system)?;
        universe.add(ground().friction(GRIP))?;
        let car = universe.add(car)?;
        Ok(Self { universe, car })
    }

    fn set(&mut self, control: &str, value: f64) -> Result<()> {
        self.universe.set_control(self.universe.control(self.car, control)?, value)
    }

    fn car(&self) -> Result<s2api::ObjectRef<'_>> {
        self.universe.get(self.car)
    }

    /// Has it roll along Z.
    fn launch(&mut self, speed: f64) -> Result<()> {
        self.universe.run(0.25)?;
        let spins: Vec<_> = self.car()?.joints().map(|it| format!("{}.spin", it.name())).collect();
        let mut car = self.universe.get_mut(self.car)?;
        car.set_velocity(DVec3::Z * speed)?;
        spins.iter().try_for_each(|spin| car.set_speed(spin, speed / RADIUS))
    }

    /// The mean forward speed of a point of the chassis, and its mean rate of turn.
    fn lap(&mut self, point: DVec3, seconds: f64) -> Result<(f64, f64)> {
        let handle = self.car;
        let all = self.universe.record(seconds, |universe| {
            let car = universe.get(handle)?;
            let velocity = car.velocity_at(car.pose().transform_point(point));
            Ok(dvec3(velocity.dot(car.rotation() * DVec3::Z), car.angular_velocity().y, 1.0))
        })?;
        let sums: DVec3 = all.into_iter().sum();
        Ok((sums.x / sums.z, sums.y / sums.z))
    }
}
