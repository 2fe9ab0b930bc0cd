//! The format: what it keeps, and what its reader does with files that are cut or damaged.

use crate::folder::Folder;
use crate::pages::{html, json_of, scene_of};
use crate::workshop;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use s2api::prelude::*;
use s2debug::{Error, Recorder, Recording, Replay, Value};
use serde_json::json;
use std::io::{self, Write};
use std::path::Path;

/// Written by release 0.1, and never to be replaced. A new version adds a sample beside it, from
/// the `today.s2rec` that the first test leaves in `target/tmp`.
const VERSION_1: &[u8] = include_bytes!("../samples/version-1.s2rec");

fn replay_of(bytes: &[u8]) -> s2debug::Result<(Replay, bool)> {
    let mut recording = Recording::new(bytes)?;
    let mut replay = Replay::new(recording.title());
    while let Some(frame) = recording.next_frame()? {
        replay.add(frame)?;
    }
    Ok((replay, recording.is_cut_short()))
}

/// The count of its frames, and whether it is cut short.
fn read(bytes: &[u8]) -> s2debug::Result<(u64, bool)> {
    let mut recording = Recording::new(bytes)?;
    while recording.next_frame()?.is_some() {}
    Ok((recording.frames_read(), recording.is_cut_short()))
}

/// Where each chunk ends.
fn chunk_ends(bytes: &[u8]) -> Vec<usize> {
    let next = |&start: &usize| {
        let length = u32::from_le_bytes(*bytes.get(start..)?.first_chunk()?);
        Some(start + 12 + length as usize)
    };
    std::iter::successors(Some(12), next).skip(1).collect()
}

#[test]
fn every_pose_and_velocity_reads_back_to_the_same_bits() {
    let bytes = workshop::recording();
    std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join("today.s2rec"), &bytes).unwrap();
    let mut recording = Recording::new(bytes.as_slice()).unwrap();
    workshop::run(|universe| {
        let frame = recording.next_frame().unwrap().unwrap();
        assert_eq!((frame.step(), frame.time()), (universe.steps(), universe.time()));
        let parts = universe.objects().flat_map(|object| object.parts());
        let expected = parts.map(|it| {
            let velocities = [it.velocity(), it.angular_velocity()].map(Some);
            format!("{:?}", (it.object().name(), it.name(), it.pose(), velocities))
        });
        let found = frame.parts().map(|it| {
            let velocities = [it.velocity(), it.angular_velocity()];
            format!("{:?}", (it.object_name(), it.name(), it.pose(), velocities))
        });
        let [mut expected, mut found] = [expected.collect::<Vec<_>>(), found.collect()];
        expected.sort();
        found.sort();
        assert_eq!(found, expected);
    });
    assert!(recording.next_frame().unwrap().is_none() && !recording.is_cut_short());
}

#[test]
fn the_sample_of_version_1_and_a_recording_of_today_tell_the_same_story() {
    for bytes in [VERSION_1, &workshop::recording()] {
        let mut recording = Recording::new(bytes).unwrap();
        assert_eq!(recording.title(), "Workshop");
        while let Some(frame) = recording.next_frame().unwrap() {
            let stone = frame.parts().find(|part| part.object_name() == "stone");
            assert_eq!(stone.is_some(), frame.step() < 10);
            if let Some(stone) = stone {
                assert!((stone.velocity().unwrap().y + 9.81 * frame.time()).abs() < 1e-5);
                assert!(
                    (stone.pose().position.y - 50.0 + 4.905 * frame.time().powi(2)).abs() < 0.01
                );
            }
            let gauge = Value::record("Gauge").field("steps", &frame.step()).field("mood", "calm");
            let [first, second] = frame.entries() else { panic!("{:?}", frame.entries()) };
            assert_eq!(first.value, gauge.field("axes", &[DMat3::IDENTITY]));
            assert_eq!(
                (second.channel.as_str(), second.drawing.lines().len()),
                ("workshop/origin", 3)
            );
        }
        assert_eq!((recording.frames_read(), recording.is_cut_short()), (13, false));

        let scene = scene_of(&html(&replay_of(bytes).unwrap().0));
        let list = |name: &str| scene[name].as_array().unwrap().iter();
        let marks: Vec<_> = list("marks").map(|it| json!([it["frame"], it["kind"]])).collect();
        assert_eq!(
            json!(marks),
            json!([[2, "switch"], [4, "transfer"], [6, "break"], [8, "regroup"]])
        );
        let kinds: Vec<_> = list("geometries").map(|it| it["kind"].as_str().unwrap()).collect();
        assert_eq!(kinds, ["plane", "triangles", "box", "sphere", "capsule", "cylinder", "sphere"]);
        let elbow = list("links").find(|it| it["name"] == "elbow").unwrap();
        assert_eq!(elbow["coordinates"][0]["limits"], json!([-1.0, 0.5]));
        assert_eq!(scene["systems"][1]["name"], "fine");
    }
}

