//! What each choice of integrator, solver and impacts promises.

use super::fixture::*;

fn stepped(system: System) -> Result<Universe> {
    let mut universe = Universe::with_system(system)?;
    universe.allow_sleep(false);
    Ok(universe)
}

/// Where the tip of a sprung, damped double pendulum that swings in space is after half a second.
fn tip(integrator: Integrator, model: Model, steps: usize) -> Result<DVec3> {
    let system = System::new().time_step(0.5 / steps as f64).substeps(1).precision(Precision::F64);
    let mut universe = stepped(system.integrator(integrator).constraint_solver(Solver::Direct))?;
    let bar = Part::new(Shape::cuboid([1.0, 0.2, 0.3]).at([0.5, 0.0, 0.0])).mass(1.0);
    let shoulder = Joint::hinge("post", DVec3::ZERO, DVec3::Z).spring(8.0).damper(0.3);
    let arm = Object::new("post", Part::empty()).fixed_base(true).part("upper", &bar, shoulder);
    let arm = arm.part(
        "lower",
        &bar,
        Joint::ball("upper", DVec3::X).start_rotation(DQuat::from_rotation_y(1.0)),
    );
    let arm = universe.add(arm.model(model))?;
    universe.step_n(steps)?;
    Ok(universe.get(universe.part(arm, "lower")?)?.pose().transform_point(DVec3::X))
}

/// Halving the step divides the error by 2 to the power of the order, and so too the difference
/// between two runs.
#[test]
fn each_integrator_has_its_order() -> Result<()> {
    let mut expect = Expect::default();
    let orders = [
        (Integrator::Euler, 1.0),
        (Integrator::Implicit, 1.0),
        (Integrator::Verlet, 2.0),
        (Integrator::Rk4, 4.0),
    ];
    for model in [Model::Maximal, Model::Reduced] {
        let truth = tip(Integrator::Rk4, model, 1000)?;
        for (integrator, order) in orders {
            expect.case(format_args!("{integrator:?}, {model}"));
            let [coarse, fine] = [50, 100]
                .map(|steps| Ok::<_, Error>(tip(integrator, model, steps)?.distance(truth)));
            expect.near("the order", (coarse? / fine?).log2(), order, 0.25);
        }
    }
    Ok(())
}

#[test]
fn higher_orders_throw_a_body_along_its_parabola() -> Result<()> {
    let mut expect = Expect::default();
    for (integrator, lead) in
        [(Integrator::Euler, SUBSTEP / 2.0), (Integrator::Verlet, 0.0), (Integrator::Rk4, 0.0)]
    {
        let mut universe = stepped(System::new().integrator(integrator).precision(Precision::F64))?;
        let stone = universe.add(ball(0.1).velocity([3.0, 4.0, 0.0]))?;
        let expected = dvec3(3.0, 4.0 - GRAVITY * (0.5 + lead), 0.0);
        expect.vector("the throw", universe.travel(stone, 1.0)?, expected, 1e-12);
    }
    Ok(())
}

/// The energy of 1 kg on a spring after a second, over that at its start.
fn ring(system: System, stiffness: f64) -> Result<f64> {
    let mut universe = stepped(system)?;
    universe.set_gravity(DVec3::ZERO)?;
    let mass = universe.add(ball(0.1))?;
    let spring = universe
        .add(Constraint::slider(World, mass).axis(DVec3::X).spring(stiffness).rest(0.01))?;
    universe.run(1.0)?;
    let spring = universe.get(spring)?;
    Ok(((spring.position() - 0.01).powi(2) + spring.velocity().powi(2) / stiffness) / 1e-4)
}

/// Backward Euler leaves 1 / (1 + (ω·h)²) of an oscillator's energy after each substep.
#[test]
fn the_implicit_integrator_damps_what_verlet_keeps() -> Result<()> {
    let mut expect = Expect::default();
    for solver in [Solver::Iterative, Solver::Direct] {
        let implicit = System::new().integrator(Integrator::Implicit).solver(solver);
        let left = (1.0 + 400.0 * SUBSTEP * SUBSTEP).powi(-240);
        expect.percent("a soft spring's energy", ring(implicit.clone(), 400.0)?, left, 0.1);
        expect.at_most("a stiff one's", ring(implicit, 1e9)?, 1e-9);
    }
    // Verlet's energy wavers by (ω·h)²/4. Too stiff to follow, it becomes the midpoint rule.
    let verlet = System::new().integrator(Integrator::Verlet);
    expect.near(
        "a soft spring's energy",
        ring(verlet.clone(), 400.0)?,
        1.0,
        100.0 * SUBSTEP * SUBSTEP,
    );
    expect.percent("a stiff one's", ring(verlet, 1e9)?, 1.0, 0.1);
    expect.at_most(
        "a spring too stiff for RK4",
        ring(System::new().integrator(Integrator::Rk4), 1e9)?,
        1.0,
    );
    Ok(())
}

