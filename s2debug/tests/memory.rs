//! A recorder's memory doesn't grow with the run. This is a process of its own, so that it can
//! measure that.

#![cfg(target_os = "linux")]

use s2api::prelude::*;

fn resident_kilobytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim().trim_end_matches(" kB").parse().unwrap()
}

#[test]
fn memory_stays_level_while_meshes_objects_and_entries_come_and_go() -> s2api::Result<()> {
    let mut recorder = s2debug::Recorder::new(std::io::sink(), "").unwrap();
    let (mut universe, mut settled) = (Universe::new(), 0);
    for frame in 0..1500 {
        let heights = (0..144).map(|it| f64::from(it * frame % 97));
        let hills = Object::fixed(Shape::height_field(heights, 12, 12, [9.0, 9.0]));
        let hills = universe.add(hills.name(format!("{frame:1000}")))?;
        recorder.stream().write(&format!("channel {frame}"), &[1.0; 200]);
        recorder.record(&universe).unwrap();
        universe.remove(hills)?;
        universe.step()?;
        if frame == 100 {
            settled = resident_kilobytes();
        }
    }
    // Keeping any of the three would take over a kilobyte a frame.
    let growth = resident_kilobytes().saturating_sub(settled);
    assert!(growth < 700, "{growth} kB");
    Ok(())
}
