//! Lets roxmltree take the not quite well-formed XML that ROS takes, within limits.
//!
//! Every change to the text keeps its line breaks, so lines in the document are lines of the file.

use crate::source::{MAX_TEXT_BYTES, Source};
use crate::{Error, ErrorKind, Result};
use roxmltree::{Document, Error as XmlError, ParsingOptions};

const MAX_NODES: u32 = 1_000_000;
/// The parser's time is quadratic in these two.
const MAX_ATTRIBUTES: usize = 1000;
const MAX_NAMESPACES: usize = 1000;
/// Each costs one more pass over the file.
const MAX_UNDECLARED_PREFIXES: usize = 16;
/// The most references that roxmltree follows from one.
const NESTED_REFERENCES: usize = 256;

/// Parses `source`, and hands `read` the document with a way from its offsets to lines.
pub(super) fn with_document<T>(
    source: &Source,
    read: impl FnOnce(&Document, &Lines) -> Result<T>,
) -> Result<T> {
    let mut text = without_comments(source)?;
    let root = root_offset(&text);
    check_limits(source, &text, root)?;
    let name_end = text[root..].find([' ', '\t', '\n', '/', '>']).map_or(root, |end| root + end);
    let mut lines = Lines { source, inserted_at: name_end, inserted: 0 };
    for _ in 0..=MAX_UNDECLARED_PREFIXES {
        let options =
            ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..Default::default() };
        let declaration = match Document::parse_with_options(&text, options) {
            Ok(document) => return read(&document, &lines),
            Err(XmlError::UnknownNamespace(prefix, _)) => format!(" xmlns:{prefix}=\"{prefix}\""),
            Err(error) => return Err(malformed(source, &error)),
        };
        text.insert_str(name_end, &declaration);
        lines.inserted += declaration.len();
    }
    let cause = format!("more than {MAX_UNDECLARED_PREFIXES} XML prefixes are not declared");
    Err(source.error(ErrorKind::TooLarge, source.line_at(root), cause))
}

/// Finds lines in a text to whose root element declarations were added.
pub(super) struct Lines<'a> {
    pub source: &'a Source,
    inserted_at: usize,
    inserted: usize,
}

impl Lines<'_> {
    pub fn at(&self, offset: usize) -> usize {
        self.source.line_at(offset - offset.saturating_sub(self.inserted_at).min(self.inserted))
    }
}

/// Blanks comments and `<?…?>`, so that a comment may hold `--` or come before the declaration.
fn without_comments(source: &Source) -> Result<String> {
    const SECTIONS: [(&str, &str); 3] = [("<!--", "-->"), ("<?", "?>"), ("<![CDATA[", "]]>")];
    let mut kept = String::with_capacity(source.text().len());
    let mut rest = source.text();
    while let Some(start) = rest.find('<') {
        let section = SECTIONS.iter().find(|(open, _)| rest[start..].starts_with(open));
        let Some((open, close)) = section else {
            kept += &rest[..=start];
            rest = &rest[start + 1..];
            continue;
        };
        kept += &rest[..start];
        let Some((_, after)) = rest[start + open.len()..].split_once(close) else {
            let cause = format!("this {open} is never closed by {close}");
            return Err(source.error(ErrorKind::Syntax, source.line_at(kept.len()), cause));
        };
        let blanked = rest[start..rest.len() - after.len()].bytes();
        kept.extend(blanked.map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        rest = after;
    }
    Ok(kept + rest)
}

/// Where the first element starts, after any DOCTYPE.
fn root_offset(text: &str) -> usize {
    let mut quote = None;
    for (offset, letter) in text.char_indices() {
        match (quote, letter) {
            (None, '"' | '\'') => quote = Some(letter),
            (None, '<') if !text[offset..].starts_with("<!") => return offset,
            (Some(open), _) if open == letter => quote = None,
            _ => {}
        }
    }
    text.len()
}

fn check_limits(source: &Source, text: &str, root: usize) -> Result<()> {
    let refuse =
        |offset, cause| Err(source.error(ErrorKind::TooLarge, source.line_at(offset), cause));
    if let Some(entity) = text[..root].find("<!ENTITY") {
        // No entity is longer than the declarations together.
        let declarations = text[entity..root].trim_end();
        let nested = if declarations.contains('&') { NESTED_REFERENCES } else { 1 };
        let references = text[root..].matches('&').count().saturating_mul(nested);
        if references.saturating_mul(declarations.len()) > MAX_TEXT_BYTES {
            let limit = MAX_TEXT_BYTES >> 20;
            return refuse(entity, format!("the entities could expand past {limit} MiB"));
        }
    }
    if let Some((offset, _)) = text.match_indices("xmlns:").nth(MAX_NAMESPACES) {
        return refuse(offset, format!("more than {MAX_NAMESPACES} namespaces are declared"));
    }
    let mut offset = 0;
    for tag in text.split_inclusive('<') {
        let values = tag.split('=').filter(|after| after.trim_start().starts_with(['"', '\'']));
        if values.count() > MAX_ATTRIBUTES {
            return refuse(offset, format!("an element has more than {MAX_ATTRIBUTES} attributes"));
        }
        offset += tag.len();
    }
    Ok(())
}

fn malformed(source: &Source, error: &XmlError) -> Error {
    let last_line = source.line_at(source.text().trim_end().len());
    let (kind, line, cause) = match error {
        XmlError::NodesLimitReached => {
            (ErrorKind::TooLarge, 1, format!("there are more than {MAX_NODES} XML nodes"))
        }
        XmlError::NoRootNode => (ErrorKind::Syntax, 1, "there is no <robot> element".to_owned()),
        XmlError::UnclosedRootNode | XmlError::UnexpectedEndOfStream => {
            (ErrorKind::Syntax, last_line, "the file ends before </robot>".to_owned())
        }
        XmlError::UnknownToken(place) => {
            let cause = "not valid XML: there is text outside <robot>, or a stray <".to_owned();
            (ErrorKind::Syntax, place.row as usize, cause)
        }
        _ => {
            let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
            let kind = match error {
                XmlError::EntityReferenceLoop(_) => ErrorKind::TooLarge,
                _ => ErrorKind::Syntax,
            };
            (kind, error.pos().row as usize, format!("not valid XML: {cause}"))
        }
    };
    source.error(kind, line, cause)
}
