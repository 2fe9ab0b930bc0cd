//! Curves in space, measured along their length. Internal to the engine.

mod piece;
mod slopes;

use crate::{Pose, rotation};
use glam::{DMat3, DQuat, DVec3};
use piece::{Piece, shortest_turn};
use std::fmt;
use std::sync::Arc;

/// The most steps towards the nearest point. From the last substep's, it takes two or three.
const MAX_STEPS: usize = 64;

/// A polyline, or a spline with continuous curvature. Clones share their data.
///
/// A *parameter* runs along it as the sum of its chords does. It goes on past the ends of an open
/// curve, in straight lines, and round a closed one lap after lap.
#[derive(Clone)]
pub struct Curve(Arc<Data>);

struct Data {
    pieces: Vec<Piece>,
    /// The last point, unless it is closed.
    end: Option<DVec3>,
    is_closed: bool,
    is_smooth: bool,
    /// Of the parameter, in one lap.
    span: f64,
    length: f64,
    /// The steady roll that brings the frame round to where it began, in rad/m.
    roll: f64,
}

/// A place on a curve.
#[derive(Clone, Copy, Debug)]
pub struct Station {
    /// Metres from the start, with whole laps.
    pub place: f64,
    /// X is the tangent. Y starts as near to the curve's own Y as it can, and rolls no more than it
    /// must.
    pub frame: Pose,
    /// How that frame turns, in rad/m about the curve's axes.
    pub turning: DVec3,
}

/// Why points make no curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// An open curve needs two, and a closed one three.
    TooFew,
    /// The point of this index is where the next one is.
    Repeats(usize),
    /// The curve doubles back at the point of this index, or just after it.
    DoublesBack(usize),
}

impl Curve {
    /// The curve through some finite points.
    pub fn new(points: &[DVec3], is_smooth: bool, is_closed: bool) -> Result<Self, Flaw> {
        if points.len() < 2 + usize::from(is_closed) {
            return Err(Flaw::TooFew);
        }
        let count = points.len() - usize::from(!is_closed);
        let next = |index: usize| (index + 1) % points.len();
        let chords: Vec<_> = (0..count).map(|at| points[next(at)] - points[at]).collect();
        let least = 1e-12 * chords.iter().map(|chord| chord.length()).sum::<f64>();
        if let Some(index) = chords.iter().position(|chord| chord.length() <= least.max(1e-12)) {
            return Err(Flaw::Repeats(index));
        }
        let slopes = is_smooth.then(|| slopes::of_spline(&chords, is_closed));
        let (mut pieces, mut span, mut length) = (Vec::with_capacity(count), 0.0, 0.0);
        let mut axes = upright(slopes.as_ref().map_or(chords[0], |slopes| slopes[0]).normalize());
        for (index, &chord) in chords.iter().enumerate() {
            let ends = slopes.as_ref().map(|slopes| [slopes[index], slopes[next(index)]]);
            let ends = ends.unwrap_or([chord.normalize(); 2]);
            let piece = Piece::new(points[index], chord, ends, [span, length], axes)
                .ok_or(Flaw::DoublesBack(index))?;
            let end = piece.station(piece.span);
            (span, length, axes) = (span + piece.span, end.place, end.frame.rotation.normalize());
            pieces.push(piece);
        }
        let mut roll = 0.0;
        if is_closed {
            let first = pieces[0].station(0.0).frame.rotation;
            let corner = shortest_turn(axes * DVec3::X, first * DVec3::X);
            let last = corner.ok_or(Flaw::DoublesBack(0))? * axes;
            roll = rotation::to_vector(last.conjugate() * first).x / length;
        }
        let end = points.last().copied().filter(|_| !is_closed);
        Ok(Self(Arc::new(Data { pieces, end, is_closed, is_smooth, span, length, roll })))
    }

