//! Pieces of messages.

pub(crate) const DECIMAL_COMMA: &str = "write decimals with a point, not a comma";

/// Longer text is cut short in messages, and gets no suggestion.
const LONGEST: usize = 80;

/// Keeps a refusal quick where a repeat has made a million names.
const MAX_CANDIDATES: usize = 20_000;

/// A user's text in quotes, with control characters made visible.
pub(crate) fn quoted(text: &str) -> String {
    let mut shown = String::from('`');
    for letter in text.chars().take(LONGEST) {
        if letter.is_control() { shown.extend(letter.escape_default()) } else { shown.push(letter) }
    }
    shown + if text.chars().nth(LONGEST).is_some() { "…`" } else { "`" }
}

/// The first few of `names` in quotes, and how many more there are.
pub(crate) fn some_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(5).map(quoted).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// The one of `known` that `written` is most likely a slip for, if any is close.
pub(crate) fn nearest<'a>(
    written: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let letters = |text: &str| -> Vec<char> {
        text.chars().take(LONGEST + 1).flat_map(char::to_lowercase).collect()
    };
    let written = letters(written);
    let allowed = (written.len() / 3).clamp(1, 3);
    known
        .into_iter()
        .take(MAX_CANDIDATES)
        .map(|name| (letters(name), name))
        .filter(|(other, _)| {
            other.len() <= LONGEST && other.len().abs_diff(written.len()) <= allowed
        })
        .map(|(other, name)| (edit_distance(&written, &other), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// The end of a message that offers the nearest of `known`, or nothing.
pub(crate) fn suggestion<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(written, known)
        .map(|name| format!("; did you mean {}?", quoted(name)))
        .unwrap_or_default()
}

/// The fewest insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
fn edit_distance(a: &[char], b: &[char]) -> usize {
    let mut table = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            table[i][j] = if i == 0 || j == 0 {
                i + j
            } else {
                let change = table[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
                let swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
                let swap = if swapped { table[i - 2][j - 2] + 1 } else { usize::MAX };
                change.min(swap).min(table[i - 1][j] + 1).min(table[i][j - 1] + 1)
            };
        }
    }
    table[a.len()][b.len()]
}
