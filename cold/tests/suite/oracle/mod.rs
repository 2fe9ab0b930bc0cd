//! Every query, on every pair of kinds, against brute force.

mod cases;
mod parts;

use cases::{Case, Kind, settings, vectors};
use cold::glam::{DQuat, DVec3};
use cold::{Contact, Motion, Pose, Query};
use parts::{Part, distance, slab};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

/// Names the pair of kinds and the values when it fails.
macro_rules! check {
    ($case:expr, $condition:expr, $($value:expr),*) => {
        let kinds = $case.shapes.each_ref().map(|shape| shape.kind);
        prop_assert!($condition, "{} for {kinds:?}: {:?}", stringify!($condition), ($(&$value,)*));
    };
}

impl Case {
    /// For distances: a ten-millionth of the smaller shape, and the rounding of the larger.
    fn tolerance(&self) -> f64 {
        1e-7 * self.small + 1e-10 * self.large
    }

    /// Casts and sweeps may stop this short. A half-space has no size, to be the smaller.
    fn skin(&self) -> f64 {
        let sizes = self.shapes.iter().map(|shape| shape.geometry.outer_radius());
        1e-6 * sizes.fold(self.large, f64::min) + 1e-9 * self.large
    }

    /// For contacts. Faces are preferred, and clipped with slack, by thousandths of the thinner
    /// shape; and a normal's rounding tells across the whole of the larger.
    fn slack(&self) -> f64 {
        let scales = self.shapes.iter().map(|shape| match shape.kind.is_surface() {
            true => shape.geometry.outer_radius(),
            false => shape.geometry.thickness(),
        });
        5e-3 * scales.fold(self.large, f64::min) + 2e-8 * self.large
    }

    fn parts(&self) -> [Vec<Part>; 2] {
        self.shapes.each_ref().map(|shape| shape.parts())
    }

    fn both_are(&self, test: impl Fn(Kind) -> bool) -> bool {
        self.shapes.iter().all(|shape| test(shape.kind))
    }
}

fn from_point(point: DVec3, parts: &[Part]) -> f64 {
    distance(&[Part::of([point], 0.0)], parts)
}

fn swept(parts: &[Part], by: DVec3) -> Vec<Part> {
    parts.iter().map(|part| part.swept(by)).collect()
}

fn deepest(contacts: &[Contact]) -> f64 {
    let points = contacts.iter().flat_map(Contact::points);
    points.map(|point| point.separation).fold(f64::INFINITY, f64::min)
}

