//! Random public calls, valid or not, among steps. Nothing may panic, the inner invariants hold,
//! and a call that is refused changes no bit of a snapshot.
//!
//! A twin, on other threads and lanes, gets only the calls that were taken. It is led astray and
//! rolled back all the while, and must keep the same bits.
//!
//! `S2_TEST_CALLS` sets how many calls are made. `S2_TEST_SEED` plays one game, and prints them.

mod checks;
mod dice;
mod edits;
mod things;

use checks::*;
use dice::Dice;
use edits::Edit;
use s2api::prelude::*;
use s2api::{PartialSnapshot, Result, simd_widths};

const ROUNDS: usize = 40;

/// What a game has besides rigid bodies. Each has a few of them, so that those meet often.
#[derive(Debug)]
struct Cast {
    systems: bool,
    ropes: bool,
    soft: bool,
    movers: bool,
    drives: bool,
    is_wild: bool,
}

impl Cast {
    /// The first few games have every one.
    fn of(seed: u64) -> Self {
        let [systems, ropes, soft, movers, drives, is_wild] =
            [2, 3, 7, 5, 4, 11].map(|period| seed % period == period / 2);
        Self { systems, ropes, soft, movers, drives, is_wild }
    }

    fn edits(&self) -> Vec<Edit> {
        let all = [
            (true, edits::RIGID),
            (self.systems, edits::SYSTEMS),
            (self.ropes, edits::ROPES),
            (self.soft, edits::SOFT),
            (self.movers, edits::MOVERS),
            (self.drives, edits::DRIVES),
        ];
        all.into_iter().filter(|it| it.0).flat_map(|it| it.1).copied().collect()
    }

    /// Whether brute force can tell what sensors and sleepers should have. Several Systems have no
    /// one time at which to look, and the rest hold things up, or keep them apart, unseen.
    fn is_plain(&self) -> bool {
        !(self.systems || self.ropes || self.soft || self.movers || self.drives || self.is_wild)
    }
}

#[derive(Debug, Default)]
struct Tally {
    taken: usize,
    refused: usize,
    steps: usize,
}

struct Game<'a> {
    cast: Cast,
    edits: Vec<Edit>,
    dice: Dice,
    universe: Universe,
    twin: Universe,
    open: Open,
    saved: Option<(Snapshot, Open)>,
    partial: Option<PartialSnapshot>,
    buffer: Snapshot,
    tally: &'a mut Tally,
    is_loud: bool,
}

impl<'a> Game<'a> {
    fn new(seed: u64, tally: &'a mut Tally, is_loud: bool) -> Result<Self> {
        let (cast, mut dice) = (Cast::of(seed), Dice::new(seed));
        let mut stranger = Universe::new();
        let link = Part::new(Shape::cube(1.0));
        let pair =
            stranger.add(Object::dynamic(&link).part("b", &link, Joint::ball("root", DVec3::X)))?;
        dice.meet(stranger.get(pair)?);
        dice.is_wild = cast.is_wild;

        let mut universe = Universe::new();
        let ground = match dice.one_in(2) {
            true => Shape::half_space(DVec3::Y),
            false => {
                Shape::height_field([(); 81].map(|()| dice.between(-0.1, 0.1)), 9, 9, [16.0; 2])
            }
        };
        universe.add(Object::fixed(ground).name("ground"))?;
        universe.set_thread_pool(ThreadPool::new(1)?);
        let mut twin = universe.clone();
        twin.set_thread_pool(ThreadPool::new(2)?);
        let (edits, (open, saved, partial, buffer)) = (cast.edits(), Default::default());
        Ok(Self { cast, edits, dice, universe, twin, open, saved, partial, buffer, tally, is_loud })
    }

    /// Makes a call on the Universe and, if it is taken, on the twin.
    fn call(
        &mut self,
        name: &str,
        call: impl Fn(&mut Universe, &mut Dice) -> Option<Result<()>>,
    ) -> Result<()> {
        let mut same_dice = self.dice.clone();
        self.universe.save_into(&mut self.buffer)?;
        let outcome = call(&mut self.universe, &mut self.dice);
        if self.is_loud {
            println!("step {}: {name}: {outcome:?}", self.universe.steps());
        }
        match outcome {
            None => {}
            Some(Ok(())) => {
                self.tally.taken += 1;
                assert_eq!(call(&mut self.twin, &mut same_dice), outcome, "{name}");
                check_state(&self.universe)?;
            }
            Some(Err(error)) => {
                self.tally.refused += 1;
                let is_same = self.universe.save()?.to_bytes()? == self.buffer.to_bytes()?;
                assert!(is_same && !error.cause().is_empty(), "{name} left a trace: {error}");
            }
        }
        Ok(())
    }

