//! Places on parts and in the world.

use super::{Name, Universe};
use crate::constraint::Surface;
use crate::model::PartState;
use crate::sim::Twist;
use s2math::Pose;
use s2math::curve::Curve;
use s2utils::{CloneInPlace, Codec, Key};

/// A frame that is fixed on a part or in the world.
#[derive(Clone, Copy, Debug, Codec)]
pub struct Site {
    /// The part, or none for the world.
    pub part: Option<Key>,
    /// In the frame of that.
    pub frame: Pose,
}

impl Site {
    pub(super) fn on(part: Key, frame: Pose) -> Self {
        Self { part: Some(part), frame }
    }
}

/// What a Connector is besides a frame, in that frame.
#[derive(Clone, Debug, Codec)]
#[allow(missing_docs)]
pub enum Figure {
    Curve(Curve),
    Surface(Surface),
}

/// A Connector.
#[derive(CloneInPlace, Debug, Codec)]
pub struct ConnectorRecord {
    /// Unique in its Object.
    pub name: Option<Name>,
    /// Where it is.
    pub site: Site,
    /// Whether the X axis of its frame means anything.
    pub has_axis: bool,
    /// None if it is only a frame.
    pub figure: Option<Figure>,
    /// The user's own.
    pub user_data: u64,
    /// The Constraints that end on it.
    pub(super) users: Vec<Key>,
}

impl ConnectorRecord {
    /// A Connector that no Constraint uses yet.
    pub fn new(name: Option<Name>, site: Site, has_axis: bool, user_data: u64) -> Self {
        Self { name, site, has_axis, figure: None, user_data, users: Vec::new() }
    }
}

impl Universe {
    /// Adds a Connector.
    pub fn add_connector(&mut self, record: ConnectorRecord) -> Key {
        let part = record.site.part;
        let connector = self.connectors.insert(record);
        if let Some(part) = part {
            self.parts[part].attachments.get_or_insert_default().connectors.push(connector);
        }
        connector
    }

    /// Removes a Connector and the Constraints that end on it.
    pub fn remove_connector(&mut self, connector: Key) {
        let Some(record) = self.connectors.remove(connector) else { return };
        for joint in record.users {
            self.remove_joint(joint);
        }
        if let Some(attachments) =
            record.site.part.and_then(|it| self.parts[it].attachments.as_mut())
        {
            attachments.connectors.retain(|&other| other != connector);
        }
    }

    /// Moves a Connector on its part or in the world, and with it the ends of its Constraints.
    pub fn move_connector(&mut self, connector: Key, frame: Pose) {
        self.connectors[connector].site.frame = frame;
        for index in 0..self.connectors[connector].users.len() {
            let joint = self.connectors[connector].users[index];
            let record = &mut self.joints[joint];
            for (site, &used) in record.sites.iter_mut().zip(&record.connectors) {
                if used == Some(connector) {
                    site.frame = frame;
                }
            }
            self.seat_joint(joint);
        }
    }

    /// The pose and velocity of a site in the world.
    pub fn site_state(&self, site: &Site) -> PartState {
        self.soft_site_state(site).unwrap_or_else(|| {
            site.part.map(|part| self.part_state(part)).unwrap_or_default().carrying(&site.frame)
        })
    }

    /// The acceleration of a site, as a mean over the last step.
    pub fn site_acceleration(&self, site: &Site) -> Twist {
        let Some(body) = site.part.and_then(|part| self.parts[part].body()) else {
            return Twist::default();
        };
        let arm = self.site_state(site).pose.position - self.sim.pose(body).position;
        let (Twist { linear, angular }, spin) =
            (self.sim.acceleration(body), self.sim.twist(body).angular);
        Twist { linear: linear + angular.cross(arm) + spin.cross(spin.cross(arm)), angular }
    }
}
