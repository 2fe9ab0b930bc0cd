//! Follows the parts of a Universe, and the shapes on them, from frame to frame.

use super::figures::Figures;
use super::motion::{self, MotionEncoder};
use super::roster::Roster;
use super::scene::{Scene, Shape, Style, Track};
use s2api::{
    Geometry, Motion, ObjectHandle, ObjectRef, PartHandle, PartRef, Pose, Role, ShapeRef, Universe,
};
use std::collections::HashMap;
use std::ops::Range;

#[derive(Clone, Default)]
pub(super) struct Parts {
    pub motion: MotionEncoder,
    pub figures: Figures,
    objects: HashMap<ObjectHandle, usize>,
    roster: Roster<PartHandle, Followed>,
    world_track: Option<usize>,
}

#[derive(Clone)]
struct Followed {
    track: usize,
    /// `None` while the part is absent.
    drawn: Option<Drawn>,
}

/// A part's shapes as they were last seen, and the scene's shapes that stand for them.
#[derive(Clone)]
struct Drawn {
    looks: Vec<Look>,
    shapes: Range<usize>,
}

#[derive(Clone)]
struct Look {
    geometry: Geometry,
    pose: Pose,
    style: Style,
    colour: Option<[u8; 3]>,
}

impl Parts {
    pub fn record(&mut self, universe: &Universe, scene: &mut Scene) {
        for object in universe.objects().filter(|object| object.is_enabled()) {
            for part in object.parts() {
                self.record_part(&object, &part, scene);
            }
        }
        self.roster.end_frame(|followed| followed.hide(scene));
        self.motion.end_frame();
    }

    /// The track of a part that has been recorded.
    pub fn track(&self, part: PartHandle) -> Option<usize> {
        self.roster.get(part).map(|followed| followed.track)
    }

    /// A track that stays at the origin, for shapes that are on no part.
    pub fn world_track(&mut self, scene: &mut Scene) -> usize {
        *self.world_track.get_or_insert_with(|| {
            let (start, quanta) = (Pose::IDENTITY, motion::quanta(1.0));
            self.motion.add_track(start, quanta);
            scene.tracks.push(Track { object: None, fixed: true, start: start.into(), quanta });
            scene.tracks.len() - 1
        })
    }

    fn record_part(&mut self, object: &ObjectRef, part: &PartRef, scene: &mut Scene) {
        let pose = part.pose();
        let followed = self.roster.call(part.handle(), || {
            let index = *self.objects.entry(object.handle()).or_insert_with(|| {
                scene.objects.push(object.name().to_owned());
                scene.objects.len() - 1
            });
            let quanta = motion::quanta(radius(part));
            self.motion.add_track(pose, quanta);
            scene.tracks.push(Track {
                object: Some(index),
                fixed: true,
                start: pose.into(),
                quanta,
            });
            Followed { track: scene.tracks.len() - 1, drawn: None }
        });
        scene.tracks[followed.track].fixed &= object.motion() == Motion::Fixed;
        self.motion.set_pose(followed.track, pose);
        if !followed.drawn.as_ref().is_some_and(|drawn| drawn.is_current(part)) {
            followed.hide(scene);
            followed.drawn = Some(Drawn::new(part, followed.track, &mut self.figures, scene));
        }
    }
}

impl Followed {
    fn hide(&mut self, scene: &mut Scene) {
        if let Some(drawn) = self.drawn.take() {
            scene.end_shapes(drawn.shapes);
        }
    }
}

impl Drawn {
    fn new(part: &PartRef, track: usize, figures: &mut Figures, scene: &mut Scene) -> Self {
        let looks: Vec<Look> = part.shapes().map(|shape| Look::of(&shape)).collect();
        let has_body = looks.iter().any(|look| look.style == Style::Solid);
        let marker = if has_body { None } else { Look::of_mass(part) };
        let (first, life) = (scene.shapes.len(), scene.life_from_now());
        for &Look { ref geometry, pose, style, colour } in looks.iter().chain(&marker) {
            figures.add(geometry, pose, &mut scene.geometries, &mut |geometry, pose| {
                let pose = (pose != Pose::IDENTITY).then(|| pose.into());
                scene.shapes.push(Shape { track, geometry, pose, style, colour, life });
            });
        }
        Self { looks, shapes: first..scene.shapes.len() }
    }

    fn is_current(&self, part: &PartRef) -> bool {
        let mut looks = self.looks.iter();
        part.shapes().all(|shape| looks.next().is_some_and(|look| look.matches(&shape)))
            && looks.next().is_none()
    }
}

impl Look {
    fn of(shape: &ShapeRef) -> Self {
        let geometry = shape.geometry().clone();
        Self { geometry, pose: shape.local_pose(), style: style(shape), colour: shape.color() }
    }

    /// A small ball at the centre of mass, for a part that would otherwise be invisible.
    fn of_mass(part: &PartRef) -> Option<Self> {
        let geometry = Geometry::sphere(marker_radius(part.mass())).ok()?;
        let pose = Pose::from_position(part.mass_properties().center);
        Some(Self { geometry, pose, style: Style::Solid, colour: None })
    }

    fn matches(&self, shape: &ShapeRef) -> bool {
        (self.pose, self.style, self.colour) == (shape.local_pose(), style(shape), shape.color())
            && self.geometry.shares_data_with(shape.geometry())
    }
}

fn style(shape: &ShapeRef) -> Style {
    if shape.role() == Role::Sensor { Style::Sensor } else { Style::Solid }
}

/// In metres: a little smaller than a steel ball of this mass.
pub(super) fn marker_radius(mass: f64) -> f64 {
    0.025 * mass.cbrt()
}

/// How far the part's picture reaches from its origin.
fn radius(part: &PartRef) -> f64 {
    let reaches = part
        .shapes()
        .map(|shape| shape.local_pose().position.length() + shape.geometry().outer_radius());
    // A part with no shape still carries bones.
    reaches.reduce(f64::max).unwrap_or(0.5)
}
