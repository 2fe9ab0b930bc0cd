//! Contacts and Constraints that act both ways between Systems.

use super::*;

fn orders([coarse, fine]: [SystemHandle; 2]) -> [[SystemHandle; 2]; 2] {
    [[coarse, fine], [fine, coarse]]
}

#[test]
fn a_collision_keeps_momentum_and_adds_no_energy() -> Result<()> {
    let mut expect = Expect::default();
    for interaction in TWO_WAY {
        let (mut empty, systems) = two_systems(interaction)?;
        empty.set_gravity(DVec3::ZERO)?;
        for (order, [first, second]) in orders(systems).into_iter().enumerate() {
            let cases = [
                (1.0, 0.0, 0.0),
                (1.0, 1.0, 0.0),
                (10.0, 0.5, 0.0),
                (0.1, 1.0, 0.0),
                (3.0, 0.5, 0.3),
            ];
            for (mass, restitution, offset) in cases {
                expect.case(format_args!("{interaction:?} {order}: {mass} kg, e = {restitution}"));
                let (mut universe, material) =
                    (empty.clone(), Material::new().restitution(restitution));
                let striker = ball(0.25).material(material).system(first).velocity([5.0, 0.0, 0.0]);
                universe.add(striker.at([-1.53, offset, 0.0]))?;
                let target =
                    universe.add(ball(0.25).mass(mass).material(material).system(second))?;
                let (momentum, energy) = momentum_and_energy(&universe);
                let history = universe.record(1.0, |it| Ok(momentum_and_energy(it)))?;
                let strays = history.iter().map(|it| it.0.distance(momentum) / momentum.length());
                expect.at_most("the change of momentum, in millionths", 1e6 * worst(strays), 10.0);
                // An elastic one may gain what f32 rounds.
                expect.at_most(
                    "the energy",
                    worst(history.iter().map(|it| it.1)),
                    energy * (1.0 + 1e-5),
                );
                let speed = universe.get(target)?.velocity().length();
                match offset {
                    0.0 => expect.percent(
                        "the target's speed",
                        speed,
                        5.0 * (1.0 + restitution) / (1.0 + mass),
                        1.0,
                    ),
                    _ => expect.at_least("the target's speed", speed, 1.0),
                }
            }
        }
    }
    Ok(())
}

#[test]
fn a_box_rests_on_a_box_for_a_minute() -> Result<()> {
    let mut expect = Expect::default();
    for interaction in TWO_WAY {
        let (mut universe, systems) = two_systems(interaction)?;
        universe.add(ground())?;
        let mut boxes = Vec::new();
        for (z, [lower, upper]) in [0.0, 2.0].into_iter().zip(orders(systems)) {
            for (x, mass) in [(0.0, 0.1), (2.0, 1.0), (4.0, 10.0)] {
                let places = [dvec3(x, 0.25, z), dvec3(x + 0.05, 0.75, z)];
                boxes.push((universe.add(cube().system(lower).at(places[0]))?, places[0]));
                boxes.push((
                    universe.add(cube().mass(mass).system(upper).at(places[1]))?,
                    places[1],
                ));
            }
        }
        let drifts = |universe: &Universe| -> Result<Vec<f64>> {
            boxes
                .iter()
                .map(|&(it, start)| Ok(universe.get(it)?.position().distance(start)))
                .collect()
        };
        let history = universe.record(60.0, drifts)?;
        for (index, (_, start)) in boxes.iter().enumerate() {
            expect.case(format_args!("{interaction:?}, the box at {start}"));
            expect.at_most("the drift", worst(history.iter().map(|it| it[index])), GIVE);
        }
    }
    Ok(())
}

/// The period of a pendulum of two hinged bars, let go near its slow mode, and its widest gap.
fn swing(mut universe: Universe, systems: [SystemHandle; 2]) -> Result<(f64, f64)> {
    let bar = Object::dynamic(Shape::cuboid([0.05, 1.0, 0.05])).mass(1.0);
    let turns = [0.14, 0.2].map(DQuat::from_rotation_z);
    let [upper, lower] = turns.map(|turn| turn * DVec3::NEG_Y);
    let first = universe.add(bar.clone().system(systems[0]).pose((upper / 2.0, turns[0])))?;
    let second = universe.add(bar.system(systems[1]).pose((upper + lower / 2.0, turns[1])))?;
    universe.add(Constraint::hinge(World, first).at(DVec3::ZERO).axis(DVec3::Z))?;
    universe.add(Constraint::hinge(first, second).at(upper).axis(DVec3::Z))?;
    let (mut sideways, mut gap) = (Vec::new(), 0.0f64);
    for step in 1..=600 {
        universe.step()?;
        let [first, second] = [universe.get(first)?, universe.get(second)?];
        sideways.push(first.position().x + second.position().x);
        if step % 3 == 0 {
            let ends = [
                first.pose().transform_point(-0.5 * DVec3::Y),
                second.pose().transform_point(0.5 * DVec3::Y),
            ];
            gap = gap.max(ends[0].distance(ends[1]));
        }
    }
    let times = crossings(&sideways);
    Ok(((times[6] - times[0]) / 3.0, gap))
}

