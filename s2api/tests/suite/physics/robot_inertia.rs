//! What a robot's file says of its masses is what moves, at a game's step as at a robot's.

use super::fixture::*;
use s2api::urdf::Urdf;

/// A link that hangs from another on a joint of the same name.
fn link(name: &str, parent: &str, kind: &str, axis: &str, inertial: &str) -> String {
    let limit = if kind == "prismatic" { r#"<limit lower="-3" upper="3"/>"# } else { "" };
    let ends = format!(r#"<parent link="{parent}"/><child link="{name}"/>"#);
    format!(
        r#"<link name="{name}">{inertial}</link><joint name="{name}" type="{kind}">{ends}{axis}{limit}</joint>"#
    )
}

fn robot(links: &[String]) -> Result<Urdf> {
    let text = format!(r#"<robot name="rig"><link name="world"/>{}</robot>"#, links.concat());
    Urdf::parse(&text, "rig.urdf")
}

/// Expects a joint's rate after a second of unit effort, to 0.1%.
fn expect_inertia(urdf: &Urdf, joint: &str, effort: f64, inertia: f64) -> Result<()> {
    let positions = ("positions", System::new().scheme(Scheme::Positions));
    let methods = [&systems()[..], &[positions]].concat();
    let mut expect = Expect::default();
    for ((method, system), model) in each(methods, [Model::Maximal, Model::Reduced]) {
        expect.case(format!("{joint}, {method}, {model}"));
        let mut universe = weightless_with(system)?;
        let push = Control::effort([joint]).value(effort);
        let rig = universe.add(urdf.object()?.model(model).control("push", push))?;
        universe.run(1.0)?;
        expect.percent("the rate", universe.get(rig)?.speed(joint)?, effort / inertia, 0.1);
    }
    Ok(())
}

#[test]
fn links_without_mass_add_none_and_one_that_would_move_alone_is_named() -> Result<()> {
    let carriage =
        r#"<inertial><mass value="5"/><inertia ixx="0.1" iyy="0.1" izz="0.1"/></inertial>"#;
    let mut links = vec![
        link("bridge", "world", "prismatic", r#"<axis xyz="1 0 0"/>"#, ""),
        link("carriage", "bridge", "prismatic", r#"<axis xyz="0 1 0"/>"#, carriage),
    ];
    links.extend((0..10).map(|index| link(&format!("frame{index}"), "carriage", "fixed", "", "")));
    for joint in ["bridge", "carriage"] {
        expect_inertia(&robot(&links)?, joint, 10.0, 5.0)?;
    }
    links.push(link("vane", "carriage", "continuous", "", ""));
    let error = robot(&links).expect_err("nothing resists the vane");
    assert!(error.kind() == ErrorKind::NoMass && error.to_string().contains("`vane`"), "{error}");
    Ok(())
}

/// With no axis it turns about X, to which R = Rz·Ry·Rx takes the inertial Z. About a skew axis a,
/// the moment is aᵀ·I·a.
#[test]
fn an_inertia_is_turned_and_shifted_and_a_negative_one_is_refused() -> Result<()> {
    let rotor = |inertia: &str, axis| {
        let inertial = format!(r#"<inertial><mass value="3"/>{inertia}</inertial>"#);
        robot(&[link("rotor", "world", "continuous", axis, &inertial)])
    };
    let turned = r#"<origin xyz="0 0.1 0" rpy="1.5707963267949 0 1.5707963267949"/><inertia ixx="0.2" iyy="0.3" izz="0.4"/>"#;
    let skewed = r#"<inertia ixx="0.3" iyy="0.3" ixy="0.1" izz="0.4"/>"#;
    expect_inertia(&rotor(turned, "")?, "rotor", 1.0, 0.4 + 3.0 * 0.1 * 0.1)?;
    expect_inertia(&rotor(skewed, r#"<axis xyz="0.70710678 0.70710678 0"/>"#)?, "rotor", 1.0, 0.4)?;
    let error = rotor(&turned.replace("\"0.2\"", "\"-0.2\""), "").expect_err("ixx is negative");
    assert!(error.to_string().contains("link `rotor`"), "{error}");
    Ok(())
}
