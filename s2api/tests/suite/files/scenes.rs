//! What scene files mean.

use super::{VERSION_1, in_crate, part, scene};
use s2api::prelude::*;
use s2api::scene::Scene;
use s2api::urdf::{Base, Urdf};

const WEDGE: [[f64; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

fn turn(axis: DVec3, degrees: f64) -> DQuat {
    s2math::rotation::about(axis, degrees.to_radians())
}

fn ball() -> Shape {
    Shape::sphere(0.25)
}

fn rod() -> Shape {
    Shape::capsule(DVec3::X, 0.05, 0.4)
}

fn scenery() -> [Object; 3] {
    let palette = [
        Material::new().friction(0.05).friction_combine(Combine::Min),
        Material::new().friction(1.0),
    ];
    let hill = Shape::height_field([0.0, 0.5, 0.0, 0.25, 0.0, 0.5], 3, 2, [4.0, 2.0]);
    let paddle = Part::new(Shape::mesh([WEDGE[0], WEDGE[1], WEDGE[3]], [[0, 2, 1]]))
        .shape(Shape::mesh(WEDGE, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]));
    [
        Object::fixed(Shape::half_space(DVec3::Y)),
        Object::fixed(hill.triangle_materials(palette, [0, 1, 1, 0])).at([20.0, 0.5, 0.0]),
        Object::kinematic(paddle).at([-20.0, 1.0, 0.0]).velocity(DVec3::X),
    ]
}

fn bouncer() -> Object {
    let rubber = Material::new()
        .friction(0.3)
        .restitution(0.6)
        .rolling_resistance(0.01)
        .spinning_resistance(0.02);
    let rubber =
        rubber.friction_combine(Combine::GeometricMean).restitution_combine(Combine::Multiply);
    let bouncer = Object::dynamic(ball().density(1200.0).material(rubber)).at([20.3, 2.0, 0.1]);
    bouncer
        .angular_velocity([0.0, 3.0, 1.0])
        .damping(0.1, 0.2)
        .gravity_scale(1.5)
        .can_sleep(false)
        .continuous(false)
}

fn lumps() -> s2api::Result<Object, s2api::GeometryError> {
    // An OBJ's vertices come in the order in which its faces use them.
    let wedge = Shape::hull([0, 2, 1, 3].map(|corner| WEDGE[corner])).scale([0.5, 0.25, 0.5]);
    let children = [
        (DVec3::ZERO, Geometry::sphere(0.25)?),
        (0.5 * DVec3::Y, Geometry::cuboid([0.2, 0.3, 0.4])?),
    ];
    let part = Part::new(wedge.at([0.5, 0.0, 0.0]).rotation([0.0, 0.6, 0.0, 0.8]))
        .shape(Shape::cube(1.0).role(Role::Sensor))
        .shape(Shape::cylinder(DVec3::Z, 0.2, 0.3).restitution(0.25))
        .shape(Shape::hull(WEDGE).role(Role::QueryOnly))
        .shape(Shape::compound(children));
    let lumps = Object::dynamic(part).density(300.0).filter(Filter::new(0b101, 0xff));
    Ok(lumps.at([5.0, 1.0, 0.0]).rotation(turn(DVec3::Z, 30.0)))
}

fn top() -> Object {
    let inertia = DMat3::from_cols_array(&[0.3, 0.1, 0.0, 0.1, 0.3, 0.0, 0.0, 0.0, 0.4]);
    let top = Object::dynamic(ball()).mass_properties(MassProperties {
        mass: 2.0,
        center: 0.05 * DVec3::Y,
        inertia,
    });
    let top = top.lock_translation([false, false, true]).lock_rotation([true, false, false]);
    top.at([8.0, 1.0, 0.0]).angular_velocity([1.0, 2.0, 3.0])
}

fn crane() -> Object {
    let (tip, heel) = ([0.25, 0.0, 0.0], [-0.25, 0.0, 0.0]);
    let luff =
        Joint::hinge("mast", (tip, turn(DVec3::Y, 10.0)), DVec3::Z).name("luff").on_child(heel);
    let luff = luff.start(20_f64.to_radians()).start_velocity(0.5).limits(-1.0, f64::INFINITY);
    let luff = luff.spring(5.0).damper(0.5).rest(0.1).friction(0.05).collide(true);
    let swing =
        Coordinate::new().limits(-0.5, 0.5).spring(2.0).damper(0.1).rest(0.05).friction(0.01);
    let cable = |parent| {
        let joint = Joint::ball(parent, tip).on_child(heel).start_rotation(turn(DVec3::Z, -15.0));
        joint.swing_limit(1.0).coordinate("swing_y", swing.motor(Motor::effort(0.02)))
    };
    Object::new("mast", Shape::cube(0.5))
        .part("jib", Part::new(rod()).mass(3.0), luff)
        .part(
            "trolley",
            Part::new(ball()).mass(1.0),
            Joint::slider("jib", DVec3::ZERO, DVec3::X).motor(Motor::velocity(0.1, 40.0)),
        )
        .part("upper", rod(), cable("trolley"))
        .part("lower", rod(), cable("upper"))
        .part("hook", Part::empty(), Joint::fixed("lower", tip))
        .connector("eye", Connector::point("hook", [0.0, -0.1, 0.0]))
        .connector("spindle", Connector::axis("mast", DVec3::Z, DVec3::Z))
        .control(
            "lift",
            Control::position(["luff"], 80.0, 4.0).value(0.5).feed_forward(1.0).cap(60.0),
        )
        .control("twirl", Control::velocity(["upper.twist"]).value(1.0).cap(0.1))
        .control("nudge", Control::effort(["lower.twist"]).value(0.01))
        .at([0.0, 4.0, 0.0])
        .fixed_base(true)
        .self_collision(false)
}

fn barrow() -> Object {
    let curve = Prescription::curve;
    Object::dynamic(Shape::cube(0.5))
        .at([-30.0, 1.0, 0.0])
        .part("wheel", ball(), Joint::wheel("root", DVec3::X).armature(2.0))
        .drive_law(Model::Rigid, DriveLaw::wheels())
        .prescribe("root.y", Prescription::position(1.5).cap(9e3).ease(0.5))
        .prescribe("root.x", curve(Keyframes::step([(0.0, -30.0), (1.0, -30.01)])))
        .prescribe("root.z", curve(Keyframes::linear([(0.0, 0.0), (1.0, 1.0)])))
        .prescribe("wheel.spin", curve(Keyframes::cubic([(0.0, 0.0), (1.0, 2.0)]).looping()))
}

fn version_1_from_builders() -> s2api::Result<Universe> {
    let mut universe = Universe::with_system(
        System::new().time_step(0.01).substeps(3).precision(Precision::F64).solver(Solver::Direct),
    )?;
    let room = s2api::Aabb { min: [500.0, 0.0, 500.0].into(), max: [510.0, 10.0, 510.0].into() };
    let annex = System::new().time_step(0.004).models([Model::Rigid, Model::Particle]);
    let annex = universe.add_system(annex.region(room, 0.5))?;
    let attic = universe.add_system(System::new().time_step(0.005))?;
    universe.get_mut(attic)?.set_enabled(false);
    universe.set_interaction(universe.default_system(), annex, Interaction::Exchange)?;
    universe.set_interaction(attic, annex, Interaction::OneWay(attic))?;
    universe.set_gravity([0.0, -9.5, 0.25])?;
    universe.set_bounce_threshold(0.5)?;
    universe.allow_sleep(false);
    universe.add_all(scenery().into_iter().chain([bouncer(), lumps().unwrap(), top()]))?;
    let unit = MassProperties { mass: 1.0, center: DVec3::ZERO, inertia: DMat3::IDENTITY };
    let bead = universe.add(
        Object::dynamic(ball()).model(Model::Particle).mass_properties(unit).at([10.0, 3.0, 0.0]),
    )?;
    universe.add(Object::dynamic(ball()).enabled(false).at([12.0, 3.0, 0.0]))?;
    let places = [(0.0, 0.25), (1.25, 0.25), (2.5, 0.25), (0.5, 0.75), (1.75, 0.75)];
    let bricks = universe.add_all(
        places.map(|(x, y)| Object::dynamic(Shape::cuboid([1.0, 0.5, 0.5])).at([x, y, 10.0])),
    )?;
    universe.add(Object::fixed(ball()).at([1.0, 0.0, -10.0]))?;
    let crane = universe.add(crane())?;
    let arm =
        Urdf::load(in_crate("tests/samples/arm.urdf"))?.base(Base::Fixed).hold(true).bones(false);
    let upright = DQuat::from_rotation_arc(DVec3::Z, DVec3::Y);
    universe
        .add(arm.start("luff", 0.5)?.object()?.friction(0.8).pose(([-5.0, 0.5, 0.0], upright)))?;
    let fan = universe.add(Object::dynamic(rod()).at([0.0, 4.0, 1.0]))?;
    let lamp = universe.add(Object::dynamic(ball()).mass(1.0).at([1.0, 3.0, 0.0]))?;
    let drawer = universe.add(Object::dynamic(Shape::cube(0.5)).at([-10.0, 1.0, 0.0]))?;

    universe.add(barrow())?;

    let rail = universe.add(Connector::frame(World, [-10.0, 1.0, 0.0]))?;
    let servo = Motor::servo(1.0, 3.0, 0.2).target_velocity(0.1).feed_forward(0.05).cap(2.0);
    universe.add_all([
        Constraint::hinge(universe.connector(crane, "spindle")?, fan).motor(servo),
        Constraint::distance(
            universe.part(crane, "hook")?,
            Connector::point(lamp, [0.0, 0.25, 0.0]),
        )
        .limits(0.0, 2.0),
        Constraint::slider(rail, drawer).spring(100.0).rest(0.5),
        Constraint::fixed(bricks[3], bricks[4]),
        Constraint::hinge(bricks[0], bricks[1])
            .axis(DVec3::X)
            .prescribe("angle", Prescription::velocity(0.1).cap(5.0))
            .softness(Softness::new().linear(1e6, 1e3).angular(1e5, 0.0)),
        Constraint::hinge(World, bead).at([9.0, 3.0, 0.0]).axis(DVec3::Z).start(0.25),
    ])?;
    Ok(universe)
}

#[test]
fn a_file_and_the_same_builder_calls_reach_the_same_state() -> s2api::Result<()> {
    let (mut read, mut built) = (scene(VERSION_1)?, version_1_from_builders()?);
    for _ in 0..4 {
        assert_eq!(read.state_hash(), built.state_hash(), "after {} steps", read.steps());
        read.step_n(40)?;
        built.step_n(40)?;
    }
    Ok(())
}

#[test]
fn settings_that_do_not_move_anything_arrive_too() -> s2api::Result<()> {
    let universe = scene(VERSION_1)?;
    assert_eq!(universe.get(universe.object("bouncer")?)?.user_data(), u64::MAX);
    assert_eq!(part(&universe, "crane", "jib").user_data(), 11);
    let rubber = part(&universe, "bouncer", "root").shapes().next().unwrap();
    assert_eq!(rubber.color(), Some([0x10, 0x20, 0x30]));
    let lumps = part(&universe, "lumps", "root");
    let shapes: Vec<_> = lumps.shapes().collect();
    assert_eq!((lumps.user_data(), shapes[1].user_data()), (7, 9));
    assert_eq!((shapes[2].color(), shapes[2].filter()), (Some([1, 2, 3]), Filter::new(5, 255)));
    Ok(())
}

#[test]
fn repeats_turn_about_their_point_and_taper_into_pyramids() -> s2api::Result<()> {
    let universe = scene(
        r#"(version: 1, objects: [
            (name: "ring", shape: Cube(1), at: (7, 0, 0), repeat: (count: 4, turn: (axis: Y, degrees: 90), around: (5, 0, 0))),
            (shape: Cube(1), repeat: [(count: 4, step: (1, 0, 0)), (count: 9, step: (0.5, 1, 0), taper: 1)]),
        ])"#,
    )?;
    assert_eq!(universe.object_count(), 4 + (4 + 3 + 2 + 1));
    let last = part(&universe, "ring[3]", "root").pose();
    assert!(last.position.abs_diff_eq([5.0, 0.0, 2.0].into(), 1e-12));
    assert!((last.rotation * DVec3::X).abs_diff_eq(DVec3::Z, 1e-12));
    Ok(())
}

