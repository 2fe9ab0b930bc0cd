//! Springs, dampers, motors and friction in joints.

use std::f64::consts::TAU;

use super::fixture::*;

/// A body with one coordinate along or about Y, on which its mass or its moment of inertia is 2.
#[derive(Clone, Copy, Debug)]
enum Rig {
    Hinge(Model),
    Slider(Model),
    Distance,
    Ball(Model),
}

impl Rig {
    const ALL: [Self; 7] = [
        Self::Hinge(Model::Maximal),
        Self::Slider(Model::Maximal),
        Self::Distance,
        Self::Ball(Model::Maximal),
        Self::Hinge(Model::Reduced),
        Self::Slider(Model::Reduced),
        Self::Ball(Model::Reduced),
    ];

    fn turns(self) -> bool {
        matches!(self, Self::Hinge(_) | Self::Ball(_))
    }

    /// The coordinate's value at the start. A distance needs room to shrink.
    fn start(self) -> f64 {
        if matches!(self, Self::Distance) { 10.0 } else { 0.0 }
    }

    fn build(self, settings: impl Fn(Constraint) -> Constraint) -> Result<Running> {
        let mut universe = weightless()?;
        let body = if self.turns() { flywheel(2.0) } else { ball(0.5).mass(2.0) };
        let (post, body) = (universe.add(post())?, universe.add(body.at(DVec3::Y * self.start()))?);
        universe.add(settings(match self {
            Self::Hinge(_) => Constraint::hinge(post, body).axis(DVec3::Y),
            Self::Slider(_) => Constraint::slider(post, body).axis(DVec3::Y),
            Self::Distance => Constraint::distance(World, body).at(DVec3::ZERO),
            Self::Ball(_) => Constraint::ball(post, body).axis(DVec3::Y),
        }))?;
        let part = universe.get(body)?.root().handle();
        if let Self::Hinge(model) | Self::Slider(model) | Self::Ball(model) = self {
            universe.merge([post, body], model)?;
        }
        Ok(Running { rig: self, universe, body: part })
    }
}

struct Running {
    rig: Rig,
    universe: Universe,
    body: PartHandle,
}

impl Running {
    /// Applies a steady effort from outside, and returns the coordinate's state at the end, with
    /// its position counted from the start.
    fn load(&mut self, effort: f64, seconds: f64) -> Result<CoordinateState> {
        self.universe.drive(seconds, |universe| {
            let (mut body, load) = (universe.get_mut(self.body)?, DVec3::Y * effort);
            if self.rig.turns() { body.apply_torque(load) } else { body.apply_force(load) }
        })?;
        let inner = self.universe.get(self.body)?.object().joints().flat_map(|it| it.coordinates());
        let mut states = inner.chain(self.universe.constraints().flat_map(|it| it.coordinates()));
        let mut state = states.next().expect("it has one");
        state.position -= self.rig.start();
        Ok(state)
    }
}

/// Runs `check` on each kind of joint, built with `settings`.
fn on_every_rig(
    settings: impl Fn(Constraint) -> Constraint,
    check: impl Fn(&mut Expect, &mut Running) -> Result<()>,
) -> Result<()> {
    let mut expect = Expect::default();
    for rig in Rig::ALL {
        expect.case(format!("{rig:?}"));
        check(&mut expect, &mut rig.build(&settings)?)?;
    }
    Ok(())
}

/// T = 2π·√(m/k).
#[test]
fn a_spring_swings_with_its_natural_period() -> Result<()> {
    on_every_rig(
        |joint| joint.spring(50.0),
        |expect, running| {
            running.load(30.0, 0.1)?;
            let swing = (0..180).map(|_| Ok(running.load(0.0, STEP)?.position));
            let swing = swing.collect::<Result<Vec<_>>>()?;
            expect.percent("the period", period(&swing), TAU * f64::sqrt(2.0 / 50.0), 1.0);
            Ok(())
        },
    )
}

/// q = F/k, whether the spring is soft or far too stiff for an explicit step (ω·h = 3 a substep).
#[test]
fn a_spring_sags_by_the_load_over_its_stiffness() -> Result<()> {
    for stiffness in [200.0, 1e6] {
        on_every_rig(
            |joint| joint.spring(stiffness).damper(40.0),
            |expect, running| {
                let state = running.load(-100.0, 2.0)?;
                expect.percent("the sag", state.position, -100.0 / stiffness, 1.0);
                expect.percent("the effort", state.spring_effort, 100.0, 1.0);
                Ok(())
            },
        )?;
    }
    Ok(())
}

