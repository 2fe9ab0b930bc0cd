//! Switches, transfers, breaks and the like, for the timeline.
//!
//! Most are found by comparing frames, so they show also when steps go unrecorded. The engine's
//! reports of the last step add what they know.

use crate::recording::format::{self, Change, Mark, MarkKind, Object, Standing};
use crate::text::label;
use s2api::inspect::{self, Slot, slot};
use s2api::{ObjectHandle, ObjectRef, PartRef, SystemRef, Universe};
use std::collections::BTreeMap;

/// What is known of a slot stays until it is reused.
#[derive(Default)]
pub struct Marks {
    standings: BTreeMap<u32, (u32, Standing)>,
    /// By part: its generation, and its Object.
    owners: Vec<Option<(u32, Slot)>>,
    /// By link: its generation, and whether it was broken.
    links: Vec<Option<(u32, bool)>>,
    last_step: Option<u64>,
    switches: BTreeMap<ObjectHandle, String>,
    /// The Objects that have taken in parts, with a name and the count of those.
    regrouped: BTreeMap<u32, (String, usize)>,
    marks: Vec<Mark>,
}

fn replace<T: Copy>(known: &mut Vec<Option<(u32, T)>>, slot: Slot, value: T) -> Option<T> {
    known.resize(known.len().max(slot.index as usize + 1), None);
    let (generation, old) = known[slot.index as usize].replace((slot.generation, value))?;
    (generation == slot.generation).then_some(old)
}

fn index(object: ObjectHandle) -> u32 {
    slot(object.to_bits()).index
}

impl Marks {
    pub fn note_object(&mut self, object: &ObjectRef, slot: u32, record: &Object) {
        let Some(now) = &record.standing else {
            self.standings.remove(&slot);
            return;
        };
        let old = self.standings.insert(slot, (record.generation, now.clone()));
        let Some((_, old)) = old.filter(|old| old.0 == record.generation) else { return };
        if old.model != now.model {
            self.switches.insert(object.handle(), format!("{} → {}", old.model, now.model));
        }
        let name = |it: SystemRef| label("System", it.name(), super::system_slot(it));
        let text = match (object.system(), object.host()) {
            (Some(system), _) if old.system.is_some() && old.system != now.system => {
                format!("moves to {}", name(system))
            }
            (_, Some(host)) if old.host.is_some() && old.host != now.host => {
                let verb = if now.host == now.system { "returns to" } else { "is adopted by" };
                format!("{verb} {}", name(host))
            }
            _ => return,
        };
        self.marks.push(Mark { kind: MarkKind::Transfer, object: Some(slot), text });
    }

    pub fn note_part(&mut self, part: &PartRef, own: Slot, object: Slot) {
        if replace(&mut self.owners, own, object).is_some_and(|old| old != object) {
            self.regrouped.entry(object.index).or_insert_with(|| (part.name().into(), 0)).1 += 1;
        }
    }

    pub fn note_link(&mut self, link: &inspect::Link, universe: &Universe) {
        let own = link.slot();
        if replace(&mut self.links, own, link.is_broken()) != Some(true) && link.is_broken() {
            let report = universe.breaks().find(|it| slot(it.constraint.to_bits()) == own);
            // Only a first frame finds one broken that it has not seen whole, and then not lately.
            if report.is_none() && self.last_step.is_none() {
                return;
            }
            let load = report.map_or(String::new(), |it| {
                format!(" under {:.1} N and {:.1} N·m", it.force.length(), it.torque.length())
            });
            let part = link.ends().take(2).filter_map(|(part, _)| part).last();
            self.marks.push(Mark {
                kind: MarkKind::Break,
                object: part.map(|part| index(part.object().handle())),
                text: format!("{} breaks{load}", label("Constraint", link.name(), own.index)),
            });
        }
    }

    pub fn end_frame(&mut self, universe: &Universe, frame: &mut Vec<u8>) {
        if self.last_step.replace(universe.steps()) != Some(universe.steps()) {
            self.read_reports(universe);
        }
        for (object, text) in std::mem::take(&mut self.switches) {
            self.marks.push(Mark { kind: MarkKind::Switch, object: Some(index(object)), text });
        }
        for (object, (name, count)) in std::mem::take(&mut self.regrouped) {
            let more = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
            let text = format!("takes over part `{name}`{more}");
            self.marks.push(Mark { kind: MarkKind::Regroup, object: Some(object), text });
        }
        self.marks.drain(..).for_each(|mark| format::append(frame, &Change::Mark(mark)));
    }

    fn read_reports(&mut self, universe: &Universe) {
        for switch in universe.switches() {
            if let Some(text) = self.switches.get_mut(&switch.object) {
                let reason = format!("{:?}", switch.reason).to_lowercase();
                let energy = switch.energy_change + switch.added_energy;
                *text += &format!(" ({reason}, {energy:+.3} J)");
            }
        }
        let present = |object: ObjectHandle| universe.contains(object).then(|| index(object));
        for fault in universe.faults() {
            let object = fault.objects().first().and_then(|&object| present(object));
            self.marks.push(Mark { kind: MarkKind::Fault, object, text: fault.to_string() });
        }
    }
}
