//! From links and joints to the builders.

use super::robot::{self, JointKind, Link, Robot};
use super::stand_ins;
use crate::{Coordinate, Filter, Joint, Object, Part, Role, Shape};

pub(super) fn object(robot: &Robot, with_bones: bool) -> Object {
    let colors = colors(robot);
    let paint = |shape: Shape, link: usize| colors[link].into_iter().fold(shape, Shape::color);
    let mut shapes: Vec<Vec<Shape>> = robot.links.iter().map(solid_shapes).collect();
    if with_bones {
        for (link, bone) in stand_ins::bones(robot) {
            shapes[link].push(bone.role(Role::QueryOnly).filter(Filter::NONE));
        }
    }
    let mut part = |link: usize| {
        let bare = Part::empty().mass_properties(robot.links[link].mass);
        shapes[link].drain(..).map(|shape| paint(shape, link)).fold(bare, Part::shape)
    };

    let mut object = Object::new(&robot.links[0].name, part(0));
    for (index, link) in robot.links.iter().enumerate() {
        if let Some(read) = &link.joint {
            object =
                object.part(&link.name, part(index), joint(read, &robot.links[read.parent].name));
            if let Some(mimic) = read.mimic.as_ref().filter(|it| it.multiplier != 0.0) {
                object = object.tie_with(&read.name, &mimic.leader, mimic.multiplier, mimic.offset);
            }
        }
    }
    // The shapes of most robots overlap at rest, and a URDF can't say which pairs to leave out.
    object.name(&robot.name).self_collision(false)
}

fn solid_shapes(link: &Link) -> Vec<Shape> {
    link.shapes.iter().map(|(pose, geometry)| Shape::new(geometry.clone()).pose(*pose)).collect()
}

/// A link that has no colour of its own takes its parent's.
fn colors(robot: &Robot) -> Vec<Option<[u8; 3]>> {
    let mut colors: Vec<Option<[u8; 3]>> = Vec::with_capacity(robot.links.len());
    for link in &robot.links {
        let own = link.color.map(|color| color.map(|part| (part * 255.0).round() as u8));
        colors.push(own.or_else(|| colors[link.joint.as_ref()?.parent]));
    }
    colors
}

fn joint(read: &robot::Joint, parent: &str) -> Joint {
    let mut joint = match read.kind {
        JointKind::Hinge => Joint::hinge(parent, read.origin, read.axis),
        JointKind::Slider => Joint::slider(parent, read.origin, read.axis),
        JointKind::Planar => {
            let turning = Coordinate::new().damper(read.damping).friction(read.friction);
            Joint::planar(parent, read.origin, read.axis).coordinate("angle", turning)
        }
        JointKind::Fixed => return Joint::fixed(parent, read.origin).name(&read.name),
        JointKind::Floating => return Joint::six_axis(parent, read.origin).name(&read.name),
    };
    // A joint that mimics none of its leader's motion stays at its offset.
    let pin = read.mimic.as_ref().filter(|it| it.multiplier == 0.0).map(|it| [it.offset; 2]);
    if let Some([lower, upper]) = pin.or(read.limits) {
        joint = joint.limits(lower, upper);
    }
    joint.name(&read.name).start(read.start).damper(read.damping).friction(read.friction)
}
