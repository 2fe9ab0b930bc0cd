//! Pairs of convex solids whose contacts are known in closed form.

use super::*;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

#[test]
fn spheres_touch_midway_on_the_line_of_centres() {
    let (found, bound) = collide(&sphere(1.0), at(1.0, 0.0, 0.0), &sphere(4.1), at(4.0, 4.0, 0.0));
    let manifold = only(found);
    assert!(manifold.normal.abs_diff_eq(DVec3::new(0.6, 0.8, 0.0), 1e-15));
    assert!(manifold.points()[0].position.abs_diff_eq(DVec3::X + 0.95 * manifold.normal, 1e-14));
    assert!((deepest(&[manifold]) + 0.1).abs() < 1e-14 && bound == 0.0);
    let (found, bound) = collide(&sphere(1.0), at(1.0, 0.0, 0.0), &sphere(1.0), at(4.0, 4.0, 0.0));
    assert_eq!((found, bound), (vec![], 3.0));
}

#[test]
fn each_solid_rests_on_each_floor_with_the_exact_normal() {
    let lying = DQuat::from_rotation_y(0.6) * DQuat::from_rotation_x(FRAC_PI_2);
    let upright = DQuat::from_rotation_y(0.3);
    let solids = [
        (sphere(0.05), upright, 1),
        (cuboid(0.1, 0.1, 0.1), upright, 4),
        (boxy_hull(0.1, 0.1, 0.1), upright, 4),
        (Geometry::capsule(0.05, 0.7).unwrap(), lying, 2),
        (Geometry::cylinder(0.05, 0.7).unwrap(), lying, 2),
        (Geometry::cylinder(0.4, 0.1).unwrap(), upright, 4),
    ];
    for (floor, place) in floors() {
        for (solid, rotation, count) in &solids {
            for gap in [-1e-3, 0.0, 0.01] {
                let sweep = turned(at(3.02, 0.05 + gap, -1.01), *rotation);
                let manifold = only(collide(&floor, place, solid, sweep).0);
                let (points, case) =
                    (manifold.points(), format!("{floor:?} {solid:?} {manifold:?}"));
                assert!(manifold.normal.abs_diff_eq(DVec3::Y, 1e-12), "{case}");
                assert_eq!(points.len(), *count, "{case}");
                assert!(points.iter().all(|point| (point.separation - gap).abs() < 1e-9), "{case}");
                let mean = points.iter().map(|point| point.position).sum::<DVec3>() / *count as f64;
                assert!(mean.abs_diff_eq(sweep.pose.position.with_y(0.5 * gap), 1e-9), "{case}");
            }
        }
    }
}

#[test]
fn a_rolling_cylinder_touches_at_both_ends_straight_below_its_axis() {
    let cylinder = Geometry::cylinder(0.1, 0.2).unwrap();
    let heading = DQuat::from_rotation_y(0.65);
    let (axis, forward) = (heading * DVec3::NEG_Z, heading * DVec3::X);
    for (floor, place) in floors() {
        for step in 0..200 {
            let center = forward * (0.0403 * f64::from(step) - 4.0) + DVec3::Y * 0.0995;
            let spin = DQuat::from_axis_angle(axis, 4.0 * f64::from(step));
            let pose = Pose::new(center, spin * heading * DQuat::from_rotation_x(FRAC_PI_2));
            let sweep =
                Sweep { pose, pivot: center, translation: 0.4 * forward, rotation: 4.0 * axis };
            let manifold = only(collide(&floor, place, &cylinder, sweep).0);
            let case = format!("{floor:?} {step} {manifold:?}");
            assert!(manifold.time == 0.0 && manifold.normal.abs_diff_eq(DVec3::Y, 1e-12), "{case}");
            assert_eq!(manifold.points().len(), 2, "{case}");
            for offset in manifold.points().iter().map(|point| point.position - center) {
                assert!(offset.dot(forward).abs() < 1e-9, "{case}");
                assert!((offset.dot(axis).abs() - 0.1).abs() < 1e-3, "{case}");
            }
        }
    }
}

#[test]
fn parallel_capsules_touch_at_the_ends_of_their_overlap() {
    let capsule = Geometry::capsule(0.1, 1.0).unwrap();
    let manifold = only(against(&capsule, &capsule, at(0.19, 0.4, 0.0)));
    let heights: Vec<f64> = manifold.points().iter().map(|point| point.position.y).collect();
    assert!(manifold.normal.abs_diff_eq(DVec3::X, 1e-12));
    assert!(
        matches!(heights[..], [low, high] if (low + 0.1).abs() < 1e-3 && (high - 0.5).abs() < 1e-3)
    );
    let crossed = turned(at(0.19, 0.4, 0.0), DQuat::from_rotation_x(1.0));
    assert_eq!(only(against(&capsule, &capsule, crossed)).points().len(), 1);
}

