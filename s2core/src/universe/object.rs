//! Objects and their parts: what is kept of them, and how they come and go.

use super::mass::Matter;
use super::{ConnectorRecord, ControlLaw, JointSpec, Mass, Name, ShapeDef, Site, Universe};
use crate::model::{self, Branch, ModelId, PartState, Unbuildable};
use crate::sim::{BodyId, Law, Locks, Motion, Twist};
use s2math::Pose;
use s2utils::{CloneInPlace, Codec, Key};
use smallvec::SmallVec;
use std::iter::once;

/// What holds for a whole Object.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct ObjectSettings {
    /// What moves it.
    pub motion: Motion,
    /// What stands for it while it is dynamic.
    pub model: ModelId,
    /// The System that it belongs to, or will once it is enabled.
    pub system: crate::sim::SystemId,
    /// Whether it has bodies at all.
    pub enabled: bool,
    /// Whether the root's body is static while the rest are dynamic.
    pub fixed_base: bool,
    /// Whether its bodies collide with each other.
    pub self_collision: bool,
    /// Whether it may sleep.
    pub can_sleep: bool,
    /// Whether its collisions are swept.
    pub continuous: bool,
    /// Of the root's body.
    pub locks: Locks,
    /// In 1/s.
    pub linear_damping: f64,
    /// In 1/s.
    pub angular_damping: f64,
    /// Multiplies gravity.
    pub gravity_scale: f64,
}

impl ObjectSettings {
    /// For each part, the index of the first part on its body. Only forces move joints, so what
    /// isn't dynamic is one body in any Model.
    pub(super) fn leaders<'a>(
        &self,
        joints: impl Iterator<Item = (usize, &'a Law)>,
    ) -> SmallVec<[usize; 2]> {
        match self.motion {
            Motion::Dynamic => model::leaders(self.model.get(), joints),
            _ => once(0).chain(joints.map(|_| 0)).collect(),
        }
    }

    /// What moves the root's body, or else each of the others.
    pub fn motion_of(&self, root_body: bool) -> Motion {
        let held = root_body && self.fixed_base && self.motion == Motion::Dynamic;
        if held { Motion::Static } else { self.motion }
    }

    pub(super) fn locks_of(&self, root_body: bool, plane_normal: Option<usize>) -> Locks {
        match self.motion_of(root_body) {
            Motion::Dynamic if root_body => {
                self.model.get().locks(self.locks).in_plane(plane_normal)
            }
            Motion::Dynamic => Locks::default().in_plane(plane_normal),
            _ => Locks::default(),
        }
    }
}

/// A part to add.
#[derive(Clone)]
pub struct PartDef {
    /// Unique in its Object.
    pub name: Option<Name>,
    /// Where its mass comes from.
    pub mass: Mass,
    /// Its shapes.
    pub shapes: Vec<ShapeDef>,
    /// The user's own.
    pub user_data: u64,
}

/// A part to hang from an earlier one.
#[derive(Clone)]
pub struct ChildDef {
    /// The part itself.
    pub part: PartDef,
    /// The index of its parent; the root's is 0.
    pub parent: usize,
    /// The joint between the two.
    pub joint: JointSpec,
    /// The joint's frame on the parent and on the child.
    pub frames: [Pose; 2],
    /// How the second frame starts out, as seen from the first.
    pub start: PartState,
}

/// An Object to add.
#[derive(Clone)]
pub struct ObjectDef {
    /// Need not be unique.
    pub name: Option<Name>,
    /// What holds for all of it.
    pub settings: ObjectSettings,
    /// Of the root.
    pub state: PartState,
    /// Part 0.
    pub root: PartDef,
    /// Parts 1 and on. Joint `i` is that of child `i`.
    pub children: Vec<ChildDef>,
    /// Each with the index of its part, which replaces the key in its site.
    pub connectors: Vec<(usize, ConnectorRecord)>,
    /// Each with the index of the joint and of the coordinate of all that it drives.
    pub controls: Vec<(ControlLaw, Vec<(usize, usize)>)>,
    /// Leaders first. Each follower [starts](super::TieDef::start) as its tie says.
    pub ties: Vec<super::TieDef>,
    /// What makes it a rope.
    pub rope: Option<super::RopeDef>,
    /// The index of each child that is a [skin](Self::add_skin), and how its joint gives.
    pub skins: Vec<(usize, crate::sim::Softness)>,
    /// The user's own.
    pub user_data: u64,
}

