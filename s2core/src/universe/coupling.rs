//! Couplings of joint coordinates: Constraints, and the ties inside an Object.
//!
//! A coupling has copies of the sites of its *sources*, the joints that it couples. It holds while
//! all of those are meant to, and is removed with any of them.

use super::{JointSpec, Standing, Universe};
use crate::constraint::{Coupling, CouplingKind, Term};
use s2utils::{Codec, Key};
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};

/// A joint, the index of one of its coordinates, and what that is multiplied by.
pub type Source = (Key, usize, f64);

/// Which joints are coupled, kept apart so that others pay nothing for it.
#[derive(Clone, Default, Codec)]
pub(super) struct Couplings {
    /// For each coupling, the joint of each term.
    sources: BTreeMap<Key, SmallVec<[Key; 2]>>,
    /// Each source, with a coupling of it.
    uses: BTreeSet<(Key, Key)>,
}

impl Couplings {
    pub fn sources(&self, coupling: Key) -> &[Key] {
        self.sources.get(&coupling).map_or(&[], |sources| sources)
    }

    pub fn of(&self, source: Key) -> SmallVec<[Key; 2]> {
        // The least key is the first of the first slot.
        let later = self.uses.range((source, Key::from_bits(1 << 32))..);
        later.take_while(|it| it.0 == source).map(|it| it.1).collect()
    }

    pub fn note(&mut self, coupling: Key, sources: &[Key]) {
        self.sources.insert(coupling, sources.into());
        self.uses.extend(sources.iter().map(|&source| (source, coupling)));
    }

    pub fn forget(&mut self, coupling: Key) {
        for source in self.sources.remove(&coupling).into_iter().flatten() {
            self.uses.remove(&(source, coupling));
        }
    }
}

impl Universe {
    /// The law of a coupling. Its first ends are the second ends of its sources, in order.
    pub fn coupling(&self, kind: CouplingKind, sources: &[Source], sum: Option<f64>) -> Coupling {
        let (mut next_end, mut next_slot) = (sources.len(), 1 + sources.len());
        let term = |(index, &(joint, coordinate, factor)): (usize, &Source)| {
            let record = &self.joints[joint];
            let mut ends: SmallVec<_> = (next_end..).take(record.sites.len() - 1).collect();
            ends.insert(1, index);
            let memory = next_slot..next_slot + self.joint_memory(joint).len();
            (next_end, next_slot) = (next_end + ends.len() - 1, memory.end);
            Term { law: record.law.clone(), coordinate, factor, ends, memory }
        };
        Coupling { kind, terms: sources.iter().enumerate().map(term).collect(), sum }
    }

    /// Adds a Constraint whose law is a [`coupling`](Self::coupling) of these joints.
    pub fn add_coupling(&mut self, spec: JointSpec, sources: &[Key], enabled: bool) -> Key {
        let coupling = self.insert_coupling(spec, sources, false);
        self.set_constraint_enabled(coupling, enabled);
        coupling
    }

    /// Records a coupling, parked.
    pub(super) fn insert_coupling(&mut self, spec: JointSpec, sources: &[Key], inner: bool) -> Key {
        let mut ends = Vec::new();
        for (term, &source) in terms(&spec.law).iter().zip(sources) {
            let record = &self.joints[source];
            let own = record.sites.iter().copied().zip(record.connectors.iter().copied());
            ends.extend(term.ends.iter().copied().zip(own));
        }
        ends.sort_unstable_by_key(|&(index, _)| index);
        let (sites, connectors): (Vec<_>, Vec<_>) = ends.into_iter().map(|(_, end)| end).unzip();
        let coupling = self.insert_joint(spec, &sites, &connectors, inner);
        self.couplings.note(coupling, sources);
        self.engage(coupling);
        coupling
    }

    /// Whether a joint has anything to hold. A coupling of joints that are all frozen has not.
    pub(super) fn has_work(&self, joint: Key) -> bool {
        let spans_bodies = |joint: Key| {
            let body = |site: &super::Site| {
                (site.part.and_then(|part| self.parts[part].body()), self.cell_of(site))
            };
            let sites = &self.joints[joint].sites;
            sites.iter().any(|site| body(site) != body(&sites[0]))
        };
        let is_enabled = |&joint: &Key| self.joints[joint].standing == Standing::Enabled;
        is_enabled(&joint)
            && match self.couplings.sources(joint) {
                [] => spans_bodies(joint),
                all => all.iter().all(is_enabled) && all.iter().copied().any(spans_bodies),
            }
    }

    /// Gives a coupling the whole turns and the memories that its sources have now.
    pub(super) fn recall_sources(&mut self, coupling: Key) {
        let sources = self.couplings.sources(coupling);
        if sources.is_empty() {
            return;
        }
        let mut memory = self.joint_memory(coupling).into_owned();
        for (slot, (term, &source)) in
            (1..).zip(terms(&self.joints[coupling].law).iter().zip(sources))
        {
            memory[slot] = self.joint_coordinate(source, term.coordinate).position;
            memory[term.memory.clone()].copy_from_slice(&self.joint_memory(source));
        }
        self.set_joint_memory(coupling, memory);
    }

    /// Has the couplings of a joint let go of its Connectors.
    pub(super) fn detach_couplings(&mut self, source: Key) {
        for coupling in self.couplings.of(source) {
            let law = self.joints[coupling].law.clone();
            let own = terms(&law).iter().zip(self.couplings.sources(coupling));
            for &end in own.filter(|(_, joint)| **joint == source).flat_map(|(term, _)| &term.ends)
            {
                let Some(connector) = self.joints[coupling].connectors[end].take() else {
                    continue;
                };
                let users = &mut self.connectors[connector].users;
                users.iter().position(|&user| user == coupling).map(|index| users.remove(index));
            }
        }
    }
}

pub(super) fn terms(law: &crate::sim::Law) -> &[Term] {
    law.relation::<Coupling>().map_or(&[], |coupling| &coupling.terms)
}
