//! A rope, described without saying how it is simulated.

use super::Name;
use crate::{Curve, IntoVec3, Object, Part, Shape};
use glam::DVec3;

/// A rope, a cable or a slender rod, for [`Object::rope`]: a chain of capsules that stretches, bends
/// and twists. At rest it is straight.
///
/// Its stiffnesses are those of its cross-section, and don't depend on the number of segments. Each
/// damping is in the unit of its stiffness times seconds. The defaults are those of a fibre rope of
/// its radius and mass.
///
/// ```
/// # use s2api::prelude::*;
/// let mut universe = Universe::new();
/// let line = Rope::between([-1.0, 2.0, 0.0], [1.0, 2.0, 0.0]).length(3.0).mass(0.6);
/// let line = universe.add(Object::rope(line))?;
/// for end in ["start", "end"] {
///     universe.add(Constraint::ball(World, universe.connector(line, end)?))?;
/// }
/// universe.step_n(60)?;
/// assert!((universe.rope(line)?.tension(0.0)? - 3.18).abs() < 0.05);
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Rope {
    pub(crate) lay: Lay,
    pub(crate) length: Option<f64>,
    pub(crate) sag: Option<DVec3>,
    pub(crate) radius: f64,
    pub(crate) mass: Option<f64>,
    pub(crate) color: Option<[u8; 3]>,
    pub(crate) segments: Option<usize>,
    pub(crate) stretch: Option<[f64; 2]>,
    pub(crate) bending: Option<[f64; 2]>,
    pub(crate) twist: Option<[f64; 2]>,
    pub(crate) connectors: Vec<(Name, f64)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Lay {
    Between([DVec3; 2]),
    Along(Curve),
}

impl Rope {
    fn new(lay: Lay) -> Self {
        Self {
            lay,
            length: None,
            sag: None,
            radius: 0.01,
            mass: None,
            color: None,
            segments: None,
            stretch: None,
            bending: None,
            twist: None,
            connectors: Vec::new(),
        }
    }

    /// A rope from one point to another, in metres: straight, unless it is given a
    /// [`length`](Self::length).
    pub fn between(start: impl IntoVec3, end: impl IntoVec3) -> Self {
        Self::new(Lay::Between([start.into_vec3(), end.into_vec3()]))
    }

    /// A rope that is laid along a curve. Its segments are chords of equal stretches of that, so it
    /// is a little shorter.
    pub fn along(curve: &Curve) -> Self {
        Self::new(Lay::Along(curve.clone()))
    }

    /// Sets the length of a rope between two points, in metres. It starts as it would hang there,
    /// or as an arc if one point is nearly under the other.
    pub fn length(self, length: f64) -> Self {
        Self { length: Some(length), ..self }
    }

    /// Sets the direction in which such a rope sags at the start; −Y by default.
    pub fn sag(self, direction: impl IntoVec3) -> Self {
        Self { sag: Some(direction.into_vec3()), ..self }
    }

    /// Sets the radius, in metres; 0.01 by default.
    pub fn radius(self, radius: f64) -> Self {
        Self { radius, ..self }
    }

    /// Sets the mass of the whole rope, in kilograms. Without it, that follows from the
    /// [density](Object::density).
    pub fn mass(self, mass: f64) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Sets the sRGB colour in which to draw it.
    pub fn color(self, color: [u8; 3]) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Sets the number of segments, each of which must be longer than the rope is thick. By
    /// default each is five times as long, and there are 48 at most.
    pub fn segments(self, segments: usize) -> Self {
        Self { segments: Some(segments), ..self }
    }

    /// Sets EA, the tension per unit of strain, in newtons. Infinity is a rope that doesn't stretch.
    /// By default, waves run along it at 2 km/s.
    pub fn stretch(self, stiffness: f64, damping: f64) -> Self {
        Self { stretch: Some([stiffness, damping]), ..self }
    }

    /// Sets EI, the moment per unit of curvature, in N·m². By default it is a ten-thousandth of
    /// that of a solid rod which stretches as the default rope does.
    pub fn bending(self, stiffness: f64, damping: f64) -> Self {
        Self { bending: Some([stiffness, damping]), ..self }
    }

    /// Sets GJ, the torque per radian of twist in each metre, in N·m². By default it is as the
    /// [`bending`](Self::bending) is.
    pub fn twist(self, stiffness: f64, damping: f64) -> Self {
        Self { twist: Some([stiffness, damping]), ..self }
    }

    /// Adds a Connector at a distance from the start, in metres of unstretched rope. Its X points
    /// along the rope. Every rope has `start` and `end`.
    pub fn connector(mut self, name: impl AsRef<str>, distance: f64) -> Self {
        self.connectors.push((name.as_ref().into(), distance));
        self
    }
}

impl Object {
    /// A rope, in [`Model::Deformable`](crate::Model::Deformable). Its parts are `segment[0]`,
    /// `segment[1]` and so on, each with its frame at its start and X along it.
    ///
    /// Its points are in the world, unless the Object is given a [pose](Self::pose) that moves them.
    /// Its [mass](Self::mass) is that of all its segments.
    pub fn rope(rope: Rope) -> Self {
        // The root holds what all segments are to share.
        let pattern = Part::new(Shape { color: rope.color, ..Shape::sphere(1.0) });
        let pattern = rope.mass.into_iter().fold(pattern, Part::mass);
        Self { rope: Some(Box::new(rope)), ..Self::dynamic(pattern) }
    }
}