#[test]
fn a_page_from_a_recording_is_the_page_from_the_run() {
    let mut replay = Replay::new("Workshop");
    workshop::run(|universe| {
        workshop::report(universe, replay.stream());
        replay.record(universe).unwrap();
    });
    assert!(html(&replay) == html(&replay_of(&workshop::recording()).unwrap().0));
}

#[test]
fn a_file_cut_anywhere_opens_up_to_its_last_whole_frame() {
    let ends = chunk_ends(VERSION_1);
    let near_ends = ends.iter().flat_map(|&end| [end - 1, end, end + 1, end + 12]);
    for length in
        near_ends.chain((12..VERSION_1.len()).step_by(97)).filter(|&it| it < VERSION_1.len())
    {
        let frames = ends.iter().filter(|&&end| end <= length).count().saturating_sub(1) as u64;
        assert_eq!(read(&VERSION_1[..length]).unwrap(), (frames, true), "{length}");

        // A loss of power can leave zeros in place of the rest.
        let mut zeroed = VERSION_1.to_vec();
        zeroed[length..].fill(0);
        let (found, is_cut) = read(&zeroed).unwrap();
        assert!(is_cut && (frames..=frames + 1).contains(&found), "{length}");
    }
    for length in 0..12 {
        assert!(matches!(read(&VERSION_1[..length]), Err(Error::NotARecording { .. })));
    }
}

#[test]
fn a_flipped_bit_is_damage_wherever_it_is() {
    let ends = chunk_ends(VERSION_1);
    let heads = ends.iter().flat_map(|&end| end..end + 12);
    for at in heads.chain((12..VERSION_1.len()).step_by(61)).filter(|&it| it < VERSION_1.len()) {
        let mut bytes = VERSION_1.to_vec();
        bytes[at] ^= 1 << (at % 8);
        let whole = ends.iter().filter(|&&end| end <= at).count().saturating_sub(1) as u64;
        match read(&bytes) {
            Err(Error::Damaged { frames, offset, .. }) => {
                assert!(frames == whole && offset <= at as u64, "{at}");
            }
            other => panic!("byte {at}: {other:?}"),
        }
    }
}

