//! The frozen types of a recording, version 1, in postcard's encoding.
//!
//! A variant may be added at the end of an enum, with a new version, and old files then still
//! open. Nothing else here may change. No type is recursive.
//!
//! A frame is a [`Head`], and then [`Change`]s to what the Universe's last frame left. Things are
//! named by their slots, which [`s2api::inspect::slot`] gives.

use s2api::Pose;
use s2api::glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;
pub const MOST_UNIVERSES: usize = 4096;

/// The first chunk.
#[derive(Serialize, Deserialize)]
pub struct Preface {
    pub title: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Head {
    pub universe: String,
    pub step: u64,
    pub time: f64,
    /// The bit of each [`Detail`](super::Detail) that is recorded.
    pub details: u32,
}

/// `None` removes.
#[derive(Serialize, Deserialize)]
pub enum Change {
    Settings(Settings),
    Graph(Graph),
    System(u32, Option<System>),
    Object(u32, Option<Object>),
    Part(u32, Option<Part>),
    Link(u32, Option<Link>),
    Connector(u32, Option<Connector>),
    /// By a digest of its contents.
    Mesh(u64, Option<Mesh>),
    /// So many bytes follow, as `rows.rs` says.
    Rows(Table, u64),
    // These hold for their frame alone.
    Mark(Mark),
    Note(Note),
    /// The seconds in a processing block since the last frame. Its name follows those of the blocks
    /// around it, with `/` between them.
    BlockTime(String, f64),
}

/// What changes at most steps is in rows of 64-bit words. Numbers are the bits of an `f64`, in
/// SI units and world axes, unless said otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Table {
    /// By part: its position, and its quaternion as x, y, z, w.
    Poses,
    /// By part: the velocity of its origin, and its angular velocity.
    Velocities,
    /// By part: its mass, and its centre of mass in its own frame.
    Masses,
    /// By dynamic part: an [`Activity`], and the least slot of a part in its island. Both are
    /// whole numbers.
    Activities,
    /// By shape: x, y and z of each vertex, in the shape's frame.
    Vertices,
    /// By link: force, torque, the error's length and angle; then the position, velocity and
    /// effort of each coordinate.
    Readings,
    /// By part, for each contact that it lists: the slot of the other part, and the number of
    /// points. Then, as the bits of `f32`s: the normal into this part and the force on it; and
    /// for each point its place in this part's frame, separation and normal force.
    Contacts,
    /// One row: kinetic energy, that of gravity, and that of springs and strain.
    Energies,
}

impl Table {
    pub const ALL: [Self; 8] = [
        Self::Poses,
        Self::Velocities,
        Self::Masses,
        Self::Activities,
        Self::Vertices,
        Self::Readings,
        Self::Contacts,
        Self::Energies,
    ];
}

/// The words of a row of [`Table::Readings`] before those of its coordinates.
pub const READING_HEAD: usize = 8;

pub enum Activity {
    Asleep = 1,
    Awake = 2,
    Iterated = 3,
    SolvedDirectly = 4,
}

/// A position, and a quaternion as x, y, z, w.
pub type Placement = [f64; 7];

#[inline]
pub fn placement(pose: Pose) -> Placement {
    let ([x, y, z], [i, j, k, w]) = (pose.position.to_array(), pose.rotation.to_array());
    [x, y, z, i, j, k, w]
}

pub fn pose([x, y, z, i, j, k, w]: Placement) -> Pose {
    Pose { position: DVec3::new(x, y, z), rotation: DQuat::from_xyzw(i, j, k, w) }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub up: [f64; 3],
    pub gravity: [f64; 3],
    pub length_scale: f64,
    /// The first part that carries an observer.
    pub observer: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    pub blocks: Vec<Block>,
    pub edges: Vec<(u32, u32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub name: String,
    pub depth: u32,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct System {
    pub name: String,
    pub enabled: bool,
    pub time_step: f64,
    pub substeps: u32,
    /// Its precision, scheme and integrator, in words.
    pub method: String,
    pub region: Option<[[f64; 3]; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub generation: u32,
    pub name: String,
    pub enabled: bool,
    pub motion: Motion,
    pub standing: Option<Standing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Motion {
    Dynamic,
    Kinematic,
    Fixed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub model: String,
    pub dof: u64,
    pub system: Option<u32>,
    pub host: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub generation: u32,
    pub name: String,
    pub object: u32,
    pub shapes: Vec<Shape>,
}

/// A shape, or one child of a compound.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub figure: Figure,
    pub pose: Placement,
    pub is_sensor: bool,
    pub colour: Option<[u8; 3]>,
}

/// Lengths, and a plane's normal, lie along Y.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Figure {
    Sphere {
        radius: f64,
    },
    Box {
        size: [f64; 3],
    },
    Capsule {
        radius: f64,
        length: f64,
    },
    Cylinder {
        radius: f64,
        length: f64,
    },
    Plane,
    Mesh {
        mesh: u64,
    },
    /// The triangles of a mesh, on a row of [`Table::Vertices`].
    Deformable {
        mesh: u64,
        row: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    pub vertex_count: u32,
    /// Empty for a deformable.
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

/// An inner joint or a Constraint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub generation: u32,
    pub name: String,
    /// The name of its [`JointKind`](s2api::JointKind).
    pub kind: String,
    pub is_constraint: bool,
    pub enabled: bool,
    pub broken: bool,
    pub ends: Vec<Site>,
    pub coordinates: Vec<Coordinate>,
}

/// A frame on a part, or in the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Site {
    pub part: Option<u32>,
    pub pose: Placement,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coordinate {
    pub name: String,
    pub angular: bool,
    pub limits: Option<[f64; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Connector {
    pub name: String,
    pub site: Site,
    /// Points along its curve, in its own frame.
    pub curve: Vec<[f64; 3]>,
    /// Its surface, in the frame of its part, unless that has the same as a shape.
    pub surface: Vec<Shape>,
}

/// Something for the timeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub kind: MarkKind,
    pub object: Option<u32>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MarkKind {
    Switch,
    Transfer,
    Break,
    Regroup,
    Fault,
}

/// An entry of a stream.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub channel: String,
    pub time: f64,
    pub value: Vec<Token>,
    pub lines: Vec<([[f64; 3]; 2], [u8; 4])>,
    pub triangles: Vec<([[f64; 3]; 3], [u8; 4])>,
}

/// A value, flat: a list or a record is followed by its items.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Token {
    Nothing,
    Bool(bool),
    Integer(i128),
    Number(f64),
    Text(String),
    Vector([f64; 3]),
    Rotation([f64; 4]),
    Pose(Placement),
    /// Row by row.
    Matrix(Vec<Vec<f64>>),
    List(u64),
    /// Its kind, and the names of its fields.
    Record(String, Vec<String>),
}

/// Adds a value's encoding to a frame.
pub fn append(frame: &mut Vec<u8>, value: &impl Serialize) {
    *frame = postcard::to_extend(value, std::mem::take(frame))
        .expect("every list of the format knows its length");
}
