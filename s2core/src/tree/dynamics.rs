//! The equation of motion, M u̇ + b = τ, three ways. The algorithms are those of Featherstone's
//! *Rigid Body Dynamics Algorithms*. Gravity enters as an acceleration of the world, upwards.

use super::{Tree, Workspace};
use glam::DVec3;
use s2math::Pose;
use s2math::spatial::{ArticulatedInertia, ForceVector, MotionVector, RigidInertia};

/// A pivot under this share of the inertias that it is left over from is only rounding.
const LEAST_PIVOT: f64 = 1e-13;
/// So is the inertia of a mass that is nearer than this to an axis, in metres.
const LEAST_ARM: f64 = 1e-12;

/// The index of a degree of freedom that can move without moving any mass, and so has no
/// acceleration that could be worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoInertia(pub usize);

/// What one pass leaves at a degree of freedom for the next.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Load {
    acceleration: MotionVector,
    force: ForceVector,
}

/// A degree of freedom with all that hangs from it. Together these factor M.
#[derive(Clone, Copy, Debug)]
pub(super) struct Articulation {
    inertia: ArticulatedInertia,
    /// The largest traces of any inertia that went into this one.
    scales: [f64; 2],
    /// U = I S: the force that it takes to give it a unit of acceleration.
    response: ForceVector,
    /// 1 / (SᵀU + its armature), or zero if it is held.
    mobility: f64,
}

impl Workspace {
    /// Recursive Newton-Euler: the efforts that give these accelerations. Linear in time.
    pub fn inverse_dynamics(
        &mut self,
        tree: &Tree,
        gravity: DVec3,
        accelerations: &[f64],
        efforts: &mut [f64],
    ) {
        self.gather_inertias(tree);
        self.start_loads();
        for (index, dof) in self.dofs.iter().enumerate() {
            let acceleration = self.carried_acceleration(tree, gravity, index)
                + dof.drift
                + dof.direction * accelerations[index];
            self.loads[index].acceleration = acceleration;
            self.loads[index].force += self.inertias[index] * acceleration;
        }
        for (index, dof) in self.dofs.iter().enumerate().rev() {
            let force = self.loads[index].force;
            efforts[index] =
                dof.direction.dot(force) + tree.armatures[index] * accelerations[index];
            if let Some(parent) = tree.parents[index] {
                self.loads[parent].force += force.seen_at(dof.arm);
            }
        }
    }

    /// The articulated-body algorithm: the accelerations that these efforts give, where those that
    /// are `held` keep their speed. Linear in time. On an error it has written nothing.
    pub fn forward_dynamics(
        &mut self,
        tree: &Tree,
        gravity: DVec3,
        held: &[bool],
        efforts: &[f64],
        accelerations: &mut [f64],
    ) -> Result<(), NoInertia> {
        self.articulate(tree, held)?;
        self.start_loads();
        // Inwards: the acceleration that each would have if its parent had none.
        for (index, dof) in self.dofs.iter().enumerate().rev() {
            let Articulation { inertia, response, mobility, .. } = self.articulations[index];
            let bias = self.loads[index].force + inertia * dof.drift;
            accelerations[index] = (efforts[index] - dof.direction.dot(bias)) * mobility;
            if let Some(parent) = tree.parents[index] {
                self.loads[parent].force +=
                    (bias + response * accelerations[index]).seen_at(dof.arm);
            }
        }
        for (index, dof) in self.dofs.iter().enumerate() {
            let Articulation { response, mobility, .. } = self.articulations[index];
            let carried = self.carried_acceleration(tree, gravity, index);
            accelerations[index] -= carried.dot(response) * mobility;
            self.loads[index].acceleration =
                carried + dof.drift + dof.direction * accelerations[index];
        }
        Ok(())
    }

    /// M⁻¹Jᵀp: the changes in speed from impulses, each on a link and about its origin, and from
    /// a few along coordinates. What is `held` has none, nor has what moves no mass. Linear in time.
    pub fn respond(
        &mut self,
        tree: &Tree,
        held: &[bool],
        impulses: &[(usize, ForceVector)],
        efforts: &[(usize, f64)],
        changes: &mut [f64],
    ) {
        // What moves no mass is held with the rest, which is all that an impulse needs.
        let _ = self.articulate(tree, held);
        self.loads.clear();
        self.loads.resize(tree.dof_count(), Load::default());
        for &(link, impulse) in impulses {
            if let Some(carrier) = tree.links[link].carrier {
                self.loads[carrier].force += impulse.seen_at(self.links[link].arm);
            }
        }
        for (index, dof) in self.dofs.iter().enumerate().rev() {
            let Articulation { response, mobility, .. } = self.articulations[index];
            let impulse = self.loads[index].force;
            let own: f64 = efforts.iter().filter(|it| it.0 == index).map(|it| it.1).sum();
            changes[index] = (dof.direction.dot(impulse) + own) * mobility;
            if let Some(parent) = tree.parents[index] {
                self.loads[parent].force += (impulse + response * -changes[index]).seen_at(dof.arm);
            }
        }
        for (index, dof) in self.dofs.iter().enumerate() {
            let Articulation { response, mobility, .. } = self.articulations[index];
            let carried = self.carried_acceleration(tree, DVec3::ZERO, index);
            changes[index] -= carried.dot(response) * mobility;
            self.loads[index].acceleration = carried + dof.direction * changes[index];
        }
    }

