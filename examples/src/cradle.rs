//! Newton's cradle under each way of solving impacts, side by side, each in a System of its own.

use crate::Watch;
use s2api::prelude::*;

const RADIUS: f64 = 0.04;
const STRING: f64 = 0.5;

pub fn play(watch: Watch) -> s2api::Result<()> {
    let mut universe = Universe::new();
    let rows = [(Impacts::Propagating, 1), (Impacts::Propagating, 2), (Impacts::Simultaneous, 1)];
    for ((impacts, lifted), z) in rows.into_iter().zip([0.4, 0.0, -0.4]) {
        hang(&mut universe, impacts, lifted, z)?;
    }
    watch(&universe);
    for _ in 0..360 {
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

/// Five steel balls in a row along X, of which the first few are lifted by 40°.
fn hang(
    universe: &mut Universe,
    impacts: Impacts,
    lifted: usize,
    z: f64,
) -> s2api::Result<Vec<PartHandle>> {
    let system = universe.add_system(System::new().impacts(impacts))?;
    let steel = Shape::sphere(RADIUS).density(7800.0).restitution(1.0).friction(0.0);
    let string =
        Shape::cylinder(DVec3::Y, 0.002, STRING).at([0.0, STRING / 2.0, 0.0]).role(Role::QueryOnly);
    let ball = Part::new(steel.color([190, 196, 206])).shape(string.color([90, 96, 110]));
    let beam = Shape::cuboid([0.5, 0.02, 0.02]).role(Role::QueryOnly);

    let mut cradle = Object::new("beam", beam).fixed_base(true).self_collision(true);
    for index in 0..5 {
        let pivot = DVec3::X * 2.0 * RADIUS * (index as f64 - 2.0);
        let hinge = Joint::hinge("beam", pivot, DVec3::Z).on_child([0.0, STRING, 0.0]);
        let angle = if index < lifted { -40f64.to_radians() } else { 0.0 };
        cradle = cradle.part(format!("ball {index}"), &ball, hinge.start(angle));
    }
    let cradle = universe.add(cradle.system(system).at([0.0, 0.7, z]))?;
    Ok(universe.get(cradle)?.parts().skip(1).map(|ball| ball.handle()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The greatest speed of each ball in a time after the blow, over that of the first before it.
    fn speeds(impacts: Impacts, lifted: usize) -> s2api::Result<[f64; 5]> {
        let mut universe = Universe::new();
        let balls = hang(&mut universe, impacts, lifted, 0.0)?;
        let (mut before, mut after) = (0.0f64, [0.0f64; 5]);
        while universe.time() < 0.7 {
            universe.step()?;
            let now = std::array::from_fn::<_, 5, _>(|it| {
                universe.get(balls[it]).unwrap().velocity().length()
            });
            if now[4] < 0.01 {
                before = before.max(now[0]);
            } else {
                after = std::array::from_fn(|index| after[index].max(now[index]));
            }
        }
        Ok(after.map(|speed| speed / before))
    }

    #[test]
    fn with_propagation_one_ball_sends_one_and_two_send_two() -> s2api::Result<()> {
        for (lifted, expected) in [(1, [0.0, 0.0, 0.0, 0.0, 1.0]), (2, [0.0, 0.0, 0.0, 1.0, 1.0])] {
            let speeds = speeds(Impacts::Propagating, lifted)?;
            let is_close = speeds.iter().zip(expected).all(|(found, it)| (found - it).abs() < 0.01);
            assert!(is_close, "{lifted} in: {speeds:?}");
        }
        Ok(())
    }

    /// The four at rest act as one body, so they leave together at 2/5 of the first one's speed.
    #[test]
    fn without_it_the_row_leaves_as_one() -> s2api::Result<()> {
        let speeds = speeds(Impacts::Simultaneous, 1)?;
        assert!(speeds[1..].iter().all(|it| (0.15..0.85).contains(it)), "{speeds:?}");
        Ok(())
    }
}
