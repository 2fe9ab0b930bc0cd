//! Saphyre2, a real-time 3D physics engine for games, vehicles and robots.
//!
//! ```
//! use s2api::prelude::*;
//!
//! fn main() -> s2api::Result<()> {
//!     let mut universe = Universe::new(); // one System, 60 Hz
//!     universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
//!     let cube = universe.add(Object::dynamic(Shape::cube(1.0)).mass(10.0).at([0.0, 5.0, 0.0]))?;
//!     for _ in 0..120 {
//!         universe.step()?;
//!         println!("{:.3} m", universe.get(cube)?.position().y);
//!     }
//! #   assert!((universe.get(cube)?.position().y - 0.5).abs() < 0.005);
//!     Ok(())
//! }
//! ```
//!
//! # How it fits together
//!
//! | Description | Handle | Reads | Writes |
//! | --- | --- | --- | --- |
//! | [`Object`] | [`ObjectHandle`] | [`ObjectRef`] | [`ObjectMut`] |
//! | [`Part`] | [`PartHandle`] | [`PartRef`] | [`PartMut`] |
//! | [`Shape`] | [`ShapeHandle`] | [`ShapeRef`] | [`ShapeMut`] |
//! | [`Joint`] | [`JointHandle`] | [`JointRef`] | [`JointMut`] |
//! | [`Control`] | [`ControlHandle`] | [`ControlRef`] | [`ControlMut`] |
//! | [`Connector`] | [`ConnectorHandle`] | [`ConnectorRef`] | [`ConnectorMut`] |
//! | [`Constraint`] | [`ConstraintHandle`] | [`ConstraintRef`] | [`ConstraintMut`] |
//! | [`System`] | [`SystemHandle`] | [`SystemRef`] | [`SystemMut`] |
//! | [`Fluid`], [`PointGravity`], [`ForceField`], [`Controller`] | [`ExtensionHandle`] | [`ExtensionRef`] | [`ExtensionMut`] |
//!
//! Descriptions are plain, reusable values. A [`Universe`] checks one when it is
//! [added](Universe::add), and gives a handle, which [`get`](Universe::get) and
//! [`get_mut`](Universe::get_mut) turn into a view. A [`Multiverse`] steps many Universes at once.
//! A [`Mechanism`] works out an Object's kinematics and dynamics, as robots need.
//!
//! Units are SI, angles are in radians, and Y is up unless you say otherwise. Vectors come out as
//! [`glam`]'s `f64` types, and go in as those, as its `f32` ones, or as arrays. A bad number or a
//! stale handle gets an [`Error`] from the call that passes it, and changes nothing.
//!
//! # Features
//!
//! | Feature | Module | For |
//! | --- | --- | --- |
//! | `scene` | `scene` | Scene files |
//! | `urdf` | `urdf` | Robots in URDF |
//! | `inspect` | `inspect` | Plain data for debuggers |

mod check;
mod convert;
mod describe;
mod error;
mod extend;
mod handle;
mod hook;
#[cfg(feature = "inspect")]
pub mod inspect;
pub mod limits;
mod lower;
mod mechanism;
mod multiverse;
mod query;
mod report;
#[cfg(feature = "scene")]
pub mod scene;
#[cfg(feature = "urdf")]
mod source;
mod threads;
mod universe;
#[cfg(feature = "urdf")]
pub mod urdf;
mod view;

pub use cold::{Aabb, Decomposition, Filter, Geometry, GeometryError, GeometryView};
pub use convert::{IntoPose, IntoQuat, IntoVec3};
pub use describe::Rope;
pub use describe::{
    Anchor, Combine, Connector, Constraint, Control, Coordinate, Curve, Detection, End, Impacts,
    Integrator, Interaction, Joint, JointCoordinate, JointKind, LevelOfDetail, Material, Model,
    Motion, Motor, Object, Part, Precision, Role, Scheme, Shape, Solver, System, World,
};
pub use describe::{Character, Steering, Tyre, Vehicle, Wheel};
pub use describe::{Clip, Goal, PoseKeyframes, Stance};
pub use describe::{Cloth, Solid};
pub use describe::{Drag, Fluid, PointGravity};
pub use describe::{DriveLaw, Keyframes, Prescription, Softness};
pub use error::{Error, ErrorKind, Result};
pub use extend::{Controller, CustomConstraint, ForceField, Jacobian, Probe, Tick};
pub use glam;
pub use handle::{
    ConnectorHandle, ConstraintHandle, ControlHandle, ExtensionHandle, JointHandle, ObjectHandle,
    PartHandle, ShapeHandle, SystemHandle, UniverseHandle,
};
pub use hook::{ContactEdit, ContactHook};
pub use mechanism::{Dof, DofStatus, Mechanism, Miss, Reach, Target, Tie};
pub use multiverse::{Frame, Layout, Multiverse, Reading};
pub use query::{Hit, Nearest, Query};
pub use report::{Break, Contact, ContactPoint, Event, EventKind, Identity};
pub use s2math::{MassProperties, Pose, PrincipalAxes};
#[cfg(feature = "urdf")]
pub use source::Warning;
pub use threads::{Job, ThreadPool};
#[doc(hidden)]
pub use universe::simd_widths;
pub use universe::{Bounds, Departure, Fate, Plane};
pub use universe::{Description, Handle, Removable, Switch, SwitchReason, Universe};
pub use universe::{PartialSnapshot, Snapshot, UserCode};
pub use view::Ground;
pub use view::{
    Condition, ConnectorMut, ConnectorRef, ConstraintMut, ConstraintRef, ControlMut, ControlRef,
    CoordinateState, ExtensionMut, ExtensionRef, Fit, JointMut, JointRef, ObjectMut, ObjectRef,
    PartMut, PartRef, ShapeMut, ShapeRef, SystemMut, SystemRef,
};
pub use view::{RopeMut, RopeRef};

/// What most programs need: `use s2api::prelude::*;`.
pub mod prelude {
    pub use crate::Rope;
    pub use crate::{Aabb, Drag, Fluid, PointGravity};
    pub use crate::{Bounds, Fate, Layout, Plane, Reading};
    pub use crate::{Character, Steering, Tyre, Vehicle, Wheel};
    pub use crate::{Clip, Goal, PoseKeyframes, Stance};
    pub use crate::{Cloth, Solid};
    pub use crate::{
        Combine, Connector, ConnectorHandle, Constraint, ConstraintHandle, ContactEdit,
        ContactHook, Control, ControlHandle, Coordinate, Detection, ErrorKind, EventKind, Filter,
        Fit, Geometry, Identity, Impacts, Integrator, Interaction, Joint, JointHandle, JointKind,
        MassProperties, Material, Model, Motion, Motor, Multiverse, Object, ObjectHandle, Part,
        PartHandle, Pose, Precision, Role, Scheme, Shape, ShapeHandle, Solver, System,
        SystemHandle, ThreadPool, Universe, UniverseHandle, World,
    };
    pub use crate::{
        Controller, Curve, CustomConstraint, ExtensionHandle, ForceField, Jacobian, LevelOfDetail,
        Probe, SwitchReason, Tick,
    };
    pub use crate::{DriveLaw, Keyframes, Prescription, Softness};
    pub use crate::{Snapshot, UserCode};
    pub use glam::{DMat3, DQuat, DVec3};
}
