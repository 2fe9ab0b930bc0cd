//! The files that a run writes.

use crate::arguments::{self, OutputPaths};
use crate::{failure::Failure, input, text};
use s2api::Universe;
use s2debug::{CsvWriter, DebugStream, Detail, OutputFile, Profiler, Recorder, Replay};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const INPUT: &str = "the input";

pub struct Outputs {
    page: Option<(OutputFile, Replay)>,
    recorder: Option<Recorder>,
    is_timed: bool,
    table: Option<(PathBuf, CsvWriter<OutputFile>)>,
    trace: Option<OutputFile>,
    snapshot: Option<OutputFile>,
}

impl Outputs {
    /// Finds any path that can't be written now, and not after a long run.
    pub fn open(paths: &OutputPaths, input: &Path) -> Result<Self, Failure> {
        let mut taken = Vec::from_iter(input.canonicalize().map(|path| (path, INPUT)));
        let mut open = |path: &Option<PathBuf>, option| {
            path.as_ref().map(|path| claim(path, option, &mut taken)).transpose()
        };
        let html = open(&paths.html, "--html")?;
        let csv = open(&paths.csv, "--csv")?;
        let trace = open(&paths.trace, "--trace")?;
        // Held until the recorder has opened it too, or a named pipe's reader would see an end.
        let _claimed = open(&paths.record, "--record")?;
        // A run may go on from a snapshot, and replace it.
        taken.retain(|&(_, owner)| owner != INPUT || !input::is_snapshot(input));
        let snapshot = paths.save.as_ref().map(|path| claim(path, "--save", &mut taken));
        let snapshot = snapshot.transpose()?;

        let title = input.file_name().unwrap_or_default().to_string_lossy();
        let table = paths.csv.clone().zip(csv).map(|(path, file)| match CsvWriter::new(file) {
            Ok(writer) => Ok((path, writer)),
            Err(cause) => Err(write_failure(&path, &cause)),
        });
        let (table, details) = (table.transpose()?, details(&paths.details));
        // This one takes its file's place at once, so it comes when nothing else can be refused.
        let recorder = paths.record.as_ref().map(|path| Recorder::create_titled(path, &title));
        let mut recorder = recorder.transpose().map_err(Failure::refused)?;
        let mut page = html.map(|file| (file, Replay::new(title)));
        recorder.iter_mut().for_each(|recorder| recorder.set_details(&details));
        page.iter_mut().for_each(|(_, replay)| replay.set_details(&details));
        let is_timed = details.contains(&Detail::Timings) && (page.is_some() || recorder.is_some());
        Ok(Self { page, recorder, is_timed, table, trace, snapshot })
    }

    /// A stream that takes the times of blocks to the outputs that want them, if any do.
    pub fn timings(&self) -> Option<DebugStream> {
        let stream = DebugStream::new();
        self.recorder.iter().for_each(|recorder| stream.add_sink(recorder.sink()));
        self.page.iter().for_each(|(_, replay)| stream.add_sink(replay.sink()));
        self.is_timed.then_some(stream)
    }

    pub fn record(&mut self, universe: &Universe) -> Result<(), Failure> {
        if let Some((path, writer)) = &mut self.table
            && let Err(cause) = writer.record(universe)
        {
            let failure = write_failure(path, &cause);
            self.table = None;
            if cause.kind() != io::ErrorKind::BrokenPipe {
                return Err(failure);
            }
        }
        if let Some(Err(error)) = self.recorder.as_mut().map(|recorder| recorder.record(universe)) {
            self.recorder = None;
            forgive_closed_pipe(Err(error))?;
        }
        let Some((_, replay)) = &mut self.page else { return Ok(()) };
        replay.record(universe).map_err(|error| Failure::failed(format!("{error}, with --every")))
    }

    /// Ends the recording and the page with the step that failed, which marks its fault there. If
    /// that fails too, the fault is what must be reported.
    pub fn record_fault(&mut self, universe: &Universe) {
        self.recorder.take_if(|recorder| recorder.record(universe).is_err());
        let _ = self.page.as_mut().map(|(_, replay)| replay.record(universe));
    }

    /// Writes every file that it can, even if one fails. Only a run that reached its `end` is saved.
    pub fn commit(self, profiler: &Profiler, end: Option<&Universe>) -> Result<(), Failure> {
        if self.trace.is_some() && profiler.runs_dropped() > 0 {
            let dropped = profiler.runs_dropped();
            text::notify("warning", format!("the trace leaves out the first {dropped} block runs"));
        }
        let results = [
            self.recorder.map(|recorder| recorder.finish().map(drop)),
            self.page.map(|(file, replay)| file.commit_with(|file| replay.write_html(file))),
            self.table.map(|(_, writer)| writer.into_inner().commit()),
            self.trace.map(|file| file.commit_with(|file| profiler.write_trace(file))),
            self.snapshot.zip(end).map(|(file, universe)| {
                let bytes = universe.save().and_then(|snapshot| snapshot.to_bytes());
                file.commit_with(|file| file.write_all(&bytes.map_err(io::Error::other)?))
            }),
        ];
        results.into_iter().flatten().try_for_each(forgive_closed_pipe)
    }
}

pub fn forgive_closed_pipe(result: s2debug::Result<()>) -> Result<(), Failure> {
    match result {
        Err(s2debug::Error::Write { cause, .. }) if cause.kind() == io::ErrorKind::BrokenPipe => {
            Ok(())
        }
        result => result.map_err(Failure::failed),
    }
}

fn details(listed: &[arguments::Detail]) -> Vec<Detail> {
    let named = |detail: &arguments::Detail| match detail {
        arguments::Detail::None => &[][..],
        arguments::Detail::Velocities => &[Detail::Velocities],
        arguments::Detail::States => &[Detail::States],
        arguments::Detail::Joints => &[Detail::Joints],
        arguments::Detail::Contacts => &[Detail::Contacts],
        arguments::Detail::Energy => &[Detail::Energy],
        arguments::Detail::Timings => &[Detail::Timings],
        arguments::Detail::All => Detail::ALL,
    };
    if listed.is_empty() {
        Detail::ALL.into()
    } else {
        listed.iter().flat_map(named).copied().collect()
    }
}

/// Opens an output, unless it would replace the input or another output.
pub fn claim<'a>(
    path: &Path,
    option: &'a str,
    taken: &mut Vec<(PathBuf, &'a str)>,
) -> Result<OutputFile, Failure> {
    let file = OutputFile::create(path).map_err(Failure::refused)?;
    if let Some(target) = file.target() {
        if let Some((_, owner)) = taken.iter().find(|(other, _)| other == target) {
            let path = path.display();
            return Err(Failure::refused(format!("{option} and {owner} are both {path}")));
        }
        taken.push((target.to_owned(), option));
    }
    Ok(file)
}

fn write_failure(path: &Path, cause: &io::Error) -> Failure {
    Failure::failed(format!("cannot write {}: {cause}", path.display()))
}
