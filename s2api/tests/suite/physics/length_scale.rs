//! A scene that is scaled, with its gravity and length scale, moves as it did.
//!
//! Densities and times are kept. So lengths and speeds go as s, masses as s³, and torques as s⁵.

use super::menagerie::{REACH, floors, movable_shapes};
use s2api::Result;
use s2api::glam::dvec3;
use s2api::prelude::*;

/// Every shape is thrown onto every floor, where it bounces, slides or rolls, and falls asleep.
fn add_throws(universe: &mut Universe, s: f64) -> Result<()> {
    let material = Material::new().restitution(0.3).rolling_resistance(0.08 * s);
    for (index, (name, floor)) in (0..).zip(floors()) {
        // The half-space is first and lowest, so that it lies under the others.
        let centre = dvec3(25.0, 2.0, 0.0) * f64::from(index);
        let floor = universe.add(Object::fixed(floor.scale([s; 3])).at(centre * s))?;
        let floor = universe.get(floor)?.root().shapes().map(|it| (it.handle(), it.local_pose()));
        for (shape, pose) in floor.collect::<Vec<_>>() {
            universe.get_mut(shape)?.set_local_pose((pose.position * s, pose.rotation))?;
        }
        for (row, (kind, shape)) in (-4..).zip(movable_shapes()) {
            let shape = shape.scale([s; 3]).material(material.spinning_resistance(0.05 * s));
            let place = centre + dvec3(-2.1, REACH + 0.2, 1.5 * f64::from(row) + 0.1);
            let object = Object::dynamic(shape.contact_events(true)).at(place * s);
            universe.add(object.velocity([1.5 * s, 0.0, 0.0]).name(format!("{kind} on {name}")))?;
        }
    }
    Ok(())
}

/// What meets the other tolerances.
fn add_oddities(universe: &mut Universe, s: f64) -> Result<()> {
    let cube = |name, x: f64, y: f64| {
        Object::dynamic(Shape::cube(0.5 * s)).at(dvec3(x, y, 20.0) * s).name(name)
    };
    universe.add(cube("buried", 0.0, -0.2))?;
    universe.add_all([0.26, 0.78, 1.3].map(|y| cube("stack", 3.0, y)))?;
    universe.add_all([cube("light", 6.0, 0.25), cube("heavy", 6.0, 0.76).mass(1e4 * s.powi(3))])?;
    universe.add(
        Object::fixed(Shape::cuboid(dvec3(4.0, 4.0, 0.02) * s)).at(dvec3(10.0, 2.0, 30.0) * s),
    )?;
    let bullet = Object::dynamic(Shape::sphere(0.05 * s)).at(dvec3(10.0, 1.0, 20.0) * s);
    universe.add(bullet.velocity([0.0, 0.0, 170.0 * s]).name("bullet"))?;
    let table = Object::kinematic(Shape::cylinder(DVec3::Y, 2.0 * s, 0.2 * s));
    universe.add(table.at(dvec3(16.0, 0.5, 20.0) * s).angular_velocity(DVec3::Y))?;
    universe.add(cube("rider", 17.0, 0.86)).map(drop)
}

fn add_joints(universe: &mut Universe, s: f64) -> Result<()> {
    let at = |x: f64, y: f64| dvec3(x, y, -20.0) * s;
    let cube = |name, x| Object::dynamic(Shape::cube(0.2 * s)).at(at(x, 5.0)).name(name);
    let names = ["pendulum", "gate", "spring", "wheel", "torn", "rope"];
    let bodies = (0..).zip(names).map(|(index, name)| cube(name, 4.0 * f64::from(index)));
    let [pendulum, gate, spring, wheel, torn, rope] =
        universe.add_all(bodies.collect::<Vec<_>>())?[..]
    else {
        unreachable!()
    };
    let point = Object::dynamic(Part::empty()).mass(s.powi(3)).at(at(-4.0, 5.0));
    let point = universe.add(point.angular_velocity([0.0, 0.0, 1.0]).name("point"))?;
    let (mass, torque) = (s.powi(3), s.powi(5));
    universe.add_all([
        Constraint::ball(World, pendulum).at(at(0.5, 6.0)),
        Constraint::ball(World, point).at(at(-4.5, 6.0)),
        Constraint::hinge(World, gate)
            .at(at(4.5, 5.0))
            .axis(DVec3::Z)
            .limits(-0.6, 0.6)
            .friction(2.0 * torque),
        Constraint::slider(World, spring)
            .axis(DVec3::Y)
            .spring(400.0 * mass)
            .damper(60.0 * mass)
            .limits(-0.21 * s, 0.0),
        Constraint::hinge(World, wheel).axis(DVec3::X).motor(Motor::velocity(5.0, 0.2 * torque)),
        Constraint::fixed(World, torn),
        Constraint::rope(Connector::point(World, at(20.3, 6.0)), rope, 1.3 * s),
    ])?;
    // Far enough that the joint closes as fast as it may, both in metres and in radians.
    universe.get_mut(torn)?.set_pose((at(16.0, 7.0), s2math::rotation::about(DVec3::Z, 0.8)))
}

