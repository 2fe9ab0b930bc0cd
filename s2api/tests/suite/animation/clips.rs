//! Keyframed poses, and clips that play them.

use super::*;
use std::f64::consts::{FRAC_PI_2, TAU};

fn wandering() -> [(f64, Pose); 4] {
    let pose =
        |at: [f64; 3], turn: [f64; 3]| Pose::new(at.into(), DQuat::from_scaled_axis(turn.into()));
    [
        (0.0, pose([1.0, 0.0, 0.0], [0.0, 0.2, 0.0])),
        (0.7, pose([2.0, 1.0, 0.0], [1.5, 0.8, 0.3])),
        (1.0, pose([3.0, 1.0, 1.0], [1.6, 1.2, 1.4])),
        (2.0, pose([4.0, 0.5, 2.0], [0.3, 0.9, 0.8])),
    ]
}

#[test]
fn poses_go_through_their_keys_and_cubic_ones_have_no_jump_in_velocity_or_spin() -> Result<()> {
    let (mut expect, keys) = (Expect::default(), wandering());
    for path in [PoseKeyframes::step(keys), PoseKeyframes::linear(keys), PoseKeyframes::cubic(keys)]
    {
        for (time, pose) in keys.into_iter().chain([(-1.0, keys[0].1), (9.0, keys[3].1)]) {
            expect.vector("the position", path.pose(time)?.position, pose.position, 1e-12);
            expect.at_most(
                "the turn",
                angle_between(path.pose(time)?.rotation, pose.rotation),
                1e-12,
            );
        }
    }
    let halfway = keys[0].1.rotation.slerp(keys[1].1.rotation, 0.5);
    expect.at_most(
        "linear",
        angle_between(PoseKeyframes::linear(keys).pose(0.35)?.rotation, halfway),
        1e-9,
    );
    expect.vector("step", PoseKeyframes::step(keys).pose(0.69)?.position, DVec3::X, 0.0);

    let path = PoseKeyframes::cubic(keys).looping();
    for time in [0.7, 1.0, 2.0, 4.0, 4.7] {
        expect.case(time);
        let [before, at, after] = [-1e-6, 0.0, 1e-6].map(|it| path.pose(time + it).unwrap());
        let rates = |from: Pose, to: Pose| {
            let turn = to.rotation * from.rotation.conjugate();
            [to.position - from.position, turn.xyz() * 2.0 * turn.w.signum()].map(|it| it / 1e-6)
        };
        for (coming, going) in rates(before, at).into_iter().zip(rates(at, after)) {
            expect.vector("a rate", going, coming, 1e-3);
        }
    }
    Ok(())
}

#[test]
fn a_looping_quarter_circle_goes_round_for_ever() -> Result<()> {
    let on_circle =
        |angle| Pose::from_rotation(DQuat::from_rotation_y(angle)) * Pose::from_position(DVec3::X);
    let keys = (0..=8).map(|it| f64::from(it) / 8.0).map(|it| (it, on_circle(it * FRAC_PI_2)));
    let path = PoseKeyframes::cubic(keys).looping();
    for time in [0.3, 2.95, 1e6 + 1.02] {
        assert!(path.pose(time)?.position.distance(on_circle(time * FRAC_PI_2).position) < 2e-4);
    }
    Ok(())
}

#[test]
fn kinematic_joints_follow_a_clip_exactly_and_smoothly() -> Result<()> {
    let mut expect = Expect::default();
    for model in JOINTED {
        expect.case(model);
        let mut universe = awake()?;
        let arm = universe.add(arm(model))?;
        universe.get_mut(arm)?.play(&waving())?;
        universe.run(0.1)?;
        let misses = universe.record(4.0, |it| {
            let rate = it.get(arm)?.speed("elbow")? - bending().rate(it.time())?;
            Ok((off_the_wave(it, arm)?, rate))
        })?;
        expect.at_most("the miss", worst(misses.iter().map(|it| it.0)), 1e-4);
        // The elbow gains up to 0.28 rad/s in a step, of which a steady rate would miss half.
        expect.at_most("the miss in rate", worst(misses.iter().map(|it| it.1)), 0.07);
        let statuses = universe.get(arm)?.dofs()?.into_iter().map(|it| it.status());
        expect.that("all are prescribed", statuses.eq([DofStatus::Prescribed; 4]));
    }
    Ok(())
}

