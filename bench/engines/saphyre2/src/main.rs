//! Runs one of the benchmark's scenes on Saphyre2.

fn main() -> std::process::ExitCode {
    bench_runner::main::<bench_saphyre2::Saphyre2>()
}
