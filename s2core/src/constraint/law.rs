//! Any Constraint behind one face, in f64: those of the registry, and [`Relation`]s.

use super::{Constraint, ConstraintVisitor, Coordinate, Ends, JointKind, MAX_LOCKS, Row};
use crate::model::PartState;
use crate::sim::Twist;
use crate::tree::Element;
use glam::DVec3;
use s2math::Pose;
use s2math::spatial::MotionVector;
use smallvec::SmallVec;
use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

/// The most coordinates of any [`Law`].
pub const MAX_FREEDOMS: usize = MAX_LOCKS;
/// The most locks and coordinates, together, of any [`Law`]. It has at most six of each.
pub const MAX_ROWS: usize = 2 * MAX_LOCKS;

/// A Constraint that has parameters, a memory, or more than two ends.
///
/// Like any other, it reads the poses of its ends and writes rows: first its locks, which are held
/// at zero, and then its coordinates, which take limits, springs, motors and friction. An
/// inequality is a coordinate with a limit. It never learns the Model or the Solver.
pub trait Relation: Any + Debug + Send + Sync {
    /// What kind of Constraint it is.
    fn name(&self) -> &'static str;

    /// How many rows it holds at zero.
    fn locks(&self) -> usize;

    /// The rows that it leaves free.
    fn coordinates(&self) -> &'static [Coordinate] {
        &[]
    }

    /// The limits of a coordinate that is its own affair, such as the ends of a curve. Such ones
    /// come last, and users never see them.
    fn stops(&self, _coordinate: usize) -> Option<[f64; 2]> {
        None
    }

    /// Whether a lock is a function of the poses. If not, only its rate is held at zero.
    fn is_holonomic(&self, _lock: usize) -> bool {
        true
    }

    /// What it remembers from pose to pose, such as a place on a curve, for ends that start here.
    fn first_memory(&self, _ends: &[Pose]) -> Vec<f64> {
        Vec::new()
    }

    /// Brings its memory to ends that have moved. It is called between substeps, and not at trial
    /// poses, so that what it picks here, such as a triangle, holds through a substep.
    fn follow(&self, _ends: &[Pose], _memory: &mut [f64]) {}

    /// Takes hold again, of ends that may have gone anywhere while it was disabled.
    fn engage(&self, _ends: &[Pose], _memory: &mut [f64]) {}

    /// Picks the whole turns or laps that bring its first coordinate nearest to a value, if they
    /// are in its memory.
    fn pick_turns(&self, _ends: &[Pose], _memory: &mut [f64], _near: f64) {}

    /// Fills in rows that are zero, for ends at these poses in the world, which may be trial ones.
    /// It is called from any thread, and changes its memory only to note that it has failed.
    fn write(&self, ends: &[Pose], memory: &mut [f64], rows: &mut Rows);

    /// What takes its first end to its second, in the order of its coordinates, if it can be in a tree.
    fn elements(&self) -> Option<&[Element]> {
        None
    }
}

/// The rows of a Constraint at some poses.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    values: [f64; MAX_ROWS],
    /// A bit for each row that is in radians although a translation changes it.
    angular: u16,
    ends: usize,
    /// Row by row, one for each end.
    gradients: SmallVec<[Twist; 2 * MAX_ROWS]>,
}

impl Rows {
    /// A row's value.
    #[inline]
    pub fn value(&self, row: usize) -> f64 {
        self.values[row]
    }

    /// For each end, a row's rate per unit of the velocity of that end's origin and of its spin,
    /// in world axes. That is also the force and torque on the end per unit of the row's effort.
    #[inline]
    pub fn gradient(&self, row: usize) -> &[Twist] {
        &self.gradients[row * self.ends..][..self.ends]
    }

    /// A row's rate, for these velocities of the ends.
    pub fn rate(&self, row: usize, twists: impl IntoIterator<Item = Twist>) -> f64 {
        let each =
            |(by, it): (&Twist, Twist)| by.linear.dot(it.linear) + by.angular.dot(it.angular);
        self.gradient(row).iter().zip(twists).map(each).sum()
    }

    /// Whether a row is in radians. Unless it is marked so, that is if no translation changes it.
    pub fn is_angular(&self, row: usize) -> bool {
        self.angular >> row & 1 == 1 || self.gradient(row).iter().all(|it| it.linear == DVec3::ZERO)
    }

