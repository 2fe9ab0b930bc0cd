//! Characters and vehicles in files and snapshots, and what is refused of characters.

use super::*;

const SCENE: &str = r#"(version: 1, objects: [
    (motion: Fixed, shape: HalfSpace(), friction: 0.9),
    (name: "lift", motion: Kinematic, shape: Cuboid(4, 0.2, 4), at: (9, 1, 0), velocity: (0.3, 0.2, 0)),
    (name: "person", shape: Capsule(0.3, 1.2), mass: 80, at: (9, 2, 0),
        character: (velocity: (0, 0, 2), slope_limit: Degrees(30), step_height: 0.2, push_force: 9,
            acceleration: 15, air_acceleration: 1, up: Y)),
    (name: "car", shape: Cuboid(1.3, 0.4, 4), mass: 1000, at: (0, 0.7, 0), friction: 0.9,
        connectors: {"hub": (part: "rear_left")},
        vehicle: (cruise: 900, drive: 5, steer: 0.1, steering: Parallel,
            axles: [(name: "rear", at: (0.8, -0.4, -1), shape: Cylinder(0.3, 0.2, X), mass: 20, drive: 1,
                handbrake: true, tyre: (cornering_stiffness: 9, side_grip: 0.8), travel: (0.1, 0.2))],
            wheels: [(name: "nose", at: (0, -0.4, 1.5), shape: Sphere(0.3), mass: 20, steered: true,
                tyre: Plain, spring: 4e4, damper: 3e3, preload: 2500, brake: 0)]))])"#;

fn scene() -> Result<Universe> {
    crate::files::scene(SCENE)
}

