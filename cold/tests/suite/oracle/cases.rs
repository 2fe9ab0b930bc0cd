//! Pairs of shapes in awkward places, each as a geometry and as the oracle's parts.

use super::parts::{Part, Solid};
use cold::glam::{DQuat, DVec3, dvec3};
use cold::{Collider, ColliderId, CollisionWorld, Geometry, Pose};
use proptest::prelude::*;
use proptest::sample::select;
use std::f64::consts::FRAC_PI_2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Sphere,
    Cuboid,
    Capsule,
    Cylinder,
    Hull,
    /// A hull with so many vertices that its surface is walked, not scanned.
    Drum,
    HalfSpace,
    Compound,
    Mesh,
    HeightField,
}

impl Kind {
    const ALL: [Self; 10] = {
        use Kind::*;
        [Sphere, Cuboid, Capsule, Cylinder, Hull, Drum, HalfSpace, Compound, Mesh, HeightField]
    };

    pub fn is_convex(self) -> bool {
        self as u8 <= Self::HalfSpace as u8
    }

    pub fn is_surface(self) -> bool {
        matches!(self, Self::Mesh | Self::HeightField)
    }

    /// With these half extents, or near them.
    fn build(self, half: DVec3) -> (Geometry, Vec<Part>) {
        let ends = [DVec3::Y * -half.y, DVec3::Y * half.y];
        let wedge = [[-1., -1., -1.], [1., -1., -1.], [1., -1., 1.], [-1., -1., 1.], [0.2, 1., 0.]];
        let wedge = wedge.map(|corner| DVec3::from(corner) * half);
        let (geometry, parts) = match self {
            Self::Sphere => (Geometry::sphere(half.x), vec![Part::of([DVec3::ZERO], half.x)]),
            Self::Cuboid => {
                let signs = |at: u32| DVec3::from([0, 1, 2].map(|bit| f64::from(at >> bit & 1)));
                let corners: Vec<_> = (0..8).map(|at| (2.0 * signs(at) - 1.0) * half).collect();
                (Geometry::cuboid(2.0 * half), vec![Part::of(corners, 0.0)])
            }
            // A flat one has no length at all.
            Self::Capsule if half.y < 0.05 * half.x => {
                (Geometry::capsule(half.x, 0.0), vec![Part::of([DVec3::ZERO], half.x)])
            }
            Self::Capsule => {
                (Geometry::capsule(half.x, 2.0 * half.y), vec![Part::of(ends, half.x)])
            }
            Self::Cylinder => {
                let solid = Solid { disc: Some((DVec3::Y, half.x)), ..Solid::of(ends.into()) };
                (Geometry::cylinder(half.x, 2.0 * half.y), vec![Part::Solid(solid)])
            }
            Self::Hull => {
                // Points that repeat, or lie on an edge, in a face or inside, must change nothing.
                let idle = [wedge[0], wedge[0].midpoint(wedge[1]), ends[0], DVec3::ZERO];
                (Geometry::hull([&wedge[..], &idle].concat()), vec![Part::of(wedge, 0.0)])
            }
            Self::Drum => {
                let corner = |at: u32| {
                    let spoke = [dvec3(1.0, -1.0, 0.0), dvec3(0.7, 1.0, 0.0)][at as usize % 2];
                    DQuat::from_rotation_y(f64::from(at / 2) * FRAC_PI_2 / 5.0) * spoke * half
                };
                let points: Vec<DVec3> = (0..40).map(corner).collect();
                let rims = (0..40).map(|at| [at, (at + 2) % 40]);
                let links = rims.chain((0..20).map(|at| [2 * at, 2 * at + 1])).collect();
                (Geometry::hull(&points), vec![Part::Solid(Solid { links, ..Solid::of(points) })])
            }
            Self::HalfSpace => {
                let part = Part::HalfSpace { point: DVec3::ZERO, normal: DVec3::Y };
                (Geometry::half_space(DVec3::Y), vec![part])
            }
            Self::Compound => {
                let turned = Pose::new(half * 0.4, DQuat::from_rotation_x(FRAC_PI_2));
                let children =
                    [(Pose::from_position(half * -0.4), Self::Capsule), (turned, Self::Hull)];
                let built = children.map(|(pose, kind)| (pose, kind.build(half * 0.5)));
                let parts = built.iter().map(|(pose, (_, parts))| parts[0].placed(pose)).collect();
                (Geometry::compound(built.map(|(pose, (child, _))| (pose, child))), parts)
            }
            Self::Mesh => {
                let sides = [[1, 0, 4], [2, 1, 4], [3, 2, 4], [0, 3, 4], [0, 1, 2], [0, 2, 3]];
                let triangles = [&sides[..], &[[0, 0, 1], [4, 4, 4]]].concat();
                let parts = sides.map(|side| Part::of(side.map(|at| wedge[at as usize]), 0.0));
                (Geometry::mesh(wedge, triangles), parts.into())
            }
            Self::HeightField => {
                let heights = [0.0, 0.0, 0.5, 0.0, 0.0, -0.5].map(|height| height * half.y);
                let vertex = |at: usize| {
                    dvec3((at % 3) as f64 - 1.0, 0.0, (at / 3 * 2) as f64 - 1.0) * half
                        + DVec3::Y * heights[at]
                };
                let triangles = [[0, 3, 4], [0, 4, 1], [1, 4, 5], [1, 5, 2]];
                let parts = triangles.map(|corners| Part::of(corners.map(vertex), 0.0));
                let size = [2.0 * half.x, 2.0 * half.z];
                (Geometry::height_field(heights, 3, 2, size), parts.into())
            }
        };
        (geometry.unwrap(), parts)
    }
}

