use super::*;
use s2api::Error;

struct Scene {
    universe: Universe,
    ground: ObjectHandle,
    cube: ObjectHandle,
    arm: ObjectHandle,
    lift: ObjectHandle,
}

/// Runs the calls, each of which must fail, and checks that no later step can tell.
fn refused(calls: impl FnOnce(&mut Scene) -> Vec<Option<Error>>) -> Vec<Error> {
    let (mut universe, ground) = with_ground();
    let cube = universe.add(cube_at([0.0, 0.5, 0.0]).name("cube")).unwrap();
    let arm = universe.add(super::arm().at([0.0, 1.5, 0.0])).unwrap();
    let lift = universe.add(Object::kinematic(Shape::cube(1.0)).at([9.0, 1.0, 0.0])).unwrap();
    universe.step_n(25).unwrap();
    let mut untouched = universe.clone();
    let mut scene = Scene { universe, ground, cube, arm, lift };
    let errors = calls(&mut scene).into_iter().enumerate();
    let errors =
        errors.map(|(index, error)| error.unwrap_or_else(|| panic!("call {index} passed")));
    let errors = errors.collect();
    let [after, expected] = [&mut scene.universe, &mut untouched].map(|universe| {
        let next = universe.add(super::arm().at([0.0, 3.0, 0.0])).unwrap();
        universe.step_n(30).unwrap();
        (next, universe.object_count(), universe.state_hash())
    });
    assert_eq!(after, expected);
    errors
}

const NOT_NUMBERS: [f64; 3] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];

#[test]
fn setters_refuse_what_is_not_a_number() {
    for bad in NOT_NUMBERS {
        let vector = DVec3::new(0.0, bad, 0.0);
        let errors = refused(|scene| {
            let mut cube = scene.universe.get_mut(scene.cube).unwrap();
            let inertia = DMat3::from_diagonal(vector);
            let calls = [
                cube.set_position(vector),
                cube.set_rotation([0.0, 0.0, bad, 1.0]),
                cube.set_rotation([0.0; 4]),
                cube.set_velocity(vector),
                cube.set_angular_velocity(vector),
                cube.apply_force(vector),
                cube.apply_force_at(DVec3::X, vector),
                cube.apply_torque(vector),
                cube.apply_impulse(vector),
                cube.apply_angular_impulse(vector),
                cube.set_mass(bad),
                cube.set_mass_properties(MassProperties {
                    mass: 1.0,
                    center: DVec3::ZERO,
                    inertia,
                }),
                cube.set_friction(bad),
                cube.set_damping(0.0, bad),
                cube.set_gravity_scale(bad),
                cube.add_shape(Shape::cube(1.0).at(vector)).map(drop),
            ];
            calls.map(Result::err).into()
        });
        for error in errors {
            assert_eq!(error.kind(), ErrorKind::BadNumber, "{error}");
            assert!(error.place().starts_with("Object `cube`"), "{error}");
        }
    }
}

#[test]
fn settings_refuse_what_is_out_of_range() {
    let errors = refused(|Scene { universe, arm, lift, .. }| {
        let (system, elbow) = (universe.default_system(), universe.joint(*arm, "elbow").unwrap());
        let (bend, shape) = (universe.control(*arm, "bend").unwrap(), first_shape(universe, *arm));
        let tip = universe.connector(*arm, "tip").unwrap();
        let mut calls = vec![
            universe.get_mut(system).unwrap().set_time_step(0.0),
            universe.get_mut(system).unwrap().set_substeps(0),
            universe.get_mut(system).unwrap().set_longest_substep(1e-8),
            universe.get_mut(elbow).unwrap().set_limits(1.0, -1.0),
            universe.get_mut(shape).unwrap().set_material(Material::new().restitution(1.5)),
            universe.set_up(DVec3::ZERO),
            ThreadPool::new(0).map(drop),
        ];
        for bad in NOT_NUMBERS.into_iter().chain([-1e30]) {
            calls.extend([
                universe.get_mut(system).unwrap().set_time_step(bad),
                universe.get_mut(elbow).unwrap().set_spring(bad),
                universe.get_mut(elbow).unwrap().set_limits(bad, bad),
                universe.get_mut(shape).unwrap().set_density(bad),
                universe.get_mut(tip).unwrap().set_local_pose([bad; 3]),
                universe.get_mut(*lift).unwrap().set_target([bad; 3]),
                universe.set_control(bend, bad),
                universe.set_gravity([bad; 3]),
            ]);
        }
        calls.into_iter().map(Result::err).collect()
    });
    assert!(errors.iter().all(|error| error.kind() == ErrorKind::BadNumber), "{errors:?}");
}

#[test]
fn requests_that_do_not_fit_are_refused() {
    let errors = refused(|Scene { universe, ground, cube, arm, .. }| {
        let (elbow, weld) =
            (universe.joint(*arm, "elbow").unwrap(), universe.joint(*arm, "tool").unwrap());
        let tip = universe.connector(*arm, "tip").unwrap();
        vec![
            universe.get_mut(*ground).unwrap().set_velocity(DVec3::X).err(),
            universe.get_mut(*cube).unwrap().set_target(DVec3::X).err(),
            universe.get_mut(elbow).unwrap().set_motor(Motor::effort(1.0)).err(),
            universe.get_mut(elbow).unwrap().set_swing_limit(1.0).err(),
            universe.get_mut(weld).unwrap().set_spring(1.0).err(),
            universe.add(Constraint::ball(*cube, *cube)).err(),
            universe.add(Constraint::ball(World, World)).err(),
            universe.add(Constraint::hinge(World, *cube)).err(),
            universe.add(Constraint::hinge(tip, *cube)).err(),
            universe.add(Constraint::ball(tip, *cube).at(DVec3::X)).err(),
            universe.add(Connector::point("base", DVec3::X)).err(),
        ]
    });
    assert!(errors.iter().all(|error| error.kind() == ErrorKind::Mismatch), "{errors:?}");
}

