//! The benchmark's scenes on MuJoCo, with its default solver and the Euler integrator. It has only
//! reduced coordinates, so it takes the scenes whose joints make trees.

#[allow(unsafe_code)]
mod batch;
#[allow(unsafe_code)]
mod ffi;
mod mjcf;
#[allow(unsafe_code)]
mod simulation;
mod tree;

fn main() -> std::process::ExitCode {
    bench_runner::main::<simulation::Mujoco>()
}
