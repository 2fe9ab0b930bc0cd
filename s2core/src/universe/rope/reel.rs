//! A winch at a rope's start.
//!
//! The first segment changes its length, and all others keep theirs. Through a step, the Solver
//! moves the first joint along it at the winch's speed, so the load feels a steady motion. After the
//! step the segment is made to fit. It takes in the next when it is short, and sheds one when long.

use super::{MAX_ROPE_SEGMENTS, Segment};
use crate::model::PartState;
use crate::sim::{Axis, Twist};
use crate::universe::joint::Parked;
use crate::universe::names::Namer;
use crate::universe::object::{Child, Seat};
use crate::universe::{JointSpec, Mass, Name, PartDef, Site, Universe};
use glam::{DQuat, DVec3};
use s2math::Pose;
use s2utils::{Codec, Key};
use std::collections::BTreeMap;

/// The least and the greatest length of the first segment, in spacings.
const RANGE: [f64; 2] = [0.5, 1.5];
/// A length that is this near its goal, in spacings, is there.
const ARRIVED: f64 = 1e-9;

/// What a winch has been told, and what it is doing.
#[derive(Clone, Copy, Debug, Codec)]
pub struct Reel {
    /// The length to reach, in metres.
    pub goal: f64,
    /// The greatest, in m/s.
    pub speed: f64,
    /// In m/s².
    pub acceleration: f64,
    /// At which the length changes now, in m/s.
    pub rate: f64,
}

impl Reel {
    pub(in crate::universe) fn is_valid(&self) -> bool {
        self.acceleration.is_normal() && (self.goal + self.speed + self.rate).is_finite()
    }

    /// The rate for a step that starts so far from the goal: the fastest from which it can stop there.
    fn next_rate(&self, left: f64, step: f64) -> f64 {
        let (change, energy) = (self.acceleration * step, 2.0 * self.acceleration * left.abs());
        let stopping = energy / ((change * change / 4.0 + energy).sqrt() + change / 2.0);
        let wanted = self.speed.min(stopping).min(left.abs() / step).copysign(left);
        wanted.max(self.rate - change).min(self.rate + change)
    }
}

fn at(distance: f64) -> Pose {
    Pose::from_position(DVec3::X * distance)
}

impl Universe {
    /// The rate at which a rope's length is changing, in m/s.
    pub fn reel_rate(&self, object: Key) -> f64 {
        self.ropes.reels.get(&self.objects[object].root).map_or(0.0, |reel| reel.rate)
    }

    /// Whether a rope's winch has yet to reach its goal.
    pub fn is_reeling(&self, object: Key) -> bool {
        self.ropes.reels.contains_key(&self.objects[object].root)
    }

    /// Sets a rope's winch going, from the rate that it has.
    pub fn reel(&mut self, object: Key, goal: f64, speed: f64, acceleration: f64) {
        let (root, rate) = (self.objects[object].root, self.reel_rate(object));
        if self.ropes.reels.insert(root, Reel { goal, speed, acceleration, rate }).is_none() {
            // Its first joint can no longer be absorbed.
            self.refit(root);
        }
    }

    pub(in crate::universe) fn stop_reel(&mut self, first: Key) {
        if self.ropes.reels.remove(&first).is_some() && self.parts.contains(first) {
            for joint in self.joints_on(&[first]) {
                self.joints[joint].id().into_iter().for_each(|id| self.sim.set_joint_feed(id, 0.0));
            }
            self.refit(first);
        }
    }

    /// Whether a winch moves a joint.
    pub(in crate::universe) fn is_fed(&self, joint: Key) -> bool {
        let [first, second] = self.joints[joint].pair().map(|site| site.part);
        first.is_some_and(|it| self.ropes.reels.contains_key(&it))
            && second.and_then(|it| self.ropes.segments.get(&it)?.joint) == Some(joint)
    }

    /// The second segment of the rope that a part starts, and the joint between the two.
    fn second_segment(&self, first: Key) -> Option<(Key, Key)> {
        let object = self.parts.get(first)?.object;
        let (second, _) = self.rope_segments(object).nth(1)?;
        (self.objects[object].root == first).then_some((second, self.rope_joint(second)?))
    }

