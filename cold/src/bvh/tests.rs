//! The trees' invariants and quality, which the public interface doesn't show.

use super::dynamic::{Place, ROOT, height_limit};
use super::node::{Child, LANES};
use super::{Bounds, DynamicBvh, StaticBvh};
use crate::Aabb;
use glam::DVec3;

fn cube(centre: DVec3, half_size: f64) -> Aabb {
    Aabb { min: centre - half_size, max: centre + half_size }
}

fn unit_cube(centre: DVec3) -> Bounds {
    Bounds::enclosing(&cube(centre, 0.5))
}

fn lattice(id: u32, side: u32) -> DVec3 {
    DVec3::new((id % side).into(), (id / side % side).into(), (id / side / side).into()) * 1.25
}

/// Points that fill the cube from -1 to 1 evenly.
fn scatter(id: u32) -> DVec3 {
    (DVec3::new(2.0, 3.0, 5.0).sqrt() * f64::from(id)).fract() * 2.0 - 1.0
}

/// Checks the subtree's links and records. Returns the summed area of the nodes below its top,
/// which is proportional to the cost of a ray.
fn validate(tree: &DynamicBvh, index: usize) -> f64 {
    let (node, ledger) = (&tree.nodes[index], &tree.ledgers[index]);
    let mut area = 0.0;
    for lane in 0..LANES {
        let (place, child) = (Place::new(index, lane), node.children[lane]);
        let recorded = (ledger.leaves[lane], ledger.heights[lane]);
        if let Some(below) = child.as_node() {
            let inner = &tree.ledgers[below];
            assert_eq!(inner.parent, place);
            assert_eq!(recorded, (inner.leaf_count(), inner.height()));
            assert!(inner.moved_lanes == 0 || ledger.moved_lanes >> lane & 1 == 1);
            assert_eq!(inner.needs_work(), ledger.worn_lanes >> lane & 1 == 1);
            assert!(node.lane_bounds(lane).contains(tree.nodes[below].bounds()));
            area += f64::from(node.lane_bounds(lane).area()) + validate(tree, below);
        } else if child == Child::NONE {
            assert_eq!((recorded, node.lane_bounds(lane)), ((0, 0), Bounds::EMPTY));
        } else {
            assert_eq!((recorded, tree.places[child.id() as usize]), ((1, 0), place));
        }
    }
    area
}

fn built_at_once(boxes: impl Iterator<Item = Bounds>) -> DynamicBvh {
    let mut tree = DynamicBvh::default();
    boxes.zip(0..).for_each(|(bounds, id)| tree.insert(id, bounds));
    tree.optimize();
    tree
}

#[test]
fn ordered_edits_keep_the_height_logarithmic() {
    type Layout = fn(u32) -> Bounds;
    let layouts: [(u32, Layout); 5] = [
        (100_000, |id| unit_cube(lattice(id, 46))),
        (20_000, |id| unit_cube(DVec3::X * f64::from(id))),
        (20_000, |_| unit_cube(DVec3::ZERO)),
        (5_000, |id| unit_cube(DVec3::X * libm::pow(1.02, id.into()))),
        (5_000, |id| Bounds::enclosing(&cube(DVec3::ZERO, libm::pow(1.02, id.into())))),
    ];
    for (count, layout) in layouts {
        let mut tree = DynamicBvh::default();
        for id in 0..count {
            tree.insert(id, layout(id));
            assert!(tree.ledgers[ROOT].height() <= height_limit(id + 1));
        }
        validate(&tree, ROOT);
        assert!(tree.nodes.len() < count as usize);
        for id in 0..count {
            tree.remove(id);
            assert!(tree.ledgers[ROOT].height() <= height_limit(count - id - 1));
        }
        assert_eq!(tree.nodes[ROOT].children, [Child::NONE; LANES]);
    }
}

/// Moves every `stride`th leaf along `path`, and compares the tree with a new one as it goes.
fn worst_cost_ratio(count: u32, stride: usize, path: impl Fn(u32, f64) -> DVec3) -> f64 {
    let mut boxes: Vec<_> = (0..count).map(|id| unit_cube(path(id, 0.0))).collect();
    let mut tree = built_at_once(boxes.iter().copied());
    let mut worst = 0.0f64;
    for step in 1..=150 {
        for id in (0..count).step_by(stride) {
            boxes[id as usize] = unit_cube(path(id, f64::from(step) / 150.0));
            tree.set_bounds(id, boxes[id as usize]);
        }
        if step % 25 == 0 {
            validate(&tree, ROOT);
        }
        tree.optimize();
        if step % 25 == 0 {
            let fresh = built_at_once(boxes.iter().copied());
            worst = worst.max(validate(&tree, ROOT) / validate(&fresh, ROOT));
        }
    }
    worst
}

#[test]
fn a_tree_stays_nearly_as_good_as_a_new_one_while_everything_mixes() {
    let ratio = worst_cost_ratio(4096, 1, |id, time| lattice(id, 16).lerp(scatter(id) * 9.0, time));
    assert!(ratio < 1.5, "{ratio}");
}

#[test]
fn a_few_travellers_do_not_spoil_a_tree_at_rest() {
    let ratio = worst_cost_ratio(8000, 80, |id, time| lattice(id, 20) + scatter(id) * 15.0 * time);
    assert!(ratio < 1.5, "{ratio}");
}

#[test]
fn a_static_tree_finds_what_a_search_of_all_boxes_finds() {
    for count in (0..20).chain([1000]) {
        let boxes: Vec<_> = (0..count).map(|id| cube(scatter(id) * 4.0, 0.5)).collect();
        let (tree, region) = (StaticBvh::build(&boxes), cube(DVec3::splat(0.3), 2.0));
        let mut found = Vec::new();
        tree.overlapping(&region, |id| found.push(id));
        found.sort_unstable();
        assert!(
            found.into_iter().eq((0..count).filter(|&id| boxes[id as usize].intersects(&region)))
        );
    }
}
