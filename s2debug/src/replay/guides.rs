//! The curves and surfaces that Connectors have. A curve is a chain of bones, and a surface is
//! translucent.

use super::bones::THICKEST;
use super::parts::Parts;
use super::roster::Roster;
use super::scene::{Bone, BoneEnd, Scene, Shape, Style};
use s2api::glam::DVec3;
use s2api::{ConnectorHandle, ConnectorRef, Curve, Geometry, Pose, Universe};
use std::ops::Range;

/// A curve is cut into this many spans, and those are halved, so many times at most, where it bends.
const SPANS: u32 = 31;
const HALVINGS: u32 = 6;

#[derive(Clone, Default)]
pub(super) struct Guides {
    roster: Roster<ConnectorHandle, Option<Drawn>>,
}

/// Where a Connector was last seen on its anchor, and what stands for it in the scene.
#[derive(Clone)]
struct Drawn {
    pose: Pose,
    bones: Range<usize>,
    shapes: Range<usize>,
}

impl Guides {
    pub fn record(&mut self, universe: &Universe, parts: &mut Parts, scene: &mut Scene) {
        for connector in universe.connectors() {
            let is_shown = connector.part().is_none_or(|part| part.object().is_enabled());
            if is_shown && (connector.curve().is_some() || connector.surface().is_some()) {
                let drawn = self.roster.call(connector.handle(), || None);
                if drawn.as_ref().is_none_or(|drawn| drawn.pose != connector.local_pose()) {
                    hide(drawn, scene);
                    *drawn = Some(draw(&connector, parts, scene));
                }
            }
        }
        self.roster.end_frame(|drawn| hide(drawn, scene));
    }
}

fn hide(drawn: &mut Option<Drawn>, scene: &mut Scene) {
    if let Some(Drawn { bones, shapes, .. }) = drawn.take() {
        scene.end_bones(bones);
        scene.end_shapes(shapes);
    }
}

fn draw(connector: &ConnectorRef, parts: &mut Parts, scene: &mut Scene) -> Drawn {
    let (pose, life) = (connector.local_pose(), scene.life_from_now());
    let track = connector.part().and_then(|part| parts.track(part.handle()));
    let (first_bone, first_shape) = (scene.bones.len(), scene.shapes.len());
    if let Some(curve) = connector.curve() {
        let radius = (curve.length() / 400.0).min(THICKEST);
        let end = |point| BoneEnd { track, point: pose.transform_point(point).into() };
        let bone = |ends: [DVec3; 2]| Bone { ends: ends.map(end), radius: radius as f32, life };
        for span in 0..SPANS {
            let places =
                [span, span + 1].map(|it| curve.length() * f64::from(it) / f64::from(SPANS));
            chords(&curve, places, radius / 2.0, HALVINGS, &mut |ends| {
                scene.bones.push(bone(ends))
            });
        }
    }
    if let Some(surface) = connector.surface().filter(|it| !is_drawn_already(connector, it)) {
        let track = track.unwrap_or_else(|| parts.world_track(scene));
        parts.figures.add(&surface, pose, &mut scene.geometries, &mut |geometry, pose| {
            let (pose, style, colour) = (Some(pose.into()), Style::Surface, None);
            scene.shapes.push(Shape { track, geometry, pose, style, colour, life });
        });
    }
    Drawn { pose, bones: first_bone..scene.bones.len(), shapes: first_shape..scene.shapes.len() }
}

/// Whether a surface is also a shape of its part.
fn is_drawn_already(connector: &ConnectorRef, surface: &Geometry) -> bool {
    let mut shapes = connector.part().into_iter().flat_map(|part| part.shapes());
    shapes.any(|it| {
        it.local_pose() == connector.local_pose() && it.geometry().shares_data_with(surface)
    })
}

/// Gives chords that follow a curve between two places, to within `tolerance` at their middles.
fn chords(
    curve: &Curve,
    [from, to]: [f64; 2],
    tolerance: f64,
    halvings: u32,
    give: &mut impl FnMut([DVec3; 2]),
) {
    let middle = from.midpoint(to);
    let [Ok(a), Ok(b), Ok(c)] = [from, middle, to].map(|place| curve.pose_at(place)) else {
        return;
    };
    if halvings == 0 || b.position.distance(a.position.midpoint(c.position)) <= tolerance {
        return give([a.position, c.position]);
    }
    chords(curve, [from, middle], tolerance, halvings - 1, give);
    chords(curve, [middle, to], tolerance, halvings - 1, give);
}
