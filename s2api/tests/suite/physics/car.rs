//! A chassis on four sprung wheels, of which the front two steer. It faces Z.

use super::fixture::*;

const MASS: f64 = 1200.0;
const RADIUS: f64 = 0.3;
const WHEELBASE: f64 = 2.6;
const SPRING: f64 = 30e3;
/// A tyre resists turning with μ·N times half its width, 265 N·m, which moves this by 0.015°.
const STEERING: f64 = 1e6;
const WHEELS: [&str; 4] = ["fl", "fr", "rl", "rr"];

fn sedan() -> Object {
    let tyre = Part::new(Shape::cylinder(DVec3::X, RADIUS, 0.2)).mass(20.0).friction(0.9);
    let hub = |x, z| Joint::wheel("chassis", [x, -0.4, z]).spring(SPRING).damper(3e3);
    let spins = WHEELS.map(|wheel| format!("{wheel}.spin"));
    Object::new("chassis", Part::new(Shape::cuboid([1.4, 0.5, 4.0])).mass(1120.0))
        .part("fl", &tyre, hub(0.8, 1.3).steered())
        .part("fr", &tyre, hub(-0.8, 1.3).steered())
        .part("rl", &tyre, hub(0.8, -1.3))
        .part("rr", &tyre, hub(-0.8, -1.3))
        .control("left", Control::position(["fl.steer"], STEERING, 1e4))
        .control("right", Control::position(["fr.steer"], STEERING, 1e4))
        .control("drive", Control::effort(&spins[2..]))
        .at([0.0, 0.7, 0.0])
}

struct Road {
    universe: Universe,
    car: ObjectHandle,
}

impl Road {
    /// The car has settled on its springs.
    fn new(model: Model) -> Result<Self> {
        let mut universe = awake()?;
        universe.add(ground().friction(0.9))?;
        let car = universe.add(sedan().model(model))?;
        universe.run(2.0)?;
        Ok(Self { universe, car })
    }

    fn set(&mut self, control: &str, value: f64) -> Result<()> {
        self.universe.set_control(self.universe.control(self.car, control)?, value)
    }

    fn read(&self, wheel: &str, coordinate: &str) -> Result<CoordinateState> {
        self.universe.get(self.universe.joint(self.car, wheel)?)?.coordinate(coordinate)
    }

    fn brake(&mut self, torque: f64) -> Result<()> {
        WHEELS.iter().try_for_each(|wheel| {
            let hub = self.universe.joint(self.car, wheel)?;
            self.universe.get_mut(hub)?.set_coordinate("spin", Coordinate::new().friction(torque))
        })
    }
}

/// Each wheel's inertia, m·r²/2, counts as 10 kg more.
const ROLLING_MASS: f64 = MASS + 40.0;

in_both_models!(it_sags_on_its_springs_and_drives_straight);
fn it_sags_on_its_springs_and_drives_straight(model: Model) -> Result<()> {
    let (mut road, mut expect) = (Road::new(model)?, Expect::default());
    expect.that("it has 16 degrees of freedom", road.universe.get(road.car)?.dof() == 16);
    for wheel in WHEELS {
        let sag = road.read(wheel, "suspension")?.position;
        expect.percent("the sag", sag, 280.0 * GRAVITY / SPRING, 1.0);
    }
    road.set("drive", 300.0)?;
    let travel = road.universe.travel(road.car, 8.0)?;
    expect.percent("the distance", travel.z, 32.0 * 600.0 / RADIUS / ROLLING_MASS, 1.0);
    expect.near("the drift", travel.x, 0.0, 0.005 * travel.z);
    for wheel in WHEELS {
        expect.percent(
            "the way rolled",
            road.read(wheel, "spin")?.position * RADIUS,
            travel.z,
            1.0,
        );
    }
    Ok(())
}

in_both_models!(it_turns_on_the_radius_that_its_steering_sets);
/// Each front wheel is aimed for a circle of the rear axle's middle: tan δ = wheelbase / (R − x).
/// With one angle for both, they ask for circles a track apart. The outer wheel then scrubs, which
/// pushes the car inwards with more than the turn needs, so the inner one grips and has its way.
fn it_turns_on_the_radius_that_its_steering_sets(model: Model) -> Result<()> {
    let aim = |radius: f64, x: f64| (WHEELBASE / (radius - x)).atan();
    let mut expect = Expect::default();
    for (radius, [left, right]) in [(15.0, [0.8, -0.8]), (-6.0, [0.8, -0.8]), (15.0, [0.8; 2])] {
        expect.case(format_args!("{radius} m, right wheel aimed from {right}"));
        let mut road = Road::new(model)?;
        road.set("left", aim(radius, left))?;
        road.set("right", aim(radius, right))?;
        let car = road.car;
        let drive = road.universe.control(car, "drive")?;
        let mut cruise = |seconds| {
            road.universe.drive(seconds, |universe| {
                let car = universe.get(car)?;
                let axle = car.pose().transform_point(DVec3::NEG_Z * WHEELBASE / 2.0);
                let (speed, yaw) = (car.velocity_at(axle).length(), car.angular_velocity().y);
                universe.set_control(drive, 300.0 * (2.0 - speed))?;
                Ok(DVec3::new(speed, yaw, 0.0))
            })
        };
        cruise(4.0)?;
        let sums: DVec3 = cruise(10.0)?.into_iter().sum();
        expect.percent("the radius", sums.x / sums.y, radius, 1.0);
    }
    Ok(())
}

in_both_models!(it_parks_on_a_slope_if_its_brakes_are_strong_enough);
/// On 15° the brakes must hold m·g·sin 15°·r between them, which is 228 N·m each.
fn it_parks_on_a_slope_if_its_brakes_are_strong_enough(model: Model) -> Result<()> {
    let slope = 15.0_f64.to_radians();
    let needed = MASS * GRAVITY * slope.sin() * RADIUS;
    let (mut road, mut expect) = (Road::new(model)?, Expect::default());
    road.brake(400.0)?;
    road.universe.set_gravity(GRAVITY * dvec3(0.0, -slope.cos(), slope.sin()))?;
    road.universe.run(3.0)?;
    expect.at_most("the creep", road.universe.travel(road.car, 10.0)?.length(), 0.001);
    let held = WHEELS.iter().map(|wheel| Ok(road.read(wheel, "spin")?.friction_effort));
    expect.percent("the brakes' torque", held.sum::<Result<f64>>()?, -needed, 1.0);

    road.brake(100.0)?;
    let acceleration = (needed - 400.0) / RADIUS / ROLLING_MASS;
    expect.percent("the run away", road.universe.travel(road.car, 4.0)?.z, 8.0 * acceleration, 1.0);
    Ok(())
}

/// Its tyres' contacts and its springs keep their forces. Started from none, it would drop at
/// up to g·h, 16 cm/s.
#[test]
fn it_does_not_stir_when_it_is_switched_at_rest() -> Result<()> {
    let (mut road, mut expect) = (Road::new(Model::Maximal)?, Expect::default());
    road.universe.run(3.0)?;
    for model in
        [Model::Reduced, Model::Maximal, Model::Rigid, Model::Reduced, Model::Rigid, Model::Maximal]
    {
        expect.case(model);
        road.universe.switch(road.car, model)?;
        let load = road.universe.get(road.car)?.contact_force();
        expect.vector_percent("the load", load, DVec3::Y * MASS * GRAVITY, 1.0);
        let speeds = road.universe.record(0.5, |it| Ok(it.get(road.car)?.velocity().length()))?;
        expect.at_most("the speed", worst(speeds), REST);
    }
    Ok(())
}
