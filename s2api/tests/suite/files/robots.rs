//! What URDF files mean.

use super::{ARM, INERTIAL, assert_refused, joint, part, robot, warnings};
use s2api::prelude::*;
use s2api::urdf::{Base, Urdf};

fn arm() -> Urdf {
    Urdf::parse(ARM, "arm.urdf").unwrap()
}

const MODELS: [Model; 2] = [Model::Reduced, Model::Maximal];

/// The speed of a joint after 1 s under `effort`, with no gravity.
fn speed_after_a_second(urdf: &Urdf, model: Model, name: &str, effort: f64) -> s2api::Result<f64> {
    let mut universe =
        Universe::with_system(System::new().time_step(0.001).precision(Precision::F64))?;
    universe.set_gravity(DVec3::ZERO)?;
    let robot = universe
        .add(urdf.object()?.model(model).control("push", Control::effort([name]).value(effort)))?;
    universe.step_n(1000)?;
    Ok(universe.get(universe.joint(robot, name)?)?.velocity())
}

#[test]
fn links_keep_their_names_and_joints_start_at_the_nearest_limit() -> s2api::Result<()> {
    let universe = arm().base(Base::Fixed).build()?;
    let object = universe.get(universe.object("arm")?)?;
    assert_eq!((universe.object_count(), object.dof(), arm().warnings()), (1, 3, &[][..]));
    let tool = DVec3::new(0.45 * 0.25_f64.cos(), 0.0, 0.35 + 0.45 * 0.25_f64.sin());
    assert!(part(&universe, "arm", "tool").position().abs_diff_eq(tool, 1e-12));
    let luff =
        universe.get(universe.joint(object.handle(), "luff")?)?.coordinate("angle")?.settings;
    assert_eq!(luff, Coordinate::new().limits(0.25, 1.5).damper(0.1).friction(0.05));
    Ok(())
}

#[test]
fn cylinders_lie_along_z_and_colours_pass_down_the_tree() -> s2api::Result<()> {
    let universe = arm().base(Base::Fixed).build()?;
    let turret = part(&universe, "arm", "turret").shapes().next().unwrap();
    let bounds = turret.bounds();
    assert!((bounds.max - bounds.min).abs_diff_eq([0.1, 0.1, 0.3].into(), 1e-6));
    assert_eq!(turret.color(), Some([255, 102, 0]));
    Ok(())
}

#[test]
fn a_free_robot_starts_just_above_the_ground() -> s2api::Result<()> {
    let universe = arm().build()?;
    assert_eq!((universe.gravity(), universe.object_count()), (-9.81 * DVec3::Z, 2));
    assert!((part(&universe, "arm", "base").position().z - 0.06).abs() < 1e-12);
    assert!((universe.get(universe.object("arm")?)?.mass() - 7.0).abs() < 1e-12);
    Ok(())
}

