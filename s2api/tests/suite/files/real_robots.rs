//! Published robots, against answers from Pinocchio.

use super::{in_crate, warnings};
use s2api::prelude::*;
use s2api::urdf::{Base, Urdf};
use serde_json::Value;

const ROBOTS: [&str; 7] = ["anymal_c", "g1_d", "go2", "h1", "panda", "ur3e", "ur3e_rotated"];

/// The answers have every joint move on its own.
fn load(name: &str) -> (Urdf, Value) {
    let path = |extension| in_crate(&format!("../../shared/reference/robots/{name}.{extension}"));
    let answers = serde_json::from_slice(&std::fs::read(path("json")).unwrap()).unwrap();
    let text = std::fs::read_to_string(path("urdf")).unwrap().replace("<mimic", "<left_out");
    (Urdf::parse(&text, path("urdf")).unwrap(), answers)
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

#[track_caller]
fn assert_pose(robot: &str, state: &Value, link: &str, found: Pose) {
    let pose: [f64; 7] = serde_json::from_value(state["link_poses"][link].clone()).unwrap();
    let shift = found.position.distance(DVec3::from_slice(&pose));
    let turn = (found.rotation * DQuat::from_slice(&pose[3..]).inverse()).xyz().length();
    assert!(shift < 1e-9 && turn < 1e-9, "{robot}: {link}");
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
                assert_pose(name, state, part.name(), part.pose());
            }
        }
    }
    Ok(())
}

/// Within 10⁻⁹ of the largest entry.
#[track_caller]
fn assert_matches(what: &str, found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len(), "{what}");
    let largest = expected.iter().fold(0.0, |most, it| it.abs().max(most));
    let error = found.iter().zip(expected).map(|(a, b)| (a - b).abs()).sum::<f64>() / largest;
    assert!(error < 1e-9, "{what}: {error}");
}

