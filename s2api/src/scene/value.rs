//! Reads the parsed tree as numbers, vectors, lists and records, with errors that name the line.

use super::syntax::{Content, Node, whole_number};
use crate::source::Source;
use crate::source::wording::{DECIMAL_COMMA, nearest, quoted};
use crate::{Error, ErrorKind, Result};
use glam::{DQuat, DVec3, DVec4};
use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fmt::Display;

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub source: &'a Source,
    node: &'a Node<'a>,
    /// What messages call it: the name of the nearest field.
    pub label: &'a str,
}

impl<'a> Value<'a> {
    pub fn root(source: &'a Source, node: &'a Node<'a>) -> Self {
        Self { source, node, label: "scene" }
    }

    pub fn labelled(self, label: &'a str) -> Self {
        Self { label, ..self }
    }

    pub fn line(self) -> usize {
        self.source.line_at(self.node.offset)
    }

    pub fn error(self, kind: ErrorKind, cause: impl Display) -> Error {
        self.source.error(kind, self.line(), cause)
    }

    /// Puts this value's line on an error from elsewhere.
    pub fn blame(self, error: Error) -> Error {
        error.within(crate::source::place(self.source.name(), self.line()))
    }

    pub fn expected(self, what: &str) -> Error {
        let found = match &self.node.content {
            Content::Number(_, written) | Content::Word(written) => quoted(written),
            Content::Text(text) => format!("the text {}", quoted(text)),
            Content::Items("", items) => format!("a list of {}", items.len()),
            Content::Entries("", _) => "a record".to_owned(),
            Content::Items(name, _) | Content::Entries(name, _) => quoted(&format!("{name}(..)")),
        };
        let hint = if self.commas().0 { format!("; {DECIMAL_COMMA}") } else { String::new() };
        self.error(
            ErrorKind::Syntax,
            format!("{}: expected {what}, found {found}{hint}", quoted(self.label)),
        )
    }

    /// Whether some items are whole numbers with only a comma between, and whether some are not.
    fn commas(self) -> (bool, bool) {
        let Content::Items(_, items) = &self.node.content else { return (false, false) };
        let is_tight = |pair: &[Node]| match (&pair[0].content, &pair[1].content) {
            (Content::Number(_, first), Content::Number(_, second)) => {
                pair[0].offset + first.len() + 1 == pair[1].offset
                    && !first.contains('.')
                    && second.bytes().all(|byte| byte.is_ascii_digit())
            }
            _ => false,
        };
        let is_spaced = |item: &Node| self.source.text()[..item.offset].ends_with(' ');
        (items.windows(2).any(is_tight), items.iter().skip(1).any(is_spaced))
    }

    /// In `(1,5, 2)` the count may be right and the meaning wrong.
    pub fn warn_of_decimal_commas(self) {
        if self.commas() == (true, true) {
            let message = format!(
                "{}: a comma between digits parts two numbers; {DECIMAL_COMMA}",
                quoted(self.label)
            );
            self.source.warn(self.line(), message);
        }
    }

    /// A number that may be infinite. `Degrees(90)` stands for its radians.
    pub fn unbounded(self) -> Result<f64> {
        let (node, factor) = match &self.node.content {
            Content::Items("Degrees", items) if items.len() == 1 => {
                (&items[0], 1.0_f64.to_radians())
            }
            _ => (self.node, 1.0),
        };
        match node.content {
            Content::Number(number, _) => {
                self.checked(number * factor, !number.is_nan(), "a number")
            }
            _ => Err(self.expected("a number")),
        }
    }

    fn checked(self, number: f64, is_valid: bool, rule: &str) -> Result<f64> {
        if is_valid {
            return Ok(number);
        }
        let cause = format!("{} is {number}, but must be {rule}", quoted(self.label));
        Err(self.error(ErrorKind::BadNumber, cause))
    }

    pub fn number(self) -> Result<f64> {
        self.unbounded().and_then(|number| self.checked(number, number.is_finite(), "finite"))
    }

