//! What the numbers of a flat slice stand for.

use crate::error::label;
use crate::handle::Lineage;
use crate::lower::object::check_control_value;
use crate::mechanism::dof::check_length;
use crate::{
    ConnectorHandle, ControlHandle, Error, ErrorKind, ObjectHandle, PartHandle, Result, Universe,
};
use s2core::model::PartState;
use std::ops::Range;

/// Something whose motion can be [read](Reading): an [`ObjectHandle`], a [`PartHandle`] or a
/// [`ConnectorHandle`], with `into()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame(Carrier);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Carrier {
    Object(ObjectHandle),
    Part(PartHandle),
    Connector(ConnectorHandle),
}

macro_rules! frames {
    ($($handle:ident: $carrier:ident),+) => {$(
        impl From<$handle> for Frame {
            fn from(handle: $handle) -> Self {
                Self(Carrier::$carrier(handle))
            }
        }
    )+};
}

frames!(ObjectHandle: Object, PartHandle: Part, ConnectorHandle: Connector);

/// Some columns of a state. Each is what the getter of that name gives, in SI units and world axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// One number: the Universe's [time](Universe::time).
    Time,
    /// Three numbers.
    Position(Frame),
    /// Four numbers: a quaternion's x, y, z and w.
    Rotation(Frame),
    /// Three numbers.
    Velocity(Frame),
    /// Three numbers.
    AngularVelocity(Frame),
    /// Three numbers: a Connector's [acceleration](crate::ConnectorRef::acceleration).
    Acceleration(ConnectorHandle),
    /// A number for each [`Dof`](crate::Dof), in any Model.
    Coordinates(ObjectHandle),
    /// A number for each [`Dof`](crate::Dof), in any Model.
    Speeds(ObjectHandle),
    /// Three numbers: the sum of the [contact forces](crate::PartRef::contact_force) on a part.
    ContactForce(PartHandle),
    /// One number: the [effort](crate::ControlRef::effort) that a control applied.
    Effort(ControlHandle),
}

/// The columns of the flat slices through which states are read and controls are written.
///
/// It serves the Universe that it was made for, and all its clones. No switch of Model changes it.
///
/// ```
/// # use s2api::prelude::*;
/// let mut template = Universe::new();
/// let ball = template.add(Object::dynamic(Shape::sphere(0.1)).at([0.0, 5.0, 0.0]))?;
/// let layout = Layout::new(&template, [Reading::Time, Reading::Position(ball.into())], [])?;
///
/// let mut multiverse = Multiverse::new();
/// multiverse.add_clones(&template, 2)?;
/// let mut states = vec![0.0; multiverse.len() * layout.state_len()];
/// multiverse.read_states(&layout, &mut states)?;
/// assert_eq!(states, [0.0, 0.0, 5.0, 0.0, 0.0, 0.0, 5.0, 0.0]);
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Layout {
    lineage: Lineage,
    readings: Vec<(Reading, Range<usize>)>,
    controls: Vec<ControlHandle>,
}

impl Layout {
    /// A state is these readings one after another, and the controls have a column each, in order.
    pub fn new(
        universe: &Universe,
        readings: impl IntoIterator<Item = Reading>,
        controls: impl IntoIterator<Item = ControlHandle>,
    ) -> Result<Self> {
        let controls = controls.into_iter().collect();
        let mut layout = Self { lineage: universe.lineage, readings: Vec::new(), controls };
        for (index, reading) in readings.into_iter().enumerate() {
            let blame = |error: Error| error.within(format_args!("reading #{index}"));
            let (start, len) = (layout.state_len(), reading.len(universe).map_err(blame)?);
            layout.readings.push((reading, start..start + len));
        }
        layout.controls.iter().try_for_each(|&control| universe.get(control).map(drop))?;
        Ok(layout)
    }

    /// How many numbers the state of one Universe has.
    pub fn state_len(&self) -> usize {
        self.readings.last().map_or(0, |(_, columns)| columns.end)
    }

    /// How many controls one Universe is given.
    pub fn control_len(&self) -> usize {
        self.controls.len()
    }

    /// Each reading, with its columns in a state.
    pub fn readings(&self) -> impl ExactSizeIterator<Item = (Reading, Range<usize>)> {
        self.readings.iter().cloned()
    }

    /// The control of each column.
    pub fn controls(&self) -> &[ControlHandle] {
        &self.controls
    }

    fn check_lineage(&self, universe: &Universe) -> Result<()> {
        if self.lineage == universe.lineage {
            return Ok(());
        }
        Err(Error::new(ErrorKind::ForeignHandle, "the layout was made for an unrelated Universe"))
    }
}

