//! The finite elements of a solid, stepped by the implicit Euler method.
//!
//! Elements are tetrahedra of ten nodes: those of four are far too stiff in bending. The material is
//! the stable neo-Hookean of Smith, de Goes and Kim, which is Hooke's at small strains, and recovers
//! from being turned inside out:
//!
//! ψ = μ/2·(|F|² − 3) − μ·(J − 1) + (λ + μ)/2·(J − 1)².
//!
//! A substep finds the places z at which ½·|z − y|²_M + h²·E(z) is least, where y is where the
//! nodes would go if they were free. Its matrix only guides that search, so it is kept while it serves.

use super::at;
use super::fit::{covariance, outer, refine, settle};
use super::lattice::EDGES;
use super::tissue::Fault;
use glam::{DMat3, DQuat, DVec3};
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

/// One of the four points at which an element is integrated.
#[derive(Clone, Copy, Debug)]
struct Sample {
    /// Of each node's shape function, at rest.
    gradients: [DVec3; 10],
    volume: f64,
}

#[derive(Debug)]
pub(super) struct Bulk {
    elements: Vec<([u32; 10], [Sample; 4])>,
    mu: f64,
    lambda: f64,
    /// The square of its highest frequency at rest, at 1 kg/m³.
    top_frequency: f64,
}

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
    pub starts: &'a [DVec3],
    /// What the last substep added to the places that were free.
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
}

fn cofactors(matrix: &DMat3) -> DMat3 {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = *matrix;
    DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y))
}

impl Sample {
    fn new(nodes: &[DVec3; 10], corner: usize) -> Self {
        const NEAR: f64 = 0.585_410_196_624_968_5;
        let slopes = [DVec3::NEG_ONE, DVec3::X, DVec3::Y, DVec3::Z];
        let weight = |index: usize| if index == corner { NEAR } else { (1.0 - NEAR) / 3.0 };
        let gradients =
            std::array::from_fn(|node| match node.checked_sub(4).map(|edge| EDGES[edge]) {
                None => slopes[node] * (4.0 * weight(node) - 1.0),
                Some([a, b]) => (slopes[a] * weight(b) + slopes[b] * weight(a)) * 4.0,
            });
        let jacobian = Self { gradients, volume: 0.0 }.deformation(nodes);
        let to_rest = jacobian.inverse().transpose();
        Self { gradients: gradients.map(|it| to_rest * it), volume: jacobian.determinant() / 24.0 }
    }

    #[inline(always)]
    fn deformation(&self, nodes: &[DVec3; 10]) -> DMat3 {
        let mut sum = DMat3::ZERO;
        for index in 1..10 {
            sum += outer(nodes[index] - nodes[0], self.gradients[index]);
        }
        sum
    }
}

impl Bulk {
    /// Adds the volume that each node stands for to `volumes`.
    pub fn new(
        rest: &[DVec3],
        ids: &[[u32; 10]],
        young: f64,
        poisson: f64,
        volumes: &mut [f64],
    ) -> Result<Self, Fault> {
        let mut elements = Vec::with_capacity(ids.len());
        for (index, &ids) in ids.iter().enumerate() {
            let nodes = at(rest, ids);
            let mut samples = [0, 1, 2, 3].map(|corner| Sample::new(&nodes, corner));
            let size = EDGES.iter().map(|&[a, b]| nodes[a].distance(nodes[b])).fold(0.0, f64::max);
            let sign = samples[0].volume.signum();
            samples.iter_mut().for_each(|sample| sample.volume *= sign);
            if !samples.iter().all(|sample| sample.volume > 1e-8 * size * size * size) {
                return Err(Fault::Flat(index));
            }
            // In proportion to the diagonal of the consistent mass matrix, so that none is negative.
            let volume: f64 = samples.iter().map(|sample| sample.volume).sum();
            for (node, id) in ids.into_iter().enumerate() {
                volumes[id as usize] += volume * if node < 4 { 1.0 / 36.0 } else { 4.0 / 27.0 };
            }
            elements.push((ids, samples));
        }
        let mu = young / (2.0 + 2.0 * poisson);
        let lambda = 2.0 * mu * poisson / (1.0 - 2.0 * poisson);
        let mut bulk = Self { elements, mu, lambda, top_frequency: 0.0 };
        bulk.top_frequency = bulk.find_top_frequency(rest, volumes);
        Ok(bulk)
    }

    /// By the power method, on small displacements.
    fn find_top_frequency(&self, rest: &[DVec3], volumes: &[f64]) -> f64 {
        let size = 1e-6 * libm::cbrt(self.elements[0].1[0].volume);
        let irregular = |index: usize| {
            DVec3::new(0.618, 0.414, 0.732).map(|it| (it * index as f64).fract() - 0.5)
        };
        let mut mode: Vec<_> = (0..rest.len()).map(irregular).collect();
        let longest =
            |mode: &[DVec3]| mode.iter().map(|it| it.length()).fold(f64::MIN_POSITIVE, f64::max);
        for _ in 0..12 {
            let scale = size / longest(&mode);
            let places: Vec<_> =
                rest.iter().zip(&mode).map(|(rest, it)| rest + it * scale).collect();
            mode.fill(DVec3::ZERO);
            self.add_gradient(&places, size.recip(), &mut mode);
            mode.iter_mut()
                .zip(volumes)
                .for_each(|(it, volume)| *it /= volume.max(f64::MIN_POSITIVE));
        }
        longest(&mode)
    }

