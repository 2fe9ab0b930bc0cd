//! Ropes and deformable parts: in files, and what is refused of them.

use super::{assert_refused, scene};
use s2api::prelude::*;

#[test]
fn a_scene_has_what_the_builders_give() -> s2api::Result<()> {
    let mut read = scene(
        r#"(version: 1, objects: [
            (name: "line", mass: 2, friction: 0.9, at: (0, 1, 0), rope: (
                between: [(0, 0, 0), (2, 0, 0)], length: 3, sag: Z, radius: 0.02, segments: 12,
                stretch: (4000, 10), bending: (0.5, 0.1), twist: (0.2, 0.3), connectors: {"peg": 1.1})),
            (density: 500, rope: (along: Spline([(5, 0, 0), (6, 1, 0), (7, 0, 1)]))),
            (name: "ball", shape: Sphere(0.1), at: (1, 1, 2), deformable: (linear: (900, 5), share: 0.3)),
        ], constraints: [
            Ball(between: [World, (object: "line", connector: "start")]),
            Ball(between: [(object: "line", connector: "peg"), "ball"]),
        ])"#,
    )?;
    let mut built = Universe::new();
    let line = Rope::between(DVec3::ZERO, [2.0, 0.0, 0.0]).length(3.0).sag(DVec3::Z).radius(0.02);
    let line = line.segments(12).stretch(4000.0, 10.0).bending(0.5, 0.1).twist(0.2, 0.3);
    let line =
        built.add(Object::rope(line.connector("peg", 1.1).mass(2.0)).friction(0.9).at(DVec3::Y))?;
    let curve = Curve::spline([[5.0, 0.0, 0.0], [6.0, 1.0, 0.0], [7.0, 0.0, 1.0]])?;
    built.add(Object::rope(Rope::along(&curve)).density(500.0))?;
    let ball = Part::new(Shape::sphere(0.1)).deformable(Softness::new().linear(900.0, 5.0), 0.3);
    let ball = built.add(Object::dynamic(ball).at([1.0, 1.0, 2.0]))?;
    built.add(Constraint::ball(World, built.connector(line, "start")?))?;
    built.add(Constraint::ball(built.connector(line, "peg")?, ball))?;
    [&mut read, &mut built].into_iter().try_for_each(|it| it.step_n(10))?;
    assert_eq!(read.state_hash(), built.state_hash());
    assert!(read.objects().all(|it| it.model() == Model::Deformable));
    Ok(())
}

