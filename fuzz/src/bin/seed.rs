//! Fills `seeds/TARGET/` from `samples/`. Each scene and robot also gives a snapshot and a recording.

use fuzz::envelopes::{open_recording, open_snapshot};
// The instrumented crates call into it.
use libfuzzer_sys as _;
use s2api::{Universe, scene::Scene, urdf::Urdf};
use s2debug::Recorder;
use std::fs;
use std::path::Path;

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn keep(target: &str, name: &str, bytes: &[u8]) -> Outcome {
    let folder = Path::new("seeds").join(target);
    fs::create_dir_all(&folder)?;
    Ok(fs::write(folder.join(name), bytes)?)
}

fn keep_run(name: &str, mut universe: Universe) -> Outcome {
    let mut recorder = Recorder::new(Vec::new(), name)?;
    for _ in 0..3 {
        universe.step()?;
        recorder.record(&universe)?;
    }
    keep("recording", name, &open_recording(&recorder.finish()?))?;
    keep("snapshot", name, open_snapshot(&universe.save()?.to_portable_bytes()?))
}

fn keep_all(folder: &Path) -> Outcome {
    for entry in folder.read_dir()? {
        let path = entry?.path();
        let name = &*path.file_name().unwrap_or_default().to_string_lossy();
        match name.rsplit('.').next().unwrap_or_default() {
            _ if path.is_dir() => keep_all(&path)?,
            "ron" => {
                keep("scene", name, &fs::read(&path)?)?;
                keep_run(name, Scene::load(&path)?.build()?)?;
            }
            "urdf" => {
                keep("urdf", name, &fs::read(&path)?)?;
                keep_run(name, Urdf::load(&path)?.hold(true).build()?)?;
            }
            "obj" | "stl" => keep("mesh", name, &fs::read(&path)?)?,
            "s2snap" => keep("snapshot", name, open_snapshot(&fs::read(&path)?))?,
            "s2rec" => keep("recording", name, &open_recording(&fs::read(&path)?))?,
            _ => {}
        }
    }
    Ok(())
}

fn main() -> Outcome {
    // Whole files, for the code that reads the envelopes.
    keep("snapshot", "whole", &Universe::new().save()?.to_portable_bytes()?)?;
    keep("recording", "whole", &Recorder::new(Vec::new(), "")?.finish()?)?;
    keep_all(Path::new("samples"))
}
