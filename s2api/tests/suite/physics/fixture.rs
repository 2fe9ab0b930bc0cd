//! The Universes, bodies and measurements that the physics tests share.

pub use s2api::glam::{DQuat, DVec3, dvec3};
pub use s2api::prelude::*;
pub use s2api::{Contact, CoordinateState, Error, Event, Result};

pub use super::expect::{Expect, worst};
pub use super::jointed::*;

pub const GRAVITY: f64 = 9.81;
pub const STEP: f64 = 1.0 / 60.0;
pub const SUBSTEP: f64 = 1.0 / 240.0;
/// How far a contact or a joint may give.
pub const GIVE: f64 = 0.005;
/// The fastest that a body at rest may move, in m/s or rad/s.
pub const REST: f64 = 0.001;

/// A Universe in which nothing sleeps. CI runs these tests a second time, on the direct solver.
pub fn awake_with(system: System) -> Result<Universe> {
    let is_direct = std::env::var_os("S2_TEST_DIRECT_SOLVER").is_some();
    // The position-based scheme has no direct solver, and refuses one.
    let direct = Some(system.clone().solver(Solver::Direct)).filter(|_| is_direct);
    let system = direct.filter(|it| Universe::with_system(it.clone()).is_ok()).unwrap_or(system);
    let mut universe = Universe::with_system(system)?;
    universe.allow_sleep(false);
    Ok(universe)
}

pub fn awake() -> Result<Universe> {
    awake_with(System::new())
}

/// The default System, and its nearest neighbours.
pub fn systems() -> [(&'static str, System); 4] {
    [
        ("default", System::new()),
        ("30 Hz", System::new().time_step(1.0 / 30.0)),
        ("144 Hz", System::new().time_step(1.0 / 144.0)),
        ("forces", System::new().scheme(Scheme::Forces)),
    ]
}

/// Every pair of an item of each.
pub fn each<A: Clone, B>(
    firsts: impl IntoIterator<Item = A>,
    seconds: impl IntoIterator<Item = B> + Clone,
) -> impl Iterator<Item = (A, B)> {
    firsts.into_iter().flat_map(move |a| seconds.clone().into_iter().map(move |b| (a.clone(), b)))
}

pub fn weightless() -> Result<Universe> {
    weightless_with(System::new())
}

pub fn weightless_with(system: System) -> Result<Universe> {
    let mut universe = awake_with(system)?;
    universe.set_gravity(DVec3::ZERO)?;
    Ok(universe)
}

/// Level ground at y = 0.
pub fn ground() -> Object {
    Object::fixed(Shape::half_space(DVec3::Y))
}

/// A cube of side 0.5 and 1 kg.
pub fn cube() -> Object {
    Object::dynamic(Shape::cube(0.5)).mass(1.0)
}

/// A sphere of 1 kg.
pub fn ball(radius: f64) -> Object {
    Object::dynamic(Shape::sphere(radius)).mass(1.0)
}

/// A sphere with this moment of inertia: 2/5·m·r² with r = 0.5 is a tenth of its mass.
pub fn flywheel(inertia: f64) -> Object {
    ball(0.5).mass(10.0 * inertia)
}

/// Adds cubes that stand on each other, from `base` up.
pub fn stack(universe: &mut Universe, base: DVec3, count: u32) -> Result<Vec<ObjectHandle>> {
    let centre = |level| base + DVec3::Y * (0.25 + 0.5 * f64::from(level));
    universe.add_all((0..count).map(|level| cube().at(centre(level))))
}

/// A slab 200 m long whose top passes through the origin, and falls along its X.
pub struct Slope(pub DQuat);

impl Slope {
    pub fn new(angle: f64) -> Self {
        Self(DQuat::from_rotation_z(-angle))
    }

    /// A Universe with the slope, and with `body` centred `height` over a point near its top.
    pub fn carry(
        &self,
        body: Object,
        height: f64,
        material: Material,
    ) -> Result<(Universe, ObjectHandle)> {
        let mut universe = awake()?;
        let slab = Shape::cuboid([200.0, 1.0, 20.0]).at([0.0, -0.5, 0.0]).material(material);
        universe.add(Object::fixed(slab).rotation(self.0))?;
        let pose = (self.0 * dvec3(-90.0, height, 0.0), self.0);
        let body = universe.add(body.material(material).pose(pose))?;
        Ok((universe, body))
    }

    pub fn downhill(&self) -> DVec3 {
        self.0 * DVec3::X
    }
}

pub trait Experiment {
    /// Steps for a time, calling `each` before every step, and returns what it returned.
    fn drive<T>(
        &mut self,
        seconds: f64,
        each: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>>;

    /// Steps for a time, and returns what `read` gave after every step.
    fn record<T>(&mut self, seconds: f64, read: impl FnMut(&Self) -> Result<T>) -> Result<Vec<T>>;

    /// Steps for a time.
    fn run(&mut self, seconds: f64) -> Result<()> {
        self.drive(seconds, |_| Ok(())).map(drop)
    }

    /// Steps for a time, and returns how far `body` has moved in it.
    fn travel(&mut self, body: ObjectHandle, seconds: f64) -> Result<DVec3>;
}

fn steps_in(universe: &Universe, seconds: f64) -> Result<usize> {
    Ok((seconds / universe.get(universe.default_system())?.time_step()).round() as usize)
}

impl Experiment for Universe {
    fn drive<T>(
        &mut self,
        seconds: f64,
        mut each: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let steps = 0..steps_in(self, seconds)?;
        steps.map(|_| each(self).and_then(|value| self.step().map(|()| value))).collect()
    }

    fn record<T>(
        &mut self,
        seconds: f64,
        mut read: impl FnMut(&Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..steps_in(self, seconds)?).map(|_| self.step().and_then(|()| read(self))).collect()
    }

    fn travel(&mut self, body: ObjectHandle, seconds: f64) -> Result<DVec3> {
        let start = self.get(body)?.position();
        self.run(seconds)?;
        Ok(self.get(body)?.position() - start)
    }
}

/// The times at which a series, taken after each step, changes sign.
pub fn crossings(series: &[f64]) -> Vec<f64> {
    let pairs = series.array_windows().enumerate();
    let changes = pairs.filter(|(_, [before, after])| (*before < 0.0) != (*after < 0.0));
    changes.map(|(index, [a, b])| (index as f64 + 1.0 + a / (a - b)) * STEP).collect()
}

/// The first period of a series that swings about zero, or NaN if it doesn't.
pub fn period(series: &[f64]) -> f64 {
    match crossings(series)[..] {
        [first, _, third, ..] => third - first,
        _ => f64::NAN,
    }
}

/// Each rule, with what it makes of `low` and `high`.
pub fn combinations(low: f64, high: f64) -> [(Combine, f64); 5] {
    [
        (Combine::Average, (low + high) / 2.0),
        (Combine::GeometricMean, (low * high).sqrt()),
        (Combine::Min, low),
        (Combine::Multiply, low * high),
        (Combine::Max, high),
    ]
}

/// A box 0.1 m high, too flat to tip over as it slides.
pub fn tile() -> Object {
    Object::dynamic(Shape::cuboid([0.4, 0.1, 0.4]))
}

/// A bar of 2 kg that reaches 1 m along X from the origin.
pub fn level_bar(thickness: f64) -> Object {
    Object::dynamic(Shape::cuboid([1.0, thickness, thickness])).mass(2.0).at([0.5, 0.0, 0.0])
}
