//! What a simulation keeps of each body that deforms, from one step to the next.

use super::Patch;
use super::bath::Bath;
use super::beads::Cluster;
use super::bulk::Search;
use super::edges::Slack;
use super::sheet::Gains;
use super::touch::Memory;
use super::tree::{Bounds, Fitting};
use crate::sim::Twist;
use glam::{DQuat, DVec3};
use s2utils::{CloneInPlace, Codec};
use std::collections::BTreeMap;
use std::sync::Arc;

/// By the id of the frame's body.
pub(crate) type Softs = BTreeMap<u32, Soft>;

#[derive(CloneInPlace, Debug, Default, Codec)]
pub(crate) struct Soft {
    /// The cell and the body of each anchor.
    pub anchors: Vec<(u32, u32)>,
    pub pushes: Vec<Push>,
    /// The substeps in a second that it has come to need, and for how long it has needed more, or fewer if negative.
    pub(super) rate: f64,
    pub(super) trend: f64,
    /// The length of the last substep, in seconds.
    pub(super) substep: f64,
    pub(super) slack: Slack,
    /// How far any vertex left its foreseen path in the last step, in metres.
    pub(super) surprise: f64,
    /// Whether it pushed on what can't move in the last step.
    pub(super) is_grounded: bool,
    /// Sorted.
    pub(super) grips: Vec<Memory>,
    /// What it did to the velocity of each body that it touched, in each second of the last substep.
    pub(super) loads: Vec<(u32, Twist)>,
    /// Of a solid: the places about which its matrix is made, and the turn from their axes to the collider's.
    pub(super) guide: Vec<DVec3>,
    pub(super) guide_rotation: DQuat,
    /// And what its own forces did to each vertex in the last substep, from which the next starts.
    pub(super) correction: Vec<DVec3>,
    /// And how fast each of its [dents](super::Flesh::dents) grew in that substep, in m/s.
    pub(super) denting: Vec<DVec3>,
    #[codec(skip)]
    pub(super) scratch: Scratch,
}

/// An acceleration of one vertex, in world axes.
#[derive(Clone, Copy, Debug, Codec)]
pub(crate) struct Push {
    pub vertex: u32,
    pub acceleration: DVec3,
    /// For how much longer, in seconds.
    pub time: f64,
}

/// What follows from the rest, and is made again when it is missing.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub gains: Gains,
    pub search: Search,
    /// The box round each vertex's path, and its trees.
    pub paths: Vec<Bounds>,
    pub fittings: [Fitting; 2],
    pub clusters: Vec<Cluster>,
    /// In step with the anchors, each with its cell.
    pub patches: Vec<(u32, Arc<Patch>)>,
    /// Of a cloth: what bending does to each vertex for now.
    pub bends: Vec<DVec3>,
    /// For each vertex, and for how much longer they hold, in seconds.
    pub baths: Vec<Bath>,
    pub bath_time: f64,
}

impl Soft {
    /// The body and the patch of each anchor.
    pub fn patches(&mut self, tissue: &super::Tissue) -> impl Iterator<Item = (u32, &Arc<Patch>)> {
        let (anchors, known) = (&self.anchors, &mut self.scratch.patches);
        for (index, &(cell, _)) in anchors.iter().enumerate() {
            if known.get(index).is_none_or(|it| it.0 != cell) {
                known.truncate(index);
                known.push((cell, Arc::new(Patch::new(tissue, cell))));
            }
        }
        anchors.iter().zip(&*known).map(|(anchor, known)| (anchor.1, &known.1))
    }
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}
