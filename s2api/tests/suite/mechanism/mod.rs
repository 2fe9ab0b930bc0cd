//! Generalised coordinates, and the kinematics and dynamics of trees.

mod coordinates;
mod dynamics;
mod fit;
mod mobility;
mod reach;
mod switching;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use s2api::Mechanism;
use s2api::prelude::*;

type Outcome = s2api::Result<()>;

pub(crate) struct Random(TestRng);

impl Random {
    pub(crate) fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    /// From −1 to 1.
    pub(crate) fn number(&mut self) -> f64 {
        f64::from(self.0.next_u32().cast_signed()) / f64::from(i32::MAX)
    }

    fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }

    fn numbers(&mut self, count: usize) -> Vec<f64> {
        (0..count).map(|_| self.number()).collect()
    }

    fn vector(&mut self) -> DVec3 {
        DVec3::from_slice(&self.numbers(3))
    }

    fn pose(&mut self) -> Pose {
        Pose::new(self.vector() * 0.4, DQuat::from_scaled_axis(self.vector() * 2.0))
    }

    fn part(&mut self) -> Part {
        let inertia = DMat3::from_diagonal(self.vector() * 0.03 + 0.1);
        let mass = MassProperties { mass: 2.0 + self.number(), center: DVec3::ZERO, inertia };
        Part::empty().mass_properties(mass.transformed(&self.pose()))
    }

    fn joint(&mut self, parent: &str) -> Joint {
        let (at, axis) = (self.pose(), self.vector());
        let joint = match self.below(12) {
            0 => Joint::fixed(parent, at),
            1 => Joint::slider(parent, at, axis),
            2 => Joint::ball(parent, at).axis(axis),
            3 => Joint::universal(parent, at, axis, axis.cross(self.vector())),
            4 => Joint::planar(parent, at, axis),
            5 => Joint::cylindrical(parent, at, axis),
            6 => Joint::wheel(parent, at),
            7 => Joint::wheel(parent, at).steered(),
            8 => Joint::screw(parent, at, axis, self.number()),
            9 => Joint::six_axis(parent, at),
            _ => Joint::hinge(parent, at, axis),
        };
        joint.on_child(self.pose())
    }

    /// Up to nine parts, on every kind of joint, with a fixed or a free base.
    fn tree(&mut self) -> Object {
        let root = Object::new("0", self.part()).pose(self.pose()).fixed_base(self.below(2) == 0);
        (1..2 + self.below(8)).fold(root, |tree, index| {
            let parent = self.below(index).max(self.below(index));
            tree.part(index.to_string(), self.part(), self.joint(&parent.to_string()))
        })
    }
}

/// An Object in a random state.
struct Case {
    random: Random,
    universe: Universe,
    object: ObjectHandle,
    /// Of its DOF.
    count: usize,
    mechanism: Mechanism,
}

impl Case {
    fn parts(&self) -> Vec<PartHandle> {
        self.universe.get(self.object).unwrap().parts().map(|part| part.handle()).collect()
    }
}

fn on_random_trees(cases: u8, check: impl Fn(Case) -> Outcome) -> Outcome {
    (0..cases).try_for_each(|seed| {
        println!("seed {seed}");
        let mut random = Random::new(seed);
        let mut universe = Universe::with_system(System::new().precision(Precision::F64))?;
        let object = universe.add(random.tree())?;
        let count = universe.get(object)?.dofs()?.len();
        universe.get_mut(object)?.set_coordinates(&random.numbers(count))?;
        universe.get_mut(object)?.set_speeds(&random.numbers(count))?;
        let mechanism = universe.get(object)?.mechanism()?;
        check(Case { random, universe, object, count, mechanism })
    })
}

/// Two 1 kg, 1 m links that turn about Z, from a fixed post at the origin, and a frame at the tip.
fn arm(shoulder: [f64; 2], elbow: [f64; 2]) -> Object {
    let link = Part::new(Shape::cuboid([1.0, 0.1, 0.1])).mass(1.0);
    let hinge = |parent, x, [min, max]: [f64; 2]| {
        Joint::hinge(parent, [x, 0.0, 0.0], DVec3::Z).on_child([-0.5, 0.0, 0.0]).limits(min, max)
    };
    Object::new("post", Part::empty().mass(1.0))
        .name("arm")
        .fixed_base(true)
        .part("upper", &link, hinge("post", 0.0, shoulder).name("shoulder"))
        .part("lower", &link, hinge("upper", 0.5, elbow).name("elbow"))
        .part("tip", Part::empty(), Joint::fixed("lower", [0.5, 0.0, 0.0]))
}

const ANY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// Each part has the pose and the velocity that the coordinates and speeds give it, to rounding.
#[track_caller]
fn assert_closed(object: s2api::ObjectRef) {
    let mechanism = object.mechanism().unwrap();
    let (speeds, count) = (mechanism.speeds().to_vec(), mechanism.speeds().len());
    for part in object.parts() {
        let pose = mechanism.pose(part.handle()).unwrap();
        assert_alike(&pose.position.to_array(), &part.position().to_array(), 1e-11);
        assert!((pose.rotation * part.rotation().inverse()).xyz().length() < 1e-11);
        let mut jacobian = vec![0.0; 6 * count];
        mechanism.jacobian(part.handle(), DVec3::ZERO, &mut jacobian).unwrap();
        let found: Vec<_> = (0..6).map(|row| dot(&jacobian[row * count..], &speeds)).collect();
        assert_alike(
            &found,
            &[part.velocity().to_array(), part.angular_velocity().to_array()].concat(),
            1e-10,
        );
    }
}

fn alone(object: Object) -> s2api::Result<(Universe, ObjectHandle)> {
    let mut universe = Universe::new();
    let object = universe.add(object)?;
    Ok((universe, object))
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The tolerance is a share of the largest entry, or of 1.
#[track_caller]
fn assert_alike(found: &[f64], expected: &[f64], tolerance: f64) {
    let bound = tolerance * expected.iter().fold(1.0, |most, it| it.abs().max(most));
    let is_alike = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= bound);
    assert!(is_alike && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

#[track_caller]
fn assert_fails<T>(result: s2api::Result<T>, kind: ErrorKind, words: &str) {
    let error = result.err().expect("the call is refused");
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}
