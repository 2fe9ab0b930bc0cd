//! Records every kind of shape, with things that come and go, as a page and a CSV.
//!
//! `cargo run -p s2debug --example every_shape -- FOLDER` writes `near.html`, and `far.html` and
//! `far.csv` for the same scene 10,000 km from the origin. `both.html` has it as two Universes, of
//! which one is on the Moon. `cloth.html` has a curtain, and `cloth.json` where its vertices were.
//! The page's tests read them all.

use s2api::prelude::*;
use s2debug::{CsvWriter, OutputFile, Replay};
use std::error::Error;
use std::path::{Path, PathBuf};

/// Must reach the page as text.
const AWKWARD_NAME: &str = "</script><b>x";

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder to write to")?);
    record(DVec3::ZERO, &folder.join("near"))?;
    record(DVec3::new(1e7, 0.0, -1e7), &folder.join("far"))?;

    record_cloth(&folder)?;

    let mut replay = Replay::new("Two Universes");
    for (name, gravity) in [(AWKWARD_NAME, -9.81), ("Moon", -1.62)] {
        let mut universe = build(DVec3::ZERO)?;
        universe.set_gravity([0.0, gravity, 0.0])?;
        for _ in 0..=30 {
            replay.stream().write(AWKWARD_NAME, AWKWARD_NAME);
            replay.record_as(name, &universe)?;
            universe.step()?;
        }
    }
    Ok(replay.save(folder.join("both.html"))?)
}

fn record_cloth(folder: &Path) -> Result<(), Box<dyn Error>> {
    let mut universe = Universe::new();
    let cloth = s2api::Cloth::grid([1.0, 1.0], [8, 8]).pin_where(|vertex| vertex.z == -0.5);
    let cloth = Object::dynamic(Shape::from(cloth).color([255, 0, 255])).name("curtain");
    let (mut replay, mut frames) = (Replay::new("A curtain"), Vec::new());
    // It comes late, so that its frames are not the page's.
    replay.record(&universe)?;
    let cloth = universe.add(cloth.at([1e5, 2.0, 0.0]))?;
    for _ in 0..100 {
        replay.record(&universe)?;
        frames.push(universe.get(cloth)?.vertices().map(|it| it.to_array()).collect::<Vec<_>>());
        universe.step()?;
    }
    std::fs::write(folder.join("cloth.json"), serde_json::to_string(&frames)?)?;
    Ok(replay.save(folder.join("cloth.html"))?)
}

fn build(origin: DVec3) -> Result<Universe, Box<dyn Error>> {
    let mut universe = Universe::new();
    for (object, position) in scenery().into_iter().chain(toys()?) {
        universe.add(object.at(origin + DVec3::from(position)))?;
    }
    let loop_points = [[-1.0, 0.5, 0.0], [0.0, 1.5, 1.0], [1.0, 0.5, 0.0], [0.0, 1.0, -1.0]];
    let rail = Curve::closed_spline(loop_points.map(|point| origin + DVec3::from(point)))?;
    universe.add(Connector::curve(World, &rail))?;
    universe.add(Connector::surface(
        World,
        Shape::sphere(0.6).at(origin + DVec3::new(2.0, 2.0, -2.0)),
    ))?;
    Ok(universe)
}

fn record(origin: DVec3, stem: &Path) -> Result<(), Box<dyn Error>> {
    let mut universe = build(origin)?;
    let mut replay = Replay::new(AWKWARD_NAME);
    let mut csv = CsvWriter::new(OutputFile::create(stem.with_extension("csv"))?)?;
    for step in 0..=180 {
        if step == 60 {
            let ball = Shape::sphere(0.5).color([255, 0, 255]);
            universe.add(Object::dynamic(ball).name("visitor").at(origin + 2.0 * DVec3::Y))?;
        } else if step == 120 {
            universe.remove(universe.object("visitor")?)?;
        } else if step == 10 || step == 150 {
            let model = if step == 10 { Model::Rigid } else { Model::Maximal };
            universe.switch(universe.object("flail")?, model)?;
        }
        replay.record(&universe)?;
        csv.record(&universe)?;
        universe.step()?;
    }
    replay.save(stem.with_extension("html"))?;
    Ok(csv.into_inner().commit()?)
}

fn scenery() -> Vec<(Object, [f64; 3])> {
    let heights = (0..81).map(|index| 0.1 * f64::from((index % 9 + index / 9) % 3));
    let corners = [[-1.0, 1.0, -1.0], [1.0, 0.0, -1.0], [1.0, 0.0, 1.0], [-1.0, 1.0, 1.0]];
    let zone = Shape::cuboid([1.5, 1.0, 1.5]).role(Role::Sensor);
    let named = |shape: Shape, name| Object::fixed(shape).name(name);
    vec![
        (named(Shape::half_space(DVec3::Y), "ground"), [0.0; 3]),
        (named(Shape::height_field(heights, 9, 9, [3.0, 3.0]), "hills"), [3.0, 0.01, -1.0]),
        (named(Shape::mesh(corners, [[0, 2, 1], [0, 3, 2]]), "ramp"), [-3.0, 0.0, -1.0]),
        (named(zone, "zone"), [-2.0, 0.51, 2.0]),
    ]
}

fn toys() -> Result<Vec<(Object, [f64; 3])>, s2api::GeometryError> {
    let tetrahedron = [[0.4, 0.4, 0.4], [0.4, -0.4, -0.4], [-0.4, 0.4, -0.4], [-0.4, -0.4, 0.4]];
    let hammer = Shape::compound([
        ([0.0, 0.0, 0.0], Geometry::cylinder(0.06, 1.0)?),
        ([0.0, 0.5, 0.0], Geometry::cuboid(DVec3::new(0.5, 0.2, 0.2))?),
    ]);
    let weight = MassProperties { mass: 5.0, center: DVec3::X, inertia: DMat3::IDENTITY };
    let pendulum = Object::new("pivot", Shape::cube(0.2)).fixed_base(true).part(
        "shapeless",
        Part::empty().mass_properties(weight),
        Joint::hinge("pivot", DVec3::ZERO, DVec3::Z),
    );
    let pin = Joint::hinge("handle", DVec3::X, DVec3::Z).limits(-1.0, 1.0);
    let flail =
        Object::new("handle", Shape::cuboid([2.0, 0.2, 0.2])).part("head", Shape::cube(0.5), pin);
    let named = |shape: Shape, name| Object::dynamic(shape).name(name).angular_velocity([3.0; 3]);
    Ok(vec![
        (named(Shape::cube(0.6), AWKWARD_NAME), [-2.0, 2.0, 2.0]),
        (named(Shape::sphere(0.3), "ball"), [3.0, 2.0, -1.0]),
        (named(Shape::capsule(DVec3::X, 0.2, 0.6), "capsule"), [0.0, 1.0, 2.0]),
        (named(Shape::cylinder(DVec3::Z, 0.3, 0.6), "cylinder"), [-3.3, 2.0, -1.0]),
        (named(Shape::hull(tetrahedron), "hull"), [2.0, 1.5, 2.0]),
        (named(hammer, "hammer"), [3.5, 1.5, 1.5]),
        (pendulum.name("pendulum"), [0.0, 2.5, -2.0]),
        (flail.name("flail").angular_velocity([3.0; 3]), [1.0, 2.5, -4.0]),
    ])
}
