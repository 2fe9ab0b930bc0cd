//! The frame round a snapshot file's sections. Every version has the same, so that any release can
//! tell a later file from a damaged one.
//!
//! | Bytes | Hold, little-endian |
//! | --- | --- |
//! | 8 | [`MAGIC`] |
//! | 4 | The version of the portable section |
//! | 8 each | The lengths of the portable section, of the caches' tag, and of the caches |
//! | those | The three, in order |
//! | 8 | The CRC-64/XZ of all before it |

use crate::limits::MAX_SNAPSHOT_BYTES;
use crate::{Error, ErrorKind, Result};

/// A copy made as text loses the high bit or changes the line ending.
pub(super) const MAGIC: &[u8; 8] = b"\x89S2SN\r\n\x1a";
const VERSION: u32 = 1;
const HEADER: usize = MAGIC.len() + 4 + 3 * 8;
const CHECKSUM: usize = 8;

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Syntax, format_args!("the snapshot is damaged: {cause}"))
}

pub(super) fn check_size(bytes: u64) -> Result<()> {
    if bytes <= MAX_SNAPSHOT_BYTES {
        return Ok(());
    }
    let cause = format_args!("a snapshot file may have at most {MAX_SNAPSHOT_BYTES} bytes");
    Err(Error::new(ErrorKind::TooLarge, cause))
}

pub(super) fn seal(sections: [&[u8]; 3]) -> Result<Vec<u8>> {
    let size = HEADER + sections.iter().map(|it| it.len()).sum::<usize>() + CHECKSUM;
    check_size(size as u64)?;
    let mut bytes = Vec::with_capacity(size);
    bytes.extend(MAGIC.iter().chain(&VERSION.to_le_bytes()));
    bytes.extend(sections.iter().flat_map(|it| (it.len() as u64).to_le_bytes()));
    sections.iter().for_each(|section| bytes.extend_from_slice(section));
    bytes.extend(checksum(&bytes).to_le_bytes());
    Ok(bytes)
}

pub(super) fn open(bytes: &[u8]) -> Result<[&[u8]; 3]> {
    check_size(bytes.len() as u64)?;
    if !bytes.starts_with(MAGIC) {
        // As text, the first byte may have become several, after a byte-order mark.
        return Err(match bytes.windows(4).take(8).any(|it| it == &MAGIC[1..5]) {
            true => damaged("it was cut short, or copied as text"),
            false => Error::new(ErrorKind::Syntax, "it is not a snapshot"),
        });
    }
    if bytes.len() < HEADER + CHECKSUM {
        return Err(damaged("it ends within its header"));
    }
    let number = |at: usize, width: usize| {
        bytes[at..at + width].iter().rfold(0, |high, &byte| high << 8 | u64::from(byte))
    };
    let lengths = [0, 1, 2].map(|index| number(MAGIC.len() + 4 + 8 * index, 8));
    let size = lengths.into_iter().fold((HEADER + CHECKSUM) as u64, u64::saturating_add);
    if size != bytes.len() as u64 {
        return Err(damaged(format_args!("it has {} bytes, and should have {size}", bytes.len())));
    }
    let end = bytes.len() - CHECKSUM;
    if checksum(&bytes[..end]) != number(end, CHECKSUM) {
        return Err(damaged("its checksum is wrong"));
    }
    let version = number(MAGIC.len(), 4);
    if version != u64::from(VERSION) {
        let cause = format_args!("it is of version {version}, and this release reads {VERSION}");
        return Err(Error::new(ErrorKind::Unsupported, cause));
    }
    let (portable, rest) = bytes[HEADER..end].split_at(lengths[0] as usize);
    let (tag, caches) = rest.split_at(lengths[1] as usize);
    Ok([portable, tag, caches])
}

fn checksum(bytes: &[u8]) -> u64 {
    const POLYNOMIAL: u64 = 0xc96c_5795_d787_0f42;
    let shift = |sum: u64, _| (sum >> 1) ^ ((sum & 1) * POLYNOMIAL);
    let table: [u64; 256] = std::array::from_fn(|byte| (0..8).fold(byte as u64, shift));
    !bytes.iter().fold(!0, |sum: u64, &byte| (sum >> 8) ^ table[usize::from(sum as u8 ^ byte)])
}