    pub fn not_negative(self) -> Result<f64> {
        self.number().and_then(|number| self.checked(number, number >= 0.0, "zero or more"))
    }

    /// A number that is not negative, and may be infinite.
    pub fn ceiling(self) -> Result<f64> {
        self.unbounded().and_then(|number| self.checked(number, number >= 0.0, "zero or more"))
    }

    pub fn positive(self) -> Result<f64> {
        self.number().and_then(|number| self.checked(number, number > 0.0, "more than zero"))
    }

    pub fn fraction(self) -> Result<f64> {
        self.number()
            .and_then(|number| self.checked(number, (0.0..=1.0).contains(&number), "from 0 to 1"))
    }

    pub fn whole<T: TryFrom<u64>>(self) -> Result<T> {
        let Content::Number(number, written) = self.node.content else {
            return Err(self.expected("a whole number"));
        };
        // As `2.0` or `1e3`, while an `f64` still holds every whole number.
        let is_whole = number.fract() == 0.0 && (0.0..(1_u64 << 53) as f64).contains(&number);
        let whole = whole_number(written).or(is_whole.then_some(number as u64));
        whole.and_then(|whole| T::try_from(whole).ok()).ok_or_else(|| {
            let (label, bits) = (quoted(self.label), 8 * size_of::<T>());
            let cause = format!(
                "{label} is {}, but must be a whole number from 0, of at most {bits} bits",
                quoted(written)
            );
            self.error(ErrorKind::BadNumber, cause)
        })
    }

    pub fn flag(self) -> Result<bool> {
        self.choice(&[("true", true), ("false", false)])
    }

