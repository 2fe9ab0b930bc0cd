//! Version 1 of the portable section.
//!
//! Every later release must read what these types have written. A variant may be added at the end
//! of an enum. Any other change needs a new version, with a conversion from this one.
//!
//! Units are SI. Geometries, palettes, curves, tracks and laws are indices into the [`Library`].

#![allow(missing_docs)]

use crate::{constraint, mirror_enums, mirror_structs, model, sim, universe};
use s2utils::Codec;

/// All of a Universe that outlasts a release, but for how its Systems are described.
#[derive(Codec)]
pub struct Image {
    pub gravity: Vector,
    pub length_scale: f64,
    pub sleeping: bool,
    pub bounce_threshold: Amount,
    pub plane_normal: Option<usize>,
    /// With the Objects that have been reported as outside them.
    pub bounds: Option<(Bounds, Vec<Handle>)>,
    pub steps: u64,
    /// The time and the step count at the last change of step.
    pub epoch: (f64, u64),
    pub library: Library,
    pub allocators: Allocators,
    /// The default comes first.
    pub systems: Vec<System>,
    pub interactions: Vec<([SystemSlot; 2], Interaction)>,
    pub objects: Vec<Object>,
    pub connectors: Vec<Connector>,
    /// Inner joints, Constraints, ties and guides.
    pub joints: Vec<Joint>,
    pub prescriptions: Vec<Prescriptions>,
    pub animations: Vec<super::animation::Animation>,
    /// Those given for the next step.
    pub forces: Vec<Force>,
    pub targets: Vec<(Handle, Frame)>,
}

/// A generation in the high half, and a slot in the low.
#[derive(Codec)]
pub struct Handle(pub u64);

/// The slot of a System's handle.
#[derive(Codec)]
pub struct SystemSlot(pub usize);

/// The name of a Model.
#[derive(Codec)]
pub struct Model(pub String);

/// A number that is not negative.
#[derive(Codec)]
pub struct Amount(pub f64);

#[derive(Codec)]
pub struct Vector(pub [f64; 3]);

#[derive(Codec)]
pub struct Frame {
    pub position: [f64; 3],
    /// X, Y, Z and W.
    pub rotation: [f64; 4],
}

/// What decides the next handles of one kind.
#[derive(Codec)]
pub struct Allocator {
    /// By slot.
    pub generations: Vec<u32>,
    /// The last is used first.
    pub free: Vec<u32>,
}

#[derive(Codec)]
pub struct Allocators {
    pub systems: Allocator,
    pub objects: Allocator,
    pub parts: Allocator,
    pub shapes: Allocator,
    pub connectors: Allocator,
    pub joints: Allocator,
    pub controls: Allocator,
}

/// What may be shared. An entry refers only to earlier ones of its own kind.
#[derive(Codec, Default)]
pub struct Library {
    pub geometries: Vec<Geometry>,
    /// Materials, and the index of each triangle's.
    pub palettes: Vec<(Vec<Material>, Vec<u16>)>,
    pub curves: Vec<Curve>,
    pub tracks: Vec<Track>,
    pub pose_tracks: Vec<PoseTrack>,
    pub laws: Vec<Law>,
}

#[derive(Codec)]
pub enum Geometry {
    Sphere { radius: f64 },
    Cuboid { size: Vector },
    Capsule { radius: f64, length: f64 },
    Cylinder { radius: f64, length: f64 },
    HalfSpace { normal: Vector },
    Hull { vertices: Vec<Vector>, triangles: Vec<[u32; 3]> },
    Mesh { vertices: Vec<Vector>, triangles: Vec<[u32; 3]> },
    HeightField { heights: Vec<f64>, columns: usize, rows: usize, size: [f64; 2] },
    Compound { children: Vec<(Frame, usize)> },
}

#[derive(Codec)]
pub struct Curve {
    pub points: Vec<Vector>,
    pub is_smooth: bool,
    pub is_closed: bool,
}

#[derive(Codec)]
pub struct Track {
    pub keys: Vec<(f64, f64)>,
    pub interpolation: Interpolation,
    pub loops: bool,
}

#[derive(Codec)]
pub struct PoseTrack {
    pub keys: Vec<(f64, Frame)>,
    pub interpolation: Interpolation,
    pub loops: bool,
}

#[derive(Codec)]
pub enum Surface {
    Plane(Vector),
    Sphere(Amount),
    Facets(usize),
}

#[derive(Codec)]
pub enum Law {
    Joint(JointKind),
    /// The next of those that the program gives.
    Foreign,
    Screw {
        pitch: f64,
    },
    SixAxis,
    Guide {
        twist: usize,
        rate_only: [bool; 3],
    },
    OnCurve {
        curve: usize,
        is_rail: bool,
    },
    OnSurface(Surface),
    Rolling {
        surface: Surface,
        radius: Amount,
        is_wheel: bool,
    },
    Pulley {
        ratio: Amount,
    },
    Coupling {
        kind: CouplingKind,
        terms: Vec<Term>,
        sum: Option<f64>,
    },
    Flexure,
}

