use super::*;

/// Pulls towards the origin, with this stiffness for each kilogram.
#[derive(Clone)]
struct Well(f64);

impl ForceField for Well {
    fn force(&self, probe: &Probe) -> DVec3 {
        -self.0 * probe.mass * probe.position
    }
}

#[derive(Clone)]
struct Swirl;

impl ForceField for Swirl {
    fn force(&self, _: &Probe) -> DVec3 {
        DVec3::ZERO
    }

    fn torque(&self, probe: &Probe) -> DVec3 {
        2.0 * (DVec3::Y - probe.angular_velocity)
    }
}

/// Holds an Object at a height, against a weight that it has to learn.
#[derive(Clone)]
struct Hover {
    craft: ObjectHandle,
    height: f64,
    thrust: f64,
}

impl Controller for Hover {
    fn control(&mut self, tick: &mut Tick) -> Outcome {
        let craft = tick.get(self.craft)?;
        let (error, speed) = (self.height - craft.position().y, craft.velocity().y);
        self.thrust += 128.0 * error * tick.time_step();
        tick.get_mut(self.craft)?
            .apply_force(DVec3::Y * (self.thrust + 96.0 * error - 24.0 * speed))
    }
}

fn hovering() -> (Universe, ObjectHandle, ExtensionHandle) {
    let mut universe = Universe::new();
    let craft = universe.add(cube_at([0.0; 3])).unwrap();
    let pilot = universe.add_controller("pilot", Hover { craft, height: 1.0, thrust: 0.0 });
    (universe, craft, pilot)
}

#[test]
fn a_field_in_proportion_to_mass_is_gravity_in_every_model() -> Outcome {
    for &model in Model::ALL {
        let mut universe = empty_space();
        let off_centre = Part::new(Shape::cube(0.2).at([0.3, 0.0, 0.4]));
        let object = arm().part("weight", off_centre, Joint::fixed("base", DVec3::Y));
        let object = universe.add(object.model(model).angular_velocity([0.0, 0.0, 0.1]))?;
        let mut twin = universe.clone();
        twin.set_gravity([1.0, -GRAVITY, 0.0])?;
        universe.add_field("pull", |probe: &Probe| DVec3::new(1.0, -GRAVITY, 0.0) * probe.mass);
        universe.step_n(60)?;
        twin.step_n(60)?;
        for (part, expected) in universe.get(object)?.parts().zip(twin.get(object)?.parts()) {
            assert_close(part.position(), expected.position(), 1e-9);
        }
    }
    Ok(())
}

#[test]
fn fields_add_up_and_can_be_changed_and_removed() -> Outcome {
    let mut universe = empty_space();
    let system = universe.default_system();
    universe.get_mut(system)?.set_time_step(1e-3)?;
    let cube = universe.add(cube_at([1.0, 0.0, 0.0]))?;
    let (well, swirl) = (universe.add_field("well", Well(1.0)), universe.add_field("swirl", Swirl));
    universe.get_mut(well)?.update(|well: &mut Well| well.0 = 4.0)?;
    universe.step_n(500)?;
    // A force that is held for a step is first order in its length.
    assert_near(universe.get(cube)?.position().x, 1.0_f64.cos(), 2e-3);
    assert_near(universe.get(cube)?.angular_velocity().y, 1.0 - (-3.0_f64).exp(), 2e-3);

    let before = (universe.get(cube)?.velocity(), universe.get(cube)?.angular_velocity());
    universe.remove(well)?;
    universe.get_mut(swirl)?.set_enabled(false);
    universe.step_n(10)?;
    assert_close(universe.get(cube)?.velocity(), before.0, 1e-12);
    assert_close(universe.get(cube)?.angular_velocity(), before.1, 1e-12);
    assert_eq!(universe.remove(well).unwrap_err().kind(), ErrorKind::StaleHandle);
    assert_eq!(
        universe.get(swirl)?.state::<Well>().err().map(|it| it.kind()),
        Some(ErrorKind::Mismatch)
    );
    assert!(universe.extensions().map(|it| it.name()).eq(["swirl"]));
    Ok(())
}

#[test]
fn a_field_lets_things_sleep_and_wakes_them_when_it_changes() -> Outcome {
    let (mut universe, _) = with_ground();
    let cube = universe.add(cube_at([0.0, 0.5, 0.0]))?;
    let well = universe.add_field("well", Well(4.0));
    universe.step_n(120)?;
    assert!(universe.get(cube)?.is_asleep());
    universe.get_mut(well)?.update(|well: &mut Well| well.0 = -40.0)?;
    universe.step_n(30)?;
    assert!(universe.get(cube)?.position().y > 1.0);
    Ok(())
}

#[test]
fn a_controller_runs_at_each_step_and_is_cloned_with_its_state() -> Outcome {
    let (mut universe, craft, pilot) = hovering();
    universe.step_n(10)?;
    let mut multiverse = Multiverse::new();
    let [same, higher] = [(); 2].map(|()| multiverse.add(universe.clone()));
    multiverse.get_mut(higher)?.get_mut(pilot)?.update(|pilot: &mut Hover| pilot.height = 3.0)?;
    multiverse.step_n(400)?;
    (0..400).try_for_each(|_| universe.step())?;

    assert_eq!(multiverse.get(same)?.state_hash(), universe.state_hash());
    assert_near(universe.get(craft)?.position().y, 1.0, 1e-3);
    assert_near(multiverse.get(higher)?.get(craft)?.position().y, 3.0, 1e-3);
    assert_near(universe.get(pilot)?.state::<Hover>()?.thrust, 2.0 * GRAVITY, 0.01);
    Ok(())
}

