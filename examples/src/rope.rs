//! A crane lifts a crate, swings it round and lets it go. Then a passing car takes its rope away.

use crate::Watch;
use s2api::Result;
use s2api::prelude::*;

const HEIGHT: f64 = 6.0;
const REACH: f64 = 5.0;
/// The crate's side, in metres.
const SIDE: f64 = 1.0;

pub fn play(watch: Watch) -> Result<()> {
    let mut yard = Yard::new(watch)?;
    let sling = yard.tie(yard.load)?;
    yard.reel_to(3.0)?;
    yard.slew(0.9)?;
    yard.reel_to(HEIGHT - SIDE + 0.1)?;
    yard.universe.remove(sling)?;
    yard.reel_to(4.5)?;
    yard.slew(0.0)?;
    let car = yard.await_car()?;
    yard.tie(car)?;
    yard.universe.remove(yard.winch)?;
    yard.wait(3.0)
}

struct Yard<'a> {
    universe: Universe,
    watch: Watch<'a>,
    crane: ObjectHandle,
    rope: ObjectHandle,
    load: ObjectHandle,
    winch: ConstraintHandle,
}

fn crane() -> Object {
    let beam = |size: [f64; 3], at: [f64; 3]| Shape::cuboid(size).at(at).color([235, 180, 40]);
    let mast = Part::new(beam([0.4, HEIGHT, 0.4], [0.0, HEIGHT / 2.0, 0.0]));
    let jib = Part::new(beam([REACH + 1.7, 0.3, 0.3], [REACH / 2.0 - 0.65, 0.25, 0.0])).mass(600.0);
    (Object::new("mast", mast).name("crane").fixed_base(true))
        .part("jib", jib, Joint::hinge("mast", [0.0, HEIGHT, 0.0], DVec3::Y))
        .connector("tip", Connector::point("jib", [REACH, 0.0, 0.0]))
        .prescribe("jib", Prescription::position(0.0))
}

/// It faces Z, and drives at 3 m/s.
fn car() -> Object {
    let body = Part::new(Shape::cuboid([1.7, 1.3, 3.8]).at([0.0, 0.65, 0.0]).color([200, 60, 50]));
    let tyre = Part::new(Shape::cylinder(DVec3::X, 0.3, 0.2).color([45, 45, 50])).mass(18.0);
    let mut car = Object::new("body", body.mass(1200.0)).name("car");
    for (name, x, z) in [("fl", 0.8, 1.3), ("fr", -0.8, 1.3), ("rl", 0.8, -1.3), ("rr", -0.8, -1.3)]
    {
        car = car.part(name, &tyre, Joint::hinge("body", [x, 0.0, z], DVec3::X));
    }
    car.control("drive", Control::velocity(["rl", "rr"]).cap(400.0).value(10.0))
}

impl<'a> Yard<'a> {
    fn new(watch: Watch<'a>) -> Result<Self> {
        let mut universe = Universe::new();
        universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
        let crane = universe.add(crane())?;
        let load = Object::dynamic(Shape::cube(SIDE).color([170, 120, 70])).name("crate");
        let load = universe.add(load.mass(200.0).at([REACH, SIDE / 2.0, 0.0]))?;
        let rope = Rope::between([REACH, HEIGHT, 0.0], [REACH, SIDE, 0.0]);
        let rope = rope.radius(0.015).mass(2.5).segments(20).color([90, 70, 50]);
        // The damping stands for the air.
        let rope = universe.add(Object::rope(rope).name("rope").damping(1.0, 0.0))?;
        let (tip, start) = (universe.connector(crane, "tip")?, universe.connector(rope, "start")?);
        let winch = universe.add(Constraint::ball(tip, start))?;
        watch(&universe);
        Ok(Self { universe, watch, crane, rope, load, winch })
    }

    fn step(&mut self) -> Result<()> {
        self.universe.step().map(|()| (self.watch)(&self.universe))
    }

    fn wait(&mut self, seconds: f64) -> Result<()> {
        (0..(seconds * 60.0) as usize).try_for_each(|_| self.step())
    }

    /// Ties the rope's end to an Object, where it is now.
    fn tie(&mut self, to: ObjectHandle) -> Result<ConstraintHandle> {
        self.universe.add(Constraint::ball(self.universe.connector(self.rope, "end")?, to))
    }

