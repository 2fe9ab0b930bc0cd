use super::*;
use s2api::scene::Scene;

fn by_distance() -> LevelOfDetail {
    LevelOfDetail::by_distance(Model::Maximal)
        .beyond(10.0, Model::Rigid)
        .beyond(20.0, Model::Particle)
}

fn watched_from(position: [f64; 3]) -> (Universe, ConnectorHandle) {
    let mut universe = empty_space();
    let camera = universe.add(Connector::point(World, position)).unwrap();
    universe.add_observer(camera).unwrap();
    (universe, camera)
}

/// To which Model each switch was, and at which step.
fn history(universe: &Universe) -> Vec<(Model, u32)> {
    universe.switches().map(|switch| (switch.to, (switch.time * 60.0).round() as u32)).collect()
}

#[test]
fn an_object_that_passes_by_switches_later_on_the_way_out() -> Outcome {
    let (mut universe, _) = watched_from([0.0; 3]);
    // It covers 0.1 m in a step.
    let passer = arm().at([-29.95, 0.0, 0.0]).velocity([6.0, 0.0, 0.0]);
    universe.add(passer.level_of_detail(by_distance()))?;
    universe.step_n(600)?;
    use Model::{Maximal, Particle, Rigid};
    let expected = [(Particle, 0), (Rigid, 100), (Maximal, 200), (Rigid, 410), (Particle, 520)];
    assert_eq!(history(&universe), expected);
    assert!(universe.switches().all(|switch| switch.reason == SwitchReason::Policy));
    Ok(())
}

#[test]
fn a_shaking_observer_makes_nothing_flicker() -> Outcome {
    for (hysteresis, switches) in [(0.1, 1), (0.0, 60)] {
        let (mut universe, camera) = watched_from([0.0; 3]);
        universe
            .add(arm().model(Model::Rigid).level_of_detail(by_distance().hysteresis(hysteresis)))?;
        universe.add_controller("shake", move |tick: &mut Tick| {
            let distance = if tick.steps().is_multiple_of(2) { 10.5 } else { 9.5 };
            tick.get_mut(camera)?.set_local_pose(DVec3::Z * distance)
        });
        universe.step_n(60)?;
        assert_eq!(universe.switches().len(), switches);
    }
    Ok(())
}

#[test]
fn the_nearest_observer_counts_and_none_changes_nothing() -> Outcome {
    let (mut universe, camera) = watched_from([0.0, 0.0, 50.0]);
    let object = universe.add(arm().level_of_detail(by_distance()))?;
    let player = universe.add(cube_at([0.0, 15.0, 0.0]))?;
    let eye = universe.add(Connector::point(player, DVec3::Y))?;
    universe.add_observer(eye)?;
    assert_eq!(universe.get(object)?.observer_distance(), Some(16.0));
    let model_after_step = |universe: &mut Universe| {
        universe.step()?;
        universe.get(object).map(|object| object.model())
    };
    assert_eq!(model_after_step(&mut universe)?, Model::Rigid);
    universe.remove(player)?;
    assert_eq!(model_after_step(&mut universe)?, Model::Particle);
    universe.remove_observer(camera)?;
    assert_eq!(
        (model_after_step(&mut universe)?, universe.observers().count()),
        (Model::Particle, 0)
    );

    universe.add_observer(camera)?;
    universe.get_mut(object)?.set_level_of_detail(None)?;
    universe.switch(object, Model::Maximal)?;
    assert_eq!(model_after_step(&mut universe)?, Model::Maximal);
    Ok(())
}

#[test]
fn a_rule_is_held_after_each_switch() -> Outcome {
    let mut universe = empty_space();
    let fickle = LevelOfDetail::rule(|object, _| match object.model() {
        Model::Rigid => Model::Maximal,
        _ => Model::Rigid,
    });
    let object = universe.add(arm().level_of_detail(fickle))?;
    universe.step_n(40)?;
    assert_eq!(history(&universe), [(Model::Rigid, 0), (Model::Maximal, 15), (Model::Rigid, 30)]);
    universe.switch(object, Model::Particle)?;
    universe.step_n(20)?;
    assert_eq!(history(&universe), [(Model::Particle, 40), (Model::Rigid, 55)]);
    Ok(())
}

