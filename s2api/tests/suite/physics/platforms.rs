//! Kinematic bodies carry and push dynamic ones, and are not moved by them.

use super::fixture::*;

/// A platform whose top is at y = 0, and a 10 kg cube on it, `offset` along X from its middle.
fn loaded_platform(offset: f64) -> Result<(Universe, ObjectHandle, ObjectHandle)> {
    let mut universe = awake()?;
    let deck = Shape::cuboid([4.0, 0.2, 4.0]).at([0.0, -0.1, 0.0]);
    let platform = universe.add(Object::kinematic(deck))?;
    let cube = universe.add(cube().mass(10.0).at([offset, 0.25, 0.0]))?;
    Ok((universe, platform, cube))
}

/// It accelerates at 4 m/s² downwards or 2 m/s² sideways at most, under g and under μ·g.
#[test]
fn a_cube_rides_a_swaying_platform_without_lifting_or_slipping() -> Result<()> {
    let mut expect = Expect::default();
    for amplitude in [DVec3::Y, 0.5 * DVec3::X] {
        expect.case(amplitude);
        let (mut universe, platform, cube) = loaded_platform(0.0)?;
        let path = |time: f64| amplitude * (1.0 - (2.0 * time).cos());
        let offsets = universe.drive(30.0, |universe| {
            let time = universe.time();
            universe.get_mut(platform)?.set_target(path(time + STEP))?;
            Ok(universe.get(cube)?.position() - path(time) - 0.25 * DVec3::Y)
        })?;
        expect.at_most("the lift", worst(offsets.iter().map(|offset| offset.y)), GIVE);
        expect.at_most(
            "the slip",
            worst(offsets.iter().map(|offset| offset.x.hypot(offset.z))),
            0.01,
        );
        expect.vector("the platform", universe.get(platform)?.position(), path(30.0), 1e-6);
    }
    Ok(())
}

/// Forces move this one smoothly, so a load can take both motions at once.
#[test]
fn any_load_rides_a_platform_whose_path_is_prescribed() -> Result<()> {
    let path = |time: f64| dvec3(0.5, 1.0, 0.0) * (1.0 - (2.0 * time).cos());
    let curve = |axis: usize| {
        let keys = (0..=64).map(|key| std::f64::consts::PI * f64::from(key) / 64.0);
        Prescription::curve(Keyframes::cubic(keys.map(|time| (time, path(time)[axis]))).looping())
    };
    let deck = Object::dynamic(Shape::cuboid([4.0, 0.2, 4.0]).at([0.0, -0.1, 0.0]));
    let deck =
        deck.lock_rotation([true; 3]).prescribe("root.x", curve(0)).prescribe("root.y", curve(1));
    let loads = [("cube", cube()), ("particle", ball(0.25).model(Model::Particle))];
    let mut expect = Expect::default();
    for ((name, load), (method, system)) in each(loads, systems()) {
        expect.case(format!("{name}, {method}"));
        let mut universe = awake_with(system)?;
        let deck = universe.add(&deck)?;
        let load = universe.add(load.mass(10.0).at(DVec3::Y * 0.25))?;
        let offsets =
            universe.record(10.0, |it| Ok(it.get(load)?.position() - it.get(deck)?.position()))?;
        expect.at_most("the lift", worst(offsets.iter().map(|it| it.y - 0.25)), GIVE);
        expect.at_most("the slip", worst(offsets.iter().map(|it| it.x.hypot(it.z))), 0.01);
        expect.vector("the platform", universe.get(deck)?.position(), path(10.0), GIVE);
    }
    Ok(())
}

/// Friction takes v/(μ·g) to bring it up to speed, and in that time it falls behind by v²/(2·μ·g).
#[test]
fn a_platform_that_starts_suddenly_slides_under_its_load() -> Result<()> {
    let (mut universe, platform, cube) = loaded_platform(0.0)?;
    universe.get_mut(platform)?.set_velocity([3.0, 0.0, 0.0])?;
    let travel = universe.travel(cube, 1.5)?;
    let mut expect = Expect::default();
    expect.percent("the lag", 4.5 - travel.x, 9.0 / (2.0 * 0.5 * GRAVITY), 1.0);
    expect.vector_percent("the velocity", universe.get(cube)?.velocity(), 3.0 * DVec3::X, 1.0);
    assert_eq!(universe.get(platform)?.velocity(), 3.0 * DVec3::X);
    Ok(())
}

/// Friction supplies the centripetal force m·ω²·r, which is a fifth of what it could.
#[test]
fn a_turntable_carries_a_cube_round() -> Result<()> {
    let (mut universe, platform, cube) = loaded_platform(1.0)?;
    universe.get_mut(platform)?.set_angular_velocity(DVec3::Y)?;
    universe.get_mut(cube)?.set_angular_velocity(DVec3::Y)?;
    universe.get_mut(cube)?.set_velocity(DVec3::NEG_Z)?;
    universe.run(6.0)?;
    let outward = DQuat::from_rotation_y(6.0) * DVec3::X;
    let (cube, mut expect) = (universe.get(cube)?, Expect::default());
    expect.vector("the place", cube.position(), outward + 0.25 * DVec3::Y, 0.01);
    expect.percent("the inward force", -cube.root().contact_force().dot(outward), 10.0, 1.0);
    Ok(())
}

/// The blade's mass is as good as infinite, so the ball leaves at (1 + e) times its speed.
#[test]
fn a_kinematic_blade_strikes_a_ball_ahead_of_it() -> Result<()> {
    let mut expect = Expect::default();
    for (speed, restitution) in [(2.0, 0.0), (2.0, 0.5), (40.0, 1.0)] {
        expect.case(format!("{speed} m/s, e = {restitution}"));
        let mut universe = weightless()?;
        let blade = Object::kinematic(Shape::cuboid([0.05, 2.0, 2.0])).restitution(restitution);
        universe.add(blade.at([-1.0, 0.0, 0.0]).velocity(DVec3::X * speed))?;
        let ball = universe.add(ball(0.1).mass(500.0).restitution(restitution))?;
        universe.run(1.0)?;
        let expected = DVec3::X * speed * (1.0 + restitution);
        expect.vector_percent("the velocity", universe.get(ball)?.velocity(), expected, 1.0);
    }
    Ok(())
}

#[test]
fn a_half_space_that_has_turned_still_meets_what_it_rises_to() -> Result<()> {
    let mut universe = weightless()?;
    let floor = universe.add(ground().motion(Motion::Kinematic).angular_velocity(DVec3::Y))?;
    let cube = universe.add(cube().at([0.0, 0.75, 0.0]))?;
    universe.run(1.0)?;
    universe.get_mut(floor)?.set_angular_velocity(DVec3::ZERO)?;
    universe.get_mut(floor)?.set_velocity(DVec3::Y * 0.5)?;
    universe.run(2.0)?;
    Expect::default().near("the height", universe.get(cube)?.position().y, 1.25, GIVE);
    Ok(())
}
