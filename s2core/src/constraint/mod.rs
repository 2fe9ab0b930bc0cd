//! Constraints between two frames, each written once for every precision and width.
//!
//! A `Constraint` reads the poses of its two ends and writes rows. It never learns which
//! Models carry the ends, or which Solver takes the rows. Its *locks* are rows held at zero. Its
//! *coordinates* are rows left free, on which a Solver puts limits, springs, motors and friction in
//! the same way for every Constraint.
//!
//! A new Constraint is a file like `hinge.rs`, and a line in the registry at the end of this one.
//! One that has parameters, a memory or more than two ends is a [`Relation`], and needs no line.

mod ball;
mod coupling;
mod cylindrical;
mod distance;
mod ends;
mod fixed;
mod flexure;
mod guide;
mod hinge;
mod law;
mod on_curve;
mod on_surface;
mod planar;
mod point_on_line;
mod point_on_plane;
mod pulley;
#[cfg(test)]
mod relation_tests;
mod rolling;
mod screw;
mod six_axis;
mod slider;
mod steered_wheel;
mod surface;
mod universal;
mod wheel;

pub use coupling::{Coupling, CouplingKind, Term};
pub(crate) use ends::{Ends, Row};
pub use flexure::Flexure;
pub use guide::{FIRST_TURN, Guide};
pub use law::{Law, MAX_FREEDOMS, MAX_ROWS, Relation, Rows};
pub use on_curve::OnCurve;
pub use on_surface::OnSurface;
pub use pulley::Pulley;
pub use rolling::Rolling;
use s2math::Pose;
use s2math::lanes::Lanes;
pub use screw::Screw;
pub use six_axis::SixAxis;
use std::f64::consts::TAU;
pub use surface::Surface;

/// The most locks of any Constraint.
pub(crate) const MAX_LOCKS: usize = 6;
/// The most coordinates of any Constraint.
pub(crate) const MAX_COORDINATES: usize = 4;

/// A way in which a joint can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coordinate {
    /// Unique within its joint.
    pub name: &'static str,
    /// Whether it is in radians, and not in metres.
    pub angular: bool,
    /// Whether it counts whole turns.
    pub winds: bool,
}

impl Coordinate {
    /// In metres.
    pub const fn length(name: &'static str) -> Self {
        Self { name, angular: false, winds: false }
    }

    /// In radians, within a turn.
    pub const fn angle(name: &'static str) -> Self {
        Self { name, angular: true, winds: false }
    }

    /// In radians, with whole turns.
    pub const fn winding(name: &'static str) -> Self {
        Self { name, angular: true, winds: true }
    }
}

/// An angle, with the whole turns that bring it nearest to another.
pub(crate) fn nearest_turn(angle: f64, near: f64) -> f64 {
    angle + TAU * libm::round((near - angle) / TAU)
}

/// A relation between two frames. Its functions must be `#[inline(always)]`.
pub(crate) trait Constraint {
    const LOCKS: usize;
    const COORDINATES: &'static [Coordinate];
    /// Whether its first locks are [`Ends::meet`], and all its other rows only turn. A Solver may
    /// then skip their zeros.
    const IS_PIVOT: bool = false;

    /// Writes the first `LOCKS` rows.
    fn locks<V: Lanes>(ends: &Ends<V>, rows: &mut [Row<V>; MAX_LOCKS]);

    /// The row of one of `COORDINATES`. An angle may be off by whole turns if it winds.
    fn coordinate<V: Lanes>(ends: &Ends<V>, index: usize) -> Row<V>;

    /// Hands over the first few such rows, in order.
    #[inline(always)]
    fn first_coordinates(ends: &Ends<f64>, count: usize, mut take: impl FnMut(usize, &Row<f64>)) {
        (0..count).for_each(|index| take(index, &Self::coordinate(ends, index)));
    }
}

/// Code that is generic over the Constraint, and is called once for a batch of one kind.
pub(crate) trait ConstraintVisitor {
    type Output;

    fn visit<C: Constraint>(self) -> Self::Output;
}

impl JointKind {
    /// The coordinates of frame B at `relative` in frame A, with angles in [-π, π].
    pub fn positions(self, relative: &Pose) -> [f64; MAX_COORDINATES] {
        let ends = Ends::from_poses([Pose::IDENTITY, *relative], [Pose::IDENTITY; 2]);
        let count = self.coordinates().len();
        std::array::from_fn(|at| if at < count { self.coordinate(ends, at).value } else { 0.0 })
    }

    pub(crate) fn coordinate(self, ends: Ends<f64>, index: usize) -> Row<f64> {
        struct Read(Ends<f64>, usize);

        impl ConstraintVisitor for Read {
            type Output = Row<f64>;

            fn visit<C: Constraint>(self) -> Row<f64> {
                C::coordinate(&self.0, self.1)
            }
        }

        self.visit(Read(ends, index))
    }
}