/// Two links on a fixed base, in each Model.
fn add_arms(universe: &mut Universe, s: f64) -> Result<()> {
    let link = Part::new(Shape::cuboid(dvec3(0.1, 0.8, 0.1) * s));
    let [top, foot] = [0.5, -0.5].map(|y| DVec3::Y * y * s);
    let arm = Object::new("base", &link)
        .part("upper", &link, Joint::hinge("base", foot, DVec3::Z).on_child(top).start(0.6))
        .part("lower", &link, Joint::ball("upper", foot).on_child(top))
        .fixed_base(true);
    for (x, &model) in (0..).zip(Model::ALL) {
        let place = dvec3(4.0 * f64::from(x), 5.0, -30.0) * s;
        universe.add(arm.clone().model(model).at(place).name(format!("{model} arm")))?;
    }
    Ok(())
}

/// Curves, surfaces, transmissions, a user's Constraint, prescriptions, softness and armature.
fn add_relations(universe: &mut Universe, s: f64) -> Result<()> {
    let at = |x: f64, y: f64| dvec3(x, y, -40.0) * s;
    let names = [
        "wagon", "bead", "roller", "light", "heavy", "pinion", "rack", "nut", "own", "ram", "mount",
    ];
    let cube = |(x, name)| {
        Object::dynamic(Shape::cube(0.2 * s)).at(at(4.0 * f64::from(x), 5.0)).name(name)
    };
    let [wagon, bead, roller, light, heavy, pinion, rack, nut, own, ram, mount] =
        universe.add_all((0..).zip(names).map(cube))?[..]
    else {
        unreachable!()
    };
    let (mass, torque) = (s.powi(3), s.powi(5));
    let track = Curve::spline([at(0.0, 5.0), at(0.7, 4.6), at(1.5, 4.5), at(2.0, 4.8)])?;
    let valley = Shape::height_field([0.4 * s, 0.0, 0.5 * s].repeat(3), 3, 3, [2.0 * s; 2]);
    let [valley, bowl] =
        [(valley, at(4.5, 4.8)), (Shape::sphere(s), at(8.48, 5.64))].map(|(shape, place)| {
            let surface = universe.add(Connector::surface(World, shape))?;
            universe.get_mut(surface)?.set_local_pose(place).map(|()| surface)
        });
    let [left, right] = [12.0, 16.0].map(|x| Connector::point(World, at(x, 50.0)));
    let axle =
        universe.add(Constraint::hinge(World, pinion).axis(DVec3::Z).armature(30.0 * torque))?;
    let guide = universe.add(Constraint::slider(World, rack).axis(DVec3::Y))?;
    let parabola = move |ends: &[Pose]| {
        let gap = ends[1].position - ends[0].position;
        [gap.y - gap.x * gap.x / s]
    };
    let sway = Keyframes::cubic([(0.0, 0.0), (1.0, s), (2.0, 0.0)]).looping();
    let rubber =
        Softness::new().linear(900.0 * mass, 20.0 * mass).angular(300.0 * torque, 9.0 * torque);
    let added = universe.add_all([
        Constraint::slider(World, ram).axis(DVec3::Y),
        Constraint::rail(Connector::curve(World, &track), wagon).friction(2.0 * mass * s),
        Constraint::point_on_surface(valley?, bead),
        Constraint::rolling_ball(bowl?, roller, 0.2 * s),
        Constraint::pulley(light, left, right, heavy, 1.1),
        Constraint::rack_and_pinion(axle, guide, 0.3 * s),
        Constraint::screw(World, nut, 0.1 * s).axis(DVec3::Y),
        Constraint::custom(
            [Connector::point(World, at(31.5, 4.75)), Connector::point(own, DVec3::ZERO)],
            parabola,
        ),
        Constraint::fixed(World, mount).at(at(40.3, 5.0)).softness(rubber),
    ])?;
    let lift = Prescription::curve(sway).cap(100.0 * mass * s);
    universe.get_mut(added[0])?.set_prescription("offset", lift)
}

