//! The Python packages that hold what a peer needs. No Python code of theirs is run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use bench_runner::Result;

/// One version of one package.
pub struct Wheel {
    name: &'static str,
    version: &'static str,
    /// The folder in it whose programs a build needs.
    programs: Option<&'static str>,
}

pub const CMAKE: Wheel =
    Wheel { name: "cmake", version: "4.5.1", programs: Some("cmake/data/bin") };

/// The part of the package `mujoco` that has the library.
pub const MUJOCO: Wheel = Wheel { name: "mujoco-core", version: "4.2.0", programs: None };

impl Wheel {
    /// Installs it unless it is there, and lets `build` find its programs.
    pub fn provide(&self, build: &mut Command) -> Result<()> {
        let folder = PathBuf::from(format!("target/wheels/{}-{}", self.name, self.version));
        if !folder.exists() {
            self.install(&folder)?;
        }
        if let Some(programs) = self.programs {
            let (ours, usual) = (folder.canonicalize()?, env::var_os("PATH").unwrap_or_default());
            let folders = [ours.join(programs)].into_iter().chain(env::split_paths(&usual));
            build.env("PATH", env::join_paths(folders)?);
        }
        Ok(())
    }

    /// The folder gets its name last, so that an install that is cut short is not taken for whole.
    fn install(&self, folder: &Path) -> Result<()> {
        let package = format!("{}=={}", self.name, self.version);
        let unfinished = folder.with_added_extension("unfinished");
        eprintln!("installing {package} into bench/{}", folder.display());
        let status = Command::new("python3")
            .args(["-m", "pip", "install", "--quiet", "--upgrade", "--no-deps", "--no-compile"])
            .args(["--only-binary", ":all:", &package, "--target"])
            .arg(&unfinished)
            .stdout(io::stderr())
            .status()
            .map_err(|error| format!("can't start python3 to install {package}: {error}"))?;
        if !status.success() {
            return Err(format!("pip could not install {package}").into());
        }
        Ok(fs::rename(unfinished, folder)?)
    }
}
