//! Deformable parts.

use super::object::ROOT_NAME;
use crate::error::{label, mismatch};
use crate::limits::MAX_PARTS;
use crate::{Error, ErrorKind, Object, Part, Result, Softness, check};
use s2core::universe::ObjectDef;
use std::collections::BTreeSet;

/// The least share of a part's mass on its skin, or on its frame.
const LEAST_SHARE: f64 = 0.001;

pub(crate) fn skin_name(part: &str) -> String {
    format!("{part}.skin")
}

impl Object {
    /// The index of each deformable part, its softness and its skin's share.
    pub(super) fn skins(&self) -> impl Iterator<Item = (usize, (Softness, f64))> {
        let parts = [&self.root].into_iter().chain(self.children.iter().map(|it| &it.1));
        parts
            .enumerate()
            .filter_map(|(index, part): (_, &Part)| Some((index, **part.skin.as_ref()?)))
    }

    pub(super) fn add_skins(&self, def: &mut ObjectDef) -> Result<()> {
        if self.skins().next().is_none() {
            return Ok(());
        }
        check::count("parts", def.children.len() + 1 + self.skins().count(), MAX_PARTS)?;
        let names = def.children.iter().flat_map(|it| [&it.part.name, &it.joint.name]);
        let taken: BTreeSet<_> = names.chain([&def.root.name]).flatten().cloned().collect();
        for (index, (softness, share)) in self.skins() {
            let own = def.part(index).name.clone().unwrap_or(ROOT_NAME.into());
            let name = skin_name(&own);
            let checked = if taken.contains(name.as_str()) {
                let cause = format_args!("its skin is to be named `{name}`, which is taken");
                Err(Error::new(ErrorKind::DuplicateName, cause))
            } else {
                check::range("the skin's share", share, LEAST_SHARE, 1.0 - LEAST_SHARE)
                    .and(softness.lower())
                    .and_then(|it| {
                        it.ok_or_else(|| mismatch("it is to deform, but its softness is rigid"))
                    })
            };
            let softness = checked.map_err(|error| error.within(label("part", Some(&own))))?;
            def.add_skin(index, name.into(), softness, share);
        }
        Ok(())
    }
}
