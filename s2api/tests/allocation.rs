//! A steady step allocates nothing.

mod counting;
#[path = "suite/physics/menagerie.rs"]
mod menagerie;

use counting::ALLOCATIONS;
use s2api::prelude::*;
use std::sync::atomic::Ordering;

fn allocations_in(work: impl FnOnce() -> s2api::Result<()>) -> s2api::Result<usize> {
    let before = ALLOCATIONS.load(Ordering::Relaxed);
    work()?;
    Ok(ALLOCATIONS.load(Ordering::Relaxed) - before)
}

/// Adds Objects with policies, a prescription and a drive law, a force field that acts on them, a
/// controller, and stacks that span Systems.
fn extend(universe: &mut Universe) -> s2api::Result<()> {
    let camera = universe.add(Connector::point(World, DVec3::ZERO))?;
    universe.add_observer(camera)?;
    let policies = [
        LevelOfDetail::by_distance(Model::Rigid).beyond(500.0, Model::Particle),
        LevelOfDetail::rule(|_, _| Model::Particle),
    ];
    let balloon = Object::dynamic(Shape::sphere(0.5)).gravity_scale(0.0);
    for (index, policy) in (0..100).zip(policies.iter().cycle()) {
        let position = [10.0 * f64::from(index), 100.0, 0.0];
        universe.add(balloon.clone().at(position).level_of_detail(policy.clone()))?;
    }
    let pond = Aabb::from_center(DVec3::Y * 400.0, DVec3::splat(20.0));
    universe.add(Fluid::water(400.0).gusts(0.3, 2.0).region(pond))?;
    let swimmer = Object::dynamic(Shape::cube(1.0))
        .at([0.0, 400.0, 0.0])
        .self_collision(false)
        .part("arm", Shape::capsule(DVec3::X, 0.1, 0.5), Joint::ball("root", DVec3::X));
    let swimmer = universe.add(swimmer)?;
    let keys = [0.0, 2.0, 4.0].map(|time| (time, (DVec3::Y * 400.0, DQuat::from_rotation_y(time))));
    let mut swimmer = universe.get_mut(swimmer)?;
    swimmer.play(&Clip::new().pose("root", PoseKeyframes::cubic(keys).looping()))?;
    swimmer.reach("arm", Goal::rotation(DQuat::from_rotation_z(0.3)))?;
    let sway = Keyframes::cubic([(0.0, 0.0), (1.0, 1.0), (2.0, 0.0)]).looping();
    universe.add(balloon.at([0.0, 200.0, 0.0]).prescribe("root.x", Prescription::curve(sway)))?;
    universe.add(Object::fixed(Shape::cube(20.0)).at([0.0, 290.0, 0.0]))?;
    let roller = Object::dynamic(Shape::cube(0.1)).model(Model::Particle).at([0.0, 300.5, 0.0]);
    let roller = roller.part("wheel", Shape::sphere(0.5), Joint::wheel("root", DVec3::ZERO));
    let roller = roller.control("drive", Control::velocity(["wheel.spin"]).value(1.0));
    universe.add(roller.drive_law(Model::Particle, DriveLaw::wheels()))?;
    universe.add(Object::fixed(Shape::cube(200.0)).at([0.0, 500.0, 0.0]))?;
    let walker = Object::character(Shape::sphere(0.5), Character::new().velocity(DVec3::X));
    universe.add(walker.at([0.0, 600.5, 0.0]))?;
    let fine = System::new().time_step(0.004);
    let by_positions = fine.clone().scheme(Scheme::Positions).detection(Detection::EachSubstep);
    for (z, interaction, fine) in [
        (-50.0, Interaction::Adopt, fine.clone()),
        (-60.0, Interaction::Exchange, fine.clone()),
        (-70.0, Interaction::Adopt, by_positions),
        (-80.0, Interaction::Adopt, fine.detection(Detection::Every(3))),
    ] {
        let fine = universe.add_system(fine)?;
        let bob =
            universe.add(Object::dynamic(Shape::cube(0.1)).system(fine).at([1.0, 60.0, z]))?;
        universe.add(Constraint::ball(World, bob).at([0.0, 60.0, z]))?;
        universe.set_interaction(universe.default_system(), fine, interaction)?;
        let cube = |y| Object::dynamic(Shape::cube(1.0)).at([0.0, y, z]);
        universe.add_all([
            cube(50.0).motion(Motion::Kinematic),
            cube(51.0),
            cube(52.0).system(fine),
        ])?;
    }
    universe.add_field("updraught", |probe: &Probe| DVec3::Y * (probe.position.y - 99.0).max(0.0));
    universe.add_controller("pan", move |tick: &mut Tick| {
        let position = DVec3::Z * tick.time();
        tick.get_mut(camera)?.set_local_pose(position)
    });
    Ok(())
}