    /// Whether nothing but the rope is on a segment that has one after it.
    fn is_bare(&self, segment: Key) -> bool {
        let record = &self.parts[segment];
        let is_plain = |joint: Key| {
            let record = &self.joints[joint];
            let child = record.sites[1].part.and_then(|it| self.ropes.segments.get(&it));
            child.is_some_and(|it| it.joint == Some(joint)) && !record.controlled.contains(&true)
        };
        record.connectors().is_empty()
            && record.joints().count() == 2
            && record.joints().all(is_plain)
    }

    /// Sets the rate of each winch whose rope is about to be stepped.
    pub(in crate::universe) fn turn_reels(
        &mut self,
        step: f64,
        is_stepped: impl Fn(&Self, Key) -> bool,
    ) {
        if self.ropes.reels.is_empty() {
            return;
        }
        for first in self.ropes.reels.keys().copied().collect::<Vec<_>>() {
            match self.second_segment(first) {
                None => self.stop_reel(first),
                Some(_) if !is_stepped(self, first) => {}
                Some((_, joint)) => {
                    let can_turn =
                        self.joints[joint].is_live() && self.dynamic_body(first).is_some();
                    let rate = if can_turn { self.turn_reel(first, step) } else { Some(0.0) };
                    let (Some(rate), Some((_, joint))) = (rate, self.second_segment(first)) else {
                        self.stop_reel(first);
                        continue;
                    };
                    self.ropes.reels.entry(first).and_modify(|reel| reel.rate = rate);
                    if let Some(id) = self.joints[joint].id() {
                        self.sim.set_joint_feed(id, rate);
                    }
                }
            }
        }
    }

    /// Readies the first segment for a step, and gives the rate in it unless the winch is done.
    fn turn_reel(&mut self, first: Key, step: f64) -> Option<f64> {
        let (object, reel) = (self.parts[first].object, self.ropes.reels[&first]);
        let spacing = self.ropes.segments[&first].fibre.spacing;
        let [least, most] = RANGE.map(|it| it * spacing);
        let length = |universe: &Self| universe.ropes.segments[&first].length;
        let bare = self.rope_segments(object).skip(1).take_while(|it| self.is_bare(it.0));
        let slack = (length(self) - least + bare.map(|it| it.1).sum::<f64>()).max(0.0);
        let left = (reel.goal - self.rope_length(object)).max(-slack);
        let rate = reel.next_rate(left, step).max(-slack / step);
        if rate.abs() * step < ARRIVED * spacing
            && (reel.speed == 0.0 || left.abs() < ARRIVED * spacing)
        {
            return None;
        }
        while rate < 0.0 && length(self) + rate * step < least {
            if !self.is_bare(self.second_segment(first)?.0) {
                return Some(((least - length(self)) / step).min(0.0));
            }
            self.relink(first, Self::take_in_second);
        }
        while rate > 0.0 && length(self) > most {
            let is_controlled =
                self.joints[self.second_segment(first)?.1].controlled.contains(&true);
            if is_controlled || self.rope_segments(object).count() >= MAX_ROPE_SEGMENTS {
                return None;
            }
            let tension = self.rope_tension(object, length(self)).max(0.0);
            self.relink(first, |universe, keys| universe.shed_second(keys, tension));
        }
        Some(rate)
    }

    /// Makes the first segment of each rope that has been stepped reach to its joint again.
    pub(in crate::universe) fn fit_reels(&mut self, step: f64) {
        if self.ropes.reels.is_empty() {
            return;
        }
        for first in self.ropes.reels.keys().copied().collect::<Vec<_>>() {
            let Some((_, joint)) = self.second_segment(first) else { continue };
            let Some(id) = self.joints[joint].id() else { continue };
            let gained = self.sim.joint(id).feed * step;
            if gained != 0.0 {
                self.sim.set_joint_feed(id, 0.0);
                self.resize_first(first, self.ropes.segments[&first].length + gained);
                self.refit(first);
                if let (Some(id), Some((softness, elasticity))) =
                    (self.joints[joint].id(), self.rope_springs(joint))
                {
                    self.sim.set_joint_softness(id, Some(softness));
                    self.sim.set_joint_elasticity(id, elasticity);
                }
            }
        }
    }

