//! Exact depths of overlap, by parry in f64.

use std::collections::BTreeSet;

use bench_scenes::{Shape, State, World};
use parry3d_f64::bounding_volume::{Aabb, BoundingVolume};
use parry3d_f64::math::Pose;
use parry3d_f64::query;
use parry3d_f64::shape::SharedShape;

pub fn parry_shape(shape: &Shape) -> SharedShape {
    match shape {
        Shape::Sphere(radius) => SharedShape::ball(*radius),
        Shape::Cuboid(half) => SharedShape::cuboid(half.x, half.y, half.z),
        Shape::Capsule { half_length, radius } => SharedShape::capsule_y(*half_length, *radius),
        Shape::Hull(corners) => SharedShape::convex_hull(corners).expect("a scene's hull is solid"),
        Shape::Mesh(mesh) => SharedShape::trimesh(mesh.vertices.clone(), mesh.triangles.clone())
            .expect("a scene's mesh has triangles"),
    }
}

struct Placed {
    body: usize,
    shape: SharedShape,
    pose: Pose,
    bounds: Aabb,
}

/// The depths of the overlapping pairs that should collide, in ascending order. A mesh counts once
/// for each body, with its deepest triangle.
pub fn overlaps(world: &World, states: &[State]) -> Vec<f64> {
    let joined: BTreeSet<_> =
        world.joints.iter().map(|joint| (joint.parent, joint.child)).collect();
    let should_collide = |a: usize, b: usize| {
        let are_joined = joined.contains(&(Some(a), b)) || joined.contains(&(Some(b), a));
        (world.bodies[a].dynamic || world.bodies[b].dynamic) && !are_joined
    };
    let placed = sorted_along_x(world, states);
    let mut depths = Vec::new();
    for (index, a) in placed.iter().enumerate() {
        let ahead = placed[index + 1..].iter().take_while(|b| b.bounds.mins.x <= a.bounds.maxs.x);
        for b in ahead.filter(|b| a.bounds.intersects(&b.bounds) && should_collide(a.body, b.body))
        {
            let contact = query::contact(&a.pose, &*a.shape, &b.pose, &*b.shape, 0.0)
                .expect("parry knows every pair of these shapes");
            depths.extend(contact.map(|contact| -contact.dist).filter(|&depth| depth > 0.0));
        }
    }
    depths.sort_by(f64::total_cmp);
    depths
}

fn sorted_along_x(world: &World, states: &[State]) -> Vec<Placed> {
    let place = |body: usize| {
        let shape = parry_shape(&world.bodies[body].shape);
        let pose = Pose::from_parts(states[body].frame.position, states[body].frame.rotation);
        Placed { body, bounds: shape.compute_aabb(&pose), shape, pose }
    };
    let colliding = (0..states.len()).filter(|&body| world.bodies[body].collides);
    let mut placed: Vec<_> = colliding.map(place).collect();
    placed.sort_by(|a, b| a.bounds.mins.x.total_cmp(&b.bounds.mins.x));
    placed
}
