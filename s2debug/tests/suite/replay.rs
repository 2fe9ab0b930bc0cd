//! What the recorder puts in a page. The tests in `page/test` decode and draw it.

use crate::pages::{html, json_of, piece, scene_of};
use s2api::prelude::*;
use s2debug::Replay;
use serde_json::{Value, json};

/// The first frame of each item of a list, and the frame in which it has gone.
fn lives(replay: &Replay, list: &str) -> Value {
    let scene = scene_of(&html(replay));
    scene[list]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| json!([item["from"], item["until"]]))
        .collect()
}

#[test]
fn names_cannot_leave_their_script_element() {
    let name = "</script><!-- replay --><b>x";
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::cube(1.0)).name(name)).unwrap();
    let mut replay = Replay::new(name);
    replay.record(&universe).unwrap();
    let html = html(&replay);
    assert!(!html.contains("<b>") && !html.contains("://"));
    let scene = scene_of(&html);
    assert_eq!([&json_of(&html, "contents")["title"], &scene["objects"][0]["name"]], [name; 2]);
}

#[test]
fn shapes_live_from_their_first_frame_until_they_change_or_go() -> s2api::Result<()> {
    let (mut universe, mut replay) = (Universe::new(), Replay::new(""));
    let first = universe.add(Object::dynamic(Shape::cube(1.0)))?;
    replay.record(&universe).unwrap();
    let second = universe.add(Object::dynamic(Shape::cube(1.0)))?;
    replay.record(&universe).unwrap();
    universe.remove(first)?;
    replay.record(&universe).unwrap();
    let part = universe.get(second)?.root().handle();
    universe.get_mut(part)?.add_shape(Shape::sphere(1.0))?;
    replay.record(&universe).unwrap();
    assert_eq!(lives(&replay, "shapes"), json!([[0, 2], [1, 3], [3, null], [3, null]]));
    assert_eq!(scene_of(&html(&replay))["geometries"].as_array().unwrap().len(), 2);
    Ok(())
}

#[test]
fn a_disabled_object_is_hidden_with_its_bones_until_it_returns() -> s2api::Result<()> {
    let (mut universe, mut replay) = (Universe::new(), Replay::new(""));
    let hinge = Joint::hinge("upper", DVec3::X, DVec3::Z);
    let arm = Object::new("upper", Shape::sphere(0.1)).part("lower", Shape::sphere(0.1), hinge);
    let arm = universe.add(arm)?;
    for is_enabled in [true, false, true] {
        universe.get_mut(arm)?.set_enabled(is_enabled)?;
        replay.record(&universe).unwrap();
    }
    for list in ["shapes", "bones"] {
        assert_eq!(lives(&replay, list), json!([[0, 1], [0, 1], [2, null], [2, null]]));
    }
    Ok(())
}

#[test]
fn a_curve_is_drawn_along_its_length_and_a_surface_while_it_is_there() -> s2api::Result<()> {
    let (mut universe, mut replay) = (Universe::new(), Replay::new(""));
    let ring =
        (0..32).map(|at| DQuat::from_rotation_y(f64::from(at) * std::f64::consts::PI / 16.0));
    let ring = Curve::closed_spline(ring.map(|turn| turn * DVec3::Z * 20.0))?;
    universe.add(Connector::curve(World, &ring))?;
    let dome = universe.add(Connector::surface(World, Shape::sphere(2.0)))?;
    let ball = universe.add(Object::dynamic(Shape::sphere(1.0)))?;
    // The ball's own shape shows this one.
    universe.add(Connector::surface(ball, Shape::sphere(1.0)))?;
    replay.record(&universe).unwrap();
    universe.get_mut(dome)?.set_local_pose([1.0, 0.0, 0.0])?;
    replay.record(&universe).unwrap();
    universe.remove(dome)?;
    replay.record(&universe).unwrap();
    assert_eq!(lives(&replay, "shapes"), json!([[0, null], [0, 1], [1, 2]]));

    let (scene, mut length) = (scene_of(&html(&replay)), 0.0);
    for bone in scene["bones"].as_array().unwrap() {
        let point =
            |end: usize| serde_json::from_value(bone["ends"][end]["point"].clone()).unwrap();
        let [a, b] = [0, 1].map(point).map(DVec3::from_array);
        assert!((a.midpoint(b).length() - 20.0).abs() < bone["radius"].as_f64().unwrap());
        length += a.distance(b);
    }
    assert!((length / ring.length() - 1.0).abs() < 1e-3, "{length}");
    Ok(())
}

