//! Characters: Objects that walk.
//!
//! A character's shapes glide. Before each step it looks at the [`terrain`] round it, plans a
//! [`stride`], and prescribes that on a [`Guide`] from what it stands on, with capped forces. So
//! contacts win over it, and its ground feels all that it does.

mod fences;
mod stride;
mod terrain;

use super::{Site, Universe};
use crate::constraint::Guide;
use crate::sim::{BodyId, ContactHook, Feelers, Motion, Role, SystemId};
use glam::{DMat3, DQuat, DVec3};
use s2math::Pose;
use s2utils::{Codec, Key};
use std::ops::Bound::{Excluded, Unbounded};
use stride::Stride;
use terrain::{Feature, Walker};

/// How a character walks, and where to.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Gait {
    /// Over its ground, in world axes. Only the level part counts.
    pub velocity: DVec3,
    /// Of unit length; with none, it is against gravity.
    pub up: Option<DVec3>,
    /// In radians, less than a right angle.
    pub slope_limit: f64,
    /// In metres.
    pub step_height: f64,
    /// In newtons.
    pub push_force: f64,
    /// On the ground, in m/s².
    pub acceleration: f64,
    /// In m/s².
    pub air_acceleration: f64,
}

/// Where a character stands.
#[derive(Clone, Copy, Debug, Codec)]
pub struct Foothold {
    /// It may have been removed since.
    pub shape: Key,
    /// Its triangle or child.
    pub piece: u32,
    /// From the character's foot to the point that carries it.
    pub offset: DVec3,
    /// Of the surface there; at an edge, of the face that can be walked on.
    pub normal: DVec3,
    /// Of the surface, over its body.
    pub belt: DVec3,
}

/// What one stride leaves for the next.
#[derive(Clone, Copy, Debug, Default, Codec)]
pub(super) struct Stance {
    pub(super) ground: Option<Foothold>,
    /// Its own, at the stride's start.
    pub(super) velocity: DVec3,
    /// The velocity of the last ground that it stood on.
    pub(super) carried: DVec3,
    /// The guide's first axis.
    pub(super) heading: DVec3,
    /// How fast it was to rise over that ground.
    pub(super) rise: f64,
    /// How much more slowly than that ground it would be falling, had it not kept to it.
    pub(super) lag: f64,
    /// Whether its legs set that rise, which then ends with the step that they are on.
    pub(super) is_stepping: bool,
}

#[derive(Clone, Copy, Debug, Codec)]
pub(super) struct Character {
    pub(super) gait: Gait,
    /// The upward speed that it is to take in its next step.
    pub(super) jump: Option<f64>,
    /// It is stale before the first step, and once its ground is removed.
    pub(super) guide: Key,
    pub(super) stance: Stance,
}

/// Holds nothing between steps.
#[derive(Default)]
pub(super) struct Scratch {
    feelers: Feelers,
    features: Vec<Feature>,
    fences: Vec<fences::Fence>,
}

impl Universe {
    /// How an Object walks, if it is a character.
    pub fn gait(&self, object: Key) -> Option<&Gait> {
        self.characters.get(&object).map(|character| &character.gait)
    }

    /// What a character stood or landed on in its last step.
    pub fn foothold(&self, object: Key) -> Option<&Foothold> {
        let ground = self.characters.get(&object)?.stance.ground.as_ref()?;
        let walks = self.dynamic_body(self.objects[object].root).is_some();
        (walks && self.shapes.contains(ground.shape)).then_some(ground)
    }

    /// Makes an Object a character, or changes one. The same gait again wakes nothing.
    pub fn set_gait(&mut self, object: Key, gait: Gait) {
        if self.gait(object) != Some(&gait) {
            let new = Character { gait, jump: None, guide: Key::NONE, stance: Stance::default() };
            self.characters.entry(object).or_insert(new).gait = gait;
            self.wake(object);
        }
    }

    /// Has a character take this upward speed in its next step.
    pub fn jump(&mut self, object: Key, speed: f64) {
        self.characters.entry(object).and_modify(|character| character.jump = Some(speed));
        self.wake(object);
    }

    /// Makes a character an ordinary Object.
    pub fn drop_character(&mut self, object: Key) {
        let Some(character) = self.characters.remove(&object) else { return };
        let root = self.objects[object].root;
        if self.is_guide_of(character.guide, root) {
            self.remove_joint(character.guide);
        }
        self.set_gliding(root, false);
        if let Some(body) = self.parts[root].body() {
            self.sim.set_sole(body, None);
        }
    }

    /// Gives an Object what it had of a character before, but for the guide.
    pub(super) fn put_back_character(&mut self, object: Key, old: Option<Character>) {
        let Some(old) = old else { return self.drop_character(object) };
        let guide = self.characters.get(&object).map_or(Key::NONE, |it| it.guide);
        self.characters.insert(object, Character { guide, ..old });
    }