#[derive(Codec)]
pub struct Term {
    pub law: usize,
    pub coordinate: usize,
    pub factor: f64,
    pub ends: Vec<usize>,
    pub memory: [usize; 2],
}

#[derive(Codec)]
pub struct System {
    pub handle: Handle,
    pub is_enabled: bool,
    /// How far its bodies are ahead of the Universe's time, in seconds.
    pub lead: Amount,
}

#[derive(Codec)]
pub struct Object {
    pub handle: Handle,
    pub name: Option<String>,
    pub settings: ObjectSettings,
    /// While another stands in for it.
    pub own_model: Option<Model>,
    pub user_data: u64,
    /// The root comes first.
    pub parts: Vec<Part>,
    /// For each other part, the index of its parent, and its joint.
    pub tree: Vec<(usize, Handle)>,
    pub controls: Vec<Control>,
    /// The Models in which it has the drive law of wheels, and the spin that they leave out.
    pub wheels: Option<(Vec<Model>, Vector)>,
    pub character: Option<Character>,
}

#[derive(Codec)]
pub struct Part {
    pub handle: Handle,
    pub name: Option<String>,
    pub mass: Mass,
    pub state: PartState,
    pub user_data: u64,
    pub shapes: Vec<Shape>,
    /// If it is one of a rope.
    pub segment: Option<Segment>,
    pub reel: Option<Reel>,
}

#[derive(Codec)]
pub struct Shape {
    pub handle: Handle,
    pub geometry: usize,
    pub pose: Frame,
    pub density: Amount,
    pub color: Option<[u8; 3]>,
    pub material: Material,
    pub palette: Option<usize>,
    pub drag: Option<Box<Drag>>,
    pub tyre: Option<Tyre>,
    /// Its layers and its mask.
    pub filter: [u32; 2],
    pub role: Role,
    pub contact_events: bool,
    pub hooks: bool,
    pub user_data: u64,
    pub flesh: Option<Flesh>,
}

/// A cloth or a solid. Its shape's geometry has its present form.
#[derive(Codec)]
pub struct Flesh {
    pub rest: Vec<Vector>,
    pub cells: Cells,
    pub pinned: Vec<u32>,
    pub damping: f64,
    pub tolerance: f64,
    /// Relative to its part, in its shape's axes.
    pub velocities: Vec<Vector>,
}

#[derive(Codec)]
pub enum Cells {
    /// The numbers are the thickness, and the stiffnesses in stretch, shear and bending.
    Sheet {
        triangles: Vec<[u32; 3]>,
        bias: Vec<[u32; 2]>,
        numbers: [f64; 4],
    },
    Bulk {
        elements: Vec<[u32; 10]>,
        young: f64,
        poisson: f64,
    },
}

#[derive(Codec)]
pub struct Control {
    pub handle: Handle,
    pub law: ControlLaw,
    pub targets: Vec<(Handle, usize)>,
}

#[derive(Codec)]
pub struct Connector {
    pub handle: Handle,
    pub name: Option<String>,
    pub site: Site,
    pub has_axis: bool,
    pub figure: Option<Figure>,
    pub user_data: u64,
}

#[derive(Codec)]
pub enum Figure {
    Curve(usize),
    Surface(Surface),
}

#[derive(Codec)]
pub struct Joint {
    pub handle: Handle,
    pub name: Option<String>,
    pub law: usize,
    /// Each with the Connector that it follows.
    pub ends: Vec<(Site, Option<Handle>)>,
    pub inner: bool,
    pub controlled: [bool; 6],
    pub standing: Standing,
    pub state: JointState,
    pub strength: Option<Strength>,
    pub softness: Option<Softness>,
    /// The joints that it couples.
    pub sources: Vec<Handle>,
    pub user_data: u64,
}

#[derive(Codec)]
pub struct Prescriptions {
    pub holder: Holder,
    pub joint: Handle,
    /// By coordinate.
    pub runs: Vec<Option<Run>>,
}

#[derive(Codec)]
pub struct Run {
    pub course: Course,
    pub cap: Amount,
    pub ease: Amount,
    pub clock: Amount,
    pub stage: Stage,
}

#[derive(Codec)]
pub enum Course {
    Position(f64),
    Velocity(f64),
    Track(usize),
}

#[derive(Codec)]
pub enum Stage {
    Due(Amount),
    Acting { lead: Sample, since: f64, span: Amount },
}

