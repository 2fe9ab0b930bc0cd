use super::*;
use proptest::prelude::*;
use s2api::ObjectRef;
use std::f64::consts::TAU;

/// A tree of boxes of all sizes, each of whose joints starts displaced and moving.
pub(super) fn mechanism(links: &[(usize, u8, [i8; 9])]) -> Object {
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
        switches in prop::collection::vec((prop::sample::select(Model::ALL), 1..12_usize), 1..5),
    ) {
        let mut universe = empty_space();
        let object = universe.add(mechanism(&links).self_collision(false))?;
        for (model, steps) in switches {
            // Steps in maximal coordinates leave gaps.
            let coordinates = universe.get(object)?.coordinates()?;
            universe.get_mut(object)?.set_coordinates(&coordinates)?;
            let before = universe.clone();
            universe.switch(object, model)?;
            let (old, new) = (before.get(object)?, universe.get(object)?);
            assert_same_place_and_momentum(old, new);
            let kept = new.kinetic_energy() / old.kinetic_energy();
            prop_assert!(kept < 1.0 + 1e-12 && (!matches!(model, Model::Maximal | Model::Reduced) || kept > 1.0 - 1e-12));
            let (from, energy) = (old.model(), old.kinetic_energy());
            let change = new.kinetic_energy() - energy;
            universe.step_n(steps)?;
            prop_assert_eq!(universe.switches().len(), usize::from(from != model));
            for switch in universe.switches() {
                prop_assert_eq!((switch.object, switch.from, switch.to), (object, from, model));
                prop_assert_eq!((switch.reason, switch.time), (SwitchReason::Call, before.time()));
                assert_near(switch.energy_change, change, 1e-12 * energy);
            }
        }
    }

    /// What a lump loses is the kinetic energy of the motion relative to it.
    #[test]
    fn a_switch_with_gaps_in_the_joints_keeps_momentum_and_reports_its_cost(
        links in prop::collection::vec(any::<(usize, u8, [i8; 9])>(), 1..6),
        nudges in any::<[[i8; 3]; 6]>(),
        model in prop::sample::select(&[Model::Rigid, Model::Particle][..]),
    ) {
        let mut universe = empty_space();
        let object = universe.add(mechanism(&links).self_collision(false))?;
        let parts: Vec<_> = universe.get(object)?.parts().map(|part| part.handle()).collect();
        for (&part, nudge) in parts.iter().zip(nudges) {
            let nudge = DVec3::from(nudge.map(f64::from)) / 100.0;
            let position = universe.get(part)?.position();
            universe.get_mut(part)?.set_position(position + 0.05 * nudge)?;
            universe.get_mut(part)?.set_velocity(nudge)?;
        }
        let before = universe.clone();
        universe.switch(object, model)?;
        let (old, new) = (before.get(object)?, universe.get(object)?);
        assert_same_place_and_momentum(old, new);
        let mut lost = 0.0;
        for (old, new) in old.parts().zip(new.parts()) {
            let centre = old.center_of_mass();
            let slip = old.velocity_at(centre) - new.velocity_at(centre);
            let spin = old.rotation().inverse() * (old.angular_velocity() - new.angular_velocity());
            lost += 0.5 * (old.mass() * slip.dot(slip) + spin.dot(old.mass_properties().inertia * spin));
        }
        universe.step()?;
        let reported: f64 = universe.switches().map(|switch| switch.energy_change).sum();
        assert_near(reported, -lost, 1e-10 * old.kinetic_energy());
    }
}

fn assert_same_place_and_momentum(old: ObjectRef, new: ObjectRef) {
    for (old, new) in old.parts().zip(new.parts()) {
        assert_close(new.position(), old.position(), 1e-12);
        assert!(new.rotation().dot(old.rotation()).abs() > 1.0 - 1e-14);
    }
    for (old, new) in old.joints().zip(new.joints()) {
        assert_near(new.position(), old.position(), 1e-9);
    }
    assert_close(new.center_of_mass(), old.center_of_mass(), 1e-12);
    let scale = 1e-10 * (old.momentum().length() + old.angular_momentum().length());
    assert_close(new.momentum(), old.momentum(), scale);
    if new.model() != Model::Particle {
        assert_close(new.angular_momentum(), old.angular_momentum(), scale);
    }
}

#[test]
fn a_switch_is_reported_once_even_of_what_is_gone() -> Outcome {
    let mut universe = empty_space();
    let top = universe.add(cube_at([0.0; 3]).angular_velocity([0.0, 3.0, 0.0]).user_data(7))?;
    universe.switch(top, Model::Particle)?;
    universe.remove(top)?;
    universe.step_n(3)?;
    let [switch] = universe.switches().collect::<Vec<_>>()[..] else { panic!("not one switch") };
    assert_eq!((switch.object, switch.user_data), (top, 7));
    // All of Iω²/2, with I = ma²/6.
    assert_near(switch.energy_change, -1.5, 1e-12);
    universe.step()?;
    assert_eq!(universe.switches().len(), 0);
    Ok(())
}

/// A light link holds up a heavy load. Started from no force, the two would drop before the
/// solver found the tension again.
#[test]
fn loaded_constraints_carry_their_load_through_a_switch() -> Outcome {
    let holds: [fn(ObjectHandle) -> Constraint; 3] = [
        |link| Constraint::ball(World, link),
        |link| Constraint::distance(World, link).at([0.0, 2.0, 0.0]),
        |link| Constraint::slider(World, link).axis(DVec3::Y).limits(0.0, 1.0),
    ];
    for hold in holds {
        let mut universe = Universe::with_system(System::new().precision(Precision::F64))?;
        universe.allow_sleep(false);
        let link = universe.add(cube_at([0.0; 3]))?;
        let load = universe.add(cube_at([0.0, -2.0, 0.0]).mass(18.0))?;
        let hold = universe.add(hold(link))?;
        universe.add(Constraint::ball(link, load))?;
        universe.step_n(600)?;
        let rest = universe.get(load)?.position();
        for model in [Model::Maximal, Model::Particle, Model::Rigid] {
            universe.switch(link, model)?;
            assert_close(universe.get(hold)?.force(), [0.0, 20.0 * GRAVITY, 0.0], 1e-4);
            universe.step()?;
            assert_close(universe.get(hold)?.force(), [0.0, 20.0 * GRAVITY, 0.0], 1e-4);
            assert_close(universe.get(load)?.position(), rest, 1e-8);
        }
    }
    Ok(())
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
