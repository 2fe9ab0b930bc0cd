//! Bodies in the direct Solver.

use super::element::{Bounds, Elements, Term};
use super::forest::Forest;
use crate::sim::body::{Bodies, Body, zero_where};
use crate::sim::link::NONE;
use crate::sim::{BodyProperties, Locks, Settings, Twist};
use crate::solver::tumble::{asymmetry, decay, tumble};
use crate::solver::{Problem, join, split};
use crate::step::plan::Bundle;
use glam::{DMat3, DQuat, DVec2, DVec3};
use s2math::Pose;
use s2math::lanes::Quaternion;
use s2math::sparse::{Matrix6, Vector6};

/// With its linear part in length scales, so that it can be compared with the angular part.
pub(super) fn in_scale(vector: &Vector6, length_scale: f64) -> Vector6 {
    let Twist { linear, angular } = split(vector);
    join(linear / length_scale, angular)
}

/// Where a body is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub start: Pose,
    /// Since the step's start: the translation, and the angular velocity summed over time.
    pub moved: Twist,
    /// Since the step's start, in world axes.
    pub turn: DQuat,
    asymmetry: DVec3,
}

impl Place {
    pub fn pose(&self) -> Pose {
        Pose::new(self.start.position + self.moved.linear, self.turn * self.start.rotation)
    }

    /// Moves through a substep, as if free.
    pub fn drift(&mut self, velocity: &mut Vector6, substep: f64) {
        let Twist { linear, angular } = split(velocity);
        let orientation = Quaternion::from_array(self.pose().rotation.to_array());
        let tumble = tumble(orientation, angular.into(), self.asymmetry.into(), substep);
        self.moved =
            self.moved.add_scaled(Twist { linear, angular: tumble.mean_spin.into() }, substep);
        self.turn = DQuat::from_array(tumble.turn.to_array()) * self.turn;
        *velocity = join(linear, angular + DVec3::from(tumble.spin_change));
    }
}

/// Where a node would be after a substep at its present velocity, and how it would move then.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trial {
    pub place: Place,
    pub velocity: Vector6,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Dynamic {
    id: u32,
    properties: BodyProperties,
    /// What forces add to the velocity in a substep.
    kick: Twist,
    /// How hard its joints' pull turns it back, about each principal axis, in N·m/rad.
    tautness: DVec3,
    /// The moments that it is solved with.
    moments: DVec3,
    /// A mass and moments by which to judge how hard it is to move. Only a link of a tree may lack
    /// its own.
    pub weight: (f64, DVec3),
    /// Whether the iterative Solver kicks, turns and stores it.
    is_shared: bool,
    is_jointed: bool,
}

impl Dynamic {
    /// Its kick, for the moments that it is solved with. `rotation` is that at the step's start.
    #[inline]
    fn kick(&self, rotation: DQuat) -> Twist {
        let own = self.properties.moments;
        if self.moments == own || self.kick.angular == DVec3::ZERO {
            return self.kick;
        }
        let share = DVec3::select(self.moments.cmpgt(own), own / self.moments, DVec3::ONE);
        Twist {
            angular: rotation * (rotation.conjugate() * self.kick.angular * share),
            ..self.kick
        }
    }

    /// The least rate along a row per unit of impulse on it, whatever the body's orientation.
    pub fn response(&self, row: Twist) -> f64 {
        let turns = self.properties.locks.rotation != [true; 3];
        let angular = if turns {
            row.angular.length_squared() / self.moments.max(self.weight.1).max_element()
        } else {
            0.0
        };
        row.linear.length_squared() / self.weight.0 + angular
    }

    /// The impulse in a substep of what is applied along the directions in which it has no inertia.
    fn weightless_push(&self, rotation: DQuat, applied: Twist, substep: f64) -> Vector6 {
        let BodyProperties { mass, moments, .. } = self.properties;
        let local = DVec3::select(
            moments.cmpeq(DVec3::ZERO),
            rotation.conjugate() * applied.angular,
            DVec3::ZERO,
        );
        join(applied.linear * if mass == 0.0 { substep } else { 0.0 }, rotation * local * substep)
    }

    /// Takes on the weight of a body that hangs from it, where it has none of its own.
    pub fn borrow_weight(&mut self, (mass, moments): (f64, DVec3)) {
        if self.properties.mass == 0.0 {
            self.weight.0 += mass;
        }
        if self.properties.moments.min_element() == 0.0 {
            self.weight.1 += DVec3::splat(moments.max_element());
        }
    }
}

