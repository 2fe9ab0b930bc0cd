//! Keyframes, users' own drive laws, and what is refused of them and of prescriptions.

use super::*;
use proptest::prelude::*;
use s2api::Error;

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_cubic_meets_its_keys_smoothly_and_never_passes_them(
        pieces in prop::collection::vec((0.05..2.0_f64, -5.0..5.0_f64), 2..8),
        share in 0.01..0.99_f64,
        lap in 0..1000,
    ) {
        let mut time = 0.0;
        let keys: Vec<_> = pieces.iter().map(|&(span, value)| { time += span; (time, value) }).collect();
        let (first, last) = (keys[0], keys[keys.len() - 1]);
        let (once, lap) = (Keyframes::cubic(keys.clone()), f64::from(lap));
        prop_assert_eq!((once.value(-1.0)?, once.value(99.0)?, once.rate(first.0)?), (first.1, last.1, 0.0));
        let (curve, delay, gain) = (once.looping(), lap * (last.0 - first.0), lap * (last.1 - first.1));
        for &[(start, from), (end, to)] in keys.array_windows() {
            let (end, within) = (delay + end, delay + start + share * (end - start));
            assert_near(curve.value(end)? - gain, to, 1e-8);
            assert_near(curve.rate(end - 1e-9)?, curve.rate(end + 1e-9)?, 1e-3);
            assert_near(curve.value(within)? - gain, from.midpoint(to), (to - from).abs() / 2.0 + 1e-9);
            let slope = (curve.value(within + 1e-5)? - curve.value(within - 1e-5)?) / 2e-5;
            assert_near(curve.rate(within)?, slope, 1e-3);
        }
    }
}

#[test]
fn steps_hold_and_lines_go_straight() -> Outcome {
    let keys = [(1.0, 2.0), (3.0, 6.0), (4.0, 2.0)];
    let (steps, lines) = (Keyframes::step(keys).looping(), Keyframes::linear(keys).looping());
    for (time, step, line) in [(0.0, 2.0, 2.0), (2.0, 2.0, 4.0), (3.0, 6.0, 6.0), (6.5, 6.0, 4.0)] {
        assert_eq!((steps.value(time)?, lines.value(time)?), (step, line), "at {time}");
    }
    assert_eq!(Keyframes::cubic([(1.0, 7.0)]).looping().value(5.0)?, 7.0);
    Ok(())
}

