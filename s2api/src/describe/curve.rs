//! Curves in space, for beads and rails.

use crate::limits::{MAX_CURVE_POINTS, MAX_LENGTH};
use crate::{Error, ErrorKind, IntoVec3, Result, check};
use s2math::Pose;
use s2math::curve::{self, Flaw};

/// A curve through points, for a [`Connector::curve`](crate::Connector::curve). Clones share their
/// data.
///
/// A *place* on it is in metres from its first point. A closed curve runs from its last point back
/// to its first, which is not given twice.
///
/// ```
/// # use s2api::prelude::*;
/// let circle = (0..32).map(|at| DQuat::from_rotation_y(f64::from(at) * std::f64::consts::PI / 16.0));
/// let track = Curve::closed_spline(circle.map(|turn| turn * DVec3::Z * 10.0))?;
/// assert!((track.length() - 62.832).abs() < 1e-3);
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Curve(pub(crate) curve::Curve);

impl Curve {
    /// Straight lines through two points or more. At a corner, what slides along it loses the part
    /// of its velocity that is across the next line.
    pub fn polyline(points: impl IntoIterator<Item = impl IntoVec3>) -> Result<Self> {
        Self::new(points, false, false)
    }

    /// A [`polyline`](Self::polyline) round three points or more.
    pub fn closed_polyline(points: impl IntoIterator<Item = impl IntoVec3>) -> Result<Self> {
        Self::new(points, false, true)
    }

    /// A cubic spline through two points or more, whose curvature is continuous.
    pub fn spline(points: impl IntoIterator<Item = impl IntoVec3>) -> Result<Self> {
        Self::new(points, true, false)
    }

    /// A [`spline`](Self::spline) round three points or more, which is as smooth at its seam.
    pub fn closed_spline(points: impl IntoIterator<Item = impl IntoVec3>) -> Result<Self> {
        Self::new(points, true, true)
    }

    fn new(
        points: impl IntoIterator<Item = impl IntoVec3>,
        is_smooth: bool,
        is_closed: bool,
    ) -> Result<Self> {
        let points =
            points.into_iter().take(MAX_CURVE_POINTS + 1).enumerate().map(|(index, it)| {
                let point = check::position("its position", it.into_vec3());
                point.map_err(|error| error.within(format_args!("point {index}")))
            });
        let made = points.collect::<Result<Vec<_>>>().and_then(|points| {
            check::count("points or more", points.len(), MAX_CURVE_POINTS)?;
            curve::Curve::new(&points, is_smooth, is_closed).map_err(describe)
        });
        made.map(Self).map_err(|error| error.within("Curve"))
    }

    /// Its length in metres: of one lap, if it is closed.
    pub fn length(&self) -> f64 {
        self.0.length()
    }

    /// Whether it ends where it starts.
    pub fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    /// The frame that a [rail](crate::Constraint::rail) has at a place, in the frame of the points.
    ///
    /// Its X is the tangent. Its Y starts as near to the points' Y as it can, and rolls as little
    /// as it can: on a closed curve, steadily, so that it comes round to where it began. Past the
    /// ends of an open curve it goes straight on.
    pub fn pose_at(&self, place: f64) -> Result<Pose> {
        let parameter = self.0.parameter_at(check::signed("the place", place, MAX_LENGTH)?);
        Ok(self.0.station(parameter).frame)
    }
}

fn describe(flaw: Flaw) -> Error {
    let cause = match flaw {
        Flaw::TooFew => "it needs two points, or three if it is closed".to_owned(),
        Flaw::Repeats(index) => format!("point {index} is where the next one is"),
        Flaw::DoublesBack(index) => format!("it doubles back at or after point {index}"),
    };
    Error::new(ErrorKind::BadGeometry, cause)
}
