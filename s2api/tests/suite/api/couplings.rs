//! What becomes of ties and couplings when their joints change, and what is refused of them and of
//! curves and surfaces.

use super::*;
use ErrorKind::{BadGeometry, BadNumber, Mismatch, StaleHandle, TooLarge, UnknownName};

/// Three rotors on one body, of which `b` follows `a`, and `c` follows `b`.
fn rotors() -> Object {
    let rotor = Part::new(Shape::sphere(0.5)).mass(1.0);
    let axle = |x| Joint::hinge("root", [x, 0.0, 0.0], DVec3::Z);
    cube_at([0.0; 3])
        .part("a", &rotor, axle(1.0).start(4.0).start_velocity(1.0))
        .part("b", &rotor, axle(2.0))
        .part("c", &rotor, axle(3.0))
        .tie("c", "b")
        .tie_with("b", "a", -2.0, 0.5)
}

#[track_caller]
fn assert_tied(universe: &Universe, object: ObjectHandle) -> f64 {
    let read = |name| universe.get(universe.joint(object, name).unwrap()).unwrap().position();
    assert_near(read("b"), 0.5 - 2.0 * read("a"), 1e-5);
    assert_near(read("c"), read("b"), 1e-5);
    read("a")
}

#[test]
fn a_tie_holds_from_the_start_through_every_model_and_follows_writes() -> Outcome {
    let mut universe = empty_space();
    let object = universe.add(rotors().fixed_base(true))?;
    assert_near(assert_tied(&universe, object), 4.0, 1e-12);
    assert_near(universe.get(object)?.speed("c")?, -2.0, 1e-12);
    assert_eq!(universe.constraints().count(), 0);
    let ties = universe.get(object)?.ties()?.into_iter();
    let ties: Vec<_> = ties.map(|it| (it.follower, it.leader, it.ratio, it.offset)).collect();
    assert_eq!(ties, [(1, 0, -2.0, 0.5), (2, 1, 1.0, 0.0)]);
    for (&model, angle) in Model::ALL.iter().zip([30.0, -17.0, 8.0, 100.0]) {
        universe.switch(object, model)?;
        universe.get_mut(object)?.set_coordinate("a", angle)?;
        assert_near(assert_tied(&universe, object), angle, 1e-9);
        universe.step_n(6)?;
        assert_near(assert_tied(&universe, object), angle, 0.11);
    }
    for (model, dof) in [(Model::Maximal, 3), (Model::Reduced, 1)] {
        universe.switch(object, model)?;
        assert_eq!((universe.get(object)?.dof(), universe.mobility([object])?), (dof, 1));
        universe.get_mut(object)?.set_speed("a", 0.0)?;
        // The leader feels 0.1 kg·m² of its own, and four times that of each follower.
        let (joint, mut driven) = (universe.joint(object, "c")?, universe.clone());
        driven.get_mut(joint)?.set_motor(Motor::effort(0.9))?;
        driven.step_n(120)?;
        assert_near(driven.get(object)?.speed("a")?, -4.0, 1e-4);
        assert_tied(&driven, object);
    }
    let error = universe.get_mut(object)?.set_coordinate("b", 1.0).unwrap_err();
    assert!(error.kind() == Mismatch && error.to_string().contains("tied to `a`"), "{error}");
    Ok(())
}

