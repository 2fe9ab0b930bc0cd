//! Finds the pieces of a geometry, or the pairs of pieces of two, that a query must look at.

use super::ray_kinds::Ray;
use crate::bvh::StaticBvh;
use crate::geometry::{Convex, Kind};
use crate::{Aabb, Geometry};
use glam::DVec3;
use s2math::Pose;

/// What a search's `max` limits.
#[derive(Clone, Copy)]
pub(super) enum Search {
    /// The distance from a box.
    Around,
    /// How far a box moves in this unit direction.
    Along(DVec3),
}

impl Search {
    fn run(self, bvh: &StaticBvh, from: &Aabb, max: f64, visit: impl FnMut(u32, f64) -> f64) {
        match self {
            Self::Around => bvh.nearest(from, max, visit),
            Self::Along(way) => bvh.cast(from.center(), way, from.half_extents(), max, visit),
        }
    }

    /// Whether a search from one box may reach another.
    fn reaches(self, from: &Aabb, to: &Aabb, max: f64) -> bool {
        let Self::Along(direction) = self else { return from.distance(to) <= max };
        let ray = Ray { origin: from.center() - to.center(), direction };
        let half_size = from.half_extents() + to.half_extents();
        let rounding = 1e-12 * (from.center().abs() + to.center().abs() + half_size).max_element();
        ray.enter_cuboid(half_size + rounding).is_some_and(|entry| entry.distance <= max)
    }

    fn turned(self, turn: impl FnOnce(DVec3) -> DVec3) -> Self {
        match self {
            Self::Around => Self::Around,
            Self::Along(direction) => Self::Along(turn(direction)),
        }
    }
}

/// Visits the pieces that may be within `max` of a box of the geometry's frame, nearer ones first.
/// `visit` gets the current `max` and returns the next; so does this function.
pub(super) fn search(
    geometry: &Geometry,
    from: impl FnOnce() -> Aabb,
    kind: Search,
    mut max: f64,
    mut visit: impl FnMut(u32, f64) -> f64,
) -> f64 {
    let start = max;
    let mut visit_piece = |piece: u32, current: f64| {
        max = visit(piece, current);
        max
    };
    match &geometry.0 {
        Kind::Mesh(mesh) => kind.run(&mesh.bvh, &from(), start, visit_piece),
        Kind::Compound(compound) => kind.run(&compound.bvh, &from(), start, visit_piece),
        Kind::HeightField(field) => {
            let from = from();
            kind.run(&field.tiles, &from, start, |tile, current| {
                field.tile(tile).fold(current, |current, piece| {
                    let bounds = Aabb::from_points(field.triangle(piece));
                    let is_near = kind.reaches(&from, &bounds, current);
                    if is_near { visit_piece(piece, current) } else { current }
                })
            });
        }
        _ if start >= 0.0 => return visit(0, start),
        _ => {}
    }
    max
}

/// A convex part of a geometry, in its own frame.
#[derive(Clone, Copy)]
pub(super) enum Solid<'a> {
    Bounded(Convex<'a>),
    HalfSpace { normal: DVec3 },
}

/// A piece of a geometry, at a pose.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub index: u32,
    pub solid: Solid<'a>,
    pub pose: Pose,
}

impl<'a> Piece<'a> {
    /// A piece of a geometry that is at `pose`.
    pub fn of(geometry: &'a Geometry, pose: &Pose, index: u32) -> Option<Self> {
        let (solid, pose) = match geometry.0 {
            Kind::HalfSpace { normal } => (Solid::HalfSpace { normal }, *pose),
            _ => match geometry.piece(index)? {
                // Tolerances then follow the triangle's size, and not that of the mesh.
                (_, Convex::Triangle(corners)) => (
                    Solid::Bounded(Convex::Triangle(corners.map(|corner| corner - corners[0]))),
                    Pose::new(pose.transform_point(corners[0]), pose.rotation),
                ),
                (local, convex) => (Solid::Bounded(convex), *pose * local),
            },
        };
        Some(Self { index, solid, pose })
    }

    pub fn aabb(&self) -> Aabb {
        match self.solid {
            Solid::Bounded(convex) => convex.aabb(&self.pose),
            Solid::HalfSpace { normal } => Geometry(Kind::HalfSpace { normal }).aabb(&self.pose),
        }
    }
}

/// As [`search`], for the pieces of `a` against those of `b`. The pose, the direction in which `a`
/// moves and the pieces are in the frame of `b`.
pub(super) fn search_pairs(
    a: &Geometry,
    pose_a: &Pose,
    b: &Geometry,
    kind: Search,
    max: f64,
    mut visit: impl FnMut(&Piece<'_>, &Piece<'_>, f64) -> f64,
) {
    // Seen from `a`, it is `b` that moves, the other way.
    let reversed = kind.turned(|direction| pose_a.rotation.conjugate() * -direction);
    search(
        a,
        || b.aabb(&pose_a.inverse()),
        reversed,
        max,
        |index, max| {
            let Some(piece_a) = Piece::of(a, pose_a, index) else { return max };
            search(
                b,
                || piece_a.aabb(),
                kind,
                max,
                |index, max| {
                    Piece::of(b, &Pose::IDENTITY, index)
                        .map_or(max, |piece_b| visit(&piece_a, &piece_b, max))
                },
            )
        },
    );
}
