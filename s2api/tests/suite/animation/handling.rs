//! Saving, reading and regrouping what is animated, and what is refused.

use super::*;
use s2api::scene::Scene;

/// In the middle of a fade, a blend and a goal's path.
fn busy() -> Result<(Universe, ObjectHandle)> {
    let mut universe = Universe::new();
    let person = universe.add(ragdoll::person(Model::Reduced))?;
    let mut object = universe.get_mut(person)?;
    object.play(&ragdoll::walk().fade(1.0))?;
    object.set_stance("chest.*", Stance::servo(500.0, 30.0), 1.0)?;
    let path = PoseKeyframes::cubic([(0.0, [0.3, 0.2, 0.3]), (1.0, [0.2, 0.5, 0.4])]);
    object
        .reach("right forearm", Goal::path(path).any_rotation().relative_to("pelvis").fade(0.5))?;
    universe.step_n(20)?;
    Ok((universe, person))
}

fn gap(a: &Universe, b: &Universe, object: ObjectHandle) -> Result<f64> {
    Ok(worst(
        a.get(object)?
            .parts()
            .map(|it| it.position().distance(b.get(it.handle()).unwrap().position())),
    ))
}

#[test]
fn each_kind_of_copy_goes_on_alike() -> Result<()> {
    let (mut universe, person) = busy()?;
    let (bytes, kept) = (universe.save()?.to_bytes()?, universe.save_objects([person])?);
    let [mut exact, mut rebuilt] = [Universe::new(), Universe::new()];
    exact.restore(&Snapshot::from_bytes(&bytes, &UserCode::new())?)?;
    rebuilt.restore(&Snapshot::from_portable_bytes(&bytes, &UserCode::new())?)?;
    let [mut clone, mut partial] = [universe.clone(), universe.clone()];
    partial.get_mut(person)?.stop_animation();
    partial.step_n(10)?;
    partial.restore_objects(&kept)?;
    for it in [&mut universe, &mut exact, &mut rebuilt, &mut clone, &mut partial] {
        it.step_n(60)?;
    }
    assert_eq!([&exact, &clone].map(Universe::state_hash), [universe.state_hash(); 2]);
    assert!(gap(&universe, &rebuilt, person)? < 1e-4 && gap(&universe, &partial, person)? < 1e-4);
    Ok(())
}

#[test]
fn a_severed_arm_falls_while_the_rest_walks_on() -> Result<()> {
    let (mut universe, person) = busy()?;
    let arm = universe.split(universe.joint(person, "right arm")?)?;
    let before = universe.get(arm)?.momentum();
    universe.run(1.0)?;
    assert!((universe.get(arm)?.momentum().y - before.y + 3.5 * GRAVITY).abs() < 3.0);
    assert!(universe.get(arm)?.clip_time().is_none() && universe.get(arm)?.dof() == 7);
    assert!((universe.get(person)?.position().x - 80.0 * STEP).abs() < 1e-4);

    universe.get_mut(person)?.set_enabled(false)?;
    universe.run(0.5)?;
    assert!((universe.get(person)?.clip_time().unwrap() - 80.0 * STEP).abs() < 1e-9);
    universe.remove(person)?;
    universe.run(0.1)
}

const STAGE: &str = r#"(
    version: 1,
    objects: [
        (name: "lift", motion: Kinematic, shape: Cube(0.1), at: (0.5, 0.5, 0)),
        (name: "arm", fixed_base: true, self_collision: false, shape: Cube(0.1), parts: [
            (name: "upper", shape: Cube(0.1), joint: Ball(parent: "root")),
            (name: "lower", shape: Cube(0.1), joint: Hinge(parent: "upper", at: (0.5, 0, 0), axis: Z)),
        ], at: (0, 0, 0.3)),
    ],
    animations: [
        (object: "lift", clip: (
            poses: {"root": Linear(keys: [(time: 0), (time: 2, at: (0, -1, 0))])},
            origin: (at: (0.5, 0.5, 0)), speed: 0.5,
        )),
        (
            object: "arm",
            clip: (
                dofs: {"lower": Cubic([(0, 0.5), (1, 1)], true)},
                rotations: {"upper": Step(keys: [(time: 0, rotation: (axis: Y, degrees: 20))])},
                fade: 0.2,
            ),
            stances: {"*": Servo(1e5, 1e3)},
            goals: {"lower": (at: (0, 0.2, 0), relative_to: "lift", point: (0.5, 0, 0), fade: 0.5)},
        ),
    ],
)"#;

#[test]
fn a_scene_file_has_clips_stances_and_goals() -> Result<()> {
    let mut universe = Scene::parse(STAGE, "stage.ron")?.build()?;
    universe.run(1.0)?;
    let lower = universe.get(universe.part(universe.object("arm")?, "lower")?)?;
    assert!(lower.pose().transform_point(DVec3::X * 0.5).distance(dvec3(0.5, 0.45, 0.0)) < 1e-3);
    let error = Scene::parse(&STAGE.replace("\"*\"", "\"hip\""), "stage.ron")?.build().unwrap_err();
    assert!(
        error.to_string().starts_with("stage.ron:15") && error.to_string().contains("`hip`"),
        "{error}"
    );
    Ok(())
}

#[test]
fn what_does_not_fit_is_refused_by_name_and_changes_nothing() -> Result<()> {
    let mut universe = awake()?;
    let (arm, gone) = (universe.add(arm(Model::Maximal).name("arm"))?, universe.add(cube())?);
    universe.remove(gone)?;
    let mut twin = universe.clone();
    let mut it = universe.get_mut(arm)?;
    let here = || Goal::position(DVec3::X);
    for (outcome, words) in [
        (it.play(&waving().dof("knee", bending())), "Object `arm`: track `knee`"),
        (it.play(&waving().dof("shoulder.turn_x", bending())), "an earlier track"),
        (it.play(&Clip::new().dof("shoulder.twist", bending())), "`turn_x`"),
        (it.play(&Clip::new().rotation("elbow", circling())), "takes rotations"),
        (it.play(&Clip::new().pose("shoulder", circling())), "takes poses"),
        (it.play(&Clip::new().pose("post", circling())), "fixed to the world"),
        (
            it.play(&Clip::new().rotation("shoulder", PoseKeyframes::step([(0.0, [0.0; 4])]))),
            "key 0",
        ),
        (it.play(&waving().fade(-1.0)), "the time to fade"),
        (it.set_clip_speed(f64::NAN), "the speed"),
        (it.set_stance("wrist.*", Stance::limp(), 0.0), "`wrist`"),
        (it.set_stance("*", Stance::servo(-1.0, 0.0), 0.0), "the stiffness"),
        (it.set_stance("*", Stance::kinematic().cap(1.0), 0.0), "no cap"),
        (it.set_stance("*", Stance::limp(), f64::NAN), "the time to blend"),
        (it.reach("post", here()), "goal of `post`: no joint"),
        (it.reach("upper", here().up_to("elbow")), "no joint"),
        (it.reach("lower", here().relative_to(gone)), "stale"),
        (it.reach("lower", Goal::position(DVec3::NAN)), "the position"),
        (it.read().goal_error("lower").map(drop), "no goal"),
    ] {
        assert!(
            outcome.as_ref().is_err_and(|it| it.to_string().contains(words)),
            "{words}: {outcome:?}"
        );
    }
    universe.step_n(5)?;
    twin.step_n(5)?;
    assert_eq!(universe.state_hash(), twin.state_hash());
    Ok(())
}