    pub(super) fn hash_characters(&self, mut mix: impl FnMut(Key, &[f64])) {
        for (&object, Character { gait, jump, stance, .. }) in &self.characters {
            mix(object, &gait.velocity.extend(jump.unwrap_or(-1.0)).to_array());
            mix(object, &stance.carried.extend(stance.rise).to_array());
        }
    }

    fn is_guide_of(&self, joint: Key, root: Key) -> bool {
        self.joints.get(joint).is_some_and(|it| it.is_guide() && it.sites[1].part == Some(root))
    }

    /// Prescribes the strides of a System's characters. Kinematic bodies must have the velocities of
    /// the coming step, and all bodies its forces.
    pub(super) fn walk_characters(&mut self, system: SystemId, hook: Option<&dyn ContactHook>) {
        if self.characters.is_empty() {
            return;
        }
        let (mut scratch, mut after) = (std::mem::take(&mut self.character_scratch), Unbounded);
        while let Some((&object, &(mut character))) =
            self.characters.range((after, Unbounded)).next()
        {
            after = Excluded(object);
            let root = self.objects[object].root;
            let Some(body) = self.dynamic_body(root) else {
                self.set_gliding(root, false);
                self.characters.insert(
                    object,
                    Character { jump: None, stance: Stance::default(), ..character },
                );
                continue;
            };
            if self.sim.is_awake_in(body, system) {
                self.set_gliding(root, true);
                let walker = self.walker(object, body, character.gait, system);
                let stride = self.plan_stride(&walker, &mut character, hook, scratch.get());
                self.prescribe_stride(&walker, &mut character, &stride);
                self.characters.insert(object, character);
                self.sim.set_sole(body, stride.sole);
                if walker.wish != DVec3::ZERO {
                    self.sim.wake(body);
                }
            }
        }
        self.character_scratch = scratch;
    }

    fn solid_shapes(&self, part: Key) -> impl Iterator<Item = Key> {
        self.parts[part].shapes.iter().copied().filter(|&it| self.collider(it).role == Role::Solid)
    }

    fn walker(&self, object: Key, body: BodyId, gait: Gait, system: SystemId) -> Walker {
        let (record, settings) = (&self.objects[object], self.sim.system_settings(system));
        let up = gait.up.unwrap_or_else(|| {
            (-settings.gravity - self.sim.point_gravity(body)).normalize_or(DVec3::Y)
        });
        let origin = self.part_pose(record.root).position;
        let upright = Pose::new(origin, upright_axes(up.any_orthonormal_vector(), up));
        let boxes = self.solid_shapes(record.root).map(|shape| {
            self.collider(shape).geometry.aabb(&upright.inverse_mul(&self.shape_pose(shape)))
        });
        let point = cold::Aabb::new(DVec3::ZERO, DVec3::ZERO);
        let bounds = boxes.reduce(|a, b| a.union(&b)).unwrap_or(point);
        let (half, bodies) =
            (bounds.half_extents(), record.parts().filter_map(|it| self.parts[it].led_body()));
        Walker {
            gait,
            object,
            root: record.root,
            up,
            foot: upright.transform_point(bounds.center().with_y(bounds.min.y)),
            radius: half.x.max(half.z),
            height: 2.0 * half.y,
            mass: bodies.map(|body| self.sim.properties(body).mass).sum(),
            velocity: self.sim.twist(body).linear,
            last_gain: self.sim.acceleration(body).linear * settings.time_step,
            wish: gait.velocity.reject_from_normalized(up),
            gravity: -up.dot(self.sim.free_acceleration(body)),
            least_upness: libm::cos(gait.slope_limit) - 1e-9,
            step: settings.time_step,
            substep: settings.substep(),
            scale: settings.length_scale,
        }
    }

    fn prescribe_stride(&mut self, walker: &Walker, character: &mut Character, stride: &Stride) {
        let carrier = stride.carrier.filter(|&part| self.part_motion(part) != Motion::Static);
        let frame = Pose::new(walker.foot, upright_axes(character.stance.heading, walker.up));
        let sites = [carrier, Some(walker.root)].map(|part| Site {
            part,
            frame: part.map_or(frame, |part| self.part_pose(part).inverse_mul(&frame)),
        });
        let is_own = self.is_guide_of(character.guide, walker.root);
        if !is_own || self.joints[character.guide].sites[0].part != carrier {
            if is_own {
                self.remove_joint(character.guide);
            }
            character.guide = self.add_guide(Guide { twist: 1, rate_only: [true; 3] }, &sites);
        }
        self.joints[character.guide].sites.copy_from_slice(&sites);
        let ends = sites.map(|site| self.joint_end(&site));
        if let (Some(id), [Some(a), Some(b)]) = (self.joints[character.guide].id(), ends) {
            self.sim.steer_joint(id, [a.frame, b.frame], &stride.rows);
        }
    }
}

/// Takes X to a level `heading`, and Y to `up`.
fn upright_axes(heading: DVec3, up: DVec3) -> DQuat {
    DQuat::from_mat3(&DMat3::from_cols(heading, up, heading.cross(up))).normalize()
}