#[test]
fn bad_prescriptions_are_refused_by_name_and_change_nothing() -> Outcome {
    use ErrorKind::{BadNumber, Mismatch, TooLarge, UnknownName};
    let curve = |keys: &[(f64, f64)]| Prescription::curve(Keyframes::linear(keys.to_vec()));
    let (still, far) = (Prescription::position(0.0), Prescription::position(7.0));
    let endless = Prescription::curve(Keyframes::step((0..).map(|it| (f64::from(it), 0.0))));
    let cases = [
        ("knee", still.clone(), UnknownName, "`knee`"),
        ("elbow.twist", still.clone(), UnknownName, "`twist`"),
        ("upper.x", still.clone(), UnknownName, "`upper.x`"),
        ("wrist", still.clone(), Mismatch, "4 coordinates"),
        ("elbow", Prescription::position(f64::NAN), BadNumber, "`elbow`: the position"),
        ("elbow", Prescription::velocity(f64::INFINITY), BadNumber, "the velocity"),
        ("elbow", still.clone().cap(-1.0), BadNumber, "the cap"),
        ("elbow", still.clone().ease(f64::NAN), BadNumber, "to ease"),
        ("elbow", curve(&[]), Mismatch, "needs a key"),
        ("elbow", curve(&[(1.0, 0.0), (1.0, 1.0)]), BadNumber, "key 1: the time"),
        ("elbow", curve(&[(0.0, f64::NAN)]), BadNumber, "key 0: the value"),
        ("elbow", endless, TooLarge, "keys"),
        ("wrist.twist", far.clone(), BadNumber, "a position is 7"),
        ("wrist.swing", Prescription::position(-1.0), BadNumber, "a position is -1"),
        ("base.turn_x", far.clone(), Mismatch, "only one"),
    ];
    let hand = arm().part("wrist", Shape::sphere(0.1), Joint::ball("tool", DVec3::X));
    let (hand, mut universe) = (hand.prescribe("base.turn_y", far.clone()), empty_space());
    let added = universe.add(&hand)?;
    let hash = universe.state_hash();
    for (dof, prescription, kind, words) in cases {
        let described =
            universe.add(hand.clone().prescribe(dof, prescription.clone())).unwrap_err();
        let set = universe.get_mut(added)?.set_prescription(dof, prescription).unwrap_err();
        for error in [described, set] {
            let text = error.to_string();
            assert!(
                error.kind() == kind && text.contains(words) && text.contains("`arm`"),
                "{error:?}"
            );
        }
    }
    let kind = |outcome: s2api::Result<ObjectHandle>| outcome.unwrap_err().kind();
    assert_eq!(kind(universe.add(hand.clone().fixed_base(true))), Mismatch);
    assert_eq!(kind(universe.add(hand.clone().prescribe("base.turn_y", still.clone()))), Mismatch);
    assert_eq!(kind(universe.add(hand.drive_law(Model::Rigid, DriveLaw::wheels()))), Mismatch);
    let ball = Constraint::ball(World, added);
    for (constraint, kind) in [
        (ball.clone().prescribe("angle", still), UnknownName),
        (ball.clone().softness(Softness::new().linear(-1.0, 0.0)), BadNumber),
        (ball.clone().softness(Softness::new().angular(1.0, f64::INFINITY)), BadNumber),
        (ball.coordinate("swing", Coordinate::new().armature(1.0)), Mismatch),
        (Constraint::hinge(World, added).axis(DVec3::X).armature(-1.0), BadNumber),
    ] {
        assert_eq!(universe.add(constraint).unwrap_err().kind(), kind);
    }
    assert_eq!((universe.state_hash(), universe.object_count()), (hash, 1));
    assert_eq!(universe.get(added)?.prescription("base.turn_y")?, Some(far));
    Ok(())
}

/// The arm has 3 kg.
#[test]
fn a_law_runs_in_its_own_model_and_its_rule_is_accounted_for() -> Outcome {
    let law = DriveLaw::custom(|arm, step| arm.apply_impulse([6.0 * step, 0.0, 0.0]));
    let law = law.resume(|arm| arm.set_velocity([0.0, 1.0, 0.0]));
    let mut universe = empty_space();
    let arm = universe.add(arm().drive_law(Model::Particle, law))?;
    for (model, speed) in [(Model::Rigid, 0.0), (Model::Particle, 2.0)] {
        universe.switch(arm, model)?;
        universe.step_n(60)?;
        assert_close(universe.get(arm)?.velocity(), [speed, 0.0, 0.0], 1e-9);
        assert!(universe.switches().all(|it| it.added_energy == 0.0));
    }
    universe.switch(arm, Model::Maximal)?;
    universe.step_n(60)?;
    assert_close(universe.get(arm)?.velocity(), [0.0, 1.0, 0.0], 1e-6);
    let switch = universe.switches().next().unwrap();
    assert_close(switch.added_momentum, [-6.0, 3.0, 0.0], 1e-9);
    assert_near(switch.added_energy, 1.5 - 6.0, 1e-9);
    assert_near(switch.energy_change, 0.0, 1e-9);
    Ok(())
}

#[test]
fn a_law_that_fails_is_a_fault_and_is_taken_off() -> Outcome {
    let idle = DriveLaw::custom(|_, _| Ok(()));
    for (law, kind) in [
        (DriveLaw::custom(|_, _| Err(Error::custom("no fuel"))), ErrorKind::Custom),
        (idle.resume(|_| panic!("no fuel")), ErrorKind::Panicked),
    ] {
        let mut universe = empty_space();
        let arm = universe.add(arm().drive_law(Model::Maximal, law))?;
        let first = universe.step();
        universe.switch(arm, Model::Rigid)?;
        let error = first.and(universe.step()).unwrap_err();
        assert_eq!((error.kind(), error.objects()), (kind, &[arm][..]));
        assert!(error.to_string().contains("`arm`: drive law of the maximal Model"), "{error}");
        assert!(universe.get(arm)?.drive_law(Model::Maximal).is_none());
        universe.step()?;
    }
    Ok(())
}
