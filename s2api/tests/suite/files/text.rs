//! Files as editors and other systems save them.

use super::{ARM, assert_refused, in_crate, part, saved_forms, scene, warnings, write};
use s2api::ErrorKind;
use s2api::scene::Scene;
use s2api::urdf::Urdf;

const SCENE: &str =
    "\n// Ünïcode\n(version: 1,\nobjects: [(name: \"Кран 🏗\", shape: Cube(1), mass: 2.5)])\n";

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|letter| letter as u8).collect()
}

#[test]
fn encodings_and_line_ends_change_neither_names_nor_lines() -> s2api::Result<()> {
    for bytes in saved_forms(SCENE) {
        let universe = Scene::load(write("my scenes/сцена.ron", bytes))?.build()?;
        assert_eq!(part(&universe, "Кран 🏗", "root").mass(), 2.5);
    }
    for bytes in saved_forms(&SCENE.replace("2.5", "-1")) {
        assert_refused(
            Scene::load(write("my scenes/broken.ron", bytes)),
            ErrorKind::BadNumber,
            4,
            "mass",
        );
    }
    for bytes in saved_forms(&ARM.replace("boom", "吊臂")) {
        let universe = Urdf::load(write("my robots/arm.urdf", bytes))?.build()?;
        assert_eq!(part(&universe, "arm", "吊臂").mass(), 0.75);
    }
    Ok(())
}

#[test]
fn spacing_comments_and_the_spelling_of_numbers_change_nothing() -> s2api::Result<()> {
    let hash = |mut universe: s2api::Universe| universe.step_n(3).map(|()| universe.state_hash());
    let clean = "(version: 1, objects: [(shape: Cube(0.5), mass: 20, repeat: (count: 10, step: (1, 0, 0)))])";
    for text in [
        clean.replace(' ', ""),
        clean.replace(' ', "\t\u{a0} /* a */ // b\n\n").replace(':', " :"),
        clean.replace("10", "1e1").replace("20", "2.0E+1").replace("0.5", "5e-1"),
        clean.replace("10", "+10.00").replace(": 1,", ": 1.0,").replace("0.5", ".5"),
    ] {
        assert_eq!(hash(scene(&text)?)?, hash(scene(clean)?)?, "{text}");
    }
    assert_refused(scene(&clean.replace("10", "10.5")), ErrorKind::BadNumber, 1, "whole number");

    let robot = |text: &str| hash(Urdf::parse(text, "arm.urdf")?.build()?);
    for text in [
        ARM.replace(">\n", "><!-- a -->\n\n").replace('"', "'").replace('=', " = "),
        ARM.replace("0 0 0.3", " 0.0\t-0\n3E-1 ").replace("4.5", "+45e-1"),
    ] {
        assert_eq!(robot(&text)?, robot(ARM)?, "{text}");
    }
    Ok(())
}

#[test]
fn a_declared_encoding_is_followed_and_a_guess_is_reported() -> s2api::Result<()> {
    let text = ARM.replace("boom", "flèche");
    let declared = |encoding| text.replace("UTF-8", encoding);
    for (bytes, name, warning) in [
        (latin_1(&declared("ISO-8859-1")), "flèche", None),
        (latin_1(&declared("windows-1251")), "flиche", None),
        (declared("utf-16").into_bytes(), "flèche", None),
        (latin_1(&text), "flèche", Some(31)),
    ] {
        let urdf = Urdf::load(write("declared.urdf", bytes))?;
        assert_eq!(urdf.warnings().first().map(|warning| warning.line()), warning);
        assert_eq!(part(&urdf.build()?, "arm", name).mass(), 0.75);
    }
    assert_refused(
        Urdf::load(write("declared.urdf", declared("klingon"))),
        ErrorKind::Syntax,
        1,
        "klingon",
    );
    Ok(())
}

#[test]
fn xml_that_ros_accepts_is_accepted_and_keeps_its_lines() -> s2api::Result<()> {
    let text = format!("\n<!-- a -- b -->\n{ARM}")
        .replace("<robot ", "<!DOCTYPE robot [<!ENTITY heavy \"4.5\">]><robot xmlns=\"urn:urdf\" ")
        .replace("\"4.5\"/>", "\"&heavy;\"/>")
        .replace(
            "</robot>",
            "<gazebo><sensor:camera a:b=\"c\"/><![CDATA[<!--]]></gazebo><other:link/></robot>",
        );
    let urdf = Urdf::parse(&text, "arm.urdf")?;
    assert_eq!((warnings(&urdf), part(&urdf.build()?, "arm", "base").mass()), (String::new(), 4.5));
    assert_refused(
        Urdf::parse(&text.replace("1.25", "x"), "arm.urdf"),
        ErrorKind::BadNumber,
        25,
        "turret",
    );
    Ok(())
}

#[test]
fn what_is_not_an_ordinary_text_file_is_refused() {
    let mut cases = vec![
        (in_crate("tests"), ErrorKind::Io, "a directory"),
        (in_crate("no such file"), ErrorKind::Io, "no such file: "),
        (write("huge", vec![b' '; (16 << 20) + 1]), ErrorKind::TooLarge, "16 MiB"),
        (write("binary", b"\x7fELF\x02\x01\0\0\x03"), ErrorKind::Syntax, "not a text file"),
    ];
    if cfg!(unix) {
        cases.push(("/dev/zero".into(), ErrorKind::Io, "not an ordinary file"));
    }
    for (path, kind, words) in cases {
        for error in [Scene::load(&path).unwrap_err(), Urdf::load(&path).unwrap_err()] {
            assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
        }
    }
}
