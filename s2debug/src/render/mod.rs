//! Draws a Universe with lines and triangles.

mod canvas;
mod glyphs;
pub(crate) mod palette;
mod solids;
mod svg;

use s2api::glam::DVec3;
use s2api::{
    Aabb, GeometryView, Model, Motion, ObjectRef, PartHandle, PartRef, Role, ShapeRef, SystemRef,
    Universe, inspect,
};
use std::collections::BTreeMap;

pub use canvas::{Canvas, Color, Drawing};
pub(crate) use glyphs::{draw_connector, draw_contact};
pub(crate) use solids::curve_points;
pub use svg::Svg;

/// Something that a [`DebugRenderer`] can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overlay {
    /// Every shape. Sensors are translucent.
    Shapes,
    /// The box around each shape.
    Bounds,
    /// Each point of contact, with its normal.
    Contacts,
    /// The force of each contact.
    Forces,
    /// Each as a frame, a curve or a surface.
    Connectors,
    /// The frames of joints and Constraints.
    Joints,
    /// The range of each coordinate that has limits, and where it stands.
    Limits,
    /// Of each dynamic part.
    CentersOfMass,
    /// An arrow for the linear velocity of each moving part, and a paler one for the angular.
    Velocities,
    /// Of the Systems that have one.
    Regions,
}

impl Overlay {
    /// Every one.
    pub const ALL: &[Self] = &[
        Self::Shapes,
        Self::Bounds,
        Self::Contacts,
        Self::Forces,
        Self::Connectors,
        Self::Joints,
        Self::Limits,
        Self::CentersOfMass,
        Self::Velocities,
        Self::Regions,
    ];
}

/// What a shape's colour tells. Fixed Objects are grey, but for a colour of their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorBy {
    /// The shape's own colour, or else one for each Object.
    #[default]
    Object,
    /// The System that steps it now.
    System,
    /// Its Object's Model.
    Model,
    /// The island in which the last step solved it. What sleeps is dark.
    Island,
    /// Orange while it is awake, and dark while it sleeps.
    Sleep,
}

/// Draws a Universe on a [`Canvas`].
///
/// ```
/// use s2api::prelude::*;
/// use s2debug::{Canvas, Color, ColorBy, DebugRenderer, Overlay};
///
/// struct Gizmos(Vec<[DVec3; 2]>);
///
/// impl Canvas for Gizmos {
///     fn line(&mut self, from: DVec3, to: DVec3, _: Color) {
///         self.0.push([from, to]);
///     }
/// }
///
/// let mut universe = Universe::new();
/// universe.add(Object::dynamic(Shape::cube(1.0)))?;
///
/// let renderer = DebugRenderer::new().show(Overlay::Contacts, true).color_by(ColorBy::Sleep);
/// let mut gizmos = Gizmos(Vec::new());
/// renderer.draw(&universe, &mut gizmos);
/// # assert_eq!(gizmos.0.len(), 36);
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct DebugRenderer {
    shown: u32,
    color_by: ColorBy,
    glyph_size: f64,
    metres_per_newton: Option<f64>,
    velocity_seconds: f64,
}

impl Default for DebugRenderer {
    fn default() -> Self {
        Self::new()
    }
}

impl DebugRenderer {
    /// One that shows shapes alone.
    pub fn new() -> Self {
        Self {
            shown: 1 << Overlay::Shapes as u32,
            color_by: ColorBy::Object,
            glyph_size: 0.2,
            metres_per_newton: None,
            velocity_seconds: 0.25,
        }
    }

    /// Shows something, or hides it.
    pub fn show(self, overlay: Overlay, is_shown: bool) -> Self {
        let bit = overlay as u32;
        Self { shown: self.shown & !(1 << bit) | u32::from(is_shown) << bit, ..self }
    }

    /// Whether something is shown.
    pub fn shows(&self, overlay: Overlay) -> bool {
        self.shown >> overlay as u32 & 1 == 1
    }

    /// Sets what the colours of shapes tell.
    pub fn color_by(self, color_by: ColorBy) -> Self {
        Self { color_by, ..self }
    }

    /// Sets the length of axes and the like, as a multiple of the Universe's length scale: 0.2 by
    /// default.
    pub fn glyph_size(self, size: f64) -> Self {
        Self { glyph_size: size, ..self }
    }

    /// Sets the length of the arrows of forces. By default the largest is five glyphs long.
    pub fn force_scale(self, metres_per_newton: f64) -> Self {
        Self { metres_per_newton: Some(metres_per_newton), ..self }
    }

    /// Has the arrow of a velocity reach as far as its part would go in this time: 0.25 s by default.
    pub fn velocity_scale(self, seconds: f64) -> Self {
        Self { velocity_seconds: seconds, ..self }
    }

    /// Draws all that is enabled, as the last step left it.
    pub fn draw(&self, universe: &Universe, canvas: &mut dyn Canvas) {
        let size = self.glyph_size * universe.length_scale();
        let islands =
            if self.color_by == ColorBy::Island { islands(universe) } else { BTreeMap::new() };
        for object in universe.objects().filter(ObjectRef::is_enabled) {
            object.parts().for_each(|part| self.draw_part(&part, size, &islands, canvas));
        }
        self.draw_contacts(universe, size, canvas);
        self.draw_connections(universe, size, canvas);
        if self.shows(Overlay::Regions) {
            draw_regions(universe, canvas);
        }
    }

