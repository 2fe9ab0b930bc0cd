//! Giving the clusters of a bundle, which are solved directly, their turn after each sweep.

use super::Env;
use super::bodies::{Velocity, quad};
use super::store::widen;
use crate::sim::Twist;
use crate::solver::direct::{Guest, Pass, Workspace};
use s2math::lanes::Lanes;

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

fn visit<V: Lanes>(pass: Pass, env: &Env<'_>, velocities: &mut [Velocity<V>], guests: &mut Guests) {
    if guests.count == 0 {
        return;
    }
    for port in guests.all[..guests.count].iter_mut().flat_map(|guest| &mut guest.ports) {
        let Velocity { linear, angular } = velocities[port.slot];
        port.velocity = Twist { linear: widen::<V>(linear), angular: widen::<V>(angular) };
    }
    guests.run(pass, env);
    for port in guests.all[..guests.count].iter().flat_map(|guest| &guest.ports) {
        let [linear, angular] =
            [port.velocity.linear, port.velocity.angular].map(|it| quad::<V>(it, 0.0));
        velocities[port.slot] = Velocity { linear, angular };
    }
}

macro_rules! pass {
    ($block:ident, $pass:expr) => {
        pub(super) fn $block<V: Lanes>(
            env: &Env<'_>,
            velocities: &mut [Velocity<V>],
            guests: &mut Guests,
        ) {
            visit($pass, env, velocities, guests);
        }
    };
}

pass!(warm_guests, Pass::WarmStart);
pass!(push_guests, Pass::Push);
pass!(relax_guests, Pass::Relax);
pass!(bounce_guests, Pass::Bounce);
