//! Closed forms for the joints that have several coordinates, for guides, and for ropes.

use std::f64::consts::{PI, TAU};

use super::fixture::*;

fn read(universe: &Universe, joint: ConstraintHandle, name: &str) -> Result<CoordinateState> {
    universe.get(joint)?.coordinate(name)
}

/// Shafts that meet at β, with the input at φ: the output turns at ω·cos β / (1 − sin²β·cos²φ),
/// where φ = 0 has the input's arm of the cross in the plane of the shafts.
#[test]
fn a_universal_joint_turns_its_output_unevenly() -> Result<()> {
    let (bend, speed) = (PI / 6.0, 2.0);
    let outward = DQuat::from_rotation_y(bend) * DVec3::Z;
    let mut universe = weightless()?;
    let input = universe.add(flywheel(1.0).at(DVec3::NEG_Z))?;
    let output = universe.add(flywheel(0.1).at(outward))?;
    let motor = Motor::velocity(speed, f64::INFINITY);
    let driven = universe.add(Constraint::hinge(World, input).axis(DVec3::Z).motor(motor))?;
    let bearing = universe.add(Constraint::hinge(World, output).axis(outward))?;
    let cross = Constraint::universal(input, output).at(DVec3::ZERO);
    universe.add(cross.axis(DVec3::X).second_axis(DVec3::Y))?;
    universe.run(0.5)?;
    let misses = universe.record(PI, |universe| {
        let across = bend.sin() * universe.get(driven)?.position().cos();
        Ok(universe.get(bearing)?.velocity() / (speed * bend.cos() / (1.0 - across * across)) - 1.0)
    })?;
    Expect::default().at_most("the error in the output's speed", worst(misses), 0.01);
    Ok(())
}

/// On an incline of 30° each slides at g/2, and presses on its guide with m·g·cos 30°.
#[test]
fn guides_let_a_body_slide_down_an_incline() -> Result<()> {
    let incline = DQuat::from_rotation_z(-PI / 6.0);
    let (downhill, normal) = (incline * DVec3::X, incline * DVec3::Y);
    let mut scene = awake()?;
    let body = scene.add(ball(0.2))?;
    let mut expect = Expect::default();
    for (guide, coordinate) in [
        (Constraint::planar(World, body).axis(normal).second_axis(downhill), "offset_y"),
        (Constraint::planar(World, body).axis(normal).second_axis(DVec3::Z), "offset_z"),
        (Constraint::point_on_plane(World, body).axis(normal).second_axis(downhill), "offset_y"),
        (Constraint::cylindrical(World, body).axis(downhill), "offset"),
        (Constraint::point_on_line(Connector::axis(World, DVec3::ZERO, downhill), body), "offset"),
        (Constraint::wheel(World, body).axis(normal).second_axis(downhill), "suspension"),
    ] {
        let mut universe = scene.clone();
        let guide = universe.add(guide)?;
        expect.case(format_args!("{:?} {coordinate}", universe.get(guide)?.kind()));
        expect.vector_percent(
            "the travel",
            universe.travel(body, 1.0)?,
            downhill * GRAVITY / 4.0,
            1.0,
        );
        let state = read(&universe, guide, coordinate)?;
        expect.percent("the coordinate", state.position, GRAVITY / 4.0, 1.0);
        expect.percent("its rate", state.velocity, GRAVITY / 2.0, 1.0);
        expect.vector_percent(
            "the force",
            universe.get(guide)?.force(),
            normal * GRAVITY * normal.y,
            1.0,
        );
    }
    Ok(())
}

in_both_models!(angles_follow_a_torque_and_keep_their_whole_turns);
/// A torque τ on a ball gives τ·t²/2I, which is two turns and more here. A rebuild keeps them.
fn angles_follow_a_torque_and_keep_their_whole_turns(model: Model) -> Result<()> {
    let at = DVec3::ZERO;
    let mut expect = Expect::default();
    for (joint, angle, axis) in [
        (Joint::universal("root", at, DVec3::Z, DVec3::NEG_Y), "angle_x", DVec3::Z),
        (Joint::universal("root", at, DVec3::Z, DVec3::NEG_Y), "angle_y", DVec3::NEG_Y),
        (Joint::planar("root", at, DVec3::Y), "angle", DVec3::Y),
        (Joint::cylindrical("root", at, DVec3::Z), "angle", DVec3::Z),
        (Joint::wheel("root", at), "spin", DVec3::X),
        (Joint::wheel("root", at).steered(), "spin", DVec3::X),
        (Joint::wheel("root", at).steered(), "steer", DVec3::Y),
    ] {
        let rotor = Part::new(Shape::sphere(0.5)).mass(10.0);
        let object = Object::dynamic(Shape::cube(0.1)).fixed_base(true).part("rotor", rotor, joint);
        let torque = Control::effort([format!("rotor.{angle}")]).value(8.0);
        let mut universe = weightless()?;
        let object = universe.add(object.control("torque", torque).model(model))?;
        let joint = universe.joint(object, "rotor")?;
        expect.case(format_args!("{:?} {angle}", universe.get(joint)?.kind()));
        universe.run(2.0)?;
        let spin = universe.get(universe.part(object, "rotor")?)?.angular_velocity();
        expect.vector_percent("the spin", spin, 16.0 * axis, 1.0);
        for model in [Model::Maximal, Model::Rigid, Model::Reduced, Model::Maximal] {
            universe.switch(object, model)?;
            expect.percent(
                "the angle",
                universe.get(joint)?.coordinate(angle)?.position,
                16.0,
                1.0,
            );
        }
    }
    Ok(())
}

