use super::*;

fn kinds(universe: &Universe) -> Vec<EventKind> {
    universe.events().map(|event| event.kind).collect()
}

/// A cube that has fallen through a sensor onto the ground, and the events of that.
fn landed() -> s2api::Result<(Universe, ObjectHandle)> {
    let (mut universe, _) = with_ground();
    universe.add(Object::fixed(Shape::cube(2.0).role(Role::Sensor)).at(DVec3::Y).name("sensor"))?;
    let shape = Shape::cube(0.5).contact_events(true).user_data(42);
    let cube = universe.add(Object::dynamic(shape).at([0.0, 3.25, 0.0]))?;
    universe.step_n(180)?;
    Ok((universe, cube))
}

#[test]
fn a_run_of_steps_gathers_its_events_in_order() -> Outcome {
    let (mut universe, cube) = landed()?;
    assert_eq!(kinds(&universe), [EventKind::SensorEntered, EventKind::ContactBegan]);
    let events: Vec<_> = universe.events().collect();
    assert_eq!(events[0].shapes.map(|shape| shape.object), [universe.object("sensor")?, cube]);
    // It falls 3 m; the tolerance is what it gains in two steps.
    assert_near(events[1].approach_speed, (6.0 * GRAVITY).sqrt(), GRAVITY / 30.0);
    let up = if events[1].shapes[1].object == cube { DVec3::Y } else { -DVec3::Y };
    assert_close(events[1].normal, up, 1e-6);
    universe.step()?;
    assert_eq!(kinds(&universe), []);
    Ok(())
}

#[test]
fn the_events_of_a_removed_object_still_name_it() -> Outcome {
    let (mut universe, cube) = landed()?;
    let (part, shape) = (universe.get(cube)?.root().handle(), first_shape(&universe, cube));
    universe.remove(cube)?;
    universe.add(cube_at([50.0; 3]))?;
    universe.step()?;
    let found = kinds(&universe);
    assert!(found.len() == 2 && found.contains(&EventKind::ContactEnded), "{found:?}");
    for event in universe.events() {
        let gone = event.shapes.into_iter().find(|it| it.object == cube).unwrap();
        assert_eq!((gone.part, gone.shape, gone.user_data), (part, shape, 42));
    }
    Ok(())
}

#[test]
fn changes_that_part_nothing_send_nothing() -> Outcome {
    let (mut universe, cube) = landed()?;
    let changes: [fn(&mut Universe, ObjectHandle) -> Outcome; 4] = [
        |universe, cube| universe.switch(cube, Model::Particle),
        |universe, cube| universe.switch(cube, Model::Rigid),
        |universe, cube| universe.get_mut(cube)?.set_mass(3.0),
        |universe, cube| universe.get_mut(cube)?.set_friction(0.9),
    ];
    for change in changes {
        change(&mut universe, cube)?;
        universe.step_n(60)?;
        assert_eq!(kinds(&universe), []);
    }
    for enabled in [false, true] {
        universe.get_mut(cube)?.set_enabled(enabled)?;
        universe.step_n(2)?;
        assert_eq!(kinds(&universe).len(), 2);
    }
    Ok(())
}

#[test]
fn the_points_of_a_contact_share_its_force() -> Outcome {
    let (universe, cube) = landed()?;
    let contacts: Vec<_> = universe.get(cube)?.contacts().collect();
    assert_eq!(contacts, universe.contacts().collect::<Vec<_>>());
    let [contact] = &contacts[..] else { panic!("{contacts:?}") };
    let weight = 125.0 * GRAVITY;
    assert_close(contact.force, contact.normal * weight, 0.01 * weight);
    assert_near(
        contact.points().iter().map(|point| point.normal_force).sum(),
        weight,
        0.01 * weight,
    );
    assert!(contact.points().iter().all(|point| point.position.y.abs() < 0.005));
    Ok(())
}
