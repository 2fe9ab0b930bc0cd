//! Bodies in the direct Solver.

use crate::sim::body::{Bodies, Body};
use crate::sim::link::{Link, NONE};
use crate::sim::{BodyProperties, Settings, Twist};
use crate::solver::Problem;
use crate::solver::tumble::{asymmetry, decay, tumble};
use glam::{DMat3, DQuat, DVec3};
use s2math::Pose;
use s2math::lanes::Quaternion;
use s2math::sparse::{Matrix6, Vector6};

pub(super) fn join(linear: DVec3, angular: DVec3) -> Vector6 {
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
}

pub(super) fn split(vector: &Vector6) -> Twist {
    Twist { linear: DVec3::from_slice(&vector[..3]), angular: DVec3::from_slice(&vector[3..]) }
}

/// Where a body is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    start: Pose,
    /// Since the step's start: the translation, and the angular velocity summed over time.
    pub moved: Twist,
    /// Since the step's start, in world axes.
    turn: DQuat,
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

#[derive(Clone, Copy, Debug)]
pub(super) struct Dynamic {
    id: u32,
    properties: BodyProperties,
    /// What forces add to the velocity in a substep.
    kick: Twist,
    /// How hard its joints' pull turns it back, about each principal axis, in N·m/rad.
    pub tautness: DVec3,
    /// The moments that it is solved with.
    moments: DVec3,
}

impl Dynamic {
    /// The least rate along a row per unit of impulse on it, whatever the body's orientation.
    pub fn response(&self, row: Twist) -> f64 {
        let turns = self.properties.locks.rotation != [true; 3];
        let angular =
            if turns { row.angular.length_squared() / self.moments.max_element() } else { 0.0 };
        row.linear.length_squared() / self.properties.mass + angular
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
}

impl Nodes {
    pub fn load(&mut self, ids: &[u32], problem: &Problem<'_>, substep: f64) {
        self.places.clear();
        self.velocities.clear();
        self.dynamic.clear();
        self.bulk = [0.0; 2];
        for &id in ids {
            let body @ &Body { properties, .. } = &problem.bodies[id];
            self.add(
                Place { start: body.pose, asymmetry: asymmetry(&properties), ..Place::default() },
                body.twist,
            );
            let acceleration =
                Twist { linear: body.free_acceleration(problem.settings), ..body.applied };
            let kick = Twist::ZERO.add_scaled(acceleration, substep);
            self.dynamic.push(Dynamic {
                id,
                properties,
                kick,
                tautness: DVec3::ZERO,
                moments: properties.moments.max(body.steadied_moments),
            });

            // A micrometre stands for the size of a lone particle.
            let reach = body.pose.position.distance_squared(self.places[0].start.position) + 1e-12;
            self.bulk[0] += properties.mass;
            self.bulk[1] += properties.moments.max_element() + properties.mass * reach;
        }
        self.masses.resize(ids.len(), Matrix6::default());
        self.update_masses();
    }

    fn add(&mut self, place: Place, twist: Twist) -> u32 {
        self.places.push(place);
        self.velocities.push(join(twist.linear, twist.angular));
        self.places.len() as u32 - 1
    }

    /// The nodes of a link's ends.
    pub fn seat(&mut self, link: &Link, problem: &Problem<'_>) -> [u32; 2] {
        [0, 1].map(|end| match link.bodies[end] {
            id if link.dynamic[end] => problem.plan.slot(id),
            NONE => self.add(Place::default(), Twist::ZERO),
            id => self.add(
                Place { start: problem.bodies[id].pose, ..Place::default() },
                problem.bodies[id].twist,
            ),
        })
    }

    pub fn kick(&mut self, substep: f64) {
        for (velocity, Dynamic { properties, kick, .. }) in
            self.velocities.iter_mut().zip(&self.dynamic)
        {
            let Twist { linear, angular } = split(velocity).add_scaled(*kick, 1.0);
            let [slowed, spun] = [properties.linear_damping, properties.angular_damping]
                .map(|it| decay(it, substep));
            *velocity = join(linear * slowed, angular * spun);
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
            let is_due = if may_lighten {
                moments != body.moments
            } else {
                needed.cmpgt(body.moments * WORTH_A_SOLVE).any()
            };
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

    /// The most that the last solve changed any body's speed, in m/s.
    pub fn largest_change(&self) -> f64 {
        let changes = self.starts.iter().zip(&self.velocities);
        changes.map(|(old, new)| split(old).linear.distance(split(new).linear)).fold(0.0, f64::max)
    }

    pub fn update_masses(&mut self) {
        /// The mass of a locked direction: nothing moves it, and its square root still fits.
        const LOCKED: f64 = 1e100;
        for ((mass, body), place) in self.masses.iter_mut().zip(&self.dynamic).zip(&self.places) {
            let axes = DMat3::from_quat(place.pose().rotation);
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
