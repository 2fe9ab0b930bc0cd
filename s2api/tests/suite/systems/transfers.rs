//! Objects that change System.

use super::*;
use s2api::Aabb;

#[test]
fn a_transferred_object_goes_on_along_its_path() -> Result<()> {
    let (mut universe, [coarse, fine]) = two_systems(Interaction::Adopt)?;
    let other = universe.add_system(System::new().time_step(1.0 / 70.0))?;
    let (velocity, spin) = (dvec3(10.0, 5.0, 0.0), dvec3(0.0, 3.0, 0.0));
    let thrown = universe.add(cube().velocity(velocity).angular_velocity(spin))?;
    let mut expect = Expect::default();
    for system in [fine, other, coarse, other, fine, coarse] {
        universe.step_n(4)?;
        let state = |it: &Universe| it.get(thrown).map(|it| (it.pose(), it.velocity()));
        let before = state(&universe)?;
        universe.transfer(thrown, system)?;
        assert_eq!((state(&universe)?, home(&universe, thrown)?), (before, Some(system)));
        universe.step()?;
        assert_eq!(host(&universe, thrown)?, Some(system));
        let (time, thrown) = (universe.get(system)?.time(), universe.get(thrown)?);
        expect.vector(
            "the velocity",
            thrown.velocity(),
            velocity + universe.gravity() * time,
            1e-4,
        );
        expect.near("the distance", thrown.position().x, 10.0 * time, 1e-5);
        // Semi-implicit Euler falls further, by g·t·h/2.
        let height = 5.0 * time - GRAVITY * time * time / 2.0;
        expect.near("the height", thrown.position().y, height, GRAVITY * time * SUBSTEP / 2.0);
        expect.near("the turn", thrown.rotation().angle_between(DQuat::IDENTITY), 3.0 * time, 1e-4);
    }
    Ok(())
}

#[test]
fn a_stack_that_changes_system_doesnt_stir() -> Result<()> {
    let mut expect = Expect::default();
    let (empty, [coarse, fine]) = two_systems(Interaction::Adopt)?;
    for (height, route) in
        [3, 6, 12].into_iter().flat_map(|it| [(it, [coarse, fine]), (it, [fine, coarse])])
    {
        expect.case(format_args!("{height} boxes, from {:?}", route[0]));
        let mut universe = empty.clone();
        universe.add(Object::fixed(Shape::half_space(DVec3::Y).contact_events(true)))?;
        let boxes = stack(&mut universe, DVec3::ZERO, height)?;
        boxes.iter().try_for_each(|&it| universe.transfer(it, route[0]))?;
        universe.run(3.0)?;
        let places = |it: &Universe| -> Result<Vec<_>> {
            boxes.iter().map(|&one| Ok(it.get(one)?.position())).collect()
        };
        let start = places(&universe)?;
        for system in [route[1], route[0]] {
            boxes.iter().try_for_each(|&it| universe.transfer(it, system))?;
            assert_eq!(universe.contacts().count(), boxes.len());
            let history = universe.record(1.0, |it| {
                assert_eq!((it.events().len(), host(it, boxes[0])?), (0, Some(system)));
                Ok(worst(places(it)?.iter().zip(&start).map(|(now, then)| now.distance(*then))))
            })?;
            expect.at_most("the stir", worst(history), 0.001);
        }
    }
    Ok(())
}

#[test]
fn a_jointed_group_moves_together_and_its_constraints_hold() -> Result<()> {
    let (mut universe, [coarse, fine]) = two_systems(Interaction::Exchange)?;
    let beam = universe.add(Object::fixed(Shape::cube(0.1)))?;
    let bobs = universe.add_all([-1.0, -2.0, 1.0].map(|y| ball(0.1).at([0.0, y, 0.0])))?;
    let top = universe.add(Constraint::distance(beam, bobs[0]))?;
    universe.add_all([Constraint::distance(bobs[0], bobs[1]), Constraint::fixed(beam, bobs[2])])?;
    universe.run(1.0)?;
    universe.transfer_group(bobs[1], fine)?;
    universe.run(0.5)?;
    let homes = [bobs[0], bobs[1], bobs[2], beam].map(|it| home(&universe, it).unwrap());
    assert_eq!(homes, [fine, fine, coarse, coarse].map(Some));
    Expect::default().percent("the pull", universe.get(top)?.force().length(), 2.0 * GRAVITY, 1.0);
    Ok(())
}

