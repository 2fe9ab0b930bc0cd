use s2api::{Aabb, prelude::*};
use s2debug::{Canvas, Color, ColorBy, DebugRenderer, Drawing, Overlay, Svg};
use std::f64::consts::PI;

fn only(overlay: Overlay) -> DebugRenderer {
    DebugRenderer::new().show(Overlay::Shapes, false).show(overlay, true)
}

fn drawn(renderer: DebugRenderer, universe: &Universe) -> Drawing {
    let mut drawing = Drawing::new();
    renderer.draw(universe, &mut drawing);
    drawing
}

fn has_line(drawing: &Drawing, from: DVec3, to: DVec3) -> bool {
    drawing.lines().any(|([a, b], _)| a.distance(from) < 2e-3 && b.distance(to) < 2e-3)
}

#[test]
fn the_triangles_of_a_solid_face_outward_and_hold_its_volume() {
    let tetrahedron = Geometry::hull([DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z]).unwrap();
    let pair = [1.0, -1.0].map(|x| (Pose::from_position(DVec3::X * x), tetrahedron.clone()));
    // What is round is drawn with 16 sides, and lacks some per cent.
    for (geometry, volume, lack) in [
        (Geometry::cuboid(DVec3::new(1.0, 2.0, 3.0)), 6.0, 0.0),
        (Geometry::compound(pair), 1.0 / 3.0, 0.0),
        (Geometry::cylinder(0.5, 2.0), PI / 2.0, 0.03),
        (Geometry::sphere(0.5), PI / 6.0, 0.07),
        (Geometry::capsule(0.5, 2.0), PI / 2.0 + PI / 6.0, 0.04),
    ] {
        let mut drawing = Drawing::new();
        let pose = Pose::new(DVec3::new(3.0, 4.0, 5.0), DQuat::from_rotation_x(1.0));
        drawing.geometry(&geometry.unwrap(), pose, [0; 4]);
        let found: f64 = drawing.triangles().map(|([a, b, c], _)| a.dot(b.cross(c)) / 6.0).sum();
        assert!((-1e-9..lack + 1e-9).contains(&(1.0 - found / volume)), "{found} for {volume}");
    }
}

#[test]
fn overlays_are_where_mechanics_puts_them() -> s2api::Result<()> {
    let mut universe = Universe::new();
    let region = Aabb { min: DVec3::new(20.0, 0.0, 0.0), max: DVec3::new(21.0, 2.0, 3.0) };
    universe.add_system(System::new().region(region, 0.1))?;
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
    universe.add(Object::dynamic(Shape::cube(1.0)).mass(10.0).at([0.0, 0.5, 0.0]))?;
    universe.step_n(20)?;
    let ball = Object::dynamic(Shape::sphere(0.5).at([1.0, 0.0, 0.0])).at([5.0, 5.0, 0.0]);
    let ball = universe.add(ball.velocity([0.0, 0.0, 4.0]))?;
    universe.add(Connector::point(ball, DVec3::Y))?;
    universe.add(Constraint::slider(World, ball).axis(DVec3::Z).limits(-1.0, 2.0))?;
    let (origin, centre) = (DVec3::new(5.0, 5.0, 0.0), DVec3::new(6.0, 5.0, 0.0));
    let corner = DVec3::new(0.5, 0.0, 0.5);
    for (renderer, from, along) in [
        (only(Overlay::Forces).force_scale(0.01), DVec3::ZERO, 0.981 * DVec3::Y),
        (only(Overlay::Forces), DVec3::ZERO, DVec3::Y),
        (only(Overlay::Contacts), corner, 0.1 * DVec3::Y),
        (only(Overlay::Bounds), centre - 0.5, DVec3::X),
        (only(Overlay::Velocities), centre, DVec3::Z),
        (only(Overlay::CentersOfMass).glyph_size(2.0), centre - DVec3::X, 2.0 * DVec3::X),
        (only(Overlay::Connectors), origin + DVec3::Y, 0.2 * DVec3::X),
        (only(Overlay::Joints), origin, 0.2 * DVec3::Z),
        (only(Overlay::Limits), origin - DVec3::Z, 3.0 * DVec3::Z),
        (only(Overlay::Regions), region.min, 3.0 * DVec3::Z),
    ] {
        let drawing = drawn(renderer, &universe);
        assert!(has_line(&drawing, from, from + along), "{renderer:?}: {drawing:?}");
        assert_eq!(drawing.triangles().len(), 0);
    }

    universe.get_mut(ball)?.set_enabled(false)?;
    let all = Overlay::ALL.iter().fold(DebugRenderer::new(), |it, &overlay| it.show(overlay, true));
    assert!(drawn(all, &universe).lines().all(|([from, _], _)| from.distance(centre) > 4.0));
    Ok(())
}

