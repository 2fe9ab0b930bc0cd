//! Bodies that touch nothing: gravity, damping, forces, impulses and spin.

use super::fixture::*;

/// A 3 kg box, turned so that its inertia is not diagonal in world axes.
fn brick() -> Object {
    Object::dynamic(Shape::cuboid([0.6, 0.4, 0.2])).mass(3.0).rotation(brick_rotation())
}

fn brick_rotation() -> DQuat {
    DQuat::from_scaled_axis(dvec3(0.3, -0.8, 0.5))
}

/// The brick's spin when it has this angular momentum. Its moments are m·(b² + c²)/12.
fn brick_spin(momentum: DVec3) -> DVec3 {
    brick_rotation() * (brick_rotation().inverse() * momentum / dvec3(0.05, 0.1, 0.13))
}

/// What is exact but for rounding is held to this percentage, which allows for `f32`.
const ROUNDING: f64 = 0.01;

#[test]
fn a_thrown_body_follows_a_parabola_scaled_by_its_gravity() -> Result<()> {
    let (throw, seconds) = (dvec3(3.0, 8.0, -1.0), 2.0);
    let mut expect = Expect::default();
    for (model, scale) in [(Model::Rigid, 1.0), (Model::Rigid, -0.5), (Model::Particle, 1.0)] {
        expect.case(format!("{model}, gravity × {scale}"));
        let mut universe = awake()?;
        let body = universe.add(brick().model(model).gravity_scale(scale).velocity(throw))?;
        let travel = universe.travel(body, seconds)?;
        let gained = DVec3::NEG_Y * GRAVITY * scale * seconds;
        expect.vector_percent(
            "the velocity",
            universe.get(body)?.velocity(),
            throw + gained,
            ROUNDING,
        );
        // A first-order method is ahead by half a substep's worth of the speed gained.
        let tolerance = 1.01 * gained.length() * SUBSTEP / 2.0;
        expect.vector("the travel", travel, (throw + gained / 2.0) * seconds, tolerance);
    }
    Ok(())
}

#[test]
fn damping_makes_velocities_decay_exponentially() -> Result<()> {
    let mut universe = weightless()?;
    let (velocity, spin) = (dvec3(3.0, -1.0, 2.0), dvec3(1.0, 4.0, -2.0));
    let body =
        universe.add(ball(0.5).damping(0.5, 0.8).velocity(velocity).angular_velocity(spin))?;
    universe.run(2.0)?;
    let (body, mut expect) = (universe.get(body)?, Expect::default());
    expect.vector_percent("the velocity", body.velocity(), velocity * f64::exp(-0.5 * 2.0), 1.0);
    expect.vector_percent("the spin", body.angular_velocity(), spin * f64::exp(-0.8 * 2.0), 1.0);
    Ok(())
}

#[test]
fn a_damped_fall_ends_at_gravity_over_the_damping() -> Result<()> {
    let mut universe = awake()?;
    let body = universe.add(brick().damping(2.0, 0.0))?;
    universe.run(5.0)?;
    Expect::default().percent("the speed", -universe.get(body)?.velocity().y, GRAVITY / 2.0, 1.0);
    Ok(())
}

/// Δv = J/m and Δω = I⁻¹·(r × J), with no step. A particle takes the first alone.
#[test]
fn an_impulse_off_the_centre_changes_velocity_and_spin_at_once() -> Result<()> {
    let (centre, arm, impulse) =
        (dvec3(5.0, 6.0, 7.0), dvec3(0.2, 0.1, -0.1), dvec3(1.0, -2.0, 3.0));
    let mut expect = Expect::default();
    let turning = brick_spin(arm.cross(impulse));
    for (model, spin) in [(Model::Rigid, turning), (Model::Particle, DVec3::ZERO)] {
        expect.case(model);
        let mut universe = weightless()?;
        let body = universe.add(brick().model(model).at(centre))?;
        universe.get_mut(body)?.apply_impulse_at(impulse, centre + arm)?;
        let body = universe.get(body)?;
        expect.vector_percent("the velocity", body.velocity(), impulse / 3.0, ROUNDING);
        expect.vector_percent("the spin", body.angular_velocity(), spin, ROUNDING);
    }
    Ok(())
}

#[test]
fn a_force_and_a_torque_last_for_one_step() -> Result<()> {
    let (force, torque) = (dvec3(6.0, 0.0, -3.0), dvec3(0.01, 0.02, -0.03));
    let mut universe = weightless()?;
    let body = universe.add(brick())?;
    universe.get_mut(body)?.apply_force(force)?;
    universe.get_mut(body)?.apply_torque(torque)?;
    universe.step_n(3)?;
    let (body, mut expect) = (universe.get(body)?, Expect::default());
    expect.vector_percent("the velocity", body.velocity(), force * STEP / 3.0, ROUNDING);
    // The brick turns by under a milliradian, which changes its inertia by about as much.
    expect.vector_percent("the spin", body.angular_velocity(), brick_spin(torque * STEP), 0.1);
    Ok(())
}

