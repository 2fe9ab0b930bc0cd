//! Queries against closed forms, and against each other on every pair of kinds.

use cold::glam::{DQuat, DVec3, dvec3};
use cold::query::{cast_ray, cast_shape, intersects, nearest_point, nearest_points};
use cold::{Geometry, Pose};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

const FAR: f64 = f64::INFINITY;

fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::from_position(dvec3(x, y, z))
}

fn shifted(pose: &Pose, by: DVec3) -> Pose {
    Pose::new(pose.position + by, pose.rotation)
}

fn cube(side: f64) -> Geometry {
    Geometry::cuboid(DVec3::splat(side)).unwrap()
}

fn ball(radius: f64) -> Geometry {
    Geometry::sphere(radius).unwrap()
}

/// A closed mesh with its vertices on the axes, and two triangles that have no area.
fn octahedron(radius: f64) -> (Vec<DVec3>, Vec<[u32; 3]>) {
    let vertices = DVec3::AXES.iter().flat_map(|axis| [axis * radius, axis * -radius]).collect();
    let faces = (0..8).map(|signs| [signs & 1, 2 + (signs >> 1 & 1), 4 + (signs >> 2)]);
    (vertices, faces.chain([[0, 0, 2], [4, 4, 4]]).collect())
}

/// One of each kind, about `size` across.
fn every_kind(size: f64) -> Vec<Geometry> {
    let (vertices, triangles) = octahedron(size);
    let heights: Vec<_> = (0..42).map(|index| f64::from(index * 7 % 5) * size / 8.0).collect();
    let turned = Pose::new(DVec3::X * size / 2.0, DQuat::from_rotation_y(FRAC_PI_4));
    let children = vec![(at(-size / 2.0, 0.0, 0.0), ball(size / 4.0)), (turned, cube(size / 2.0))];
    let kinds = [
        Geometry::sphere(size / 2.0),
        Geometry::cuboid(dvec3(1.0, 0.5, 2.0) * size),
        Geometry::capsule(size / 4.0, size),
        Geometry::cylinder(size / 2.0, size),
        Geometry::half_space(DVec3::Y),
        Geometry::hull(&vertices),
        Geometry::mesh(vertices, triangles),
        Geometry::height_field(heights, 7, 6, [3.0 * size, 2.5 * size]),
        Geometry::compound(children),
    ];
    kinds.into_iter().map(Result::unwrap).collect()
}

#[track_caller]
fn assert_near(found: (f64, DVec3), expected: (f64, DVec3)) {
    let is_near = (found.0 - expected.0).abs() < 1e-9 && found.1.abs_diff_eq(expected.1, 1e-6);
    assert!(is_near, "{found:?} is not {expected:?}");
}

#[test]
fn rays_from_above_and_from_the_side_match_closed_forms() {
    let slope = DVec3::ONE.normalize();
    let from_above =
        [(0.25f64 - 0.02).sqrt(), 0.25, 0.5 + (0.0625f64 - 0.02).sqrt(), 0.5, 0.0, 0.8, 0.8];
    let normals = [
        dvec3(0.1, from_above[0], 0.1) * 2.0,
        DVec3::Y,
        dvec3(0.1, from_above[2] - 0.5, 0.1) * 4.0,
        DVec3::Y,
        DVec3::Y,
        slope,
        slope,
    ];
    let kinds = every_kind(1.0);
    let cast = |kind: usize, origin, direction| {
        let hit = cast_ray(&kinds[kind], &Pose::IDENTITY, origin, direction, FAR).unwrap();
        assert!(
            cast_ray(&kinds[kind], &Pose::IDENTITY, origin, direction, hit.distance - 1e-9)
                .is_none()
        );
        (hit.distance, hit.normal)
    };
    for (kind, (height, normal)) in from_above.into_iter().zip(normals).enumerate() {
        assert_near(cast(kind, dvec3(0.1, 5.0, 0.1), DVec3::NEG_Y), (5.0 - height, normal));
    }
    assert_near(cast(2, dvec3(5.0, 0.4, 0.15), DVec3::NEG_X), (4.8, dvec3(0.8, 0.0, 0.6)));
    assert_near(cast(3, dvec3(5.0, 0.4, 0.3), DVec3::NEG_X), (4.6, dvec3(0.8, 0.0, 0.6)));
    // Along the top face of the box.
    assert_near(cast(1, dvec3(5.0, 0.25, 0.0), DVec3::NEG_X), (4.5, DVec3::X));
}

