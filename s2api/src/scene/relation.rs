//! What only some Constraints have: curves, surfaces, pulleys, and couplings of coordinates.

use super::constraint::{EndEntry, Handles};
use super::control::coordinate_name;
use super::fields::Fields;
use super::reader::{Members, Names, Reader};
use super::value::Value;
use crate::{Constraint, Curve, End, JointCoordinate, JointKind, Object, Result, Universe};
use glam::DVec3;

/// A Constraint's kind, with all that its constructor takes.
#[derive(Clone, Debug)]
pub(super) enum Basis {
    Plain(JointKind, [EndEntry; 2]),
    /// With a length, a lead or a radius.
    Sized(fn(End, End, f64) -> Constraint, [EndEntry; 2], f64),
    /// Its ends, and their pulleys.
    Pulley([EndEntry; 2], Box<[EndEntry; 2]>, f64),
    Geared(fn(JointCoordinate, JointCoordinate, f64) -> Constraint, [CoordinateEntry; 2], f64),
    Coupling(Vec<(CoordinateEntry, f64)>, Option<f64>),
}

/// A coordinate of a joint of the Object of this index, or else of a Constraint.
#[derive(Clone, Debug)]
pub(super) struct CoordinateEntry {
    object: Option<usize>,
    owner: String,
    name: Option<String>,
}

/// The fields that this kind of joint or Constraint has to itself.
pub(super) fn own_fields(kind: &str) -> &'static [&'static str] {
    match kind {
        "Rope" => &["length"],
        "Screw" => &["lead"],
        "RollingBall" | "RollingWheel" | "RackAndPinion" => &["radius"],
        "Pulley" => &["over", "ratio"],
        "Gear" => &["ratio"],
        "Coupling" => &["factors", "sum"],
        _ => &[],
    }
}

pub(super) fn curve(value: Value) -> Result<Curve> {
    type Make = fn(Vec<DVec3>) -> Result<Curve>;
    let kinds: [(_, Make); 4] = [
        ("Polyline", Curve::polyline),
        ("ClosedPolyline", Curve::closed_polyline),
        ("Spline", Curve::spline),
        ("ClosedSpline", Curve::closed_spline),
    ];
    let make = value.variant(&kinds)?;
    let points = value.parameters(&["points"])?.required("points")?.each(Value::vector)?;
    make(points).map_err(|error| value.blame(error))
}

pub(super) fn tie(object: Object, value: Value, members: &Members) -> Result<Object> {
    let fields = value.fields(&[&["follower", "leader", "ratio", "offset"]])?;
    let name = |field| coordinate_name(fields.required(field)?, members);
    let (ratio, offset) =
        (fields.read("ratio", Value::number)?, fields.read("offset", Value::number)?);
    Ok(object.tie_with(
        name("follower")?,
        name("leader")?,
        ratio.unwrap_or(1.0),
        offset.unwrap_or(0.0),
    ))
}

impl Reader<'_> {
    /// `earlier` has the names of the Constraints before this one.
    pub fn basis(
        &mut self,
        kind: JointKind,
        fields: &Fields,
        earlier: &Names<()>,
    ) -> Result<Basis> {
        let between = fields.required("between")?;
        let number = |name| fields.required(name)?.number();
        let coordinate = |value| self.coordinate(value, earlier);
        match kind {
            JointKind::Gear => {
                return Ok(Basis::Geared(
                    Constraint::gear,
                    between.array(coordinate)?,
                    number("ratio")?,
                ));
            }
            JointKind::RackAndPinion => {
                let coordinates = between.array(coordinate)?;
                return Ok(Basis::Geared(
                    Constraint::rack_and_pinion,
                    coordinates,
                    number("radius")?,
                ));
            }
            JointKind::Coupling => {
                let (coordinates, given) = (between.each(coordinate)?, fields.required("factors")?);
                let factors = given.each(Value::number)?;
                if factors.len() != coordinates.len() {
                    return Err(given.expected("one factor for each coordinate"));
                }
                let terms = coordinates.into_iter().zip(factors).collect();
                return Ok(Basis::Coupling(terms, fields.read("sum", Value::number)?));
            }
            _ => {}
        }
        let ends = between.array(|end| self.end(end))?;
        let radius = || fields.required("radius")?.positive();
        Ok(match fields.whole.kind() {
            "Rope" => {
                Basis::Sized(Constraint::rope, ends, fields.required("length")?.not_negative()?)
            }
            "Screw" => Basis::Sized(Constraint::screw, ends, number("lead")?),
            "RollingBall" => Basis::Sized(Constraint::rolling_ball, ends, radius()?),
            "RollingWheel" => Basis::Sized(Constraint::rolling_wheel, ends, radius()?),
            "Pulley" => {
                let over = fields.required("over")?.array(|end| self.end(end))?;
                Basis::Pulley(
                    ends,
                    Box::new(over),
                    fields.read("ratio", Value::positive)?.unwrap_or(1.0),
                )
            }
            _ => Basis::Plain(kind, ends),
        })
    }

    fn coordinate(&self, value: Value, earlier: &Names<()>) -> Result<CoordinateEntry> {
        let fields = value.fields(&[&["object", "joint", "constraint", "coordinate"]])?;
        fields.exclusive("constraint", &["object", "joint"])?;
        let (object, owner) = match fields.get("constraint") {
            Some(name) => (None, earlier.check("earlier constraint", name)?),
            None => {
                let &(entry, object) = self.objects.find("object", fields.required("object")?)?;
                (
                    Some(object),
                    self.members[entry].joints.check("joint", fields.required("joint")?)?,
                )
            }
        };
        let name = fields.read("coordinate", Value::text)?.map(str::to_owned);
        Ok(CoordinateEntry { object, owner: owner.to_owned(), name })
    }
}

impl CoordinateEntry {
    fn find(&self, universe: &Universe, handles: &Handles) -> Result<JointCoordinate> {
        let whole: JointCoordinate = match self.object {
            Some(object) => universe.joint(handles.objects[object], &self.owner)?.into(),
            None => universe.constraint(&self.owner)?.into(),
        };
        Ok(JointCoordinate { name: self.name.as_deref().map(Into::into), ..whole })
    }
}

impl Basis {
    pub fn constraint(&self, universe: &Universe, handles: &Handles) -> Result<Constraint> {
        let end = |end: &EndEntry| end.end(universe, handles);
        let find = |coordinate: &CoordinateEntry| coordinate.find(universe, handles);
        Ok(match self {
            Self::Plain(kind, [a, b]) => Constraint::new(*kind, end(a)?, end(b)?),
            Self::Sized(make, [a, b], size) => make(end(a)?, end(b)?, *size),
            Self::Pulley([a, b], over, ratio) => {
                Constraint::pulley(end(a)?, end(&over[0])?, end(&over[1])?, end(b)?, *ratio)
            }
            Self::Geared(make, [a, b], ratio) => make(find(a)?, find(b)?, *ratio),
            Self::Coupling(terms, sum) => {
                let terms =
                    terms.iter().map(|(coordinate, factor)| Ok((find(coordinate)?, *factor)));
                Constraint::coupling(terms.collect::<Result<Vec<_>>>()?, *sum)
            }
        })
    }
}
