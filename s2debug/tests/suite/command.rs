//! Runs the `s2` binary.

use crate::{folder::Folder, pages::scene_of};
use serde_json::Value;
use std::process::{Command, Output, Stdio};

const BALL: &str = "(version: 1, objects: [(shape: Sphere(0.5))])";

const ARM: &str = r#"<robot name="arm">
  <link name="base">
    <inertial><mass value="2"/><inertia ixx="0.1" iyy="0.1" izz="0.1" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><geometry><box size="1 1 0.2"/></geometry></collision>
  </link>
  <link name="=hand">
    <inertial>
      <origin xyz="0.3 0 0"/><mass value="1"/>
      <inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="wrist" type="revolute">
    <parent link="base"/><child link="=hand"/><origin xyz="0 0 1"/><axis xyz="0 1 0"/>
    <limit lower="-3" upper="3" effort="100" velocity="10"/>
  </joint>
</robot>"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("arm.urdf", ARM);
    folder.write("ball.ron", BALL);
    folder
}

fn command(folder: &Folder, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_s2"));
    command.current_dir(folder.path("")).args(arguments.split_whitespace());
    command
}

/// Standard output and standard error of a call that must end with `code`.
pub fn expect(code: i32, folder: &Folder, arguments: &str) -> (String, String) {
    let Output { status, stdout, stderr } = command(folder, arguments).output().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(status.code(), Some(code), "s2 {arguments}\n{stderr}");
    (stdout, stderr)
}

pub fn json(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&expect(0, folder, &format!("{arguments} --json")).0).unwrap()
}