#[test]
fn a_steady_step_allocates_nothing() -> s2api::Result<()> {
    let mut counts = Vec::new();
    for threads in [1, 2] {
        let mut universe = menagerie::busy_scene(System::new())?;
        universe.allow_sleep(false);
        extend(&mut universe)?;
        universe.set_thread_pool(ThreadPool::new(threads)?);
        let settling = allocations_in(|| universe.step_n(180))?;
        assert!(settling > 0, "the allocator counts nothing");
        counts.push(allocations_in(|| (0..40).try_for_each(|_| universe.step()))?);
    }
    assert_eq!(counts, [0, 0], "allocations at 1 and 2 threads");
    nor_does_a_rollback()?;
    nor_does_a_learning_loop()?;
    nor_do_relations()?;
    nor_do_soft_bodies()?;
    nor_does_a_warm_mechanism()
}

fn nor_do_relations() -> s2api::Result<()> {
    let mut universe =
        s2api::scene::Scene::parse(include_str!("samples/relations.ron"), "relations.ron")?
            .build()?;
    let pair = universe
        .add_all([1.0, 2.0].map(|x| Object::dynamic(Shape::cube(0.1)).at([x, 0.0, -9.0])))?;
    universe
        .add(Constraint::custom(pair, |ends: &[Pose]| [ends[0].position.y + ends[1].position.y]))?;
    universe.allow_sleep(false);
    universe.step_n(30)?;
    assert_eq!(allocations_in(|| (0..20).try_for_each(|_| universe.step()))?, 0);
    Ok(())
}

fn nor_do_soft_bodies() -> s2api::Result<()> {
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
    universe.add(Object::dynamic(Solid::cuboid([0.5; 3], [1; 3])).at([0.0, 0.25, 0.0]))?;
    let cloth = universe.add(Object::dynamic(Cloth::grid([1.0; 2], [6; 2])).at([0.0, 0.6, 0.0]))?;
    universe.add(Constraint::ball(World, cloth).at([0.5, 0.6, 0.5]))?;
    universe.allow_sleep(false);
    universe.step_n(180)?;
    assert_eq!(allocations_in(|| (0..20).try_for_each(|_| universe.step()))?, 0);
    Ok(())
}

fn nor_does_a_rollback() -> s2api::Result<()> {
    let mut universe = menagerie::busy_scene(System::new())?;
    universe.allow_sleep(false);
    universe.step_n(180)?;
    let mut snapshot = universe.save()?;
    let mut round = |_| {
        universe.save_into(&mut snapshot)?;
        universe.step_n(2)?;
        universe.restore(&snapshot)
    };
    (0..2).try_for_each(&mut round)?;
    assert_eq!(allocations_in(|| (0..5).try_for_each(round))?, 0);
    Ok(())
}

fn nor_does_a_learning_loop() -> s2api::Result<()> {
    let link = Part::new(Shape::cube(0.1));
    let hinge = Joint::hinge("base", [0.5, 0.0, 0.0], DVec3::Z).name("elbow");
    let arm = Object::new("base", &link).part("hand", &link, hinge).fixed_base(true);
    let mut template = Universe::new();
    template.set_bounds(Bounds::new([-9.0; 3], [9.0; 3]))?;
    let arm = template.add(arm.control("bend", Control::effort(["elbow"])))?;
    let (hand, bend) = (template.part(arm, "hand")?, template.control(arm, "bend")?);
    let readings = [Reading::Speeds(arm), Reading::ContactForce(hand), Reading::Effort(bend)];
    let layout = s2api::Layout::new(&template, readings, [bend])?;
    let mut multiverse = Multiverse::with_thread_pool(ThreadPool::new(2)?);
    multiverse.add_clones(&template, 200)?;
    let mut states = vec![0.0; 200 * layout.state_len()];
    let mut round = |round: i32| {
        multiverse.write_controls(&layout, &[1e-3 * f64::from(round); 200])?;
        multiverse.step_n(2)?;
        multiverse.read_states(&layout, &mut states)
    };
    (1..5).try_for_each(&mut round)?;
    // A thread makes its working memory when it first helps, which may be late.
    let counts = [(); 4].map(|()| allocations_in(|| (5..15).try_for_each(&mut round)));
    assert_eq!(counts.into_iter().collect::<s2api::Result<Vec<_>>>()?.into_iter().min(), Some(0));
    Ok(())
}

/// Not a test of its own, which would run at the same time.
fn nor_does_a_warm_mechanism() -> s2api::Result<()> {
    let link = Part::new(Shape::cube(0.1));
    let ball = Joint::ball("base", [0.5, 0.0, 0.0]);
    let mut universe = Universe::new();
    let arm = universe.add(Object::new("base", &link).part("hand", &link, ball))?;
    let (hand, mut mechanism) = (universe.part(arm, "hand")?, universe.get(arm)?.mechanism()?);
    let mut work = || {
        mechanism.sync(&universe)?;
        mechanism.forward_dynamics(&[1.0; 9], &mut [0.0; 9])?;
        mechanism.inverse_dynamics(&[1.0; 9], &mut [0.0; 9])?;
        mechanism.mass_matrix(&mut [0.0; 81])?;
        mechanism.jacobian(hand, DVec3::X, &mut [0.0; 54])?;
        mechanism.reach(&[s2api::Target::position(hand, DVec3::Y)]).map(drop)
    };
    work()?;
    assert_eq!(allocations_in(work)?, 0);
    Ok(())
}