#[test]
fn the_camera_follows_the_part_that_carries_an_observer() -> s2api::Result<()> {
    let (mut universe, mut replay) = (Universe::new(), Replay::new(""));
    let cubes = universe
        .add_all([0.0, 2.0].map(|x| Object::dynamic(Shape::cube(1.0)).at([x, 0.0, 0.0])))?;
    for (anchor, followed) in
        [(s2api::Anchor::from(World), json!(null)), (cubes[1].into(), json!(1))]
    {
        let eye = universe.add(Connector::point(anchor, DVec3::ZERO))?;
        universe.add_observer(eye)?;
        replay.record(&universe).unwrap();
        assert_eq!(scene_of(&html(&replay))["followed"], followed);
    }
    Ok(())
}

/// The bytes that the poses of each part add to the page in each frame.
fn bytes_per_pose(describe: impl Fn(f64) -> Object) -> f64 {
    const PARTS: u32 = 100;
    const FRAMES: u32 = 100;
    let (mut universe, mut replay) = (Universe::new(), Replay::new(""));
    replay.set_details(&[]);
    universe.add(Object::fixed(Shape::half_space(DVec3::Y))).unwrap();
    universe.add_all((0..PARTS).map(|index| describe(index.into()))).unwrap();
    replay.record(&universe).unwrap();
    let before = html(&replay).len();
    for _ in 0..FRAMES {
        universe.step().unwrap();
        replay.record(&universe).unwrap();
    }
    (html(&replay).len() - before) as f64 / f64::from(PARTS * FRAMES)
}

#[test]
fn what_stands_still_takes_no_room() {
    let bytes = bytes_per_pose(|index| Object::fixed(Shape::cube(0.8)).at([index, 1.0, 0.0]));
    assert!(bytes < 0.25, "{bytes}");
}

#[test]
fn tumbling_boxes_take_under_twelve_bytes_a_pose() {
    // At that rate, 500 steps of 4,608 bodies come to 28 MB.
    let bytes = bytes_per_pose(|index| {
        let cube = Object::dynamic(Shape::cube(0.8)).at([1e6 + 2.0 * index, 2.0, 0.0]);
        cube.velocity([0.0, 0.0, 4.0]).angular_velocity([5.0, 3.0, 0.1 * index])
    });
    assert!(bytes < 12.0, "{bytes}");
}

#[test]
fn the_parts_of_a_lump_take_no_room_of_their_own() {
    let tumbler = |index: f64, parts: u32| {
        let lump = (0..parts).fold(Object::new("hub", Shape::cube(1.0)), |lump, part| {
            let joint = Joint::hinge("hub", [0.5, 0.1 * f64::from(part), 0.0], DVec3::X);
            lump.part(format!("rim {part}"), Shape::cube(0.5), joint)
        });
        let lump = lump.model(Model::Rigid).at([4.0 * index, 50.0, 0.0]);
        lump.angular_velocity([5.0, 3.0, 0.1 * index])
    };
    let [alone, with_four] = [0, 4].map(|parts| bytes_per_pose(|index| tumbler(index, parts)));
    assert!(with_four < 2.0 * alone, "{with_four} against {alone}");
}

#[test]
fn details_are_thinned_to_fit_and_poses_never() -> s2api::Result<()> {
    let mut universe = Universe::new();
    let spinner = |index| {
        let brick = Object::dynamic(Shape::cuboid([0.2, 0.4, 0.8])).at([index, 0.0, 0.0]);
        brick.angular_velocity([5.0, 3.0 + index, 1.0])
    };
    universe.add_all((0..40).map(f64::from).map(spinner))?;
    let mut replays = [Replay::new(""), Replay::new("")];
    replays[1].set_detail_bytes(8000);
    for _ in 0..100 {
        universe.step()?;
        replays.iter_mut().for_each(|replay| replay.record(&universe).unwrap());
    }
    let [whole, thin] = replays.each_ref().map(html);
    assert!(["scene-0", "motion-0"].iter().all(|id| piece(&whole, id) == piece(&thin, id)));
    let strides = |id| [&whole, &thin].map(|html| piece(html, id).unwrap()[0]);
    assert!(matches!([strides("velocities-0"), strides("totals-0")], [[1, 8..=32], [1, 1]]));
    replays[1].set_detail_bytes(0);
    assert!(thin.len() - html(&replays[1]).len() <= 8000);
    Ok(())
}