#[test]
fn a_pendulum_with_a_link_in_each_has_the_period_of_one_system() -> Result<()> {
    let mut expect = Expect::default();
    for interaction in TWO_WAY {
        let (universe, systems) = two_systems(interaction)?;
        let (alone, _) = swing(universe.clone(), [systems[1]; 2])?;
        // The slow mode of two equal rods: ω² = (3 − 6/√7)·g/l.
        let theory = std::f64::consts::TAU / ((3.0 - 6.0 / 7f64.sqrt()) * GRAVITY).sqrt();
        expect.percent("the period in one System", alone, theory, 1.0);
        for (index, order) in orders(systems).into_iter().enumerate() {
            expect.case(format_args!("{interaction:?} {index}"));
            let (period, gap) = swing(universe.clone(), order)?;
            expect.percent("the period", period, alone, 2.0);
            expect.at_most("the gap", gap, GIVE);
        }
    }
    Ok(())
}

/// More boxes than a patch of proxies holds, so that the rest are felt at its rim.
#[test]
fn a_long_row_is_pushed_as_a_whole() -> Result<()> {
    let mut expect = Expect::default();
    for interaction in TWO_WAY {
        expect.case(format_args!("{interaction:?}"));
        let (mut universe, [coarse, fine]) = two_systems(interaction)?;
        universe.add(ground())?;
        let row = universe
            .add_all((0..24).map(|it| tile().mass(1.0).at([0.4 * f64::from(it), 0.05, 0.0])))?;
        let ram =
            universe.add(tile().mass(20.0).friction(0.0).system(fine).at([-0.45, 0.06, 0.0]))?;
        universe
            .add(Constraint::slider(World, ram).axis(DVec3::X).motor(Motor::velocity(0.2, 1e4)))?;
        universe.run(1.5)?;
        let start = universe.get(row[23])?.position().x;
        let efforts = universe.record(1.0, |it| Ok(-it.get(ram)?.contact_force().x))?;
        let mean = efforts.iter().sum::<f64>() / efforts.len() as f64;
        expect.percent("the force", mean, 24.0 * 0.5 * GRAVITY, 5.0);
        let swing = worst(efforts.iter().map(|it| it / mean - 1.0));
        expect.at_most("the force's unsteadiness", swing, 0.2);
        let [ram, first, last] = [ram, row[0], row[23]].map(|it| universe.get(it).unwrap());
        expect.near("the first's distance", first.position().x - ram.position().x, 0.4, GIVE);
        expect.near("the last's travel", last.position().x - start, 0.2, GIVE);
        let stepper = if interaction == Interaction::Adopt { fine } else { coarse };
        expect
            .that("the policy's System steps the row", host(&universe, row[23])? == Some(stepper));
    }
    Ok(())
}

#[test]
fn a_pile_that_is_larger_than_a_patch_holds_a_load_up() -> Result<()> {
    let (mut universe, [_, fine]) = two_systems(Interaction::Exchange)?;
    universe.add(ground())?;
    for (level, place) in (0..8).flat_map(|level| (0..8 - level).map(move |place| (level, place))) {
        let (level, place) = (f64::from(level), f64::from(place));
        universe.add(cube().at([0.52 * (place + level / 2.0), 0.25 + 0.5 * level, 0.0]))?;
    }
    let start = dvec3(0.52 * 3.5, 4.25, 0.0);
    let load = universe.add(cube().mass(3.0).system(fine).at(start))?;
    let mut alone = universe.clone();
    alone.transfer(load, alone.default_system())?;
    alone.run(10.0)?;
    universe.run(3.0)?;
    let mut expect = Expect::default();
    expect.vector("its creep", universe.travel(load, 7.0)?, DVec3::ZERO, 0.001);
    expect.near(
        "its height",
        universe.get(load)?.position().y,
        alone.get(load)?.position().y,
        GIVE,
    );
    expect.percent("its support", universe.get(load)?.contact_force().y, 3.0 * GRAVITY, 2.0);
    Ok(())
}

#[test]
fn with_nothing_configured_the_finer_adopts_and_then_lets_go() -> Result<()> {
    let mut universe = weightless()?;
    let (coarse, fine) = (universe.default_system(), universe.add_system(fine())?);
    let lively =
        Object::dynamic(Shape::sphere(0.25).contact_events(true)).mass(1.0).restitution(1.0);
    universe.add(lively.clone().system(fine).at([-1.0, 0.0, 0.0]).velocity([2.0, 0.0, 0.0]))?;
    let target = universe.add(lively)?;
    let mut events = Vec::new();
    let mut hosts = universe.record(1.5, |it| {
        events.extend(it.events().map(|event| event.kind));
        assert_eq!(home(it, target)?, Some(coarse));
        host(it, target)
    })?;
    hosts.dedup();
    assert_eq!(hosts, [coarse, fine, coarse].map(Some));
    assert_eq!(events, [EventKind::ContactBegan, EventKind::ContactEnded]);
    // It left at 0.25 s. No time is lost or gained on the way, but for the millisecond of the impact.
    Expect::default().near("its place", universe.get(target)?.position().x, 2.5, 0.0025);
    Ok(())
}

#[test]
fn what_is_adopted_falls_asleep_and_any_load_falls_without_its_support() -> Result<()> {
    for interaction in TWO_WAY {
        let (mut universe, [_, fine]) = two_systems(interaction)?;
        universe.allow_sleep(true);
        universe.add(ground())?;
        let lower = universe.add(cube().at([0.0, 0.25, 0.0]))?;
        let upper = universe.add(cube().system(fine).at([0.0, 0.75, 0.0]))?;
        universe.run(4.0)?;
        if interaction == Interaction::Adopt {
            assert!(universe.get(lower)?.is_asleep() && universe.get(upper)?.is_asleep());
        }
        universe.get_mut(lower)?.set_position([3.0, 0.25, 0.0])?;
        universe.run(1.0)?;
        Expect::default().near("the upper's height", universe.get(upper)?.position().y, 0.25, GIVE);
    }
    Ok(())
}
