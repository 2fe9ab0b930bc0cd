//! The list of scenes, with their lengths and quality gates.

use glam::{DVec3, dvec3};

use crate::{Crowd, Variation, World, layouts, ragdolls::ragdolls};

/// A measure of quality, taken from poses and velocities alone. "Worst" figures cover every
/// [`SAMPLE_INTERVAL`](crate::SAMPLE_INTERVAL)th step; the rest describe the end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    /// How far the followed body has moved down.
    Sink,
    /// How far the followed body has moved sideways.
    Slide,
    /// The root mean square of the dynamic bodies' speeds.
    Speed,
    /// The 99th percentile of the depths of the overlapping pairs that should collide.
    DepthP99,
    /// The largest of those depths.
    DepthMax,
    /// The number of centres under y = -0.5, or with |x| or |z| beyond the world's reach.
    Escaped,
    /// The worst distance between a joint's two anchors.
    Gap,
    /// The worst sum of those distances, over this length.
    Stretch(f64),
    /// The number of joints that are over 5° past a swing or hinge limit.
    Limits,
    /// A chain's worst change of energy, over what it would lose by coming to hang at rest.
    Energy,
    /// The relative error in the followed body's displacement.
    Tip {
        /// The number of steps after which it is taken.
        step: usize,
        /// The true displacement.
        expected: DVec3,
    },
    /// The worst relative change in the angular momentum vector.
    Momentum,
    /// The largest distance, over the worlds, of the followed body from this point.
    Top(DVec3),
    /// The number of rays that hit nothing.
    Misses,
    /// The mean distance of the rays' hits.
    MeanDistance,
}

impl Figure {
    /// Its key in the benchmark's output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sink => "sink",
            Self::Slide => "slide",
            Self::Speed => "speed",
            Self::DepthP99 => "depth_p99",
            Self::DepthMax => "depth_max",
            Self::Escaped => "escaped",
            Self::Gap => "gap",
            Self::Stretch(_) => "stretch",
            Self::Limits => "limits",
            Self::Energy => "energy",
            Self::Tip { .. } => "tip",
            Self::Momentum => "momentum",
            Self::Top(_) => "top",
            Self::Misses => "misses",
            Self::MeanDistance => "mean_distance",
        }
    }

    fn needs_history(self) -> bool {
        matches!(
            self,
            Self::Gap | Self::Stretch(_) | Self::Energy | Self::Tip { .. } | Self::Momentum
        )
    }
}

/// A figure to report, and the bound within which it must stay for a time to count.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    /// What is measured.
    pub figure: Figure,
    /// The greatest value that passes, or `None` if the figure is only reported.
    pub gate: Option<f64>,
}

impl Check {
    /// Whether `value` is inside the gate. NaN never is.
    pub fn passes(&self, value: f64) -> bool {
        value <= self.gate.unwrap_or(f64::MAX)
    }
}

/// Lays out a world.
pub type Layout = fn(Crowd) -> World;

/// What is timed.
#[derive(Clone, Copy, Debug)]
pub enum Workload {
    /// The steps of this world.
    Steps(Layout),
    /// One batch of rays, once this world has taken its steps.
    Rays(Layout),
    /// The steps of many worlds, which are split over the threads. After every ten steps, all wait.
    Worlds {
        /// How many there are.
        count: usize,
        /// Builds one, given its index and the count.
        build: fn(usize, usize) -> World,
    },
    /// Building this world, one step, removing its dynamic bodies one by one, and one more step.
    /// The steps are there for engines that put work off until then.
    Lifetime(Layout),
}

/// Why a scene is in the benchmark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// To compare the engines' times.
    Speed,
    /// To compare their errors.
    Quality,
    /// To show how one engine's cost grows with the number of bodies.
    Growth,
}

/// One row of the benchmark.
#[derive(Clone, Copy, Debug)]
pub struct Scene {
    /// Its name on the command line and in the output.
    pub name: &'static str,
    /// Why it is there.
    pub purpose: Purpose,
    /// How it differs from the scene as written.
    pub variation: Option<Variation>,
    /// What is built and timed.
    pub workload: Workload,
    /// The number of untimed steps that come first.
    pub warm_up: usize,
    /// The number of steps after those.
    pub steps: usize,
    checks: &'static [Check],
}

