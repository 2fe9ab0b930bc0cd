//! Convex solids from meshes.
//!
//! The inside of the mesh is cut by planes across its axes. The part whose hull holds the most
//! empty space is cut next, where that leaves the smallest hulls.

use super::cell::{Interior, area};
use super::{Geometry, Kind};
use crate::{Aabb, GeometryError};
use glam::DVec3;
use s2math::Pose;
use s2math::convert::Scalar;

/// Planes to try across each axis. It is odd, so that one is in the middle.
const PLANES: usize = 7;
/// The share of a part's empty space that a cut is credited for being far from the ends, or on
/// a face. No one cut shrinks the hull of a ring, and this chooses one after which the next does.
const BALANCE: f64 = 0.2;
/// The trial hulls of a part with more points than this are estimated from the outermost.
const TRIAL_POINTS: usize = 2048;

/// How finely [`Geometry::decomposed`] divides a mesh. It stops at whichever limit comes first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Decomposition {
    max_hulls: usize,
    tolerance: f64,
}

impl Default for Decomposition {
    fn default() -> Self {
        Self { max_hulls: 32, tolerance: 0.05 }
    }
}

impl Decomposition {
    /// The most hulls to make, from 1 to [`Geometry::MAX_CHILDREN`]. The default is 32.
    pub fn max_hulls(self, max_hulls: usize) -> Self {
        Self { max_hulls, ..self }
    }

    /// The empty space that the hulls may take in, as a fraction of the mesh's volume. The default
    /// is 0.05.
    pub fn tolerance(self, fraction: impl Scalar) -> Self {
        Self { tolerance: fraction.widen(), ..self }
    }

    fn check(self) -> Result<Self, GeometryError> {
        let (count, max) = (self.max_hulls, Geometry::MAX_CHILDREN);
        if !(1..=max).contains(&count) {
            return Err(GeometryError::Count { what: "hulls to make", count, min: 1, max });
        }
        let fits = (0.0..f64::INFINITY).contains(&self.tolerance);
        fits.then_some(self).ok_or(GeometryError::Tolerance(self.tolerance))
    }
}

impl Geometry {
    /// The convex hull of a mesh's triangles. The mesh need not be closed, but must not be flat,
    /// or have more vertices than [`Geometry::hull`] takes.
    pub fn convex_hull(&self) -> Result<Self, GeometryError> {
        self.require_mesh()?;
        let mut points = Vec::new();
        self.for_each_vertex(|_, vertex, _| points.push(vertex));
        Self::hull(&points)
    }

    /// A compound of convex hulls that cover the inside of a closed mesh, and don't overlap.
    ///
    /// The cuts follow the mesh's own axes, so it takes the fewest hulls when its features do too.
    /// Where shells of the mesh overlap, their volume counts twice, and it may stop early.
    /// A shell that is wound against the rest is a cavity within them, and solid elsewhere.
    pub fn decomposed(&self, settings: Decomposition) -> Result<Self, GeometryError> {
        let Decomposition { max_hulls, tolerance } = settings.check()?;
        self.require_mesh()?;
        let solid = Interior::of(self).ok_or(GeometryError::OpenMesh)?;
        // The floor keeps rounding from cutting up a part that is convex.
        let allowance = tolerance.max(1e-6) * volume(self);
        let (mut open, mut done) = (vec![Part::within(&solid, &solid.bounds)?], Vec::new());
        while open.len() + done.len() < max_hulls
            && open.iter().map(|part| part.waste).sum::<f64>() > allowance
            && let Some(worst) = open.pop()
        {
            match worst.cut(&solid) {
                Some(halves) => open.extend(halves),
                None => done.push(worst),
            }
            open.sort_by(|a, b| a.waste.total_cmp(&b.waste));
        }
        Self::compound(open.into_iter().chain(done).map(|it| (Pose::IDENTITY, it.hull)))
    }

    fn require_mesh(&self) -> Result<(), GeometryError> {
        let is_mesh = matches!(self.0, Kind::Mesh(_));
        is_mesh.then_some(()).ok_or(GeometryError::NotAMesh { kind: self.kind_name() })
    }
}

