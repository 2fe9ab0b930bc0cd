//! Physics through the public API alone, with default settings, against closed forms.
//!
//! Unless a test says otherwise: Y is up, steps are 1/60 s, friction is 0.5, nothing bounces, is
//! damped or sleeps, and bodies are uniform solids. A tolerance that follows from the step has its
//! formula beside it. The others are budgets: 5 mm for a contact or a joint, 0.5° for a limit, and
//! 1% for forces, speeds and periods.

mod arms;
mod bad_numbers;
mod breaking;
mod car;
mod clusters;
mod conservation;
mod crowds;
mod curves;
mod detection;
mod determinism;
mod divergence;
mod drive_laws;
mod every_constraint;
mod every_pair;
mod expect;
mod fast_joints;
pub mod fixture;
mod free_bodies;
mod friction;
mod guided_references;
mod heaps;
mod heavy_loads;
mod impacts;
mod joint_drives;
mod joint_kinds;
mod joint_limits;
mod joint_loads;
mod jointed;
mod kept;
mod length_scale;
mod linkages;
mod menagerie;
mod platforms;
mod positions;
mod prescriptions;
mod reduced;
mod reeling;
pub mod reference;
mod removal;
mod resting;
mod robot_inertia;
mod rolling_car;
mod ropes;
mod settings;
mod skins;
mod sleeping;
mod soft_and_geared;
mod surfaces;
mod transmissions;