#[test]
fn what_starts_inside_a_solid_hits_at_once_and_a_mesh_is_hollow() {
    let (kinds, origin, pose) = (every_kind(1.0), dvec3(0.0, -0.1, 0.0), Pose::IDENTITY);
    let probe = |kind| cast_shape(&cube(0.1), &at(0.0, -0.1, 0.0), DVec3::X, FAR, kind, &pose);
    for solid in &kinds[..6] {
        let ray = cast_ray(solid, &pose, origin, DVec3::X, FAR).unwrap();
        let shape = probe(solid).unwrap();
        assert_eq!(
            [(ray.distance, ray.normal), (shape.distance, shape.normal)],
            [(0.0, -DVec3::X); 2]
        );
        let nearest = nearest_point(solid, &pose, origin);
        assert_eq!((nearest.point, nearest.distance, nearest.inside), (origin, 0.0, true));
    }
    let mesh = &kinds[6];
    assert!((cast_ray(mesh, &pose, origin, DVec3::X, FAR).unwrap().distance - 0.9).abs() < 1e-12);
    assert!((probe(mesh).unwrap().distance - 0.75).abs() < 1e-9);
    assert!(!nearest_point(mesh, &pose, origin).inside);
}

#[test]
fn hits_name_the_child_or_the_triangle() {
    let (kinds, pose) = (every_kind(1.0), Pose::IDENTITY);
    for (child, x) in [(0, -0.5), (1, 0.5)] {
        let above = at(x, 3.0, 0.0);
        let ray = cast_ray(&kinds[8], &pose, above.position, DVec3::NEG_Y, FAR).unwrap();
        let shape = cast_shape(&ball(0.1), &above, DVec3::NEG_Y, FAR, &kinds[8], &pose).unwrap();
        let nearest = nearest_point(&kinds[8], &pose, above.position);
        assert_eq!([ray.piece, shape.piece, nearest.piece], [child; 3]);
    }
    let field = &kinds[7];
    for index in 0..field.triangle_count() {
        let centre = field.triangle(index).unwrap().iter().sum::<DVec3>() / 3.0;
        let hit = cast_ray(field, &pose, centre + DVec3::Y, DVec3::NEG_Y, FAR).unwrap();
        assert!(hit.piece as usize == index && (hit.distance - 1.0).abs() < 1e-12);
        assert_eq!(nearest_point(field, &pose, centre).piece as usize, index);
    }
}