fn scene(system: &System, s: f64) -> Result<Universe> {
    let mut universe = Universe::with_system(system.clone())?;
    universe.set_gravity(universe.gravity() * s)?;
    universe.set_length_scale(s)?;
    [add_throws, add_oddities, add_joints, add_arms, add_relations]
        .iter()
        .try_for_each(|add| add(&mut universe, s))?;
    Ok(universe)
}

fn parts(universe: &Universe) -> impl Iterator<Item = s2api::PartRef<'_>> {
    universe.objects().flat_map(|object| object.parts())
}

/// Runs a scaled scene beside the original for 4 s. Each part must keep within `tolerance` of the
/// way that it has come (or of its size, about 0.5 m) and of a radian, and sleep when it does.
fn compare(system: &System, s: f64, tolerance: f64) -> Result<Vec<String>> {
    let (mut original, mut scaled) = (scene(system, 1.0)?, scene(system, s)?);
    let starts: Vec<_> = parts(&original).map(|it| it.position()).collect();
    let (mut worst, mut awake, mut events) =
        (vec![0.0; starts.len()], vec![0_i32; starts.len()], [0; 2]);
    for _ in 0..240 {
        for (universe, events) in [&mut original, &mut scaled].into_iter().zip(&mut events) {
            universe.step()?;
            *events += universe.events().len();
        }
        for (index, (a, b)) in parts(&original).zip(parts(&scaled)).enumerate() {
            let way = a.position().distance(starts[index]).max(0.5);
            let turn = s2math::rotation::to_vector(a.rotation().inverse() * b.rotation()).length();
            let error = turn.max(a.position().distance(b.position() / s) / way);
            worst[index] = error.max(worst[index]);
            awake[index] += i32::from(a.is_asleep()) - i32::from(b.is_asleep());
        }
    }
    assert!(original.objects().filter(|it| it.is_asleep()).count() > 50 && events[0] > 100);
    println!("{system:?} at {s}: {:e}", worst.iter().fold(0.0, |a: f64, &b| a.max(b)));
    let each = parts(&original).map(|part| part.object()).zip(worst).zip(awake);
    let strays = each.filter(|((_, error), steps)| {
        *error > tolerance || f64::from(steps.abs()) > 240.0 * tolerance
    });
    let mut misses: Vec<_> = strays
        .map(|((it, error), steps)| format!("{}: {error:e}, {steps} steps", it.name()))
        .collect();
    if events[0].abs_diff(events[1]) as f64 > tolerance * events[0] as f64 {
        misses.push(format!("{events:?} events"));
    }
    Ok(misses)
}

fn compare_all(scales: [f64; 2], tolerance: f64) -> Result<()> {
    let mut report = String::new();
    let solvers =
        [Solver::Iterative, Solver::Direct, Solver::Auto].map(|it| System::new().solver(it));
    let systems = solvers.into_iter().flat_map(|it| {
        [Precision::F32, Precision::F64].map(|precision| it.clone().precision(precision))
    });
    for system in systems.chain([System::new().integrator(s2api::Integrator::Rk4)]) {
        for s in scales {
            let misses = compare(&system, s, tolerance)?;
            if !misses.is_empty() {
                report += &format!("{system:?} at {s}: {misses:?}\n");
            }
        }
    }

    assert!(report.is_empty(), "{report}");
    Ok(())
}

#[test]
fn a_thousand_times_smaller_or_larger_moves_the_same() -> Result<()> {
    compare_all([1e-3, 1e3], 0.01)
}

/// Scaling by a power of two rounds nothing, so any tolerance that doesn't follow shows at once.
#[test]
fn a_power_of_two_changes_nothing() -> Result<()> {
    compare_all([1.0 / 1024.0, 1024.0], 1e-9)
}