    /// Gives a parked rope the first segment and the winch that it had.
    pub(in crate::universe) fn put_back_reel(
        &mut self,
        first: Key,
        length: f64,
        reel: Option<Reel>,
    ) {
        self.ropes.reels.remove(&first);
        self.ropes.reels.extend(reel.map(|reel| (first, reel)));
        if length != self.ropes.segments[&first].length {
            self.resize_first(first, length);
        }
    }

    fn resize_first(&mut self, first: Key, length: f64) {
        self.resize(first, length);
        if let Some((_, joint)) = self.second_segment(first) {
            self.joints[joint].sites[0].frame = at(length);
        }
        self.share_out_spans(self.parts[first].object, 1);
    }

    /// Gives a segment the mass and the capsule of a length, but doesn't refit its body.
    fn resize(&mut self, part: Key, length: f64) {
        self.ropes.segments.entry(part).and_modify(|it| it.length = length);
        let fibre = self.ropes.segments[&part].fibre;
        self.parts[part].mass = Mass::Given(Box::new(fibre.mass(length)));
        self.reshape(part, [part == self.objects[self.parts[part].object].root, false]);
    }

    /// Builds a rope anew round a change to its second segment, which gives the new joints.
    fn relink(&mut self, first: Key, change: impl FnOnce(&mut Self, [Key; 3]) -> Vec<Key>) {
        let Some((second, joint)) = self.second_segment(first) else { return };
        let (object, old) = (self.parts[first].object, self.joints[joint].id());
        let load = old.map(|id| self.sim.joint_forces(id));
        let (mut forces, mut contacts) = (self.joint_forces(object), self.contact_forces(object));
        let host = self.host(object);
        self.park(object);
        let joints = change(self, [first, second, joint]);
        forces.extend(joints.into_iter().filter_map(|joint| Some((joint, load.clone()?))));
        self.share_out_spans(object, 2);
        self.prune_animation(object);
        self.unpark(object);
        self.return_to_host(object, host);
        self.seed_joints(forces);
        contacts.retain(|it| it.owners.iter().all(|owner| self.shapes.contains(owner.shape)));
        self.seed_contacts(contacts);
    }

    /// The first segment becomes the chord of the first two, whose ends move as they did.
    fn take_in_second(&mut self, [first, second, joint]: [Key; 3]) -> Vec<Key> {
        let object = self.parts[first].object;
        let Some((third, _)) = self.rope_segments(object).nth(2) else { return Vec::new() };
        let Some(next) = self.rope_joint(third) else { return Vec::new() };
        let PartState { pose, twist } = self.part_state(first);
        let end = self.site_state(&self.joints[next].sites[0]);
        let (chord, axis) = (end.pose.position - pose.position, pose.rotation * DVec3::X);
        let length = chord.length().max(ARRIVED.sqrt() * self.ropes.segments[&first].fibre.spacing);
        let along = chord.normalize_or(axis);
        let rotation = DQuat::from_vec4(axis.cross(along).extend(1.0 + axis.dot(along)));
        let rotation = if rotation.w > 1e-9 { rotation * pose.rotation } else { end.pose.rotation };
        let swing = along.cross(end.twist.linear - twist.linear) / length;
        let twist = Twist { angular: swing + along * twist.angular.dot(axis), ..twist };
        let pose = Pose::new(pose.position, rotation.normalize());
        self.parts[first].seat = Seat::Parked(Box::new(PartState { pose, twist }));
        self.resize(first, length);

        let new = self.link_like(next, [first, third], self.joints[next].name.clone());
        [joint, next].into_iter().for_each(|old| self.remove_joint(old));
        self.ropes.segments.remove(&second);
        for shape in self.parts.remove(second).into_iter().flat_map(|part| part.shapes) {
            self.shapes.remove(shape);
        }
        self.renumber(object, |parts| parts.retain(|&(part, _)| part != second));
        vec![new]
    }

