//! A car that keeps driving as a lump and as a particle, against the same car with its joints.

use super::fixture::*;

const RADIUS: f64 = 0.3;
const WHEELS: [&str; 4] = ["fl", "fr", "rl", "rr"];
const COARSE: [Model; 2] = [Model::Rigid, Model::Particle];
/// Each wheel's inertia, m·r²/2, counts as 10 kg more.
const ROLLING_MASS: f64 = 1240.0;

fn car(drive: Control) -> Object {
    let tyre = Part::new(Shape::cylinder(DVec3::X, RADIUS, 0.2)).mass(20.0).friction(0.9);
    let hub = |x, z| Joint::wheel("chassis", [x, -0.4, z]).spring(30e3).damper(3e3);
    let car = Object::new("chassis", Part::new(Shape::cuboid([1.2, 0.5, 4.0])).mass(1120.0))
        .part("fl", &tyre, hub(0.7, 1.3).steered())
        .part("fr", &tyre, hub(-0.7, 1.3).steered())
        .part("rl", &tyre, hub(0.7, -1.3))
        .part("rr", &tyre, hub(-0.7, -1.3))
        .control("steer", Control::position(["fl.steer", "fr.steer"], 1e6, 1e4))
        .control("drive", drive)
        .at([0.0, 0.7, 0.0]);
    COARSE.into_iter().fold(car, |car, model| car.drive_law(model, DriveLaw::wheels()))
}

fn by_effort() -> Object {
    car(Control::effort(["rl.spin", "rr.spin"]))
}

/// The car has settled on its springs, and then taken this Model.
fn on_road(mut universe: Universe, car: Object, model: Model) -> Result<(Universe, ObjectHandle)> {
    universe.add(ground().friction(0.9))?;
    let car = universe.add(car)?;
    universe.run(2.0)?;
    universe.switch(car, model)?;
    Ok((universe, car))
}

fn set(universe: &mut Universe, car: ObjectHandle, control: &str, value: f64) -> Result<()> {
    universe.set_control(universe.control(car, control)?, value)
}

fn brake(universe: &mut Universe, car: ObjectHandle, torque: f64) -> Result<()> {
    WHEELS.iter().try_for_each(|wheel| {
        let hub = universe.joint(car, wheel)?;
        universe.get_mut(hub)?.set_coordinate("spin", Coordinate::new().friction(torque))
    })
}

#[test]
fn it_wakes_speeds_up_coasts_brakes_and_sleeps() -> Result<()> {
    let mut expect = Expect::default();
    for model in COARSE {
        expect.case(model);
        let (mut universe, car) = on_road(Universe::new(), by_effort(), model)?;
        universe.run(2.0)?;
        expect.that("it sleeps", universe.get(car)?.is_asleep());
        set(&mut universe, car, "drive", 300.0)?;
        let acceleration = 600.0 / RADIUS / ROLLING_MASS;
        expect.vector_percent(
            "the run",
            universe.travel(car, 8.0)?,
            DVec3::Z * 32.0 * acceleration,
            1.0,
        );
        set(&mut universe, car, "drive", 0.0)?;
        let speed = universe.get(car)?.velocity().z;
        expect.percent("the coasting", universe.travel(car, 2.0)?.z, 2.0 * speed, 0.1);
        brake(&mut universe, car, 300.0)?;
        let stop = speed * speed / (4.0 * acceleration);
        expect.percent("the way to a stop", universe.travel(car, 7.0)?.z, stop, 1.0);
        expect.that("it sleeps again", universe.get(car)?.is_asleep());
    }
    Ok(())
}

#[test]
fn it_has_no_more_grip_than_the_ground_gives() -> Result<()> {
    let mut expect = Expect::default();
    for model in COARSE {
        expect.case(model);
        let (mut universe, car) = on_road(awake()?, by_effort(), model)?;
        brake(&mut universe, car, 1e4)?;
        let slope = 15.0_f64.to_radians();
        for downhill in [DVec3::X, DVec3::Z] {
            universe.set_gravity(GRAVITY * (downhill * slope.sin() - DVec3::Y * slope.cos()))?;
            universe.run(1.0)?;
            expect.at_most("the creep", universe.travel(car, 5.0)?.length(), 0.001);
        }
        universe.set_gravity(DVec3::NEG_Y * GRAVITY)?;
        universe.get_mut(car)?.set_velocity([10.0, 0.0, 0.0])?;
        expect.percent("the skid", universe.travel(car, 2.0)?.x, 50.0 / (0.9 * GRAVITY), 1.0);

        brake(&mut universe, car, 0.0)?;
        set(&mut universe, car, "drive", 300.0)?;
        universe.get_mut(car)?.set_position([0.0, 100.0, 0.0])?;
        universe.step()?;
        expect.near("the gain in the air", universe.travel(car, 1.0)?.z, 0.0, 0.05);
    }
    Ok(())
}

