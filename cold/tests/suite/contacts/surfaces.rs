//! Meshes and height fields: no bumps where they are smooth, and no holes where they fold.

use super::samples::{CONVEX_KINDS, SOLID_KINDS, Samples};
use super::*;

fn both_forms(field: Geometry) -> [Geometry; 2] {
    [soup(&field), field]
}

#[test]
fn flat_ground_only_ever_pushes_straight_out_on_either_side() {
    let mut samples = Samples::new(8);
    for floor in
        [both_forms(terrain(20.0, 40, |_, _| 0.0)), both_forms(terrain(6.0, 48, |_, _| 0.0))]
            .concat()
    {
        for round in 0..1500 {
            let (solid, rotation) =
                (samples.geometry(round % CONVEX_KINDS), samples.awkward_rotation());
            let bounds = solid.aabb(&Pose::from_rotation(rotation));
            let gap = [-0.01, -1e-3, 0.0, 0.01, 0.05][samples.between(0.0, 5.0) as usize];
            let (up, height) = match samples.between(0.0, 1.0) < 0.5 {
                true => (DVec3::Y, gap - bounds.min.y),
                false => (DVec3::NEG_Y, -gap - bounds.max.y),
            };
            // Often right over an edge or a vertex.
            let place =
                (samples.vector(1.0) * 8.0).round() / 8.0 + samples.vector(0.1).max(DVec3::ZERO);
            let travel = samples.vector(0.3).with_y(0.0) - up * 0.08;
            let sweep = moving(turned(at(place.x, height, place.z), rotation), travel);
            let found = against(&floor, &solid, sweep);
            let case = format!("{floor:?} {solid:?} {sweep:?} {gap} {found:?}");
            assert!(matches!(found[..], [one] if one.normal.abs_diff_eq(up, 1e-12)), "{case}");
            assert!((deepest(&found) - (gap - 0.08 * found[0].time)).abs() < 1e-3, "{case}");
        }
    }
}

#[test]
fn a_sliding_cube_keeps_its_four_corners_and_their_ids() {
    let (cube, step) = (cuboid(0.5, 0.5, 0.5), DVec3::new(0.0797, 0.0, 0.0244));
    for floor in both_forms(terrain(20.0, 40, |_, _| 0.0)) {
        let ids = |count: u32| {
            let place = DVec3::new(-7.0, 0.249, -2.0) + step * f64::from(count);
            features(&only(against(&floor, &cube, moving(at(place.x, place.y, place.z), step))))
        };
        assert_eq!(ids(0).len(), 4);
        (1..180).for_each(|count| assert_eq!(ids(count), ids(0), "step {count}"));
    }
}

#[test]
fn a_ridge_gives_the_normals_between_its_faces() {
    for roof in both_forms(terrain(4.0, 8, |x, _| -x.abs())) {
        for (angle, z) in [(-0.7, 0.2), (0.0, 0.0), (0.3, 0.5), (0.5, 0.13)] {
            let normal = DQuat::from_rotation_z(angle) * DVec3::Y;
            let sweep = at(0.249 * normal.x, 0.249 * normal.y, z);
            let ball = only(against(&roof, &sphere(0.25), sweep));
            assert!(ball.normal.abs_diff_eq(normal, 1e-9) && ball.points().len() == 1, "{ball:?}");
            let plank = turned(sweep, DQuat::from_rotation_z(angle));
            let mut found = against(&roof, &cuboid(1.0, 0.5, 1.2), plank);
            found.retain(|one| deepest(&[*one]) < 0.0);
            let plank = only(found);
            assert!(plank.normal.abs_diff_eq(normal, 1e-9), "{plank:?}");
            let touching = plank.points().iter().filter(|point| point.separation < 0.0);
            let spread =
                cold::Aabb::from_points(touching.map(|point| point.position)).half_extents();
            assert!((spread.z - 0.6).abs() < 1e-3, "{plank:?}");
        }
    }
}

#[test]
fn a_valley_pushes_from_both_sides() {
    for valley in both_forms(terrain(4.0, 8, |x, _| 0.75 * x.abs())) {
        for (solid, height) in [(sphere(0.4), 0.499), (cuboid(0.8, 0.2, 0.6), 0.399)] {
            let found = against(&valley, &solid, at(0.0, height, 0.1));
            assert_eq!(found.len(), 2, "{found:?}");
            for x in [-0.6, 0.6] {
                let side =
                    found.iter().find(|one| one.normal.abs_diff_eq(DVec3::new(x, 0.8, 0.0), 1e-9));
                assert!((deepest(&[*side.unwrap()]) + 8e-4).abs() < 1e-9, "{found:?}");
            }
        }
    }
}

