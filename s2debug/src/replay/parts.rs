//! Follows the Objects of a Universe, their parts and the shapes on those, from frame to frame.

use super::figures::Figures;
use super::motion::{self, MotionEncoder};
use super::rides::{Mount, Rider};
use super::roster::Roster;
use super::scene::{self, Owner, Scene, State, Style, Track};
use crate::recording::format::{self, Figure, Motion, Object, Part, Shape};
use crate::recording::world::World;
use s2api::Pose;
use std::ops::Range;
use std::sync::Arc;

/// A slot and a generation.
type Key = (u32, u32);

#[derive(Default)]
pub(super) struct Parts {
    pub motion: MotionEncoder,
    pub figures: Figures,
    /// The slot and the track of each part that is shown in this frame.
    pub shown: Vec<(u32, usize)>,
    objects: Roster<Key, Listed>,
    roster: Roster<Key, Followed>,
    /// By the scene's Object.
    mounts: Vec<Option<Mount>>,
    world_track: Option<usize>,
}

struct Listed {
    index: usize,
    /// `None` while the Object is absent.
    record: Option<Arc<Object>>,
}

struct Followed {
    track: usize,
    pose: Pose,
    rider: Rider,
    is_present: bool,
    /// The record that is drawn, and the scene's shapes that stand for it.
    drawn: Option<(Arc<Part>, Range<usize>)>,
}

impl Parts {
    pub fn add(&mut self, world: &World, scene: &mut Scene) {
        self.add_objects(world, scene);
        self.shown.clear();
        for (&slot, part) in &world.parts {
            self.add_part(slot, part, world, scene);
        }
        self.roster.end_frame(|followed| {
            followed.hide(scene);
            followed.disown(scene);
        });
        for &(_, track) in &self.shown {
            if let Some(owner) = scene.tracks[track].owners.last() {
                self.mounts[owner.object] = None;
            }
        }
        self.figures.end_frame();
        self.motion.end_frame();
    }

    /// The track of a part that is shown in this frame.
    pub fn track(&self, slot: u32) -> Option<usize> {
        let place = self.shown.binary_search_by_key(&slot, |&(slot, _)| slot).ok()?;
        Some(self.shown[place].1)
    }

    /// The place among the scene's Objects of one that is present.
    pub fn object(&self, slot: u32, world: &World) -> Option<usize> {
        Some(self.objects.get((slot, world.objects.get(&slot)?.generation))?.index)
    }

    /// A track that stays at the origin, for shapes that are on no part.
    pub fn world_track(&mut self, scene: &mut Scene) -> usize {
        *self.world_track.get_or_insert_with(|| {
            add_track(String::new(), Pose::IDENTITY, 1.0, &mut self.motion, scene)
        })
    }

    fn add_objects(&mut self, world: &World, scene: &mut Scene) {
        for (&slot, object) in &world.objects {
            let listed = self.objects.call((slot, object.generation), || {
                let (name, states) = (object.name.clone(), Vec::new());
                scene.objects.push(scene::Object { name, slot, states });
                self.mounts.push(None);
                Listed { index: scene.objects.len() - 1, record: None }
            });
            if !listed.record.as_ref().is_some_and(|old| Arc::ptr_eq(old, object)) {
                listed.end_state(scene);
                listed.record = Some(object.clone());
                let (standing, life) = (object.standing.as_ref(), scene.life_from_now());
                scene.extras += 1;
                scene.objects[listed.index].states.push(State {
                    enabled: object.enabled,
                    motion: object.motion,
                    model: standing.map(|it| it.model.clone()),
                    dof: standing.map(|it| it.dof),
                    system: standing.and_then(|it| it.system),
                    host: standing.and_then(|it| it.host),
                    life,
                });
            }
        }
        self.objects.end_frame(|listed| listed.end_state(scene));
    }

