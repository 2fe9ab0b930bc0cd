//! Running and printing the comparisons of Saphyre2 with itself.

use bench_runner::Result;
use bench_scenes::Comparison;
use serde_json::{Map, Value, json};

use crate::engines::COMPARER;
use crate::output::{duration, target_json};

/// The sides' times in one run of a comparison.
pub struct Outcome {
    comparison: &'static Comparison,
    threads: usize,
    seconds: Vec<f64>,
}

impl Outcome {
    /// The fastest of some runs. Its sides stay together, as they met the same spells of the machine.
    pub fn best(comparison: &'static Comparison, threads: usize, repeats: usize) -> Result<Self> {
        let run = |_| {
            COMPARER.start(comparison.name, threads, &[], |output| {
                let lines = str::from_utf8(output).ok()?.lines();
                let seconds: Vec<f64> = lines.map(|it| it.parse().ok()).collect::<Option<_>>()?;
                (seconds.len() == comparison.sides.len()).then_some(seconds)
            })
        };
        let runs = (0..repeats).map(run).collect::<Result<Vec<_>>>()?;
        let total = |run: &Vec<f64>| run.iter().sum::<f64>();
        let best = runs.into_iter().min_by(|a, b| total(a).total_cmp(&total(b)));
        Ok(Self { comparison, threads, seconds: best.ok_or("there was no run")? })
    }

    fn sides(&self) -> impl Iterator<Item = (&str, f64)> {
        self.comparison.sides.iter().copied().zip(self.seconds.iter().copied())
    }

    pub fn json(&self) -> Value {
        let ratio = Comparison::ratio(&self.seconds);
        let sides = self.sides().map(|(name, seconds)| (name.to_owned(), json!(seconds)));
        json!({
            "comparison": self.comparison.name,
            "threads": self.threads,
            "step_seconds": sides.collect::<Map<_, _>>(),
            "ratio": ratio,
            "target": target_json(self.comparison.target),
            "passes": self.comparison.target.is_met_by(ratio),
        })
    }

    pub fn row(&self) -> String {
        let ratio = Comparison::ratio(&self.seconds);
        let sides: Vec<_> = self.sides().map(|it| format!("{} {}", it.0, duration(it.1))).collect();
        columns([
            self.comparison.name,
            &self.threads.to_string(),
            &format!("{ratio:.3}"),
            &self.comparison.target.to_string(),
            if self.comparison.target.is_met_by(ratio) { "pass" } else { "FAIL" },
            &sides.join(", "),
        ])
    }
}

pub fn heading() -> String {
    columns(["comparison", "threads", "ratio", "target", "met", "step of each side"])
}

fn columns([name, threads, ratio, target, met, sides]: [&str; 6]) -> String {
    format!("{name:<15} {threads:>7} {ratio:>7}  {target:<6}  {met:<4}  {sides}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(name: &str, seconds: &[f64]) -> Outcome {
        let comparison = Comparison::named(name).unwrap();
        Outcome { comparison, threads: 1, seconds: seconds.into() }
    }

    #[test]
    fn a_cost_is_set_against_the_sum_of_the_other_sides() {
        let row = outcome("two-systems", &[0.0033, 0.002, 0.001]).row();
        let words = row.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(words, "two-systems 1 1.100 ≤ 1.05 FAIL both 3.30 ms, boxes 2 ms, arm 1 ms");
    }

    #[test]
    fn json_has_the_ratio_and_the_target() {
        let expected = json!({
            "comparison": "traffic", "threads": 1, "ratio": 4.0, "target": {"at_least": 3.0},
            "step_seconds": {"jointed": 0.5, "by distance": 0.125}, "passes": true,
        });
        assert_eq!(outcome("traffic", &[0.5, 0.125]).json(), expected);
    }
}
