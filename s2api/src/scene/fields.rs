//! Records, whose fields are checked against those that may be there.

use super::value::{Value, unknown};
use crate::{ErrorKind, Pose, Result};

/// The fields of a record, each known and given once.
pub(super) struct Fields<'a> {
    pub whole: Value<'a>,
    given: Vec<Value<'a>>,
}

impl<'a> Value<'a> {
    /// A record with no word before it, whose fields are among those of the `known` groups.
    pub fn fields(self, known: &[&[&'static str]]) -> Result<Fields<'a>> {
        if !self.kind().is_empty() {
            return Err(self.expected("a record, with no word before its bracket"));
        }
        self.variant_fields(known)
    }

    /// The fields of `Kind(field: value)`, or of a bare `Kind`.
    pub fn variant_fields(self, known: &[&[&'static str]]) -> Result<Fields<'a>> {
        let known = || known.iter().flat_map(|group| group.iter().copied());
        let given = if self.is_word() { Vec::new() } else { self.named()? };
        if let Some((name, value)) =
            given.iter().find(|(name, _)| !known().any(|field| field == *name))
        {
            return Err(value.error(ErrorKind::UnknownName, unknown("field", name, known())));
        }
        Ok(Fields { whole: self, given: given.into_iter().map(|(_, value)| value).collect() })
    }

    /// The fields of `Kind(field: value)`, which may also be given in order, as `Kind(value)`.
    pub fn parameters(self, names: &[&'static str]) -> Result<Fields<'a>> {
        let Some(items) = self.arguments() else { return self.variant_fields(&[names]) };
        if items.len() > names.len() {
            return Err(self.expected(&format!("{}({})", self.kind(), names.join(", "))));
        }
        self.warn_of_decimal_commas();
        let given = items.into_iter().zip(names).map(|(item, &label)| item.labelled(label));
        Ok(Fields { whole: self, given: given.collect() })
    }
}

impl<'a> Fields<'a> {
    pub fn get(&self, name: &str) -> Option<Value<'a>> {
        self.given.iter().copied().find(|value| value.label == name)
    }

    pub fn required(&self, name: &str) -> Result<Value<'a>> {
        self.get(name).ok_or_else(|| {
            self.whole.error(ErrorKind::Syntax, format!("the field `{name}` is missing"))
        })
    }

    pub fn read<T>(
        &self,
        name: &str,
        read: impl FnOnce(Value<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(name).map(read).transpose()
    }

    /// Passes a field, if it is given, to a builder of `target`.
    pub fn apply<B, T>(
        &self,
        target: B,
        name: &str,
        read: impl FnOnce(Value<'a>) -> Result<T>,
        builder: impl FnOnce(B, T) -> B,
    ) -> Result<B> {
        Ok(match self.read(name, read)? {
            Some(value) => builder(target, value),
            None => target,
        })
    }

    /// The items of a list that may be left out.
    pub fn items(&self, name: &str) -> Result<Vec<Value<'a>>> {
        Ok(self.read(name, Value::list)?.unwrap_or_default())
    }

    /// The entries of a map that may be left out.
    pub fn entries(&self, name: &str) -> Result<Vec<(&'a str, Value<'a>)>> {
        Ok(self.read(name, Value::named)?.unwrap_or_default())
    }

    /// The fields `at` and `rotation`.
    pub fn pose(&self) -> Result<Pose> {
        let position = self.read("at", Value::vector)?.unwrap_or_default();
        Ok(Pose::new(position, self.read("rotation", Value::rotation)?.unwrap_or_default()))
    }

    /// Refuses any of `others` beside `name`.
    pub fn exclusive(&self, name: &str, others: &[&str]) -> Result<()> {
        match self.get(name).and(others.iter().find_map(|other| self.get(other))) {
            Some(other) => Err(other
                .error(ErrorKind::Mismatch, format!("`{}` can't go with `{name}`", other.label))),
            None => Ok(()),
        }
    }
}
