//! Cloth against cloth, its own or another's.
//!
//! A sheet has no inside, so a vertex that has once slipped through a triangle can't tell that it
//! has, and is then held on the wrong side. So here each vertex is a bead, too large to pass between
//! the others. That never snags, and is cheap; but layers lie about half a cell apart.

use super::meeting::Tally;
use super::member::Member;
use super::surface::Surface;
use super::touch::{Pace, Vertices};
use super::tree::Bounds;
use glam::{DVec3, Vec3A, Vec4};

/// The gap that two vertices keep, in lengths of a thread. The middle of a square is 0.71 from its corners.
pub(super) const GAP: f64 = 0.8;
/// How much nearer than that, as a share of it, they are watched.
const MARGIN: f64 = 0.5;
/// Those that are fewer gaps apart at rest are neighbours, which threads keep apart.
const NEIGHBOURHOOD: f64 = 1.4;

/// How many vertices are tested against another's at once.
pub(super) const CLUSTER: usize = 8;

/// For some vertices, a ball round each one's path, with its half of the gap that is watched: x, y,
/// z and the radius. Lanes that have none are not numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cluster([[f32; CLUSTER]; 4]);

/// `path` gives a vertex's place and its translation.
pub(super) fn gather(
    surface: &Surface,
    path: impl Fn(usize) -> [DVec3; 2],
    clusters: &mut Vec<Cluster>,
) {
    clusters.clear();
    clusters.extend(surface.beads.chunks(CLUSTER).map(|run| {
        let mut balls = [[f32::NAN; CLUSTER]; 4];
        for (lane, &vertex) in run.iter().enumerate() {
            let [place, way] = path(vertex as usize);
            let radius = (surface.gaps[vertex as usize] * (1.0 + MARGIN) + way.length()) / 2.0;
            let ball = (place + way / 2.0).extend(radius).as_vec4();
            (0..4).for_each(|index| balls[index][lane] = ball[index]);
        }
        Cluster(balls)
    }));
}

impl Cluster {
    #[inline]
    fn ball(&self, lane: usize) -> Vec4 {
        Vec4::from_array(self.0.each_ref().map(|it| it[lane]))
    }

    pub fn bounds(&self) -> Bounds {
        let balls = (0..CLUSTER).map(|lane| self.ball(lane)).take_while(|it| !it.w.is_nan());
        let boxes = balls.map(|it| Bounds {
            min: Vec3A::from_vec4(it) - it.w,
            max: Vec3A::from_vec4(it) + it.w,
        });
        boxes.reduce(Bounds::union).unwrap_or_default()
    }

    /// A bit for each of its balls that meets another.
    #[inline]
    fn meeting(&self, ball: Vec4) -> u32 {
        (0..CLUSTER).step_by(4).fold(0, |bits, first| {
            let lanes = |index: usize| Vec4::from_slice(&self.0[index][first..]);
            let [x, y, z] = [lanes(0) - ball.x, lanes(1) - ball.y, lanes(2) - ball.z];
            let reach = lanes(3) + ball.w;
            bits | (x * x + y * y + z * z).cmplt(reach * reach).bitmask() << first
        })
    }
}

/// Two vertices that may meet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beads {
    ends: [u32; 2],
    gap: f64,
}

/// Lists those of two cloths, or of one, that may meet in so much time.
pub(super) fn find(
    [first, second]: [&Member; 2],
    [places, velocities]: [&[DVec3]; 2],
    time: f64,
    found: &mut Vec<Beads>,
) {
    let is_one = std::ptr::eq(first, second);
    let (least, rest) = (first.tissue.radius + second.tissue.radius, &first.tissue.recipe.rest);
    let mut consider = |a: u32, b: u32| {
        let gap = first.tissue.surface.gaps[a as usize]
            .max(second.tissue.surface.gaps[b as usize])
            .max(least);
        if is_one
            && rest[a as usize].distance_squared(rest[b as usize]) < (NEIGHBOURHOOD * gap).powi(2)
        {
            return;
        }
        let ends = [first.first + a, second.first + b];
        let apart = |all: &[DVec3]| all[ends[0] as usize] - all[ends[1] as usize];
        let (offset, path) = (apart(places), apart(velocities) * time);
        let share =
            (-offset.dot(path) / path.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        if (offset + path * share).length_squared() < (gap * (1.0 + MARGIN)).powi(2) {
            found.push(Beads { ends, gap });
        }
    };
    // The balls allow for half of each gap, and the greater one counts.
    let spare = first.tissue.surface.spacing.max(second.tissue.surface.spacing) * GAP / 2.0;
    let way = (second.drift - first.drift) * time / 2.0;
    let spare = if is_one { 0.0 } else { spare + way.length() };
    let moved = (-way).extend(spare).as_vec4();
    let mut visit = |a: u32, b: u32| {
        let [own, its] = [(first, a), (second, b)].map(|(member, cluster)| {
            let beads = &member.tissue.surface.beads[cluster as usize * CLUSTER..];
            (&member.soft.scratch.clusters[cluster as usize], beads)
        });
        for lane in 0..CLUSTER {
            let mut bits = its.0.meeting(own.0.ball(lane) + moved);
            if is_one && a == b {
                bits &= (1 << lane) - 1;
            }
            while bits != 0 {
                consider(own.1[lane], its.1[bits.trailing_zeros() as usize]);
                bits &= bits - 1;
            }
        }
    };
    if is_one {
        first.beads().against_itself(&mut visit);
    } else {
        first.beads().against(second.beads(), Bounds::new(way - spare, way + spare), &mut visit);
    }
}

/// Moves the ends of a substep so that they keep their gaps.
pub(super) fn solve(
    all: &[Beads],
    vertices: &mut Vertices<'_>,
    friction: f64,
    pace: Pace,
    tally: &mut Tally,
) {
    for &Beads { ends: [a, b], gap } in all {
        let (a, b) = (a as usize, b as usize);
        let offset = vertices.ends[a] - vertices.ends[b];
        if offset.length_squared() >= gap * gap {
            continue;
        }
        let (start, (normal, distance)) =
            (vertices.starts[a] - vertices.starts[b], offset.normalize_and_length());
        let opening = normal.dot(offset - start);
        let (depth, give) = (
            (gap - distance).min(pace.most_push - opening),
            vertices.inverse_masses[a] + vertices.inverse_masses[b],
        );
        if depth > 0.0 && give > 0.0 {
            let slip = (offset - start - normal * opening).clamp_length_max(friction * depth);
            let impulse = (normal * depth - slip) / give;
            vertices.ends[a] += impulse * vertices.inverse_masses[a];
            vertices.ends[b] -= impulse * vertices.inverse_masses[b];
            tally.add(impulse, normal, vertices.ends[a]);
            tally.first.get_or_insert(([0; 2], -opening / pace.substep));
        }
    }
}
