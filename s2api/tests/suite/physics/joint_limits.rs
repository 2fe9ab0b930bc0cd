//! Limits stop a coordinate where they should, and report what that takes.

use super::fixture::*;

const HALF_DEGREE: f64 = 0.5_f64.to_radians();

in_both_models!(hinge_limits_work_at_and_beyond_half_a_turn);
/// With 2 N·m on an inertia of 1, the longest trip takes √(2·8π/2) = 5 s and ends at 10 rad/s.
fn hinge_limits_work_at_and_beyond_half_a_turn(model: Model) -> Result<()> {
    let mut expect = Expect::default();
    for degrees in [[170.0, 180.0, 190.0], [-270.0, 0.0, 270.0], [-720.0, 0.0, 720.0]] {
        let [lower, start, upper] = degrees.map(f64::to_radians);
        let mut universe = weightless()?;
        let (wheel, hinge) = hang(&mut universe, model, flywheel(1.0), |post, wheel| {
            Constraint::hinge(post, wheel).axis(DVec3::Z).start(start).limits(lower, upper)
        })?;
        for (torque, limit) in [(2.0, upper), (-2.0, lower)] {
            expect.case(format!("{degrees:?}, {torque} N·m"));
            let states = universe.drive(6.0, |universe| {
                universe.get_mut(wheel)?.apply_torque(DVec3::Z * torque)?;
                universe.get(hinge)?.coordinate("angle").map(|at| (at.position, at.limit_effort))
            })?;
            let changes = states.array_windows().map(|[before, after]| after.0 - before.0);
            expect.at_most("the turn in a step", worst(changes), 0.2);
            let reaction = states.iter().rev().take(30).map(|state| state.1).sum::<f64>() / 30.0;
            expect.percent("the reaction", reaction, -torque, 1.0);
            expect.near("the angle", universe.get(hinge)?.position(), limit, HALF_DEGREE);
            expect.at_most("the rate", universe.get(hinge)?.velocity().abs(), REST);
            let turned = DQuat::from_rotation_z(limit - start);
            let error = universe.get(wheel)?.rotation().angle_between(turned);
            expect.at_most("the wheel's error", error, HALF_DEGREE);
        }
    }
    Ok(())
}

in_both_models!(so_do_those_of_other_joints_under_any_motor);
fn so_do_those_of_other_joints_under_any_motor(model: Model) -> Result<()> {
    type Join = fn(ObjectHandle, ObjectHandle) -> Constraint;
    let kinds: [(Join, &str); 5] = [
        (Constraint::hinge, "angle"),
        (Constraint::cylindrical, "angle"),
        (Constraint::universal, "angle_x"),
        (Constraint::wheel, "spin"),
        (|post, wheel| Constraint::screw(post, wheel, 0.01), "angle"),
    ];
    let motors: [fn(f64) -> Motor; 3] = [
        |way| Motor::effort(2.0 * way),
        |way| Motor::velocity(100.0 * way, 2.0),
        |way| Motor::servo(100.0 * way, 1e3, 10.0).cap(2.0),
    ];
    let by_kinds = kinds.map(|kind| (kind, systems()[0].clone()));
    let all = by_kinds.into_iter().chain(each([kinds[0]], systems()[1..].to_vec()));
    let mut expect = Expect::default();
    for (((join, name), (method, system)), motor) in each(all, motors) {
        let (mut universe, limit) = (weightless_with(system)?, 720_f64.to_radians());
        let (_, joint) =
            hang(&mut universe, model, flywheel(1.0), |a, b| join(a, b).axis(DVec3::X))?;
        for way in [1.0, -1.0] {
            expect.case(format!("{:?}, {method}, {:?}", universe.get(joint)?.kind(), motor(way)));
            let settings = Coordinate::new().limits(-limit, limit).motor(motor(way));
            universe.get_mut(joint)?.set_coordinate(name, settings)?;
            let states = universe.record(6.0, |it| it.get(joint)?.coordinate(name))?;
            let farthest = worst(states.iter().map(|it| it.position));
            expect.at_most("the farthest", farthest, limit + HALF_DEGREE);
            let end = &states[states.len() - 1];
            expect.near("the angle", end.position, limit * way, HALF_DEGREE);
            expect.at_most("the rate", end.velocity.abs(), REST);
            expect.percent("the reaction", end.limit_effort, -2.0 * way, 1.0);
        }
    }
    Ok(())
}

in_both_models!(a_slider_stops_at_either_limit_without_overshoot);
/// The rail is at 45° to gravity, so its stop carries m·g/√2.
fn a_slider_stops_at_either_limit_without_overshoot(model: Model) -> Result<()> {
    let mut expect = Expect::default();
    for (up, limit) in [(1.0, -1.5), (-1.0, 0.5)] {
        expect.case(format!("limit {limit}"));
        let axis = dvec3(1.0, up, 0.0).normalize();
        let mut universe = awake()?;
        let (cube, slider) = hang(&mut universe, model, cube().mass(4.0), |post, cube| {
            Constraint::slider(post, cube).axis(axis).limits(-1.5, 0.5)
        })?;
        let offsets = universe.record(2.0, |universe| Ok(universe.get(slider)?.position()))?;
        expect.at_most("the farthest", worst(offsets), f64::abs(limit) + GIVE);
        expect.vector("the position", universe.get(cube)?.position(), axis * limit, GIVE);
        let effort = universe.get(slider)?.coordinate("offset")?.limit_effort;
        expect.percent("the reaction", effort, 4.0 * GRAVITY * axis.y, 1.0);
    }
    Ok(())
}