#[test]
fn a_thousand_policies_give_the_same_bits_however_they_are_stepped() -> Outcome {
    let (mut universe, _) = watched_from([0.0; 3]);
    let policy = LevelOfDetail::by_distance(Model::Maximal).beyond(15.0, Model::Particle);
    for index in 0..1000 {
        let position = DVec3::from([index % 10, index / 10 % 10, index / 100].map(f64::from)) * 4.0;
        let arm = arm().at(position).velocity([-30.0, 0.0, 0.0]).model(Model::Particle);
        universe.add(arm.level_of_detail(policy.clone()))?;
    }
    let mut twin = universe.clone();
    twin.set_thread_pool(ThreadPool::new(1)?);
    universe.step_n(20)?;
    let mut switches = Vec::new();
    for _ in 0..20 {
        twin.step()?;
        switches.extend(twin.switches());
    }
    assert!(switches.len() > 50 && switches.into_iter().eq(universe.switches()));
    assert_eq!(twin.state_hash(), universe.state_hash());
    Ok(())
}

#[test]
fn a_bad_policy_is_refused_when_it_is_given() -> Outcome {
    let mut universe = empty_space();
    let flap = Joint::hinge("tool", DVec3::ZERO, DVec3::X);
    let lump = arm().part("flap", Part::empty(), flap).model(Model::Rigid);
    let object = universe.add(&lump)?;
    let near = || LevelOfDetail::by_distance(Model::Rigid);
    let many = (1..100).fold(near(), |policy, at| policy.beyond(f64::from(at), Model::Rigid));
    for (policy, kind) in [
        (near().beyond(f64::NAN, Model::Particle), ErrorKind::BadNumber),
        (near().beyond(5.0, Model::Particle).beyond(5.0, Model::Rigid), ErrorKind::BadNumber),
        (near().hysteresis(-0.1), ErrorKind::BadNumber),
        (near().hold(f64::INFINITY), ErrorKind::BadNumber),
        (many, ErrorKind::TooLarge),
        (LevelOfDetail::rule(|_, _| Model::Rigid).hysteresis(0.1), ErrorKind::Mismatch),
        (by_distance(), ErrorKind::NoMass),
    ] {
        let added = universe.add(lump.clone().level_of_detail(policy.clone())).unwrap_err();
        let set = universe.get_mut(object)?.set_level_of_detail(policy).unwrap_err();
        assert_eq!((added.kind(), added.to_string()), (kind, set.to_string()));
    }
    assert!(universe.object_count() == 1 && universe.get(object)?.level_of_detail().is_none());
    Ok(())
}

#[test]
fn a_rule_that_fails_is_taken_off_and_the_step_goes_on() -> Outcome {
    let mut universe = empty_space();
    let flap = Joint::hinge("tool", DVec3::ZERO, DVec3::X);
    let lump = arm().part("flap", Part::empty(), flap).model(Model::Rigid);
    let object = universe.add(lump.level_of_detail(LevelOfDetail::rule(|_, _| Model::Maximal)))?;
    let broken = LevelOfDetail::rule(|_, _| panic!("no camera"));
    let other = universe.add(cube_at([0.0, 9.0, 0.0]).level_of_detail(broken))?;
    let error = universe.step_n(5).unwrap_err();
    assert_eq!(error.place(), "level of detail: Object `arm`: part `flap`");
    let faults: Vec<_> = universe.faults().iter().map(|it| (it.kind(), it.objects()[0])).collect();
    assert_eq!(faults, [(ErrorKind::NoMass, object), (ErrorKind::Panicked, other)]);
    assert_eq!((universe.steps(), universe.get(object)?.model()), (5, Model::Rigid));
    universe.step()
}

#[test]
fn a_scene_file_says_the_same_as_the_calls() -> Outcome {
    let text = r#"(
        version: 1, gravity: (0, 0, 0),
        objects: [
            (name: "walker", shape: Cube(1), at: (0, 30, 0), velocity: (0, -6, 0), connectors: {"eye": ()}),
            (
                shape: Cube(1), at: (5, 0, 0),
                level_of_detail: (nearest: Rigid, beyond: [(13, Particle)], hysteresis: 0.5, hold: 4),
            ),
        ],
        observers: [(object: "walker", connector: "eye"), (at: (0, 0, 99))],
    )"#;
    let mut universe = Scene::parse(text, "walk.ron")?.build()?;
    assert_eq!(universe.observers().count(), 2);
    universe.step_n(600)?;
    assert_eq!(
        history(&universe),
        [(Model::Particle, 0), (Model::Rigid, 240), (Model::Particle, 489)]
    );

    let disordered = text.replace("(13, Particle)", "(13, Particle), (2, Rigid)");
    let error = Scene::parse(&disordered, "walk.ron")?.build().unwrap_err();
    assert_eq!(error.place(), "walk.ron:5: Object: level of detail");
    Ok(())
}
