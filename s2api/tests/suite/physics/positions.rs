//! The position-based scheme, at its own substeps of 1/1200 s unless a test says otherwise.

use super::fixture::*;
use super::menagerie::busy_scene;

const H: f64 = 1.0 / 1200.0;

fn positions() -> System {
    System::new().scheme(Scheme::Positions)
}

fn stepped(system: System) -> Result<Universe> {
    let mut universe = Universe::with_system(system)?;
    universe.allow_sleep(false);
    Ok(universe)
}

fn on_slope(
    angle: f64,
    body: Object,
    height: f64,
    material: Material,
) -> Result<(Universe, ObjectHandle)> {
    let (mut universe, body) = Slope::new(angle).carry(body, height, material)?;
    let mut system = universe.get_mut(universe.default_system())?;
    system.set_solver(Solver::Auto)?;
    system.set_scheme(Scheme::Positions)?;
    Ok((universe, body))
}

/// A bar on a hinge at its end, with `settings`.
fn hinged(
    system: System,
    settings: impl Fn(Constraint) -> Constraint,
) -> Result<(Universe, ConstraintHandle)> {
    let mut universe = stepped(system)?;
    let bar = universe.add(level_bar(0.05))?;
    let hinge =
        universe.add(settings(Constraint::hinge(World, bar).at(DVec3::ZERO).axis(DVec3::Z)))?;
    Ok((universe, hinge))
}

/// Hangs links of 0.2 m and 1 kg from the origin along `direction`, the last with this mass.
fn chain(
    universe: &mut Universe,
    direction: DVec3,
    count: u32,
    last: f64,
) -> Result<Vec<ObjectHandle>> {
    let mut links = Vec::<ObjectHandle>::new();
    for index in 0..count {
        let (top, mass) =
            (direction * 0.2 * f64::from(index), if index + 1 == count { last } else { 1.0 });
        let link =
            universe.add(ball(0.08).mass(mass).filter(Filter::NONE).at(top + direction * 0.1))?;
        let joint =
            links.last().map_or(Constraint::ball(World, link), |&it| Constraint::ball(it, link));
        universe.add(joint.at(top))?;
        links.push(link);
    }
    Ok(links)
}

/// q = F/k to a part in a thousand, from a spring that is soft to one with ω·h = 150.
#[test]
fn stiffness_depends_on_neither_the_step_nor_the_substeps() -> Result<()> {
    let mut expect = Expect::default();
    for (step, substeps) in [(1.0 / 20.0, 1), (STEP, 1), (STEP, 4), (STEP, 20), (0.002, 3)] {
        for stiffness in [400.0, 1e4, 1e7] {
            expect.case(format_args!("{stiffness} at {step:.4} s in {substeps}"));
            let system = positions().time_step(step).substeps(substeps);
            let damping = 2.0 * f64::sqrt(stiffness);
            let (mut universe, hinge) = hinged(system, |it| it.spring(stiffness).damper(damping))?;
            let weight = universe.add(cube().at([5.0, 0.0, 0.0]))?;
            let mount = Softness::new().linear(stiffness, damping);
            universe.add(Constraint::ball(World, weight).softness(mount))?;
            let sag = universe.travel(weight, 2.0)?.y;
            expect.percent("the sag", sag * stiffness, -GRAVITY, 0.1);
            let angle = universe.get(hinge)?.position();
            expect.percent("the torque", angle * stiffness, -GRAVITY * angle.cos(), 0.1);
        }
    }
    Ok(())
}

/// Each contact gives by about its load times h² over a cube's mass: 55·g·h² = 0.4 mm for ten.
#[test]
fn a_stack_holds_still_and_reports_its_weight_and_sleeps() -> Result<()> {
    let mut universe = stepped(positions())?;
    let floor = universe.add(ground())?;
    let cubes = stack(&mut universe, DVec3::ZERO, 10)?;
    let mut expect = Expect::default();
    expect.vector("the settling", universe.travel(cubes[9], 3.0)?, DVec3::ZERO, 0.001);
    expect.vector("the creep", universe.travel(cubes[9], 3.0)?, DVec3::ZERO, 2e-4);
    let weight = DVec3::NEG_Y * 10.0 * GRAVITY;
    expect.vector_percent("the weight", universe.get(floor)?.contact_force(), weight, 1.0);
    universe.allow_sleep(true);
    universe.run(2.0)?;
    expect.that("it sleeps", universe.get(cubes[9])?.is_asleep());
    Ok(())
}