in_both_models!(a_wheel_bounces_on_its_spring_and_spins_on);
/// T = 2π·√(m/k), about a sag of m·g/k. The spring leaves the spin and the steering alone.
fn a_wheel_bounces_on_its_spring_and_spins_on(model: Model) -> Result<()> {
    let mut universe = awake()?;
    let (_, hub) =
        hang(&mut universe, model, ball(0.3).angular_velocity([20.0, 0.0, 0.0]), |post, wheel| {
            Constraint::wheel(post, wheel).axis(DVec3::X).steered().spring(40.0)
        })?;
    let heights = universe.record(3.0, |it| Ok(it.get(hub)?.position() + GRAVITY / 40.0))?;
    let mut expect = Expect::default();
    expect.percent("the period", period(&heights), TAU / 40.0_f64.sqrt(), 1.0);
    expect.percent("the spin", universe.get(hub)?.coordinate("spin")?.position, 60.0, 1.0);
    expect.near("the steering", universe.get(hub)?.coordinate("steer")?.position, 0.0, 1e-3);
    Ok(())
}

in_both_models!(a_steered_wheel_bears_the_gyroscopic_torque);
/// Steering a spinning wheel at Ω takes the torque I·ω·Ω, square to both the strut and the axle.
fn a_steered_wheel_bears_the_gyroscopic_torque(model: Model) -> Result<()> {
    let mut universe = weightless()?;
    let (_, hub) = hang(
        &mut universe,
        model,
        flywheel(2.0).angular_velocity([10.0, 0.5, 0.0]),
        |post, wheel| Constraint::wheel(post, wheel).axis(DVec3::X).steered(),
    )?;
    universe.run(2.0)?;
    let mut expect = Expect::default();
    expect.percent("the steering", universe.get(hub)?.coordinate("steer")?.position, 1.0, 1.0);
    let axle = DQuat::from_rotation_y(1.0) * DVec3::X;
    let torque = 2.0 * 10.0 * 0.5 * DVec3::Y.cross(axle);
    expect.vector_percent("the torque", universe.get(hub)?.torque(), torque, 2.0);
    Ok(())
}

/// On a line that turns at Ω, a bead let go at r₀ is at r₀·cosh(Ω·t), pushed sideways by 2·m·Ω·ṙ.
#[test]
fn a_bead_flies_out_along_a_turning_line() -> Result<()> {
    let mut universe = weightless()?;
    let rod = universe.add(Object::kinematic(Part::empty()).angular_velocity(DVec3::Y))?;
    let bead = ball(0.05).model(Model::Particle).at(DVec3::X).velocity(DVec3::NEG_Z);
    let bead = universe.add(bead)?;
    let guide = universe.add(Constraint::point_on_line(rod, bead).axis(DVec3::X).start(1.0))?;
    universe.run(2.0)?;
    let (guide, mut expect) = (universe.get(guide)?, Expect::default());
    expect.percent("the radius", guide.position(), 2.0_f64.cosh(), 1.0);
    expect.percent("the push", guide.force().length(), 2.0 * (2.0 - STEP / 2.0).sinh(), 1.0);
    Ok(())
}

/// Thrown up from the end of its rope, a weight flies as if free, is caught, and hangs on m·g.
#[test]
fn a_rope_pulls_and_never_pushes() -> Result<()> {
    let mut universe = awake()?;
    let weight = universe.add(ball(0.1).at([0.0, -2.0, 0.0]).velocity([0.0, 4.0, 0.0]))?;
    let rope = universe.add(Constraint::rope(World, weight, 2.0))?;
    let mut expect = Expect::default();
    let slack = universe.record(0.75, |it| Ok(it.get(rope)?.force().length()))?;
    expect.at_most("the force while slack", worst(slack), 0.0);
    let lengths = universe.record(2.0, |it| Ok(it.get(rope)?.position()))?;
    expect.near("the greatest length", worst(lengths), 2.0, GIVE);
    expect.vector_percent("the tension", universe.get(rope)?.force(), DVec3::Y * GRAVITY, 1.0);
    universe.get_mut(rope)?.set_limits(f64::NEG_INFINITY, 3.0)?;
    expect.vector("the drop once let out", universe.travel(weight, 2.0)?, DVec3::NEG_Y, GIVE);
    Ok(())
}
