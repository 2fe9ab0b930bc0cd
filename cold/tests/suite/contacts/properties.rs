//! What holds for every pair of kinds. The reference for distances is `cold::query`, which is
//! built on parry and shares no search with the narrow phase.

use super::samples::{CONVEX_KINDS, KINDS, SOLID_KINDS, Samples};
use super::{MARGIN, against, collide, deepest, moving};
use cold::glam::DVec3;
use cold::{Geometry, GeometryView, Manifold, Pose, Sweep, query};

/// Cases for each pair of kinds.
const ROUNDS: usize = 40;
const ORIGIN: Pose = Pose::IDENTITY;
/// Faces are preferred, and clipped with slack, by a few thousandths of the thickness.
const SLACK: f64 = 2e-3;

fn distance(a: &Geometry, pose_a: &Pose, b: &Geometry, pose_b: &Pose) -> f64 {
    query::nearest_points(a, pose_a, b, pose_b, f64::INFINITY).unwrap().distance
}

/// How far a convex solid reaches along a unit direction.
fn extent(geometry: &Geometry, pose: &Pose, direction: DVec3) -> f64 {
    let local = pose.rotation.conjugate() * direction;
    direction.dot(pose.position)
        + match geometry.view() {
            GeometryView::Sphere { radius } => radius,
            GeometryView::Cuboid { size } => 0.5 * size.dot(local.abs()),
            GeometryView::Capsule { radius, length } => radius + 0.5 * length * local.y.abs(),
            GeometryView::Cylinder { radius, length } => {
                radius * local.with_y(0.0).length() + 0.5 * length * local.y.abs()
            }
            GeometryView::Hull { vertices, .. } => {
                vertices.iter().map(|vertex| vertex.dot(local)).fold(f64::MIN, f64::max)
            }
            other => panic!("{other:?} is not a convex solid"),
        }
}

/// Each point, moved half its separation either way, must be on that geometry.
fn assert_on_surfaces(manifold: &Manifold, geometries: [(&Geometry, Pose); 2]) {
    for point in manifold.points() {
        for ((geometry, pose), side) in geometries.iter().zip([-0.5, 0.5]) {
            let place = point.position + manifold.normal * (side * point.separation);
            let off = query::nearest_point(geometry, pose, place).distance;
            assert!(off < 3.0 * SLACK, "{off} off {geometry:?}: {geometries:?} {manifold:?}");
        }
    }
}

#[test]
fn gaps_match_the_distance_and_the_bound_stays_under_it() {
    Samples::new(1).pairs(KINDS, ROUNDS, |samples, a, b| {
        let (rotation, gap) = (samples.awkward_rotation(), samples.between(1e-4, 2.0 * MARGIN));
        let Some(pose) = samples.beside(a, b, rotation, gap) else { return };
        let (found, bound) = collide(a, Sweep::still(ORIGIN), b, Sweep::still(pose));
        let expected = distance(a, &ORIGIN, b, &pose);
        let case = || format!("{a:?} {b:?} {pose:?} {expected} {bound} {found:?}");
        assert!(bound <= expected + 1e-6, "{}", case());
        if expected > MARGIN + SLACK {
            assert!(found.is_empty() && bound > 0.5 * MARGIN, "{}", case());
        } else if 0.0 < expected && expected < MARGIN - SLACK {
            assert!((deepest(&found) - expected).abs() < SLACK, "{}", case());
            found.iter().for_each(|one| assert_on_surfaces(one, [(a, ORIGIN), (b, pose)]));
        }
    });
}

#[test]
fn overlaps_of_convex_solids_take_the_shortest_way_out() {
    Samples::new(2).pairs(CONVEX_KINDS, ROUNDS, |samples, a, b| {
        let depth = [0.0, 1e-9, 1e-3, 0.02, 0.3][samples.between(0.0, 5.0) as usize];
        let rotation = samples.awkward_rotation();
        let Some(pose) = samples.beside(a, b, rotation, -depth) else { return };
        let found = against(a, b, Sweep::still(pose));
        if found.is_empty() {
            return assert!(
                distance(a, &ORIGIN, b, &pose) > MARGIN - SLACK,
                "{a:?} {b:?} {pose:?}"
            );
        }
        let gap = |normal: DVec3| -extent(b, &pose, -normal) - extent(a, &ORIGIN, normal);
        let (normal, separation) = (found[0].normal, deepest(&found));
        let case = || format!("{a:?} {b:?} {pose:?} {} {found:?}", gap(normal));
        assert!((gap(normal) - separation).abs() < SLACK, "{}", case());
        for spread in [1e-2, 0.1, 1.0, 10.0].repeat(20) {
            let rival = (normal + samples.vector(spread)).normalize();
            assert!(gap(rival) < separation + SLACK, "{rival} {}", case());
        }
        if depth < 0.1 {
            assert_on_surfaces(&found[0], [(a, ORIGIN), (b, pose)]);
        }
    });
}

