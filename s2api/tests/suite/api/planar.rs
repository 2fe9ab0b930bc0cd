//! Planar mode.

use super::*;

fn world(solver: Solver, plane: Plane) -> s2api::Result<Universe> {
    let mut universe = Universe::with_system(System::new().solver(solver))?;
    universe.set_plane(plane);
    Ok(universe)
}

#[test]
fn nothing_dynamic_leaves_the_plane_in_any_model() -> Outcome {
    for solver in [Solver::Iterative, Solver::Direct] {
        let mut universe = world(solver, Plane::XY)?;
        // It slopes across the plane too, and so pushes out of it.
        universe.add(Object::fixed(Shape::half_space([0.1, 1.0, 0.3])))?;
        let tilt = s2math::rotation::from_vector(DVec3::new(0.3, 0.5, 0.2));
        let link = Part::new(Shape::cuboid([0.8, 0.1, 0.2]));
        let ball = Joint::ball("first", [0.5, 0.0, 0.0]).on_child([-0.5, 0.0, 0.0]);
        let hinge = Joint::hinge("second", [0.5, 0.0, 0.0], tilt.inverse() * DVec3::Z);
        let flail = Object::new("first", &link).part("second", &link, ball);
        let flail = flail.part("third", &link, hinge.on_child([-0.5, 0.0, 0.0]));
        for (x, &model) in (0..).zip(Model::ALL) {
            let pose = (DVec3::new(6.0 * f64::from(x), 1.5, 0.4), tilt);
            universe.add(flail.clone().model(model).pose(pose).angular_velocity([3.0; 3]))?;
        }
        let poses = |universe: &Universe| -> Vec<Pose> {
            universe.objects().skip(1).flat_map(|it| it.parts()).map(|it| it.pose()).collect()
        };
        let before = poses(&universe);
        universe.step_n(120)?;
        for (before, after) in before.iter().zip(poses(&universe)) {
            assert!(before.position.y - after.position.y > 0.3, "{solver:?}: it has not fallen");
            // f32's rounding, over 480 substeps.
            assert_near(after.position.z, before.position.z, 1e-5);
            assert_close(after.rotation * before.rotation.inverse() * DVec3::Z, DVec3::Z, 1e-5);
        }
    }
    Ok(())
}

#[test]
fn a_ball_rolls_down_a_slope_as_it_does_in_space() -> Outcome {
    for solver in [Solver::Iterative, Solver::Direct] {
        let mut universe = world(solver, Plane::YZ)?;
        universe.set_gravity([4.0, -GRAVITY, 2.0])?;
        universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
        let ball = universe.add(Object::dynamic(Shape::sphere(0.2)).at([0.0, 0.2, 0.0]))?;
        universe.step_n(60)?;
        // 5/7 of the pull along the slope, to the usual 1%.
        assert_close(universe.get(ball)?.velocity(), [0.0, 0.0, 2.0 * 5.0 / 7.0], 0.014);
    }
    Ok(())
}

#[test]
fn the_mode_adds_to_an_objects_own_locks_and_can_be_undone() -> Outcome {
    let mut universe = empty_space();
    let cube = cube_at([0.0; 3]).velocity([1.0; 3]).angular_velocity([1.0; 3]);
    let cube = universe.add(cube.lock_translation([true, false, false]))?;
    universe.set_plane(Plane::XZ);
    let object = universe.get(cube)?;
    assert_eq!((object.velocity(), object.angular_velocity()), (DVec3::Z, DVec3::Y));
    assert_eq!((object.dof(), universe.plane()), (2, Some(Plane::XZ)));
    universe.set_plane(None);
    universe.get_mut(cube)?.set_velocity([1.0; 3])?;
    assert_eq!(
        (universe.get(cube)?.velocity(), universe.get(cube)?.dof()),
        (DVec3::ONE - DVec3::X, 5)
    );
    Ok(())
}
