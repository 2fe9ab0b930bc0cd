//! What `s2 run` prints at the end.

use crate::text::{self, counted, rounded};
use s2api::{Motion, Universe};
use s2debug::Profiler;
use serde::Serialize;
use std::io::{self, Write};
use std::time::Duration;

/// What adds up over the steps of a run.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// Without the time spent in recording.
    pub stepping: Duration,
    pub departures: usize,
}

#[derive(Serialize)]
pub struct Summary {
    steps: u64,
    time: f64,
    state_hash: String,
    wall_seconds: f64,
    threads: usize,
    dynamic_objects: usize,
    asleep: usize,
    departures: usize,
    kinetic_energy: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<Vec<BlockRow>>,
}

#[derive(Serialize)]
struct BlockRow {
    name: String,
    runs: u64,
    total_seconds: f64,
    own_seconds: f64,
}

impl Summary {
    pub fn new(
        universe: &Universe,
        Tally { stepping, departures }: Tally,
        profiler: Option<&Profiler>,
    ) -> Self {
        let dynamic = || universe.objects().filter(|object| object.motion() == Motion::Dynamic);
        Self {
            steps: universe.steps(),
            time: universe.time(),
            state_hash: format!("{:016x}", universe.state_hash()),
            wall_seconds: stepping.as_secs_f64(),
            threads: universe.thread_pool().threads(),
            dynamic_objects: dynamic().count(),
            asleep: dynamic().filter(|object| object.is_asleep()).count(),
            departures,
            kinetic_energy: dynamic().fold(0.0, |sum, object| sum + object.kinetic_energy()),
            profile: profiler.map(block_rows),
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { wall_seconds, asleep, kinetic_energy, state_hash, .. } = self;
        let (time, steps) = (rounded(self.time), counted(self.steps, "step"));
        let threads = counted(self.threads as u64, "thread");
        writeln!(
            out,
            "Simulated {time} s in {steps}, which took {wall_seconds:.3} s on {threads}"
        )?;
        let objects = counted(self.dynamic_objects as u64, "dynamic Object");
        writeln!(out, "{objects}, {asleep} asleep, with {kinetic_energy:.3} J of kinetic energy")?;
        if self.departures > 0 {
            writeln!(out, "{} from the bounds", counted(self.departures as u64, "departure"))?;
        }
        writeln!(out, "State hash {state_hash}")?;
        self.profile.as_ref().map_or(Ok(()), |blocks| write_profile(out, blocks))
    }
}

fn block_rows(profiler: &Profiler) -> Vec<BlockRow> {
    let rows = profiler.blocks().into_iter().map(|block| BlockRow {
        name: block.name,
        runs: block.runs,
        total_seconds: block.total.as_secs_f64(),
        own_seconds: block.own.as_secs_f64(),
    });
    rows.collect()
}

fn write_profile(out: &mut dyn Write, blocks: &[BlockRow]) -> io::Result<()> {
    let whole = blocks.iter().map(|block| block.own_seconds).sum::<f64>().max(f64::MIN_POSITIVE);
    let rows = blocks.iter().map(|block| {
        let [total, own] =
            [block.total_seconds, block.own_seconds].map(|time| format!("{:.3}", 1e3 * time));
        let share = format!("{:.1}%", 100.0 * block.own_seconds / whole);
        [block.name.clone(), block.runs.to_string(), total, own, share]
    });
    writeln!(out)?;
    text::write_table(out, ["Block", "Runs", "Total, ms", "Own, ms", "Share"], 1, rows)
}
