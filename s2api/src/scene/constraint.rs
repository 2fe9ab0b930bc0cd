//! Connectors, and the Constraints between them.

use super::fields::Fields;
use super::joint::{self, KINDS, Settings};
use super::reader::{Members, Names, Reader};
use super::relation::{self, Basis};
use super::value::Value;
use crate::{
    Anchor, Connector, ConnectorHandle, Constraint, Curve, End, ObjectHandle, Pose, Result, Shape,
    Universe, World,
};
use glam::DVec3;

const SPOT_FIELDS: &[&str] = &["at", "axis", "rotation", "curve", "surface", "user_data"];

/// What a build has added so far, in the order of the file.
#[derive(Default)]
pub(super) struct Handles {
    pub objects: Vec<ObjectHandle>,
    pub connectors: Vec<ConnectorHandle>,
}

/// A Connector, but for what it is on.
#[derive(Clone, Debug, Default)]
struct Spot {
    pose: Pose,
    form: SpotForm,
    user_data: u64,
}

#[derive(Clone, Debug, Default)]
enum SpotForm {
    #[default]
    Point,
    Axis(DVec3),
    Frame,
    Curve(Curve),
    Surface(Box<Shape>),
}

/// The world, an Object or one of its parts, and perhaps a spot on it.
#[derive(Clone, Debug, Default)]
pub(super) struct Site {
    object: Option<usize>,
    part: Option<String>,
    spot: Option<Spot>,
}

#[derive(Clone, Debug)]
pub(super) enum EndEntry {
    Site(Site),
    /// A Connector of an Object, by name.
    Member(usize, String),
    /// One of the scene's own Connectors.
    Shared(usize),
}

#[derive(Clone, Debug)]
pub(super) struct ConstraintEntry {
    basis: Basis,
    name: Option<String>,
    at: Option<DVec3>,
    axis: Option<DVec3>,
    enabled: Option<bool>,
    breaks_at: Option<f64>,
    breaks_at_torque: Option<f64>,
    settings: Settings,
}

impl Spot {
    fn on(&self, anchor: impl Into<Anchor>) -> Connector {
        let connector = match &self.form {
            SpotForm::Point => Connector::point(anchor, self.pose.position),
            SpotForm::Axis(axis) => Connector::axis(anchor, self.pose.position, *axis),
            SpotForm::Frame => Connector::frame(anchor, self.pose),
            SpotForm::Curve(curve) => Connector::curve(anchor, curve),
            SpotForm::Surface(form) => {
                Connector::surface(anchor, Shape::clone(form).pose(self.pose))
            }
        };
        connector.user_data(self.user_data)
    }
}

