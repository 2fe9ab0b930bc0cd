//! Connectors and Constraints, with handles resolved against a Universe.

use crate::describe::{EndKind, Host, Parameters, Placement};
use crate::error::{label, mismatch};
use crate::{
    Connector, Constraint, Coordinate, Error, ErrorKind, JointKind, Result, Universe, check,
};
use cold::Geometry;
use glam::{DQuat, DVec3};
use s2core::constraint::Surface;
use s2core::universe::{ConnectorRecord, Figure, JointSpec, Name, Site, Strength};
use s2math::Pose;
use s2utils::Key;

/// A Constraint that is ready to add.
pub(crate) struct ConstraintDef {
    pub(crate) spec: JointSpec,
    pub(crate) sites: Vec<Site>,
    pub(crate) connectors: Vec<Option<Key>>,
    /// The joints that it couples, in place of sites.
    pub(crate) sources: Vec<Key>,
}

impl ConstraintDef {
    pub(super) fn between(spec: JointSpec, sides: &[Side]) -> Self {
        let (sites, connectors) = sides.iter().map(|side| (side.site, side.connector)).unzip();
        Self { spec, sites, connectors, sources: Vec::new() }
    }

    pub(crate) fn add_to(self, universe: &mut Universe, constraint: &Constraint) -> Key {
        let (core, enabled) = (&mut universe.core, constraint.enabled);
        let key = match self.sources.is_empty() {
            true => core.add_constraint(self.spec, &self.sites, &self.connectors, enabled),
            false => core.add_coupling(self.spec, &self.sources, enabled),
        };
        core.set_strength(key, constraint.strength);
        if let Some(start) = constraint.start {
            core.set_joint_turns(key, 0, start);
        }
        if constraint.settings.kind == JointKind::Custom {
            universe.extensions.constraints.push(key);
        }
        key
    }
}

pub(crate) fn check_strength(Strength { force, torque }: Strength) -> Result<Strength> {
    Ok(Strength {
        force: check::bound("the breaking force", force)?,
        torque: check::bound("the breaking torque", torque)?,
    })
}

#[derive(Clone)]
pub(super) struct Side {
    pub(super) site: Site,
    connector: Option<Key>,
    pub(super) has_axis: bool,
    pub(super) figure: Option<Figure>,
    /// Whether its frame is still to be chosen.
    pub(super) bare: bool,
}

pub(super) fn placed_already() -> Error {
    mismatch("its Connector places it, so it takes no `at` or `axis`")
}

impl Host {
    /// The part, or none for the world.
    fn resolve(&self, universe: &Universe) -> Result<Option<Key>> {
        match self {
            Self::World => Ok(None),
            Self::Object(object) => Ok(Some(universe.get(*object)?.root().handle().key)),
            Self::Part(part) => Ok(Some(universe.get(*part)?.handle().key)),
            Self::Named(name) => Err(mismatch(format_args!(
                "the name `{name}` stands for a part only inside an Object; give a handle"
            ))),
        }
    }
}

fn surface_of(geometry: &Geometry) -> Result<Surface> {
    Surface::of(geometry).ok_or_else(|| {
        let kind = geometry.kind_name();
        let cause = format_args!(
            "this {kind} can't be a surface: give a half-space, a sphere, a height field, or a \
             mesh that has an area"
        );
        Error::new(ErrorKind::BadGeometry, cause)
    })
}

impl Connector {
    pub(super) fn record(&self, name: Option<Name>, part: Option<Key>) -> Result<ConnectorRecord> {
        let mut figure = None;
        let (frame, has_axis) = match self.placement {
            Placement::Point(point) => (Pose::from_position(point), false),
            Placement::Axis(point, axis) => {
                (Pose::new(point, check::alignment(DVec3::X, axis)?), true)
            }
            Placement::Frame(pose) => (pose, true),
            Placement::Curve(ref curve) => {
                figure = Some(Figure::Curve(curve.0.clone()));
                (Pose::IDENTITY, false)
            }
            Placement::Surface(ref shape) => {
                let (geometry, pose) = shape.placed()?;
                figure = Some(Figure::Surface(surface_of(geometry)?));
                (pose, false)
            }
        };
        let site = Site { part, frame: check::pose(frame)? };
        let mut record = ConnectorRecord::new(name, site, has_axis, self.user_data);
        record.figure = figure;
        Ok(record)
    }

