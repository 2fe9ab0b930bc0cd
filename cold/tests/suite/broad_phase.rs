//! The broad phase against a search of all boxes.

use cold::glam::DVec3;
use cold::{Aabb, BroadPhase};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

#[derive(Clone, Debug)]
enum Edit {
    Insert(u32, Aabb, bool),
    Remove(u32),
    Set(u32, Aabb),
    Nudge(u32, DVec3),
    Optimize,
    Settle,
}

fn around(centre: DVec3, half_extents: DVec3) -> Aabb {
    Aabb { min: centre - half_extents, max: centre + half_extents }
}

/// Quarters of a metre are exact in `f32`, and make many boxes touch.
fn quarters(range: std::ops::Range<i32>) -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(range).prop_map(|steps| DVec3::from(steps.map(f64::from)) / 4.0)
}

fn boxes() -> impl Strategy<Value = Aabb> {
    let ground = Aabb { min: DVec3::splat(-1e15), max: DVec3::new(1e15, -3.0, 1e15) };
    let small = (quarters(-20..20), quarters(0..6)).prop_map(|(at, half)| around(at, half));
    prop_oneof![40 => small, 1 => Just(ground)]
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let edit = prop_oneof![
        20 => (0..120u32, boxes(), prop::bool::weighted(0.3))
            .prop_map(|(id, aabb, is_static)| Edit::Insert(id, aabb, is_static)),
        8 => (0..120u32).prop_map(Edit::Remove),
        8 => (0..120u32, boxes()).prop_map(|(id, aabb)| Edit::Set(id, aabb)),
        30 => (0..120u32, quarters(-2..3)).prop_map(|(id, by)| Edit::Nudge(id, by)),
        2 => Just(Edit::Optimize),
        2 => Just(Edit::Settle),
    ];
    prop::collection::vec(edit, 0..900)
}

/// A broad phase beside a plain list of its boxes.
#[derive(Default)]
struct Mirror {
    broad_phase: BroadPhase,
    boxes: BTreeMap<u32, (Aabb, bool)>,
    settled_pairs: BTreeSet<(u32, u32)>,
}

impl Mirror {
    fn after(edits: Vec<Edit>) -> Self {
        let mut mirror = Self::default();
        edits.into_iter().for_each(|edit| mirror.apply(edit));
        mirror
    }

    fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::Insert(id, aabb, is_static) => {
                self.broad_phase.insert(id, aabb, is_static);
                self.boxes.insert(id, (aabb, is_static));
                self.settled_pairs.retain(|&(a, b)| a != id && b != id);
            }
            Edit::Remove(id) => {
                self.broad_phase.remove(id);
                self.boxes.remove(&id);
            }
            Edit::Set(id, aabb) => {
                self.broad_phase.set_bounds(id, aabb);
                self.boxes.entry(id).and_modify(|entry| entry.0 = aabb);
            }
            Edit::Nudge(id, by) => {
                if let Some(&(Aabb { min, max }, _)) = self.boxes.get(&id) {
                    self.apply(Edit::Set(id, Aabb { min: min + by, max: max + by }));
                }
            }
            Edit::Optimize => self.broad_phase.optimize(),
            Edit::Settle => self.settle(),
        }
    }

    fn settle(&mut self) {
        let mut pairs = BTreeSet::new();
        for (&a, (first, a_is_static)) in &self.boxes {
            assert!(self.broad_phase.covers(a, first));
            for (&b, (second, b_is_static)) in self.boxes.range(a + 1..) {
                assert_eq!(self.broad_phase.overlap(a, b), first.intersects(second));
                if first.intersects(second) && !(a_is_static & b_is_static) {
                    pairs.insert((a, b));
                }
            }
        }
        let mut reported = Vec::new();
        for start in (0..self.broad_phase.moved_count()).step_by(7) {
            self.broad_phase.new_pairs(start..start + 7, |a, b| reported.push((a, b)));
        }
        reported.sort_unstable();
        assert_eq!(reported, Vec::from_iter(pairs.difference(&self.settled_pairs).copied()));
        self.broad_phase.settle();
        self.settled_pairs = pairs;
    }

    fn ids_where(&self, test: impl Fn(&Aabb) -> bool) -> BTreeSet<u32> {
        self.boxes.iter().filter(|(_, (aabb, _))| test(aabb)).map(|(&id, _)| id).collect()
    }
}

/// Where a moving box first meets `aabb`, or infinity.
fn entry(aabb: &Aabb, origin: DVec3, direction: DVec3, half_extents: DVec3) -> f64 {
    let (lower, upper) = (aabb.min - half_extents - origin, aabb.max + half_extents - origin);
    let (mut enters, mut leaves) = (0.0, f64::INFINITY);
    for axis in 0..3 {
        if direction[axis] != 0.0 {
            let (a, b) = (lower[axis] / direction[axis], upper[axis] / direction[axis]);
            (enters, leaves) = (a.min(b).max(enters), a.max(b).min(leaves));
        } else if lower[axis] > 0.0 || upper[axis] < 0.0 {
            return f64::INFINITY;
        }
    }
    if enters <= leaves { enters } else { f64::INFINITY }
}

