//! The table, and the lines of JSON.

use bench_scenes::{Check, Target};
use serde_json::{Map, Value, json};

use crate::outcome::Outcome;

pub fn json(outcome: &Outcome) -> Value {
    let entry = |&(check, value): &(Check, f64)| (check.figure.name().to_owned(), json!(value));
    let mut line = json!({
        "scene": outcome.scene.name,
        "engine": outcome.engine.name,
        "threads": outcome.threads,
        "step_seconds": outcome.step_seconds,
        "peak_bytes": outcome.peak_bytes,
        "quality": outcome.figures.iter().map(entry).collect::<Map<_, _>>(),
        "passes": outcome.passes(),
    });
    if let Some(variation) = outcome.scene.variation {
        line["variation"] = variation.name().into();
    }
    line
}

pub fn target_json(target: Target) -> Value {
    match target {
        Target::AtMost(most) => json!({"at_most": most}),
        Target::AtLeast(least) => json!({"at_least": least}),
    }
}

pub fn heading() -> String {
    columns(["scene", "threads", "engine", "step", "ratio", "memory", "gates", "quality (SI)"])
}

/// The ratio is the outcome's time over that of the fastest peer in `all`.
pub fn row(outcome: &Outcome, all: &[Outcome]) -> String {
    let fastest = outcome.fastest_peer(all);
    let ratio = fastest.map(|peer| format!("{:.2}", outcome.step_seconds / peer.step_seconds));
    let memory = outcome.peak_bytes.map(|bytes| format!("{:.1} MB", bytes as f64 / 1e6));
    let gated = outcome.scene.checks().any(|check| check.gate.is_some());
    let verdict = match (outcome.passes(), gated) {
        (false, _) => "FAIL",
        (true, true) => "pass",
        (true, false) => "-",
    };
    let figures: Vec<_> = outcome.figures.iter().map(figure).collect();
    columns([
        &outcome.scene.label(),
        &outcome.threads.to_string(),
        outcome.engine.name,
        &duration(outcome.step_seconds),
        ratio.as_deref().unwrap_or("-"),
        memory.as_deref().unwrap_or("-"),
        verdict,
        &figures.join(", "),
    ])
}

fn columns([scene, threads, engine, step, ratio, memory, gates, quality]: [&str; 8]) -> String {
    format!(
        "{scene:<20} {threads:>7}  {engine:<8} {step:>9} {ratio:>6} {memory:>9}  {gates:<5}  {quality}"
    )
}

fn figure(&(check, value): &(Check, f64)) -> String {
    let missed = check.gate.filter(|&gate| value > gate).map(|gate| format!(" (over {gate})"));
    format!("{} {}{}", check.figure.name(), three_digits(value), missed.unwrap_or_default())
}

pub fn thread_count(threads: usize) -> String {
    format!("{threads} thread{}", if threads == 1 { "" } else { "s" })
}

pub fn duration(seconds: f64) -> String {
    if seconds < 1e-3 {
        format!("{} µs", three_digits(1e6 * seconds))
    } else {
        format!("{} ms", three_digits(1e3 * seconds))
    }
}

fn three_digits(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e6 {
        format!("{value}")
    } else if (1e-4..1e6).contains(&value.abs()) {
        let decimals = (2.0 - value.abs().log10().floor()).max(0.0) as usize;
        format!("{value:.decimals$}")
    } else {
        format!("{value:.2e}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joint_grid(engine: &str, step_seconds: f64, gap: f64) -> Outcome {
        let mut outcome = Outcome::example("joint-grid", 1, engine, step_seconds);
        outcome.figures[0].1 = gap;
        outcome
    }

    #[test]
    fn a_row_gives_the_ratio_to_the_peer_and_names_a_missed_gate() {
        let all = [joint_grid("saphyre2", 0.0055, 0.04), joint_grid("rapier", 0.011, 0.105)];
        let words =
            |index: usize| row(&all[index], &all).split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(words(0), "joint-grid 1 saphyre2 5.50 ms 0.50 20.0 MB pass gap 0.0400");
        assert!(words(1).ends_with("1.00 20.0 MB FAIL gap 0.105 (over 0.05)"), "{}", words(1));
    }

    #[test]
    fn json_has_the_keys_that_scripts_rely_on() {
        let line = json(&joint_grid("rapier", 0.01, 0.1));
        let expected = json!({
            "scene": "joint-grid", "engine": "rapier", "threads": 1, "step_seconds": 0.01,
            "peak_bytes": 20_000_000, "quality": {"gap": 0.1}, "passes": false,
        });
        assert_eq!(line, expected);
    }
}
