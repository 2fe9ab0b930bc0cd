//! Joins the page's sources and a replay's data into one HTML file.

use super::{bits::BitWriter, scene::Scene};
use std::io::{self, Write};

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
    "bits",
    "motion",
    "meshes",
    "palette",
    "camera",
    "framing",
    "instances",
    "stage",
    "shaders",
    "gpu",
    "renderer",
    "gestures",
    "player",
    "transport",
    "outline",
    "main"
);
const DOCUMENT: &str = include_str!("../../page/index.html");
const STYLE: &str = include_str!("../../page/style.css");

pub(super) fn write(scene: &Scene, motion: &BitWriter, out: &mut impl Write) -> io::Result<()> {
    for line in DOCUMENT.lines() {
        match line {
            "<!-- style -->" => writeln!(out, "<style>\n{STYLE}</style>")?,
            "<!-- replay -->" => {
                write_data(scene, motion, out)?;
                write_script(out)?;
            }
            _ => writeln!(out, "{line}")?,
        }
    }
    Ok(())
}

fn write_data(scene: &Scene, motion: &BitWriter, out: &mut impl Write) -> io::Result<()> {
    // Only a `<` can end a script element, and JSON has it only inside strings.
    let json = serde_json::to_string(scene)?.replace('<', "\\u003c");
    writeln!(out, r#"<script id="scene" type="application/json">{json}</script>"#)?;
    write!(out, r#"<script id="motion" type="text/plain">"#)?;
    motion.write_base64(out)?;
    writeln!(out, "</script>")
}

/// The modules become one, so their imports, each of one line, are dropped.
fn write_script(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, r#"<script type="module">"#)?;
    for line in MODULES.lines().filter(|line| !line.starts_with("import ")) {
        writeln!(out, "{line}")?;
    }
    writeln!(out, "</script>")
}
