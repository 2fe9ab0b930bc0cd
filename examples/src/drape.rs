//! A cloth falls over a block of foam and a ball, in wind.

use crate::Watch;
use s2api::prelude::*;

const CELLS: u32 = 20;
const SIZE: f64 = 1.8;
const RADIUS: f64 = 0.2;

pub fn play(watch: Watch) -> s2api::Result<()> {
    let (mut universe, _) = build()?;
    watch(&universe);
    for _ in 0..360 {
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

/// With the cloth, the block and the ball.
fn build() -> s2api::Result<(Universe, [ObjectHandle; 3])> {
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
    universe.add(Fluid::wind([1.0, 0.0, 0.3]).gusts(0.7, 2.0))?;

    let cloth = Shape::from(Cloth::grid([SIZE; 2], [CELLS; 2])).color([200, 70, 80]);
    let cloth = Object::dynamic(cloth).name("cloth").friction(0.8).at([-0.1, 0.9, 0.0]);
    let foam = Solid::cuboid([0.4; 3], [2; 3]).young_modulus(3e3).poisson_ratio(0.4);
    let block = Object::dynamic(Shape::from(foam).density(40.0).color([235, 200, 90]));
    let ball = Shape::sphere(RADIUS).material(Material::new().rolling_resistance(0.01));
    let objects = [
        universe.add(cloth)?,
        universe.add(block.name("block").at([-0.3, 0.3, 0.0]))?,
        universe.add(Object::dynamic(ball).name("ball").mass(2.0).at([0.2, RADIUS, 0.05]))?,
    ];
    Ok((universe, objects))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the block is both above and below a point.
    fn is_in(universe: &Universe, block: ObjectHandle, point: DVec3) -> s2api::Result<bool> {
        let hits = universe.query().cast_ray_all(point, DVec3::Y, 2.0)?;
        let above = hits.iter().any(|hit| hit.shape.object == block);
        let below = universe.query().cast_ray_all(point, DVec3::NEG_Y, 2.0)?;
        Ok(above && below.iter().any(|hit| hit.shape.object == block))
    }

    #[test]
    fn nothing_passes_through_and_both_keep_their_size() -> s2api::Result<()> {
        let (mut universe, [cloth, block, ball]) = build()?;
        let (side, thread) = (CELLS as usize + 1, SIZE / f64::from(CELLS));
        while universe.time() < 6.0 {
            universe.step()?;
            let (time, vertices) =
                (universe.time(), Vec::from_iter(universe.get(cloth)?.vertices()));
            let centre = universe.get(ball)?.position();
            for (index, &vertex) in vertices.iter().enumerate() {
                let next = [index + 1, index + side].into_iter().filter(|&it| it < side * side);
                for other in next.filter(|&it| it % side > 0 || it == index + side) {
                    let length = vertex.distance(vertices[other]);
                    assert!(length < 1.02 * thread, "{time} s: a thread is {length} m");
                    for point in [vertex, vertex.midpoint(vertices[other])] {
                        assert!(
                            point.y > 0.0 && point.distance(centre) > RADIUS,
                            "{time} s: {point}"
                        );
                        let is_due = universe.steps() % 5 == 0;
                        assert!(!(is_due && is_in(&universe, block, point)?), "{time} s: {point}");
                    }
                }
            }
            let volume: f64 = universe.get(block)?.root().shapes().map(|it| it.volume()).sum();
            assert!((volume / 0.064 - 1.0).abs() < 0.05, "{time} s: the block has {volume} m³");
        }
        for object in [block, ball] {
            let top = universe.get(object)?.center_of_mass().with_y(2.0);
            let hit = universe.query().cast_ray(top, DVec3::NEG_Y, 2.0)?;
            assert_eq!(hit.map(|hit| hit.shape.object), Some(cloth));
        }
        Ok(())
    }
}
