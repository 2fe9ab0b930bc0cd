//! Distances by brute force: every pair of convex parts, across every axis that could part them.
//! It shares no code with `cold`.

use cold::Pose;
use cold::glam::{DMat3, DVec3};

/// A convex solid: the hull of some points, grown by a disc and by a ball.
#[derive(Clone, Debug)]
pub struct Solid {
    pub points: Vec<DVec3>,
    /// Pairs of the points, among which are all the edges.
    pub links: Vec<[usize; 2]>,
    /// The unit normal of the disc, and its radius. It makes a cylinder of a segment.
    pub disc: Option<(DVec3, f64)>,
    pub radius: f64,
}

#[derive(Clone, Debug)]
pub enum Part {
    Solid(Solid),
    HalfSpace { point: DVec3, normal: DVec3 },
}

impl Part {
    pub fn of(points: impl Into<Vec<DVec3>>, radius: f64) -> Self {
        Self::Solid(Solid { radius, ..Solid::of(points.into()) })
    }

    pub fn placed(&self, pose: &Pose) -> Self {
        match self {
            Self::Solid(Solid { points, links, disc, radius }) => Self::Solid(Solid {
                links: links.clone(),
                points: points.iter().map(|&it| pose.position + pose.rotation * it).collect(),
                disc: disc.map(|(normal, radius)| (pose.rotation * normal, radius)),
                radius: *radius,
            }),
            &Self::HalfSpace { point, normal } => Self::HalfSpace {
                point: pose.position + pose.rotation * point,
                normal: pose.rotation * normal,
            },
        }
    }

    /// All that it passes through in a translation.
    pub fn swept(&self, by: DVec3) -> Self {
        match self {
            Self::Solid(solid) => {
                let points = solid.points.iter().flat_map(|&point| [point, point + by]).collect();
                let ends = solid
                    .links
                    .iter()
                    .flat_map(|link| [0, 1].map(|end| link.map(|at| 2 * at + end)));
                let paths = (0..solid.points.len()).map(|at| [2 * at, 2 * at + 1]);
                Self::Solid(Solid { points, links: ends.chain(paths).collect(), ..*solid })
            }
            &Self::HalfSpace { point, normal } => {
                Self::HalfSpace { point: point + normal * normal.dot(by).max(0.0), normal }
            }
        }
    }
}

impl Solid {
    /// With a link between each two points.
    pub fn of(points: Vec<DVec3>) -> Self {
        let links = (0..points.len()).flat_map(|from| (0..from).map(move |to| [from, to]));
        Self { links: links.collect(), points, disc: None, radius: 0.0 }
    }

    /// A point that is farthest along a unit direction, without the ball, and with less disc.
    fn support(&self, direction: DVec3, erosion: f64) -> DVec3 {
        let mut best = self.points[0];
        for &point in &self.points {
            if direction.dot(point - best) > 0.0 {
                best = point;
            }
        }
        let Some((axis, radius)) = self.disc else { return best };
        let outward = axis.cross(direction.cross(axis)).normalize_or_zero();
        best + outward * (radius - erosion) - axis * erosion.copysign(axis.dot(direction))
    }

    pub fn extent(&self, direction: DVec3) -> f64 {
        let of_disc =
            self.disc.map_or(0.0, |(axis, radius)| radius * axis.cross(direction).length());
        let heights = self.points.iter().map(|point| point.dot(direction));
        heights.fold(f64::MIN, f64::max) + of_disc + self.radius
    }

    /// The line of each link, but for those that are parallel to an earlier one.
    fn edges(&self) -> Vec<DVec3> {
        let mut edges: Vec<DVec3> = Vec::new();
        let lines = self.links.iter().map(|&[from, to]| self.points[to] - self.points[from]);
        for edge in lines.filter_map(DVec3::try_normalize) {
            if edges.iter().all(|other| other.cross(edge).length_squared() > 1e-28) {
                edges.push(edge);
            }
        }
        edges
    }
}

/// The width of the empty slab across a unit axis from `a` to `b`; negative if they overlap on it.
pub fn slab(a: &Solid, b: &Solid, axis: DVec3) -> f64 {
    -b.extent(-axis) - a.extent(axis)
}

