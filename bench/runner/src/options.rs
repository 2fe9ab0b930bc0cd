//! A runner's command line. It is read by hand, to keep the measured process small.

use std::num::NonZeroUsize;

use bench_scenes::{Scene, Variation};

pub(crate) const USAGE: &str = "\
usage: RUNNER SCENE [--threads N] [--vary NAME] [--steps N] [--each-step] [--report]

  --threads N  threads in all; 1 by default
  --vary NAME  changes a speed scene in this way
  --steps N    replaces the scene's number of steps
  --each-step  prints each step's number and milliseconds to standard error
  --report     writes states and totals to standard output, in the driver's binary format";

pub(crate) struct Options {
    pub scene: Scene,
    pub threads: usize,
    pub each_step: bool,
    pub report: bool,
}

impl Options {
    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self, String> {
        let scene = *Scene::named(&arguments.next().ok_or("no scene is named")?)?;
        let mut options = Self { scene, threads: 1, each_step: false, report: false };
        while let Some(flag) = arguments.next() {
            let mut count = || {
                let count = arguments.next().and_then(|text| text.parse().ok());
                count.map(NonZeroUsize::get).ok_or(format!("{flag} needs a number above zero"))
            };
            match flag.as_str() {
                "--threads" => options.threads = count()?,
                "--steps" => options.scene.steps = count()?,
                "--vary" => {
                    let variation = Variation::named(&arguments.next().unwrap_or_default())?;
                    let varied = options.scene.varied(variation);
                    options.scene = varied.ok_or("only the speed scenes have variations")?;
                }
                "--each-step" => options.each_step = true,
                "--report" => options.report = true,
                _ => return Err(format!("there is no option `{flag}`")),
            }
        }
        Ok(options)
    }
}