#[test]
fn shape_casts_match_closed_forms() {
    let cast = |moving: &Geometry, pose: Pose, target: &Geometry, target_pose: Pose| {
        let hit = cast_shape(moving, &pose, DVec3::NEG_Y, 20.0, target, &target_pose).unwrap();
        (hit.distance, hit.normal)
    };
    let off_centre = cast(&ball(2.0), at(3.0, 10.0, 0.0), &ball(3.0), Pose::IDENTITY);
    assert_near(off_centre, (6.0, dvec3(0.6, 0.8, 0.0)));

    let on_edge = Pose::new(dvec3(0.3, 10.0, 0.2), DQuat::from_rotation_z(FRAC_PI_4));
    let lying = Pose::new(on_edge.position, DQuat::from_rotation_z(FRAC_PI_2));
    let floors = [
        (Geometry::half_space(DVec3::Y).unwrap(), Pose::IDENTITY),
        (Geometry::height_field(vec![0.0; 100], 10, 10, [9.0; 2]).unwrap(), Pose::IDENTITY),
        (Geometry::cuboid(dvec3(2e4, 2.0, 2e4)).unwrap(), at(0.0, -1.0, 0.0)),
        (Geometry::cylinder(5.0, 2.0).unwrap(), at(0.0, -1.0, 0.0)),
    ];
    let roller = Geometry::cylinder(0.5, 1.0).unwrap();
    for (floor, pose) in &floors {
        assert_near(cast(&cube(2.0), on_edge, floor, *pose), (10.0 - SQRT_2, DVec3::Y));
        assert_near(cast(&roller, lying, floor, *pose), (9.5, DVec3::Y));
        assert_near(cast(&ball(0.5), lying, floor, *pose), (9.5, DVec3::Y));
        for moving in [cube(1.0), ball(0.5)] {
            let skimming = at(-2.0, 0.5 + 1e-4, 0.1);
            assert_eq!(cast_shape(&moving, &skimming, DVec3::X, 20.0, floor, pose), None);
        }
    }
}

#[test]
fn bad_input_finds_nothing() {
    let good = Pose::IDENTITY;
    let no_rotation = Pose::from_rotation(DQuat::from_array([0.0; 4]));
    let bad_poses = [at(f64::NAN, 0.0, 0.0), at(0.0, FAR, 0.0), at(0.0, 0.0, 1e300), no_rotation];
    for kind in &every_kind(1.0) {
        for bad in &bad_poses {
            assert_eq!(cast_ray(kind, bad, DVec3::ZERO, DVec3::X, FAR), None);
            assert_eq!(cast_shape(kind, bad, DVec3::X, FAR, kind, &good), None);
            assert_eq!(nearest_points(kind, &good, kind, bad, FAR), None);
            assert_eq!(nearest_point(kind, bad, DVec3::ZERO).distance, FAR);
        }
        let bad_casts =
            [(DVec3::ZERO, 1.0), (DVec3::NAN, 1.0), (DVec3::X, -1.0), (DVec3::X, f64::NAN)];
        for (direction, max) in bad_casts {
            assert_eq!(cast_ray(kind, &good, DVec3::ZERO, direction, max), None);
            assert_eq!(cast_shape(kind, &good, direction, max, kind, &good), None);
        }
    }
}

fn vectors(reach: f64) -> impl Strategy<Value = DVec3> {
    let anywhere = prop::array::uniform3(-reach..reach).prop_map(DVec3::from);
    // On a grid, faces are flush and edges in line, which is where convex algorithms break.
    let on_grid = anywhere.clone().prop_map(|vector| (vector * 2.0).round() / 2.0);
    prop_oneof![anywhere, on_grid]
}

fn poses(reach: f64) -> impl Strategy<Value = Pose> {
    let turns =
        prop_oneof![vectors(3.0), (0..3usize).prop_map(|axis| DVec3::AXES[axis] * FRAC_PI_2)];
    (vectors(reach), turns).prop_map(|(at, turn)| Pose::new(at, DQuat::from_scaled_axis(turn)))
}

/// Steps to the neighbours in a grid.
fn jolts(size: f64) -> impl Iterator<Item = DVec3> {
    (0..27).map(move |n| (DVec3::from([n % 3, n / 3 % 3, n / 9].map(f64::from)) - 1.0) * size)
}

fn sizes() -> impl Strategy<Value = f64> {
    prop::sample::select(vec![1e-4, 1.0, 1.0, 1e3])
}