#[test]
fn other_files_are_told_for_what_they_are() {
    let later = [&VERSION_1[..8], &[2, 0, 0, 0], &VERSION_1[12..]].concat();
    assert!(matches!(read(&later), Err(Error::Version { version: 2, newest: 1, .. })));
    let snapshot = Universe::new().save().unwrap().to_bytes().unwrap();
    let unix: Vec<u8> = VERSION_1.iter().copied().filter(|&byte| byte != b'\r').collect();
    let page = html(&Replay::new(""));
    for (bytes, cause) in [
        (&snapshot[..], "snapshot"),
        (&unix, "as text"),
        (page.as_bytes(), "a page"),
        (b"", "empty"),
        (&VERSION_1.repeat(2), "follows its end"),
    ] {
        let message = read(bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

/// Gives a chunk the checksums of what it now holds.
fn seal(chunk: &mut [u8]) {
    let sum = crc32fast::hash(&chunk[12..]);
    chunk[4..8].copy_from_slice(&sum.to_le_bytes());
    let check = crc32fast::hash(&chunk[..8]);
    chunk[8..12].copy_from_slice(&check.to_le_bytes());
}

#[test]
fn a_chunk_that_claims_more_than_a_frame_may_have_is_refused() {
    let mut bytes = VERSION_1[..chunk_ends(VERSION_1)[0] + 12].to_vec();
    let head = bytes.len() - 12;
    bytes[head..head + 4].fill(0xff);
    seal(&mut bytes[head..]);
    assert!(read(&bytes).unwrap_err().to_string().contains("over 1 GiB"));
}

proptest! {
    #![proptest_config(Config {
        cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn nonsense_with_sound_checksums_gives_a_page_or_an_error(
        chunk in prop_oneof![Just(0), 0..13usize],
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![0..4u8, 127..=255u8]), 1..4),
    ) {
        let (mut bytes, ends) = (VERSION_1.to_vec(), chunk_ends(VERSION_1));
        let chunk = &mut bytes[ends[chunk]..ends[chunk + 1]];
        for (at, byte) in edits {
            chunk[12 + at.index(chunk.len() - 12)] = byte;
        }
        seal(chunk);
        match replay_of(&bytes) {
            Ok((replay, is_cut)) => prop_assert!(replay.frames() == 13 && !is_cut),
            Err(error) => prop_assert!(matches!(error, Error::Damaged { .. }), "{error}"),
        }
        let [mut first, mut second] = [&bytes, VERSION_1].map(|it| Recording::new(it).unwrap());
        let outcome = s2debug::diff(&mut first, &mut second, 0.0);
        prop_assert!(matches!(outcome, Ok(_) | Err(Error::Damaged { .. })), "{:?}", outcome);
    }
}

/// Takes so many bytes, and then fails once.
struct Disk<'a> {
    bytes: &'a mut Vec<u8>,
    room: Option<usize>,
}

impl Write for Disk<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.room.take_if(|room| *room == self.bytes.len()).is_some() {
            return Err(io::ErrorKind::StorageFull.into());
        }
        let room = self.room.map_or(usize::MAX, |room| room - self.bytes.len());
        self.bytes.write(&bytes[..bytes.len().min(room)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn nothing_follows_a_frame_that_was_lost() {
    let (mut bytes, mut written) = (Vec::new(), Vec::new());
    let mut recorder = Recorder::new(Disk { bytes: &mut bytes, room: Some(7000) }, "").unwrap();
    workshop::run(|universe| written.push(recorder.record(universe).is_ok()));
    assert!(matches!(recorder.finish(), Err(Error::Write { .. })));
    let whole = written.iter().take_while(|&&it| it).count();
    assert!(whole > 0 && whole < 12 && !written[whole..].contains(&true));
    assert_eq!((bytes.len(), read(&bytes).unwrap()), (7000, (whole as u64, true)));
}

#[test]
fn the_file_that_a_recording_replaces_waits_beside_it_until_the_end() {
    let folder = Folder::new();
    let found = || read(&std::fs::read(folder.path("run.s2rec")).unwrap()).unwrap();
    folder.write("run.s2rec", "old");
    let mut recorder = Recorder::create(folder.path("run.s2rec")).unwrap();
    recorder.record(&Universe::new()).unwrap();
    assert_eq!((found(), folder.read("run.s2rec.replaced").as_str()), ((1, true), "old"));
    recorder.finish().unwrap();
    assert_eq!((found(), folder.file_count()), ((1, false), 1));
}

#[test]
fn dropping_finishes_a_recording_but_a_panic_leaves_it_cut_short() {
    for panics in [false, true] {
        let mut bytes = Vec::new();
        let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let mut recorder = Recorder::new(&mut bytes, "").unwrap();
            recorder.record(&Universe::new()).unwrap();
            if panics {
                std::panic::resume_unwind(Box::new(()));
            }
        }));
        assert_eq!(read(&bytes).unwrap(), (1, panics));
    }
}

