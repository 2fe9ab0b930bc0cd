//! A character pushes, and is pushed.

use super::*;

/// Its near face is at x = 0.3, and it takes half its weight to slide.
fn chest(mass: f64) -> Object {
    Object::dynamic(block([0.3, 0.0, -3.0], [2.3, 1.0, 3.0])).mass(mass)
}

#[test]
fn it_pushes_with_no_more_than_its_push_force_from_any_side() -> Result<()> {
    let mut expect = Expect::default();
    for (heading, aslant) in [(0.0, 0.0), (0.8, 0.0), (2.0, 0.4)] {
        for (mass, speed) in [(20.0, 1.0), (95.0, 1.0), (110.0, 0.0), (2000.0, 0.0)] {
            expect.case(format_args!("{mass} kg, heading {heading}"));
            let turn = DQuat::from_rotation_y(heading);
            let (mut universe, person) = on_ground(person())?;
            let chest = universe.add(chest(mass).rotation(turn).lock_rotation([true; 3]))?;
            universe.get_mut(person)?.walk(turn * dvec3(1.0, 0.0, aslant))?;
            universe.run(6.0)?;
            let (person, chest) = (universe.get(person)?, universe.get(chest)?);
            expect.vector("the chest's velocity", chest.velocity(), turn * DVec3::X * speed, 0.01);
            expect.near("its speed along it", person.velocity().dot(turn * DVec3::Z), aslant, 0.01);
            let force = -person.contact_force().dot(turn * DVec3::X);
            expect.percent("the force", force, (0.5 * mass * GRAVITY).min(500.0), 1.0);
        }
    }
    Ok(())
}

#[test]
fn it_stands_against_a_force_up_to_its_strength() -> Result<()> {
    let mut expect = Expect::default();
    for (force, acceleration) in [(1500.0, 0.0), (2400.0, 10.0)] {
        expect.case(force);
        let (mut universe, person) = on_ground(person())?;
        let way = dvec3(0.6, 0.0, 0.8);
        universe.drive(2.0, |it| it.get_mut(person)?.apply_force(way * force))?;
        let expected = way * 2.0 * acceleration;
        expect.vector(
            "the velocity",
            universe.get(person)?.velocity(),
            expected,
            0.01 + 0.02 * acceleration,
        );
    }
    Ok(())
}

#[test]
fn a_blow_throws_it_and_it_recovers() -> Result<()> {
    let (mut universe, person) = on_ground(person())?;
    let mut expect = Expect::default();
    universe.step()?;
    universe.get_mut(person)?.apply_impulse(DVec3::X * 8.0 * PERSON_MASS)?;
    expect.percent("the slide", universe.travel(person, 1.0)?.x, 64.0 / 2.0 / 20.0, 2.0);
    universe.get_mut(person)?.apply_impulse(DVec3::Y * PERSON_MASS)?;
    let heights = universe.record(0.5, |it| Ok(it.get(person)?.position().y))?;
    expect.near("the hop", worst(heights), 0.5 / GRAVITY, SUBSTEP);
    universe
        .drive(1.0, |it| it.get_mut(person)?.apply_force(DVec3::Y * 1.1 * PERSON_MASS * GRAVITY))?;
    expect.percent("the lift", universe.get(person)?.position().y, 0.05 * GRAVITY, 1.0);
    Ok(())
}

#[test]
fn a_moving_wall_or_a_heavy_sledge_shoves_it_along() -> Result<()> {
    let mut expect = Expect::default();
    for motion in [Motion::Kinematic, Motion::Dynamic] {
        expect.case(format_args!("{motion:?}"));
        let (mut universe, person) = on_ground(person().at([-0.5, 0.0, 0.0]))?;
        let wall = chest(1e5)
            .motion(motion)
            .gravity_scale(0.0)
            .at([0.0, 0.1, 0.0])
            .lock_rotation([true; 3]);
        let wall = universe.add(wall.velocity(DVec3::X * -3.0))?;
        universe.get_mut(person)?.walk(DVec3::X)?;
        universe.run(0.5)?;
        let gaps = universe
            .record(2.0, |it| Ok(it.get(wall)?.position().x - it.get(person)?.position().x))?;
        expect.at_most("the gap", worst(gaps), GIVE);
        expect.at_most("the speed", universe.get(person)?.velocity().x, -2.9);
    }
    Ok(())
}

#[test]
fn it_kicks_what_is_light_and_steps_on_what_stays_put() -> Result<()> {
    let mut expect = Expect::default();
    for (mass, is_jammed, is_mounted) in
        [(5.0, false, false), (5.0, true, true), (300.0, false, true)]
    {
        expect.case(format_args!("{mass} kg, jammed: {is_jammed}"));
        let (mut universe, person) = on_ground(person())?;
        universe.add(Object::dynamic(block([1.0, 0.0, -1.0], [3.0, 0.2, 1.0])).mass(mass))?;
        if is_jammed {
            universe.add(Object::fixed(block([3.0, 0.0, -1.0], [4.0, 2.0, 1.0])))?;
        }
        universe.get_mut(person)?.walk(DVec3::X)?;
        let way = universe.travel(person, 2.0)?;
        expect.near("the height", way.y, if is_mounted { 0.2 } else { 0.0 }, GIVE);
        expect.near("the way", way.x, 1.9, 0.15);
    }
    Ok(())
}

/// Those that could move each other push. The others stop 25 mm short.
#[test]
fn a_crowd_that_presses_to_one_point_keeps_apart_and_on_the_ground() -> Result<()> {
    let mut expect = Expect::default();
    expect.near("the least distance", press(Character::new().acceleration(5.0))?, 0.6, GIVE);
    expect.near("the least distance", press(Character::new())?, 0.625, GIVE);
    Ok(())
}

fn press(gait: Character) -> Result<f64> {
    let person = Object::character(capsule(), gait).mass(PERSON_MASS);
    let mut universe = awake()?;
    universe.add(ground())?;
    let place = |index: u32| dvec3(f64::from(index % 6) - 2.4, 0.0, f64::from(index / 6) - 2.7);
    let crowd = universe.add_all((0..36).map(|index| person.clone().at(place(index))))?;
    let closest = universe.drive(4.0, |universe| {
        let mut places = Vec::new();
        for &person in &crowd {
            places.push(universe.get(person)?.position());
            universe.get_mut(person)?.walk(places[places.len() - 1].normalize() * -1.5)?;
        }
        assert!(places.iter().all(|it| it.y.abs() < GIVE));
        let gaps = places
            .iter()
            .enumerate()
            .flat_map(|(at, a)| places[..at].iter().map(|b| a.distance(*b)));
        Ok(gaps.fold(f64::MAX, f64::min))
    })?;
    Ok(closest.into_iter().fold(f64::MAX, f64::min))
}
