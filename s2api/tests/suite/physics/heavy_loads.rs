//! Light bodies under heavy ones, tall stacks and closed loops are right with no tuning.

use std::f64::consts::TAU;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::fixture::*;
use super::menagerie::{mesh_floor, movable_shapes};

/// Drops a body on one of 1 kg. Both are 0.5 m high.
fn expect_carried(
    expect: &mut Expect,
    mut universe: Universe,
    [floor, light, heavy]: [Object; 3],
    drop: f64,
) -> Result<()> {
    let floor = universe.add(floor)?;
    let light = universe.add(light.mass(1.0).at([0.0, 0.25, 0.0]))?;
    let heavy = universe.add(heavy.at([0.0, 0.75 + drop, 0.0]))?;
    universe.run(5.0)?;
    expect.vector("the top", universe.get(heavy)?.position(), DVec3::Y * 0.75, GIVE);
    for body in [light, heavy] {
        expect.at_most("the speed", universe.get(body)?.velocity().length(), REST);
    }
    let weight = DVec3::NEG_Y * (1.0 + universe.get(heavy)?.mass()) * GRAVITY;
    expect.vector_percent("the load", universe.get(floor)?.root().contact_force(), weight, 1.0);
    Ok(())
}

#[test]
fn a_light_cube_carries_one_a_thousand_times_as_heavy() -> Result<()> {
    let mut expect = Expect::default();
    let by_models = Model::ALL.iter().map(|&model| (model, systems()[0].clone()));
    let all = by_models.chain(each([Model::Rigid], systems()));
    for ((model, (method, system)), drop) in each(all, [0.0, 0.1]) {
        expect.case(format_args!("{model}, {method}, dropped {drop} m"));
        let cube = cube().model(model);
        let bodies = [ground(), cube.clone(), cube.mass(1000.0)];
        expect_carried(&mut expect, awake_with(system)?, bodies, drop)?;
    }
    Ok(())
}

#[test]
fn so_does_any_light_shape_on_a_mesh_under_other_loads_and_drops() -> Result<()> {
    let (floor, mut expect) = (Object::fixed(mesh_floor()), Expect::default());
    let is_flat = |name: &str| !["sphere", "capsule", "lying cylinder"].contains(&name);
    let flat = movable_shapes().into_iter().filter(|it| is_flat(it.0));
    for ((name, shape), (mass, drop)) in each(flat, [(30.0, 1.0), (1e3, 0.1), (1e5, 0.1)]) {
        expect.case(format_args!("{name} under {mass} kg, dropped {drop} m"));
        let bodies = [floor.clone(), Object::dynamic(shape), cube().mass(mass)];
        expect_carried(&mut expect, awake()?, bodies, drop)?;
    }
    Ok(())
}

#[test]
fn a_staggered_column_of_25_cubes_stands() -> Result<()> {
    let mut universe = awake()?;
    universe.add(ground())?;
    let place = |level: u32| dvec3(0.02 * f64::from(level % 2), 0.5 + f64::from(level), 0.0);
    let cubes = universe
        .add_all((0..25).map(|level| Object::dynamic(Shape::cube(1.0)).at(place(level))))?;
    let travel = universe.travel(cubes[24], 20.0)?;
    Expect::default().vector("the top's travel", travel, DVec3::ZERO, 0.001);
    Ok(())
}

/// The greatest of the last `count` values.
fn late_peak(series: &[f64], count: usize) -> f64 {
    worst(series[series.len() - count..].iter().copied())
}

in_both_models!(a_rod_of_ten_grams_swings_a_hundred_kilograms);
fn a_rod_of_ten_grams_swings_a_hundred_kilograms(model: Model) -> Result<()> {
    let mut expect = Expect::default();
    let hinge = |a, b| Constraint::hinge(a, b).axis(DVec3::Z);
    for (method, system) in systems() {
        expect.case(method);
        expect_swing(&mut expect, (system, model), 100.0, Constraint::ball)?;
    }
    expect.case("hinges");
    expect_swing(&mut expect, (System::new(), model), 100.0, hinge)?;
    expect.case("ten tonnes");
    expect_swing(&mut expect, (System::new(), model), 1e4, Constraint::ball)
}

