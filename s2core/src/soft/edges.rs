//! The edges of a cloth, as position-based constraints (XPBD), packed across lanes.
//!
//! Each is solved once in a substep, from no force. So a rigid thread gives by about its load times
//! h² over the mass of a vertex, and the substep is kept short enough for that to be slight.
//!
//! Strain is (l² − r²)/(l² + r²), which is right to first order, and takes no root.

use super::{PACK, at};
use glam::DVec3;
use s2math::lanes::{Kernel, Lanes, Vector3, Width};
use s2math::wide;

/// However soft an edge is, it is rigid past this strain, so that no triangle is crushed flat.
const MOST_CRUSH: f64 = 0.3;
/// Past this many times the tolerance, threads get more sweeps in a substep, up to so many.
const JERK: f64 = 1.2;
const MOST_SWEEPS: usize = 4;
/// Items of this colour may share vertices.
const OVERFLOW: u32 = 63;

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub ends: [u32; 2],
    /// Its length at rest, squared.
    pub square: f64,
    /// When it is shorter, and when it is longer, in N/m.
    pub stiffnesses: [f64; 2],
    pub is_thread: bool,
}

#[derive(Debug)]
pub(super) struct Edges {
    /// Each pack's, which share no vertex. Those on the bias come first.
    groups: Vec<Vec<Edge>>,
    first_thread: usize,
    is_rigid: bool,
}

/// Edges in a substep of one length, at one mass. Lanes past `count` repeat the last.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pack {
    ends: [[u32; PACK]; 2],
    /// One over the square of each length at rest.
    squares: [f64; PACK],
    /// The share of an error that is undone, if it is short and if it is long.
    gains: [[f32; PACK]; 2],
    /// Each end's share of a move.
    shares: [[f64; PACK]; 2],
    count: u8,
}

/// For each pack of threads, the strain that they are let off for now. It is empty if none is.
pub(super) type Slack = Vec<[f32; PACK]>;

/// Orders constraints by colours, in each of which none shares a vertex. None then waits for the
/// one before it, and the sweep has no direction for the cloth to drift in.
pub(super) fn coloured<T: Copy>(
    items: &[T],
    vertices: usize,
    ids: impl Fn(&T) -> &[u32],
) -> Vec<(u32, T)> {
    let mut used = vec![0u64; vertices];
    let colour = |item: &T| {
        let taken = ids(item).iter().fold(0, |all, &id| all | used[id as usize]);
        let colour = taken.trailing_ones().min(OVERFLOW);
        ids(item).iter().for_each(|&id| used[id as usize] |= 1 << colour);
        (colour, *item)
    };
    let mut all: Vec<_> = items.iter().map(colour).collect();
    all.sort_by_key(|it| it.0);
    all
}

