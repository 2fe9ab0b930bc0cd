//! Contacts: manifolds in the form that a Solver takes.
//!
//! A contact is a frame (two tangents and a normal) at its centre, with up to four points in the
//! tangent plane. It is all in world axes and relative to the bodies' centres, so it stays valid
//! while they barely move: the Solver keeps the separations current, and nothing else is touched.

use super::body::{Body, Twist};
use super::link::{Class, ContactClass};
use super::material::Material;
use super::settings::{Settings, TOUCH_RANGE};
use cold::Manifold;
use glam::DVec3;
use s2utils::{Codec, Slab};
use std::mem::offset_of;
use std::ops::Range;

pub(crate) const MAX_POINTS: usize = Manifold::MAX_POINTS;

#[derive(Clone, Copy, Debug, Default, Codec)]
#[repr(C)]
pub(crate) struct Point {
    /// The speed at which it opens per unit of relative spin about each tangent, in metres.
    pub levers: [f64; 2],
    pub separation: f64,
    /// The normal force in the last substep: where the next step starts from.
    pub force: f64,
    /// Over the last step.
    pub mean_force: f64,
}

/// What a Solver only reads comes first, and then what it writes.
#[derive(Clone, Copy, Debug, Default, Codec)]
#[repr(C)]
pub(crate) struct Contact {
    /// From A to B.
    pub normal: DVec3,
    pub friction: f64,
    /// From A's centre to the contact's.
    pub arm_a: DVec3,
    /// From B's centre to the contact's.
    pub arm_b: DVec3,
    /// The first tangent; the second is `normal × tangent`.
    pub tangent: DVec3,
    pub count: u8,
    /// See [`ContactClass::is_new`].
    pub is_new: bool,
    /// See [`ContactClass::is_soft`].
    pub is_soft: bool,
    /// What has been added to each separation, to keep the depth that it had in another System.
    pub allowance: f32,
    /// About the normal, in the last substep.
    pub twist_torque: f64,
    /// Along the tangents, in the last substep.
    pub friction_forces: [f64; 2],
    pub mean_friction_forces: [f64; 2],
    pub points: [Point; MAX_POINTS],
    pub features: [u32; MAX_POINTS],
    pub pieces: [u32; 2],
    /// At the centre, when it was made, in m/s.
    pub approach_speed: f64,
    pub extras: Extras,
    pub restitution: f64,
    /// How far the position-based Solver has left it from where it stuck: along the tangents, and
    /// about the normal.
    pub slip: [f32; 3],
}

/// What few contacts have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Codec)]
#[repr(C)]
pub(crate) struct Extras {
    /// The most rolling and spinning torque per unit of normal force, in metres.
    pub resistances: [f64; 2],
    /// Of B's surface over A's, along the tangents.
    pub surface_velocity: [f64; 2],
    /// The speed at which each point leaves, if it is hit in the next step.
    pub rebounds: [f64; MAX_POINTS],
    /// About the tangents, in the last substep.
    pub rolling_torques: [f64; 2],
    pub give: super::tread::Give,
    /// The share of an overlap that the iterative Solver doesn't feel, while its bodies are lent.
    pub yielding: f64,
}

pub(crate) type Contacts = Slab<Contact>;

impl Contact {
    /// Makes a default one that of a manifold, where it lies: it is too large to move cheaply.
    #[inline]
    pub fn fill(&mut self, manifold: &Manifold, [a, b]: [&Body; 2], length_scale: f64) {
        let (normal, time, found) = (manifold.normal, manifold.time, manifold.points());
        let centre = centre_of_pressure(manifold, length_scale);
        let arm = |body: &Body| centre - body.pose.position - body.foreseen.linear * time;
        (self.normal, self.tangent) = (normal, normal.any_orthonormal_vector());
        (self.arm_a, self.arm_b) = (arm(a), arm(b));
        (self.count, self.pieces) = (found.len() as u8, manifold.pieces);
        self.approach_speed = -self.opening([a.twist, b.twist], DVec3::ZERO);
        let [first, second] = self.tangents();
        for (index, point) in found.iter().enumerate() {
            let (offset, mut separation) = (point.position - centre, point.separation);
            if time > 0.0 {
                // Found at a time of impact: wind it back along the motion that the Solver sees.
                let closed = -time * self.opening([a.foreseen, b.foreseen], offset);
                separation = (separation + closed).max(0.0);
            }
            let levers = [offset.dot(second), -offset.dot(first)];
            self.points[index] = Point { levers, separation, ..Point::default() };
            self.features[index] = point.feature;
        }
        self.is_new = found.len() > 1 && self.least_separation() <= TOUCH_RANGE[0] * length_scale;
        self.follow_carrier([a, b], length_scale);
    }