pub struct Shape {
    pub kind: Kind,
    pub geometry: Geometry,
    pub pose: Pose,
    local: Vec<Part>,
}

impl Shape {
    pub fn parts(&self) -> Vec<Part> {
        self.parts_at(&self.pose)
    }

    pub fn parts_at(&self, pose: &Pose) -> Vec<Part> {
        self.local.iter().map(|part| part.placed(pose)).collect()
    }

    /// A point that is farthest along `direction`. `blend` chooses one of a face or an edge.
    fn outermost(&self, direction: DVec3, blend: DVec3, size: f64) -> DVec3 {
        let parts = self.parts();
        let solids = parts.iter().filter_map(|part| match part {
            Part::Solid(solid) => Some(solid),
            Part::HalfSpace { .. } => None,
        });
        let Some(solid) = solids.max_by(|a, b| a.extent(direction).total_cmp(&b.extent(direction)))
        else {
            return self.pose.position + self.pose.rotation * (blend.with_y(0.0) * size);
        };
        let top = solid.points.iter().map(|it| it.dot(direction)).fold(f64::MIN, f64::max);
        let level = solid.points.iter().filter(|it| it.dot(direction) >= top - 1e-13 * size);
        let steps = level.zip(blend.abs().to_array().into_iter().cycle());
        let point = steps.fold(None, |at: Option<DVec3>, (&next, share)| {
            Some(at.map_or(next, |at| at.lerp(next, share)))
        });
        let rim = solid.disc.map_or(DVec3::ZERO, |(axis, radius)| match direction.cross(axis) {
            across if across.length() < 1e-13 => axis.any_orthonormal_vector() * radius * blend.x,
            across => axis.cross(across).normalize() * radius,
        });
        point.unwrap() + rim + direction * solid.radius
    }
}

/// What decides a case for each pair of kinds.
#[derive(Clone, Debug)]
pub struct Setting {
    pub sizes: [f64; 2],
    proportions: [DVec3; 2],
    /// Of A, and of B against A.
    rotations: [DQuat; 2],
    /// In A's frame.
    toward_b: DVec3,
    blends: [DVec3; 2],
    /// In sizes of the smaller. With none, the two have the same origin.
    gap: Option<f64>,
}

pub struct Case {
    pub shapes: [Shape; 2],
    /// Of A and B, along which they are `gap` apart, if both are convex.
    pub toward_b: DVec3,
    pub gap: Option<f64>,
    pub small: f64,
    pub large: f64,
    /// The least half extent of either.
    pub thinnest: f64,
    pub world: CollisionWorld,
    pub ids: [ColliderId; 2],
}

