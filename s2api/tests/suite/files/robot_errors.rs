//! How broken URDF files are refused.

use super::{ARM, assert_refused, joint, robot};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use s2api::ErrorKind::{self, *};
use s2api::urdf::{Base, Urdf};

/// The sample, with `from` changed to `to`, is refused on the line of the change.
#[track_caller]
fn assert_change_refused(from: &str, to: &str, kind: ErrorKind, words: &str) {
    let line = ARM[..ARM.find(from).unwrap()].matches('\n').count() + 1;
    assert_refused(Urdf::parse(&ARM.replacen(from, to, 1), "arm.urdf"), kind, line, words);
}

#[test]
fn bad_numbers_name_their_link_or_joint() {
    assert_change_refused(
        "4.5",
        "NaN",
        BadNumber,
        "link `base`: in <mass>, value `NaN` holds a NaN",
    );
    assert_change_refused("4.5", "-4.5", BadNumber, "is negative");
    assert_change_refused("4.5", "4,5", BadNumber, "write decimals with a point");
    assert_change_refused("4.5", "inf", BadNumber, "is outside");
    assert_change_refused("4.5", "4.5kg", BadNumber, "is not a number");
    assert_change_refused(
        "0 -1 0",
        "0 -1",
        BadNumber,
        "joint `luff`: in <axis>, xyz `0 -1` is not 3 numbers",
    );
    assert_change_refused("0 -1 0", "0 0 0", BadNumber, "has no direction");
    assert_change_refused("upper=\"1.5\"", "upper=\"0\"", BadNumber, "leave no room");
    assert_change_refused(
        "ixx=\"0.04\"",
        "ixx=\"-0.04\"",
        BadNumber,
        "link `base`: its inertia has a negative",
    );
    assert_change_refused(
        "0.04\" ixy=\"0\"",
        "0.04\" ixy=\"0.05\"",
        BadNumber,
        "negative principal moment",
    );
    assert_change_refused("ixx=\"0.04\"", "", Syntax, "<inertia> has no ixx");
}

#[test]
fn a_moment_that_is_negative_by_rounding_is_accepted() {
    let rod = ARM.replacen("0.04\" ixy=\"0\"", "0.04\" ixy=\"0.04000001\"", 1);
    assert!(Urdf::parse(&rod, "arm.urdf").and_then(|urdf| urdf.build()).is_ok());
}

#[test]
fn the_links_must_form_one_tree() {
    assert_change_refused(
        "parent link=\"turret\"",
        "parent link=\"turet\"",
        UnknownName,
        "did you mean `turret`?",
    );
    assert_change_refused(
        "<link name=\"tool\"",
        "<link name=\"base\"",
        DuplicateName,
        "used already, on line 7",
    );
    assert_change_refused("name=\"reach\"", "name=\"slew\"", DuplicateName, "joint `slew`");
    let added = |extra: String, words| {
        assert_change_refused("</robot>", &(extra + "</robot>"), Mismatch, words)
    };
    added("<link name=\"stray\"/>".into(), "as its child: `base`, `stray`");
    added(joint("j", "fixed", "base", "hand", ""), "can't close a loop");
    added(
        format!("<link name=\"a\"/>{}", joint("j", "fixed", "a", "a", "")),
        "cycle through the links `a`",
    );
    let ring = [
        "<link name=\"a\"/><link name=\"b\"/>",
        &joint("j", "fixed", "a", "b", ""),
        &joint("k", "fixed", "b", "a", ""),
    ];
    assert_refused(robot(&ring.concat()), Mismatch, 1, "cycle");
    assert_refused(robot(""), Mismatch, 1, "no links");
}

#[test]
fn a_link_that_moves_needs_mass() {
    let text = ARM.replace("\"fixed\"", "\"continuous\"");
    assert_refused(
        Urdf::parse(&text, "arm.urdf"),
        NoMass,
        51,
        "link `tool` moves, but has no mass",
    );
    let bare = robot("<link name=\"world\"/>").unwrap();
    assert_refused(bare.base(Base::Free).build(), NoMass, 1, "link `world`");
}

