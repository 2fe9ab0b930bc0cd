//! Snapshots of chosen Objects.

use super::*;

fn ground() -> Object {
    Object::fixed(Shape::cuboid([40.0, 1.0, 40.0])).at([0.0, -0.5, 0.0])
}

/// A sliding base, with a fan that a control spins and a flap that follows a curve.
fn machine() -> Object {
    let (link, sway) = (Part::new(Shape::cube(0.2)), Keyframes::cubic([(0.0, 0.0), (3.0, 2.0)]));
    (Object::dynamic(Shape::cube(1.0)).at([0.0, 0.5, 0.0]).velocity([6.0, 0.0, 0.0]))
        .part("fan", &link, Joint::hinge("root", [0.0, 1.0, 0.0], DVec3::Y))
        .part("flap", &link, Joint::hinge("root", [0.0, 0.0, 1.0], DVec3::Z))
        .control("spin", Control::velocity(["fan"]).cap(50.0).value(20.0))
        .prescribe("flap", Prescription::curve(sway))
}

#[test]
fn chosen_objects_go_back_while_the_rest_goes_on() -> Outcome {
    for model in [Model::Maximal, Model::Reduced] {
        let mut universe = Universe::new();
        let (tile, machine) = (universe.add(ground())?, universe.add(machine().model(model))?);
        let other = universe.add(Object::dynamic(Shape::sphere(0.5)).at([9.0, 50.0, 9.0]))?;
        let rope = universe.add(Constraint::rope(machine, other, 90.0))?;
        universe.step_n(30)?;
        let saved = universe.save_objects([machine, machine])?;
        assert!(saved.objects().eq([machine]));
        let read = |universe: &Universe| universe.get(machine)?.coordinates();
        let then = read(&universe)?;
        universe.step_n(30)?;
        let later = read(&universe)?;
        assert!(universe.get(machine)?.coordinate("fan")? > 15.0, "it has whole turns");

        universe.remove(tile)?;
        let tile = universe.add(ground())?;
        universe.set_control(universe.control(machine, "spin")?, -5.0)?;
        universe.get_mut(machine)?.set_prescription("flap", None)?;
        universe.get_mut(rope)?.set_enabled(false);
        universe.switch(machine, Model::Rigid)?;
        universe.get_mut(machine)?.apply_force([1e6, 0.0, 0.0])?;
        let fallen = universe.get(other)?.position();
        universe.restore_objects(&saved)?;

        assert!(universe.contains(tile) && universe.get(rope)?.is_enabled());
        assert_eq!((universe.steps(), universe.get(other)?.position()), (60, fallen));
        assert_eq!(universe.get(machine)?.model(), model);
        let hit = universe.query().cast_ray([then[0], 9.0, 0.4], -DVec3::Y, 20.0)?;
        assert_eq!(hit.map(|hit| hit.shape.object), Some(machine));
        // First to rounding; then as closely as contacts that start from no force allow.
        for (expected, tolerance) in [(&then, 1e-12), (&later, 2e-3)] {
            for (found, expected) in read(&universe)?.iter().zip(expected) {
                assert!((found - expected).abs() < tolerance, "{model}: {found}, not {expected}");
            }
            universe.step_n(30)?;
        }
    }
    Ok(())
}

#[test]
fn a_resting_stack_goes_back_with_its_contacts() -> Outcome {
    let mut universe = Universe::new();
    universe.allow_sleep(false);
    universe.add(ground())?;
    let cube = Object::dynamic(Shape::cube(1.0).contact_events(true));
    let cubes =
        universe.add_all((0..5).map(|it| cube.clone().at([0.0, 0.5 + f64::from(it), 0.0])))?;
    universe.step_n(240)?;
    let saved = universe.save_objects(cubes.iter().copied())?;
    universe.step_n(5)?;
    universe.restore_objects(&saved)?;
    universe.step()?;
    assert_eq!(universe.events().len(), 0);
    // With no forces to start from, it would sink at centimetres a second.
    let speed = universe.get(cubes[4])?.velocity().length();
    assert!(speed < 1e-3, "{speed}");
    Ok(())
}

#[test]
fn a_refused_restore_changes_nothing() -> Outcome {
    let mut universe = Universe::new();
    let objects = universe.add_all([machine(), machine().at([9.0, 0.0, 0.0])])?;
    let saved = universe.save_objects(objects.iter().copied())?;
    let (mut removed, mut split) = (universe.clone(), universe.clone());
    removed.remove(objects[1])?;
    split.split(split.joint(objects[1], "flap")?)?;
    assert_eq!(removed.save_objects([objects[1]]).unwrap_err().kind(), ErrorKind::StaleHandle);
    for (mut universe, kind) in [
        (removed, ErrorKind::StaleHandle),
        (split, ErrorKind::Mismatch),
        (Universe::new(), ErrorKind::ForeignHandle),
    ] {
        universe.step()?;
        let hash = universe.state_hash();
        assert_eq!(universe.restore_objects(&saved).unwrap_err().kind(), kind);
        assert_eq!(universe.state_hash(), hash);
    }
    Ok(())
}

/// After a restore, other calls give the handles of the abandoned future to other things.
#[test]
fn a_constraint_that_has_inherited_a_saved_handle_is_left_alone() -> Outcome {
    let mut universe = Universe::new();
    let cubes = universe
        .add_all([0.0, 5.0].map(|x| Object::dynamic(Shape::cube(1.0)).at([x, 0.0, 0.0])))?;
    let past = universe.save()?;
    let old = universe.add(Constraint::ball(World, cubes[0]).enabled(false))?;
    let saved = universe.save_objects([cubes[0]])?;
    universe.restore(&past)?;
    let heir = universe.add(Constraint::fixed(World, cubes[1]))?;
    universe.restore_objects(&saved)?;
    assert!(heir == old && universe.get(heir)?.is_enabled() && universe.get(heir)?.is_active());
    Ok(())
}

#[test]
fn an_object_that_was_split_and_joined_again_otherwise_is_refused() -> Outcome {
    let mut universe = Universe::new();
    let machine = universe.add(machine())?;
    let saved = universe.save_objects([machine])?;
    let flap = universe.split(universe.joint(machine, "flap")?)?;
    universe.add(Constraint::ball(machine, flap))?;
    universe.merge([machine, flap], Model::Maximal)?;
    assert_eq!(universe.restore_objects(&saved).unwrap_err().kind(), ErrorKind::Mismatch);
    Ok(())
}