/// The give is of second order in the substep, so twice as many leave a quarter.
#[test]
fn a_chain_holds_a_heavy_weight_and_gives_as_the_square_of_the_substep() -> Result<()> {
    let mut expect = Expect::default();
    let mut stretch = |substeps: u32| {
        let mut universe = stepped(positions().substeps(substeps))?;
        let links = chain(&mut universe, DVec3::NEG_Y, 10, 30.0)?;
        // The weight bobs on that give, and takes some seconds to settle.
        let stretch = -universe.travel(links[9], 6.0)?.y;
        let top = universe.constraints().next().expect("there is one").force();
        expect.vector_percent("the load", top, DVec3::Y * 39.0 * GRAVITY, 1.0);
        Ok::<_, Error>(stretch)
    };
    let (coarse, fine) = (stretch(10)?, stretch(20)?);
    expect.at_most("the stretch", fine, GIVE);
    expect.percent("the ratio", coarse / fine, 4.0, 5.0);
    Ok(())
}

#[test]
fn a_whipping_chain_stays_whole_and_gains_no_energy() -> Result<()> {
    let mut expect = Expect::default();
    // At one substep it stretches like elastic, and is only asked to be stable.
    for (substeps, gap) in [(20, GIVE), (1, f64::INFINITY)] {
        expect.case(format_args!("{substeps} substeps"));
        let mut universe = stepped(positions().substeps(substeps))?;
        chain(&mut universe, DVec3::X, 20, 1.0)?;
        let history = universe.record(4.0, |universe| {
            let each = universe.objects().map(|it| it.kinetic_energy() + GRAVITY * it.position().y);
            Ok((each.sum::<f64>(), worst(all_gaps(universe))))
        })?;
        expect.at_most("the energy", history.iter().map(|it| it.0).fold(f64::MIN, f64::max), 0.0);
        expect.at_most("the widest gap", worst(history.iter().map(|it| it.1)), gap);
    }
    Ok(())
}

/// Errors are undone at 3 m/s, and that speed is taken back.
#[test]
fn an_overlap_or_a_torn_joint_is_mended_without_a_burst() -> Result<()> {
    let mut universe = stepped(positions())?;
    universe.set_gravity(DVec3::ZERO)?;
    let links = chain(&mut universe, DVec3::X, 5, 1.0)?;
    universe.get_mut(links[4])?.set_position([1.9, 0.0, 0.0])?;
    let cubes = universe.add_all([0.0, 0.2, 0.4].map(|x| cube().at([x, 5.0, 0.0])))?;
    let speeds =
        universe.record(1.0, |it| Ok(worst(it.objects().map(|it| it.velocity().length()))))?;
    let mut expect = Expect::default();
    expect.at_most("the fastest", worst(speeds), 6.0);
    expect.at_most("the widest gap", worst(all_gaps(&universe)), GIVE);
    let apart = universe.get(cubes[0])?.position().distance(universe.get(cubes[1])?.position());
    expect.at_least("the cubes' distance", apart, 0.5 - GIVE);
    Ok(())
}

/// Momentum is kept to rounding. Correcting along the rows at a substep's end costs a share ω²·h/2
/// of angular momentum in each second, where things turn at ω: 1% at 5 rad/s.
#[test]
fn collisions_and_joints_keep_momentum() -> Result<()> {
    let mut universe = stepped(positions())?;
    universe.set_gravity(DVec3::ZERO)?;
    let bar = universe.add(level_bar(0.2))?;
    let block = universe.add(cube().mass(5.0).at([1.4, 0.0, 0.0]))?;
    universe.add(Constraint::ball(bar, block).at([1.05, 0.0, 0.0]))?;
    universe.add(cube().restitution(0.5).at([0.2, 1.0, 0.1]).velocity([0.3, -3.0, 0.0]))?;
    let momenta = |universe: &Universe| {
        let turning = |it: s2api::ObjectRef| {
            it.angular_momentum() + (it.center_of_mass() - DVec3::X * 1.4).cross(it.momentum())
        };
        [
            universe.objects().map(|it| it.momentum()).sum::<DVec3>(),
            universe.objects().map(turning).sum(),
        ]
    };
    let before = momenta(&universe);
    universe.run(1.0)?;
    let (after, mut expect) = (momenta(&universe), Expect::default());
    expect.at_least("the bar's speed", universe.get(bar)?.velocity().length(), 0.1);
    expect.vector("the momentum", after[0], before[0], 1e-12);
    expect.vector_percent("the angular momentum", after[1], before[1], 1.0);
    Ok(())
}

