//! The finite elements of a solid, and their material.
//!
//! Elements are tetrahedra of ten nodes: those of four are far too stiff in bending. The material is
//! the stable neo-Hookean of Smith, de Goes and Kim, which is Hooke's at small strains, and recovers
//! from being turned inside out:
//!
//! ψ = μ/2·(|F|² − 3) − μ·(J − 1) + (λ + μ)/2·(J − 1)².

use super::fit::{axes_of, settle};
use super::lattice::EDGES;
use super::tissue::Fault;
use super::{PACK, at};
use glam::{DMat3, DVec3};
use s2math::lanes::{Kernel, Lanes, Vector3, Width};
use s2math::spatial::outer;
use s2math::wide;

/// One of the four points at which an element is integrated.
#[derive(Clone, Copy, Debug)]
struct Sample {
    /// Of each node's shape function, at rest.
    gradients: [DVec3; 10],
    volume: f64,
}

/// A [`Sample`] of each of some elements. The first node's gradient is minus the sum of the others'.
#[derive(Clone, Copy, Debug, Default)]
struct Samples {
    gradients: [[[f64; PACK]; 3]; 9],
    volumes: [f64; PACK],
}

#[derive(Debug)]
pub(super) struct Elements {
    list: Vec<([u32; 10], [Sample; 4])>,
    /// The same, across lanes.
    packs: Vec<[Samples; 4]>,
    mu: f64,
    lambda: f64,
    /// The square of its highest frequency at rest, at 1 kg/m³.
    pub top_frequency: f64,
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

impl Elements {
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
        let packs = elements.chunks(PACK).map(|it| [0, 1, 2, 3].map(|at| Samples::of(it, at)));
        let packs = packs.collect();
        let mut all = Self { list: elements, packs, mu, lambda, top_frequency: 0.0 };
        all.top_frequency = all.find_top_frequency(rest, volumes);
        Ok(all)
    }

    /// By the power method, on small displacements.
    fn find_top_frequency(&self, rest: &[DVec3], volumes: &[f64]) -> f64 {
        let size = 1e-6 * libm::cbrt(self.list[0].1[0].volume);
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
            self.add_gradient(&places, size.recip(), &mut mode, Width::widest());
            mode.iter_mut()
                .zip(volumes)
                .for_each(|(it, volume)| *it /= volume.max(f64::MIN_POSITIVE));
        }
        longest(&mode)
    }

    /// The nodes of each.
    pub fn ids(&self) -> impl Iterator<Item = &[u32; 10]> {
        self.list.iter().map(|it| &it.0)
    }

    /// Adds that of the strain energy, times a factor.
    pub fn add_gradient(
        &self,
        places: &[DVec3],
        factor: f64,
        gradient: &mut [DVec3],
        width: Width,
    ) {
        width.run_f64(Gradient { elements: self, places, factor, gradient });
    }

    fn deformations<'a>(&'a self, places: &'a [DVec3]) -> impl Iterator<Item = (DMat3, f64)> {
        self.list.iter().flat_map(|(ids, samples)| {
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

    /// Visits the blocks of the stiffness matrix, each once, between the nodes that are free. It is
    /// Hooke's law, turned as the material is at these places.
    pub fn stiffness(
        &self,
        places: &[DVec3],
        is_free: impl Fn(u32) -> bool,
        mut visit: impl FnMut([u32; 2], DMat3),
    ) {
        for (ids, samples) in &self.list {
            let places = at(places, *ids);
            let turned = samples.map(|sample| {
                let deformation = sample.deformation(&places);
                let DMat3 { x_axis, y_axis, .. } = deformation;
                let rotation = settle(axes_of([DVec3::ZERO, x_axis, y_axis]), &deformation);
                let cofactors = cofactors(&deformation);
                sample.gradients.map(|it| [it, rotation * it, cofactors * it])
            });
            let free = (0..10).filter(|&node| is_free(ids[node]));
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
                visit([ids[a], ids[b]], block);
            }
        }
    }
}

