//! How broken scene files are refused.

use super::{VERSION_1, assert_refused, in_crate, scene};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use s2api::ErrorKind::{self, *};
use s2api::scene::Scene;

/// Puts the fault on line 4, in an entry that begins on line 3.
#[track_caller]
fn assert_object_refused(fields: &str, kind: ErrorKind, words: &str) {
    let text = format!(
        "(version: 1, materials: {{\"wood\": ()}}, objects: [\n(name: \"a\", shape: Cube(1)),\n(\n{fields}\n)])"
    );
    assert_refused(scene(&text), kind, 4, words);
}

#[test]
fn slips_of_spelling_get_a_suggestion() {
    assert_object_refused("fricton: 1", UnknownName, "field `fricton`; did you mean `friction`?");
    assert_object_refused("shape: sphere(1)", UnknownName, "did you mean `Sphere`?");
    assert_object_refused("shape: Box(1, 1, 1)", UnknownName, "`Cube`, `Cuboid`");
    assert_object_refused(
        "material: \"wodo\"",
        UnknownName,
        "material `wodo`; did you mean `wood`?",
    );
    assert_object_refused("shape: \"brick\"", UnknownName, "unknown geometry `brick`");
    assert_object_refused("can_sleep: True", UnknownName, "did you mean `true`?");
    assert_object_refused(
        r#"parts: [(name: "b", joint: Ball(parent: "rot"))]"#,
        UnknownName,
        "did you mean `root`?",
    );
    assert_object_refused(
        r#"controls: {"c": Effort(joints: ["knee"])}"#,
        UnknownName,
        "unknown joint `knee`",
    );
    assert_object_refused(
        r#"urdf: "arm.urdf", start: {"luf": 1}"#,
        UnknownName,
        "did you mean `luff`?",
    );
}

#[test]
fn names_and_fields_come_once() {
    assert_object_refused("name: \"a\"", DuplicateName, "`a` is used already, on line 2");
    assert_object_refused("mass: 1, mass: 2", DuplicateName, "`mass` is given already");
    assert_object_refused(
        r#"parts: [(name: "root", joint: Fixed)]"#,
        DuplicateName,
        "part name `root`",
    );
    assert_refused(
        scene("(version: 1, geometry: {\"a\": Cube(1),\n\"a\": Cube(2)})"),
        DuplicateName,
        2,
        "on line 1",
    );
    assert_object_refused("urdf: \"arm.urdf\", mass: 3", Mismatch, "`mass` can't go with `urdf`");
    assert_object_refused("urdf: \"arm.urdf\", drag: 1", Mismatch, "`drag` can't go with `urdf`");
}

#[test]
fn numbers_that_cannot_be_right_are_refused() {
    assert_object_refused("mass: -2", BadNumber, "`mass` is -2");
    assert_object_refused("at: (0, NaN, 0)", BadNumber, "`at` is NaN");
    assert_object_refused("velocity: (1e999, 0, 0)", BadNumber, "must be finite");
    assert_object_refused("shape: Sphere(0)", BadNumber, "`radius` is 0");
    assert_object_refused("restitution: 1.5", BadNumber, "from 0 to 1");
    assert_object_refused("rotation: (0, 0, 0, 0)", BadNumber, "unit length");
    assert_object_refused("user_data: -1", BadNumber, "whole number");
    assert_object_refused("repeat: (count: 0, step: (1, 0, 0))", BadNumber, "`count` is 0");
    assert_object_refused("shape: Hull([(0, 0, 0)])", BadGeometry, "");
    assert_object_refused("mass: \"2\"", Syntax, "expected a number, found the text `2`");
    assert_object_refused("mass: 2kg", Syntax, "`2kg` is not a number");
}

#[test]
fn a_decimal_comma_is_named_as_such() {
    for fields in ["mass: 1,5", "at: (0, 1,5, 0)", "shape: Sphere(0,5)", "friction: 0,5, mass: 1"] {
        assert_object_refused(fields, Syntax, "write decimals with a point");
    }
    let warnings = |at| {
        Scene::parse(&format!("(version: 1, gravity: {at})"), "a.ron").unwrap().warnings().len()
    };
    assert_eq!([warnings("(0, -9,8)"), warnings("(0,-9,8)"), warnings("(0, -9, 8)")], [1, 0, 0]);
}

