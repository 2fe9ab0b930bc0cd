//! Connectors and Constraints, with handles resolved against a Universe.

use crate::describe::{EndKind, Host, Placement};
use crate::error::{label, mismatch};
use crate::{Connector, Constraint, Coordinate, Error, JointKind, Result, Universe, check};
use glam::{DQuat, DVec3};
use s2core::universe::{ConnectorRecord, JointSpec, Name, Site, Strength};
use s2math::Pose;
use s2utils::Key;

/// A Constraint that is ready to add.
pub(crate) struct ConstraintDef {
    pub(crate) spec: JointSpec,
    pub(crate) sites: Vec<Site>,
    pub(crate) connectors: Vec<Option<Key>>,
    pub(crate) strength: Strength,
}

pub(crate) fn check_strength(Strength { force, torque }: Strength) -> Result<Strength> {
    Ok(Strength {
        force: check::bound("the breaking force", force)?,
        torque: check::bound("the breaking torque", torque)?,
    })
}

#[derive(Clone, Copy)]
struct Side {
    site: Site,
    connector: Option<Key>,
    has_axis: bool,
    /// Whether its frame is still to be chosen.
    bare: bool,
}

fn placed_already() -> Error {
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

impl Connector {
    pub(super) fn record(&self, name: Option<Name>, part: Option<Key>) -> Result<ConnectorRecord> {
        let (frame, has_axis) = match self.placement {
            Placement::Point(point) => (Pose::from_position(point), false),
            Placement::Axis(point, axis) => {
                (Pose::new(point, check::alignment(DVec3::X, axis)?), true)
            }
            Placement::Frame(pose) => (pose, true),
        };
        let site = Site { part, frame: check::pose(frame)? };
        Ok(ConnectorRecord::new(name, site, has_axis, self.user_data))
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
                Side { site, connector: None, has_axis: true, bare: true }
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
        let mut sides = [self.ends[0].resolve(universe)?, self.ends[1].resolve(universe)?];
        if sides[0].site.part == sides[1].site.part {
            return Err(mismatch("both of its ends are on the same part, or in the world"));
        }
        let mut blank = Coordinate::new();
        match self.settings.kind {
            JointKind::Distance => blank = self.span(universe, &mut sides)?,
            JointKind::PointOnLine | JointKind::PointOnPlane => {
                self.place_point_and_guide(universe, &mut sides)?
            }
            _ => self.place_bare_ends(universe, &mut sides)?,
        }
        Ok(ConstraintDef {
            spec: self.settings.lower(self.settings.law()?, blank, self.start)?,
            sites: sides.map(|side| side.site).into(),
            connectors: sides.map(|side| side.connector).into(),
            strength: check_strength(self.strength)?,
        })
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
        let [first, second] = sides.map(|side| universe.core.site_state(&side.site).pose.position);
        let length = first.distance(second);
        Ok(if self.settings.changes.is_empty() {
            Coordinate::new().limits(length, length)
        } else {
            Coordinate::new().rest(length)
        })
    }

    fn place_bare_ends(&self, universe: &Universe, sides: &mut [Side; 2]) -> Result<()> {
        let in_world = sides.map(|side| universe.core.site_state(&side.site).pose);
        let frame = self.meeting_frame(sides, in_world)?;
        let apart = self.starting_pose(sides[0].bare || sides[1].bare)?;
        let frames =
            if sides[0].bare { [frame * apart.inverse(), frame] } else { [frame, frame * apart] };
        for ((side, host), frame) in sides.iter_mut().zip(in_world).zip(frames) {
            if side.bare {
                side.site.frame = host.inverse_mul(&frame);
            }
        }
        Ok(())
    }

    /// Places a point, and the line or plane that guides it.
    fn place_point_and_guide(&self, universe: &Universe, sides: &mut [Side; 2]) -> Result<()> {
        let hosts = sides.map(|side| universe.core.site_state(&side.site).pose);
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
            point.site.frame.position = hosts[1].inverse_transform_point(place);
        }
        if guide.bare {
            let frame = Pose::new(place, self.orientation(true)?) * apart.inverse();
            guide.site.frame = hosts[0].inverse_mul(&frame);
        }
        Ok(())
    }

    /// The second frame in the first. If neither can be moved to suit, a start can only pick turns.
    fn starting_pose(&self, has_bare_end: bool) -> Result<Pose> {
        let kind = self.settings.kind;
        let Some(start) = self.start else { return Ok(Pose::IDENTITY) };
        match kind.coordinates().first() {
            Some(first) if first.winds || has_bare_end && !first.angular => {
                self.settings.displacement(start)
            }
            _ => Err(kind.refuses("start between these ends")),
        }
    }

    fn is_aimed(&self) -> bool {
        self.axis.or(self.settings.second_axis).is_some()
    }

    /// Of a bare end's frame, in the world.
    fn orientation(&self, needs_axis: bool) -> Result<DQuat> {
        if needs_axis && self.axis.is_none() {
            return Err(mismatch("it needs an `axis`, or a Connector"));
        }
        self.settings.orientation(self.axis.unwrap_or(DVec3::X))
    }

    /// Where in the world the two ends meet.
    fn meeting_frame(&self, sides: &[Side; 2], in_world: [Pose; 2]) -> Result<Pose> {
        let needs_axis = !matches!(self.settings.kind, JointKind::Ball | JointKind::Fixed);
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
