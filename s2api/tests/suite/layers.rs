//! The crates form strict layers, and the API hides the one below it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// Each folder of the workspace, with those that it may depend on.
const LAYERS: [(&str, &[&str]); 9] = [
    ("s2derive", &[]),
    ("s2math", &[]),
    ("s2utils", &["s2derive", "s2math"]),
    ("cold", &["s2math", "s2utils"]),
    ("s2core", &["s2math", "s2utils", "cold"]),
    ("s2api", &["s2math", "s2utils", "cold", "s2core"]),
    ("s2debug", &["s2api"]),
    ("examples", &["s2api", "s2debug"]),
    ("docs", &["s2math", "s2utils", "cold", "s2core", "s2api", "s2debug", "examples"]),
];

fn cargo(arguments: &str) -> String {
    let mut command = Command::new(env!("CARGO"));
    let output = command.args(arguments.split(' ')).output().expect("cargo starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("cargo writes UTF-8")
}

fn folder_name(folder: &Path) -> &str {
    folder.file_name().and_then(|name| name.to_str()).expect("the folder has a name")
}

#[test]
fn each_crate_depends_only_on_the_layers_below_it() {
    let metadata = cargo("metadata --format-version 1 --no-deps --offline");
    let metadata: Value = serde_json::from_str(&metadata).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    assert_eq!(packages.len(), LAYERS.len(), "each crate needs its place among the layers");
    for package in packages {
        let manifest = Path::new(package["manifest_path"].as_str().unwrap());
        let name = folder_name(manifest.parent().unwrap());
        let (_, allowed) = LAYERS.iter().find(|layer| layer.0 == name).expect(name);
        let dependencies = package["dependencies"].as_array().unwrap();
        for path in dependencies.iter().filter_map(|dependency| dependency["path"].as_str()) {
            // A crate names itself to switch its features on for its own tests.
            let used = folder_name(Path::new(path));
            assert!(used == name || allowed.contains(&used), "{name} depends on {used}");
        }
    }
}

#[test]
fn there_is_one_version_of_glam() {
    let tree = cargo("tree --package s2api --all-features --edges normal --prefix none --offline");
    let lines = tree.lines().filter_map(|line| line.strip_prefix("glam "));
    let versions: BTreeSet<_> = lines.filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(versions.len(), 1, "{versions:?}");
}

fn source_files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { source_files(&path) } else { vec![path] }).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|it| !it.is_empty())
}

/// The `pub` declarations of a formatted source file that name something of `s2core`.
fn leaks(source: &str) -> Vec<&str> {
    let imports = source.split("use s2core::").skip(1).flat_map(|rest| rest.split(';').next());
    let items = imports.flat_map(|import| import.split(','));
    // The last word of an item is the name that it brings in: a type, a module or an alias.
    let names = items.filter_map(|item| words(item).filter(|&word| word != "self").last());
    let names: BTreeSet<_> = names.chain(["s2core"]).collect();
    let names_core = |declaration: &&str| {
        // An iterator's `Item` is no import.
        let declaration = declaration.replace("<Item =", "<");
        // The first word of a path decides where it leads.
        let paths = declaration.split(|it: char| !it.is_alphanumeric() && !"_:".contains(it));
        paths.filter_map(|path| words(path).next()).any(|word| names.contains(word))
    };
    let starts = source.match_indices("pub ").map(|(start, _)| start);
    let at_line_start = |&start: &usize| source[..start].trim_end_matches(' ').ends_with('\n');
    let declaration = |start: usize| {
        let rest = &source[start..];
        let end = if words(rest).take(3).any(|word| word == "fn") {
            rest.find(" {\n")
        } else if rest.starts_with("pub const ") {
            rest.find('=')
        } else {
            rest.find(['\n', '('])
        };
        &rest[..end.unwrap_or(rest.len())]
    };
    starts.filter(at_line_start).map(declaration).filter(names_core).collect()
}

/// This reads the text, so it finds slips, and not what an alias in another file hides.
#[test]
fn no_public_declaration_of_the_api_names_the_core() {
    let planted =
        "use s2core::sim::{Body, Id as Key};\npub fn a() -> Key {\n}\npub fn b(id: Id) {\n}";
    assert_eq!(leaks(planted), ["pub fn a() -> Key"]);
    for path in source_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        let source = std::fs::read_to_string(&path).unwrap();
        assert_eq!(leaks(&source), [""; 0], "in {}", path.display());
    }
}