#[test]
fn a_region_takes_and_gives_up_objects_with_hysteresis() -> Result<()> {
    let (mut universe, [coarse, fine]) = two_systems(Interaction::Ignore)?;
    universe.set_gravity(DVec3::ZERO)?;
    let bounds = Aabb { min: dvec3(0.0, -9.0, -9.0), max: dvec3(2.0, 9.0, 9.0) };
    let room = universe.add_system(System::new().time_step(0.005).region(bounds, 0.25))?;
    let rover = universe.add(ball(0.1).at([-0.5, 0.0, 0.0]))?;
    let pinned = universe.add(ball(0.1).system(fine).at([1.0, 3.0, 0.0]))?;
    for (speed, seconds, system) in [
        (1.0, 0.4, coarse),
        (1.0, 0.2, room),
        (-1.0, 0.3, room),
        (-1.0, 0.15, coarse),
        (1.0, 2.0, room),
    ] {
        universe.get_mut(rover)?.set_velocity(speed * DVec3::X)?;
        universe.run(seconds)?;
        assert_eq!([home(&universe, rover)?, host(&universe, rover)?], [Some(system); 2]);
    }
    assert_eq!(home(&universe, pinned)?, Some(fine));
    Ok(())
}

#[test]
fn a_system_is_removed_with_its_objects_but_not_its_guests_or_the_parked() -> Result<()> {
    let (mut universe, [coarse, fine]) = two_systems(Interaction::Adopt)?;
    universe.add(ground())?;
    let own = universe.add(cube().system(fine).at([0.0, 0.25, 0.0]))?;
    let guest = universe.add(cube().at([0.0, 0.75, 0.0]))?;
    let parked = universe.add(cube().system(fine).at([3.0, 0.75, 0.0]).velocity(DVec3::Z))?;
    let tether = universe.add(Constraint::rope(guest, parked, 9.0))?;
    universe.get_mut(parked)?.set_enabled(false)?;
    universe.step_n(10)?;
    assert_eq!([host(&universe, guest)?, home(&universe, parked)?], [Some(fine), None]);
    assert!(universe.get(fine)?.objects().map(|it| it.handle()).eq([own]));

    universe.remove(fine)?;
    assert!(!universe.contains(own) && !universe.contains(fine) && universe.contains(tether));
    universe.get_mut(parked)?.set_enabled(true)?;
    assert_eq!(
        (home(&universe, parked)?, universe.get(parked)?.velocity()),
        (Some(coarse), DVec3::Z)
    );
    universe.run(1.0)?;
    Expect::default().near("the guest's height", universe.get(guest)?.position().y, 0.25, GIVE);
    Ok(())
}

#[test]
fn a_cloth_that_is_switched_on_its_way_to_another_system_keeps_its_constraints() -> Result<()> {
    for way in [[0, 1], [1, 0]] {
        let (mut universe, systems) = two_systems(Interaction::Adopt)?;
        let cloth = Object::dynamic(Cloth::grid([1.0; 2], [2; 2])).model(Model::Rigid);
        let cloth = universe.add(cloth.system(systems[way[0]]))?;
        let tie = universe.add(Constraint::ball(World, cloth).at([0.5, 0.0, 0.5]))?;
        universe.step()?;
        universe.transfer(cloth, systems[way[1]])?;
        universe.switch(cloth, Model::Deformable)?;
        assert_eq!(s2api::inspect::audit(&universe), [""; 0]);
        universe.step_n(10)?;
        let [hook, corner] = universe.get(tie)?.frames();
        Expect::default().vector("the corner", corner.position, hook.position, GIVE);
    }
    Ok(())
}