    /// That of two colliders of which one deforms, before they touch.
    pub fn soft([a, b]: [u32; 2]) -> Self {
        let (normal, tangent) = (DVec3::Y, DVec3::X);
        let mut contact = Self {
            normal,
            tangent,
            count: 1,
            is_soft: true,
            features: [a, b, 0, 0],
            ..Self::default()
        };
        contact.sum_up(None);
        contact
    }

    /// Its A and B.
    pub fn soft_colliders(&self) -> [u32; 2] {
        [self.features[0], self.features[1]]
    }

    /// Gives it the normal, the force on B and the arms of a step in which they touched, if they did.
    pub fn sum_up(&mut self, touch: Option<(DVec3, DVec3, [DVec3; 2])>) {
        self.clear_mean_forces();
        self.points[0].separation = if touch.is_some() { 0.0 } else { f64::MAX };
        if let Some((normal, force, arms)) = touch {
            (self.normal, self.tangent, [self.arm_a, self.arm_b]) =
                (normal, normal.any_orthonormal_vector(), arms);
            (self.points[0].mean_force, self.mean_friction_forces) =
                (force.dot(normal), self.along_tangents(force));
        }
    }

    /// What a Solver reads of a contact with so many points, unless it is rich.
    pub const fn bytes_to_load(points: usize) -> Range<usize> {
        0..offset_of!(Self, points) + points * size_of::<Point>()
    }

    /// What it writes.
    pub const fn bytes_to_store(points: usize) -> Range<usize> {
        offset_of!(Self, count)..Self::bytes_to_load(points).end
    }

    /// A small body on a large one that turns would, with arms fixed through the step, follow the
    /// tangent, and creep outwards. So the surface gets the velocity that it has at mid-step.
    #[inline]
    fn follow_carrier(&mut self, [a, b]: [&Body; 2], length_scale: f64) {
        /// Less would move a body by under a millimetre in ten seconds, in m/s.
        const NEGLIGIBLE: f64 = 1e-4;
        let carries = |body: &Body, arm: DVec3, other: DVec3| {
            !body.is_dynamic() || arm.length_squared() > 4.0 * other.length_squared()
        };
        let spin = match (carries(a, self.arm_a, self.arm_b), carries(b, self.arm_b, self.arm_a)) {
            (true, false) => a.twist.angular,
            (false, true) => b.twist.angular,
            (true, true) => {
                if a.is_dynamic() {
                    b.twist.angular
                } else {
                    a.twist.angular
                }
            }
            (false, false) => return,
        };
        let velocity = (b.foreseen.linear - a.foreseen.linear).cross(spin) / 2.0;
        if velocity.length_squared() > (NEGLIGIBLE * length_scale).powi(2) {
            self.add_surface_velocity(velocity);
        }
    }

    /// Whether it holds for one step only, however little its bodies move.
    #[inline]
    pub fn is_fleeting(&self) -> bool {
        self.is_new || self.extras.rebounds != [0.0; MAX_POINTS]
    }

    /// Whether it follows the bodies' velocities or its own forces, and so is made anew at each detection.
    #[inline]
    pub fn is_lively(&self) -> bool {
        self.extras.surface_velocity != [0.0; 2] || self.extras.give != Default::default()
    }

    #[inline]
    pub fn tangents(&self) -> [DVec3; 2] {
        [self.tangent, self.normal.cross(self.tangent)]
    }

    #[inline]
    pub fn points(&self) -> &[Point] {
        &self.points[..usize::from(self.count)]
    }

    /// In the world, as carried by the body that it is nearer to: the one that rolls or slides.
    pub fn centre(&self, [a, b]: [&Body; 2]) -> DVec3 {
        let on_a = a.is_dynamic() && (!b.is_dynamic() || self.arm_a.length() < self.arm_b.length());
        if on_a { a.pose.position + self.arm_a } else { b.pose.position + self.arm_b }
    }

    /// From the centre to a point.
    pub fn offset(&self, point: &Point) -> DVec3 {
        self.in_world([-point.levers[1], point.levers[0]])
    }