/// The dynamic bodies by slot, and then one node for each end of a link that is not dynamic.
#[derive(Debug, Default)]
pub(super) struct Nodes {
    pub places: Vec<Place>,
    pub velocities: Vec<Vector6>,
    pub dynamic: Vec<Dynamic>,
    /// The velocities of the dynamic ones before the impulses that are being solved for.
    pub starts: Vec<Vector6>,
    /// Of the dynamic ones, in world axes.
    pub masses: Vec<Matrix6>,
    /// The island's mass, and a bound on its inertia.
    pub bulk: [f64; 2],
    pub length_scale: f64,
    /// In seconds.
    pub substep: f64,
    /// The fastest that a jointed body has drifted in this step, in rad/s.
    pub top_spin: f64,
    /// Whether the iterative Solver moves any of them.
    pub has_shared: bool,
    pub forest: Forest,
    pub trials: Vec<Trial>,
    /// The velocities that would drift straight to the trials.
    pub aimed: Vec<Vector6>,
    /// Whether the trials are of the present velocities.
    has_tried: bool,
}

impl Nodes {
    pub fn load(
        &mut self,
        Bundle { bodies: ids, links, .. }: Bundle<'_>,
        problem: &Problem<'_>,
        substep: f64,
    ) {
        self.places.clear();
        self.velocities.clear();
        self.dynamic.clear();
        (self.substep, self.top_spin) = (substep, 0.0);
        (self.bulk, self.length_scale) = ([0.0; 2], problem.settings.length_scale);
        for &id in ids {
            let body @ &Body { mut properties, .. } = &problem.bodies[id];
            let is_shared = problem.plan.is_iterated(id);
            if is_shared {
                (properties.linear_damping, properties.angular_damping) = (0.0, 0.0);
            }
            let asymmetry = if is_shared { DVec3::ZERO } else { asymmetry(&properties) };
            self.add(Place { start: body.pose, asymmetry, ..Place::default() }, body.twist);
            let acceleration =
                Twist { linear: body.free_acceleration(problem.settings), ..body.applied };
            let kick = Twist::ZERO.add_scaled(acceleration, substep);
            self.dynamic.push(Dynamic {
                id,
                properties,
                kick,
                tautness: DVec3::ZERO,
                moments: if is_shared {
                    properties.moments
                } else {
                    properties.moments.max(body.steadied_moments)
                },
                is_shared,
                is_jointed: !body.joints.is_empty(),
                weight: (properties.mass, properties.moments),
            });

            // A millionth of the length scale stands for the size of a lone particle.
            let reach = body.pose.position.distance_squared(self.places[0].start.position)
                + 1e-12 * self.length_scale * self.length_scale;
            self.bulk[0] += properties.mass;
            self.bulk[1] += properties.moments.max_element() + properties.mass * reach;
        }
        self.has_shared = self.dynamic.iter().any(|it| it.is_shared);
        self.masses.resize(ids.len(), Matrix6::default());
        self.grow_forest(links, problem, substep);
        for branch in &self.forest.branches {
            self.bulk[1] +=
                self.dynamic[branch.node].properties.mass * branch.arms[1].length_squared();
        }
        self.update_masses();
    }

    fn add(&mut self, place: Place, twist: Twist) -> u32 {
        self.places.push(place);
        self.velocities.push(join(twist.linear, twist.angular));
        self.places.len() as u32 - 1
    }

    /// No kick can carry a force on a link without mass, so it becomes a row of a fixed impulse.
    pub fn push_weightless(&self, problem: &Problem<'_>, substep: f64, elements: &mut Elements) {
        for branch in &self.forest.branches {
            let node = &self.dynamic[branch.node];
            let body = &problem.bodies[node.id];
            let push = node.weightless_push(body.pose.rotation, body.applied, substep);
            if push != [0.0; 6] {
                let term = Term { node: branch.node as u32, rows: [push, [0.0; 6]] };
                let unbounded = Bounds::Range(f64::NEG_INFINITY, f64::INFINITY);
                elements.add([term], unbounded, DVec2::X).0.centre = DVec2::X;
            }
        }
    }

    /// The node of a body at the end of a link.
    pub fn seat(&mut self, body: u32, problem: &Problem<'_>) -> u32 {
        match (body != NONE).then(|| &problem.bodies[body]) {
            Some(it) if it.is_dynamic() => problem.plan.node(body),
            Some(it) => self.add(Place { start: it.pose, ..Place::default() }, it.twist),
            None => self.add(Place::default(), Twist::ZERO),
        }
    }

    /// Has the next kick give a shared node this velocity.
    pub fn kick_to(&mut self, node: usize, velocity: Twist) {
        self.dynamic[node].kick = velocity.add_scaled(split(&self.velocities[node]), -1.0);
    }