#[test]
fn the_needle_of_a_hinge_turns_with_its_child_between_its_limits() -> s2api::Result<()> {
    let mut universe = Universe::new();
    let hinge = Joint::hinge("post", DVec3::ZERO, DVec3::X).name("hinge").limits(-0.5, 1.0);
    let gate = universe.add(Object::new("post", Shape::cube(1.0)).part(
        "gate",
        Shape::cube(1.0),
        hinge,
    ))?;
    universe.get_mut(gate)?.set_coordinate("hinge", 0.7)?;
    let drawing = drawn(only(Overlay::Limits).glyph_size(2.0), &universe);
    for angle in [-0.5, 0.7, 1.0] {
        assert!(has_line(&drawing, DVec3::ZERO, DQuat::from_rotation_x(angle) * DVec3::Y * 3.0));
    }
    Ok(())
}

/// Takes shapes whole, as a game with its own meshes would.
struct Colors(Vec<Color>);

impl Canvas for Colors {
    fn line(&mut self, _: DVec3, _: DVec3, _: Color) {}

    fn geometry(&mut self, _: &Geometry, _: Pose, color: Color) {
        self.0.push(color);
    }
}

#[test]
fn colours_tell_systems_models_islands_and_sleep_apart() -> s2api::Result<()> {
    let mut universe = Universe::new();
    let other = universe.add_system(System::new())?;
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
    // A stack of two, two that stand alone, and one that may sleep.
    let places = [[0.0, 0.5], [0.0, 1.5], [3.0, 0.5], [6.0, 0.5], [9.0, 0.5]];
    let cube =
        |[x, y]: [f64; 2]| Object::dynamic(Shape::cube(1.0)).at([x, y, 0.0]).can_sleep(x > 8.0);
    let cubes = universe.add_all(places.map(cube))?;
    universe.transfer(cubes[2], other)?;
    universe.switch(cubes[3], Model::Particle)?;
    universe.step_n(120)?;
    for (color_by, groups) in [
        (ColorBy::Object, [0, 1, 2, 3, 4]),
        (ColorBy::System, [0, 0, 2, 0, 0]),
        (ColorBy::Model, [0, 0, 0, 3, 0]),
        (ColorBy::Island, [0, 0, 2, 3, 4]),
        (ColorBy::Sleep, [0, 0, 0, 0, 4]),
    ] {
        let mut colors = Colors(Vec::new());
        DebugRenderer::new().color_by(color_by).draw(&universe, &mut colors);
        let first_alike = |color| colors.0[1..].iter().position(|it| it == color).unwrap();
        assert_eq!(
            colors.0[1..].iter().map(first_alike).collect::<Vec<_>>(),
            groups,
            "{color_by:?}"
        );
    }
    Ok(())
}

#[test]
fn an_svg_fits_what_is_drawn_and_paints_the_nearest_last() {
    let mut svg = Svg::new(DVec3::Z, DVec3::Y);
    let (far_off, cube) = (DVec3::splat(1e7), Geometry::cuboid(DVec3::new(2.0, 1.0, 1.0)).unwrap());
    for (z, color) in [(5.0, [200, 0, 0, 255]), (0.0, [0, 0, 200, 255])] {
        svg.geometry(&cube, Pose::from_position(far_off + z * DVec3::Z), color);
    }
    svg.line(far_off, DVec3::NAN, [0; 4]);
    svg.line(far_off, far_off + DVec3::new(1.0, 0.5, 0.0), [0; 4]);
    let mut text = Vec::new();
    svg.write(&mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert!(text.contains(r#"viewBox="0 0 1000 520""#) && !text.contains("NaN"), "{text}");
    assert!(text.contains(r#"<polyline points="500.0,260.0 980.0,20.0""#), "{text}");
    let polygons = text.lines().filter(|line| line.starts_with("<polygon"));
    let are_blue: Vec<_> = polygons.map(|line| line.contains("fill=\"#0000")).collect();
    assert_eq!(are_blue, [true, true, false, false]);
}