#[test]
fn a_bad_rope_in_a_file_is_refused_with_its_line() {
    let with = |fields: &str| scene(&format!("(version: 1, objects: [\n({fields})])"));
    let rope = |fields: &str| with(&format!("rope: (between: [(0, 0, 0), (1, 0, 0)], {fields})"));
    assert_refused(rope("segments: 5000"), ErrorKind::TooLarge, 2, "4096");
    assert_refused(rope("length: 0.5"), ErrorKind::BadNumber, 2, "the length is 0.5");
    assert_refused(rope(r#"connectors: {"end": 1}"#), ErrorKind::DuplicateName, 2, "end");
    assert_refused(
        with("shape: Cube(1), rope: ()"),
        ErrorKind::Mismatch,
        2,
        "`shape` can't go with `rope`",
    );
    assert_refused(
        with("shape: Cube(1), deformable: (share: 0.5)"),
        ErrorKind::Mismatch,
        2,
        "rigid",
    );
}

#[test]
fn bad_ropes_and_skins_are_refused_by_name() -> s2api::Result<()> {
    use ErrorKind::*;
    let rope = || Rope::between(DVec3::ZERO, DVec3::X);
    let bent = Rope::along(&Curve::polyline([DVec3::ZERO, DVec3::X, DVec3::Y])?);
    let soft =
        |share| Part::new(Shape::cube(1.0)).deformable(Softness::new().linear(1.0, 1.0), share);
    let ropes = [
        (Rope::between(DVec3::ZERO, DVec3::ZERO), BadNumber, "the length is 0"),
        (Rope::between(DVec3::ZERO, DVec3::NAN), BadNumber, "the end"),
        (rope().length(f64::INFINITY), BadNumber, "the length"),
        (rope().radius(0.0), BadNumber, "the radius"),
        (rope().mass(0.0), BadNumber, "the mass"),
        (rope().segments(0), BadNumber, "the number of segments"),
        (rope().segments(usize::MAX), TooLarge, "segments"),
        (rope().segments(60), BadGeometry, "no more than the rope is thick"),
        (rope().segments(1).length(2.0), Mismatch, "can't sag"),
        (rope().length(2.0).sag(DVec3::ZERO), BadNumber, "the direction of sag"),
        (rope().stretch(0.0, 1.0), BadNumber, "the stiffness in stretch"),
        (rope().bending(f64::INFINITY, 0.0), BadNumber, "the stiffness in bending"),
        (rope().twist(1.0, -1.0), BadNumber, "the damping in twist"),
        (rope().connector("far", 1.1), BadNumber, "Connector `far`"),
        (rope().connector("end", 0.5), DuplicateName, "`end`"),
        (bent.length(9.0), Mismatch, "its curve lays it"),
    ];
    let clash =
        Object::dynamic(soft(0.5)).part("root.skin", soft(0.5), Joint::ball("root", DVec3::X));
    let skins = [
        (Object::dynamic(soft(1.0)), BadNumber, "part `root`"),
        (clash, DuplicateName, "`root.skin`"),
    ];
    let mut universe = Universe::new();
    for (object, kind, words) in
        ropes.map(|it| (Object::rope(it.0), it.1, it.2)).into_iter().chain(skins)
    {
        let error = universe.add(object.name("it")).unwrap_err();
        let text = error.to_string();
        assert!(
            error.kind() == kind && text.contains(words) && text.contains("`it`"),
            "{words}: {error:?}"
        );
    }
    assert_eq!(universe.object_count(), 0);

    let [line, stub, clamped, cube] = [
        Object::rope(rope()),
        Object::rope(rope().segments(1)),
        Object::rope(rope()).fixed_base(true),
        Object::dynamic(Shape::cube(1.0)),
    ]
    .map(|it| universe.add(it).unwrap());
    let hash = universe.state_hash();
    assert_eq!(universe.rope(cube).unwrap_err().kind(), Mismatch);
    assert_eq!(universe.rope(line)?.tension(-0.1).unwrap_err().kind(), BadNumber);
    assert_eq!(universe.rope_mut(line)?.cut(f64::NAN).unwrap_err().kind(), BadNumber);
    assert_eq!(universe.rope_mut(stub)?.cut(0.5).unwrap_err().kind(), Mismatch);
    for (rope, [length, speed, acceleration], kind) in [
        (line, [1e4, 1.0, 1.0], BadNumber),
        (line, [1.0, -1.0, 1.0], BadNumber),
        (line, [1.0, 1.0, 0.0], BadNumber),
        (stub, [2.0, 1.0, 1.0], Mismatch),
        (clamped, [2.0, 1.0, 1.0], Mismatch),
    ] {
        assert_eq!(
            universe.rope_mut(rope)?.reel_to(length, speed, acceleration).unwrap_err().kind(),
            kind
        );
    }
    assert_eq!(universe.state_hash(), hash);
    Ok(())
}

#[test]
fn a_rope_between_any_two_points_ends_at_both() -> s2api::Result<()> {
    let ends = [
        [0.0; 3],
        [0.0, -2.0, 0.0],
        [0.0, 2.9, 0.0],
        [0.3, 1.0, 0.1],
        [2.0, -2.0, 0.5],
        [2.999_99, 0.0, 0.0],
    ];
    for (end, segments) in
        ends.into_iter().flat_map(|end| [2, 3, 31].map(|it| (DVec3::from(end), it)))
    {
        let mut universe = Universe::new();
        let rope = Rope::between(DVec3::ZERO, end).length(3.0).segments(segments);
        let rope = universe.add(Object::rope(rope))?;
        let rope = universe.rope(rope)?;
        assert!(rope.points().last().unwrap().distance(end) < 1e-7, "{segments} to {end}");
        assert!((rope.length() - 3.0).abs() < 1e-9 && (rope.stretched_length() - 3.0).abs() < 1e-9);
    }
    Ok(())
}
