//! Bounces, and collisions of fast bodies.

use super::fixture::*;
use super::menagerie::{REACH, floors, movable_shapes};

/// Drops a sphere through 2 m of clear air, and returns the heights of its rebounds.
fn rebounds(materials: [Material; 2], step: f64, seconds: f64) -> Result<Vec<f64>> {
    let mut universe = awake_with(System::new().time_step(step))?;
    universe.add(ground().material(materials[0]))?;
    let ball = universe.add(ball(0.1).material(materials[1]).at([0.0, 2.1, 0.0]))?;
    let heights =
        universe.record(seconds, |universe| Ok(universe.get(ball)?.position().y - 0.1))?;
    let peaks = heights.array_windows().filter(|[before, at, after]| before < at && at >= after);
    Ok(peaks.map(|[_, peak, _]| *peak).collect())
}

fn first_rebound(materials: [Material; 2], step: f64) -> Result<f64> {
    Ok(rebounds(materials, step, 1.5)?.first().copied().unwrap_or(0.0))
}

fn bouncy(restitution: f64) -> Material {
    Material::new().restitution(restitution)
}

/// One step's travel at the speed of impact, √(2·g·2 m).
fn travel_at_impact(step: f64) -> f64 {
    (4.0 * GRAVITY).sqrt() * step
}

#[test]
fn a_rebound_is_the_drop_times_the_square_of_the_restitution() -> Result<()> {
    let mut expect = Expect::default();
    for step in [STEP, 1.0 / 240.0] {
        for restitution in [0.5, 0.8, 1.0] {
            expect.case(format!("e = {restitution}, h = {step:.4}"));
            let height = first_rebound([bouncy(restitution); 2], step)?;
            let expected = 2.0 * restitution * restitution;
            expect.near("the rebound", height, expected, travel_at_impact(step));
        }
    }
    Ok(())
}

#[test]
fn a_ball_rebounds_as_high_from_what_is_held_up_as_from_the_ground() -> Result<()> {
    let mut expect = Expect::default();
    for (mass, count) in each([0.5, 1.0, 10.0], 0..=3) {
        expect.case(format!("{mass} kg, on {count} stacked or else welded in the air"));
        let mut universe = awake()?;
        universe.add(ground())?;
        let block = |level: u32| {
            cube().mass(mass).material(bouncy(0.8)).at([0.0, 0.25 + 0.5 * f64::from(level), 0.0])
        };
        universe.add_all((0..count).map(block))?;
        if count == 0 {
            let held = universe.add(block(2))?;
            universe.add(Constraint::fixed(World, held))?;
        }
        let top = 0.5 * f64::from(if count == 0 { 3 } else { count });
        let ball = universe.add(ball(0.1).material(bouncy(0.8)).at([0.0, top + 2.1, 0.0]))?;
        universe.step_n(45)?;
        let heights = universe.record(0.7, |it| Ok(it.get(ball)?.position().y - top - 0.1))?;
        expect.near("the rebound", worst(heights), 2.0 * 0.64, travel_at_impact(STEP));
    }
    Ok(())
}

/// The stack is near enough to a threshold to stay with the direct solver, were it chosen for that.
#[test]
fn an_island_goes_back_to_iteration_after_a_bounce() -> Result<()> {
    let mut universe = Universe::new();
    universe.add(ground())?;
    let base = stack(&mut universe, DVec3::ZERO, 6)?[0];
    let falling = ball(0.1).material(bouncy(1.0)).at([0.0, 3.5, 0.0]).velocity([0.0, -6.0, 0.0]);
    universe.add(falling)?;
    let solvers = universe.record(0.3, |it| Ok(it.get(base)?.root().solver()))?;
    assert!(solvers.contains(&Some(Solver::Direct)));
    assert_eq!(solvers.last(), Some(&Some(Solver::Iterative)));
    Ok(())
}

#[test]
fn an_elastic_ball_keeps_its_height_for_fifty_bounces() -> Result<()> {
    let mut expect = Expect::default();
    for step in [STEP, 1.0 / 240.0] {
        expect.case(format!("h = {step:.4}"));
        // A bounce takes 2·√(2·2/g) = 1.28 s.
        let mut heights = rebounds([bouncy(1.0); 2], step, 67.0)?;
        heights.resize(50, 0.0);
        expect.at_least("the last rebound", heights[49], 1.8);
        expect.at_most("the highest", worst(heights), 2.0 + travel_at_impact(step));
    }
    Ok(())
}

