//! Makes the frames of a recording, of any number of Universes.

use super::capture::Capture;
use super::envelope::CHUNK_HEAD;
use super::format::{self, Head, MOST_UNIVERSES};
use super::{Detail, inbox::Inbox};
use crate::{DebugStream, Error, Result};
use s2api::Universe;
use std::collections::BTreeMap;

pub(crate) struct Encoder {
    pub stream: DebugStream,
    pub inbox: Inbox,
    captures: BTreeMap<String, Capture>,
    details: u32,
    last: Head,
    /// The latest frame, after room for the head of its chunk.
    chunk: Vec<u8>,
}

impl Encoder {
    pub fn new() -> Self {
        let (stream, inbox) = (DebugStream::new(), Inbox::default());
        stream.add_sink(inbox.clone());
        let (captures, last, chunk) = Default::default();
        let mut encoder = Self { stream, inbox, captures, details: 0, last, chunk };
        encoder.set_details(Detail::ALL);
        encoder
    }

    pub fn set_details(&mut self, details: &[Detail]) {
        self.details = details.iter().fold(0, |bits, detail| bits | detail.bit());
    }

    pub fn encode(&mut self, name: &str, universe: &Universe) -> Result<()> {
        if !self.captures.contains_key(name) && self.captures.len() == MOST_UNIVERSES {
            return Err(Error::TooLarge { what: "Universes", most: MOST_UNIVERSES });
        }
        let (step, time) = (universe.steps(), universe.time());
        self.last = Head { universe: name.to_owned(), step, time, details: self.details };
        self.begin();
        let capture = self.captures.entry(name.to_owned()).or_default();
        capture.capture(universe, self.details, &mut self.chunk);
        self.stream.set_time(time);
        Ok(())
    }

    /// Makes a frame like the last, for entries that came after that, if there are any.
    pub fn encode_leftovers(&mut self) -> bool {
        self.inbox.has_notes().then(|| self.begin()).is_some()
    }

    pub fn frame(&self) -> &[u8] {
        &self.chunk[CHUNK_HEAD..]
    }

    pub(super) fn chunk(&mut self) -> &mut [u8] {
        &mut self.chunk
    }

    fn begin(&mut self) {
        self.chunk.resize(CHUNK_HEAD, 0);
        format::append(&mut self.chunk, &self.last);
        self.inbox.drain(Detail::Timings.is_in(self.details), &mut self.chunk);
    }
}