#[test]
fn a_box_slides_over_and_along_the_rim_of_a_table() {
    let (table, cube) = (soup(&boxy_hull(4.0, 2.0, 4.0)), cuboid(0.5, 0.5, 0.5));
    let mut samples = Samples::new(9);
    for _ in 0..5000 {
        let (x, z) = (samples.between(1.5, 2.2), samples.between(1.0, 2.2));
        let tilt = samples.vector(5e-4) * samples.between(0.0, 2.0).floor();
        let rotation = DQuat::from_scaled_axis(tilt)
            * DQuat::from_rotation_y(samples.between(-1.0, 1.0).max(0.0));
        let sweep = moving(turned(at(x, 1.249, z), rotation), DVec3::new(0.08, 0.0, 0.02));
        let found = against(&table, &cube, sweep);
        // A box that hangs over by nearly all its width is pushed off.
        let pushes_up_or_off = |one: &Manifold| {
            one.normal.y > 0.999 || one.normal.dot(DVec3::ONE) > 0.0 && deepest(&[*one]) > -2e-3
        };
        assert!(found.iter().all(pushes_up_or_off), "{sweep:?} {found:?}");
        assert!(x.max(z) > 2.0 || (-2e-3..0.0).contains(&deepest(&found)), "{sweep:?} {found:?}");
    }
}

#[test]
fn a_rod_that_pierces_the_ground_is_pushed_back_out() {
    for floor in both_forms(terrain(2.0, 40, |_, _| 0.0)) {
        for rod in [Geometry::capsule(0.01, 0.98).unwrap(), cuboid(0.02, 1.0, 0.02)] {
            let manifold = only(against(&floor, &rod, at(0.31, 0.3, 0.2)));
            assert!(manifold.normal == DVec3::Y && (deepest(&[manifold]) + 0.2).abs() < 1e-9);
        }
    }
}

#[test]
fn a_capsule_that_slants_through_the_ground_is_not_held_from_below() {
    let (floor, capsule) = (terrain(3.0, 10, |_, _| 0.0), Geometry::capsule(0.06, 0.5).unwrap());
    for step in 0..60 {
        let sweep = turned(at(0.01 * f64::from(step), 0.03, 0.1), DQuat::from_rotation_z(1.2));
        assert_eq!(only(against(&floor, &capsule, sweep)).normal, DVec3::Y);
    }
}

#[test]
fn triangles_without_area_are_passed_over() {
    // The third triangle fills the T-junction between the first and the last two.
    let vertices = [(0.0, -1.0), (0.0, 1.0), (-1.0, 0.0), (0.0, 0.0), (1.0, 0.0)];
    let vertices = vertices.map(|(x, z)| DVec3::new(x, 0.0, z)).to_vec();
    let triangles = vec![[0, 2, 1], [3, 3, 3], [0, 1, 3], [0, 3, 4], [3, 1, 4]];
    let floor = Geometry::mesh(vertices, triangles).unwrap();
    for x in [-0.02, 0.0, 0.02] {
        let manifold = only(against(&floor, &sphere(0.25), at(x, 0.249, 0.3)));
        assert!(manifold.normal == DVec3::Y && [0, 4].contains(&manifold.pieces[0]));
    }
}

#[test]
fn rough_ground_gives_few_manifolds() {
    let mut samples = Samples::new(10);
    let ground = terrain(4.0, 40, |_, _| samples.between(-0.01, 0.0));
    let found = against(&ground, &cuboid(2.0, 0.2, 2.0), at(0.0, 0.099, 0.0));
    assert!((1..=8).contains(&found.len()) && deepest(&found) < 0.0, "{found:?}");
    let level = found.iter().find(|one| one.normal.y > 0.9998).unwrap();
    let spread = cold::Aabb::from_points(level.points().iter().map(|point| point.position));
    assert!(spread.half_extents().x.min(spread.half_extents().z) > 0.5, "{level:?}");
}

#[test]
fn a_mesh_rests_on_each_floor() {
    let crate_ = soup(&boxy_hull(0.6, 0.6, 0.6));
    for (floor, place) in floors() {
        for (gap, tilt) in [(-2e-3, 0.0), (-2e-3, 1e-3), (2e-3, 1e-3)] {
            let rotation = DQuat::from_scaled_axis(DVec3::new(tilt, 0.4, 0.5 * tilt));
            let found =
                collide(&floor, place, &crate_, turned(at(3.1, 0.3 + gap, 0.2), rotation)).0;
            let case = format!("{floor:?} {gap} {tilt} {found:?}");
            assert!(
                matches!(found[..], [one] if one.normal.y > 0.9999 && one.points().len() == 4),
                "{case}"
            );
            assert!((deepest(&found) - gap).abs() < 1e-3, "{case}");
        }
    }
}

