//! Ropes: chains of capsules on ball joints, which a deformable Model makes elastic.
//!
//! That is a discrete Cosserat rod. Each joint gives as much as the stretch of rope that it stands
//! for, so no stiffness depends on the number of segments. Shear is as stiff as stretch, which keeps
//! a joint's energy the same from both sides however sharply it is bent.
//!
//! A segment's frame is at its start, with X along it. An Object is a rope if its root is a segment.

mod hanging;
mod reel;

pub use hanging::hanging;
pub use reel::Reel;

use super::{ConnectorRecord, Site, Universe};
use crate::sim::{Elasticity, JointKind, Softness};
use cold::{Geometry, GeometryError};
use glam::{DMat3, DQuat, DVec3};
use s2math::{MassProperties, Pose};
use s2utils::{Codec, Key};
use std::collections::BTreeMap;
use std::f64::consts::FRAC_1_SQRT_2;

/// The most segments of a rope.
pub const MAX_ROPE_SEGMENTS: usize = 4096;
/// The names of the Connectors at a rope's ends.
pub const ROPE_ENDS: [&str; 2] = ["start", "end"];

/// Fibres rub harder in a rope that is pulled. That damps the zigzag of a light rope under a heavy
/// load, which would ring at the rate of the substeps. In seconds.
const CHAFING_TIME: f64 = 0.004;

/// What a rope is made of. Each array has a stiffness, and a damping in its unit times seconds.
#[derive(Clone, Copy, Debug, Codec)]
pub struct Fibre {
    /// In metres.
    pub radius: f64,
    /// In kg/m.
    pub density: f64,
    /// The length of a new segment, in metres.
    pub spacing: f64,
    /// EA, in newtons. It may be infinite.
    pub stretch: [f64; 2],
    /// EI, in N·m².
    pub bending: [f64; 2],
    /// GJ, in N·m².
    pub twist: [f64; 2],
}

impl Fibre {
    /// The capsule of a segment, and its pose there. Its caps are round its joints, but at an end of
    /// the rope one stops flush, so that the two sides of a cut don't overlap.
    pub fn capsule(
        &self,
        length: f64,
        is_end: [bool; 2],
    ) -> Result<(Geometry, Pose), GeometryError> {
        let y_to_x = DQuat::from_xyzw(0.0, 0.0, -FRAC_1_SQRT_2, FRAC_1_SQRT_2);
        let [first, last] = is_end.map(|it| if it { self.radius.min(0.49 * length) } else { 0.0 });
        let middle = DVec3::X * first.midpoint(length - last);
        Ok((Geometry::capsule(self.radius, length - first - last)?, Pose::new(middle, y_to_x)))
    }

    /// That of a cylinder, as the caps lie inside the neighbours.
    pub fn mass(&self, length: f64) -> MassProperties {
        let (mass, square) = (self.density * length, self.radius * self.radius);
        let across = square / 4.0 + length * length / 12.0;
        let inertia = DMat3::from_diagonal(DVec3::new(square / 2.0, across, across) * mass);
        MassProperties { mass, center: DVec3::X * length / 2.0, inertia }
    }
}

/// The first parts of an Object to add, which are a chain of segments.
#[derive(Clone, Debug)]
pub struct RopeDef {
    /// Of all of them.
    pub fibre: Fibre,
    /// Of each, in metres.
    pub lengths: Vec<f64>,
}

/// What is kept of a part that is a segment.
#[derive(Clone, Copy, Debug, Codec)]
pub(super) struct Segment {
    pub(super) fibre: Fibre,
    /// At rest, in metres.
    pub(super) length: f64,
    /// From the segment before, unless it has been cut since.
    pub(super) joint: Option<Key>,
    /// The length of rope whose give is in that joint.
    pub(super) span: f64,
}

impl Segment {
    pub(super) fn is_valid(&self) -> bool {
        let Fibre { radius, density, spacing, .. } = self.fibre;
        [radius, density, spacing, self.length, self.span].iter().all(|it| it.is_normal())
    }
}

