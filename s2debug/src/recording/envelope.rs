//! How a recording lies in a file: a signature, the version, and chunks.
//!
//! A chunk is its length, the CRC-32 of its contents, the CRC-32 of those eight bytes, and the
//! contents; numbers are four bytes, least first. So damage to a length can't pass for a cut. The
//! first chunk is the preface, the last is empty, and each between is a frame.

use super::format::VERSION;
use std::io::{self, Read, Write};

/// As in PNG, the odd bytes show a transfer as text.
pub const SIGNATURE: [u8; 8] = *b"\x89S2RC\r\n\x1a";
pub const MOST_CHUNK_BYTES: usize = 1 << 30;
/// A chunk is built after so many spare bytes, so that it takes one write.
pub const CHUNK_HEAD: usize = 12;

pub fn write_start(out: &mut impl Write) -> io::Result<()> {
    out.write_all(&[&SIGNATURE[..], &VERSION.to_le_bytes()].concat())
}

/// Fills in the first [`CHUNK_HEAD`] bytes of `chunk`, and hands it all to the system.
pub fn write_chunk(out: &mut impl Write, chunk: &mut [u8]) -> io::Result<()> {
    let (head, contents) = chunk.split_at_mut(CHUNK_HEAD);
    head[..4].copy_from_slice(&(contents.len() as u32).to_le_bytes());
    head[4..8].copy_from_slice(&crc32fast::hash(contents).to_le_bytes());
    let check = crc32fast::hash(&head[..8]);
    head[8..].copy_from_slice(&check.to_le_bytes());
    out.write_all(chunk)?;
    out.flush()
}

pub enum Start {
    Version(u32),
    /// With what it seems to be.
    Foreign(&'static str),
}

pub fn read_start(input: &mut impl Read) -> io::Result<Start> {
    let mut start = Vec::new();
    input.take(12).read_to_end(&mut start)?;
    let holds = |letters: &[u8]| start.windows(letters.len()).any(|it| it == letters);
    Ok(match start.strip_prefix(&SIGNATURE).map(<[u8; 4]>::try_from) {
        Some(Ok(version)) => Start::Version(u32::from_le_bytes(version)),
        _ => Start::Foreign(if start.is_empty() {
            "it is empty"
        } else if start.starts_with(&SIGNATURE) || SIGNATURE.starts_with(&start) {
            "it ends within its signature"
        } else if holds(&SIGNATURE[1..5]) || holds(b"S\x002\0R\0") {
            "it has been copied or saved as text"
        } else if start.starts_with(&s2api::Snapshot::MAGIC[..5]) {
            "it is a snapshot"
        } else if start.starts_with(b"<!doctype") {
            "it is a page"
        } else if start.starts_with(b"\x1f\x8b") || start.starts_with(b"PK") {
            "it is compressed; unpack it first"
        } else {
            "it doesn't start as one"
        }),
    })
}

pub enum Chunk {
    Whole,
    /// The file ends before the chunk does.
    Cut,
    Damaged(&'static str),
}

/// Takes no more memory than the file has bytes, whatever length the chunk claims.
pub fn read_chunk(input: &mut impl Read, contents: &mut Vec<u8>) -> io::Result<Chunk> {
    contents.clear();
    input.take(CHUNK_HEAD as u64).read_to_end(contents)?;
    let &[length, sum, check] = contents.as_chunks::<4>().0 else { return Ok(Chunk::Cut) };
    let [length, sum, check] = [length, sum, check].map(u32::from_le_bytes);
    if crc32fast::hash(&contents[..8]) != check {
        return unsound(input, contents, "the length of a frame fails its checksum");
    }
    if length as usize > MOST_CHUNK_BYTES {
        return Ok(Chunk::Damaged("a frame is over 1 GiB"));
    }
    contents.clear();
    if input.take(length.into()).read_to_end(contents)? < length as usize {
        Ok(Chunk::Cut)
    } else if crc32fast::hash(contents) != sum {
        unsound(input, contents, "a frame fails its checksum")
    } else {
        Ok(Chunk::Whole)
    }
}

/// After a loss of power a file can have its full length, with zeros for what was never written.
fn unsound(input: &mut impl Read, last: &mut Vec<u8>, cause: &'static str) -> io::Result<Chunk> {
    if last.last() != Some(&0) {
        return Ok(Chunk::Damaged(cause));
    }
    loop {
        last.clear();
        if input.take(1 << 16).read_to_end(last)? == 0 {
            return Ok(Chunk::Cut);
        } else if last.iter().any(|&byte| byte != 0) {
            return Ok(Chunk::Damaged(cause));
        }
    }
}
