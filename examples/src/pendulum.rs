//! A particle on a rigid rod, built three ways, and a fourth that changes its Model as it swings.

use crate::Watch;
use s2api::prelude::*;

/// The rod's ends, in its own frame.
const TOP: DVec3 = DVec3::new(0.0, 0.5, 0.0);
const TIP: DVec3 = DVec3::new(0.0, -0.5, 0.0);

pub fn play(watch: Watch) -> s2api::Result<()> {
    let mut universe = Universe::new();
    build(&mut universe, 90_f64.to_radians())?;
    watch(&universe);
    for _ in 0..420 {
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

/// Hangs them side by side along Z, at this angle from straight down. Gives the Objects of each.
fn build(universe: &mut Universe, angle: f64) -> s2api::Result<[Vec<ObjectHandle>; 4]> {
    let rod = Part::new(Shape::cylinder(DVec3::Y, 0.01, 1.0).color([90, 96, 110])).mass(0.5);
    let point = MassProperties { mass: 1.0, ..MassProperties::ZERO };
    let bob = Part::new(Shape::sphere(0.06)).mass_properties(point);
    let pivots = [0.0, -0.4, -0.8, -1.2].map(|z| DVec3::new(0.0, 1.3, z));
    let tilt = DQuat::from_rotation_z(angle);

    let loose_rod =
        |pivot: DVec3| Object::dynamic(&rod).name("rod").pose((pivot - tilt * TOP, tilt));
    let hinge = Joint::hinge("post", DVec3::ZERO, DVec3::Z).on_child(TOP).start(angle);
    let hinged_rod = Object::new("post", Part::empty()).fixed_base(true).part("rod", &rod, hinge);
    let hang_particle = |universe: &mut Universe, rod: PartHandle| {
        let tip = universe.get(rod)?.pose().transform_point(TIP);
        let particle = Object::dynamic(&bob).name("particle").model(Model::Particle).at(tip);
        let particle = universe.add(particle)?;
        universe.add(Constraint::ball(rod, particle)).map(|_| particle)
    };

    // Two ball joints, and the particle held on a plane.
    let on_ball = universe.add(loose_rod(pivots[0]))?;
    let first = hang_particle(universe, universe.part(on_ball, "root")?)?;
    universe.add(Constraint::ball(World, on_ball).at(pivots[0]))?;
    universe
        .add(Constraint::point_on_plane(Connector::plane(World, pivots[0], DVec3::Z), first))?;

    // A hinge in place of the last two.
    let on_hinge = universe.add(loose_rod(pivots[1]))?;
    let second = hang_particle(universe, universe.part(on_hinge, "root")?)?;
    universe.add(Constraint::hinge(World, on_hinge).at(pivots[1]).axis(DVec3::Z))?;

    // One reduced coordinate.
    let whole = hinged_rod.clone().part("particle", &bob, Joint::fixed("rod", TIP));
    let whole = universe.add(whole.name("reduced").model(Model::Reduced).at(pivots[2]))?;

    // The rod is a free body on a hinge, then one coordinate. Its particle stays tied on.
    let changing = universe.add(hinged_rod.name("switching").at(pivots[3]))?;
    let fourth = hang_particle(universe, universe.part(changing, "rod")?)?;
    universe.add_controller("switch", move |tick: &mut Tick| {
        tick.switch(
            changing,
            if tick.time() % 0.5 < 0.25 { Model::Maximal } else { Model::Reduced },
        )
    });

    let beam = Shape::cuboid([0.04, 0.04, 1.6]).at([0.0, 1.3, -0.6]).filter(Filter::new(0, 0));
    universe.add(Object::fixed(beam).name("beam"))?;
    Ok([vec![on_ball, first], vec![on_hinge, second], vec![whole], vec![changing, fourth]])
}

#[cfg(test)]
mod tests {
    use super::*;
    use s2api::Integrator;

    /// Each one's angle after every step of `seconds`, and how many switches there were.
    fn swing(system: System, start: f64, seconds: f64) -> s2api::Result<(Vec<[f64; 4]>, usize)> {
        let mut universe = Universe::with_system(system)?;
        let pendulums = build(&mut universe, start)?;
        let (mut angles, mut switches) = (vec![[start; 4]], 0);
        while universe.time() < seconds {
            universe.step()?;
            switches += universe.switches().len();
            angles.push(pendulums.each_ref().map(|objects| {
                let last = universe.get(objects[objects.len() - 1]).unwrap();
                let particle = last.parts().last().unwrap().position();
                particle.x.atan2(1.3 - particle.y)
            }));
        }
        Ok((angles, switches))
    }

    /// The first has a second, as its rod can spin about its length.
    #[test]
    fn they_have_two_one_and_one_degrees_of_freedom() -> s2api::Result<()> {
        let mut universe = Universe::new();
        let pendulums = build(&mut universe, 1.5)?;
        for _ in 0..4 {
            let ranks = pendulums.clone().map(|objects| universe.mobility(objects).unwrap());
            assert_eq!(ranks, [2, 1, 1, 1], "at {} s", universe.time());
            universe.step_n(20)?;
        }
        assert_eq!(universe.get(pendulums[2][0])?.dof(), 1);
        Ok(())
    }

    #[test]
    #[ignore = "reads ../shared"]
    fn all_follow_the_reference() -> s2api::Result<()> {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/reference/mechanisms.json");
        let file: serde_json::Value =
            serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        for run in file["pendulum"]["runs"].as_array().unwrap() {
            let [start, period] = ["initial_angle", "period"].map(|it| run[it].as_f64().unwrap());
            let expected: Vec<f64> = serde_json::from_value(run["angle"].clone()).unwrap();

            let fine = System::new().time_step(1e-3).precision(Precision::F64);
            let (angles, switches) = swing(fine.integrator(Integrator::Rk4), start, 5.0)?;
            assert!(switches >= 19 && expected.len() == 51);
            for (found, expected) in angles.iter().step_by(100).zip(expected) {
                assert!(
                    found.iter().all(|it| (it - expected).abs() < 1e-4),
                    "{found:?}, {expected}"
                );
            }

            // With the defaults, it passes the bottom for the third time after 5/4 of a period.
            let (angles, _) = swing(System::new(), start, 1.5 * period)?;
            for which in 0..4 {
                let pairs = (0..).zip(angles.array_windows().map(|[a, b]| (a[which], b[which])));
                let (step, (a, b)) = pairs.filter(|(_, (a, b))| a * b < 0.0).nth(2).unwrap();
                let found = (f64::from(step) + a / (a - b)) / 60.0 / 1.25;
                assert!((found / period - 1.0).abs() < 0.02, "{which}: {found} s, not {period}");
            }
        }
        Ok(())
    }
}
