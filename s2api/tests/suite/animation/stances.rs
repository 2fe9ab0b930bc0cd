//! Kinematic, servo-driven and limp joints.

use super::*;

/// A bob of 2 kg on a level arm of 0.5 m.
fn lever(model: Model) -> Object {
    let hinge = Joint::hinge("root", DVec3::ZERO, DVec3::Z).on_child([-0.5, 0.0, 0.0]);
    Object::dynamic(Part::empty()).fixed_base(true).model(model).part(
        "bob",
        Part::new(Shape::sphere(0.05)).mass(2.0),
        hinge,
    )
}

#[test]
fn a_servo_sags_by_its_load_over_its_stiffness_and_yields_past_its_cap() -> Result<()> {
    let mut expect = Expect::default();
    for model in JOINTED {
        expect.case(model);
        let mut universe = awake()?;
        let lever = universe.add(lever(model))?;
        universe.get_mut(lever)?.set_stance("bob", Stance::servo(500.0, 30.0), 0.0)?;
        universe.run(1.0)?;
        expect.percent("the sag", universe.get(lever)?.coordinate("bob")?, -GRAVITY / 500.0, 1.0);
        let joint = universe.joint(lever, "bob")?;
        expect.percent(
            "the effort",
            universe.get(joint)?.coordinate("angle")?.motor_effort,
            GRAVITY,
            1.0,
        );

        universe.get_mut(lever)?.set_stance("bob", Stance::servo(500.0, 30.0).cap(5.0), 0.0)?;
        universe.run(0.1)?;
        expect.percent(
            "the fall",
            universe.get(lever)?.speed("bob")?,
            -0.1 * (GRAVITY - 5.0) / 0.502,
            1.0,
        );
    }
    Ok(())
}

#[test]
fn a_limp_arm_moves_as_one_that_was_never_animated() -> Result<()> {
    for model in JOINTED {
        let mut universe = awake()?;
        let arms = universe.add_all([0.0, 5.0].map(|z| arm(model).at([0.0, 0.0, z])))?;
        universe.get_mut(arms[0])?.play(&waving())?;
        universe.get_mut(arms[0])?.set_stance("*", Stance::limp(), 0.0)?;
        universe.run(1.0)?;
        let [first, second] = [0, 1].map(|it| universe.get(arms[it]).unwrap().center_of_mass());
        assert!(first.distance(second - DVec3::Z * 5.0) < 1e-4);
    }
    Ok(())
}

#[test]
fn each_stance_blends_to_each_other_without_a_jolt() -> Result<()> {
    let mut expect = Expect::default();
    let stances = [Stance::kinematic(), Stance::servo(150.0, 15.0).cap(60.0), Stance::limp()];
    for model in JOINTED {
        for (from, to) in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
            expect.case(format_args!("{model}, from {from} to {to}"));
            let mut universe = awake()?;
            let arm = universe.add(arm(model).damping(1.0, 1.0))?;
            let upper = universe.part(arm, "upper")?;
            universe.get_mut(arm)?.play(&waving().speed(0.5))?;
            universe.get_mut(arm)?.set_stance("*", stances[from], 0.0)?;
            universe.run(3.0)?;
            let mut velocities =
                universe.record(STEP, |it| Ok(it.get(upper)?.angular_velocity()))?;
            universe.get_mut(arm)?.set_stance("shoulder.*", stances[to], 1.0)?;
            let blend = universe.record(1.2, |it| {
                Ok((it.get(upper)?.angular_velocity(), off_the_wave(it, arm)?))
            })?;
            velocities.extend(blend.iter().map(|it| it.0));
            let miss = |seconds: f64| blend[(seconds / STEP) as usize].1;
            match to {
                0 => expect.at_most("the miss", miss(1.1), 1e-4),
                1 => expect.near("the sag", miss(1.1), 0.13, 0.1),
                _ => expect.at_least("the miss", miss(1.1), 0.3),
            }
            if from == 0 {
                expect.at_most("the miss, early on", miss(0.2), 0.01);
            }
            // A limp arm gains 0.3 rad/s in a step as it falls, and more as its elbow hits the stop.
            let smooth = if to == 2 { &velocities[..50] } else { &velocities };
            expect.at_most("the jump in spin", worst_jump(smooth), 0.5);
        }
    }
    Ok(())
}

#[test]
fn an_animation_stands_in_for_a_control_and_gives_way_to_a_prescription() -> Result<()> {
    let mut universe = awake()?;
    let lever = universe.add(
        lever(Model::Reduced).control("hold", Control::position(["bob"], 1e5, 1e3).value(1.0)),
    )?;
    let angle = |universe: &mut Universe| {
        universe.run(1.0).and_then(|()| universe.get(lever)?.coordinate("bob"))
    };
    universe
        .get_mut(lever)?
        .play(&Clip::new().dof("bob", Keyframes::step([(0.0, 0.5)])).fade(0.2))?;
    universe.get_mut(lever)?.set_stance("bob", Stance::servo(1e5, 1e3), 0.0)?;
    assert!((angle(&mut universe)? - 0.5).abs() < 1e-3);
    universe.get_mut(lever)?.set_prescription("bob", Prescription::position(0.2).ease(0.2))?;
    assert!((angle(&mut universe)? - 0.2).abs() < 1e-6);
    universe.get_mut(lever)?.set_prescription("bob", None)?;
    assert!((angle(&mut universe)? - 0.5).abs() < 1e-3);
    universe.get_mut(lever)?.stop_animation();
    assert!((angle(&mut universe)? - 1.0).abs() < 1e-3);
    Ok(())
}
