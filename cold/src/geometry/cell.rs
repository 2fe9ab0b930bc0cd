//! The part of a closed mesh's inside that lies in a box.

use super::Geometry;
use crate::Aabb;
use glam::{DVec3, Vec3Swizzles};
use smallvec::SmallVec;

/// Points that are nearer to a plane than this fraction of the mesh's size lie in it.
const FLUSH: f64 = 1e-9;
/// How far into a box its corners are tested, in units of [`FLUSH`]. The ratios are odd, so that
/// the test's ray meets no edge of a regular mesh.
const INSET: DVec3 = DVec3::new(103.1, 141.7, 173.9);

/// Flat and convex, and anticlockwise from outside.
pub(super) type Polygon = SmallVec<[DVec3; 9]>;

/// A closed mesh, as a solid.
pub(super) struct Interior<'a> {
    mesh: &'a Geometry,
    is_inside_out: bool,
    pub bounds: Aabb,
    /// [`FLUSH`], in metres.
    pub flush: f64,
}

impl<'a> Interior<'a> {
    /// `None` unless the mesh encloses a volume.
    pub fn of(mesh: &'a Geometry) -> Option<Self> {
        let (bounds, is_inside_out) = (mesh.local_aabb(), mesh.winding()? < 0.0);
        // Far from its origin, a mesh's coordinates are coarse for its size.
        let flush = FLUSH * bounds.half_extents().length() + 1e-15 * mesh.outer_radius();
        Some(Self { mesh, is_inside_out, bounds, flush })
    }

    /// Visits the parts of the triangles that bound the solid within a box.
    pub fn surface(&self, cell: &Aabb, mut visit: impl FnMut(Polygon)) {
        self.triangles_near(cell, |corners| {
            let mut polygon = Polygon::from_slice(&corners);
            for axis in 0..3 {
                polygon = self.clip(polygon, -DVec3::AXES[axis], -cell.min[axis]);
                polygon = self.clip(polygon, DVec3::AXES[axis], cell.max[axis]);
            }
            if polygon.len() > 2 {
                visit(polygon);
            }
        });
    }

    /// Points that have the same hull as the solid within a box, each once.
    pub fn vertices(&self, cell: &Aabb) -> Vec<DVec3> {
        let mut points = Vec::new();
        self.surface(cell, |polygon| points.extend(polygon));
        for corner in 0..8 {
            let is_upper = [1, 2, 4].map(|bit| corner & bit != 0).into();
            let (point, inset) = (DVec3::select(is_upper, cell.max, cell.min), INSET * self.flush);
            if self.contains(point + DVec3::select(is_upper, -inset, inset)) {
                points.push(point);
            }
        }
        // Two triangles cut their shared edge at points that differ by rounding.
        let place = |point: &DVec3| {
            ((point - self.bounds.min) / self.flush).round().to_array().map(|along| along as i64)
        };
        points.sort_by_cached_key(place);
        points.dedup_by_key(|point| place(point));
        points
    }

    /// The volume of the solid within a box: what is under its top faces, less what is under its
    /// bottom faces, counting only the heights that are in the box. Shells that are wound against
    /// each other make it too small.
    pub fn volume(&self, cell: &Aabb) -> f64 {
        let above = |floor: f64| {
            let column = Aabb::new(cell.min.with_y(floor), cell.max.with_y(self.bounds.max.y));
            let mut volume = 0.0;
            self.surface(&column, |polygon| {
                for edge in polygon[1..].windows(2) {
                    let [a, b, c] = [polygon[0], edge[0], edge[1]];
                    volume += (b - a).cross(c - a).y / 2.0 * ((a.y + b.y + c.y) / 3.0 - floor);
                }
            });
            volume
        };
        (above(cell.min.y) - above(cell.max.y)).abs()
    }

    /// Counts the ways out and the ways in along Z, so shells may overlap, or be wound either way.
    fn contains(&self, point: DVec3) -> bool {
        let mut exits = 0;
        self.triangles_near(&Aabb::new(point, point.with_z(self.bounds.max.z)), |corners| {
            let [a, b, c] = corners.map(|corner| corner - point);
            let weights =
                DVec3::from([(b, c), (c, a), (a, b)].map(|(p, q)| p.xy().perp_dot(q.xy())));
            let height = weights.dot(DVec3::new(a.z, b.z, c.z));
            exits += i32::from(weights.min_element() > 0.0 && height > 0.0);
            exits -= i32::from(weights.max_element() < 0.0 && height < 0.0);
        });
        exits != 0
    }

    fn triangles_near(&self, cell: &Aabb, mut visit: impl FnMut([DVec3; 3])) {
        self.mesh.pieces_overlapping(&cell.grown(self.flush), |index| {
            if let Some([a, b, c]) = self.mesh.triangle(index as usize) {
                visit(if self.is_inside_out { [a, c, b] } else { [a, b, c] });
            }
        });
    }

    /// Keeps what is below `level` along `up`. A polygon in that plane stays if the solid is below.
    fn clip(&self, polygon: Polygon, up: DVec3, level: f64) -> Polygon {
        let height = |point: &DVec3| match up.dot(*point) - level {
            height if height.abs() <= self.flush => 0.0,
            height => height,
        };
        let has_side = |sign: f64| polygon.iter().any(|point| sign * height(point) > 0.0);
        match (has_side(-1.0), has_side(1.0)) {
            (true, true) => {}
            (true, false) => return polygon,
            (false, false) if area(&polygon).dot(up) > 0.0 => return polygon,
            (false, _) => return Polygon::new(),
        }
        let mut kept = Polygon::new();
        for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (was, is) = (height(from), height(to));
            if was <= 0.0 {
                kept.push(*from);
            }
            if was * is < 0.0 {
                let crossing = from + (to - from) * (was / (was - is));
                kept.push(crossing - up * up.dot(crossing) + up * level);
            }
        }
        kept
    }
}

/// The outward normal times the area.
pub(super) fn area(polygon: &[DVec3]) -> DVec3 {
    polygon.windows(2).map(|edge| (edge[0] - polygon[0]).cross(edge[1] - polygon[0]) / 2.0).sum()
}
