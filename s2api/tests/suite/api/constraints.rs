use super::*;
use std::f64::consts::TAU;

#[test]
fn bare_ends_are_joined_as_they_lie() -> Outcome {
    let mut universe = empty_space();
    let [a, b] = [(0.0, 0.7), (2.0, -1.9)].map(|(x, angle)| {
        let turn = DQuat::from_axis_angle(DVec3::ONE.normalize(), angle);
        universe.add(cube_at([x, 0.0, 0.0]).rotation(turn)).unwrap()
    });
    let post = Connector::axis(a, [0.3, 0.2, 0.1], [1.0, 2.0, 3.0]);
    let cases = [
        (Constraint::hinge(a, b).at(DVec3::X).axis([0.0, 1.0, 1.0]), 0.0),
        (Constraint::hinge(World, b).axis(DVec3::Y).start(TAU + 1.0), TAU + 1.0),
        (Constraint::hinge(&post, b).start(-2.0), -2.0),
        (Constraint::slider(b, &post).start(0.5), 0.5),
        (Constraint::ball(a, b).at(DVec3::Y), 0.0),
        (Constraint::fixed(a, World), 0.0),
        (Constraint::distance(a, b), 2.0),
        (Constraint::distance(World, b).at([2.0, 3.0, 0.0]), 3.0),
    ];
    for (constraint, position) in cases {
        let constraint = universe.add(constraint)?;
        universe.step_n(5)?;
        assert_near(universe.get(constraint)?.position(), position, 1e-9);
        assert_close(universe.get(b)?.position(), [2.0, 0.0, 0.0], 1e-9);
        assert_near(universe.get(b)?.kinetic_energy(), 0.0, 1e-15);
        universe.remove(constraint)?;
    }
    Ok(())
}

#[test]
fn a_distance_is_a_rod_a_rope_or_a_spring() -> Outcome {
    let hang = |settings: fn(Constraint) -> Constraint| -> s2api::Result<f64> {
        let mut universe = Universe::new();
        let load = universe.add(cube_at([0.0, -1.0, 0.0]))?;
        let line = universe.add(settings(Constraint::distance(World, load)))?;
        universe.step_n(180)?;
        Ok(universe.get(line)?.position())
    };
    assert_near(hang(|rod| rod)?, 1.0, 0.005);
    assert_near(hang(|rope| rope.limits(0.0, 1.5))?, 1.5, 0.005);
    assert_near(hang(|it| it.spring(200.0).damper(40.0))?, 1.0 + 2.0 * GRAVITY / 200.0, 0.002);
    Ok(())
}

#[test]
fn a_connector_drags_its_constraints_and_takes_them_when_it_goes() -> Outcome {
    let mut universe = empty_space();
    let cube = universe.add(cube_at([0.0; 3]).damping(5.0, 5.0))?;
    let cursor = universe.add(Connector::point(World, DVec3::ZERO))?;
    let grip = universe.add(Constraint::ball(cursor, cube))?;
    universe.get_mut(cursor)?.set_local_pose([0.3, 0.0, 0.0])?;
    universe.step_n(120)?;
    assert_close(universe.get(cube)?.position(), [0.3, 0.0, 0.0], 0.005);
    universe.remove(cursor)?;
    assert!(!universe.contains(grip));
    universe.remove(cube)
}

#[test]
fn a_connector_feels_the_pull_towards_the_centre_of_a_turn() -> Outcome {
    let mut universe = empty_space();
    let top =
        universe.add(Object::dynamic(Shape::sphere(1.0)).angular_velocity([0.0, 3.0, 0.0]))?;
    let sensor = universe.add(Connector::frame(top, [2.0, 0.0, 0.0]))?;
    universe.step_n(7)?;
    let sensor = universe.get(sensor)?;
    assert_near(sensor.velocity().length(), 6.0, 1e-6);
    assert_close(sensor.acceleration(), sensor.position() * -9.0, 1e-6);
    Ok(())
}

/// A wheel of inertia 2 about Z, on a fixed axle.
fn flywheel(
    universe: &mut Universe,
    control: Control,
) -> s2api::Result<(JointHandle, ControlHandle)> {
    let inertia = DMat3::from_diagonal(DVec3::splat(2.0));
    let wheel =
        Part::empty().mass_properties(MassProperties { mass: 1.0, center: DVec3::ZERO, inertia });
    let axle = Joint::hinge("root", DVec3::ZERO, DVec3::Z).name("axle.1").start(0.5);
    let object = Object::dynamic(Part::empty()).fixed_base(true).part("wheel", wheel, axle);
    let object = universe.add(object.control("drive", control))?;
    Ok((universe.joint(object, "axle.1")?, universe.control(object, "drive")?))
}

#[test]
fn an_effort_control_adds_its_feed_forward_and_obeys_its_cap() -> Outcome {
    let mut universe = empty_space();
    let (axle, drive) =
        flywheel(&mut universe, Control::effort(["axle.1"]).feed_forward(1.0).cap(6.0))?;
    universe.set_control(drive, 3.0)?;
    universe.step_n(60)?;
    assert_near(universe.get(axle)?.velocity(), 2.0, 1e-6);
    assert_near(universe.get(drive)?.effort(), 4.0, 1e-6);
    universe.set_control(drive, -100.0)?;
    universe.step_n(60)?;
    assert_near(universe.get(axle)?.velocity(), -1.0, 1e-6);
    assert_near(universe.get(drive)?.effort(), -6.0, 1e-6);
    Ok(())
}

#[test]
fn a_position_control_holds_its_start_until_it_is_set() -> Outcome {
    let mut universe = empty_space();
    let (axle, drive) = flywheel(&mut universe, Control::position(["axle.1.angle"], 200.0, 40.0))?;
    universe.step_n(60)?;
    assert_near(universe.get(axle)?.position(), 0.5, 1e-9);
    universe.set_control(drive, 8.0)?;
    universe.step_n(120)?;
    assert_near(universe.get(axle)?.position(), 8.0, 0.01);
    Ok(())
}

#[test]
fn other_settings_change_under_a_control() -> Outcome {
    let mut universe = empty_space();
    let (axle, drive) =
        flywheel(&mut universe, Control::velocity(["axle.1"]).cap(10.0).value(2.0))?;
    universe.get_mut(axle)?.set_coordinate("angle", Coordinate::new().friction(3.0))?;
    universe.step_n(60)?;
    let angle = universe.get(axle)?.coordinate("angle")?;
    assert_eq!(angle.settings, Coordinate::new().friction(3.0));
    assert_close(
        DVec3::new(angle.velocity, angle.friction_effort, angle.motor_effort),
        [2.0, -3.0, 3.0],
        1e-3,
    );
    universe.get_mut(axle)?.set_limits(0.0, 3.0)?;
    universe.step_n(90)?;
    assert_near(universe.get(axle)?.position(), 3.0, 0.01);
    assert_near(universe.get(drive)?.effort(), 10.0, 1e-3);
    Ok(())
}

#[test]
fn joined_bodies_collide_only_if_asked() -> Outcome {
    let mut universe = empty_space();
    let cubes = universe.add_all([cube_at([0.0; 3]), cube_at([0.8, 0.0, 0.0])])?;
    let rail = universe.add(Constraint::slider(cubes[0], cubes[1]).axis(DVec3::X).damper(20.0))?;
    universe.step_n(10)?;
    assert_eq!(universe.contacts().count(), 0);
    universe.get_mut(rail)?.set_collide(true);
    universe.step_n(60)?;
    assert!(universe.get(rail)?.position() > 0.19);
    Ok(())
}