    pub(crate) fn lower(&self, universe: &Universe) -> Result<ConnectorRecord> {
        let part = self.host.resolve(universe);
        part.and_then(|part| self.record(None, part)).map_err(|error| error.within("Connector"))
    }
}

impl EndKind {
    fn resolve(&self, universe: &Universe) -> Result<Side> {
        let placed = |record: &ConnectorRecord, connector| Side {
            site: record.site,
            connector,
            has_axis: record.has_axis,
            figure: record.figure.clone(),
            bare: false,
        };
        Ok(match self {
            Self::Shared(handle) => {
                let key = universe.get(*handle)?.handle().key;
                placed(&universe.core.connectors()[key], Some(key))
            }
            Self::Own(connector) => placed(&connector.lower(universe)?, None),
            Self::Bare(host) => {
                let site = Site { part: host.resolve(universe)?, frame: Pose::IDENTITY };
                Side { site, connector: None, has_axis: true, figure: None, bare: true }
            }
        })
    }
}

impl Constraint {
    pub(crate) fn lower(&self, universe: &Universe) -> Result<ConstraintDef> {
        let name = self.settings.name.as_deref();
        self.definition(universe).map_err(|error| error.within(label("Constraint", name)))
    }

    fn definition(&self, universe: &Universe) -> Result<ConstraintDef> {
        check_strength(self.strength)?;
        if let Parameters::Coupling { terms, sum } = &self.parameters {
            return self.couple(universe, terms, *sum);
        }
        let mut sides =
            self.ends.iter().map(|end| end.resolve(universe)).collect::<Result<Vec<_>>>()?;
        let is_one_part = sides.iter().all(|side| side.site.part == sides[0].site.part);
        let Some(pair) = sides.first_chunk_mut() else {
            return Err(mismatch("it needs two ends or more"));
        };
        if is_one_part && pair[0].site.part.and_then(|it| universe.core.flesh(it)).is_none() {
            return Err(mismatch("its ends are all on the same part, or in the world"));
        }
        let mut blank = Coordinate::new();
        match self.settings.kind {
            JointKind::Distance => blank = self.span(universe, pair)?,
            JointKind::PointOnLine | JointKind::PointOnPlane => {
                self.place_point_and_guide(universe, pair)?
            }
            JointKind::PointOnCurve | JointKind::Rail => return self.on_curve(universe, pair),
            JointKind::PointOnSurface | JointKind::Rolling => {
                return self.on_surface(universe, pair);
            }
            JointKind::Pulley | JointKind::Custom => return self.among(universe, &sides),
            _ => self.place_bare_ends(universe, pair)?,
        }
        Ok(ConstraintDef::between(
            self.settings.lower(self.settings.law()?, blank, self.start)?,
            &sides,
        ))
    }

    /// Places the ends of a distance Constraint, and gives the settings that follow from its length.
    fn span(&self, universe: &Universe, sides: &mut [Side; 2]) -> Result<Coordinate> {
        if self.is_aimed() || self.start.is_some() {
            return Err(JointKind::Distance.refuses("axis or start"));
        }
        if let Some(point) = self.at {
            let world = sides.iter_mut().find(|side| side.bare && side.site.part.is_none());
            let world = world.ok_or_else(|| mismatch("`at` needs the bare world as an end"))?;
            world.site.frame.position = check::position("the point", point)?;
        }
        let [first, second] =
            sides.each_ref().map(|side| universe.core.site_state(&side.site).pose.position);
        let length = first.distance(second);
        Ok(if self.settings.changes.is_empty() {
            Coordinate::new().limits(length, length)
        } else {
            Coordinate::new().rest(length)
        })
    }