#[test]
fn a_slip_of_spelling_is_named_with_what_it_leaves_missing() {
    assert_change_refused("radius=", "raduis=", Syntax, "did you mean `radius`?");
    let misspelt = Urdf::parse(&ARM.replace("inertial>", "inertail>"), "arm.urdf");
    assert_refused(misspelt, NoMass, 42, "(line 8, link `base`: `inertail` is ignored");
}

#[test]
fn what_is_not_supported_is_named() {
    assert_change_refused(
        "\"continuous\"",
        "\"continous\"",
        UnknownName,
        "did you mean `continuous`?",
    );
    assert_change_refused("<robot", "<robot version=\"2.0\"", Unsupported, "`2.0` is newer");
    assert_change_refused("<sphere", "<cone", UnknownName, "`cone` is not one of");
    assert_change_refused("4.5", "${base_mass}", Unsupported, "expand the file first");
    assert_change_refused(
        "<link name=\"tool\"/>",
        "<xacro:tool/>",
        Unsupported,
        "<xacro:tool> is a xacro macro",
    );
}

#[test]
fn broken_xml_has_its_line() {
    assert_change_refused("</visual>", "</visaul>", Syntax, "expected 'visual' tag");
    assert_change_refused("<visual>", "<!-- <visual>", Syntax, "never closed");
    assert_refused(
        Urdf::parse(&ARM[..ARM.find("<link").unwrap()], "arm.urdf"),
        Syntax,
        6,
        "ends before </robot>",
    );
    assert_refused(Urdf::parse("\n<mujoco/>", "arm.urdf"), Syntax, 2, "not `mujoco`");
    assert_refused(Urdf::parse("", "arm.urdf"), Syntax, 1, "no <robot>");
}

#[test]
fn what_would_grow_without_bound_is_refused() {
    let with_entities = |entities: String, uses: String| {
        Urdf::parse(&format!("<!DOCTYPE robot [{entities}]><robot name=\"{uses}\"/>"), "a.urdf")
    };
    let nested: String = (1..10)
        .map(|n| format!("<!ENTITY e{n} \"{}\">", format!("&e{};", n - 1).repeat(10)))
        .collect();
    assert_refused(
        with_entities(nested + "<!ENTITY e0 \"ha\">", "&e9;".into()),
        TooLarge,
        1,
        "entit",
    );
    let long = format!("<!ENTITY e \"{}\">", "a".repeat(100_000));
    assert_refused(with_entities(long, "&e;".repeat(100_000)), TooLarge, 1, "could expand");
    let links: String = (0..10_001).map(|n| format!("<link name=\"{n}\"/>")).collect();
    assert_refused(robot(&links), TooLarge, 1, "limit of 10000");
    assert_refused(robot(&"<a/>".repeat(1_000_000)), TooLarge, 1, "XML nodes");
    let attributes: String = (0..2000).map(|n| format!(" a{n}=\"\"")).collect();
    assert_refused(robot(&format!("<link{attributes}/>")), TooLarge, 1, "1000 attributes");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_robot_is_built_or_refused_with_a_line(
        start in 0..ARM.len() - 8,
        length in 0_usize..8,
        patch in r#"[-0-9<>/"&:!?eé \n]{0,3}"#,
    ) {
        let text = format!("{}{patch}{}", &ARM[..start], &ARM[start + length..]);
        if let Err(error) = Urdf::parse(&text, "arm.urdf").and_then(|urdf| urdf.hold(true).build()) {
            let line = error.place().split(':').nth(1).and_then(|line| line.parse().ok());
            prop_assert!((1..=text.lines().count() + 1).contains(&line.unwrap_or(0)), "{error}");
        }
    }
}
