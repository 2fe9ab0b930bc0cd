//! Particles that must stay on surfaces. Two slide freely: in a fixed bowl, and in one that slides
//! itself. Two are steered over hills: on a quay, and on a raft that rocks.

use crate::Watch;
use s2api::prelude::*;

const BOWL_RADIUS: f64 = 0.5;
const RIDER_MASS: f64 = 60.0;
const RIDER_SPEED: f64 = 0.5;
/// Of the circle that a rider is steered round.
const ROUND: f64 = 0.6;
const DECK: [f64; 3] = [2.0, 0.3, 2.0];
const RAFT_MASS: f64 = 450.0;
const STEPS: usize = 900;

pub fn play(watch: Watch) -> s2api::Result<()> {
    let mut universe = Universe::new();
    universe
        .add(Object::fixed(Shape::cuboid([6.5, 1.0, 3.0])).name("quay").at([-2.0, -0.2, 0.0]))?;
    add_bowl(&mut universe, Object::fixed(bowl()).at([-4.4, 0.82, 0.0]), DVec3::Z)?;
    add_bowl(&mut universe, sliding_bowl().at([-2.6, 0.82, 0.0]), DVec3::ZERO)?;
    add_hills(&mut universe, Object::fixed(deck()).at([0.0, 0.45, 0.0]))?;
    add_raft(&mut universe)?;
    watch(&universe);
    for _ in 0..STEPS {
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

fn particle(radius: f64, mass: f64) -> Object {
    Object::dynamic(Shape::sphere(radius).color([200, 60, 50])).mass(mass).model(Model::Particle)
}

/// A mesh of 16 × 16 cells, whose corners are placed from two numbers between −1 and 1.
fn sheet(place: impl Fn(f64, f64) -> DVec3) -> Shape {
    let corners = (0..17 * 17).map(|at| [at % 17, at / 17].map(|it| f64::from(it) / 8.0 - 1.0));
    let cells = (0..16 * 17).filter(|at| at % 17 < 16);
    let triangles = cells.flat_map(|at| [[at, at + 17, at + 1], [at + 1, at + 17, at + 18]]);
    Shape::mesh(corners.map(|[u, v]| place(u, v)), triangles).role(Role::QueryOnly)
}

/// Only for show: the bead keeps to a true sphere. A replay draws a sensor as glass.
fn bowl() -> Shape {
    let down = |u: f64, v: f64| DVec3::new(u, u.abs().max(v.abs()) - 1.0, v).normalize();
    sheet(|u, v| down(u, v) * BOWL_RADIUS).color([60, 110, 190]).role(Role::Sensor)
}

fn sliding_bowl() -> Object {
    Object::dynamic(bowl()).mass(3.0).model(Model::Particle).lock_translation([false, true, false])
}

/// Lets a bead of 1 kg go, 60° up the side. Returns the bowl and the bead.
fn add_bowl(
    universe: &mut Universe,
    bowl: Object,
    push: DVec3,
) -> s2api::Result<[ObjectHandle; 2]> {
    let bowl = universe.add(bowl.name("bowl"))?;
    let start =
        universe.get(bowl)?.position() + DVec3::new(0.75_f64.sqrt(), -0.5, 0.0) * BOWL_RADIUS;
    let bead = particle(0.04, 1.0).name("bead").filter(Filter::NONE);
    let bead = universe.add(bead.at(start).velocity(push))?;
    let inside = Connector::surface(bowl, Shape::sphere(BOWL_RADIUS));
    universe.add(Constraint::point_on_surface(inside, bead))?;
    Ok([bowl, bead])
}

/// They stand on the deck, and are flat at its rim and along its middle lines.
fn hills() -> Shape {
    let bump = |it: f64| (std::f64::consts::PI * it).sin().powi(2);
    sheet(|x, z| DVec3::new(x, DECK[1] / 2.0 + 0.005 + 0.2 * bump(x) * bump(z), z))
        .color([70, 150, 100])
}

fn deck() -> Part {
    Part::new(Shape::cuboid(DECK).color([170, 125, 80])).shape(hills()).mass(RAFT_MASS)
}

/// Steers a rider round in a circle. Returns the deck, the rider and its driver.
fn add_hills(
    universe: &mut Universe,
    deck: Object,
) -> s2api::Result<(ObjectHandle, ObjectHandle, ExtensionHandle)> {
    let deck = universe.add(deck.name("deck"))?;
    let start = universe.get(deck)?.position() + DVec3::new(0.0, DECK[1] / 2.0 + 0.005, -ROUND);
    let rider = universe.add(particle(0.1, RIDER_MASS).name("rider").at(start))?;
    let ride =
        universe.add(Constraint::point_on_surface(Connector::surface(deck, hills()), rider))?;
    let driver = universe.add_controller("driver", move |tick: &mut Tick| {
        let place = (tick.get(rider)?.position() - tick.get(deck)?.position()).with_y(0.0);
        let way = (place.cross(DVec3::Y) + place * (1.0 - place.length() / ROUND)).normalize();
        let mut ride = tick.get_mut(ride)?;
        ride.set_prescription("along", Prescription::velocity(way.x * RIDER_SPEED).cap(5e3))?;
        ride.set_prescription("across", Prescription::velocity(way.z * RIDER_SPEED).cap(5e3))
    });
    Ok((deck, rider, driver))
}

fn add_raft(
    universe: &mut Universe,
) -> s2api::Result<(ObjectHandle, ObjectHandle, ExtensionHandle)> {
    let pool = Aabb::new(DVec3::new(1.25, -0.7, -1.5), DVec3::new(5.25, 0.0, 1.5));
    universe.add(Fluid::water(0.0).region(pool))?;
    add_hills(
        universe,
        Object::dynamic(deck()).at([3.2, 0.1, 0.0]).angular_velocity([0.0, 0.0, 0.6]),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "reads ../shared"]
    fn the_bead_and_its_bowl_follow_the_reference() -> s2api::Result<()> {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/reference/mechanisms.json");
        let file: serde_json::Value =
            serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let vector =
            |it: &serde_json::Value| DVec3::from([0, 1, 2].map(|at| it[at].as_f64().unwrap()));
        for run in file["sliding_bowl"]["runs"].as_array().unwrap() {
            let fine = System::new().time_step(1e-3).precision(Precision::F64);
            let mut universe = Universe::with_system(fine.integrator(Integrator::Rk4))?;
            let pair = add_bowl(&mut universe, sliding_bowl(), vector(&run["particle_velocity"]))?;
            for index in 0..run["t"].as_array().unwrap().len() {
                for (object, name) in pair.into_iter().zip(["bowl", "particle"]) {
                    let miss = universe.get(object)?.position().distance(vector(&run[name][index]));
                    assert!(miss < 1e-4, "the {name} is {miss} m off, at {} s", universe.time());
                }
                universe.step_n(100)?;
            }
        }
        Ok(())
    }

    #[test]
    fn a_rider_keeps_to_the_hills_at_its_speed() -> s2api::Result<()> {
        let mut universe = Universe::new();
        let fixed = add_hills(&mut universe, Object::fixed(deck()))?;
        for (mut universe, (deck, rider, _)) in [(universe, fixed), afloat()?] {
            let (mut gap, mut way, mut top, mut last) = (0.0_f64, 0.0, 0.0_f64, None);
            for _ in 0..STEPS {
                universe.step()?;
                let (deck, place) = (universe.get(deck)?, universe.get(rider)?.position());
                let mesh = deck.root().shapes().last().unwrap().handle();
                let is_mesh = |it: &Identity| it.shape == mesh;
                let nearest = universe.query().matching(&is_mesh).nearest_point(place, 1.0)?;
                let local = deck.pose().inverse_transform_point(place);
                (gap, top) = (gap.max(nearest.unwrap().distance), top.max(local.y));
                way += last.replace(local).map_or(0.0, |last| last.distance(local));
            }
            println!("{gap:.1e} m off, over {way:.3} m");
            assert!(gap < 0.005 && top > 0.3 && (way / 15.0 / RIDER_SPEED - 1.0).abs() < 0.01);
        }
        Ok(())
    }

    fn afloat() -> s2api::Result<(Universe, (ObjectHandle, ObjectHandle, ExtensionHandle))> {
        let mut universe = Universe::new();
        add_raft(&mut universe).map(|raft| (universe, raft))
    }

    /// The water rights a raft with ρ·I per radian, less the moment of all that is above the centre
    /// of what it displaces.
    #[test]
    fn the_raft_tips_under_its_rider() -> s2api::Result<()> {
        let (mut universe, (raft, rider, driver)) = afloat()?;
        universe.step_n(150)?;
        universe.remove(driver)?;
        let ride = universe.constraints().next().unwrap().handle();
        for way in ["along", "across"] {
            universe.get_mut(ride)?.set_prescription(way, Prescription::velocity(0.0))?;
        }
        universe.step_n(1200)?;
        let raft = universe.get(raft)?;
        let place = raft.pose().inverse_transform_point(universe.get(rider)?.position());
        let centre = (RAFT_MASS + RIDER_MASS) / 1e3 / (DECK[0] * DECK[2]) / 2.0 - DECK[1] / 2.0;
        let righting =
            1e3 * DECK[0].powi(4) / 12.0 + RAFT_MASS * centre - RIDER_MASS * (place.y - centre);
        let expected = place.with_y(0.0) * RIDER_MASS / righting;
        let lean = (raft.rotation().inverse() * DVec3::NEG_Y).with_y(0.0);
        assert!(
            expected.length() > 0.02 && lean.distance(expected) < 0.03 * expected.length(),
            "{lean}, {expected}"
        );
        Ok(())
    }
}
