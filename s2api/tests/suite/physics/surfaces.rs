//! Sliding and rolling on surfaces.

use super::fixture::*;

/// A bowl 4 m wide, as a height field of this many samples a side.
fn bowl(samples: usize) -> Geometry {
    let along = |index: usize| 4.0 * index as f64 / (samples - 1) as f64 - 2.0;
    let height =
        |index: usize| 0.3 * along(index % samples).powi(2) + 0.2 * along(index / samples).powi(2);
    Geometry::height_field(
        (0..samples * samples).map(height).collect::<Vec<_>>(),
        samples,
        samples,
        [4.0, 4.0],
    )
    .expect("it is valid")
}

/// The same triangles, of which no two share a vertex.
fn as_mesh(field: &Geometry) -> Geometry {
    let count = field.triangle_count();
    let vertices: Vec<_> = (0..count).filter_map(|index| field.triangle(index)).flatten().collect();
    Geometry::mesh(
        vertices,
        (0..count as u32).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]).collect::<Vec<_>>(),
    )
    .expect("it is valid")
}

fn distance_from(geometry: &Geometry, point: DVec3) -> f64 {
    cold::query::nearest_point(geometry, &Pose::IDENTITY, point).distance
}

#[test]
fn a_point_slides_across_edges_and_neither_leaves_nor_gains_energy() -> Result<()> {
    let mut expect = Expect::default();
    for (geometry, least_kept) in [(bowl(9), 0.0), (as_mesh(&bowl(9)), 0.0), (bowl(201), 0.7)] {
        expect.case(format_args!("{geometry:?}"));
        let (mut universe, start) = (awake()?, dvec3(1.5, 0.725, 0.5));
        let bead = universe.add(ball(0.05).at(start).velocity(DVec3::Z * 0.8))?;
        universe
            .add(Constraint::point_on_surface(Connector::surface(World, geometry.clone()), bead))?;
        let first = GRAVITY * start.y + 0.32;
        let path = universe
            .record(10.0, |it| it.get(bead).map(|it| (it.position(), it.kinetic_energy())))?;
        expect.at_most(
            "the distance",
            worst(path.iter().map(|it| distance_from(&geometry, it.0))),
            GIVE,
        );
        let energies: Vec<_> = path.iter().map(|(at, kinetic)| kinetic + GRAVITY * at.y).collect();
        let mut least = first;
        for &energy in &energies {
            // The scheme's own ripple is g·v·h/2 each way, at under 2 m/s of climb.
            expect.at_most("the energy", energy, least + 2.0 * GRAVITY * SUBSTEP);
            least = least.min(energy);
        }
        expect.at_least("the share kept for a second", energies[60] / first, least_kept);
        expect.at_most(
            "the furthest it swings",
            path.iter().map(|it| it.0.x).fold(0.0, f64::min),
            -0.8,
        );
    }
    Ok(())
}

#[test]
fn a_rim_stops_a_point_and_a_sharp_edge_takes_it_round() -> Result<()> {
    let (mut universe, mut expect) = (awake()?, Expect::default());
    universe.set_gravity([3.0, -9.0, 1.0])?;
    let level = Geometry::height_field(vec![0.0; 25], 5, 5, [2.0, 2.0]).expect("it is valid");
    for geometry in [as_mesh(&level), level] {
        let bead = universe.add(ball(0.05).at([0.1, 0.0, -0.3]).filter(Filter::NONE))?;
        universe.add(Constraint::point_on_surface(Connector::surface(World, geometry), bead))?;
        let path = universe.record(3.0, |it| Ok(it.get(bead)?.position()))?;
        expect.at_most(
            "the furthest",
            worst(path.iter().map(|it| it.max_element())),
            1.0 + 2.0 * GIVE,
        );
        expect.vector("the bead", universe.get(bead)?.position(), dvec3(1.0, 0.0, 1.0), GIVE);
    }
    let corners = vec![DVec3::Y, dvec3(-1.0, 1.0, -1.0), dvec3(1.0, 1.0, -1.0), DVec3::ZERO];
    let spike = Geometry::mesh(corners, vec![[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]])
        .expect("it is valid");
    let bead = universe.add(ball(0.05).at([0.0, 1.0, -0.7]).filter(Filter::NONE))?;
    universe.add(Constraint::point_on_surface(Connector::surface(World, spike.clone()), bead))?;
    let path = universe.record(5.0, |it| Ok(it.get(bead)?.position()))?;
    // It goes on past an edge for the rest of a substep, at up to 4 m/s.
    expect.at_most(
        "the distance",
        worst(path.iter().map(|&it| distance_from(&spike, it))),
        4.0 * SUBSTEP,
    );
    expect.vector("the bead, at the lowest corner", path[path.len() - 1], DVec3::ZERO, GIVE);
    Ok(())
}

