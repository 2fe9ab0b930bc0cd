//! Beads on curves, and wagons on rails.

use super::fixture::*;
use std::f64::consts::TAU;

fn ring(radius: f64) -> Result<Curve> {
    let spoke = |at| DQuat::from_rotation_y(f64::from(at) * TAU / 48.0) * DVec3::Z * radius;
    Curve::closed_spline((0..48).map(spoke))
}

/// A closed track that is in no plane, so that a frame which never rolls doesn't close.
fn hills() -> Result<Curve> {
    Curve::closed_spline((0..40).map(|at| f64::from(at) * TAU / 40.0).map(|angle| {
        let radius = 8.0 + 2.0 * (2.0 * angle).sin();
        dvec3(radius * angle.sin(), 1.5 * (2.0 * angle).cos() + angle.sin(), radius * angle.cos())
    }))
}

fn bead_on(
    universe: &mut Universe,
    curve: &Curve,
    place: f64,
    speed: f64,
) -> Result<(ObjectHandle, Constraint)> {
    let pose = curve.pose_at(place)?;
    let bead =
        universe.add(ball(0.05).at(pose.position).velocity(pose.rotation * DVec3::X * speed))?;
    Ok((bead, Constraint::point_on_curve(Connector::curve(World, curve), bead)))
}

#[test]
fn a_place_counts_laps_through_switches_and_takes_motors_limits_and_friction() -> Result<()> {
    let (ring, mut expect) = (ring(0.5)?, Expect::default());
    expect.near("the length", ring.length(), TAU / 2.0, 1e-5);
    let mut universe = awake()?;
    let (bead, wire) = bead_on(&mut universe, &ring, 1.0, 0.0)?;
    let wire = universe
        .add(wire.start(1.0 - ring.length()).motor(Motor::velocity(3.0, 1e3)).limits(-9.0, 9.0))?;
    for &model in Model::ALL.iter().cycle().take(6) {
        universe.switch(bead, model)?;
        universe.run(0.5)?;
    }
    expect.near("the place", universe.get(wire)?.position(), 10.0 - ring.length(), 3.0 * STEP);
    universe.run(2.0)?;
    expect.near("the place at the limit", universe.get(wire)?.position(), 9.0, GIVE);
    expect.vector("the bead", universe.get(bead)?.position(), ring.pose_at(9.0)?.position, GIVE);

    let mut universe = awake()?;
    let wire = bead_on(&mut universe, &ring, 0.0, -4.0)?.1;
    let wire = universe.add(wire.friction(2.0))?;
    universe.run(3.0)?;
    expect.percent("the way to rest, m·v²/2F", universe.get(wire)?.position(), -4.0, 1.0);
    Ok(())
}

#[test]
fn an_open_curve_stops_at_both_ends_whatever_its_limits() -> Result<()> {
    let (points, mut expect) =
        ([[0.0, 0.0, 0.0], [1.0, 0.0, 0.2], [2.0, 0.0, 0.0], [3.0, 0.0, 0.3]], Expect::default());
    for curve in [Curve::spline(points)?, Curve::polyline(points)?] {
        for (speed, end) in [(5.0, 3), (-5.0, 0)] {
            let mut universe = awake()?;
            let (bead, wire) = bead_on(&mut universe, &curve, 1.5, speed)?;
            universe.add(wire.limits(-100.0, 100.0))?;
            universe.run(2.0)?;
            expect.vector("the bead", universe.get(bead)?.position(), points[end].into(), GIVE);
            expect.at_most("its speed", universe.get(bead)?.velocity().length(), REST);
        }
    }
    Ok(())
}

#[test]
fn each_corner_of_a_polyline_keeps_the_cosine_of_the_speed() -> Result<()> {
    let corners = (0..12).map(|at| DQuat::from_rotation_y(f64::from(at) * TAU / 12.0) * DVec3::Z);
    let (curve, mut expect) = (Curve::closed_polyline(corners)?, Expect::default());
    let side = curve.length() / 12.0;
    for speed in [2.0, -3.1] {
        let mut universe = awake()?;
        let (bead, wire) = bead_on(&mut universe, &curve, side / 2.0, speed)?;
        let wire = universe.add(wire)?;
        universe.run(12.0)?;
        let passed = (universe.get(wire)?.position() / side).floor().abs();
        expect.at_least("the corners passed", passed, 12.0);
        let kept = speed.abs() * (TAU / 12.0).cos().powf(passed);
        expect.percent("the speed", universe.get(bead)?.velocity().length(), kept, 0.1);
    }
    Ok(())
}

