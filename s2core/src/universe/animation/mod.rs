//! Animation: tracks and goals say where each joint is to be, and its stance how firmly.
//!
//! A joint's coordinates are a *posture*: a `Pose` whose position holds its slides and hinges, in
//! order, and whose rotation is that of its ball. A root's posture is its pose in the world.

mod limb;
mod muscles;
mod reaching;

pub(super) use limb::{Fade, Past};
pub use limb::{Limb, Stance, Tracks};
pub use reaching::{Aim, Goal};

use super::Universe;
use crate::model::PartState;
use crate::tree::Element;
use glam::DVec3;
use s2math::{MassProperties, rotation};
use s2utils::{Codec, Key};
use std::collections::BTreeMap;

/// How one Object is animated.
#[derive(Clone, Debug, Default, Codec)]
pub struct Animation {
    /// By part: its joint, or for the root its place in the world.
    pub limbs: BTreeMap<Key, Limb>,
    /// No two are for one part.
    pub goals: Vec<Goal>,
    /// The time and the speed of the clip that was played last.
    pub clip: Option<[f64; 2]>,
    /// What acts on a dynamic root.
    pub(super) guide: Option<Key>,
}

/// Buffers that hold nothing between steps.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// By part, with all that hangs from it.
    masses: Vec<MassProperties>,
    search: reaching::Search,
}

/// How many slides and hinges some elements have, and whether a ball follows them.
fn shape_of(elements: &[Element]) -> (usize, bool) {
    let has_ball = elements.last() == Some(&Element::Ball);
    (elements.len() - usize::from(has_ball), has_ball)
}

impl Universe {
    /// How an Object is animated, if it is.
    pub fn animation(&self, object: Key) -> Option<&Animation> {
        self.animations.get(&object)
    }

    /// How many slides and hinges a joint or a root has, and whether it also turns freely.
    pub fn posture_shape(&self, joint: Option<Key>) -> (usize, bool) {
        shape_of(self.elements_of(joint))
    }

    fn elements_of(&self, joint: Option<Key>) -> &[Element] {
        joint.map_or(Element::FREE, |joint| self.joints[joint].law.elements().unwrap_or_default())
    }

    /// The posture that a part has, with its rates.
    fn posture(&self, part: Key, joint: Option<Key>) -> PartState {
        let Some(joint) = joint else { return self.part_state(part) };
        let (screws, _) = self.posture_shape(Some(joint));
        let (mut values, mut index) = ([[0.0; 6]; 2], 0);
        let ends = self.joints[joint].pair().map(|site| self.site_state(&site));
        self.read_joint(joint, ends, |value, rate| {
            let slot = if index < screws { index } else { index - screws + 3 };
            (values[0][slot], values[1][slot], index) = (value, rate, index + 1);
        });
        let [[at, turn], [linear, angular]] =
            values.map(|it| [0, 3].map(|from| DVec3::from_slice(&it[from..])));
        PartState {
            pose: s2math::Pose::new(at, rotation::from_vector(turn)),
            twist: crate::sim::Twist { linear, angular },
        }
    }

    /// The limb of the part of an index, which is made with this stance if it is new.
    fn limb_mut(&mut self, object: Key, index: usize, stance: Stance) -> &mut Limb {
        let record = &self.objects[object];
        let (part, joint) =
            (record.part(index), index.checked_sub(1).map(|it| record.children()[it].joint));
        let found = self.posture(part, joint).pose;
        let limb = self.animations.entry(object).or_default().limbs.entry(part);
        let limb = limb.or_insert_with(|| Limb::new(joint, stance));
        limb.held = limb.completed(limb.held, found);
        limb
    }

    /// Has each of some parts, by index, follow tracks from a time on, after a fade in seconds.
    pub fn play(&mut self, object: Key, all: Vec<(usize, Tracks)>, clip: [f64; 2], fade: f64) {
        for (index, tracks) in all {
            let limb = self.limb_mut(object, index, Stance::KINEMATIC);
            limb.held = limb.posture_now();
            limb.drive(tracks.coverage());
            (limb.tracks, [limb.clock, limb.speed]) = (tracks, clip);
            limb.due = Some(fade.max(limb.due.unwrap_or(0.0)));
        }
        self.animations.entry(object).or_default().clip = Some(clip);
    }

    /// Sets how fast all of an Object's tracks are played.
    pub fn set_clip_speed(&mut self, object: Key, speed: f64) {
        let Some(animation) = self.animations.get_mut(&object) else { return };
        animation.limbs.values_mut().for_each(|limb| limb.speed = speed);
        animation.clip.iter_mut().for_each(|clip| clip[1] = speed);
    }

