//! Sliding, rolling, and the resistance to rolling and spinning.

use super::fixture::*;

const RADIUS: f64 = 0.1;

/// Releases a body on a 20° slope, for 10 s, with the scene unturned and turned 37° about Y.
/// The accelerations are those of its centre and of its rim, in units of g.
fn expect_descent(shape: Shape, friction: f64, centre: f64, rim: f64) -> Result<()> {
    let mut expect = Expect::default();
    for (degrees, rate) in [(0.0, 60.0), (37.0, 60.0), (37.0, 30.0), (37.0, 144.0)] {
        expect.case(format!("turned {degrees}°, {rate} Hz"));
        let turn = DQuat::from_rotation_y(f64::to_radians(degrees));
        let slope = Slope(turn * Slope::new(20_f64.to_radians()).0);
        let material = Material::new().friction(friction);
        let (mut universe, body) = slope.carry(Object::dynamic(&shape), RADIUS, material)?;
        universe.get_mut(universe.default_system())?.set_time_step(1.0 / rate)?;
        universe.run(10.0)?;
        let body = universe.get(body)?;
        let velocity = slope.downhill() * 10.0 * GRAVITY * centre;
        expect.vector_percent("the velocity", body.velocity(), velocity, 1.0);
        let rim_speed = body.angular_velocity().length() * RADIUS;
        expect.percent("the rim's speed", rim_speed, body.velocity().length() * rim / centre, 1.0);
    }
    Ok(())
}

/// a = g·sin θ/(1 + I/mr²). It ends at 240 rad/s, so no cap on speed may interfere.
#[test]
fn a_sphere_rolls_down_a_long_slope() -> Result<()> {
    let acceleration = 20_f64.to_radians().sin() / 1.4;
    expect_descent(Shape::sphere(RADIUS), 0.5, acceleration, acceleration)
}

#[test]
fn a_cylinder_rolls_down_a_long_slope() -> Result<()> {
    let acceleration = 20_f64.to_radians().sin() / 1.5;
    expect_descent(Shape::cylinder(DVec3::Z, RADIUS, 0.2), 0.5, acceleration, acceleration)
}

/// It crosses 120 edges, the last at 24 m/s.
#[test]
fn they_roll_so_down_a_height_field() -> Result<()> {
    let (slope, mut expect) = (Slope::new(20_f64.to_radians()), Expect::default());
    let drum = Shape::cylinder(DVec3::Z, RADIUS, 0.2);
    for (name, shape, factor) in [("sphere", Shape::sphere(RADIUS), 1.4), ("cylinder", drum, 1.5)] {
        expect.case(name);
        let mut universe = awake()?;
        let field = Shape::height_field([0.0; 101 * 11], 101, 11, [200.0, 20.0]);
        universe.add(Object::fixed(field).rotation(slope.0))?;
        let pose = (slope.0 * dvec3(-90.0, RADIUS, 0.7), slope.0);
        let body = universe.add(Object::dynamic(shape).pose(pose))?;
        universe.run(10.0)?;
        let (body, speed) =
            (universe.get(body)?, 10.0 * GRAVITY * 20_f64.to_radians().sin() / factor);
        expect.vector_percent("the velocity", body.velocity(), slope.downhill() * speed, 1.0);
        expect.percent("the rim's speed", body.angular_velocity().length() * RADIUS, speed, 1.0);
    }
    Ok(())
}

/// Under μ = 2/7·tan θ it slips: a = g·(sin θ − μ·cos θ), and the rim gains 5/2·μ·g·cos θ.
#[test]
fn a_sphere_slips_down_a_slope_with_too_little_friction() -> Result<()> {
    let (sine, cosine) = 20_f64.to_radians().sin_cos();
    expect_descent(Shape::sphere(RADIUS), 0.05, sine - 0.05 * cosine, 2.5 * 0.05 * cosine)
}

/// The coefficient that a sliding box shows, from v = v₀ − μ·g·t.
fn measured_friction(floor: Material, body: Material) -> Result<f64> {
    let mut universe = awake()?;
    universe.add(ground().material(floor))?;
    let tile =
        universe.add(tile().material(body).at([0.0, 0.05, 0.0]).velocity([8.0, 0.0, 6.0]))?;
    universe.run(1.0)?;
    Ok((10.0 - universe.get(tile)?.velocity().length()) / GRAVITY)
}

#[test]
fn friction_follows_the_later_of_the_two_combine_rules() -> Result<()> {
    let material = |friction, rule| Material::new().friction(friction).friction_combine(rule);
    let rules = combinations(0.4, 0.9);
    let mut expect = Expect::default();
    for (floor_index, (floor_rule, _)) in rules.into_iter().enumerate() {
        for (body_index, (body_rule, _)) in rules.into_iter().enumerate() {
            expect.case(format!("{body_rule:?} on {floor_rule:?}"));
            let friction = measured_friction(material(0.4, floor_rule), material(0.9, body_rule))?;
            expect.percent("the friction", friction, rules[floor_index.max(body_index)].1, 1.0);
        }
    }
    Ok(())
}

