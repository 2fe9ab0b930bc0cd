//! An Object in generalised coordinates: kinematics and dynamics, apart from any step.

pub(crate) mod dof;
mod mobility;
mod reach;
mod tie;

pub use dof::{Dof, DofStatus};
pub use reach::{Miss, Reach, Target};
pub use tie::Tie;

use crate::error::{label, mismatch};
use crate::limits::{MAX_LENGTH, MAX_MAGNITUDE, MAX_SPEED, MAX_TIME_STEP};
use crate::{Error, ErrorKind, IntoVec3, ObjectHandle, PartHandle, Result, Universe, check};
use dof::{check_each, check_length};
use glam::DVec3;
use s2core::model::PartState;
use s2core::tree::{Goal, NoInertia, Reacher, Tree, Workspace};
use s2core::universe::Name;
use s2math::Pose;
use s2utils::Key;
use std::fmt;

/// A copy of an Object's tree of parts, in a state of its own, to compute with.
///
/// [`ObjectRef::mechanism`](crate::ObjectRef::mechanism) makes one in the Object's present state.
/// It borrows nothing, and changing it changes nothing else. [`Dof`] gives the order and meaning of
/// its slices.
///
/// It has the parts' masses as given, armature, ideal joints, and gravity, and answers in `f64` and alike
/// for every Model. Contacts, Constraints, springs, dampers, friction, motors and locked axes
/// aren't in it, and only [`reach`](Self::reach) heeds the joints' limits and the Object's ties.
///
/// ```
/// # use s2api::prelude::*;
/// let bob = Part::new(Shape::sphere(0.1)).mass(2.0);
/// let hinge = Joint::hinge("post", DVec3::ZERO, DVec3::Z).on_child([-0.5, 0.0, 0.0]);
/// let mut universe = Universe::new();
/// let arm = universe.add(Object::new("post", &bob).fixed_base(true).part("arm", &bob, hinge))?;
///
/// let mut torque = [0.0];
/// universe.get(arm)?.mechanism()?.inverse_dynamics(&[0.0], &mut torque)?;
/// assert!((torque[0] - 2.0 * 9.81 * 0.5).abs() < 1e-12);
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone)]
pub struct Mechanism {
    object: ObjectHandle,
    name: Option<Name>,
    dofs: Vec<Dof>,
    /// Each part with the index of its link, sorted.
    links: Vec<(Key, usize)>,
    ties: Vec<s2core::universe::Tie<usize>>,
    tree: Tree,
    gravity: DVec3,
    coordinates: Vec<f64>,
    speeds: Vec<f64>,
    held: Vec<bool>,
    /// Always at `coordinates` and `speeds`.
    workspace: Workspace,
    goals: Vec<Goal>,
    reacher: Reacher,
}

impl fmt::Debug for Mechanism {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Mechanism");
        fields.field("object", &self.object).field("coordinates", &self.coordinates);
        fields.field("speeds", &self.speeds).finish_non_exhaustive()
    }
}

fn find_link(links: &[(Key, usize)], part: Key) -> Option<usize> {
    links.binary_search_by_key(&part, |&(key, _)| key).ok().map(|found| links[found].1)
}

/// Its state.
impl Mechanism {
    pub(crate) fn new(universe: &Universe, object: ObjectHandle) -> Result<Self> {
        let (record, dofs) = (&universe.core.objects()[object.key], universe.dofs(object.key)?);
        let mut links: Vec<_> = record.parts().zip(0..).collect();
        links.sort_unstable();
        let mut mechanism = Self {
            object,
            name: record.name.clone(),
            held: vec![false; dofs.len()],
            dofs,
            links,
            ties: universe.core.ties(object.key),
            tree: Tree::default(),
            gravity: DVec3::ZERO,
            coordinates: Vec::new(),
            speeds: Vec::new(),
            workspace: Workspace::default(),
            goals: Vec::new(),
            reacher: Reacher::default(),
        };
        mechanism.sync(universe).map(|()| mechanism)
    }

    /// Copies the Object again, from its Universe or a clone of that: its state, masses, limits
    /// and gravity. Refuses one whose base has been fixed or set free since.
    pub fn sync(&mut self, universe: &Universe) -> Result<()> {
        let (scale, key) = (universe.get(self.object)?.gravity_scale(), self.object.key);
        let link_of = |part| find_link(&self.links, part);
        let parts = universe.core.objects()[key].parts();
        let has_same_parts = parts.map(link_of).eq((0..self.links.len()).map(Some));
        if !has_same_parts || universe.count_dofs(key)? != self.dofs.len() {
            return Err(self.refuse(mismatch("its DOF have changed, so make a new Mechanism")));
        }
        universe.core.describe_tree(key, |part| link_of(part).unwrap_or(0), &mut self.tree);
        for tie in &self.ties {
            self.tree.tie(tie.follower, tie.leader, tie.ratio, tie.offset);
        }
        universe.core.read_coordinates(key, &mut self.coordinates, &mut self.speeds);
        self.gravity = universe.gravity() * scale;
        self.place();
        Ok(())
    }

    /// Where the [`Dof`] of this name stands in the slices.
    pub fn index(&self, name: &str) -> Result<usize> {
        dof::find(&self.dofs, name).map_err(|error| self.refuse(error))
    }

    /// Its generalised coordinates.
    pub fn coordinates(&self) -> &[f64] {
        &self.coordinates
    }

    /// Its generalised speeds.
    pub fn speeds(&self) -> &[f64] {
        &self.speeds
    }

    /// Replaces its coordinates.
    pub fn set_coordinates(&mut self, coordinates: &[f64]) -> Result<()> {
        self.check_input("the coordinates", coordinates, MAX_LENGTH)?;
        self.coordinates.copy_from_slice(coordinates);
        self.place();
        Ok(())
    }

