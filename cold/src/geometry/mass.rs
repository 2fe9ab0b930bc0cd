//! Mass properties of uniform solids.

use super::{Geometry, Kind};
use glam::{DMat3, DVec3};
use s2math::MassProperties;
use s2math::spatial::outer;
use std::f64::consts::PI;

impl Geometry {
    /// The mass, centre and inertia, in the geometry's frame, at a uniform `density` in kg/m³.
    ///
    /// A mesh has those of the volume that it encloses, if it is closed and consistently wound.
    /// Other meshes, height fields and half-spaces have none. Where the children of a compound
    /// overlap, each counts.
    pub fn mass_properties(&self, density: f64) -> MassProperties {
        let at_unit_density = match &self.0 {
            &Kind::Sphere { radius } => capsule(radius, 0.0),
            &Kind::Cuboid { half_size } => cuboid(half_size),
            &Kind::Capsule { radius, half_length } => capsule(radius, half_length),
            &Kind::Cylinder { radius, half_length } => cylinder(radius, half_length),
            Kind::HalfSpace { .. } | Kind::HeightField(_) => MassProperties::ZERO,
            Kind::Hull(hull) => hull.mass,
            Kind::Mesh(mesh) => mesh.mass,
            Kind::Compound(compound) => compound.mass,
        };
        at_unit_density.scaled(density)
    }
}

fn centered(mass: f64, moments: DVec3) -> MassProperties {
    MassProperties { mass, center: DVec3::ZERO, inertia: DMat3::from_diagonal(moments) }
}

fn cuboid(half_size: DVec3) -> MassProperties {
    let mass = 8.0 * half_size.element_product();
    let DVec3 { x, y, z } = half_size * half_size;
    centered(mass, DVec3::new(y + z, x + z, x + y) * (mass / 3.0))
}

fn cylinder(radius: f64, half_length: f64) -> MassProperties {
    let mass = 2.0 * PI * radius * radius * half_length;
    let across = radius * radius / 4.0 + half_length * half_length / 3.0;
    centered(mass, mass * DVec3::new(across, radius * radius / 2.0, across))
}

fn capsule(radius: f64, half_length: f64) -> MassProperties {
    let caps = 4.0 / 3.0 * PI * radius * radius * radius;
    let along = 0.4 * radius * radius;
    // Each cap's centre of mass lies 3/8 of the radius beyond the end of the cylinder.
    let across = along + half_length * (half_length + 0.75 * radius);
    centered(caps, caps * DVec3::new(across, along, across)) + cylinder(radius, half_length)
}

/// The solid inside a closed surface of either winding, at unit density, as a sum of signed
/// tetrahedra. They share `apex`, which should be near the surface to keep rounding small.
/// Also returns the sign of the sum: positive if the surface is anticlockwise from outside.
pub(super) fn enclosed(
    apex: DVec3,
    surface: impl Iterator<Item = [DVec3; 3]>,
) -> (MassProperties, f64) {
    let square = |v: DVec3| outer(v, v);
    let (mut volume, mut unsigned, mut first, mut second) = (0.0, 0.0, DVec3::ZERO, DMat3::ZERO);
    for triangle in surface {
        let [a, b, c] = triangle.map(|corner| corner - apex);
        let part = a.dot(b.cross(c)) / 6.0;
        volume += part;
        unsigned += part.abs();
        first += (a + b + c) * (part / 4.0);
        second += (square(a) + square(b) + square(c) + square(a + b + c)) * (part / 20.0);
    }
    // A sheet that is given once for each side is closed, and holds nothing but rounding.
    if volume.abs() <= 1e-12 * unsigned {
        return (MassProperties::ZERO, 0.0);
    }
    let center = first / volume;
    let spread = (second - square(center) * volume) * volume.signum();
    let trace = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
    let inertia = DMat3::IDENTITY * trace - spread;
    (MassProperties { mass: volume.abs(), center: apex + center, inertia }, volume.signum())
}