impl Frame {
    fn check(self, universe: &Universe) -> Result<()> {
        match self.0 {
            Carrier::Object(object) => universe.get(object).map(drop),
            Carrier::Part(part) => universe.get(part).map(drop),
            Carrier::Connector(connector) => universe.get(connector).map(drop),
        }
    }

    fn state(self, Universe { core, .. }: &Universe) -> Option<PartState> {
        match self.0 {
            Carrier::Object(it) => core.objects().get(it.key).map(|it| core.part_state(it.root)),
            Carrier::Part(it) => core.parts().contains(it.key).then(|| core.part_state(it.key)),
            Carrier::Connector(it) => {
                core.connectors().get(it.key).map(|it| core.site_state(&it.site))
            }
        }
    }
}

impl Reading {
    fn len(self, universe: &Universe) -> Result<usize> {
        match self {
            Self::Time => Ok(1),
            Self::Position(it) | Self::Velocity(it) | Self::AngularVelocity(it) => {
                it.check(universe).map(|()| 3)
            }
            Self::Rotation(it) => it.check(universe).map(|()| 4),
            Self::Acceleration(it) => universe.get(it).map(|_| 3),
            Self::Coordinates(it) | Self::Speeds(it) => universe.count_dofs(universe.get(it)?.key),
            Self::ContactForce(it) => universe.get(it).map(|_| 3),
            Self::Effort(it) => universe.get(it).map(|_| 1),
        }
    }

    /// `None` if what it reads has gone. Handles are tested first, since an error would allocate.
    fn read(self, universe: &Universe, out: &mut [f64]) -> Option<()> {
        let core = &universe.core;
        match self {
            Self::Time => out[0] = universe.time(),
            Self::Position(it) => it.state(universe)?.pose.position.write_to_slice(out),
            Self::Rotation(it) => it.state(universe)?.pose.rotation.write_to_slice(out),
            Self::Velocity(it) => it.state(universe)?.twist.linear.write_to_slice(out),
            Self::AngularVelocity(it) => it.state(universe)?.twist.angular.write_to_slice(out),
            Self::Acceleration(it) => {
                core.connectors().get(it.key)?;
                universe.get(it).ok()?.acceleration().write_to_slice(out);
            }
            Self::Coordinates(it) | Self::Speeds(it) => {
                core.objects().get(it.key)?;
                core.count_coordinates(it.key).ok().filter(|&count| count == out.len())?;
                let (which, mut next) = (usize::from(matches!(self, Self::Speeds(_))), 0);
                core.visit_coordinates(it.key, |coordinate, speed| {
                    out[next] = [coordinate, speed][which];
                    next += 1;
                });
            }
            Self::ContactForce(it) => {
                core.parts().get(it.key)?;
                core.contact_force(it.key).write_to_slice(out);
            }
            Self::Effort(it) => {
                core.controls().get(it.key)?;
                out[0] = universe.get(it).ok()?.effort();
            }
        }
        Some(())
    }
}

/// Flat slices. A [`Multiverse`](crate::Multiverse) does the same for all its Universes.
impl Universe {
    /// Fills `state`, which must have [`Layout::state_len`] numbers.
    ///
    /// The columns of something that has been removed are NaN. So are the coordinates and speeds of
    /// an Object that has more or fewer than it had, as after a split.
    pub fn read_state(&self, layout: &Layout, state: &mut [f64]) -> Result<()> {
        layout.check_lineage(self)?;
        check_length("the state", state, layout.state_len())?;
        for (reading, columns) in layout.readings() {
            let out = &mut state[columns];
            reading.read(self, out).unwrap_or_else(|| out.fill(f64::NAN));
        }
        Ok(())
    }

    /// Sets the layout's controls to these values, and skips those that have been removed. If one
    /// is refused, none is set.
    pub fn write_controls(&mut self, layout: &Layout, values: &[f64]) -> Result<()> {
        self.check_controls(layout, values).map(|()| self.put_controls(layout, values))
    }

    pub(super) fn check_controls(&self, layout: &Layout, values: &[f64]) -> Result<()> {
        layout.check_lineage(self)?;
        check_length("the controls", values, layout.control_len())?;
        for (control, &value) in layout.controls.iter().zip(values) {
            let Some(record) = self.core.controls().get(control.key) else { continue };
            check_control_value(record.law.mode, value).map_err(|error| {
                self.blame(record.object, error.within(label("control", Some(&record.law.name))))
            })?;
        }
        Ok(())
    }

    pub(super) fn put_controls(&mut self, layout: &Layout, values: &[f64]) {
        for (control, &value) in layout.controls.iter().zip(values) {
            if let Some(record) = self.core.controls().get(control.key) {
                self.core.set_control(control.key, record.law.drive, value);
            }
        }
    }
}
