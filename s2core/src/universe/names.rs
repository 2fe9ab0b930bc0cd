//! Names that are unique in an Object.

use super::Name;
use std::collections::BTreeMap;

/// What a root part is called if it was given no name.
pub const ROOT_NAME: &str = "root";

/// Hands out names, none twice.
#[derive(Default)]
pub(super) struct Namer {
    /// Each with the last number that has been tried after it.
    taken: BTreeMap<Name, usize>,
}

impl Namer {
    /// The name itself if it is free, or else the first of `name#2`, `name#3` and so on that is.
    pub(super) fn unique(&mut self, wanted: &str) -> Name {
        let mut name = Name::from(wanted);
        while self.taken.contains_key(&name) {
            let number = self.taken.entry(wanted.into()).or_default();
            *number += 1;
            name = format!("{wanted}#{number}").into();
        }
        self.taken.insert(name.clone(), 1);
        name
    }
}
