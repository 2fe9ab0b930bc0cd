//! Bodies: the rigid frames that Models stand on.

use super::interaction::Interactions;
use super::link::NONE;
use super::per_system::{PerSystem, SystemId};
use super::settings::{DIVERGED_SPEED, STILL_GAIN_RANGE, STILL_SPEED, Settings};
use glam::{BVec3, DMat3, DQuat, DVec3};
use s2math::Pose;
use s2utils::{CloneInPlace, Codec, IdSet, Key, Slab};
use smallvec::SmallVec;
use std::mem::offset_of;
use std::ops::{Index, IndexMut, Range};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A body of a [`Simulation`](super::Simulation).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Codec)]
pub struct BodyId(pub u32);

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Codec)]
pub enum Motion {
    /// Forces.
    Dynamic,
    /// The velocity or target that it is given.
    Kinematic,
    /// Nothing.
    Static,
}

/// World axes along or about which a dynamic body can't move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Codec)]
pub struct Locks {
    /// Along X, Y and Z.
    pub translation: [bool; 3],
    /// About X, Y and Z.
    pub rotation: [bool; 3],
}

/// All of a body but its state. Its frame is its centre of mass and principal axes.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct BodyProperties {
    /// What moves it.
    pub motion: Motion,
    /// In kilograms; positive if it is dynamic.
    pub mass: f64,
    /// In kg·m²; positive if it is dynamic and can turn.
    pub moments: DVec3,
    /// Where it can't move.
    pub locks: Locks,
    /// The rate at which its speed decays, in 1/s.
    pub linear_damping: f64,
    /// The rate at which its spin decays, in 1/s.
    pub angular_damping: f64,
    /// How much of gravity it feels.
    pub gravity_scale: f64,
    /// Whether it lets its island sleep.
    pub can_sleep: bool,
    /// Whether collisions are looked for along its path.
    pub continuous: bool,
    /// Its Object.
    pub owner: Key,
    /// Whether it collides with bodies of the same owner.
    pub self_collision: bool,
    /// The System that it belongs to.
    pub home: SystemId,
}

impl BodyProperties {
    /// In world axes, of a dynamic body that is turned so.
    #[inline]
    pub(crate) fn inverse_inertia(&self, rotation: DQuat) -> DMat3 {
        let locked = self.locks.rotation;
        if locked == [true; 3] {
            return DMat3::ZERO;
        }
        let axes = DMat3::from_quat(rotation);
        let mut inverse = axes.mul_diagonal_scale(self.moments.map(inverse)) * axes.transpose();
        // A lock answers any torque with the one that stops the turn about its axis.
        for axis in (0..3).filter(|&axis| locked[axis]) {
            let (column, mut after) = (inverse.col(axis), inverse.to_cols_array_2d());
            for (index, entries) in after.iter_mut().enumerate() {
                *entries = (inverse.col(index) - column * (column[index] / column[axis])).into();
                entries[axis] = 0.0;
            }
            after[axis] = [0.0; 3];
            inverse = DMat3::from_cols_array_2d(&after);
        }
        inverse
    }
}

/// A velocity, or its rate of change: of the centre of mass, in world axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Codec)]
pub struct Twist {
    /// In m/s.
    pub linear: DVec3,
    /// In rad/s.
    pub angular: DVec3,
}

impl Twist {
    /// No motion.
    pub const ZERO: Self = Self { linear: DVec3::ZERO, angular: DVec3::ZERO };

    /// The velocity of the point at `arm` from the centre.
    #[inline]
    pub fn at(&self, arm: DVec3) -> DVec3 {
        self.linear + self.angular.cross(arm)
    }

    /// The velocity that takes one pose to another in unit time.
    pub(crate) fn between(from: Pose, to: Pose) -> Self {
        let angular = s2math::rotation::to_vector(to.rotation * from.rotation.conjugate());
        Self { linear: to.position - from.position, angular }
    }

    /// Where a pose is after moving at this velocity.
    pub(crate) fn advance(&self, pose: Pose, time: f64) -> Pose {
        let rotation = s2math::rotation::from_vector(self.angular * time) * pose.rotation;
        Pose::new(pose.position + self.linear * time, rotation.normalize())
    }

    pub(crate) fn add_scaled(&self, other: Self, factor: f64) -> Self {
        Self {
            linear: self.linear + other.linear * factor,
            angular: self.angular + other.angular * factor,
        }
    }

    pub(crate) fn is_sane(&self) -> bool {
        self.linear.length_squared() + self.angular.length_squared() < DIVERGED_SPEED.powi(2)
    }

