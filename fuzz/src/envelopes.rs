//! The fuzzer's inputs have no checksums, which no mutation would get past. These put them on,
//! and take them off the seeds.

use crc::{CRC_32_ISO_HDLC, CRC_64_XZ, Crc};

static CRC_32: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
static CRC_64: Crc<u64> = Crc::<u64>::new(&CRC_64_XZ);

const VERSION: [u8; 4] = 1_u32.to_le_bytes();
/// Stands between the chunks of a recording, so that a mutation may change their lengths.
const DIVIDER: &[u8] = b"\xfe<>\xfe";

/// The snapshot file with this portable section, and no caches.
pub fn seal_snapshot(portable: &[u8]) -> Vec<u8> {
    let lengths = [portable.len() as u64, 0, 0].map(u64::to_le_bytes).concat();
    let mut file = [&s2api::Snapshot::MAGIC[..], &VERSION, &lengths, portable].concat();
    file.extend(CRC_64.checksum(&file).to_le_bytes());
    file
}

/// The portable section of a sound file.
pub fn open_snapshot(file: &[u8]) -> &[u8] {
    let length = u64::from_le_bytes(*file[12..].first_chunk().unwrap());
    &file[36..][..length as usize]
}

/// The recording with these chunks.
pub fn seal_recording(chunks: &[u8]) -> Vec<u8> {
    let mut file = [&b"\x89S2RC\r\n\x1a"[..], &VERSION].concat();
    let mut rest = Some(chunks);
    while let Some(bytes) = rest {
        let end = bytes.windows(DIVIDER.len()).position(|it| it == DIVIDER);
        let chunk = &bytes[..end.unwrap_or(bytes.len())];
        let head = [chunk.len() as u32, CRC_32.checksum(chunk)].map(u32::to_le_bytes).concat();
        file.extend([&head[..], &CRC_32.checksum(&head).to_le_bytes(), chunk].concat());
        rest = end.map(|end| &bytes[end + DIVIDER.len()..]);
    }
    file
}

/// The chunks of a sound recording.
pub fn open_recording(file: &[u8]) -> Vec<u8> {
    let (mut rest, mut chunks) = (&file[12..], Vec::new());
    while let Some(&length) = rest.first_chunk() {
        let chunk;
        (chunk, rest) = rest[12..].split_at(u32::from_le_bytes(length) as usize);
        chunks.push(chunk);
    }
    chunks.join(DIVIDER)
}
