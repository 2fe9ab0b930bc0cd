//! Files that are refused, and writes that fail.

use super::*;
use std::fs;

const HEADER: usize = 36;

/// Mends the checksum, a CRC-64/XZ worked out bit by bit.
fn reseal(bytes: &mut [u8]) {
    let (content, end) = bytes.split_last_chunk_mut().unwrap();
    let shift = |sum: u64, _| (sum >> 1) ^ if sum & 1 == 1 { 0xc96c_5795_d787_0f42 } else { 0 };
    let sum = content.iter().fold(!0, |sum, &byte| (0..8).fold(sum ^ u64::from(byte), shift));
    *end = (!sum).to_le_bytes();
}

fn small_file() -> s2api::Result<Vec<u8>> {
    let mut universe = Universe::new();
    universe.add(Object::dynamic(Shape::cube(1.0)))?;
    universe.save()?.to_bytes()
}

#[track_caller]
fn assert_refused(bytes: &[u8], kind: ErrorKind, words: &str) {
    let error = Snapshot::from_bytes(bytes, &UserCode::new()).unwrap_err();
    assert!(error.kind() == kind && error.cause().contains(words), "{error:?}");
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() -> Outcome {
    let bytes = small_file()?;
    for index in 0..bytes.len() {
        assert_refused(&bytes[..index], ErrorKind::Syntax, "snapshot");
        let mut changed = bytes.clone();
        changed[index] ^= 1 << (index % 8);
        assert_refused(&changed, ErrorKind::Syntax, "snapshot");
    }
    assert_refused(&[&bytes[..], b"\n"].concat(), ErrorKind::Syntax, "should have");
    let as_text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    assert_refused(as_text.as_bytes(), ErrorKind::Syntax, "copied as text");
    assert_refused(b"(version: 1, objects: [])", ErrorKind::Syntax, "not a snapshot");
    Ok(())
}

#[test]
fn a_later_version_is_refused_and_the_caches_of_another_release_are_ignored() -> Outcome {
    let mut bytes = small_file()?;
    let tag = HEADER + u64::from_le_bytes(bytes[12..20].try_into().unwrap()) as usize;
    assert!(bytes[tag..].starts_with(env!("CARGO_PKG_VERSION").as_bytes()));
    bytes[tag..].fill(b'9');
    reseal(&mut bytes);
    let snapshot = Snapshot::from_bytes(&bytes, &UserCode::new())?;
    assert!(!snapshot.is_exact() && restored(&snapshot)?.object_count() == 1);

    bytes[8] = 2;
    reseal(&mut bytes);
    assert_refused(&bytes, ErrorKind::Unsupported, "version 2");
    Ok(())
}

#[test]
fn wrong_content_under_a_right_checksum_is_no_panic() -> Outcome {
    let (bytes, code) = (busy::scene()?.save()?.to_portable_bytes()?, busy::code());
    let mut refused = 0;
    for index in (HEADER..bytes.len() - 8).step_by(37) {
        let mut changed = bytes.clone();
        changed[index] = [0, 1, 0x7f, 0xff, bytes[index].wrapping_add(1)][index % 5];
        reseal(&mut changed);
        if let Err(error) = Snapshot::from_bytes(&changed, &code) {
            assert!(!error.cause().contains("panicked"), "byte {index}: {error}");
            refused += 1;
        }
    }
    assert!(refused > 50, "{refused}");
    Ok(())
}

/// The portable file of a Universe, with each `from` in it changed to `to`, and sealed.
fn forged(universe: &Universe, from: &[u8], to: &[u8]) -> s2api::Result<Vec<u8>> {
    let mut bytes = universe.save()?.to_portable_bytes()?;
    let mut at = HEADER;
    while let Some(gap) = bytes[at..].windows(from.len()).position(|it| it == from) {
        bytes.splice(at + gap..at + gap + from.len(), to.iter().copied());
        at += gap + to.len();
    }
    let length = (bytes.len() - HEADER - 8) as u64;
    bytes[12..20].copy_from_slice(&length.to_le_bytes());
    reseal(&mut bytes);
    Ok(bytes)
}

#[test]
fn what_would_load_and_then_fail_a_later_call_is_refused() -> Outcome {
    let mut universe = Universe::new();
    let balls = [1.0, 2.0].map(|x| Object::dynamic(Shape::sphere(0.1)).at([x, 0.0, 0.0]));
    let balls = universe.add_all(balls)?;
    let pitch = 0.25_f64;
    let screw = Constraint::screw(World, balls[0], pitch * std::f64::consts::TAU);
    universe.add(screw.axis(DVec3::Y).enabled(false))?;
    // The kinds of law are numbered, and a pulley has four ends.
    let [screw, pulley] = [2, 8].map(|kind| [&[kind], &pitch.to_le_bytes()[..]].concat());
    assert_refused(&forged(&universe, &screw, &pulley)?, ErrorKind::Syntax, "fit its kind");

    // After the threshold come no plane, no bounds, and the count of steps.
    universe.set_bounce_threshold(0.625)?;
    let count = |steps: &[u8]| [&0.625_f64.to_le_bytes()[..], &[0, 0], steps].concat();
    let last = count(&[0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1]);
    assert_refused(&forged(&universe, &count(&[0]), &last)?, ErrorKind::Syntax, "its time");
    Ok(())
}

#[test]
fn a_file_that_is_missing_or_too_large_is_named() {
    let path = folder("large").join("large.s2snap");
    let read = || Snapshot::read(&path, &UserCode::new()).unwrap_err();
    assert_eq!((read().kind(), read().place()), (ErrorKind::Io, path.to_str().unwrap()));
    // It is sparse, and takes no room.
    fs::File::create(&path).unwrap().set_len(s2api::limits::MAX_SNAPSHOT_BYTES + 1).unwrap();
    assert_eq!(read().kind(), ErrorKind::TooLarge);
    fs::remove_file(&path).unwrap();
}

#[test]
fn a_write_replaces_a_file_whole_or_not_at_all() -> Outcome {
    #[derive(Clone)]
    struct Unsaveable;

    impl Controller for Unsaveable {
        fn control(&mut self, _: &mut Tick) -> Outcome {
            Ok(())
        }

        fn save_state(&self) -> Vec<u8> {
            panic!("no")
        }
    }

    let (folder, mut universe) = (folder("write"), Universe::new());
    let path = folder.join("game.s2snap");
    for _ in 0..2 {
        universe.step()?;
        universe.save()?.write(&path)?;
    }
    for bad in [folder.clone(), path.join("below"), folder.join("nowhere/game.s2snap")] {
        assert_eq!(universe.save()?.write(bad).unwrap_err().kind(), ErrorKind::Io);
    }
    universe.step()?;
    universe.add_controller("stubborn", Unsaveable);
    let error = universe.save()?.write(&path).unwrap_err();
    assert!(error.kind() == ErrorKind::Panicked && error.place().ends_with("`stubborn`"));
    assert_eq!(Snapshot::read(&path, &UserCode::new())?.steps(), 2);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    Ok(())
}