    /// The composite-rigid-body algorithm: M, row by row, and symmetric to the bit.
    pub fn mass_matrix(&mut self, tree: &Tree, matrix: &mut [f64]) {
        self.gather_inertias(tree);
        matrix.fill(0.0);
        let count = tree.dof_count();
        for (row, dof) in self.dofs.iter().enumerate().rev() {
            let composite = self.inertias[row];
            let mut force = composite * dof.direction;
            for column in tree.lineage(Some(row)) {
                let entry = self.dofs[column].direction.dot(force);
                (matrix[row * count + column], matrix[column * count + row]) = (entry, entry);
                force = force.seen_at(self.dofs[column].arm);
            }
            matrix[row * count + row] += tree.armatures[row];
            if let Some(parent) = tree.parents[row] {
                self.inertias[parent] += composite.seen_at(dof.arm);
            }
        }
    }

    fn gather_inertias(&mut self, tree: &Tree) {
        self.inertias.clear();
        self.inertias.resize(tree.dof_count(), RigidInertia::ZERO);
        for (link, placed) in tree.links.iter().zip(&self.links) {
            if let Some(carrier) = link.carrier {
                let frame = Pose::new(placed.arm, placed.pose.rotation);
                self.inertias[carrier] += link.mass.transformed(&frame).into();
            }
        }
    }

    /// Gives each degree of freedom the force that its own links need to keep their velocity.
    fn start_loads(&mut self) {
        self.loads.clear();
        self.loads.extend(self.dofs.iter().zip(&self.inertias).map(|(dof, &inertia)| Load {
            force: dof.velocity.cross_force(inertia * dof.velocity),
            ..Load::default()
        }));
    }

    /// The acceleration of a degree of freedom's parent, about its own origin.
    fn carried_acceleration(&self, tree: &Tree, gravity: DVec3, dof: usize) -> MotionVector {
        match tree.parents[dof] {
            Some(parent) => self.loads[parent].acceleration.at(self.dofs[dof].arm),
            None => MotionVector { angular: DVec3::ZERO, linear: -gravity },
        }
    }

    /// Factors M. What moves no mass is held, and the last such is named.
    pub fn articulate(&mut self, tree: &Tree, held: &[bool]) -> Result<(), NoInertia> {
        self.gather_inertias(tree);
        let mut outcome = Ok(());
        self.articulations.clear();
        self.articulations.extend(self.inertias.iter().map(|&inertia| Articulation {
            inertia: inertia.into(),
            scales: [0.0; 2],
            response: ForceVector::default(),
            mobility: 0.0,
        }));
        let larger = |a: [f64; 2], b: [f64; 2]| [a[0].max(b[0]), a[1].max(b[1])];
        for (index, dof) in self.dofs.iter().enumerate().rev() {
            let own = &mut self.articulations[index];
            let scales = larger(own.scales, own.inertia.traces());
            own.response = own.inertia * dof.direction;
            if !held[index] {
                let MotionVector { angular, linear } = dof.direction;
                let scale =
                    scales[0] * angular.length_squared() + scales[1] * linear.length_squared();
                let pivot = dof.direction.dot(own.response) + tree.armatures[index];
                let on_axis = scales[1] * LEAST_ARM * LEAST_ARM * angular.length_squared();
                if pivot > LEAST_PIVOT * scale + on_axis {
                    own.mobility = pivot.recip();
                } else {
                    outcome = outcome.and(Err(NoInertia(index)));
                }
            }
            if let Some(parent) = tree.parents[index] {
                let passed = own.inertia.less_outer(own.response, own.mobility).seen_at(dof.arm);
                let parent = &mut self.articulations[parent];
                parent.inertia += passed;
                parent.scales = larger(parent.scales, scales);
            }
        }
        outcome
    }
}
