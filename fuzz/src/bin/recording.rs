//! An input is the chunks of a recording, and is also tried as a whole file. What can be read of it
//! becomes a page, and is compared with itself.
#![no_main]

use s2debug::{Recording, Replay};

fn view(file: &[u8]) -> s2debug::Result<()> {
    let mut recording = Recording::new(file)?;
    let mut replay = Replay::new(recording.title());
    while let Ok(Some(frame)) = recording.next_frame() {
        for part in frame.parts() {
            std::hint::black_box((part.object_name(), part.pose(), part.velocity()));
        }
        replay.add(frame)?;
    }
    if replay.frames() > 0 {
        replay.write_html(std::io::sink()).unwrap();
    }
    let difference = s2debug::diff(&mut Recording::new(file)?, &mut Recording::new(file)?, 0.0)?;
    assert!(difference.is_none(), "{difference:?}");
    Ok(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzz::watch(input, || {
    _ = view(&fuzz::envelopes::seal_recording(input));
    _ = view(input);
}));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    fuzz::mutate::with(fuzz::mutate::binary, data, size, most, seed)
});
