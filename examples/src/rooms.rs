//! Three rooms, each a System with its own region and settings. Balls and a jointed cart roll
//! through the doors.

use crate::Watch;
use s2api::Aabb;
use s2api::prelude::*;

const ROOM_LENGTH: f64 = 6.0;

pub fn play(watch: Watch) -> s2api::Result<()> {
    let mut universe = build()?;
    watch(&universe);
    while universe.time() < 8.0 {
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

fn build() -> s2api::Result<Universe> {
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)).name("floor"))?;
    let rooms = [
        System::new().name("hall"),
        System::new().name("lab").time_step(0.001).precision(Precision::F64).solver(Solver::Direct),
        System::new().name("store").time_step(1.0 / 90.0).substeps(2),
    ];
    for (index, room) in (0..).zip(rooms) {
        let centre = DVec3::new(ROOM_LENGTH * (f64::from(index) + 0.5), 1.0, 0.0);
        let bounds = Aabb::from_center(centre, DVec3::new(ROOM_LENGTH / 2.0, 2.0, 3.0));
        universe.add_system(room.region(bounds, 0.2))?;
        // The far wall, with a door 3 m wide in all but the last.
        let (width, z) = if index < 2 { (1.5, 2.25) } else { (3.0, 1.5) };
        for z in [-z, z] {
            let wall = Object::fixed(Shape::cuboid([0.15, 2.0, width])).name("wall");
            universe.add(wall.at([bounds.max.x, 1.0, z]))?;
        }
    }
    for (z, speed) in [(-1.2, 3.0), (-0.8, 2.2), (1.0, 2.6)] {
        let ball = Object::dynamic(Shape::sphere(0.11)).name("ball").mass(6.0).at([1.0, 0.11, z]);
        universe.add(ball.velocity([speed, 0.0, 0.0]).angular_velocity([
            0.0,
            0.0,
            -speed / 0.11,
        ]))?;
    }
    universe.add(cart(2.0).at([1.5, 0.15, 0.0]))?;
    Ok(universe)
}

/// A trolley that is already rolling along X, at this speed in m/s.
fn cart(speed: f64) -> Object {
    let wheel = Part::new(Shape::cylinder(DVec3::Z, 0.15, 0.05)).mass(1.5).friction(0.9);
    let mut cart = Object::new("deck", Part::new(Shape::cuboid([1.0, 0.08, 0.5])).mass(20.0));
    for (index, [x, z]) in [[0.4, 0.3], [0.4, -0.3], [-0.4, 0.3], [-0.4, -0.3]].iter().enumerate() {
        let axle = Joint::hinge("deck", [*x, 0.0, *z], DVec3::Z).start_velocity(-speed / 0.15);
        cart = cart.part(format!("wheel {index}"), &wheel, axle);
    }
    cart.name("cart").velocity([speed, 0.0, 0.0])
}

#[test]
fn no_speed_jumps_at_a_door() -> s2api::Result<()> {
    let mut universe = build()?;
    let rollers = universe.objects().filter(|object| object.motion() == Motion::Dynamic);
    let mut logs: Vec<_> = rollers.map(|object| (object.handle(), Vec::new())).collect();
    for _ in 0..400 {
        universe.step()?;
        for (handle, log) in &mut logs {
            let object = universe.get(*handle)?;
            log.push((object.host().map(|it| it.name().to_owned()), object.velocity().length()));
        }
    }
    for (handle, log) in logs {
        let doors: Vec<_> = (1..log.len()).filter(|&step| log[step].0 != log[step - 1].0).collect();
        let rooms: Vec<_> = doors.iter().map(|&step| log[step].0.as_deref()).collect();
        assert_eq!(rooms, [Some("lab"), Some("store")], "{handle:?}");
        for door in doors {
            let before = log[door - 1].1;
            for (_, speed) in &log[door..door + 15] {
                assert!((speed / before - 1.0).abs() < 0.01, "{handle:?}: {before} to {speed} m/s");
            }
        }
    }
    Ok(())
}

#[test]
fn a_disabled_room_takes_no_step_and_goes_on_from_where_it_was() -> s2api::Result<()> {
    let mut universe = build()?;
    universe.step_n(180)?;
    let (lab, mut unbroken) = (universe.system("lab")?, universe.clone());
    let inside: Vec<_> = universe.get(lab)?.objects().map(|object| object.handle()).collect();
    assert_eq!(inside.len(), 4);

    universe.get_mut(lab)?.set_enabled(false);
    let alarm = |_: &mut Tick| Err(s2api::Error::custom("the lab took a step"));
    let alarm = universe.add_system_controller(lab, "alarm", alarm)?;
    universe.step_n(600)?;
    assert_eq!(universe.moved().count(), 0);

    universe.remove(alarm)?;
    universe.get_mut(lab)?.set_enabled(true);
    universe.step_n(30)?;
    unbroken.step_n(30)?;
    for object in inside {
        assert_eq!(universe.get(object)?.pose(), unbroken.get(object)?.pose());
    }
    Ok(())
}