#[test]
fn a_spring_settles_at_its_rest_position() -> Result<()> {
    let mut expect = Expect::default();
    for rig in Rig::ALL {
        expect.case(format!("{rig:?}"));
        let mut running =
            rig.build(|joint| joint.spring(200.0).damper(40.0).rest(rig.start() + 0.7))?;
        expect.percent("the position", running.load(0.0, 2.0)?.position, 0.7, 1.0);
    }
    Ok(())
}

/// v = F/c·(1 − exp(−c·t/m)).
#[test]
fn a_damper_brings_a_loaded_joint_to_a_steady_speed() -> Result<()> {
    on_every_rig(
        |joint| joint.damper(4.0),
        |expect, running| {
            let speed = 0.5 * (1.0 - f64::exp(-2.0));
            expect.percent("the speed", running.load(2.0, 1.0)?.velocity, speed, 1.0);
            Ok(())
        },
    )
}

/// It holds any load up to its own effort, and takes that much off a greater one.
#[test]
fn joint_friction_holds_and_then_slips() -> Result<()> {
    on_every_rig(
        |joint| joint.friction(5.0),
        |expect, running| {
            let held = running.load(4.9, 2.0)?;
            expect.near("the creep", held.position, 0.0, 0.001);
            expect.percent("the holding effort", held.friction_effort, -4.9, 1.0);
            let slipping = running.load(-7.0, 1.0)?;
            expect.percent("the speed", slipping.velocity, (-7.0 + 5.0) / 2.0, 1.0);
            expect.percent("the slipping effort", slipping.friction_effort, 5.0, 1.0);
            Ok(())
        },
    )
}

#[test]
fn an_effort_motor_accelerates_by_its_effort_over_the_inertia() -> Result<()> {
    on_every_rig(
        |joint| joint.motor(Motor::effort(3.0)),
        |expect, running| {
            let state = running.load(0.0, 1.0)?;
            expect.percent("the speed", state.velocity, 1.5, 1.0);
            expect.percent("the effort", state.motor_effort, 3.0, 1.0);
            Ok(())
        },
    )
}

#[test]
fn a_velocity_motor_keeps_its_speed_under_a_load() -> Result<()> {
    on_every_rig(
        |joint| joint.motor(Motor::velocity(1.2, 100.0)),
        |expect, running| {
            let state = running.load(-30.0, 1.0)?;
            expect.percent("the speed", state.velocity, 1.2, 1.0);
            expect.percent("the effort", state.motor_effort, 30.0, 1.0);
            Ok(())
        },
    )
}

/// At rest k·(target − q) + feed-forward balances the load.
#[test]
fn a_servo_falls_short_by_the_load_that_is_not_fed_forward() -> Result<()> {
    let mut expect = Expect::default();
    for rig in Rig::ALL {
        expect.case(format!("{rig:?}"));
        let servo = Motor::servo(rig.start() + 1.0, 200.0, 40.0).feed_forward(10.0);
        let state = rig.build(|joint| joint.motor(servo))?.load(-50.0, 2.0)?;
        expect.percent("the shortfall", 1.0 - state.position, (50.0 - 10.0) / 200.0, 1.0);
        expect.percent("the effort", state.motor_effort, 50.0, 1.0);
    }
    Ok(())
}

/// The hinge's rate and angle after a time, for each length of step and number of substeps.
fn motor_runs(
    model: Model,
    body: &Object,
    motor: Motor,
    seconds: f64,
    check: impl Fn(&mut Expect, f64, f64),
) -> Result<()> {
    let mut expect = Expect::default();
    for step in [1.0 / 30.0, STEP, 0.001] {
        for substeps in [1, 4, 16] {
            expect.case(format!("h = {step:.4}, {substeps} substeps"));
            let mut universe = awake_with(System::new().time_step(step).substeps(substeps))?;
            let (_, hinge) = hang(&mut universe, model, body.clone(), |post, body| {
                Constraint::hinge(post, body).at(DVec3::ZERO).axis(DVec3::Z).motor(motor)
            })?;
            universe.run(seconds)?;
            check(&mut expect, universe.get(hinge)?.velocity(), universe.get(hinge)?.position());
        }
    }
    Ok(())
}