    #[inline]
    pub fn in_world(&self, along_tangents: [f64; 2]) -> DVec3 {
        let [first, second] = self.tangents();
        first * along_tangents[0] + second * along_tangents[1]
    }

    #[inline]
    fn along_tangents(&self, vector: DVec3) -> [f64; 2] {
        self.tangents().map(|tangent| tangent.dot(vector))
    }

    /// The velocity of B's material relative to A's, at `offset` from the centre.
    #[inline]
    pub fn relative_velocity(&self, [a, b]: [Twist; 2], offset: DVec3) -> DVec3 {
        b.at(self.arm_b + offset) - a.at(self.arm_a + offset)
    }

    #[inline]
    fn opening(&self, twists: [Twist; 2], offset: DVec3) -> f64 {
        self.normal.dot(self.relative_velocity(twists, offset))
    }

    pub fn least_separation(&self) -> f64 {
        self.points().iter().map(|point| point.separation).fold(f64::INFINITY, f64::min)
    }

    pub fn set_allowance(&mut self, allowance: f32) {
        let change = f64::from(allowance - std::mem::replace(&mut self.allowance, allowance));
        self.points[..usize::from(self.count)].iter_mut().for_each(|it| it.separation += change);
    }

    /// The force on B, and its moment about the centre, over the last step.
    pub fn mean_wrench(&self) -> (DVec3, DVec3) {
        let mut force = self.in_world(self.mean_friction_forces);
        let mut moment =
            self.normal * self.twist_torque + self.in_world(self.extras.rolling_torques);
        for point in self.points() {
            force += self.normal * point.mean_force;
            moment += self.in_world(point.levers) * point.mean_force;
        }
        (force, moment)
    }

    pub fn clear_mean_forces(&mut self) {
        self.points.iter_mut().for_each(|point| point.mean_force = 0.0);
        self.mean_friction_forces = [0.0; 2];
    }

    /// Adds a share of another's mean force to its own. The points bear it as that one's did, if
    /// they are the same, and otherwise evenly.
    pub fn add_mean_forces(&mut self, other: &Self, share: f64) {
        let (force, count) = (other.mean_wrench().0 * share, usize::from(self.count));
        let (push, load) =
            (force.dot(self.normal), other.points.iter().map(|it| it.mean_force).sum::<f64>());
        let is_same = (self.count, self.features) == (other.count, other.features) && load > 0.0;
        for (own, its) in self.points[..count].iter_mut().zip(&other.points) {
            own.mean_force +=
                push * if is_same { its.mean_force / load } else { (count as f64).recip() };
        }
        self.mean_friction_forces =
            self.along_tangents(force + self.in_world(self.mean_friction_forces));
    }

    /// Drops the forces that the next step would start from.
    pub fn forget_forces(&mut self) {
        self.points.iter_mut().for_each(|point| point.force = 0.0);
        (self.friction_forces, self.twist_torque, self.extras.rolling_torques, self.slip) =
            Default::default();
    }

    /// Whether it pushed in the last step, or is within `gap`.
    pub fn touches(&self, gap: f64) -> bool {
        self.points.iter().any(|point| point.mean_force > 0.0) || self.least_separation() <= gap
    }

    #[inline]
    pub fn class(&self) -> Class {
        Class::Contact(ContactClass {
            points: self.count.next_power_of_two(),
            is_rich: self.extras != Extras::default(),
            is_new: self.is_new,
            is_soft: self.is_soft,
            bounces: self.extras.rebounds != [0.0; MAX_POINTS],
        })
    }

    #[inline]
    pub fn set_surface(&mut self, material: &Material, bodies: [&Body; 2], settings: &Settings) {
        (self.friction, self.restitution) = (material.friction, material.restitution);
        self.extras.resistances = [material.rolling, material.spinning];
        if material.restitution > 0.0 {
            self.aim_rebounds(material.restitution, bodies, settings);
        }
    }

    pub fn add_surface_velocity(&mut self, velocity: DVec3) {
        let velocity = velocity + self.in_world(self.extras.surface_velocity);
        self.extras.surface_velocity = self.along_tangents(velocity);
    }