#[derive(Clone, Default, Codec)]
pub(super) struct Ropes {
    /// By part.
    pub(super) segments: BTreeMap<Key, Segment>,
    /// By the first segment.
    pub(super) reels: BTreeMap<Key, Reel>,
}

impl Universe {
    pub(super) fn add_rope(&mut self, object: Key, RopeDef { fibre, lengths }: RopeDef) {
        let record = &self.objects[object];
        let joints = [None].into_iter().chain(record.joints().map(Some));
        for ((part, joint), length) in Vec::from_iter(record.parts().zip(joints).zip(lengths)) {
            self.add_segment(part, Segment { fibre, length, joint, span: length });
        }
        self.share_out_spans(object, usize::MAX);
    }

    pub(super) fn add_segment(&mut self, part: Key, segment: Segment) {
        self.ropes.segments.insert(part, segment);
        if let Some(&shape) = self.parts[part].shapes.first() {
            self.edit_collider(shape, |collider| collider.is_strand = true);
        }
    }

    /// Gives each of the first few joints half of the segments beside it, or all of one at an end.
    fn share_out_spans(&mut self, object: Key, joints: usize) {
        let chain: Vec<_> = self.rope_segments(object).collect();
        let share = |index: usize| {
            chain[index].1 * if index == 0 || index + 1 == chain.len() { 1.0 } else { 0.5 }
        };
        for index in (1..chain.len()).take(joints) {
            let span = share(index - 1) + share(index);
            self.ropes.segments.entry(chain[index].0).and_modify(|it| it.span = span);
        }
    }

    /// An Object's segments from its start, each with its length. There are none if it is no rope.
    pub fn rope_segments(&self, object: Key) -> impl Iterator<Item = (Key, f64)> + Clone {
        let (record, segments) = (&self.objects[object], &self.ropes.segments);
        let first = segments.get(&record.root).map(|it| (record.root, it.length));
        let mut last = 0;
        let children = if first.is_some() { record.children() } else { &[] };
        first.into_iter().chain(children.iter().zip(1..).filter_map(move |(child, index)| {
            let segment = segments.get(&child.part).filter(|it| it.joint == Some(child.joint))?;
            (child.parent == last && child.law.kind() == Some(JointKind::Ball)).then(|| {
                last = index;
                (child.part, segment.length)
            })
        }))
    }

    /// At rest, in metres.
    pub fn rope_length(&self, object: Key) -> f64 {
        self.rope_segments(object).map(|(_, length)| length).sum()
    }

    /// The length of the segments that an Object's reel makes, if it is a rope.
    pub fn rope_spacing(&self, object: Key) -> Option<f64> {
        Some(self.ropes.segments.get(&self.objects[object].root)?.fibre.spacing)
    }

    /// The index of the segment at a distance from a rope's start, the segment, and the distance
    /// along it.
    pub fn rope_place(&self, object: Key, distance: f64) -> (usize, Key, f64) {
        let (mut place, mut left) = ((0, self.objects[object].root, 0.0), distance);
        for (index, (part, length)) in self.rope_segments(object).enumerate() {
            (place, left) = ((index, part, left.min(length)), left - length);
            if left < 0.0 {
                break;
            }
        }
        place
    }

    /// The joint at the start of a segment that is not a rope's first.
    pub fn rope_joint(&self, segment: Key) -> Option<Key> {
        self.ropes.segments[&segment].joint.filter(|&joint| self.joints.contains(joint))
    }