    #[inline]
    pub(crate) fn to_lanes(self) -> s2math::lanes::Spatial<f64> {
        s2math::lanes::Spatial { linear: self.linear.into(), angular: self.angular.into() }
    }
}

/// What a body stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Codec)]
pub(crate) enum Kind {
    Rigid,
    /// The whole of a [cloth or a solid](crate::soft) that deforms.
    Frame,
    /// A patch of the one with this frame.
    Anchor(u32),
}

/// Ordered so that each pass over the bodies uses one short run of bytes.
#[derive(CloneInPlace, Debug, Codec)]
#[repr(C)]
pub(crate) struct Body {
    /// The translation and rotation vector foreseen until the next detection.
    pub foreseen: Twist,
    /// A bound on the path of any point of its surface, since it was made, in metres. What depends
    /// on its pose notes a reading at which to look again, and is skipped until then.
    pub odometer: f64,
    pub twist: Twist,
    pub pose: Pose,
    pub kind: Kind,
    /// The System that steps it now.
    pub host: SystemId,
    /// Whether a kinematic body stops at the end of the next step.
    pub has_target: bool,
    pub diverged: bool,
    /// Whether a flexure has been on it, so that others need no search for one.
    pub has_flexure: bool,
    /// For how many more steps it asks for the direct Solver, whatever its island is like.
    pub exact_steps: u16,
    pub properties: BodyProperties,
    /// The acceleration from forces applied for the next step.
    pub applied: Twist,
    /// The translation in the last step.
    pub shift: DVec3,
    /// The reading up to which the broad phase's boxes hold its colliders.
    pub bounded_until: f64,
    /// A bound on how far its surface can move per radian that it turns, in metres.
    pub turn_radius: f64,
    /// No solid collider of it is thinner, in metres. An edit only loosens these two bounds, so
    /// that it needn't look at the other colliders; they tighten when the boxes are next checked.
    pub thickness: f64,
    pub colliders: SmallVec<[u32; 4]>,
    pub still_time: f64,
    /// The mean over the last step.
    pub acceleration: Twist,
    /// The links of its joints.
    pub joints: SmallVec<[u32; 4]>,
    /// The moments that the direct Solver last gave it, to keep it from buzzing; else zero.
    pub steadied_moments: DVec3,
    /// The normal of the plane that a character stands on, and its height over the centre; else zero.
    pub sole: [f32; 4],
}

impl Body {
    // What is worth fetching early for each pass.
    pub const BYTES_TO_COLLIDE: Range<usize> = 0..offset_of!(Self, applied);
    pub const BYTES_OF_POSE: Range<usize> = offset_of!(Self, pose)..offset_of!(Self, host);
    pub const BYTES_TO_PLAN: Range<usize> = offset_of!(Self, kind)..offset_of!(Self, applied);
    pub const BYTES_TO_LOAD: Range<usize> = offset_of!(Self, twist)..offset_of!(Self, shift);
    pub const BYTES_TO_STORE: Range<usize> = offset_of!(Self, odometer)..offset_of!(Self, joints);
    pub const BYTES_TO_FORESEE: Range<usize> = 0..offset_of!(Self, still_time);

    pub fn new(properties: BodyProperties, pose: Pose) -> Self {
        Self {
            kind: Kind::Rigid,
            pose,
            twist: Twist::ZERO,
            acceleration: Twist::ZERO,
            applied: Twist::ZERO,
            foreseen: Twist::ZERO,
            shift: DVec3::ZERO,
            odometer: 0.0,
            bounded_until: 0.0,
            turn_radius: 0.0,
            thickness: f64::INFINITY,
            still_time: 0.0,
            steadied_moments: DVec3::ZERO,
            sole: [0.0; 4],
            host: properties.home,
            properties,
            has_target: false,
            diverged: false,
            exact_steps: 0,
            has_flexure: false,
            colliders: SmallVec::new(),
            joints: SmallVec::new(),
        }
    }

    /// A copy without the colliders and joints, which so allocates nothing.
    pub fn bare_copy(&self) -> Self {
        Self { colliders: SmallVec::new(), joints: SmallVec::new(), ..*self }
    }

