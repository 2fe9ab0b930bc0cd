//! What happens where the bodies of two Systems meet.

use super::SystemId;
use s2utils::Codec;
use std::collections::BTreeMap;

/// The policy of a pair of Systems. The *finer* of two is the one with the shorter step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Codec)]
pub enum Interaction {
    /// The island moves to the finer System while it lasts.
    #[default]
    Adopt,
    /// The finer System solves against proxies, and hands back the impulse.
    Exchange,
    /// The bodies of this System are kinematic to those of the other.
    OneWay(SystemId),
    /// They don't collide. Joints adopt.
    Ignore,
}

/// The policies other than the default, by pair with the lower id first.
#[derive(Clone, Debug, Default, Codec)]
pub(crate) struct Interactions(BTreeMap<[SystemId; 2], Interaction>);

impl Interactions {
    #[inline]
    pub fn between(&self, a: SystemId, b: SystemId) -> Interaction {
        if a == b {
            return Interaction::Adopt;
        }
        self.0.get(&[a.min(b), a.max(b)]).copied().unwrap_or_default()
    }

    pub fn set(&mut self, a: SystemId, b: SystemId, interaction: Interaction) {
        self.0.insert([a.min(b), a.max(b)], interaction);
    }

    pub fn forget(&mut self, system: SystemId) {
        self.0.retain(|pair, _| !pair.contains(&system));
    }

    pub fn ignores_any(&self, system: SystemId) -> bool {
        self.0.iter().any(|(pair, &it)| it == Interaction::Ignore && pair.contains(&system))
    }
}