impl Reader<'_> {
    fn spot(&mut self, fields: &Fields) -> Result<Spot> {
        fields.exclusive("axis", &["rotation", "surface"])?;
        fields.exclusive("curve", &["at", "axis", "rotation", "surface"])?;
        let form = (fields.read("axis", Value::direction)?.map(SpotForm::Axis))
            .or(fields.read("curve", relation::curve)?.map(SpotForm::Curve))
            .or(fields
                .read("surface", |it| self.form(it))?
                .map(|it| SpotForm::Surface(Box::new(it.shape()))))
            .or(fields.get("rotation").map(|_| SpotForm::Frame));
        Ok(Spot {
            pose: fields.pose()?,
            form: form.unwrap_or_default(),
            user_data: fields.read("user_data", Value::whole)?.unwrap_or_default(),
        })
    }

    /// A Connector in an Object's own description.
    pub fn inner_connector(
        &mut self,
        value: Value,
        members: &Members,
        root: &str,
    ) -> Result<Connector> {
        let fields = value.fields(&[&["part"], SPOT_FIELDS])?;
        let part = fields.read("part", |name| members.parts.check("part", name))?;
        Ok(self.spot(&fields)?.on(part.unwrap_or(root)))
    }

    /// One of the scene's own Connectors.
    pub fn shared_site(&mut self, value: Value) -> Result<Site> {
        self.site(&value.fields(&[&["object", "part"], SPOT_FIELDS])?)
    }

    fn site(&mut self, fields: &Fields) -> Result<Site> {
        let has_spot = SPOT_FIELDS.iter().any(|name| fields.get(name).is_some());
        let mut site =
            Site { spot: has_spot.then(|| self.spot(fields)).transpose()?, ..Site::default() };
        if fields.get("object").or(fields.get("part")).is_some() {
            let &(entry, object) = self.objects.find("object", fields.required("object")?)?;
            site.object = Some(object);
            site.part = fields
                .read("part", |name| self.members[entry].parts.check("part", name))?
                .map(str::to_owned);
        }
        Ok(site)
    }

    pub fn end(&mut self, value: Value) -> Result<EndEntry> {
        if value.as_text().is_some() {
            let &(_, object) = self.objects.find("object", value)?;
            return Ok(EndEntry::Site(Site { object: Some(object), ..Site::default() }));
        }
        if !value.is_record() {
            let forms = "an object's name in quotes, World, or a record";
            return value
                .choice(&[("World", ())])
                .map(|()| EndEntry::Site(Site::default()))
                .map_err(|_| value.expected(forms));
        }
        let fields = value.fields(&[&["object", "part", "connector"], SPOT_FIELDS])?;
        let Some(name) = fields.get("connector") else {
            return self.site(&fields).map(EndEntry::Site);
        };
        fields.exclusive("connector", &[&["part"], SPOT_FIELDS].concat())?;
        Ok(match fields.read("object", |object| self.objects.find("object", object))? {
            Some(&(entry, object)) => EndEntry::Member(
                object,
                self.members[entry].connectors.check("connector", name)?.to_owned(),
            ),
            None => EndEntry::Shared(*self.connectors.find("connector", name)?),
        })
    }

    pub fn constraint(&mut self, value: Value, names: &mut Names<()>) -> Result<ConstraintEntry> {
        let fields = joint::constraint_fields(value)?;
        let basis = self.basis(value.variant(&KINDS)?, &fields, names)?;
        let define = |name: Value| {
            names.define("constraint", name.text()?, name, ())?;
            name.text().map(str::to_owned)
        };
        Ok(ConstraintEntry {
            basis,
            name: fields.read("name", define)?,
            at: fields.read("at", Value::vector)?,
            axis: fields.read("axis", Value::direction)?,
            enabled: fields.read("enabled", Value::flag)?,
            breaks_at: fields.read("breaks_at", Value::ceiling)?,
            breaks_at_torque: fields.read("breaks_at_torque", Value::ceiling)?,
            settings: Settings::read(&fields)?,
        })
    }
}

impl Site {
    fn anchor(&self, universe: &Universe, handles: &Handles) -> Result<Anchor> {
        Ok(match (self.object.map(|index| handles.objects[index]), &self.part) {
            (None, _) => World.into(),
            (Some(object), None) => object.into(),
            (Some(object), Some(part)) => universe.part(object, part)?.into(),
        })
    }

    pub fn connector(&self, universe: &Universe, handles: &Handles) -> Result<Connector> {
        Ok(self.spot.clone().unwrap_or_default().on(self.anchor(universe, handles)?))
    }
}

impl EndEntry {
    /// The Connector that it names, or else a new one at its place.
    pub fn connector(&self, universe: &mut Universe, handles: &Handles) -> Result<ConnectorHandle> {
        match self {
            Self::Site(site) => universe.add(site.connector(universe, handles)?),
            Self::Member(object, name) => universe.connector(handles.objects[*object], name),
            Self::Shared(index) => Ok(handles.connectors[*index]),
        }
    }

    pub fn end(&self, universe: &Universe, handles: &Handles) -> Result<End> {
        Ok(match self {
            Self::Site(site) if site.spot.is_some() => site.connector(universe, handles)?.into(),
            Self::Site(site) => site.anchor(universe, handles)?.into(),
            Self::Member(object, name) => {
                universe.connector(handles.objects[*object], name)?.into()
            }
            Self::Shared(index) => handles.connectors[*index].into(),
        })
    }
}

impl ConstraintEntry {
    pub fn constraint(&self, universe: &Universe, handles: &Handles) -> Result<Constraint> {
        let mut constraint = self.basis.constraint(universe, handles)?;
        constraint = self.enabled.into_iter().fold(constraint, Constraint::enabled);
        constraint = self.breaks_at.into_iter().fold(constraint, Constraint::breaks_at);
        constraint =
            self.breaks_at_torque.into_iter().fold(constraint, Constraint::breaks_at_torque);
        constraint = self.name.iter().fold(constraint, Constraint::name);
        constraint = self.at.into_iter().fold(constraint, Constraint::at);
        constraint = self.axis.into_iter().fold(constraint, Constraint::axis);
        Ok(self.settings.on_constraint(constraint))
    }
}
