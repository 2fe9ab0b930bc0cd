//! The names of generalised coordinates, and what may change them.

use crate::error::{label, mismatch, unknown_name};
use crate::lower::object::ROOT_NAME;
use crate::{Error, ErrorKind, Result, Universe, check};
use s2core::sim;
use s2core::universe::{Freedom, Inexpressible, Name};
use s2utils::Key;

/// A degree of freedom of an Object: one generalised coordinate, and its speed.
///
/// Flat slices of coordinates, speeds, accelerations and efforts all have one number for each, in
/// this order, which no switch of Model changes:
///
/// | Of | Names | Coordinates | Speeds |
/// | --- | --- | --- | --- |
/// | The root, unless it is fixed | `ROOT.x`, `.y`, `.z` | Its position | Its velocity, in world axes |
/// | | `ROOT.turn_x`, `_y`, `_z` | Its rotation vector | Its angular velocity, in world axes |
/// | Then each joint, as described: a ball | `JOINT.turn_x`, `_y`, `_z` | Its rotation vector | Its angular velocity, in the axes of its first frame |
/// | A joint with one coordinate | `JOINT` | As [`JointKind`](crate::JointKind) lists them | Their rates |
/// | Any other | `JOINT.COORDINATE` | The same | The same |
///
/// A rotation vector is the axis times the angle, and is read back no longer than π. Efforts are
/// the forces and torques that do work on the speeds, so the root's torque is about its origin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dof {
    /// None for a root without a name.
    owner: Option<Name>,
    coordinate: &'static str,
    /// Whether its joint has no other.
    is_alone: bool,
    angular: bool,
    status: DofStatus,
}

/// What moves a [`Dof`] in the Object's present Model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DofStatus {
    /// Forces.
    Free,
    /// A [`Prescription`](crate::Prescription), or the speed that a kinematic Object is given.
    Prescribed,
    /// Nothing: the Model freezes it, or its axis is locked. Its coordinate can still be set.
    Locked,
}

impl Dof {
    /// `elbow`, or `shoulder.turn_x` where the joint has several.
    pub fn name(&self) -> String {
        match self.is_alone {
            true => self.joint().to_owned(),
            false => format!("{}.{}", self.joint(), self.coordinate),
        }
    }

    /// The name of its joint, or that of the root part for the root's own.
    pub fn joint(&self) -> &str {
        self.owner.as_deref().unwrap_or(ROOT_NAME)
    }

    /// Whether it is in radians, and not in metres.
    pub fn is_angular(&self) -> bool {
        self.angular
    }

    /// What moves it.
    pub fn status(&self) -> DofStatus {
        self.status
    }

    pub(crate) fn blame(&self, error: Error) -> Error {
        error.within(label("DOF", Some(&self.name())))
    }
}

/// The index of the one that a name stands for. As for a control, a joint's own name may have dots
/// in it, and is tried first.
pub(crate) fn find(dofs: &[Dof], name: &str) -> Result<usize> {
    if let Some(index) = dofs.iter().position(|dof| dof.is_alone && dof.joint() == name) {
        return Ok(index);
    }
    let path = name.rsplit_once('.');
    let mut found =
        (0..dofs.len()).filter(|&at| path == Some((dofs[at].joint(), dofs[at].coordinate)));
    match (found.next(), found.next()) {
        (Some(index), None) => Ok(index),
        (Some(_), Some(_)) => {
            let cause = format_args!("`{name}` could be of the root or of a joint");
            Err(Error::new(ErrorKind::DuplicateName, cause))
        }
        (None, _) => {
            let own: Vec<_> = dofs.iter().filter(|it| it.joint() == name).map(Dof::name).collect();
            Err(match own.is_empty() {
                true => unknown_name("DOF", name),
                false => mismatch(format_args!("`{name}` has several DOF: name one of {own:?}")),
            })
        }
    }
}

pub(crate) fn check_length(what: &str, values: &[f64], length: usize) -> Result<()> {
    if values.len() == length {
        return Ok(());
    }
    let given = values.len();
    Err(mismatch(format_args!("the slice for {what} has {given} numbers, but must have {length}")))
}

/// Checks that there is one number for each, within `±max`.
pub(super) fn check_each(dofs: &[Dof], what: &str, values: &[f64], max: f64) -> Result<()> {
    check_length(what, values, dofs.len())?;
    dofs.iter().zip(values).try_for_each(|(dof, &value)| {
        check::signed("its value", value, max).map(drop).map_err(|it| dof.blame(it).within(what))
    })
}

impl Universe {
    pub(crate) fn count_dofs(&self, object: Key) -> Result<usize> {
        self.core.count_coordinates(object).map_err(|Inexpressible(joint)| {
            let cause = "its coordinates don't say where its part is, so they can't be generalised";
            let place = label("joint", self.core.joints()[joint].name.as_deref());
            self.blame(object, Error::new(ErrorKind::Unsupported, cause).within(place))
        })
    }

    pub(crate) fn dofs(&self, object: Key) -> Result<Vec<Dof>> {
        self.count_dofs(object)?;
        let root = &self.core.parts()[self.core.objects()[object].root];
        let lift = |Freedom { joint, name, angular, motion }| {
            let joint = joint.map(|joint| &self.core.joints()[joint]);
            Dof {
                owner: joint.map_or(&root.name, |joint| &joint.name).clone(),
                coordinate: name,
                is_alone: joint.is_some_and(|joint| joint.law.coordinates().len() == 1),
                angular,
                status: match motion {
                    sim::Motion::Dynamic => DofStatus::Free,
                    sim::Motion::Kinematic => DofStatus::Prescribed,
                    sim::Motion::Static => DofStatus::Locked,
                },
            }
        };
        Ok(self.core.freedoms(object).map(lift).collect())
    }
}
