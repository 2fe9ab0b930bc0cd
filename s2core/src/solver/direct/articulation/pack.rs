//! Links side by side in lanes, and all that each does with no regard to the others.
//!
//! A link is one body of an articulation, and the joint that it hangs from. Points, spatial
//! velocities and momenta are about the articulation's origin; a *twist* is about the link's centre.

use super::tree::Seat;
use crate::sim::body::Body;
use crate::sim::link::NONE;
use crate::sim::{BodyProperties, JointEnd, Twist};
use crate::solver::decay;
use crate::solver::direct::Env;
use glam::{DQuat, DVec3};
use s2math::Pose;
use s2math::lanes::{Lanes, Quaternion, Spatial, Symmetric3, Vector3, sin_cos, widened};

/// The most that a foreseen path may be off after a substep, in radians or shares of a link's length.
const MOST_MISS: f64 = 1e-4;
/// The most that a body may be from where its coordinate puts it, in length scales or radians.
const ASTRAY: f64 = 1e-8;

/// All that a link's place and inertia follow from, but for the coordinates.
#[derive(Clone, Copy, Default)]
pub(super) struct Build<V> {
    /// The joint's frame, in the parent's and in its own.
    arms: [Vector3<V>; 2],
    rotations: [Quaternion<V>; 2],
    /// See [`Seat::turn`].
    pub turn: V,
    pub slide: V,
    pub mass: V,
    moments: Vector3<V>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Pack<V> {
    pub build: Build<V>,
    /// The joint's, in the link's own frame.
    axis: Vector3<V>,
    /// Its rotation from its parent is these, times the cosine and the sine of half the angle.
    turns: [Quaternion<V>; 2],
    /// The square of the spin that a unit of impulse in its joint could give to either body.
    frailty: V,
    /// What forces add to its twist in a substep, and what damping then leaves of each half.
    kick: Spatial<V>,
    decay: [V; 2],
    /// Its body's at the step's start.
    pub start: (Vector3<V>, Quaternion<V>),
    /// Zero until it has found that the step must be taken in full.
    pub objection: V,

    pub position: V,
    pub speed: V,
    /// From its parent, until a walk makes them those in the world.
    pub rotation: Quaternion<V>,
    pub centre: Vector3<V>,
    pivot: Vector3<V>,
    /// About its centre.
    own_inertia: Symmetric3<V>,
    /// The motion at a unit of its speed.
    pub direction: Spatial<V>,
    /// About the origin: its mass times the arm to its centre, and its moments of inertia.
    pub inertia: (Vector3<V>, Symmetric3<V>),

    pub twist: Spatial<V>,
    pub velocity: Spatial<V>,
    /// Its spin, summed over time.
    pub turned: Vector3<V>,
    /// Before a solve.
    pub momentum: Spatial<V>,
    /// The part of that which only follows the curve of its path through the substep.
    pub bend: Spatial<V>,
    /// Its own term of a sum along the tree, until a walk makes it that sum.
    pub summed: Spatial<V>,
    /// The joint's impulse on it, and the moment about the pivot, summed over the substeps.
    pub load: Spatial<V>,

    /// The joint's actuators give `push` − `stiffness` · speed.
    pub stiffness: V,
    pub push: V,
    /// The articulated-body algorithm's U/D and 1/D.
    pub yielded: Spatial<V>,
    pub mobility: V,
}

#[inline(always)]
fn quaternion(rotation: DQuat) -> Quaternion<f64> {
    Quaternion::from_array(rotation.to_array())
}

#[inline(always)]
fn distance_squared<V: Lanes>(a: [V; 4], b: [V; 4]) -> V {
    let (gap, last) = (Vector3::truncate(a) - Vector3::truncate(b), a[3] - b[3]);
    last.mul_add(last, gap.dot(gap))
}

/// It is a little stricter than [`steady`](super::super::node::Nodes::steady).
#[inline(always)]
fn frailty<V: Lanes>(arm: Vector3<V>, moments: Vector3<V>) -> V {
    let Vector3 { x, y, z } = arm.product(arm);
    let most = ((y + z) / moments.x).max((z + x) / moments.y).max((x + y) / moments.z);
    most * most * (x + y + z).inverse_above(V::zero())
}

impl<V: Lanes> Pack<V> {
    /// Reads what stays the same from step to step.
    #[inline(always)]
    pub fn load_builds(&mut self, seats: &[Seat], env: &Env<'_>) {
        let (bodies, build) = (env.problem.bodies, &mut self.build);
        let mut of_parent = Vector3::splat([f64::INFINITY; 3]);
        for (lane, seat @ &Seat { bodies: [parent, own], .. }) in seats.iter().enumerate() {
            let BodyProperties { mass, moments, linear_damping, angular_damping, .. } =
                bodies[own].properties;
            for (end, JointEnd { frame, .. }) in
                env.problem.joints[seat.joint].def.ends.iter().enumerate()
            {
                build.arms[end].set_lane(lane, frame.position.into());
                build.rotations[end].set_lane(lane, quaternion(frame.rotation));
            }
            build.turn.set_lane(lane, seat.turn);
            build.slide.set_lane(lane, seat.slide);
            build.mass.set_lane(lane, mass);
            build.moments.set_lane(lane, moments.into());
            self.decay[0].set_lane(lane, decay(linear_damping, env.substep));
            self.decay[1].set_lane(lane, decay(angular_damping, env.substep));
            if parent != NONE && bodies[parent].is_dynamic() {
                of_parent.set_lane(lane, bodies[parent].properties.moments.into());
            }
        }
        let Build { arms, rotations: [on_parent, own], moments, .. } = self.build;
        let [x, y, z, w] = on_parent.to_array();
        let about_x = Quaternion::from_array([w, z, -y, -x]);
        self.turns = [on_parent * own.inverse(), about_x * own.inverse()];
        (self.axis, self.stiffness) = (own.axes()[0], V::zero());
        self.frailty = frailty(arms[0], of_parent).max(frailty(arms[1], moments));
    }

