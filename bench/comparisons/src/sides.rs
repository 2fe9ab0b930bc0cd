//! What each side of each comparison does.

use std::time::Instant;

use bench_runner::{Engine, Result};
use bench_saphyre2::Saphyre2;
use bench_scenes::Scene;
use examples::{traffic, workcell};
use s2api::prelude::*;

/// Takes one step, and returns the seconds of the part that counts.
pub type Side = Box<dyn FnMut() -> Result<f64>>;

/// The number of steps, and the sides in the order of `bench_scenes::COMPARISONS`.
pub fn build(name: &str, pool: &ThreadPool) -> Result<(usize, Vec<Side>)> {
    let on_pool = |mut universe: Universe| {
        universe.set_thread_pool(pool.clone());
        universe
    };
    let workcell_steps = (workcell::SECONDS * 60.0) as usize;
    Ok(match name {
        "two-systems" => {
            // There the arm can't reach a box.
            let clear = DVec3::new(-3.0, 0.0, 0.0);
            let mut boxes = workcell::floor(System::new())?;
            workcell::add_boxes(&mut boxes)?;
            let (mut both, mut arm) = (boxes.clone(), workcell::floor(workcell::robotics())?);
            workcell::add_arm(&mut both, clear)?;
            workcell::add_arm(&mut arm, clear)?;
            (workcell_steps, [both, boxes, arm].map(on_pool).map(stepping).into())
        }
        "workcell" => {
            let sides = [workcell::build(workcell::robotics())?, workcell::build(System::new())?];
            (workcell_steps, sides.map(on_pool).map(stepping).into())
        }
        "traffic" => {
            let sides = [traffic::build(None)?, traffic::build(Some(traffic::level_of_detail()))?];
            (traffic::STEPS, sides.map(on_pool).map(stepping).into())
        }
        "inactive" => {
            let (_, world) = scene("many-worlds")?;
            (100_000, vec![among_inactive(&world, 1023, pool)?, among_inactive(&world, 0, pool)?])
        }
        "save" | "restore" => {
            let (steps, pile) = scene("pile")?;
            let side = if name == "save" { saving } else { restoring };
            (steps, vec![side(on_pool(pile.clone()))?, stepping(on_pool(pile))])
        }
        "record" => {
            let (steps, pile) = scene("pile")?;
            (steps, vec![recording(on_pool(pile.clone()))?, stepping(on_pool(pile))])
        }
        _ => return Err(format!("there is no comparison `{name}`").into()),
    })
}

/// The steps and the first world of one of the benchmark's scenes.
fn scene(name: &str) -> Result<(usize, Universe)> {
    let scene = Scene::named(name)?;
    Ok((scene.steps, Saphyre2::build(&scene.world(), 1)?.universe))
}

fn timed(work: impl FnOnce() -> s2api::Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

/// A step is a sixtieth of a second, however many of the Universe's own that takes.
fn stepping(mut universe: Universe) -> Side {
    let mut goal = 0.0;
    Box::new(move || {
        goal += 1.0 / 60.0;
        let count = ((goal - universe.time()) / universe.time_step()).round() as usize;
        timed(|| universe.step_n(count))
    })
}

fn among_inactive(world: &Universe, count: usize, pool: &ThreadPool) -> Result<Side> {
    let mut multiverse = Multiverse::with_thread_pool(pool.clone());
    for (row, handle) in multiverse.add_clones(world, count + 1)?.into_iter().enumerate() {
        multiverse.set_active(handle, row == count / 2)?;
    }
    Ok(Box::new(move || timed(|| multiverse.step())))
}

fn saving(mut universe: Universe) -> Result<Side> {
    let mut snapshot = universe.save()?;
    Ok(Box::new(move || {
        universe.step()?;
        timed(|| universe.save_into(&mut snapshot))
    }))
}

/// Takes each step twice, so that a restore has one to undo.
fn restoring(mut universe: Universe) -> Result<Side> {
    let mut snapshot = universe.save()?;
    Ok(Box::new(move || {
        universe.step()?;
        universe.save_into(&mut snapshot)?;
        universe.step()?;
        timed(|| universe.restore(&snapshot))
    }))
}

/// Records poses alone, into a file that goes when the process does.
fn recording(mut universe: Universe) -> Result<Side> {
    let mut recorder = s2debug::Recorder::new(tempfile::tempfile()?, "pile")?;
    recorder.set_details(&[]);
    recorder.record(&universe)?;
    Ok(Box::new(move || {
        universe.step()?;
        let start = Instant::now();
        recorder.record(&universe)?;
        Ok(start.elapsed().as_secs_f64())
    }))
}
