//! A walker climbs some stairs, falls from a ledge, slides along a wall and stops at another walker.

use crate::Watch;
use s2api::prelude::*;

const SPEED: f64 = 2.0;
const RADIUS: f64 = 0.3;
/// The ledge ends at x = 0.
const LEDGE: f64 = 1.8;
/// The Z of the wall's face.
const WALL: f64 = -2.0;
/// When the walker turns towards the wall, in seconds.
const TURN: f64 = 6.0;
const STEPS: usize = 1260;

pub fn play(watch: Watch) -> s2api::Result<()> {
    let mut universe = Universe::new();
    let block = |size: [f64; 3]| Object::fixed(Shape::cuboid(size));
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
    universe.add(block([3.0, LEDGE, 2.0]).name("ledge").at([-1.5, LEDGE / 2.0, 0.0]))?;
    universe.add_all((1..10).map(f64::from).map(|down| {
        let height = LEDGE - 0.18 * down;
        block([0.3, height, 2.0]).name("stair").at([-2.85 - 0.3 * down, height / 2.0, 0.0])
    }))?;
    universe.add(block([9.0, 2.2, 0.3]).name("wall").at([6.0, 1.1, WALL - 0.15]))?;

    let person = |color| {
        let body = Shape::capsule(DVec3::Y, RADIUS, 1.2).at([0.0, 0.9, 0.0]).color(color);
        Object::character(body, Character::new()).mass(80.0)
    };
    universe.add(person([60, 110, 190]).name("bystander").at([9.0, 0.0, WALL + RADIUS]))?;
    let walker = universe.add(person([200, 60, 50]).name("walker").at([-8.0, 0.0, 0.0]))?;

    watch(&universe);
    for _ in 0..STEPS {
        let way = if universe.time() < TURN { DVec3::X } else { (DVec3::X - DVec3::Z).normalize() };
        universe.get_mut(walker)?.walk(way * SPEED)?;
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

#[test]
fn it_walks_falls_slides_and_stops() -> s2api::Result<()> {
    let mut log = Vec::new();
    play(&mut |universe| {
        let [walker, other] =
            ["walker", "bystander"].map(|it| universe.get(universe.object(it).unwrap()).unwrap());
        log.push((walker.position(), walker.velocity(), walker.is_grounded(), other.position()));
    })?;
    let at = |time: f64| log[(time * 60.0) as usize];
    for time in [0.5, 3.5, 5.5] {
        assert!(at(time).1.distance(DVec3::X * SPEED) < 0.001, "{:?}", at(time));
    }

    let fall: Vec<_> = log[1..].iter().filter(|it| !it.2).collect();
    assert!(fall.len() >= 34);
    for (step, &&(place, ..)) in (1..).zip(&fall) {
        // It rolls off the edge for up to a step, and so the parabola starts that much later.
        let time = place.x / SPEED;
        let [early, late] =
            [time, (time - 1.0 / 60.0).max(0.0)].map(|it| LEDGE - 9.81 * it * it / 2.0);
        assert!(early - 0.015 < place.y && place.y < late + 0.005, "{step}: {place}");
        let ([start, pace], time) = ([fall[0].0, fall[0].1], f64::from(step - 1) / 60.0);
        let parabola = start + pace * time - DVec3::Y * 9.81 * time * (time + 1.0 / 240.0) / 2.0;
        assert!(place.distance(parabola) < 0.001, "{step}: {place}, not {parabola}");
    }

    assert!(at(8.0).1.distance(DVec3::X * SPEED / 2.0_f64.sqrt()) < 0.001, "{:?}", at(8.0));
    for &(place, velocity, _, other) in &log[STEPS - 600..] {
        let gaps = [place.z - WALL - RADIUS, place.distance(other) - 2.0 * RADIUS];
        assert!(gaps.iter().all(|gap| (-0.005..0.03).contains(gap)), "{gaps:?}");
        assert!(velocity.length() < 0.001);
    }
    Ok(())
}
