//! What the vehicle builder makes.

use super::*;

#[test]
fn slowly_every_layout_turns_about_the_line_of_its_fixed_wheels() -> Result<()> {
    let at = |z: f64| [0.8, RADIUS, z];
    let plain = || wheel().preload(0.0);
    let (steered, driven) = (|| plain().steered(), || plain().driven());
    let layouts = [
        ("car", sedan(), -1.3, 2.6),
        (
            "forklift",
            chassis().axle("a", at(1.3), driven()).axle("b", at(-1.3), steered()),
            1.3,
            2.6,
        ),
        (
            "all steered",
            chassis().axle("a", at(1.3), steered().driven()).axle("b", at(-1.3), steered()),
            0.0,
            1.3,
        ),
        (
            "trike",
            chassis().wheel("a", [0.0, RADIUS, 1.3], steered()).axle("b", at(-0.7), driven()),
            -0.7,
            2.0,
        ),
        (
            "six wheels",
            chassis().axle("a", at(1.5), steered()).axle("b", at(0.3), steered()).axle(
                "c",
                at(-1.5),
                driven(),
            ),
            -1.5,
            3.0,
        ),
    ];
    let mut expect = Expect::default();
    for (name, vehicle, line, base) in layouts {
        for (model, steer) in [
            (Model::Maximal, 0.4),
            (Model::Reduced, -0.2),
            (Model::Rigid, 0.4),
            (Model::Particle, -0.2),
        ] {
            expect.case(format_args!("{name}, {model}"));
            let mut road = Road::new(vehicle.clone().cruise(1e3).build()?.model(model))?;
            road.set("steer", steer)?;
            road.set("drive", 1.5)?;
            road.universe.run(2.0)?;
            let before = road.car()?.pose();
            road.universe.run(1.0)?;
            let after = road.car()?.pose();
            let [from, to] = [before, after].map(|it| it.transform_point(DVec3::Z * line));
            let turn = (after.rotation * before.rotation.inverse()).to_scaled_axis().y;
            let radius = from.distance(to) / 2.0 / (turn / 2.0).sin();
            expect.percent("the radius", radius, base / steer.tan(), 2.0);
        }
    }
    Ok(())
}

#[test]
fn controls_share_out_their_values() -> Result<()> {
    let vehicle = sedan_on(wheel().brake(3.0).drive(0.5), wheel()).steering(Steering::Parallel);
    let (mut road, mut expect) = (Road::new(vehicle.build()?)?, Expect::default());
    for (control, value) in
        [("steer", 0.3), ("drive", 300.0), ("brake", 800.0), ("handbrake", 600.0)]
    {
        road.set(control, value)?;
    }
    road.universe.run(0.5)?;
    let read = |road: &Road, wheel: &str, coordinate: &str| {
        road.universe.get(road.universe.joint(road.car, wheel)?)?.coordinate(coordinate)
    };
    for (wheel, drive, brake) in [("front_left", 50.0, 300.0), ("rear_right", 100.0, 400.0)] {
        let spin = read(&road, wheel, "spin")?;
        expect.percent("the drive", spin.motor_effort, drive, 0.1);
        expect.percent("the brake", spin.settings.friction, brake, 0.1);
    }
    for wheel in ["front_left", "front_right"] {
        expect.near("the steering", read(&road, wheel, "steer")?.position, 0.3, 0.005);
    }

    // The wheels that stay keep their shares.
    road.universe.split(road.universe.joint(road.car, "front_left")?)?;
    road.set("handbrake", 0.0)?;
    road.set("brake", 80.0)?;
    for (wheel, brake) in [("front_right", 30.0), ("rear_left", 10.0)] {
        expect.percent("the brake", read(&road, wheel, "spin")?.settings.friction, brake, 0.1);
    }
    Ok(())
}

#[test]
fn it_cruises_round_a_bend_through_every_switch() -> Result<()> {
    let (mut road, mut expect) = (Road::new(sedan().cruise(1500.0).build()?)?, Expect::default());
    road.set("drive", 10.0)?;
    road.set("steer", 0.05)?;
    road.universe.run(4.0)?;
    let centre = |road: &Road| {
        let pose = road.car()?.pose();
        Ok::<_, Error>(
            pose.transform_point(dvec3(WHEELBASE / 0.05, 0.0, -WHEELBASE / 2.0)).with_y(0.0),
        )
    };
    let first = centre(&road)?;
    for model in [Model::Rigid, Model::Reduced, Model::Particle, Model::Maximal] {
        expect.case(model);
        road.universe.switch(road.car, model)?;
        let car = road.car;
        let errors = road.universe.record(1.5, |it| Ok(it.get(car)?.velocity().length() - 10.0))?;
        expect.at_most("the error in speed", worst(errors), 0.2);
    }
    // Of a radius of 52 m.
    expect.vector("the centre", centre(&road)?, first, 1.5);
    Ok(())
}

