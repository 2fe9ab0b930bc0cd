//! Inverse kinematics: Levenberg-Marquardt within the joints' limits, from several starts.

use super::least_squares::{LeastSquares, dot};
use super::{Element, Factor, Tree, Workspace};
use crate::constraint::nearest_turn;
use glam::{DQuat, DVec3};
use s2math::rotation;
use std::f64::consts::{PI, TAU};

/// Steps tried from one start. Most take about ten, but near a singular posture they are short.
const MAX_STEPS: usize = 200;
/// How often a step is solved again for the limits that it runs into.
const MAX_PASSES: usize = 6;
/// The products that one search may take, a few seconds' worth. Only huge trees come near it.
const MAX_WORK: u64 = 4_000_000_000;
/// A step that takes less than this share off the cost ends a descent.
const STALL: f64 = 1e-6;
/// The damping is the cost times a caution, so that it fades as the goals come near and doesn't
/// depend on the units. These are the caution's first value, and the one that ends a descent.
const CAUTION: [f64; 2] = [0.5, 1e6];
/// A later start wins only with a cost under this share of the best, so that ties go to the answer
/// that lies near the given coordinates.
const CLEARLY_BETTER: f64 = 0.99;

/// Where a link should be.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// Its index.
    pub link: usize,
    /// In its frame.
    pub point: DVec3,
    /// For that point, in the world.
    pub position: Option<DVec3>,
    /// For its frame, in the world.
    pub rotation: Option<DQuat>,
    /// In metres and radians, above zero. Errors are weighed as multiples of these.
    pub tolerances: [f64; 2],
}

impl Goal {
    /// The translation and the rotation vector that would take the link there.
    pub fn errors(&self, workspace: &Workspace) -> [DVec3; 2] {
        let pose = workspace.pose(self.link);
        let shift = self.position.map(|goal| goal - pose.transform_point(self.point));
        let turn = self.rotation.map(|goal| rotation::to_vector(goal * pose.rotation.conjugate()));
        [shift, turn].map(Option::unwrap_or_default)
    }

    fn weighed_errors(&self, workspace: &Workspace) -> [DVec3; 2] {
        let [shift, turn] = self.errors(workspace);
        [shift / self.tolerances[0], turn / self.tolerances[1]]
    }

    /// Whether both errors are within their tolerances.
    pub fn is_met(&self, workspace: &Workspace) -> bool {
        self.weighed_errors(workspace).iter().all(|error| error.length_squared() <= 1.0)
    }
}

/// The memory that inverse kinematics works in.
#[derive(Clone, Debug, Default)]
pub struct Reacher {
    system: LeastSquares,
    /// Whether each degree of freedom moves a goal's link, itself or by a follower, and is neither
    /// held nor a follower.
    movable: Vec<bool>,
    /// Where the search began, where a descent is, and where its next step would lead.
    given: Vec<f64>,
    current: Vec<f64>,
    trial: Vec<f64>,
    step: Vec<f64>,
    /// The trees at `current` and at `trial`.
    workspaces: [Workspace; 2],
    /// Whether an angle may pass a limit and come in at the other, as it may after the first start.
    may_wrap: bool,
    work: u64,
}

/// How good some coordinates are.
#[derive(Clone, Copy)]
struct Score {
    cost: f64,
    is_met: bool,
}

impl Reacher {
    /// Changes coordinates to meet the goals, or else to come as near as it can find. It descends
    /// from the given ones, and then from up to `restarts` others, the same at every call.
    pub fn reach(
        &mut self,
        tree: &Tree,
        goals: &[Goal],
        held: &[bool],
        restarts: usize,
        coordinates: &mut [f64],
    ) {
        self.prepare(tree, goals, held, coordinates);
        if !self.movable.contains(&true) {
            return;
        }
        let (mut least_cost, mut random) = (f64::INFINITY, Random(0));
        for start in 0..=restarts {
            self.may_wrap = start > 0;
            if start > 0 {
                self.scatter(tree, &mut random);
            }
            let score = self.descend(tree, goals);
            if score.is_met || score.cost < CLEARLY_BETTER * least_cost {
                self.unwind(tree);
                coordinates.copy_from_slice(&self.current);
                least_cost = score.cost;
            }
            if score.is_met || self.work > MAX_WORK {
                break;
            }
        }
    }

    fn prepare(&mut self, tree: &Tree, goals: &[Goal], held: &[bool], coordinates: &[f64]) {
        for buffer in [&mut self.given, &mut self.current, &mut self.trial, &mut self.step] {
            coordinates.clone_into(buffer);
        }
        self.movable.clear();
        self.movable.resize(tree.dof_count(), false);
        for dof in goals.iter().flat_map(|goal| tree.lineage(tree.links[goal.link].carrier)) {
            self.movable[tree.source(dof).leader] = true;
        }
        for dof in (0..held.len()).filter(|&dof| held[dof]) {
            self.movable[tree.source(dof).leader] = false;
        }
        self.work = 0;
    }