    fn add_part(&mut self, slot: u32, part: &Arc<Part>, world: &World, scene: &mut Scene) {
        let (Some(pose), Some(object), Some(owner)) =
            (world.pose(slot), world.objects.get(&part.object), self.object(part.object, world))
        else {
            return;
        };
        if object.enabled {
            part.shapes.iter().for_each(|shape| self.figures.deform(shape.figure, world, scene));
        }
        let followed = self.roster.call((slot, part.generation), || {
            let reaches = part.shapes.iter().map(|shape| self.figures.reach(shape, world, scene));
            // A part with no shape still carries bones.
            let radius = reaches.reduce(f64::max).unwrap_or(0.5);
            let track = add_track(part.name.clone(), pose, radius, &mut self.motion, scene);
            Followed { track, pose, rider: Rider::default(), is_present: false, drawn: None }
        });
        let track = followed.track;
        if !followed.is_present
            || scene.tracks[track].owners.last().is_none_or(|it| it.object != owner)
        {
            followed.disown(scene);
            followed.is_present = true;
            let life = scene.life_from_now();
            scene.tracks[track].owners.push(Owner { object: owner, life });
        }
        if !object.enabled {
            followed.hide(scene);
            return self.motion.set_pose(track, pose);
        }
        self.shown.push((slot, track));
        scene.tracks[track].fixed &= object.motion == Motion::Fixed;

        let has_moved = std::mem::replace(&mut followed.pose, pose) != pose;
        if !followed.rider.rides(track, pose, self.mounts[owner], scene) {
            self.motion.set_pose(track, pose);
        }
        self.mounts[owner].get_or_insert(Mount { track, pose, has_moved });

        let is_current = |old: &Arc<Part>| Arc::ptr_eq(old, part) || old.shapes == part.shapes;
        match &mut followed.drawn {
            Some((old, _)) if is_current(old) => *old = part.clone(),
            drawn => {
                scene.end_shapes(drawn.take().map(|(_, shapes)| shapes).unwrap_or_default());
                let first = scene.shapes.len();
                for shape in part.shapes.iter().chain(&marker(slot, part, world)) {
                    let style = if shape.is_sensor { Style::Sensor } else { Style::Solid };
                    self.figures.place(shape, track, style, world, scene);
                }
                *drawn = Some((part.clone(), first..scene.shapes.len()));
            }
        }
    }
}

fn add_track(
    name: String,
    pose: Pose,
    radius: f64,
    motion: &mut MotionEncoder,
    scene: &mut Scene,
) -> usize {
    let (quanta, (owners, rides)) = (motion::quanta(radius), Default::default());
    motion.add_track(pose, quanta);
    scene.tracks.push(Track {
        name,
        owners,
        fixed: true,
        start: pose.into(),
        quanta,
        rides,
        radius,
    });
    scene.tracks.len() - 1
}

impl Listed {
    fn end_state(&mut self, scene: &mut Scene) {
        let frame = scene.frame();
        if let (Some(_), Some(state)) =
            (self.record.take(), scene.objects[self.index].states.last_mut())
        {
            state.life.until = Some(frame);
        }
    }
}

impl Followed {
    fn hide(&mut self, scene: &mut Scene) {
        self.rider.dismount(self.track, scene);
        if let Some((_, shapes)) = self.drawn.take() {
            scene.end_shapes(shapes);
        }
    }

    fn disown(&mut self, scene: &mut Scene) {
        let frame = scene.frame();
        if let Some(owner) = scene.tracks[self.track].owners.last_mut().filter(|_| self.is_present)
        {
            owner.life.until = Some(frame);
        }
        self.is_present = false;
    }
}

/// A small ball at the centre of mass, for a part that would otherwise be invisible.
fn marker(slot: u32, part: &Part, world: &World) -> Option<Shape> {
    let (mass, centre) = world.mass(slot);
    (mass > 0.0 && part.shapes.iter().all(|shape| shape.is_sensor)).then(|| Shape {
        figure: Figure::Sphere { radius: marker_radius(mass) },
        pose: format::placement(Pose::from_position(centre)),
        is_sensor: false,
        colour: None,
    })
}

/// In metres: a little smaller than a steel ball of this mass.
pub(super) fn marker_radius(mass: f64) -> f64 {
    0.025 * mass.cbrt()
}