fn scaled(pose: Pose, size: f64) -> Pose {
    Pose::new(pose.position * size, pose.rotation)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_ray_escapes_a_closed_mesh_through_an_edge(
        pose in poses(1e7),
        origin in vectors(0.2),
        along in prop_oneof![0.0..1.0, Just(0.0)],
    ) {
        let (vertices, triangles) = octahedron(1.1);
        let mesh = Geometry::mesh(vertices, triangles).unwrap();
        let start = pose.transform_point(origin);
        for [a, b, c] in (0..8).map(|index| mesh.triangle(index).unwrap()) {
            for target in [a.lerp(b, along), b.lerp(c, along), c.lerp(a, along)] {
                let hit = cast_ray(&mesh, &pose, start, pose.rotation * (target - origin), FAR);
                prop_assert!((hit.unwrap().distance - origin.distance(target)).abs() < 1e-7);
            }
        }
    }

    /// Steps as long as the distance to the surface can't cross it.
    #[test]
    fn a_ray_ends_where_marching_by_nearest_points_does(
        pose in poses(0.5),
        origin in vectors(3.0),
        aim in vectors(1.0),
    ) {
        let direction = (aim - origin).normalize_or(DVec3::X);
        for kind in &every_kind(1.0) {
            let clearance = |at: f64| nearest_point(kind, &pose, origin + direction * at).distance;
            let hit = cast_ray(kind, &pose, origin, direction, 10.0);
            let marched = (0..40).fold(0.0, |along, _| along + (clearance(along) - 1e-6).max(0.0));
            if let Some(hit) = hit {
                prop_assert!(clearance(hit.distance) < 1e-9 && marched <= hit.distance, "{kind:?}");
                prop_assert!(hit.normal.is_normalized() && hit.normal.dot(direction) < 1e-7);
            }
            // The ray has hit by the time that it is well inside a solid.
            for along in (0..40).map(|step| f64::from(step) * 0.15) {
                let mut around = jolts(1e-6).map(|jolt| origin + direction * along + jolt);
                let is_deep = around.all(|point| nearest_point(kind, &pose, point).inside);
                prop_assert!(!is_deep || hit.is_some_and(|hit| hit.distance <= along), "{kind:?}");
            }
        }
    }

    #[test]
    fn nearest_points_lie_on_both_and_none_are_nearer(
        pose_a in poses(1.5),
        pose_b in poses(1.5),
        size in sizes(),
    ) {
        let (pose_a, pose_b) = (scaled(pose_a, size), scaled(pose_b, size));
        let (kinds, tolerance) = (every_kind(size), 1e-6 * size);
        for (a, b) in kinds.iter().flat_map(|a| kinds.iter().map(move |b| (a, b))) {
            let found = nearest_points(a, &pose_a, b, &pose_b, FAR).unwrap();
            let from_a = nearest_point(a, &pose_a, found.on_b).distance;
            let from_b = nearest_point(b, &pose_b, found.on_a).distance;
            let reversed = nearest_points(b, &pose_b, a, &pose_a, found.distance + tolerance);
            let reversed = reversed.map_or(FAR, |reversed| reversed.distance);
            for distance in [from_a, from_b, reversed, found.on_a.distance(found.on_b)] {
                prop_assert!((distance - found.distance).abs() < tolerance, "{a:?} {b:?}");
            }
            let overlaps = intersects(a, &pose_a, b, &pose_b);
            prop_assert!(!overlaps || found.distance < tolerance, "{a:?} {b:?}");
            // Shapes that stay together however they are jolted do more than touch.
            let stays_near = |jolt| {
                nearest_points(a, &shifted(&pose_a, jolt), b, &pose_b, 1e-2 * tolerance).is_some()
            };
            prop_assert!(overlaps || !jolts(tolerance).all(stays_near), "{a:?} {b:?} {found:?}");
        }
    }

    #[test]
    fn extremes_of_size_and_distance_give_finite_answers(
        pose_a in poses(1.5),
        pose_b in poses(1.5),
        direction in vectors(1.0),
        [size_a, size_b] in prop::array::uniform2(prop::sample::select(vec![1e-4, 1.0, 1e8])),
        reach in prop::sample::select(vec![1e-200, 1e-4, 1.0, 1e8, 1e13]),
    ) {
        let (pose_a, pose_b) = (scaled(pose_a, reach), scaled(pose_b, reach));
        let others = every_kind(size_b);
        for (a, b) in every_kind(size_a).iter().flat_map(|a| others.iter().map(move |b| (a, b))) {
            let found = nearest_points(a, &pose_a, b, &pose_b, FAR).unwrap();
            prop_assert!((found.on_a + found.on_b + found.distance).is_finite(), "{a:?} {b:?}");
            if let Some(hit) = cast_shape(a, &pose_a, direction, FAR, b, &pose_b) {
                prop_assert!((hit.point + hit.distance).is_finite() && hit.normal.is_normalized());
            }
            if let Some(hit) = cast_ray(b, &pose_b, pose_a.position, direction, FAR) {
                prop_assert!(hit.distance.is_finite() && hit.normal.is_normalized());
            }
        }
    }

    /// The floor's cap, face or triangles need GJK, and the half-space has a closed form.
    #[test]
    fn a_wide_floor_stops_a_cast_as_a_half_space_does(
        start in poses(1.0),
        floor_pose in poses(1e5),
        slant in vectors(3.0),
        width in prop::sample::select(vec![100.0, 1e4]),
    ) {
        let start = floor_pose * shifted(&start, DVec3::Y * 4.0);
        let direction = floor_pose.rotation * slant.with_y(-1.0);
        let plane = Geometry::half_space(DVec3::Y).unwrap();
        let floors = [
            (Geometry::cuboid(dvec3(width, 2.0, width)).unwrap(), -1.0),
            (Geometry::cylinder(width, 2.0).unwrap(), -1.0),
            (Geometry::height_field(vec![0.0; 9], 3, 3, [width; 2]).unwrap(), 0.0),
        ];
        for kind in every_kind(1.0).iter().filter(|kind| kind.can_move()) {
            let exact = cast_shape(kind, &start, direction, FAR, &plane, &floor_pose).unwrap();
            for (floor, height) in &floors {
                let pose = floor_pose * at(0.0, *height, 0.0);
                let hit = cast_shape(kind, &start, direction, FAR, floor, &pose).unwrap();
                prop_assert!((hit.distance - exact.distance).abs() < 1e-5, "{kind:?} {floor:?}");
                prop_assert!(hit.normal.abs_diff_eq(exact.normal, 1e-2), "{kind:?} {floor:?}");
            }
        }
    }

    #[test]
    fn a_cast_stops_at_the_first_touch(
        start in poses(3.0),
        pose in poses(0.5),
        aim in vectors(1.0),
        size in sizes(),
    ) {
        let direction = (aim - start.position).normalize_or(DVec3::X);
        let (start, pose) = (scaled(start, size), scaled(pose, size));
        let (kinds, tolerance, max) = (every_kind(size), 1e-5 * size, 6.0 * size);
        for (a, b) in kinds.iter().flat_map(|a| kinds.iter().map(move |b| (a, b))) {
            let after = |distance: f64| shifted(&start, direction * distance);
            let hit = cast_shape(a, &start, direction, max, b, &pose);
            let free = hit.map_or(max, |hit| hit.distance);
            for step in (0..8).filter(|_| free > tolerance) {
                let on_the_way = after(free * f64::from(step) / 8.0);
                // A shape that only brushes past is clear after a jolt in some direction.
                let mut jolted = jolts(tolerance).map(|jolt| shifted(&on_the_way, jolt));
                prop_assert!(jolted.any(|at| !intersects(a, &at, b, &pose)), "{a:?} {b:?} {hit:?}");
            }
            if let Some(hit) = hit {
                let from_a = nearest_point(a, &after(hit.distance), hit.point).distance;
                let from_b = nearest_point(b, &pose, hit.point).distance;
                prop_assert!(from_a.max(from_b) < tolerance, "{a:?} {b:?} {hit:?}");
                prop_assert!(hit.normal.is_normalized() && hit.normal.dot(direction) < 1e-9);
            }
        }
    }
}
