//! Thin rods that show how parts are joined, whether or not they have shapes.
//!
//! A joint has a bone from the centre of each part to the joint's place on that part. If those two
//! places can come apart, a third bone spans them.

use super::parts::{Parts, marker_radius};
use super::roster::Roster;
use super::scene::{Bone, BoneEnd, Scene};
use s2api::{
    ConstraintHandle, ConstraintRef, JointHandle, JointKind, Motion, PartRef, Pose, Universe,
};
use std::ops::Range;

/// The radii of bones, in metres.
pub(super) const THICKEST: f64 = 0.03;
const WITHOUT_MASS: f64 = 0.003;

#[derive(Clone, Default)]
pub(super) struct Bones {
    /// The scene's bones for each joint that is present.
    roster: Roster<Link, Option<Range<usize>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Link {
    Joint(JointHandle),
    Constraint(ConstraintHandle),
}

impl Bones {
    pub fn record(&mut self, universe: &Universe, parts: &Parts, scene: &mut Scene) {
        let enabled = universe.objects().filter(|object| object.is_enabled());
        for joint in enabled.flat_map(|object| object.joints()) {
            self.roster.call(Link::Joint(joint.handle()), || None).get_or_insert_with(|| {
                add_bones(joint.kind(), joint.parts(), joint.frames(), parts, scene)
            });
        }
        for joint in universe.constraints().filter(|constraint| constraint.is_enabled()) {
            if joint.ends().filter_map(|(part, _)| part).all(|part| part.object().is_enabled()) {
                self.roster
                    .call(Link::Constraint(joint.handle()), || None)
                    .get_or_insert_with(|| add_constraint_bones(&joint, parts, scene));
            }
        }
        self.roster.end_frame(|bones| scene.end_bones(bones.take().unwrap_or_default()));
    }
}

/// A pulley's rope runs in three spans.
fn add_constraint_bones(
    constraint: &ConstraintRef,
    parts: &Parts,
    scene: &mut Scene,
) -> Range<usize> {
    let (kind, ends) = (constraint.kind(), constraint.ends().collect::<Vec<_>>());
    let spans: &[_] = if kind == JointKind::Pulley { &[[0, 2], [2, 3], [3, 1]] } else { &[[0, 1]] };
    let first = scene.bones.len();
    for span in spans {
        add_bones(kind, span.map(|end| ends[end].0), span.map(|end| ends[end].1), parts, scene);
    }
    first..scene.bones.len()
}

fn add_bones(
    kind: JointKind,
    joined: [Option<PartRef>; 2],
    frames: [Pose; 2],
    parts: &Parts,
    scene: &mut Scene,
) -> Range<usize> {
    if kind == JointKind::Fixed && joined[1].as_ref().is_some_and(is_bare_frame) {
        return Range::default();
    }
    let mass = joined.iter().flatten().filter(|part| moves(part)).map(|part| part.mass());
    let radius = match mass.fold(0.0, f64::max) {
        0.0 => WITHOUT_MASS,
        mass => (0.3 * marker_radius(mass)).min(THICKEST),
    } as f32;
    let anchors = [0, 1].map(|side| {
        let (part, point) = (joined[side].as_ref(), frames[side].position);
        let point = part.map_or(point, |part| part.pose().inverse_transform_point(point));
        BoneEnd { track: part.and_then(|part| parts.track(part.handle())), point: point.into() }
    });

    let (first, life) = (scene.bones.len(), scene.life_from_now());
    for (part, anchor) in joined.iter().zip(anchors) {
        if let Some(part) = part.as_ref().filter(|part| moves(part)) {
            let centre = BoneEnd { point: part.mass_properties().center.into(), ..anchor };
            scene.bones.push(Bone { ends: [centre, anchor], radius, life });
        }
    }
    use JointKind::*;
    let keeps_origins_together = matches!(kind, Ball | Hinge | Universal | Fixed);
    // The origin of a curve or a surface is nowhere near what is on it.
    let is_guided = matches!(kind, PointOnCurve | Rail | PointOnSurface | Rolling);
    if !(keeps_origins_together || is_guided) {
        scene.bones.push(Bone { ends: anchors, radius: 0.7 * radius, life });
    }
    first..scene.bones.len()
}

/// The centre of a wall or of the ground says nothing about what hangs from it.
fn moves(part: &PartRef) -> bool {
    part.object().motion() != Motion::Fixed
}

/// Robots have many of these, to mark sensors and tools.
fn is_bare_frame(part: &PartRef) -> bool {
    part.mass() == 0.0 && part.shapes().next().is_none()
}
