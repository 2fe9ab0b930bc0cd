//! Saphyre2's targets for speed and memory, and whether a run meets them.

mod readings;
#[cfg(test)]
mod tests;

use bench_scenes::Target::{self, AtLeast, AtMost};
use bench_scenes::Variation;
use serde_json::{Value, json};

use crate::outcome::Outcome;
use crate::output;
use readings::{Reading, Readings};

/// Its name on the command line.
pub const NAME: &str = "targets";

/// The scenes whose leads are averaged.
const MAIN_SCENES: [&str; 6] = ["pyramid", "pile", "joint-grid", "ragdolls", "rays", "many-worlds"];

/// How a run stands against one target.
pub struct Standing {
    name: &'static str,
    variation: Option<Variation>,
    target: Target,
    value: f64,
    /// Where the value comes from.
    source: String,
    verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Met,
    Missed,
    /// Saphyre2 was outside a quality gate, so its time doesn't count.
    OutsideGates,
    /// A scene, thread count or peer that could change the answer was not run.
    Incomplete,
}

/// The targets on which `outcomes` have a bearing, for the scenes as written and for each variation.
pub fn standings(outcomes: &[Outcome]) -> Vec<Standing> {
    let variations = [None].into_iter().chain(Variation::ALL.map(Some));
    variations.flat_map(|variation| judge(&Readings { outcomes, variation })).collect()
}

fn judge(run: &Readings) -> Vec<Standing> {
    let leads = || MAIN_SCENES.iter().flat_map(|scene| run.lead(scene)).collect::<Vec<_>>();
    let worst = |name, target, readings| Standing::of_worst(name, run.variation, target, readings);
    let standings = [
        Standing::of_mean("lead, geometric mean", run.variation, AtLeast(2.0), leads()),
        worst("lead, least", AtLeast(1.2), leads()),
        worst("lead on chain-32", AtLeast(1.5), run.lead("chain-32")),
        worst("lead on chain-320", AtLeast(5.0), run.lead("chain-320")),
        worst("lead on sleeping", AtLeast(1.0), run.lead("sleeping")),
        worst("time of sleeping over its base", AtMost(1.2), run.time("sleeping", "sleeping-base")),
        worst("2 threads over 1, pyramid", AtLeast(1.7), vec![run.gain("pyramid")]),
        worst("2 threads over 1, pile", AtLeast(1.7), vec![run.gain("pile")]),
        worst("2 threads over 1, many-worlds", AtLeast(1.9), vec![run.gain("many-worlds")]),
        worst("2 threads over 1, least", AtLeast(0.95), run.every_gain()),
        worst("worst step of pile", AtMost(2.5), run.worst_step("pile")),
        worst("memory of pile", AtMost(1.0), run.memory_over_peers("pile")),
        worst("memory of sleeping", AtMost(1.0), run.memory_over_peers("sleeping")),
        worst("memory of many-worlds", AtMost(0.5), run.memory_over_peers("many-worlds")),
        worst("time of pile-wide over pile", AtMost(13.0), run.time("pile-wide", "pile")),
        worst("memory of pile-wide over pile", AtMost(11.0), run.memory("pile-wide", "pile")),
        worst("time of build-100k over 10k", AtMost(13.0), run.time("build-100k", "build-10k")),
    ];
    standings.into_iter().flatten().collect()
}

impl Standing {
    fn of_worst(
        name: &'static str,
        variation: Option<Variation>,
        target: Target,
        readings: Vec<Option<Reading>>,
    ) -> Option<Self> {
        let badness = |reading: &Reading| match target {
            AtMost(_) => reading.value,
            AtLeast(_) => -reading.value,
        };
        let worst = readings.iter().flatten().max_by(|a, b| badness(a).total_cmp(&badness(b)))?;
        let (value, source) = (worst.value, worst.source.clone());
        // More readings could only make it worse.
        let verdict =
            if target.is_met_by(value) { best_verdict(&readings) } else { Verdict::Missed };
        Some(Self { name, variation, target, value, source, verdict })
    }

    fn of_mean(
        name: &'static str,
        variation: Option<Variation>,
        target: Target,
        readings: Vec<Option<Reading>>,
    ) -> Option<Self> {
        let logarithms: Vec<_> = readings.iter().flatten().map(|it| it.value.ln()).collect();
        let value =
            (logarithms.iter().copied().reduce(|a, b| a + b)? / logarithms.len() as f64).exp();
        let source = format!("{} of {} rows", logarithms.len(), readings.len());
        let is_missed = !target.is_met_by(value) && logarithms.len() == readings.len();
        let verdict = if is_missed { Verdict::Missed } else { best_verdict(&readings) };
        Some(Self { name, variation, target, value, source, verdict })
    }

    pub fn json(&self) -> Value {
        json!({
            "name": self.name,
            "variation": self.variation.map(Variation::name),
            "ratio": self.value,
            "target": output::target_json(self.target),
            "verdict": self.verdict.text().to_lowercase(),
            "source": self.source,
        })
    }

    pub fn row(&self) -> String {
        let variation = self.variation.map(|variation| format!("{}: ", variation.name()));
        columns([
            &format!("{}{}", variation.unwrap_or_default(), self.name),
            &format!("{:.3}", self.value),
            &self.target.to_string(),
            self.verdict.text(),
            &self.source,
        ])
    }
}

/// The verdict for a value that doesn't itself miss the target.
fn best_verdict(readings: &[Option<Reading>]) -> Verdict {
    if readings.iter().flatten().any(|reading| !reading.is_inside_gates) {
        Verdict::OutsideGates
    } else if readings.iter().all(|it| it.as_ref().is_some_and(|it| it.has_every_peer)) {
        Verdict::Met
    } else {
        Verdict::Incomplete
    }
}

impl Verdict {
    fn text(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::Missed => "MISSED",
            Self::OutsideGates => "OUTSIDE GATES",
            Self::Incomplete => "incomplete",
        }
    }
}

pub fn heading() -> String {
    columns(["saphyre2", "ratio", "target", "verdict", "from"])
}

fn columns([name, ratio, target, verdict, source]: [&str; 5]) -> String {
    format!("{name:<38} {ratio:>7}  {target:<6}  {verdict:<13}  {source}")
}
