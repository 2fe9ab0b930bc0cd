//! Tyres: contacts whose friction grows with slip.
//!
//! A tread that rolls at speed V under a load N, and slides at u, resists with k·N·u/V, as far as
//! friction allows. That is a damper whose give fades with V, so a wheel at rest sticks.

use super::body::{Body, Twist};
use super::contact::Contact;
use glam::DVec3;
use s2utils::Codec;
use s2utils::codec::{Decoded, Reader, Writer};
use std::sync::Arc;

/// A wheel that is slower than this stands still, in length scales/s.
const STANDSTILL: f64 = 1e-3;
/// At this speed a tyre has lost half of its friction against twisting, in length scales/s.
const ROLLING: f64 = 0.1;
/// A contact is on the side wall if the sine between its normal and the axle is less.
const SIDE_WALL: f64 = 0.3;

/// How a tyre grips.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Tyre {
    /// The force per unit of load and of slip: forwards, and sideways.
    pub stiffness: [f64; 2],
    /// Its friction sideways, over that forwards.
    pub side_grip: f64,
}

/// A tyre on a body. It is behind a pointer, as few colliders have one.
#[derive(Clone, Debug)]
pub struct Tread(Arc<(Tyre, DVec3)>);

impl Tread {
    /// `axle` is a unit vector in the body's frame.
    pub fn new(tyre: Tyre, axle: DVec3) -> Self {
        Self(Arc::new((tyre, axle)))
    }

    /// How it grips.
    pub fn tyre(&self) -> Tyre {
        self.0.0
    }
}

impl Codec for Tread {
    const LAYOUT: u64 = <(Tyre, DVec3)>::LAYOUT;

    fn encode(&self, out: &mut Writer<'_>) {
        (*self.0).encode(out);
    }

    fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
        Codec::decode(input).map(|inner| Self(Arc::new(inner)))
    }
}

/// What a tyre changes of a contact, whose first tangent is then the way that it rolls. All is zero
/// for any other contact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Codec)]
pub(crate) struct Give {
    /// The speed of sliding along each tangent, per unit of force over load, in m/s.
    pub creep: [f32; 2],
    /// The share of the friction against twisting that rolling takes away.
    pub twist_loss: f32,
    /// The share by which friction is less along the second tangent.
    pub side_loss: f32,
}

impl Give {
    #[inline]
    pub fn creep(&self) -> [f64; 2] {
        self.creep.map(f64::from)
    }

    /// The share of the friction against twisting that is left.
    #[inline]
    pub fn twist_share(&self) -> f64 {
        1.0 - f64::from(self.twist_loss)
    }
}

impl Contact {
    /// Makes a new contact that of a tyre on one of its bodies.
    #[cold]
    pub fn roll_on(&mut self, tread: &Tread, side: usize, bodies: [&Body; 2], length_scale: f64) {
        let (Tyre { stiffness, side_grip }, axle) = *tread.0;
        let (forward, sine) =
            (bodies[side].pose.rotation * axle).cross(self.normal).normalize_and_length();
        if sine < SIDE_WALL || self.friction == 0.0 {
            return;
        }
        let belt = self.in_world(self.extras.surface_velocity);
        let levers = self.points.map(|point| self.in_world(point.levers));
        (self.tangent, self.extras.surface_velocity) = (forward, [0.0; 2]);
        let tangents = self.tangents();
        for (point, lever) in self.points.iter_mut().zip(levers) {
            point.levers = tangents.map(|tangent| tangent.dot(lever));
        }
        self.add_surface_velocity(belt);

        let mut twists = bodies.map(|body| body.twist);
        twists[side] = Twist { angular: DVec3::ZERO, ..twists[side] };
        let speed = forward.dot(self.relative_velocity(twists, DVec3::ZERO) + belt).abs();
        self.extras.give.side_loss = (1.0 - side_grip) as f32;
        if speed > STANDSTILL * length_scale {
            self.extras.give.creep = stiffness.map(|it| (speed / it) as f32);
            let share = (1.0 + (speed / (ROLLING * length_scale)).powi(2)).recip();
            self.extras.give.twist_loss = (1.0 - share) as f32;
        }
    }

    /// Takes for its friction the radius of its ellipse in the direction of its last force.
    #[cold]
    pub fn follow_ellipse(&mut self) {
        let [forward, side] = self.friction_forces;
        let stretched = side / (1.0 - f64::from(self.extras.give.side_loss));
        let squared =
            (forward * forward + side * side) / (forward * forward + stretched * stretched);
        if squared.is_finite() {
            self.friction *= squared.sqrt();
        }
    }
}
