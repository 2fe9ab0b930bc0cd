//! Users' names, in messages.

/// Spells out control characters, so that a name can't break a line or drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable
}

/// "Object `crate`", or "Object #3" for one without a name.
pub(crate) fn label(noun: &str, name: &str, slot: u32) -> String {
    if name.is_empty() { format!("{noun} #{slot}") } else { format!("{noun} `{name}`") }
}