    /// Replaces its speeds.
    pub fn set_speeds(&mut self, speeds: &[f64]) -> Result<()> {
        self.check_input("the speeds", speeds, MAX_SPEED)?;
        self.speeds.copy_from_slice(speeds);
        self.workspace.set_speeds(&self.tree, &self.speeds);
        Ok(())
    }

    /// Moves its coordinates on at its speeds, for a time that may be negative. Adding the two is
    /// right only where no rotation vector is among them.
    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        check::signed("the time", seconds, MAX_TIME_STEP).map_err(|error| self.refuse(error))?;
        self.tree.advance(&mut self.coordinates, &self.speeds, seconds);
        self.place();
        Ok(())
    }

    /// Holds a [`Dof`], all those of a joint, or with the root part's name all the root's; or lets
    /// them go, as they all are at first. What is held has no acceleration in
    /// [`forward_dynamics`](Self::forward_dynamics), and stays put in [`reach`](Self::reach).
    pub fn hold(&mut self, name: &str, held: bool) -> Result<()> {
        if self.dofs.iter().all(|dof| dof.joint() != name) {
            return self.index(name).map(|index| self.held[index] = held);
        }
        let named = self.dofs.iter().zip(&mut self.held).filter(|(dof, _)| dof.joint() == name);
        named.for_each(|(_, flag)| *flag = held);
        Ok(())
    }

    pub(crate) fn dofs(&self) -> &[Dof] {
        &self.dofs
    }

    pub(crate) fn part_states(&self) -> Vec<PartState> {
        (0..self.links.len()).map(|link| self.workspace.state(&self.tree, link)).collect()
    }

    fn place(&mut self) {
        self.workspace.place(&self.tree, &self.coordinates);
        self.workspace.set_speeds(&self.tree, &self.speeds);
    }

    fn link(&self, part: PartHandle) -> Result<usize> {
        find_link(&self.links, part.checked(self.object.lineage, |_| true)?)
            .ok_or_else(|| mismatch(format_args!("part #{} is not one of its", part.key.index())))
    }

    fn check_input(&self, what: &str, values: &[f64], max: f64) -> Result<()> {
        check_each(&self.dofs, what, values, max).map_err(|error| self.refuse(error))
    }

    fn check_output(&self, what: &str, values: &[f64], rows: usize) -> Result<()> {
        let length = self.dofs.len().saturating_mul(rows);
        check_length(what, values, length).map_err(|error| self.refuse(error))
    }

    #[cold]
    fn refuse(&self, error: Error) -> Error {
        error.within(label("Object", self.name.as_deref())).blaming([self.object])
    }
}

/// What follows from its state. Each call fills its last argument, and allocates only the first
/// time.
impl Mechanism {
    /// The pose of a part's frame in the world.
    pub fn pose(&self, part: PartHandle) -> Result<Pose> {
        Ok(self.workspace.pose(self.link(part).map_err(|error| self.refuse(error))?))
    }

    /// The 6 × n matrix, row by row, that turns the speeds into the velocity of a point (three
    /// rows) and the angular velocity of its part (three more), in world axes. The point is in the
    /// part's frame.
    pub fn jacobian(
        &self,
        part: PartHandle,
        point: impl IntoVec3,
        matrix: &mut [f64],
    ) -> Result<()> {
        let link = self.link(part).map_err(|error| self.refuse(error))?;
        let point =
            check::position("the point", point.into_vec3()).map_err(|it| self.refuse(it))?;
        self.check_output("the Jacobian", matrix, 6)?;
        matrix.fill(0.0);
        for (dof, motion) in self.workspace.jacobian(&self.tree, link, point) {
            let column = motion.linear.to_array().into_iter().chain(motion.angular.to_array());
            column.enumerate().for_each(|(row, entry)| matrix[row * self.dofs.len() + dof] = entry);
        }
        Ok(())
    }

    /// The symmetric n × n matrix M for which the kinetic energy at speeds u is ½ uᵀ M u.
    pub fn mass_matrix(&mut self, matrix: &mut [f64]) -> Result<()> {
        self.check_output("the mass matrix", matrix, self.dofs.len())?;
        self.workspace.mass_matrix(&self.tree, matrix);
        Ok(())
    }

    /// The efforts that give these accelerations, against gravity. Takes time linear in the parts.
    pub fn inverse_dynamics(&mut self, accelerations: &[f64], efforts: &mut [f64]) -> Result<()> {
        self.check_input("the accelerations", accelerations, MAX_MAGNITUDE)?;
        self.check_output("the efforts", efforts, 1)?;
        self.workspace.inverse_dynamics(&self.tree, self.gravity, accelerations, efforts);
        Ok(())
    }

    /// The accelerations that these efforts and gravity give. Takes time linear in the parts.
    ///
    /// Fails with [`ErrorKind::NoMass`] if some motion that isn't [held](Self::hold) moves no mass,
    /// like the spin of a point mass.
    pub fn forward_dynamics(&mut self, efforts: &[f64], accelerations: &mut [f64]) -> Result<()> {
        self.check_input("the efforts", efforts, MAX_MAGNITUDE)?;
        self.check_output("the accelerations", accelerations, 1)?;
        let Self { workspace, tree, gravity, held, .. } = self;
        let outcome = workspace.forward_dynamics(tree, *gravity, held, efforts, accelerations);
        outcome.map_err(|NoInertia(dof)| {
            let cause = "it can move without moving any mass, so its acceleration is undefined";
            self.refuse(self.dofs[dof].blame(Error::new(ErrorKind::NoMass, cause)))
        })
    }
}
