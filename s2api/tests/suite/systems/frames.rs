//! A game's loop.

use super::*;

#[test]
fn frames_of_any_length_give_the_bits_of_plain_steps() -> Result<()> {
    let (mut universe, [_, fine]) = two_systems(Interaction::Adopt)?;
    universe.add_all([
        ground(),
        cube().at([0.0, 1.0, 0.0]),
        cube().system(fine).at([0.2, 2.0, 0.0]),
    ])?;
    let mut stepped = universe.clone();
    for elapsed in [0.004, 0.007, 0.039, 0.0].repeat(20) {
        universe.advance(elapsed)?;
    }
    stepped.step_n(60)?;
    assert_eq!((universe.steps(), universe.state_hash()), (60, stepped.state_hash()));
    Ok(())
}

#[test]
fn a_long_frame_is_caught_up_only_to_the_limit() -> Result<()> {
    let mut universe = Universe::new();
    universe.advance(30.0)?;
    universe.advance(0.0)?;
    assert_eq!(universe.steps(), 6);
    universe.set_catch_up_limit(0.5)?;
    universe.advance(f64::MAX)?;
    assert_eq!(universe.steps(), 36);
    Ok(())
}

#[test]
fn drawn_poses_move_evenly_whatever_the_rate() -> Result<()> {
    let (mut universe, [coarse, fine]) = two_systems(Interaction::Ignore)?;
    universe.set_gravity(DVec3::ZERO)?;
    let odd = universe.add_system(System::new().time_step(1.0 / 77.0))?;
    let flier = |(system, z)| {
        ball(0.1).system(system).at([0.0, 0.0, z]).velocity(DVec3::X).angular_velocity(DVec3::Y)
    };
    let fliers = universe.add_all([(coarse, 0.0), (fine, 1.0), (odd, 2.0)].map(flier))?;
    let mut expect = Expect::default();
    universe.advance(STEP)?;
    for frame in 1..200 {
        universe.advance(1.0 / 144.0)?;
        let time = f64::from(frame) / 144.0;
        expect.near("the time", universe.drawn_time(), time, 1e-7);
        for &flier in &fliers {
            let pose = universe.get(flier)?.drawn_pose();
            expect.near("the distance", pose.position.x, time, 1e-6);
            expect.near("the turn", 2.0 * pose.rotation.y.asin(), time, 1e-5);
        }
    }
    universe.get_mut(fliers[0])?.set_position(DVec3::NEG_Y)?;
    expect.vector(
        "one that was put elsewhere",
        universe.get(fliers[0])?.drawn_pose().position,
        DVec3::NEG_Y,
        1e-12,
    );
    universe.step()?;
    assert_eq!(universe.get(fliers[1])?.drawn_pose(), universe.get(fliers[1])?.pose());
    Ok(())
}
