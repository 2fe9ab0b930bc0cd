//! Simplified deformables: a part's solid shapes, and a share of its mass, on a sprung *skin*.
//!
//! The skin is a part of its own, which a soft [`Flexure`] holds on the first part's frame. For a
//! tyre that is the rigid-ring model.

use super::mass::Matter;
use super::{ChildDef, JointSpec, Mass, Name, ObjectDef, PartDef, Universe};
use crate::constraint::Flexure;
use crate::model::PartState;
use crate::sim::{JointKind, Law, Role, Softness};
use s2math::Pose;
use s2utils::Key;

impl ObjectDef {
    /// Gives the part of an index a skin, which comes after all parts so far.
    pub fn add_skin(&mut self, index: usize, name: Name, softness: Softness, share: f64) {
        let frame = index.checked_sub(1).map_or(&mut self.root, |it| &mut self.children[it].part);
        let whole = frame.mass.link(frame.shapes.iter().map(Matter::of)).mass;
        let mass = |share: f64| Mass::Given(Box::new(whole.scaled(share)));
        frame.mass = mass(1.0 - share);
        let shapes = frame.shapes.extract_if(.., |it| it.collider.role == Role::Solid).collect();
        let (name, user_data) = (Some(name), frame.user_data);
        let part = PartDef { name: name.clone(), mass: mass(share), shapes, user_data };
        let (law, axes) = (Flexure.into(), Vec::new());
        let joint = JointSpec { name, law, axes, collide: false, near: 0.0, user_data: 0 };
        let (frames, start) = ([Pose::IDENTITY; 2], PartState::default());
        self.skins.push((self.children.len(), softness));
        self.children.push(ChildDef { part, parent: index, joint, frames, start });
    }
}

impl Universe {
    /// The skin of a part, if it is deformable.
    pub fn skin(&self, part: Key) -> Option<Key> {
        let mut joints = self.parts[part].joints().map(|joint| &self.joints[joint]);
        joints.find(|it| it.sites[0].part == Some(part) && it.law.is_flexure())?.sites[1].part
    }

    /// The part that has a part's solid shapes: its skin, or else itself.
    pub fn surface_part(&self, part: Key) -> Key {
        self.skin(part).unwrap_or(part)
    }

    /// Puts a parked Object's skins back on their frames, if its Model freezes them there while the
    /// frames can turn. A tyre would else roll out of round.
    pub(super) fn relax_skins(&mut self, object: Key) {
        let record = &self.objects[object];
        let model = record.settings.model.get();
        if model.deforms() || model.freezes(&Law::Joint(JointKind::Hinge)) {
            return;
        }
        let skins = record.children().iter().filter(|child| child.law.is_flexure());
        let skins: Vec<_> = skins.map(|child| (child.part, record.part(child.parent))).collect();
        for (skin, frame) in skins {
            let (pose, twist) = (self.part_pose(frame), self.part_state(skin).twist);
            self.put(skin, PartState { pose, twist }, true);
        }
    }
}
