//! One body of an articulation, and the joint that it hangs from.

use super::inertia::{Inertia, Symmetric};
use crate::sim::body::Body;
use crate::sim::joint::Joint;
use crate::sim::{BodyProperties, JointKind, Settings, Twist};
use crate::solver::decay;
use glam::{DMat3, DQuat, DVec3, DVec4};
use s2math::Pose;
use s2math::spatial::{ForceVector, MotionVector};

/// All that its place and its inertia follow from, but for the coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Build {
    /// The joint's, in the parent's frame and in its own.
    pub frames: [Pose; 2],
    /// Radians and metres for a unit of the coordinate: both zero for a fixed joint.
    pub turn: f64,
    pub slide: f64,
    pub mass: f64,
    pub moments: DVec3,
}

/// Points and spatial vectors are about the articulation's origin.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    pub build: Build,
    /// Its rotation from its parent is these, times the cosine and the sine of half the angle.
    turns: [DQuat; 2],
    /// The joint's, in its own frame.
    axis: DVec3,
    /// What forces add to its velocity in a substep, and what damping then leaves of each half.
    kick: Twist,
    decay: [f64; 2],
    /// Whether this step found it just as the last one left it.
    pub is_as_left: bool,

    pub position: f64,
    pub speed: f64,
    pub rotation: DQuat,
    axes: DMat3,
    pub centre: DVec3,
    pub pivot: DVec3,
    own_inertia: Symmetric,
    pub twist: Twist,
    /// Its spin, summed over time.
    pub turned: DVec3,

    /// The motion at a unit of its speed.
    pub direction: MotionVector,
    pub velocity: MotionVector,
    /// Its acceleration if no speed changes.
    coasting: MotionVector,
    /// Its momentum before a solve; then what that gave it; then that of all that hangs from it too.
    pub momentum: ForceVector,
    /// The part of its momentum that only follows the curve of its path through the substep.
    pub bend: ForceVector,
    /// The joint's impulse on it, and the moment about the pivot, summed over the substeps.
    pub load: (DVec3, DVec3),

    /// The joint's actuators give `push` − `stiffness` · speed.
    pub stiffness: f64,
    pub push: f64,
    /// The articulated-body algorithm's I, p, U, U/D and 1/D.
    pub inertia: Inertia,
    pub carried: ForceVector,
    pub response: ForceVector,
    pub yielded: ForceVector,
    pub mobility: f64,
}

impl Build {
    pub fn can_take(kind: JointKind) -> bool {
        matches!(kind, JointKind::Hinge | JointKind::Slider | JointKind::Fixed)
    }

    #[inline(always)]
    fn new(joint: &Joint, body: &Body) -> Self {
        let is = |kind| f64::from(joint.def.law.kind() == Some(kind));
        Self {
            frames: [joint.def.ends[0].frame, joint.def.ends[1].frame],
            turn: is(JointKind::Hinge),
            slide: is(JointKind::Slider),
            mass: body.properties.mass,
            moments: body.properties.moments,
        }
    }
}

impl Link {
    /// Becomes what the first link hangs from.
    pub fn stand(&mut self, rotation: DQuat, centre: DVec3, is_current: bool) {
        self.is_as_left = is_current && (self.rotation, self.centre) == (rotation, centre);
        (self.rotation, self.axes, self.centre) = (rotation, DMat3::from_quat(rotation), centre);
    }