/// The thirteen numbers that end a row of the CSV.
pub fn state(row: &str) -> Vec<f64> {
    row.split(',').skip(3).map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn the_length_of_a_run_follows_the_options() {
    let folder = folder();
    for (options, steps, time) in [
        ("", 300, 5.0),
        ("--seconds 0", 0, 0.0),
        ("--steps 6", 6, 0.1),
        ("--seconds 0.3 --dt 0.1", 3, 0.3),
        ("--seconds 0.25 --dt 0.1", 3, 0.3),
    ] {
        let summary = json(&folder, &format!("run ball.ron {options}"));
        assert_eq!(summary["steps"], steps, "{options}");
        assert!((summary["time"].as_f64().unwrap() - time).abs() < 1e-9, "{options}");
    }
}

#[test]
fn the_hash_follows_the_physics_and_not_the_threads() {
    let folder = folder();
    let hash = |options| {
        let summary = json(&folder, &format!("run arm.urdf --steps 30 {options}"));
        summary["state_hash"].as_str().unwrap().to_owned()
    };
    let plain = hash("--threads 1");
    assert_eq!(plain, hash("--threads 3 --integrator euler --model reduced --profile"));
    for options in [
        "--model maximal",
        "--model rigid",
        "--hold",
        "--base fixed",
        "--integrator verlet",
        "--integrator rk4",
    ] {
        assert_ne!(plain, hash(options), "{options}");
    }
    assert_ne!(hash("--hold"), hash("--hold --integrator implicit"));
}

#[test]
fn info_gives_models_dof_and_masses() {
    let folder = folder();
    for (options, model, dof) in [
        ("", "reduced", 7),
        ("--base fixed --model maximal", "maximal", 1),
        ("--model rigid", "rigid", 6),
    ] {
        let info = json(&folder, &format!("info arm.urdf {options}"));
        let objects = info["objects"].as_array().unwrap();
        let arm = objects.iter().find(|object| object["name"] == "arm").unwrap();
        assert_eq!(
            (&arm["model"], &arm["dof"], &arm["mass"]),
            (&model.into(), &dof.into(), &3.0.into())
        );
    }
    assert!(expect(0, &folder, "info arm.urdf").0.contains("reduced"));
}

#[test]
fn outputs_keep_each_nth_step_from_time_zero() {
    let folder = folder();
    let options = "--base fixed --dt 0.01 --steps 10 --every 5 --csv out.csv --html out.html";
    expect(0, &folder, &format!("run arm.urdf {options}"));
    let csv = folder.read("out.csv");
    let rows: Vec<_> = csv.lines().collect();
    assert_eq!(rows[0], "time,object,part,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz");
    assert_eq!(rows.len(), 1 + 3 * 2);
    assert!(rows[2].starts_with("0.0,arm,'=hand,"), "{csv}");
    // The hand starts to fall at m·g·r / (I + m·r²) = 29.43 rad/s².
    assert!((state(rows[6])[11] / 2.943 - 1.0).abs() < 0.01, "{csv}");

    let scene = scene_of(&folder.read("out.html"));
    assert_eq!((scene["times"].as_array().unwrap().len(), &scene["up"]), (3, &"z".into()));
}

#[test]
fn the_profile_and_the_trace_name_blocks_of_the_graph() {
    let folder = folder();
    let (dot, _) = expect(0, &folder, "graph arm.urdf");
    assert!(dot.starts_with("digraph") && dot.contains("->"));
    assert_eq!(dot.matches('{').count(), dot.matches('}').count());

    let summary = json(&folder, "run arm.urdf --steps 3 --profile --trace trace.json");
    let blocks = summary["profile"].as_array().unwrap();
    assert!(!blocks.is_empty());
    assert!(blocks.iter().all(|block| dot.contains(block["name"].as_str().unwrap())));
    let trace: Value = serde_json::from_str(&folder.read("trace.json")).unwrap();
    let runs: u64 = blocks.iter().map(|block| block["runs"].as_u64().unwrap()).sum();
    assert_eq!(trace["traceEvents"].as_array().unwrap().len() as u64, runs);
}

#[test]
fn bad_arguments_and_input_are_named_and_change_nothing() {
    let folder = folder();
    folder.write("kept.html", "old");
    folder.write("broken.urdf", &ARM.replace(r#"value="1""#, r#"value="NaN""#));
    for (arguments, culprit) in [
        ("missing.ron", "missing.ron"),
        ("broken.urdf", "broken.urdf:8"),
        ("arm.urdf --seconds -1", "--seconds"),
        ("arm.urdf --seconds 1e300", "at most"),
        ("arm.urdf --seconds 1 --steps 1", "--steps"),
        ("arm.urdf --dt NaN", "--dt"),
        ("arm.urdf --every 0", "--every"),
        ("arm.urdf --threads 0", "--threads"),
        ("arm.urdf --integrator leapfrog", "verlet"),
        ("ball.ron --hold", "URDF"),
        ("arm.urdf --steps 1000000000 --csv nowhere/out.csv", "nowhere/out.csv"),
        ("arm.urdf --csv ./kept.html", "both"),
        ("arm.urdf --csv arm.urdf", "the input"),
    ] {
        let (stdout, stderr) = expect(2, &folder, &format!("run {arguments} --html kept.html"));
        assert!(stdout.is_empty() && stderr.contains(culprit), "{arguments}: {stderr}");
        assert_eq!((folder.read("kept.html").as_str(), folder.file_count()), ("old", 4));
    }
}

#[test]
fn a_run_that_blows_up_fails_and_leaves_a_page_of_what_came_before() {
    let folder = folder();
    let rocket = r#"(name: "rocket", shape: Cube(1), velocity: (1e8, 0, 0), gravity_scale: 1e6)"#;
    folder.write("wild.ron", &format!("(version: 1, objects: [{rocket}])"));
    let (_, stderr) = expect(1, &folder, "run wild.ron --dt 10 --steps 1000 --html out.html");
    assert!(stderr.contains("`rocket`"), "{stderr}");
    let mark = &scene_of(&folder.read("out.html"))["marks"][0];
    assert!(mark["kind"] == "fault" && stderr.contains(mark["text"].as_str().unwrap()), "{mark}");
}

#[test]
fn warnings_stay_off_standard_output() {
    let folder = folder();
    folder.write("odd.urdf", &ARM.replace(r#"ixx="0.1""#, r#"ixx="9""#));
    let (stdout, stderr) = expect(0, &folder, "run odd.urdf --steps 1 --json");
    assert!(stderr.starts_with("warning: odd.urdf:"), "{stderr}");
    assert!(serde_json::from_str::<Value>(&stdout).is_ok());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = folder();
    for arguments in ["run arm.urdf --steps 1", "info arm.urdf --json", "graph arm.urdf"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(&folder, arguments).stdout(Stdio::from(writer)).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments}: {output:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_midway_fails_the_run_and_spares_the_old_file() {
    let folder = folder();
    for option in ["--csv", "--html", "--record", "--trace", "--save"] {
        folder.write("out", "old");
        // A limit on the size of files stands in for a full disk.
        let script = r#"trap '' XFSZ; ulimit -f 8; exec "$0" run arm.urdf --seconds 1 "$1" out"#;
        let mut shell = Command::new("sh");
        shell.current_dir(folder.path("")).args(["-c", script, env!("CARGO_BIN_EXE_s2"), option]);
        let output = shell.output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{option}");
        assert!(output.stderr.starts_with(b"error: cannot write out"), "{output:?}");
        assert_eq!((folder.read("out").as_str(), folder.file_count()), ("old", 3), "{option}");
    }
}

#[test]
fn info_gives_the_settings_and_run_counts_departures() {
    let folder = folder();
    let settings = "plane: XY, bounds: (min: (-inf, -2, -inf), fate: Remove), objects";
    folder.write("pit.ron", &BALL.replace("objects", settings));
    let info = json(&folder, "info pit.ron");
    assert_eq!((&info["plane"], &info["bounds"]["min"][1]), (&"XY".into(), &(-2.0).into()));
    assert!(expect(0, &folder, "info pit.ron").0.contains("(-inf, -2, -inf) to (inf, inf, inf)"));
    let run = json(&folder, "run pit.ron --seconds 1");
    assert_eq!((&run["departures"], &run["dynamic_objects"]), (&1.into(), &0.into()));
}

#[test]
fn info_lists_the_systems_and_options_reach_them_all() {
    let folder = folder();
    let scene = r#"(
        version: 1,
        systems: {"cell": (preset: Precise, detection: Every(steps: 2))},
        interactions: [OneWay(between: ["cell", "default"])],
        objects: [(shape: Cube(1), system: "cell")],
    )"#;
    folder.write("cell.ron", scene);
    let text = expect(0, &folder, "info cell.ron").0;
    for words in [
        "System 1 (cell): steps of 0.001 s",
        "scheme forces, integrator rk4, detection every 2 steps",
        "contact solver direct, impacts propagating",
        "Systems 1 and 0: one way",
    ] {
        assert!(text.contains(words), "{text}");
    }
    let info = json(&folder, "info cell.ron --dt 0.005 --precision f64");
    assert_eq!(
        (&info["objects"][0]["system"], &info["systems"][1]["objects"]),
        (&1.into(), &1.into())
    );
    for system in [&info["systems"][0], &info["systems"][1]] {
        assert_eq!((&system["time_step"], &system["precision"]), (&0.005.into(), &"f64".into()));
    }
}
