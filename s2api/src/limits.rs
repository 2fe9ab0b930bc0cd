//! The largest and smallest values that the API takes. A call refuses what lies beyond them.
//!
//! They are far from any real use, and keep the products that a step forms inside the range of
//! `f32`. Applied forces and torques need only be finite: a step reports an Object that they blow
//! up. A later release may widen any of them.

/// Any component of a position, in metres, and any joint coordinate.
pub const MAX_LENGTH: f64 = 1e10;
/// Any component of a velocity, in m/s or rad/s.
pub const MAX_SPEED: f64 = 1e8;
/// The mass of a body that moves, in kilograms.
pub const MIN_MASS: f64 = 1e-15;
/// Any other quantity, in SI units: a mass, an inertia, a stiffness, an impulse.
pub const MAX_MAGNITUDE: f64 = 1e18;
/// A coefficient of friction, a resistance to rolling or spinning, or a gravity scale.
pub const MAX_COEFFICIENT: f64 = 1e6;
/// A time step or substep, in seconds.
pub const MIN_TIME_STEP: f64 = 1e-9;
/// A time step, in seconds.
pub const MAX_TIME_STEP: f64 = 10.0;
/// A Universe's length scale, in metres.
pub const MIN_LENGTH_SCALE: f64 = 1e-4;
/// A Universe's length scale, in metres.
pub const MAX_LENGTH_SCALE: f64 = 1e4;
/// The longest step of a Universe's Systems, over the shortest.
pub const MAX_STEP_RATIO: f64 = 10_000.0;
/// Systems in one Universe.
pub const MAX_SYSTEMS: usize = 254;
/// The time that one frame may catch up, in seconds.
pub const MAX_CATCH_UP: f64 = 60.0;
/// A Universe's time scale.
pub const MAX_TIME_SCALE: f64 = 1e3;
/// Steps from one detection of collisions to the next.
pub const MAX_DETECTION_STEPS: u32 = 64;
/// Substeps in one step.
pub const MAX_SUBSTEPS: u32 = 10_000;
/// Parts in one Object.
pub const MAX_PARTS: usize = 100_000;
/// Segments of one rope.
pub const MAX_ROPE_SEGMENTS: usize = 4096;
/// A rope's radius, in metres.
pub const MIN_ROPE_RADIUS: f64 = 1e-6;
/// The speed at which a rope is reeled, in m/s.
pub const MAX_REEL_SPEED: f64 = 100.0;
/// Shapes in one Universe.
pub const MAX_SHAPES: usize = 1 << 24;
/// Distances in one level-of-detail policy.
pub const MAX_LEVELS: usize = 16;
/// Keys in one curve.
pub const MAX_KEYFRAMES: usize = 1 << 22;
/// A prescribed position of an angle that counts no whole turns, in radians.
pub const MAX_TILT: f64 = 2.8;
/// Fluids and point gravities in one Universe.
pub const MAX_FIELDS: usize = 1024;
/// A character's slope limit, in radians: 86°.
pub const MAX_SLOPE_LIMIT: f64 = 1.5;
/// Observers in one Universe.
pub const MAX_OBSERVERS: usize = 1024;
/// Targets in one search of inverse kinematics, and goals of one Object.
pub const MAX_TARGETS: usize = 32;
/// Degrees of freedom in such a search.
pub const MAX_REACHING_DOFS: usize = 10_000;
/// The tolerance of a target, in metres or radians.
pub const MIN_TOLERANCE: f64 = 1e-12;
/// Moving bodies of which a mobility is found.
pub const MAX_MOBILITY_BODIES: usize = 128;
/// The rows of the joints and Constraints that hold them.
pub const MAX_MOBILITY_ROWS: usize = 2048;
/// How far a part may be from a pose that it is to have exactly, in radians and in metres at a
/// length scale of 1; and per second, from a velocity.
pub const FIT_TOLERANCE: f64 = 1e-6;
/// Universes in a Multiverse, when clones are added.
pub const MAX_UNIVERSES: usize = 1 << 20;
/// The size of a screw's lead, in metres a turn.
pub const MIN_LEAD: f64 = 1e-9;
/// The size of a ratio or a factor in a pulley, a coupling or a tie. The least is its reciprocal.
pub const MAX_RATIO: f64 = 1e6;
/// Coordinates in one coupling.
pub const MAX_COUPLED: usize = 6;
/// Points in one curve.
pub const MAX_CURVE_POINTS: usize = 1_000_000;
/// Ends of one custom Constraint.
pub const MAX_ENDS: usize = 8;
/// Equalities of one custom Constraint, and also its inequalities.
pub const MAX_CONDITIONS: usize = 6;
/// The size of a snapshot file, in bytes.
pub const MAX_SNAPSHOT_BYTES: u64 = 1 << 32;
/// Triangles in one cloth.
pub const MAX_CLOTH_TRIANGLES: usize = s2core::soft::MAX_CELLS;
/// Tetrahedra in one solid.
pub const MAX_TETRAHEDRA: usize = s2core::soft::MAX_ELEMENTS;
/// Threads in one pool.
pub const MAX_THREADS: usize = 1024;

// The core checks the mass of whole bodies, against its own copies.
const _: () =
    assert!(MIN_MASS == s2core::model::MIN_MASS && MAX_MAGNITUDE == s2core::model::MAX_MASS);

const _: () = assert!(
    MAX_MOBILITY_BODIES == s2core::universe::MAX_MOBILITY_BODIES
        && MAX_MOBILITY_ROWS == s2core::universe::MAX_MOBILITY_ROWS
        && FIT_TOLERANCE == s2core::universe::FIT_TOLERANCE
);

const _: () = assert!(MAX_ROPE_SEGMENTS == s2core::universe::MAX_ROPE_SEGMENTS);

const _: () = assert!(MAX_TILT == s2core::universe::MAX_TILT);

const _: () = assert!(MAX_SYSTEMS == s2core::sim::SystemId::LIMIT);
