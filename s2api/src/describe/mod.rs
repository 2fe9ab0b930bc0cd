//! Descriptions: plain values that say what to add. Their builders never fail; a Universe checks
//! them when it takes them.

mod connector;
mod constraint;
mod control;
mod coordinate;
mod joint;
mod material;
mod object;
mod part;
mod shape;
mod system;

pub use connector::{Anchor, Connector, World};
pub use constraint::{Constraint, End};
pub use control::Control;
pub use coordinate::{Coordinate, JointKind, Motor};
pub use joint::Joint;
pub use material::{Combine, Material};
pub use object::{Model, Motion, Object};
pub use part::Part;
pub use shape::{Role, Shape};
pub use system::{Precision, System};

pub(crate) use connector::{Host, Placement};
pub(crate) use constraint::EndKind;
pub(crate) use coordinate::{Change, JointSettings};
pub(crate) use system::Substeps;

use s2core::universe::Name;
