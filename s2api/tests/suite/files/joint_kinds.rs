//! Joints of several coordinates, guides, ropes and breaking, in files.

use super::{INERTIAL, assert_refused, joint, part, robot, scene, warnings};
use s2api::prelude::*;

fn with(joint: &str, constraint: &str) -> s2api::Result<Universe> {
    scene(&format!(
        r#"(version: 1, objects: [(name: "a", shape: Cube(1), at: (0, -1, 0), velocity: (1, 0, 2),
        parts: [(name: "b", shape: Sphere(0.2), joint: {joint})])], constraints: [{constraint}])"#
    ))
}

#[test]
fn a_scene_moves_as_the_builders_do() -> s2api::Result<()> {
    type Joining = fn(ObjectHandle) -> Constraint;
    let (at, [x, y, z]) = (DVec3::X, DVec3::AXES);
    let servo = Coordinate::new().motor(Motor::servo(0.5, 10.0, 0.0));
    let cases: [(_, _, _, Joining); 5] = [
        (
            "Universal(at: (1, 0, 0), axis: Z, second_axis: X)",
            Joint::universal("root", at, z, x),
            r#"Rope(between: [World, "a"], length: 1.2)"#,
            |a| Constraint::rope(World, a, 1.2),
        ),
        (
            "Planar(at: (1, 0, 0), axis: Y)",
            Joint::planar("root", at, y),
            r#"PointOnLine(between: [World, "a"], axis: Z, breaks_at: 100)"#,
            |a| Constraint::point_on_line(World, a).axis(DVec3::Z).breaks_at(100.0),
        ),
        (
            "Cylindrical(at: (1, 0, 0), axis: X, start: 0.1)",
            Joint::cylindrical("root", at, x).start(0.1),
            r#"PointOnPlane(between: [(at: (0, -1, 0), axis: Y), "a"])"#,
            |a| Constraint::point_on_plane(Connector::plane(World, DVec3::NEG_Y, DVec3::Y), a),
        ),
        (
            "Wheel(at: (1, 0, 0), spring: 900)",
            Joint::wheel("root", at).spring(900.0),
            r#"Planar(between: [World, "a"], axis: Y, breaks_at_torque: 10)"#,
            |a| Constraint::planar(World, a).axis(DVec3::Y).breaks_at_torque(10.0),
        ),
        (
            r#"SteeredWheel(at: (1, 0, 0), coordinates: {"steer": (motor: Servo(0.5, 10))})"#,
            Joint::wheel("root", at).steered().coordinate("steer", servo),
            r#"Ball(between: [World, "a"], enabled: false)"#,
            |a| Constraint::ball(World, a).enabled(false),
        ),
    ];
    for (joint_text, joint, constraint_text, join) in cases {
        let (mut read, mut built) = (with(joint_text, constraint_text)?, Universe::new());
        let object = Object::dynamic(Shape::cube(1.0)).at(-y).velocity([1.0, 0.0, 2.0]);
        let object = built.add(object.part("b", Shape::sphere(0.2), joint))?;
        built.add(join(object))?;
        read.step_n(30)?;
        built.step_n(30)?;
        assert_eq!(read.state_hash(), built.state_hash(), "{joint_text} {constraint_text}");
    }
    Ok(())
}

#[test]
fn a_scene_is_refused_for_what_a_kind_lacks_or_cannot_take() {
    use ErrorKind::{Syntax, UnknownName};
    assert_refused(with("Universal(axis: X)", ""), Syntax, 2, "`second_axis` is missing");
    assert_refused(with("Rope(length: 1)", ""), UnknownName, 2, "Rope");
    assert_refused(with("Wheel(breaks_at: 1)", ""), UnknownName, 2, "breaks_at");
    assert_refused(with("Wheel", r#"Rope(between: [World, "a"])"#), Syntax, 2, "`length`");
    let sprung = r#"Rope(between: [World, "a"], length: 1, spring: 1)"#;
    assert_refused(with("Wheel", sprung), UnknownName, 2, "spring");
}

/// The plane is tilted by 45°, so a limp puck slides down it at g/√2.
#[test]
fn a_planar_joint_of_a_urdf_slides_across_its_axis() -> s2api::Result<()> {
    let content = r#"<axis xyz="1 0 1"/><limit lower="-1" upper="1"/>"#;
    let table = joint("table", "planar", "world", "puck", content);
    let urdf =
        robot(&format!(r#"<link name="world"/><link name="puck">{INERTIAL}</link>{table}"#))?;
    assert!(warnings(&urdf).contains("moves without limits"));
    assert_eq!(urdf.clone().start("table", 1.0).unwrap_err().kind(), ErrorKind::Mismatch);
    for (hold, travel) in [(false, DVec3::new(1.0, 0.0, -1.0) * 9.81 / 4.0), (true, DVec3::ZERO)] {
        let mut universe = urdf.clone().hold(hold).build()?;
        let start = part(&universe, "test", "puck").position();
        universe.step_n(60)?;
        let moved = part(&universe, "test", "puck").position() - start;
        assert!(moved.distance(travel) < 0.001 + 0.01 * travel.length(), "{moved}");
    }
    Ok(())
}