/// At 60°, T = 2π·√(L/g) × 1.0732, and the tension at the bottom is m·g·(3 − 2·cos 60°).
fn expect_swing(
    expect: &mut Expect,
    (system, model): (System, Model),
    mass: f64,
    join: fn(ObjectHandle, ObjectHandle) -> Constraint,
) -> Result<()> {
    let (mut universe, tilt) = (awake_with(system)?, DQuat::from_rotation_z(TAU / 6.0));
    let end = tilt * DVec3::NEG_Y;
    let rod = Object::dynamic(Shape::cylinder(DVec3::Y, 0.005, 1.0)).mass(0.01);
    let rod = universe.add(rod.pose((end / 2.0, tilt)))?;
    let bob = universe.add(ball(0.05).mass(mass).at(end))?;
    let post = universe.add(post())?;
    universe.add(join(post, rod).at(DVec3::ZERO))?;
    universe.add(join(rod, bob).at(end))?;
    let (parts, joints) = assemble(&mut universe, model, &[post, rod, bob])?;
    let (bob, pivot) = (parts[2], joints[0]);
    let swing = universe
        .record(60.0, |it| Ok((it.get(bob)?.position(), it.get(pivot)?.force().length())))?;

    let step = universe.time_step();
    let angles: Vec<_> = swing.iter().map(|(at, _)| at.x.atan2(-at.y).to_degrees()).collect();
    expect.at_most("the stretch", worst(swing.iter().map(|at| at.0.length() - 1.0)), GIVE);
    expect.percent("the period", period(&angles) * step / STEP, TAU / GRAVITY.sqrt() * 1.0732, 1.0);
    let bottom = (crossings(&angles)[0] / STEP) as usize;
    expect.percent("the tension", swing[bottom].1, 2.0 * mass * GRAVITY, 2.0);
    expect.at_most("the widest swing", worst(angles.iter().copied()), 60.5);
    expect.at_least("the last swing", late_peak(&angles, (1.15 / step) as usize), 54.0);
    Ok(())
}

in_both_models!(a_redundant_loop_swings_as_a_parallelogram);
fn a_redundant_loop_swings_as_a_parallelogram(model: Model) -> Result<()> {
    let mut expect = Expect::default();
    for (method, system) in systems() {
        expect.case(method);
        expect_parallelogram(&mut expect, (system, model), 50.0, DQuat::IDENTITY)?;
    }
    // Rounding then hides that the equations repeat each other.
    expect.case("turned, with five tonnes");
    expect_parallelogram(&mut expect, (System::new(), model), 5e3, DQuat::from_rotation_y(0.65))
}

