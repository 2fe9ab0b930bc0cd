//! Thin rods that show how parts are joined, whether or not they have shapes, and curves.
//!
//! A joint has a bone from the centre of each part to the joint's place on that part. If those two
//! places can come apart, a third bone spans them.

use super::parts::{Parts, marker_radius};
use super::scene::{Bone, BoneEnd, Scene, tidy};
use crate::recording::format::{self, Connector, Link, Motion, Site};
use crate::recording::world::World;
use s2api::glam::DVec3;

/// The radii of bones, in metres.
const THICKEST: f64 = 0.03;
const WITHOUT_MASS: f64 = 0.003;

pub(super) fn add_for_link(link: &Link, parts: &Parts, world: &World, scene: &mut Scene) {
    // A pulley's rope runs in three spans.
    let spans: &[_] = if link.kind == "Pulley" { &[[0, 2], [2, 3], [3, 1]] } else { &[[0, 1]] };
    for span in spans {
        if let [Some(first), Some(second)] = span.map(|end| link.ends.get(end)) {
            add_span(&link.kind, [first, second], parts, world, scene);
        }
    }
}

fn add_span(kind: &str, sites: [&Site; 2], parts: &Parts, world: &World, scene: &mut Scene) {
    // Robots have many bare frames, to mark sensors and tools.
    let is_bare = |slot| {
        world.mass(slot).0 == 0.0 && world.parts.get(&slot).is_some_and(|it| it.shapes.is_empty())
    };
    if kind == "Fixed" && sites[1].part.is_some_and(is_bare) {
        return;
    }
    // The centre of a wall or of the ground says nothing about what hangs from it.
    let moves = |&slot: &u32| world.object_of(slot).is_some_and(|it| it.motion != Motion::Fixed);
    let masses = sites.map(|site| site.part.filter(moves).map(|slot| world.mass(slot)));
    let radius = match masses.iter().flatten().map(|it| it.0).fold(0.0, f64::max) {
        0.0 => WITHOUT_MASS,
        mass => (0.3 * marker_radius(mass)).min(THICKEST),
    } as f32;
    let anchors = sites.map(|site| BoneEnd {
        track: site.part.and_then(|slot| parts.track(slot)),
        point: tidy(format::pose(site.pose).position.into()),
    });

    let life = scene.life_from_now();
    for (mass, anchor) in masses.into_iter().zip(anchors) {
        if let Some((_, centre)) = mass {
            let centre = BoneEnd { point: tidy(centre.into()), ..anchor };
            scene.bones.push(Bone { ends: [centre, anchor], radius, life });
        }
    }
    let keeps_origins_together = matches!(kind, "Ball" | "Hinge" | "Universal" | "Fixed");
    // The origin of a curve or a surface is nowhere near what is on it.
    let is_guided = matches!(kind, "PointOnCurve" | "Rail" | "PointOnSurface" | "Rolling");
    if !(keeps_origins_together || is_guided) {
        scene.bones.push(Bone { ends: anchors, radius: 0.7 * radius, life });
    }
}

pub(super) fn add_for_curve(connector: &Connector, track: Option<usize>, scene: &mut Scene) {
    let (pose, life) = (format::pose(connector.site.pose), scene.life_from_now());
    let chords = || connector.curve.windows(2).map(|it| [it[0], it[1]].map(DVec3::from));
    let length: f64 = chords().map(|[from, to]| from.distance(to)).sum();
    let radius = (length / 400.0).min(THICKEST) as f32;
    let end = |point| BoneEnd { track, point: pose.transform_point(point).into() };
    scene.bones.extend(chords().map(|ends| Bone { ends: ends.map(end), radius, life }));
}
