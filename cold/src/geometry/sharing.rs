//! What the engine's snapshots need of a geometry. It is no part of this crate's stable API.

use super::{Geometry, Kind};
use s2utils::codec::Shelf;
use std::sync::Arc;

#[doc(hidden)]
impl Geometry {
    /// Of the data that its clones share, if it has any.
    pub fn address(&self) -> Option<usize> {
        match &self.0 {
            Kind::Hull(data) => Some(Arc::as_ptr(data).addr()),
            Kind::Mesh(data) => Some(Arc::as_ptr(data).addr()),
            Kind::HeightField(data) => Some(Arc::as_ptr(data).addr()),
            Kind::Compound(data) => Some(Arc::as_ptr(data).addr()),
            _ => None,
        }
    }

    /// Puts that data on a shelf.
    pub fn shelve(&self, shelf: &mut Shelf) {
        match (&self.0, self.address()) {
            (Kind::Hull(data), Some(address)) => shelf.put(address, data.clone()),
            (Kind::Mesh(data), Some(address)) => shelf.put(address, data.clone()),
            (Kind::HeightField(data), Some(address)) => shelf.put(address, data.clone()),
            (Kind::Compound(data), Some(address)) => shelf.put(address, data.clone()),
            _ => {}
        }
    }
}
