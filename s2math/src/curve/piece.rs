//! The cubic between two points of a curve, and the frame that it carries.

use super::Station;
use crate::{Pose, rotation};
use glam::{DQuat, DVec3};

/// Half of the eight Gauss-Legendre nodes on [-1, 1], each with its weight.
const GAUSS: [(f64, f64); 4] = [
    (0.183_434_642_495_649_8, 0.362_683_783_378_362),
    (0.525_532_409_916_329, 0.313_706_645_877_887_3),
    (0.796_666_477_413_626_7, 0.222_381_034_453_374_5),
    (0.960_289_856_497_536_3, 0.101_228_536_290_376_3),
];
/// A piece is looked at in so many places, for a cusp or a hairpin.
const PROBES: u32 = 16;

/// Its own parameter runs from zero to `span`, and on from there in straight lines.
pub(super) struct Piece {
    /// The curve's parameter at its start.
    pub first: f64,
    /// The length of its chord.
    pub span: f64,
    /// Metres from the curve's start to its own.
    pub place: f64,
    chord_direction: DVec3,
    /// By power of the parameter.
    coefficients: [DVec3; 4],
    /// Of the frame at its start.
    axes: DQuat,
    /// The factor of the parameter cubed in a roll that leaves the frame not rolling at either end.
    unroll: f64,
}

/// The shortest turn from one unit vector to another, unless they are opposite.
pub(super) fn shortest_turn(from: DVec3, to: DVec3) -> Option<DQuat> {
    let scalar = 1.0 + from.dot(to);
    (scalar > 1e-6).then(|| DQuat::from_vec4(from.cross(to).extend(scalar)).normalize())
}

impl Piece {
    pub fn start(&self) -> DVec3 {
        self.coefficients[0]
    }

    /// Takes the axes that the last piece ended with. Gives none if it doubles back.
    pub fn new(
        start: DVec3,
        chord: DVec3,
        [leaving, arriving]: [DVec3; 2],
        [first, place]: [f64; 2],
        axes: DQuat,
    ) -> Option<Self> {
        let (span, chord_direction) = (chord.length(), chord.normalize());
        let (early, late) = (chord_direction - leaving, arriving - chord_direction);
        let coefficients =
            [start, leaving, (2.0 * early - late) / span, (late - early) / (span * span)];
        let tangent = leaving.try_normalize()?;
        let axes = shortest_turn(axes * DVec3::X, tangent)? * axes;
        let piece = Self { first, span, place, chord_direction, coefficients, axes, unroll: 0.0 };
        let mut last = tangent;
        for probe in 1..=PROBES {
            let slope = piece.derivatives(span * f64::from(probe) / f64::from(PROBES))[1];
            let now = slope.try_normalize()?;
            if now.dot(last) <= 0.0 || now.dot(tangent) < -0.95 {
                return None;
            }
            last = now;
        }
        let rolling = piece.station(span).turning.dot(last) * arriving.length();
        Some(Self { unroll: -rolling / (3.0 * span * span), ..piece })
    }

    /// The position, and its first two derivatives.
    pub fn derivatives(&self, parameter: f64) -> [DVec3; 3] {
        let ([a, b, c, d], t) = (self.coefficients, parameter.clamp(0.0, self.span));
        let slope = b + (2.0 * c + 3.0 * t * d) * t;
        let bend = if t == parameter { 2.0 * c + 6.0 * t * d } else { DVec3::ZERO };
        [a + (b + (c + d * t) * t) * t + slope * (parameter - t), slope, bend]
    }

    /// How far a point is from its start, along its chord.
    pub fn along_chord(&self, point: DVec3) -> f64 {
        (point - self.coefficients[0]).dot(self.chord_direction)
    }

    fn speed(&self, parameter: f64) -> f64 {
        self.derivatives(parameter)[1].length()
    }

    fn place_at(&self, parameter: f64) -> f64 {
        let half = parameter.clamp(0.0, self.span) / 2.0;
        let pair = |&(node, weight): &(f64, f64)| {
            weight * (self.speed(half * (1.0 - node)) + self.speed(half * (1.0 + node)))
        };
        let beyond = (parameter - 2.0 * half) * self.speed(parameter);
        self.place + half * GAUSS.iter().map(pair).sum::<f64>() + beyond
    }

    pub fn parameter_at(&self, place: f64) -> f64 {
        let closer = |at: f64, _| at + (place - self.place_at(at)) / self.speed(at).max(0.25);
        (0..12).fold(self.span / 2.0, closer)
    }

    /// The frame is the first one, turned the shortest way to the tangent, and then unrolled.
    pub fn station(&self, parameter: f64) -> Station {
        let [position, slope, bend] = self.derivatives(parameter);
        let (first, speed) = (self.axes * DVec3::X, slope.length());
        let (tangent, t) = (slope / speed, parameter.clamp(0.0, self.span));
        let bending = tangent.cross(bend) / (speed * speed);
        let unrolling = if t == parameter { 3.0 * self.unroll * t * t / speed } else { 0.0 };
        let rolling = unrolling - first.dot(bending) / (1.0 + first.dot(tangent));
        let axes = shortest_turn(first, tangent).unwrap_or_default()
            * self.axes
            * rotation::about(DVec3::X, self.unroll * t * t * t);
        Station {
            place: self.place_at(parameter),
            frame: Pose::new(position, axes),
            turning: bending + tangent * rolling,
        }
    }
}