    /// Reads the rest. Says whether their positions and inertias are as they were: a fluid lends
    /// inertia for a step, but any other change of a build makes a new plan.
    #[inline(always)]
    pub fn load(&mut self, seats: &[Seat], origin: DVec3, env: &Env<'_>) -> bool {
        let old_position = self.position;
        (self.turned, self.load, self.push, self.speed, self.objection) = Default::default();
        let is_as_heavy = widened(
            #[inline(always)]
            || {
                let mut is_as_heavy = true;
                for (lane, seat) in seats.iter().enumerate().take(V::COUNT) {
                    let body = &env.problem.bodies[seat.bodies[1]];
                    is_as_heavy &= body.properties.mass == self.build.mass.lane(lane)
                        && body.properties.moments == self.build.moments.lane(lane).into();
                    self.load_lane(lane, (seat, body), origin, env);
                }
                is_as_heavy
            },
        );
        self.kick = self.kick * V::splat(env.substep);
        self.velocity = self.twist.at(-self.start.0);
        let change = self.position - old_position;
        is_as_heavy && (0..seats.len()).all(|lane| change.lane(lane) == 0.0)
    }

    /// Leaves its spin relative to its parent in `summed`.
    #[inline(always)]
    fn load_lane(
        &mut self,
        lane: usize,
        (seat, body): (&Seat, &Body),
        origin: DVec3,
        env: &Env<'_>,
    ) {
        let (bodies, joint) = (env.problem.bodies, &env.problem.joints[seat.joint]);
        self.start.0.set_lane(lane, (body.pose.position - origin).into());
        self.start.1.set_lane(lane, quaternion(body.pose.rotation));
        self.twist.set_lane(lane, body.twist.to_lanes());
        // The bodies of absorbed joints have no locks.
        let linear =
            env.problem.settings.gravity * body.properties.gravity_scale + body.applied.linear;
        self.kick.set_lane(lane, Twist { linear, ..body.applied }.to_lanes());
        if body.steadied_moments.element_sum() != 0.0 {
            self.objection.set_lane(lane, 1.0);
        }

        let parent = (seat.bodies[0] != NONE).then(|| &bodies[seat.bodies[0]]);
        let carrier = parent.map_or(&Twist::ZERO, |it| &it.twist);
        self.summed.angular.set_lane(lane, (body.twist.angular - carrier.angular).into());
        let mut position = joint.memory.first().map_or(0.0, |it| it.angle * seat.turn);
        if seat.slide > 0.0 {
            let [on_parent, own] = joint.def.ends.map(|end| end.frame);
            let parent = parent.map_or(Pose::IDENTITY, |it| it.pose);
            let axis = body.pose.rotation * (own.rotation * DVec3::X);
            let reach = body.pose.position - parent.position;
            let gap =
                reach + body.pose.rotation * own.position - parent.rotation * on_parent.position;
            position = axis.dot(gap);
            self.speed.set_lane(lane, axis.dot(body.twist.linear - carrier.at(reach)));
        }
        // Adding zero takes the sign off a zero, which a difference can't see.
        self.position.set_lane(lane, position + 0.0);
    }

