//! Each figure, on states that are posed so that its value is known.

use std::f64::consts::FRAC_PI_2;

use bench_runner::Sample;
use bench_scenes::{Body, Frame, JointKind, SCENES, Scene, Shape, Variation};
use glam::{DQuat, dvec2, dvec3};

use super::*;

fn world_of(scene: &str) -> World {
    Scene::named(scene).unwrap().world()
}

/// The figure for a run whose only sample, at step 30, is the start as changed by `edit`.
fn measure(world: &World, figure: Figure, edit: impl Fn(&mut [State])) -> f64 {
    let mut states: Vec<_> = world.bodies.iter().map(Body::start).collect();
    edit(&mut states);
    let report = Report { samples: vec![Sample { step: 30, states }], ..Report::default() };
    Run::new(world.clone(), &report).figure(figure)
}

#[track_caller]
fn assert_close(value: f64, expected: f64) {
    assert!((value - expected).abs() < 1e-6, "{value} is not {expected}");
}

#[test]
fn scenes_start_with_closed_joints_inside_their_limits() {
    for world in SCENES.iter().map(Scene::world) {
        assert_close(measure(&world, Figure::Gap, |_| ()), 0.0);
        assert_close(measure(&world, Figure::Limits, |_| ()), 0.0);
    }
}

#[test]
fn variations_start_with_closed_joints_and_nothing_overlapping_or_escaped() {
    for name in ["pyramid", "pile", "ragdolls", "chain-32", "many-worlds"] {
        for variation in Variation::ALL {
            let scene = Scene::named(name).unwrap().varied(variation).unwrap();
            let (world, figures) = (scene.world(), [Figure::Gap, Figure::Limits, Figure::DepthMax]);
            let escaped = scene.checks().map(|it| it.figure).filter(|&it| it == Figure::Escaped);
            for figure in figures.into_iter().chain(escaped) {
                let value = measure(&world, figure, |_| ());
                assert!(value < 1e-6, "{name} {variation:?} {figure:?} {value}");
            }
        }
    }
}

#[test]
fn a_tilted_stack_sinks_along_its_own_axis() {
    let world = Scene::named("pyramid").unwrap().varied(Variation::Tilt).unwrap().world();
    let press = |states: &mut [State]| {
        states[world.followed_body()].frame.position -= world.tilt * DVec3::Y * 0.02;
    };
    assert_close(measure(&world, Figure::Sink, press), 0.02);
    assert_close(measure(&world, Figure::Slide, press), 0.0);
}

#[test]
fn a_displaced_box_gives_its_sink_slide_speed_and_depth() {
    let world = World { reach: dvec2(1.0, 0.035), ..world_of("heavy-box") };
    let displace = |states: &mut [State]| {
        states[2].frame.position += dvec3(0.03, -0.02, 0.04);
        states[2].velocity = dvec3(1.0, 0.0, 1.0);
    };
    for (figure, expected) in [
        (Figure::Sink, 0.02),
        (Figure::Slide, 0.05),
        (Figure::Speed, 1.0),
        (Figure::DepthMax, 0.02),
        (Figure::Escaped, 1.0),
        (Figure::Top(dvec3(0.0, 1.48, 0.0)), 0.05),
        (Figure::Tip { step: 30, expected: dvec3(0.0, -0.02, 0.0) }, 2.5),
    ] {
        assert_close(measure(&world, figure, displace), expected);
    }
}

#[test]
fn depth_leaves_out_joined_static_and_ghost_pairs() {
    let ball = |x| Body::dynamic(Shape::Sphere(1.0), Frame::at([x, 0.0, 0.0]));
    let fixed = |x| Body { dynamic: false, ..ball(x) };
    let ghost = Body { collides: false, ..ball(0.5) };
    let bodies = vec![ball(0.0), ball(1.0), ball(2.9), ghost, fixed(9.0), fixed(9.5)];
    let mut world = World { bodies, ..World::default() };
    world.join(JointKind::Ball, Some(1), 0, Frame::default());
    assert_close(measure(&world, Figure::DepthMax, |_| ()), 0.1);
}

#[test]
fn a_percentile_is_taken_by_rank() {
    let values: Vec<_> = (1..=200).map(f64::from).collect();
    assert_eq!([percentile(&values, 99), percentile(&values, 100)], [198.0, 200.0]);
    assert_eq!(percentile(&[], 99), 0.0);
}

#[test]
fn a_displaced_link_opens_both_its_joints() {
    let world = world_of("heavy-chain");
    let displace = |states: &mut [State]| states[7].frame.position.z += 0.1;
    assert_close(measure(&world, Figure::Gap, displace), 0.1);
    assert_close(measure(&world, Figure::Stretch(5.0), displace), 0.04);
}

#[test]
fn joints_count_from_five_degrees_past_their_limits() {
    let world = world_of("ragdolls");
    // The neck swings up to 40°, and the elbow turns from -5° to 140°. Each carries one body.
    let (neck, elbow) = (world.joints[1], world.joints[3]);
    for (joint, axis, degrees, expected) in [
        (neck, DVec3::Z, 44.0, 0.0),
        (neck, DVec3::Y, -46.0, 1.0),
        (elbow, DVec3::X, -9.0, 0.0),
        (elbow, DVec3::X, -11.0, 1.0),
        (elbow, DVec3::X, 144.0, 0.0),
        (elbow, DVec3::X, 146.0, 1.0),
    ] {
        let bend = |states: &mut [State]| {
            let axis = joint.frames[1].rotation * axis;
            states[joint.child].frame.rotation *=
                DQuat::from_axis_angle(axis, f64::to_radians(degrees));
        };
        assert_eq!(measure(&world, Figure::Limits, bend), expected, "{degrees}°");
    }
}

#[test]
fn a_pendulum_at_the_bottom_has_lost_all_its_energy_or_none() {
    let world = world_of("double-pendulum");
    let hang = |rate: f64| {
        move |states: &mut [State]| {
            for state in states {
                let reach = state.frame.position.x;
                state.frame.position = DVec3::NEG_Y * reach;
                state.frame.rotation = DQuat::from_rotation_z(-FRAC_PI_2);
                (state.velocity, state.spin) = (DVec3::X * reach * rate, DVec3::Z * rate);
            }
        }
    };
    // As one 2 m bar, 0.1 m thick, whose centre has fallen 1 m: I/m = 4/3 + 0.01/12.
    let free_swing = f64::sqrt(2.0 * 9.81 / (4.0 / 3.0 + 0.01 / 12.0));
    assert_close(measure(&world, Figure::Energy, hang(0.0)), 1.0);
    assert_close(measure(&world, Figure::Energy, hang(free_swing)), 0.0);
}

#[test]
fn momentum_is_compared_as_a_vector_in_world_axes() {
    let half_turn = |states: &mut [State]| {
        states[0].frame.rotation = DQuat::from_rotation_x(2.0 * FRAC_PI_2);
        states[0].spin *= -1.0;
    };
    assert_close(measure(&world_of("spinner"), Figure::Momentum, half_turn), 2.0);
}

#[test]
fn one_bad_number_spoils_every_figure() {
    let spoil = |states: &mut [State]| states[3].spin.x = f64::NAN;
    for figure in [Figure::Gap, Figure::Limits, Figure::Escaped, Figure::Sink] {
        assert!(measure(&world_of("heavy-chain"), figure, spoil).is_nan(), "{figure:?}");
    }
}