impl Setting {
    /// Each ordered pair of kinds.
    pub fn cases(&self) -> impl Iterator<Item = Case> {
        Kind::ALL.into_iter().flat_map(move |a| Kind::ALL.map(|b| self.case([a, b])))
    }

    fn case(&self, kinds: [Kind; 2]) -> Case {
        let halves = [0, 1].map(|side| self.proportions[side] * self.sizes[side]);
        let rotations = [self.rotations[0], self.rotations[0] * self.rotations[1]];
        let [a, mut b] = [0, 1].map(|side| {
            let (geometry, local) = kinds[side].build(halves[side]);
            Shape { kind: kinds[side], geometry, pose: Pose::from_rotation(rotations[side]), local }
        });
        let toward_b = match kinds {
            [Kind::HalfSpace, _] => a.pose.rotation * DVec3::Y,
            [_, Kind::HalfSpace] => b.pose.rotation * DVec3::NEG_Y,
            _ => a.pose.rotation * self.toward_b,
        };
        let [size_a, size_b] = self.sizes;
        let (small, large) = (size_a.min(size_b), size_a.max(size_b));
        let gap = self.gap.map(|gap| gap * small);
        if let Some(gap) = gap {
            b.pose.position = a.outermost(toward_b, self.blends[0], size_a) + toward_b * gap
                - b.outermost(-toward_b, self.blends[1], size_b);
        }
        let mut world = CollisionWorld::new();
        let ids = [&a, &b].map(|shape| {
            world.insert(Collider::new(shape.geometry.clone(), shape.pose).unwrap(), ()).unwrap()
        });
        let thinnest = halves[0].min(halves[1]).min_element();
        Case { shapes: [a, b], toward_b, gap, small, large, thinnest, world, ids }
    }
}

/// On the grid, faces are flush and edges in line.
pub fn vectors() -> impl Strategy<Value = DVec3> + Clone {
    let anywhere = prop::array::uniform3(-1.0..1.0).prop_map(DVec3::from);
    prop_oneof![anywhere.clone(), anywhere.prop_map(DVec3::round)]
}

/// Square, square but for a turn about one axis, nearly square, or anyhow.
fn rotations() -> impl Strategy<Value = DQuat> + Clone {
    let tilts = select(vec![0.0, 0.0, 0.0, 1e-9, 1e-6, 1e-3, 3.0, 3.0]);
    (vectors(), vectors(), tilts).prop_map(|(quarters, tilt, size)| {
        let angles = (2.0 * quarters).round() * FRAC_PI_2;
        let square = DQuat::from_rotation_x(angles.x) * DQuat::from_rotation_z(angles.z);
        DQuat::from_scaled_axis(tilt * size) * square
    })
}

pub fn settings() -> impl Strategy<Value = Setting> {
    let sizes =
        [[1.0, 1.0], [1e-2, 1e-2], [1e3, 1e3], [1.0, 0.3], [0.1, 10.0], [1e2, 1e-2], [1.0, 1e4]];
    let proportions = prop_oneof![
        prop::array::uniform3(0.3..1.0).prop_map(DVec3::from),
        select(vec![DVec3::ONE, DVec3::ONE, dvec3(1.0, 0.01, 1.0), dvec3(0.01, 1.0, 0.01)]),
    ];
    let directions = prop_oneof![
        vectors().prop_map(|vector| vector.normalize_or(DVec3::Y)),
        select(vec![DVec3::X, DVec3::Y, DVec3::NEG_Y]),
    ];
    let gaps = [0.0, 0.0, 1e-9, -1e-9, 1e-6, 1e-3, -1e-4, 0.1, -0.02, -0.5, 3.0].map(Some);
    use prop::array::uniform2 as two;
    let parts = (two(proportions), two(rotations()), directions, two(vectors()));
    (select(sizes.to_vec()), parts, select([&gaps[..], &[None]].concat())).prop_map(
        |(sizes, (proportions, rotations, toward_b, blends), gap)| Setting {
            sizes,
            proportions,
            rotations,
            toward_b,
            blends,
            gap,
        },
    )
}