#[test]
fn a_bead_keeps_to_its_own_stretch_of_a_figure_of_eight_until_it_is_put_elsewhere() -> Result<()> {
    let angles = (0..64).map(|at| f64::from(at) * TAU / 64.0);
    let eight =
        Curve::closed_spline(angles.map(|it| dvec3(2.0 * it.sin(), 0.0, (2.0 * it).sin())))?;
    let (mut universe, mut expect, middle) = (awake()?, Expect::default(), eight.length() / 2.0);
    let (bead, wire) = bead_on(&mut universe, &eight, middle, 3.0)?;
    let wire = universe.add(wire.start(middle))?;
    universe.run(10.0)?;
    expect.percent("the way", universe.get(wire)?.position() - middle, 30.0, 1.0);
    let elsewhere = universe.get(wire)?.position() + 0.4 * eight.length();
    universe.get_mut(bead)?.set_position(eight.pose_at(elsewhere)?.position)?;
    expect.near("the new place", universe.get(wire)?.position(), elsewhere, 1e-6);
    Ok(())
}

#[test]
fn a_rails_frame_turns_smoothly_across_the_seam() -> Result<()> {
    let (track, mut expect) = (hills()?, Expect::default());
    let poses = (-2000..10_000)
        .map(|at| track.pose_at(0.01 * f64::from(at)))
        .collect::<Result<Vec<_>>>()?;
    let steps = poses.array_windows().map(|[a, b]| a.inverse_mul(b));
    let (ways, turns): (Vec<_>, Vec<_>) =
        steps.map(|it| (it.position, it.rotation.xyz() * it.rotation.w.signum() * 200.0)).unzip();
    // Curvatures are under 1/m, and a step of 1 cm bends away by half its square times that.
    expect.at_most(
        "the miss of a step",
        worst(ways.iter().map(|it| it.distance(DVec3::X * 0.01))),
        5e-5,
    );
    expect.at_most(
        "a change of turning, in rad/m",
        worst(turns.array_windows().map(|[a, b]| a.distance(*b))),
        0.01,
    );
    expect.at_least("the steady roll", turns[0].x.abs(), 0.005);
    Ok(())
}

#[test]
fn a_train_keeps_to_its_rail_and_keeps_its_energy_from_lap_to_lap() -> Result<()> {
    let (track, mut universe, mut expect) = (hills()?, awake()?, Expect::default());
    let rail = universe.add(Connector::curve(World, &track))?;
    let (mut wagons, mut bogies) = (Vec::new(), Vec::new());
    for place in [0.0, -1.5, -3.0] {
        let pose = track.pose_at(place)?;
        let wagon = Object::dynamic(Shape::cuboid([1.0, 0.4, 0.6])).pose(pose);
        let wagon = universe.add(wagon.velocity(pose.rotation * DVec3::X * 8.0))?;
        bogies.push(universe.add(Constraint::rail(rail, wagon).start(place))?);
        universe.add_all(wagons.last().map(|&last| Constraint::distance(last, wagon)))?;
        wagons.push(wagon);
    }
    universe.step()?;
    let energy = |universe: &Universe| -> f64 {
        universe
            .objects()
            .map(|it| it.kinetic_energy() + it.mass() * GRAVITY * (it.position().y + 2.5))
            .sum()
    };
    let (start, lap_of) = (energy(&universe), |it: &Universe| {
        Ok::<_, Error>(it.get(bogies[0])?.position() / track.length())
    });
    for lap in 1..=3 {
        let mut misses = Vec::new();
        while lap_of(&universe)? < f64::from(lap) && universe.time() < 60.0 {
            universe.step()?;
            for (&wagon, &bogie) in wagons.iter().zip(&bogies) {
                let off = track
                    .pose_at(universe.get(bogie)?.position())?
                    .inverse_mul(&universe.get(wagon)?.pose());
                misses.push(off.position.length() + 2.0 * off.rotation.xyz().length());
            }
        }
        expect.at_most("the miss", worst(misses), GIVE);
        expect.percent("the energy", energy(&universe), start, f64::from(lap));
    }
    expect.at_least("the laps", lap_of(&universe)?, 3.0);
    Ok(())
}
