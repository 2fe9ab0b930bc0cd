//! The entries of a stream, to and from their form in a recording.

use super::format::{self, Note, Token};
use crate::stream::MOST_DEPTH;
use crate::{Drawing, Entry, Value};
use s2api::glam::{DQuat, DVec3};

pub fn note(Entry { time, channel, value, drawing }: &Entry) -> Note {
    let mut tokens = Vec::new();
    flatten(value, 0, &mut tokens);
    Note {
        channel: channel.clone(),
        time: *time,
        value: tokens,
        lines: drawing.lines().map(|(ends, colour)| (ends.map(Into::into), colour)).collect(),
        triangles: drawing.triangles().map(|(it, colour)| (it.map(Into::into), colour)).collect(),
    }
}

fn flatten(value: &Value, depth: usize, tokens: &mut Vec<Token>) {
    let token = match value {
        Value::List(_) | Value::Record { .. } if depth == MOST_DEPTH => Token::Nothing,
        Value::Nothing => Token::Nothing,
        Value::Bool(flag) => Token::Bool(*flag),
        Value::Integer(integer) => Token::Integer(*integer),
        Value::Number(number) => Token::Number(*number),
        Value::Text(text) => Token::Text(text.clone()),
        Value::Vector(vector) => Token::Vector(vector.to_array()),
        Value::Rotation(rotation) => Token::Rotation(rotation.to_array()),
        Value::Pose(pose) => Token::Pose(format::placement(*pose)),
        Value::Matrix(rows) => Token::Matrix(rows.clone()),
        Value::List(items) => {
            tokens.push(Token::List(items.len() as u64));
            return items.iter().for_each(|item| flatten(item, depth + 1, tokens));
        }
        Value::Record { kind, fields } => {
            let names = fields.iter().map(|(name, _)| name.clone()).collect();
            tokens.push(Token::Record(kind.clone(), names));
            return fields.iter().for_each(|(_, item)| flatten(item, depth + 1, tokens));
        }
    };
    tokens.push(token);
}

/// `None` unless the tokens are one value, nested no deeper than a stream allows.
pub fn entry(Note { channel, time, value, lines, triangles }: Note) -> Option<Entry> {
    let mut tokens = value.into_iter();
    let value = nest(&mut tokens, 0).filter(|_| tokens.len() == 0)?;
    let drawing = Drawing {
        lines: lines.into_iter().map(|(ends, colour)| (ends.map(DVec3::from), colour)).collect(),
        triangles: triangles
            .into_iter()
            .map(|(it, colour)| (it.map(DVec3::from), colour))
            .collect(),
    };
    Some(Entry { time, channel, value, drawing })
}

fn nest(tokens: &mut impl Iterator<Item = Token>, depth: usize) -> Option<Value> {
    Some(match tokens.next()? {
        Token::List(_) | Token::Record(..) if depth == MOST_DEPTH => return None,
        Token::Nothing => Value::Nothing,
        Token::Bool(flag) => Value::Bool(flag),
        Token::Integer(integer) => Value::Integer(integer),
        Token::Number(number) => Value::Number(number),
        Token::Text(text) => Value::Text(text),
        Token::Vector(vector) => Value::Vector(vector.into()),
        Token::Rotation(rotation) => Value::Rotation(DQuat::from_array(rotation)),
        Token::Pose(pose) => Value::Pose(format::pose(pose)),
        Token::Matrix(rows) => Value::Matrix(rows),
        Token::List(count) => {
            Value::List((0..count).map(|_| nest(tokens, depth + 1)).collect::<Option<_>>()?)
        }
        Token::Record(kind, names) => {
            let fields = names.into_iter().map(|name| Some((name, nest(tokens, depth + 1)?)));
            Value::Record { kind, fields: fields.collect::<Option<_>>()? }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_that_are_no_value_are_refused() {
        let nested = |depth| [vec![Token::List(1); depth], vec![Token::Bool(true)]].concat();
        for (value, is_sound) in [
            (nested(MOST_DEPTH), true),
            (nested(MOST_DEPTH + 1), false),
            (nested(200_000), false),
            (vec![Token::List(u64::MAX)], false),
            (vec![Token::Nothing; 2], false),
            (vec![], false),
        ] {
            let (channel, lines, triangles) = Default::default();
            let note = Note { channel, time: 0.0, value, lines, triangles };
            assert_eq!(entry(note).is_some(), is_sound);
        }
    }
}
