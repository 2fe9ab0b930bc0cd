//! Joins the page's sources and a replay's data into one HTML file.
//!
//! Each piece of data is deflated, and lies in base64 in a script element, where no name of a
//! user's can be taken for markup. `page/src/data.js` unpacks them.

use super::Book;
use super::layer::Layer;
use super::run::LAYERS;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use std::borrow::Cow;
use std::io::{self, Write};

/// What details fill a page up to, unless told otherwise.
pub(super) const USUAL_BYTES: usize = 4_900_000;
/// If the poses leave less than this, the page will be large anyway.
const LEAST_ROOM: usize = 500_000;

macro_rules! modules {
    ($($name:literal),*) => {
        concat!($(include_str!(concat!("../../page/src/", $name, ".js")), "\n"),*)
    };
}

/// Each module follows those that it imports.
const MODULES: &str = modules!(
    "vector",
    "scene",
    "dom",
    "text",
    "bits",
    "motion",
    "skin",
    "layer",
    "details",
    "data",
    "meshes",
    "palette",
    "camera",
    "instances",
    "strokes",
    "overlays",
    "stage",
    "framing",
    "shaders",
    "gpu",
    "renderer",
    "gestures",
    "player",
    "series",
    "plots",
    "sheet",
    "inspector",
    "outline",
    "options",
    "channels",
    "events",
    "graph",
    "transport",
    "viewer",
    "main"
);
const DOCUMENT: &str = include_str!("../../page/index.html");
const STYLE: &str = include_str!("../../page/style.css");

pub(super) fn write(book: &Book, out: &mut impl Write) -> io::Result<()> {
    for line in DOCUMENT.lines() {
        match line {
            "<!-- style -->" => writeln!(out, "<style>\n{STYLE}</style>")?,
            "<!-- replay -->" => {
                let used = write_motion(book, out)? + MODULES.len() + STYLE.len() + DOCUMENT.len();
                let room = USUAL_BYTES.checked_sub(used).filter(|&room| room >= LEAST_ROOM);
                write_layers(book, book.detail_bytes.or(room).unwrap_or(used), out)?;
                write_script(out)?;
            }
            _ => writeln!(out, "{line}")?,
        }
    }
    Ok(())
}

fn element(id: &str, bytes: &[u8], effort: u8) -> String {
    let text = BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, effort));
    text_element(id, &text)
}

fn text_element(id: &str, text: &str) -> String {
    format!("<script id=\"{id}\" type=\"text/plain\">{text}</script>\n")
}

/// All that is never thinned. Gives its size.
fn write_motion(book: &Book, out: &mut impl Write) -> io::Result<usize> {
    let mut size = 0;
    let mut write = |id: &str, bytes: &[u8], effort| {
        let element = element(id, bytes, effort);
        size += element.len();
        out.write_all(element.as_bytes())
    };
    let names: Vec<_> = book.runs.iter().map(|run| &run.name).collect();
    let contents = json!({"title": book.title, "notice": book.notice, "universes": names});
    write("contents", &serde_json::to_vec(&contents)?, 6)?;
    for (index, run) in book.runs.iter().enumerate() {
        write(&format!("scene-{index}"), &serde_json::to_vec(&run.scene)?, 6)?;
        write(&format!("motion-{index}"), &run.parts.motion.bits.to_bytes(), 2)?;
        for (geometry, skin) in &run.parts.figures.skins {
            write(&format!("skin-{geometry}-{index}"), &skin.bits.to_bytes(), 2)?;
        }
    }
    Ok(size)
}

/// Thins the largest layer until they all fit. One that can't be thinned further is left out.
fn write_layers(book: &Book, room: usize, out: &mut impl Write) -> io::Result<()> {
    let pack = |id: &str, layer: &Layer| element(id, &layer.to_bytes(), 3);
    let mut layers = Vec::new();
    for (index, run) in book.runs.iter().enumerate() {
        for (name, layer) in LAYERS.iter().zip(&run.layers).filter(|(_, it)| it.numbers() > 0) {
            let id = format!("{name}-{index}");
            layers.push((pack(&id, layer), id, Cow::Borrowed(layer)));
        }
    }
    let mut size: usize = layers.iter().map(|it| it.0.len()).sum();
    while size > room {
        let whole = layers.iter_mut().filter(|it| it.2.numbers() > 0);
        let Some((element, id, layer)) = whole.max_by_key(|it| it.0.len()) else { break };
        size -= element.len();
        if layer.can_thin() {
            layer.to_mut().thin();
            *element = pack(id, layer);
            size += element.len();
        } else {
            // An empty element tells the page that there was no room.
            *element = text_element(id, "");
            *layer = Cow::default();
        }
    }
    layers.iter().try_for_each(|(element, ..)| out.write_all(element.as_bytes()))
}

/// The modules become one, so their imports are dropped.
fn write_script(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, r#"<script type="module">"#)?;
    let mut is_import = false;
    for line in MODULES.lines() {
        is_import |= line.starts_with("import ");
        if !is_import {
            writeln!(out, "{line}")?;
        }
        is_import &= !line.ends_with(';');
    }
    writeln!(out, "</script>")
}
