//! Inverse kinematics as a controller.

use super::*;

const TIP: [f64; 3] = [0.5, 0.0, 0.0];

fn tip(universe: &Universe, arm: ObjectHandle) -> Result<DVec3> {
    Ok(universe.get(universe.part(arm, "lower")?)?.pose().transform_point(TIP.into()))
}

fn on_circle(time: f64) -> DVec3 {
    dvec3(0.6, 0.25 * (3.0 * time).sin(), 0.25 * (3.0 * time).cos())
}

#[test]
fn a_hand_leaves_its_clip_for_a_moving_goal_and_goes_back() -> Result<()> {
    let mut expect = Expect::default();
    for model in JOINTED {
        for (stance, most) in [(Stance::kinematic(), 1e-4), (Stance::servo(1e5, 1e3), 1e-3)] {
            expect.case(format_args!("{model}, {stance:?}"));
            let mut universe = awake()?;
            let arm = universe.add(arm(model))?;
            universe.get_mut(arm)?.play(&waving())?;
            universe.get_mut(arm)?.set_stance("*", stance, 0.0)?;
            universe.run(0.5)?;
            universe
                .get_mut(arm)?
                .reach("lower", Goal::position(on_circle(0.5)).point(TIP).fade(0.5))?;
            let follower = universe.add_controller("follow", move |tick: &mut Tick| {
                let goal = Goal::position(on_circle(tick.time() + tick.time_step()));
                tick.get_mut(arm)?.reach("lower", goal.point(TIP))
            });
            let way = universe.record(0.5, |it| tip(it, arm))?;
            expect.at_most("a step of the fade", worst_jump(&way), 0.06);
            let misses =
                universe.record(2.0, |it| Ok(tip(it, arm)?.distance(on_circle(it.time()))))?;
            expect.at_most("the miss", worst(misses), most);

            universe.remove(follower)?;
            universe.get_mut(arm)?.stop_reaching("lower", 0.5)?;
            expect.at_most(
                "a step back",
                worst_jump(&universe.record(0.6, |it| tip(it, arm))?),
                0.08,
            );
            expect.at_most("the miss of the clip", off_the_wave(&universe, arm)?, 2.0 * most);
        }
    }
    Ok(())
}

#[test]
fn a_goal_out_of_reach_is_neared_within_the_limits_and_reported() -> Result<()> {
    let (mut expect, mut universe) = (Expect::default(), Universe::new());
    let arm = universe.add(arm(Model::Reduced))?;
    // The elbow's limit keeps the tip this far from the shoulder.
    for (distance, nearest) in [(3.0, 1.0), (0.1, f64::cos(1.25))] {
        let way = dvec3(0.6, 0.0, 0.8);
        universe
            .get_mut(arm)?
            .reach("lower", Goal::position(way * distance).point(TIP).fade(0.4))?;
        universe.run(2.0)?;
        expect.vector("the tip", tip(&universe, arm)?, way * nearest, 2e-3);
        expect.near(
            "the error",
            universe.get(arm)?.goal_error("lower")?.0,
            (distance - nearest).abs(),
            1e-3,
        );
    }
    universe.get_mut(arm)?.reach("lower", Goal::position([0.5, 0.3, 0.2]).point(TIP).fade(0.4))?;
    universe.run(1.5)?;
    expect.that("it sleeps at a goal that it has met", universe.get(arm)?.is_asleep());
    Ok(())
}

#[test]
fn feet_stay_on_a_moving_platform_while_the_pelvis_squats() -> Result<()> {
    let (mut expect, mut universe) = (Expect::default(), awake()?);
    let platform = universe.add(Object::kinematic(Part::empty()).velocity([0.05, 0.0, 0.02]))?;
    let person = universe.add(ragdoll::person(Model::Reduced).self_collision(false))?;
    let squat = PoseKeyframes::cubic(
        [(0.0, 1.0), (0.8, 0.7), (1.6, 0.9)].map(|(time, y)| (time, DVec3::Y * y)),
    );
    universe.get_mut(person)?.play(&Clip::new().pose("pelvis", squat))?;
    universe.get_mut(person)?.set_stance("*", Stance::kinematic(), 0.0)?;
    for (side, z) in [("left", -0.15), ("right", 0.15)] {
        let goal = Goal::position([0.1, 0.1, z]).point([0.0, -0.45, 0.0]).relative_to(platform);
        universe.get_mut(person)?.reach(&format!("{side} shin"), goal.fade(0.3))?;
    }
    let wave = Goal::position([0.3, 1.3, 0.3]).point([0.0, -0.3, 0.0]).up_to("right arm");
    universe.get_mut(person)?.reach("right forearm", wave.fade(0.3))?;
    universe.run(0.35)?;
    let errors = universe.record(1.5, |it| {
        let person = it.get(person)?;
        Ok(worst([person.goal_error("left shin")?.0, person.goal_error("right shin")?.0]))
    })?;
    expect.at_most("the slip", worst(errors), 1e-4);
    let foot =
        universe.get(universe.part(person, "left shin")?)?.pose().transform_point(DVec3::Y * -0.45);
    expect.vector("a foot", foot, dvec3(0.1 + 0.05 * 1.85, 0.1, -0.15 + 0.02 * 1.85), 1e-4);
    expect.at_most("the hand", universe.get(person)?.goal_error("right forearm")?.0, 1e-4);
    let chest = universe.get(universe.part(person, "chest")?)?.rotation();
    expect.at_most("the lean of the chest", angle_between(chest, DQuat::IDENTITY), 1e-4);
    Ok(())
}