    /// Objects where `value` is not below `bound`, or is no number.
    #[inline(always)]
    fn object_unless(&mut self, value: V, bound: f64) {
        // A choice between the two would become a masked store, which some processors are slow at.
        self.objection += V::select(value.less(V::splat(bound)), V::zero(), V::splat(1.0));
    }

    /// The first part of forward kinematics. It leaves the arm from the parent's centre to the
    /// joint in `pivot`, in the link's own frame.
    #[inline(always)]
    pub fn turn_joints(&mut self) {
        let (sine, cosine) = sin_cos(self.build.turn * self.position * V::splat(0.5));
        let [still, turned] = self.turns;
        self.rotation = Quaternion {
            vector: (still.vector * cosine).add_scaled(turned.vector, sine),
            scalar: turned.scalar.mul_add(sine, still.scalar * cosine),
        };
        let on_parent = self.rotation.inverse().rotate(self.build.arms[0]);
        self.pivot = on_parent.add_scaled(self.axis, self.build.slide * self.position);
    }

    /// The second, once the rotations are in the world. It leaves the arm from the centre in `pivot`.
    #[inline(always)]
    pub fn reach_out(&mut self) {
        let axes @ [x, y, z] = self.rotation.axes();
        macro_rules! in_world {
            ($it:expr) => {
                (x * $it.x).add_scaled(y, $it.y).add_scaled(z, $it.z)
            };
        }
        let (reach, axis) = (self.pivot - self.build.arms[1], in_world!(self.axis));
        (self.centre, self.pivot) = (in_world!(reach), in_world!(self.build.arms[1]));
        self.direction =
            Spatial { angular: axis * self.build.turn, linear: axis * self.build.slide };
        self.own_inertia = Symmetric3::from_eigen(axes, self.build.moments);
    }

    /// The last, once the centres are too.
    #[inline(always)]
    pub fn settle(&mut self) {
        self.pivot += self.centre;
        self.direction = self.direction.at(-self.pivot);
        let moment = self.centre * self.build.mass;
        let Symmetric3 { diagonal: Vector3 { x, y, z }, products } =
            Symmetric3::outer(moment, self.centre);
        let diagonal = Vector3::new(y + z, z + x, x + y);
        self.inertia = (moment, self.own_inertia + Symmetric3 { diagonal, products: -products });
    }

    /// Ends its loading, once it is placed. Objects unless the body is where its coordinate puts it.
    #[inline(always)]
    pub fn set_out(&mut self, length_scale: f64) {
        let Vector3 { x, y, z } = self.build.moments;
        self.object_unless(-self.build.mass.min(x).min(y).min(z), 0.0);
        let (gap, given) = (self.centre - self.start.0, self.start.1.to_array());
        let found @ [x, y, z, w] = self.rotation.to_array();
        let askew = distance_squared(given, found).min(distance_squared(given, [-x, -y, -z, -w]));
        self.object_unless(askew, ASTRAY * ASTRAY);
        self.object_unless(gap.dot(gap), (ASTRAY * length_scale).powi(2));
        self.speed += self.direction.angular.dot(self.summed.angular);
    }