#[test]
fn a_pendulum_loses_half_as_much_with_twice_the_substeps() -> Result<()> {
    let loss = |substeps| {
        let (mut universe, _) = hinged(positions().substeps(substeps), |it| it)?;
        universe.run(1.0)?;
        let each =
            universe.objects().map(|it| it.kinetic_energy() + 2.0 * GRAVITY * it.position().y);
        Ok::<_, Error>(-each.sum::<f64>() / GRAVITY)
    };
    let (coarse, fine, mut expect) = (loss(20)?, loss(40)?, Expect::default());
    // It turns at up to √(3·g/1 m), and loses a share of at most ω²·h in a second.
    expect.at_most("the share lost", coarse, 3.0 * GRAVITY * H);
    expect.percent("the ratio", coarse / fine, 2.0, 5.0);
    Ok(())
}

/// It sticks under tan θ = μ, and past that slides at g·(sin θ − μ·cos θ).
#[test]
fn boxes_stick_or_slide_by_coulombs_law() -> Result<()> {
    let mut expect = Expect::default();
    for degrees in [15.0, 26.0, 27.5, 40.0] {
        expect.case(format_args!("{degrees}°"));
        let angle = f64::to_radians(degrees);
        let (mut universe, lower) = on_slope(angle, tile(), 0.05, Material::new())?;
        let mut upper = universe.get(lower)?.pose();
        upper.position += upper.rotation * DVec3::Y * 0.1;
        let upper = universe.add(tile().friction(0.9).pose(upper))?;
        universe.run(1.0)?;
        let way = universe.travel(upper, 1.0)?;
        let gain = GRAVITY * (angle.sin() - 0.5 * angle.cos()).max(0.0);
        let expected = Slope::new(angle).downhill() * 1.5 * gain;
        expect.vector("the way", way, expected, (0.01 * expected.length()).max(1e-6));
    }
    Ok(())
}

/// A sphere rolls at g·(sin θ − c/r·cos θ)/1.4, or not at all, and a spin slows at c·g/(2/5·r²).
#[test]
fn a_sphere_rolls_and_spins_against_its_resistances() -> Result<()> {
    let mut expect = Expect::default();
    for (degrees, resistance) in [(20.0, 0.0), (15.0, 0.01), (5.0, 0.01)] {
        expect.case(format_args!("{degrees}°, c = {resistance}"));
        let (angle, material) =
            (f64::to_radians(degrees), Material::new().rolling_resistance(resistance));
        let (mut universe, body) = on_slope(angle, ball(0.1), 0.1, material)?;
        universe.run(2.0)?;
        let speed = 2.0 * GRAVITY * (angle.sin() - resistance / 0.1 * angle.cos()).max(0.0) / 1.4;
        expect.near(
            "the speed",
            universe.get(body)?.velocity().length(),
            speed,
            REST.max(0.01 * speed),
        );
    }
    let (top, material) =
        (ball(0.1).angular_velocity([0.0, 10.0, 0.0]), Material::new().spinning_resistance(0.002));
    let (mut universe, top) = on_slope(0.0, top, 0.1, material)?;
    universe.run(1.0)?;
    expect.percent(
        "the spin",
        universe.get(top)?.angular_velocity().y,
        10.0 - 0.002 * GRAVITY / 0.004,
        1.0,
    );
    Ok(())
}