    fn draw_connections(&self, universe: &Universe, size: f64, canvas: &mut dyn Canvas) {
        let is_present = |part: Option<PartRef>| part.is_none_or(|it| it.object().is_enabled());
        if self.shows(Overlay::Connectors) {
            let connectors = universe.connectors().filter(|it| is_present(it.part()));
            connectors.for_each(|connector| draw_connector(&connector, size, canvas));
        }
        if self.shows(Overlay::Joints) || self.shows(Overlay::Limits) {
            let links = inspect::links(universe).filter(inspect::Link::is_enabled);
            for link in links.filter(|link| link.ends().all(|(part, _)| is_present(part))) {
                if self.shows(Overlay::Joints) {
                    glyphs::draw_joint(&link, size, canvas);
                }
                if self.shows(Overlay::Limits) {
                    glyphs::draw_limits(&link, size, canvas);
                }
            }
        }
    }

    fn draw_part(&self, part: &PartRef, size: f64, islands: &Islands, canvas: &mut dyn Canvas) {
        for shape in part.shapes() {
            if self.shows(Overlay::Shapes) {
                canvas.geometry(shape.geometry(), shape.pose(), self.color(&shape, islands));
            }
            if self.shows(Overlay::Bounds) {
                canvas.bounds(shape.bounds(), palette::BOUNDS);
            }
        }
        if self.shows(Overlay::CentersOfMass) && part.motion() == Motion::Dynamic {
            canvas.point(part.center_of_mass(), size, palette::MASS);
        }
        if self.shows(Overlay::Velocities) {
            let (centre, seconds) = (part.center_of_mass(), self.velocity_seconds);
            canvas.arrow(centre, seconds * part.velocity_at(centre), palette::VELOCITY);
            let spin = seconds * size * part.angular_velocity();
            canvas.arrow(centre, spin, palette::faint(palette::VELOCITY, 128));
        }
    }

    fn draw_contacts(&self, universe: &Universe, size: f64, canvas: &mut dyn Canvas) {
        if self.shows(Overlay::Contacts) {
            universe.contacts().for_each(|contact| draw_contact(&contact, size, canvas));
        }
        if self.shows(Overlay::Forces) {
            let scale = self.metres_per_newton.unwrap_or_else(|| {
                5.0 * size / universe.contacts().map(|it| it.force.length()).fold(0.0, f64::max)
            });
            universe.contacts().for_each(|contact| glyphs::draw_force(&contact, scale, canvas));
        }
    }

    fn color(&self, shape: &ShapeRef, islands: &Islands) -> Color {
        let (part, object) = (shape.part(), shape.part().object());
        let own = shape.color().map(|[red, green, blue]| [red, green, blue, 255]);
        if shape.role() == Role::Sensor {
            return own.map_or(palette::SENSOR, |it| palette::faint(it, palette::SENSOR[3]));
        } else if let (Some(own), ColorBy::Object) = (own, self.color_by) {
            return own;
        } else if object.motion() == Motion::Fixed {
            let is_ground = matches!(shape.geometry().view(), GeometryView::HalfSpace { .. });
            return if is_ground { palette::GROUND } else { palette::FIXED };
        }
        match self.color_by {
            ColorBy::Object => {
                palette::hue(inspect::slot(object.handle().to_bits()).index as usize)
            }
            ColorBy::System => object.host().map_or(palette::FIXED, system_color),
            ColorBy::Model => {
                palette::hue(Model::ALL.iter().take_while(|&&it| it != object.model()).count())
            }
            ColorBy::Island | ColorBy::Sleep if part.is_asleep() => palette::ASLEEP,
            ColorBy::Island => {
                islands.get(&part.handle()).map_or(palette::FIXED, |&it| palette::hue(it))
            }
            ColorBy::Sleep if part.motion() == Motion::Fixed => palette::FIXED,
            ColorBy::Sleep => palette::AWAKE,
        }
    }
}

/// For each part, the least slot in its island, so that a colour stays while others come and go.
type Islands = BTreeMap<PartHandle, usize>;

fn islands(universe: &Universe) -> Islands {
    let labelled = inspect::islands(universe).into_iter().flat_map(|island| {
        let least = island.iter().map(|part| inspect::slot(part.to_bits()).index).min();
        island.into_iter().map(move |part| (part, least.unwrap_or_default() as usize))
    });
    labelled.collect()
}

fn system_color(system: SystemRef) -> Color {
    palette::hue(inspect::slot(system.handle().to_bits()).index as usize)
}

/// A side that is infinitely far is drawn just beyond the outermost Object.
fn draw_regions(universe: &Universe, canvas: &mut dyn Canvas) {
    let all = Aabb::from_points(universe.objects().map(|object| object.position()));
    let all = all.grown(universe.length_scale());
    for system in universe.systems() {
        if let Some((Aabb { min, max }, _)) = system.region() {
            let region = Aabb {
                min: DVec3::select(min.is_finite_mask(), min, all.min.min(max)),
                max: DVec3::select(max.is_finite_mask(), max, all.max.max(min)),
            };
            canvas.bounds(region, system_color(system));
        }
    }
}