#[test]
fn gravity_the_ground_and_robots_follow_the_scenes_up() -> s2api::Result<()> {
    for (name, up) in [("Y", DVec3::Y), ("Z", DVec3::Z)] {
        let objects = r#"(name: "ground", motion: Fixed, shape: HalfSpace), (urdf: "arm.urdf")"#;
        let universe = scene(&format!(
            "(version: 1, up: {name}, system: (longest_substep: 0.005), objects: [{objects}])"
        ))?;
        assert_eq!(universe.gravity(), -9.81 * up);
        assert!(part(&universe, "arm", "boom").position().abs_diff_eq(0.35 * up, 1e-12));
        let ground = part(&universe, "ground", "root").shapes().next().unwrap();
        assert_eq!(ground.geometry(), &Geometry::half_space(up).unwrap());
        assert_eq!(universe.get(universe.default_system())?.substeps(), 4);
    }
    Ok(())
}

#[test]
fn the_other_spellings_of_ron_mean_the_same() -> s2api::Result<()> {
    let text = r##"#![enable(implicit_some)]
        /* a /* nested */ comment */ Scene (version: 1.0, objects: [
            (name: r#"a "b""#, shape: Cube(side: 1e0,), at: [+1_000, .5, -2.]),
            (name: "\u{7bb1}\t\\", shape: Cube(0b10)),
        ]) // The end."##;
    assert!(ron::from_str::<ron::Value>(text).is_ok());
    let universe = scene(text)?;
    assert_eq!(part(&universe, "a \"b\"", "root").position(), DVec3::new(1000.0, 0.5, -2.0));
    assert_eq!(part(&universe, "箱\t\\", "root").mass(), 8000.0);
    Ok(())
}

#[test]
fn the_examples_are_ron_load_without_warnings_and_stay_above_ground() -> s2api::Result<()> {
    assert!(ron::from_str::<ron::Value>(VERSION_1).is_ok());
    for name in ["playground", "dominoes", "cart"] {
        let path = in_crate(&format!("../examples/scenes/{name}.ron"));
        assert!(ron::from_str::<ron::Value>(&std::fs::read_to_string(&path).unwrap()).is_ok());
        let scene = Scene::load(path)?;
        assert_eq!(scene.warnings(), []);
        let mut universe = scene.build()?;
        universe.step_n(180)?;
        assert!(
            universe.objects().all(|object| (0.0..7.0).contains(&object.position().y)),
            "{name}"
        );
    }
    Ok(())
}

#[test]
fn objects_and_policies_name_their_systems() -> s2api::Result<()> {
    let text = r#"(
        version: 1,
        systems: {"cell": (models: [Rigid], enabled: false, region: (min: (0, 0, 0), max: (1, 2, 3), margin: 0.5))},
        interactions: [OneWay(between: ["cell", "default"])],
        objects: [(name: "part", shape: Cube(1), system: "cell")],
    )"#;
    let universe = scene(text)?;
    let cell = universe.get(universe.object("part")?)?.system().unwrap();
    assert_eq!(
        (cell.name(), cell.is_enabled(), cell.models().collect()),
        ("cell", false, vec![Model::Rigid])
    );
    assert_eq!(cell.region().map(|(bounds, margin)| (bounds.max.z, margin)), Some((3.0, 0.5)));
    let interaction = universe.interaction(universe.system("default")?, cell.handle())?;
    assert_eq!(interaction, Interaction::OneWay(cell.handle()));
    for (right, wrong, kind) in [
        (r#"system: "cell""#, r#"system: "cel""#, ErrorKind::UnknownName),
        (r#"{"cell""#, r#"{"default""#, ErrorKind::DuplicateName),
        (r#""default"]"#, r#""cell"]"#, ErrorKind::Mismatch),
    ] {
        assert_eq!(scene(&text.replace(right, wrong)).unwrap_err().kind(), kind);
    }
    Ok(())
}
