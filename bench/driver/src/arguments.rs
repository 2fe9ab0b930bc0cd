//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use bench_scenes::{COMPARISONS, Comparison, SCENES, Scene, Variation};
use clap::Parser;

use crate::engines::Engine;
use crate::{gallery, targets};

/// Times Saphyre2 and its peers on the same scenes, and measures the quality of the results.
#[derive(Parser)]
#[command(name = "bench/run", bin_name = "bench/run")]
pub struct Arguments {
    /// The scenes and comparisons to run, or `targets` for every scene [default: all]
    #[arg(value_name = "NAME", value_parser = Task::named)]
    pub tasks: Vec<Task>,
    /// The thread counts to run at
    #[arg(long, value_delimiter = ',', default_value = "1,2")]
    pub threads: Vec<NonZeroUsize>,
    /// Runs of each engine; the fastest counts
    #[arg(long, value_name = "N", default_value = "3")]
    pub repeats: NonZeroUsize,
    /// The engines to run the scenes on [default: all]
    #[arg(long, value_delimiter = ',', value_parser = Engine::named)]
    pub engines: Vec<&'static Engine>,
    /// Runs the speed scenes with these changes: sizes, shapes, fewer, more, tilt, heavy, order, all
    #[arg(long, value_delimiter = ',', default_value = "none", value_parser = Variations::named)]
    vary: Vec<Variations>,
    /// Writes a chart of Saphyre2's speed over the fastest peer's, as SVG
    #[arg(long, value_name = "FILE")]
    pub chart: Option<PathBuf>,
    /// Prints a line of JSON for each row, in place of the tables
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy)]
pub enum Task {
    Scene(&'static Scene),
    Comparison(&'static Comparison),
    Gallery,
    Targets,
}

impl Task {
    fn named(name: &str) -> Result<Self, String> {
        if name == gallery::NAME {
            return Ok(Self::Gallery);
        }
        if name == targets::NAME {
            return Ok(Self::Targets);
        }
        if let Some(comparison) = Comparison::named(name) {
            return Ok(Self::Comparison(comparison));
        }
        Scene::named(name).map(Self::Scene).map_err(|error| {
            let names: Vec<_> = COMPARISONS.iter().map(|comparison| comparison.name).collect();
            format!("{error}; the comparisons are {}, gallery, targets", names.join(", "))
        })
    }
}

/// The variations that one word of `--vary` stands for.
#[derive(Clone)]
struct Variations(Vec<Option<Variation>>);

impl Variations {
    fn named(name: &str) -> Result<Self, String> {
        Ok(Self(match name {
            "none" => vec![None],
            "all" => Variation::ALL.map(Some).into(),
            _ => vec![Some(Variation::named(name).map_err(|error| error + ", all, none")?)],
        }))
    }
}

impl Arguments {
    pub fn asks_for_targets(&self) -> bool {
        self.tasks.iter().any(|task| matches!(task, Task::Targets))
    }

    /// Each scene that is asked for, in each variation that it has.
    pub fn scenes(&self) -> Vec<Scene> {
        let named = self.tasks.iter().filter_map(|task| match task {
            Task::Scene(scene) => Some(*scene),
            _ => None,
        });
        let written: Vec<_> =
            if self.asks_for_targets() { SCENES.iter().collect() } else { named.collect() };
        let variations = self.vary.iter().flat_map(|word| &word.0);
        let vary = |scene: &'static Scene| {
            variations.clone().filter_map(move |it| it.map_or(Some(*scene), |it| scene.varied(it)))
        };
        written.into_iter().flat_map(vary).collect()
    }

    pub fn varies(&self) -> bool {
        self.vary.iter().flat_map(|word| &word.0).any(Option::is_some)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scenes(line: &str) -> Vec<String> {
        let arguments = Arguments::try_parse_from(line.split(' ')).unwrap();
        arguments.scenes().iter().map(Scene::label).collect()
    }

    #[test]
    fn only_speed_scenes_are_varied() {
        assert_eq!(scenes("run pile column"), ["pile", "column"]);
        assert_eq!(scenes("run pile column --vary none,tilt"), ["pile", "pile/tilt", "column"]);
        assert_eq!(scenes("run targets --vary all").len(), 10 * Variation::ALL.len());
    }
}
