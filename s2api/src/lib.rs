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
//! # Stability
//!
//! What this documentation shows keeps working in later releases. Items that are hidden from it may
//! change in any, and so may the bits of a result and the words of an error: match on its
//! [`ErrorKind`].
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
pub use describe::{
    Anchor, Character, Clip, Cloth, Combine, Connector, Constraint, Control, Coordinate, Curve,
    Detection, Drag, DriveLaw, End, Fluid, Goal, Impacts, Integrator, Interaction, Joint,
    JointCoordinate, JointKind, Keyframes, LevelOfDetail, Material, Model, Motion, Motor, Object,
    Part, PointGravity, PoseKeyframes, Precision, Prescription, Role, Rope, Scheme, Shape,
    Softness, Solid, Solver, Stance, Steering, System, Tyre, Vehicle, Wheel, World,
};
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
pub use universe::{
    Bounds, Departure, Description, Fate, Handle, PartialSnapshot, Plane, Removable, Snapshot,
    Switch, SwitchReason, Universe, UserCode,
};
pub use view::{
    Condition, ConnectorMut, ConnectorRef, ConstraintMut, ConstraintRef, ControlMut, ControlRef,
    CoordinateState, ExtensionMut, ExtensionRef, Fit, Ground, JointMut, JointRef, ObjectMut,
    ObjectRef, PartMut, PartRef, RopeMut, RopeRef, ShapeMut, ShapeRef, SystemMut, SystemRef,
};

/// What most programs need: `use s2api::prelude::*;`.
pub mod prelude {
    pub use crate::{
        Aabb, Bounds, Character, Clip, Cloth, Combine, Connector, ConnectorHandle, Constraint,
        ConstraintHandle, ContactEdit, ContactHook, Control, ControlHandle, Controller, Coordinate,
        Curve, CustomConstraint, Detection, Drag, DriveLaw, ErrorKind, EventKind, ExtensionHandle,
        Fate, Filter, Fit, Fluid, ForceField, Geometry, Goal, Identity, Impacts, Integrator,
        Interaction, Jacobian, Joint, JointHandle, JointKind, Keyframes, Layout, LevelOfDetail,
        MassProperties, Material, Model, Motion, Motor, Multiverse, Object, ObjectHandle, Part,
        PartHandle, Plane, PointGravity, Pose, PoseKeyframes, Precision, Prescription, Probe,
        Reading, Role, Rope, Scheme, Shape, ShapeHandle, Snapshot, Softness, Solid, Solver, Stance,
        Steering, SwitchReason, System, SystemHandle, ThreadPool, Tick, Tyre, Universe,
        UniverseHandle, UserCode, Vehicle, Wheel, World,
    };
    pub use glam::{DMat3, DQuat, DVec3};
}
