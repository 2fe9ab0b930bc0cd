//! A world's bodies as MuJoCo orders them: depth first, each after the one that it hangs from.

use bench_runner::Result;
use bench_scenes::{Frame, Joint, JointKind, World};

/// One body of the tree.
pub struct Node {
    /// Its index in the world.
    pub body: usize,
    /// The number of bodies between it and the world.
    pub depth: usize,
    /// What it hangs by, unless it is free or static.
    pub joint: Option<Joint>,
}

pub fn nodes(world: &World) -> Result<Vec<Node>> {
    let joints_of = |body| world.joints.iter().filter(move |joint| joint.child == body);
    if (0..world.bodies.len()).any(|body| joints_of(body).count() > 1) {
        return Err("the joints make a loop".into());
    }
    let children = |parent: Option<usize>, depth| {
        let node = move |body| Node { body, depth, joint: joints_of(body).next().copied() };
        let nodes = (0..world.bodies.len()).rev().map(node);
        nodes.filter(move |node| node.joint.and_then(|joint| joint.parent) == parent)
    };
    let (mut ordered, mut waiting) = (Vec::new(), children(None, 0).collect::<Vec<_>>());
    while let Some(node) = waiting.pop() {
        waiting.extend(children(Some(node.body), node.depth + 1));
        ordered.push(node);
    }
    Ok(ordered)
}

impl Node {
    /// Its frame in that of its parent, in `world`.
    pub fn local_frame(&self, world: &World) -> Frame {
        let parent = self.joint.and_then(|joint| joint.parent);
        let parent = parent.map_or(Frame::default(), |parent| world.bodies[parent].frame);
        parent.inverse().place(world.bodies[self.body].frame)
    }
}

/// The `qpos` that gives the model of `nodes` the poses of `world`.
pub fn positions(nodes: &[Node], world: &World) -> Result<Vec<f64>> {
    let mut positions = Vec::new();
    for node in nodes.iter().filter(|node| world.bodies[node.body].dynamic) {
        let frame = node.local_frame(world);
        let Some(Joint { kind, frames: [on_parent, on_child], .. }) = node.joint else {
            let [x, y, z, w] = frame.rotation.to_array();
            positions.extend(frame.position.to_array().into_iter().chain([w, x, y, z]));
            continue;
        };
        let bend = on_parent.inverse().place(frame.place(on_child));
        let [x, y, z, w] = bend.rotation.to_array();
        if !matches!(kind, JointKind::Hinge(_)) || bend.position.length() + y.hypot(z) > 1e-9 {
            return Err("the worlds differ by more than the angles of hinges".into());
        }
        positions.push(2.0 * x.atan2(w));
    }
    Ok(positions)
}
