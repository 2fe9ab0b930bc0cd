//! Sleep and islands, contacts, and energy.

use super::{Capture, part_slot};
use crate::Detail;
use crate::recording::format::{Activity, Table};
use s2api::inspect::{self, slot};
use s2api::{Motion, PartHandle, Solver, Universe};

impl Capture {
    pub(super) fn capture_measures(&mut self, universe: &Universe) {
        if self.has(Detail::States) {
            self.capture_activities(universe);
        }
        if self.has(Detail::Contacts) {
            self.capture_contacts(universe);
        }
        if self.has(Detail::Energy) {
            self.tables[Table::Energies].set_numbers(0, energies(universe));
        }
    }

    fn capture_activities(&mut self, universe: &Universe) {
        let index = |part: &PartHandle| slot(part.to_bits()).index as usize;
        let mut leaders = Vec::new();
        for island in inspect::islands(universe) {
            let leader = island.iter().map(index).min();
            for part in island.iter().map(index) {
                leaders.resize(leaders.len().max(part + 1), None);
                leaders[part] = leader;
            }
        }
        for part in universe.objects().flat_map(|object| object.parts()) {
            let activity = match part.solver() {
                _ if part.is_asleep() => Activity::Asleep,
                Some(Solver::Iterative) => Activity::Iterated,
                Some(Solver::Direct) => Activity::SolvedDirectly,
                _ => Activity::Awake,
            };
            let slot = part_slot(&part);
            let leader = leaders.get(slot as usize).copied().flatten().unwrap_or(slot as usize);
            let row = [activity as u64, leader as u64];
            let is_dynamic = part.motion() == Motion::Dynamic;
            self.tables[Table::Activities].set(slot, if is_dynamic { &row } else { &[] });
        }
    }

    /// A contact is listed by the part that can move, or else by the one of the later slot.
    fn capture_contacts(&mut self, universe: &Universe) {
        let mut spans = Vec::new();
        let mut all = Vec::new();
        for contact in universe.contacts() {
            let [Ok(first), Ok(second)] = contact.shapes.map(|it| universe.get(it.part)) else {
                continue;
            };
            let [a, b] = [first, second].map(|it| (it.motion() == Motion::Dynamic, part_slot(&it)));
            let (owner, other, sign) = if b > a { (second, a.1, 1.0) } else { (first, b.1, -1.0) };
            let (pose, start) = (owner.pose(), all.len());
            let word = |number: f64| u64::from((number as f32).to_bits());
            all.extend([other.into(), contact.points().len() as u64]);
            for vector in [contact.normal, contact.force] {
                all.extend((sign * vector).to_array().map(word));
            }
            for point in contact.points() {
                let [x, y, z] = pose.inverse_transform_point(point.position).to_array();
                all.extend([x, y, z, point.separation, point.normal_force].map(word));
            }
            spans.push((part_slot(&owner), other, start, all.len()));
        }
        spans.sort_unstable();
        for part in universe.objects().flat_map(|object| object.parts()) {
            let slot = part_slot(&part);
            let own = &spans[spans.partition_point(|span| span.0 < slot)..];
            self.words.clear();
            for &(.., start, end) in own.iter().take_while(|span| span.0 == slot) {
                self.words.extend(&all[start..end]);
            }
            self.tables[Table::Contacts].set(slot, &self.words);
        }
    }
}

/// Kinetic; of gravity, from the world's origin; and of the springs on coordinates and
/// the strain of cloth and solids.
fn energies(universe: &Universe) -> [f64; 3] {
    let [mut kinetic, mut gravity, mut springs] = [0.0; 3];
    for object in universe.objects().filter(|it| it.is_enabled() && it.motion() == Motion::Dynamic)
    {
        kinetic += object.kinetic_energy();
        springs += object.root().shapes().map(|shape| shape.strain_energy()).sum::<f64>();
        let weight = object.mass() * object.gravity_scale() * universe.gravity();
        gravity -= weight.dot(object.center_of_mass());
    }
    for link in inspect::links(universe).filter(inspect::Link::is_enabled) {
        if link.ends().filter_map(|(part, _)| part).all(|part| part.object().is_enabled()) {
            for it in link.coordinates() {
                springs += 0.5 * it.settings.spring * (it.position - it.settings.rest).powi(2);
            }
        }
    }
    [kinetic, gravity, springs]
}