/// A cube that is thrown along the ground lands, and stops in v²/(2·μ·g).
#[test]
fn every_integrator_takes_contacts_and_friction() -> Result<()> {
    let mut expect = Expect::default();
    for integrator in [Integrator::Euler, Integrator::Verlet, Integrator::Implicit, Integrator::Rk4]
    {
        expect.case(format_args!("{integrator:?}"));
        let mut universe = stepped(System::new().integrator(integrator))?;
        let floor = universe.add(ground())?;
        let slider =
            universe.add(tile().mass(2.0).at([0.0, 0.05, 0.0]).velocity([3.0, 0.0, 0.0]))?;
        let dropped = universe.add(cube().at([0.0, 1.0, 5.0]))?;
        expect.percent("the slide", universe.travel(slider, 2.0)?.x, 9.0 / GRAVITY, 1.0);
        expect.near("the height", universe.get(dropped)?.position().y, 0.25, GIVE);
        expect.percent(
            "the load",
            -universe.get(floor)?.root().contact_force().y,
            3.0 * GRAVITY,
            1.0,
        );
    }
    Ok(())
}

/// A load of 100 kg hangs by two joints from a cube of 1 kg, which lies on a shelf.
#[test]
fn joints_and_contacts_each_follow_their_own_solver() -> Result<()> {
    let mut expect = Expect::default();
    for joints in [Solver::Iterative, Solver::Direct] {
        for contacts in [Solver::Iterative, Solver::Direct] {
            expect.case(format_args!("{joints:?} joints, {contacts:?} contacts"));
            let mut universe =
                stepped(System::new().constraint_solver(joints).contact_solver(contacts))?;
            universe.add(Object::fixed(Shape::cuboid([2.0, 0.2, 2.0])).at([0.0, -0.1, 0.0]))?;
            let hook = universe.add(cube().at([0.0, 0.25, 0.0]))?;
            let link = universe.add(ball(0.1).at([0.0, -1.0, 0.0]))?;
            let load = universe.add(ball(0.2).mass(20.0).at([0.0, -2.0, 0.0]))?;
            universe.add(Constraint::ball(hook, link))?;
            let rod = universe.add(Constraint::ball(link, load))?;
            universe.run(4.0)?;

            let [top, bottom] = [hook, load].map(|it| universe.get(it).map(|it| it.position().y));
            let (top, bottom) = (top?, bottom?);
            for (what, give, solver) in
                [("the contact", 0.25 - top, contacts), ("the joints", top - bottom - 2.25, joints)]
            {
                match solver {
                    Solver::Direct => expect.at_most(what, give.abs(), 1e-5),
                    _ => expect.near(what, give, 0.005, 0.0048),
                }
            }
            expect.percent("the tension", universe.get(rod)?.force().y, 20.0 * GRAVITY, 1.0);
        }
    }
    Ok(())
}

fn elastic(restitution: f64) -> Object {
    ball(0.1).material(Material::new().friction(0.0).restitution(restitution))
}

/// Each ball passes (1 + e)/2 of its speed to the next, whenever in a step the blow falls.
#[test]
fn an_impact_runs_down_a_row_of_balls() -> Result<()> {
    let mut expect = Expect::default();
    for (restitution, run_up) in [(1.0, 0.1), (1.0, 0.113), (1.0, 0.127), (0.9, 0.1)] {
        let mut universe = stepped(System::new().impacts(Impacts::Propagating))?;
        universe.set_gravity(DVec3::ZERO)?;
        let first =
            universe.add(elastic(restitution).at([-run_up, 0.0, 0.0]).velocity([4.0, 0.0, 0.0]))?;
        let row = universe
            .add_all((1..5).map(|it| elastic(restitution).at([0.2 * f64::from(it), 0.0, 0.0])))?;
        universe.run(0.5)?;
        let (last, speed) = (universe.get(row[3])?, 4.0 * ((1.0 + restitution) / 2.0f64).powi(4));
        expect.percent("the last one's speed", last.velocity().x, speed, 0.01);
        expect.near("its place", last.position().x, 0.8 + speed * (0.5 - run_up / 4.0), 1e-4);
        let momentum: f64 = universe.objects().map(|it| it.momentum().x).sum();
        expect.near("the momentum", momentum, 4.0, 1e-6);
        if restitution == 1.0 {
            expect.vector(
                "the first one's place",
                universe.get(first)?.position(),
                DVec3::ZERO,
                1e-4,
            );
        }
    }
    Ok(())
}