#[test]
fn shallow_overlaps_of_any_kinds_stay_shallow() {
    Samples::new(3).pairs(KINDS, ROUNDS, |samples, a, b| {
        // Two open sheets that cross have no way out to agree on, and can never both be dynamic.
        if !a.can_move() && !b.can_move() {
            return;
        }
        let (rotation, depth) = (samples.awkward_rotation(), samples.between(0.0, 0.005));
        let Some(pose) = samples.beside(a, b, rotation, -depth) else { return };
        let found = against(a, b, Sweep::still(pose));
        let separation = deepest(&found);
        assert!(
            (-2.0 * depth - SLACK..depth + SLACK).contains(&separation),
            "{a:?} {b:?} {pose:?} {depth} {found:?}"
        );
    });
}

#[test]
fn swapping_the_pair_or_moving_both_changes_nothing() {
    Samples::new(4).pairs(KINDS, ROUNDS / 4, |samples, a, b| {
        let (rotation, gap) = (samples.rotation(), samples.between(-0.01, 0.01));
        let Some(pose) = samples.beside(a, b, rotation, gap) else { return };
        let found = against(a, b, Sweep::still(pose));
        let far = Pose::new(samples.vector(1e7), samples.rotation());
        let swapped = collide(b, Sweep::still(far * pose), a, Sweep::still(far)).0;
        let case = || format!("{a:?} {b:?} {pose:?} {found:?} {swapped:?}");
        assert_eq!(found.len(), swapped.len(), "{}", case());
        for manifold in &found {
            let same = |other: &Manifold| {
                other.normal.abs_diff_eq(far.rotation * -manifold.normal, 1e-3)
                    && (deepest(&[*other]) - deepest(&[*manifold])).abs() < SLACK
            };
            assert!(swapped.iter().any(same), "{}", case());
        }
    });
}

#[test]
fn coincident_solids_overlap_deeply_along_some_direction() {
    Samples::new(5).pairs(SOLID_KINDS, ROUNDS / 10, |samples, a, b| {
        for (b, rotation) in [(a, ORIGIN.rotation), (b, samples.awkward_rotation())] {
            let pose = Pose::from_rotation(rotation);
            if query::intersects(a, &ORIGIN, b, &pose) {
                assert!(deepest(&against(a, b, Sweep::still(pose))) < 0.0, "{a:?} {b:?} {pose:?}");
            }
        }
    });
}

#[test]
fn fast_translations_meet_when_a_shape_cast_does() {
    Samples::new(6).pairs(KINDS, ROUNDS / 4, |samples, a, b| {
        let rotation = samples.awkward_rotation();
        let Some(pose) = samples.beside(a, b, rotation, 1.0) else { return };
        let travel = (samples.vector(0.8) - pose.position).normalize() * 3.0;
        if distance(a, &ORIGIN, b, &pose) < 0.1 {
            return;
        }
        let found = against(a, b, moving(Sweep::still(pose), travel));
        let first = found.iter().map(|manifold| manifold.time).fold(f64::INFINITY, f64::min);
        let cast = query::cast_shape(b, &pose, travel.normalize(), 3.0, a, &ORIGIN);
        let case = || format!("{a:?} {b:?} {pose:?} {travel} {cast:?} {found:?}");
        assert!(cast.is_none_or(|hit| 3.0 * first <= hit.distance + SLACK), "{}", case());
        if first.is_finite() {
            let then = Pose::new(pose.position + travel * first, rotation);
            assert!(distance(a, &ORIGIN, b, &then) < 2.0 * SLACK, "{}", case());
        }
    });
}

#[test]
fn tumbling_pairs_do_not_overlap_before_their_first_contact() {
    Samples::new(7).pairs(KINDS, ROUNDS / 10, |samples, a, b| {
        let rotation = samples.rotation();
        let Some(pose) = samples.beside(a, b, rotation, 0.4) else { return };
        if distance(a, &ORIGIN, b, &pose) < 0.1 {
            return;
        }
        let [sweep_a, sweep_b] = [ORIGIN, pose].map(|pose| Sweep {
            pose,
            pivot: pose.position + samples.vector(0.3),
            translation: samples.vector(0.7),
            rotation: samples.vector(1.5),
        });
        let found = collide(a, sweep_a, b, sweep_b).0;
        let first = found.iter().map(|manifold| manifold.time).fold(1.0, f64::min);
        for time in (0..20).map(|step| first * f64::from(step) / 20.0) {
            let touches = query::intersects(a, &sweep_a.pose_at(time), b, &sweep_b.pose_at(time));
            assert!(!touches, "{time} {a:?} {b:?} {sweep_a:?} {sweep_b:?} {found:?}");
        }
    });
}
