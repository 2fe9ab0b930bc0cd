//! The benchmark's scenes on Jolt, with its default solver settings and one collision step.

#[allow(unsafe_code)]
mod bodies;
#[allow(unsafe_code)]
mod constraints;
mod convert;
mod groups;
#[allow(unsafe_code)]
mod system;
#[allow(unsafe_code)]
mod workers;

fn main() -> std::process::ExitCode {
    bench_runner::main::<system::Jolt>()
}
