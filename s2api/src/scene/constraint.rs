//! Connectors, and the Constraints between them.

use super::fields::Fields;
use super::joint::{self, KINDS, Settings};
use super::reader::{Members, Names, Reader};
use super::value::Value;
use crate::{
    Anchor, Connector, ConnectorHandle, Constraint, End, JointKind, ObjectHandle, Pose, Result,
    Universe, World,
};
use glam::DVec3;

const SPOT_FIELDS: &[&str] = &["at", "axis", "rotation", "user_data"];

/// What a build has added so far, in the order of the file.
#[derive(Default)]
pub(super) struct Handles {
    pub objects: Vec<ObjectHandle>,
    pub connectors: Vec<ConnectorHandle>,
}

/// A Connector, but for what it is on.
#[derive(Clone, Copy, Debug, Default)]
struct Spot {
    pose: Pose,
    axis: Option<DVec3>,
    is_frame: bool,
    user_data: u64,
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
    kind: JointKind,
    ends: [EndEntry; 2],
    name: Option<String>,
    at: Option<DVec3>,
    axis: Option<DVec3>,
    rope_length: Option<f64>,
    enabled: Option<bool>,
    breaks_at: Option<f64>,
    breaks_at_torque: Option<f64>,
    settings: Settings,
}

impl Spot {
    fn read(fields: &Fields) -> Result<Self> {
        fields.exclusive("axis", &["rotation"])?;
        Ok(Self {
            pose: fields.pose()?,
            axis: fields.read("axis", Value::direction)?,
            is_frame: fields.get("rotation").is_some(),
            user_data: fields.read("user_data", Value::whole)?.unwrap_or_default(),
        })
    }

    fn on(self, anchor: impl Into<Anchor>) -> Connector {
        let connector = match self.axis {
            Some(axis) => Connector::axis(anchor, self.pose.position, axis),
            None if self.is_frame => Connector::frame(anchor, self.pose),
            None => Connector::point(anchor, self.pose.position),
        };
        connector.user_data(self.user_data)
    }
}

/// A Connector in an Object's own description.
pub(super) fn inner_connector(value: Value, members: &Members, root: &str) -> Result<Connector> {
    let fields = value.fields(&[&["part"], SPOT_FIELDS])?;
    let part = fields.read("part", |name| members.parts.check("part", name))?;
    Ok(Spot::read(&fields)?.on(part.unwrap_or(root)))
}

impl Reader<'_> {
    /// One of the scene's own Connectors.
    pub fn shared_site(&self, value: Value) -> Result<Site> {
        self.site(&value.fields(&[&["object", "part"], SPOT_FIELDS])?)
    }

    fn site(&self, fields: &Fields) -> Result<Site> {
        let has_spot = SPOT_FIELDS.iter().any(|name| fields.get(name).is_some());
        let mut site =
            Site { spot: has_spot.then(|| Spot::read(fields)).transpose()?, ..Site::default() };
        if fields.get("object").or(fields.get("part")).is_some() {
            let &(entry, object) = self.objects.find("object", fields.required("object")?)?;
            site.object = Some(object);
            site.part = fields
                .read("part", |name| self.members[entry].parts.check("part", name))?
                .map(str::to_owned);
        }
        Ok(site)
    }

    pub fn end(&self, value: Value) -> Result<EndEntry> {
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

    pub fn constraint(&self, value: Value, names: &mut Names<()>) -> Result<ConstraintEntry> {
        let fields = joint::constraint_fields(value)?;
        let define = |name: Value| {
            names.define("constraint", name.text()?, name, ())?;
            name.text().map(str::to_owned)
        };
        let length = || fields.required("length")?.not_negative();
        Ok(ConstraintEntry {
            kind: value.variant(&KINDS)?,
            name: fields.read("name", define)?,
            ends: fields.required("between")?.array(|end| self.end(end))?,
            at: fields.read("at", Value::vector)?,
            axis: fields.read("axis", Value::direction)?,
            rope_length: (value.kind() == "Rope").then(length).transpose()?,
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
        Ok(self.spot.unwrap_or_default().on(self.anchor(universe, handles)?))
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

    fn end(&self, universe: &Universe, handles: &Handles) -> Result<End> {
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
        let (first, second) =
            (self.ends[0].end(universe, handles)?, self.ends[1].end(universe, handles)?);
        let mut constraint = match self.rope_length {
            Some(length) => Constraint::rope(first, second, length),
            None => Constraint::new(self.kind, first, second),
        };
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
