//! A world as an MJCF document.

use bench_runner::Result;
use bench_scenes::{Body, FRICTION, JointKind, Shape, World};
use glam::DVec3;

use crate::tree::Node;

pub fn document(world: &World, nodes: &[Node]) -> Result<String> {
    let mut bodies = String::new();
    let mut open = 0;
    for node in nodes {
        bodies += &"</body>".repeat(open - node.depth);
        bodies += &opening(world, node)?;
        open = node.depth + 1;
    }
    bodies += &"</body>".repeat(open);
    let meshes: String = world.bodies.iter().enumerate().filter_map(mesh).collect();
    let (time_step, gravity) = (world.time_step, numbers(world.gravity.to_array()));
    // A reset would hide a run that has blown up.
    Ok(format!(
        r#"<mujoco>
            <compiler angle="radian"/>
            <option timestep="{time_step}" gravity="{gravity}" integrator="Euler">
                <flag autoreset="disable"/>
            </option>
            <asset>{meshes}</asset>
            <worldbody>{bodies}</worldbody>
        </mujoco>"#
    ))
}

/// A body's element, up to where its children go.
fn opening(world: &World, node: &Node) -> Result<String> {
    let (body, frame) = (&world.bodies[node.body], node.local_frame(world));
    if body.can_sleep || body.spin != DVec3::ZERO {
        return Err("the runner for MuJoCo takes no bodies that sleep or start in a spin".into());
    }
    let [x, y, z, w] = frame.rotation.to_array();
    let (position, rotation) = (numbers(frame.position.to_array()), numbers([w, x, y, z]));
    let (joint, geom) = (joint(node, body)?, geom(node.body, body)?);
    Ok(format!(r#"<body pos="{position}" quat="{rotation}">{joint}{geom}"#))
}

fn joint(node: &Node, body: &Body) -> Result<String> {
    let Some(joint) = node.joint else {
        return Ok(if body.dynamic { "<freejoint/>" } else { "" }.to_owned());
    };
    if joint.kind != JointKind::Hinge(None) {
        return Err("the runner for MuJoCo takes no joints but hinges without limits".into());
    }
    let position = numbers(joint.frames[1].position.to_array());
    let axis = numbers((joint.frames[1].rotation * DVec3::X).to_array());
    Ok(format!(r#"<joint type="hinge" pos="{position}" axis="{axis}"/>"#))
}

fn geom(index: usize, body: &Body) -> Result<String> {
    let shape = match &body.shape {
        Shape::Cuboid(half) => format!(r#"type="box" size="{}""#, numbers(half.to_array())),
        Shape::Hull(_) => format!(r#"type="mesh" mesh="hull{index}""#),
        _ => return Err("the runner for MuJoCo takes no shapes but boxes and hulls".into()),
    };
    let (density, mask) = (body.density, u8::from(body.collides));
    Ok(format!(
        r#"<geom {shape} density="{density}" friction="{FRICTION}" contype="{mask}" conaffinity="{mask}"/>"#
    ))
}

fn mesh((index, body): (usize, &Body)) -> Option<String> {
    let Shape::Hull(corners) = &body.shape else { return None };
    let corners = numbers(corners.iter().flat_map(DVec3::to_array));
    Some(format!(r#"<mesh name="hull{index}" vertex="{corners}"/>"#))
}

fn numbers(numbers: impl IntoIterator<Item = f64>) -> String {
    numbers.into_iter().map(|number| format!("{number:e}")).collect::<Vec<_>>().join(" ")
}