/// Each lands in the pose in which it rests, and so doesn't turn.
#[test]
fn any_shape_rebounds_so_from_any_floor() -> Result<()> {
    let mut expect = Expect::default();
    let on_floors = each(movable_shapes(), floors()).map(|it| (it, systems()[0].clone()));
    let by_systems = each(each(movable_shapes(), [floors()[0].clone()]), systems()[1..].to_vec());
    for (((name, shape), (floor_name, floor)), (method, system)) in on_floors.chain(by_systems) {
        expect.case(format!("{name} on {floor_name}, {method}"));
        let mut universe = awake_with(system)?;
        universe.add(Object::fixed(floor).restitution(0.8))?;
        let body = Object::dynamic(shape).restitution(0.8).at([1.3, 2.0 + REACH, 0.4]);
        let body = universe.add(body)?;
        universe.run(0.8)?;
        let heights = universe.record(0.6, |it| Ok(it.get(body)?.position().y - REACH))?;
        expect.near("the rebound", worst(heights), 1.28, travel_at_impact(universe.time_step()));
    }
    Ok(())
}

/// The short step makes the tolerance smaller than the differences between the rules.
#[test]
fn restitution_follows_the_combine_rule_of_either_material() -> Result<()> {
    let mut expect = Expect::default();
    for (rule, restitution) in combinations(0.4, 0.9) {
        expect.case(format!("{rule:?}"));
        let height = first_rebound([bouncy(0.4), bouncy(0.9).restitution_combine(rule)], 0.001)?;
        expect.near(
            "the rebound",
            height,
            2.0 * restitution * restitution,
            travel_at_impact(0.001),
        );
    }
    Ok(())
}

#[test]
fn an_impact_slower_than_the_bounce_threshold_does_not_bounce() -> Result<()> {
    let mut expect = Expect::default();
    for (speed, rebound) in [(1.5, 0.0), (2.5, 2.5)] {
        let mut universe = weightless()?;
        universe.set_bounce_threshold(2.0)?;
        universe.add(ground().restitution(1.0))?;
        let ball = ball(0.1).restitution(1.0).at([0.0, 0.5, 0.0]).velocity(DVec3::NEG_Y * speed);
        let ball = universe.add(ball)?;
        universe.run(1.0)?;
        expect.near("the rebound", universe.get(ball)?.velocity().y, rebound, 0.01 * speed);
    }
    Ok(())
}

/// With the first at u and the second at rest, they leave at u·(m₁ − e·m₂)/M and u·(1 + e)·m₁/M.
#[test]
fn a_head_on_collision_shares_momentum_by_mass_and_restitution() -> Result<()> {
    let mut expect = Expect::default();
    for (name, body) in [("spheres", ball(0.25)), ("cubes", cube())] {
        for (mass, restitution) in [(1.0, 1.0), (3.0, 0.0), (3.0, 0.5), (0.1, 0.8)] {
            expect.case(format!("{name}, 1 kg into {mass} kg, e = {restitution}"));
            let mut universe = weightless()?;
            let body = body.clone().restitution(restitution);
            let first =
                universe.add(body.clone().at([-1.3, 0.0, 0.0]).velocity([4.0, 0.0, 0.0]))?;
            let second = universe.add(body.mass(mass))?;
            universe.run(0.5)?;
            for (body, share) in [(first, 1.0 - restitution * mass), (second, 1.0 + restitution)] {
                let expected = DVec3::X * 4.0 * share / (1.0 + mass);
                expect.vector("the velocity", universe.get(body)?.velocity(), expected, 0.01 * 4.0);
            }
        }
    }
    Ok(())
}

/// Smooth equal spheres trade their velocities along the line of centres, here at 30° to the path.
#[test]
fn a_glancing_collision_of_equal_spheres_parts_them_at_a_right_angle() -> Result<()> {
    let mut universe = weightless()?;
    let smooth = ball(0.5).restitution(1.0).friction(0.0);
    let target = universe.add(&smooth)?;
    let cue = universe.add(smooth.at([-2.0, 0.0, -0.5]).velocity([2.0, 0.0, 0.0]))?;
    universe.run(1.0)?;
    let handed_over = (2.0 * DVec3::X).project_onto(dvec3(0.75_f64.sqrt(), 0.0, 0.5));
    // In a step the line of centres turns by u·h·sin 30° over 1 m, and the velocities with it.
    let tolerance = 2.0 * (2.0 * STEP * 0.5);
    let mut expect = Expect::default();
    expect.vector("the target's", universe.get(target)?.velocity(), handed_over, tolerance);
    expect.vector(
        "the cue's",
        universe.get(cue)?.velocity(),
        2.0 * DVec3::X - handed_over,
        tolerance,
    );
    Ok(())
}