    /// Those that it was made from.
    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        self.0.pieces.iter().map(Piece::start).chain(self.0.end)
    }

    /// Of the data that its clones share.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// In metres, of one lap.
    pub fn length(&self) -> f64 {
        self.0.length
    }

    /// Whether it ends where it starts.
    pub fn is_closed(&self) -> bool {
        self.0.is_closed
    }

    /// Whether it is a spline.
    pub fn is_smooth(&self) -> bool {
        self.0.is_smooth
    }

    fn laps(&self, along: f64, lap: f64) -> f64 {
        if self.0.is_closed { libm::floor(along / lap) } else { 0.0 }
    }

    /// The whole laps before a parameter, and the index of its piece.
    fn locate(&self, parameter: f64) -> (f64, usize) {
        let laps = self.laps(parameter, self.0.span);
        let within = parameter - laps * self.0.span;
        (laps, self.0.pieces.partition_point(|piece| piece.first <= within).max(1) - 1)
    }

    /// A parameter as one of a piece's own.
    fn within(&self, (laps, index): (f64, usize), parameter: f64) -> (&Piece, f64) {
        let piece = &self.0.pieces[index];
        (piece, parameter - laps * self.0.span - piece.first)
    }

    fn station_on(&self, at @ (laps, _): (f64, usize), parameter: f64) -> Station {
        let (piece, along) = self.within(at, parameter);
        let Station { place, frame, turning } = piece.station(along);
        Station {
            place: place + laps * self.0.length,
            frame: frame * Pose::from_rotation(rotation::about(DVec3::X, self.0.roll * place)),
            turning: turning + frame.rotation * DVec3::X * self.0.roll,
        }
    }

    /// The station at a parameter.
    pub fn station(&self, parameter: f64) -> Station {
        self.station_on(self.locate(parameter), parameter)
    }

    /// The parameter at so many metres from the start.
    pub fn parameter_at(&self, place: f64) -> f64 {
        let laps = self.laps(place, self.0.length);
        let within = place - laps * self.0.length;
        let index = self.0.pieces.partition_point(|piece| piece.place <= within).max(1) - 1;
        let piece = &self.0.pieces[index];
        laps * self.0.span + piece.first + piece.parameter_at(within)
    }

    /// The station abreast of a point, near a parameter that has [followed](Self::follow) it. On a
    /// polyline it stays on that parameter's line, and so is a smooth function of the point.
    pub fn abreast(&self, point: DVec3, parameter: f64) -> Station {
        if self.0.is_smooth {
            return self.station(self.descend(point, parameter));
        }
        let at = self.locate(parameter);
        let (piece, along) = self.within(at, parameter);
        self.station_on(at, parameter - along + piece.along_chord(point))
    }

    /// Brings a parameter to a point that has moved. It keeps to its own stretch where the curve
    /// crosses itself, unless the point has been put somewhere else altogether.
    pub fn follow(&self, point: DVec3, parameter: f64) -> f64 {
        let near = self.approach(point, parameter);
        let (piece, along) = self.within(self.locate(near), near);
        let distance = piece.derivatives(along)[0].distance(point);
        if distance <= piece.span / 2.0 {
            return near;
        }
        let far = self.nearest(point);
        let laps = self.laps(parameter - far + self.0.span / 2.0, self.0.span);
        if self.distance(point, far) < distance / 2.0 { far + laps * self.0.span } else { near }
    }

    /// The parameter of the nearest point of all.
    pub fn nearest(&self, point: DVec3) -> f64 {
        let guesses = self.0.pieces.iter().map(|piece| {
            let along = piece.along_chord(point).clamp(0.0, piece.span);
            (piece.derivatives(along)[0].distance_squared(point), piece.first + along)
        });
        let best = guesses.min_by(|a, b| a.0.total_cmp(&b.0));
        self.approach(point, best.map_or(0.0, |(_, parameter)| parameter))
    }

    fn approach(&self, point: DVec3, parameter: f64) -> f64 {
        if self.0.is_smooth { self.descend(point, parameter) } else { self.walk(point, parameter) }
    }

    fn derivatives(&self, parameter: f64) -> [DVec3; 3] {
        let (piece, along) = self.within(self.locate(parameter), parameter);
        piece.derivatives(along)
    }

    fn distance(&self, point: DVec3, parameter: f64) -> f64 {
        self.derivatives(parameter)[0].distance(point)
    }

    /// Newton's method, with steps halved until they come nearer.
    fn descend(&self, point: DVec3, mut parameter: f64) -> f64 {
        for _ in 0..MAX_STEPS {
            let [position, slope, bend] = self.derivatives(parameter);
            let (gap, squared) = (point - position, slope.length_squared());
            let mut step = gap.dot(slope) / (squared - gap.dot(bend)).max(0.1 * squared);
            // Below this, rounding hides whether a step comes nearer.
            let fine = 1e-6 * gap.length() + 1e-13 * (parameter.abs() + point.length());
            while step.abs() > fine && self.distance(point, parameter + step) > gap.length() {
                step /= 2.0;
            }
            parameter += step;
            if step.abs() <= fine || step.is_nan() {
                break;
            }
        }
        parameter
    }

    /// Goes from line to line, across the planes that halve the corners. The parameter that it
    /// gives is well inside its line, so that rounding can't put it on another.
    fn walk(&self, point: DVec3, parameter: f64) -> f64 {
        let Data { pieces, is_closed, span, .. } = &*self.0;
        let (mut laps, mut index) = self.locate(parameter);
        let is_past = |before: usize| {
            let (before, after) = (&pieces[before], &pieces[(before + 1) % pieces.len()]);
            before.along_chord(point) - before.span + after.along_chord(point) > 0.0
        };
        let last = pieces.len() - 1;
        for _ in 0..last {
            let before = index.checked_sub(1).unwrap_or(last);
            if (index < last || *is_closed) && is_past(index) {
                (laps, index) = if index < last { (laps, index + 1) } else { (laps + 1.0, 0) };
            } else if (index > 0 || *is_closed) && !is_past(before) {
                (laps, index) = (laps - f64::from(index == 0), before);
            } else {
                break;
            }
        }
        let piece = &pieces[index];
        let along = piece.along_chord(point).clamp(0.01 * piece.span, 0.99 * piece.span);
        laps * span + piece.first + along
    }
}

/// Axes with this X, and Y as near to the curve's own as it can be.
fn upright(tangent: DVec3) -> DQuat {
    let across = tangent.cross(DVec3::Y);
    let z = if across.length() > 1e-6 { across } else { DVec3::Z.reject_from(tangent) }.normalize();
    DQuat::from_mat3(&DMat3::from_cols(tangent, z.cross(tangent), z)).normalize()
}

impl fmt::Debug for Curve {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Curve({} pieces, {} m)", self.0.pieces.len(), self.0.length)
    }
}
