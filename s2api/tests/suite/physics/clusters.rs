//! What needs the direct solver keeps it inside an island that is too large for it.

use super::fixture::*;

/// These tests are about the choice, so they never force the direct solver.
fn automatic() -> Universe {
    let mut universe = Universe::new();
    universe.allow_sleep(false);
    universe
}

/// Two layers of touching cubes of side 0.5, from `corner` towards +X and +Z: one large island.
fn pavement(universe: &mut Universe, corner: DVec3) -> Result<Vec<ObjectHandle>> {
    let layer = |level: i32| {
        let side = 16 - level;
        let centre =
            move |at: i32| dvec3((at % side).into(), level.into(), (at / side).into()) / 2.0;
        let inset = dvec3(1.0, 0.0, 1.0) * f64::from(level) / 4.0 + 0.25;
        (0..side * side).map(move |at| cube().at(corner + inset + centre(at)))
    };
    universe.add_all(layer(0).chain(layer(1)))
}

fn solver_of(universe: &Universe, object: ObjectHandle) -> Result<Option<Solver>> {
    Ok(universe.get(object)?.root().solver())
}

/// Iteration alone would let it sink by centimetres, and then buckle.
#[test]
fn a_column_stands_still_when_its_island_joins_a_large_one() -> Result<()> {
    // A plank from the pavement to the top, a cube at the foot, and a wall of them up the side.
    let plank = Object::dynamic(Shape::cuboid([2.0, 0.1, 0.4])).mass(5.0).at([1.0, 25.06, 0.0]);
    let mast = Object::dynamic(Shape::cuboid([1.0, 24.0, 1.0])).mass(20.0).at([1.8, 13.0, 0.0]);
    let wedge = Object::dynamic(Shape::cube(0.5)).mass(100.0).at([0.751, 0.25, 0.0]);
    let wall = (0..3).map(|level| wedge.clone().at([0.751, 0.25 + 0.5 * f64::from(level), 0.0]));
    let mut expect = Expect::default();
    for bridge in [vec![mast, plank], vec![wedge.clone()], wall.collect()] {
        let mut universe = automatic();
        universe.add(ground())?;
        let centre = |level: u32| dvec3(-0.02 * f64::from(level % 2), 0.5 + f64::from(level), 0.0);
        let column =
            universe.add_all((0..25).map(|it| Object::dynamic(Shape::cube(1.0)).at(centre(it))))?;
        let paving = pavement(&mut universe, dvec3(1.002, 0.0, -4.0))?;
        universe.run(1.0)?;
        let start = universe.get(column[24])?.position();
        universe.add_all(bridge)?;
        let moved =
            universe.record(3.0, |it| Ok(it.get(column[24])?.position().distance(start)))?;
        expect.at_most("the top's movement", worst(moved), 0.001);
        assert_eq!(solver_of(&universe, column[12])?, Some(Solver::Direct));
        assert_eq!(solver_of(&universe, paving[200])?, Some(Solver::Iterative));
    }
    Ok(())
}

/// Three bars of 4 kg on hinges, which lie along X from their Object's origin.
fn snake() -> Object {
    let bar = Part::new(Shape::cuboid([0.9, 0.2, 0.4])).mass(4.0);
    let hinge = |parent| Joint::hinge(parent, [0.5, 0.0, 0.0], DVec3::Z).on_child([-0.5, 0.0, 0.0]);
    let object = Object::new("a", &bar).part("b", &bar, hinge("a")).part("c", &bar, hinge("b"));
    object.model(Model::Reduced)
}

