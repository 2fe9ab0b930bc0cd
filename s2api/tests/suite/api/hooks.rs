use super::*;

/// A thin floor that asks for hooks, and its shape.
fn floor() -> s2api::Result<(Universe, ShapeHandle)> {
    let mut universe = Universe::new();
    let slab = Shape::cuboid([40.0, 0.2, 40.0]).hooks(true).at([0.0, -0.1, 0.0]);
    let floor = universe.add(Object::fixed(slab))?;
    let shape = first_shape(&universe, floor);
    Ok((universe, shape))
}

#[test]
fn a_hook_drops_the_pairs_that_it_chooses() -> Outcome {
    struct Ghosts<'a>(&'a [ObjectHandle]);
    impl ContactHook for Ghosts<'_> {
        fn keeps_pair(&self, shapes: &[Identity; 2]) -> bool {
            !shapes.iter().any(|shape| self.0.contains(&shape.object))
        }
    }
    let (mut universe, _) = floor()?;
    let cubes = universe.add_all([cube_at([0.0, 0.6, 0.0]), cube_at([3.0, 0.6, 0.0])])?;
    (0..60).try_for_each(|_| universe.step_with(&Ghosts(&cubes[..1])))?;
    assert_near(universe.get(cubes[0])?.velocity().y, -GRAVITY, 0.01);
    assert_near(universe.get(cubes[1])?.position().y, 0.5, 0.005);
    Ok(())
}

#[test]
fn a_conveyor_carries_what_rests_on_it_at_the_pace_that_friction_allows() -> Outcome {
    let (mut universe, belt) = floor()?;
    let cube = universe.add(cube_at([0.0, 0.5, 0.0]))?;
    let run = |contact: &mut ContactEdit| {
        assert!(contact.set_friction(f64::NAN).is_err());
        contact.set_friction(0.2).unwrap();
        contact.set_surface_velocity(belt, [2.0, 0.0, 0.0]).unwrap();
    };
    for speed in [0.2 * GRAVITY * 0.75, 2.0] {
        (0..45).try_for_each(|_| universe.step_with(&run))?;
        assert_close(universe.get(cube)?.velocity(), [speed, 0.0, 0.0], 0.03);
    }
    Ok(())
}

#[test]
fn a_one_way_platform_is_jumped_through_and_landed_on() -> Outcome {
    let (mut universe, platform) = floor()?;
    let ball = Object::dynamic(Shape::sphere(0.25)).at([0.0, -1.0, 0.0]).velocity([0.0, 7.0, 0.0]);
    let ball = universe.add(ball)?;
    let from_above = |contact: &mut ContactEdit| {
        let outward = if contact.shapes()[0].shape == platform { 1.0 } else { -1.0 };
        if outward * contact.normal().y < 0.5 || contact.separation() < -0.05 {
            contact.disable();
        }
    };
    (0..150).try_for_each(|_| universe.step_with(&from_above))?;
    assert_near(universe.get(ball)?.position().y, 0.25, 0.005);
    Ok(())
}

#[test]
fn shapes_that_do_not_ask_are_not_shown_to_the_hook() -> Outcome {
    let (mut universe, _) = with_ground();
    let cube = universe.add(cube_at([0.0, 0.5, 0.0]))?;
    (0..20).try_for_each(|_| universe.step_with(&|contact: &mut ContactEdit| contact.disable()))?;
    assert_near(universe.get(cube)?.position().y, 0.5, 0.005);
    Ok(())
}

#[test]
fn a_hook_that_panics_leaves_a_whole_step_behind() -> Outcome {
    let (mut universe, _) = floor()?;
    universe.add_all([0.0, 2.0, 4.0].map(|x| cube_at([x, 0.5, 0.0])))?;
    let mut twin = universe.clone();
    let faulty = |contact: &mut ContactEdit| {
        contact.disable();
        std::panic::resume_unwind(Box::new("the hook's own"));
    };
    let fault = universe.step_with(&faulty).unwrap_err();
    assert_eq!(fault.to_string(), "contact hook: it panicked: the hook's own");
    assert_eq!((fault.kind(), universe.faults()), (ErrorKind::Panicked, &[fault.clone()][..]));
    universe.step_n(9)?;
    twin.step_n(10)?;
    assert_eq!(universe.state_hash(), twin.state_hash());
    Ok(())
}

#[test]
fn waking_a_belt_starts_what_sleeps_on_it_and_nothing_else() -> Outcome {
    for motion in [Motion::Fixed, Motion::Kinematic] {
        let (mut universe, shape) = floor()?;
        let belt = universe.get(shape)?.part().object().handle();
        universe.get_mut(belt)?.set_motion(motion)?;
        universe.add(Object::fixed(Shape::cube(2.0)).at([30.0, -1.0, 0.0]))?;
        let parcel = universe.add(cube_at([0.0, 0.5, 0.0]))?;
        let apart = universe.add(cube_at([30.0, 0.5, 0.0]))?;
        universe.step_n(120)?;
        assert!(universe.get(parcel)?.is_asleep());

        universe.get_mut(belt)?.wake();
        assert!(universe.get(apart)?.is_asleep());
        let run = |contact: &mut ContactEdit| {
            contact.set_surface_velocity(shape, [1.0, 0.0, 0.0]).unwrap();
        };
        (0..60).try_for_each(|_| universe.step_with(&run))?;
        assert_close(universe.get(parcel)?.velocity(), [1.0, 0.0, 0.0], 1e-3);
    }
    Ok(())
}