impl Edges {
    pub fn new(all: &[Edge], vertices: usize) -> Self {
        let [bias, threads] = [false, true].map(|is_thread| {
            let kind = Vec::from_iter(all.iter().copied().filter(|it| it.is_thread == is_thread));
            let kind = coloured(&kind, vertices, |it| &it.ends);
            let colours = kind.chunk_by(|a, b| a.0 == b.0 && a.0 != OVERFLOW);
            let packs = colours.flat_map(|colour| colour.chunks(PACK));
            Vec::from_iter(packs.map(|pack| Vec::from_iter(pack.iter().map(|it| it.1))))
        });
        let is_rigid = all.iter().any(|it| it.is_thread && it.stiffnesses[1].is_infinite());
        Self { first_thread: bias.len(), groups: [bias, threads].concat(), is_rigid }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Edge> {
        self.groups.iter().flatten()
    }

    pub fn tune(&self, packs: &mut Vec<Pack>, inverse_masses: &[f64], substep: f64) {
        packs.clear();
        for group in &self.groups {
            let mut pack = Pack { count: group.len() as u8, ..Pack::default() };
            for lane in 0..PACK {
                let Edge { ends, square, stiffnesses, .. } = group[lane.min(group.len() - 1)];
                let total: f64 = ends.iter().map(|&id| inverse_masses[id as usize]).sum();
                [pack.ends[0][lane], pack.ends[1][lane]] = ends;
                pack.squares[lane] = square.recip();
                if total > 0.0 {
                    [pack.shares[0][lane], pack.shares[1][lane]] =
                        ends.map(|id| inverse_masses[id as usize] / total);
                    [pack.gains[0][lane], pack.gains[1][lane]] = stiffnesses
                        .map(|it| (total / (total + (it * substep * substep).recip())) as f32);
                }
            }
            packs.push(pack);
        }
    }

    /// Moves the places that the vertices are about to reach. Rigid threads are gone over again
    /// while a jerk has them past the tolerance. Returns how often they were.
    pub fn project(
        &self,
        (packs, slack): (&[Pack], &[[f32; PACK]]),
        places: &mut [DVec3],
        tolerance: f64,
        width: Width,
    ) -> usize {
        let (bias, threads) = packs.split_at(self.first_thread);
        let mut sweep = |packs, slack, most_stretch| {
            width.run_f64(Sweep { packs, slack, most_stretch, places })
        };
        sweep(bias, &[], MOST_CRUSH);
        let mut sweeps = 1;
        while sweep(threads, slack, f64::INFINITY) > JERK * tolerance
            && self.is_rigid
            && sweeps < MOST_SWEEPS
        {
            sweeps += 1;
        }
        sweeps
    }

    /// The greatest strain of a thread that is the solver's doing, and not the material's.
    pub fn excess_strain(&self, packs: &[Pack], slack: &[[f32; PACK]], places: &[DVec3]) -> f64 {
        let mut most = 0.0f32;
        for (index, pack) in packs[self.first_thread..].iter().enumerate() {
            let slack = slack.get(index).unwrap_or(&[0.0; PACK]);
            for (lane, slack) in slack.iter().enumerate() {
                most = most.max((pack.strain(lane, places) - slack) * pack.gains[1][lane]);
            }
        }
        most.into()
    }

    /// Shorter substeps make threads stiffer, which would multiply the energy in their strain. So they
    /// are let off a share of that, and take it up slowly, as their slack fades.
    pub fn let_off(
        &self,
        packs: &[Pack],
        slack: &mut Slack,
        places: &[DVec3],
        [share, fading]: [f64; 2],
    ) {
        const LEAST_SLACK: f32 = 1e-6;
        let threads = &packs[self.first_thread..];
        if share > 0.0 {
            slack.resize(threads.len(), [0.0; PACK]);
        }
        for (pack, slack) in threads.iter().zip(&mut *slack) {
            for (lane, slack) in slack.iter_mut().enumerate() {
                let strain = pack.strain(lane, places);
                let new = (*slack * fading as f32).min(strain).max(0.0)
                    + (strain - *slack).max(0.0) * pack.gains[1][lane] * share as f32;
                *slack = if new > LEAST_SLACK { new } else { 0.0 };
            }
        }
        if slack.iter().all(|it| *it == [0.0; PACK]) {
            slack.clear();
        }
    }
}

impl Pack {
    fn strain(&self, lane: usize, places: &[DVec3]) -> f32 {
        let [a, b] = at(places, [self.ends[0][lane], self.ends[1][lane]]);
        let ratio = a.distance_squared(b) * self.squares[lane];
        ((ratio - 1.0) / (ratio + 1.0)) as f32
    }
}

/// One pass over some packs, which returns the greatest strain that it met.
struct Sweep<'a> {
    packs: &'a [Pack],
    slack: &'a [[f32; PACK]],
    most_stretch: f64,
    places: &'a mut [DVec3],
}

impl Kernel for Sweep<'_> {
    type Output = f64;

    fn run<V: Lanes>(self) -> f64 {
        let Self { packs, slack, most_stretch, places } = self;
        wide!(V, {
            let (mut most, zero, one) = (V::zero(), V::zero(), V::splat(1.0));
            for (index, pack) in packs.iter().enumerate() {
                let slack = slack.get(index).unwrap_or(&[0.0; PACK]);
                for first in (0..PACK / V::COUNT).map(|part| part * V::COUNT) {
                    if first >= pack.count.into() {
                        break;
                    }
                    macro_rules! load {
                        ($numbers:expr) => {
                            V::from_fn(
                                #[inline(always)]
                                |lane| $numbers[first + lane].into(),
                            )
                        };
                    }
                    let ids =
                        [&pack.ends[0][first..][..V::COUNT], &pack.ends[1][first..][..V::COUNT]];
                    let (a, b) = (gather::<V>(ids[0], places), gather::<V>(ids[1], places));
                    let way = b - a;
                    let ratio = way.dot(way) * load!(pack.squares);
                    let strain = (ratio - one) / (ratio + one);
                    most = most.max(strain);
                    let strain = strain - strain.min(load!(slack)).max(zero);
                    let elastic = strain.max(V::splat(-MOST_CRUSH)).min(V::splat(most_stretch));
                    let gain =
                        V::select(zero.less(strain), load!(pack.gains[1]), load!(pack.gains[0]));
                    let undone = elastic.mul_add(gain, strain - elastic);
                    scatter(ids[0], a.add_scaled(way, undone * load!(pack.shares[0])), places);
                    scatter(ids[1], b.add_scaled(way, -(undone * load!(pack.shares[1]))), places);
                }
            }
            (0..V::COUNT).map(|lane| most.lane(lane)).fold(0.0, f64::max)
        })
    }
}

/// Number by number: three of them don't make a quad, and moving them as one stalls.
#[inline(always)]
fn gather<V: Lanes>(ids: &[u32], places: &[DVec3]) -> Vector3<V> {
    macro_rules! along {
        ($axis:ident) => {
            V::from_fn(
                #[inline(always)]
                |lane| places[ids[lane] as usize].$axis,
            )
        };
    }
    Vector3::new(along!(x), along!(y), along!(z))
}

#[inline(always)]
fn scatter<V: Lanes>(ids: &[u32], Vector3 { x, y, z }: Vector3<V>, places: &mut [DVec3]) {
    for (lane, &id) in ids.iter().enumerate() {
        places[id as usize] = DVec3::new(x.lane(lane), y.lane(lane), z.lane(lane));
    }
}
