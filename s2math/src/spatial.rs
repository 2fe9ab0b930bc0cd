//! Spatial algebra, after Featherstone. Internal to the engine.
//!
//! Each quantity is given about some point. All share their axes, so that a change of frame is only
//! a shift of that point.

use crate::MassProperties;
use glam::{DMat3, DVec3};
use std::ops::{Add, AddAssign, Mul};

macro_rules! spatial_vectors {
    ($($(#[$doc:meta])* $name:ident;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $name {
            /// The part about the point.
            pub angular: DVec3,
            /// The part at the point.
            pub linear: DVec3,
        }

        impl Add for $name {
            type Output = Self;

            #[inline]
            fn add(self, other: Self) -> Self {
                Self { angular: self.angular + other.angular, linear: self.linear + other.linear }
            }
        }

        impl AddAssign for $name {
            #[inline]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl Mul<f64> for $name {
            type Output = Self;

            #[inline]
            fn mul(self, factor: f64) -> Self {
                Self { angular: self.angular * factor, linear: self.linear * factor }
            }
        }
    )+};
}

spatial_vectors! {
    /// The velocity of a rigid body, or its rate of change at a point that stays still.
    MotionVector;
    /// A torque and a force, or a momentum.
    ForceVector;
}

impl MotionVector {
    /// The same motion about the point at `arm` from the present one.
    #[inline]
    pub fn at(self, arm: DVec3) -> Self {
        Self { linear: self.linear + self.angular.cross(arm), ..self }
    }

    /// The power of a force on this motion.
    #[inline]
    pub fn dot(self, force: ForceVector) -> f64 {
        self.angular.dot(force.angular) + self.linear.dot(force.linear)
    }

    /// The rate of change of a motion that is carried along at this velocity.
    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self {
            angular: self.angular.cross(other.angular),
            linear: self.angular.cross(other.linear) + self.linear.cross(other.angular),
        }
    }

    /// The rate of change of a force or momentum that is carried along at this velocity.
    #[inline]
    pub fn cross_force(self, force: ForceVector) -> ForceVector {
        ForceVector {
            angular: self.angular.cross(force.angular) + self.linear.cross(force.linear),
            linear: self.angular.cross(force.linear),
        }
    }
}

impl ForceVector {
    /// The same force about a point from which the present one lies at `arm`.
    #[inline]
    pub fn seen_at(self, arm: DVec3) -> Self {
        Self { angular: self.angular + arm.cross(self.linear), ..self }
    }
}

/// The inertia of a rigid body. Unlike [`MassProperties`], these add without a division.
#[derive(Clone, Copy, Debug)]
pub struct RigidInertia {
    mass: f64,
    /// The mass times the arm to its centre.
    moment: DVec3,
    angular: DMat3,
}

impl RigidInertia {
    /// No mass at all.
    pub const ZERO: Self = Self { mass: 0.0, moment: DVec3::ZERO, angular: DMat3::ZERO };

    /// The same inertia about a point from which the present one lies at `arm`.
    #[inline]
    pub fn seen_at(&self, arm: DVec3) -> Self {
        let moment = self.moment + arm * self.mass;
        let gained = DMat3::IDENTITY * arm.dot(self.moment + moment)
            - outer(arm, self.moment)
            - outer(moment, arm);
        Self { mass: self.mass, moment, angular: self.angular + gained }
    }
}

impl From<MassProperties> for RigidInertia {
    /// About the origin of the frame that the properties are in.
    #[inline]
    fn from(MassProperties { mass, center, inertia }: MassProperties) -> Self {
        Self { mass, moment: DVec3::ZERO, angular: inertia }.seen_at(center)
    }
}

impl AddAssign for RigidInertia {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.mass += other.mass;
        self.moment += other.moment;
        self.angular += other.angular;
    }
}

impl Mul<MotionVector> for RigidInertia {
    type Output = ForceVector;

    #[inline]
    fn mul(self, MotionVector { angular, linear }: MotionVector) -> ForceVector {
        ForceVector {
            angular: self.angular * angular + self.moment.cross(linear),
            linear: linear * self.mass - self.moment.cross(angular),
        }
    }
}

/// The inertia of a body from which others hang freely: `[angular, mixed; mixedᵀ, linear]`.
#[derive(Clone, Copy, Debug)]
pub struct ArticulatedInertia {
    angular: DMat3,
    mixed: DMat3,
    linear: DMat3,
}

impl ArticulatedInertia {
    /// The same inertia about a point from which the present one lies at `arm`.
    #[inline]
    pub fn seen_at(&self, arm: DVec3) -> Self {
        let mixed = self.mixed + cross_columns(arm, self.linear);
        let gained = cross_columns(arm, self.mixed.transpose()).transpose()
            + cross_columns(arm, mixed.transpose());
        Self { angular: self.angular + gained, mixed, linear: self.linear }
    }

    /// This inertia less `factor · force · forceᵀ`.
    #[inline]
    pub fn less_outer(&self, force: ForceVector, factor: f64) -> Self {
        let scaled = force * factor;
        Self {
            angular: self.angular - outer(scaled.angular, force.angular),
            mixed: self.mixed - outer(scaled.angular, force.linear),
            linear: self.linear - outer(scaled.linear, force.linear),
        }
    }

    /// The traces of the angular and of the linear block: how large each is.
    #[inline]
    pub fn traces(&self) -> [f64; 2] {
        [self.angular, self.linear].map(|block| block.x_axis.x + block.y_axis.y + block.z_axis.z)
    }
}

impl From<RigidInertia> for ArticulatedInertia {
    #[inline]
    fn from(RigidInertia { mass, moment, angular }: RigidInertia) -> Self {
        let mixed = cross_columns(moment, DMat3::IDENTITY);
        Self { angular, mixed, linear: DMat3::from_diagonal(DVec3::splat(mass)) }
    }
}

impl AddAssign for ArticulatedInertia {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.angular += other.angular;
        self.mixed += other.mixed;
        self.linear += other.linear;
    }
}

impl Mul<MotionVector> for ArticulatedInertia {
    type Output = ForceVector;

    #[inline]
    fn mul(self, MotionVector { angular, linear }: MotionVector) -> ForceVector {
        ForceVector {
            angular: self.angular * angular + self.mixed * linear,
            linear: self.mixed.transpose() * angular + self.linear * linear,
        }
    }
}

/// The matrix `column · rowᵀ`.
#[inline(always)]
pub fn outer(column: DVec3, row: DVec3) -> DMat3 {
    DMat3::from_cols(column * row.x, column * row.y, column * row.z)
}

#[inline]
fn cross_columns(vector: DVec3, DMat3 { x_axis, y_axis, z_axis }: DMat3) -> DMat3 {
    DMat3::from_cols(vector.cross(x_axis), vector.cross(y_axis), vector.cross(z_axis))
}