    fn place_bare_ends(&self, universe: &Universe, sides: &mut [Side; 2]) -> Result<()> {
        let in_world = sides.each_ref().map(|side| universe.core.site_state(&side.site).pose);
        let frame = self.meeting_frame(sides, in_world)?;
        let apart = self.starting_pose(sides[0].bare || sides[1].bare)?;
        let frames =
            if sides[0].bare { [frame * apart.inverse(), frame] } else { [frame, frame * apart] };
        for (side, frame) in sides.iter_mut().zip(frames) {
            if side.bare {
                side.site.frame = universe.core.frame_at(side.site.part, &frame);
            }
        }
        Ok(())
    }

    /// Places a point, and the line or plane that guides it.
    fn place_point_and_guide(&self, universe: &Universe, sides: &mut [Side; 2]) -> Result<()> {
        let hosts = sides.each_ref().map(|side| universe.core.site_state(&side.site).pose);
        let [guide, point] = sides;
        if !point.bare && self.at.is_some() || !guide.bare && self.is_aimed() {
            return Err(placed_already());
        }
        if !guide.has_axis {
            return Err(mismatch("its first Connector must be an axis or a plane, not a point"));
        }
        // The bare world has no origin worth holding, so it takes the guide's.
        let origin = hosts[usize::from(!point.bare || point.site.part.is_some())].position;
        let place = check::position("the point", self.at.unwrap_or(origin))?;
        let apart = self.starting_pose(guide.bare)?;
        if point.bare {
            point.site.frame.position = universe
                .core
                .frame_at(point.site.part, &Pose::new(place, hosts[1].rotation))
                .position;
        }
        if guide.bare {
            let frame = Pose::new(place, self.orientation(true)?) * apart.inverse();
            guide.site.frame = universe.core.frame_at(guide.site.part, &frame);
        }
        Ok(())
    }

    /// The second frame in the first. If neither can be moved to suit, a start can only pick turns.
    fn starting_pose(&self, has_bare_end: bool) -> Result<Pose> {
        let kind = self.settings.kind;
        let Some(start) = self.start else { return Ok(Pose::IDENTITY) };
        match kind.coordinates().first() {
            Some(first)
                if first.winds || kind == JointKind::Screw || has_bare_end && !first.angular =>
            {
                self.settings.displacement(start)
            }
            _ => Err(kind.refuses("start between these ends")),
        }
    }

    pub(super) fn is_aimed(&self) -> bool {
        self.axis.or(self.settings.second_axis).is_some()
    }

    /// Of a bare end's frame, in the world.
    pub(super) fn orientation(&self, needs_axis: bool) -> Result<DQuat> {
        if needs_axis && self.axis.is_none() {
            return Err(mismatch("it needs an `axis`, or a Connector"));
        }
        self.settings.orientation(self.axis.unwrap_or(DVec3::X))
    }

    /// Where in the world the two ends meet.
    fn meeting_frame(&self, sides: &[Side; 2], in_world: [Pose; 2]) -> Result<Pose> {
        let needs_axis =
            !matches!(self.settings.kind, JointKind::Ball | JointKind::Fixed | JointKind::SixAxis);
        if let Some(placed) = sides.iter().position(|side| !side.bare) {
            if self.at.is_some() || self.is_aimed() {
                return Err(placed_already());
            }
            if needs_axis && !(sides[0].has_axis && sides[1].has_axis) {
                return Err(mismatch("it needs Connectors that have an axis, not points"));
            }
            return Ok(in_world[placed]);
        }
        let rotation = self.orientation(needs_axis)?;
        let origin = in_world[usize::from(sides[1].site.part.is_some())].position;
        Ok(Pose::new(check::position("the point", self.at.unwrap_or(origin))?, rotation))
    }
}
