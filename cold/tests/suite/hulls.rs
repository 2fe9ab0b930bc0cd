//! Hulls of points that repeat, line up and share planes, exactly or nearly.

use cold::glam::{DQuat, DVec3};
use cold::{Aabb, Geometry, GeometryView, Pose, query};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn vectors() -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(-1.5..1.5).prop_map(DVec3::from)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_hull_of_a_noisy_lattice_is_closed_and_holds_every_point(
        samples in prop::collection::vec((vectors(), vectors()), 20..170),
        noise in select(vec![0.0, 1e-15, 1e-13, 1e-11, 1e-9, 1e-7, 1e-5]),
        turn in prop_oneof![Just(DVec3::ZERO), vectors()],
        offset in select(vec![0.0, 100.0]),
    ) {
        let place = |&(at, jolt): &(DVec3, DVec3)| {
            DQuat::from_scaled_axis(turn) * (at.round() + jolt * noise) + offset
        };
        let points: Vec<DVec3> = samples.iter().map(place).collect();
        let hull = Geometry::hull(&points)?;
        let GeometryView::Hull { vertices, triangles } = hull.view() else { panic!("{hull:?}") };
        prop_assert_eq!(triangles.len(), 2 * vertices.len() - 4);
        prop_assert!(vertices.iter().all(|vertex| points.contains(vertex)));
        // Bounds come from walks over the surface, which must end at the outermost points.
        for (_, tilt) in &samples[..20] {
            let back = DQuat::from_scaled_axis(-turn);
            for size in [1e-9, 1e-6, 1.0] {
                let pose = Pose::from_rotation(DQuat::from_scaled_axis(tilt * size) * back);
                let expected = Aabb::from_points(points.iter().map(|&point| pose.rotation * point));
                prop_assert!(hull.aabb(&pose).grown(1e-11).contains(&expected));
            }
        }
        let center = hull.mass_properties(1.0).center;
        for &point in &points {
            // Distances are good to a ten-millionth of the diameter.
            prop_assert!(query::nearest_point(&hull, &Pose::IDENTITY, point).distance < 3.5e-7);
            let inside = point.lerp(center, 1e-3);
            let hit = query::cast_ray(&hull, &Pose::IDENTITY, inside, DVec3::X, 9.0);
            prop_assert_eq!(hit.map(|hit| hit.distance), Some(0.0));
        }
    }
}