impl Scene {
    /// The scene called `name`.
    ///
    /// # Errors
    /// If there is none; the message lists those that there are.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        SCENES.iter().find(|scene| scene.name == name).ok_or_else(|| {
            let names: Vec<_> = SCENES.iter().map(|scene| scene.name).collect();
            format!("there is no scene `{name}`; the scenes are {}", names.join(", "))
        })
    }

    /// The scene with one change, if it is one that measures speed.
    pub fn varied(&self, variation: Variation) -> Option<Self> {
        (self.purpose == Purpose::Speed).then_some(Self { variation: Some(variation), ..*self })
    }

    /// Its name, with its variation if it has one.
    pub fn label(&self) -> String {
        let variation = self.variation.map(|variation| format!("/{}", variation.name()));
        format!("{}{}", self.name, variation.unwrap_or_default())
    }

    /// Its world, or the first of them. The others have the same bodies and joints.
    pub fn world(&self) -> World {
        self.world_numbered(0)
    }

    /// All its worlds, each laid out when it is asked for.
    pub fn worlds(&self) -> impl ExactSizeIterator<Item = World> {
        (0..self.world_count()).map(|index| self.world_numbered(index))
    }

    /// How many worlds it has.
    pub fn world_count(&self) -> usize {
        match self.workload {
            Workload::Worlds { count, .. } => self.crowd().side(count, 1),
            _ => 1,
        }
    }

    fn world_numbered(&self, index: usize) -> World {
        let mut world = match self.workload {
            Workload::Steps(build) | Workload::Rays(build) | Workload::Lifetime(build) => {
                build(self.crowd())
            }
            Workload::Worlds { build, .. } => build(index, self.world_count()),
        };
        if let Some(variation) = self.variation {
            variation.apply(&mut world);
        }
        world
    }

    fn crowd(&self) -> Crowd {
        self.variation.map_or(Crowd::USUAL, Variation::crowd)
    }

    /// How the result is judged. The true path of a chain's tip is known only for the chain as written.
    pub fn checks(&self) -> impl Iterator<Item = Check> {
        let moves_as_written = matches!(self.variation, None | Some(Variation::Order));
        let applies =
            move |it: &Check| moves_as_written || !matches!(it.figure, Figure::Tip { .. });
        self.checks.iter().copied().filter(applies)
    }

    /// Whether its figures need states from before the end.
    pub fn needs_history(&self) -> bool {
        self.checks().any(|check| check.figure.needs_history())
    }
}

const fn at_most(figure: Figure, greatest: f64) -> Check {
    Check { figure, gate: Some(greatest) }
}

const fn reported(figure: Figure) -> Check {
    Check { figure, gate: None }
}

const fn stepped(
    name: &'static str,
    build: Layout,
    steps: usize,
    checks: &'static [Check],
) -> Scene {
    let workload = Workload::Steps(build);
    Scene { name, purpose: Purpose::Speed, variation: None, workload, warm_up: 0, steps, checks }
}

const fn quality(
    name: &'static str,
    build: Layout,
    steps: usize,
    checks: &'static [Check],
) -> Scene {
    Scene { purpose: Purpose::Quality, ..stepped(name, build, steps, checks) }
}

const fn lifetime(name: &'static str, build: Layout, checks: &'static [Check]) -> Scene {
    let workload = Workload::Lifetime(build);
    Scene { purpose: Purpose::Growth, workload, ..stepped(name, build, 1, checks) }
}