/// Four hinges about one axis make three equations too many. The bar only translates, so
/// T = 2π·√((m + 2/3) / ((m + 1)·g)), times 1.0077 at 20°.
fn expect_parallelogram(
    expect: &mut Expect,
    (system, model): (System, Model),
    mass: f64,
    turn: DQuat,
) -> Result<()> {
    let (mut universe, tilt) =
        (awake_with(system)?, turn * DQuat::from_rotation_z(20f64.to_radians()));
    let (down, axis) = (tilt * DVec3::NEG_Y, turn * DVec3::Z);
    let bar = Object::dynamic(Shape::cuboid([2.0, 0.01, 0.01])).mass(mass);
    let bar = universe.add(bar.pose((down, turn)))?;
    let mut objects = vec![universe.add(post())?, bar];
    for pivot in [turn * DVec3::NEG_X, turn * DVec3::X] {
        let crank = Object::dynamic(Shape::cuboid([0.01, 1.0, 0.01])).mass(1.0);
        let crank = universe.add(crank.pose((pivot + down / 2.0, tilt)))?;
        universe.add(Constraint::hinge(objects[0], crank).axis(axis).at(pivot))?;
        universe.add(Constraint::hinge(crank, bar).axis(axis).at(pivot + down))?;
        objects.push(crank);
    }
    let bar = assemble(&mut universe, model, &objects)?.0[1];
    let (back, step) = (Pose::new(DVec3::ZERO, turn.inverse()), universe.time_step());
    let swing =
        universe.record(60.0, |it| Ok((back * it.get(bar)?.pose(), worst(all_gaps(it)))))?;

    let angles: Vec<_> = swing.iter().map(|(at, _)| at.position.x.asin().to_degrees()).collect();
    expect.at_most("the gap", worst(swing.iter().map(|at| at.1)), 0.001);
    expect.at_most(
        "the tilt",
        worst(swing.iter().map(|at| (at.0.rotation * DVec3::X).y.to_degrees())),
        0.1,
    );
    expect.at_most(
        "the drift from the plane",
        worst(each(&swing, [-1.0, 1.0]).map(|(at, end)| at.0.transform_point(DVec3::X * end).z)),
        0.001,
    );
    let expected = TAU * ((mass + 2.0 / 3.0) / ((mass + 1.0) * GRAVITY)).sqrt() * 1.0077;
    expect.percent("the period", period(&angles) * step / STEP, expected, 1.0);
    expect.at_most("the widest swing", worst(angles.iter().copied()), 20.2);
    expect.at_least("the last swing", late_peak(&angles, (1.08 / step) as usize), 18.0);
    Ok(())
}

in_both_models!(a_light_chain_whips_a_heavy_end_without_stretching_or_gaining_energy);
fn a_light_chain_whips_a_heavy_end_without_stretching_or_gaining_energy(
    model: Model,
) -> Result<()> {
    let mut expect = Expect::default();
    for (count, ratio) in [(20, 1000.0), (6, 100.0), (12, 10_000.0)] {
        expect.case(format_args!("{count} links, {ratio} times"));
        let mut universe = awake()?;
        let mut links = vec![universe.add(post())?];
        for index in 0..count {
            let shape = Shape::cuboid([0.25, 0.05, 0.05]).filter(Filter::NONE);
            let (mass, start) =
                (if index + 1 == count { ratio } else { 1.0 }, DVec3::X * 0.25 * f64::from(index));
            let link = universe
                .add(Object::dynamic(shape).mass(0.625 * mass).at(start + DVec3::X * 0.125))?;
            universe.add(Constraint::ball(links[links.len() - 1], link).at(start))?;
            links.push(link);
        }
        assemble(&mut universe, model, &links)?;
        let history = universe.record(10.0, |universe| {
            let energy = universe
                .objects()
                .map(|it| it.kinetic_energy() + it.mass() * GRAVITY * it.center_of_mass().y);
            Ok((all_gaps(universe).iter().sum::<f64>(), energy.sum::<f64>()))
        })?;
        let length = 0.25 * f64::from(count);
        expect.at_most("the stretch", worst(history.iter().map(|at| at.0)) / length, 0.01);
        let gain =
            history.iter().map(|at| at.1).fold(0.0, f64::max) / (0.625 * ratio * GRAVITY * length);
        expect.at_most("the energy gained", gain, 0.02);
    }
    Ok(())
}

/// The spring is 170 times too stiff for its own link to follow in a substep.
#[test]
fn a_stiff_servo_on_a_light_link_holds_a_load_at_its_stiffness() -> Result<()> {
    let mut universe = awake()?;
    let hub = universe.add(ball(0.05))?;
    let arm = universe.add(level_bar(0.1))?;
    let servo =
        universe.add(Constraint::hinge(World, hub).axis(DVec3::Z).spring(1e4).damper(200.0))?;
    universe.add(Constraint::fixed(hub, arm).at(DVec3::ZERO))?;
    universe.run(2.0)?;
    Expect::default().percent("the sag", universe.get(servo)?.position(), -GRAVITY / 1e4, 1.0);
    Ok(())
}

