//! A box falls to the ground.

use crate::Watch;
use s2api::prelude::*;

pub fn play(watch: Watch) -> s2api::Result<()> {
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)).name("ground"))?;
    universe.add(Object::dynamic(Shape::cube(1.0)).name("box").mass(10.0).at([0.0, 5.0, 0.0]))?;
    watch(&universe);
    for _ in 0..120 {
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

#[test]
fn the_box_falls_on_the_parabola_and_stays_on_the_ground() -> s2api::Result<()> {
    play(&mut |universe| {
        let height = universe.get(universe.object("box").unwrap()).unwrap().position().y;
        let time = universe.time();
        let expected = (5.0 - 0.5 * universe.gravity().length() * time * time).max(0.5);
        // Substeps of h put a falling body ahead by g·t·h/2, which comes to 2 cm.
        let tolerance = if time < 1.5 { 0.025 } else { 0.002 };
        assert!((height - expected).abs() < tolerance, "{height} m at {time} s");
    })
}
