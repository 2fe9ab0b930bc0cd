//! Drops real robots, limp, through the `s2` command.

use crate::command::{json, state};
use crate::{folder::Folder, pages::scene_of};
use s2api::Pose;
use s2api::glam::{DQuat, DVec3};
use s2api::urdf::Urdf;
use std::collections::HashMap;

fn drop_robot(name: &str) {
    let folder = Folder::new();
    let source =
        format!("{}/../../shared/reference/robots/{name}.urdf", env!("CARGO_MANIFEST_DIR"));
    std::fs::copy(&source, folder.path("robot.urdf")).unwrap();
    json(&folder, "run robot.urdf --every 30 --csv out.csv --html out.html");

    let csv = folder.read("out.csv");
    let last_time = csv.lines().last().unwrap().split(',').next();
    let last_rows = csv.lines().filter(|row| row.split(',').next() == last_time);
    let mut poses = HashMap::new();
    for row in last_rows {
        let state = state(row);
        let [position, velocity] = [0, 7].map(|first| DVec3::from_slice(&state[first..]));
        assert!(velocity.length() < 0.02, "still moving: {row}");
        assert!(position.length() < 3.0 && position.z < 0.8, "not on the ground: {row}");
        let pose = Pose::new(position, DQuat::from_slice(&state[3..]));
        poses.insert(row.split(',').nth(2).unwrap(), pose);
    }

    let universe = Urdf::load(&source).unwrap().build().unwrap();
    for joint in universe.objects().flat_map(|object| object.joints()) {
        let [on_parent, on_child] = joint.parts().map(|part| {
            let part = part.unwrap();
            let local = part.pose().inverse_transform_point(joint.frames()[0].position);
            poses[part.name()].transform_point(local)
        });
        let gap = on_parent.distance(on_child);
        // Joints are soft, and give by some millimetres where a light link carries a heavy one.
        assert!(gap < 0.005, "{} has opened by {gap} m", joint.name());
    }

    let scene = scene_of(&folder.read("out.html"));
    assert_eq!(scene["times"].as_array().unwrap().len(), 11);
    assert_eq!(scene["tracks"].as_array().unwrap().len(), csv.lines().count() / 11);
}

#[test]
#[ignore = "reads ../shared"]
fn go2_comes_to_rest_in_one_piece() {
    drop_robot("go2");
}

#[test]
#[ignore = "reads ../shared"]
fn anymal_c_comes_to_rest_in_one_piece() {
    drop_robot("anymal_c");
}

#[test]
#[ignore = "reads ../shared"]
fn h1_comes_to_rest_in_one_piece() {
    drop_robot("h1");
}