/// Rigid contacts can't all be met, and the wedge multiplies the push that tries by thirty.
#[test]
fn a_ball_too_large_for_its_wedge_is_not_thrown_out() -> Result<()> {
    let mut universe = awake_with(System::new().solver(Solver::Direct))?;
    universe.set_gravity(DVec3::ZERO)?;
    for side in [-1.0, 1.0] {
        let wall = Shape::half_space(dvec3(-side, 0.03, 0.0)).friction(0.0);
        universe.add(Object::fixed(wall).at([0.45 * side, 0.0, 0.0]))?;
    }
    let ball = universe.add(ball(0.5).friction(0.0))?;
    let mut expect = Expect::default();
    let moves =
        (0..60).map(|_| Ok(universe.travel(ball, STEP)?.length())).collect::<Result<Vec<_>>>()?;
    expect.at_most("the longest move in a step", worst(moves), 0.2);
    expect.at_most("the speed", universe.get(ball)?.velocity().length(), REST);
    Ok(())
}

#[test]
fn auto_solves_directly_only_the_islands_that_need_it() -> Result<()> {
    let mut universe = Universe::new();
    universe.add(ground())?;
    let low = stack(&mut universe, DVec3::ZERO, 5)?;
    let tall = stack(&mut universe, DVec3::X * 2.0, 9)?;
    let under = stack(&mut universe, DVec3::X * 4.0, 2)?;
    let over = stack(&mut universe, DVec3::X * 6.0, 2)?;
    universe.get_mut(under[1])?.set_mass(100.0)?;
    universe.get_mut(over[0])?.set_mass(10.0)?;
    let solvers = |universe: &mut Universe| {
        universe.step().unwrap();
        [&low, &tall, &under, &over]
            .map(|cubes| universe.get(cubes[0]).unwrap().root().solver().unwrap())
    };
    let (iterative, direct) = (Solver::Iterative, Solver::Direct);
    assert_eq!(solvers(&mut universe), [iterative, direct, direct, iterative]);
    // Seven would not have been enough to start with.
    universe.remove_all(tall[7..].iter().copied())?;
    universe.get_mut(under[1])?.set_mass(1.0)?;
    assert_eq!(solvers(&mut universe), [iterative, direct, iterative, iterative]);
    universe.remove_all(tall[4..7].iter().copied())?;
    assert_eq!(solvers(&mut universe), [iterative; 4]);
    universe.get_mut(universe.default_system())?.set_solver(direct)?;
    assert_eq!(solvers(&mut universe), [direct; 4]);
    Ok(())
}

/// Drops a line of bodies, each given by its shape, mass, joint to the one before, and two of
/// velocity. Returns the greatest energy on the way, over that at the start.
fn crash(solver: Solver, bodies: &[[u8; 5]]) -> Result<f64> {
    let mut universe = awake_with(System::new().solver(solver))?;
    universe.add(ground())?;
    let (shapes, mut below) = (movable_shapes(), None);
    for (&[shape, mass, joint, across, down], level) in bodies.iter().zip(1..) {
        let (shape, place) =
            (shapes[usize::from(shape) % 6].1.clone(), DVec3::Y * f64::from(level));
        let velocity = dvec3(f64::from(across) - 128.0, -f64::from(down), 3.0) / 40.0;
        let body = Object::dynamic(shape).mass(10f64.powf(f64::from(mass) / 85.0));
        let body = universe.add(body.at(place).velocity(velocity))?;
        let joint = below.and_then(|below| match joint % 6 {
            0 => Some(Constraint::ball(below, body).swing_limit(1.0)),
            1 => Some(Constraint::hinge(below, body).axis(DVec3::Z).limits(-1.0, 1.0)),
            _ => None,
        });
        universe.add_all(joint.map(|joint| joint.at(place - DVec3::Y / 2.0)))?;
        below = Some(body);
    }
    let energy = |universe: &Universe| {
        let moving = universe.objects().filter(|object| object.motion() == Motion::Dynamic);
        Ok(moving
            .map(|it| it.kinetic_energy() + it.mass() * GRAVITY * it.center_of_mass().y)
            .sum::<f64>())
    };
    let start = energy(&universe)?;
    Ok(worst(universe.record(3.0, energy)?) / start)
}