    pub fn as_text(self) -> Option<&'a str> {
        if let Content::Text(text) = &self.node.content { Some(text) } else { None }
    }

    pub fn text(self) -> Result<&'a str> {
        self.as_text()
            .filter(|text| !text.is_empty())
            .ok_or_else(|| self.expected("some text in double quotes"))
    }

    /// The word before the brackets, or on its own; else nothing.
    pub fn kind(self) -> &'a str {
        match self.node.content {
            Content::Word(name) | Content::Items(name, _) | Content::Entries(name, _) => name,
            _ => "",
        }
    }

    /// What goes with this value's [`kind`](Self::kind).
    pub fn variant<T: Copy>(self, options: &[(&str, T)]) -> Result<T> {
        let names = || options.iter().map(|&(name, _)| name);
        match options.iter().find(|(name, _)| *name == self.kind()) {
            Some(&(_, option)) => Ok(option),
            None if self.kind().is_empty() => {
                Err(self.expected(&format!("one of {}", listed(names()))))
            }
            None => {
                Err(self.error(ErrorKind::UnknownName, unknown(self.label, self.kind(), names())))
            }
        }
    }

    /// What goes with a bare word.
    pub fn choice<T: Copy>(self, options: &[(&str, T)]) -> Result<T> {
        let option = self.variant(options)?;
        if self.is_word() { Ok(option) } else { Err(self.expected("no brackets")) }
    }

    /// The thing that this text names.
    pub fn look_up<'m, K: Ord + Borrow<str>, T>(
        self,
        what: &str,
        known: &'m BTreeMap<K, T>,
    ) -> Result<&'m T> {
        let name = self.text()?;
        known.get(name).ok_or_else(|| {
            self.error(ErrorKind::UnknownName, unknown(what, name, known.keys().map(K::borrow)))
        })
    }

    pub fn is_word(self) -> bool {
        matches!(self.node.content, Content::Word(_))
    }

    pub fn is_record(self) -> bool {
        matches!(self.node.content, Content::Entries("", _))
    }

    /// The items in brackets, whatever word is before them.
    pub fn arguments(self) -> Option<Vec<Self>> {
        let Content::Items(_, items) = &self.node.content else { return None };
        Some(items.iter().map(|node| Self { node, ..self }).collect())
    }

    pub fn list(self) -> Result<Vec<Self>> {
        self.arguments().filter(|_| self.kind().is_empty()).ok_or_else(|| self.expected("a list"))
    }

    pub fn each<T>(self, read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        self.list()?.into_iter().map(read).collect()
    }

    pub fn array<T, const N: usize>(self, read: impl FnMut(Self) -> Result<T>) -> Result<[T; N]> {
        let wrong_count = || self.expected(&format!("{N} values in brackets"));
        let items = self.list().ok().filter(|items| items.len() == N).ok_or_else(wrong_count)?;
        self.warn_of_decimal_commas();
        items
            .into_iter()
            .map(read)
            .collect::<Result<Vec<T>>>()?
            .try_into()
            .map_err(|_| wrong_count())
    }

    pub fn vector(self) -> Result<DVec3> {
        self.array(Self::number).map(DVec3::from_array)
    }

    /// `X`, `Y`, `Z`, or a vector that is not zero.
    pub fn direction(self) -> Result<DVec3> {
        if !self.kind().is_empty() {
            return self.choice(&[("X", DVec3::X), ("Y", DVec3::Y), ("Z", DVec3::Z)]);
        }
        let vector = self.vector()?;
        vector.try_normalize().map(|_| vector).ok_or_else(|| self.degenerate())
    }

    fn degenerate(self) -> Error {
        self.error(
            ErrorKind::BadNumber,
            format!("{} can't be scaled to unit length", quoted(self.label)),
        )
    }

    /// `(axis: Y, degrees: 90)`, or a quaternion `(x, y, z, w)`.
    pub fn rotation(self) -> Result<DQuat> {
        if self.is_record() {
            let fields = self.fields(&[&["axis", "degrees"]])?;
            let axis = fields.required("axis")?.direction()?.normalize();
            return Ok(s2math::rotation::about(
                axis,
                fields.required("degrees")?.number()?.to_radians(),
            ));
        }
        if self.list().map_or(true, |items| items.len() != 4) {
            return Err(self.expected("(axis: .., degrees: ..) or a quaternion (x, y, z, w)"));
        }
        let parts = DVec4::from_array(self.array(Self::number)?);
        parts.try_normalize().map(DQuat::from_vec4).ok_or_else(|| self.degenerate())
    }

    /// The entries of `{"name": value}`, in order. Each name comes once.
    pub fn named(self) -> Result<Vec<(&'a str, Self)>> {
        let entries = match &self.node.content {
            Content::Entries(_, entries) => entries.as_slice(),
            Content::Items(_, items) if items.is_empty() => &[],
            _ => return Err(self.expected("names with values, as in `name: value`")),
        };
        let mut seen = BTreeMap::new();
        for entry in entries {
            if let Some(first) = seen.insert(&entry.key, entry.offset) {
                let cause = format!(
                    "{} is given already, on line {}",
                    quoted(&entry.key),
                    self.source.line_at(first)
                );
                return Err(self.source.error(
                    ErrorKind::DuplicateName,
                    self.source.line_at(entry.offset),
                    cause,
                ));
            }
        }
        Ok(entries
            .iter()
            .map(|entry| {
                (entry.key.as_str(), Self { node: &entry.value, label: &entry.key, ..self })
            })
            .collect())
    }
}

/// Says that `written` is not known, and offers the nearest that is, or else all of them.
pub(super) fn unknown<'k>(
    what: &str,
    written: &str,
    known: impl Iterator<Item = &'k str> + Clone,
) -> String {
    let hint = match (nearest(written, known.clone()), known.clone().next()) {
        (Some(meant), _) => format!("did you mean {}?", quoted(meant)),
        (None, Some(_)) => format!("expected one of {}", listed(known)),
        (None, None) => "there is none to choose from here".to_owned(),
    };
    format!("unknown {what} {}; {hint}", quoted(written))
}

fn listed<'k>(mut names: impl Iterator<Item = &'k str>) -> String {
    let shown: Vec<_> = names.by_ref().take(50).map(quoted).collect();
    shown.join(", ") + if names.next().is_some() { ", …" } else { "" }
}