mirror_structs! {
    Twist: sim::Twist { linear: Vector, angular: Vector }
    PartState: model::PartState { pose: Frame, twist: Twist }
    Aabb: cold::Aabb { min: Vector, max: Vector }
    Bounds: universe::Bounds { region: Aabb, fate: Fate }
    Locks: sim::Locks { translation: [bool; 3], rotation: [bool; 3] }
    ObjectSettings: universe::ObjectSettings {
        motion: Motion, model: Model, system: SystemSlot, enabled: bool, fixed_base: bool,
        self_collision: bool, can_sleep: bool, continuous: bool, locks: Locks,
        linear_damping: Amount, angular_damping: Amount, gravity_scale: f64,
    }
    MassProperties: s2math::MassProperties { mass: Amount, center: Vector, inertia: [Vector; 3] }
    Material: sim::Material {
        friction: Amount, restitution: Amount, rolling: Amount, spinning: Amount,
        friction_combine: Combine, restitution_combine: Combine,
    }
    Drag: crate::field::Drag { pressure: Amount, skin: Amount, lift: Option<Lift> }
    Lift: crate::field::Lift { slope: Amount, suction: Amount, stall: Amount }
    Site: universe::Site { part: Option<Handle>, frame: Frame }
    Drive: sim::Drive {
        stiffness: f64, damping: f64, position: f64, velocity: f64, feed_forward: f64, cap: Amount,
    }
    Axis: sim::Axis {
        limits: Option<[f64; 2]>, spring: Option<Drive>, motor: Option<Drive>, friction: Amount,
        armature: Amount; prescription = None; muscle = None
    }
    JointState: universe::joint::Parked {
        axes: Vec<Axis>, collide: bool, near: [f64; 6], memory: Option<Vec<f64>>,
    }
    Fibre: universe::Fibre {
        radius: Amount, density: Amount, spacing: Amount, stretch: [Amount; 2],
        bending: [Amount; 2], twist: [Amount; 2],
    }
    Segment: universe::rope::Segment {
        fibre: Fibre, length: Amount, joint: Option<Handle>, span: Amount,
    }
    Reel: universe::rope::Reel { goal: Amount, speed: Amount, acceleration: Amount, rate: f64 }
    Strength: universe::Strength { force: Amount, torque: Amount }
    Softness: sim::Softness { stiffness: [Amount; 2], damping: [Amount; 2] }
    ControlLaw: universe::ControlLaw {
        name: String, mode: ControlMode, drive: Drive, value: f64, user_data: u64,
        gearings: Vec<Gearing>,
    }
    Gearing: universe::Gearing { ratio: f64, share: Amount, skew: Option<f64> }
    Tyre: sim::Tyre { stiffness: [Amount; 2], side_grip: Amount }
    Character: universe::character::Character {
        gait: Gait, jump: Option<Amount>, guide: Handle, stance: Stance,
    }
    Gait: universe::Gait {
        velocity: Vector, up: Option<Vector>, slope_limit: Amount, step_height: Amount,
        push_force: Amount, acceleration: Amount, air_acceleration: Amount,
    }
    Stance: universe::character::Stance {
        ground: Option<Foothold>, velocity: Vector, carried: Vector, heading: Vector, rise: f64, lag: Amount,
        is_stepping: bool,
    }
    Foothold: universe::Foothold {
        shape: Handle, piece: u32, offset: Vector, normal: Vector, belt: Vector,
    }
    Sample: s2math::keyframes::Sample { value: f64, rate: f64 }
    Force: universe::motion::AppliedForce {
        part: Handle, force: Vector, torque: Vector, point: Option<Vector>; span = sim::Span::STEP
    }
}

mirror_enums! {
    Motion: sim::Motion { Dynamic, Kinematic, Static }
    Role: sim::Role { Solid, Sensor, QueryOnly }
    Combine: sim::Combine { Average, GeometricMean, Min, Multiply, Max }
    Mass: universe::Mass { FromShapes, Total(mass: Amount), Given(all: Box<MassProperties>) }
    Fate: universe::Fate { Report, Disable, Remove, Wrap }
    Interaction: sim::Interaction { Adopt, Exchange, OneWay(driver: SystemSlot), Ignore }
    Standing: universe::Standing { Enabled, Disabled, Broken }
    ControlMode: universe::ControlMode { Effort, Position, Velocity, Brake, MeanVelocity }
    Holder: universe::Holder { Joint(joint: Handle), Turns(joint: Handle), Base(object: Handle) }
    Interpolation: s2math::keyframes::Interpolation { Step, Linear, Cubic }
    CouplingKind: constraint::CouplingKind { Gear, RackAndPinion, General }
    JointKind: sim::JointKind {
        Ball, Hinge, Slider, Fixed, Distance, Universal, Planar, Cylindrical, Wheel, SteeredWheel,
        PointOnLine, PointOnPlane,
    }
}
