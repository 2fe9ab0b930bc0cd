//! Checks descriptions and turns them into the core's terms, and turns its terms back.

pub(crate) mod animation;
mod conduct;
pub(crate) mod constraint;
pub(crate) mod coordinate;
mod kind;
pub(crate) mod object;
pub(crate) mod prescription;
mod relation;
pub(crate) mod rope;
pub(crate) mod shape;
pub(crate) mod skin;
mod tie;
mod vehicle;

use crate::{Combine, EventKind, Impacts, Integrator, Model, Motion, Precision, Role, Solver};
use s2core::model::ModelId;
use s2core::sim;

/// Pairs a public enum with the core's. `From` would show the core's in the documentation.
macro_rules! twins {
    ($($name:ident { $($public:ident = $core:ident),+ })+) => {$(
        impl $name {
            pub(crate) fn lower(self) -> sim::$name {
                match self { $(Self::$public => sim::$name::$core),+ }
            }

            pub(crate) fn lift(core: sim::$name) -> Self {
                match core { $(sim::$name::$core => Self::$public),+ }
            }
        }
    )+};
}

twins! {
    Combine {
        Average = Average, GeometricMean = GeometricMean, Min = Min, Multiply = Multiply, Max = Max
    }
    Motion { Dynamic = Dynamic, Kinematic = Kinematic, Fixed = Static }
    Role { Solid = Solid, Sensor = Sensor, QueryOnly = QueryOnly }
    Impacts { Simultaneous = Simultaneous, Propagating = Propagating }
    Integrator { Euler = Euler, Verlet = Verlet, Implicit = Implicit, Rk4 = Rk4 }
    Solver { Auto = Auto, Iterative = Iterative, Direct = Direct }
}

impl Precision {
    pub(crate) fn lower(self) -> sim::Precision {
        match self {
            Self::F32 => sim::Precision::F32,
            Self::F64 => sim::Precision::F64,
        }
    }
}

impl EventKind {
    pub(crate) fn lift(core: sim::EventKind) -> Self {
        match core {
            sim::EventKind::ContactBegan => Self::ContactBegan,
            sim::EventKind::ContactEnded => Self::ContactEnded,
            sim::EventKind::SensorEntered => Self::SensorEntered,
            sim::EventKind::SensorExited => Self::SensorExited,
        }
    }
}

impl Model {
    pub(crate) fn lower(self) -> ModelId {
        ModelId::find(self.name()).expect("every Model is registered")
    }

    pub(crate) fn lift(id: ModelId) -> Self {
        Self::from_name(id.get().name()).expect("every Model is public")
    }
}
