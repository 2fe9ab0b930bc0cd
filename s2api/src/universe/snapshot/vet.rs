//! What a rebuild would take, but a later step or call could not.

use super::envelope::damaged;
use crate::Result;
use crate::limits::{MAX_ENDS, MAX_TIME_STEP};
use s2core::universe::portable::Image;
use s2core::universe::portable::format::{Joint, Law, Term};
use s2utils::{Codec, codec};
use std::collections::BTreeMap;

/// Centuries at a step a nanosecond, which leaves the count room to go on.
const MAX_STEPS: u64 = 1 << 63;

pub(super) fn vet(image: &Image) -> Result<()> {
    let is_timely = image.steps <= MAX_STEPS
        && image.epoch.0.is_finite()
        && image.systems.iter().all(|system| system.lead.0 <= 2.0 * MAX_TIME_STEP);
    if !is_timely {
        return Err(damaged("its time is out of range"));
    }
    let joints: BTreeMap<_, _> = image.joints.iter().map(|it| (it.handle.0, it)).collect();
    match image.joints.iter().all(|joint| fits(joint, &image.library.laws, &joints)) {
        true => Ok(()),
        false => Err(damaged("a joint doesn't fit its kind")),
    }
}

/// Whether it has the ends that its law reads, and couples joints of the laws that it expects.
fn fits(joint: &Joint, laws: &[Law], joints: &BTreeMap<u64, &Joint>) -> bool {
    let bytes = |index: usize| laws.get(index).and_then(encoded);
    let is_of = |term: &Term, source: &Joint| {
        term.ends.len() == source.ends.len() && bytes(term.law) == bytes(source.law)
    };
    let ends = joint.ends.len();
    match laws.get(joint.law) {
        Some(Law::Pulley { .. }) => ends == 4,
        Some(Law::Foreign) => ends <= MAX_ENDS,
        Some(Law::Coupling { terms, .. }) => {
            let mut sources = terms.iter().zip(&joint.sources);
            ends == terms.iter().map(|term| term.ends.len()).sum()
                && sources.all(|(term, it)| joints.get(&it.0).is_some_and(|it| is_of(term, it)))
        }
        _ => ends == 2,
    }
}

/// Equal laws may be separate entries.
fn encoded(law: &impl Codec) -> Option<Vec<u8>> {
    codec::encode(law, &codec::Shelf::default())
}
