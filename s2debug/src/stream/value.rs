//! What a stream carries.

use super::Debuggable;
use crate::text::printable;
use s2api::Pose;
use s2api::glam::{DQuat, DVec3};
use std::fmt::{self, Write};

/// A description of anything, which keeps the types that physics cares about. It prints on one line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// What `None` is.
    Nothing,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Integer(i128),
    /// Any other.
    Number(f64),
    /// Words.
    Text(String),
    /// A point or a direction.
    Vector(DVec3),
    /// An orientation.
    Rotation(DQuat),
    /// A position and an orientation.
    Pose(Pose),
    /// Row by row, of any size.
    Matrix(Vec<Vec<f64>>),
    /// Values in order.
    List(Vec<Value>),
    /// Values by name.
    Record {
        /// The name of the type.
        kind: String,
        /// In order.
        fields: Vec<(String, Value)>,
    },
}

impl Value {
    /// A record with no fields yet.
    pub fn record(kind: impl Into<String>) -> Self {
        Self::Record { kind: kind.into(), fields: Vec::new() }
    }

    /// Adds a field to a record. Any other value first becomes the field `value` of one.
    #[must_use]
    pub fn field(self, name: impl Into<String>, value: &(impl Debuggable + ?Sized)) -> Self {
        let (kind, mut fields) = match self {
            Self::Record { kind, fields } => (kind, fields),
            other => (String::new(), vec![("value".to_owned(), other)]),
        };
        fields.push((name.into(), value.value()));
        Self::Record { kind, fields }
    }

    /// A list of these.
    pub fn list(items: impl IntoIterator<Item = impl Debuggable>) -> Self {
        Self::List(items.into_iter().map(|item| item.value()).collect())
    }

    /// Replaces the lists and records that lie so deep by nothing.
    pub(super) fn prune(&mut self, depth: usize) {
        match self {
            Self::List(_) | Self::Record { .. } if depth == 0 => *self = Self::Nothing,
            Self::List(items) => items.iter_mut().for_each(|item| item.prune(depth - 1)),
            Self::Record { fields, .. } => fields.iter_mut().for_each(|it| it.1.prune(depth - 1)),
            _ => {}
        }
    }

    /// Calls `visit` with each single number, flag or text in it, and a path such as `name.wheels[2].x`.
    pub(crate) fn visit_leaves(&self, name: &str, visit: &mut dyn FnMut(&str, &Value)) {
        self.walk(&mut name.to_owned(), visit);
    }

    fn walk(&self, path: &mut String, visit: &mut dyn FnMut(&str, &Value)) {
        let mut under = |step: fmt::Arguments, value: &Value| {
            let length = path.len();
            // Writing to a string can't fail.
            let _ = path.write_fmt(step);
            value.walk(path, visit);
            path.truncate(length);
        };
        let mut components = |numbers: &[f64]| {
            for (axis, &number) in "xyzw".chars().zip(numbers) {
                under(format_args!(".{axis}"), &Self::Number(number));
            }
        };
        match self {
            Self::Vector(vector) => components(&vector.to_array()),
            Self::Rotation(rotation) => components(&rotation.to_array()),
            Self::Pose(pose) => {
                under(format_args!(".position"), &Self::Vector(pose.position));
                under(format_args!(".rotation"), &Self::Rotation(pose.rotation));
            }
            Self::Matrix(rows) => {
                for (row, numbers) in rows.iter().enumerate() {
                    for (column, &number) in numbers.iter().enumerate() {
                        under(format_args!("[{row}][{column}]"), &Self::Number(number));
                    }
                }
            }
            Self::List(items) => {
                items.iter().enumerate().for_each(|(at, item)| under(format_args!("[{at}]"), item));
            }
            Self::Record { fields, .. } => {
                fields.iter().for_each(|(name, item)| under(format_args!(".{name}"), item));
            }
            leaf => visit(path, leaf),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match self {
            Self::Nothing => out.write_str("nothing"),
            Self::Bool(flag) => write!(out, "{flag}"),
            Self::Integer(integer) => write!(out, "{integer}"),
            Self::Number(number) => write!(out, "{number:?}"),
            Self::Text(text) => write!(out, "{text:?}"),
            Self::Vector(it) => write!(out, "{:?}", (it.x, it.y, it.z)),
            Self::Rotation(it) => write!(out, "Rotation{:?}", (it.x, it.y, it.z, it.w)),
            Self::Pose(Pose { position, rotation }) => {
                write!(out, "Pose({}, {})", Self::Vector(*position), Self::Rotation(*rotation))
            }
            Self::Matrix(rows) => write!(out, "Matrix{rows:?}"),
            Self::List(items) => {
                out.write_str("[")?;
                let mut items = items.iter().enumerate();
                items.try_for_each(|(index, item)| write!(out, "{}{item}", comma(index)))?;
                out.write_str("]")
            }
            Self::Record { kind, fields } => {
                write!(out, "{} {{ ", printable(kind))?;
                for (index, (name, item)) in fields.iter().enumerate() {
                    write!(out, "{}{}: {item}", comma(index), printable(name))?;
                }
                out.write_str(" }")
            }
        }
    }
}