const BULLET_SPEED: f64 = 150.0;

/// A sphere that flies along X towards the origin, at 2.5 m a step: 25 times its width.
fn bullet(x: f64, y: f64) -> Object {
    let velocity = DVec3::NEG_X * BULLET_SPEED * x.signum();
    ball(0.05).mass(0.1).restitution(1.0).at([x, y, 0.0]).velocity(velocity)
}

/// Distances from which a meeting falls at every phase of a step.
fn ranges() -> impl Iterator<Item = f64> {
    (0..20).map(|index| 5.3 + 0.25 * f64::from(index))
}

#[test]
fn fast_spheres_that_meet_head_on_swap_velocities() -> Result<()> {
    let mut expect = Expect::default();
    for range in ranges() {
        expect.case(format!("from {range} m"));
        let mut universe = weightless()?;
        let (left, right) = (universe.add(bullet(-range, 0.0))?, universe.add(bullet(5.3, 0.0))?);
        let in_order = universe.record(0.2, |universe| {
            Ok(universe.get(left)?.position().x < universe.get(right)?.position().x)
        })?;
        expect.that("they never pass each other", !in_order.contains(&false));
        for (body, away) in [(left, DVec3::NEG_X), (right, DVec3::X)] {
            let velocity = universe.get(body)?.velocity();
            expect.vector_percent("the velocity", velocity, away * BULLET_SPEED, 1.0);
        }
    }
    Ok(())
}

#[test]
fn fast_spheres_that_miss_by_two_centimetres_fly_on() -> Result<()> {
    let mut expect = Expect::default();
    for range in ranges() {
        expect.case(format!("from {range} m"));
        let mut universe = weightless()?;
        let pair = universe.add_all([bullet(-range, 0.0), bullet(5.3, 0.12)])?;
        universe.run(0.2)?;
        for (body, onward) in pair.into_iter().zip([DVec3::X, DVec3::NEG_X]) {
            // No more than the rounding of `f32`.
            let velocity = universe.get(body)?.velocity();
            expect.vector("the velocity", velocity, onward * BULLET_SPEED, 1e-4);
        }
    }
    Ok(())
}

#[test]
fn a_fast_sphere_returns_from_either_side_of_a_wall_with_no_thickness() -> Result<()> {
    let corners = [[0.0, -2.0, -2.0], [0.0, 2.0, -2.0], [0.0, 2.0, 2.0], [0.0, -2.0, 2.0]];
    let wall = Object::fixed(Shape::mesh(corners, [[0, 1, 2], [0, 2, 3]])).restitution(1.0);
    let mut expect = Expect::default();
    // From the left it meets the edge between the triangles, and from the right a face.
    for (x, y) in ranges().flat_map(|range| [(-range, 0.0), (range, 0.7)]) {
        expect.case(format!("from x = {x}"));
        let mut universe = weightless()?;
        universe.add(&wall)?;
        let body = universe.add(bullet(x, y))?;
        let sides = universe.record(0.2, |universe| Ok(universe.get(body)?.position().x * x))?;
        expect.that("it stays on its side", sides.iter().all(|&side| side > 0.0));
        let away = DVec3::X * BULLET_SPEED * x.signum();
        expect.vector_percent("the velocity", universe.get(body)?.velocity(), away, 1.0);
    }
    Ok(())
}