    pub(crate) fn mark_angular(&mut self, row: usize) {
        self.angular |= 1 << row;
    }

    /// Adds to a row's value.
    #[inline]
    pub fn add_value(&mut self, row: usize, value: f64) {
        self.values[row] += value;
    }

    /// Adds to a row's [gradient](Self::gradient) at one end.
    #[inline]
    pub fn add_gradient(&mut self, row: usize, end: usize, linear: DVec3, angular: DVec3) {
        let gradient = &mut self.gradients[row * self.ends + end];
        *gradient = gradient.add_scaled(Twist { linear, angular }, 1.0);
    }

    /// Adds to a row's gradient that of a force on B at a point in the world, and back on A.
    pub(crate) fn add_push(&mut self, row: usize, ends: &[Pose], point: DVec3, force: DVec3) {
        for (end, force) in [-force, force].into_iter().enumerate() {
            self.add_gradient(row, end, force, (point - ends[end].position).cross(force));
        }
    }

    /// Adds a multiple of a row between two ends, from [`Ends::between`].
    #[inline]
    pub(crate) fn add(&mut self, row: usize, [a, b]: [usize; 2], other: &Row<f64>, factor: f64) {
        let linear = DVec3::from(other.linear) * factor;
        self.add_value(row, other.value * factor);
        self.add_gradient(row, a, -linear, DVec3::from(other.angular[0]) * -factor);
        self.add_gradient(row, b, linear, DVec3::from(other.angular[1]) * factor);
    }

    /// Adds three rows from `first` on, which have no value. Their rates are B's angular velocity
    /// relative to A, along the axes of A.
    pub(crate) fn push_spins(&mut self, first: usize, a: &Pose) {
        self.gradients.resize((first + 3) * self.ends, Twist::ZERO);
        for (row, axis) in (first..).zip(DVec3::AXES.map(|axis| a.rotation * axis)) {
            self.add_gradient(row, 0, DVec3::ZERO, -axis);
            self.add_gradient(row, 1, DVec3::ZERO, axis);
        }
    }

    /// Makes the first three rows the gap between two ends, along the axes of the first.
    pub(crate) fn meet_in_first_axes(&mut self, ends: &[Pose]) {
        let ends = Ends::between(ends[0], ends[1]);
        self.values[..3].fill(0.0);
        self.gradients[..3 * self.ends].fill(Twist::ZERO);
        for (row, axis) in ends.axes().into_iter().enumerate() {
            self.add(row, [0, 1], &ends.gap_along_axis(axis), 1.0);
        }
    }

    fn clear(&mut self, rows: usize, ends: usize) {
        (self.values, self.angular, self.ends) = ([0.0; MAX_ROWS], 0, ends);
        // Growing is slow, and the length is mostly that of the last use.
        self.gradients.resize(rows * ends, Twist::ZERO);
        self.gradients.fill(Twist::ZERO);
    }
}

/// Which Constraint a joint is.
#[derive(Clone, Debug)]
pub enum Law {
    /// One of the registry, which every Solver takes.
    Joint(JointKind),
    /// Any other, which only the direct Solver takes.
    Relation(Arc<dyn Relation>),
}

impl Law {
    /// Its kind, if it is of the registry.
    #[inline]
    pub fn kind(&self) -> Option<JointKind> {
        match self {
            Self::Joint(kind) => Some(*kind),
            Self::Relation(_) => None,
        }
    }

    /// How many rows it holds at zero.
    #[inline]
    pub fn locks(&self) -> usize {
        match self {
            Self::Joint(kind) => kind.locks(),
            Self::Relation(relation) => relation.locks(),
        }
    }

