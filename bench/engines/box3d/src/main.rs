//! The benchmark's scenes on Box3D, with its default solver settings and four substeps.

mod convert;
#[allow(unsafe_code)]
mod world;

fn main() -> std::process::ExitCode {
    bench_runner::main::<world::Box3d>()
}