/// Without a margin, which would let a contact that is merely near stand in.
fn overlap(a: &Geometry, b: &Geometry, pose: Pose) -> f64 {
    let query = ContactQuery { margin: 0.0, continuous: false, length_scale: 1.0 };
    let (mut cache, mut scratch, mut out) = Default::default();
    let (at_a, at_b) = (at(0.0, 0.0, 0.0), Sweep::still(pose));
    manifolds(a, &at_a, b, &at_b, query, &mut cache, &mut scratch, &mut out);
    -deepest(&out)
}

#[test]
fn a_solid_on_the_corner_of_a_mesh_is_as_deep_as_in_its_deepest_triangle() {
    // With these diagonals, each triangle leaves the contact to a neighbour.
    let sides =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles: Vec<_> = sides.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    let corner = |at: u32| DVec3::from([0, 1, 2].map(|bit| 2.0 * f64::from(at >> bit & 1) - 1.0));
    let mesh = Geometry::mesh((0..8).map(corner).collect::<Vec<_>>(), triangles).unwrap();
    let block = cuboid(2.0, 2.0, 2.0);
    for (solid, place, turn) in [
        (cuboid(1.0, 1.0, 1.0), [-0.9, 1.52, -0.7], [1.2, -2.0, -0.4]),
        (Geometry::cylinder(0.3, 1.0).unwrap(), [1.0, 1.37, 1.1], [0.7, 0.4, 0.3]),
    ] {
        let pose = Pose::new(place.into(), DQuat::from_scaled_axis(turn.into()));
        let [found, in_box] = [&mesh, &block].map(|it| overlap(it, &solid, pose));
        let lone = |corners: [DVec3; 3]| Geometry::mesh(corners, vec![[0, 1, 2]]).unwrap();
        let triangles = (0..).map_while(|index| mesh.triangle(index)).map(lone);
        let expected = triangles.map(|it| overlap(&it, &solid, pose)).fold(0.0, f64::max);
        assert!((found - expected).abs() < 1e-3, "{solid:?} {found} {expected}");
        assert!(found > 0.0 && found < in_box + 1e-3, "{solid:?} {found} {in_box}");
    }
}

#[test]
fn a_solid_has_a_contact_with_a_surface_just_if_they_overlap() {
    let mut samples = Samples::new(11);
    let hills = terrain(2.0, 4, |_, _| samples.between(-0.5, 0.5));
    for surface in [soup(&boxy_hull(2.0, 2.0, 2.0)), hills] {
        for round in 0..7000 {
            let solid = samples.geometry(round % SOLID_KINDS);
            let pose = Pose::new(samples.vector(1.5), samples.rotation());
            let overlaps = cold::query::intersects(&surface, &Pose::IDENTITY, &solid, &pose);
            let depth = overlap(&surface, &solid, pose);
            assert_eq!(depth > 0.0, overlaps, "{surface:?} {solid:?} {pose:?} {depth}");
        }
    }
}

#[test]
fn a_mesh_that_is_sunk_in_hills_has_a_contact() {
    let mut samples = Samples::new(12);
    let hills = terrain(8.0, 16, |_, _| samples.between(-0.2, 0.2));
    let crate_ = soup(&boxy_hull(1.0, 1.0, 1.0));
    for _ in 0..1000 {
        let mut pose = Pose::new(samples.vector(2.0).with_y(2.0), samples.rotation());
        let hit = cold::query::cast_shape(&crate_, &pose, -DVec3::Y, 3.0, &hills, &Pose::IDENTITY);
        pose.position.y -= hit.unwrap().distance + 0.02;
        assert!(overlap(&hills, &crate_, pose) > 0.0, "{pose:?}");
    }
}

#[test]
fn a_rim_is_met_from_above_and_from_below_but_not_from_level_ground() {
    let (ball, forward) = (sphere(0.25), DVec3::X * 0.3);
    for tile in both_forms(terrain(4.0, 4, |_, _| 0.0)) {
        let normals = |start: Sweep, travel| {
            let found = against(&tile, &ball, moving(start, travel));
            found.iter().map(|manifold| manifold.normal).collect::<Vec<_>>()
        };
        // Over the middle of an edge and over a vertex, and sunk as a body at rest is.
        for (x, z) in [-2.005, -2.05, -2.2].into_iter().flat_map(|x| [(x, 0.5), (x, 0.0)]) {
            let level = normals(at(x, 0.2498, z), forward);
            assert!(level.iter().all(|normal| normal.abs_diff_eq(DVec3::Y, 1e-12)), "{level:?}");
        }
        assert!(normals(at(-2.3, 0.2, 0.5), forward).iter().any(|normal| normal.x < -0.5));
        let falling = normals(at(-2.02, 0.5, 0.5), DVec3::NEG_Y);
        assert!(falling.iter().any(|normal| normal.y > 0.99), "{falling:?}");
    }
}