#[test]
fn a_root_somersaults_along_its_clip_whatever_moves_it() -> Result<()> {
    let mut expect = Expect::default();
    let keys = (0..=3)
        .map(f64::from)
        .map(|it| (it / 2.0, (DVec3::X * it, DQuat::from_rotation_z(it * TAU / 3.0))));
    let (path, origin) =
        (PoseKeyframes::linear(keys), Pose::new(DVec3::Y, DQuat::from_rotation_y(2.0)));
    let block = Object::dynamic(Shape::cuboid([1.0, 0.4, 0.2]).at([0.3, 0.0, 0.0])).pose(origin);
    for (name, object, stance, most) in [
        ("a kinematic Object", block.clone().motion(Motion::Kinematic), Stance::kinematic(), 1e-9),
        ("a kinematic stance", block.clone(), Stance::kinematic(), 1e-3),
        ("a servo", block.clone().mass(1.0), Stance::servo(1e5, 1e3), 5e-3),
    ] {
        expect.case(name);
        let mut universe = awake()?;
        let block = universe.add(object)?;
        universe.get_mut(block)?.play(&Clip::new().pose("root", path.clone()).origin(origin))?;
        universe.get_mut(block)?.set_stance("root", stance, 0.0)?;
        let misses = universe.record(1.45, |it| {
            let (found, asked) = (it.get(block)?.pose(), origin * path.pose(it.time())?);
            Ok(worst([
                found.position.distance(asked.position),
                angle_between(found.rotation, asked.rotation),
            ]))
        })?;
        expect.at_most("the miss", worst(misses), most);
        expect.that("its guide is hidden", universe.constraints().count() == 0);
    }
    Ok(())
}

#[test]
fn a_root_is_free_in_what_a_clip_leaves_out() -> Result<()> {
    let mut universe = awake()?;
    let block = universe.add(cube())?;
    let steady = |end| Keyframes::linear([(0.0, 0.0), (1.0, end)]).looping();
    universe
        .get_mut(block)?
        .play(&Clip::new().dof("root.x", steady(2.0)).dof("root.turn_y", steady(4.0)))?;
    universe.run(2.0)?;
    let (mut expect, block) = (Expect::default(), universe.get(block)?);
    expect.vector("the velocity", block.velocity(), dvec3(2.0, -2.0 * GRAVITY, 0.0), 1e-3);
    expect.at_most("the turn", angle_between(block.rotation(), DQuat::from_rotation_y(8.0)), 1e-4);
    Ok(())
}

#[test]
fn a_later_clip_fades_in_on_the_joints_that_it_names() -> Result<()> {
    let (mut expect, mut universe) = (Expect::default(), awake()?);
    let arm = universe.add(arm(Model::Reduced))?;
    universe.get_mut(arm)?.play(&waving())?;
    universe.run(0.3)?;
    universe
        .get_mut(arm)?
        .play(&Clip::new().dof("elbow", Keyframes::step([(0.0, 0.2)])).fade(0.8))?;
    let first = universe.get(arm)?.speed("elbow")?;
    let rates = universe.record(1.0, |it| Ok(DVec3::X * it.get(arm)?.speed("elbow")?))?;
    expect.at_most("the jump in rate", worst_jump(&[vec![DVec3::X * first], rates].concat()), 0.5);
    expect.near("the elbow", universe.get(arm)?.coordinate("elbow")?, 0.2, 1e-6);
    let upper = universe.get(universe.part(arm, "upper")?)?.rotation();
    expect.at_most("the shoulder", angle_between(upper, circling().pose(1.3)?.rotation), 1e-4);

    universe
        .get_mut(arm)?
        .play(&Clip::new().dof("elbow", Keyframes::step([(0.0, 9.0)])).fade(0.2))?;
    universe.run(0.5)?;
    expect.near(
        "the elbow, asked past its limit",
        universe.get(arm)?.coordinate("elbow")?,
        2.5,
        1e-6,
    );
    Ok(())
}

#[test]
fn a_paused_clip_sleeps_and_goes_on_at_its_speed() -> Result<()> {
    let mut universe = Universe::new();
    let arm = universe.add(arm(Model::Maximal))?;
    universe.get_mut(arm)?.play(&waving().start(0.4).speed(0.0).fade(0.3))?;
    universe.run(1.5)?;
    assert!(universe.get(arm)?.is_asleep() && off_the_wave(&universe, arm)? < 1e-4);
    universe.get_mut(arm)?.set_clip_speed(0.5)?;
    universe.run(1.0)?;
    assert!((universe.get(arm)?.clip_time().unwrap() - 0.9).abs() < 1e-9);
    assert!(off_the_wave(&universe, arm)? < 1e-4);
    Ok(())
}

#[test]
fn a_clip_keeps_time_on_a_lump_and_in_a_finer_system() -> Result<()> {
    let mut universe = awake()?;
    let fine = universe.add_system(System::new().time_step(1.0 / 300.0))?;
    let arm = universe.add(arm(Model::Maximal).system(fine))?;
    universe.get_mut(arm)?.play(&waving())?;
    for model in [Model::Reduced, Model::Rigid, Model::Maximal] {
        universe.switch(arm, model)?;
        universe.run(0.4)?;
        assert_eq!(off_the_wave(&universe, arm)? < 1e-4, model != Model::Rigid);
    }
    assert!((universe.get(arm)?.clip_time().unwrap() - 1.2).abs() < 1e-9);
    Ok(())
}
