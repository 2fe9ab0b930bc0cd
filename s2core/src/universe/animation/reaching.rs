//! Inverse kinematics at each step, on top of the tracks.

use super::{Animation, Limb, Stance};
use crate::tree::{self, Reacher, Tree};
use crate::universe::Universe;
use glam::DVec3;
use s2math::pose_track::PoseTrack;
use s2math::{Pose, rotation};
use s2utils::{Codec, Key};
use std::sync::Arc;

/// How many other postures the first search for a goal starts from, if the nearest leads nowhere.
const RESTARTS: usize = 8;
/// How near a search comes, in length scales and in radians.
const TOLERANCE: f64 = 1e-7;

/// Where a goal is, in its frame.
#[derive(Clone, Debug, Codec)]
pub enum Aim {
    /// In one place.
    Still(Pose),
    /// On a path, from its time zero on.
    Path(Arc<PoseTrack>),
}

/// Where a part is to be.
#[derive(Clone, Debug, Codec)]
pub struct Goal {
    /// That part.
    pub part: Key,
    /// The part nearest to the root whose joint may move for it; none for all.
    pub top: Option<Key>,
    /// In the part's frame.
    pub point: DVec3,
    /// Of that point.
    pub aim: Aim,
    /// The part whose frame the aim is in; none for the world.
    pub frame: Option<Key>,
    /// Whether its position counts, and its rotation.
    pub counts: [bool; 2],
    /// The time for which it has acted.
    pub clock: f64,
    /// Whether it is yet to be looked for in other postures.
    pub is_new: bool,
}

#[derive(Debug, Default)]
pub(super) struct Search {
    tree: Tree,
    reacher: Reacher,
    /// Each part with its index, sorted.
    links: Vec<(Key, usize)>,
    goals: Vec<tree::Goal>,
    coordinates: Vec<f64>,
    held: Vec<bool>,
}

