//! The built-in forces, against closed forms.

mod air;
mod gravity;
mod handling;
mod springs;
mod water;

use crate::physics::fixture::*;
use std::f64::consts::PI;

const AIR: f64 = 1.225;
const WATER: f64 = 1000.0;

fn filled_with(fluid: Fluid) -> Result<Universe> {
    let mut universe = awake()?;
    universe.add(fluid)?;
    Ok(universe)
}

/// Each way of stepping that a force has to suit.
fn systems() -> [(&'static str, System); 6] {
    [
        ("default", System::new()),
        ("direct", System::new().solver(Solver::Direct)),
        ("Verlet", System::new().integrator(Integrator::Verlet)),
        ("RK4", System::new().scheme(Scheme::Forces).integrator(Integrator::Rk4)),
        ("positions", System::new().scheme(Scheme::Positions)),
        ("detection in substeps", System::new().detection(Detection::EachSubstep)),
    ]
}