/// Every scene: those that measure speed, then quality, then growth.
pub static SCENES: &[Scene] = {
    use Figure::*;
    const AT_REST: &[Check] = &[reported(Speed)];
    const SETTLED: &[Check] = &[
        at_most(DepthP99, 0.02),
        at_most(DepthMax, 0.06),
        at_most(Speed, 0.01),
        at_most(Escaped, 0.0),
    ];
    // From converged Runge-Kutta integrations of the joints' angles.
    const SHORT_TIP: Figure = Tip { step: 500, expected: dvec3(-0.58105, -0.21987, -0.00002) };
    const LONG_TIP: Figure = Tip { step: 20, expected: dvec3(-0.000_850_50, -0.000_488_89, 0.0) };
    const PENDULUM_TIP: Figure = Tip { step: 30, expected: dvec3(-0.63460, -1.15265, 0.0) };
    &[
        stepped(
            "pyramid",
            layouts::pyramid,
            300,
            &[at_most(Sink, 0.015), at_most(Slide, 0.015), at_most(Speed, 0.001)],
        ),
        stepped("pile", layouts::pile, 500, SETTLED),
        Scene {
            name: "rays",
            workload: Workload::Rays(layouts::pile),
            purpose: Purpose::Speed,
            variation: None,
            warm_up: 0,
            steps: 500,
            checks: &[at_most(Misses, 0.0), reported(MeanDistance)],
        },
        stepped("joint-grid", layouts::joint_grid, 300, &[at_most(Gap, 0.05)]),
        stepped(
            "ragdolls",
            ragdolls,
            400,
            &[
                at_most(Gap, 0.09),
                at_most(Limits, 5.0),
                at_most(DepthP99, 0.02),
                at_most(Escaped, 0.0),
            ],
        ),
        stepped(
            "chain-32",
            layouts::chain::<32>,
            5000,
            &[at_most(Energy, 0.004), at_most(SHORT_TIP, 0.06)],
        ),
        stepped(
            "chain-320",
            layouts::chain::<320>,
            20,
            &[at_most(Energy, 0.004), at_most(LONG_TIP, 0.06)],
        ),
        Scene {
            name: "many-worlds",
            workload: Workload::Worlds { count: 1024, build: layouts::small_world },
            purpose: Purpose::Speed,
            variation: None,
            warm_up: 0,
            steps: 240,
            checks: &[at_most(Top(dvec3(0.08, 2.25, 0.0)), 0.007)],
        },
        Scene { warm_up: 120, ..stepped("sleeping", layouts::sleeping, 2000, AT_REST) },
        Scene { warm_up: 120, ..stepped("sleeping-base", layouts::sleeping_base, 2000, AT_REST) },
        quality("heavy-box", |_| layouts::heavy_box(), 600, &[at_most(Sink, 0.01)]),
        quality("heavy-chain", |_| layouts::heavy_chain(), 600, &[at_most(Stretch(5.0), 0.01)]),
        quality("column", |_| layouts::column(), 3600, &[at_most(Sink, 0.025)]),
        quality(
            "double-pendulum",
            |_| layouts::double_pendulum(),
            600,
            &[at_most(Energy, 0.02), at_most(PENDULUM_TIP, 0.02)],
        ),
        quality("spinner", |_| layouts::spinner(), 600, &[at_most(Momentum, 0.001)]),
        Scene {
            purpose: Purpose::Growth,
            ..stepped("pile-wide", |_| layouts::pit(40, 64), 500, SETTLED)
        },
        lifetime("build-10k", |_| layouts::stacks(25, 40), AT_REST),
        lifetime("build-100k", |_| layouts::stacks(100, 100), AT_REST),
    ]
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scenes_have_their_stated_numbers_of_bodies_and_joints() {
        for (name, dynamic, fixed, joints) in [
            ("pyramid", 3795, 1, 0),
            ("pile", 4608, 5, 0),
            ("joint-grid", 6320, 80, 12_561),
            ("ragdolls", 2200, 1, 2000),
            ("chain-32", 32, 0, 32),
            ("chain-320", 320, 0, 320),
            ("many-worlds", 8, 1, 3),
            ("sleeping", 50_100, 1, 0),
            ("sleeping-base", 100, 1, 0),
            ("heavy-box", 2, 1, 0),
            ("heavy-chain", 20, 0, 20),
            ("column", 25, 1, 0),
            ("double-pendulum", 2, 0, 2),
            ("spinner", 1, 0, 0),
            ("pile-wide", 46_080, 5, 0),
            ("build-10k", 10_000, 1, 0),
            ("build-100k", 100_000, 1, 0),
        ] {
            let world = Scene::named(name).unwrap().world();
            let moving = world.bodies.iter().filter(|body| body.dynamic).count();
            let counts = (moving, world.bodies.len() - moving, world.joints.len());
            assert_eq!(counts, (dynamic, fixed, joints), "{name}");
        }
    }

    #[test]
    fn gates_include_their_bound_and_refuse_nan() {
        let gate = at_most(Figure::Gap, 0.05);
        assert!(gate.passes(0.05) && !gate.passes(0.051) && !gate.passes(f64::NAN));
        assert!(reported(Figure::Gap).passes(1e9) && !reported(Figure::Gap).passes(f64::NAN));
    }

    #[test]
    fn an_unknown_name_is_answered_with_the_known_ones() {
        let message = Scene::named("piles").unwrap_err();
        assert!(message.contains("`piles`") && message.contains("joint-grid"), "{message}");
    }
}
