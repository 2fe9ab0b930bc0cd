//! Constraints written with the public API alone.

use super::*;

/// A rod between the first two ends, and a floor at y = `floor` under the second.
struct Rod {
    floor: f64,
    has_jacobian: bool,
}

impl CustomConstraint for Rod {
    fn equalities(&self) -> usize {
        1
    }

    fn inequalities(&self) -> usize {
        1
    }

    fn errors(&self, ends: &[Pose], errors: &mut [f64]) {
        errors[0] = ends[0].position.distance(ends[1].position) - 1.0;
        errors[1] = ends[1].position.y - self.floor;
    }

    fn jacobian(&self, ends: &[Pose], jacobian: &mut Jacobian) {
        if self.has_jacobian {
            let along = (ends[1].position - ends[0].position).normalize();
            jacobian.set(0, 0, -along, DVec3::ZERO);
            jacobian.set(0, 1, along, DVec3::ZERO);
            jacobian.set(1, 1, DVec3::Y, DVec3::ZERO);
        }
    }
}

fn swing(
    join: impl Fn([Connector; 2]) -> Constraint,
    steps: usize,
) -> s2api::Result<(Universe, ObjectHandle, ConstraintHandle)> {
    let mut universe = Universe::with_system(System::new().solver(Solver::Direct))?;
    let bob = universe.add(cube_at([1.2, 0.0, 0.0]))?;
    let ends = [Connector::point(World, DVec3::ZERO), Connector::point(bob, [-0.2, 0.0, 0.0])];
    let rod = universe.add(join(ends))?;
    universe.step_n(steps).map(|()| (universe, bob, rod))
}

#[test]
fn a_custom_rod_swings_as_the_built_in_one_does_with_or_without_its_jacobian() -> Outcome {
    let (expected, bob, rod) = swing(|[a, b]| Constraint::distance(a, b), 60)?;
    for has_jacobian in [false, true] {
        let (found, own_bob, own_rod) =
            swing(|ends| Constraint::custom(ends, Rod { floor: -5.0, has_jacobian }), 60)?;
        assert_close(found.get(own_bob)?.position(), expected.get(bob)?.position(), 1e-6);
        assert_close(found.get(own_rod)?.force(), expected.get(rod)?.force(), 1e-3);
    }
    Ok(())
}

#[test]
fn an_inequality_only_pushes() -> Outcome {
    let mut universe = Universe::new();
    let bob = universe.add(cube_at([1.0, 0.0, 0.0]))?;
    let ends = [Connector::point(World, DVec3::ZERO), Connector::point(bob, DVec3::ZERO)];
    let rod = universe.add(Constraint::custom(ends, Rod { floor: -0.6, has_jacobian: false }))?;
    let floor = |it: &Universe| it.get(rod).map(|it| it.conditions().last().unwrap());
    universe.step_n(10)?;
    assert!(floor(&universe)?.effort == 0.0 && floor(&universe)?.error > 0.4);
    universe.step_n(50)?;
    assert_close(universe.get(bob)?.position(), [0.8, -0.6, 0.0], 1e-4);
    assert_near(floor(&universe)?.effort, 2.0 * GRAVITY, 0.01);
    Ok(())
}

#[test]
fn three_ends_share_a_blow_by_least_action() -> Outcome {
    let mut universe = empty_space();
    let cubes = universe.add_all([-2.0, 0.0, 2.0].map(|x| cube_at([x, 0.0, 0.0])))?;
    let midway =
        |ends: &[Pose]| (ends[1].position - ends[0].position.midpoint(ends[2].position)).to_array();
    universe.add(Constraint::custom(cubes.iter().copied(), midway))?;
    universe.get_mut(cubes[0])?.set_velocity([0.0, 6.0, 0.0])?;
    universe.step_n(30)?;
    for (cube, speed) in cubes.into_iter().zip([5.0, 2.0, -1.0]) {
        assert_close(universe.get(cube)?.velocity(), DVec3::Y * speed, 1e-6);
    }
    Ok(())
}

#[test]
fn a_panic_or_a_bad_number_disables_the_constraint_and_is_reported() -> Outcome {
    let faults: [(fn() -> f64, _, _); 2] = [
        (|| panic!("too low"), ErrorKind::Panicked, "too low"),
        (|| f64::NAN, ErrorKind::BadNumber, "error 0"),
    ];
    for ((fault, kind, words), integrator) in
        faults.into_iter().flat_map(|it| [(it, Integrator::default()), (it, Integrator::Rk4)])
    {
        let mut universe = Universe::with_system(System::new().integrator(integrator))?;
        let cube = universe.add(cube_at([0.0; 3]))?;
        let rule = move |ends: &[Pose]| {
            [if ends[1].position.y < -1.0 { fault() } else { ends[1].position.x }]
        };
        let guide = Constraint::custom([s2api::End::from(World), cube.into()], rule).name("guide");
        let (handle, clone) = (universe.add(&guide)?, &mut universe.clone());
        let error = universe.step_n(60).unwrap_err();
        assert_eq!(
            (error.kind(), error.constraint(), universe.faults().len()),
            (kind, Some(handle), 1)
        );
        assert!(
            error.to_string().contains("Constraint `guide`") && error.to_string().contains(words),
            "{error}"
        );
        assert!(!universe.get(handle)?.is_enabled() && universe.get(cube)?.is_enabled());
        assert_close(universe.get(cube)?.velocity(), DVec3::NEG_Y * GRAVITY, 1e-4);
        assert_eq!(universe.add(&guide).unwrap_err().kind(), kind);
        clone.step_n(5)?;

        universe.get_mut(cube)?.set_position([0.1, 50.0, 0.0])?;
        universe.get_mut(handle)?.set_enabled(true);
        universe.step_n(60)?;
        assert_near(universe.get(cube)?.position().x, 0.0, 1e-4);
    }
    Ok(())
}

#[test]
fn counts_and_indices_out_of_range_are_refused() -> Outcome {
    struct Stray;

    impl CustomConstraint for Stray {
        fn equalities(&self) -> usize {
            1
        }

        fn errors(&self, _: &[Pose], _: &mut [f64]) {}

        fn jacobian(&self, _: &[Pose], jacobian: &mut Jacobian) {
            jacobian.set(0, usize::MAX, DVec3::X, DVec3::ZERO);
        }
    }

    let mut universe = Universe::new();
    let cubes = universe.add_all((0..9).map(|_| cube_at([0.0; 3])))?;
    let ends = |count| cubes.iter().copied().take(count);
    for (constraint, kind) in [
        (Constraint::custom(ends(0), |_: &[Pose]| [0.0]), ErrorKind::Mismatch),
        (Constraint::custom(ends(9), |_: &[Pose]| [0.0]), ErrorKind::TooLarge),
        (Constraint::custom(ends(2), |_: &[Pose]| []), ErrorKind::Mismatch),
        (Constraint::custom(ends(2), |_: &[Pose]| [0.0; 7]), ErrorKind::TooLarge),
        (Constraint::custom(ends(2), Stray), ErrorKind::Mismatch),
    ] {
        assert_eq!(universe.add(constraint).unwrap_err().kind(), kind);
    }
    Ok(())
}
