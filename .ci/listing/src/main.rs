//! Prints a line for each public item in the rustdoc JSON file that it is given.
//!
//! The lines are sorted and name no private module, so that moving code changes none.

use public_api::{Builder, PublicItem};
use regex_lite::{Captures, Regex};
use rustdoc_types::{Crate, FORMAT_VERSION, ItemEnum, StructKind};
use std::collections::BTreeSet;
use std::error::Error;

/// Traits that follow from private fields, and are no promise.
const INCIDENTAL: [&str; 6] =
    ["Freeze", "Unpin", "UnsafeUnpin", "UnwindSafe", "RefUnwindSafe", "StructuralPartialEq"];

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: listing CRATE.json")?;
    let json: serde_json::Value = serde_json::from_slice(&std::fs::read(&path)?)?;
    let version = &json["format_version"];
    if *version != FORMAT_VERSION {
        return Err(format!("{path} has version {version}, and not {FORMAT_VERSION}").into());
    }
    let docs: Crate = serde_json::from_value(json)?;
    let api = Builder::from_rustdoc_json(path).omit_blanket_impls(true).build()?;
    let lines: Vec<_> = api.items().filter_map(|item| line(item, &docs)).collect();

    let public: BTreeSet<_> = lines.iter().filter_map(|it| it.strip_prefix("pub mod ")).collect();
    let modules = Regex::new(r"\b([a-z]\w*)(?:::[a-z]\w*)+::")?;
    let shorten = |path: &Captures| match public.contains(path[0].trim_end_matches(':')) {
        true => path[0].to_owned(),
        false => format!("{}::", &path[1]),
    };
    let short: BTreeSet<_> = lines.iter().map(|line| modules.replace_all(line, shorten)).collect();
    short.iter().for_each(|line| println!("{line}"));
    Ok(())
}

/// Leaves out what other lines imply, and adds two things that can break callers unseen.
fn line(item: &PublicItem, docs: &Crate) -> Option<String> {
    let inner = |id| docs.index.get(&id).map(|item| &item.inner);
    let (text, parent) = (item.to_string(), item.parent_id().and_then(inner));
    let remark = match (inner(item.id())?, parent) {
        // The prelude only names what is listed in full elsewhere.
        (_, Some(ItemEnum::Module(_))) if text.contains("::prelude::") => "",
        _ if text.contains("::prelude::") => return None,
        (ItemEnum::Impl(block), _) => {
            let name = block.trait_.as_ref()?.path.rsplit("::").next()?;
            (!INCIDENTAL.contains(&name)).then_some("")?
        }
        (ItemEnum::Function(_), Some(ItemEnum::Impl(block))) if block.trait_.is_some() => {
            return None;
        }
        (ItemEnum::Function(it), Some(ItemEnum::Trait(_))) if !it.has_body => " // required",
        (ItemEnum::Struct(it), _) => match it.kind {
            StructKind::Plain { has_stripped_fields: true, .. } => " { .. }",
            _ => "",
        },
        _ => "",
    };
    Some(text + remark)
}
