//! Many Systems in a Universe. Unless a test says otherwise, the default one runs at 60 Hz in `f32`
//! and a fine one at 1 kHz in `f64`, so that their clocks meet at every third step.

mod across;
mod frames;
mod one_way;
mod rates;
mod stand_ins;
mod transfers;

use crate::physics::fixture::*;

const TWO_WAY: [Interaction; 2] = [Interaction::Adopt, Interaction::Exchange];

fn fine() -> System {
    System::new().name("fine").time_step(0.001).precision(Precision::F64)
}

/// A Universe in which nothing sleeps, with its coarse and its fine System.
fn two_systems(interaction: Interaction) -> Result<(Universe, [SystemHandle; 2])> {
    let mut universe = awake()?;
    let systems = [universe.default_system(), universe.add_system(fine())?];
    universe.set_interaction(systems[0], systems[1], interaction)?;
    Ok((universe, systems))
}

fn host(universe: &Universe, object: ObjectHandle) -> Result<Option<SystemHandle>> {
    Ok(universe.get(object)?.host().map(|system| system.handle()))
}

fn home(universe: &Universe, object: ObjectHandle) -> Result<Option<SystemHandle>> {
    Ok(universe.get(object)?.system().map(|system| system.handle()))
}

fn momentum_and_energy(universe: &Universe) -> (DVec3, f64) {
    let momentum = universe.objects().map(|it| it.momentum()).sum();
    (momentum, universe.objects().map(|it| it.kinetic_energy()).sum())
}