/// Each of the four corners carries mg/4 at 0.2·√2 m from the axis, and I = m·0.4²/6. Other
/// spreads of the pressure are as valid: an even one has a mean arm of 0.153 m.
#[test]
fn friction_stops_a_spinning_box() -> Result<()> {
    let spinning = tile().angular_velocity([0.0, 20.0, 0.0]);
    let (mut universe, tile) = Slope::new(0.0).carry(spinning, 0.05, Material::new())?;
    universe.run(0.2)?;
    let slowing = (20.0 - universe.get(tile)?.angular_velocity().y) / 0.2;
    let arm = slowing * (0.16 / 6.0) / (0.5 * GRAVITY);
    let mut expect = Expect::default();
    expect.at_least("the arm", arm, 0.99 * 0.153);
    expect.at_most("the arm", arm, 1.01 * 0.2 * 2_f64.sqrt());
    universe.run(1.0)?;
    expect.at_most("the last spin", universe.get(tile)?.angular_velocity().length(), REST);
    Ok(())
}

/// A torque of c·m·g slows a rolling body at c·g/(r·(1 + I/mr²)), until it stops.
#[test]
fn rolling_resistance_slows_a_roll_steadily_to_rest() -> Result<()> {
    let cylinder = Shape::cylinder(DVec3::Z, RADIUS, 0.2);
    let mut expect = Expect::default();
    for (name, shape, factor) in
        [("sphere", Shape::sphere(RADIUS), 1.4), ("cylinder", cylinder, 1.5)]
    {
        expect.case(name);
        let rolling =
            Object::dynamic(shape).velocity(DVec3::X).angular_velocity(-DVec3::Z / RADIUS);
        let material = Material::new().rolling_resistance(0.01);
        let (mut universe, body) = Slope::new(0.0).carry(rolling, RADIUS, material)?;
        universe.run(1.0)?;
        let loss = 1.0 - universe.get(body)?.velocity().x;
        expect.percent("the loss of speed", loss, 0.01 * GRAVITY / (RADIUS * factor), 1.0);
        universe.run(1.0)?;
        expect.at_most("the last speed", universe.get(body)?.velocity().length(), REST);
    }
    Ok(())
}

/// It holds while tan θ < c/r, and past that rolls at g·(sin θ − c/r·cos θ)/1.4.
#[test]
fn rolling_resistance_holds_a_sphere_on_a_gentle_slope() -> Result<()> {
    let mut expect = Expect::default();
    for degrees in [5.0, 15.0] {
        expect.case(format!("{degrees}°"));
        let angle = f64::to_radians(degrees);
        let material = Material::new().rolling_resistance(0.1 * RADIUS);
        let (mut universe, body) = Slope::new(angle).carry(ball(RADIUS), RADIUS, material)?;
        universe.run(2.0)?;
        let speed = 2.0 * GRAVITY * (angle.sin() - 0.1 * angle.cos()).max(0.0) / 1.4;
        let tolerance = REST.max(0.01 * speed);
        expect.near("the speed", universe.get(body)?.velocity().length(), speed, tolerance);
    }
    Ok(())
}

/// A torque of c·m·g slows a sphere's spin at c·g/(2/5·r²). Friction at one point does nothing.
#[test]
fn only_spinning_resistance_slows_a_sphere_that_spins_on_the_spot() -> Result<()> {
    let mut expect = Expect::default();
    for resistance in [0.0, 0.002, 0.02] {
        expect.case(format!("c = {resistance}"));
        let material = Material::new().spinning_resistance(resistance);
        let top = ball(RADIUS).angular_velocity([0.0, 10.0, 0.0]);
        let (mut universe, top) = Slope::new(0.0).carry(top, RADIUS, material)?;
        universe.run(1.0)?;
        let spin = (10.0 - resistance * GRAVITY / (0.4 * RADIUS * RADIUS)).max(0.0);
        let tolerance = REST.max(0.01 * spin);
        expect.vector(
            "the spin",
            universe.get(top)?.angular_velocity(),
            DVec3::Y * spin,
            tolerance,
        );
    }
    Ok(())
}

/// It can't roll, so it slides like a box, at g·(sin θ − μ·cos θ).
#[test]
fn a_round_particle_slides_down_a_slope() -> Result<()> {
    let angle = 35_f64.to_radians();
    let slope = Slope::new(angle);
    let particle = ball(RADIUS).model(Model::Particle);
    let (mut universe, particle) = slope.carry(particle, RADIUS, Material::new())?;
    universe.run(2.0)?;
    let particle = universe.get(particle)?;
    let velocity = slope.downhill() * 2.0 * GRAVITY * (angle.sin() - 0.5 * angle.cos());
    Expect::default().vector_percent("the velocity", particle.velocity(), velocity, 1.0);
    assert_eq!(particle.angular_velocity(), DVec3::ZERO);
    Ok(())
}
