//! The gradients of Relations, against finite differences of their values.

use super::*;
use crate::sim::Twist;
use glam::{DQuat, DVec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use s2math::curve::Curve;

/// Each with a pose of B in A at which its rotational locks hold.
fn relations(seed: DVec3, loose: Pose) -> Vec<(Law, Pose)> {
    let points =
        [DVec3::X * 3.0, DVec3::new(0.0, 1.0, 4.0), DVec3::X * -5.0, DVec3::new(1.0, 2.0, -4.0)];
    let curve = |is_smooth, is_closed| Curve::new(&points, is_smooth, is_closed).unwrap();
    let screw = Law::from(Screw::new(0.4));
    let mut all = vec![
        (screw.clone(), screw.state_at(&[[9.0 * seed.x, 0.0]]).pose),
        (SixAxis.into(), loose),
        (Pulley { ratio: 2.5 }.into(), loose),
    ];
    for is_closed in [false, true] {
        let frame = curve(true, is_closed).station(9.0 + 7.0 * seed.x).frame;
        let beside = frame * Pose::from_position(0.1 * seed.with_x(0.0));
        all.push((OnCurve { curve: curve(true, is_closed), is_rail: true }.into(), beside));
        all.push((OnCurve { curve: curve(false, is_closed), is_rail: false }.into(), loose));
    }
    let field = cold::Geometry::height_field(vec![0.0, 0.3, -0.2, 0.4], 2, 2, [3.0; 2]).unwrap();
    for surface in [Surface::Plane(DVec3::Y), Surface::Sphere(3.0), Surface::Facets(field)] {
        all.push((OnSurface(surface.clone()).into(), loose));
        let rolling = |is_wheel| Rolling { surface: surface.clone(), radius: 0.2, is_wheel };
        all.extend([false, true].map(|is_wheel| (rolling(is_wheel).into(), loose)));
    }
    all
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn gradients_agree_with_finite_differences(numbers in any::<[[i8; 3]; 17]>()) {
        let vectors = numbers.map(|it| (DVec3::from(it.map(f64::from)) + 0.3) / 110.0);
        let poses = [0, 1, 2, 3].map(|end| Pose::new(vectors[end], DQuat::from_scaled_axis(vectors[4 + end])));
        let twists = [8, 9, 10, 11].map(|at| Twist { linear: vectors[at], angular: vectors[4 + at] });
        for (index, (law, relative)) in relations(vectors[16], poses[1]).into_iter().enumerate() {
            let ends = [poses[0], poses[0] * relative, poses[2], poses[3]];
            let (mut memory, count) = (law.first_memory(&ends), law.coordinates().len());
            let [before, now, after] = [-1e-5, 0.0, 1e-5].map(|time| {
                let mut rows = Rows::default();
                law.try_at(&[0, 1, 2, 3].map(|end| twists[end].advance(ends[end], time)), count, &mut memory, &mut rows);
                rows
            });
            for row in (0..law.locks() + count).filter(|&row| row >= law.locks() || law.is_holonomic(row)) {
                let (rate, slope) = (now.rate(row, twists), (after.value(row) - before.value(row)) / 2e-5);
                // An edge that is on no rim reads 1e6, whose rounding is 1e-5 of a slope.
                prop_assert!((rate - slope).abs() < 2e-5, "{index} {law:?}, row {row}: {rate} {slope}");
            }
        }
    }
}
