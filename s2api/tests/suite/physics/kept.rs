//! What the solvers keep from one step to the next changes no bit, whatever is edited in between.

use super::arms::arm;
use super::fixture::*;

/// Takes a step, beside a copy that has kept nothing.
pub fn step_beside_a_fresh_copy(universe: &mut Universe) -> Result<()> {
    let mut fresh = Universe::new();
    fresh.restore(&Snapshot::from_bytes(&universe.save()?.to_bytes()?, &UserCode::new())?)?;
    universe.step()?;
    // Working memory is a thread's, so the copy is stepped on another.
    let hash = std::thread::spawn(move || fresh.step().map(|()| fresh.state_hash()));
    assert_eq!(hash.join().unwrap()?, universe.state_hash(), "step {}", universe.steps());
    Ok(())
}

#[test]
fn an_arm_keeps_nothing_that_an_edit_or_a_fluid_outdates() -> Result<()> {
    let mut universe = awake_with(System::new().time_step(0.001))?;
    let arm = universe.add(arm())?;
    let tool = universe.part(arm, "tool")?;
    for step in 0..300 {
        match step {
            7 | 57 | 157 => {
                universe.get_mut(arm)?.set_coordinate("side", 0.01 * f64::from(step))?
            }
            30 => universe.get_mut(arm)?.set_damping(0.3, 0.0)?,
            80 => universe.get_mut(tool)?.set_mass(0.01)?,
            100 => _ = universe.get_mut(tool)?.add_shape(Shape::cube(0.3).at([0.3, 0.1, 0.0]))?,
            // So light a tool is lent inertia in it, by more or less as it goes under.
            200 => _ = universe.add(Fluid::water(universe.get(tool)?.center_of_mass().y))?,
            _ => {}
        }
        step_beside_a_fresh_copy(&mut universe)?;
    }
    Ok(())
}

#[test]
fn iterated_joints_keep_no_frame_that_has_moved() -> Result<()> {
    for precision in [Precision::F32, Precision::F64] {
        let system = System::new().precision(precision).constraint_solver(Solver::Iterative);
        let mut universe = awake_with(system)?;
        let bead = |x: f64| Object::dynamic(Shape::cuboid([0.6, 0.3, 0.4])).at([x, 0.0, 0.0]);
        let post = universe.add(Object::fixed(Shape::cube(0.2)))?;
        let beads = universe.add_all([1.0, 2.0, 3.0].map(bead))?;
        let end = |object, x: f64| Connector::frame(object, [x, 0.0, 0.0]);
        let grip = universe.add(end(beads[1], 0.5))?;
        universe.add(Constraint::ball(end(post, 0.5), end(beads[0], -0.5)))?;
        universe.add(Constraint::hinge(end(beads[0], 0.5), end(beads[1], -0.5)))?;
        universe.add(Constraint::fixed(grip, end(beads[2], -0.5)))?;
        for step in 0..40 {
            match step {
                10 => universe.get_mut(grip)?.set_local_pose([0.45, 0.05, 0.0])?,
                20 => universe.get_mut(post)?.set_position([0.0, 0.05, 0.0])?,
                // This moves its centre of mass, which the frames are given from.
                30 => _ = universe.get_mut(beads[1])?.add_shape(Shape::cube(0.3).at(DVec3::Y))?,
                _ => {}
            }
            step_beside_a_fresh_copy(&mut universe)?;
        }
    }
    Ok(())
}