#[test]
fn a_belt_brings_a_box_to_its_speed_at_mu_g() -> Result<()> {
    struct Belt(ShapeHandle);

    impl ContactHook for Belt {
        fn adjust(&self, contact: &mut ContactEdit) {
            contact.set_surface_velocity(self.0, DVec3::X * 2.0).expect("it is in the contact");
        }
    }

    let mut universe = stepped(positions())?;
    let floor = universe.add(Object::fixed(Shape::half_space(DVec3::Y).hooks(true)))?;
    let belt = Belt(universe.get(floor)?.root().shapes().next().expect("it has one").handle());
    let tile = universe.add(tile().at([0.0, 0.05, 0.0]))?;
    let speeds = (0..60)
        .map(|_| universe.step_with(&belt).and_then(|()| Ok(universe.get(tile)?.velocity().x)));
    let speeds = speeds.collect::<Result<Vec<_>>>()?;
    let mut expect = Expect::default();
    expect.percent("the speed at 0.2 s", speeds[11], 0.5 * GRAVITY * 0.2, 1.0);
    expect.percent("the last speed", speeds[59], 2.0, 0.01);
    Ok(())
}

/// It bounces in the substep of the impact, so the peak is off by no more than sampling makes it.
#[test]
fn a_rebound_is_the_drop_times_the_square_of_the_restitution() -> Result<()> {
    let mut expect = Expect::default();
    for (name, body) in [("a ball", ball(0.25)), ("a cube", cube())] {
        for restitution in [0.5, 0.8, 1.0] {
            expect.case(format_args!("{name}, e = {restitution}"));
            let mut universe = stepped(positions())?;
            universe.add(ground().restitution(restitution))?;
            let body = universe.add(body.clone().restitution(restitution).at([0.0, 2.25, 0.0]))?;
            universe.run(0.7)?;
            let heights = universe.record(0.7, |it| Ok(it.get(body)?.position().y - 0.25))?;
            expect.percent("the rebound", worst(heights), 2.0 * restitution * restitution, 0.5);
        }
    }
    Ok(())
}

#[test]
fn a_hinged_bar_rebounds_at_its_restitution() -> Result<()> {
    let mut universe = stepped(positions())?;
    universe.set_gravity(DVec3::ZERO)?;
    let surface = Material::new().restitution(0.8).friction(0.0);
    let bar = level_bar(0.05).material(surface).velocity(DVec3::Y).angular_velocity(2.0 * DVec3::Z);
    let bar = universe.add(bar)?;
    universe.add(Constraint::hinge(World, bar).at(DVec3::ZERO).axis(DVec3::Z))?;
    universe.add(Object::fixed(Shape::sphere(0.1)).material(surface).at([0.8, 0.4, 0.0]))?;
    universe.run(0.4)?;
    Expect::default().percent("the spin", universe.get(bar)?.angular_velocity().z, -1.6, 1.0);
    Ok(())
}

/// The bar's weight has a moment of g N·m when it is level.
#[test]
fn limits_motors_and_friction_act_and_report_their_efforts() -> Result<()> {
    let mut expect = Expect::default();
    let mut settle =
        |name: &str, settings: &dyn Fn(Constraint) -> Constraint, expected: [f64; 4]| {
            let (mut universe, hinge) = hinged(positions(), settings)?;
            universe.run(1.0)?;
            let state = universe.get(hinge)?.coordinates().next().expect("it has one");
            expect.case(name);
            expect.near("the angle", state.position, expected[0], 1e-3);
            let efforts = [state.limit_effort, state.motor_effort, state.friction_effort];
            for (effort, &expected) in efforts.into_iter().zip(&expected[1..]) {
                expect.near("an effort", effort, expected, 0.01 * GRAVITY);
            }
            Ok::<_, Error>(())
        };
    let weight = |angle: f64| GRAVITY * angle.cos();
    settle("a limit", &|it| it.limits(-0.5, 0.5), [-0.5, weight(0.5), 0.0, 0.0])?;
    settle("friction", &|it| it.friction(10.0), [0.0, 0.0, 0.0, GRAVITY])?;
    let motor = |cap: f64| Motor::velocity(1.0, cap);
    settle("a motor", &|it| it.motor(motor(1e4)), [1.0, 0.0, weight(1.0), 0.0])?;
    let stalled = [0.2, weight(0.2) - 1e4, 1e4, 0.0];
    settle("a stalled motor", &|it| it.motor(motor(1e4)).limits(-0.2, 0.2), stalled)?;
    let overcome = [-0.2, weight(0.2) - 4.0, 4.0, 0.0];
    settle("a weak motor", &|it| it.motor(motor(4.0)).limits(-0.2, 0.2), overcome)
}

