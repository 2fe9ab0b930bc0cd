//! Scene files and URDF.

mod driving;
mod joint_kinds;
mod meshes;
mod real_robots;
mod relations;
mod robot_errors;
mod robots;
mod ropes;
mod scene_errors;
mod scenes;
mod settings;
mod text;

use s2api::{Error, ErrorKind, Universe, scene::Scene, urdf::Urdf};
use std::path::{Path, PathBuf};

const ARM: &str = include_str!("../../samples/arm.urdf");
const VERSION_1: &str = include_str!("../../samples/version-1.ron");

/// An inertial of 1 kg.
const INERTIAL: &str =
    r#"<inertial><mass value="1"/><inertia ixx="0.1" iyy="0.1" izz="0.1"/></inertial>"#;

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Writes a file under the build's folder for tests' files.
fn write(path: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, content).unwrap();
    path
}

/// The same text in each encoding and with each kind of line end.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let mut forms =
        vec![text.replace('\n', "\r\n").into_bytes(), text.replace('\n', "\r").into_bytes()];
    for text in [text.to_owned(), format!("\u{feff}{text}")] {
        forms.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        forms.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        forms.push(text.into_bytes());
    }
    forms
}

/// Builds a text as if it lay among the samples.
pub fn scene(text: &str) -> s2api::Result<Universe> {
    Scene::parse(text, in_crate("tests/samples/test.ron"))?.build()
}

fn robot(content: &str) -> s2api::Result<Urdf> {
    Urdf::parse(&format!("<robot name=\"test\">{content}</robot>"), "test.urdf")
}

fn joint(name: &str, kind: &str, parent: &str, child: &str, content: &str) -> String {
    format!(
        r#"<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{content}</joint>"#
    )
}

fn part<'a>(universe: &'a Universe, object: &str, name: &str) -> s2api::PartRef<'a> {
    universe.get(universe.part(universe.object(object).unwrap(), name).unwrap()).unwrap()
}

fn warnings(urdf: &Urdf) -> String {
    urdf.warnings().iter().map(|warning| format!("{warning}\n")).collect()
}

/// The error is of this kind, is placed on this line, and holds these words.
#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, kind: ErrorKind, line: usize, words: &str) {
    let error = result.err().unwrap_or_else(|| panic!("accepted, in place of: {words}"));
    let message = error.to_string();
    let is_placed = ["ron", "urdf"].iter().any(|end| message.contains(&format!(".{end}:{line}: ")));
    assert!(
        error.kind() == kind && is_placed && message.contains(words),
        "wanted {kind:?}, line {line}, {words:?}: {error:?}"
    );
}
