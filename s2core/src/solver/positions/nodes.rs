//! Bodies in the position-based Solver.

use super::Env;
use crate::sim::body::{Bodies, Body};
use crate::sim::link::NONE;
use crate::sim::{BodyProperties, Settings, Twist};
use crate::solver::tumble::{asymmetry, decay, tumble};
use glam::{DMat3, DQuat, DVec3};
use s2math::Pose;
use s2math::lanes::Quaternion;

/// A row that responds less than this share of what its bodies would without locks can't act.
pub(super) const NEGLIGIBLE: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    start: Pose,
    /// Since the step's start: the translation, and the angular velocity summed over time.
    pub moved: Twist,
    /// Since the step's start, in world axes, but for the rotation vector that is `owed`. A contact
    /// reads only `moved`, so its corrections are gathered until a pose is needed.
    turn: DQuat,
    owed: DVec3,
    pub twist: Twist,
    /// At the substep's start.
    pub first_twist: Twist,
    /// What took it from there to the substep's end.
    pub mean_twist: Twist,
    /// Per world axis.
    pub inverse_mass: DVec3,
    /// In world axes.
    pub inverse_inertia: DMat3,
    /// Its inverse mass and least inverse moment, were it free of locks.
    pub ease: [f64; 2],
    /// Whether its inertia changes as it turns.
    pub is_lopsided: bool,
    asymmetry: DVec3,
}

impl Node {
    fn immovable(start: Pose, twist: Twist) -> Self {
        Self {
            start,
            moved: Twist::ZERO,
            turn: DQuat::IDENTITY,
            owed: DVec3::ZERO,
            twist,
            first_twist: twist,
            mean_twist: twist,
            inverse_mass: DVec3::ZERO,
            inverse_inertia: DMat3::ZERO,
            ease: [0.0; 2],
            is_lopsided: false,
            asymmetry: DVec3::ZERO,
        }
    }

    fn dynamic(body: &Body) -> Self {
        let BodyProperties { mass, moments, locks, .. } = body.properties;
        let turns = locks.rotation != [true; 3];
        Self {
            inverse_mass: body.inverse_mass(),
            inverse_inertia: body.inverse_inertia(),
            ease: [mass.recip(), if turns { moments.max_element().recip() } else { 0.0 }],
            is_lopsided: turns && moments.max_element() > moments.min_element() * (1.0 + 1e-9),
            asymmetry: asymmetry(&body.properties),
            ..Self::immovable(body.pose, body.twist)
        }
    }

    /// As of the last [`pay_turn`](Self::pay_turn).
    #[inline]
    pub fn pose(&self) -> Pose {
        Pose::new(self.start.position + self.moved.linear, self.turn * self.start.rotation)
    }

    #[inline]
    pub fn pay_turn(&mut self) {
        if self.owed != DVec3::ZERO {
            let half = std::mem::take(&mut self.owed) / 2.0;
            self.turn = (DQuat::from_vec4(half.extend(1.0)) * self.turn).normalize();
        }
    }

    /// The change in velocity from an impulse at the centre of mass.
    #[inline]
    pub fn response(&self, impulse: Twist) -> Twist {
        Twist {
            linear: self.inverse_mass * impulse.linear,
            angular: self.inverse_inertia * impulse.angular,
        }
    }

    /// Changes its velocity as of `time` ago, which moves it too. That keeps the velocity equal to
    /// the substep's displacement over its length, without the rounding of a difference.
    #[inline]
    pub fn correct(&mut self, change: Twist, time: f64) {
        self.twist = self.twist.add_scaled(change, 1.0);
        self.moved = self.moved.add_scaled(change, time);
        self.owed += change.angular * time;
    }

    /// Moves through a substep, as if free.
    fn drift(&mut self, substep: f64) {
        self.moved.linear += self.twist.linear * substep;
        if self.twist.angular != DVec3::ZERO {
            let orientation = Quaternion::from_array(self.pose().rotation.to_array());
            let tumble =
                tumble(orientation, self.twist.angular.into(), self.asymmetry.into(), substep);
            self.moved.angular += DVec3::from(tumble.mean_spin) * substep;
            self.turn = DQuat::from_array(tumble.turn.to_array()) * self.turn;
            self.twist.angular += DVec3::from(tumble.spin_change);
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Dynamic {
    id: u32,
    /// What forces add to the velocity in a substep.
    kick: Twist,
    /// What damping leaves of its speed and of its spin in one.
    decays: [f64; 2],
}

/// The dynamic bodies by slot, and then one node for each end of a link that is not dynamic.
#[derive(Debug, Default)]
pub(super) struct Nodes {
    pub all: Vec<Node>,
    dynamic: Vec<Dynamic>,
}

impl Nodes {
    /// The node of a body at the end of a link.
    pub fn seat(&mut self, body: u32, env: &Env<'_>) -> u32 {
        self.all.push(match (body != NONE).then(|| &env.problem.bodies[body]) {
            Some(it) if it.is_dynamic() => return env.problem.plan.slot(body),
            Some(it) => Node::immovable(it.pose, it.twist),
            None => Node::immovable(Pose::IDENTITY, Twist::ZERO),
        });
        self.all.len() as u32 - 1
    }

    /// The acceleration of a node's centre if nothing held it.
    pub fn pull(&self, node: usize, env: &Env<'_>) -> DVec3 {
        self.dynamic.get(node).map_or(DVec3::ZERO, |it| it.kick.linear / env.substep)
    }

    pub fn store(&self, bodies: &mut Bodies, settings: &Settings) {
        for (dynamic, node) in self.dynamic.iter().zip(&self.all) {
            let body = &mut bodies[dynamic.id];
            body.finish_step(node.twist, node.moved, node.turn, settings);
        }
    }
}

pub(super) fn load_bodies(env: &Env<'_>, Nodes { all, dynamic }: &mut Nodes) {
    all.clear();
    dynamic.clear();
    for &id in env.bundle.bodies {
        let body = &env.problem.bodies[id];
        let pull = Twist { linear: body.free_acceleration(env.problem.settings), ..body.applied };
        let rates = [body.properties.linear_damping, body.properties.angular_damping];
        let (kick, decays) =
            (Twist::ZERO.add_scaled(pull, env.substep), rates.map(|it| decay(it, env.substep)));
        all.push(Node::dynamic(body));
        dynamic.push(Dynamic { id, kick, decays });
    }
}

/// Applies the forces, and moves each body as if nothing held it.
pub(super) fn predict(env: &Env<'_>, Nodes { all, dynamic }: &mut Nodes) {
    for (node, &Dynamic { id, kick, decays: [slowed, spun] }) in all.iter_mut().zip(&*dynamic) {
        let Twist { linear, angular } = node.twist.add_scaled(kick, 1.0);
        node.first_twist = node.twist;
        node.twist = Twist { linear: linear * slowed, angular: angular * spun };
        node.drift(env.substep);
        if node.is_lopsided {
            let properties = &env.problem.bodies[id].properties;
            node.inverse_inertia = properties.inverse_inertia(node.pose().rotation);
        }
    }
    all[dynamic.len()..].iter_mut().for_each(|node| node.drift(env.substep));
}

/// Takes the poses as those of the substep's end.
pub(super) fn settle(_: &Env<'_>, Nodes { all, dynamic }: &mut Nodes) {
    for node in &mut all[..dynamic.len()] {
        node.pay_turn();
        node.mean_twist = node.twist;
    }
}
