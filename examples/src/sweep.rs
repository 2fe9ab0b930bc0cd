//! 1,024 Universes try the settings of a catapult in parallel, and the best is replayed.

use crate::Watch;
use s2api::prelude::*;

/// Of each of the two settings.
const CHOICES: usize = 32;
const STEPS: usize = 240;

pub fn play(watch: Watch) -> s2api::Result<()> {
    let range = build()?;
    let (_, scores) = sweep(&range)?;
    let mut universe = range.clone();
    aim(&mut universe, best(&scores))?;
    watch(&universe);
    for _ in 0..STEPS {
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

/// A catapult with a stone in its cup, and a pyramid of crates behind a wall, 18 m away.
fn build() -> s2api::Result<Universe> {
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)).name("ground"))?;
    universe
        .add(Object::fixed(Shape::cuboid([0.5, 3.0, 6.0])).name("wall").at([11.0, 1.5, 0.0]))?;

    let frame = Part::new(Shape::cuboid([1.2, 0.5, 1.0]).at([0.3, 0.25, 0.0]));
    let arm = Part::new(Shape::cuboid([2.5, 0.08, 0.3]).at([-1.25, 0.0, 0.0]))
        .shape(Shape::cuboid([0.06, 0.22, 0.3]).at([-2.47, 0.15, 0.0]))
        .mass(25.0);
    let skein = Joint::hinge("frame", [0.0, 0.6, 0.0], DVec3::NEG_Z).name("skein").rest(1.5);
    let catapult = Object::new("frame", frame).part("arm", arm, skein);
    universe.add(catapult.name("catapult").fixed_base(true))?;

    let granite = Material::new().rolling_resistance(0.1);
    let stone = Shape::sphere(0.15).density(2700.0).material(granite).color([70, 78, 94]);
    universe.add(Object::dynamic(stone).name("stone").at([-2.29, 0.79, 0.0]))?;

    let a_crate = Object::dynamic(Shape::cube(0.6)).name("crate").mass(10.0);
    for (level, place) in (0..3).flat_map(|level| (level..3).map(move |place| (level, place))) {
        let z = 0.62 * (f64::from(place) - 1.0 - 0.5 * f64::from(level));
        universe.add(a_crate.clone().at([18.0, 0.3 + 0.6 * f64::from(level), z]))?;
    }
    Ok(universe)
}

/// Sets how hard the skein is wound, and the angle at which the arm meets its stop.
fn aim(universe: &mut Universe, trial: usize) -> s2api::Result<()> {
    let [winding, stop] = [trial / CHOICES, trial % CHOICES].map(|it| it as f64 / CHOICES as f64);
    let skein = universe.joint(universe.object("catapult")?, "skein")?;
    let mut skein = universe.get_mut(skein)?;
    skein.set_spring(2000.0 + 6000.0 * winding)?;
    skein.set_limits(0.0, 0.5 + stop)
}

/// Runs every trial, and scores it by how far the crates have been knocked, in metres.
fn sweep(range: &Universe) -> s2api::Result<(Multiverse, Vec<f64>)> {
    let crates = range.objects().filter(|object| object.name() == "crate");
    let layout = Layout::new(range, crates.map(|it| Reading::Position(it.handle().into())), [])?;
    let mut start = vec![0.0; layout.state_len()];
    range.read_state(&layout, &mut start)?;

    let mut multiverse = Multiverse::new();
    multiverse.add_clones(range, CHOICES * CHOICES)?;
    multiverse.for_each(|trial, universe| aim(universe, trial))?;
    multiverse.step_n(STEPS)?;

    let mut ends = vec![0.0; multiverse.len() * layout.state_len()];
    multiverse.read_states(&layout, &mut ends)?;
    let distance = |(from, to)| DVec3::from_slice(from).distance(DVec3::from_slice(to));
    let scores =
        ends.chunks(start.len()).map(|end| start.chunks(3).zip(end.chunks(3)).map(distance).sum());
    Ok((multiverse, scores.collect()))
}

fn best(scores: &[f64]) -> usize {
    (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or_default()
}

#[test]
fn the_best_trial_gives_the_same_bits_alone() -> s2api::Result<()> {
    let (multiverse, scores) = sweep(&build()?)?;
    let (winner, misses) = (best(&scores), scores.iter().filter(|&&score| score < 0.05).count());
    assert_eq!(scores.len(), 1024);
    assert!(scores[winner] > 3.0 && misses > 256, "{} m, {misses} misses", scores[winner]);
    assert!((1..CHOICES - 1).contains(&(winner % CHOICES)), "the best stop is off the range");

    let mut alone = build()?;
    alone.set_thread_pool(ThreadPool::new(1)?);
    aim(&mut alone, winner)?;
    (0..STEPS).try_for_each(|_| alone.step())?;
    assert_eq!(alone.state_hash(), multiverse.get(multiverse.handles()[winner])?.state_hash());
    Ok(())
}
