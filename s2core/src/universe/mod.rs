//! Objects, and all else that has a name and a handle, on top of the bodies of a [`Simulation`].
//!
//! The records here outlive the bodies, colliders and joints that stand for them, which are made
//! anew when an Object changes its Model. Each fact is stored once: in the simulation while it is
//! *live* there, and in its record while it is *parked*.
//!
//! Callers pass live keys and valid numbers. What can still go wrong is an [`Unbuildable`], and a
//! call that returns one has changed nothing.
//!
//! [`Unbuildable`]: crate::model::Unbuildable

pub mod animation;
mod audit;
mod bounds;
mod breaking;
mod build;
mod character;
mod connector;
mod control;
mod coordinates;
mod coupling;
mod course;
mod differential;
mod driving;
mod fields;
mod fit;
mod joint;
mod keepsake;
mod linkage;
mod mass;
mod merge;
mod mobility;
mod motion;
mod names;
mod object;
mod planar;
pub mod portable;
mod prescription;
mod query;
mod resume;
mod rope;
mod shape;
mod skin;
mod soft;
mod softness;
mod split;
mod stand_in;
mod step;
mod strays;
mod switch;
mod system;
mod tie;
mod traction;
mod trail;
mod wheels;

pub use bounds::{Bounds, Departure, Fate};
pub use breaking::{Break, Standing, Strength};
pub use character::{Foothold, Gait};
pub use connector::{ConnectorRecord, Figure, Site};
pub use control::{ControlLaw, ControlMode, ControlRecord, Gearing};
pub use coordinates::{Freedom, Inexpressible};
pub use coupling::Source;
pub use course::{Course, Prescribed};
pub use fit::{FIT_TOLERANCE, Misfit};
pub use joint::{JointRecord, JointSpec};
pub use keepsake::Keepsake;
pub use mass::{Mass, Totals};
pub use merge::Refusal;
pub use mobility::{MAX_MOBILITY_BODIES, MAX_MOBILITY_ROWS, Oversize};
pub use names::ROOT_NAME;
pub use object::{ChildDef, ObjectDef, ObjectRecord, ObjectSettings, PartDef, PartRecord};
pub use prescription::{Holder, MAX_TILT};
pub use query::{Hit, Nearest};
pub use rope::{Fibre, MAX_ROPE_SEGMENTS, ROPE_ENDS, RopeDef, hanging};
pub use shape::{ShapeDef, ShapeRecord};
pub use switch::{Addition, Switch, SwitchReason};
pub use system::{Region, SystemRecord, system_id};
pub use tie::{Starts, Tie, TieDef, leaders_first};

use crate::sim::{Settings, Simulation, Span};
use crate::stamped::Stamped;
use s2math::Pose;
use s2utils::{Arena, CloneInPlace, Codec, Key, Pool, Spare};
use std::collections::BTreeMap;

/// Shared between the Objects made from one description.
pub type Name = std::sync::Arc<str>;

/// An independent world of Objects and Constraints.
#[derive(CloneInPlace, Codec)]
pub struct Universe {
    sim: Simulation,
    systems: Arena<SystemRecord>,
    objects: Stamped<Arena<ObjectRecord>>,
    parts: Stamped<Arena<PartRecord>>,
    shapes: Stamped<Arena<ShapeRecord>>,
    connectors: Arena<ConnectorRecord>,
    /// Both inner joints and Constraints.
    joints: Arena<JointRecord>,
    /// Of the Constraints that can break, so that a step looks at no others.
    strengths: BTreeMap<Key, Strength>,
    /// Of those that are soft.
    softnesses: BTreeMap<Key, crate::sim::Softness>,
    ropes: rope::Ropes,
    couplings: coupling::Couplings,
    controls: Arena<ControlRecord>,
    /// The controls of a mean velocity. Some may have been removed.
    differentials: std::collections::BTreeSet<Key>,
    prescriptions: BTreeMap<Holder, prescription::Group>,
    animations: BTreeMap<Key, animation::Animation>,
    #[codec(skip)]
    animation_scratch: Spare<animation::Scratch>,
    /// The Objects that have the drive law of wheels.
    vehicles: BTreeMap<Key, wheels::Vehicle>,
    characters: BTreeMap<Key, character::Character>,
    #[codec(skip)]
    character_scratch: Spare<character::Scratch>,
    /// Kept by part until the step, so that they outlast a rebuild.
    forces: Vec<motion::AppliedForce>,
    /// The same for the poses that the roots of kinematic Objects are to reach.
    targets: Vec<(Key, Pose, Span)>,
    /// Made since the last step.
    pending_switches: Vec<Switch>,
    stand_ins: stand_in::StandIns,
    trails: trail::Trails,
    report: step::Report,
    border: Option<Box<bounds::Border>>,
    plane_normal: Option<usize>,
    /// Holds nothing between calls.
    scratch: Vec<Key>,
}