/// A place to cut, across an axis.
struct Plane {
    axis: usize,
    level: f64,
    /// Of the largest polygon that lies in it.
    face_area: f64,
}

/// What the solid has in a box.
struct Part {
    cell: Aabb,
    hull: Geometry,
    /// The volume of the hull that is outside the solid.
    waste: f64,
    is_detailed: bool,
}

impl Part {
    fn within(solid: &Interior<'_>, cell: &Aabb) -> Result<Self, GeometryError> {
        let points = solid.vertices(cell);
        let hull = Geometry::hull(&points)?;
        let waste = (volume(&hull) - solid.volume(cell)).max(0.0);
        let is_detailed = points.len() > TRIAL_POINTS;
        Ok(Self { cell: Aabb::from_points(points), hull, waste, is_detailed })
    }

    /// `None` if every cut leaves a side that is too thin for a hull.
    fn cut(&self, solid: &Interior<'_>) -> Option<[Self; 2]> {
        let longest = (self.cell.max - self.cell.min).max_element();
        let trial = |Plane { axis, level, face_area }| {
            let mut cells = [self.cell; 2];
            (cells[0].max[axis], cells[1].min[axis]) = (level, level);
            let [below, above] =
                cells.map(|cell| trial_volume(solid.vertices(&cell), self.is_detailed));
            let inset = (level - self.cell.min[axis]).min(self.cell.max[axis] - level);
            let merit = if face_area > 0.0 { 0.6 } else { inset / longest };
            Some((below? + above? - BALANCE * self.waste * merit, cells))
        };
        let mut trials: Vec<_> = self.planes(solid).filter_map(trial).collect();
        trials.sort_by(|a, b| a.0.total_cmp(&b.0));
        trials.iter().find_map(|(_, [below, above])| {
            Some([Self::within(solid, below).ok()?, Self::within(solid, above).ok()?])
        })
    }

    /// Each axis is divided into bands. A band's plane is that of its largest face across the
    /// axis, which would make a clean cut, or else its middle.
    fn planes(&self, solid: &Interior<'_>) -> impl Iterator<Item = Plane> {
        let Aabb { min, max } = self.cell;
        let band = (max - min) / PLANES as f64;
        let middle = |axis: usize, at: usize| min[axis] + (at as f64 + 0.5) * band[axis];
        let mut best: [[Plane; PLANES]; 3] = [0, 1, 2].map(|axis| {
            std::array::from_fn(|at| Plane { axis, level: middle(axis, at), face_area: 0.0 })
        });
        solid.surface(&self.cell, |polygon| {
            let (area, bounds) = (area(&polygon).abs(), Aabb::from_points(polygon));
            let axis = area.max_position();
            let level = bounds.min[axis];
            let is_inner = (level - min[axis]).min(max[axis] - level) > solid.flush;
            if is_inner && bounds.max[axis] - level <= solid.flush {
                let at = (((level - min[axis]) / band[axis]) as usize).min(PLANES - 1);
                if area[axis] > best[axis][at].face_area {
                    best[axis][at] = Plane { axis, level, face_area: area[axis] };
                }
            }
        });
        best.into_iter().flatten()
    }
}

fn volume(geometry: &Geometry) -> f64 {
    geometry.mass_properties(1.0).mass
}

/// About the volume of the points' hull, unless they are flat.
fn trial_volume(mut points: Vec<DVec3>, is_detailed: bool) -> Option<f64> {
    if is_detailed && !points.is_empty() {
        let size = Aabb::from_points(points.iter().copied()).half_extents();
        let grid =
            (0..729).map(|at| DVec3::from([at % 9, at / 9 % 9, at / 81].map(f64::from)) - 4.0);
        let directions = grid.filter(|it| it.abs().max_element() == 4.0).map(|it| it / size);
        let outermost =
            |along: DVec3| points[super::hull::highest(&points, 0..points.len(), along)];
        points = directions.map(outermost).collect();
    }
    Geometry::hull(&points).ok().as_ref().map(volume)
}
