//! What each frequency of detection promises.

use super::fixture::*;
use std::f64::consts::TAU;

const OTHERS: [Detection; 2] = [Detection::EachSubstep, Detection::Every(4)];

fn detecting(detection: Detection, substeps: u32) -> Result<Universe> {
    awake_with(System::new().detection(detection).substeps(substeps))
}

fn in_space(detection: Detection, substeps: u32) -> Result<Universe> {
    weightless_with(System::new().detection(detection).substeps(substeps))
}

/// Expects each substep to come within a share of a closed form that each step misses by thrice that.
fn expect_better(
    what: &str,
    truth: f64,
    share: f64,
    run: impl Fn(Detection) -> Result<f64>,
) -> Result<()> {
    let mut expect = Expect::default();
    expect.percent(what, run(Detection::EachSubstep)?, truth, 100.0 * share);
    let miss = run(Detection::EachStep)? / truth - 1.0;
    expect.at_least("the miss of each step", miss.abs(), 3.0 * share);
    Ok(())
}

/// A bead on a smooth rod that turns at ω leaves its tip at ω·√(2·L² − r²). The rod turns by 1 rad
/// in a step, and the error is of first order in its turn between detections.
#[test]
fn each_substep_follows_a_ball_that_a_fast_bar_slings() -> Result<()> {
    expect_better("the speed", 60.0 * f64::sqrt(2.0 - 0.09), 0.04, |detection| {
        let mut universe = in_space(detection, 64)?;
        let bar = Object::dynamic(Shape::cuboid([2.0, 0.02, 0.2])).motion(Motion::Kinematic);
        universe.add(bar.friction(0.0).angular_velocity(60.0 * DVec3::Z))?;
        let ball = universe.add(ball(0.01).friction(0.0).at([0.3, 0.05, 0.0]))?;
        universe.run(0.2)?;
        Ok(universe.get(ball)?.velocity().length())
    })
}

/// Each corner of a smooth polygon leaves cos(2π/n) of the speed, so that after a time t the speed
/// is v/(1 + π/n·v·t/r). The ball goes round by 0.7 rad in a step.
#[test]
fn each_substep_keeps_the_speed_of_a_ball_in_a_curved_track() -> Result<()> {
    const SIDES: u32 = 128;
    let truth = 20.0 / (1.0 + TAU / 2.0 / f64::from(SIDES) * 20.0 * 0.2 / 0.45);
    expect_better("the speed", truth, 0.03, |detection| {
        let mut universe = in_space(detection, 64)?;
        let side = |index: u32| {
            let turn = DQuat::from_rotation_z(TAU * f64::from(index) / f64::from(SIDES));
            // Long enough that its ends lie deep behind its neighbours, and only its face is met.
            Object::fixed(Shape::cuboid([0.1, 0.1, 0.4]))
                .friction(0.0)
                .pose((turn * DVec3::X * 0.55, turn))
        };
        universe.add_all((0..SIDES).map(side))?;
        let ball = universe
            .add(ball(0.05).friction(0.0).at([0.45, 0.0, 0.0]).velocity(20.0 * DVec3::Y))?;
        universe.run(0.2)?;
        Ok(universe.get(ball)?.velocity().length())
    })
}

/// An elastic ball with 0.1 m of play between two walls, which it crosses 2.5 times in a step.
fn rattle(system: System) -> Result<(Universe, ObjectHandle, [ObjectHandle; 2])> {
    let mut universe = Universe::with_system(system.substeps(100))?;
    universe.set_gravity(DVec3::ZERO)?;
    let wall =
        |side: f64| Object::fixed(Shape::cube(1.0)).restitution(1.0).at([0.6 * side, 0.0, 0.0]);
    let walls = [universe.add(wall(-1.0))?, universe.add(wall(1.0))?];
    let ball = Object::dynamic(Shape::sphere(0.05).contact_events(true)).mass(1.0).restitution(1.0);
    let ball = universe.add(ball.velocity(15.0 * DVec3::X))?;
    Ok((universe, ball, walls))
}

/// A bounce waits for the end of its substep, which is a fortieth of a crossing.
#[test]
fn each_substep_sees_several_bounces_in_a_step() -> Result<()> {
    for scheme in [Scheme::Impulses, Scheme::Positions] {
        expect_better("the bounces", 75.0, 0.04, |detection| {
            let (mut universe, ..) = rattle(System::new().scheme(scheme).detection(detection))?;
            let began =
                |it: &Universe| it.events().filter(|it| it.kind == EventKind::ContactBegan).count();
            Ok(universe.record(0.5, |it| Ok(began(it)))?.into_iter().sum::<usize>() as f64)
        })?;
    }
    Ok(())
}

