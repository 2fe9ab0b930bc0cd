//! A recording of all that the workshop's lacks.

use crate::pages::{html, json_of, scene_of};
use s2api::{Aabb, Cloth, prelude::*};
use s2debug::{Canvas, Debuggable, Recorder, Recording, Replay, Value};
use serde_json::json;
use tracing_subscriber::prelude::*;

/// Written by release 0.1, and never to be replaced.
const VERSION_1: &[u8] = include_bytes!("../samples/version-1-sundries.s2rec");

struct Sail;

impl Debuggable for Sail {
    fn value(&self) -> Value {
        let (vector, rotation) = (Value::Vector(DVec3::X), Value::Rotation(DQuat::IDENTITY));
        Value::List(vec![Value::Nothing, Value::Bool(true), Value::Number(0.5), vector, rotation])
    }

    fn draw(&self, canvas: &mut dyn Canvas) {
        canvas.triangle([DVec3::X, DVec3::Y, DVec3::Z], [1, 2, 3, 4]);
    }
}

fn yard() -> s2api::Result<Universe> {
    let mut universe = Universe::new();
    universe
        .add_system(System::new().region(Aabb::new(DVec3::splat(8.0), DVec3::splat(9.0)), 0.5))?;
    universe.add(Object::dynamic(Cloth::grid([1.0; 2], [1; 2]).pin([0])).name("flag"))?;
    let gate = Object::kinematic(Shape::cube(1.0).role(Role::Sensor).color([9, 8, 7]));
    let gate = universe.add(gate.name("gate").at([5.0, 0.0, 0.0]))?;
    let camera = universe.add(Connector::point(gate, DVec3::ZERO))?;
    universe.add_observer(camera)?;
    universe.add(Connector::surface(World, Shape::sphere(2.0)))?;
    universe.add(Object::dynamic(Shape::cube(1.0)).name("spare").enabled(false))?;
    Ok(universe)
}

fn recording() -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let (mut yard, mut wild) = (yard()?, Universe::new());
    let rocket = wild.add(Object::dynamic(Shape::cube(1.0)).name("rocket"))?;
    let mut recorder = Recorder::new(Vec::new(), "Sundries")?;
    let timer = tracing_subscriber::registry().with(recorder.stream().clone());
    tracing::subscriber::with_default(timer, || yard.step())?;
    recorder.stream().write("sail", &Sail);
    recorder.record_as("yard", &yard)?;
    wild.get_mut(rocket)?.apply_force([1e300, 0.0, 0.0])?;
    assert!(wild.step().is_err());
    recorder.record_as("wild", &wild)?;
    Ok(recorder.finish()?)
}

#[test]
fn the_sample_of_version_1_and_a_recording_of_today_hold_the_same_sundries() {
    let today = recording().unwrap();
    std::fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/sundries.s2rec"), &today).unwrap();
    for bytes in [VERSION_1, &today] {
        let (mut recording, mut replay) = (Recording::new(bytes).unwrap(), Replay::new(""));
        let first = recording.next_frame().unwrap().unwrap();
        let sail = first.entries().iter().find(|entry| entry.channel == "sail").unwrap();
        assert_eq!((&sail.value, sail.drawing.triangles().len()), (&Sail.value(), 1));
        replay.add(first).unwrap();
        replay.add(recording.next_frame().unwrap().unwrap()).unwrap();

        let html = html(&replay);
        let (yard, wild) = (scene_of(&html), json_of(&html, "scene-1"));
        let all = |list: &str, field: &str| -> Vec<_> {
            yard[list].as_array().unwrap().iter().map(|it| it[field].clone()).collect()
        };
        assert_eq!(json_of(&html, "contents")["universes"], json!(["yard", "wild"]));
        assert_eq!(wild["marks"][0]["kind"], "fault");
        assert!(all("geometries", "kind").contains(&json!("skin")));
        assert_eq!(all("shapes", "style"), ["solid", "sensor", "surface"]);
        assert_eq!(all("shapes", "colour")[1], json!([9, 8, 7]));
        assert_eq!(all("systems", "region")[1], json!([[8.0, 8.0, 8.0], [9.0, 9.0, 9.0]]));
        assert_eq!(all("objects", "states")[1][0]["motion"], "Kinematic");
        assert_eq!(all("objects", "states")[2][0]["enabled"], false);
        assert!(yard["followed"].is_number());
        // Another test's thread may have found the engine's spans unheard, which turns them off.
        assert!(bytes != VERSION_1 || yard["blocks"][0][1].as_f64() > Some(0.0));
    }
}
