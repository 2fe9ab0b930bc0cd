//! RON text to a tree in which every value keeps its place.
//!
//! The `ron` crate's own tree keeps neither places nor the names of variants, and through serde a
//! fault of meaning can't be traced to its line. The tests hold this parser to that crate.

use crate::source::Source;
use crate::source::wording::{DECIMAL_COMMA, quoted};
use crate::{Error, ErrorKind, Result};

/// The most brackets that may be open at once. It bounds the recursion here and in the readers.
const MAX_NESTING: usize = 32;

pub(super) struct Node<'a> {
    /// Of the value's first byte in the text.
    pub offset: usize,
    pub content: Content<'a>,
}

pub(super) enum Content<'a> {
    /// With its spelling, since not every whole number fits an `f64`.
    Number(f64, &'a str),
    Text(String),
    /// A bare word, such as `true` or `Kinematic`.
    Word(&'a str),
    /// `[a, b]`, `(a, b)` or `Name(a, b)`. The name may be empty.
    Items(&'a str, Vec<Node<'a>>),
    /// `{"key": a}`, `(key: a)` or `Name(key: a)`. The name may be empty.
    Entries(&'a str, Vec<Entry<'a>>),
}

pub(super) struct Entry<'a> {
    pub key: String,
    pub offset: usize,
    pub value: Node<'a>,
}

/// Parses the one value that a file holds.
pub(super) fn parse(source: &Source) -> Result<Node<'_>> {
    let mut parser = Parser { source, offset: 0 };
    parser.skip_attributes()?;
    let root = parser.value(0)?;
    parser.skip_blanks()?;
    if parser.rest().is_empty() { Ok(root) } else { Err(parser.expected("the end of the file")) }
}

