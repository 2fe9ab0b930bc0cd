//! Saphyre2, a real-time 3D physics engine for games, vehicles and robots.

#![allow(dead_code, unused_imports)]

mod convert;
mod describe;
mod error;
mod handle;
pub mod limits;

pub use cold::{Aabb, Filter, Geometry, GeometryError, GeometryView};
pub use convert::{IntoPose, IntoQuat, IntoVec3};
pub use describe::{
    Anchor, Combine, Connector, Constraint, Control, Coordinate, End, Joint, JointKind, Material,
    Model, Motion, Motor, Object, Part, Precision, Role, Shape, System, World,
};
pub use error::{Error, ErrorKind, Result};
pub use glam;
pub use handle::{
    ConnectorHandle, ConstraintHandle, ControlHandle, JointHandle, ObjectHandle, PartHandle,
    ShapeHandle, SystemHandle, UniverseHandle,
};
pub use s2math::{MassProperties, Pose};

/// What most programs need: `use s2api::prelude::*;`.
pub mod prelude {
    pub use crate::{
        Combine, Connector, ConnectorHandle, Constraint, ConstraintHandle, Control, ControlHandle,
        Coordinate, Filter, Geometry, Joint, JointHandle, JointKind, MassProperties, Material,
        Model, Motion, Motor, Object, ObjectHandle, Part, PartHandle, Pose, Precision, Role, Shape,
        ShapeHandle, System, SystemHandle, UniverseHandle, World,
    };
    pub use glam::{DMat3, DQuat, DVec3};
}