/// The mean force times the step is the change of momentum, to the rounding of `f32`.
#[test]
fn contacts_that_come_and_go_within_a_step_report_their_mean_force() -> Result<()> {
    let (mut universe, ball, walls) = rattle(System::new().detection(Detection::EachSubstep))?;
    let mut expect = Expect::default();
    for _ in 0..20 {
        let before = universe.get(ball)?.momentum();
        universe.step()?;
        let ball = universe.get(ball)?;
        expect.vector("the impulse", ball.contact_force() * STEP, ball.momentum() - before, 1e-3);
        for (wall, side) in walls.into_iter().zip([-1.0, 1.0]) {
            let blows = universe.get(wall)?.contact_force().x * side * STEP / 30.0;
            expect.near("the blows on a wall", blows, blows.round().clamp(1.0, 2.0), 1e-3);
        }
    }
    Ok(())
}

#[test]
fn what_is_given_for_a_step_lasts_through_it_and_no_longer() -> Result<()> {
    let mut expect = Expect::default();
    for detection in OTHERS {
        expect.case(format_args!("{detection:?}"));
        let mut universe = in_space(detection, 5)?;
        let pushed = universe.add(cube())?;
        let guided = universe.add(cube().motion(Motion::Kinematic).at([5.0, 0.0, 0.0]))?;
        let curve = Keyframes::cubic([(0.0, 0.0), (0.1, 1.0), (0.2, 0.0)]);
        let prescription = Prescription::curve(curve.clone());
        let driven = universe.add(cube().at([0.0, 5.0, 0.0]).prescribe("root.x", prescription))?;
        universe.get_mut(pushed)?.apply_force(60.0 * DVec3::X)?;
        universe.get_mut(guided)?.set_target(dvec3(5.0, 1.0, 0.0))?;
        for _ in 0..3 {
            universe.step()?;
            expect.vector("the velocity", universe.get(pushed)?.velocity(), DVec3::X, 1e-6);
            expect.near("the target", universe.get(guided)?.position().y, 1.0, 1e-12);
            expect.near(
                "the curve",
                universe.get(driven)?.position().x,
                curve.value(universe.time())?,
                1e-5,
            );
        }
    }
    Ok(())
}

/// The rope is jerked taut within one step, and is slack before.
#[test]
fn each_substep_reports_a_joints_mean_load() -> Result<()> {
    let mut universe = in_space(Detection::EachSubstep, 8)?;
    let ball = universe.add(ball(0.1).at([0.9, 0.0, 0.0]).velocity(4.0 * DVec3::X))?;
    let rope = universe.add(Constraint::rope(Connector::point(World, DVec3::ZERO), ball, 1.0))?;
    let forces = universe.record(0.2, |it| Ok(it.get(rope)?.force().x))?;
    let change = universe.get(ball)?.momentum().x - 4.0;
    let mut expect = Expect::default();
    expect.at_most("the change", change, -3.9);
    expect.near("the impulse", forces.iter().sum::<f64>() * STEP, change, 1e-4);
    Ok(())
}

/// Every contact of sliding boxes is due in every step.
#[test]
fn every_n_steps_looks_n_times_less_for_the_same_motion() -> Result<()> {
    let slide = |detection| {
        let mut universe = detecting(detection, 4)?;
        universe.add(ground())?;
        let tiles =
            (0..10).map(|it| tile().at([0.0, 0.05, 3.0 * f64::from(it)]).velocity(20.0 * DVec3::X));
        let tiles = universe.add_all(tiles)?;
        let way = universe.travel(tiles[0], 2.0)?.x;
        Ok::<_, Error>((universe.get(universe.default_system())?.pairs_examined() as f64, way))
    };
    let ((usual, way), mut expect) = (slide(Detection::EachStep)?, Expect::default());
    expect.near("the looks", usual, 1200.0, 0.0);
    for steps in [2, 4, 8] {
        expect.case(steps);
        let (looks, its_way) = slide(Detection::Every(steps))?;
        // A new contact is looked at once more, in its second step.
        expect.near("the looks", looks, usual / f64::from(steps), 10.0);
        expect.near("the way", its_way, way, GIVE);
    }
    Ok(())
}

#[test]
fn dropped_cubes_stack_and_sleep_at_any_frequency() -> Result<()> {
    let mut expect = Expect::default();
    for detection in OTHERS.into_iter().chain([Detection::Every(10)]) {
        expect.case(format_args!("{detection:?}"));
        let mut universe = detecting(detection, 4)?;
        universe.allow_sleep(true);
        let floor = universe.add(ground())?;
        let cubes =
            universe.add_all((0..5).map(|it| cube().at([0.0, 0.5 + 0.7 * f64::from(it), 0.0])))?;
        universe.run(4.0)?;
        expect.vector("the top", universe.get(cubes[4])?.position(), DVec3::Y * 2.25, 2.0 * GIVE);
        expect.that("it sleeps", universe.get(cubes[4])?.is_asleep());
        expect.percent("the weight", universe.get(floor)?.contact_force().y, -5.0 * GRAVITY, 1.0);
    }
    Ok(())
}