#[test]
fn the_default_suspension_bounces_at_one_and_a_half_hertz() -> Result<()> {
    let wheel = Wheel::new(Shape::sphere(RADIUS)).damper(0.0);
    let mut road = Road::new(sedan_on(wheel.clone(), wheel).build()?)?;
    let (car, sag) = (road.car, GRAVITY / (3.0 * std::f64::consts::PI).powi(2));
    let heights = road.universe.record(1.5, |it| Ok(it.get(car)?.position().y + sag))?;
    Expect::default().percent("the period", period(&heights), 1.0 / 1.5, 1.0);
    Ok(())
}

#[test]
fn bad_vehicles_are_refused_by_name() {
    let refusal = |vehicle: Vehicle| {
        vehicle.build().and_then(|car| Universe::new().add(car)).unwrap_err().to_string()
    };
    let with = |wheel| refusal(sedan().wheel("spare", DVec3::ZERO, wheel));
    for (message, part) in [
        (refusal(chassis()), "no wheel"),
        (refusal(chassis().axle("a", DVec3::X, wheel().steered())), "can't turn"),
        (refusal(chassis().axle("a", DVec3::X, wheel()).cruise(1.0)), "no driven wheel"),
        (refusal(sedan().cruise(f64::NAN)), "the most torque"),
        (refusal(sedan().wheel("rear_left", DVec3::ZERO, wheel())), "`rear_left`"),
        (refusal(sedan().wheel("spare", [f64::NAN; 3], wheel())), "`spare`: the position"),
        (with(Wheel::new(Part::empty())), "`spare`: it has no solid shape"),
        (with(wheel().spring(-1.0)), "`spare`: the spring"),
        (with(wheel().spring(0.0)), "no spring"),
        (with(wheel().brake(f64::NAN)), "`spare`: the share of the brake"),
        (with(wheel().travel(-0.1, 0.1)), "`spare`: the travel"),
        (with(wheel().tyre(Tyre::new().side_grip(0.0))), "`spare`: shape 0: the tyre's side grip"),
    ] {
        assert!(message.contains(part), "{message}");
    }
    let mut road = Road::new(sedan().build().unwrap()).unwrap();
    assert_eq!(road.set("brake", -1.0).unwrap_err().kind(), ErrorKind::BadNumber);
    let brake = road.universe.control(road.car, "brake").unwrap();
    let gains = road.universe.get_mut(brake).unwrap().set_gains(1.0, 0.0);
    assert_eq!(gains.unwrap_err().kind(), ErrorKind::Mismatch);
}

#[test]
fn on_deformable_tyres_it_flattens_them_and_holds_its_bend() -> Result<()> {
    let carcass = Softness::new().linear(2e5, 1e3).angular(1e5, 100.0);
    let tyre = Part::new(Shape::cylinder(DVec3::X, RADIUS, 0.2)).mass(20.0).friction(GRIP);
    let wheel = Wheel::new(tyre.deformable(carcass, 0.4)).preload(280.0 * GRAVITY);
    let car = sedan_on(wheel.clone(), wheel).cruise(1500.0).build()?;
    let (mut road, mut expect) = (Road::new(car)?, Expect::default());
    road.universe.run(2.0)?;
    let tyres = road.car()?.parts().filter(|it| it.skin().is_some());
    let flattening: f64 = tyres.map(|it| it.deformation().position.length()).sum();
    expect.percent("the flattening", flattening, (CAR_MASS - 32.0) * GRAVITY / 2e5, 2.0);
    road.set("drive", 5.0)?;
    road.set("steer", 0.1)?;
    road.universe.run(4.0)?;
    let (speed, turn) = road.lap(dvec3(0.0, 0.0, -WHEELBASE / 2.0), 2.0)?;
    expect.percent("the speed", speed, 5.0, 2.0);
    expect.percent("the radius", speed / turn, WHEELBASE / 0.1f64.tan(), 3.0);
    Ok(())
}
