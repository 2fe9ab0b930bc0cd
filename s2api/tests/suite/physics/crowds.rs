//! Islands that iteration takes although they are hard: those in a crowd, and those that the direct
//! solver hands over.

use super::fixture::*;

/// So many stacks of eight, and as many cubes that carry `load` kg. Returns the top of each.
fn crowd(count: u32, load: f64, threads: usize) -> Result<(Universe, Vec<ObjectHandle>)> {
    let mut universe = Universe::new();
    universe.allow_sleep(false);
    universe.set_thread_pool(ThreadPool::new(threads)?);
    universe.add(ground())?;
    let mut tops = Vec::new();
    for x in (0..count).map(f64::from) {
        tops.push(stack(&mut universe, DVec3::X * x, 8)?[7]);
        stack(&mut universe, dvec3(x, 0.0, 1.0), 1)?;
        tops.push(universe.add(cube().mass(load).at([x, 0.75, 1.0]))?);
    }
    Ok((universe, tops))
}

#[test]
fn a_crowd_is_iterated_only_where_shorter_substeps_carry_the_load() -> Result<()> {
    let mut expect = Expect::default();
    let (iterated, direct) = (Some(Solver::Iterative), Some(Solver::Direct));
    for (count, load, solvers) in [
        (3, 50.0, [direct, direct]),
        (20, 50.0, [iterated, iterated]),
        (20, 200.0, [iterated, iterated]),
        (20, 1000.0, [iterated, direct]),
    ] {
        expect.case(format!("{count} with {load} kg"));
        let (mut universe, tops) = crowd(count, load, 1)?;
        universe.run(4.0)?;
        for (index, &top) in tops.iter().enumerate() {
            let (top, height) = (universe.get(top)?, [3.75, 0.75][index % 2]);
            assert_eq!(top.root().solver(), solvers[index % 2], "{count} with {load} kg");
            expect.near("the top's height", top.position().y, height, 2.0 * GIVE);
            expect.at_most("its speed", top.velocity().length(), REST);
            let support = top.root().contact_force().y;
            expect.percent("its support", support, top.mass() * GRAVITY, 1.0);
        }
    }
    Ok(())
}

#[test]
fn a_crowd_has_the_same_bits_on_any_threads_and_keeps_its_solver_as_it_thins() -> Result<()> {
    let mut hashes = Vec::new();
    for threads in [1, 3] {
        let (mut universe, tops) = crowd(60, 200.0, threads)?;
        universe.run(2.0)?;
        tops[2..].iter().try_for_each(|&top| universe.remove(top))?;
        let moved = universe.travel(tops[0], 0.5)?;
        assert_eq!(universe.get(tops[0])?.root().solver(), Some(Solver::Iterative));
        assert!(moved.length() < 1e-5, "{moved}");
        hashes.push(universe.state_hash());
    }
    assert_eq!(hashes[0], hashes[1]);
    Ok(())
}

/// Two welded limbs are wedged between walls, with a tonne on a joint. Iteration that started from
/// the direct solver's forces would throw them at 30 to 270 m/s.
#[test]
fn a_wedged_limb_is_not_thrown_when_iteration_takes_over() -> Result<()> {
    let mut expect = Expect::default();
    for (squeeze, offset) in [(0.01, 0.0), (0.01, 0.1), (0.01, 0.3), (0.03, 0.3)] {
        expect.case(format!("{squeeze} m deep, welded {offset} m aside"));
        let mut universe = Universe::with_system(System::new().solver(Solver::Direct))?;
        universe.set_gravity(DVec3::ZERO)?;
        let sides = [-DVec3::X, DVec3::X];
        let wall = |side: DVec3| Object::fixed(Shape::half_space(-side)).at(side * (0.3 - squeeze));
        universe.add_all(sides.map(wall))?;
        let limb = Object::dynamic(Shape::capsule(DVec3::X, 0.05, 0.2)).mass(1.0);
        let limbs = universe.add_all(sides.map(|side| limb.clone().at(side * 0.15)))?;
        universe.add(Constraint::fixed(limbs[0], limbs[1]).at(DVec3::Y * offset))?;
        let load = universe.add(ball(0.1).mass(1000.0).at([0.0, -0.5, 0.0]))?;
        universe.add(Constraint::ball(limbs[0], load).at([0.0, -0.2, 0.0]))?;
        universe.step_n(3)?;
        let system = universe.default_system();
        universe.get_mut(system)?.set_solver(Solver::Iterative)?;
        let speeds = universe.record(0.2, |it| Ok(it.get(limbs[1])?.velocity().length()))?;
        expect.at_most("the speed, which is that of undoing an overlap", worst(speeds), 3.0);
    }
    Ok(())
}

#[test]
fn an_iterated_joint_gives_in_proportion_to_any_load() -> Result<()> {
    let gap = |force: f64| {
        let mut universe = Universe::with_system(System::new().solver(Solver::Iterative))?;
        universe.set_gravity(DVec3::ZERO)?;
        let bob = universe.add(ball(0.1))?;
        universe.add(Constraint::ball(World, bob).at(DVec3::ZERO))?;
        universe.drive(3.0, |it| it.get_mut(bob)?.apply_force(DVec3::X * force))?;
        Ok::<_, Error>(universe.get(bob)?.position().x)
    };
    Expect::default().percent("the gap under 60 kN", gap(6e4)?, 10.0 * gap(6e3)?, 1.0);
    Ok(())
}
