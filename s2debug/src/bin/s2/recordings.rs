//! `s2 view` and `s2 diff`.

use crate::arguments::{Diff, View};
use crate::text::{self, counted, rounded};
use crate::{failure::Failure, outputs};
use s2debug::{Difference, Error, Recording, Replay};
use serde_json::json;
use std::path::Path;
use std::process::ExitCode;

/// So that a time that is typed as it was printed still takes in its frame, in seconds.
const MARGIN: f64 = 1e-6;

pub fn view(arguments: &View) -> Result<(), Failure> {
    let path = &arguments.recording;
    let mut recording = Recording::open(path).map_err(Failure::refused)?;
    let mut taken = Vec::from_iter(path.canonicalize().map(|path| (path, "the recording")));
    let file = outputs::claim(&arguments.html, "--html", &mut taken)?;

    let mut replay = Replay::new(recording.title());
    if let Some(megabytes) = arguments.detail_mb {
        replay.set_detail_bytes((megabytes * 1e6) as usize);
    }
    let times = arguments.from.unwrap_or(0.0) - MARGIN..=arguments.to.unwrap_or(f64::MAX) + MARGIN;
    let mut last_time = 0.0;
    loop {
        let frame = match recording.next_frame() {
            Ok(Some(frame)) => frame,
            Ok(None) => break,
            Err(error @ Error::Damaged { frames: 1.., .. })
                if *times.end() > last_time + 2.0 * MARGIN =>
            {
                let sound = format!("--to {last_time:.6} makes a page of those");
                return Err(Failure::refused(format!("{error}; {sound}")));
            }
            Err(error @ Error::Damaged { frames: 1.., .. }) => {
                text::notify("warning", error);
                break;
            }
            Err(error) => return Err(Failure::refused(error)),
        };
        last_time = frame.time();
        let is_chosen = arguments.universe.as_ref().is_none_or(|name| name == frame.universe());
        if is_chosen && times.contains(&frame.time()) {
            let hint = |error| Failure::refused(format!("{error}, or choose with --from and --to"));
            replay.add(frame).map_err(hint)?;
        }
    }
    if replay.frames() == 0 {
        let path = path.display();
        return Err(Failure::refused(match recording.frames_read() {
            0 if recording.is_cut_short() => format!("{path} is cut short before its first frame"),
            0 => format!("{path} has no frames"),
            _ => format!(
                "--from, --to and --universe leave no frame of {path}, which ends at {} s",
                rounded(last_time)
            ),
        }));
    }
    if let Some(notice) = warn_if_cut(&recording, path) {
        replay.set_notice(format!("The recording {notice}."));
    }
    outputs::forgive_closed_pipe(file.commit_with(|file| replay.write_html(file)))
}

pub fn diff(arguments: &Diff) -> Result<ExitCode, Failure> {
    let mut first = Recording::open(&arguments.first).map_err(Failure::refused)?;
    let mut second = Recording::open(&arguments.second).map_err(Failure::refused)?;
    let tolerance = arguments.tolerance.unwrap_or(0.0);
    let difference = s2debug::diff(&mut first, &mut second, tolerance).map_err(Failure::refused)?;
    warn_if_cut(&first, &arguments.first);
    warn_if_cut(&second, &arguments.second);

    text::print(|out| match (&difference, arguments.json) {
        (None, false) => {
            writeln!(out, "No difference in {}", counted(first.frames_read(), "frame"))
        }
        (None, true) => {
            text::write_json(out, &json!({"same": true, "frames": first.frames_read()}))
        }
        (Some(difference), false) => writeln!(out, "First difference at {difference}"),
        (Some(Difference { universe, step, time, object, part, quantity, values, .. }), true) => {
            let difference = json!({
                "same": false, "universe": universe, "step": step, "time": time, "object": object,
                "part": part, "quantity": quantity, "values": values,
            });
            text::write_json(out, &difference)
        }
    })?;
    Ok(if difference.is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Gives what it said of the file.
fn warn_if_cut(recording: &Recording, path: &Path) -> Option<String> {
    recording.is_cut_short().then(|| {
        let frames = counted(recording.frames_read(), "whole frame");
        let notice = format!("is cut short after {frames}");
        text::notify("warning", format!("{} {notice}", path.display()));
        notice
    })
}
