//! Follows joints, Constraints and Connectors from frame to frame. They are hidden with their parts.

use super::bones;
use super::parts::Parts;
use super::roster::Roster;
use super::scene::{self, Coordinate, PagePose, Scene, Style};
use crate::gauge::Gauge;
use crate::recording::format::{self, Connector, Link, Site};
use crate::recording::world::World;
use std::ops::Range;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Links {
    /// The slot of each link that is shown in this frame, and its item in the layer of readings.
    pub shown: Vec<(u32, usize)>,
    /// By slot and generation.
    links: Roster<(u32, u32), Listed>,
    connectors: Roster<u32, Option<Drawn<Connector>>>,
    items: usize,
}

/// A link's item in the layer of readings, and its picture while it is shown.
type Listed = (usize, Option<Drawn<Link>>);

/// A record, and what stands for it in the scene.
struct Drawn<T> {
    record: Arc<T>,
    index: usize,
    bones: Range<usize>,
    shapes: Range<usize>,
}

fn is_current<T>(drawn: &Option<Drawn<T>>, record: &Arc<T>) -> bool {
    drawn.as_ref().is_some_and(|drawn| Arc::ptr_eq(&drawn.record, record))
}

fn hide_link(drawn: &mut Option<Drawn<Link>>, scene: &mut Scene) {
    if let Some(Drawn { index, bones, .. }) = drawn.take() {
        scene.links[index].life.until = Some(scene.frame());
        scene.end_bones(bones);
    }
}

fn hide_connector(drawn: &mut Option<Drawn<Connector>>, scene: &mut Scene) {
    if let Some(Drawn { index, bones, shapes, .. }) = drawn.take() {
        scene.connectors[index].life.until = Some(scene.frame());
        scene.end_bones(bones);
        scene.end_shapes(shapes);
    }
}

fn is_shown(site: &Site, parts: &Parts) -> bool {
    site.part.is_none_or(|slot| parts.track(slot).is_some())
}

fn site(site: &Site, parts: &Parts) -> scene::Site {
    let track = site.part.and_then(|slot| parts.track(slot));
    scene::Site { track, pose: PagePose::rounded(format::pose(site.pose)) }
}

impl Links {
    pub fn add(&mut self, world: &World, parts: &mut Parts, scene: &mut Scene) {
        self.shown.clear();
        for (&slot, link) in &world.links {
            if link.ends.len() >= 2 && link.ends.iter().all(|site| is_shown(site, parts)) {
                let (item, drawn) = self.links.call((slot, link.generation), || {
                    self.items += 1;
                    (self.items - 1, None)
                });
                self.shown.push((slot, *item));
                if !is_current(drawn, link) {
                    hide_link(drawn, scene);
                    *drawn = Some(draw_link(link, *item, parts, world, scene));
                }
            }
        }
        self.links.end_frame(|(_, drawn)| hide_link(drawn, scene));

        for (&slot, connector) in &world.connectors {
            if is_shown(&connector.site, parts) {
                let drawn = self.connectors.call(slot, || None);
                if !is_current(drawn, connector) {
                    hide_connector(drawn, scene);
                    *drawn = Some(draw_connector(connector, parts, world, scene));
                }
            }
        }
        self.connectors.end_frame(|drawn| hide_connector(drawn, scene));
    }
}

fn draw_link(
    link: &Arc<Link>,
    item: usize,
    parts: &Parts,
    world: &World,
    scene: &mut Scene,
) -> Drawn<Link> {
    let first = scene.bones.len();
    if link.enabled {
        bones::add_for_link(link, parts, world, scene);
    }
    let coordinates = link.coordinates.iter().map(|it| Coordinate {
        name: it.name.clone(),
        angular: it.angular,
        limits: it.limits,
        gauge: it.limits.and(Gauge::of(&it.name)),
    });
    scene.links.push(scene::Link {
        item,
        name: link.name.clone(),
        kind: link.kind.clone(),
        constraint: link.is_constraint,
        standing: match (link.broken, link.enabled) {
            (true, _) => "broken",
            (_, false) => "disabled",
            _ => "holds",
        },
        ends: link.ends.iter().map(|end| site(end, parts)).collect(),
        coordinates: coordinates.collect(),
        life: scene.life_from_now(),
    });
    let (index, bones) = (scene.links.len() - 1, first..scene.bones.len());
    Drawn { record: link.clone(), index, bones, shapes: 0..0 }
}

fn draw_connector(
    connector: &Arc<Connector>,
    parts: &mut Parts,
    world: &World,
    scene: &mut Scene,
) -> Drawn<Connector> {
    let (site, bones, shapes) =
        (site(&connector.site, parts), scene.bones.len(), scene.shapes.len());
    bones::add_for_curve(connector, site.track, scene);
    for shape in &connector.surface {
        let track = site.track.unwrap_or_else(|| parts.world_track(scene));
        parts.figures.place(shape, track, Style::Surface, world, scene);
    }
    scene.connectors.push(scene::Connector { site, life: scene.life_from_now() });
    Drawn {
        record: connector.clone(),
        index: scene.connectors.len() - 1,
        bones: bones..scene.bones.len(),
        shapes: shapes..scene.shapes.len(),
    }
}
