//! `cold` stands alone.

use std::collections::BTreeSet;
use std::process::Command;

#[test]
fn a_crate_that_depends_on_cold_builds_none_of_the_engine() {
    let arguments =
        "tree --package cold --all-features --edges normal,build --prefix none --offline";
    let output = Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let tree = String::from_utf8(output.stdout).unwrap();
    let names = tree.lines().filter_map(|line| line.split(' ').next());
    let ours: BTreeSet<&str> = names.filter(|name| name.starts_with("s2")).collect();
    assert_eq!(ours, ["s2derive", "s2math", "s2utils"].into());
}
