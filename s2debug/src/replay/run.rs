//! The frames of one Universe.

use super::channels::Channels;
use super::details;
use super::layer::Layer;
use super::links::Links;
use super::parts::Parts;
use super::roster::Roster;
use super::scene::{self, Mark, Scene, Up};
use crate::recording::format::System;
use crate::recording::world::World;
use std::sync::Arc;

/// The names by which the page asks for the layers.
pub(super) const LAYERS: [&str; 9] = [
    "masses",
    "velocities",
    "activities",
    "contacts",
    "joints",
    "totals",
    "series",
    "drawings",
    "blocks",
];
/// Roughly what a frame, and any other item of a scene, takes in the page's JSON.
const BYTES_PER_FRAME: usize = 30;
const BYTES_PER_ITEM: usize = 200;

#[derive(Default)]
pub(super) struct Run {
    pub name: String,
    pub scene: Scene,
    pub parts: Parts,
    pub layers: [Layer; LAYERS.len()],
    links: Links,
    channels: Channels,
    /// By slot: its record and its place in the scene, while it is present.
    systems: Roster<u32, Option<(Arc<System>, usize)>>,
}

impl Run {
    pub fn add(&mut self, world: &World) {
        self.name.clone_from(&world.head.universe);
        self.add_settings(world);
        self.add_systems(world);
        let Self { scene, parts, links, .. } = self;
        parts.add(world, scene);
        links.add(world, parts, scene);
        scene.followed = scene.followed.or_else(|| parts.track(world.settings.observer?));
        let frame = scene.frame();
        scene.marks.extend(world.marks.iter().map(|mark| Mark {
            frame,
            kind: mark.kind,
            object: mark.object.and_then(|slot| parts.object(slot, world)),
            text: mark.text.clone(),
        }));
        self.add_layers(world);
        self.scene.times.push(world.head.time);
        self.scene.steps.push(world.head.step);
    }

    /// Of all but the layers. It never falls.
    pub fn approximate_bytes(&self) -> usize {
        let Scene { objects, tracks, shapes, bones, links, connectors, marks, .. } = &self.scene;
        let items = [objects.len(), tracks.len(), shapes.len(), bones.len(), 2 * links.len()];
        let others = [connectors.len(), marks.len(), self.scene.systems.len(), self.scene.extras];
        self.parts.motion.bits.byte_count()
            + self.parts.figures.approximate_bytes()
            + BYTES_PER_FRAME * self.scene.frame()
            + BYTES_PER_ITEM * items.iter().chain(&others).sum::<usize>()
    }

    /// In the layers.
    pub fn numbers(&self) -> usize {
        self.layers.iter().map(Layer::numbers).sum()
    }

    fn add_settings(&mut self, world: &World) {
        let scene = &mut self.scene;
        let [_, y, z] = world.settings.up.map(f64::abs);
        scene.up = if z > y { Up::Z } else { Up::Y };
        scene.length_scale = world.settings.length_scale;
        if scene.graphs.last().is_none_or(|(_, graph)| *graph != *world.graph) {
            scene.graphs.push((scene.frame(), world.graph.as_ref().clone()));
            scene.extras += world.graph.blocks.len();
        }
    }

    fn add_systems(&mut self, world: &World) {
        let scene = &mut self.scene;
        let end = |listed: &mut Option<(Arc<System>, usize)>, scene: &mut Scene| {
            if let Some((_, index)) = listed.take() {
                scene.systems[index].life.until = Some(scene.frame());
            }
        };
        for (&slot, system) in &world.systems {
            let listed = self.systems.call(slot, || None);
            if !listed.as_ref().is_some_and(|(old, _)| Arc::ptr_eq(old, system)) {
                end(listed, scene);
                *listed = Some((system.clone(), scene.systems.len()));
                let System { name, enabled, time_step, substeps, method, region } =
                    System::clone(system);
                let life = scene.life_from_now();
                scene.systems.push(scene::System {
                    slot,
                    name,
                    enabled,
                    time_step,
                    substeps,
                    method,
                    region,
                    life,
                });
            }
        }
        self.systems.end_frame(|listed| end(listed, scene));
    }

    fn add_layers(&mut self, world: &World) {
        let Self { scene, parts, links, channels, layers, .. } = self;
        let [masses, velocities, activities, contacts, joints, totals, series, drawings, blocks] =
            layers;
        let when_due = |layer: &mut Layer, fill: &dyn Fn(&mut Layer)| {
            if layer.is_due() {
                fill(layer);
            }
        };
        when_due(masses, &|layer| details::masses(layer, world, parts, scene));
        when_due(velocities, &|layer| details::velocities(layer, world, parts));
        when_due(activities, &|layer| details::activities(layer, world, parts));
        when_due(contacts, &|layer| details::contacts(layer, world, parts, scene));
        when_due(joints, &|layer| details::joints(layer, world, links));
        when_due(totals, &|layer| details::totals(layer, world));
        channels.values(series, world, scene);
        channels.drawings(drawings, world, scene);
        channels.block_times(blocks, world, scene);
        layers.iter_mut().for_each(Layer::end_frame);
    }
}
