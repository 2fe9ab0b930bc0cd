//! Each kind of target, on outcomes whose ratios are known.

use bench_scenes::SCENES;

use super::*;
use crate::engines::ENGINES;

/// Every scene and engine. The peers take 8 s at 1 thread and Saphyre2 takes 1 s; 2 threads halve both.
fn full_run() -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    for scene in SCENES {
        for engine in ENGINES.iter().filter(|engine| (engine.runs)(scene)) {
            let seconds = if engine.is_peer { 8.0 } else { 1.0 };
            let at = |threads| {
                Outcome::example(scene.name, threads, engine.name, seconds / threads as f64)
            };
            outcomes.extend([1, 2].map(at));
        }
    }
    outcomes
}

fn find<'a>(run: &'a mut [Outcome], scene: &str, threads: usize, engine: &str) -> &'a mut Outcome {
    let wanted = (scene, threads, engine);
    run.iter_mut().find(|it| (it.scene.name, it.threads, it.engine.name) == wanted).unwrap()
}

/// The row of the target called `name`, from its ratio on.
fn row(run: &[Outcome], name: &str) -> String {
    let standing = standings(run).into_iter().find(|standing| standing.name == name).unwrap();
    standing.row()[38..].split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn one_fast_peer_sets_the_least_lead_and_lowers_the_mean() {
    let mut run = full_run();
    assert_eq!(row(&run, "lead, geometric mean"), "8.000 ≥ 2 met 12 of 12 rows");
    find(&mut run, "rays", 2, "jolt").step_seconds = 0.5;
    // 8^(11/12)
    assert_eq!(row(&run, "lead, geometric mean"), "6.727 ≥ 2 met 12 of 12 rows");
    assert_eq!(row(&run, "lead, least"), "1.000 ≥ 1.2 MISSED rays, 2 threads, against jolt");
}

#[test]
fn a_lead_is_not_met_outside_the_gates_or_without_every_peer_and_scene() {
    let verdict = |run: &[Outcome]| standings(run)[0].verdict;
    let mut run = full_run();
    find(&mut run, "pile", 1, "saphyre2").figures[0].1 = 1.0;
    assert_eq!(verdict(&run), Verdict::OutsideGates);
    for absent in ["box3d", "ragdolls"] {
        let mut run = full_run();
        run.retain(|outcome| outcome.engine.name != absent && outcome.scene.name != absent);
        assert_eq!(verdict(&run), Verdict::Incomplete, "{absent}");
    }
}

#[test]
fn memory_is_set_against_the_leanest_peer() {
    let mut run = full_run();
    find(&mut run, "pile", 1, "box3d").peak_bytes = Some(16_000_000);
    assert_eq!(row(&run, "memory of pile"), "1.250 ≤ 1 MISSED pile, 1 thread, against box3d");
}

#[test]
fn saphyre2_is_set_against_itself_at_its_worse_thread_count() {
    let mut run = full_run();
    find(&mut run, "pile-wide", 2, "saphyre2").step_seconds = 6.0;
    find(&mut run, "pile-wide", 1, "saphyre2").peak_bytes = Some(240_000_000);
    find(&mut run, "pile", 1, "saphyre2").worst_step = Some(2.0);
    find(&mut run, "pile", 2, "saphyre2").worst_step = Some(1.5);
    for (name, expected) in [
        ("time of pile-wide over pile", "12.000 ≤ 13 met pile-wide, 2 threads"),
        ("memory of pile-wide over pile", "12.000 ≤ 11 MISSED pile-wide, 1 thread"),
        ("worst step of pile", "2.000 ≤ 2.5 met pile, 1 thread"),
        ("2 threads over 1, pile", "2.000 ≥ 1.7 met pile, 2 threads"),
        ("2 threads over 1, least", "0.167 ≥ 0.95 MISSED pile-wide, 2 threads"),
    ] {
        assert_eq!(row(&run, name), expected);
    }
}

#[test]
fn a_variation_is_judged_apart_from_the_scene_as_written() {
    let mut run = vec![];
    for (variation, seconds) in [(None, 2.0), (Some(Variation::Tilt), 0.5)] {
        for (engine, seconds) in [("saphyre2", 1.0), ("mujoco", seconds)] {
            run.push(Outcome::example("chain-32", 1, engine, seconds));
            run.last_mut().unwrap().scene.variation = variation;
        }
    }
    let leads: Vec<_> = standings(&run).iter().map(|it| (it.variation, it.value)).collect();
    assert_eq!(leads, [(None, 2.0), (Some(Variation::Tilt), 0.5)]);
}
