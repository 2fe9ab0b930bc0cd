//! The threads and the bending of a cloth, as position-based constraints (XPBD).
//!
//! Each is solved once in a substep, from no force. So a rigid thread gives by about its load times
//! h² over the mass of a vertex, and the substep is kept short enough for that to be slight.

use super::at;
use super::tissue::Fault;
use glam::{DVec3, Vec4};
use std::collections::{BTreeMap, BTreeSet};

/// However soft an edge is, it is rigid past this strain, so that no triangle is crushed flat.
const MOST_CRUSH: f32 = 0.3;
/// Past this many times the tolerance, threads get more sweeps in a substep, up to so many.
const JERK: f64 = 1.2;
const MOST_SWEEPS: usize = 4;
/// The greatest (ω·h)² of a hinge over the time for which its force is held, and the longest such time, in seconds.
const GENTLE: f64 = 0.02;
const LONGEST_BEND: f64 = 1.001 / 240.0;

#[derive(Clone, Copy, Debug)]
struct Edge {
    ends: [u32; 2],
    /// Its length at rest, squared.
    square: f64,
    /// When it is shorter, and when it is longer, in N/m.
    stiffnesses: [f64; 2],
    is_thread: bool,
}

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
    edges: Vec<Edge>,
    /// Those on the bias come before it.
    first_thread: usize,
    hinges: Vec<Hinge>,
}

/// What a [`Sheet`]'s constraints do in a substep of one length, at one mass.
#[derive(Debug, Default)]
pub(super) struct Gains {
    made_for: [f64; 2],
    /// Bending is gentle, and so is worked out once in this many substeps.
    pub bending_period: usize,
    edges: Vec<Pack>,
    /// How far each corner moves for each metre of the sum.
    hinges: Vec<[f64; 4]>,
}

/// Four edges, which mostly share no vertex. An error is small beside a length, so `f32` serves for it.
#[derive(Clone, Copy, Debug, Default)]
struct Pack {
    ends: [[u32; 2]; 4],
    /// One over the square of each length at rest.
    squares: [f64; 4],
    /// The share of an error that is undone, if it is short and if it is long.
    gains: [Vec4; 2],
    /// Of each end in that.
    shares: [[f64; 2]; 4],
    most_stretch: Vec4,
}

impl Pack {
    /// The way along each edge, and its strain. That is (l² − r²)/(l² + r²), which is right to first
    /// order, and takes no root.
    #[inline(always)]
    fn measure(&self, places: &[DVec3]) -> ([DVec3; 4], Vec4) {
        let (mut ways, mut ratios) = ([DVec3::ZERO; 4], [0.0; 4]);
        for lane in 0..4 {
            ways[lane] = places[self.ends[lane][1] as usize] - places[self.ends[lane][0] as usize];
            ratios[lane] = (ways[lane].length_squared() * self.squares[lane] - 1.0) as f32;
        }
        (ways, Vec4::from_array(ratios) / (Vec4::from_array(ratios) + 2.0))
    }

    /// The stretch of each thread that is the solver's doing.
    #[inline]
    fn excess(&self, strain: Vec4, slack: Vec4) -> Vec4 {
        Vec4::select(
            self.most_stretch.cmpgt(Vec4::ONE),
            (strain - slack).max(Vec4::ZERO) * self.gains[1],
            Vec4::ZERO,
        )
    }
}

fn cotangent(a: DVec3, b: DVec3) -> f64 {
    a.dot(b) / a.cross(b).length()
}