    fn reel_to(&mut self, length: f64) -> Result<()> {
        self.universe.rope_mut(self.rope)?.reel_to(length, 1.0, 1.0)?;
        while self.universe.rope(self.rope)?.is_reeling() {
            self.step()?;
        }
        Ok(())
    }

    fn slew(&mut self, angle: f64) -> Result<()> {
        let turn = Prescription::position(angle).ease(4.0);
        self.universe.get_mut(self.crane)?.set_prescription("jib", turn)?;
        self.wait(4.5)
    }

    /// Sends a car under the jib, and waits until the rope's end trails over the back of its roof.
    fn await_car(&mut self) -> Result<ObjectHandle> {
        let car = self.universe.add(
            car()
                .at([REACH + 0.3, 0.3, 12.0])
                .rotation(DQuat::from_rotation_y(std::f64::consts::PI)),
        )?;
        let end = self.universe.connector(self.rope, "end")?;
        for _ in 0..600 {
            let place = self.universe.get(end)?.position();
            if self.universe.get(car)?.pose().inverse_transform_point(place).z < -0.5 {
                return Ok(car);
            }
            self.step()?;
        }
        Err(s2api::Error::custom("the car never came"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hanging_still_the_tension_is_the_weight() -> Result<()> {
        let mut watch = |_: &Universe| {};
        let mut yard = Yard::new(&mut watch)?;
        yard.tie(yard.load)?;
        yard.reel_to(3.0)?;
        yard.wait(3.0)?;
        let (rope, load) = (yard.universe.rope(yard.rope)?, yard.universe.get(yard.load)?);
        assert!((load.position().y - 2.5).abs() < 0.01, "{}", load.position());
        for (distance, mass) in [(0.0, 201.5), (3.0, 200.0)] {
            let tension = rope.tension(distance)?;
            assert!((tension / (mass * 9.81) - 1.0).abs() < 0.02, "{tension} N");
        }
        Ok(())
    }

    /// Kinetic and potential, of the rope and the crate, after each of some steps.
    fn energies(yard: &mut Yard, steps: usize) -> Result<Vec<f64>> {
        let mut all = Vec::new();
        for _ in 0..steps {
            let [rope, load] = [yard.universe.get(yard.rope)?, yard.universe.get(yard.load)?];
            let energy = |it: s2api::ObjectRef| {
                it.kinetic_energy() + 9.81 * it.mass() * it.center_of_mass().y
            };
            all.push(energy(rope) + energy(load));
            yard.step()?;
        }
        Ok(all)
    }

    #[test]
    fn tying_and_letting_go_add_no_energy() -> Result<()> {
        let gain = |all: Vec<f64>| all.iter().map(|it| it - all[0]).fold(0.0, f64::max);
        let mut watch = |_: &Universe| {};
        let mut yard = Yard::new(&mut watch)?;
        yard.wait(0.5)?;
        let sling = yard.tie(yard.load)?;
        assert!(gain(energies(&mut yard, 30)?) < 1e-3);

        // In mid-swing. The rope recoils, with no more than the energy of its stretch.
        yard.reel_to(3.0)?;
        yard.slew(0.9)?;
        let rope = yard.universe.rope(yard.rope)?;
        let stored = rope.tension(1.5)? * (rope.stretched_length() - rope.length()) / 2.0;
        yard.universe.remove(sling)?;
        let gained = gain(energies(&mut yard, 30)?);
        assert!(gained <= stored && stored < 5.0, "{gained} J of {stored}");

        // To the crate as it falls, at some 5 m/s.
        yard.tie(yard.load)?;
        assert!(gain(energies(&mut yard, 60)?) < 1e-3);
        Ok(())
    }

    #[test]
    fn the_crate_is_set_down_elsewhere_and_the_car_takes_the_rope() -> Result<()> {
        let mut last = None;
        play(&mut |universe| {
            let find = |name| universe.get(universe.object(name).ok()?).ok();
            last = find("car").map(|car| {
                let end = find("rope").unwrap().connectors().find(|it| it.name() == "end").unwrap();
                let on_car = car.pose().inverse_transform_point(end.position());
                (find("crate").unwrap().position(), car.position(), on_car)
            });
        })?;
        let (load, car, knot) = last.unwrap();
        println!("{load:.2} {car:.2} {knot:.2}");
        assert!(load.z < -3.0 && (load.y - SIDE / 2.0).abs() < 0.01);
        assert!(car.z < -8.0 && knot.x.abs() < 0.85 && (knot.y - 1.3).abs() < 0.1);
        Ok(())
    }
}
