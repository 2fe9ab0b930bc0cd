//! A large heap's plan is amended from step to step, while things land on it, stir it and leave it.

use super::fixture::*;
use super::kept::step_beside_a_fresh_copy;
use s2api::inspect::islands;

/// The most steps for which what has left a heap stays in its island.
const STEPS_UNTIL_SPLIT: usize = 32;

/// Balls in rows that touch, on the ground: enough for a large island.
fn carpet(universe: &mut Universe, corner: DVec3) -> Result<Vec<ObjectHandle>> {
    let spot = |(row, column): (u8, u8)| corner + dvec3(row.into(), 0.5, column.into()) * 0.5;
    universe.add_all(each(0..18, 0..18).map(|it| ball(0.25).at(spot(it))))
}

/// Two carpets that a paddle pushes together, with things that fall on them and beside them.
fn yard() -> Result<Universe> {
    let mut universe = Universe::new();
    universe.add(ground())?;
    carpet(&mut universe, DVec3::ZERO)?;
    carpet(&mut universe, DVec3::X * 9.3)?;
    let paddle = Object::kinematic(Shape::cuboid([0.2, 0.4, 2.0]));
    universe.add(paddle.at([-0.4, 0.25, 4.0]).velocity(DVec3::X))?;
    for index in (0..12).map(f64::from) {
        let drop = dvec3(0.7 + 1.3 * index, 1.0 + 0.3 * index, 0.6 * index);
        universe.add(cube().at(drop))?;
        universe.add(cube().at(drop.with_z(-5.0)))?;
    }
    // These are solved directly, and the last then lands on a carpet.
    for base in [dvec3(0.0, 0.3, -8.0), dvec3(2.0, 0.6, -8.0), dvec3(15.0, 5.0, 1.0)] {
        let stack = stack(&mut universe, base, 4)?;
        universe.get_mut(stack[3])?.set_mass(200.0)?;
    }
    Ok(universe)
}

fn island_sizes(universe: &Universe) -> Vec<usize> {
    let mut sizes: Vec<_> = islands(universe).iter().map(Vec::len).collect();
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    sizes
}

#[test]
fn an_amended_layout_gives_the_bits_of_a_fresh_one() -> Result<()> {
    let mut universe = yard()?;
    universe.set_thread_pool(ThreadPool::new(2)?);
    universe.step()?;
    assert_eq!(island_sizes(&universe)[..2], [324; 2]);
    for _ in 0..75 {
        step_beside_a_fresh_copy(&mut universe)?;
    }
    assert!(island_sizes(&universe)[0] > 2 * 324, "the carpets and the cubes are one heap");
    Ok(())
}

#[test]
fn threads_that_come_and_go_change_no_bit() -> Result<()> {
    let pools = [ThreadPool::new(1)?, ThreadPool::new(4)?];
    let (mut steady, mut changing) = (yard()?, yard()?);
    steady.set_thread_pool(pools[0].clone());
    for step in 0..150 {
        changing.set_thread_pool(pools[step / 3 % 2].clone());
        steady.step()?;
        changing.step()?;
        assert_eq!(steady.state_hash(), changing.state_hash(), "step {step}");
    }
    Ok(())
}

#[test]
fn whatever_touches_is_in_one_island() -> Result<()> {
    let mut universe = yard()?;
    for step in 0..90 {
        universe.step()?;
        let islands = islands(&universe);
        let numbered = islands.iter().zip(0..).flat_map(|(parts, it)| each(parts, [it]));
        let island: std::collections::HashMap<_, _> = numbered.collect();
        for contact in universe.contacts() {
            if let [Some(a), Some(b)] = contact.shapes.map(|shape| island.get(&shape.part)) {
                assert_eq!(a, b, "step {step}");
            }
        }
    }
    Ok(())
}

#[test]
fn what_rolls_off_a_heap_soon_lets_it_sleep() -> Result<()> {
    let mut universe = Universe::new();
    universe.add(ground())?;
    let balls = carpet(&mut universe, DVec3::ZERO)?;
    universe.get_mut(balls[0])?.set_velocity([-3.0, 0.0, -3.0])?;
    universe.step()?;
    assert_eq!(island_sizes(&universe), [324]);
    // It is out of its neighbours' reach after three steps.
    for _ in 0..3 + STEPS_UNTIL_SPLIT {
        universe.step()?;
    }
    assert_eq!(island_sizes(&universe), [1], "the rest of the carpet sleeps");
    Ok(())
}
