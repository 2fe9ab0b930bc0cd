//! The bounds of a Universe, and the reports of what leaves them.

use crate::error::mismatch;
use crate::limits::MAX_LENGTH;
use crate::{Aabb, IntoVec3, ObjectHandle, Result, Tick, Universe, check};
use glam::DVec3;
use s2core::universe as core;

/// A box that the Objects of a Universe are meant to stay in, and what becomes of those that leave.
///
/// An Object has left when a step ends with its origin outside. Fixed Objects, those with a fixed
/// base and disabled ones never leave, and sleeping ones cost nothing.
///
/// ```
/// # use s2api::prelude::*;
/// let mut universe = Universe::new();
/// let floor = DVec3::NEG_INFINITY.with_y(-50.0);
/// universe.set_bounds(Bounds::new(floor, DVec3::INFINITY).fate(Fate::Remove))?;
/// let stone = universe.add(Object::dynamic(Shape::sphere(0.1)))?;
/// universe.step_n(200)?;
/// assert!(universe.departures().map(|it| it.object).eq([stone]));
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Bounds {
    /// In the world, in metres.
    pub region: Aabb,
    /// Of what leaves.
    pub fate: Fate,
}

/// What becomes of an Object that leaves the [`Bounds`]. Each is reported as a [`Departure`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fate {
    /// It goes on, and is not reported again until it has come back and left again.
    #[default]
    Report,
    /// It is [disabled](crate::ObjectMut::set_enabled), and keeps its pose and velocity.
    Disable,
    /// It is removed, with its Constraints.
    Remove,
    /// It comes in at the opposite side, with its velocity. Nothing collides across the seam.
    ///
    /// Objects that Constraints join wrap together, once the mean of their origins has left. Those
    /// that are tied to the world or to something fixed can't, and are only reported.
    Wrap,
}

/// An Object left the [`Bounds`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Departure {
    /// The Object. Its handle is stale if it was removed.
    pub object: ObjectHandle,
    /// The number attached to it.
    pub user_data: u64,
    /// Where the step left its origin, in the world.
    pub position: DVec3,
    /// The [time](Universe::time) at the end of that step.
    pub time: f64,
    /// What became of it.
    pub fate: Fate,
}

const FATES: [(Fate, core::Fate); 4] = [
    (Fate::Report, core::Fate::Report),
    (Fate::Disable, core::Fate::Disable),
    (Fate::Remove, core::Fate::Remove),
    (Fate::Wrap, core::Fate::Wrap),
];

impl Fate {
    fn lift(fate: core::Fate) -> Self {
        FATES[fate as usize].0
    }
}

impl Bounds {
    /// The box between two corners in the world, in metres. Any of their numbers may be infinite.
    pub fn new(min: impl IntoVec3, max: impl IntoVec3) -> Self {
        Self { region: Aabb::new(min.into_vec3(), max.into_vec3()), fate: Fate::default() }
    }

    /// What becomes of an Object that leaves. By default it is only reported.
    pub fn fate(self, fate: Fate) -> Self {
        Self { fate, ..self }
    }

    fn lower(self) -> Result<core::Bounds> {
        /// In metres. Far above what would overflow in wrapping.
        const LEAST_SIDE: f64 = 1e-9;
        for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
            let ends @ [min, max] = [self.region.min[axis], self.region.max[axis]];
            let what = format!("the range along {name}");
            if !ends.iter().all(|end| end.is_infinite() || end.abs() <= MAX_LENGTH) {
                let rule = format_args!("infinite, or within ±{MAX_LENGTH:e}");
                return Err(check::bad_number(&what, ends, rule));
            }
            if max <= min || max - min < LEAST_SIDE {
                let rule = format_args!("rising, by at least {LEAST_SIDE:e}");
                return Err(check::bad_number(&what, ends, rule));
            }
            if self.fate == Fate::Wrap && min.is_finite() != max.is_finite() {
                return Err(mismatch(format_args!("{what} has only one end, so it can't wrap")));
            }
        }
        Ok(core::Bounds { region: self.region, fate: FATES[self.fate as usize].1 })
    }
}

/// Bounds.
impl Universe {
    /// The box that Objects are meant to stay in. By default there is none.
    pub fn bounds(&self) -> Option<Bounds> {
        self.core.bounds().map(|it| Bounds { region: it.region, fate: Fate::lift(it.fate) })
    }

    /// Sets the bounds, or with `None` takes them away. New ones wake every dynamic Object, so that
    /// the next step finds those that are outside already.
    pub fn set_bounds(&mut self, bounds: impl Into<Option<Bounds>>) -> Result<()> {
        let bounds = bounds.into().map(Bounds::lower).transpose();
        self.core.set_bounds(bounds.map_err(|error| error.within("bounds"))?);
        Ok(())
    }

    /// The Objects that left the bounds in the last call that stepped, in order of time.
    pub fn departures(&self) -> impl ExactSizeIterator<Item = Departure> {
        self.core.departures().iter().map(|departure| self.lift_departure(departure))
    }

    fn lift_departure(&self, departure: &core::Departure) -> Departure {
        let core::Departure { object, user_data, position, time, fate } = *departure;
        let object = self.object_handle(object);
        Departure { object, user_data, position, time, fate: Fate::lift(fate) }
    }

    /// Deals with what has left in the step just taken.
    pub(super) fn keep_bounds(&mut self) {
        self.core.keep_bounds();
        for index in 0..self.core.latest_departures().len() {
            let core::Departure { object, fate, .. } = self.core.latest_departures()[index];
            if fate == core::Fate::Remove {
                self.remove_object(object);
            }
        }
    }
}

impl Tick<'_> {
    /// The departures of the step before this one alone, as for [`events`](Self::events).
    pub fn departures(&self) -> impl ExactSizeIterator<Item = Departure> {
        self.core.latest_departures().iter().map(|departure| self.lift_departure(departure))
    }
}
