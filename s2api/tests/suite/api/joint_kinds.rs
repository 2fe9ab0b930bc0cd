//! How the joints of several coordinates, and the guides, are placed and set.

use super::*;

#[test]
fn a_joint_starts_along_its_first_coordinate_and_springs_its_main_ones() -> Outcome {
    let at = DVec3::ZERO;
    for (joint, sprung) in [
        (Joint::universal("root", at, DVec3::NEG_X, DVec3::Z), &[true, true][..]),
        (Joint::planar("root", at, DVec3::Y), &[true, true, false]),
        (Joint::cylindrical("root", at, DVec3::Z), &[true, false]),
        (Joint::wheel("root", at), &[true, false]),
        (
            Joint::wheel("root", at).axis(DVec3::Y).second_axis(DVec3::Z).steered(),
            &[true, false, false],
        ),
    ] {
        let mut universe = empty_space();
        let joint = joint.start(7.0).start_velocity(-2.0).spring(5.0);
        let object = universe.add(cube_at([1.0; 3]).part("child", Shape::cube(0.1), joint))?;
        let joint = universe.get(universe.joint(object, "child")?)?;
        assert_eq!(joint.coordinates().len(), sprung.len());
        for (index, state) in joint.coordinates().enumerate() {
            let (position, velocity) = if index == 0 { (7.0, -2.0) } else { (0.0, 0.0) };
            assert!(
                (state.position - position).abs() + (state.velocity - velocity).abs() < 1e-12,
                "{state:?}"
            );
            assert_eq!(state.settings.spring == 5.0, sprung[index], "{state:?}");
        }
    }
    Ok(())
}

#[test]
fn a_bare_point_is_its_own_origin_and_a_bare_guide_runs_through_it() -> Outcome {
    let mut universe = empty_space();
    let cube = universe.add(cube_at([1.0, 2.0, 3.0]))?;
    let (centre, corner) = (DVec3::new(1.0, 2.0, 3.0), DVec3::new(1.5, 2.5, 3.5));
    let floor = Connector::plane(World, 2.0 * DVec3::Y, DVec3::Y);
    let on_cube = Connector::point(cube, [0.5; 3]);
    for (constraint, origins) in [
        (Constraint::point_on_plane(&floor, cube), [2.0 * DVec3::Y, centre]),
        (Constraint::point_on_plane(&floor, cube).at(corner), [2.0 * DVec3::Y, corner]),
        (Constraint::point_on_line(World, on_cube).axis(DVec3::Y), [corner; 2]),
        (Constraint::point_on_line(cube, World).axis(DVec3::Y), [centre; 2]),
    ] {
        let constraint = universe.add(constraint)?;
        let frames = universe.get(constraint)?.frames();
        assert_eq!(frames.map(|frame| frame.position), origins);
        assert!((frames[0].rotation * DVec3::X).abs_diff_eq(DVec3::Y, 1e-12));
    }
    Ok(())
}

#[test]
fn what_does_not_fit_is_refused() -> Outcome {
    let mut universe = empty_space();
    let cube = universe.add(cube_at([0.0; 3]))?;
    let (point, line) =
        (Connector::point(cube, DVec3::X), Connector::axis(cube, DVec3::X, DVec3::Y));
    for (constraint, words) in [
        (Constraint::ball(World, cube).steered(), "a ball joint takes no steering"),
        (Constraint::planar(World, cube), "needs an `axis`"),
        (Constraint::planar(World, &point), "not points"),
        (Constraint::point_on_line(World, &point), "needs an `axis`"),
        (Constraint::point_on_line(&point, World), "not a point"),
        (Constraint::point_on_line(&line, World).axis(DVec3::X), "its Connector places it"),
        (Constraint::point_on_line(&line, World).start(1.0), "takes no start"),
        (Constraint::wheel(&line, World).second_axis(DVec3::X), "its Connector places it"),
        (Constraint::wheel(World, cube).axis(DVec3::X).second_axis([1.0, 1.0, 0.0]), "square"),
        (Constraint::wheel(World, cube).axis(DVec3::X).second_axis([f64::NAN; 3]), "second axis"),
        (Constraint::rope(World, cube, -1.0), "the upper limit is -1"),
        (Constraint::ball(World, cube).breaks_at(-1.0), "the breaking force"),
        (Constraint::ball(World, cube).breaks_at_torque(f64::NAN), "the breaking torque"),
    ] {
        let error = universe.add(constraint).expect_err(words).to_string();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(universe.constraints().count(), 0);
    let pin = universe.add(Constraint::ball(World, cube).breaks_at(5.0))?;
    assert!(universe.get_mut(pin)?.set_breaks_at(f64::NAN).is_err());
    assert_eq!(universe.get(pin)?.breaks_at(), 5.0);
    Ok(())
}

#[test]
fn a_merge_takes_in_only_what_can_be_a_joint() -> Outcome {
    let mut scene = empty_space();
    let [a, b] = [scene.add(cube_at([0.0; 3]))?, scene.add(cube_at([2.0, 0.0, 0.0]))?];
    for (constraint, merges) in [
        (Constraint::wheel(a, b).steered(), true),
        (Constraint::cylindrical(b, a).start(0.5), true),
        (Constraint::wheel(b, a), false),
        (Constraint::point_on_line(a, b), false),
        (Constraint::hinge(a, b).enabled(false), false),
        (Constraint::hinge(a, b).breaks_at(1e3), false),
    ] {
        let mut universe = scene.clone();
        let constraint = universe.add(constraint.axis(DVec3::Z))?;
        let position = universe.get(constraint)?.position();
        let joints = universe.merge([a, b], Model::Maximal);
        assert_eq!(joints.is_ok(), merges, "{joints:?}");
        for (_, joint) in joints.unwrap_or_default() {
            assert!((universe.get(joint)?.position() - position).abs() < 1e-12);
        }
    }
    Ok(())
}
