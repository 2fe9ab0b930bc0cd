//! A Universe's settings in scene files.

use super::{assert_refused, scene};
use s2api::prelude::*;

#[test]
fn the_top_level_sets_the_universe_up() -> s2api::Result<()> {
    let universe = scene("(version: 1, plane: XZ, bounds: (min: (-inf, -5, 0), fate: Disable))")?;
    let bounds = Bounds::new([f64::NEG_INFINITY, -5.0, 0.0], DVec3::INFINITY).fate(Fate::Disable);
    assert_eq!((universe.plane(), universe.bounds()), (Some(Plane::XZ), Some(bounds)));
    for (field, threshold) in [("", 0.125), ("bounce_threshold: 0.5", 0.5)] {
        let universe = scene(&format!("(version: 1, length_scale: 0.25, {field})"))?;
        assert_eq!((universe.length_scale(), universe.bounce_threshold()), (0.25, threshold));
    }
    Ok(())
}

#[test]
fn bad_settings_are_refused_with_their_line() {
    for (field, kind, words) in [
        ("length_scale: 1e-9", ErrorKind::BadNumber, "the length scale"),
        ("time_scale: 1e9", ErrorKind::BadNumber, "the time scale"),
        ("plane: ZZ", ErrorKind::UnknownName, "ZZ"),
        ("bounds: (min: (0, 0, 0), fate: Wrap)", ErrorKind::Mismatch, "can't wrap"),
        ("bounds: (min: (0, 2, 0), max: (1, 1, 1))", ErrorKind::BadNumber, "along Y"),
    ] {
        assert_refused(scene(&format!("(version: 1,\n{field})")), kind, 2, words);
    }
}
