//! What no description of the API leads to. The API's tests cover the rest.

use glam::{DMat3, DVec3};
use s2core::model::{ModelId, PartState};
use s2core::sim::{JointKind, Law, Locks, Motion, Settings};
use s2core::tree::*;
use s2core::universe::{
    ChildDef, Inexpressible, JointSpec, Mass, ObjectDef, ObjectSettings, PartDef, Universe,
};
use s2math::{MassProperties, Pose};

#[test]
fn a_nut_runs_down_its_thread() {
    let (pitch, mass, moment, gravity) = (0.2, 3.0, 0.5, 9.81);
    let nut = LinkDef {
        parent: None,
        frames: [Pose::IDENTITY; 2],
        elements: &[Element::Screw { axis: DVec3::Y, turn: 1.0, slide: pitch }],
        mass: MassProperties { mass, center: DVec3::ZERO, inertia: DMat3::IDENTITY * moment },
    };
    let (mut tree, mut workspace, mut found) = (Tree::default(), Workspace::default(), [0.0]);
    tree.push(nut, |_| UNLIMITED);
    workspace.place(&tree, &[10.0]);
    workspace.set_speeds(&tree, &[4.0]);
    workspace
        .forward_dynamics(&tree, DVec3::NEG_Y * gravity, &[false], &[0.0], &mut found)
        .unwrap();
    assert!(workspace.pose(0).position.distance(DVec3::Y * 2.0) < 1e-14);
    assert!((found[0] + mass * gravity * pitch / (moment + mass * pitch * pitch)).abs() < 1e-14);
}

#[test]
fn a_joint_that_does_not_place_its_child_is_named() {
    let part = PartDef { name: None, mass: Mass::Total(1.0), shapes: Vec::new(), user_data: 0 };
    let (kind, axes) = (JointKind::Distance, Default::default());
    let joint = JointSpec {
        name: None,
        law: Law::Joint(kind),
        axes,
        collide: false,
        near: 0.0,
        user_data: 0,
    };
    let (frames, state) = ([Pose::IDENTITY; 2], PartState::default());
    let settings = ObjectSettings {
        motion: Motion::Dynamic,
        model: ModelId::find("maximal").unwrap(),
        system: Default::default(),
        enabled: true,
        fixed_base: false,
        self_collision: false,
        can_sleep: true,
        continuous: false,
        locks: Locks::default(),
        linear_damping: 0.0,
        angular_damping: 0.0,
        gravity_scale: 1.0,
    };
    let mut universe = Universe::new(Settings::default());
    let object = universe.add_object(ObjectDef {
        name: None,
        settings,
        state,
        root: part.clone(),
        children: vec![ChildDef { part, parent: 0, joint, frames, start: state }],
        connectors: Vec::new(),
        controls: Vec::new(),
        rope: None,
        skins: Vec::new(),
        ties: Vec::new(),
        user_data: 0,
    });
    let joint = universe.objects()[object].joints().next().unwrap();
    assert_eq!(universe.count_coordinates(object), Err(Inexpressible(joint)));
}
