//! Fills the layers that come from streams: values, drawings, and the times of blocks.

use super::layer::{Layer, Reading};
use super::scene::{Scene, Series};
use crate::recording::world::World;
use crate::{Color, Drawing, Value};
use s2api::glam::DVec3;
use std::collections::{BTreeMap, HashMap};

/// Of each of series, drawing channels and blocks, so that made-up names can't fill the memory.
const MOST_NAMES: usize = 4096;
const MOST_WORDS: usize = 1 << 16;
const LONGEST_WORD: usize = 200;

#[derive(Default)]
pub(super) struct Channels {
    /// By name, and whether it is text.
    series: Names<(String, bool)>,
    words: Names<String>,
    drawings: Names<String>,
    blocks: Names<String>,
    /// Of each series. A value holds until the next.
    values: Vec<f64>,
}

struct Names<K>(HashMap<K, usize>);

impl<K> Default for Names<K> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + std::hash::Hash> Names<K> {
    /// Calls `add` for a new name, unless there are too many.
    fn place(&mut self, name: K, most: usize, add: impl FnOnce(&K)) -> Option<usize> {
        let count = self.0.len();
        if count == most || self.0.contains_key(&name) {
            return self.0.get(&name).copied();
        }
        add(&name);
        self.0.insert(name, count);
        Some(count)
    }
}

impl Channels {
    pub fn values(&mut self, layer: &mut Layer, world: &World, scene: &mut Scene) {
        for entry in &world.entries {
            entry.value.visit_leaves(&entry.channel, &mut |path, leaf| {
                scene.lacks_series |= self.add_leaf(path, leaf, scene).is_none();
            });
        }
        self.values.iter().enumerate().for_each(|(item, &value)| layer.set(item, &[(value, 0.0)]));
    }

    fn add_leaf(&mut self, path: &str, leaf: &Value, scene: &mut Scene) -> Option<()> {
        let value = match leaf {
            Value::Bool(flag) => f64::from(*flag),
            Value::Integer(integer) => *integer as f64,
            Value::Number(number) => *number,
            Value::Text(text) => {
                let word = text.chars().take(LONGEST_WORD).collect();
                self.words.place(word, MOST_WORDS, |word| scene.words.push(word.clone()))? as f64
            }
            _ => f64::NAN,
        };
        let key = (path.to_owned(), matches!(leaf, Value::Text(_)));
        let item = self.series.place(key, MOST_NAMES, |(name, text)| {
            scene.series.push(Series { name: name.clone(), text: *text });
            self.values.push(f64::NAN);
        })?;
        self.values[item] = value;
        Some(())
    }

    pub fn drawings(&mut self, layer: &mut Layer, world: &World, scene: &mut Scene) {
        let mut drawn = BTreeMap::<usize, Drawing>::new();
        for entry in world.entries.iter().filter(|entry| entry.drawing != Drawing::new()) {
            let add = |name: &String| scene.drawings.push(name.clone());
            match self.drawings.place(entry.channel.clone(), MOST_NAMES, add) {
                Some(item) if layer.is_due() => {
                    crate::Debuggable::draw(&entry.drawing, drawn.entry(item).or_default());
                }
                item => scene.lacks_series |= item.is_none(),
            }
        }
        drawn.into_iter().for_each(|(item, drawing)| layer.set(item, &strokes(&drawing)));
    }

    /// One item, with the seconds of each block that has been named so far.
    pub fn block_times(&mut self, layer: &mut Layer, world: &World, scene: &mut Scene) {
        let mut readings = Vec::new();
        for (name, seconds) in &world.block_times {
            let add = |name: &String| scene.blocks.push((name.clone(), 0.0));
            if let Some(place) = self.blocks.place(name.clone(), MOST_NAMES, add) {
                scene.blocks[place].1 += seconds;
                readings.resize(scene.blocks.len(), (0.0, 0.0));
                readings[place] = (*seconds, seconds / 64.0);
            }
        }
        layer.set(0, &readings);
    }
}

/// An origin, in kilometres and what remains; the number of lines; and then each line and each
/// triangle, as its colour, its opacity and its points from that origin.
fn strokes(drawing: &Drawing) -> Vec<Reading> {
    let Drawing { lines, triangles } = drawing;
    let first = drawing.points().find(|point| point.is_finite()).unwrap_or_default();
    let kilometres = (first / 1e3).round();
    let rest = (first - 1e3 * kilometres).round();
    let head = [kilometres.to_array(), rest.to_array()].into_iter().flatten();
    let mut readings: Vec<_> = head.chain([lines.len() as f64]).map(|it| (it, 0.0)).collect();
    let mut push = |points: &[DVec3], [red, green, blue, opacity]: Color| {
        let colour = u32::from_be_bytes([0, red, green, blue]);
        readings.extend([(colour.into(), 0.0), (opacity.into(), 0.0)]);
        let tolerance = (points[0].distance(points[1]) / 256.0).min(5e-4);
        let offsets = points.iter().flat_map(|point| (point - 1e3 * kilometres - rest).to_array());
        readings.extend(offsets.map(|offset| (offset, tolerance)));
    };
    lines.iter().for_each(|(ends, colour)| push(ends, *colour));
    triangles.iter().for_each(|(corners, colour)| push(corners, *colour));
    readings
}