// All that this layer keeps of an Object of one shape, of which there may be millions.
const _: () =
    assert!(size_of::<ObjectRecord>() + size_of::<PartRecord>() + size_of::<ShapeRecord>() <= 352);

/// Something that has user data. A shape's is in its collider.
#[derive(Clone, Copy, Debug)]
pub enum Item {
    /// An Object.
    Object(Key),
    /// A part.
    Part(Key),
    /// A Connector.
    Connector(Key),
    /// An inner joint or a Constraint.
    Joint(Key),
    /// A control.
    Control(Key),
}

impl Universe {
    /// An empty Universe with a default System.
    pub fn new(settings: Settings) -> Self {
        let mut systems = Arena::default();
        systems.insert(SystemRecord::default());
        Self {
            sim: Simulation::new(settings),
            systems,
            stand_ins: Default::default(),
            trails: Default::default(),
            scratch: Vec::new(),
            objects: Stamped::default(),
            parts: Stamped::default(),
            shapes: Stamped::default(),
            connectors: Arena::default(),
            joints: Arena::default(),
            strengths: BTreeMap::new(),
            softnesses: BTreeMap::new(),
            ropes: Default::default(),
            couplings: Default::default(),
            controls: Arena::default(),
            differentials: Default::default(),
            prescriptions: BTreeMap::new(),
            animations: BTreeMap::new(),
            animation_scratch: Default::default(),
            vehicles: BTreeMap::new(),
            characters: BTreeMap::new(),
            character_scratch: Default::default(),
            forces: Vec::new(),
            targets: Vec::new(),
            pending_switches: Vec::new(),
            report: step::Report::default(),
            border: None,
            plane_normal: None,
        }
    }

    /// The bodies.
    #[inline]
    pub fn sim(&self) -> &Simulation {
        &self.sim
    }

    /// Changes how the bodies are stepped.
    pub fn set_settings(&mut self, settings: Settings) {
        let is_rescaled = settings.length_scale != self.sim.settings().length_scale;
        self.sim.set_settings(settings);
        if is_rescaled {
            // The inertia that stands in for a point mass's follows the scale.
            let leaders = self.parts.iter().filter(|(_, part)| part.led_body().is_some());
            leaders
                .map(|(key, _)| key)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|it| self.refit(it));
        }
    }

    /// Changes the threads that step them.
    pub fn set_pool(&mut self, pool: Pool) {
        self.sim.set_pool(pool);
    }

    /// Every Object.
    #[inline]
    pub fn objects(&self) -> &Arena<ObjectRecord> {
        &self.objects
    }

    /// The parts of every Object.
    #[inline]
    pub fn parts(&self) -> &Arena<PartRecord> {
        &self.parts
    }

    /// The shapes of every part.
    #[inline]
    pub fn shapes(&self) -> &Arena<ShapeRecord> {
        &self.shapes
    }

    /// While these stay the same, so do all Objects, parts and shapes, but for the state of their bodies.
    pub fn stamps(&self) -> [u64; 4] {
        [
            self.objects.stamp(),
            self.parts.stamp(),
            self.shapes.stamp(),
            self.sim.state.colliders.stamp(),
        ]
    }

    /// Every Connector that has a handle.
    pub fn connectors(&self) -> &Arena<ConnectorRecord> {
        &self.connectors
    }

    /// Every inner joint and Constraint.
    pub fn joints(&self) -> &Arena<JointRecord> {
        &self.joints
    }

    /// The controls of every Object.
    pub fn controls(&self) -> &Arena<ControlRecord> {
        &self.controls
    }

    /// Replaces an item's user data.
    pub fn set_user_data(&mut self, item: Item, user_data: u64) {
        *match item {
            Item::Object(key) => &mut self.objects[key].user_data,
            Item::Part(key) => &mut self.parts[key].user_data,
            Item::Connector(key) => &mut self.connectors[key].user_data,
            Item::Joint(key) => &mut self.joints[key].user_data,
            Item::Control(key) => &mut self.controls[key].law.user_data,
        } = user_data;
    }
}
