//! Stepping a solid by the implicit Euler method.
//!
//! A substep finds the places z at which ½·|z − y|²_M + h²·E(z) is least, where y is where the
//! nodes would go if they were free. Its matrix only guides that search, so it is kept while it serves.

use super::at;
use super::elements::Elements;
use super::fit::{covariance, refine};
use glam::{DMat3, DQuat, DVec3};
use s2math::lanes::Width;
use s2math::sparse::{BlockMatrix, Vector6};

/// The search ends when the square of its step is this share of that of the whole correction.
const TOLERANCE: f64 = 1e-3;
const MOST_ITERATIONS: usize = 16;
/// The matrix is made again each time that the search has taken this many.
const PATIENCE: usize = 4;
/// Or if elements have turned by more than one over the highest frequency times the substep, but
/// never for less than this. It is the square of an angle.
const LEAST_TURN: f64 = 4e-4;
/// While the highest frequency times the substep is under this, the masses serve for the matrix.
const GENTLE: f64 = 1.5;

/// What a search keeps from one substep to the next.
#[derive(Debug, Default)]
pub(super) struct Search {
    /// Two nodes share a block. It is for the places of `Nodes::guide`, and this mass and substep.
    matrix: BlockMatrix,
    made_for: Option<[f64; 2]>,
    is_arranged: bool,
    /// From the axes of those places to the present ones.
    pub rotation: DQuat,
    free: Vec<DVec3>,
    gradient: Vec<DVec3>,
    direction: Vec<DVec3>,
    blocks: Vec<Vector6>,
}

/// The nodes of a solid in a substep.
pub(super) struct Nodes<'a> {
    /// Without their dents.
    pub starts: &'a [DVec3],
    /// A guess at what is to be added to the places that are free, and then what was.
    pub correction: &'a mut [DVec3],
    /// Where they would go if they were free, and then where they do.
    pub places: &'a mut [DVec3],
    /// Zero for those that are pinned.
    pub inverse_masses: &'a [f64],
    pub shares: &'a [f64],
    /// The places about which the matrix is made.
    pub guide: &'a mut [DVec3],
    pub mass: f64,
    pub density: f64,
    pub substep: f64,
    /// An error that doesn't matter, in metres.
    pub slight: f64,
    pub width: Width,
}

impl Elements {
    /// M + h²·K.
    fn factor(&self, Search { matrix, is_arranged, .. }: &mut Search, nodes: &Nodes<'_>) {
        let count = nodes.places.len().div_ceil(2);
        if !std::mem::replace(is_arranged, true) {
            let pairs =
                self.ids().flat_map(|ids| ids.iter().flat_map(|&a| ids.map(|b| [a / 2, b / 2])));
            matrix.arrange(count, pairs.filter(|[a, b]| a < b), &[]);
        }
        matrix.clear();
        for node in 0..2 * count {
            let inverse = nodes.inverse_masses.get(node).filter(|&&it| it > 0.0).unwrap_or(&1.0);
            matrix.add_quarter([node as u32; 2], &(DMat3::IDENTITY / *inverse));
        }
        let is_free = |id: u32| nodes.inverse_masses[id as usize] > 0.0;
        self.stiffness(nodes.guide, is_free, |pair, block| {
            matrix.add_quarter(pair, &(block * nodes.substep * nodes.substep));
        });
        matrix.factor(&[]);
    }

    /// The square of the most that an element has turned against the whole since the matrix was made.
    /// The matrix then takes bending for stretching, and makes a poor guide look like a good one.
    fn most_turn(&self, rotation: DQuat, nodes: &Nodes<'_>) -> f64 {
        let axes = DMat3::from_quat(rotation);
        let edges = self.ids().flat_map(|ids| [[ids[0], ids[1]], [ids[2], ids[3]]]);
        let turn = |ends| {
            let ([a, b], [c, d]) = (at(nodes.starts, ends), at(nodes.guide, ends));
            (b - a).cross(axes * (d - c)).length_squared()
                / (a.distance_squared(b) * c.distance_squared(d))
        };
        edges.map(turn).fold(0.0, f64::max)
    }

    fn measure(&self, Search { free, gradient, .. }: &mut Search, nodes: &Nodes<'_>) {
        let inertial = nodes.places.iter().zip(free.iter()).zip(nodes.shares);
        gradient.clear();
        gradient
            .extend(inertial.map(|((place, free), share)| (place - free) * (share * nodes.mass)));
        self.add_gradient(nodes.places, nodes.substep * nodes.substep, gradient, nodes.width);
        gradient
            .iter_mut()
            .zip(nodes.inverse_masses)
            .filter(|it| *it.1 == 0.0)
            .for_each(|it| *it.0 = DVec3::ZERO);
    }

    /// Whether a substep needs the matrix.
    pub fn is_stiff(&self, density: f64, substep: f64) -> bool {
        self.top_frequency / density * substep * substep >= GENTLE * GENTLE
    }

