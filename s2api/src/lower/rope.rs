//! Ropes, as Objects of ordinary parts and joints.

use crate::describe::Lay;
use crate::error::{label, mismatch};
use crate::limits::{MAX_LENGTH, MAX_MAGNITUDE, MAX_ROPE_SEGMENTS, MIN_MASS, MIN_ROPE_RADIUS};
use crate::{Connector, Error, ErrorKind, Joint, Model, Object, Part, Result, Rope, Shape, check};
use glam::{DQuat, DVec3};
use s2core::universe::{Fibre, Mass, ROPE_ENDS, RopeDef, hanging};
use s2math::Pose;
use std::f64::consts::PI;

/// The speed of sound in polyester rope, in m/s.
const WAVE_SPEED: f64 = 2000.0;
/// A bundle of fibres a hundredth as thick bends this much more easily than a solid rod.
const LIMPNESS: f64 = 1e-4;
/// The default dampings over their stiffnesses, in seconds.
const STRETCH_TIME: f64 = 0.005;
const BENDING_TIME: f64 = 0.2;
/// The default length of a segment, in radii, and the most segments by default.
const SPACING: f64 = 10.0;
const MOST_BY_DEFAULT: f64 = 48.0;

pub(crate) fn segment_name(index: usize) -> String {
    format!("segment[{index}]")
}

/// A place along a rope. Rounding may put its far end a little past its length.
pub(crate) fn check_distance(distance: f64, length: f64) -> Result<f64> {
    let is_end = (distance - length).abs() <= 1e-9 * length;
    if is_end {
        Ok(length)
    } else {
        check::range("the distance along the rope", distance, 0.0, length)
    }
}

impl Rope {
    fn whole_length(&self) -> f64 {
        match &self.lay {
            Lay::Between([start, end]) => self.length.unwrap_or(start.distance(*end)),
            Lay::Along(curve) => curve.length(),
        }
    }

    pub(crate) fn segment_count(&self) -> usize {
        let fitting = (self.whole_length() / (SPACING * self.radius)).round();
        self.segments.unwrap_or((fitting.min(MOST_BY_DEFAULT) as usize).max(1))
    }

    /// Where it starts, and each segment from its start to its end.
    fn chords(&self) -> Result<(DVec3, Vec<DVec3>)> {
        let count = self.segment_count();
        check::count("segments", count, MAX_ROPE_SEGMENTS)?;
        check::range("the number of segments", count as f64, 1.0, MAX_ROPE_SEGMENTS as f64)?;
        match &self.lay {
            &Lay::Between([start, end]) => {
                let gap = check::position("the end", end)? - check::position("the start", start)?;
                let least = (gap.length() * (1.0 - 1e-9)).max(MIN_ROPE_RADIUS);
                let each = check::range("the length", self.whole_length(), least, MAX_LENGTH)?
                    / count as f64;
                let down =
                    check::direction("the direction of sag", self.sag.unwrap_or(DVec3::NEG_Y))?;
                if count == 1 && gap.length() < each * (1.0 - 1e-9) {
                    return Err(mismatch("a rope of one segment can't sag"));
                }
                Ok((
                    start,
                    hanging(gap / each, count, down).into_iter().map(|it| it * each).collect(),
                ))
            }
            Lay::Along(_) if self.length.is_some() || self.sag.is_some() => {
                Err(mismatch("its curve lays it, so it takes no `length` or `sag`"))
            }
            Lay::Along(curve) => {
                let point = |index| curve.pose_at(curve.length() * index as f64 / count as f64);
                let points = (0..=count).map(point).collect::<Result<Vec<_>>>()?;
                let chords = points.array_windows().map(|[a, b]| b.position - a.position);
                Ok((points[0].position, chords.collect()))
            }
        }
    }