#[test]
fn a_scene_file_hcharacters_and_vehicles() -> Result<()> {
    let mut universe = scene()?;
    let (person, car) = (universe.object("person")?, universe.object("car")?);
    let gait =
        Character::new().velocity(DVec3::Z * 2.0).slope_limit(30.0_f64.to_radians()).up(DVec3::Y);
    let gait = gait.step_height(0.2).push_force(9.0).acceleration(15.0).air_acceleration(1.0);
    assert_eq!(universe.get(person)?.character(), Some(gait));
    let tyres: Vec<_> =
        universe.get(car)?.parts().flat_map(|it| it.shapes()).map(|it| it.tyre()).collect();
    let tyre = Some(Tyre::new().cornering_stiffness(9.0).side_grip(0.8));
    assert_eq!(tyres, [None, tyre, tyre, None]);
    universe.run(4.0)?;
    let mut expect = Expect::default();
    expect.percent("the car's speed", universe.get(car)?.velocity().length(), 5.0, 2.0);
    expect.percent("its turn", universe.get(car)?.angular_velocity().y, 5.0 * 0.1 / 2.5, 15.0);
    expect.vector("the walk", universe.get(person)?.velocity(), DVec3::Z * 2.0, 0.01);

    for (old, new, cause) in [
        ("Degrees(30)", "Degrees(90)", ":5: character: the slope limit"),
        ("drive: 1,", "", ":9: Vehicle: it is to cruise"),
        ("steered: true,", "", ":9: no wheel takes `steer`"),
        ("\"nose\"", "\"rear_left\"", ":12: "),
    ] {
        let message = crate::files::scene(&SCENE.replace(old, new)).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    Ok(())
}

#[test]
fn they_go_on_from_snapshots_of_every_kind() -> Result<()> {
    let mut universe = scene()?;
    let movers = [universe.object("person")?, universe.object("car")?, universe.object("lift")?];
    universe.run(0.5)?;
    universe.get_mut(movers[0])?.jump(2.0)?;
    let (saved, partial) = (universe.save()?, universe.save_objects(movers)?);
    universe.run(1.5)?;

    let mut expect = Expect::default();
    let mut compare = |copy: &Universe| {
        for mover in movers {
            let [found, wanted] = [copy.get(mover)?, universe.get(mover)?].map(|it| it.position());
            expect.vector("a place", found, wanted, 0.01);
        }
        Ok(())
    };
    for bytes in [saved.to_bytes()?, saved.to_portable_bytes()?] {
        let (snapshot, mut copy) =
            (Snapshot::from_bytes(&bytes, &UserCode::new())?, Universe::new());
        copy.restore(&snapshot)?;
        copy.run(1.5)?;
        assert!(!snapshot.is_exact() || copy.state_hash() == universe.state_hash());
        compare(&copy)?;
    }
    let mut copy = universe.clone();
    copy.get_mut(movers[0])?.set_character(None)?;
    copy.restore_objects(&partial)?;
    copy.run(1.5)?;
    compare(&copy)
}

#[test]
fn it_walks_through_switches_and_can_become_an_ordinary_object() -> Result<()> {
    let arm = Joint::hinge("root", [0.0, 1.4, 0.4], DVec3::Z).on_child([0.0, 0.3, 0.0]).damper(1.0);
    let (mut universe, person) =
        on_ground(person().part("arm", Shape::capsule(DVec3::Y, 0.05, 0.5), arm))?;
    universe.get_mut(person)?.walk(DVec3::X * 2.0)?;
    universe.run(0.5)?;
    let mut expect = Expect::default();
    for model in [Model::Maximal, Model::Reduced, Model::Rigid, Model::Particle] {
        expect.case(model);
        universe.switch(person, model)?;
        expect.vector("the way", universe.travel(person, 0.5)?, DVec3::X, 0.001);
    }
    assert_eq!((universe.constraints().count(), universe.mobility([person])?), (0, 3));
    universe.get_mut(person)?.set_character(None)?;
    expect.percent("the skid", universe.travel(person, 1.0)?.x, 4.0 / GRAVITY, 2.0);
    Ok(())
}

#[test]
fn a_sleeper_wakes_to_walk_and_to_jump() -> Result<()> {
    let (mut universe, person) = on_ground(person())?;
    universe.allow_sleep(true);
    universe.drive(1.0, |it| it.get_mut(person)?.walk(DVec3::ZERO))?;
    assert!(universe.get(person)?.is_asleep());
    universe.get_mut(person)?.jump(3.0)?;
    assert!(universe.travel(person, 0.3)?.y > 0.4);
    universe.run(1.5)?;
    assert!(universe.get(person)?.is_asleep());
    universe.get_mut(person)?.walk(DVec3::X * 0.01)?;
    Expect::default().percent("the way", universe.travel(person, 2.0)?.x, 0.02, 1.0);
    Ok(())
}

#[test]
fn bad_numbers_are_refused_and_change_nothing() -> Result<()> {
    let (mut universe, person) = on_ground(person().name("guard"))?;
    let (cube, new) = (universe.add(cube().at([5.0; 3]))?, Character::new());
    let hash = universe.state_hash();
    for bad in [
        new.velocity([f64::NAN; 3]),
        new.up(DVec3::ZERO),
        new.slope_limit(2.0),
        new.step_height(-1.0),
        new.push_force(f64::INFINITY),
        new.acceleration(f64::NAN),
        new.air_acceleration(-1.0),
    ] {
        let error = universe.get_mut(person)?.set_character(bad).unwrap_err();
        assert_eq!(
            (error.kind(), error.place()),
            (ErrorKind::BadNumber, "Object `guard`: character")
        );
        assert!(universe.add(Object::character(capsule(), bad)).is_err());
    }
    assert_eq!(universe.get_mut(person)?.jump(-1.0).unwrap_err().kind(), ErrorKind::BadNumber);
    assert_eq!(universe.get_mut(cube)?.walk(DVec3::X).unwrap_err().kind(), ErrorKind::Mismatch);
    assert_eq!(universe.get_mut(cube)?.jump(1.0).unwrap_err().kind(), ErrorKind::Mismatch);
    assert_eq!((universe.state_hash(), universe.object_count()), (hash, 3));
    Ok(())
}