#[test]
fn faults_of_syntax_say_what_was_expected() {
    assert_object_refused(
        "mass: 1 friction: 2",
        Syntax,
        "expected a comma, or ) to close the ( of line 3",
    );
    assert_object_refused("mass = 1", Syntax, "expected a colon after `mass`");
    assert_object_refused("name: 'b'", Syntax, "plain double quotes");
    assert_object_refused("name: \"b", Syntax, "no closing quote");
    assert_object_refused(r#"urdf: "robots\arm.urdf""#, Syntax, "use / in paths");
    assert_object_refused("shape: Capsule(radius: 1)", Syntax, "`length` is missing");
    assert_refused(scene("(version: 1,\nobjects: [\n"), Syntax, 2, "[ is never closed");
    assert_refused(scene("(version: 1)\n)"), Syntax, 2, "expected the end of the file");
    assert_refused(scene(""), Syntax, 1, "the file ends");
}

#[test]
fn a_newer_version_is_reported_before_anything_in_it() {
    assert_refused(scene("(ropes: [],\nversion: 2)"), Unsupported, 2, "version 2, which is newer");
    assert_refused(
        scene("(version: 3,\nropes: <<>>)"),
        Unsupported,
        1,
        "version 3, which is newer",
    );
    assert_refused(scene("(objects: [])"), Syntax, 1, "`version: 1,`");
}

#[test]
fn what_the_universe_refuses_has_the_line_of_its_entry() {
    let text = "(version: 1, objects: [\n(name: \"ghost\")])";
    assert_refused(scene(text), NoMass, 2, "ghost");
    let text = "(version: 1, objects: [(name: \"a\", shape: Cube(1))], constraints: [\nHinge(between: [World, \"a\"], axis: Y, swing_limit: 1)])";
    assert_refused(scene(text), Mismatch, 2, "swing");
}

#[test]
fn an_included_files_fault_names_both_files() {
    assert_object_refused("urdf: \"gone.urdf\"", Io, "gone.urdf: ");
    assert_object_refused("urdf: \"version-1.ron\"", Syntax, "version-1.ron:1: ");
    assert_object_refused("shape: Mesh(\"arm.urdf\")", Unsupported, "only STL and OBJ");
}

#[test]
fn what_would_grow_without_bound_is_refused() {
    let level = "(count: 100000, step: (1, 0, 0))";
    assert_object_refused(
        &format!("repeat: [{level}, {level}, {level}, {level}]"),
        TooLarge,
        "copies",
    );
    assert_object_refused(
        &format!("parts: [(name: \"b\", chain: 50, joint: Fixed)], repeat: {level}"),
        TooLarge,
        "parts",
    );
    assert_object_refused("parts: [(name: \"b\", chain: 1e15, joint: Fixed)]", TooLarge, "chain");
    assert_object_refused(&format!("shapes: {}", "[".repeat(1_000_000)), TooLarge, "nest deeper");
    assert_object_refused(&format!("name: \"{}\"", "n".repeat(257)), TooLarge, "256 bytes");
    let doubling: String =
        (1..60).map(|n| format!("\"{n}\": Compound([\"{0}\", \"{0}\"]),", n - 1)).collect();
    assert_refused(
        scene(&format!("(version: 1, geometry: {{\"0\": Sphere(1), {doubling}}})")),
        BadGeometry,
        1,
        "",
    );
}

/// So no field of the samples is accepted and then ignored.
#[test]
fn nonsense_in_any_field_is_refused_on_its_line() {
    let others = in_crate("tests/samples/version-1").read_dir().unwrap();
    let others = others.map(|it| it.unwrap().path()).filter(|it| it.extension().unwrap() == "ron");
    for path in others.chain([in_crate("tests/samples/version-1.ron")]) {
        let text = std::fs::read_to_string(&path).unwrap();
        for (colon, _) in text.match_indices(": ") {
            let (before, rest) = text.split_at(colon + 2);
            let mut depth = 0;
            let end = rest.find(|letter| {
                depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
                depth < 0 || (depth == 0 && letter == ',')
            });
            let result = Scene::parse(&format!("{before}Nonsense{}", &rest[end.unwrap()..]), &path);
            let message = result.and_then(|it| it.build()).err().map(|error| error.to_string());
            let place = format!(".ron:{}: ", before.lines().count());
            let is_placed = message.as_ref().is_some_and(|it| it.contains(&place));
            assert!(is_placed, "{:?}: {message:?}", before.lines().last());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 400, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_scene_is_refused_with_a_line_or_is_still_ron(
        start in 0..VERSION_1.len() - 8,
        length in 0_usize..8,
        patch in r#"[-0-9(),:"\[\]{}/*eé \n]{0,3}"#,
    ) {
        let text = format!("{}{patch}{}", &VERSION_1[..start], &VERSION_1[start + length..]);
        match scene(&text) {
            Ok(_) => prop_assert!(ron::from_str::<ron::Value>(&text).is_ok()),
            Err(error) => {
                let prefix = format!("{}:", in_crate("tests/samples/test.ron").display());
                prop_assert!(error.to_string().starts_with(&prefix), "{error}");
            }
        }
    }
}
