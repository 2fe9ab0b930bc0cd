//! Rows, walls, pyramids and rings of one Object.

use super::reader::MAX_PIECES;
use super::value::Value;
use crate::{ErrorKind, Pose, Result};
use glam::{DQuat, DVec3};
use s2math::rotation::{from_vector, to_vector};

const MAX_LEVELS: usize = 8;

/// One direction of a repeat. It copies all that the levels before it have made.
struct Level {
    count: usize,
    step: DVec3,
    /// Added to every other copy.
    stagger: DVec3,
    /// How much shorter the earlier levels get with each copy.
    taper: usize,
    /// From one copy to the next, about `around`.
    turn: Option<DQuat>,
    around: DVec3,
}

/// The poses of all copies of an Object at `first`, with the first level changing fastest.
pub(super) fn poses(value: Value, first: Pose) -> Result<Vec<Pose>> {
    let levels =
        if value.is_record() { vec![Level::read(value)?] } else { value.each(Level::read)? };
    let most = levels.iter().fold(1_usize, |product, level| product.saturating_mul(level.count));
    if most > MAX_PIECES || levels.len() > MAX_LEVELS {
        let cause =
            format!("the repeat passes the limit of {MAX_PIECES} copies in {MAX_LEVELS} levels");
        return Err(value.error(ErrorKind::TooLarge, cause));
    }
    // From the last level to the first: what each has done so far, and how much it has tapered.
    let mut moves = vec![(Pose::IDENTITY, 0_usize)];
    for level in levels.iter().rev() {
        let copies = |(outer, tapered): (Pose, usize)| {
            (0..level.count.saturating_sub(tapered)).map(move |index| {
                (
                    outer * level.motion(index),
                    tapered.saturating_add(index.saturating_mul(level.taper)),
                )
            })
        };
        moves = moves.into_iter().flat_map(copies).collect();
    }
    Ok(moves.into_iter().map(|(motion, _)| motion * first).collect())
}

impl Level {
    fn read(value: Value) -> Result<Self> {
        let fields = value.fields(&[&["count", "step", "stagger", "taper", "turn", "around"]])?;
        let count = fields.required("count")?;
        count.positive()?;
        // Copies that neither step nor turn would all lie in one place.
        if fields.get("turn").is_none() {
            fields.required(if fields.get("around").is_some() { "turn" } else { "step" })?;
        }
        Ok(Self {
            count: count.whole()?,
            step: fields.read("step", Value::vector)?.unwrap_or_default(),
            stagger: fields.read("stagger", Value::vector)?.unwrap_or_default(),
            taper: fields.read("taper", Value::whole)?.unwrap_or_default(),
            turn: fields.read("turn", Value::rotation)?,
            around: fields.read("around", Value::vector)?.unwrap_or_default(),
        })
    }

    /// What takes the first copy to another, in the world.
    fn motion(&self, index: usize) -> Pose {
        let shift = self.step * index as f64 + self.stagger * (index % 2) as f64;
        let Some(turn) = self.turn else { return Pose::from_position(shift) };
        let rotation = from_vector(to_vector(turn) * index as f64);
        Pose::new(shift + self.around - rotation * self.around, rotation)
    }
}
