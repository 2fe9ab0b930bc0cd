//! What pushes without being pushed, and what isn't felt at all.

use super::*;

#[test]
fn the_driver_pushes_and_feels_nothing() -> Result<()> {
    let (mut empty, systems) = two_systems(Interaction::Adopt)?;
    empty.set_gravity(DVec3::ZERO)?;
    let mut expect = Expect::default();
    for [driver, follower] in [systems, [systems[1], systems[0]]] {
        let mut universe = empty.clone();
        universe.set_interaction(driver, follower, Interaction::OneWay(driver))?;
        assert_eq!(universe.interaction(follower, driver)?, Interaction::OneWay(driver));
        let light = universe.add(cube().system(driver).velocity(DVec3::X))?;
        let ahead = universe.add(ball(0.25).mass(100.0).system(follower).at([1.0, 0.0, 0.0]))?;
        let towed = universe.add(cube().mass(100.0).system(follower).at([-1.0, 0.0, 0.0]))?;
        universe.add(Constraint::rope(light, towed, 1.5))?;
        universe.run(2.0)?;
        assert_eq!(universe.get(light)?.velocity(), DVec3::X);
        expect.vector("the driver", universe.get(light)?.position(), 2.0 * DVec3::X, 1e-5);
        expect.vector("the one ahead", universe.get(ahead)?.position(), 2.5 * DVec3::X, GIVE);
        expect.vector("the one in tow", universe.get(towed)?.position(), 0.5 * DVec3::X, GIVE);
    }
    Ok(())
}

#[test]
fn a_kinematic_platform_carries_the_boxes_of_any_system() -> Result<()> {
    let (empty, systems) = two_systems(Interaction::Adopt)?;
    let mut expect = Expect::default();
    for (case, [own, other]) in [systems, [systems[1], systems[0]]].into_iter().enumerate() {
        expect.case(case);
        let mut universe = empty.clone();
        let platform =
            universe.add(Object::kinematic(Shape::cuboid([4.0, 0.2, 4.0])).system(own))?;
        let rider = universe.add(cube().system(other).at([0.0, 0.35, 0.0]))?;
        let path = |time: f64| dvec3(0.5, 0.25, 0.0) * (1.0 - time.cos());
        universe.drive(3.0, |it| {
            let target = path(it.time() + STEP);
            it.get_mut(platform)?.set_target(target)
        })?;
        expect.vector("the platform", universe.get(platform)?.position(), path(3.0), 1e-9);
        expect.vector(
            "the rider",
            universe.get(rider)?.position(),
            path(3.0) + 0.35 * DVec3::Y,
            GIVE,
        );
    }
    Ok(())
}

#[test]
fn systems_that_ignore_each_other_still_share_the_ground() -> Result<()> {
    let (mut universe, [coarse, fine]) = two_systems(Interaction::Ignore)?;
    universe.add(ground())?;
    universe.add(cube().at([0.0, 0.25, 0.0]))?;
    let ghost = universe.add(cube().system(fine).at([0.0, 0.8, 0.0]))?;
    let mut solid = universe.clone();
    solid.set_interaction(coarse, fine, Interaction::Adopt)?;
    let mut expect = Expect::default();
    for (universe, height) in [(&mut universe, 0.25), (&mut solid, 0.75)] {
        universe.run(1.0)?;
        expect.near("its height", universe.get(ghost)?.position().y, height, GIVE);
    }
    solid.set_interaction(coarse, fine, Interaction::Ignore)?;
    solid.run(1.0)?;
    expect.near("its height, once ignored", solid.get(ghost)?.position().y, 0.25, GIVE);
    Ok(())
}

#[test]
fn a_moving_sensor_sees_the_objects_of_another_system() -> Result<()> {
    let (mut universe, [_, fine]) = two_systems(Interaction::Adopt)?;
    universe.set_gravity(DVec3::ZERO)?;
    universe.add(Object::kinematic(Shape::cube(1.0).role(Role::Sensor)).velocity(DVec3::NEG_X))?;
    universe.add(ball(0.1).system(fine).at([-2.0, 0.0, 0.0]).velocity(DVec3::X))?;
    universe.step_n(120)?;
    let kinds: Vec<_> = universe.events().map(|event| event.kind).collect();
    assert_eq!(kinds, [EventKind::SensorEntered, EventKind::SensorExited]);
    Ok(())
}

#[test]
fn a_disabled_system_waits_and_is_as_if_fixed() -> Result<()> {
    let (mut universe, [_, fine]) = two_systems(Interaction::Adopt)?;
    let flier = universe.add(cube().system(fine).at([0.0, 10.0, 0.0]).velocity(DVec3::X))?;
    universe.step_n(30)?;
    let (mut unbroken, stopped) = (universe.clone(), universe.get(flier)?.position());
    universe.get_mut(fine)?.set_enabled(false);
    let lander = universe.add(cube().at(stopped + DVec3::Y))?;
    universe.step_n(60)?;
    assert_eq!(universe.get(flier)?.position(), stopped);
    assert!(universe.moved().all(|it| it.handle() != flier));
    Expect::default().vector(
        "the lander",
        universe.get(lander)?.position(),
        stopped + 0.5 * DVec3::Y,
        GIVE,
    );
    universe.remove(lander)?;
    universe.get_mut(fine)?.set_enabled(true);
    universe.step_n(30)?;
    unbroken.step_n(30)?;
    assert_eq!(universe.get(flier)?.pose(), unbroken.get(flier)?.pose());
    Ok(())
}
