//! `s2` with snapshots.

use crate::command::{expect, json};
use crate::folder::Folder;
use std::fs;

const STACK: &str = "(version: 1, objects: [
    (motion: Fixed, shape: HalfSpace(normal: (0, 1, 0))),
    (shape: Cube(1), at: (0, 1, 0), repeat: (count: 4, step: (0.3, 1.2, 0))),
])";

#[test]
fn a_saved_run_goes_on_bit_for_bit_and_may_replace_its_input() {
    let folder = Folder::new();
    folder.write("stack.ron", STACK);
    let whole = json(&folder, "run stack.ron --steps 120");
    json(&folder, "run stack.ron --steps 40 --threads 1 --save state");
    json(&folder, "run state --steps 30 --threads 2 --save state");
    let rest = json(&folder, "run state --steps 50");
    assert_eq!((&rest["state_hash"], &rest["time"]), (&whole["state_hash"], &whole["time"]));
    assert_eq!(json(&folder, "info state"), json(&folder, "info stack.ron"));
}

#[test]
fn bad_snapshots_and_paths_are_refused_and_change_nothing() {
    let folder = Folder::new();
    folder.write("stack.ron", STACK);
    json(&folder, "run stack.ron --steps 5 --save good");
    let good = fs::read(folder.path("good")).unwrap();
    fs::write(folder.path("cut"), &good[..good.len() / 2]).unwrap();
    folder.write("empty.s2snap", "");
    for (arguments, words) in [
        ("cut --save good", "cut: the snapshot is damaged"),
        ("empty.s2snap", "not a snapshot"),
        ("good --hold", "the input is a snapshot"),
        ("good --csv good", "--csv and the input"),
        ("stack.ron --save stack.ron", "--save and the input"),
        ("stack.ron --save nowhere/state", "nowhere/state"),
    ] {
        let (_, errors) = expect(2, &folder, &format!("run {arguments}"));
        assert!(errors.contains(words), "{errors}");
    }
    assert_eq!((fs::read(folder.path("good")).unwrap(), folder.file_count()), (good, 4));
}