    /// The pull along a rope at a distance from its start, as a mean over the last step. It is that
    /// in a joint of the segment there, and what it takes to carry the rope between.
    pub fn rope_tension(&self, object: Key, distance: f64) -> f64 {
        let (index, part, along) = self.rope_place(object, distance);
        let Segment { fibre, length, .. } = self.ropes.segments[&part];
        let (owner, between) = match self.rope_segments(object).nth(index + 1) {
            Some((next, _)) => (next, length - along),
            None => (part, -along),
        };
        let Some(joint) = self.rope_joint(owner).filter(|&it| self.joints[it].is_live()) else {
            return 0.0;
        };
        let middle = Site::on(part, Pose::from_position(DVec3::X * (along + between / 2.0)));
        let gravity = self.sim.settings().gravity * self.objects[object].settings.gravity_scale;
        let weight = (gravity - self.site_acceleration(&middle).linear) * fibre.density * between;
        (weight - self.joint_load(joint).0).dot(self.part_pose(part).rotation * DVec3::X)
    }

    /// Makes two ropes of one name of what a split has left.
    pub fn finish_cut(&mut self, [rope, piece]: [Key; 2]) {
        let (name, user_data) = (self.objects[rope].name.clone(), self.objects[rope].user_data);
        (self.objects[piece].name, self.objects[piece].user_data) = (name, user_data);
        self.stop_reel(self.objects[rope].root);
        [rope, piece].into_iter().for_each(|it| self.add_missing_ends(it));
        for (object, distance) in [(rope, f64::INFINITY), (piece, 0.0)] {
            let (index, part, _) = self.rope_place(object, distance);
            self.reshape(part, [index == 0, index + 1 == self.rope_segments(object).count()]);
        }
    }

    /// Gives a segment the capsule of its length.
    fn reshape(&mut self, part: Key, is_end: [bool; 2]) {
        let Segment { fibre, length, .. } = self.ropes.segments[&part];
        if let (Some(&shape), Ok((geometry, pose))) =
            (self.parts[part].shapes.first(), fibre.capsule(length, is_end))
        {
            self.shapes[shape].pose = pose;
            self.edit_collider(shape, |collider| collider.geometry = geometry);
        }
    }

    fn add_missing_ends(&mut self, object: Key) {
        for (name, distance) in ROPE_ENDS.into_iter().zip([0.0, f64::INFINITY]) {
            let mut all = self.objects[object].parts().flat_map(|it| self.parts[it].connectors());
            let is_taken = all.any(|&it| self.connectors[it].name.as_deref() == Some(name));
            drop(all);
            if !is_taken {
                let (_, part, along) = self.rope_place(object, distance);
                let site = Site::on(part, Pose::from_position(DVec3::X * along));
                self.add_connector(ConnectorRecord::new(Some(name.into()), site, true, 0));
            }
        }
    }

    /// How a joint stretches and how it turns, if it is in a rope whose Model deforms.
    pub(super) fn rope_springs(&self, joint: Key) -> Option<(Softness, Elasticity)> {
        // A merge may have turned it round.
        let (part, Segment { fibre, span, .. }) =
            self.joints[joint].sites.iter().find_map(|site| {
                let segment = self.ropes.segments.get(&site.part?)?;
                (segment.joint == Some(joint)).then_some((site.part?, *segment))
            })?;
        let [[stiffness, damping], bending, twist] =
            [fibre.stretch, fibre.bending, fibre.twist].map(|gains| gains.map(|it| it / span));
        let softness = Softness { stiffness: [stiffness, f64::INFINITY], damping: [damping, 0.0] };
        let elasticity = Elasticity { twist, bending, chafing: CHAFING_TIME * fibre.spacing };
        let deforms = self.objects[self.parts[part].object].settings.model.get().deforms();
        (deforms && self.joints[joint].law.kind() == Some(JointKind::Ball))
            .then_some((softness, elasticity))
    }

    /// How many coordinates an Object's elastic joints have now, besides those of its tree.
    pub(super) fn deformation_count(&self, object: Key) -> usize {
        let count = |joint: Key| {
            let softness = self.rope_springs(joint).map(|it| it.0).or(self.softness(joint));
            let ways = softness.iter().flat_map(|it| it.stiffness).filter(|it| it.is_finite());
            3 * ways.count()
        };
        self.objects[object].joints().filter(|&it| self.moves(object, it)).map(count).sum()
    }
}