#[test]
fn a_root_named_world_is_fixed_unless_a_floating_joint_frees_it() -> s2api::Result<()> {
    for (kind, freedom) in [("continuous", 1), ("floating", 6)] {
        let links = format!(r#"<link name="world"/><link name="body">{INERTIAL}</link>"#);
        let universe = robot(&(links + &joint("j", kind, "world", "body", "")))?.build()?;
        assert_eq!(universe.get(universe.object("test")?)?.dof(), freedom);
    }
    Ok(())
}

#[test]
fn servos_hold_the_start_unless_their_effort_is_too_small() -> s2api::Result<()> {
    let droop = |text: &str, hold| -> s2api::Result<f64> {
        let urdf = Urdf::parse(text, "arm.urdf")?.base(Base::Fixed).hold(hold);
        let mut universe = urdf.start("luff", 1.0)?.build()?;
        universe.step_n(120)?;
        Ok(1.0 - universe.get(universe.joint(universe.object("arm")?, "luff")?)?.position())
    };
    assert!((0.0..0.01).contains(&droop(ARM, true)?));
    // Down to the lower limit.
    assert!((droop(ARM, false)? - 0.75).abs() < 0.02);
    assert!((droop(&ARM.replace("effort=\"30\"", "effort=\"1\""), true)? - 0.75).abs() < 0.02);
    Ok(())
}

#[test]
fn inertia_follows_its_frame_and_the_axis_defaults_to_x() -> s2api::Result<()> {
    let turned = r#"<origin xyz="0 0.1 0" rpy="1.5707963267949 0 1.5707963267949"/><inertia ixx="0.2" iyy="0.3" izz="0.4"/>"#;
    let skewed = r#"<inertia ixx="0.3" iyy="0.3" ixy="0.1" izz="0.4"/>"#;
    for (inertial, axis, moment) in
        [(turned, "", 0.4 + 3.0 * 0.01), (skewed, r#"<axis xyz="1 1 0"/>"#, 0.4)]
    {
        let links = format!(
            r#"<link name="world"/><link name="rotor"><inertial><mass value="3"/>{inertial}</inertial></link>"#
        );
        let urdf = robot(&(links + &joint("j", "continuous", "world", "rotor", axis)))?;
        for model in MODELS {
            let speed = speed_after_a_second(&urdf, model, "j", 1.0)?;
            assert!((speed * moment - 1.0).abs() < 1e-3, "{model}: {speed}");
        }
    }
    Ok(())
}

#[test]
fn links_without_mass_join_joints_or_name_frames_and_invent_none() -> s2api::Result<()> {
    let slide = |axis| format!(r#"<axis xyz="{axis}"/><limit lower="-3" upper="3"/>"#);
    let carriage =
        format!(r#"<link name="carriage">{}</link>"#, INERTIAL.replace("\"1\"", "\"5\""));
    let frames = (0..10).map(|n| format!("frame{n}"));
    let fixed = |name: String| {
        format!(r#"<link name="{name}"/>"#) + &joint(&name, "fixed", "carriage", &name, "")
    };
    let urdf = robot(
        &[
            format!(r#"<link name="world"/><link name="bridge"/>{carriage}"#),
            joint("x", "prismatic", "world", "bridge", &slide("1 0 0")),
            joint("y", "prismatic", "bridge", "carriage", &slide("0 1 0")),
            frames.clone().map(fixed).collect(),
        ]
        .concat(),
    )?;
    assert_eq!(warnings(&urdf), "");
    for (model, name) in MODELS.into_iter().flat_map(|model| [(model, "x"), (model, "y")]) {
        let speed = speed_after_a_second(&urdf, model, name, 10.0)?;
        assert!((speed - 2.0).abs() < 2e-3, "{model}, {name}: {speed}");
    }
    let universe = urdf.build()?;
    assert_eq!(universe.get(universe.object("test")?)?.mass(), 5.0);
    frames.for_each(|name| assert_eq!(part(&universe, "test", &name).mass(), 0.0));
    Ok(())
}

#[test]
fn a_robot_is_reduced_unless_a_point_mass_can_spin() -> s2api::Result<()> {
    for (place, model) in [("0 1 0", Model::Reduced), ("1 0 0", Model::Maximal)] {
        let bob = format!(
            r#"<inertial><origin xyz="{place}"/><mass value="1"/><inertia ixx="0" iyy="0" izz="0"/></inertial>"#
        );
        let links = format!(r#"<link name="world"/><link name="bob">{bob}</link>"#);
        let urdf = robot(&(links + &joint("j", "continuous", "world", "bob", "")))?;
        assert!(warnings(&urdf).contains("`bob` has no inertia"));
        assert_eq!(part(&urdf.build()?, "test", "bob").object().model(), model);
    }
    Ok(())
}

/// The follower moves −2 times as far, so 10 N meets 1 + 2² kg. The last follows it back.
#[test]
fn a_joint_that_mimics_another_starts_and_moves_with_it() -> s2api::Result<()> {
    let slider = |name: &str, mimic: &str| {
        let content = format!(r#"<limit lower="-9" upper="9"/>{mimic}"#);
        format!(r#"<link name="{name}">{INERTIAL}</link>"#)
            + &joint(name, "prismatic", "world", name, &content)
    };
    let pair = |first| {
        let follower = slider("b", r#"<mimic joint="a" multiplier="-2" offset="0.5"/>"#);
        format!("<link name=\"world\"/>{}{follower}", slider("a", first))
    };
    let urdf = robot(&pair(""))?;
    for model in MODELS {
        assert!((speed_after_a_second(&urdf, model, "a", 10.0)? - 2.0).abs() < 2e-3);
        assert!((speed_after_a_second(&urdf, model, "b", 10.0)? - 8.0).abs() < 8e-3);
    }
    assert_eq!(urdf.start("b", 1.0).unwrap_err().kind(), ErrorKind::Mismatch);

    let chain = robot(&(pair("") + &slider("c", r#"<mimic joint="b" offset="1"/>"#)))?;
    let universe = chain.start("a", 1.0)?.hold(true).build()?;
    let object = universe.get(universe.object("test")?)?;
    assert!((object.coordinate("b")? + 1.5).abs() + (object.coordinate("c")? + 0.5).abs() < 1e-12);
    assert_eq!((object.controls().count(), universe.mobility([object.handle()])?), (1, 1));
    assert_refused(robot(&pair(r#"<mimic joint="b"/>"#)), ErrorKind::Mismatch, 1, "in a circle");
    Ok(())
}

/// It falls g·t²/2, whatever the arm that it hangs from does.
#[test]
fn a_floating_joint_in_the_tree_lets_its_link_go() -> s2api::Result<()> {
    let urdf = robot(&[
        format!(r#"<link name="world"/><link name="arm">{INERTIAL}</link><link name="load">{INERTIAL}</link>"#),
        joint("slew", "continuous", "world", "arm", r#"<axis xyz="0 0 1"/>"#),
        joint("loose", "floating", "arm", "load", r#"<origin xyz="1 0 0"/>"#),
    ].concat())?;
    for model in MODELS {
        let mut universe = urdf.clone().hold(true).build()?;
        let robot = universe.object("test")?;
        universe.switch(robot, model)?;
        universe.set_control(universe.control(robot, "slew")?, 0.5)?;
        universe.step_n(60)?;
        let (place, fall) = (part(&universe, "test", "load").position(), 9.81 / 2.0);
        assert!(place.distance(DVec3::new(1.0, 0.0, -fall)) < 0.01 * fall, "{model}: {place}");
        assert_eq!(universe.get(robot)?.dof(), 7);
    }
    Ok(())
}

#[test]
fn what_is_doubtful_is_accepted_with_a_warning() -> s2api::Result<()> {
    for (from, to, words) in [
        ("izz=\"0.06\"", "izz=\"0.09\"", "urdf:10: no real body has the inertia of `base`"),
        ("<dynamics", "<mimic joint=\"slw\"/><dynamics", "joint `luff` moves on its own"),
        ("<dynamics", "<dynamcs", "`dynamcs` is ignored; did you mean `dynamics`?"),
        ("lower=\"0.25\" upper=\"1.5\"", "", "joint `luff`: both limits are 0"),
        ("continuous", "revolute", "joint `slew`: it has no <limit>"),
        ("sphere radius=\"0.05\"", "sphere radius=\"0\"", "link `hand`: this <sphere> is left out"),
        ("1 0.4 0 1", "orange", "the colour is ignored"),
    ] {
        let urdf = Urdf::parse(&ARM.replace(from, to), "arm.urdf")?;
        assert!(
            urdf.warnings().len() == 1 && warnings(&urdf).contains(words),
            "{}",
            warnings(&urdf)
        );
        urdf.build()?;
    }
    Ok(())
}

#[test]
fn bones_span_gaps_and_change_no_motion() -> s2api::Result<()> {
    let gappy = Urdf::parse(&ARM.replace("length=\"0.4\"", "length=\"0.1\""), "arm.urdf")?;
    let mut ends = Vec::new();
    for (bones, shapes) in [(true, 2), (false, 1)] {
        let mut universe = gappy.clone().bones(bones).build()?;
        assert_eq!(part(&universe, "arm", "boom").shapes().count(), shapes);
        assert_eq!(part(&universe, "arm", "turret").shapes().count(), 1);
        universe.step_n(60)?;
        ends.push(part(&universe, "arm", "tool").position());
    }
    assert!(ends[0].abs_diff_eq(ends[1], 1e-9));
    Ok(())
}

#[test]
fn a_long_chain_in_any_order_needs_no_stack() -> s2api::Result<()> {
    let links = (0..5000).map(|n| format!("<link name=\"{n}\">{INERTIAL}</link>"));
    let step = r#"<origin xyz="0 0 1"/>"#;
    let joints = (1..5000)
        .rev()
        .map(|n| joint(&n.to_string(), "fixed", &(n - 1).to_string(), &n.to_string(), step));
    let nest = "<gazebo>".repeat(100_000) + &"</gazebo>".repeat(100_000);
    let universe =
        robot(&joints.chain(links).chain([nest]).collect::<String>())?.base(Base::Fixed).build()?;
    assert!((part(&universe, "test", "4999").position().z - 4999.0).abs() < 1e-6);
    Ok(())
}