impl ObjectDef {
    /// The part of this index.
    pub fn part(&self, index: usize) -> &PartDef {
        index.checked_sub(1).map_or(&self.root, |child| &self.children[child].part)
    }

    /// Whether [`Universe::add_object`] may take it, if it is in this Model.
    pub fn check(&self, model: ModelId) -> Result<(), Unbuildable> {
        if self.settings.motion != Motion::Dynamic {
            return Ok(());
        }
        let branches = self.children.iter().map(|it| Branch {
            parent: it.parent,
            law: &it.joint.law,
            frames: it.frames,
        });
        let link = |index| {
            let part = self.part(index);
            part.mass.link(part.shapes.iter().map(Matter::of))
        };
        let branches: Vec<_> = branches.collect();
        model::lay_out(model.get(), self.settings.fixed_base, &branches, link).map(drop)
    }
}

/// An Object in a Universe.
#[derive(CloneInPlace, Codec)]
pub struct ObjectRecord {
    /// Need not be unique.
    pub name: Option<Name>,
    /// What holds for all of it.
    pub settings: ObjectSettings,
    /// Its first part.
    pub root: Key,
    /// The user's own.
    pub user_data: u64,
    /// Boxed, as most Objects are a single part.
    pub(super) assembly: Option<Box<Assembly>>,
}

#[derive(CloneInPlace, Default, Codec)]
pub(super) struct Assembly {
    pub(super) children: Vec<Child>,
    pub(super) controls: Vec<Key>,
}

impl Assembly {
    pub(super) fn boxed(children: Vec<Child>, controls: Vec<Key>) -> Option<Box<Self>> {
        (!children.is_empty()).then(|| Box::new(Self { children, controls }))
    }
}

#[derive(Clone, Codec)]
pub(super) struct Child {
    pub(super) part: Key,
    /// Its first end is on the parent.
    pub(super) joint: Key,
    pub(super) parent: usize,
    pub(super) law: Law,
}

impl ObjectRecord {
    #[inline]
    pub(super) fn children(&self) -> &[Child] {
        self.assembly.as_ref().map_or(&[], |assembly| &assembly.children)
    }

    /// The part of this index.
    pub fn part(&self, index: usize) -> Key {
        index.checked_sub(1).map_or(self.root, |child| self.children()[child].part)
    }

    /// Its parts, with parents before their children.
    #[inline]
    pub fn parts(&self) -> impl Iterator<Item = Key> + Clone {
        once(self.root).chain(self.children().iter().map(|child| child.part))
    }

    /// The joint of each part after the root.
    pub fn joints(&self) -> impl Iterator<Item = Key> + Clone {
        self.children().iter().map(|child| child.joint)
    }

    /// Its controls, in order.
    pub fn controls(&self) -> &[Key] {
        self.assembly.as_ref().map_or(&[], |assembly| &assembly.controls)
    }

    /// For each part, the index of the first part on its body under these settings.
    pub(super) fn leaders(&self, settings: &ObjectSettings) -> SmallVec<[usize; 2]> {
        settings.leaders(self.children().iter().map(|child| (child.parent, &child.law)))
    }
}

/// A part in a Universe.
#[derive(CloneInPlace, Codec)]
pub struct PartRecord {
    /// The Object that it belongs to.
    pub object: Key,
    /// Unique in that Object.
    pub name: Option<Name>,
    /// Where its mass comes from.
    pub mass: Mass,
    /// Its shapes, in the order in which they were added.
    pub shapes: SmallVec<[Key; 1]>,
    /// The user's own.
    pub user_data: u64,
    pub(super) seat: Seat,
    /// Boxed, as most parts have none.
    pub(super) attachments: Option<Box<Attachments>>,
}

/// Where a part's state is kept.
#[derive(Clone, Codec)]
pub(super) enum Seat {
    Live {
        body: BodyId,
        /// The part's frame in the body's.
        offset: Pose,
        /// Whether it is the first part on the body.
        leads: bool,
    },
    Parked(Box<PartState>),
}

#[derive(CloneInPlace, Default, Codec)]
pub(super) struct Attachments {
    pub(super) connectors: Vec<Key>,
    /// Each with the index of its end that is on this part.
    pub(super) joints: Vec<(Key, usize)>,
}