    /// Goes back to such a copy.
    pub fn restore(&mut self, copy: Self) {
        let Self { colliders, joints, .. } = std::mem::replace(self, copy);
        (self.colliders, self.joints) = (colliders, joints);
    }

    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.properties.motion == Motion::Dynamic
    }

    /// Whether its collider deforms in this step. To a System that only follows it, it is rigid.
    #[inline]
    pub fn deforms(&self) -> bool {
        self.kind == Kind::Frame && self.is_dynamic()
    }

    #[inline]
    pub fn is_static(&self) -> bool {
        self.properties.motion == Motion::Static
    }

    /// The part of a velocity that the body can have.
    pub fn allowed(&self, twist: Twist) -> Twist {
        let Locks { translation, rotation } = self.properties.locks;
        match self.properties.motion {
            Motion::Dynamic => Twist {
                linear: zero_where(translation, twist.linear),
                angular: zero_where(rotation, twist.angular),
            },
            Motion::Kinematic => twist,
            Motion::Static => Twist::ZERO,
        }
    }

    /// Per world axis, of a dynamic body.
    #[inline]
    pub fn inverse_mass(&self) -> DVec3 {
        zero_where(self.properties.locks.translation, DVec3::splat(inverse(self.properties.mass)))
    }

    /// In world axes, of a dynamic body.
    #[inline]
    pub fn inverse_inertia(&self) -> DMat3 {
        self.properties.inverse_inertia(self.pose.rotation)
    }

    /// The principal moments of a dynamic body that turns freely, unless they are all the same.
    #[inline]
    pub fn lopsided_moments(&self) -> Option<DVec3> {
        let BodyProperties { moments, locks, .. } = &self.properties;
        let differ = || moments.max_element() > moments.min_element() * (1.0 + 1e-9);
        (self.is_dynamic() && locks.rotation == [false; 3] && differ()).then_some(*moments)
    }

    /// The change in velocity from an impulse at the centre of mass.
    pub fn response(&self, linear: DVec3, angular: DVec3) -> Twist {
        if !self.is_dynamic() {
            return Twist::ZERO;
        }
        Twist { linear: self.inverse_mass() * linear, angular: self.inverse_inertia() * angular }
    }

    /// The acceleration of its centre if nothing held it.
    #[inline]
    pub fn free_acceleration(&self, settings: &Settings) -> DVec3 {
        let weight = settings.gravity * self.properties.gravity_scale;
        match self.is_dynamic() {
            true => zero_where(self.properties.locks.translation, weight) + self.applied.linear,
            false => DVec3::ZERO,
        }
    }

    /// A bound on how far a translation and a rotation vector move any point of its surface.
    #[inline]
    pub fn travel(&self, motion: &Twist) -> f64 {
        motion.linear.length() + motion.angular.length() * self.turn_radius
    }

    /// Predicts the motion until the next detection, and returns the odometer's reading after it.
    /// Gravity is left to the margin, so that a body at rest is foreseen to stay.
    #[inline(always)]
    pub fn foresee(&mut self, settings: &Settings) -> f64 {
        let time = settings.foresight();
        let velocity = self.twist.add_scaled(self.applied, time.min(settings.time_step));
        self.foreseen = Twist::ZERO.add_scaled(velocity, time);
        self.odometer + self.travel(&self.foreseen)
    }

    /// Takes a Solver's result: the velocity; the translation and summed spin; and the rotation.
    #[inline(always)]
    pub fn finish_step(&mut self, twist: Twist, moved: Twist, turn: DQuat, settings: &Settings) {
        self.arrive(twist, moved, turn * self.pose.rotation, settings);
    }

    /// The same, given the rotation that it ends with.
    #[inline(always)]
    pub fn arrive(&mut self, twist: Twist, moved: Twist, rotation: DQuat, settings: &Settings) {
        self.exact_steps = self.exact_steps.saturating_sub(1);
        let frequency = settings.time_step.recip();
        let mean = Twist::ZERO.add_scaled(moved, frequency);
        if !(twist.is_sane() && mean.is_sane()) {
            self.diverged = true;
            return;
        }
        self.pose.position += moved.linear;
        self.pose.rotation = renormalized(rotation);
        self.acceleration = Twist::ZERO.add_scaled(twist.add_scaled(self.twist, -1.0), frequency);
        // Most that are awake are far from still, which this sees without a square root.
        let is_slow =
            || twist.linear.length_squared() < (STILL_SPEED * settings.length_scale).powi(2);
        self.still_time = match settings.sleeping && self.properties.can_sleep && is_slow() {
            true => self.time_still(&twist, &mean, settings),
            false => 0.0,
        };
        (self.twist, self.applied, self.shift) = (twist, Twist::ZERO, moved.linear);
        self.odometer += self.travel(&moved);
    }

    /// Its `still_time` after a step that ends with this velocity, and has this mean.
    #[inline]
    fn time_still(&self, end: &Twist, mean: &Twist, settings: &Settings) -> f64 {
        let BodyProperties { mass, moments, .. } = self.properties;
        // A ball's surface doesn't move as it spins, but its mass does.
        let radius = self.turn_radius.max((2.5 * moments.max_element() / mass).sqrt());
        let speed = |twist: &Twist| twist.linear.length() + twist.angular.length() * radius;
        let still = STILL_SPEED * settings.length_scale;
        if speed(end) < still && speed(mean) < still {
            let gain = speed(end) - speed(&self.twist);
            let [pause, restart] =
                STILL_GAIN_RANGE.map(|rate| rate * settings.length_scale * settings.time_step);
            if gain < restart {
                return self.still_time + if gain < pause { settings.time_step } else { 0.0 };
            }
        }
        0.0
    }

    pub fn stop(&mut self) {
        (self.twist, self.applied, self.foreseen) = (Twist::ZERO, Twist::ZERO, Twist::ZERO);
        (self.acceleration, self.shift) = (Twist::ZERO, DVec3::ZERO);
    }
}

