//! Mechanisms against answers that were computed independently, to 1%.

use serde_json::Value;

use super::fixture::*;

pub fn case(name: &str) -> Value {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/reference/mechanisms.json");
    let text = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"));
    serde_json::from_str::<Value>(&text).expect("the file is JSON")[name].take()
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().expect("a number")
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().filter(|items| !items.is_empty()).expect("a list with items")
}

pub fn vector(value: &Value) -> DVec3 {
    DVec3::from(std::array::from_fn(|index| number(&value[index])))
}

fn sphere_of(setup: &Value) -> Object {
    ball(number(&setup["radius"])).mass(number(&setup["mass"]))
}

fn box_of(setup: &Value) -> Object {
    Object::dynamic(Shape::cuboid(vector(&setup["box_size"]))).mass(number(&setup["mass"]))
}

fn material_of(run: &Value) -> Material {
    Material::new().friction(number(&run["friction"]))
}

#[test]
#[ignore = "reads ../shared"]
fn a_free_box_flips_about_its_middle_axis() -> Result<()> {
    let case = case("free_body");
    let spin = vector(&case["setup"]["initial_angular_velocity"]);
    let mut universe = weightless()?;
    let body = universe.add(box_of(&case["setup"]).angular_velocity(spin))?;
    let path = universe.record(10.0, |universe| {
        universe.get(body).map(|body| (body.rotation(), body.angular_velocity()))
    })?;
    let (mut spin_errors, mut turn_errors) = (Vec::new(), Vec::new());
    for (index, time) in list(&case["t"]).iter().enumerate().skip(1) {
        let (rotation, now) = path[(number(time) / STEP).round() as usize - 1];
        let expected = vector(&case["angular_velocity_body"][index]);
        spin_errors.push((rotation.inverse() * now).distance(expected) / expected.length());
        let parts = std::array::from_fn(|part| number(&case["orientation"][index][part]));
        let expected = DQuat::from_array(parts);
        turn_errors.push((rotation - expected).length().min((rotation + expected).length()));
    }
    let (body, mut expect) = (universe.get(body)?, Expect::default());
    expect.at_most("the relative error in spin", worst(spin_errors), 0.01);
    expect.at_most("the error in the quaternion", worst(turn_errors), 0.01);
    expect.percent("the energy", body.kinetic_energy(), number(&case["energy"]), 1.0);
    let momentum = vector(&case["angular_momentum"]);
    expect.vector_percent("the angular momentum", body.angular_momentum(), momentum, 1.0);
    let middle: Vec<_> =
        path.iter().map(|(rotation, spin)| (rotation.inverse() * *spin).y).collect();
    let (flips, expected) = (crossings(&middle), list(&case["flip_times"]));
    expect.that("it flips as often", flips.len() == expected.len());
    for (flip, expected) in flips.into_iter().zip(expected) {
        expect.percent("the time of a flip", flip, number(expected), 1.0);
    }
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn a_sphere_rolls_or_slips_down_an_incline() -> Result<()> {
    let case = case("sphere_on_incline");
    let (setup, mut expect) = (&case["setup"], Expect::default());
    let slope = Slope::new(number(&setup["slope"]));
    for run in list(&case["runs"]) {
        expect.case(format!("friction {}", run["friction"]));
        let radius = number(&setup["radius"]);
        let (mut universe, body) = slope.carry(sphere_of(setup), radius, material_of(run))?;
        let travel = universe.travel(body, 2.0)?;
        let downhill = |key: &str| slope.downhill() * number(&run[key]);
        let body = universe.get(body)?;
        expect.vector_percent("the travel", travel, downhill("distance_at_2s"), 1.0);
        expect.vector_percent(
            "the acceleration",
            body.velocity() / 2.0,
            downhill("acceleration"),
            1.0,
        );
        let spin = DVec3::NEG_Z * 2.0 * number(&run["angular_acceleration"]);
        expect.vector_percent("the spin", body.angular_velocity(), spin, 1.0);
    }
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn a_sliding_sphere_starts_to_roll() -> Result<()> {
    let case = case("slide_to_roll");
    let setup = &case["setup"];
    let (radius, speed) = (number(&setup["radius"]), number(&setup["initial_speed"]));
    let thrown = sphere_of(setup).velocity(DVec3::X * speed);
    let (mut universe, body) = Slope::new(0.0).carry(thrown, radius, material_of(setup))?;
    let early = universe.travel(body, 0.4)?;
    // The slip falls at a steady rate, so its end can be placed more finely than a step.
    let slip = universe.get(body).map(|it| it.velocity().x + it.angular_velocity().z * radius)?;
    let travel = early + universe.travel(body, 0.6)?;
    let (body, mut expect) = (universe.get(body)?, Expect::default());
    for (key, value) in [
        ("sliding_time", 0.4 * speed / (speed - slip)),
        ("rolling_speed", body.velocity().x),
        ("rolling_spin", -body.angular_velocity().z),
        ("distance_at_1s", travel.x),
    ] {
        expect.percent(key, value, number(&case[key]), 1.0);
    }
    Ok(())
}

/// The box of `box_friction`, on a slope.
fn box_on(slope: &Slope, case: &Value, velocity: DVec3) -> Result<(Universe, ObjectHandle)> {
    let setup = &case["setup"];
    let height = vector(&setup["box_size"]).y / 2.0;
    slope.carry(box_of(setup).velocity(velocity), height, material_of(setup))
}

/// How far a box that friction holds may move, in metres.
const CREEP: f64 = 0.001;

#[test]
#[ignore = "reads ../shared"]
fn a_box_stops_in_the_same_distance_on_every_heading() -> Result<()> {
    let case = case("box_friction");
    let speed = number(&case["setup"]["initial_speed"]);
    let mut expect = Expect::default();
    for stop in list(&case["stops"]) {
        expect.case(format!("{}°", stop["heading_degrees"]));
        let (sine, cosine) = number(&stop["heading_degrees"]).to_radians().sin_cos();
        let (mut universe, body) =
            box_on(&Slope::new(0.0), &case, dvec3(cosine, 0.0, sine) * speed)?;
        let early = universe.travel(body, 0.5)?;
        let time = 0.5 * speed / (speed - universe.get(body)?.velocity().length());
        expect.percent("the time to stop", time, number(&case["stopping_time"]), 1.0);
        let travel = early + universe.travel(body, 0.5)?;
        expect.vector_percent("the travel", travel, vector(&stop["displacement"]), 1.0);
    }
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn a_box_holds_or_slides_on_a_slope() -> Result<()> {
    let case = case("box_friction");
    let mut expect = Expect::default();
    for run in list(&case["slopes"]) {
        expect.case(format!("{}°", run["slope_degrees"]));
        let slope = Slope::new(number(&run["slope_degrees"]).to_radians());
        let (mut universe, body) = box_on(&slope, &case, DVec3::ZERO)?;
        let travel = universe.travel(body, 1.0)?.dot(slope.downhill());
        let speed = universe.get(body)?.velocity().dot(slope.downhill());
        if number(&run["acceleration"]) == 0.0 {
            expect.at_most("the creep", travel.abs(), CREEP);
            expect.at_most("the speed", speed.abs(), REST);
        } else {
            expect.percent("the travel", travel, number(&run["distance_at_1s"]), 1.0);
            expect.percent("the speed after 1 s", speed, number(&run["acceleration"]), 1.0);
        }
    }
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn a_box_starts_to_slide_at_the_threshold_force() -> Result<()> {
    let case = case("box_friction");
    let mut expect = Expect::default();
    for (share, slides) in [(0.99, false), (1.01, true)] {
        let (mut universe, body) = box_on(&Slope::new(0.0), &case, DVec3::ZERO)?;
        universe.run(0.5)?;
        let push = dvec3(0.8, 0.0, 0.6) * share * number(&case["threshold_force"]);
        let start = universe.get(body)?.position();
        universe.drive(1.0, |universe| universe.get_mut(body)?.apply_force(push))?;
        let travel = universe.get(body)?.position().distance(start);
        expect.case(format!("{share} of the threshold moves it {travel:.6} m"));
        expect.that("it slides only over the threshold", (travel > CREEP) == slides);
    }
    Ok(())
}
