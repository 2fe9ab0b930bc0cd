//! Published robots, against answers from Pinocchio.

use super::{in_crate, warnings};
use s2api::prelude::*;
use s2api::urdf::{Base, Urdf};
use serde_json::Value;

const ROBOTS: [&str; 7] = ["anymal_c", "g1_d", "go2", "h1", "panda", "ur3e", "ur3e_rotated"];

fn load(name: &str) -> (Urdf, Value) {
    let path = |extension| in_crate(&format!("../../shared/reference/robots/{name}.{extension}"));
    let answers = serde_json::from_slice(&std::fs::read(path("json")).unwrap()).unwrap();
    (Urdf::load(path("urdf")).unwrap(), answers)
}

#[test]
#[ignore = "reads ../shared"]
fn masses_freedoms_and_impossible_inertias_match() -> s2api::Result<()> {
    for name in ROBOTS {
        let (urdf, answers) = load(name);
        let universe = urdf.build()?;
        let robot = universe.objects().next().unwrap();
        assert!((robot.mass() - answers["total_mass"].as_f64().unwrap()).abs() < 1e-9, "{name}");
        assert_eq!(robot.dof(), 6 + answers["joints"].as_array().unwrap().len(), "{name}");
        let (warnings, impossible) =
            (warnings(&urdf), answers["unphysical_inertia"].as_array().unwrap());
        assert!(urdf.warnings().len() <= 2, "{warnings}");
        assert_eq!(warnings.contains("no real body"), !impossible.is_empty(), "{warnings}");
        assert!(
            impossible.iter().all(|link| warnings.contains(link.as_str().unwrap())),
            "{warnings}"
        );
    }
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn link_poses_match() -> s2api::Result<()> {
    for name in ROBOTS {
        let (urdf, answers) = load(name);
        for state in answers["states"].as_array().unwrap() {
            let mut posed = urdf.clone().base(Base::Fixed);
            for (joint, position) in state["q"].as_object().unwrap() {
                posed = posed.start(joint, position.as_f64().unwrap())?;
            }
            let universe = posed.build()?;
            for part in universe.objects().flat_map(|robot| robot.parts()) {
                let pose: [f64; 7] =
                    serde_json::from_value(state["link_poses"][part.name()].clone()).unwrap();
                let (position, rotation) =
                    (DVec3::from_slice(&pose), DQuat::from_slice(&pose[3..]));
                let turn = (part.rotation() * rotation.inverse()).xyz().length();
                assert!(
                    part.position().distance(position) < 1e-9 && turn < 1e-9,
                    "{name}: {}",
                    part.name()
                );
            }
        }
    }
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn dropped_robots_come_to_rest_in_one_piece() -> s2api::Result<()> {
    for (name, hold) in
        ["go2", "anymal_c", "h1"].into_iter().flat_map(|name| [(name, false), (name, true)])
    {
        let mut universe = load(name).0.hold(hold).build()?;
        universe.step_n(600)?;
        let robot = universe.objects().next().unwrap();
        let gap = robot
            .joints()
            .map(|joint| joint.frames()[0].position.distance(joint.frames()[1].position))
            .fold(0.0, f64::max);
        let speed = robot.parts().map(|part| part.velocity().length()).fold(0.0, f64::max);
        let height = robot.center_of_mass().z;
        assert!(
            gap < 0.005 && speed < 0.05 && height > 0.0,
            "{name}, held {hold}: gap {gap} m, {speed} m/s, {height} m up"
        );
    }
    Ok(())
}