/// Orders constraints so that neighbours in the list share no vertex. None then waits for the one
/// before it, and the sweep has no direction for the cloth to drift in.
fn interleave<T: Copy>(items: &mut [T], vertices: usize, ids: impl Fn(&T) -> &[u32]) {
    let mut used = vec![0u64; vertices];
    let mut coloured = Vec::with_capacity(items.len());
    for item in items.iter() {
        let colour =
            ids(item).iter().fold(0, |all, &id| all | used[id as usize]).trailing_ones().min(63);
        ids(item).iter().for_each(|&id| used[id as usize] |= 1 << colour);
        coloured.push((colour, *item));
    }
    coloured.sort_by_key(|it| it.0);
    items.iter_mut().zip(coloured).for_each(|(item, it)| *item = it.1);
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
        interleave(&mut edges, rest.len(), |it| &it.ends);
        edges.sort_by_key(|edge| edge.is_thread);
        interleave(&mut hinges, rest.len(), |it| &it.corners);
        Ok(Self { first_thread: edges.partition_point(|edge| !edge.is_thread), edges, hinges })
    }

    pub fn threads(&self) -> Vec<[u32; 2]> {
        self.edges.iter().filter(|edge| edge.is_thread).map(|edge| edge.ends).collect()
    }

    pub fn tune(&self, gains: &mut Gains, inverse_masses: &[f64], mass: f64, substep: f64) {
        if std::mem::replace(&mut gains.made_for, [mass, substep]) == [mass, substep] {
            return;
        }
        let compliance = |stiffness: f64| (stiffness * substep * substep).recip();
        gains.edges.clear();
        gains.edges.resize(self.edges.len().div_ceil(4), Pack::default());
        for (index, &Edge { ends, square, stiffnesses, is_thread }) in self.edges.iter().enumerate()
        {
            let (pack, lane) = (&mut gains.edges[index / 4], index % 4);
            let [a, b] = ends.map(|id| inverse_masses[id as usize]);
            let total = (a + b).max(f64::MIN_POSITIVE);
            (pack.ends[lane], pack.squares[lane], pack.shares[lane]) =
                (ends, square.recip(), [a / total, b / total]);
            [pack.gains[0][lane], pack.gains[1][lane]] =
                stiffnesses.map(|it| (total / (total + compliance(it))) as f32);
            pack.most_stretch[lane] = if is_thread { f32::INFINITY } else { MOST_CRUSH };
        }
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

    /// Moves the places that the vertices are about to reach.
    /// Rigid threads are gone over again while a jerk has them past the tolerance. Returns how often they were.
    pub fn project(
        &self,
        gains: &Gains,
        slack: &mut Vec<Vec4>,
        places: &mut [DVec3],
        tolerance: f64,
    ) -> usize {
        slack.resize(gains.edges.len(), Vec4::ZERO);
        let (bias, threads) = gains.edges.split_at(self.first_thread.div_ceil(4));
        Self::sweep(bias, slack, places);
        let is_rigid = self.edges.last().is_some_and(|edge| edge.stiffnesses[1].is_infinite());
        let mut sweeps = 1;
        while f64::from(Self::sweep(threads, &slack[bias.len()..], places)) > JERK * tolerance
            && is_rigid
            && sweeps < MOST_SWEEPS
        {
            sweeps += 1;
        }
        sweeps
    }

    /// Returns the greatest strain that it met.
    fn sweep(packs: &[Pack], slack: &[Vec4], places: &mut [DVec3]) -> f32 {
        let mut most = Vec4::ZERO;
        for (pack, &slack) in packs.iter().zip(slack) {
            let (ways, strain) = pack.measure(places);
            most = most.max(strain);
            let strain = strain - strain.min(slack).max(Vec4::ZERO);
            let elastic = strain.max(Vec4::splat(-MOST_CRUSH)).min(pack.most_stretch);
            let gain = Vec4::select(strain.cmpgt(Vec4::ZERO), pack.gains[1], pack.gains[0]);
            let undone = (strain - elastic + elastic * gain).to_array();
            for lane in 0..4 {
                let ([a, b], undone) = (pack.ends[lane], f64::from(undone[lane]));
                places[a as usize] += ways[lane] * (undone * pack.shares[lane][0]);
                places[b as usize] -= ways[lane] * (undone * pack.shares[lane][1]);
            }
        }
        most.max_element()
    }

    /// The greatest strain of a thread that is the solver's doing, and not the material's.
    pub fn excess_strain(&self, gains: &Gains, slack: &[Vec4], places: &[DVec3]) -> f64 {
        let all = gains
            .edges
            .iter()
            .zip(slack)
            .map(|(pack, &slack)| pack.excess(pack.measure(places).1, slack));
        all.fold(Vec4::ZERO, Vec4::max).max_element().into()
    }

    /// Shorter substeps make threads stiffer, which would multiply the energy in their strain. So they
    /// are let off a share of that, and take it up slowly, as their slack fades.
    pub fn let_off(
        &self,
        gains: &Gains,
        slack: &mut [Vec4],
        places: &[DVec3],
        [share, fading]: [f64; 2],
    ) {
        for (pack, slack) in
            gains.edges.iter().zip(slack).filter(|it| share > 0.0 || *it.1 != Vec4::ZERO)
        {
            let strain = pack.measure(places).1;
            let new = (*slack * fading as f32).min(strain).max(Vec4::ZERO)
                + pack.excess(strain, *slack) * share as f32;
            *slack = Vec4::select(new.cmpgt(Vec4::splat(1e-6)), new, Vec4::ZERO);
        }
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