    /// Applies the forces for a share of a substep.
    pub fn kick(&mut self, substep: f64, share: f64) {
        for ((velocity, body), place) in
            self.velocities.iter_mut().zip(&self.dynamic).zip(&self.places)
        {
            let (properties, kick) = (&body.properties, body.kick(place.start.rotation));
            let Twist { linear, angular } = split(velocity).add_scaled(kick, share);
            let [slowed, spun] = [properties.linear_damping, properties.angular_damping]
                .map(|it| decay(it, substep * share));
            *velocity = join(linear * slowed, angular * spun);
        }
    }

    /// What the dynamic ones would gain in a substep at their present rate, were they free.
    pub fn free_gains(&self, substep: f64) -> impl Iterator<Item = Vector6> {
        self.dynamic.iter().zip(&self.places).zip(&self.velocities).map(
            move |((body, place), velocity)| {
                let (Twist { linear, angular }, rotation) =
                    (split(velocity), place.pose().rotation);
                let DVec3 { x, y, z } = rotation.conjugate() * angular;
                let wobble = rotation * (place.asymmetry * DVec3::new(y * z, z * x, x * y));
                let BodyProperties { linear_damping, angular_damping, .. } = body.properties;
                let rates = Twist {
                    linear: -linear * linear_damping,
                    angular: wobble - angular * angular_damping,
                };
                let gain = body.kick(place.start.rotation).add_scaled(rates, substep);
                join(gain.linear, gain.angular)
            },
        )
    }

    /// Tries a substep. Returns how far the last trial was off at any branch, in length scales or radians.
    pub fn try_substep(&mut self, substep: f64) -> f64 {
        self.trials.clear();
        self.trials.extend(self.places.iter().zip(&self.velocities).map(|(&place, &velocity)| {
            let mut trial = Trial { place, velocity };
            trial.place.drift(&mut trial.velocity, substep);
            trial
        }));
        self.aimed.clone_from(&self.velocities);
        self.has_tried = true;
        self.try_forest(substep)
    }

    /// Notes that the velocities have changed.
    pub fn forget_trials(&mut self) {
        self.has_tried = false;
    }

    /// Moves all through a substep.
    pub fn drift(&mut self, substep: f64) {
        if !self.has_tried {
            self.try_substep(substep);
        }
        let jointed = self.velocities.iter().zip(&self.dynamic).filter(|it| it.1.is_jointed);
        let spin = jointed.map(|it| split(it.0).angular.length_squared()).fold(0.0, f64::max);
        self.top_spin = self.top_spin.max(spin.sqrt());
        for ((place, velocity), trial) in
            self.places.iter_mut().zip(&mut self.velocities).zip(&self.trials)
        {
            (*place, *velocity) = (trial.place, trial.velocity);
        }
        for branch in &mut self.forest.branches {
            branch.coordinates = branch.advanced(&branch.speeds, substep);
        }
        self.place_forest();
        self.forget_trials();
    }

    /// A row's inverse mass, were its bodies free.
    pub fn free_response(&self, terms: &[Term]) -> f64 {
        let each = |term: &Term| {
            let (body, row) = (self.dynamic.get(term.node as usize)?, split(&term.rows[0]));
            let Locks { translation, rotation } = body.properties.locks;
            let [linear, angular] = [(translation, row.linear), (rotation, row.angular)]
                .map(|(locked, it)| zero_where(locked, it));
            let local = self.places[term.node as usize].pose().rotation.conjugate() * angular;
            let turning = if local == DVec3::ZERO { 0.0 } else { local.dot(local / body.weight.1) };
            Some(linear.length_squared() / body.weight.0 + turning)
        };
        terms.iter().filter_map(each).sum()
    }

    /// About the least rate that a unit of effort gives a row: as if it moved the whole island,
    /// round the point at which it acts on this node.
    pub fn least_response(&self, node: u32, point: DVec3, row: &Twist) -> f64 {
        let [mass, inertia] = self.bulk;
        let inertia =
            2.0 * (inertia + mass * point.distance_squared(self.places[0].start.position));
        let response = row.linear.length_squared() / mass + row.angular.length_squared() / inertia;
        if (node as usize) < self.dynamic.len() { response } else { 0.0 }
    }

    /// Adds to a body the stiffness with which a joint's pull, at the end of an arm, turns it into line.
    pub fn tauten(&mut self, node: usize, arm: DVec3, pull: f64) {
        if let Some(body) = self.dynamic.get_mut(node).filter(|body| !body.is_shared) {
            let squares = (self.places[node].pose().rotation.conjugate() * arm).map(|it| it * it);
            let across = DVec3::splat(squares.element_sum()) - squares;
            body.tautness += across * (pull / arm.length().max(f64::MIN_POSITIVE.sqrt()));
        }
    }