/// Two heavy bodies crush a light link between them, which flips over within a substep.
#[test]
fn a_link_that_snaps_through_gains_no_energy() -> Result<()> {
    let bodies = [
        [255, 85, 5, 45, 211],
        [90, 248, 227, 248, 94],
        [15, 241, 193, 161, 116],
        [35, 31, 150, 116, 222],
        [255, 247, 240, 234, 140],
    ];
    Expect::default().at_most("the energy", crash(Solver::Auto, &bodies)?, 1.01);
    Ok(())
}

/// Iteration barely couples welds on long levers, so an error that it fed would grow unchecked.
#[test]
fn the_shiver_of_an_iterated_frame_dies_away() -> Result<()> {
    let mut universe = Universe::with_system(System::new().solver(Solver::Iterative))?;
    universe.allow_sleep(false);
    let place =
        |index: u32| dvec3(f64::from(index), f64::from(index % 2), f64::from(index % 3)) * 0.6;
    let bodies = universe.add_all((1..5).map(|index| cube().at(place(index))))?;
    universe.add(Constraint::fixed(World, bodies[0]).at(DVec3::ZERO))?;
    for (&[a, b], index) in bodies.array_windows().zip(1..) {
        universe.add(Constraint::fixed(a, b).at(place(index) + dvec3(0.3, -0.4, 0.5)))?;
    }
    let speeds = universe.record(120.0, |it| Ok(it.get(bodies[3])?.velocity().length()))?;
    Expect::default().at_most("the speed at the end", late_peak(&speeds, 120), REST);
    Ok(())
}

/// About the far end of such a lever, a rod has next to no mass for iteration to pull on.
#[test]
fn a_thin_rod_on_two_long_levers_is_pulled_back_calmly() -> Result<()> {
    let mut universe = weightless()?;
    let rod = universe.add(Object::dynamic(Shape::cuboid([0.8, 0.1, 0.1])).mass(1.0))?;
    let lump = universe.add(cube().mass(3.0).at([1.0, 2.0, 0.0]))?;
    let pins =
        [[2.0, 3.0, 0.2], [3.0, 0.0, 0.6]].map(|place| Constraint::ball(rod, lump).at(place));
    universe.add_all(pins)?;
    universe.get_mut(lump)?.set_position([3.0, 0.0, 0.3])?;
    let speeds = universe.record(4.0, |it| Ok(it.get(rod)?.velocity().length()))?;
    let mut expect = Expect::default();
    expect.at_most("the speed", worst(speeds), 3.0);
    expect.at_most("the gap", worst(all_gaps(&universe)), GIVE);
    Ok(())
}

/// Each of its five joints closes at no more than 12 m/s.
#[test]
fn a_chain_follows_an_anchor_that_is_moved_far_away() -> Result<()> {
    let mut universe = weightless()?;
    let anchor = universe.add(Object::kinematic(Shape::sphere(0.1)))?;
    let mut links = vec![anchor];
    for start in (0..5).map(|index| DVec3::X * f64::from(index)) {
        let link = universe.add(level_bar(0.1).damping(1.0, 1.0).at(start + DVec3::X / 2.0))?;
        universe.add(Constraint::ball(links[links.len() - 1], link).at(start))?;
        links.push(link);
    }
    universe.get_mut(anchor)?.set_position([0.0, 20.0, 5.0])?;
    let speeds = universe.record(15.0, |it| Ok(it.get(links[5])?.velocity().length()))?;
    let mut expect = Expect::default();
    expect.at_most("the speed", worst(speeds), 5.0 * 12.0);
    expect.at_most("the gap", worst(all_gaps(&universe)), GIVE);
    Ok(())
}