    fn aim_rebounds(&mut self, restitution: f64, [a, b]: [&Body; 2], settings: &Settings) {
        let pull = self.normal.dot(b.free_acceleration(settings) - a.free_acceleration(settings));
        let lag =
            if settings.integrator.is_for_smooth_motion() { 0.0 } else { settings.substep() / 2.0 };
        for index in 0..usize::from(self.count) {
            let point = &self.points[index];
            let opening = self.opening([a.twist, b.twist], self.offset(point));
            if opening < -settings.bounce_threshold {
                self.extras.rebounds[index] =
                    rebound(restitution, opening, point.separation, pull, lag);
            }
        }
    }

    /// How surely `old` is this contact a step ago; none if it can't be.
    #[inline]
    pub fn likeness(&self, old: &Self) -> Option<f64> {
        const LEAST_COSINE: f64 = 0.8;
        let cosine = self.normal.dot(old.normal);
        (cosine > LEAST_COSINE).then(|| cosine + f64::from(self.pieces == old.pieces))
    }

    /// Starts from the forces of the contact that this one replaces. Points that are new share the
    /// load of those that are gone, so that a stack doesn't sag when its features change.
    #[inline]
    pub fn inherit(&mut self, old: &Self, length_scale: f64) {
        self.is_new = false;
        self.extras.yielding = old.extras.yielding;
        if old.allowance != 0.0 {
            self.set_allowance(old.allowance);
        }
        let mut unclaimed = old.points.map(|point| point.force);
        let (mut is_heir, mut heirs) = ([false; MAX_POINTS], 0.0);
        let bearing = self.least_separation().max(0.0) + TOUCH_RANGE[0] * length_scale;
        let old_features = &old.features[..usize::from(old.count)];
        for (index, point) in self.points[..usize::from(self.count)].iter_mut().enumerate() {
            match old_features.iter().position(|&feature| feature == self.features[index]) {
                Some(same) => {
                    point.force = std::mem::take(&mut unclaimed[same]);
                    point.mean_force = old.points[same].mean_force;
                }
                None if point.separation <= bearing => {
                    (is_heir[index], heirs) = (true, heirs + 1.0)
                }
                None => {}
            }
        }
        for (point, _) in self.points.iter_mut().zip(is_heir).filter(|&(_, is_heir)| is_heir) {
            point.force = unclaimed.iter().sum::<f64>() / heirs;
        }
        self.friction_forces = self.along_tangents(old.in_world(old.friction_forces));
        // The direct Solver starts a very heavy load from the means.
        self.mean_friction_forces = self.along_tangents(old.in_world(old.mean_friction_forces));
        if self.extras.give.side_loss != 0.0 {
            self.follow_ellipse();
        }
        if old.slip != [0.0; 3] {
            let [x, y, twist] = old.slip.map(f64::from);
            let [x, y] = self.along_tangents(old.in_world([x, y]));
            self.slip = [x, y, twist].map(|it| it as f32);
        }
        if self.count > 1 || self.extras.resistances[1] > 0.0 {
            self.twist_torque = old.twist_torque;
        }
        if self.extras.resistances[0] > 0.0 {
            self.extras.rolling_torques =
                self.along_tangents(old.in_world(old.extras.rolling_torques));
        }
    }
}

/// The speed at which a point leaves, that opens at this speed across a gap and under this pull.
///
/// Semi-implicit Euler under an acceleration a conserves (v + a·lag)²/2 − a·s, where the lag is half
/// a substep. Taking the speed of impact from that makes an elastic bounce lossless.
pub(crate) fn rebound(restitution: f64, opening: f64, gap: f64, pull: f64, lag: f64) -> f64 {
    let squared = (opening + pull * lag).powi(2) - 2.0 * pull * gap.max(0.0);
    (restitution * squared.max(0.0).sqrt() - pull * lag).max(0.0)
}

/// Where friction acts: among the points that bear the load, and not those still in the air.
#[inline]
fn centre_of_pressure(manifold: &Manifold, length_scale: f64) -> DVec3 {
    /// A point this much higher than the lowest counts a quarter as much, in metres.
    const FADE: f64 = 0.002;
    let (first, points) = (manifold.points()[0], manifold.points());
    if points.len() == 1 {
        return first.position;
    }
    let lowest = points.iter().map(|point| point.separation).fold(f64::INFINITY, f64::min).max(0.0);
    let (mut sum, mut total) = (DVec3::ZERO, 0.0);
    for point in points {
        let weight = (FADE * length_scale + (point.separation - lowest).max(0.0)).powi(2).recip();
        sum += (point.position - first.position) * weight;
        total += weight;
    }
    first.position + sum / total
}
