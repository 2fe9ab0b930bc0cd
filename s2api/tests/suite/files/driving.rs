//! Prescriptions, drive laws, softness and armature, in files.

use super::{assert_refused, scene};
use s2api::prelude::*;

fn with(object: &str, constraint: &str) -> s2api::Result<Universe> {
    scene(&format!(
        r#"(version: 1, objects: [(name: "a", shape: Cube(1), parts: [(name: "b", shape: Sphere(0.2),
        joint: Wheel(at: (1, 0, 0), armature: 5))], {object})],
        constraints: [Slider(between: [World, "a"], axis: Y, {constraint})])"#
    ))
}

#[test]
fn a_scene_has_what_the_builders_give() -> s2api::Result<()> {
    let keys = [(0.0, 0.0), (1.0, 2.0)];
    for (text, prescription) in [
        (
            "Position(Degrees(180), 9, 0.5)",
            Prescription::position(std::f64::consts::PI).cap(9.0).ease(0.5),
        ),
        ("Velocity(velocity: 2)", Prescription::velocity(2.0)),
        ("Step([(0, 0), (1, 2)])", Prescription::curve(Keyframes::step(keys))),
        (
            "Linear(keys: [(0, 0), (1, 2)], cap: 3)",
            Prescription::curve(Keyframes::linear(keys)).cap(3.0),
        ),
        ("Cubic([(0, 0), (1, 2)], true)", Prescription::curve(Keyframes::cubic(keys).looping())),
    ] {
        let universe = with(
            &format!(r#"prescriptions: {{"b.spin": {text}}}, drive_laws: [(Rigid, Wheels)]"#),
            &format!(r#"prescriptions: {{"offset": {text}}}, softness: (angular: (7, 1))"#),
        )?;
        let (object, rail) =
            (universe.objects().next().unwrap(), universe.constraints().next().unwrap());
        assert_eq!(object.prescription("b.spin")?.as_ref(), Some(&prescription));
        assert_eq!(rail.prescription("offset")?, Some(prescription));
        assert_eq!(rail.softness(), Softness::new().angular(7.0, 1.0));
        assert!(
            object.drive_law(Model::Rigid).is_some() && object.drive_law(Model::Particle).is_none()
        );
        assert_eq!(
            object.joints().next().unwrap().coordinate("suspension")?.settings.armature,
            5.0
        );
    }
    Ok(())
}

#[test]
fn faults_are_placed_on_their_line() {
    use ErrorKind::{BadNumber, Mismatch, UnknownName};
    let spin = |text| with(&format!(r#"prescriptions: {{"b.spin": {text}}}"#), "");
    assert_refused(spin("Cubic([(1, 0), (0, 1)])"), BadNumber, 2, "key 1");
    assert_refused(spin("Cubik([(0, 0)])"), UnknownName, 2, "`Cubic`");
    assert_refused(spin("Velocity(1, -1)"), BadNumber, 2, "`cap`");
    assert_refused(with(r#"prescriptions: {"c": Position(0)}"#, ""), UnknownName, 1, "`c`");
    assert_refused(with("drive_laws: [(Maximal, Wheels)]", ""), Mismatch, 1, "no wheel");
    assert_refused(with("", "softness: (linear: (1, -1))"), BadNumber, 3, "`linear`");
}