in_both_models!(a_motors_cap_is_a_torque_whatever_the_step);
/// ω = τ·t/I.
fn a_motors_cap_is_a_torque_whatever_the_step(model: Model) -> Result<()> {
    motor_runs(model, &flywheel(2.0), Motor::velocity(100.0, 10.0), 2.0, |expect, rate, _| {
        expect.percent("the rate", rate, 10.0, 0.5);
    })
}

/// An effort of 10 on an inertia of 2 gives a rate of 2 in 0.4 s.
#[test]
fn so_is_that_of_any_motor_on_any_joint() -> Result<()> {
    let motors = [
        Motor::velocity(100.0, 10.0),
        Motor::servo(50.0, 1e6, 1e3).cap(10.0),
        Motor::effort(99.0).cap(10.0),
    ];
    motors.into_iter().try_for_each(|motor| {
        on_every_rig(
            |joint| joint.motor(motor),
            |expect, running| {
                expect.percent("the rate", running.load(0.0, 0.4)?.velocity, 2.0, 0.5);
                Ok(())
            },
        )
    })
}

in_both_models!(so_is_that_of_a_control_or_a_prescription);
fn so_is_that_of_a_control_or_a_prescription(model: Model) -> Result<()> {
    let wheel = Part::new(Shape::sphere(0.5)).mass(20.0);
    let rig = post().part("wheel", wheel, Joint::hinge("root", DVec3::ZERO, DVec3::Z)).model(model);
    let controlled =
        |control: Control| rig.clone().control("drive", control.cap(10.0).value(100.0));
    let drives = [
        ("velocity", controlled(Control::velocity(["wheel"]))),
        ("position", controlled(Control::position(["wheel"], 1e4, 10.0))),
        ("effort", controlled(Control::effort(["wheel"]))),
        ("prescription", rig.clone().prescribe("wheel", Prescription::velocity(100.0).cap(10.0))),
    ];
    let mut expect = Expect::default();
    for ((name, rig), (method, system)) in each(drives, systems()) {
        expect.case(format!("{name}, {method}"));
        let mut universe = awake_with(system)?;
        let rig = universe.add(rig)?;
        universe.run(2.0)?;
        expect.percent("the rate", universe.get(rig)?.speed("wheel")?, 10.0, 0.5);
    }
    Ok(())
}

in_both_models!(a_motor_holds_a_bar_that_is_within_its_cap);
/// Holding the bar level takes m·g·L/2 = 9.81 N·m.
fn a_motor_holds_a_bar_that_is_within_its_cap(model: Model) -> Result<()> {
    motor_runs(model, &level_bar(0.01), Motor::velocity(0.0, 10.5), 5.0, |expect, _, angle| {
        expect.at_most("the sag in degrees", angle.to_degrees().abs(), 0.5);
    })
}

in_both_models!(a_motor_yields_to_a_bar_that_is_over_its_cap);
/// ω = t·(9.81 − 9)/(m·L²/3). The small difference magnifies any error in the torques 12 times.
fn a_motor_yields_to_a_bar_that_is_over_its_cap(model: Model) -> Result<()> {
    motor_runs(model, &level_bar(0.01), Motor::velocity(0.0, 9.0), 0.2, |expect, rate, _| {
        expect.percent("the rate", -rate, 0.2 * (GRAVITY - 9.0) / (2.0 / 3.0), 3.0);
    })
}

in_both_models!(a_motor_between_free_bodies_turns_them_opposite_ways);
/// Inertias of 1 and 3 share a relative rate of 4 rad/s so that their momenta cancel.
fn a_motor_between_free_bodies_turns_them_opposite_ways(model: Model) -> Result<()> {
    let mut universe = weightless()?;
    let wheels = universe.add_all([flywheel(3.0), flywheel(1.0).at(DVec3::X)])?;
    let hinge = Constraint::hinge(wheels[0], wheels[1]).axis(DVec3::X);
    universe.add(hinge.motor(Motor::velocity(4.0, 10.0)))?;
    let (wheels, _) = assemble(&mut universe, model, &wheels)?;
    universe.run(1.0)?;
    let mut expect = Expect::default();
    for (wheel, rate) in wheels.into_iter().zip([-1.0, 3.0]) {
        expect.vector_percent(
            "the spin",
            universe.get(wheel)?.angular_velocity(),
            DVec3::X * rate,
            1.0,
        );
    }
    Ok(())
}
