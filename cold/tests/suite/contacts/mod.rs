//! The narrow phase, and what its tests share.

mod convex;
mod properties;
mod samples;
mod surfaces;
mod sweeps;

use cold::glam::{DQuat, DVec3};
use cold::{ContactQuery, ContactScratch, Geometry, Manifold, PairCache, Pose, Sweep, manifolds};

const MARGIN: f64 = 0.02;

/// The manifolds, checked for what always holds, and the bound on the distance.
fn collide(a: &Geometry, sweep_a: Sweep, b: &Geometry, sweep_b: Sweep) -> (Vec<Manifold>, f64) {
    let query = ContactQuery { margin: MARGIN, continuous: true, length_scale: 1.0 };
    let (mut cache, mut scratch, mut out) =
        (PairCache::default(), ContactScratch::default(), vec![]);
    let bound = manifolds(a, &sweep_a, b, &sweep_b, query, &mut cache, &mut scratch, &mut out);
    assert!(bound >= 0.0);
    for manifold in &out {
        let points = manifold.points();
        assert!((manifold.normal.length() - 1.0).abs() < 1e-9, "{manifold:?}");
        assert!((0.0..=1.0).contains(&manifold.time) && !points.is_empty(), "{manifold:?}");
        for (index, point) in points.iter().enumerate() {
            assert!(point.position.is_finite() && point.separation.is_finite(), "{manifold:?}");
            assert!(
                points[..index].iter().all(|other| other.feature != point.feature),
                "{manifold:?}"
            );
        }
    }
    (out, bound)
}

/// The contacts of `b` with `a` at rest at the origin.
fn against(a: &Geometry, b: &Geometry, sweep: Sweep) -> Vec<Manifold> {
    collide(a, Sweep::still(Pose::IDENTITY), b, sweep).0
}

#[track_caller]
fn only(manifolds: Vec<Manifold>) -> Manifold {
    assert_eq!(manifolds.len(), 1, "{manifolds:?}");
    manifolds[0]
}

fn at(x: f64, y: f64, z: f64) -> Sweep {
    Sweep::still(Pose::from_position(DVec3::new(x, y, z)))
}

fn turned(sweep: Sweep, rotation: DQuat) -> Sweep {
    Sweep { pose: Pose::new(sweep.pose.position, rotation), ..sweep }
}

fn moving(sweep: Sweep, translation: DVec3) -> Sweep {
    Sweep { translation, ..sweep }
}

fn deepest(manifolds: &[Manifold]) -> f64 {
    let points = manifolds.iter().flat_map(Manifold::points);
    points.map(|point| point.separation).fold(f64::INFINITY, f64::min)
}

fn features(manifold: &Manifold) -> Vec<u32> {
    let mut features: Vec<u32> = manifold.points().iter().map(|point| point.feature).collect();
    features.sort_unstable();
    features
}

fn sphere(radius: f64) -> Geometry {
    Geometry::sphere(radius).unwrap()
}

fn cuboid(x: f64, y: f64, z: f64) -> Geometry {
    Geometry::cuboid(DVec3::new(x, y, z)).unwrap()
}

/// The same box as a hull, which takes the general route.
fn boxy_hull(x: f64, y: f64, z: f64) -> Geometry {
    let sign = |corner: u32, bit: u32| f64::from(corner >> bit & 1) - 0.5;
    let corner = |index| DVec3::new(x * sign(index, 0), y * sign(index, 1), z * sign(index, 2));
    Geometry::hull((0..8).map(corner).collect::<Vec<_>>()).unwrap()
}

/// The surface of a hull or a height field, as triangles that share no vertices.
fn soup(geometry: &Geometry) -> Geometry {
    let corners: Vec<DVec3> = match geometry.view() {
        cold::GeometryView::Hull { vertices, triangles } => {
            triangles.as_flattened().iter().map(|&index| vertices[index as usize]).collect()
        }
        _ => (0..).map_while(|index| geometry.triangle(index)).flatten().collect(),
    };
    let triangles = (0..corners.len() as u32 / 3).map(|index| [0, 1, 2].map(|k| 3 * index + k));
    Geometry::mesh(corners, triangles.collect::<Vec<_>>()).unwrap()
}

/// A square height field of `cells` cells along each side.
fn terrain(size: f64, cells: usize, mut height: impl FnMut(f64, f64) -> f64) -> Geometry {
    let along = |index: usize| (index as f64 / cells as f64 - 0.5) * size;
    let side = cells + 1;
    let heights = (0..side * side).map(|index| height(along(index % side), along(index / side)));
    Geometry::height_field(heights.collect::<Vec<_>>(), side, side, [size; 2]).unwrap()
}

/// Every kind of level floor, each with the sweep that puts its top at y = 0.
fn floors() -> Vec<(Geometry, Sweep)> {
    let (field, still) = (terrain(20.0, 40, |_, _| 0.0), at(0.0, 0.0, 0.0));
    vec![
        (Geometry::half_space(DVec3::Y).unwrap(), still),
        (cuboid(2000.0, 1.0, 2000.0), at(0.0, -0.5, 0.0)),
        (boxy_hull(2000.0, 1.0, 2000.0), at(0.0, -0.5, 0.0)),
        (Geometry::cylinder(30.0, 1.0).unwrap(), at(0.0, -0.5, 0.0)),
        (soup(&field), still),
        (field, still),
    ]
}
