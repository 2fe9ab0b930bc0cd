//! Running and printing the gallery's scenes against real time.

use bench_runner::Result;
use serde_json::{Value, json};

use crate::engines::COMPARER;

/// Its name on the command line.
pub const NAME: &str = "gallery";
/// How many times faster than real time a scene should run.
const TARGET: f64 = 20.0;
/// The scenes that are there to be large, and have no target.
const LARGE: [&str; 3] = ["traffic", "workcell", "sweep"];

/// It is not in the gallery, and need only keep up.
const LARGE_CLOTH: &str = "cloth-64";

/// One scene's run.
pub struct Pace {
    scene: String,
    simulated_seconds: f64,
    seconds: f64,
}

impl Pace {
    /// The fastest run of each scene.
    pub fn best(repeats: usize) -> Result<Vec<Self>> {
        let read = |output: &[u8]| str::from_utf8(output).ok()?.lines().map(Self::parse).collect();
        let mut best: Vec<Self> = COMPARER.start(NAME, 1, &[], read)?;
        for _ in 1..repeats {
            for (best, next) in best.iter_mut().zip(COMPARER.start(NAME, 1, &[], read)?) {
                best.seconds = best.seconds.min(next.seconds);
            }
        }
        Ok(best)
    }

    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split(' ');
        Some(Self {
            scene: words.next()?.to_owned(),
            simulated_seconds: words.next()?.parse().ok()?,
            seconds: words.next()?.parse().ok()?,
        })
    }

    fn ratio(&self) -> f64 {
        self.simulated_seconds / self.seconds
    }

    fn passes(&self) -> Option<bool> {
        self.target().map(|target| self.ratio() >= target)
    }

    fn target(&self) -> Option<f64> {
        let target = if self.scene == LARGE_CLOTH { 1.0 } else { TARGET };
        (!LARGE.contains(&self.scene.as_str())).then_some(target)
    }

    pub fn json(&self) -> Value {
        json!({
            "comparison": NAME,
            "scene": self.scene,
            "threads": 1,
            "simulated_seconds": self.simulated_seconds,
            "seconds": self.seconds,
            "ratio": self.ratio(),
            "target": self.target().map(|target| json!({"at_least": target})),
            "passes": self.passes(),
        })
    }

    pub fn row(&self) -> String {
        columns([
            &self.scene,
            &format!("{:.1} s", self.simulated_seconds),
            &format!("{:.1}", self.ratio()),
            &self.target().map_or(String::new(), |target| format!("≥ {target}")),
            self.passes().map_or("", |passes| if passes { "pass" } else { "FAIL" }),
        ])
    }
}

pub fn heading() -> String {
    columns([NAME, "simulated", "× real time", "target", "met"])
}

fn columns([scene, simulated, ratio, target, met]: [&str; 5]) -> String {
    format!("{scene:<15} {simulated:>9} {ratio:>12}  {target:<6}  {met}").trim_end().to_owned()
}

#[test]
fn only_the_large_scenes_have_no_target() {
    let row =
        |line| Pace::parse(line).unwrap().row().split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(row("door 6 0.5"), "door 6.0 s 12.0 ≥ 20 FAIL");
    assert_eq!(row("rails 30 0.1"), "rails 30.0 s 300.0 ≥ 20 pass");
    assert_eq!(row("traffic 10 5"), "traffic 10.0 s 2.0");
}