/// The distance between two sets of parts. If it is negative, it is minus the depth of the deepest
/// pair; with a cylinder, it may then overstate that depth.
pub fn distance(a: &[Part], b: &[Part]) -> f64 {
    let pairs = a.iter().flat_map(|a| b.iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| between(a, b)).fold(f64::INFINITY, f64::min)
}

fn between(a: &Part, b: &Part) -> f64 {
    match (a, b) {
        (Part::Solid(a), Part::Solid(b)) => between_solids(a, b),
        (Part::Solid(_), _) => between(b, a),
        (Part::HalfSpace { point, normal }, Part::Solid(b)) => {
            -b.extent(-normal) - normal.dot(*point)
        }
        (Part::HalfSpace { point, normal }, Part::HalfSpace { point: other, normal: facing }) => {
            let is_parallel = normal.distance(-facing) < 1e-12;
            if is_parallel { normal.dot(other - point) } else { f64::NEG_INFINITY }
        }
    }
}

/// No slab is wider than the distance, and for polytopes one of these is as wide: across two
/// edges, which includes every face; from corner to corner; or from an edge to a corner.
fn between_solids(a: &Solid, b: &Solid) -> f64 {
    let mut widest = f64::NEG_INFINITY;
    let mut try_axis = |axis: DVec3| {
        if let Some(axis) = axis.try_normalize() {
            widest = widest.max(slab(a, b, axis)).max(slab(a, b, -axis));
        }
    };
    // The last two stand in where the edges are all in line, or there are none.
    let edges = [a.edges(), b.edges(), vec![DVec3::X, DVec3::Y]].concat();
    for (index, edge) in edges.iter().enumerate() {
        edges[..index].iter().for_each(|other| try_axis(edge.cross(*other)));
    }
    for from in &a.points {
        b.points.iter().for_each(|to| try_axis(to - from));
    }
    for (near, far) in [(a, b), (b, a)] {
        for [from, to] in near.links.iter().map(|link| link.map(|at| near.points[at])) {
            let edge = to - from;
            far.points.iter().for_each(|point| try_axis(edge.cross((point - from).cross(edge))));
        }
    }
    // From a cylinder to a point, the way is along its axis, across it, or from a rim.
    for (cylinder, dot) in [(a, b), (b, a)] {
        if let (Some((axis, radius)), &[from, to], &[point]) =
            (cylinder.disc, &cylinder.points[..], &dot.points[..])
        {
            let across = axis.cross((point - from).cross(axis));
            let across = across.normalize_or(axis.any_orthonormal_vector());
            let rim = point - across * radius;
            [axis, across, rim - from, rim - to].into_iter().for_each(try_axis);
            return widest;
        }
    }
    let discs = [a.disc, b.disc].into_iter().flatten();
    if let Some(radius) = discs.clone().map(|(_, radius)| radius).reduce(f64::min) {
        discs.for_each(|(axis, _)| try_axis(axis));
        // What just touches has no best direction to find, unless it is first worn down a little.
        for erosion in [0.0, 1e-8 * radius, 1e-6 * radius] {
            search_directions(a, b, erosion, &mut try_axis);
        }
    }
    widest
}

/// The width of a slab is concave in its axis, so the ellipsoid method closes in on the widest.
fn search_directions(a: &Solid, b: &Solid, erosion: f64, mut visit: impl FnMut(DVec3)) {
    let (mut center, mut shape) = (DVec3::ZERO, DMat3::IDENTITY);
    for step in 0..700 {
        let axis = center.normalize_or(DVec3::X);
        let uphill = match center.length_squared() {
            1.0.. => -center,
            _ => b.support(-axis, erosion) - a.support(axis, erosion),
        };
        if step % 4 == 0 {
            visit(axis);
        }
        let Some(cut) = (shape.transpose() * uphill).try_normalize() else { return visit(axis) };
        let (reach, widening) = (shape * cut, (9.0_f64 / 8.0).sqrt());
        center += reach / 4.0;
        let along_cut = DMat3::from_cols(reach * cut.x, reach * cut.y, reach * cut.z);
        shape = shape * widening + along_cut * (0.75 - widening);
    }
}