struct Parser<'a> {
    source: &'a Source,
    offset: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.source.text()[self.offset..]
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        self.offset += if found { text.len() } else { 0 };
        found
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|letter| !belongs(letter)).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    fn error_at(&self, offset: usize, cause: impl std::fmt::Display) -> Error {
        self.source.error(ErrorKind::Syntax, self.source.line_at(offset), cause)
    }

    fn expected(&self, what: &str) -> Error {
        let (before, rest) = self.source.text().split_at(self.offset);
        let Some(found) = rest.split_whitespace().next() else {
            return self
                .error_at(before.trim_end().len(), format!("expected {what}, but the file ends"));
        };
        let is_digit = |letter: char| letter.is_ascii_digit();
        let after_digit_and_comma =
            before.strip_suffix(',').is_some_and(|text| text.ends_with(is_digit));
        let hint = match found.chars().next() {
            Some('0'..='9') if after_digit_and_comma => format!(": {DECIMAL_COMMA}"),
            Some('\'' | '“' | '”' | '„' | '‘') => {
                ": put text in plain double quotes".to_owned()
            }
            Some('#') => ": comments start with //".to_owned(),
            _ => String::new(),
        };
        self.error_at(self.offset, format!("expected {what}, found {}{hint}", quoted(found)))
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.take_while(|letter| letter.is_whitespace() || "\u{200b}\u{feff}".contains(letter));
            if self.eat("//") {
                self.take_while(|letter| letter != '\n');
            } else if self.rest().starts_with("/*") {
                self.skip_block_comment()?;
            } else {
                return Ok(());
            }
        }
    }

    fn skip_block_comment(&mut self) -> Result<()> {
        let (start, mut depth) = (self.offset, 0_usize);
        loop {
            self.take_while(|letter| letter != '/' && letter != '*');
            if self.eat("/*") {
                depth += 1;
            } else if self.eat("*/") {
                depth -= 1;
            } else if !(self.eat("/") || self.eat("*")) {
                return Err(self.error_at(start, "this /* is never closed"));
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// `#![enable(implicit_some)]` and its like change nothing here.
    fn skip_attributes(&mut self) -> Result<()> {
        self.skip_blanks()?;
        while self.eat("#![") {
            self.take_while(|letter| letter != ']' && letter != '\n');
            if !self.eat("]") {
                return Err(self.expected("]"));
            }
            self.skip_blanks()?;
        }
        Ok(())
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|letter| letter.is_alphanumeric() || letter == '_')
    }

    fn value(&mut self, depth: usize) -> Result<Node<'a>> {
        self.skip_blanks()?;
        let offset = self.offset;
        let content = match self.rest().chars().next() {
            Some('(' | '[' | '{') => self.group("", depth)?,
            Some('0'..='9' | '+' | '-' | '−' | '.') => self.number()?,
            _ if self.at_text() => Content::Text(self.text()?),
            Some(letter) if letter.is_alphabetic() => {
                let word = self.word();
                self.skip_blanks()?;
                match word {
                    _ if self.rest().starts_with('(') => self.group(word, depth)?,
                    "inf" => Content::Number(f64::INFINITY, word),
                    "NaN" => Content::Number(f64::NAN, word),
                    _ => Content::Word(word),
                }
            }
            _ => return Err(self.expected("a value")),
        };
        Ok(Node { offset, content })
    }

    fn number(&mut self) -> Result<Content<'a>> {
        let start = self.offset;
        let written =
            self.take_while(|letter| letter.is_alphanumeric() || "+-−._".contains(letter));
        let plain = written.replace('_', "").replace('−', "-");
        match whole_number(written).map(|whole| whole as f64).or_else(|| plain.parse().ok()) {
            Some(number) => Ok(Content::Number(number, written)),
            None => Err(self.error_at(start, format!("{} is not a number", quoted(written)))),
        }
    }

    fn at_text(&self) -> bool {
        ["\"", "r\"", "r#"].iter().any(|opening| self.rest().starts_with(opening))
    }

    fn text(&mut self) -> Result<String> {
        let start = self.offset;
        let unclosed =
            |parser: &Self| parser.error_at(start, "this text has no closing quote on its line");
        if self.eat("r") {
            let closing = format!("\"{}", self.take_while(|letter| letter == '#'));
            let raw = self.rest().strip_prefix('"').and_then(|rest| rest.split_once(&closing));
            let (text, _) = raw.ok_or_else(|| unclosed(self))?;
            self.offset += 1 + text.len() + closing.len();
            return Ok(text.to_owned());
        }
        self.eat("\"");
        let mut text = String::new();
        loop {
            text += self.take_while(|letter| !matches!(letter, '"' | '\\' | '\n'));
            if self.eat("\"") {
                return Ok(text);
            } else if !self.eat("\\") {
                return Err(unclosed(self));
            }
            let cause = r"unknown escape in text: write a backslash as \\, or use / in paths";
            text.push(self.escape().ok_or_else(|| self.error_at(start, cause))?);
        }
    }

    fn escape(&mut self) -> Option<char> {
        if self.eat("u{") {
            let code = u32::from_str_radix(self.word(), 16).ok()?;
            return char::from_u32(code).filter(|_| self.eat("}"));
        }
        let escapes = [
            ("n", '\n'),
            ("r", '\r'),
            ("t", '\t'),
            ("0", '\0'),
            ("\\", '\\'),
            ("\"", '"'),
            ("'", '\''),
        ];
        escapes.into_iter().find(|(written, _)| self.eat(written)).map(|(_, letter)| letter)
    }

    /// Whatever stands in one pair of brackets.
    fn group(&mut self, name: &'a str, depth: usize) -> Result<Content<'a>> {
        let start = self.offset;
        if depth == MAX_NESTING {
            let cause = format!("brackets nest deeper than the limit of {MAX_NESTING}");
            return Err(self.source.error(ErrorKind::TooLarge, self.source.line_at(start), cause));
        }
        let opening = &self.rest()[..1];
        self.offset += 1;
        let has_keys = match opening {
            "(" => self.at_key()?,
            other => other == "{",
        };
        if has_keys {
            Ok(Content::Entries(name, self.separated(start, |parser| parser.entry(depth + 1))?))
        } else {
            Ok(Content::Items(name, self.separated(start, |parser| parser.value(depth + 1))?))
        }
    }

    fn at_key(&mut self) -> Result<bool> {
        self.skip_blanks()?;
        let start = self.offset;
        let is_word = !self.word().is_empty();
        self.skip_blanks()?;
        let is_key = is_word && self.rest().starts_with([':', '=']);
        self.offset = start;
        Ok(is_key)
    }

    fn entry(&mut self, depth: usize) -> Result<Entry<'a>> {
        let offset = self.offset;
        let key = if self.at_text() {
            self.text()?
        } else if self.rest().starts_with(|letter: char| letter.is_alphabetic() || letter == '_') {
            self.word().to_owned()
        } else {
            return Err(self.expected("a field's name"));
        };
        self.skip_blanks()?;
        if !self.eat(":") {
            return Err(self.expected(&format!("a colon after {}", quoted(&key))));
        }
        Ok(Entry { key, offset, value: self.value(depth)? })
    }

    /// Items parted by commas, up to the match of the bracket at `start`.
    fn separated<T>(
        &mut self,
        start: usize,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (opening, closing) = match self.source.text().as_bytes()[start] {
            b'(' => ("(", ")"),
            b'[' => ("[", "]"),
            _ => ("{", "}"),
        };
        let (mut items, mut may_continue) = (Vec::new(), true);
        loop {
            self.skip_blanks()?;
            if self.eat(closing) {
                return Ok(items);
            }
            if self.rest().is_empty() {
                return Err(self.error_at(start, format!("this {opening} is never closed")));
            }
            if !may_continue || self.rest().starts_with([')', ']', '}']) {
                let line = self.source.line_at(start);
                let comma = if may_continue { "" } else { "a comma, or " };
                return Err(self
                    .expected(&format!("{comma}{closing} to close the {opening} of line {line}")));
            }
            items.push(item(self)?);
            self.skip_blanks()?;
            may_continue = self.eat(",");
        }
    }
}

/// The exact value of an unsigned integer in any of RON's bases.
pub(super) fn whole_number(written: &str) -> Option<u64> {
    let digits = written.replace('_', "");
    let bases = [("0x", 16), ("0o", 8), ("0b", 2), ("", 10)];
    let (digits, base) =
        bases.iter().find_map(|&(prefix, base)| Some((digits.strip_prefix(prefix)?, base)))?;
    u64::from_str_radix(digits, base).ok()
}

/// The value of a `version` field that comes before any fault of syntax.
pub(super) fn leading_version(source: &Source) -> Option<Node<'_>> {
    let mut parser = Parser { source, offset: 0 };
    parser.skip_attributes().ok()?;
    parser.word();
    while parser.skip_blanks().is_ok() && (parser.eat("(") || parser.eat(",")) {
        parser.skip_blanks().ok()?;
        let entry = parser.entry(1).ok()?;
        if entry.key == "version" {
            return Some(entry.value);
        }
    }
    None
}
