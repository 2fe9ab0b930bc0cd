//! Curves, surfaces, transmissions and ties in scene files.

use super::{assert_refused, scene};
use s2api::prelude::*;

const SAMPLE: &str = include_str!("../../samples/relations.ron");

fn from_builders() -> s2api::Result<Universe> {
    let (mut universe, block) = (Universe::new(), Part::new(Shape::cube(0.5)));
    let track = Curve::closed_spline([[0.0, 0.0, 5.0], [2.0, 1.0, 7.0], [-2.0, 0.0, 7.0]])?;
    let crank = Joint::hinge("root", DVec3::X, DVec3::Z).motor(Motor::velocity(2.0, f64::INFINITY));
    let mill = Object::dynamic(&block)
        .fixed_base(true)
        .part("crank", &block, crank)
        .part("cog", &block, Joint::hinge("root", DVec3::X * 2.0, DVec3::Z))
        .part("nut", &block, Joint::screw("root", DVec3::X * 3.0, DVec3::Y, 0.2))
        .part("cab", &block, Joint::six_axis("root", DVec3::X * 4.0).spring(9000.0))
        .tie_with("nut", "cog", 2.0, 0.1)
        .connector("loop", Connector::curve("root", &track));
    let mill = universe.add(mill)?;
    let ball = |index| Object::dynamic(Shape::sphere(0.2)).at(DVec3::Z * 5.0 * f64::from(index));
    let b = universe.add_all((1..10).map(ball))?;
    let slope = Geometry::height_field(vec![0.0, 1.0, 0.0, 1.0], 2, 2, [9.0, 9.0]).unwrap();
    let slope = universe.add(Connector::surface(World, Shape::new(slope).at([0.0, -0.5, 15.0])))?;
    let wire = Curve::polyline([[0.0, 0.0, 10.0], [1.0, -1.0, 10.0], [9.0, -2.0, 10.0]])?;
    let bowl = Connector::surface(World, Shape::sphere(2.2).at([1.2, 1.6, 20.0]));
    let floor = Connector::plane(World, [0.0, -0.2, 25.0], [0.1, 1.0, 0.0]);
    let [left, right] = [30.0, 35.0].map(|z| Connector::point(World, [0.0, 5.0, z]));
    let joints = universe.add_all([
        Constraint::rail(universe.connector(mill, "loop")?, b[0]).friction(1.0),
        Constraint::point_on_curve(Connector::curve(World, &wire), b[1]),
        Constraint::point_on_surface(slope, b[2]),
        Constraint::rolling_ball(bowl, b[3], 0.2),
        Constraint::rolling_wheel(floor, b[4], 0.2).axis(DVec3::Z),
        Constraint::pulley(b[5], left, right, b[6], 2.0),
        Constraint::screw(World, b[7], -0.5).axis(DVec3::Y),
        Constraint::six_axis(World, b[8])
            .coordinate("offset_y", Coordinate::new().limits(0.0, 0.0)),
    ])?;
    universe.add_all([
        Constraint::gear(universe.joint(mill, "crank")?, universe.joint(mill, "cog")?, -0.5),
        Constraint::rack_and_pinion(joints[6], joints[0], 0.3),
        Constraint::coupling([((joints[1], "place"), 1.0), ((joints[7], "offset_x"), -2.0)], 0.01),
    ])?;
    Ok(universe)
}

#[test]
fn the_sample_of_relations_runs_as_the_same_scene_from_builders_does() -> s2api::Result<()> {
    let (mut read, mut built) = (scene(SAMPLE)?, from_builders()?);
    read.step_n(60)?;
    built.step_n(60)?;
    assert_eq!(read.state_hash(), built.state_hash());
    use JointKind::*;
    let kinds = [
        Rail,
        PointOnCurve,
        PointOnSurface,
        Rolling,
        Rolling,
        Pulley,
        Screw,
        SixAxis,
        Gear,
        RackAndPinion,
        Coupling,
    ];
    assert_eq!(read.constraints().map(|it| it.kind()).collect::<Vec<_>>(), kinds);
    Ok(())
}

#[test]
fn a_fault_in_a_relation_has_its_line() {
    use ErrorKind::{BadGeometry, Mismatch, Syntax, UnknownName};
    for (old, new, kind, words) in [
        ("(1, -1, 10)", "(0, 0, 10)", BadGeometry, "point 0"),
        ("Sphere(2.2)", "Cube(2.2)", BadGeometry, "can't be a surface"),
        (", lead: -0.5", "", Syntax, "`lead` is missing"),
        ("[1, -2]", "[1]", Syntax, "one factor for each"),
        ("(constraint: \"jack\")", "(constraint: \"jock\")", UnknownName, "jock"),
        ("(constraint: \"ride\")", "(constraint: \"mount\")", Mismatch, "6 coordinates"),
        ("leader: \"cog\"", "leader: \"cag\"", UnknownName, "cag"),
    ] {
        let line = 1 + SAMPLE.lines().position(|line| line.contains(old)).expect("it is there");
        assert_refused(scene(&SAMPLE.replace(old, new)), kind, line, words);
    }
}