/// Near unit length, a few terms of the inverse root are exact to rounding, and far quicker.
#[inline]
fn renormalized(rotation: DQuat) -> DQuat {
    const NEAR: f64 = 1e-5;
    let excess = rotation.length_squared() - 1.0;
    if excess.abs() < NEAR {
        rotation * (1.0 + excess * (0.375 * excess - 0.5))
    } else {
        rotation.normalize()
    }
}

/// A link of a tree may have no mass, or no inertia about an axis. It counts as 1 here, so that
/// what is applied to it is kept as a force or a torque.
#[inline]
fn inverse(inertia: f64) -> f64 {
    if inertia > 0.0 { inertia.recip() } else { 1.0 }
}

#[inline]
pub(crate) fn zero_where(locked: [bool; 3], vector: DVec3) -> DVec3 {
    DVec3::select(BVec3::from_array(locked), DVec3::ZERO, vector)
}

/// A body's odometer as it is foreseen to read after the next step. These are kept apart from the
/// bodies, since every pair reads two at every step, and atomic so that threads can set their own.
#[derive(Debug, Default, Codec)]
pub(crate) struct Horizon(AtomicU64);

impl Horizon {
    #[inline]
    pub fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Relaxed))
    }

    #[inline]
    pub fn set(&self, reading: f64) {
        self.0.store(reading.to_bits(), Relaxed);
    }
}

impl Clone for Horizon {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

#[derive(CloneInPlace, Debug, Default, Codec)]
pub(crate) struct Bodies {
    pub slab: Slab<Body>,
    /// The dynamic bodies that are not asleep, and the kinematic ones that move.
    pub awake: PerSystem<IdSet>,
    pub horizons: Vec<Horizon>,
    /// By collider id: its body, which a query can so fetch together with it.
    pub of_colliders: Vec<u32>,
    /// Between their homes.
    pub interactions: Interactions,
}

impl Bodies {
    /// A loop over bodies starts loading each this many turns before it is needed.
    pub const AHEAD: usize = 6;

    /// A body, or the frame whose anchor it is.
    #[inline]
    pub fn whole(&self, id: u32) -> u32 {
        if let Kind::Anchor(frame) = self[id].kind { frame } else { id }
    }

    #[inline]
    pub fn host(&self, id: u32) -> SystemId {
        if self.awake.is_single() { SystemId::DEFAULT } else { self[id].host }
    }

    /// In its own host, whichever System is stepping.
    #[inline]
    pub fn is_awake(&self, id: u32) -> bool {
        self.awake.of(self.host(id)).contains(id)
    }

    /// The host of all of these that can move, or the border if they have several.
    #[inline]
    pub fn common_host(&self, ids: impl IntoIterator<Item = u32>) -> SystemId {
        if self.awake.is_single() {
            return SystemId::DEFAULT;
        }
        let moving = ids.into_iter().filter(|&id| id != NONE && !self[id].is_static());
        let hosts = moving.map(|id| self[id].host);
        hosts.reduce(|a, b| if a == b { a } else { SystemId::BORDER }).unwrap_or_default()
    }
}

impl Index<u32> for Bodies {
    type Output = Body;

    #[inline]
    fn index(&self, id: u32) -> &Body {
        &self.slab[id]
    }
}

impl IndexMut<u32> for Bodies {
    #[inline]
    fn index_mut(&mut self, id: u32) -> &mut Body {
        &mut self.slab[id]
    }
}
