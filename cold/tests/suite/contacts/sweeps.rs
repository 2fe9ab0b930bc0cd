//! Continuous detection.

use super::*;

#[test]
fn fast_spheres_meet_head_on_and_miss_by_two_centimetres() {
    let (ball, travel) = (sphere(0.05), DVec3::X * 2.5);
    for apart in (1..20).map(|step| 0.1 + 0.25 * f64::from(step)) {
        let run = |offset: f64| {
            let other = moving(at(apart, offset, 0.0), -travel);
            collide(&ball, moving(at(0.0, 0.0, 0.0), travel), &ball, other)
        };
        let (found, bound) = run(0.0);
        let hit = only(found);
        assert!(hit.normal == DVec3::X && (bound - (apart - 0.1)).abs() < 1e-12);
        assert!((5.0 * hit.time + deepest(&[hit]) - bound).abs() < 1e-12 && deepest(&[hit]) < 1e-3);
        assert_eq!(run(0.12).0, []);
    }
}

#[test]
fn without_continuous_detection_only_the_margin_counts() {
    let (ball, mut out) = (sphere(0.05), Vec::new());
    let query = ContactQuery { margin: MARGIN, continuous: false, length_scale: 1.0 };
    let (still, fast) = (at(0.0, 0.0, 0.0), moving(at(1.0, 0.0, 0.0), DVec3::X * -2.0));
    manifolds(
        &ball,
        &still,
        &ball,
        &fast,
        query,
        &mut PairCache::default(),
        &mut ContactScratch::default(),
        &mut out,
    );
    assert_eq!(out, []);
}

#[test]
fn a_slow_approach_is_reported_at_the_start() {
    let falling = |speed: f64| {
        against(&cuboid(4.0, 2.0, 4.0), &sphere(0.5), moving(at(0.0, 1.58, 0.0), DVec3::Y * -speed))
    };
    let manifold = only(falling(0.1));
    assert!(manifold.time == 0.0 && (deepest(&[manifold]) - 0.08).abs() < 1e-12);
    assert_eq!(falling(0.07), []);
}

#[test]
fn a_bullet_meets_a_wall_of_no_thickness_from_either_side() {
    let wall = soup(&terrain(4.0, 8, |_, _| 0.0));
    for bullet in [sphere(0.05), cuboid(0.1, 0.1, 0.1), Geometry::capsule(0.03, 0.04).unwrap()] {
        for (side, x, z) in [(1.0, 0.0, 0.0), (-1.0, 0.0, 0.0), (1.0, 0.51, 0.2), (-1.0, 0.3, 0.31)]
        {
            let hit = only(against(
                &wall,
                &bullet,
                moving(at(x, 1.05 * side, z), DVec3::Y * (-2.5 * side)),
            ));
            assert!(hit.normal == DVec3::Y * side && (hit.time - 0.4).abs() < 1e-3, "{hit:?}");
        }
    }
}

#[test]
fn a_body_on_the_floor_of_a_mesh_finds_its_wall_or_its_ramp() {
    let room = soup(&boxy_hull(8.0, 4.0, 8.0));
    let ramp = terrain(8.0, 16, |x, _| 0.05 * x.max(0.0));
    for solid in [sphere(0.25), cuboid(0.5, 0.5, 0.5)] {
        for (surface, start, normal) in [
            (&room, at(2.75, -1.751, 0.3), DVec3::NEG_X),
            (&ramp, at(-1.0, 0.249, 0.3), DVec3::new(-0.05, 1.0, 0.0).normalize()),
        ] {
            let found = against(surface, &solid, moving(start, DVec3::X * 2.0));
            let has = |normal, later| {
                found
                    .iter()
                    .any(|one| one.normal.abs_diff_eq(normal, 1e-9) && (one.time > 0.3) == later)
            };
            assert!(
                found.len() == 2 && has(DVec3::Y, false) && has(normal, true),
                "{solid:?} {found:?}"
            );
        }
    }
}

#[test]
fn a_spinning_rod_is_caught_though_it_starts_and_ends_clear() {
    let spin = Sweep { rotation: DVec3::Z * std::f64::consts::PI, ..at(0.0, 0.0, 0.0) };
    let hit = only(
        collide(&Geometry::capsule(0.05, 2.0).unwrap(), spin, &sphere(0.05), at(-0.5, 0.0, 0.0)).0,
    );
    let angle = libm::acos(0.1 / 0.5);
    assert!((hit.time * std::f64::consts::PI - angle).abs() < 2e-3, "{hit:?}");
}

#[test]
fn spin_that_leaves_the_outline_in_place_is_no_motion() {
    let wall = Geometry::half_space(DVec3::X).unwrap();
    for solid in
        [sphere(0.1), Geometry::capsule(0.1, 1.0).unwrap(), Geometry::cylinder(0.1, 1.0).unwrap()]
    {
        let spinning = Sweep { rotation: DVec3::Y * 40.0, ..at(0.121, 0.0, 0.0) };
        assert_eq!(against(&wall, &solid, spinning), []);
        assert_eq!(only(against(&wall, &solid, moving(spinning, DVec3::X * -0.022))).time, 0.0);
    }
}