    /// The far part of the first segment becomes one of its own, which moves as the rope does.
    /// It comes off the winch stretched, or the load would sink by that much with a jerk.
    fn shed_second(&mut self, [first, old_second, joint]: [Key; 3], tension: f64) -> Vec<Key> {
        let (object, segment) = (self.parts[first].object, self.ropes.segments[&first]);
        let (spacing, rate) = (segment.fibre.spacing, self.ropes.reels[&first].rate);
        let strain = self.rope_springs(joint).map_or(0.0, |_| tension / segment.fibre.stretch[0]);
        let left = segment.length - spacing * (1.0 + strain.min(RANGE[0] / 2.0));
        let [near, far] =
            self.joints[joint].pair().map(|site| self.site_state(&site).pose.position);
        let mut state = self.part_state(first).carrying(&at(left));
        state.pose.position += far - near;
        state.twist.linear += state.pose.rotation * DVec3::X * rate;
        let (record, mut namer) = (&self.objects[object], Namer::default());
        let names = record.parts().map(|it| &self.parts[it].name);
        let names = names.chain(record.joints().map(|it| &self.joints[it].name));
        names.flatten().for_each(|name| _ = namer.unique(name));
        let name = Some(namer.unique("segment"));
        let shapes =
            self.parts[first].shapes.iter().take(1).map(|&it| self.shape_def(it)).collect();
        let def = PartDef {
            name: name.clone(),
            mass: Mass::FromShapes,
            shapes,
            user_data: self.parts[first].user_data,
        };
        let second = self.add_part(object, def, state);
        self.add_segment(second, Segment { joint: None, ..segment });
        self.resize(second, spacing);
        self.resize(first, left);

        let near = self.link_like(joint, [first, second], name);
        let far = self.link_like(joint, [second, old_second], self.joints[joint].name.clone());
        self.remove_joint(joint);
        self.renumber(object, |parts| parts.insert(0, (second, near)));
        vec![near, far]
    }

    /// Joins two segments by a joint that has the settings of another.
    fn link_like(&mut self, model: Key, [parent, child]: [Key; 2], name: Option<Name>) -> Key {
        let (record, Parked { axes, collide, .. }) = (&self.joints[model], self.as_parked(model));
        let (law, user_data) = (record.law.clone(), record.user_data);
        let axes = axes
            .into_iter()
            .map(|axis| Axis { prescription: None, muscle: None, ..axis })
            .collect();
        let sites = [
            Site::on(parent, at(self.ropes.segments[&parent].length)),
            Site::on(child, Pose::IDENTITY),
        ];
        let spec = JointSpec { name, law, axes, collide, near: 0.0, user_data };
        let joint = self.insert_joint(spec, &sites, &[], true);
        self.ropes.segments.entry(child).and_modify(|it| it.joint = Some(joint));
        joint
    }

    /// Changes the list of an Object's parts after the root, each with its joint, and finds their
    /// parents again. A segment whose joint has gone takes its new one.
    fn renumber(&mut self, object: Key, change: impl FnOnce(&mut Vec<(Key, Key)>)) {
        let record = &self.objects[object];
        let mut parts: Vec<_> = record.parts().skip(1).zip(record.joints()).collect();
        change(&mut parts);
        let all = [record.root].into_iter().chain(parts.iter().map(|it| it.0));
        let indices: BTreeMap<Key, usize> = all.zip(0..).collect();
        let child = |(part, joint): (Key, Key)| {
            let joint = if self.joints.contains(joint) { joint } else { self.rope_joint(part)? };
            let record = &self.joints[joint];
            Some(Child {
                part,
                joint,
                parent: indices[&record.sites[0].part?],
                law: record.law.clone(),
            })
        };
        let children = parts.into_iter().filter_map(child).collect();
        self.objects[object].assembly.get_or_insert_default().children = children;
    }
}