impl PartRecord {
    /// The body that it is on, unless its Object is disabled.
    #[inline]
    pub fn body(&self) -> Option<BodyId> {
        match self.seat {
            Seat::Live { body, .. } => Some(body),
            Seat::Parked(_) => None,
        }
    }

    /// The body, if this is the first part on it: so each body is met once.
    pub(super) fn led_body(&self) -> Option<BodyId> {
        match self.seat {
            Seat::Live { body, leads: true, .. } => Some(body),
            _ => None,
        }
    }

    /// The Connectors on it.
    pub fn connectors(&self) -> &[Key] {
        self.attachments.as_ref().map_or(&[], |attachments| &attachments.connectors)
    }

    /// The inner joints and Constraints on it.
    pub(super) fn joints(&self) -> impl Iterator<Item = Key> {
        self.attachments.iter().flat_map(|attachments| &attachments.joints).map(|&(key, _)| key)
    }

    fn last_joint(&self) -> Option<Key> {
        Some(self.attachments.as_ref()?.joints.last()?.0)
    }
}

impl Universe {
    /// Adds an Object that has passed its [check](ObjectDef::check).
    pub fn add_object(&mut self, def: ObjectDef) -> Key {
        let ObjectDef { name, settings, user_data, .. } = def;
        let record = ObjectRecord { name, settings, root: Key::NONE, user_data, assembly: None };
        let object = self.objects.insert(record);
        self.objects[object].root = self.add_part(object, def.root, def.state);
        for child in def.children {
            self.add_child(object, child);
        }
        if let Some(rope) = def.rope {
            self.add_rope(object, rope);
        }
        for (child, softness) in def.skins {
            self.set_softness(self.objects[object].children()[child].joint, Some(softness));
        }
        for (part, mut connector) in def.connectors {
            connector.site.part = Some(self.objects[object].part(part));
            self.add_connector(connector);
        }
        for tie in def.ties {
            self.add_tie(object, tie);
        }
        for (law, targets) in def.controls {
            let children = self.objects[object].children();
            let targets = targets.iter().map(|&(joint, index)| (children[joint].joint, index));
            self.add_control(object, law, targets.collect());
        }
        if settings.enabled {
            self.unpark(object);
        }
        object
    }

    pub(super) fn add_part(&mut self, object: Key, def: PartDef, state: PartState) -> Key {
        let PartDef { name, mass, shapes, user_data } = def;
        let part = self.parts.insert(PartRecord {
            object,
            name,
            mass,
            shapes: SmallVec::new(),
            user_data,
            seat: Seat::Parked(Box::new(state)),
            attachments: None,
        });
        for shape in shapes {
            self.insert_shape(part, shape);
        }
        part
    }

    fn add_child(&mut self, object: Key, def: ChildDef) {
        let ChildDef { part, parent, joint, frames, start } = def;
        let parent_part = self.objects[object].part(parent);
        let base = self.part_state(parent_part).carrying(&frames[0]);
        let origin = PartState { pose: Pose::IDENTITY, twist: Twist::default() };
        let state = start.following(&origin, &base).carrying(&frames[1].inverse());
        let part = self.add_part(object, part, state);

        let law = joint.law.clone();
        let sites = [Site::on(parent_part, frames[0]), Site::on(part, frames[1])];
        let joint = self.insert_joint(joint, &sites, &[], true);
        let assembly = self.objects[object].assembly.get_or_insert_default();
        assembly.children.push(Child { part, joint, parent, law });
    }

    /// Removes an Object, with all that is on it and the Constraints that hold it.
    pub fn remove_object(&mut self, object: Key) {
        self.stop_driving(object);
        let Some(record) = self.objects.remove(object) else { return };
        self.stand_ins.own_models.remove(&object);
        for part in record.parts() {
            self.ropes.segments.remove(&part);
            self.ropes.reels.remove(&part);
            while let Some(joint) = self.parts[part].last_joint() {
                self.remove_joint(joint);
            }
        }
        for part in record.parts().filter_map(|part| self.parts.remove(part)) {
            if let Some(body) = part.led_body() {
                self.sim.remove_body(body);
            }
            for &shape in &part.shapes {
                self.shapes.remove(shape);
            }
            for &connector in part.connectors() {
                self.connectors.remove(connector);
            }
        }
        for &control in record.controls() {
            self.controls.remove(control);
        }
    }
}