/// `PROPTEST_CASES` asks for a longer run.
fn config(cases: u32) -> ProptestConfig {
    let asked = std::env::var("PROPTEST_CASES").ok().and_then(|count| count.parse().ok());
    ProptestConfig {
        cases: asked.unwrap_or(cases),
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn distances_and_overlaps_are_those_of_brute_force(setting in settings()) {
        for case in setting.cases() {
            let ([a, b], [parts_a, parts_b]) = (case.ids, case.parts());
            let (expected, tolerance) = (distance(&parts_a, &parts_b), case.tolerance());
            let planes = case.both_are(|kind| kind == Kind::HalfSpace);
            if let Some(gap @ 0.0..) =
                case.gap.filter(|_| case.both_are(Kind::is_convex) && !planes)
            {
                // The closed form holds the oracle to account too.
                check!(case, (expected - gap).abs() <= tolerance, expected, gap);
            }
            let found = case.world.nearest_points(a, b)?;
            check!(case, (found.distance - expected.max(0.0)).abs() <= tolerance, expected, found);
            // Planes that are nearly parallel meet very far away.
            let tolerance = tolerance + 1e-14 * found.points[0].length();
            for (point, parts) in found.points.into_iter().zip([&parts_a, &parts_b]) {
                check!(
                    case,
                    from_point(point, parts) <= tolerance,
                    from_point(point, parts),
                    found
                );
            }
            let across = found.points[1] - found.points[0];
            for length in [across.length(), across.dot(found.normal)] {
                check!(case, (length - found.distance).abs() <= tolerance, found);
            }
            let overlaps = !case.world.overlapping_pairs().is_empty();
            let is_sure = expected.abs() > tolerance;
            check!(case, !is_sure || overlaps == (expected < 0.0), expected, overlaps);
        }
    }
}

#[test]
fn contacts_are_as_deep_as_the_best_separating_axis() {
    for seed in [2, 6, 9, 11, 101] {
        let config = ProptestConfig { rng_seed: RngSeed::Fixed(seed), ..config(64) };
        let result = TestRunner::new(config).run(&settings(), |setting| {
            let mut cases =
                setting.cases().filter(|it| !it.both_are(|kind| kind == Kind::HalfSpace));
            cases.try_for_each(|case| check_contacts(&case))
        });
        result.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}

fn check_contacts(case: &Case) -> Result<(), TestCaseError> {
    let ([a, b], parts) = (case.ids, case.parts());
    let (expected, margin) = (distance(&parts[0], &parts[1]), 0.2 * case.thinnest);
    let found = case.world.contacts_between(a, b, margin)?;
    let (separation, slack) = (deepest(&found), case.slack());
    let is_convex = case.both_are(Kind::is_convex);
    let has_plane = !case.both_are(|kind| kind != Kind::HalfSpace);
    if expected > margin + slack {
        check!(case, found.is_empty(), expected, found);
    } else if expected > case.tolerance().max(margin - slack) && found.is_empty() {
        // So near the margin, either answer is right.
    } else if !has_plane && case.both_are(|kind| !kind.is_surface()) {
        check!(case, found.len() == 1 || !is_convex && !found.is_empty(), expected, found);
        // Near the axis of either, all ways out are about equal, and the best may be missed.
        let has_axis = !case.both_are(|kind| !matches!(kind, Kind::Cylinder | Kind::Drum));
        let is_buried = has_axis && case.gap.is_none();
        let missed = if is_buried { (2.0 * case.small).min(-0.02 * expected) } else { 0.0 };
        check!(case, separation >= expected - missed - slack, expected, found);
        // This also bounds it from above, since no slab is wider than the best.
        for contact in &found {
            let [Part::Solid(a), Part::Solid(b)] =
                [0, 1].map(|side| &parts[side][contact.pieces[side] as usize])
            else {
                unreachable!("there is no half-space")
            };
            let width = slab(a, b, contact.normal);
            check!(case, (width - deepest(&[*contact])).abs() <= slack, expected, width, contact);
        }
        check!(case, separation <= expected.max(0.0) + slack, expected, found);
    } else if has_plane || expected > case.tolerance() {
        check!(case, (separation - expected).abs() <= slack, expected, found);
    } else {
        // The way out of a surface is not that of its deepest triangle, so only bounds are known.
        let is_shallow = !case.both_are(Kind::is_surface) && case.gap > Some(-margin);
        let size: f64 = case.shapes.iter().map(|it| 2.0 * it.geometry.outer_radius()).sum();
        let depth = if is_shallow { 2.0 * margin } else { size };
        // A closed mesh gets no contact from those of its triangles that have passed through.
        let may_lack = case.both_are(Kind::is_surface) && !case.both_are(|kind| kind != Kind::Mesh);
        let is_right = (-depth..=slack).contains(&separation) || may_lack && found.is_empty();
        check!(case, is_right, expected, found);
    }
    for contact in
        found.iter().filter(|_| expected > case.tolerance() || is_convex && expected > -margin)
    {
        let offs = contact.points().iter().map(|point| {
            let half = contact.normal * point.separation / 2.0;
            from_point(point.position - half, &parts[0])
                .max(from_point(point.position + half, &parts[1]))
        });
        // Along two round sides that are not quite parallel, the far point is an estimate.
        let (least, most) = (offs.clone().reduce(f64::min), offs.reduce(f64::max));
        check!(
            case,
            least <= Some(2.0 * slack) && most <= Some(10.0 * slack),
            least,
            most,
            contact
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn casts_and_rays_end_at_the_first_touch(setting in settings(), slant in vectors()) {
        for case in setting.cases() {
            let ([parts_a, _], [_, b]) = (case.parts(), &case.shapes);
            // B comes from a little way off, and goes on through where it was placed.
            let direction = (slant - case.toward_b).normalize_or(DVec3::X);
            let (max, skin) = (4.0 * case.small, case.skin());
            let start = Pose::new(b.pose.position - direction * 2.0 * case.small, b.pose.rotation);
            let origin = case.world.nearest_points(case.ids[0], case.ids[1])?.points[1];
            let origin = origin.clamp_length_max(10.0 * case.large) - direction * 2.0 * case.small;
            for (query, moving) in [
                (Query::cast(&b.geometry, start, direction, max)?, b.parts_at(&start)),
                (Query::ray(origin, direction, max)?, vec![Part::of([origin], 0.0)]),
            ] {
                let hit = case.world.closest(&query.exclude(case.ids[1]));
                let free = hit.map_or(max, |hit| hit.distance);
                if free > 0.0 {
                    let clearance = distance(&parts_a, &swept(&moving, direction * free));
                    check!(case, clearance >= -skin, clearance, moving.len(), hit, direction);
                }
                let Some(hit) = hit else { continue };
                let shift = Pose::from_position(direction * free);
                let arrived: Vec<Part> = moving.iter().map(|part| part.placed(&shift)).collect();
                let off = [&parts_a, &arrived].map(|parts| from_point(hit.point, parts));
                let skin = skin + 1e-14 * hit.point.length();
                // The last step of a graze may slide past the point by several skins.
                check!(case, off[0].max(off[1]) <= 7.0 * skin, off, hit);
                check!(case, hit.normal.is_normalized() && hit.normal.dot(direction) <= 1e-7, hit);
            }
        }
    }

    #[test]
    fn tumbling_shapes_are_clear_until_their_impact(
        setting in settings(),
        turns in prop::array::uniform2(vectors()),
        pivots in prop::array::uniform2(vectors()),
        slant in vectors(),
    ) {
        for mut case in setting.cases() {
            case.shapes[1].pose.position += case.toward_b * case.small;
            case.world.set_pose(case.ids[1], case.shapes[1].pose)?;
            let shifts = [slant * case.small, case.toward_b * -2.0 * case.small];
            // Each turns by as much as moves its surface a few sizes of the smaller.
            let turns = [0, 1].map(|side| turns[side] * 3.0 * case.small / setting.sizes[side]);
            let pivots = [0, 1].map(|side| pivots[side] * 0.5 * setting.sizes[side]);
            let parts_at = |time: f64| {
                [0, 1].map(|side| {
                    let (shape, turn) =
                        (&case.shapes[side], DQuat::from_scaled_axis(turns[side] * time));
                    let rotation = turn * shape.pose.rotation;
                    let pivot = shape.pose.transform_point(pivots[side]) + shifts[side] * time;
                    shape.parts_at(&Pose::new(pivot - rotation * pivots[side], rotation))
                })
            };
            let [a, b] = [0, 1].map(|side| {
                let motion = Motion::new(shifts[side], turns[side]).unwrap().about(pivots[side]);
                (case.ids[side], motion.unwrap())
            });
            let impact = case.world.time_of_impact(a, b)?;
            let end = impact.map_or(1.0, |impact| impact.fraction);
            for time in
                [0.3, 0.6, 0.9, 1.0].map(|share| share * end).into_iter().filter(|&it| it > 0.0)
            {
                let [a, b] = parts_at(time);
                check!(case, distance(&a, &b) >= -case.tolerance(), time, distance(&a, &b), impact);
            }
            if let Some(impact) = impact.filter(|_| !case.both_are(|kind| kind == Kind::HalfSpace))
            {
                for (parts, point) in parts_at(end).iter().zip(impact.nearest.points) {
                    check!(case, from_point(point, parts) <= case.tolerance(), impact);
                }
                let [on_a, on_b] = impact.nearest.points;
                check!(case, on_a.distance(on_b) <= case.skin(), impact);
            }
        }
    }
}
