//! All pairs of colliders that overlap or are in contact.

use super::between::{Contacts, check_margin};
use super::collider::bounds;
use super::parallel::gather;
use super::{Collider, ColliderId, CollisionWorld, Contact, Error};
use crate::query::intersects;
use s2math::convert::Scalar;
use std::ops::{ControlFlow, Range};

/// A pair needs filters that [accept](crate::Filter::accepts) each other, and a collider that is
/// not [fixed](Collider::fixed). It has the lesser id first, and pairs come in the order of their
/// ids. The work is shared among the world's threads.
impl<S: Scalar, T: Sync> CollisionWorld<S, T> {
    /// The pairs whose geometries overlap or touch.
    pub fn overlapping_pairs(&self) -> Vec<[ColliderId; 2]> {
        let mut pairs = gather(&self.pool, self.slots.end(), |slots| {
            let mut pairs = Vec::new();
            self.candidates(slots, 0.0, |ids, [a, b]| {
                pairs.extend(intersects(&a.geometry, &a.pose, &b.geometry, &b.pose).then_some(ids));
            });
            pairs
        });
        pairs.sort_unstable();
        pairs
    }

    /// [`Self::contacts_between`] for every pair.
    pub fn contacts(&self, margin: S) -> Result<Vec<Contact<S>>, Error> {
        let margin = check_margin(margin)?;
        let mut contacts = gather(&self.pool, self.slots.end(), |slots| {
            let mut contacts = Contacts::default();
            self.candidates(slots, margin, |ids, colliders| contacts.add(ids, colliders, margin));
            contacts.list
        });
        contacts.sort_by_key(|contact| contact.colliders);
        Ok(contacts)
    }

    /// Visits the pairs whose boxes are within `margin`. Over all slots, each comes once.
    fn candidates(
        &self,
        slots: Range<usize>,
        margin: f64,
        mut visit: impl FnMut([ColliderId; 2], [&Collider; 2]),
    ) {
        let collider_at = |slot: u32| self.slots.at(slot).map(|(id, it)| (*id, &it.collider));
        let held = slots.filter_map(|slot| collider_at(slot as u32));
        for (id, own) in held.filter(|(_, collider)| !collider.is_fixed) {
            let region = bounds(&own.geometry, &own.pose).grown(margin);
            self.broad_phase.overlapping(&region, |slot| {
                match collider_at(slot).filter(|(_, other)| own.filter.accepts(other.filter)) {
                    Some((later, other)) if id < later => visit([id, later], [own, other]),
                    Some((earlier, other)) if other.is_fixed => visit([earlier, id], [other, own]),
                    _ => {}
                }
                ControlFlow::Continue(())
            });
        }
    }
}