    fn edit(&mut self) -> Result<()> {
        match self.dice.below(60) {
            0 => self.saved = Some((self.universe.save()?, self.open.clone())),
            1 => {
                if let Some((snapshot, open)) = self.saved.clone() {
                    self.open = open;
                    self.call("restore", |it, _| Some(it.restore(&snapshot)))?;
                }
            }
            2 => {
                let bytes = self.universe.save()?.to_portable_bytes()?;
                let snapshot = Snapshot::from_bytes(&bytes, &things::code())?;
                // All that touches begins again.
                self.open = Open::default();
                self.call("rebuild", |it, _| Some(it.restore(&snapshot)))?;
            }
            3 | 4 => {
                let objects = [(); 3].map(|()| self.dice.object(&self.universe, |_| true));
                self.partial = self.universe.save_objects(objects.into_iter().flatten()).ok();
            }
            5 | 6 => {
                let partial = self.partial.clone();
                self.call("restore_objects", |it, _| Some(it.restore_objects(partial.as_ref()?)))?;
            }
            _ => {
                let (name, edit) = self.dice.of(&self.edits);
                self.call(name, edit)?;
            }
        }
        Ok(())
    }

    /// Has the twin go some other way, and come back through a clone, memory or a file.
    fn lead_astray(&mut self) -> Result<()> {
        let (twin, dice) = (&mut self.twin, &mut self.dice);
        *twin = twin.clone();
        twin.save_into(&mut self.buffer)?;
        let (name, edit) = dice.of(&self.edits);
        let outcome = edit(twin, dice);
        if self.is_loud {
            println!("astray: {name}: {outcome:?}");
        }
        _ = twin.step();
        if dice.one_in(3) {
            self.buffer = Snapshot::from_bytes(&self.buffer.to_bytes()?, &things::code())?;
        }
        twin.restore(&self.buffer)?;
        // The narrowest lanes are slow, as they have no fused multiply-add.
        twin.limit_simd_width(dice.among(simd_widths()).filter(|_| dice.one_in(4)))
    }

    fn step(&mut self, checks_sensors: bool) -> Result<()> {
        let (universe, twin) = (&mut self.universe, &mut self.twin);
        // One that detects in each substep has seen later poses.
        let detection = universe.get(universe.default_system())?.detection();
        let before =
            (checks_sensors && detection != Detection::EachSubstep).then(|| universe.clone());
        let outcome = universe.step_with(&things::Slippery);
        if self.is_loud && outcome.is_err() {
            println!("step {}: {:?}", universe.steps(), universe.faults());
        }
        assert_eq!(outcome, twin.step_with(&things::Slippery));
        assert!(universe.state_hash() == twin.state_hash(), "the twin has other bits");
        assert!(universe.events().eq(twin.events()), "the twin has other events");
        check_faults(universe);
        self.open.follow(universe);
        before.inspect(|before| self.open.check_sensors(before));
        self.tally.steps += 1;
        Ok(())
    }

    fn play(mut self) -> Result<()> {
        let is_plain = self.cast.is_plain();
        for _ in 0..ROUNDS {
            (0..=self.dice.below(if is_plain { 8 } else { 32 })).try_for_each(|_| self.edit())?;
            check_rays(&self.universe, &mut self.dice)?;
            if self.dice.one_in(2) {
                self.lead_astray()?;
            }
            // Only a long wait puts anything to sleep.
            let waits = !self.cast.soft && self.dice.one_in(if is_plain { 10 } else { 120 });
            let steps = if waits { 70 } else { self.dice.of(&[1, 1, 1, 2]) };
            (0..steps).try_for_each(|step| self.step(is_plain && step < 2))?;
            check_state(&self.universe)?;
            check_rays(&self.universe, &mut self.dice)?;
            if is_plain {
                check_sleepers(&self.universe);
            }
        }
        let Self { universe, open, .. } = &mut self;
        universe.remove_all(universe.extensions().map(|it| it.handle()).collect::<Vec<_>>())?;
        universe.remove_all(universe.objects().map(|it| it.handle()).collect::<Vec<_>>())?;
        universe.get_mut(universe.default_system())?.set_enabled(true);
        _ = universe.step();
        open.follow(universe);
        assert!(open.is_empty(), "an event has had no end");
        check_state(universe)
    }
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|it| it.parse().expect("it is a whole number"))
}

#[test]
fn random_calls_break_nothing_and_refused_ones_leave_no_trace() -> Result<()> {
    let mut tally = Tally::default();
    if let Some(seed) = setting("S2_TEST_SEED") {
        println!("{:?}", Cast::of(seed));
        return Game::new(seed, &mut tally, true)?.play();
    }
    let (calls, mut lost) = (setting("S2_TEST_CALLS").unwrap_or(30_000) as usize, Vec::new());
    let mut seed = 0;
    while tally.taken + tally.refused + tally.steps < calls {
        let play = || Game::new(seed, &mut tally, false).and_then(Game::play).unwrap();
        if std::panic::catch_unwind(std::panic::AssertUnwindSafe(play)).is_err() {
            eprintln!("that was S2_TEST_SEED={seed}");
            lost.push(seed);
        }
        seed += 1;
        if seed % 50 == 0 {
            println!("{seed} games so far: {tally:?}");
        }
    }
    println!("{seed} games: {tally:?}");
    assert!(lost.is_empty(), "the games of these seeds failed: {lost:?}");
    assert!(tally.taken > tally.refused && tally.refused > tally.taken / 20, "{tally:?}");
    Ok(())
}
