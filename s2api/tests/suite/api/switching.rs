use super::*;
use proptest::prelude::*;
use std::f64::consts::TAU;

/// A tree of boxes of all sizes, each of whose joints starts displaced and moving.
fn mechanism(links: &[(usize, u8, [i8; 9])]) -> Object {
    let mut object = Object::new("0", Shape::cuboid([0.3, 0.5, 0.2]).at([0.1, 0.0, -0.2]));
    for (index, &(parent, kind, numbers)) in links.iter().enumerate() {
        let numbers = numbers.map(|number| (f64::from(number) + 0.5) / 100.0);
        let [at, axis, other] = [0, 3, 6].map(|first| DVec3::from_slice(&numbers[first..]));
        let (parent, at) =
            ((parent % (index + 1)).to_string(), (at, DQuat::from_scaled_axis(other)));
        let moving = |joint: Joint| joint.start(9.0 * other.x).start_velocity(3.0 * other.y);
        let joint = match kind % 4 {
            0 => moving(Joint::hinge(parent, at, axis)),
            1 => moving(Joint::slider(parent, at, axis)),
            2 => moving(Joint::ball(parent, at).axis(axis)),
            _ => Joint::fixed(parent, at),
        };
        let shape = Shape::cuboid(axis.abs() + 0.05).at(other);
        object = object.part((index + 1).to_string(), shape, joint.on_child(axis));
    }
    object.at([3.0, -2.0, 1.0]).velocity([1.0, 2.0, -1.0]).angular_velocity([0.5, -1.0, 2.0])
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_switch_keeps_poses_and_momentum_and_adds_no_energy(
        links in prop::collection::vec(any::<(usize, u8, [i8; 9])>(), 1..6),
        models in prop::collection::vec(prop::sample::select(Model::ALL), 1..5),
    ) {
        let mut universe = empty_space();
        let object = universe.add(mechanism(&links).self_collision(false))?;
        for model in models {
            let before = universe.clone();
            universe.switch(object, model)?;
            let (old, new) = (before.get(object)?, universe.get(object)?);
            for (old, new) in old.parts().zip(new.parts()) {
                assert_close(new.position(), old.position(), 1e-12);
                prop_assert!(new.rotation().dot(old.rotation()).abs() > 1.0 - 1e-14);
            }
            for (old, new) in old.joints().zip(new.joints()) {
                assert_near(new.position(), old.position(), 1e-9);
            }
            let scale = 1e-10 * (old.momentum().length() + old.angular_momentum().length());
            assert_close(new.momentum(), old.momentum(), scale);
            if model != Model::Particle {
                assert_close(new.angular_momentum(), old.angular_momentum(), scale);
            }
            let kept = new.kinetic_energy() / old.kinetic_energy();
            prop_assert!(kept < 1.0 + 1e-12 && (model != Model::Maximal || kept > 1.0 - 1e-12));
            universe.step()?;
        }
    }
}

#[test]
fn controls_turns_and_settings_outlast_a_lump() -> Outcome {
    let mut universe = empty_space();
    let axle = Joint::hinge("root", [2.0, 0.0, 0.0], DVec3::X).start(3.0 * TAU + 1.0);
    let cart = cube_at([0.0; 3]).part("wheel", Part::new(Shape::sphere(0.5)).mass(1.0), axle);
    let cart = universe.add(cart.control("drive", Control::velocity(["wheel"]).cap(50.0)))?;
    let (axle, drive) = (universe.joint(cart, "wheel")?, universe.control(cart, "drive")?);
    universe.switch(cart, Model::Rigid)?;
    universe.set_control(drive, 2.0)?;
    universe.get_mut(axle)?.set_damper(0.25)?;
    universe.step_n(10)?;
    let frozen = universe.get(axle)?;
    assert_near(frozen.position(), 3.0 * TAU + 1.0, 1e-9);
    assert_eq!(
        (frozen.is_active(), frozen.velocity(), universe.get(drive)?.effort()),
        (false, 0.0, 0.0)
    );

    universe.switch(cart, Model::Maximal)?;
    universe.step_n(60)?;
    assert_near(universe.get(axle)?.position(), 3.0 * TAU + 3.0, 0.02);
    assert_near(universe.get(drive)?.effort(), 0.5, 0.005);
    Ok(())
}

#[test]
fn what_is_tied_to_an_object_stays_tied() -> Outcome {
    let mut universe = Universe::new();
    let object = universe.add(arm().rotation(DQuat::from_rotation_z(TAU / 4.0)))?;
    let tip = universe.connector(object, "tip")?;
    let hitch = universe.add(Constraint::ball(World, tip))?;
    for model in [Model::Rigid, Model::Particle, Model::Maximal, Model::Rigid] {
        universe.switch(object, model)?;
        universe.step_n(60)?;
        assert_close(universe.get(tip)?.position(), [0.0, 2.5, 0.0], 0.005);
        assert_close(universe.get(hitch)?.force(), [0.0, 3.0 * GRAVITY, 0.0], 0.3);
    }
    Ok(())
}

#[test]
fn a_loop_inside_an_object_rests_while_it_is_a_lump() -> Outcome {
    let mut universe = empty_space();
    let object = universe.add(arm())?;
    let brace = universe.add(Constraint::distance(object, universe.part(object, "lower")?))?;
    for (model, active) in [(Model::Rigid, false), (Model::Maximal, true)] {
        universe.switch(object, model)?;
        universe.step()?;
        assert_eq!(universe.get(brace)?.is_active(), active);
        assert_near(universe.get(brace)?.position(), 2.0, 1e-9);
    }
    universe.remove(object)?;
    assert!(!universe.contains(brace));
    Ok(())
}

#[test]
fn a_switch_that_can_not_be_made_changes_nothing() -> Outcome {
    let mut universe = Universe::new();
    let flap = Joint::hinge("tool", DVec3::ZERO, DVec3::X);
    let object = universe.add(arm().part("flap", Part::empty(), flap).model(Model::Rigid))?;
    let hash = universe.state_hash();
    let error = universe.switch(object, Model::Maximal).unwrap_err();
    assert_eq!((error.kind(), error.place()), (ErrorKind::NoMass, "Object `arm`: part `flap`"));
    assert_eq!((universe.get(object)?.model(), universe.state_hash()), (Model::Rigid, hash));
    Ok(())
}
