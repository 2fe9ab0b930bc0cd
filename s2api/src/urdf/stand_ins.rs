//! Shapes that the file doesn't give: boxes in place of lost meshes, and bones for drawing.

use super::robot::{Body, Robot};
use crate::Shape;
use crate::source::Source;
use crate::source::wording::some_of;
use cold::{Aabb, Geometry};
use glam::DVec3;
use s2math::{MassProperties, Pose};

/// As shares of the robot's size.
const BONE_RADIUS: f64 = 0.02;
const THINNEST_BOX: f64 = 0.01;

/// Gives each link that is left with no shape, for want of its meshes, a box of the same inertia.
/// Without one, it would sink through the ground.
pub(super) fn replace_lost_meshes(robot: &mut Robot, source: &Source) {
    let size = size(robot);
    let mut replaced = Vec::new();
    for link in &mut robot.links {
        if link.lacks_mesh && link.shapes.is_empty() && link.mass.mass > 0.0 {
            link.shapes.extend(equivalent_box(&link.mass, size));
            replaced.extend(link.shapes.first().map(|_| (link.name.clone(), link.line)));
        }
    }
    if let Some(&(_, line)) = replaced.first() {
        let names = some_of(replaced.iter().map(|(name, _)| name.as_str()));
        source.warn(
            line,
            format_args!(
                "for want of meshes, boxes of the same inertia collide in place of {names}"
            ),
        );
    }
}

fn equivalent_box(mass: &MassProperties, robot_size: f64) -> Option<(Pose, Geometry)> {
    let axes = mass.principal_axes();
    // A box has Iy + Iz − Ix = m·x²/6.
    let squares = (axes.moments.element_sum() - 2.0 * axes.moments) * 6.0 / mass.mass;
    let sides = squares.max(DVec3::ZERO).map(f64::sqrt);
    // Made-up inertias, such as all ones, would give a box larger than the robot.
    let longest = if robot_size > 0.0 { robot_size } else { sides.max_element() };
    let sides = sides.clamp(DVec3::splat(THINNEST_BOX * longest), DVec3::splat(longest));
    Some((Pose::new(mass.center, axes.rotation), Geometry::cuboid(sides).ok()?))
}

/// The diagonal of the box around the links' frames and centres of mass.
fn size(robot: &Robot) -> f64 {
    let links = robot.links.iter().zip(robot.start_poses());
    let points =
        links.flat_map(|(link, pose)| [pose.position, pose.transform_point(link.mass.center)]);
    let (min, max) = points
        .fold((DVec3::ZERO, DVec3::ZERO), |(min, max), point| (min.min(point), max.max(point)));
    min.distance(max)
}

/// Capsules from each body's joint to the next ones, where its shapes leave a gap, each with the
/// link that it belongs on. Many robots' collision shapes are a few scattered lumps.
pub(super) fn bones(robot: &Robot) -> Vec<(usize, Shape)> {
    let radius = BONE_RADIUS * size(robot);
    let mut bones = Vec::new();
    for body in robot.bodies() {
        let (mass, boxes) = (robot.mass_of(&body), bounds(robot, &body));
        let is_covered =
            |point: DVec3| boxes.iter().any(|bounds| point.clamp(bounds.min, bounds.max) == point);
        // A body with no mass is the world, which needs no drawing.
        let joints = body.children.iter().map(|&(_, origin)| origin).filter(|_| mass.mass > 0.0);
        let tip = body.children.is_empty().then_some(mass.center);
        for end in joints.chain(tip) {
            let has_gap = [0.1, 0.3, 0.5, 0.7, 0.9].iter().any(|&share| !is_covered(end * share));
            if has_gap && end.length() > radius {
                let capsule = Shape::capsule(end, radius, end.length());
                bones.push((body.first_link(), capsule.at(end / 2.0)));
            }
        }
    }
    bones
}

fn bounds(robot: &Robot, body: &Body) -> Vec<Aabb> {
    let of_link = |&(link, pose): &(usize, Pose)| {
        robot.links[link].shapes.iter().map(move |(offset, shape)| shape.aabb(&(pose * *offset)))
    };
    body.links.iter().flat_map(of_link).collect()
}
