//! From bytes to text.

use crate::{Error, ErrorKind, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub(super) struct Decoded {
    pub text: String,
    /// The first line that is not UTF-8, if the encoding had to be guessed.
    pub guessed_at: Option<usize>,
}

/// Goes by the byte order mark, else the zeros of UTF-16, else an XML declaration, else UTF-8.
/// Bytes that are none of these are taken as Windows-1252, since the culprit is nearly always an
/// accent or a degree sign in a comment.
pub(super) fn decode(bytes: &[u8], name: &str) -> Result<Decoded> {
    let refuse =
        |line, cause: String| Error::new(ErrorKind::Syntax, cause).within(super::place(name, line));
    let encoding = match (bytes, Encoding::for_bom(bytes)) {
        ([0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..], _) => {
            return Err(refuse(1, "the text is UTF-32: save it as UTF-8".into()));
        }
        (_, Some((marked, _))) => marked,
        ([1..=127, 0, ..], _) => UTF_16LE,
        ([0, 1..=127, ..], _) => UTF_16BE,
        _ => match declared_label(bytes) {
            // A declaration that is legible byte by byte is not in UTF-16, whatever it says.
            Some(label) => match Encoding::for_label_no_replacement(label.as_bytes()) {
                Some(declared) => declared.output_encoding(),
                None if bytes.is_ascii() => UTF_8,
                None => return Err(refuse(1, format!("unknown encoding {label:?}"))),
            },
            None => UTF_8,
        },
    };
    let (text, malformed) = encoding.decode_with_bom_removal(bytes);
    if !malformed {
        return Ok(Decoded { text: text.into_owned(), guessed_at: None });
    }
    let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
    let line = with_unix_line_ends(sound).matches('\n').count() + 1;
    if encoding == UTF_8 && Encoding::for_bom(bytes).is_none() {
        let (text, _) = WINDOWS_1252.decode_without_bom_handling(bytes);
        return Ok(Decoded { text: text.into_owned(), guessed_at: Some(line) });
    }
    Err(refuse(line, format!("the text is not valid {}", encoding.name())))
}

/// The `encoding` of an XML declaration near the top, perhaps after comments.
fn declared_label(bytes: &[u8]) -> Option<String> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 16)]);
    let mut rest = head.trim_start();
    while let Some(comment) = rest.strip_prefix("<!--") {
        rest = comment.split_once("-->")?.1.trim_start();
    }
    let declaration = rest.strip_prefix("<?xml")?.split_once("?>")?.0;
    Some(declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?.to_owned())
}

/// With no byte order mark, `\n` at the end of each line, and no mark at the end: DOS editors
/// write Ctrl-Z there, and C programs a zero.
pub(super) fn tidy(text: &str) -> String {
    with_unix_line_ends(text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']))
}

fn with_unix_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