#[test]
fn a_ball_and_a_wheel_roll_down_a_slope_on_either_side_of_it() -> Result<()> {
    let (slope, mut expect) = (Slope::new(0.5), Expect::default());
    let disc = Object::dynamic(Shape::cylinder(DVec3::Z, 0.2, 0.02)).mass(1.0);
    for (side, is_wheel) in [(1.0, false), (1.0, true), (-1.0, false), (-1.0, true)] {
        expect.case(format_args!("side {side}, wheel: {is_wheel}"));
        let (mut universe, normal) = (awake()?, slope.0 * DVec3::Y);
        let body = universe
            .add(if is_wheel { disc.clone() } else { ball(0.2) }.at(normal * 0.2 * side))?;
        let plane = Connector::plane(World, DVec3::ZERO, normal);
        let (rolling, share) = match is_wheel {
            true => (Constraint::rolling_wheel(plane, body, 0.2).axis(DVec3::Z), 2.0 / 3.0),
            false => (Constraint::rolling_ball(plane, body, 0.2), 5.0 / 7.0),
        };
        let rolling = universe.add(rolling)?;
        universe.run(2.0)?;
        let (acceleration, body) =
            (slope.downhill() * GRAVITY * 0.5f64.sin() * share, universe.get(body)?);
        expect.vector_percent("the velocity", body.velocity(), 2.0 * acceleration, 0.1);
        expect.percent(
            "the spin",
            body.angular_velocity().z,
            -side * 10.0 * acceleration.length(),
            0.1,
        );
        expect.vector_percent(
            "the force",
            universe.get(rolling)?.force(),
            acceleration + DVec3::Y * GRAVITY,
            0.1,
        );
    }
    Ok(())
}

/// No function of the poses says this: the ball goes round at 2/7 of the table's rate.
#[test]
fn a_ball_circles_on_a_turntable() -> Result<()> {
    let (mut universe, mut expect, rate) = (awake()?, Expect::default(), 3.5);
    let table = universe.add(
        cube().motion(Motion::Kinematic).filter(Filter::NONE).angular_velocity(DVec3::Y * rate),
    )?;
    let (start, velocity) = (dvec3(1.0, 0.1, 0.0), DVec3::NEG_Z * 0.5);
    let ball = universe.add(
        ball(0.1).at(start).velocity(velocity).angular_velocity(DVec3::X * (rate - 0.5) / 0.1),
    )?;
    universe.add(Constraint::rolling_ball(
        Connector::plane(table, DVec3::ZERO, DVec3::Y),
        ball,
        0.1,
    ))?;
    let path = universe.record(7.0, |it| Ok((it.time(), it.get(ball)?.position())))?;
    let miss = |&(time, at): &(f64, DVec3)| {
        at.distance(start + DQuat::from_rotation_y(time) * DVec3::X * 0.5 - DVec3::X * 0.5)
    };
    expect.at_most("the miss, over a lap of 3 m", worst(path.iter().map(miss)), 0.03);
    Ok(())
}

/// A thin disc that leans by θ rolls round a circle on which its centre has the radius c, at the
/// rate Ω² = 4·g·tan θ / (6·c + r·sin θ).
#[test]
fn a_leaning_disc_rolls_round_a_circle() -> Result<()> {
    let (mut universe, mut expect, (radius, lean, circle)) =
        (awake()?, Expect::default(), (0.3, 0.3f64, 1.5));
    let rate = (4.0 * GRAVITY * lean.tan() / (6.0 * circle + radius * lean.sin())).sqrt();
    let (tilt, start) = (DQuat::from_rotation_z(lean), dvec3(circle, radius * lean.cos(), 0.0));
    let spin = DVec3::Y * rate - tilt * DVec3::X * rate * (circle + radius * lean.sin()) / radius;
    let disc = Object::dynamic(Shape::cylinder(DVec3::X, radius, 0.002)).pose((start, tilt));
    let disc = universe.add(disc.velocity(DVec3::NEG_Z * rate * circle).angular_velocity(spin))?;
    universe.add(Constraint::rolling_wheel(
        Connector::plane(World, DVec3::ZERO, DVec3::Y),
        disc,
        radius,
    ))?;
    let path = universe.record(6.0, |it| Ok((it.time(), it.get(disc)?.position())))?;
    let miss =
        |&(time, at): &(f64, DVec3)| at.distance(DQuat::from_rotation_y(rate * time) * start);
    expect.at_most("the miss, over a lap of 10 m", worst(path.iter().map(miss)), 0.1);
    Ok(())
}

#[test]
fn a_ball_rolls_over_a_height_field_without_slip_or_gain() -> Result<()> {
    let (geometry, mut universe, mut expect) = (bowl(41), awake()?, Expect::default());
    let ball = universe.add(ball(0.1).at([1.0, 0.466, 0.5]))?;
    universe.add(Constraint::rolling_ball(
        Connector::surface(World, geometry.clone()),
        ball,
        0.1,
    ))?;
    universe.step()?;
    let energy = |it: &s2api::ObjectRef| it.kinetic_energy() + GRAVITY * it.position().y;
    let first = energy(&universe.get(ball)?);
    for _ in 0..300 {
        universe.step()?;
        let ball = universe.get(ball)?;
        expect.near("the distance", distance_from(&geometry, ball.position()), 0.1, GIVE);
        expect.at_most("the energy", energy(&ball), first + GRAVITY * SUBSTEP);
        let touch = cold::query::nearest_point(&geometry, &Pose::IDENTITY, ball.position()).point;
        let slip = ball.velocity()
            + ball.angular_velocity().cross((touch - ball.position()).normalize() * 0.1);
        expect.at_most("the slip", slip.length(), REST);
    }
    Ok(())
}