#[test]
fn universes_are_kept_apart_by_name_and_a_rollback_is_followed() -> s2api::Result<()> {
    let mut recorder = Recorder::new(Vec::new(), "").unwrap();
    let [mut earth, mut moon] = [workshop::build()?, workshop::build()?];
    moon.set_gravity([0.0, -1.62, 0.0])?;
    let start = earth.save()?;
    for _ in 0..workshop::STEPS {
        for (name, universe) in [("earth", &mut earth), ("moon", &mut moon)] {
            workshop::step(universe)?;
            recorder.record_as(name, universe).unwrap();
        }
    }
    earth.restore(&start)?;
    recorder.record_as("earth", &earth).unwrap();
    let bytes = recorder.finish().unwrap();

    let mut recording = Recording::new(bytes.as_slice()).unwrap();
    while let Some(frame) = recording.next_frame().unwrap() {
        let gravity = if frame.universe() == "moon" { 1.62 } else { 9.81 };
        let stone = frame.parts().find(|part| part.object_name() == "stone");
        assert_eq!(stone.is_some(), frame.step() < 10);
        assert!(
            stone.is_none_or(|it| (it.velocity().unwrap().y + gravity * frame.time()).abs() < 1e-5)
        );
    }
    let html = html(&replay_of(&bytes).unwrap().0);
    assert_eq!(json_of(&html, "contents")["universes"], json!(["earth", "moon"]));
    let stone = &scene_of(&html)["objects"][1];
    let lives =
        stone["states"].as_array().unwrap().iter().map(|it| json!([it["from"], it["until"]]));
    assert_eq!(json!(lives.collect::<Vec<_>>()), json!([[0, 9], [12, null]]));
    Ok(())
}

#[test]
fn a_mesh_is_written_once_while_it_is_in_use_and_what_stands_still_is_free() -> s2api::Result<()> {
    let hills = || Shape::height_field((0..400).map(|it| f64::from(it % 7)), 20, 20, [9.0, 9.0]);
    let (mut universe, mut recorder) = (Universe::new(), Recorder::new(Vec::new(), "").unwrap());
    let mut added = Vec::new();
    for frame in 0..6 {
        match frame {
            1 | 2 | 5 => added.push(universe.add(Object::fixed(hills()))?),
            4 => universe.remove_all(added.drain(..))?,
            _ => {}
        }
        recorder.record(&universe).unwrap();
    }
    let bytes = recorder.finish().unwrap();
    let sizes: Vec<_> = chunk_ends(&bytes).windows(2).map(|ends| ends[1] - ends[0]).collect();
    assert!(sizes[1] > 5000 && sizes[2] < 300 && sizes[3] < 32 && sizes[5] > 5000, "{sizes:?}");
    let scene = scene_of(&html(&replay_of(&bytes).unwrap().0));
    assert_eq!(["geometries", "shapes"].map(|it| scene[it].as_array().unwrap().len()), [1, 3]);
    Ok(())
}

#[test]
fn entries_after_the_last_frame_are_kept() {
    let recorder = Recorder::new(Vec::new(), "").unwrap();
    recorder.stream().write("verdict", "sound");
    let bytes = recorder.finish().unwrap();
    let mut recording = Recording::new(bytes.as_slice()).unwrap();
    assert_eq!(
        recording.next_frame().unwrap().unwrap().entries()[0].value,
        Value::Text("sound".into())
    );
}

/// A clone is always looked at whole, and a Universe that only moves is not.
#[test]
fn poses_alone_miss_no_edit_between_frames() -> Result<(), Box<dyn std::error::Error>> {
    let mut universe = Universe::new();
    let [cube, ball] = [Shape::cube(1.0), Shape::sphere(0.5)].map(Object::dynamic);
    let (cube, ball) = (universe.add(cube)?, universe.add(ball.at([3.0, 0.0, 0.0]))?);
    let shape = universe.get(cube)?.root().shapes().next().unwrap().handle();
    let saved = universe.save()?;
    let mut recorders = [Recorder::new(Vec::new(), "")?, Recorder::new(Vec::new(), "")?];
    recorders.iter_mut().for_each(|it| it.set_details(&[]));
    for frame in 0..24 {
        match frame {
            3 => universe.get_mut(shape)?.replace(Shape::cube(2.0))?,
            6 => universe.get_mut(shape)?.set_color(Some([1, 2, 3])),
            9 => universe.get_mut(ball)?.set_enabled(false)?,
            12 => universe.remove(cube)?,
            15 => universe.restore(&saved)?,
            18 => _ = universe.add(Object::dynamic(Cloth::grid([1.0; 2], [2; 2]).pin([0])))?,
            _ => universe.step()?,
        }
        recorders[0].record(&universe)?;
        recorders[1].record(&universe.clone())?;
    }
    let [own, of_clones] = recorders.map(Recorder::finish);
    assert!(own? == of_clones?);
    Ok(())
}
