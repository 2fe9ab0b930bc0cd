//! A rigid piece of an Object.

use crate::{Material, Shape, Softness};
use cold::Filter;
use s2core::universe::Mass;
use s2math::MassProperties;
use smallvec::SmallVec;

/// A rigid piece of an [`Object`](crate::Object): a frame, with shapes and mass.
///
/// Its mass comes from the density of its solid shapes, unless it is given. It may have neither
/// shapes nor mass, as long as each group of parts that moves as one has some mass.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Part {
    pub(crate) shapes: SmallVec<[Shape; 1]>,
    pub(crate) mass: Mass,
    /// How its skin gives, and the share of the mass on that.
    pub(crate) skin: Option<Box<(Softness, f64)>>,
    pub(crate) user_data: u64,
}

impl Part {
    /// A part with one shape.
    pub fn new(shape: impl Into<Shape>) -> Self {
        Self::empty().shape(shape)
    }

    /// A bare frame.
    pub fn empty() -> Self {
        Self::default()
    }

    /// Adds a shape.
    pub fn shape(mut self, shape: impl Into<Shape>) -> Self {
        self.shapes.push(shape.into());
        self
    }

    /// Sets the mass, in kilograms, spread as the solid shapes' own mass is. If they have none it
    /// fills their bounding box, and without any it is a point at the origin.
    pub fn mass(self, mass: f64) -> Self {
        Self { mass: Mass::Total(mass), ..self }
    }

    /// Sets the mass, its centre and the inertia, in the part's frame, whatever the shapes.
    ///
    /// A body's principal moments are raised to 1e-6 of its largest. A point mass, whose radius
    /// of gyration is under a micrometre, turns like a ball of 1 cm radius.
    pub fn mass_properties(self, properties: MassProperties) -> Self {
        Self { mass: Mass::Given(Box::new(properties)), ..self }
    }

    /// Makes it a simplified deformable, such as a tyre or a bumper. Its solid shapes and a `share`
    /// of its mass, from 0.001 to 0.999, ride on springs and dampers as a
    /// [skin](crate::PartRef::skin). Its joints, Connectors and other shapes stay on its frame.
    ///
    /// The skin gives in [`Model::Deformable`](crate::Model::Deformable) alone, by three offsets and
    /// three turns about the part's origin.
    ///
    /// ```
    /// # use s2api::prelude::*;
    /// let carcass = Softness::new().linear(2e5, 500.0).angular(6e4, 60.0);
    /// let wheel = Part::new(Shape::cylinder(DVec3::X, 0.3, 0.2)).mass(18.0).deformable(carcass, 0.4);
    /// ```
    pub fn deformable(self, softness: Softness, share: f64) -> Self {
        Self { skin: Some(Box::new((softness, share))), ..self }
    }

    /// Attaches a number.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    pub(crate) fn each_shape(&mut self, mut change: impl FnMut(&mut Shape)) {
        self.shapes.iter_mut().for_each(&mut change);
    }
}

/// The builders that pass a setting on to every shape, for a type with `each_shape`.
macro_rules! shape_shorthands {
    () => {
        /// Sets the density of every shape given so far, in kg/m³.
        pub fn density(mut self, density: f64) -> Self {
            self.each_shape(|shape| shape.density = density);
            self
        }

        /// Sets the material of every shape given so far.
        pub fn material(mut self, material: Material) -> Self {
            self.each_shape(|shape| shape.material = material);
            self
        }

        /// Sets the friction of every shape given so far.
        pub fn friction(mut self, friction: f64) -> Self {
            self.each_shape(|shape| shape.material.friction = friction);
            self
        }

        /// Sets the restitution of every shape given so far.
        pub fn restitution(mut self, restitution: f64) -> Self {
            self.each_shape(|shape| shape.material.restitution = restitution);
            self
        }

        /// Sets the filter of every shape given so far.
        pub fn filter(mut self, filter: Filter) -> Self {
            self.each_shape(|shape| shape.filter = filter);
            self
        }
    };
}
pub(super) use shape_shorthands;

impl Part {
    shape_shorthands!();
}

impl<S: Into<Shape>> From<S> for Part {
    fn from(shape: S) -> Self {
        Self::new(shape)
    }
}

impl From<&Part> for Part {
    fn from(part: &Part) -> Self {
        part.clone()
    }
}
