//! Trees of hinges and sliders on a fixed base, which take a short way through the direct solver.

use super::fixture::*;

/// Every kind of joint and of actuator that the short way takes, on a tree that branches.
pub(super) fn arm() -> Object {
    let link = Part::new(Shape::cuboid([0.4, 0.1, 0.08]).at([0.2, 0.0, 0.01])).mass(2.0);
    let end = [0.4, 0.0, 0.0];
    Object::new("base", Shape::cube(0.1))
        .fixed_base(true)
        .model(Model::Reduced)
        .self_collision(false)
        .damping(0.1, 0.2)
        .rotation(DQuat::from_rotation_x(0.4))
        .at([3.0, 2.0, 1.0])
        .part("upper", &link, Joint::hinge("base", DVec3::ZERO, DVec3::Z).armature(0.1).damper(0.5))
        .part("lower", &link, Joint::hinge("upper", end, DVec3::Y).friction(0.8).limits(-1.0, 1.0))
        .part("ram", &link, Joint::slider("lower", end, DVec3::X).spring(900.0).damper(9.0))
        .part("tool", &link, Joint::fixed("ram", end))
        .part("side", &link, Joint::hinge("upper", [0.2, 0.1, 0.0], DVec3::X))
        .control("turn", Control::position(["side"], 8.0, 0.1).cap(1.5).value(1.0))
}

/// A speck on a ball joint, for which the island is stepped in full.
fn with_speck(arm: Object) -> Object {
    arm.part("speck", Part::new(Shape::sphere(0.01)).mass(1e-9), Joint::ball("upper", DVec3::ZERO))
}

#[test]
fn it_moves_and_bears_as_it_does_when_it_is_stepped_in_full() -> Result<()> {
    let mut expect = Expect::default();
    let mut twins = [awake()?, awake()?];
    let arms = [twins[0].add(arm())?, twins[1].add(with_speck(arm()))?];
    for step in 0..90 {
        expect.case(step);
        for (universe, arm) in twins.iter_mut().zip(arms) {
            let tool = universe.part(arm, "tool")?;
            universe.get_mut(tool)?.apply_force([1.0, 2.0, -3.0])?;
            universe.get_mut(tool)?.apply_torque([0.2, 0.0, 0.1])?;
            universe.step()?;
        }
        let [short, full] = [twins[0].get(arms[0])?, twins[1].get(arms[1])?];
        for (own, other) in short.parts().zip(full.parts()) {
            expect.vector("a place", own.position(), other.position(), 1e-3);
            expect.vector("a velocity", own.velocity(), other.velocity(), 1e-2);
        }
        for (own, other) in short.joints().zip(full.joints()) {
            let tolerance = |load: DVec3| 0.1 + 0.01 * load.length();
            expect.vector("a force", own.force(), other.force(), tolerance(other.force()));
            expect.vector("a torque", own.torque(), other.torque(), tolerance(other.torque()));
        }
    }
    Ok(())
}

/// Forks within forks, and enough links for several packs, the last of them part full.
#[test]
fn a_bush_has_the_same_bits_at_any_width_and_moves_as_when_stepped_in_full() -> Result<()> {
    let twig = Part::new(Shape::cuboid([0.4, 0.2, 0.2]).at([0.2, 0.0, 0.0])).mass(1.0);
    let bush = (0..14).fold(arm(), |bush, index| {
        let parent = if index < 2 { "upper".into() } else { format!("twig {}", index / 3) };
        let joint = Joint::hinge(&*parent, [0.4, 0.0, 0.0], DVec3::AXES[index % 3]).spring(200.0);
        bush.part(&*format!("twig {index}"), &twig, joint)
    });
    let run = |bush: Object, width| {
        let mut universe = awake_with(System::new().time_step(0.001))?;
        universe.limit_simd_width(Some(width))?;
        let bush = universe.add(bush)?;
        universe.step_n(300)?;
        Ok::<_, Error>(Vec::from_iter(universe.get(bush)?.parts().map(|it| it.position())))
    };
    let widths = s2api::simd_widths();
    let short = run(bush.clone(), widths[0])?;
    for &width in &widths[1..] {
        assert_eq!(run(bush.clone(), width)?, short, "{width} bits");
    }
    let mut expect = Expect::default();
    for (own, other) in short.into_iter().zip(run(with_speck(bush), widths[0])?) {
        expect.vector("a place", own, other, 1e-4);
    }
    Ok(())
}

#[test]
fn a_chaotic_pendulum_keeps_its_energy_for_minutes() -> Result<()> {
    let mut universe = awake()?;
    let bar = Part::new(Shape::cuboid([1.0, 0.2, 0.2]).at([0.5, 0.0, 0.0])).mass(1.0);
    let pendulum = Object::new("base", Part::empty())
        .fixed_base(true)
        .model(Model::Reduced)
        .self_collision(false)
        .rotation(DQuat::from_rotation_x(0.5))
        .part("upper", &bar, Joint::hinge("base", DVec3::ZERO, DVec3::Z))
        .part("lower", &bar, Joint::hinge("upper", DVec3::X, DVec3::Y));
    let pendulum = universe.add(pendulum)?;
    let heads = universe.record(180.0, |it| {
        let it = it.get(pendulum)?;
        Ok(it.center_of_mass().y + it.kinetic_energy() / (it.mass() * GRAVITY))
    })?;
    let last = &heads[heads.len() - 600..];
    Expect::default().near("its energy, as a height", last.iter().sum::<f64>() / 600.0, 0.0, 0.003);
    Ok(())
}

#[test]
fn islands_that_are_solved_in_waves_move_as_each_does_alone() -> Result<()> {
    let ends = [1, 80].map(|count| {
        let mut universe = awake()?;
        universe.set_thread_pool(ThreadPool::new(1)?);
        let arms = universe.add_all(vec![arm().filter(Filter::NONE); count])?;
        let lump = Object::dynamic(Shape::cube(1.0))
            .filter(Filter::NONE)
            .angular_velocity([1.0, 2.0, 0.0]);
        let lumps = universe.add_all(vec![lump; 120 * count])?;
        universe.step_n(10)?;
        let poses = |all: &[ObjectHandle]| {
            Vec::from_iter(all.iter().map(|&it| universe.get(it).unwrap().center_of_mass()))
        };
        Ok::<_, Error>([poses(&arms), poses(&lumps)])
    });
    let [alone, crowded] = ends;
    for (alone, crowded) in alone?.iter().zip(crowded?) {
        assert!(crowded.iter().all(|it| *it == alone[0]));
    }
    Ok(())
}