    pub fn project(&self, search: &mut Search, mut nodes: Nodes<'_>) {
        let stiffness = self.top_frequency / nodes.density * nodes.substep * nodes.substep;
        let is_gentle = !self.is_stiff(nodes.density, nodes.substep);
        search.free.clear();
        search.free.extend(&*nodes.places);
        nodes.places.iter_mut().zip(&*nodes.correction).for_each(|(place, it)| *place += it);
        if !is_gentle {
            if search.made_for.replace([nodes.mass, nodes.substep]) != search.made_for {
                self.factor(search, &nodes);
            }
            search.follow(&nodes);
            if self.most_turn(search.rotation, &nodes) > stiffness.recip().max(LEAST_TURN) {
                nodes.guide.copy_from_slice(nodes.starts);
                search.rotation = DQuat::IDENTITY;
                self.factor(search, &nodes);
            }
        }
        // A stiff solid turns a small error of place into a large energy.
        let tolerance = TOLERANCE / (1.0 + stiffness).min(1e4);
        self.measure(search, &nodes);
        for iteration in 0..MOST_ITERATIONS {
            if iteration > 0 && iteration.is_multiple_of(PATIENCE) && !is_gentle {
                nodes.guide.copy_from_slice(nodes.places);
                search.rotation = DQuat::IDENTITY;
                self.factor(search, &nodes);
            }
            match is_gentle {
                true => search.aim_by_masses(&nodes, (1.0 + stiffness / 4.0).recip()),
                false => search.aim_by_matrix(),
            }
            let slope = search.slope();
            search.advance(&mut nodes, 1.0);
            if -slope
                <= tolerance * search.effort(&nodes) + nodes.mass * nodes.slight * nodes.slight
                || slope.is_nan()
            {
                break;
            }
            self.measure(search, &nodes);
            self.step_back(search, &mut nodes, slope);
        }
        let moves = nodes.places.iter().zip(&search.free);
        nodes.correction.iter_mut().zip(moves).for_each(|(it, (place, free))| *it = place - free);
    }

    /// If a step has gone well past the least of its line, goes back by the secant rule.
    fn step_back(&self, search: &mut Search, nodes: &mut Nodes<'_>, first_slope: f64) {
        let mut length = 1.0;
        for _ in 0..4 {
            let slope = search.slope();
            if slope <= -0.5 * first_slope {
                return;
            }
            let shorter = length * (first_slope / (first_slope - slope)).max(0.1);
            search.advance(nodes, shorter - std::mem::replace(&mut length, shorter));
            self.measure(search, nodes);
        }
    }
}

impl Search {
    /// How a stiff solid yields, in the substep that was last solved, to impulses that would
    /// move its nodes so far if they were free.
    pub fn respond(&mut self, moves: &[DVec3], masses: impl Iterator<Item = f64>) -> &[DVec3] {
        self.gradient.clear();
        self.gradient.extend(moves.iter().zip(masses).map(|(it, mass)| it * -mass));
        self.aim_by_matrix();
        &self.direction
    }

    /// Finds how the solid has turned since its matrix was made.
    fn follow(&mut self, nodes: &Nodes<'_>) {
        let centre: DVec3 =
            nodes.starts.iter().zip(nodes.shares).map(|(place, share)| place * share).sum();
        let all = nodes.shares.iter().zip(nodes.starts).zip(&*nodes.guide);
        let covariance =
            covariance(all.map(|((&share, place), &guide)| (share, place - centre, guide)));
        self.rotation = refine(self.rotation, &covariance).0;
    }

    fn aim_by_masses(&mut self, nodes: &Nodes<'_>, factor: f64) {
        self.direction.clear();
        self.direction.extend(
            self.gradient
                .iter()
                .zip(nodes.inverse_masses)
                .map(|(it, inverse)| it * (-factor * inverse)),
        );
    }

    fn aim_by_matrix(&mut self) {
        let axes = DMat3::from_quat(self.rotation);
        self.blocks.clear();
        self.blocks.resize(self.gradient.len().div_ceil(2), [0.0; 6]);
        for (place, gradient) in
            self.blocks.as_flattened_mut().chunks_exact_mut(3).zip(&self.gradient)
        {
            axes.mul_transpose_vec3(-*gradient).write_to_slice(place);
        }
        self.matrix.solve(&mut self.blocks, &[]);
        let solved = self.blocks.as_flattened().chunks_exact(3).take(self.gradient.len());
        self.direction.clear();
        self.direction.extend(solved.map(|it| axes * DVec3::from_slice(it)));
    }

    fn slope(&self) -> f64 {
        self.gradient.iter().zip(&self.direction).map(|(gradient, it)| gradient.dot(*it)).sum()
    }

    fn advance(&self, nodes: &mut Nodes<'_>, length: f64) {
        nodes.places.iter_mut().zip(&self.direction).for_each(|(place, it)| *place += it * length);
    }

    /// The square of the correction so far, or of the motion if that is less, weighted by mass.
    fn effort(&self, nodes: &Nodes<'_>) -> f64 {
        let from = |origins: &[DVec3]| {
            let all = nodes.places.iter().zip(origins).zip(nodes.shares);
            all.map(|((place, origin), share)| share * place.distance_squared(*origin)).sum::<f64>()
        };
        from(&self.free).min(from(nodes.starts)) * nodes.mass
    }
}