#[test]
fn a_tree_comes_to_rest_on_a_pile_which_bears_its_weight() -> Result<()> {
    let mut expect = Expect::default();
    for solver in [Solver::Auto, Solver::Iterative] {
        let mut universe = Universe::with_system(System::new().solver(solver))?;
        universe.allow_sleep(false);
        let floor = universe.add(ground())?;
        let paving = pavement(&mut universe, DVec3::ZERO)?;
        let snake =
            universe.add(snake().at([3.0, 1.4, 4.0]).rotation(DQuat::from_rotation_z(0.2)))?;
        universe.run(3.0)?;
        for part in universe.get(snake)?.parts() {
            expect.near("the height", part.position().y, 1.1, GIVE);
            expect.at_most("the speed", part.velocity().length(), REST);
        }
        let weight = |object: ObjectHandle| {
            Ok::<_, Error>(
                universe.get(object)?.parts().map(|it| it.contact_force().y).sum::<f64>(),
            )
        };
        expect.percent("its support", weight(snake)?, 12.0 * GRAVITY, 1.0);
        expect.percent(
            "the floor's load",
            weight(floor)?,
            -(12.0 + paving.len() as f64) * GRAVITY,
            0.1,
        );
        assert_eq!(solver_of(&universe, snake)?, Some(Solver::Direct));
        assert_eq!(solver_of(&universe, paving[0])?, Some(Solver::Iterative));

        universe.allow_sleep(true);
        universe.run(1.0)?;
        assert!(universe.get(snake)?.is_asleep());
    }
    Ok(())
}

/// The shared bodies' velocities are `f32`, which bounds the momentum's error.
#[test]
fn a_tree_that_strikes_a_pile_keeps_momentum_at_any_thread_count() -> Result<()> {
    let strike = |threads| {
        let mut universe = automatic();
        universe.set_gravity(DVec3::ZERO)?;
        universe.set_thread_pool(ThreadPool::new(threads)?);
        pavement(&mut universe, DVec3::ZERO)?;
        for z in [2.0, 6.0] {
            universe.add(
                snake()
                    .at([-3.0, 0.6, z])
                    .velocity([8.0, 0.0, 0.0])
                    .angular_velocity([0.0, 0.3, 1.0]),
            )?;
        }
        let totals = |it: &Universe| {
            let each = it.objects().map(|object| (object.momentum(), object.kinetic_energy()));
            Ok(each.fold((DVec3::ZERO, 0.0), |sum, next| (sum.0 + next.0, sum.1 + next.1)))
        };
        let (start, mut expect) = (totals(&universe)?, Expect::default());
        let series = universe.record(1.0, totals)?;
        let drift = series.iter().map(|it| it.0.distance(start.0) / start.0.length());
        expect.at_most("the change in momentum", worst(drift), 1e-5);
        expect.at_most("the energy", worst(series.iter().map(|it| it.1 / start.1)), 1.001);
        expect.at_most("the energy after the blow", series[59].1 / start.1, 0.7);
        Ok::<_, Error>(universe.state_hash())
    };
    assert_eq!(strike(1)?, strike(3)?);
    Ok(())
}

/// Rows that can't all be met push on each other with no limit. The next step must not start from
/// those forces when one of them has gone, whichever solver then has the rest.
#[test]
fn a_linkage_that_was_crushed_is_not_thrown_when_it_is_let_go() -> Result<()> {
    let mut expect = Expect::default();
    // A press comes down on a joint, or in from the end against a wall.
    let presses = [([0.5, 0.5, 0.0], DVec3::NEG_Y), ([2.75, 0.1, 0.0], DVec3::NEG_X)];
    for (after, (place, velocity)) in [Solver::Direct, Solver::Iterative]
        .into_iter()
        .flat_map(|after| presses.map(|it| (after, it)))
    {
        for model in [Model::Maximal, Model::Reduced] {
            expect.case(format_args!("{model} along {velocity}, then {after:?}"));
            let mut universe = Universe::with_system(System::new().solver(Solver::Direct))?;
            universe.add_all([ground(), Object::fixed(Shape::cube(1.0)).at([-0.95, 0.1, 0.0])])?;
            let snake = universe.add(snake().model(model).at([0.0, 0.1, 0.0]))?;
            let press =
                universe.add(Object::kinematic(Shape::cube(0.6)).at(place).velocity(velocity))?;
            universe.step_n(3)?;
            let force = universe.get(press)?.root().contact_force().length();
            expect.at_least("the press's force", force, 1e8);
            universe.remove(press)?;
            universe.get_mut(universe.default_system())?.set_solver(after)?;
            let speeds = universe.record(0.2, |it| {
                Ok(worst(it.get(snake)?.parts().map(|it| it.velocity().length())))
            })?;
            // What would move all three links at 3 m/s may be given to one of them.
            expect.at_most("the speed", worst(speeds), 9.0);
        }
    }
    Ok(())
}

