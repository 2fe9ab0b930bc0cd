//! `s2 run --record`, `s2 view` and `s2 diff`.

use crate::command::expect;
use crate::folder::Folder;
use crate::pages::{json_of, piece, scene_of};
use serde_json::{Value, json};
use std::fs;

/// With `a.s2rec`, of 20 steps.
fn folder() -> Folder {
    let folder = Folder::new();
    for (name, speed) in [("a.ron", 1.0), ("b.ron", 1.001)] {
        let ball = format!(r#"(name: "ball", shape: Sphere(0.5), velocity: (0, 0, {speed}))"#);
        folder.write(name, &format!("(version: 1, objects: [{ball}])"));
    }
    expect(0, &folder, "run a.ron --steps 20 --record a.s2rec --html direct.html");
    folder
}

#[test]
fn a_recording_becomes_the_page_that_the_run_would_have_written() {
    let folder = folder();
    assert_eq!(expect(0, &folder, "view a.s2rec --html a.html"), Default::default());
    let page = folder.read("a.html");
    assert!(page == folder.read("direct.html"));
    assert!(["blocks-0", "velocities-0"].iter().all(|id| piece(&page, id).is_some()));

    expect(0, &folder, "view a.s2rec --html part.html --from 0.1 --to 0.15 --detail-mb 0");
    assert_eq!(scene_of(&folder.read("part.html"))["steps"], json!([6, 7, 8, 9]));
    assert_eq!(piece(&folder.read("part.html"), "velocities-0"), None);

    expect(0, &folder, "run a.ron --steps 20 --every 10 --details none --record few.s2rec");
    expect(0, &folder, "view few.s2rec --html few.html");
    let page = folder.read("few.html");
    assert_eq!(scene_of(&page)["steps"], json!([0, 10, 20]));
    assert!(["blocks-0", "velocities-0"].iter().all(|id| piece(&page, id).is_none()));
}

#[test]
fn diff_exits_with_1_and_names_the_step_the_object_and_the_quantity() {
    let folder = folder();
    expect(0, &folder, "run a.ron --steps 20 --threads 1 --record again.s2rec");
    assert_eq!(expect(0, &folder, "diff a.s2rec again.s2rec").0, "No difference in 21 frames\n");

    expect(0, &folder, "run b.ron --steps 20 --record b.s2rec");
    let (stdout, _) = expect(1, &folder, "diff a.s2rec b.s2rec");
    assert!(
        ["step 0", "`ball`", "velocity.z is 1.0 in the first and 1.001"]
            .iter()
            .all(|it| stdout.contains(it))
    );
    expect(0, &folder, "diff a.s2rec b.s2rec --tolerance 0.002");

    // Without velocities, it shows once the ball has strayed by the tolerance: after 0.11 s.
    expect(0, &folder, "run b.ron --steps 20 --details energy,joints --record b.s2rec");
    let found: Value =
        expect(1, &folder, "diff a.s2rec b.s2rec --tolerance 1.1e-4 --json").0.parse().unwrap();
    assert_eq!(
        json!([found["step"], found["object"], found["quantity"]]),
        json!([7, "ball", "position.z"])
    );
}

#[test]
fn a_recording_that_is_cut_short_opens_and_says_so() {
    let folder = folder();
    let bytes = fs::read(folder.path("a.s2rec")).unwrap();
    fs::write(folder.path("cut.s2rec"), &bytes[..bytes.len() - 30]).unwrap();
    let (_, stderr) = expect(0, &folder, "view cut.s2rec --html cut.html");
    assert_eq!(stderr, "warning: cut.s2rec is cut short after 20 whole frames\n");
    let notice = &json_of(&folder.read("cut.html"), "contents")["notice"];
    assert_eq!(notice, "The recording is cut short after 20 whole frames.");
    assert_eq!(expect(1, &folder, "diff a.s2rec cut.s2rec").1, stderr);
}

#[test]
fn bad_calls_are_named_and_change_nothing() {
    let folder = folder();
    let whole = fs::read(folder.path("a.s2rec")).unwrap();
    let mut damaged = whole.clone();
    damaged[whole.len() - 30] ^= 1;
    fs::write(folder.path("damaged.s2rec"), damaged).unwrap();
    folder.write("kept.html", "old");
    for (arguments, culprit) in [
        ("view missing.s2rec --html kept.html", "missing.s2rec"),
        ("view a.ron --html kept.html", "a.ron is not a recording"),
        ("view damaged.s2rec --html kept.html", "after 20 whole frames"),
        ("view a.s2rec --html kept.html --from 9", "ends at 0.333333 s"),
        ("view a.s2rec --html kept.html --universe moon", "--universe"),
        ("view a.s2rec --html a.s2rec", "both"),
        ("diff a.s2rec damaged.s2rec", "damaged.s2rec is damaged"),
        ("diff a.s2rec a.s2rec --tolerance -1", "--tolerance"),
        ("run a.s2rec", "s2 view"),
        ("run a.ron --record a.ron", "the input"),
        ("run a.ron --record a.s2rec --save nowhere/end.s2snap", "nowhere"),
        ("run a.ron --record a.s2rec --details colours", "contacts"),
    ] {
        let (stdout, stderr) = expect(2, &folder, arguments);
        assert!(stdout.is_empty() && stderr.contains(culprit), "{arguments}: {stderr}");
        assert_eq!((folder.read("kept.html").as_str(), folder.file_count()), ("old", 6));
        assert!(fs::read(folder.path("a.s2rec")).unwrap() == whole);
    }

    let (_, stderr) = expect(2, &folder, "view damaged.s2rec --html sound.html");
    assert!(stderr.contains("--to 0.316667 makes"), "{stderr}");
    expect(0, &folder, "view damaged.s2rec --html sound.html --to 0.316667");
    assert_eq!(scene_of(&folder.read("sound.html"))["steps"][19], 19);
}

#[test]
fn every_time_belongs_to_one_block_of_the_graph_on_whatever_thread_it_ran() {
    let folder = Folder::new();
    let scene = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/scenes/playground.ron");
    fs::copy(scene, folder.path("scene.ron")).unwrap();
    expect(0, &folder, "run scene.ron --steps 3 --threads 2 --html out.html");
    let (scene, mut open) = (scene_of(&folder.read("out.html")), Vec::new());
    let paths: Vec<_> = (scene["graphs"][0][1]["blocks"].as_array().unwrap().iter())
        .map(|block| {
            open.truncate(block["depth"].as_u64().unwrap() as usize);
            open.push(block["name"].as_str().unwrap());
            open.join("/")
        })
        .collect();
    let timed: Vec<_> =
        scene["blocks"].as_array().unwrap().iter().map(|it| it[0].as_str().unwrap()).collect();
    assert!(timed.contains(&"solve/substeps/push"), "{timed:?}");
    for path in timed {
        assert_eq!(paths.iter().filter(|&it| it == path).count(), 1, "{path}");
    }
}