#[test]
fn a_tie_goes_with_a_merge_and_ends_with_a_split_that_parts_it() -> Outcome {
    let mut universe = empty_space();
    let (base, rotors) = (universe.add(cube_at([0.0, 2.0, 0.0]))?, universe.add(rotors())?);
    universe.add(Constraint::hinge(rotors, base).axis(DVec3::Y).name("mast"))?;
    universe.merge([base, rotors], Model::Reduced)?;
    universe.step_n(60)?;
    assert_tied(&universe, base);
    assert_eq!(universe.get(base)?.dof(), 8);
    let piece = universe.split(universe.joint(base, "mast")?)?;
    universe.step_n(60)?;
    assert_tied(&universe, piece);
    assert_eq!((universe.get(base)?.dof(), universe.get(piece)?.dof()), (6, 7));
    universe.split(universe.joint(piece, "c")?)?;
    assert_eq!(universe.mobility([piece])?, 7);

    let hinged = universe.add(
        arm()
            .at([0.0, 9.0, 0.0])
            .part("thumb", Shape::cube(0.1), Joint::hinge("base", DVec3::Y, DVec3::Z))
            .tie("thumb", "elbow"),
    )?;
    let forearm = universe.split(universe.joint(hinged, "shoulder")?)?;
    assert_eq!(universe.mobility([hinged, forearm])?, 14);
    Ok(())
}

#[test]
fn a_coupling_rests_with_its_joint_follows_its_connector_and_goes_with_it() -> Outcome {
    let mut universe = empty_space();
    let cubes = universe.add_all([
        cube_at([0.0; 3]),
        cube_at([0.0, 3.0, 0.0]),
        cube_at([0.0, 6.0, 0.0]),
    ])?;
    let guide = universe.add(Connector::axis(cubes[2], [0.0, -6.0, 0.0], DVec3::X))?;
    let first = universe.add(Constraint::slider(guide, cubes[0]))?;
    let second = universe.add(Constraint::slider(cubes[2], cubes[1]).axis(DVec3::X))?;
    let coupling = universe.add(Constraint::coupling([(first, 1.0), (second, -1.0)], 0.0))?;
    let error =
        |it: &Universe| it.get(coupling).map(|it| it.conditions().map(|it| it.error).sum::<f64>());
    universe.get_mut(guide)?.set_local_pose([0.25, -6.0, 0.0])?;
    assert_near(error(&universe)?, -0.25, 1e-12);
    universe.get_mut(second)?.set_enabled(false);
    assert!(universe.get(coupling)?.is_enabled() && !universe.get(coupling)?.is_active());
    universe.get_mut(second)?.set_enabled(true);
    universe.step_n(60)?;
    assert_near(error(&universe)?, 0.0, 1e-6);

    let mut merged = universe.clone();
    merged.merge([cubes[0], cubes[2]], Model::Reduced)?;
    merged.remove(guide)?;
    merged.get_mut(cubes[1])?.set_velocity(DVec3::X)?;
    merged.step_n(30)?;
    let joint = merged.get(cubes[0])?.joints().next().unwrap().position();
    assert!(joint.abs() > 0.01);
    assert_near(joint, merged.get(second)?.position(), 1e-5);

    let removals: [&dyn Fn(&mut Universe) -> Outcome; 3] =
        [&|it| it.remove(second), &|it| it.remove(guide), &|it| it.remove(cubes[0])];
    for remove in removals {
        let mut universe = universe.clone();
        remove(&mut universe)?;
        assert_eq!(
            (error(&universe).unwrap_err().kind(), universe.constraints().count()),
            (StaleHandle, 1)
        );
        universe.step()?;
    }
    Ok(())
}

#[track_caller]
fn assert_refused<T>(result: s2api::Result<T>, kind: ErrorKind, words: &str) {
    let error = result.err().unwrap_or_else(|| panic!("accepted, in place of: {words}"));
    assert!(error.kind() == kind && error.to_string().contains(words), "{words}: {error:?}");
}

