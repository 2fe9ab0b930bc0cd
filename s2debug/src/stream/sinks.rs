//! Where entries go.

use super::{Entry, Value};
use crate::text::printable;
use std::io::{self, Write};

/// Takes the entries of a [`DebugStream`](super::DebugStream), one at a time. It must not use that
/// stream, or step a Universe whose blocks the stream times.
///
/// A closure that takes an `&Entry` is one.
pub trait Sink: Send + 'static {
    /// After an error, the stream drops the sink.
    fn write(&mut self, entry: &Entry) -> io::Result<()>;

    /// Passes on whatever it holds back.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// Whether values should be drawn for it. By default they aren't.
    fn takes_drawings(&self) -> bool {
        false
    }
}

impl<F: FnMut(&Entry) + Send + 'static> Sink for F {
    fn write(&mut self, entry: &Entry) -> io::Result<()> {
        self(entry);
        Ok(())
    }
}

/// Writes a line for each entry: its time, channel and value.
#[derive(Debug)]
pub struct TextSink<W>(W);

impl<W: Write + Send + 'static> TextSink<W> {
    /// Each line is one write to `out`.
    pub fn new(out: W) -> Self {
        Self(out)
    }
}

impl<W: Write + Send + 'static> Sink for TextSink<W> {
    fn write(&mut self, Entry { time, channel, value, .. }: &Entry) -> io::Result<()> {
        self.0.write_all(format!("{time:.6} {} {value}\n", printable(channel)).as_bytes())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Writes a line of JSON for each entry, with `time`, `channel`, `type` and `value`.
///
/// A vector is `[x, y, z]`, a rotation `[x, y, z, w]`, a pose has a `position` and a `rotation`, and
/// a matrix is a list of rows. A record is an object with its kind as `$type`. Numbers read back to
/// the same bits; those that JSON lacks are `"NaN"`, `"inf"` and `"-inf"`.
#[derive(Debug)]
pub struct JsonLinesSink<W>(W);

impl<W: Write + Send + 'static> JsonLinesSink<W> {
    /// Each line is one write to `out`.
    pub fn new(out: W) -> Self {
        Self(out)
    }
}

impl<W: Write + Send + 'static> Sink for JsonLinesSink<W> {
    fn write(&mut self, Entry { time, channel, value, .. }: &Entry) -> io::Result<()> {
        let (time, channel, kind) = (number(time), quoted(channel), quoted(type_name(value)));
        let value = json(value);
        let line =
            format!(r#"{{"time":{time},"channel":{channel},"type":{kind},"value":{value}}}"#);
        self.0.write_all((line + "\n").as_bytes())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn type_name(value: &Value) -> &str {
    match value {
        Value::Nothing => "nothing",
        Value::Bool(_) => "bool",
        Value::Integer(_) => "integer",
        Value::Number(_) => "number",
        Value::Text(_) => "text",
        Value::Vector(_) => "vector",
        Value::Rotation(_) => "rotation",
        Value::Pose(_) => "pose",
        Value::Matrix(_) => "matrix",
        Value::List(_) => "list",
        Value::Record { kind, .. } => kind,
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn number(number: &f64) -> String {
    if number.is_finite() { format!("{number:?}") } else { format!("\"{number}\"") }
}

fn list<T>(items: &[T], write: impl Fn(&T) -> String) -> String {
    format!("[{}]", items.iter().map(write).collect::<Vec<_>>().join(","))
}

fn json(value: &Value) -> String {
    match value {
        Value::Nothing => "null".to_owned(),
        Value::Bool(_) | Value::Integer(_) => value.to_string(),
        Value::Number(it) => number(it),
        Value::Text(text) => quoted(text),
        Value::Vector(vector) => list(&vector.to_array(), number),
        Value::Rotation(rotation) => list(&rotation.to_array(), number),
        Value::Pose(pose) => format!(
            r#"{{"position":{},"rotation":{}}}"#,
            list(&pose.position.to_array(), number),
            list(&pose.rotation.to_array(), number)
        ),
        Value::Matrix(rows) => list(rows, |row| list(row, number)),
        Value::List(items) => list(items, json),
        Value::Record { kind, fields } => {
            let fields = fields.iter().map(|(name, it)| format!(",{}:{}", quoted(name), json(it)));
            format!(r#"{{"$type":{}{}}}"#, quoted(kind), fields.collect::<String>())
        }
    }
}