    /// From a velocity of its centre, and a momentum about that.
    #[inline(always)]
    fn about_origin(&self, velocity: Vector3<V>, spin_momentum: Vector3<V>) -> Spatial<V> {
        let linear = velocity * self.build.mass;
        Spatial { linear, angular: spin_momentum.add_cross(self.centre, linear) }
    }

    /// Leaves in `summed` what its joint adds to its acceleration if no speed changes.
    #[inline(always)]
    pub fn coast(&mut self) {
        let (own, joint) = (self.velocity, self.direction * self.speed);
        self.summed = Spatial {
            angular: own.angular.cross(joint.angular),
            linear: own.angular.cross(joint.linear).add_cross(own.linear, joint.angular),
        };
    }

    /// Applies the forces, and foresees how its path curves.
    #[inline(always)]
    pub fn kick(&mut self, substep: f64) {
        let Spatial { linear, angular } = self.twist + self.kick;
        let spin_momentum = self.own_inertia.apply(angular * self.decay[1]);
        self.momentum = self.about_origin(linear * self.decay[0], spin_momentum);
        let (Spatial { angular: spin, linear: velocity }, coasting) = (self.twist, self.summed);
        let swerve = coasting.at(self.centre).linear.add_cross(spin, velocity);
        let torque =
            self.own_inertia.apply(coasting.angular).add_cross(spin, self.own_inertia.apply(spin));
        self.bend = self.about_origin(swerve, torque) * V::splat(substep / 2.0);
        self.summed = self.momentum - self.bend;
    }

    /// Takes the last solve's velocity, and leaves the impulse that gave it in `summed`.
    #[inline(always)]
    pub fn accept(&mut self) {
        self.twist = self.velocity.at(self.centre);
        let spin_momentum = self.own_inertia.apply(self.twist.angular);
        let momentum = self.about_origin(self.twist.linear, spin_momentum) + self.bend;
        self.summed = momentum - self.momentum;
        (self.momentum, self.bend) = (momentum, Spatial::default());
    }

    /// The path was foreseen at the old velocity, and without its third derivative. This objects if
    /// that is too far off for the velocity that a push has found.
    #[inline(always)]
    pub fn check_path(&mut self, substep: f64, length_scale: f64) {
        let (old, new) = (self.twist, self.velocity.at(self.centre));
        let (Spatial { linear, angular }, area) = (new - old, V::splat(substep * substep));
        let slid = self.build.slide * linear.dot(linear) * V::splat(length_scale.powi(-2));
        let turn = new.angular.dot(new.angular).max(old.angular.dot(old.angular)) * area;
        let miss = (angular.dot(angular) + slid).mul_add(area, turn * turn * V::splat(1.0 / 36.0));
        self.object_unless(turn * miss, MOST_MISS * MOST_MISS);
    }

    /// Takes the impulse in its joint. Objects if that would swing a body faster than a substep can
    /// follow.
    #[inline(always)]
    pub fn bear(&mut self, substep: f64, is_push: bool) {
        let Spatial { linear, angular } = self.summed;
        self.load += Spatial { linear, angular: angular.add_cross(linear, self.pivot) };
        if is_push {
            let buzz = self.frailty * linear.dot(linear);
            self.object_unless(buzz, substep.powi(-2));
        }
    }

    #[inline(always)]
    pub fn drift(&mut self, substep: f64) {
        self.position = self.speed.mul_add(V::splat(substep), self.position) + V::zero();
        self.turned = self.turned.add_scaled(self.twist.angular, V::splat(substep));
        self.summed = self.momentum;
    }
}