    /// Puts `current` anywhere within the limits. A slide that lacks one stays where it was given.
    fn scatter(&mut self, tree: &Tree, random: &mut Random) {
        self.current.copy_from_slice(&self.given);
        for Factor { element, dofs, limits: [[least, most], ..], .. } in &tree.factors {
            let given = self.given[dofs.start];
            let [low, high] = match *element {
                Element::Ball if self.movable[dofs.clone()].contains(&false) => continue,
                Element::Ball => [-0.5 * PI, 0.5 * PI],
                _ if most - least <= TAU => [*least, *most],
                Element::Screw { slide: 0.0, .. } => [given - PI, given + PI],
                _ if (most - least).is_finite() => [*least, *most],
                _ => continue,
            };
            for dof in dofs.clone().filter(|&dof| self.movable[dof]) {
                self.current[dof] = low + (high - low) * random.next();
            }
        }
    }

    /// Takes out the whole turns that the search has added, where the limits allow.
    fn unwind(&mut self, tree: &Tree) {
        for Factor { element, dofs, limits, .. } in tree.factors.iter().filter(|it| !it.leads) {
            wind(*element, &mut self.current[dofs.start], self.given[dofs.start], limits[0]);
        }
        tree.follow(&mut self.current);
    }

    /// Moves `current` downhill.
    fn descend(&mut self, tree: &Tree, goals: &[Goal]) -> Score {
        self.step.fill(0.0);
        self.system.start(tree.dof_count());
        self.take_step(tree);
        let mut score = self.score_trial(tree, goals);
        self.accept_trial();
        let mut caution = CAUTION[0];
        for _ in 0..MAX_STEPS {
            if score.is_met || caution > CAUTION[1] || self.work > MAX_WORK {
                break;
            }
            self.linearise(tree, goals);
            for _ in 0..MAX_PASSES {
                self.work += self.system.solve(caution * score.cost, &mut self.step) as u64;
                if self.take_step(tree) {
                    break;
                }
            }
            let (last, next) = (score, self.score_trial(tree, goals));
            if next.cost < last.cost {
                self.accept_trial();
                (score, caution) = (next, caution * 0.4);
                if last.cost - next.cost < STALL * last.cost {
                    break;
                }
            } else {
                caution *= 8.0;
            }
        }
        score
    }

    fn linearise(&mut self, tree: &Tree, goals: &[Goal]) {
        self.system.start(tree.dof_count());
        let workspace = &self.workspaces[0];
        for goal in goals {
            let [shift, turn] = goal.weighed_errors(workspace);
            let [metres, radians] = goal.tolerances;
            let columns = || {
                let all = workspace.jacobian(tree, goal.link, goal.point);
                let led =
                    all.map(|(dof, it)| (tree.source(dof).leader, it * tree.source(dof).ratio));
                led.filter(|it| self.movable[it.0])
            };
            if goal.position.is_some() {
                self.system.push(shift, columns().map(|(dof, it)| (dof, it.linear / metres)));
            }
            if goal.rotation.is_some() {
                self.system.push(turn, columns().map(|(dof, it)| (dof, it.angular / radians)));
            }
        }
    }

    /// Sets `trial` a step on from `current`, within the limits, and says whether none was in the
    /// way. Each that was is fixed in the system, so that other joints can make up for it.
    fn take_step(&mut self, tree: &Tree) -> bool {
        self.trial.copy_from_slice(&self.current);
        tree.advance(&mut self.trial, &self.step, 1.0);
        let mut is_clear = true;
        for Factor { element, dofs, limits, leads } in &tree.factors {
            if !self.movable[dofs.clone()].contains(&true) {
                continue;
            }
            let [least, most] = limits[0];
            if self.may_wrap && !leads && (most - least).is_finite() {
                wind(*element, &mut self.trial[dofs.start], least.midpoint(most), limits[0]);
            }
            let back = element.confine(&mut self.trial[dofs.clone()], limits);
            if let Some(direction) = back.try_normalize().map(|it| it.to_array()) {
                let allowed = dot(&self.step[dofs.clone()], &direction) + back.length();
                self.system.fix(dofs.clone(), &direction, allowed);
                is_clear = false;
            }
        }
        tree.follow(&mut self.trial);
        is_clear
    }

    fn score_trial(&mut self, tree: &Tree, goals: &[Goal]) -> Score {
        /// About the products that it takes to place a link.
        const WORK_PER_LINK: u64 = 500;
        let workspace = &mut self.workspaces[1];
        workspace.place(tree, &self.trial);
        self.work += WORK_PER_LINK * tree.links.len() as u64;
        let errors = goals.iter().flat_map(|goal| goal.weighed_errors(workspace));
        errors.map(DVec3::length_squared).fold(Score { cost: 0.0, is_met: true }, |sum, cost| {
            Score { cost: sum.cost + cost, is_met: sum.is_met && cost <= 1.0 }
        })
    }

    fn accept_trial(&mut self) {
        std::mem::swap(&mut self.current, &mut self.trial);
        self.workspaces.swap(0, 1);
    }
}

/// If the element only turns, gives its angle the whole turns that bring it nearest to `near`,
/// unless that is outside its limits.
fn wind(element: Element, angle: &mut f64, near: f64, [least, most]: [f64; 2]) {
    if let Element::Screw { turn: 1.0, slide: 0.0, .. } = element {
        let nearest = nearest_turn(*angle, near);
        if (least..=most).contains(&nearest) {
            *angle = nearest;
        }
    }
}

/// Knuth's linear congruential generator.
struct Random(u64);

impl Random {
    /// From 0 up to 1.
    fn next(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 11) as f64 / (1_u64 << 53) as f64
    }
}