    /// Adds that of the strain energy, times a factor.
    fn add_gradient(&self, places: &[DVec3], factor: f64, gradient: &mut [DVec3]) {
        for (ids, samples) in &self.elements {
            let (nodes, mut sums) = (at(places, *ids), [DVec3::ZERO; 10]);
            for sample in samples {
                let deformation = sample.deformation(&nodes);
                let (cofactors, weight) = (cofactors(&deformation), sample.volume * factor);
                let swelling = deformation.x_axis.dot(cofactors.x_axis) - 1.0;
                let pressure = (self.lambda + self.mu) * swelling - self.mu;
                let stress = deformation * (self.mu * weight) + cofactors * (pressure * weight);
                for (sum, gradient) in sums.iter_mut().zip(&sample.gradients) {
                    *sum += stress * *gradient;
                }
            }
            for index in 0..10 {
                gradient[ids[index] as usize] += sums[index];
            }
        }
    }

    fn deformations<'a>(&'a self, places: &'a [DVec3]) -> impl Iterator<Item = (DMat3, f64)> {
        self.elements.iter().flat_map(|(ids, samples)| {
            let nodes = at(places, *ids);
            samples.iter().map(move |sample| (sample.deformation(&nodes), sample.volume))
        })
    }

    pub fn volume(&self, places: &[DVec3]) -> f64 {
        self.deformations(places)
            .map(|(deformation, volume)| deformation.determinant() * volume)
            .sum()
    }

    pub fn energy(&self, places: &[DVec3]) -> f64 {
        let density = |deformation: DMat3| {
            let squares: f64 = deformation.to_cols_array().iter().map(|it| it * it).sum();
            let swelling = deformation.determinant() - 1.0;
            self.mu * ((squares - 3.0) / 2.0 - swelling)
                + (self.lambda + self.mu) * swelling * swelling / 2.0
        };
        self.deformations(places).map(|(deformation, volume)| density(deformation) * volume).sum()
    }

    /// M + h²·K, where K is Hooke's law turned with the material.
    fn factor(&self, Search { matrix, is_arranged, .. }: &mut Search, nodes: &Nodes<'_>) {
        let count = nodes.places.len().div_ceil(2);
        if !std::mem::replace(is_arranged, true) {
            let pairs = self
                .elements
                .iter()
                .flat_map(|(ids, _)| ids.iter().flat_map(|&a| ids.map(|b| [a / 2, b / 2])));
            matrix.arrange(count, pairs.filter(|[a, b]| a < b), &[]);
        }
        matrix.clear();
        for node in 0..2 * count {
            let inverse = nodes.inverse_masses.get(node).filter(|&&it| it > 0.0).unwrap_or(&1.0);
            matrix.add_quarter([node as u32; 2], &(DMat3::IDENTITY / *inverse));
        }
        for (ids, samples) in &self.elements {
            let places = at(nodes.guide, *ids);
            let turned = samples.map(|sample| {
                let deformation = sample.deformation(&places);
                let DMat3 { x_axis, y_axis, .. } = deformation;
                let rotation =
                    settle(super::fit::axes_of([DVec3::ZERO, x_axis, y_axis]), &deformation);
                let cofactors = cofactors(&deformation);
                sample.gradients.map(|it| [it, rotation * it, cofactors * it])
            });
            let free = (0..10).filter(|&node| nodes.inverse_masses[ids[node] as usize] > 0.0);
            for (a, b) in free
                .clone()
                .flat_map(|a| free.clone().filter(move |&b| a <= b).map(move |b| (a, b)))
            {
                let mut block = DMat3::ZERO;
                for (sample, turned) in samples.iter().zip(&turned) {
                    let (a, b) = (turned[a], turned[b]);
                    let shear = DMat3::IDENTITY * a[0].dot(b[0]) + outer(b[1], a[1]);
                    block += (shear * self.mu + outer(a[2], b[2]) * self.lambda) * sample.volume;
                }
                matrix.add_quarter([ids[a], ids[b]], &(block * nodes.substep * nodes.substep));
            }
        }
        matrix.factor(&[]);
    }

    /// The square of the most that an element has turned against the whole since the matrix was made.
    /// The matrix then takes bending for stretching, and makes a poor guide look like a good one.
    fn most_turn(&self, rotation: DQuat, nodes: &Nodes<'_>) -> f64 {
        let axes = DMat3::from_quat(rotation);
        let edges = self.elements.iter().flat_map(|(ids, _)| [[ids[0], ids[1]], [ids[2], ids[3]]]);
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
        self.add_gradient(nodes.places, nodes.substep * nodes.substep, gradient);
        gradient
            .iter_mut()
            .zip(nodes.inverse_masses)
            .filter(|it| *it.1 == 0.0)
            .for_each(|it| *it.0 = DVec3::ZERO);
    }

    pub fn project(&self, search: &mut Search, mut nodes: Nodes<'_>) {
        let stiffness = self.top_frequency / nodes.density * nodes.substep * nodes.substep;
        let is_gentle = stiffness < GENTLE * GENTLE;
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