/// A rope lets a body fall freely until it is taut, and a strut carries it from below.
#[test]
fn distance_limits_act_only_when_they_are_reached() -> Result<()> {
    let mut expect = Expect::default();
    for (name, start, end) in [("rope", -1.0, -2.0), ("strut", 1.5, 0.5)] {
        expect.case(name);
        let mut universe = awake()?;
        let bob = universe.add(ball(0.1).mass(3.0).at(DVec3::Y * start))?;
        let link =
            universe.add(Constraint::distance(World, bob).at(DVec3::ZERO).limits(0.5, 2.0))?;
        universe.run(0.3)?;
        expect.percent("the free fall", universe.get(bob)?.velocity().y, -0.3 * GRAVITY, 1.0);
        expect.at_most("the slack force", universe.get(link)?.force().length(), 1e-6);
        universe.run(1.7)?;
        expect.vector("the position", universe.get(bob)?.position(), DVec3::Y * end, GIVE);
        expect.vector_percent(
            "the force",
            universe.get(link)?.force(),
            DVec3::Y * 3.0 * GRAVITY,
            1.0,
        );
    }
    Ok(())
}

in_both_models!(a_swing_limit_is_a_round_cone);
/// A level bar of 2 kg and 1 m droops to the cone, which then holds m·g·L/2·cos θ.
fn a_swing_limit_is_a_round_cone(model: Model) -> Result<()> {
    let mut expect = Expect::default();
    for (roll, degrees) in [(0.0, 30.0), (45.0, 30.0), (110.0, 30.0), (200.0, 70.0)] {
        expect.case(format!("{degrees}° cone, gravity rolled {roll}°"));
        let down = DQuat::from_rotation_x(f64::to_radians(roll)) * DVec3::NEG_Y;
        let cone = f64::to_radians(degrees);
        let mut universe = awake()?;
        universe.set_gravity(down * GRAVITY)?;
        let (bar, joint) = hang(&mut universe, model, level_bar(0.1), |post, bar| {
            Constraint::ball(post, bar).at(DVec3::ZERO).axis(DVec3::X).swing_limit(cone)
        })?;
        universe.run(2.0)?;
        let axis = universe.get(bar)?.rotation() * DVec3::X;
        expect.vector("the axis", axis, DVec3::X * cone.cos() + down * cone.sin(), HALF_DEGREE);
        let swing = universe.get(joint)?.coordinate("swing")?;
        expect.near("the swing", swing.position, cone, HALF_DEGREE);
        expect.percent("the reaction", swing.limit_effort, -GRAVITY * cone.cos(), 1.0);
    }
    Ok(())
}

in_both_models!(each_angle_of_a_ball_joint_has_its_own_limits);
fn each_angle_of_a_ball_joint_has_its_own_limits(model: Model) -> Result<()> {
    let mut expect = Expect::default();
    for (name, axis) in [("twist", DVec3::X), ("swing_y", DVec3::Y), ("swing_z", DVec3::Z)] {
        let mut universe = weightless()?;
        let range = Coordinate::new().limits(-0.3, 0.8);
        let (wheel, joint) = hang(&mut universe, model, flywheel(1.0), |post, wheel| {
            Constraint::ball(post, wheel).coordinate(name, range)
        })?;
        for (torque, limit) in [(2.0, 0.8), (-2.0, -0.3)] {
            expect.case(format!("{name}, {torque} N·m"));
            universe.drive(2.0, |universe| universe.get_mut(wheel)?.apply_torque(axis * torque))?;
            let turn = universe.get(wheel)?.rotation().to_scaled_axis();
            expect.vector("the turn", turn, axis * limit, HALF_DEGREE);
            let state = universe.get(joint)?.coordinate(name)?;
            expect.near("the angle", state.position, limit, HALF_DEGREE);
            expect.percent("the reaction", state.limit_effort, -torque, 1.0);
        }
    }
    Ok(())
}

in_both_models!(a_twist_limit_holds_while_the_joint_is_swung);
/// Twist is measured about the body's own axis, however far that has swung.
fn a_twist_limit_holds_while_the_joint_is_swung(model: Model) -> Result<()> {
    let mut universe = weightless()?;

    let bent = Coordinate::new().limits(1.0, 1.0);
    let (wheel, _) = hang(&mut universe, model, flywheel(1.0), |post, wheel| {
        let joint = Constraint::ball(post, wheel).limits(-0.4, 0.4).coordinate("swing_z", bent);
        joint.coordinate("swing_y", Coordinate::new().limits(0.0, 0.0))
    })?;
    universe.get_mut(universe.get(wheel)?.object().handle())?.set_damping(0.0, 3.0)?;
    let swing = DQuat::from_rotation_z(1.0);
    universe.get_mut(wheel)?.set_rotation(swing)?;
    universe.drive(3.0, |universe| universe.get_mut(wheel)?.apply_torque(swing * DVec3::X))?;
    let error = universe.get(wheel)?.rotation().angle_between(swing * DQuat::from_rotation_x(0.4));
    Expect::default().at_most("the error", error, HALF_DEGREE);
    Ok(())
}
