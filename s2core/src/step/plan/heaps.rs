//! Amending a plan round its *heaps*: the large islands that are only iterated.
//!
//! In a pile some contact comes or goes in every step, and hardly ever changes how the pile is
//! solved. So a heap keeps its bodies, their slots and its links, and only the rest is planned again.
//! What has parted from a heap stays in its island until a plan is made whole.

use super::{Island, Plan, Revision, Seat, Way, root};
use crate::sim::Settings;
use crate::sim::link::{Class, Link, Links, NONE};
use s2utils::{CloneInPlace, growth};

/// A plan is made whole at most this many steps after a heap has lost a contact.
const STEPS_UNTIL_SPLIT: u32 = 32;

/// How many of a plan's first islands, dynamic bodies and links it has taken over from the last one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Kept {
    pub islands: usize,
    pub bodies: usize,
    pub links: usize,
}

/// It follows from the rest of the plan, and changes no result.
#[derive(CloneInPlace, Debug, Default)]
pub(super) struct Heaps {
    pub kept: Kept,
    /// The revision that was amended, if one was.
    pub base: Option<Revision>,
    /// The contacts that its heaps have lost.
    pub removed: Vec<Link>,
    /// By contact id: its index among the first links, if that is below `placed`. Others are stale.
    places: Vec<u32>,
    placed: usize,
    /// The indices that the heaps had among the islands.
    islands: Vec<u32>,
    /// The dynamic bodies that are in none.
    loose: Vec<u32>,
}

impl Heaps {
    pub fn forget(&mut self) {
        (self.kept, self.base, self.placed) = Default::default();
    }

    fn place(&mut self, link: &Link, place: usize) {
        if let Class::Contact(_) = link.class {
            growth::extend_to(&mut self.places, link.item as usize + 1, NONE);
            self.places[link.item as usize] = place as u32;
        }
    }

    fn remove(&mut self, contact: u32, links: &mut Vec<Link>) {
        let place = self.places.get(contact as usize).map_or(usize::MAX, |&it| it as usize);
        if links.get(place).is_some_and(|link| link.contact() == Some(contact)) {
            self.removed.push(links.swap_remove(place));
            links.get(place).into_iter().for_each(|moved| self.place(moved, place));
        }
    }
}

impl Plan {
    /// Whether the first bundle is heaps, and nothing else.
    pub(super) fn has_heaps(&self, settings: &Settings) -> bool {
        let is_heap = |it: &Island| it.way == Way::Iterated && it.survey.is_plain_heap(settings);
        let mut large = self.islands.iter().filter(|island| island.is_large()).peekable();
        large.peek().is_some() && large.all(is_heap)
    }

    /// Lists the heaps' bodies and links first, and then all others, which are in no island yet.
    pub(super) fn list_round_heaps(&mut self, links: &Links) {
        self.heaps.base = Some(self.revision);
        self.keep_islands();
        self.keep_links(links);
    }

    fn keep_islands(&mut self) {
        let Self { heaps, islands, seats, parents, dynamic, .. } = self;
        heaps.islands.clear();
        heaps.islands.extend((0..).zip(&*islands).filter(|it| it.1.is_large()).map(|it| it.0));
        islands.retain(Island::is_large);
        // Those that the last plan kept are as they should be.
        heaps.loose.clear();
        for &body in &dynamic[heaps.kept.bodies..] {
            let seat = &mut seats[body as usize];
            match heaps.islands.binary_search(&seat.island) {
                Ok(heap) => seat.island = heap as u32,
                Err(_) => {
                    (*seat, parents[body as usize]) = (Seat::EMPTY, body);
                    heaps.loose.push(body);
                }
            }
        }
        let by_slot = &self.bodies[self.body_buckets.range(0)];
        dynamic.truncate(heaps.kept.bodies);
        dynamic.extend(by_slot[heaps.kept.bodies..].iter().chain(&heaps.loose));
        (heaps.kept.islands, heaps.kept.bodies) = (islands.len(), by_slot.len());
    }

    fn keep_links(&mut self, links: &Links) {
        let Self { heaps, first_links, listed, seats, .. } = self;
        for (place, link) in first_links.iter().enumerate().skip(heaps.placed) {
            heaps.place(link, place);
        }
        heaps.removed.clear();
        let changes = links.contact_changes();
        changes.iter().for_each(|change| heaps.remove(change.contact, first_links));
        (heaps.kept.links, heaps.placed) = (first_links.len(), first_links.len());
        if !heaps.removed.is_empty() {
            self.steps_left = self.steps_left.min(STEPS_UNTIL_SPLIT);
        }

        // The others take the order of a whole plan, on which the direct Solver's rounding depends.
        let is_loose = |id: u32| seats[links[id].dynamic_body() as usize].island == NONE;
        listed.retain(|&id| links.awake_place(id).is_some() && is_loose(id));
        listed.extend(changes.iter().map(|change| change.link));
        listed.retain_mut(|id| links.awake_place(*id).map(|place| *id = place as u32).is_some());
        listed.sort_unstable();
        listed.dedup();
        listed.iter_mut().for_each(|place| *place = links.awake()[*place as usize]);
        first_links.extend(listed.iter().map(|&id| links[id]));
    }

    /// Gives each heap what is now linked to it. Fails if that is another heap.
    pub(super) fn extend_heaps(&mut self) -> bool {
        (0..).zip(&mut self.islands).all(|(index, heap)| {
            heap.root = root(&mut self.parents, heap.root);
            let island = std::mem::replace(&mut self.seats[heap.root as usize].island, index);
            island == NONE || island == index
        })
    }
}
