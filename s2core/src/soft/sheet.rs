//! A cloth's material: its [edges](super::edges), and its bending, as position-based constraints.

use super::at;
use super::edges::{Edge, Edges, Pack, coloured};
use super::tissue::Fault;
use glam::DVec3;
use std::collections::{BTreeMap, BTreeSet};

/// The greatest (ω·h)² of a hinge over the time for which its force is held, and the longest such time, in seconds.
const GENTLE: f64 = 0.02;
const LONGEST_BEND: f64 = 1.001 / 240.0;

/// Two triangles on an edge. The weighted sum of their corners is as long as the edge times the
/// angle between them, as in the quadratic bending model of Bergou and others.
#[derive(Clone, Copy, Debug)]
struct Hinge {
    corners: [u32; 4],
    weights: [f64; 4],
    /// The length of that sum at rest.
    rest: f64,
    stiffness: f64,
}

#[derive(Debug)]
pub(super) struct Sheet {
    pub edges: Edges,
    hinges: Vec<Hinge>,
}

/// What a [`Sheet`]'s constraints do in a substep of one length, at one mass.
#[derive(Debug, Default)]
pub(super) struct Gains {
    made_for: [f64; 2],
    /// Bending is gentle, and so is worked out once in this many substeps.
    pub bending_period: usize,
    pub edges: Vec<Pack>,
    /// How far each corner moves for each metre of the sum.
    hinges: Vec<[f64; 4]>,
}

fn cotangent(a: DVec3, b: DVec3) -> f64 {
    a.dot(b) / a.cross(b).length()
}

/// A weave bends where each thread passes a vertex, and only twists across its bias. Each thread
/// comes with the area that it stands for.
fn along_threads(
    rest: &[DVec3],
    threads: impl Iterator<Item = ([u32; 2], f64)>,
    bending: f64,
) -> Vec<Hinge> {
    let (mut spokes, mut hinges) = (vec![Vec::new(); rest.len()], Vec::new());
    for ([a, b], area) in threads {
        spokes[a as usize].push((b, area));
        spokes[b as usize].push((a, area));
    }
    for (spokes, middle) in spokes.iter().zip(0..).filter(|it| it.0.len() <= 4) {
        let pairs = (0..spokes.len())
            .flat_map(|second| (0..second).map(move |first| [spokes[first], spokes[second]]));
        for [(from, one), (to, other)] in pairs {
            let [a, b, c] = at(rest, [from, middle, to]);
            let (before, after) = (a.distance(b), b.distance(c));
            if a.distance(c) > (1.0 - 1e-9) * (before + after) {
                let weights = [before.recip(), -before.recip() - after.recip(), after.recip(), 0.0];
                let stiffness = bending * 2.0 * (one + other) / (before + after).powi(2);
                hinges.push(Hinge {
                    corners: [from, middle, to, to],
                    weights,
                    rest: 0.0,
                    stiffness,
                });
            }
        }
    }
    hinges
}

impl Sheet {
    /// Adds the area that each vertex stands for to `areas`.
    pub fn new(
        rest: &[DVec3],
        triangles: &[[u32; 3]],
        bias: &[[u32; 2]],
        [stretch, shear, bending]: [f64; 3],
        areas: &mut [f64],
    ) -> Result<Self, Fault> {
        let sorted = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
        // For each edge, the far corner and the area of each of its triangles.
        let mut wings = BTreeMap::<[u32; 2], smallvec::SmallVec<[(u32, f64); 2]>>::new();
        for (index, &triangle @ [i, j, k]) in triangles.iter().enumerate() {
            let [a, b, c] = at(rest, triangle);
            let area = (b - a).cross(c - a).length() / 2.0;
            if area <= 1e-6 * (a.distance_squared(b) + a.distance_squared(c)) {
                return Err(Fault::Flat(index));
            }
            for [from, to, far] in [[i, j, k], [j, k, i], [k, i, j]] {
                areas[far as usize] += area / 3.0;
                wings.entry(sorted([from, to])).or_default().push((far, area));
            }
        }
        let bias: BTreeSet<_> = bias.iter().copied().map(sorted).collect();
        let (mut edges, mut hinges) = (Vec::new(), Vec::new());
        for (&ends, wings) in &wings {
            let [a, b] = at(rest, ends);
            let (square, area) = (a.distance_squared(b), wings.iter().map(|it| it.1).sum::<f64>());
            let is_thread = !bias.contains(&ends);
            // Pushed, a thread buckles. If it didn't, a mesh could fold only along its edges.
            let moduli =
                if is_thread { [stretch.min(4.0 * shear), stretch] } else { [4.0 * shear; 2] };
            edges.push(Edge {
                ends,
                square,
                stiffnesses: moduli.map(|it| it * area / square),
                is_thread,
            });
            if let &[(left, _), (right, _)] = &wings[..]
                && bending > 0.0
                && left != right
                && (bias.is_empty() || !is_thread)
            {
                let far = at(rest, [left, right]);
                let [at_a, at_b] = [(a, b), (b, a)]
                    .map(|(end, other)| far.map(|it| cotangent(other - end, it - end)));
                let weights =
                    [at_b[0] + at_b[1], at_a[0] + at_a[1], -at_a[0] - at_b[0], -at_a[1] - at_b[1]];
                let bend =
                    ((b - a) * weights[1] + (far[0] - a) * weights[2] + (far[1] - a) * weights[3])
                        .length();
                let rest = if bend * bend > 1e-12 * square { bend } else { 0.0 };
                hinges.push(Hinge {
                    corners: [ends[0], ends[1], left, right],
                    weights,
                    rest,
                    stiffness: bending / area * if is_thread { 1.0 } else { 0.5 },
                });
            }
        }
        if bending > 0.0 && !bias.is_empty() {
            let threads = wings.iter().filter(|it| !bias.contains(it.0));
            hinges.extend(along_threads(
                rest,
                threads.map(|(&ends, it)| (ends, it.iter().map(|it| it.1).sum())),
                bending,
            ));
        }
        let hinges = coloured(&hinges, rest.len(), |it| &it.corners).into_iter().map(|it| it.1);
        Ok(Self { edges: Edges::new(&edges, rest.len()), hinges: hinges.collect() })
    }