fn arm(hinge: impl FnOnce(Joint) -> Joint) -> Object {
    let bar = Part::new(Shape::cuboid([1.0, 0.05, 0.05])).mass(2.0);
    let pivot = Joint::hinge("post", DVec3::ZERO, DVec3::Z).on_child([-0.5, 0.0, 0.0]);
    Object::new("post", Part::empty()).fixed_base(true).part("boom", bar, hinge(pivot))
}

#[test]
fn a_prescription_is_followed_with_or_without_a_cap() -> Result<()> {
    let curve = Keyframes::cubic([(0.0, 0.0), (1.0, 1.5), (2.0, -1.0), (3.0, 0.0)]);
    let mut expect = Expect::default();
    for cap in [f64::INFINITY, 1000.0] {
        let mut universe = stepped(positions())?;
        let prescription = Prescription::curve(curve.clone()).cap(cap);
        let arm = universe.add(arm(|it| it).prescribe("boom", prescription))?;
        let errors = universe
            .record(2.0, |it| Ok(it.get(arm)?.coordinate("boom")? - curve.value(it.time())?))?;
        expect.at_most("the error", worst(errors), 0.01_f64.to_radians());
    }
    Ok(())
}

#[test]
fn a_reduced_object_is_maximal_for_as_long_as_the_scheme_lasts() -> Result<()> {
    let mut universe = stepped(positions())?;
    let (arm, system) =
        (universe.add(arm(|it| it).model(Model::Reduced))?, universe.default_system());
    universe.step()?;
    assert_eq!(universe.get(arm)?.model(), Model::Maximal);
    assert!(universe.get(system)?.models().all(|model| model != Model::Reduced));
    universe.get_mut(system)?.set_scheme(Scheme::Impulses)?;
    universe.step()?;
    assert_eq!(universe.get(arm)?.model(), Model::Reduced);
    Ok(())
}

/// From level, the bar starts to fall at g/(I + armature).
#[test]
fn an_island_with_armature_or_a_massless_link_is_solved_directly() -> Result<()> {
    let mut expect = Expect::default();
    let wrist = Joint::hinge("knuckle", DVec3::ZERO, DVec3::Z).on_child([-0.5, 0.0, 0.0]);
    let massless = Object::new("post", Part::empty())
        .fixed_base(true)
        .part("knuckle", Part::empty(), Joint::hinge("post", DVec3::ZERO, DVec3::Y))
        .part("boom", Part::new(Shape::cuboid([1.0, 0.05, 0.05])).mass(2.0), wrist);
    for (object, armature, solver) in [
        (arm(|it| it), 0.0, Solver::Iterative),
        (arm(|it| it.armature(3.0)), 3.0, Solver::Direct),
        (massless, 0.0, Solver::Direct),
    ] {
        let mut universe = stepped(positions())?;
        let object = universe.add(object)?;
        universe.step_n(3)?;
        let boom = universe.get(universe.part(object, "boom")?)?;
        let spin = -GRAVITY / (2.0 / 3.0 + armature) * 3.0 * STEP;
        expect.percent("the spin", boom.angular_velocity().z, spin, 1.0);
        expect.that("the solver is the right one", boom.solver() == Some(solver));
    }
    Ok(())
}

#[test]
fn what_the_scheme_cannot_do_is_refused_with_the_reason() {
    for (system, reason) in [
        (positions().contact_solver(Solver::Direct), "no direct solver"),
        (positions().constraint_solver(Solver::Direct), "no direct solver"),
        (positions().impacts(Impacts::Propagating), "propagate"),
        (positions().integrator(Integrator::Verlet), "needs the scheme"),
        (positions().models([Model::Reduced]), "reduced Model"),
    ] {
        let error = Universe::with_system(system).expect_err(reason);
        assert!(
            error.kind() == ErrorKind::Mismatch && error.to_string().contains(reason),
            "{error}"
        );
    }
}

#[test]
fn its_bits_follow_neither_the_threads_nor_the_precision_nor_a_copy() -> Result<()> {
    let hash = |threads, precision| {
        let mut universe = busy_scene(positions().substeps(2).precision(precision))?;
        universe.set_thread_pool(ThreadPool::new(threads)?);
        universe.step_n(10)?;
        let mut universe = if threads > 1 { universe.clone() } else { universe };
        universe.step_n(10).map(|()| universe.state_hash())
    };
    assert_eq!(hash(1, Precision::F32)?, hash(4, Precision::F64)?);
    Ok(())
}
