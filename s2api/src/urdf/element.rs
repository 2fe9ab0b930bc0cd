//! An XML element that reads its own numbers, and knows its line and whose it is.

use super::xml::Lines;
use crate::source::Source;
use crate::source::wording::{nearest, quoted};
use crate::{Error, ErrorKind, Result};
use glam::{DQuat, DVec3};
use roxmltree::Node;
use s2math::Pose;
use s2math::rotation::about;
use std::fmt::Display;

/// No length, mass or moment of a robot comes near this.
const LARGEST: f64 = crate::limits::MAX_LENGTH;

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    lines: &'a Lines<'a>,
}

impl<'a> Element<'a> {
    pub fn new(node: Node<'a, 'a>, lines: &'a Lines<'a>) -> Self {
        Self { node, lines }
    }

    pub fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn line(self) -> usize {
        self.lines.at(self.node.range().start)
    }

    /// Puts the link or joint that this element belongs to before `message`.
    fn with_owner(self, message: impl Display) -> String {
        let is_top_level =
            |node: &Node| node.parent().is_some_and(|up| up.parent_element().is_none());
        let owner = self.node.ancestors().find(is_top_level);
        match owner.and_then(|owner| Some((owner.tag_name().name(), owner.attribute("name")?))) {
            Some((tag, name)) => format!("{tag} {}: {message}", quoted(name)),
            None => message.to_string(),
        }
    }

    pub fn error(self, kind: ErrorKind, cause: impl Display) -> Error {
        self.lines.source.error(kind, self.line(), self.with_owner(cause))
    }

    pub fn warn(self, message: impl Display) {
        self.lines.source.warn(self.line(), self.with_owner(message));
    }

    pub fn bad_value(self, name: &str, cause: impl Display) -> Error {
        self.attribute_error(ErrorKind::BadNumber, name, cause)
    }

    /// An error about the value of an attribute, at its own line.
    pub fn attribute_error(self, kind: ErrorKind, name: &str, cause: impl Display) -> Error {
        let attribute = self.node.attribute_node(name);
        let line = attribute.map_or(self.line(), |found| self.lines.at(found.range().start));
        let value = quoted(self.text(name).unwrap_or_default());
        let cause = self.with_owner(format_args!("in <{}>, {name} {value} {cause}", self.tag()));
        self.lines.source.error(kind, line, cause)
    }

    /// The child elements, those of other tools' namespaces too.
    pub fn elements(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    pub fn children(self, tag: &'static str) -> impl Iterator<Item = Self> {
        let namespace = self.node.tag_name().namespace();
        self.elements().filter(move |child| {
            child.tag() == tag && child.node.tag_name().namespace() == namespace
        })
    }

    /// A child that should come at most once. The first counts, as in ROS.
    pub fn child(self, tag: &'static str) -> Option<Self> {
        let mut children = self.children(tag);
        let first = children.next();
        if let Some(second) = children.next() {
            second.warn(format_args!("this second <{tag}> is ignored"));
        }
        first
    }

    pub fn required_child(self, tag: &'static str) -> Result<Self> {
        self.child(tag).ok_or_else(|| {
            self.error(ErrorKind::Syntax, format_args!("<{}> has no <{tag}>", self.tag()))
        })
    }

    /// Tools add elements and attributes of their own, so only near misses of `known` are reported.
    pub fn warn_of_slips(self, known: &[&str]) {
        let tags = self.elements().map(|child| (child, child.tag()));
        let attributes = self.node.attributes().map(|attribute| (self, attribute.name()));
        for (place, name) in tags.chain(attributes).filter(|(_, name)| !known.contains(name)) {
            if let Some(meant) = nearest(name, known.iter().copied()) {
                place.warn(format_args!("{} {SLIP} `{meant}`?", quoted(name)));
            }
        }
    }

    /// Refuses a file that still holds xacro's elements.
    pub fn check_expanded(self) -> Result<()> {
        let is_macro =
            |node: &Node| node.tag_name().namespace().is_some_and(|uri| uri.contains("xacro"));
        let namespace = self.node.tag_name().namespace();
        match self
            .node
            .descendants()
            .filter(is_macro)
            .find(|node| node.tag_name().namespace() != namespace)
        {
            Some(node) => {
                let cause = format!("<xacro:{}> {UNEXPANDED}", node.tag_name().name());
                Err(Self { node, ..self }.error(ErrorKind::Unsupported, cause))
            }
            None => Ok(()),
        }
    }

    pub fn text(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name)
    }