    /// Says whether the body is where the joint's coordinate puts it, and is plain enough.
    #[inline(always)]
    pub fn load(
        &mut self,
        parent: &Self,
        (joint, body): (&Joint, &Body),
        origin: DVec3,
        settings: &Settings,
        substep: f64,
    ) -> bool {
        /// In length scales or radians.
        const ASTRAY: f64 = 1e-8;
        let (build, centre) = (Build::new(joint, body), body.pose.position - origin);
        let Build { frames: [on_parent, own], turn, slide, mass, moments } = build;
        self.is_as_left = parent.is_as_left && self.build == build;
        if !self.is_as_left {
            let (DQuat { x, y, z, w }, back) = (on_parent.rotation, own.rotation.conjugate());
            self.turns = [on_parent.rotation * back, DQuat::from_xyzw(w, z, -y, -x) * back];
            (self.build, self.axis) = (build, DMat3::from_quat(own.rotation).x_axis);
        }
        let position = if slide > 0.0 {
            let gap = centre - parent.centre - parent.axes * on_parent.position;
            self.axis.dot(body.pose.rotation.conjugate() * gap + own.position)
        } else {
            joint.memory.first().map_or(0.0, |it| it.angle * turn)
        };
        self.is_as_left &=
            std::mem::replace(&mut self.position, position).to_bits() == position.to_bits();
        if !self.is_as_left {
            self.place(parent);
        }
        let acceleration = Twist { linear: body.free_acceleration(settings), ..body.applied };
        let BodyProperties { linear_damping, angular_damping, .. } = body.properties;
        self.kick = Twist::ZERO.add_scaled(acceleration, substep);
        self.decay = [decay(linear_damping, substep), decay(angular_damping, substep)];
        (self.twist, self.turned, self.load) = (body.twist, DVec3::ZERO, Default::default());
        let (own, carrier) = (self.twist, parent.velocity.at(self.centre));
        self.speed = match slide > 0.0 {
            true => self.direction.linear.dot(own.linear - carrier.linear),
            false => self.direction.angular.dot(own.angular - carrier.angular),
        };
        self.velocity = parent.velocity + self.direction * self.speed;
        let [given, found] = [DVec4::from(body.pose.rotation), DVec4::from(self.rotation)];
        let askew = given.distance_squared(found).min(given.distance_squared(-found));
        askew < ASTRAY * ASTRAY
            && self.centre.distance_squared(centre) < (ASTRAY * settings.length_scale).powi(2)
            && mass.min(moments.min_element()) > 0.0
            && body.steadied_moments == DVec3::ZERO
    }

    /// Forward kinematics.
    #[inline(always)]
    fn place(&mut self, parent: &Self) {
        let Build { frames: [on_parent, own], turn, slide, moments, .. } = &self.build;
        let (sine, cosine) = libm::sincos(turn * self.position / 2.0);
        let rotation = parent.rotation * (self.turns[0] * cosine + self.turns[1] * sine);
        let axes = DMat3::from_quat(rotation);
        let axis = axes * self.axis;
        let pivot =
            parent.centre + parent.axes * on_parent.position + axis * (slide * self.position);
        let angular = axis * turn;
        self.direction = MotionVector { angular, linear: pivot.cross(angular) + axis * slide };
        self.own_inertia = Symmetric::from_axes(&axes, *moments);
        (self.rotation, self.axes, self.pivot, self.centre) =
            (rotation, axes, pivot, pivot - axes * own.position);
    }

    #[inline(always)]
    pub fn start_inertia(&mut self) {
        self.inertia = Inertia::rigid(self.build.mass, self.centre, &self.own_inertia);
    }

    /// From a velocity of its centre, and a momentum about that.
    #[inline(always)]
    fn about_origin(&self, velocity: DVec3, spin_momentum: DVec3) -> ForceVector {
        ForceVector { angular: spin_momentum, linear: velocity * self.build.mass }
            .seen_at(self.centre)
    }

    /// Applies the forces, and foresees how its path curves.
    #[inline(always)]
    pub fn kick(&mut self, parent: &Self, substep: f64) {
        let (decay, half) = (self.decay, substep / 2.0);
        let Twist { linear, angular } = self.twist.add_scaled(self.kick, 1.0);
        self.momentum =
            self.about_origin(linear * decay[0], self.own_inertia.times(angular * decay[1]));
        self.coasting = parent.coasting + parent.velocity.cross(self.direction * self.speed);
        let MotionVector { angular: spin, linear: velocity } = self.velocity.at(self.centre);
        let swerve = self.coasting.at(self.centre).linear + spin.cross(velocity);
        let torque = self.own_inertia.times(self.coasting.angular)
            + spin.cross(self.own_inertia.times(spin));
        self.bend = self.about_origin(swerve * half, torque * half);
    }

    /// Takes the last solve's velocity, and returns its momentum with that.
    #[inline(always)]
    pub fn accept(&mut self) -> ForceVector {
        let MotionVector { angular, linear } = self.velocity.at(self.centre);
        self.twist = Twist { linear, angular };
        self.about_origin(linear, self.own_inertia.times(angular)) + self.bend
    }

    #[inline(always)]
    pub fn drift(&mut self, parent: &Self, substep: f64) {
        self.position += self.speed * substep;
        self.turned += self.twist.angular * substep;
        self.place(parent);
    }

    /// Whether its joint's pull at an arm would swing it faster than a substep can follow. It is a
    /// little stricter than [`steady`](super::super::node::Nodes::steady).
    #[inline(always)]
    pub fn would_buzz(&self, arm: DVec3, impulse_squared: f64, substep: f64) -> bool {
        let squares = arm * arm;
        let across = (squares.element_sum() - squares) * substep;
        let most = self.build.moments * self.build.moments * squares.element_sum();
        (across * across * impulse_squared).cmpgt(most).any()
    }
}
