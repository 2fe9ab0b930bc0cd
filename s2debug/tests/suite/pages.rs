//! Reads what a page holds.

use base64::prelude::{BASE64_STANDARD, Engine};
use s2debug::Replay;
use serde_json::Value;

pub fn html(replay: &Replay) -> String {
    let mut html = Vec::new();
    replay.write_html(&mut html).unwrap();
    String::from_utf8(html).unwrap()
}

/// The bytes of one piece of its data, if it has that.
pub fn piece(html: &str, id: &str) -> Option<Vec<u8>> {
    let (_, rest) = html.split_once(&format!(r#"<script id="{id}" type="text/plain">"#))?;
    let packed = BASE64_STANDARD.decode(rest.split_once('<')?.0).unwrap();
    miniz_oxide::inflate::decompress_to_vec_zlib(&packed).ok()
}

pub fn json_of(html: &str, id: &str) -> Value {
    serde_json::from_slice(&piece(html, id).unwrap()).unwrap()
}

/// The scene of its first Universe.
pub fn scene_of(html: &str) -> Value {
    json_of(html, "scene-0")
}