macro_rules! registry {
    ($($module:ident::$kind:ident),* $(,)?) => {
        /// Which Constraint a joint is. Its axis is X of both frames, and its coordinates are those
        /// of the second frame relative to the first.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, s2utils::Codec)]
        #[allow(missing_docs)]
        pub enum JointKind {
            $($kind),*
        }

        impl JointKind {
            /// The ways in which the joint can move.
            pub fn coordinates(self) -> &'static [Coordinate] {
                match self {
                    $(Self::$kind => $module::$kind::COORDINATES),*
                }
            }

            /// A pose of frame B in frame A that keeps the locks and has these coordinates: the
            /// inverse of [`positions`](Self::positions). A ball's `swing` is not read.
            pub fn pose(self, positions: [f64; MAX_COORDINATES]) -> Pose {
                match self {
                    $(Self::$kind => $module::$kind::pose(positions)),*
                }
            }

            /// How many degrees of freedom it takes away.
            pub fn locks(self) -> usize {
                match self {
                    $(Self::$kind => $module::$kind::LOCKS),*
                }
            }

            /// See [`Constraint::IS_PIVOT`].
            pub(crate) fn is_pivot(self) -> bool {
                match self {
                    $(Self::$kind => $module::$kind::IS_PIVOT),*
                }
            }

            #[inline(always)]
            pub(crate) fn visit<T: ConstraintVisitor>(self, visitor: T) -> T::Output {
                match self {
                    $(Self::$kind => visitor.visit::<$module::$kind>()),*
                }
            }

            #[cfg(test)]
            const ALL: &[Self] = &[$(Self::$kind),*];
        }
    };
}

registry! {
    ball::Ball,
    hinge::Hinge,
    slider::Slider,
    fixed::Fixed,
    distance::Distance,
    universal::Universal,
    planar::Planar,
    cylindrical::Cylindrical,
    wheel::Wheel,
    steered_wheel::SteeredWheel,
    point_on_line::PointOnLine,
    point_on_plane::PointOnPlane,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Twist;
    use glam::{DQuat, DVec3};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    struct AllRows(Ends<f64>);

    impl ConstraintVisitor for AllRows {
        type Output = Vec<Row<f64>>;

        fn visit<C: Constraint>(self) -> Self::Output {
            let mut locks = [Row::default(); MAX_LOCKS];
            C::locks(&self.0, &mut locks);
            let coordinates = (0..C::COORDINATES.len()).map(|index| C::coordinate(&self.0, index));
            locks[..C::LOCKS].iter().copied().chain(coordinates).collect()
        }
    }

    /// The first is positive, as a distance must be. A ball's swing stays short of half a turn.
    fn positions(seed: DVec3) -> [f64; MAX_COORDINATES] {
        [2.6 * seed.x.abs(), 1.6 * seed.y, 1.6 * seed.z, 0.0]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn coordinates_read_back_from_their_pose(seed in any::<[i8; 3]>()) {
            let given = positions(DVec3::from(seed.map(f64::from)) / 110.0);
            for &kind in JointKind::ALL {
                let read = kind.positions(&kind.pose(given));
                for index in 0..kind.coordinates().len().min(3) {
                    prop_assert!((read[index] - given[index]).abs() < 1e-12, "{kind:?} {index}");
                }
            }
        }

        /// Where the locks hold, each row's rate is the derivative of its value.
        #[test]
        fn rates_agree_with_finite_differences(numbers in any::<[[i8; 3]; 10]>()) {
            let vectors = numbers.map(|v| (DVec3::from(v.map(f64::from)) + 0.3) / 110.0);
            let [place, turn, arm_a, arm_b, offset, swing, va, wa, vb, wb] = vectors;
            let twists = [Twist { linear: va, angular: wa }, Twist { linear: vb, angular: wb }];
            for &kind in JointKind::ALL {
                // What neither the locks nor the coordinates speak of is the turn about B's origin.
                let is_loose = kind.locks() + kind.coordinates().len() < 6;
                let loose = DQuat::from_scaled_axis(if is_loose { swing } else { DVec3::ZERO });
                let allowed = kind.pose(positions(offset)) * Pose::from_rotation(loose);
                let frames = [Pose::from_position(arm_a), Pose::new(arm_b, DQuat::from_rotation_y(1.0))];
                let a = Pose::new(place, DQuat::from_scaled_axis(turn));
                let bodies = [a, a * frames[0] * allowed * frames[1].inverse()];
                let rows_at = |time: f64| {
                    let moved = [0, 1].map(|end| twists[end].advance(bodies[end], time));
                    kind.visit(AllRows(Ends::from_poses(moved, frames)))
                };
                let (before, now, after) = (rows_at(-1e-6), rows_at(0.0), rows_at(1e-6));
                for (index, row) in now.iter().enumerate() {
                    let slope = (after[index].value - before[index].value) / 2e-6;
                    let rate = row.rate(&twists.map(Twist::to_lanes));
                    prop_assert!((rate - slope).abs() < 1e-6, "{kind:?} {index}: {rate} {slope}");
                    prop_assert!(index >= kind.locks() || row.value.abs() < 1e-12);
                    let [linear, on_a, on_b] = [row.linear, row.angular[0], row.angular[1]].map(DVec3::from);
                    let is_of_pivot = match DVec3::AXES.get(index) {
                        Some(&axis) => linear == axis,
                        None => linear == DVec3::ZERO && on_a == on_b,
                    };
                    prop_assert!(is_of_pivot || !kind.is_pivot(), "{kind:?} {index}");
                }
            }
        }
    }
}