impl Universe {
    /// The indices of the parts whose joints may move for a goal, from its own part towards the root.
    fn chain(&self, object: Key, goal: &Goal) -> impl Iterator<Item = usize> + use<'_> {
        let (record, top) = (&self.objects[object], goal.top);
        let above = move |&index: &usize| {
            (index > 0 && Some(record.part(index)) != top)
                .then(|| record.children()[index - 1].parent)
        };
        std::iter::successors(record.parts().position(|it| it == goal.part), above)
            .filter(|&it| it > 0)
    }

    /// Whether a goal's top is above its part, and there is a joint to move.
    pub fn can_reach(&self, object: Key, goal: &Goal) -> bool {
        let record = &self.objects[object];
        let moves =
            |index: usize| self.joints[record.children()[index - 1].joint].law.dof_count() > 0;
        let top = self.chain(object, goal).last().map(|index| record.part(index));
        self.chain(object, goal).any(moves) && goal.top.is_none_or(|it| Some(it) == top)
    }

    /// Gives a part a goal in place of any that it has, with a fade in seconds. With no fade, one
    /// that is under way goes on, so that a goal can be moved at each step.
    pub fn set_goal(&mut self, object: Key, mut goal: Goal, fade: f64) {
        let goals = &mut self.animations.entry(object).or_default().goals;
        let old = goals.iter_mut().find(|it| it.part == goal.part);
        if let Some(old) = old.filter(|old| old.top == goal.top && fade == 0.0) {
            goal.is_new = old.is_new;
            return *old = goal;
        }
        for index in self.chain(object, &goal).collect::<Vec<_>>() {
            let limb = self.limb_mut(object, index, Stance::KINEMATIC);
            limb.drive([true; 4]);
            limb.due = Some(fade.max(limb.due.unwrap_or(0.0)));
        }
        self.edit_goals(object, fade, |goals| {
            goals.retain(|it| it.part != goal.part);
            goals.push(goal);
        });
    }

    /// Takes a part's goal away. Its joints fade back to their tracks, in this many seconds.
    pub fn remove_goal(&mut self, object: Key, part: Key, fade: f64) {
        self.edit_goals(object, fade, |goals| goals.retain(|it| it.part != part));
    }

    fn edit_goals(&mut self, object: Key, fade: f64, edit: impl FnOnce(&mut Vec<Goal>)) {
        let Some(mut animation) = self.animations.remove(&object) else { return };
        edit(&mut animation.goals);
        self.mark_reaching(object, &mut animation, fade);
        self.animations.insert(object, animation);
    }

    /// Gives a solved posture to just the limbs that goals move, and has the others fade from theirs.
    pub(super) fn mark_reaching(&self, object: Key, animation: &mut Animation, fade: f64) {
        let chains = animation.goals.iter().flat_map(|goal| self.chain(object, goal));
        let mut moved: Vec<_> = chains.map(|index| self.objects[object].part(index)).collect();
        moved.sort_unstable();
        for (part, limb) in &mut animation.limbs {
            if moved.binary_search(part).is_ok() {
                limb.solved = Some(limb.solved.unwrap_or(limb.posture_now()));
            } else if limb.solved.take().is_some() {
                limb.due = Some(fade);
            }
        }
    }

    /// Where a goal will be in the world, unless its frame is gone.
    fn goal_pose(&self, goal: &Goal, lead: f64) -> Option<Pose> {
        let local = match &goal.aim {
            Aim::Still(pose) => *pose,
            Aim::Path(track) => track.sample(goal.clock + lead),
        };
        let Some(frame) = goal.frame else { return Some(local) };
        let state = self.parts.contains(frame).then(|| self.part_state(frame))?;
        Some(state.twist.advance(state.pose, lead) * local)
    }

    /// How far a part is from its goal, in metres and in radians.
    pub fn goal_error(&self, object: Key, part: Key) -> Option<[f64; 2]> {
        let goal = self.animations.get(&object)?.goals.iter().find(|it| it.part == part)?;
        let (asked, found) = (self.goal_pose(goal, 0.0)?, self.part_pose(part));
        let errors = [
            asked.position.distance(found.transform_point(goal.point)),
            rotation::to_vector(asked.rotation * found.rotation.conjugate()).length(),
        ];
        Some([0, 1].map(|at| if goal.counts[at] { errors[at] } else { 0.0 }))
    }

    /// Moves the solved postures to where the goals are at the end of a step.
    pub(super) fn solve_goals(
        &self,
        object: Key,
        animation: &mut Animation,
        step: f64,
        search: &mut Search,
    ) {
        if animation.goals.is_empty() {
            return;
        }
        let (record, Search { tree, reacher, links, goals, coordinates, held }) =
            (&self.objects[object], search);
        links.clear();
        links.extend(record.parts().zip(0..));
        links.sort_unstable();
        let link_of = |part| links[links.partition_point(|it| it.0 < part)].1;
        self.describe_tree(object, link_of, tree);
        let (mut restarts, scale) = (0, self.sim.settings().length_scale);
        goals.clear();
        for goal in &mut animation.goals {
            goals.extend(self.goal_pose(goal, step).map(|pose| tree::Goal {
                link: link_of(goal.part),
                point: goal.point,
                position: goal.counts[0].then_some(pose.position),
                rotation: goal.counts[1].then_some(pose.rotation),
                tolerances: [TOLERANCE * scale, TOLERANCE],
            }));
            goal.clock += step;
            restarts = if std::mem::take(&mut goal.is_new) { RESTARTS } else { restarts };
        }

        let joints = std::iter::once(None).chain(record.joints().map(Some));
        let members = record.parts().zip(joints).skip(usize::from(!record.settings.has_base()));
        coordinates.clear();
        held.clear();
        for (part, joint) in members.clone() {
            let limb = animation.limbs.get_mut(&part).filter(|limb| limb.past.is_some());
            let is_held = limb.as_ref().is_none_or(|limb| limb.solved.is_none());
            let (posture, (screws, has_ball)) =
                (self.expected_posture(part, joint, limb, step), self.posture_shape(joint));
            coordinates.extend(&posture.position.to_array()[..screws]);
            coordinates.extend(
                has_ball
                    .then(|| rotation::to_vector(posture.rotation).to_array())
                    .into_iter()
                    .flatten(),
            );
            held.resize(coordinates.len(), is_held);
        }
        reacher.reach(tree, goals, held, restarts, coordinates);
        let mut rest = &coordinates[..];
        for (part, joint) in members {
            let (screws, has_ball) = self.posture_shape(joint);
            let own;
            (own, rest) = rest.split_at(screws + if has_ball { 3 } else { 0 });
            let limb = animation.limbs.get_mut(&part).filter(|limb| limb.past.is_some());
            let Some(solved) = limb.and_then(|limb| limb.solved.as_mut()) else { continue };
            (0..screws).for_each(|screw| solved.position[screw] = own[screw]);
            // Written only if it has moved, as the way there and back is not exact.
            if has_ball && own[screws..] != rotation::to_vector(solved.rotation).to_array() {
                solved.rotation = rotation::from_vector(DVec3::from_slice(&own[screws..]));
            }
        }
    }

    /// What a search starts from: for a joint that it may not move, where that will be.
    fn expected_posture(
        &self,
        part: Key,
        joint: Option<Key>,
        limb: Option<&mut Limb>,
        step: f64,
    ) -> Pose {
        if let Some(solved) = limb.as_ref().and_then(|limb| limb.solved) {
            return solved;
        }
        let found = self.posture(part, joint);
        let found = found.twist.advance(found.pose, step);
        limb.filter(|limb| limb.stance().exactness == 1.0).map_or(found, |limb| {
            let aim = self.confined(joint, limb.aim());
            limb.completed(aim, found)
        })
    }
}