/// A ball comes at a thin wall from afar, or is beside it when it is thrown or struck, in each step
/// between two detections.
#[test]
fn nothing_tunnels_between_detections() -> Result<()> {
    let mut expect = Expect::default();
    for (way, wait) in
        ["shot", "thrown", "struck"].into_iter().flat_map(|it| (0..8).map(move |wait| (it, wait)))
    {
        for speed in [2.0, 40.0] {
            expect.case(format_args!("{way} at {speed} m/s after {wait} steps"));
            let mut universe = in_space(Detection::Every(8), 4)?;
            // Turned, so that its box takes in the ball from the start.
            let turn = DQuat::from_rotation_z(0.7);
            let along = turn * DVec3::X;
            universe.add(Object::fixed(Shape::cuboid([0.01, 4.0, 4.0])).rotation(turn))?;
            let run_up = speed * STEP * (f64::from(wait) + 0.5);
            let flying =
                |from: f64| ball(0.02).at(-along * (from + run_up)).velocity(along * speed);
            let ball = universe.add(if way == "shot" {
                flying(0.025)
            } else {
                ball(0.02).at(-along * 0.06)
            })?;
            if way == "struck" {
                universe.add(flying(0.1))?;
            } else if way == "thrown" {
                universe.run(f64::from(wait) * STEP)?;
                universe.get_mut(ball)?.set_velocity(along * speed)?;
            }
            let reached = universe.record(0.5, |it| Ok(it.get(ball)?.position().dot(along)))?;
            expect.at_most("the furthest", reached.iter().copied().fold(f64::MIN, f64::max), 0.0);
            expect.at_least(
                "the furthest",
                reached.iter().copied().fold(f64::MIN, f64::max),
                -0.03,
            );
        }
    }
    Ok(())
}

#[test]
fn a_new_or_moved_body_is_looked_at_in_the_next_step() -> Result<()> {
    let mut universe = detecting(Detection::Every(16), 4)?;
    universe.add(ground())?;
    let moved = universe.add(cube().at([3.0, 9.0, 0.0]))?;
    universe.step_n(2)?;
    let new = universe.add(cube().at([0.0, 0.25, 0.0]))?;
    universe.get_mut(moved)?.set_position([3.0, 0.25, 0.0])?;
    universe.step()?;
    for cube in [new, moved] {
        assert!(universe.get(cube)?.contact_force().y > 0.5 * GRAVITY);
    }
    Ok(())
}

#[test]
fn a_ball_rebounds_to_its_height_at_any_frequency() -> Result<()> {
    let mut expect = Expect::default();
    for detection in OTHERS {
        expect.case(format_args!("{detection:?}"));
        let mut universe = detecting(detection, 4)?;
        universe.add(ground().restitution(0.8))?;
        let ball = universe.add(ball(0.1).restitution(0.8).at([0.0, 2.1, 0.0]))?;
        universe.run(0.8)?;
        let heights = universe.record(0.8, |it| Ok(it.get(ball)?.position().y - 0.1))?;
        expect.percent("the rebound", worst(heights), 1.28, 1.0);
    }
    Ok(())
}

#[test]
fn a_collision_across_systems_keeps_momentum_at_any_frequency() -> Result<()> {
    let mut expect = Expect::default();
    for (detection, interaction) in
        OTHERS.into_iter().flat_map(|it| [(it, Interaction::Adopt), (it, Interaction::Exchange)])
    {
        expect.case(format_args!("{detection:?}, {interaction:?}"));
        let mut universe = in_space(detection, 4)?;
        let fine = System::new().time_step(0.005).substeps(5).precision(Precision::F64);
        let fine = universe.add_system(fine.detection(detection))?;
        universe.set_interaction(universe.default_system(), fine, interaction)?;
        let elastic = ball(0.1).restitution(1.0);
        let struck = universe.add(&elastic)?;
        universe.add(elastic.system(fine).at([-1.0, 0.0, 0.0]).velocity(7.0 * DVec3::X))?;
        universe.run(0.5)?;
        let momentum = universe.objects().map(|it| it.momentum()).sum();
        expect.vector("the momentum", momentum, 7.0 * DVec3::X, 7e-5);
        expect.percent("the speed handed on", universe.get(struck)?.velocity().x, 7.0, 1.0);
    }
    Ok(())
}

#[test]
fn a_count_of_steps_out_of_range_is_refused() {
    for steps in [0, s2api::limits::MAX_DETECTION_STEPS + 1] {
        let error =
            Universe::with_system(System::new().detection(Detection::Every(steps))).unwrap_err();
        assert!(error.to_string().contains("between detections"), "{error}");
    }
}