/// With no torque, a disc's axis circles its angular momentum L at |L| over the transverse moment.
#[test]
fn a_spinning_disc_wobbles_at_the_rate_of_free_precession() -> Result<()> {
    let moments = dvec3(0.75 + 0.01, 1.5, 0.75 + 0.01) / 12.0;
    let spin = dvec3(1.5, 5.0, 0.0);
    let mut universe = weightless()?;
    let disc = Object::dynamic(Shape::cylinder(DVec3::Y, 0.5, 0.1)).mass(1.0);
    let disc = universe.add(disc.angular_velocity(spin))?;
    universe.run(2.0)?;
    let axis = DQuat::from_scaled_axis(moments * spin / moments.x * 2.0) * DVec3::Y;
    Expect::default().vector_percent(
        "the axis",
        universe.get(disc)?.rotation() * DVec3::Y,
        axis,
        1.0,
    );
    Ok(())
}

/// About the one free axis n, the moment is nᵀ·I·n.
#[test]
fn locked_axes_stay_still_and_leave_the_others_free() -> Result<()> {
    let mut universe = awake()?;
    let locked = brick().lock_translation([false, true, false]).lock_rotation([true, false, true]);
    let body = universe.add(locked)?;
    universe.drive(1.0, |universe| {
        universe.get_mut(body)?.apply_force([3.0, 5.0, 0.0])?;
        universe.get_mut(body)?.apply_torque([0.3, 0.1, 0.2])
    })?;
    let axis = brick_rotation().inverse() * DVec3::Y;
    let moment = (axis * axis).dot(dvec3(0.05, 0.1, 0.13));
    let (body, mut expect) = (universe.get(body)?, Expect::default());
    expect.vector_percent("the velocity", body.velocity(), DVec3::X, ROUNDING);
    expect.vector_percent("the spin", body.angular_velocity(), DVec3::Y * 0.1 / moment, 1.0);
    Ok(())
}

#[test]
fn a_box_spins_freely_as_one_body_or_as_two_welded_halves() -> Result<()> {
    let half = |z: f64| Part::new(Shape::cuboid([0.1, 0.4, 0.5]).at([0.0, 0.0, z])).mass(1.0);
    let weld = Joint::fixed("front", DVec3::ZERO);
    let halves = Object::new("front", half(0.25)).part("back", half(-0.25), weld);
    let whole = Object::dynamic(Shape::cuboid([0.1, 0.4, 1.0])).mass(2.0);
    let mut expect = Expect::default();
    for (method, system) in systems() {
        expect.case(method);
        expect_tumble(&mut expect, system, whole.clone())?;
    }
    for model in [Model::Maximal, Model::Reduced] {
        expect.case(model);
        expect_tumble(&mut expect, System::new(), halves.clone().model(model))?;
    }
    Ok(())
}

/// The time of the flip is from an accurate integration of Euler's equations, to three steps.
fn expect_tumble(expect: &mut Expect, system: System, body: Object) -> Result<()> {
    let mut universe = weightless_with(system)?;
    let fast = universe.add(body.clone().angular_velocity([20.0, 5.0, 30.0]))?;
    let slow = universe.add(body.at(DVec3::X * 5.0).angular_velocity([0.0, 10.0, 0.1]))?;
    let (momentum, energy) =
        universe.get(fast).map(|it| (it.angular_momentum(), it.kinetic_energy()))?;
    let history = universe.record(60.0, |universe| {
        let (fast, slow) = (universe.get(fast)?, universe.get(slow)?);
        let middle = (slow.rotation().inverse() * slow.angular_velocity()).y;
        Ok([fast.angular_momentum().distance(momentum), fast.kinetic_energy() / energy, middle])
    })?;
    let [drifts, shares, middle] =
        [0, 1, 2].map(|index| history.iter().map(|at| at[index]).collect::<Vec<_>>());
    expect.at_most("the drift in angular momentum", worst(drifts) / momentum.length(), 0.01);
    expect.at_least("the least energy", shares.iter().copied().fold(1.0, f64::min), 0.9);
    expect.at_most("the most", worst(shares), 1.01);
    expect.near(
        "the first flip",
        crossings(&middle)[0] * universe.time_step() / STEP,
        0.743,
        3.0 * STEP,
    );
    Ok(())
}

/// The fastest turns by 0.9 rad in a substep.
#[test]
fn any_shape_keeps_its_angular_momentum_at_any_spin() -> Result<()> {
    let shapes = [
        ("needle", Shape::capsule(DVec3::X, 0.005, 1.0)),
        ("coin", Shape::cylinder(DVec3::Y, 0.3, 0.005)),
        ("plank", Shape::cuboid([0.01, 0.2, 2.0])),
    ];
    let mut expect = Expect::default();
    for ((name, shape), scale) in each(shapes, [0.01, 1.0, 3.0, 6.0]) {
        expect.case(format!("{name}, × {scale}"));
        let mut universe = weightless()?;
        let body = Object::dynamic(shape).angular_velocity(dvec3(20.0, 5.0, 30.0) * scale);
        let body = universe.add(body)?;
        let read =
            |it: &Universe| it.get(body).map(|it| (it.angular_momentum(), it.kinetic_energy()));
        let (momentum, energy) = read(&universe)?;
        let history = universe.record(60.0, read)?;
        let drift = worst(history.iter().map(|at| at.0.distance(momentum)));
        expect.at_most("the drift", drift / momentum.length(), 0.01);
        expect.at_most("the most energy", worst(history.iter().map(|at| at.1 / energy)), 1.01);
        expect.at_least("the last", history[history.len() - 1].1 / energy, 0.9);
    }
    Ok(())
}