    pub fn required_text(self, name: &str) -> Result<&'a str> {
        match self.text(name) {
            Some(text) if text.contains("${") => {
                Err(self.attribute_error(ErrorKind::Unsupported, name, UNEXPANDED))
            }
            Some(text) if !text.trim().is_empty() => Ok(text),
            _ => Err(self.missing(name)),
        }
    }

    fn missing(self, name: &str) -> Error {
        self.error(ErrorKind::Syntax, format_args!("<{}> has no {name}", self.tag()))
    }

    /// `N` numbers parted by white space, which may be infinite.
    pub fn unbounded<const N: usize>(self, name: &str) -> Result<Option<[f64; N]>> {
        let Some(text) = self.text(name) else { return Ok(None) };
        let parsed: Option<Vec<f64>> =
            text.split_whitespace().map(|word| word.replace('−', "-").parse().ok()).collect();
        let cause = match parsed.map(<[f64; N]>::try_from) {
            Some(Ok(numbers)) if !numbers.iter().any(|number| number.is_nan()) => {
                return Ok(Some(numbers));
            }
            Some(Ok(_)) => "holds a NaN".to_owned(),
            _ if text.contains("${") || text.contains("$(") => {
                return Err(self.attribute_error(ErrorKind::Unsupported, name, UNEXPANDED));
            }
            _ if text.contains(',') => {
                "holds a comma: write decimals with a point, and part numbers with spaces"
                    .to_owned()
            }
            _ if N == 1 => "is not a number".to_owned(),
            _ => format!("is not {N} numbers"),
        };
        Err(self.bad_value(name, cause))
    }

    pub fn numbers<const N: usize>(self, name: &str) -> Result<Option<[f64; N]>> {
        match self.unbounded::<N>(name)? {
            Some(numbers) if numbers.iter().any(|number| number.abs() > LARGEST) => {
                Err(self.bad_value(name, format_args!("is outside ±{LARGEST:e}")))
            }
            numbers => Ok(numbers),
        }
    }

    pub fn required_numbers<const N: usize>(self, name: &str) -> Result<[f64; N]> {
        self.numbers(name)?.ok_or_else(|| self.missing(name))
    }

    /// Numbers that must be given, and not be negative.
    pub fn amounts<const N: usize>(self, name: &str) -> Result<[f64; N]> {
        let amounts = self.required_numbers(name)?;
        if amounts.iter().any(|&amount| amount < 0.0) {
            return Err(self.bad_value(name, "is negative"));
        }
        Ok(amounts)
    }

    /// A number that is zero unless given, and not negative.
    pub fn amount_or_zero(self, name: &str) -> Result<f64> {
        if self.text(name).is_some() { Ok(self.amounts::<1>(name)?[0]) } else { Ok(0.0) }
    }

    /// The child `<origin>`: roll, pitch and yaw turn about the fixed X, Y and Z, in that order.
    pub fn origin(self) -> Result<Pose> {
        let Some(origin) = self.child("origin") else { return Ok(Pose::IDENTITY) };
        origin.warn_of_slips(&["xyz", "rpy", "quat_xyzw"]);
        let position = origin.numbers("xyz")?.map_or(DVec3::ZERO, DVec3::from);
        let rotation = match (origin.numbers("rpy")?, origin.numbers("quat_xyzw")?) {
            (None, None) => DQuat::IDENTITY,
            (Some([roll, pitch, yaw]), None) => {
                about(DVec3::Z, yaw) * about(DVec3::Y, pitch) * about(DVec3::X, roll)
            }
            (None, Some(parts)) => glam::DVec4::from(parts)
                .try_normalize()
                .map(DQuat::from_vec4)
                .ok_or_else(|| origin.bad_value("quat_xyzw", "is zero"))?,
            (Some(_), Some(_)) => return Err(origin.bad_value("quat_xyzw", "is given beside rpy")),
        };
        Ok(Pose::new(position, rotation))
    }
}

/// What a file lacks may only be misspelt, and a refused file's warnings reach nobody. So this adds
/// the first slip to such an error.
pub(super) fn with_slip(error: Error, source: &Source) -> Error {
    let is_lack =
        matches!(error.kind(), ErrorKind::Syntax | ErrorKind::NoMass | ErrorKind::Mismatch);
    let slip = source.warnings().into_iter().find(|it| is_lack && it.message().contains(SLIP));
    let Some(slip) = slip else { return error };
    let cause = format_args!("{} (line {}, {})", error.cause(), slip.line(), slip.message());
    Error::new(error.kind(), cause).within(error.place())
}

const SLIP: &str = "is ignored; did you mean";
const UNEXPANDED: &str = "is a xacro macro: expand the file first, with `xacro FILE > robot.urdf`";