/// Shapes 0.1 m long, whose blow along X goes through their centre.
fn slugs() -> [(&'static str, Object); 6] {
    let half = Geometry::cuboid(dvec3(0.1, 0.1, 0.05)).unwrap();
    let halves = Shape::compound([-0.025, 0.025].map(|z| (DVec3::Z * z, half.clone())));
    let shapes = [
        ("sphere", Shape::sphere(0.05)),
        ("cube", Shape::cube(0.1)),
        ("capsule", Shape::capsule(DVec3::Y, 0.05, 0.1)),
        ("cylinder", Shape::cylinder(DVec3::X, 0.05, 0.1)),
        ("drum", Shape::cylinder(DVec3::Z, 0.05, 0.1)),
        ("compound", halves),
    ];
    shapes.map(|(name, shape)| (name, Object::dynamic(shape).mass(0.1).restitution(1.0)))
}

#[test]
fn any_fast_shape_returns_from_its_like_and_from_a_wall_with_no_thickness() -> Result<()> {
    let sheet = Shape::height_field([0.0; 9], 3, 3, [4.0; 2])
        .rotation(DQuat::from_rotation_arc(DVec3::Y, DVec3::NEG_X));
    let positions = ("positions", System::new().scheme(Scheme::Positions));
    let direct = ("direct", System::new().solver(Solver::Direct));
    let mut expect = Expect::default();
    for ((name, slug), (method, system)) in
        each(slugs(), [&systems()[..], &[positions, direct]].concat())
    {
        for ((speed, range), is_wall) in
            each(each([20.0, 150.0, 1000.0], [2.3, 2.9]), [false, true])
        {
            expect.case(format!("{name}, {method}, {speed} m/s from {range} m, wall: {is_wall}"));
            let mut universe = weightless_with(system.clone())?;
            let shot =
                |x: f64| slug.clone().at(DVec3::X * x).velocity(DVec3::X * -speed * x.signum());
            let left = universe.add(shot(-range))?;
            let right = universe.add(if is_wall {
                Object::fixed(&sheet).restitution(1.0)
            } else {
                shot(2.0)
            })?;
            let gaps = universe
                .record(0.2, |it| Ok(it.get(right)?.position().x - it.get(left)?.position().x))?;
            expect.that("it never passes", gaps.iter().all(|&gap| gap > 0.0));
            let velocity = universe.get(left)?.velocity();
            expect.percent("the speed along the blow", velocity.x, -speed, 1.0);
            // Iteration stops a flat face's points in turn, and friction takes up what spin is left.
            let is_flat = is_wall && ["cube", "cylinder"].contains(&name);
            let is_iterated = ["default", "30 Hz", "144 Hz"].contains(&method);
            let percent = if is_flat && is_iterated { 2.0 } else { 1.0 };
            expect.vector_percent("the velocity", velocity, DVec3::X * -speed, percent);
        }
    }
    Ok(())
}

#[test]
fn any_fast_shape_misses_its_like_by_two_centimetres() -> Result<()> {
    let mut expect = Expect::default();
    for ((name, slug), range) in each(slugs(), [5.3, 6.05, 6.8, 8.3]) {
        expect.case(format!("{name} from {range} m"));
        let (mut universe, velocity) = (weightless()?, DVec3::X * BULLET_SPEED);
        let left = universe.add(slug.clone().at([-range, 0.0, 0.0]).velocity(velocity))?;
        universe.add(slug.at([5.3, 0.0, 0.12]).velocity(-velocity))?;
        universe.run(0.2)?;
        expect.vector("the velocity", universe.get(left)?.velocity(), velocity, 1e-4);
    }
    Ok(())
}

/// It is at rest when the step begins, so no contact with the wall is foreseen.
#[test]
fn a_body_that_is_struck_towards_a_thin_wall_stays_before_it() -> Result<()> {
    let half = Geometry::cuboid(dvec3(0.1, 0.1, 0.05)).unwrap();
    let halves = Shape::compound([-0.025, 0.025].map(|z| (DVec3::Z * z, half.clone())));
    let mut expect = Expect::default();
    for (name, shape) in [("cube", Shape::cube(0.1)), ("compound", halves)] {
        for motion in [Motion::Fixed, Motion::Kinematic] {
            expect.case(format!("{name}, {motion:?} wall"));
            let mut universe = weightless()?;
            universe.add(Object::fixed(Shape::cuboid([0.002, 50.0, 50.0])).motion(motion))?;
            let body = universe.add(Object::dynamic(&shape).mass(1.0).at([1.0, 0.0, 0.0]))?;
            universe.add(ball(0.3).at([1.5, 0.0, 0.0]).velocity([-300.0, 0.0, 0.0]))?;
            let places = universe.record(0.2, |universe| Ok(universe.get(body)?.position().x))?;
            expect.that("it stays on its side", places.iter().all(|&x| x > 0.0));
        }
    }
    Ok(())
}