#[test]
fn bad_ties_and_curves_are_refused_by_name() {
    let ball = || rotors().part("d", Shape::cube(0.1), Joint::ball("root", DVec3::Y));
    for (object, kind, words) in [
        (rotors().tie("a", "c"), Mismatch, "circle"),
        (rotors().tie("a", "a"), Mismatch, "circle"),
        (rotors().tie("c", "a"), Mismatch, "the tie of `c`: it follows another"),
        (rotors().tie("a", "z"), UnknownName, "`z`"),
        (cube_at([0.0; 3]).tie("a", "b"), UnknownName, "`a`"),
        (ball().tie("a", "d.twist"), Mismatch, "takes no tie"),
        (arm().tie_with("elbow", "shoulder", 0.0, 0.0), BadNumber, "the ratio"),
        (arm().tie_with("elbow", "shoulder", 1.0, f64::NAN), BadNumber, "the offset"),
    ] {
        assert_refused(Universe::new().add(object), kind, words);
    }
    let [o, x, y] = [DVec3::ZERO, DVec3::X, DVec3::Y];
    assert_refused(Curve::spline([o]), BadGeometry, "two points");
    assert_refused(Curve::closed_polyline([o, x]), BadGeometry, "three");
    assert_refused(Curve::closed_spline([o, x, y, o]), BadGeometry, "point 3 is where");
    assert_refused(Curve::polyline([o, x, o]), BadGeometry, "doubles back");
    assert_refused(Curve::spline([o, x, o]), BadGeometry, "doubles back");
    assert_refused(Curve::spline([o, DVec3::NAN]), BadNumber, "point 1");
    assert_refused(Curve::spline(std::iter::repeat(o)), TooLarge, "limit");
}

#[test]
fn bad_relations_are_refused_and_change_nothing() -> Outcome {
    let mut universe = Universe::new();
    let (arm, cube) = (universe.add(arm())?, universe.add(cube_at([0.0, 3.0, 0.0]))?);
    let (elbow, planar) = (
        universe.joint(arm, "elbow")?,
        universe.add(Constraint::planar(World, cube).axis(DVec3::Z))?,
    );
    let line = Connector::curve(World, &Curve::polyline([DVec3::ZERO, DVec3::X])?);
    let (plane, hash) = (Connector::plane(World, DVec3::ZERO, DVec3::Y), universe.state_hash());
    for (constraint, kind, words) in [
        (Constraint::screw(World, cube, 0.0).axis(DVec3::X), BadNumber, "lead"),
        (Constraint::point_on_curve(&plane, cube), Mismatch, "that is a curve"),
        (Constraint::point_on_curve(&line, cube).start(f64::NAN), BadNumber, "the start"),
        (Constraint::rail(&line, cube), Mismatch, "spline"),
        (Constraint::point_on_surface(World, cube), Mismatch, "a surface or a plane"),
        (
            Constraint::point_on_surface(Connector::surface(World, Shape::cube(1.0)), cube),
            BadGeometry,
            "box",
        ),
        (Constraint::fixed(World, cube).friction(1.0), Mismatch, "takes no limit"),
        (Constraint::rolling_ball(&plane, cube, -1.0), BadNumber, "the radius"),
        (
            Constraint::rolling_wheel(&plane, Connector::point(cube, DVec3::X), 1.0),
            Mismatch,
            "axis",
        ),
        (Constraint::pulley(arm, World, World, cube, -1.0), BadNumber, "the ratio"),
        (Constraint::pulley(cube, cube, cube, cube, 1.0), Mismatch, "same part"),
        (Constraint::gear(elbow, planar, 1.0), Mismatch, "3 coordinates"),
        (Constraint::gear(elbow, elbow, 1.0), Mismatch, "twice"),
        (Constraint::gear(elbow, (planar, "offset_y"), 1.0), Mismatch, "not an angle"),
        (Constraint::gear(elbow, (planar, "angle"), f64::INFINITY), BadNumber, "the ratio is inf"),
        (Constraint::rack_and_pinion(elbow, (planar, "angle"), 1.0), Mismatch, "not a length"),
        (Constraint::rack_and_pinion(elbow, (planar, "x"), 1.0), UnknownName, "`x`"),
        (Constraint::coupling([(elbow, 1.0)], None), Mismatch, "two coordinates"),
        (Constraint::coupling([(elbow, 1.0); 7], None), TooLarge, "limit is 6"),
    ] {
        assert_refused(universe.add(constraint), kind, words);
    }
    assert_eq!((universe.state_hash(), universe.constraints().count()), (hash, 1));
    Ok(())
}