/// Its forces must not be taken for a crush's, whether they are applied or come from a motor.
#[test]
fn a_load_of_many_times_its_weight_is_held_without_creep() -> Result<()> {
    let mut expect = Expect::default();
    for (load, is_motor) in [1e2, 1e4, 1e5].into_iter().flat_map(|it| [(it, false), (it, true)]) {
        expect.case(format_args!("{load} N, by a motor: {is_motor}"));
        let mut universe = awake_with(System::new().solver(Solver::Direct))?;
        universe.add(ground())?;
        let (tile, force) =
            (universe.add(tile().mass(1.0).at([0.0, 0.05, 0.0]))?, dvec3(0.3, -1.0, 0.0) * load);
        if is_motor {
            let ram = Constraint::six_axis(World, tile).axis(force);
            universe.add(ram.motor(Motor::effort(force.length())))?;
        }
        let path = universe.drive(2.0, |it| {
            it.get_mut(tile)?.apply_force(force * f64::from(!is_motor))?;
            Ok(it.get(tile)?.position())
        })?;
        expect.at_most("the creep in a second", path[119].distance(path[59]), 1e-6);
        expect.percent("the friction", universe.get(tile)?.contact_force().x, -force.x, 0.1);
    }
    Ok(())
}

#[test]
fn a_motor_with_no_cap_holds_such_a_load_too() -> Result<()> {
    let mut universe = awake_with(System::new().solver(Solver::Direct))?;
    let ram = universe.add(cube())?;
    universe.add(
        Constraint::slider(World, ram).axis(DVec3::X).motor(Motor::velocity(0.0, f64::INFINITY)),
    )?;
    let path = universe.drive(2.0, |it| {
        it.get_mut(ram)?.apply_force(DVec3::X * 1e5)?;
        Ok(it.get(ram)?.position())
    })?;
    Expect::default().at_most("the creep in a second", path[119].distance(path[59]), 1e-6);
    Ok(())
}

#[test]
fn a_tree_takes_a_few_bodies_to_the_direct_solver_but_not_a_heap() -> Result<()> {
    let mut expect = Expect::default();
    for (count, solver) in [(3, Solver::Direct), (7, Solver::Iterative)] {
        let mut universe = automatic();
        let floor = universe.add(ground())?;
        let place = |index: i32| dvec3(6.0 * f64::from(index) / f64::from(count - 1), 0.25, 0.0);
        let props = universe.add_all((0..count).map(|it| cube().at(place(it))))?;
        let slab = Object::dynamic(Shape::cuboid([7.0, 0.2, 1.0])).mass(5.0);
        universe.add(slab.at([3.0, 0.6, 0.0]))?;
        let snake = universe.add(snake().at([2.0, 0.8, 0.0]))?;
        universe.run(2.0)?;
        assert_eq!(solver_of(&universe, props[0])?, Some(solver));
        assert_eq!(solver_of(&universe, snake)?, Some(Solver::Direct));
        let weight = (f64::from(count) + 5.0 + 12.0) * GRAVITY;
        expect.percent("the weight", -universe.get(floor)?.contact_force().y, weight, 1.0);
        expect.near("the height", universe.get(snake)?.position().y, 0.8, 2.0 * GIVE);
    }
    Ok(())
}
