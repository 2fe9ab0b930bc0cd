//! Tyres against closed forms.

use super::*;

fn methods() -> [(&'static str, System); 6] {
    [
        ("default", System::new()),
        ("30 Hz", System::new().time_step(1.0 / 30.0)),
        ("500 Hz", System::new().time_step(0.002)),
        ("Verlet", System::new().integrator(Integrator::Verlet)),
        ("iterative", System::new().solver(Solver::Iterative).substeps(16)),
        ("positions", System::new().scheme(Scheme::Positions).substeps(16)),
    ]
}

/// On a road that leans by β, each tyre must give tan β of its load, so the car crabs at tan β / k.
#[test]
fn the_side_force_is_the_cornering_stiffness_times_the_slip_angle() -> Result<()> {
    let mut expect = Expect::default();
    for (name, system) in methods() {
        for (speed, lean, stiffness) in [(5.0, 0.3, 15.0), (25.0, 0.15, 6.0)] {
            expect.case(format_args!("{name}, {speed} m/s"));
            let wheel = wheel().tyre(Tyre::new().cornering_stiffness(stiffness));
            let mut road = Road::with(system.clone(), sedan_on(wheel.clone(), wheel).build()?)?;
            road.launch(speed)?;
            road.universe.set_gravity(GRAVITY * dvec3(lean, -1.0, 0.0))?;
            road.universe.run(2.5)?;
            let car = road.car()?;
            let (velocity, forward) = (car.velocity(), car.rotation() * DVec3::Z);
            let crab = velocity.dot(DVec3::Y.cross(forward)) / velocity.dot(forward);
            expect.percent(
                "the slip angle",
                crab,
                lean / stiffness,
                if name == "positions" { 5.0 } else { 3.0 },
            );
        }
    }
    Ok(())
}

/// Up a slope at a steady speed, the driven wheels pull with its whole weight along the road.
#[test]
fn the_pull_is_the_slip_stiffness_times_the_slip_ratio() -> Result<()> {
    let mut expect = Expect::default();
    for (name, system) in methods() {
        expect.case(name);
        let (mut road, grade) = (Road::with(system, sedan().build()?)?, 0.2);
        road.launch(10.0)?;
        road.universe.set_gravity(GRAVITY * dvec3(0.0, -1.0, -grade))?;
        road.set("drive", CAR_MASS * GRAVITY * grade * RADIUS)?;
        road.universe.run(2.0)?;
        let wheel = road.universe.get(road.universe.part(road.car, "rear_left")?)?;
        let (force, speed) = (wheel.contact_force(), wheel.velocity().z);
        expect.percent("the pull", force.z, CAR_MASS * GRAVITY * grade / 2.0, 1.0);
        let slip = wheel.angular_velocity().x * RADIUS / speed - 1.0;
        expect.percent("the slip ratio", slip, force.z / force.y / 20.0, 3.0);
    }
    Ok(())
}

/// The steering that a circle takes is δ = L/R + (1/k_front − 1/k_rear)·a/g.
#[test]
fn softer_front_tyres_understeer_and_softer_rear_ones_oversteer() -> Result<()> {
    let mut expect = Expect::default();
    for model in [Model::Maximal, Model::Reduced] {
        for (front, rear) in [(8.0, 16.0), (15.0, 15.0), (16.0, 12.0)] {
            expect.case(format_args!("{model}, {front} and {rear}"));
            let [a, b] = [front, rear].map(|it| wheel().tyre(Tyre::new().cornering_stiffness(it)));
            let mut road = Road::new(sedan_on(a, b).cruise(2e3).build()?.model(model))?;
            let steer = 0.025;
            road.launch(15.0)?;
            road.set("drive", 15.0)?;
            road.set("steer", steer)?;
            road.universe.run(3.0)?;
            let (speed, turn) = road.lap(DVec3::ZERO, 1.0)?;
            let gradient = (1.0 / front - 1.0 / rear) / GRAVITY;
            let expected = speed * steer / (WHEELBASE + gradient * speed * speed);
            expect.percent("the rate of turn", turn, expected, 3.0);
        }
    }
    Ok(())
}

/// Brakes that don't lock give their torque over the radius. Those that do leave it to friction.
#[test]
fn it_stops_in_the_distance_that_its_brakes_or_its_grip_allow() -> Result<()> {
    let (speed, mut expect) = (20.0, Expect::default());
    for &model in &[Model::Maximal, Model::Reduced, Model::Rigid, Model::Particle] {
        for (torque, deceleration) in
            [(1500.0, 1500.0 / RADIUS / ROLLING_MASS), (4e4, GRIP * GRAVITY)]
        {
            expect.case(format_args!("{model}, {torque} N·m"));
            let mut road = Road::new(sedan().build()?)?;
            road.launch(speed)?;
            road.universe.switch(road.car, model)?;
            road.set("brake", torque)?;
            let way = road.universe.travel(road.car, speed / deceleration + 1.0)?;
            expect.percent("the distance", way.z, speed * speed / 2.0 / deceleration, 2.0);
            expect.at_most("the speed", road.car()?.velocity().length(), 0.02);
        }
    }
    Ok(())
}

#[test]
fn a_sliding_tyre_gives_a_force_on_its_ellipse() -> Result<()> {
    let (side_grip, mut expect) = (0.6, Expect::default());
    for degrees in [0.0, 30.0, 60.0, 90.0_f64] {
        expect.case(degrees);
        let wheel = wheel().tyre(Tyre::new().side_grip(side_grip));
        let mut road = Road::new(sedan_on(wheel.clone(), wheel).build()?.lock_rotation([true; 3]))?;
        road.set("brake", 4e4)?;
        road.universe.run(0.25)?;
        let way = DQuat::from_rotation_y(degrees.to_radians()) * DVec3::Z;
        road.universe.get_mut(road.car)?.set_velocity(way * 20.0)?;
        road.universe.run(0.5)?;
        let force = road.car()?.contact_force();
        let share = (force.x / side_grip).hypot(force.z) / (GRIP * force.y);
        expect.percent("the share of its grip", share, 1.0, 1.0);
        expect.at_least("the force against its way", -force.with_y(0.0).normalize().dot(way), 0.98);
    }
    Ok(())
}

#[test]
fn a_parked_car_stays_parked_and_rolls_away_when_released() -> Result<()> {
    let (slope, mut expect) = (15.0_f64.to_radians(), Expect::default());
    for model in [Model::Maximal, Model::Reduced, Model::Rigid, Model::Particle] {
        for facing in [180.0, 90.0, 0.0_f64] {
            expect.case(format_args!("{model}, {facing}° from downhill"));
            let (tilt, mut universe) = (DQuat::from_rotation_x(slope), awake()?);
            universe.add(ground().friction(GRIP).rotation(tilt))?;
            let heading = tilt * DQuat::from_rotation_y(facing.to_radians());
            let car = universe.add(sedan().build()?.model(model).rotation(heading))?;
            let mut road = Road { universe, car };
            road.set("brake", 4000.0)?;
            road.universe.run(5.0)?;
            expect.at_most("the creep", road.universe.travel(car, 60.0)?.length(), 0.001);
            if facing == 0.0 {
                road.set("brake", 0.0)?;
                let speeds =
                    road.universe.record(3.0, |it| Ok(it.get(car)?.velocity().length()))?;
                let expected = GRAVITY * slope.sin() * CAR_MASS / ROLLING_MASS;
                expect.percent("the acceleration", (speeds[179] - speeds[59]) / 2.0, expected, 2.0);
            }
        }
    }
    Ok(())
}

/// Holding takes m·g·r·sin 30° = 1,766 N·m, and tan 30° is under its grip.
#[test]
fn it_stays_parked_aslant_on_a_steeper_mesh_by_any_method() -> Result<()> {
    let (tilt, mut expect) = (DQuat::from_rotation_x(30.0_f64.to_radians()), Expect::default());
    for ((name, system), model) in each(methods(), [Model::Maximal, Model::Reduced]) {
        expect.case(format_args!("{name}, {model}"));
        let mut universe = awake_with(system)?;
        let hill = Shape::height_field([0.0; 21 * 21], 21, 21, [20.0, 20.0]);
        universe.add(Object::fixed(hill).friction(GRIP).rotation(tilt))?;
        let car = sedan().build()?.model(model).rotation(tilt * DQuat::from_rotation_y(0.7));
        let mut road = Road { car: universe.add(car)?, universe };
        road.set("brake", 4000.0)?;
        road.universe.run(5.0)?;
        // A sixth of the millimetre that a minute may take.
        expect.at_most("the creep", road.universe.travel(road.car, 10.0)?.length(), 0.001 / 6.0);
    }
    Ok(())
}

/// It must not keep the give that its tyres had while they rolled.
#[test]
fn a_car_that_has_braked_to_a_stop_on_a_rough_slope_stays_there() -> Result<()> {
    let mut expect = Expect::default();
    for (name, system) in methods().into_iter().take(2) {
        expect.case(name);
        let mut universe = awake_with(system)?;
        let height = |at: u32| 0.2 * f64::from(at % 21) + 0.03 * f64::from(at * 7 % 5) - 2.06;
        let hill =
            Shape::height_field((0..21 * 21).map(height).collect::<Vec<_>>(), 21, 21, [20.0, 20.0]);
        universe.add(Object::fixed(hill).friction(GRIP))?;
        let car = sedan().build()?.rotation(DQuat::from_rotation_y(-0.7)).at([0.0, 0.4, 0.0]);
        let mut road = Road { car: universe.add(car)?, universe };
        road.universe.run(2.0)?;
        expect.at_least("the speed", road.car()?.velocity().length(), 1.0);
        road.set("brake", 4000.0)?;
        road.universe.run(5.0)?;
        expect.at_most("the creep", road.universe.travel(road.car, 10.0)?.length(), 0.001);
    }
    Ok(())
}
