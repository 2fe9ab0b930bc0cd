//! Prescriptions, and the names of what they act on.

use super::coordinate::{is_magnitude, is_of_ball};
use crate::describe::Aim;
use crate::error::{label, mismatch, unknown_name};
use crate::limits::{MAX_LENGTH, MAX_SPEED, MAX_TILT};
use crate::{Error, ErrorKind, JointKind, Keyframes, ObjectRef, Prescription, Result, check};
use s2core::constraint::{Coordinate, FIRST_TURN, Guide, Law};
use s2core::tree::Element;
use s2core::universe::{Course, Holder, Prescribed};

impl Prescription {
    pub(crate) fn lower(&self, coordinate: &Coordinate) -> Result<Prescribed> {
        let course = match &self.aim {
            Aim::Position(it) => Course::Position(check::signed("the position", *it, MAX_LENGTH)?),
            Aim::Velocity(it) => Course::Velocity(check::signed("the velocity", *it, MAX_SPEED)?),
            Aim::Curve(keys) => Course::Curve(keys.lower()?.clone()),
        };
        let most = if is_of_ball(coordinate.name) { MAX_TILT } else { f64::INFINITY };
        let least = if is_magnitude(coordinate.name) { 0.0 } else { -most };
        for position in course.range().into_iter().flatten() {
            check::range("a position", position, least, most)?;
        }
        let (cap, ease) =
            (check::bound("the cap", self.cap)?, check::amount("the time to ease", self.ease)?);
        Ok(Prescribed { course, cap, ease })
    }

    pub(crate) fn lift(Prescribed { course, cap, ease }: &Prescribed) -> Self {
        let aim = match course {
            Course::Position(position) => Aim::Position(*position),
            Course::Velocity(velocity) => Aim::Velocity(*velocity),
            Course::Curve(track) => Aim::Curve(Keyframes::lift(track.clone())),
        };
        Self { aim, cap: *cap, ease: *ease }
    }
}

/// One coordinate of an Object, which may be yet to be added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Subject {
    /// The index of its joint, or none for the base.
    joint: Option<usize>,
    /// Whether it is a guide's, and not the joint's own.
    is_guided: bool,
    pub(crate) index: usize,
    pub(crate) coordinate: Coordinate,
}

impl Subject {
    /// Reads the name of a DOF, or of a joint's coordinate. As for a control, a joint's own name
    /// may have dots in it, and is tried first.
    pub(crate) fn find<'a>(
        path: &str,
        root: &str,
        joints: impl Iterator<Item = (&'a str, &'a Law)> + Clone,
    ) -> Result<Self> {
        let joint = |name| joints.clone().enumerate().find(|&(_, (own, _))| own == name);
        let own = |joint, kind: JointKind, index: usize| Self {
            joint: Some(joint),
            is_guided: false,
            index,
            coordinate: kind.coordinates()[index],
        };
        if let Some((joint, (_, law))) = joint(path) {
            return match JointKind::lift(law).coordinates().len() {
                1 => Ok(own(joint, JointKind::lift(law), 0)),
                count => {
                    Err(mismatch(format_args!("joint `{path}` has {count} coordinates, not one")))
                }
            };
        }
        let (owner, name) = path.rsplit_once('.').ok_or_else(|| unknown_name("DOF", path))?;
        let guided = |joint| {
            let index = Guide::COORDINATES.iter().position(|it| it.name == name)?;
            Some(Self { joint, is_guided: true, index, coordinate: Guide::COORDINATES[index] })
        };
        let of_base = guided(None).filter(|_| owner == root);
        let Some((joint, (_, law))) = joint(owner) else {
            return of_base.ok_or_else(|| unknown_name("DOF", path));
        };
        let has_ball = law.elements().is_some_and(|it| it.contains(&Element::Ball));
        let of_ball = guided(Some(joint)).filter(|it| has_ball && it.index >= FIRST_TURN);
        match (of_base, of_ball) {
            (Some(_), Some(_)) => {
                let cause = format_args!("`{path}` could be of the root or of a joint");
                Err(Error::new(ErrorKind::DuplicateName, cause))
            }
            (Some(found), None) | (None, Some(found)) => Ok(found),
            (None, None) => {
                let kind = JointKind::lift(law);
                Ok(own(joint, kind, kind.index_of(name)?))
            }
        }
    }

    /// The same, in an Object that has been added.
    pub(crate) fn find_in(object: ObjectRef<'_>, path: &str) -> Result<Self> {
        let core = &object.universe.core;
        let joints = core.objects()[object.key].joints().map(|joint| &core.joints()[joint]);
        let joints = joints.map(|joint| (joint.name.as_deref().unwrap_or_default(), &joint.law));
        Self::find(path, object.root().name(), joints)
    }

    /// What has it, once the Object has been added.
    pub(crate) fn holder(&self, object: s2utils::Key, core: &s2core::universe::Universe) -> Holder {
        match self.joint.and_then(|index| core.objects()[object].joints().nth(index)) {
            None => Holder::Base(object),
            Some(joint) if self.is_guided => Holder::Turns(joint),
            Some(joint) => Holder::Joint(joint),
        }
    }

    /// Checks a prescription for it. `beside` gives those of the other coordinates of its holder.
    pub(crate) fn lower<'a>(
        &self,
        prescription: &Prescription,
        has_base: bool,
        beside: impl Fn(Self) -> Option<&'a Prescribed>,
    ) -> Result<Prescribed> {
        if self.joint.is_none() && !has_base {
            return Err(mismatch("its root is fixed to the world"));
        }
        let prescribed = prescription.lower(&self.coordinate)?;
        let others = (FIRST_TURN..Guide::COORDINATES.len()).filter(|&index| index != self.index);
        let mut others = others.filter_map(|index| {
            beside(Self { index, coordinate: Guide::COORDINATES[index], ..*self })
        });
        let is_turn = self.is_guided && self.index >= FIRST_TURN;
        if is_turn && prescribed.course.goes_round() && others.any(|it| it.course.goes_round()) {
            return Err(mismatch(format_args!("only one of three turns may go past ±{MAX_TILT}")));
        }
        Ok(prescribed)
    }
}

/// Names a prescription as the place of an error.
pub(crate) fn prescription_of(name: &str) -> impl Fn(Error) -> Error {
    move |error| error.within(label("prescription of", Some(name)))
}