#[test]
fn a_controller_sees_each_event_once_however_steps_are_grouped() -> Outcome {
    for group in [1, 7, 140] {
        let (mut universe, _) = with_ground();
        let drop = Object::dynamic(Shape::sphere(0.1).contact_events(true)).at([0.0, 1.0, 0.0]);
        universe.add(&drop)?;
        let ground = universe.object("ground")?;
        // Each landing takes 26 steps, and a second sight of one would name a stale handle.
        universe.add_controller("rain", move |tick: &mut Tick| {
            let landed: Vec<_> =
                tick.events().filter(|it| it.kind == EventKind::ContactBegan).collect();
            for shape in landed.iter().flat_map(|it| it.shapes).filter(|it| it.object != ground) {
                let count = tick.get(shape.object)?.user_data() + 1;
                tick.remove(shape.object)?;
                tick.add(drop.clone().user_data(count))?;
            }
            Ok(())
        });
        (0..140 / group).try_for_each(|_| universe.step_n(group))?;
        assert_eq!(universe.moved().map(|object| object.user_data()).collect::<Vec<_>>(), [5]);
    }
    Ok(())
}

#[test]
fn a_controller_can_look_ahead_and_remove_itself() -> Outcome {
    let mut universe = Universe::new();
    let cube = universe.add(cube_at([0.0; 3]))?;
    let own = universe.add_controller("seer", move |tick: &mut Tick| {
        let own = tick.extensions().map(|it| it.handle()).next().expect("itself");
        let mut future = Universe::clone(tick);
        assert!(!future.contains(own));
        future.step_n(60)?;
        let fall = future.get(cube)?.position();
        tick.get_mut(cube)?.set_position(-fall)?;
        tick.remove(own)
    });
    universe.step_n(60)?;
    assert_close(universe.get(cube)?.position(), DVec3::ZERO, 1e-4);
    assert!(!universe.contains(own));
    Ok(())
}

#[test]
fn a_field_that_gives_a_bad_number_is_named_and_leaves_no_trace() -> Outcome {
    let mut universe = Universe::new();
    let object = universe.add(arm())?;
    let mut twin = universe.clone();
    let field = universe.add_field("wind", |probe: &Probe| DVec3::ONE / probe.mass);
    let error = universe.step_n(10).unwrap_err();
    assert_eq!(error.place(), "force field `wind`: Object `arm`: part `tool`");
    assert_eq!((error.kind(), error.extension()), (ErrorKind::BadNumber, Some(field)));
    assert_eq!((error.objects(), universe.faults().len()), (&[object][..], 1));
    twin.step_n(10)?;
    assert_eq!(universe.state_hash(), twin.state_hash());
    assert!(!universe.get(field)?.is_enabled());
    universe.step()
}

#[test]
fn a_faulty_controller_is_named_and_stops_nothing_else() -> Outcome {
    let (universe, craft, pilot) = hovering();
    let mut multiverse = Multiverse::new();
    let [sound, lost, crashed, weary] = [(); 4].map(|()| multiverse.add(universe.clone()));
    multiverse.get_mut(lost)?.get_mut(pilot)?.update(|it: &mut Hover| it.height = f64::NAN)?;
    multiverse.get_mut(crashed)?.add_controller("log", |_: &mut Tick| panic!("disk {}", 0));
    multiverse
        .get_mut(weary)?
        .add_controller("quit", |_: &mut Tick| Err(s2api::Error::custom("no")));
    let error = multiverse.step_n(30).unwrap_err();
    assert_eq!(error.place(), "Universe #1: controller `pilot`: Object #0");
    assert_eq!((error.kind(), error.extension()), (ErrorKind::BadNumber, Some(pilot)));
    let fault = |universe| multiverse.fault(universe).unwrap().map(|it| format!("{it:?}"));
    assert_eq!(fault(crashed).unwrap(), "Panicked: controller `log`: it panicked: disk 0");
    assert_eq!(
        (fault(weary).unwrap().as_str(), fault(sound)),
        ("Custom: controller `quit`: no", None)
    );
    // Each stopped after one step, and goes on without its culprit.
    multiverse.set_active(sound, false)?;
    [lost, crashed].into_iter().try_for_each(|it| multiverse.set_active(it, true))?;
    multiverse.step_n(29)?;
    assert_eq!(multiverse.get(crashed)?.state_hash(), multiverse.get(sound)?.state_hash());
    assert_near(multiverse.get(lost)?.get(craft)?.velocity().y, -0.5 * GRAVITY, 1e-4);
    multiverse.step()
}

#[test]
fn an_object_that_diverges_and_is_removed_in_one_call_is_still_named() -> Outcome {
    let mut universe = Universe::new();
    let cube = universe.add(cube_at([0.0; 3]))?;
    universe.add_controller("blast", move |tick: &mut Tick| match tick.steps() {
        0 => tick.get_mut(cube)?.apply_force([1e300, 0.0, 0.0]),
        _ => tick.remove(cube),
    });
    let error = universe.step_n(2).unwrap_err();
    assert_eq!((error.kind(), error.objects()), (ErrorKind::Diverged, &[cube][..]));
    Ok(())
}