/// It strikes two at once, 30° to each side: it comes back at v/5, and they leave at 2·√3·v/5.
#[test]
fn a_symmetric_break_stays_symmetric() -> Result<()> {
    let mut universe = stepped(System::new().impacts(Impacts::Propagating))?;
    universe.set_gravity(DVec3::ZERO)?;
    let cue = universe.add(elastic(1.0).at([-0.3, 0.0, 0.0]).velocity([1.0, 0.0, 0.0]))?;
    let pair = universe.add_all([-0.1, 0.1].map(|z| elastic(1.0).at([0.0, 0.0, z])))?;
    universe.run(0.5)?;
    let mut expect = Expect::default();
    // The normal is found up to a step before the blow.
    expect.vector("the cue ball", universe.get(cue)?.velocity(), DVec3::X * -0.2, 0.03);
    let [left, right] = [0, 1].map(|it| universe.get(pair[it]).map(|it| it.velocity()));
    let (left, right) = (left?, right?);
    expect.vector("the mirror image", left * dvec3(1.0, 1.0, -1.0), right, 1e-6);
    expect.percent("the speed", right.length(), 0.4 * 3f64.sqrt(), 2.0);
    Ok(())
}

#[test]
fn a_ball_rebounds_to_its_height_under_either_way_of_impact() -> Result<()> {
    let mut expect = Expect::default();
    for impacts in [Impacts::Simultaneous, Impacts::Propagating] {
        for integrator in [Integrator::Euler, Integrator::Verlet, Integrator::Rk4] {
            expect.case(format_args!("{impacts:?}, {integrator:?}"));
            let mut universe = stepped(System::new().impacts(impacts).integrator(integrator))?;
            universe.add(ground().material(Material::new().restitution(0.8)))?;
            let ball = universe.add(elastic(0.8).at([0.0, 2.1, 0.0]))?;
            universe.run(0.8)?;
            let heights = universe.record(0.8, |it| Ok(it.get(ball)?.position().y - 0.1))?;
            // Within a step's travel at the impact.
            expect.near("the rebound", worst(heights), 1.28, 6.26 * STEP);
        }
    }
    Ok(())
}

#[test]
fn settings_that_make_no_sense_together_are_refused_with_the_reason() -> Result<()> {
    let new = System::new;
    for (system, reason) in [
        (new().scheme(Scheme::Impulses).integrator(Integrator::Rk4), "needs the scheme"),
        (new().scheme(Scheme::Forces).integrator(Integrator::Euler), "needs the scheme"),
        (new().scheme(Scheme::Forces).constraint_solver(Solver::Iterative), "first order"),
        (new().integrator(Integrator::Verlet).contact_solver(Solver::Iterative), "first order"),
        (new().impacts(Impacts::Propagating).solver(Solver::Iterative), "propagat"),
    ] {
        let error = Universe::with_system(system).expect_err(reason);
        assert!(
            error.kind() == ErrorKind::Mismatch && error.to_string().contains(reason),
            "{error}"
        );
    }

    let mut universe = Universe::with_system(System::robotics())?;
    let mut system = universe.get_mut(universe.default_system())?;
    system.set_integrator(Integrator::Rk4)?;
    assert_eq!(system.read().scheme(), Scheme::Forces);
    assert!(system.set_contact_solver(Solver::Iterative).is_err());
    assert_eq!(system.read().contact_solver(), Solver::Direct);
    system.set_scheme(Scheme::Impulses)?;
    assert_eq!(system.read().integrator(), Integrator::Euler);
    Ok(())
}

/// The first two are of first order, in substeps of 1/240 s and 1 ms.
#[test]
fn the_presets_grow_in_accuracy() -> Result<()> {
    let swing = |system: System| {
        let mut universe = stepped(system)?;
        let bar = universe.add(level_bar(0.1))?;
        let hinge = universe.add(Constraint::hinge(World, bar).at(DVec3::ZERO).axis(DVec3::Z))?;
        universe.run(0.4)?;
        Ok::<_, Error>(universe.get(hinge)?.position())
    };
    let truth = swing(System::precise().time_step(1e-4))?;
    let [game, robotics, precise] = [System::game(), System::robotics(), System::precise()]
        .map(|it| swing(it).map(|it| (it - truth).abs()));
    let errors = [game?, robotics?, precise?];
    assert!(errors[0] < 0.02 && errors[1] < errors[0] / 3.5 && errors[2] < 1e-10, "{errors:?}");
    Ok(())
}