    pub fn threads(&self) -> Vec<[u32; 2]> {
        self.edges.iter().filter(|edge| edge.is_thread).map(|edge| edge.ends).collect()
    }

    pub fn tune(&self, gains: &mut Gains, inverse_masses: &[f64], mass: f64, substep: f64) {
        if std::mem::replace(&mut gains.made_for, [mass, substep]) == [mass, substep] {
            return;
        }
        let compliance = |stiffness: f64| (stiffness * substep * substep).recip();
        self.edges.tune(&mut gains.edges, inverse_masses, substep);
        let frequency = |hinge: &Hinge| {
            let moves = hinge
                .corners
                .iter()
                .zip(hinge.weights)
                .map(|(&id, it)| it * it * inverse_masses[id as usize]);
            hinge.stiffness * moves.sum::<f64>()
        };
        let longest = (GENTLE / self.hinges.iter().map(frequency).fold(0.0, f64::max))
            .sqrt()
            .min(LONGEST_BEND);
        gains.bending_period = ((longest / substep) as usize).max(1);
        let compliance =
            |stiffness: f64| compliance(stiffness) / (gains.bending_period as f64).powi(2);
        gains.hinges.clear();
        gains.hinges.extend(self.hinges.iter().map(
            |Hinge { corners, weights, stiffness, .. }| {
                let moves: [f64; 4] =
                    std::array::from_fn(|at| weights[at] * inverse_masses[corners[at] as usize]);
                let total =
                    (0..4).map(|at| weights[at] * moves[at]).sum::<f64>() + compliance(*stiffness);
                moves.map(|it| it / total)
            },
        ));
    }

    /// Finds what bending adds to each vertex's velocity in each substep of its period. `places` is room to work in.
    pub fn bend(
        &self,
        gains: &Gains,
        starts: &[DVec3],
        velocities: &[DVec3],
        places: &mut [DVec3],
        bends: &mut Vec<DVec3>,
    ) {
        let (count, time) =
            (gains.bending_period as f64, gains.bending_period as f64 * gains.made_for[1]);
        bends.clear();
        bends
            .extend(starts.iter().zip(velocities).map(|(start, velocity)| start + velocity * time));
        places.copy_from_slice(bends);
        for (Hinge { corners, weights, rest, .. }, moves) in self.hinges.iter().zip(&gains.hinges) {
            let [a, b, c, d] = at(places, *corners);
            let mut bend = a * weights[0] + b * weights[1] + c * weights[2] + d * weights[3];
            if *rest > 0.0 {
                bend -= bend.normalize_or_zero() * *rest;
            }
            places[corners[3] as usize] = d - bend * moves[3];
            places[corners[2] as usize] = c - bend * moves[2];
            places[corners[1] as usize] = b - bend * moves[1];
            places[corners[0] as usize] = a - bend * moves[0];
        }
        bends
            .iter_mut()
            .zip(&*places)
            .for_each(|(bend, place)| *bend = (place - *bend) * (count * time).recip());
    }

    pub fn energy(&self, places: &[DVec3]) -> f64 {
        let stretching = self.edges.iter().map(|edge| {
            let [a, b] = at(places, edge.ends);
            let stretch = a.distance(b) - edge.square.sqrt();
            (edge.stiffnesses[usize::from(stretch > 0.0)], stretch)
        });
        let bending = self.hinges.iter().map(|hinge| {
            let sum: DVec3 = at(places, hinge.corners)
                .iter()
                .zip(hinge.weights)
                .map(|(it, weight)| *it * weight)
                .sum();
            (hinge.stiffness, sum.length() - hinge.rest)
        });
        stretching
            .chain(bending)
            .filter(|it| it.0.is_finite())
            .map(|(stiffness, it)| 0.5 * stiffness * it * it)
            .sum()
    }
}
