//! Mass, centre of mass and inertia.

use crate::Pose;
use crate::spatial::outer;
use glam::{DMat3, DQuat, DVec3};
use nalgebra::{Matrix3, SymmetricEigen};
use std::ops::Add;

/// How mass is spread over a rigid body, in some frame of that body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties {
    /// In kilograms.
    pub mass: f64,
    /// The centre of mass, in metres.
    pub center: DVec3,
    /// The symmetric inertia tensor about the centre of mass, in kg·m².
    pub inertia: DMat3,
}

/// The frame in which an inertia tensor is diagonal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PrincipalAxes {
    /// The diagonal, in kg·m², in no particular order.
    pub moments: DVec3,
    /// Turns the principal axes into the frame that the tensor was given in.
    pub rotation: DQuat,
}

impl MassProperties {
    /// No mass at all.
    pub const ZERO: Self = Self { mass: 0.0, center: DVec3::ZERO, inertia: DMat3::ZERO };

    /// The same body, seen from the parent frame of `pose`.
    pub fn transformed(&self, pose: &Pose) -> Self {
        let axes = DMat3::from_quat(pose.rotation);
        Self {
            mass: self.mass,
            center: pose.transform_point(self.center),
            inertia: axes * self.inertia * axes.transpose(),
        }
    }

    /// The same body, `factor` times as dense.
    pub fn scaled(&self, factor: f64) -> Self {
        Self { mass: self.mass * factor, center: self.center, inertia: self.inertia * factor }
    }

    /// The inertia tensor about another point, by the parallel axis theorem.
    pub fn inertia_about(&self, point: DVec3) -> DMat3 {
        let arm = self.center - point;
        self.inertia + (DMat3::IDENTITY * arm.length_squared() - outer(arm, arm)) * self.mass
    }

    /// Diagonalises the inertia. A tensor that is diagonal already keeps its axes, and one that is
    /// not finite gives moments that are not.
    pub fn principal_axes(&self) -> PrincipalAxes {
        const MAX_ITERATIONS: usize = 200;
        let DMat3 { x_axis, y_axis, z_axis } = self.inertia;
        let diagonal = DVec3::new(x_axis.x, y_axis.y, z_axis.z);
        let products = DVec3::new(x_axis.y, x_axis.z, y_axis.z);
        if products.abs().max_element() <= 4.0 * f64::EPSILON * diagonal.abs().max_element() {
            return PrincipalAxes { moments: diagonal, rotation: DQuat::IDENTITY };
        }
        let tensor = Matrix3::from(self.inertia);
        let Some(eigen) = SymmetricEigen::try_new(tensor, f64::EPSILON, MAX_ITERATIONS) else {
            return PrincipalAxes { moments: DVec3::NAN, rotation: DQuat::IDENTITY };
        };
        let mut axes = DMat3::from(eigen.eigenvectors);
        axes.z_axis = axes.x_axis.cross(axes.y_axis);
        PrincipalAxes {
            moments: eigen.eigenvalues.into(),
            rotation: DQuat::from_mat3(&axes).normalize(),
        }
    }
}

impl Add for MassProperties {
    type Output = Self;

    /// Two bodies, given in one frame, fixed together.
    fn add(self, other: Self) -> Self {
        let mass = self.mass + other.mass;
        let center = match (self.mass > 0.0, other.mass > 0.0) {
            (true, true) => self.center.lerp(other.center, other.mass / mass),
            (false, true) => other.center,
            (_, false) => self.center,
        };
        Self { mass, center, inertia: self.inertia_about(center) + other.inertia_about(center) }
    }
}