    /// The rows that it leaves free.
    #[inline]
    pub fn coordinates(&self) -> &'static [Coordinate] {
        match self {
            Self::Joint(kind) => kind.coordinates(),
            Self::Relation(relation) => relation.coordinates(),
        }
    }

    /// Its [`Relation`], if that is of this type.
    pub fn relation<R: Relation>(&self) -> Option<&R> {
        match self {
            Self::Joint(_) => None,
            Self::Relation(relation) => (&**relation as &dyn Any).downcast_ref(),
        }
    }

    /// See [`Relation::first_memory`].
    pub fn first_memory(&self, ends: &[Pose]) -> Vec<f64> {
        match self {
            Self::Joint(_) => Vec::new(),
            Self::Relation(relation) => relation.first_memory(ends),
        }
    }

    /// See [`Relation::follow`].
    pub fn follow(&self, ends: &[Pose], memory: &mut [f64]) {
        if let Self::Relation(relation) = self {
            relation.follow(ends, memory);
        }
    }

    /// Its second frame as seen from its first, for a position and a speed of each of its first few
    /// coordinates. They are those of [elements](Self::elements) that are screws.
    pub fn state_at(&self, coordinates: &[[f64; 2]]) -> PartState {
        let mut state = PartState::default();
        for (element, &[position, speed]) in self.elements().into_iter().flatten().zip(coordinates)
        {
            let MotionVector { angular, linear } = element.direction(0, state.pose.rotation);
            state.twist = state.twist.add_scaled(Twist { linear, angular }, speed);
            state = state.carrying(&element.displacement(&[position]));
        }
        state
    }

    /// How many generalised coordinates it has in a tree.
    pub fn dof_count(&self) -> usize {
        self.elements().into_iter().flatten().map(|element| element.dof_count()).sum()
    }

    /// If a coordinate is a ball's twist or one of its two swings, the axis that it turns about
    /// while it is small. Armature acts on the spin about that axis, which is singular in no pose.
    pub fn turn_axis(&self, coordinate: usize) -> Option<usize> {
        let first = match self.elements()? {
            [screws @ .., Element::Ball] => screws.len(),
            _ => return None,
        };
        coordinate.checked_sub(first).filter(|&axis| axis < 3)
    }

    /// How many locks and coordinates it has.
    pub fn row_count(&self) -> usize {
        self.locks() + self.coordinates().len()
    }

    /// See [`Relation::is_holonomic`].
    pub fn is_holonomic(&self, lock: usize) -> bool {
        match self {
            Self::Joint(_) => true,
            Self::Relation(relation) => relation.is_holonomic(lock),
        }
    }

    /// See [`Relation::elements`].
    pub fn elements(&self) -> Option<&[Element]> {
        match self {
            Self::Joint(kind) => Element::of(*kind),
            Self::Relation(relation) => relation.elements(),
        }
    }

    /// Replaces `rows` with its locks and then at least its first few `coordinates`. An angle that
    /// winds may be off by whole turns.
    pub fn write(&self, ends: &[Pose], coordinates: usize, memory: &mut [f64], rows: &mut Rows) {
        self.follow(ends, memory);
        self.try_at(ends, coordinates, memory, rows);
    }

    /// The same at trial poses, which its memory doesn't follow.
    pub fn try_at(&self, ends: &[Pose], coordinates: usize, memory: &mut [f64], rows: &mut Rows) {
        match self {
            Self::Joint(kind) => {
                kind.visit(Write { ends: Ends::between(ends[0], ends[1]), coordinates, rows });
            }
            Self::Relation(relation) => {
                rows.clear(relation.locks() + relation.coordinates().len(), ends.len());
                relation.write(ends, memory, rows);
            }
        }
    }
}

impl<R: Relation> From<R> for Law {
    fn from(relation: R) -> Self {
        Self::Relation(Arc::new(relation))
    }
}

struct Write<'a> {
    ends: Ends<f64>,
    coordinates: usize,
    rows: &'a mut Rows,
}

impl ConstraintVisitor for Write<'_> {
    type Output = ();

    fn visit<C: Constraint>(self) {
        let (mut locks, count) = ([Row::default(); MAX_LOCKS], self.coordinates);
        C::locks(&self.ends, &mut locks);
        self.rows.clear(C::LOCKS + count, 2);
        let (values, gradients) = (&mut self.rows.values, &mut self.rows.gradients[..]);
        let mut set = |index: usize, row: &Row<f64>| {
            let (linear, [a, b]) = (DVec3::from(row.linear), &row.angular);
            values[index] = row.value;
            gradients[2 * index] = Twist { linear: -linear, angular: -DVec3::from(*a) };
            gradients[2 * index + 1] = Twist { linear, angular: DVec3::from(*b) };
        };
        for (index, lock) in locks[..C::LOCKS].iter().enumerate() {
            set(index, lock);
        }
        C::first_coordinates(&self.ends, count, |index, row| set(C::LOCKS + index, row));
    }
}