    /// Takes the present velocities as those that the next solves start from.
    pub fn begin(&mut self) {
        self.starts.clear();
        self.starts.extend(&self.velocities[..self.dynamic.len()]);
    }

    /// A light link under a heavy pull would swing faster than a substep can follow, and buzz. It
    /// is given just the inertia that it takes to follow; all others keep their own. It keeps its
    /// momentum as that rises and its spin as it falls, so neither adds energy. Says whether any
    /// moment has changed.
    pub fn steady(&mut self, substep: f64, may_lighten: bool) -> bool {
        /// Twice the least that is stable.
        const INERTIA_PER_TAUTNESS: f64 = 0.5;
        const WORTH_A_SOLVE: f64 = 1.25;
        let mut has_changed = false;
        for ((body, start), place) in
            self.dynamic.iter_mut().zip(&mut self.starts).zip(&self.places)
        {
            let needed =
                std::mem::take(&mut body.tautness) * (INERTIA_PER_TAUTNESS * substep * substep);
            let moments =
                needed.max(if may_lighten { body.properties.moments } else { body.moments });
            // Each change costs a factoring, so small ones wait.
            let is_heavy = moments != body.moments
                && (moments == body.properties.moments
                    || body.moments.cmpgt(moments * WORTH_A_SOLVE).any());
            let is_due = is_heavy || needed.cmpgt(body.moments * WORTH_A_SOLVE).any();
            if is_due {
                let (Twist { linear, angular }, rotation) = (split(start), place.pose().rotation);
                let kept =
                    DVec3::select(moments.cmpgt(body.moments), body.moments / moments, DVec3::ONE);
                *start = join(linear, rotation * (rotation.conjugate() * angular * kept));
                (body.moments, has_changed) = (moments, true);
            }
        }
        if has_changed {
            self.update_masses();
        }
        has_changed
    }

    /// Of the dynamic ones, linear and about their centres.
    pub fn momenta(&self) -> impl Iterator<Item = Vector6> {
        self.dynamic.iter().zip(&self.places).zip(&self.velocities).map(
            |((body, place), velocity)| {
                let (Twist { linear, angular }, rotation) =
                    (split(velocity), place.pose().rotation);
                join(
                    linear * body.properties.mass,
                    rotation * (rotation.conjugate() * angular * body.moments),
                )
            },
        )
    }

    /// The most that the last solve changed any body's speed, in m/s.
    pub fn largest_change(&self) -> f64 {
        let changes = self.starts.iter().zip(&self.velocities);
        changes.map(|(old, new)| split(old).linear.distance(split(new).linear)).fold(0.0, f64::max)
    }

    pub fn update_masses(&mut self) {
        /// The mass of a locked direction: nothing moves it, and its square root still fits.
        const LOCKED: f64 = 1e100;
        for ((mass, body), place) in self.masses.iter_mut().zip(&self.dynamic).zip(&self.places) {
            // The iterative Solver's contacts keep the inertia of the step's start.
            let axes = DMat3::from_quat(
                if body.is_shared && !body.is_jointed { place.start } else { place.pose() }
                    .rotation,
            );
            let (inertia, locks) =
                (axes.mul_diagonal_scale(body.moments) * axes.transpose(), body.properties.locks);
            for axis in 0..3 {
                mass[axis] = join(DVec3::AXES[axis] * body.properties.mass, DVec3::ZERO);
                mass[3 + axis] = join(DVec3::ZERO, inertia.col(axis));
                for (index, is_locked) in
                    [(axis, locks.translation[axis]), (3 + axis, locks.rotation[axis])]
                {
                    mass[index][index] += if is_locked { LOCKED } else { 0.0 };
                }
            }
        }
    }

    pub fn store(&self, bodies: &mut Bodies, settings: &Settings) {
        for ((node, place), velocity) in self.dynamic.iter().zip(&self.places).zip(&self.velocities)
        {
            if node.is_shared {
                continue;
            }
            let body = &mut bodies[node.id];
            let is_steadied = node.moments != node.properties.moments && node.moments.is_finite();
            body.steadied_moments = if is_steadied { node.moments } else { DVec3::ZERO };
            let turn = if node.properties.locks.rotation == [true; 3] {
                DQuat::IDENTITY
            } else {
                place.turn
            };
            body.finish_step(
                body.allowed(split(velocity)),
                body.allowed(place.moved),
                turn,
                settings,
            );
        }
    }
}
