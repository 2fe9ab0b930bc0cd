//! How often the narrow phase runs: in each substep, in each step, or in one step of several.

use super::body::Body;
use super::link::NONE;
use super::settings::MARGIN_RANGE;
use super::slices::Slices;
use super::{ContactHook, Detection, Settings, Simulation, SystemId, Twist};
use crate::dag::Graph;
use crate::step::{Env, State};
use glam::DVec3;
use s2utils::{CloneInPlace, Codec, Spare};

/// What the other frequencies than the usual need. It holds no memory until one is used.
#[derive(CloneInPlace, Debug, Default, Codec)]
pub(super) struct Detector {
    /// By body id.
    paths: Vec<Path>,
    #[codec(skip)]
    slices: Spare<Slices>,
}

/// The path along which a body's contacts were last looked for.
#[derive(Clone, Copy, Debug, Default, Codec)]
struct Path {
    velocity: Twist,
    /// Where on it the body should be by now.
    position: DVec3,
    /// How much more the body has turned than it should.
    excess_turn: DVec3,
    /// How far it has turned in all, in radians, unless it is round.
    turn: f64,
}

impl Path {
    fn of(body: &Body, settings: &Settings) -> Self {
        let frequency = if body.properties.continuous { settings.foresight().recip() } else { 0.0 };
        let velocity = Twist::ZERO.add_scaled(body.foreseen, frequency);
        Self { velocity, position: body.pose.position, ..Self::default() }
    }

    /// Moves on by the coming step, and returns how far off the body's surface will be after it.
    fn follow(&mut self, body: &Body, settings: &Settings) -> f64 {
        let step = Twist::ZERO.add_scaled(body.foreseen, settings.time_step / settings.foresight());
        self.position += self.velocity.linear * settings.time_step;
        self.excess_turn += step.angular - self.velocity.angular * settings.time_step;
        self.turn += if body.turn_radius > 0.0 { step.angular.length() } else { 0.0 };
        let linear = body.pose.position + step.linear - self.position;
        body.travel(&Twist { linear, angular: self.excess_turn })
    }
}

impl Simulation {
    /// Takes one step of the System that is in focus.
    pub(super) fn detect_and_move(
        &mut self,
        system: SystemId,
        graph: &Graph<State>,
        hook: Option<&dyn ContactHook>,
    ) {
        /// With fewer awake bodies, handing a block to another thread takes longer than the block.
        const WORTH_SHARING: usize = 1024;
        let Self { state, systems, pool, detector, .. } = self;
        let record = systems.of_mut(system);
        let (settings, pool) = (&record.settings, &*pool);
        let pass = |state: &mut State, settings: &Settings, detects: bool| {
            let is_large = state.bodies.awake.ids().len() >= WORTH_SHARING;
            let env = Env { settings, pool, hook, detects };
            state.equipped(settings, |state| graph.run(state, &env, is_large.then_some(pool)));
        };
        match settings.detection {
            Detection::EachSubstep if settings.substeps() > 1 => {
                let slice = settings.sliced();
                detector
                    .slices
                    .get()
                    .step(state, system, settings, |state| pass(state, &slice, true));
            }
            Detection::Every(steps @ 2..) => {
                let detects = record.undetected_steps == 0;
                record.undetected_steps = (record.undetected_steps + 1) % steps;
                watch_strays(state, &mut detector.paths, settings, detects);
                pass(state, settings, detects);
            }
            _ => pass(state, settings, true),
        }
    }

    /// How many times the narrow phase has looked at a pair of colliders for a System.
    pub fn looks(&self, system: SystemId) -> u64 {
        self.state.pairs.watched.of(system).looks
    }
}

/// A body that is struck, steered or edited between two detections leaves the path for which it has
/// contacts. Its pairs are looked at again before that takes it through its margin.
fn watch_strays(state: &mut State, paths: &mut Vec<Path>, settings: &Settings, detects: bool) {
    /// Of the least margin. A free fall takes up a half.
    const SHARE: f64 = 0.75;
    /// A contact's arms and normal are not to be trusted through a greater turn, in radians.
    const MOST_TURN: f64 = 0.1;
    let slight = SHARE * MARGIN_RANGE[0] * settings.length_scale;
    let allowed = slight.max(SHARE * settings.fall());
    paths.resize(state.bodies.slab.id_limit(), Path::default());
    for place in 0..state.bodies.awake.ids().len() {
        let id = state.bodies.awake.ids()[place];
        let (body, path) = (&state.bodies[id], &mut paths[id as usize]);
        let off = path.follow(body, settings);
        let has_strayed = off > allowed || path.turn > MOST_TURN;
        if detects || has_strayed {
            *path = Path::of(body, settings);
            path.follow(body, settings);
        }
        if !detects && (has_strayed || off > slight) {
            // The margin lies round the start of a path alone, so a pair that it just missed can't wait.
            state.network().for_each_pair(id, |network, pair| {
                let is_near = || network.pairs.is_due(pair, &network.bodies.horizons);
                if has_strayed || (network.pairs[pair].first_link == NONE && is_near()) {
                    network.pairs.watch(pair);
                }
            });
        }
    }
}
