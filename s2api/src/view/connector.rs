//! Reading and moving a Connector.

use super::Cursor;
use super::frame::motion_readers;
use crate::error::label;
use crate::{Curve, Geometry, IntoPose, PartRef, Result, check};
use glam::DVec3;
use s2core::constraint::Surface;
use s2core::model::PartState;
use s2core::universe::{ConnectorRecord, Figure, Item};
use s2math::Pose;

views! {
    ConnectorHandle;
    /// Reads a [`Connector`](crate::Connector). The X of its frame is its axis.
    ConnectorRef;
    /// Changes a [`Connector`](crate::Connector).
    ConnectorMut
}

impl<'a> ConnectorRef<'a> {
    fn record(&self) -> &'a ConnectorRecord {
        &self.universe.core.connectors()[self.key]
    }

    fn state(&self) -> PartState {
        self.universe.core.site_state(&self.record().site)
    }

    /// Its name in its Object, which is empty if it was added later.
    pub fn name(&self) -> &'a str {
        self.record().name.as_deref().unwrap_or_default()
    }

    /// The number attached to it.
    pub fn user_data(&self) -> u64 {
        self.record().user_data
    }

    /// The part that it is on, or none for the world.
    pub fn part(&self) -> Option<PartRef<'a>> {
        self.record().site.part.map(|part| Cursor::at(self.universe, part))
    }

    /// The pose of its frame in that of its part.
    pub fn local_pose(&self) -> Pose {
        self.record().site.frame
    }

    /// The pose of its frame in the world.
    pub fn pose(&self) -> Pose {
        self.state().pose
    }

    /// Its [curve](crate::Connector::curve), in its own frame, if it has one.
    pub fn curve(&self) -> Option<Curve> {
        let Some(Figure::Curve(curve)) = &self.record().figure else { return None };
        Some(Curve(curve.clone()))
    }

    /// Its [surface](crate::Connector::surface), in its own frame, if it has one.
    pub fn surface(&self) -> Option<Geometry> {
        let Some(Figure::Surface(surface)) = &self.record().figure else { return None };
        match surface {
            Surface::Plane(normal) => Geometry::half_space(*normal).ok(),
            Surface::Sphere(radius) => Geometry::sphere(*radius).ok(),
            Surface::Facets(geometry) => Some(geometry.clone()),
        }
    }

    motion_readers!();

    /// The acceleration of its origin, in m/s² along world axes, as a mean over the last step.
    /// An accelerometer reads this less gravity, in its own axes. On an Object that isn't
    /// dynamic, only the pull towards the axis of its turn is counted.
    pub fn acceleration(&self) -> DVec3 {
        self.universe.core.site_acceleration(&self.record().site).linear
    }

    /// Its angular acceleration, in rad/s² about world axes, as a mean over the last step.
    pub fn angular_acceleration(&self) -> DVec3 {
        self.universe.core.site_acceleration(&self.record().site).angular
    }
}

impl ConnectorMut<'_> {
    /// Moves it on its part or in the world. Its Constraints pull towards the new place.
    pub fn set_local_pose(&mut self, pose: impl IntoPose) -> Result<()> {
        let pose = check::pose(pose.into_pose()).map_err(|error| {
            let record = self.read().record();
            let error = error.within(label("Connector", record.name.as_deref()));
            match record.site.part {
                Some(part) => self.universe.blame_part(part, error),
                None => error,
            }
        })?;
        self.universe.core.move_connector(self.key, pose);
        Ok(())
    }

    /// Replaces the number attached to it.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.universe.core.set_user_data(Item::Connector(self.key), user_data);
    }
}