    fn fibre(&self, pattern: &Part, lengths: &[f64]) -> Result<Fibre> {
        let (radius, length) = (self.radius, lengths.iter().sum::<f64>());
        if let Some(index) = lengths.iter().position(|&it| it <= 2.0 * radius) {
            let cause = format_args!(
                "segment {index} is {:.3e} m long, which is no more than the rope is thick",
                lengths[index]
            );
            return Err(Error::new(ErrorKind::BadGeometry, cause));
        }
        let mass = match pattern.mass {
            Mass::FromShapes => {
                check::amount("the density", pattern.shapes[0].density)?
                    * PI
                    * radius
                    * radius
                    * length
            }
            Mass::Total(mass) => mass,
            Mass::Given(_) => return Err(mismatch("a rope takes a mass, but no mass properties")),
        };
        let least = 4.0 * MIN_MASS * lengths.len() as f64;
        let density = check::range("the mass", mass, least, MAX_MAGNITUDE)? / length;
        let stiffness = (density * WAVE_SPEED * WAVE_SPEED).min(MAX_MAGNITUDE);
        let limp = (LIMPNESS * stiffness * radius * radius / 4.0).min(MAX_MAGNITUDE);
        let stretch = self.stretch.unwrap_or([stiffness, STRETCH_TIME * stiffness]);
        let bending = self.bending.unwrap_or([limp, BENDING_TIME * limp]);
        let twist = self.twist.unwrap_or(bending);
        if check::bound("the stiffness in stretch", stretch[0])? == 0.0 {
            return Err(check::bad_number("the stiffness in stretch", 0.0, "more than 0"));
        }
        check::amount("the stiffness in bending", bending[0])?;
        check::amount("the stiffness in twist", twist[0])?;
        check::amount("the damping in stretch", stretch[1])?;
        check::amount("the damping in bending", bending[1])?;
        check::amount("the damping in twist", twist[1])?;
        Ok(Fibre {
            radius,
            density,
            spacing: length / lengths.len() as f64,
            stretch,
            bending,
            twist,
        })
    }

    /// The Object that has this rope, with a part for each segment.
    pub(super) fn unroll(&self, object: &Object) -> Result<(Object, RopeDef)> {
        check::range("the radius", self.radius, MIN_ROPE_RADIUS, MAX_LENGTH)?;
        let (start, chords) = self.chords()?;
        let lengths: Vec<_> = chords.iter().map(|chord| chord.length()).collect();
        let fibre = self.fibre(&object.root, &lengths)?;
        let segment = |index: usize| -> Result<Part> {
            let (length, is_end) = (lengths[index], [index == 0, index + 1 == lengths.len()]);
            let (geometry, pose) = fibre
                .capsule(length, is_end)
                .map_err(|it| Error::new(ErrorKind::BadGeometry, it))?;
            let shape = Shape { geometry: Ok(geometry), pose, ..object.root.shapes[0].clone() };
            Ok(Part::new(shape).mass_properties(fibre.mass(length)))
        };

        let mut rotation: DQuat = check::alignment(DVec3::X, chords[0])?;
        let mut unrolled = Object {
            rope: None,
            root_name: Some(segment_name(0).into()),
            root: segment(0)?,
            children: Vec::new(),
            connectors: Vec::new(),
            model: object.model.or(Some(Model::Deformable)),
            pose: check::pose(object.pose)? * Pose::new(start, rotation),
            ..object.clone()
        };
        for index in 1..chords.len() {
            // The shortest turn, so that it starts with no twist.
            let turn = check::alignment(DVec3::X, rotation.conjugate() * chords[index])?;
            let joint = Joint::ball(segment_name(index - 1), DVec3::X * lengths[index - 1]);
            unrolled =
                unrolled.part(segment_name(index), segment(index)?, joint.start_rotation(turn));
            rotation = (rotation * turn).normalize();
        }

        let length = lengths.iter().sum();
        let ends = ROPE_ENDS.into_iter().zip([0.0, length]);
        for (name, distance) in ends.chain(self.connectors.iter().map(|it| (&*it.0, it.1))) {
            let checked = check_distance(distance, length);
            let mut left = checked.map_err(|error| error.within(label("Connector", Some(name))))?;
            let mut index = 0;
            while index + 1 < lengths.len() && left >= lengths[index] {
                (left, index) = (left - lengths[index], index + 1);
            }
            unrolled =
                unrolled.connector(name, Connector::frame(segment_name(index), DVec3::X * left));
        }
        unrolled.children.extend_from_slice(&object.children);
        unrolled.connectors.extend_from_slice(&object.connectors);
        Ok((unrolled, RopeDef { fibre, lengths }))
    }
}