#[test]
fn a_broken_description_is_refused_with_its_place() {
    let ball = || Part::new(Shape::sphere(0.1));
    let pivot = |parent| Joint::ball(parent, DVec3::X);
    let inertia = DMat3::from_diagonal(DVec3::new(-0.2, 0.3, 0.4));
    let negative = MassProperties { mass: 1.0, center: DVec3::ZERO, inertia };
    let cases = [
        (
            arm().part("x", Shape::sphere(-1.0), pivot("base")),
            ErrorKind::BadGeometry,
            "part `x`: shape 0",
        ),
        (arm().part("x", Part::empty(), pivot("base")), ErrorKind::NoMass, "part `x`"),
        (arm().part("x", ball().mass(1e-20), pivot("base")), ErrorKind::BadNumber, "part `x`"),
        (
            arm().part("x", Shape::half_space(DVec3::Y), pivot("base")),
            ErrorKind::BadGeometry,
            "part `x`",
        ),
        (
            arm().part("x", ball().mass_properties(negative), pivot("base")),
            ErrorKind::BadNumber,
            "part `x`",
        ),
        (arm().part("x", ball(), pivot("x")), ErrorKind::UnknownName, "joint `x`"),
        (
            arm().part("x", ball(), pivot("base").axis(DVec3::ZERO)),
            ErrorKind::BadNumber,
            "joint `x`",
        ),
        (arm().part("upper", ball(), pivot("base")), ErrorKind::DuplicateName, "`upper`"),
        (
            arm().connector("c", Connector::point("x", DVec3::X)),
            ErrorKind::UnknownName,
            "Connector `c`",
        ),
        (
            arm().control("c", Control::effort(["elbow.spin"])),
            ErrorKind::UnknownName,
            "control `c`",
        ),
        (arm().control("c", Control::velocity(["elbow"])), ErrorKind::Mismatch, "control `c`"),
        (arm().fixed_base(true).velocity(DVec3::X), ErrorKind::Mismatch, "fixed"),
    ];
    let errors =
        refused(|scene| cases.iter().map(|case| scene.universe.add(&case.0).err()).collect());
    for (error, (_, kind, place)) in errors.iter().zip(cases) {
        let message = error.to_string();
        assert!(message.starts_with("Object `arm`: ") && message.contains(place), "{message}");
        assert_eq!(error.kind(), kind, "{message}");
    }
}

#[test]
fn a_moving_body_can_not_lose_its_mass() {
    let errors = refused(|Scene { universe, ground, cube, arm, .. }| {
        let lower = universe.part(*arm, "lower").unwrap();
        vec![
            universe.get_mut(*cube).unwrap().set_mass(0.0).err(),
            universe.get_mut(lower).unwrap().set_mass(0.0).err(),
            universe.get_mut(*ground).unwrap().set_motion(Motion::Dynamic).err(),
        ]
    });
    assert_eq!(errors[1].place(), "Object `arm`: part `lower`");

    let mut universe = Universe::new();
    let ball = universe.add(Object::dynamic(Shape::sphere(1.0))).unwrap();
    let shape = first_shape(&universe, ball);
    assert_eq!(universe.remove(shape).unwrap_err().kind(), ErrorKind::NoMass);
    assert!(universe.get_mut(shape).unwrap().set_role(Role::Sensor).is_err());
    assert_eq!(universe.get(shape).unwrap().role(), Role::Solid);
}

#[test]
fn batches_are_all_or_nothing() {
    let errors = refused(|Scene { universe, cube, .. }| {
        let stranger = with_ground().1;
        vec![
            universe.add_all([cube_at([5.0; 3]), cube_at([f64::NAN; 3])]).err(),
            universe.remove_all([*cube, stranger]).err(),
        ]
    });
    assert_eq!(errors[0].place(), "item 1: Object");
}

#[test]
fn a_diverged_object_is_set_aside_while_the_rest_go_on() -> Outcome {
    let (mut universe, _) = with_ground();
    let cube = universe.add(cube_at([0.0, 3.0, 0.0]))?;
    let wild = universe.add(arm().at([100.0, 9.0, 0.0]))?;
    let mut calm = universe.clone();
    universe.get_mut(wild)?.apply_force_at([f64::MAX, 0.0, 0.0], [100.0, 12.0, 0.0])?;
    let error = universe.step_n(30).unwrap_err();
    assert_eq!((error.kind(), error.place()), (ErrorKind::Diverged, "Object `arm`"));
    assert_eq!(error.objects(), [wild]);
    calm.step_n(30)?;
    assert_eq!(universe.get(cube)?.pose(), calm.get(cube)?.pose());
    let view = universe.get(wild)?;
    assert!(!view.is_enabled() && view.kinetic_energy() == 0.0);
    assert_close(view.center_of_mass(), [101.0, 9.0, 0.0], 0.01);

    universe.get_mut(wild)?.set_enabled(true)?;
    universe.step_n(30)
}