#[test]
fn a_hub_carries_the_weight_of_all_that_hangs_from_it() -> Result<()> {
    let mut expect = Expect::default();
    for count in [20, 60, 200] {
        expect.case(format_args!("{count} bobs"));
        let mut universe = awake()?;
        let hub = universe.add(ball(0.5).mass(100.0))?;
        let top = universe.add(Constraint::ball(World, hub))?;
        for index in 0..count {
            let hook =
                DQuat::from_rotation_y(TAU * f64::from(index) / f64::from(count)) * DVec3::X / 2.0;
            let bob = Object::dynamic(Shape::sphere(0.2).filter(Filter::NONE))
                .mass(200.0 / f64::from(count));
            let bob = universe.add(bob.at(hook - DVec3::Y / 2.0))?;
            universe.add(Constraint::ball(hub, bob).at(hook))?;
        }
        universe.run(4.0)?;
        expect.percent("the load", universe.get(top)?.force().length(), 300.0 * GRAVITY, 1.0);
    }
    Ok(())
}

/// A ball sinks into the ground by g/240² for each of its own weights, however many there are.
#[test]
fn an_iterated_contact_gives_in_proportion_to_any_load() -> Result<()> {
    let mut expect = Expect::default();
    for weights in [10.0, 100.0, 1000.0] {
        let mut universe = Universe::with_system(System::new().solver(Solver::Iterative))?;
        universe.add(ground())?;
        let ball = universe.add(ball(0.5).gravity_scale(weights).at([0.0, 0.5, 0.0]))?;
        let depth = -universe.travel(ball, 0.4)?.y;
        expect.percent("the depth", depth, weights * GRAVITY * SUBSTEP * SUBSTEP, 1.0);
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_crash_of_unequal_bodies_gains_no_energy(bodies in prop::collection::vec(any::<[u8; 5]>(), 2..14)) {
        for solver in [Solver::Auto, Solver::Direct, Solver::Iterative] {
            let energy = crash(solver, &bodies).unwrap(); prop_assert!(energy < 1.01, "{solver:?}: {energy}");
        }
    }
}

#[test]
fn auto_solves_loops_and_taut_chains_directly() -> Result<()> {
    // A chain of cubes along X, of which none, one or both ends are tied to the world.
    let solver = |count: u32, side: f64, tied: usize| {
        let (mut universe, at) = (Universe::new(), |x: f64| DVec3::X * x * side);
        let link = |index| Object::dynamic(Shape::cube(0.9 * side)).at(at(f64::from(index) + 0.5));
        let links = universe.add_all((0..count).map(link))?;
        for (&[a, b], index) in links.array_windows().zip(1..) {
            universe.add(Constraint::ball(a, b).at(at(f64::from(index))))?;
        }
        for (link, x) in [(links[0], 0), (links[links.len() - 1], count)].into_iter().take(tied) {
            universe.add(Constraint::ball(World, link).at(at(x.into())))?;
        }
        universe.step()?;
        Ok::<_, Error>(universe.get(links[0])?.root().solver())
    };
    assert_eq!(solver(4, 0.5, 1)?, Some(Solver::Iterative));
    assert_eq!(solver(4, 0.5, 2)?, Some(Solver::Direct));
    assert_eq!(solver(30, 0.02, 0)?, Some(Solver::Iterative));
    assert_eq!(solver(30, 0.02, 1)?, Some(Solver::Direct));
    Ok(())
}