impl Samples {
    fn of(elements: &[([u32; 10], [Sample; 4])], corner: usize) -> Self {
        let mut pack = Self::default();
        for (lane, (_, samples)) in elements.iter().enumerate() {
            pack.volumes[lane] = samples[corner].volume;
            for (axes, gradient) in pack.gradients.iter_mut().zip(&samples[corner].gradients[1..]) {
                (0..3).for_each(|axis| axes[axis][lane] = gradient[axis]);
            }
        }
        pack
    }
}

struct Gradient<'a> {
    elements: &'a Elements,
    places: &'a [DVec3],
    factor: f64,
    gradient: &'a mut [DVec3],
}

impl Kernel for Gradient<'_> {
    type Output = ();

    fn run<V: Lanes>(mut self) {
        wide!(V, {
            for (index, elements) in self.elements.list.chunks(V::COUNT).enumerate() {
                let first = index * V::COUNT;
                self.add::<V>(elements, &self.elements.packs[first / PACK], first % PACK);
            }
        });
    }
}

impl Gradient<'_> {
    /// For the elements of the lanes from `first` on.
    #[inline(always)]
    fn add<V: Lanes>(
        &mut self,
        elements: &[([u32; 10], [Sample; 4])],
        samples: &[Samples; 4],
        first: usize,
    ) {
        macro_rules! load {
            ($numbers:expr) => {{
                let numbers = &$numbers[first..][..V::COUNT];
                V::from_fn(
                    #[inline(always)]
                    |lane| numbers[lane],
                )
            }};
        }
        let mut arms = [Vector3::<V>::zero(); 10];
        for (node, arm) in arms.iter_mut().enumerate() {
            *arm = Vector3::truncate(V::gather_f64(
                #[inline(always)]
                |lane| {
                    let id = elements[lane.min(elements.len() - 1)].0[node];
                    self.places[id as usize].extend(0.0).to_array()
                },
            ));
        }
        for node in 1..10 {
            let first = arms[0];
            arms[node] -= first;
        }

        let &Elements { mu, lambda, .. } = self.elements;
        let mut stresses = [[Vector3::zero(); 3]; 4];
        for (stress, Samples { gradients, volumes }) in stresses.iter_mut().zip(samples) {
            let mut columns = [Vector3::zero(); 3];
            for (&arm, gradient) in arms[1..].iter().zip(gradients) {
                for axis in 0..3 {
                    columns[axis] = columns[axis].add_scaled(arm, load!(gradient[axis]));
                }
            }
            let ([x, y, z], weight) = (columns, load!(volumes) * V::splat(self.factor));
            let cofactors = [y.cross(z), z.cross(x), x.cross(y)];
            let swelling = x.dot(cofactors[0]) - V::splat(1.0);
            let pressure = swelling.mul_add(V::splat(lambda + mu), V::splat(-mu));
            for axis in 0..3 {
                let unweighted = columns[axis] * V::splat(mu) + cofactors[axis] * pressure;
                stress[axis] = unweighted * weight;
            }
        }

        let (mut forces, mut total) = ([[DVec3::ZERO; PACK]; 10], Vector3::zero());
        for node in (0..10).rev() {
            let mut force = -total;
            if node > 0 {
                force = Vector3::zero();
                for (stress, Samples { gradients, .. }) in stresses.iter().zip(samples) {
                    for axis in 0..3 {
                        force = force.add_scaled(stress[axis], load!(gradients[node - 1][axis]));
                    }
                }
                total += force;
            }
            V::scatter_f64(
                force.extend(force.z),
                #[inline(always)]
                |lane, [x, y, z, _]| forces[node][lane] = DVec3::new(x, y, z),
            );
        }
        // Element by element, so that the order of the sums doesn't depend on the width.
        for (lane, (ids, _)) in elements.iter().enumerate() {
            for (&id, forces) in ids.iter().zip(&forces) {
                self.gradient[id as usize] += forces[lane];
            }
        }
    }
}