#[test]
fn without_its_law_a_lump_skids() -> Result<()> {
    let (mut universe, car) = on_road(awake()?, by_effort(), Model::Rigid)?;
    universe.step()?;
    universe.get_mut(car)?.set_drive_law(Model::Rigid, None)?;
    universe.get_mut(car)?.set_velocity([0.0, 0.0, 5.0])?;
    Expect::default().percent(
        "the skid",
        universe.travel(car, 2.0)?.z,
        12.5 / (0.9 * GRAVITY),
        2.0,
    );
    Ok(())
}

/// It goes round a ring of 100 m at 15 m/s, in a new Model every half second.
#[test]
fn it_keeps_its_speed_and_its_way_through_every_switch() -> Result<()> {
    use Model::{Maximal, Particle, Reduced, Rigid};
    let cruise = Control::velocity(["rl.spin", "rr.spin"]).damping(200.0).cap(600.0).value(50.0);
    let (mut universe, car) = on_road(Universe::new(), self::car(cruise), Maximal)?;
    set(&mut universe, car, "steer", 0.026)?;
    universe.run(10.0)?;
    let (mut jointed, mut expect) = (universe.clone(), Expect::default());
    let hub = universe.joint(car, "fl")?;
    let order = [
        Rigid, Particle, Maximal, Particle, Rigid, Reduced, Rigid, Maximal, Reduced, Particle,
        Reduced,
    ];
    for model in order {
        expect.case(format_args!("{} to {model}", universe.get(car)?.model()));
        let totals = |universe: &Universe| {
            universe.get(car).map(|it| {
                (it.position(), it.velocity().length(), it.kinetic_energy(), it.momentum())
            })
        };
        let (place, speed, energy, momentum) = totals(&universe)?;
        universe.switch(car, model)?;
        let after = totals(&universe)?;
        expect.vector("the place", after.0, place, 0.001);
        if !COARSE.contains(&model) {
            expect.percent(
                "the wheel's spin",
                universe.get(hub)?.coordinate("spin")?.velocity,
                speed / RADIUS,
                2.0,
            );
        }
        universe.step()?;
        let switch = universe.switches().next().expect("it is reported");
        expect.near(
            "the energy",
            switch.energy_change + switch.added_energy,
            after.2 - energy,
            1e-6,
        );
        expect.at_most("the switch's own gain", switch.energy_change, 1e-3);
        expect.vector("the momentum", switch.added_momentum, after.3 - momentum, 1e-6);
        let wheels = 0.5 * 40.0 * speed * speed;
        let thawed = f64::from(COARSE.contains(&switch.from)) - f64::from(COARSE.contains(&model));
        expect.near("the wheels' energy", switch.added_energy, thawed * wheels, 0.03 * wheels);
        let speeds =
            universe.record(0.5 - STEP, |it| Ok(it.get(car)?.velocity().length() / speed - 1.0))?;
        expect.at_most("the change in speed", worst(speeds), 0.005);
    }
    let driven = 15.0 * 0.5 * order.len() as f64;
    jointed.run(0.5 * order.len() as f64)?;
    let (car, twin) = (universe.get(car)?, jointed.get(car)?);
    expect.vector("the end", car.position(), twin.position(), 0.02 * driven);
    expect.at_most("the heading's error", car.rotation().angle_between(twin.rotation()), 0.03);
    Ok(())
}

/// The deck of 1,200 kg slides freely, so the two share the wheels' push equally.
#[test]
fn it_pushes_back_on_what_it_stands_on() -> Result<()> {
    let mut universe = awake()?;
    let deck = Object::dynamic(Shape::cuboid([10.0, 1.0, 40.0])).mass(1200.0).at([0.0, -0.5, 0.0]);
    let deck = universe.add(deck.lock_translation([true, true, false]).lock_rotation([true; 3]))?;
    let car = universe.add(by_effort().model(Model::Rigid))?;
    universe.run(0.5)?;
    set(&mut universe, car, "drive", 100.0)?;
    universe.run(2.0)?;
    let (car, deck, mut expect) = (universe.get(car)?, universe.get(deck)?, Expect::default());
    expect.percent(
        "the car's momentum",
        car.momentum().z,
        2.0 * 200.0 / RADIUS * 1200.0 / 1280.0,
        4.0,
    );
    expect.percent("the deck's", deck.momentum().z, -car.momentum().z, 0.01);
    Ok(())
}