    /// Blends the part of an index to a stance. A joint that has no track holds its posture.
    pub fn set_stance(&mut self, object: Key, index: usize, stance: Stance, seconds: f64) {
        let limb = self.limb_mut(object, index, Stance::LIMP);
        if index > 0 && limb.driven == [false; 4] {
            limb.drive([true; 4]);
        }
        limb.blend_to(stance, seconds);
    }

    /// Ends an Object's animation, and leaves its joints to themselves.
    pub fn stop_animation(&mut self, object: Key) {
        let Some(mut animation) = self.animations.remove(&object) else { return };
        for limb in animation.limbs.values() {
            self.slacken(limb.joint, &mut animation.guide);
        }
    }

    /// Ends the animation of the parts that an Object has lost. One that a reel has given a new
    /// joint goes on with that.
    pub(super) fn prune_animation(&mut self, object: Key) {
        let Some(mut animation) = self.animations.remove(&object) else { return };
        let is_own = |part| self.parts.get(part).is_some_and(|it| it.object == object);
        animation.goals.retain(|goal| is_own(goal.part) && goal.top.is_none_or(is_own));
        animation.limbs.retain(|&part, limb| {
            let record = &self.objects[object];
            let child = record.children().iter().find(|child| child.part == part);
            let stays = child.is_some() || part == record.root;
            if stays {
                limb.joint = child.map(|child| child.joint);
            } else if limb.joint.is_some_and(|joint| self.joints.contains(joint)) {
                self.slacken(limb.joint, &mut None);
            }
            stays
        });
        self.mark_reaching(object, &mut animation, super::course::RESUMING_TIME);
        self.animations.insert(object, animation);
    }

    /// Gives an Object an animation that it had. Its joints have their settings of then.
    pub(super) fn put_back_animation(&mut self, object: Key, saved: Option<&Animation>) {
        if let Some(guide) = self.animations.remove(&object).and_then(|it| it.guide) {
            self.remove_joint(guide);
        }
        self.animations.extend(saved.map(|it| (object, Animation { guide: None, ..it.clone() })));
    }

    /// Whether a kinematic stance has a DOF of a part's joint, or of a root.
    pub(super) fn is_animated_exactly(&self, object: Key, part: Key, dof: usize) -> bool {
        let limb = self.animations.get(&object).and_then(|it| it.limbs.get(&part));
        limb.is_some_and(|limb| {
            let slot = if dof < self.posture_shape(limb.joint).0 { dof } else { 3 };
            limb.driven[slot] && limb.stance().exactness == 1.0
        })
    }

    /// Gives the animated Objects that are about to be stepped their motion in that step.
    pub(super) fn animate(&mut self, step: f64, is_stepped: impl Fn(&Self, Key) -> bool) {
        if self.animations.is_empty() {
            return;
        }
        let mut all = std::mem::take(&mut self.animations);
        let mut scratch = std::mem::take(&mut self.animation_scratch);
        for (&object, animation) in &mut all {
            let record = &self.objects[object];
            let mover = record.parts().find(|&part| self.dynamic_body(part).is_some());
            if !record.settings.enabled {
                animation.limbs.values_mut().for_each(Limb::wait);
            } else if is_stepped(self, mover.unwrap_or(record.root)) {
                self.advance_animation(object, animation, step, scratch.get());
            }
        }
        (self.animations, self.animation_scratch) = (all, scratch);
    }

    fn advance_animation(
        &mut self,
        object: Key,
        animation: &mut Animation,
        step: f64,
        scratch: &mut Scratch,
    ) {
        animation.clip.iter_mut().for_each(|[time, speed]| *time += *speed * step);
        let has_base = self.objects[object].settings.has_base();
        for (&part, limb) in &mut animation.limbs {
            let can_move = limb.joint.map_or(has_base, |joint| self.joints[joint].is_live());
            let joint = limb.joint;
            limb.advance(step, can_move, || self.posture(part, joint));
        }
        self.solve_goals(object, animation, step, &mut scratch.search);
        self.flex(object, animation, step, &mut scratch.masses);
    }

    /// Calls `mix` with the numbers that the future of each animation depends on most.
    pub(super) fn hash_animations(&self, mut mix: impl FnMut(Key, &[f64])) {
        for (&part, limb) in self.animations.values().flat_map(|it| &it.limbs) {
            let Stance { stiffness, damping, exactness, .. } = limb.stance();
            mix(part, &[limb.clock, limb.speed, stiffness, damping, exactness]);
            let posture = limb.solved.unwrap_or(limb.posture_now());
            mix(part, &posture.position.to_array());
            mix(part, &posture.rotation.to_array());
        }
    }
}