#[test]
fn crossed_edges_of_boxes_touch_at_one_point() {
    let cube = cuboid(1.0, 1.0, 1.0);
    let below = turned(at(0.0, 0.0, 0.0), DQuat::from_rotation_z(FRAC_PI_4));
    let above = turned(at(0.1, SQRT_2 - 0.01, 0.2), DQuat::from_rotation_x(FRAC_PI_4));
    let manifold = only(collide(&cube, below, &cube, above).0);
    assert!(manifold.normal.abs_diff_eq(DVec3::Y, 1e-12));
    assert_eq!(manifold.points().len(), 1, "{manifold:?}");
    assert!(
        manifold.points()[0].position.abs_diff_eq(DVec3::new(0.0, 0.5 * SQRT_2 - 0.005, 0.2), 2e-3)
    );
}

#[test]
fn stacked_solids_keep_their_feature_ids_while_they_tremble() {
    let mut samples = samples::Samples::new(0);
    let drum = Geometry::cylinder(0.5, 1.0).unwrap();
    for solid in [cuboid(1.0, 1.0, 1.0), boxy_hull(1.0, 1.0, 1.0), drum] {
        for shift in [0.0, 0.3] {
            let mut ids = |size: f64| {
                let offset = samples.vector(size);
                let sweep = at(shift + offset.x, 0.999 + offset.y, offset.z);
                let sweep = turned(sweep, DQuat::from_scaled_axis(samples.vector(size)));
                features(&only(against(&solid, &solid, sweep)))
            };
            let at_rest = ids(0.0);
            assert_eq!(at_rest.len(), 4);
            (0..50).for_each(|_| assert_eq!(ids(1e-6), at_rest, "{solid:?} {shift}"));
        }
    }
}

#[test]
fn a_box_that_lands_on_a_corner_already_has_the_other_three() {
    let tilt = DQuat::from_scaled_axis(DVec3::new(0.06, 0.0, 0.05));
    let cube = cuboid(1.0, 1.0, 1.0);
    let height = -cube.aabb(&Pose::from_rotation(tilt)).min.y + 0.005;
    for (floor, place) in floors() {
        let still = turned(at(0.2, height, 0.1), tilt);
        let falling = only(collide(&floor, place, &cube, moving(still, DVec3::Y * -0.12)).0);
        assert_eq!(falling.points().len(), 4, "{floor:?}");
        assert!(
            falling.points().iter().any(|point| point.separation > 0.11),
            "{floor:?} {falling:?}"
        );
        let resting = only(collide(&floor, place, &cube, still).0);
        assert!(resting.points().iter().all(|point| point.separation <= MARGIN), "{floor:?}");
    }
}

#[test]
fn each_child_of_a_compound_has_its_own_manifold() {
    let child = |x: f64, y: f64| (Pose::from_position(DVec3::new(x, y, 0.0)), sphere(0.2));
    let compound =
        Geometry::compound(vec![child(-1.0, 0.0), child(0.0, 1.0), child(1.0, 0.0)]).unwrap();
    for (floor, place) in floors() {
        let found = collide(&compound, at(0.1, 0.2, 0.3), &floor, place).0;
        let mut children: Vec<u32> = found.iter().map(|manifold| manifold.pieces[0]).collect();
        children.sort_unstable();
        assert_eq!(children, [0, 2], "{floor:?}");
        assert!(found.iter().all(|manifold| manifold.normal.abs_diff_eq(DVec3::NEG_Y, 1e-12)));
    }
}

#[test]
fn numbers_that_are_not_finite_cause_no_panic() {
    let query = ContactQuery { margin: MARGIN, continuous: true, length_scale: 1.0 };
    let (mut scratch, mut out) = (ContactScratch::default(), Vec::new());
    samples::Samples::new(0).pairs(samples::KINDS, 1, |_, a, b| {
        let still = at(0.0, 0.1, 0.0);
        for bad in [f64::NAN, f64::INFINITY, 1e300].map(DVec3::splat) {
            let lost = [at(bad.x, 0.0, 0.0), turned(still, DQuat::from_vec4(bad.extend(1.0)))];
            for sweep in
                lost.into_iter().chain([moving(still, bad), Sweep { rotation: bad, ..still }])
            {
                let cache = &mut PairCache::default();
                assert!(
                    manifolds(a, &still, b, &sweep, query, cache, &mut scratch, &mut out) >= 0.0
                );
            }
        }
    });
}
