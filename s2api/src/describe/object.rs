//! A physical thing, described without saying how it is simulated.

use super::Name;
use super::part::shape_shorthands;
use crate::{
    Connector, Control, IntoPose, IntoQuat, IntoVec3, Joint, LevelOfDetail, Material, Part, Shape,
};
use cold::Filter;
use glam::DVec3;
use s2core::universe::Tie;
use s2math::{MassProperties, Pose};
use std::fmt;

/// A physical thing: a tree of named [`Part`]s, the [`Joint`]s between them, [`Connector`]s and
/// [`Control`]s. A crate has one part, a car five.
///
/// The Object's frame is that of its first part, the root.
#[derive(Clone, Debug)]
#[must_use]
pub struct Object {
    pub(crate) name: Option<Name>,
    pub(crate) root_name: Option<Name>,
    pub(crate) root: Part,
    pub(crate) rope: Option<Box<crate::Rope>>,
    pub(crate) children: Vec<(Name, Part, Joint)>,
    pub(crate) connectors: Vec<(Name, Connector)>,
    pub(crate) controls: Vec<(Name, Control)>,
    pub(crate) ties: Vec<Tie<Name>>,
    pub(crate) prescriptions: Vec<(Name, crate::Prescription)>,
    pub(crate) drive_laws: Vec<(Model, crate::DriveLaw)>,
    pub(crate) character: Option<crate::Character>,
    pub(crate) system: Option<crate::SystemHandle>,
    pub(crate) motion: Motion,
    pub(crate) model: Option<Model>,
    pub(crate) level_of_detail: Option<LevelOfDetail>,
    pub(crate) pose: Pose,
    pub(crate) velocity: DVec3,
    pub(crate) angular_velocity: DVec3,
    pub(crate) linear_damping: f64,
    pub(crate) angular_damping: f64,
    pub(crate) gravity_scale: f64,
    pub(crate) locked_translation: [bool; 3],
    pub(crate) locked_rotation: [bool; 3],
    pub(crate) fixed_base: bool,
    pub(crate) self_collision: bool,
    pub(crate) can_sleep: bool,
    pub(crate) continuous: bool,
    pub(crate) enabled: bool,
    pub(crate) user_data: u64,
}

/// What moves an Object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Motion {
    /// Forces, contacts and Constraints.
    #[default]
    Dynamic,
    /// Only the velocity or target that it is given. It moves as one piece.
    Kinematic,
    /// Nothing.
    Fixed,
}

/// The coordinates and equations that stand for a dynamic Object.
///
/// In a Model that freezes a joint, the joint keeps its coordinates and settings and reads zero
/// for rates, efforts and forces. Its controls keep their values, and do nothing unless the
/// Object has a [`DriveLaw`](crate::DriveLaw).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Model {
    /// The root's pose and the joints' coordinates, which place the other parts, so that no inner
    /// joint can open. It takes point masses as they are, and refuses a joint that can move without
    /// moving any mass.
    Reduced,
    /// A free body for each group of parts fixed together, held by the joints. The default for an
    /// Object of several parts.
    Maximal,
    /// One rigid lump, with every joint frozen. The default for an Object of one part.
    Rigid,
    /// A lump that never turns: three degrees of freedom, whatever its shapes.
    Particle,
    /// As `Maximal`, and whatever in the Object can deform does. The default for an Object that has
    /// such a thing.
    Deformable,
}

impl Model {
    /// Every Model.
    pub const ALL: &[Self] =
        &[Self::Reduced, Self::Maximal, Self::Rigid, Self::Particle, Self::Deformable];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reduced => "reduced",
            Self::Maximal => "maximal",
            Self::Rigid => "rigid",
            Self::Particle => "particle",
            Self::Deformable => "deformable",
        }
    }

    /// The Model of this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|model| model.name() == name)
    }
}

impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl Object {
    /// A dynamic Object whose root part has a name, by which joints and Connectors refer to it.
    /// The other constructors call it `root`.
    pub fn new(root_name: impl AsRef<str>, root: impl Into<Part>) -> Self {
        Self { root_name: Some(root_name.as_ref().into()), ..Self::dynamic(root) }
    }

    /// An Object that forces move, of one shape or part.
    pub fn dynamic(root: impl Into<Part>) -> Self {
        Self {
            name: None,
            root_name: None,
            root: root.into(),
            rope: None,
            children: Vec::new(),
            connectors: Vec::new(),
            controls: Vec::new(),
            ties: Vec::new(),
            prescriptions: Vec::new(),
            drive_laws: Vec::new(),
            character: None,
            system: None,
            motion: Motion::Dynamic,
            model: None,
            level_of_detail: None,
            pose: Pose::IDENTITY,
            velocity: DVec3::ZERO,
            angular_velocity: DVec3::ZERO,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            locked_translation: [false; 3],
            locked_rotation: [false; 3],
            fixed_base: false,
            self_collision: true,
            can_sleep: true,
            continuous: true,
            enabled: true,
            user_data: 0,
        }
    }

    /// An Object that moves as it is told to, and pushes dynamic ones aside.
    pub fn kinematic(root: impl Into<Part>) -> Self {
        Self::dynamic(root).motion(Motion::Kinematic)
    }

    /// An Object that stays where it is put.
    pub fn fixed(root: impl Into<Part>) -> Self {
        Self::dynamic(root).motion(Motion::Fixed)
    }

    /// Puts it in this System, and not in the default one.
    pub fn system(self, system: crate::SystemHandle) -> Self {
        Self { system: Some(system), ..self }
    }

    /// Names the Object, for errors and look-ups. Objects may share a name.
    pub fn name(self, name: impl AsRef<str>) -> Self {
        Self { name: Some(name.as_ref().into()), ..self }
    }

    /// Adds a part, which `joint` hangs from one that was added before it.
    pub fn part(mut self, name: impl AsRef<str>, part: impl Into<Part>, joint: Joint) -> Self {
        self.children.push((name.as_ref().into(), part.into(), joint));
        self
    }

    /// Adds a Connector, which names the part that it is on.
    pub fn connector(mut self, name: impl AsRef<str>, connector: Connector) -> Self {
        self.connectors.push((name.as_ref().into(), connector));
        self
    }

    /// Adds a control. Controls keep the order in which they are added.
    pub fn control(mut self, name: impl AsRef<str>, control: Control) -> Self {
        self.controls.push((name.as_ref().into(), control));
        self
    }

    /// Keeps one joint coordinate equal to another, in every Model. Each is named as in a
    /// [`Control`], and is not of a ball or a six-axis joint. Forces pass both ways.
    ///
    /// The follower starts where the leader does, and goes with it when coordinates or speeds are
    /// set. A coordinate follows one other at most. A split that parts the two ends the tie.
    pub fn tie(self, follower: impl AsRef<str>, leader: impl AsRef<str>) -> Self {
        self.tie_with(follower, leader, 1.0, 0.0)
    }

    /// A [`tie`](Self::tie) that keeps `follower = ratio · leader + offset`, in metres and radians.
    pub fn tie_with(
        mut self,
        follower: impl AsRef<str>,
        leader: impl AsRef<str>,
        ratio: f64,
        offset: f64,
    ) -> Self {
        let [follower, leader] = [follower.as_ref(), leader.as_ref()].map(Name::from);
        self.ties.push(Tie { follower, leader, ratio, offset });
        self
    }

    /// Sets what moves the Object.
    pub fn motion(self, motion: Motion) -> Self {
        Self { motion, ..self }
    }

    /// Sets the Model that the Object starts in.
    pub fn model(self, model: Model) -> Self {
        Self { model: Some(model), ..self }
    }

    /// Sets the policy that chooses its Model at each step.
    pub fn level_of_detail(self, policy: LevelOfDetail) -> Self {
        Self { level_of_detail: Some(policy), ..self }
    }

    /// Fixes the root part to the world, as a robot arm's base is, while the others move.
    pub fn fixed_base(self, fixed_base: bool) -> Self {
        Self { fixed_base, ..self }
    }

    /// Sets whether parts that no joint joins directly collide; they do by default.
    pub fn self_collision(self, self_collision: bool) -> Self {
        Self { self_collision, ..self }
    }

    /// Sets the [mass](Part::mass) of the root part, in kilograms.
    pub fn mass(self, mass: f64) -> Self {
        Self { root: self.root.mass(mass), ..self }
    }

    /// Sets the [mass properties](Part::mass_properties) of the root part.
    pub fn mass_properties(self, properties: MassProperties) -> Self {
        Self { root: self.root.mass_properties(properties), ..self }
    }

    shape_shorthands!();

    fn each_shape(&mut self, mut change: impl FnMut(&mut Shape)) {
        self.root.each_shape(&mut change);
        self.children.iter_mut().for_each(|(_, part, _)| part.each_shape(&mut change));
    }

    pose_builders!("the world");

    /// Sets the velocity of the Object's origin, in m/s along world axes.
    pub fn velocity(self, velocity: impl IntoVec3) -> Self {
        Self { velocity: velocity.into_vec3(), ..self }
    }

    /// Sets the angular velocity, in rad/s about world axes.
    pub fn angular_velocity(self, angular_velocity: impl IntoVec3) -> Self {
        Self { angular_velocity: angular_velocity.into_vec3(), ..self }
    }

    /// Sets the rates at which linear and angular velocity decay, in 1/s; 0 by default.
    pub fn damping(self, linear: f64, angular: f64) -> Self {
        Self { linear_damping: linear, angular_damping: angular, ..self }
    }

    /// Multiplies gravity for this Object.
    pub fn gravity_scale(self, gravity_scale: f64) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Keeps the root's body from moving along the world's X, Y and Z axes.
    pub fn lock_translation(self, axes: [bool; 3]) -> Self {
        Self { locked_translation: axes, ..self }
    }

    /// Keeps the root's body from turning about the world's X, Y and Z axes.
    pub fn lock_rotation(self, axes: [bool; 3]) -> Self {
        Self { locked_rotation: axes, ..self }
    }

    /// Sets whether the Object may sleep when it comes to rest; it may by default.
    pub fn can_sleep(self, can_sleep: bool) -> Self {
        Self { can_sleep, ..self }
    }

    /// Sets whether collisions are sought along its whole path in a step, so that it passes
    /// through nothing however fast it goes; they are by default.
    ///
    /// If it is knocked off that path in mid-step, only what stands still stops it in that step, and
    /// its meshes are not stopped. Sensors see where it is at each step, and not its path.
    pub fn continuous(self, continuous: bool) -> Self {
        Self { continuous, ..self }
    }

    /// Sets whether the Object starts enabled. A disabled one keeps its state and handles, but
    /// doesn't move, collide or show in queries, and its Constraints wait.
    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// Attaches a number.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}
