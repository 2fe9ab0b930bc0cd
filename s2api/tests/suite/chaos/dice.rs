//! Seeded choices: of numbers, which may be bad, and of handles, which may be stale or foreign.

use s2api::prelude::*;
use std::any::Any;
use std::rc::Rc;

/// How many handles are remembered, to be used again whatever has become of them.
const MEMORY: usize = 24;

#[derive(Clone)]
pub struct Dice {
    state: u64,
    /// Whether numbers may be valid but far from any real use, so that bodies blow up.
    pub is_wild: bool,
    strangers: Rc<[Rc<dyn Any>]>,
    seen: Vec<Rc<dyn Any>>,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { state: seed << 32, is_wild: false, strangers: Rc::new([]), seen: Vec::new() }
    }

    /// Has it now and then give a handle of this Object, which is of another Universe.
    pub fn meet(&mut self, stranger: s2api::ObjectRef) {
        let mut all: Vec<Rc<dyn Any>> = vec![Rc::new(stranger.handle())];
        all.push(Rc::new(stranger.root().handle()));
        all.extend(stranger.root().shapes().map(|it| Rc::new(it.handle()) as _));
        all.extend(stranger.joints().map(|it| Rc::new(it.handle()) as _));
        all.extend(stranger.system().map(|it| Rc::new(it.handle()) as _));
        self.strangers = all.into();
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.state ^ self.state >> 31).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        (mixed >> 32) as usize % count
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * self.below(1 << 20) as f64 / f64::from(1 << 20)
    }

    pub fn among<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<_> = items.into_iter().collect();
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    pub fn of<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// Mostly between the two.
    pub fn number(&mut self, least: f64, most: f64) -> f64 {
        let plain = self.between(least, most);
        match self.below(100) {
            0 => self.of(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300]),
            1..5 if self.is_wild => plain * self.of(&[0.0, -1.0, 1e-12, 1e-4, 1e3, 1e7, 1e14]),
            _ => plain,
        }
    }

    /// In a cube of this half side.
    pub fn point(&mut self, size: f64) -> DVec3 {
        [(); 3].map(|()| self.between(-size, size)).into()
    }

    /// Mostly so.
    pub fn vector(&mut self, size: f64) -> DVec3 {
        self.point(size).with_y(self.number(-size, size))
    }

    /// Mostly in a room over the ground, which is so small that things meet.
    pub fn pose(&mut self) -> Pose {
        let rotation = s2math::rotation::from_vector(self.point(2.0));
        let position = self.vector(1.2) + DVec3::Y * 1.4;
        Pose::new(position, if self.one_in(2) { rotation } else { DQuat::IDENTITY })
    }

    /// Mostly one of these.
    pub fn handle<H: Any + Copy>(&mut self, live: impl IntoIterator<Item = H>) -> Option<H> {
        if self.one_in(20) {
            let known = self.seen.iter().chain(&*self.strangers);
            let known: Vec<H> = known.filter_map(|it| it.downcast_ref().copied()).collect();
            return self.among(known);
        }
        let handle = self.among(live)?;
        match self.below(MEMORY) {
            slot if slot < self.seen.len() => self.seen[slot] = Rc::new(handle),
            _ => self.seen.push(Rc::new(handle)),
        }
        Some(handle)
    }

    /// Mostly one that passes a test. It is never the ground.
    pub fn object(
        &mut self,
        universe: &Universe,
        fits: impl Fn(&s2api::ObjectRef) -> bool,
    ) -> Option<ObjectHandle> {
        let is_any = self.one_in(10);
        let loose = universe.objects().filter(|it| it.name() != "ground");
        self.handle(loose.filter(|it| is_any || fits(it)).map(|it| it.handle()))
    }

    pub fn part(&mut self, universe: &Universe) -> Option<PartHandle> {
        let loose = universe.objects().filter(|it| it.name() != "ground");
        self.handle(loose.flat_map(|it| it.parts()).map(|it| it.handle()))
    }

    pub fn joint(&mut self, universe: &Universe) -> Option<JointHandle> {
        self.handle(universe.objects().flat_map(|it| it.joints()).map(|it| it.handle()))
    }

    pub fn constraint(&mut self, universe: &Universe) -> Option<ConstraintHandle> {
        self.handle(universe.constraints().map(|it| it.handle()))
    }

    pub fn system(&mut self, universe: &Universe) -> Option<SystemHandle> {
        self.handle(universe.systems().map(|it| it.handle()))
    }
}