fn all_hits(
    broad_phase: &BroadPhase,
    origin: DVec3,
    direction: DVec3,
    half: DVec3,
) -> BTreeSet<u32> {
    let mut hits = BTreeSet::new();
    broad_phase.cast(origin, direction, half, 20.0, |id, max| {
        assert!(hits.insert(id));
        max
    });
    hits
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn new_pairs_are_exactly_those_that_began_to_overlap(edits in edits()) {
        Mirror::after(edits).settle();
    }

    #[test]
    fn regions_and_points_find_the_boxes_near_them(edits in edits(), region in boxes()) {
        let mirror = Mirror::after(edits);
        let mut found = BTreeSet::new();
        mirror.broad_phase.overlapping(&region, |id| {
            assert!(found.insert(id));
            ControlFlow::Continue(())
        });
        prop_assert_eq!(found, mirror.ids_where(|aabb| aabb.intersects(&region)));

        let (point, mut found) = (region.max, BTreeSet::new());
        mirror.broad_phase.nearest(point, 2.5, |id, max| {
            found.insert(id);
            max
        });
        let is_near = |aabb: &Aabb| point.clamp(aabb.min, aabb.max).distance(point) <= 2.5;
        prop_assert!(found.is_superset(&mirror.ids_where(is_near)));
        prop_assert!(point.x > 100.0 || found == mirror.ids_where(is_near));
    }

    #[test]
    fn casts_meet_the_boxes_in_their_way(
        edits in edits(),
        casts in prop::collection::vec((quarters(-24..24), quarters(-3..4), quarters(0..2)), 40),
    ) {
        let mirror = Mirror::after(edits);
        for (origin, direction, half) in casts {
            let distance = |aabb: &Aabb| entry(aabb, origin, direction, half);
            let hits = all_hits(&mirror.broad_phase, origin, direction, half);
            prop_assert!(hits.is_superset(&mirror.ids_where(|aabb| distance(aabb) <= 20.0)));
            let nearly = |aabb: &Aabb| entry(aabb, origin, direction, half + 1e-4) <= 20.0;
            prop_assert!(hits.is_subset(&mirror.ids_where(nearly)));

            let mut nearest = 20.0;
            mirror.broad_phase.cast(origin, direction, half, nearest, |id, max| {
                nearest = max.min(distance(&mirror.boxes[&id].0));
                nearest
            });
            let distances = mirror.boxes.values().map(|(aabb, _)| distance(aabb));
            prop_assert_eq!(nearest, distances.fold(20.0, f64::min));
        }
    }

    #[test]
    fn nothing_is_missed_far_from_the_origin(
        centre in prop::array::uniform3(-1e7..1e7),
        offsets in prop::collection::vec(prop::array::uniform3(-9.0..9.0), 40),
    ) {
        let (centre, half) = (DVec3::from(centre), DVec3::splat(1e-3));
        let points: Vec<_> = offsets.into_iter().map(|by| centre + DVec3::from(by)).collect();
        let mut broad_phase = BroadPhase::default();
        for (&point, id) in points.iter().zip(0..) {
            broad_phase.insert(id, around(point, half), false);
        }
        for (&point, id) in points.iter().zip(0..) {
            prop_assert!(broad_phase.covers(id, &around(point, half)));
            for origin in [centre, DVec3::ZERO] {
                let direction = (point - origin) / 20.0;
                prop_assert!(all_hits(&broad_phase, origin, direction, DVec3::ZERO).contains(&id));
            }
        }
    }
}

#[test]
fn a_closest_hit_ray_visits_few_boxes_and_a_negative_limit_stops_it() {
    let mut broad_phase = BroadPhase::default();
    for id in 0..1000 {
        broad_phase.insert(id, around(DVec3::X * f64::from(id), DVec3::splat(0.4)), id < 10);
    }
    broad_phase.optimize();
    for next_max in [999.0, -1.0] {
        let mut visited = Vec::new();
        broad_phase.cast(DVec3::X * 1998.0, -DVec3::X, DVec3::ZERO, f64::INFINITY, |id, _| {
            visited.push(id);
            next_max
        });
        assert_eq!(visited, [999]);
    }
}

#[test]
fn bad_boxes_ids_and_rays_meet_nothing() {
    let everything = around(DVec3::ZERO, DVec3::INFINITY);
    let mut broad_phase = BroadPhase::default();
    for id in 0..300 {
        let half = [DVec3::NAN, DVec3::NEG_ONE][id as usize % 2];
        broad_phase.insert(id, around(DVec3::ZERO, half), false);
    }
    broad_phase.insert(300, everything, false);
    broad_phase.insert(301, around(DVec3::ZERO, DVec3::ONE), false);
    assert!(!broad_phase.insert(u32::MAX, everything, false));
    broad_phase.set_bounds(999, everything);
    broad_phase.remove(999);
    broad_phase.optimize();

    let mut pairs = Vec::new();
    broad_phase.new_pairs(0..usize::MAX, |a, b| pairs.push((a, b)));
    assert_eq!(pairs, [(300, 301)]);
    assert!(!broad_phase.overlap(300, 999) && !broad_phase.covers(999, &everything));
    let hits =
        |origin, direction, half| Vec::from_iter(all_hits(&broad_phase, origin, direction, half));
    assert_eq!(hits(DVec3::ZERO, DVec3::ZERO, DVec3::ZERO), [300, 301]);
    for bad in [DVec3::NAN, DVec3::INFINITY] {
        assert_eq!(hits(bad, DVec3::X, DVec3::ZERO), []);
        assert_eq!(hits(DVec3::ZERO, bad, DVec3::ZERO), []);
        assert_eq!(hits(DVec3::ZERO, DVec3::X, bad), []);
    }
}
