//! Keeps what streams send to a recording, until its next frame.

use super::format::{self, Change, Mark, MarkKind};
use super::notes;
use crate::stream::BLOCKS;
use crate::{Entry, Sink, Value};
use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Between two frames. So a stream that nothing drains can't fill the memory.
const MOST_BYTES: usize = 64 << 20;
const MOST_BLOCKS: usize = 4096;

#[derive(Clone, Default)]
pub struct Inbox(Arc<Mutex<Waiting>>);

#[derive(Default)]
struct Waiting {
    notes: Vec<u8>,
    dropped: u64,
    block_seconds: BTreeMap<String, f64>,
}

impl Inbox {
    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_notes(&self) -> bool {
        !self.waiting().notes.is_empty()
    }

    pub fn drain(&self, with_times: bool, frame: &mut Vec<u8>) {
        let Waiting { notes, dropped, block_seconds } = &mut *self.waiting();
        frame.append(notes);
        if *dropped > 0 {
            let text = format!("{} entries of streams were left out, over 64 MiB", dropped);
            format::append(
                frame,
                &Change::Mark(Mark { kind: MarkKind::Fault, object: None, text }),
            );
            *dropped = 0;
        }
        for (name, seconds) in std::mem::take(block_seconds).into_iter().filter(|_| with_times) {
            format::append(frame, &Change::BlockTime(name, seconds));
        }
    }
}

impl Sink for Inbox {
    fn write(&mut self, entry: &Entry) -> io::Result<()> {
        let waiting = &mut *self.waiting();
        let path = entry.channel.strip_prefix(BLOCKS).and_then(|it| it.strip_prefix('/'));
        if let (Some(path), &Value::Number(seconds)) = (path, &entry.value) {
            if let Some(sum) = waiting.block_seconds.get_mut(path) {
                *sum += seconds;
            } else if waiting.block_seconds.len() < MOST_BLOCKS {
                waiting.block_seconds.insert(path.to_owned(), seconds);
            }
            return Ok(());
        }
        let before = waiting.notes.len();
        format::append(&mut waiting.notes, &Change::Note(notes::note(entry)));
        if waiting.notes.len() > MOST_BYTES {
            waiting.notes.truncate(before);
            waiting.dropped += 1;
        }
        Ok(())
    }

    fn takes_drawings(&self) -> bool {
        true
    }
}
