//! Jolt's own release build is optimised at link time, which its crate turns off.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Rust's default linker can't read GCC's intermediate code, and would silently pass it over.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg-bins=-fuse-ld=bfd");
        println!("cargo::rustc-link-arg-bins=-flto");
    }
}