#[test]
#[ignore = "reads ../shared"]
fn kinematics_and_dynamics_match_in_every_model() -> s2api::Result<()> {
    for (name, &model) in
        ROBOTS.into_iter().flat_map(|name| Model::ALL.iter().map(move |model| (name, model)))
    {
        let (urdf, answers) = load(name);
        let mut universe = urdf.base(Base::Fixed).build()?;
        let robot = universe.objects().next().unwrap().handle();
        universe.switch(robot, model)?;
        let joints: Vec<_> = universe.get(robot)?.dofs()?.iter().map(|dof| dof.name()).collect();
        let by_joint = |values: &Value| -> Vec<f64> {
            joints.iter().map(|joint| values[joint].as_f64().unwrap()).collect()
        };
        let in_file = answers["joints"].as_array().unwrap();
        let column = |joint: &String| in_file.iter().position(|it| it == joint).unwrap();

        for state in answers["states"].as_array().unwrap() {
            universe.get_mut(robot)?.set_coordinates(&by_joint(&state["q"]))?;
            let mut mechanism = universe.get(robot)?.mechanism()?;
            mechanism.set_speeds(&by_joint(&state["v"]))?;

            let mut found = vec![0.0; joints.len()];
            mechanism.forward_dynamics(&by_joint(&state["tau"]), &mut found)?;
            assert_matches(
                &format!("{name} forward"),
                &found,
                &by_joint(&state["forward_dynamics"]),
            );
            mechanism.inverse_dynamics(&by_joint(&state["a"]), &mut found)?;
            assert_matches(
                &format!("{name} inverse"),
                &found,
                &by_joint(&state["inverse_dynamics"]),
            );

            let mut matrix = vec![0.0; joints.len().pow(2)];
            mechanism.mass_matrix(&mut matrix)?;
            let entry = |row, joint| state["mass_matrix"][row][column(joint)].as_f64().unwrap();
            let expected =
                joints.iter().flat_map(|row| joints.iter().map(move |it| entry(row, it)));
            assert_matches(&format!("{name} matrix"), &matrix, &expected.collect::<Vec<_>>());

            for part in universe.get(robot)?.parts() {
                assert_pose(name, state, part.name(), part.pose());
                assert_pose(name, state, part.name(), mechanism.pose(part.handle())?);
            }
        }
    }
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn the_poses_of_tools_hands_and_feet_are_reached() -> s2api::Result<()> {
    for name in ROBOTS {
        let universe = load(name).0.base(Base::Fixed).build()?;
        let robot = universe.objects().next().unwrap();
        let parents: Vec<_> = robot.joints().map(|it| it.parts()[0].unwrap().handle()).collect();
        let tips = robot.parts().map(|part| part.handle()).filter(|it| !parents.contains(it));
        let tips: Vec<_> = tips.collect();
        let limits = robot.joints().flat_map(|joint| joint.coordinates());
        let limits: Vec<_> = limits.map(|it| it.settings.limits.unwrap_or([-3.0, 3.0])).collect();
        let mut random = crate::mechanism::Random::new(1);
        for case in 0..100 {
            let mut posed = robot.mechanism()?;
            let within = limits
                .iter()
                .map(|&[low, high]| low.midpoint(high) + (high - low) * 0.5 * random.number());
            posed.set_coordinates(&within.collect::<Vec<_>>())?;
            let tip = tips[case % tips.len()];
            let reach = robot.mechanism()?.reach(&[s2api::Target::pose(tip, posed.pose(tip)?)])?;
            assert!(reach.is_reached(), "{name}, case {case}: {reach:?}");
        }
    }
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn dropped_robots_come_to_rest_in_one_piece() -> s2api::Result<()> {
    let ways =
        [Model::Reduced, Model::Maximal].map(|model| [(model, false), (model, true)]).concat();
    for (name, &(model, hold)) in ["go2", "anymal_c", "h1"]
        .into_iter()
        .flat_map(|name| ways.iter().map(move |way| (name, way)))
    {
        let mut universe = load(name).0.hold(hold).build()?;
        let robot = universe.objects().next().unwrap().handle();
        universe.switch(robot, model)?;
        universe.step_n(600)?;
        let robot = universe.objects().next().unwrap();
        let gap = robot
            .joints()
            .map(|joint| joint.frames()[0].position.distance(joint.frames()[1].position))
            .fold(0.0, f64::max);
        let speed = robot.parts().map(|part| part.velocity().length()).fold(0.0, f64::max);
        let height = robot.center_of_mass().z;
        assert!(
            gap < if model == Model::Reduced { 1e-12 } else { 0.005 }
                && speed < 0.05
                && height > 0.0,
            "{name}, {model}, held {hold}: gap {gap} m, {speed} m/s, {height} m up"
        );
    }
    Ok(())
}

/// Its servos give at most 0.01 rad under the robot's whole weight, on legs under 1 m long.
#[test]
#[ignore = "reads ../shared"]
fn a_held_quadruped_stands_on_the_ground_in_reduced_coordinates() -> s2api::Result<()> {
    for name in ["go2", "anymal_c"] {
        let mut universe = load(name).0.hold(true).build()?;
        let start = universe.objects().next().unwrap().center_of_mass();
        universe.allow_sleep(false);
        universe.step_n(300)?;
        let robot = universe.objects().next().unwrap();
        let (sag, load) = (start.z - 0.01 - robot.center_of_mass().z, robot.contact_force().z);
        assert_eq!(robot.model(), Model::Reduced);
        assert!(sag.abs() < 0.02 && (robot.rotation() * DVec3::Z).z > 0.99, "{name} sags {sag} m");
        assert!((load / (robot.mass() * 9.81) - 1.0).abs() < 0.01, "{name} weighs {load} N");
    }
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn free_swings_match_with_rk4() -> s2api::Result<()> {
    let system = System::new().integrator(s2api::Integrator::Rk4).precision(Precision::F64);
    let mut misses = Vec::new();
    for (name, model) in
        ROBOTS.into_iter().flat_map(|name| [(name, Model::Reduced), (name, Model::Maximal)])
    {
        let (urdf, answers) = load(name);
        let (swing, mut universe) =
            (&answers["free_swing"], Universe::with_system(system.clone().time_step(0.001))?);
        universe.set_gravity([0.0, 0.0, -9.81])?;
        universe.allow_sleep(false);
        let robot = universe.add(urdf.base(Base::Fixed).object()?.model(model))?;
        let joints: Vec<_> = universe.get(robot)?.dofs()?.iter().map(|dof| dof.name()).collect();
        for joint in &joints {
            let mut joint = universe.get_mut(universe.joint(robot, joint)?)?;
            let coordinate = joint.read().coordinates().next().unwrap().name;
            joint.set_coordinate(coordinate, Coordinate::new())?;
        }
        let row = |of: &str, at: usize| -> Vec<f64> {
            joints.iter().map(|joint| swing[of][joint][at].as_f64().unwrap()).collect()
        };
        universe.get_mut(robot)?.set_coordinates(&row("q", 0))?;
        universe.get_mut(robot)?.set_speeds(&row("v", 0))?;
        let mut worst = 0.0_f64;
        for (at, growth) in swing["error_growth"].as_array().unwrap().iter().enumerate().skip(1) {
            universe.step_n(100)?;
            assert!((universe.time() - swing["t"][at].as_f64().unwrap()).abs() < 1e-9);
            for (found, expected) in universe.get(robot)?.coordinates()?.iter().zip(row("q", at)) {
                worst = worst.max((found - expected).abs() / growth.as_f64().unwrap());
            }
        }
        println!("{name}, {model}: {worst:.1e} of the growth");
        misses.extend((worst > 1e-6).then_some((name, model, worst)));
    }
    assert_eq!(misses, []);
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn the_fingers_of_a_gripper_open_together() -> s2api::Result<()> {
    let urdf = Urdf::load(in_crate("../../shared/reference/robots/panda.urdf"))?;
    let mut universe = urdf.base(Base::Fixed).hold(true).build()?;
    let robot = universe.objects().next().unwrap().handle();
    universe.set_control(universe.control(robot, "panda_finger_joint1")?, 0.03)?;
    universe.step_n(120)?;
    // A servo gives at most 1 mm under its load.
    assert!((universe.get(robot)?.coordinate("panda_finger_joint2")? - 0.03).abs() < 0.001);
    Ok(())
}
