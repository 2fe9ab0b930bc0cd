//! Giving a bundle's clusters, which are solved directly, and its soft bodies their turns after each sweep.

use super::Env;
use super::bodies::{Placement, Velocity, quad};
use super::store::widen;
use crate::sim::Twist;
use crate::solver::direct::{Guest, Pass, Workspace};
use crate::solver::{Host, Turn};
use glam::DQuat;
use s2math::lanes::{Lanes, Real};
use std::sync::PoisonError;

#[derive(Default)]
pub(super) struct Guests {
    /// One for each cluster, and spares.
    all: Vec<Guest>,
    count: usize,
}

impl Guests {
    pub fn solved(&self) -> impl Iterator<Item = &Workspace> {
        self.all[..self.count].iter().map(|guest| &guest.workspace)
    }

    /// No two share a body.
    fn run(&mut self, pass: Pass, env: &Env<'_>) {
        env.problem.pool.for_each_mut(&mut self.all[..self.count], 1, |index, guest| {
            guest[0].run(pass, env.problem, env.bundle.guests[0] + index);
        });
    }
}

pub(super) fn load_guests(env: &Env<'_>, guests: &mut Guests) {
    let [first, end] = env.bundle.guests;
    guests.count = end - first;
    guests.all.resize_with(guests.all.len().max(guests.count), Guest::default);
    env.problem.pool.for_each_mut(&mut guests.all[..guests.count], 1, |index, guest| {
        guest[0].load(env.problem, first + index);
    });
}

struct Slots<'a, V: Lanes> {
    placements: &'a [Placement<V>],
    velocities: &'a mut [Velocity<V>],
}

impl<V: Lanes> Host for Slots<'_, V> {
    fn velocity(&self, slot: usize) -> Twist {
        let Velocity { linear, angular } = self.velocities[slot];
        Twist { linear: widen::<V>(linear), angular: widen::<V>(angular) }
    }

    fn set_velocity(&mut self, slot: usize, Twist { linear, angular }: Twist) {
        self.velocities[slot] =
            Velocity { linear: quad::<V>(linear, 0.0), angular: quad::<V>(angular, 0.0) };
    }

    fn placement(&self, slot: usize) -> (Twist, DQuat) {
        let Placement { shift, turn, rotation } = self.placements[slot];
        let moved = Twist { linear: widen::<V>(shift), angular: widen::<V>(turn) };
        (moved, DQuat::from_array(rotation.map(Real::to_f64)).normalize())
    }
}

/// The cloths and solids take these turns before and after the clusters.
fn visit(
    pass: Pass,
    turns: [Option<Turn>; 2],
    env: &Env<'_>,
    host: &mut dyn Host,
    guests: &mut Guests,
) {
    let mut tenant = env.problem.tenant.map(|it| it.lock().unwrap_or_else(PoisonError::into_inner));
    let mut take = |turn: Option<Turn>, host: &mut dyn Host| {
        if let (Some(tenant), Some(turn)) = (&mut tenant, turn) {
            tenant.take_turn(turn, host);
        }
    };
    take(turns[0], host);
    for port in guests.all[..guests.count].iter_mut().flat_map(|guest| &mut guest.ports) {
        port.velocity = host.velocity(port.slot);
    }
    guests.run(pass, env);
    for port in guests.all[..guests.count].iter().flat_map(|guest| &guest.ports) {
        host.set_velocity(port.slot, port.velocity);
    }
    take(turns[1], host);
}

macro_rules! pass {
    ($block:ident, $pass:expr, $turns:expr) => {
        pub(super) fn $block<V: Lanes>(
            env: &Env<'_>,
            placements: &[Placement<V>],
            velocities: &mut [Velocity<V>],
            guests: &mut Guests,
        ) {
            if guests.count > 0 || env.problem.tenant.is_some() {
                visit($pass, $turns, env, &mut Slots { placements, velocities }, guests);
            }
        }
    };
}

pass!(warm_guests, Pass::WarmStart, [Some(Turn::WarmStart), None]);
pass!(push_guests, Pass::Push, [Some(Turn::BeforePush), Some(Turn::AfterPush)]);
pass!(relax_guests, Pass::Relax, [Some(Turn::BeforeRelax), Some(Turn::AfterRelax)]);
pass!(bounce_guests, Pass::Bounce, [None; 2]);
