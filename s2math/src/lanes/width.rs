//! Choosing the lane type at run time.

use super::{Lanes, simd};

/// The arithmetic of a kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// 24 bits, and twice the lanes.
    #[default]
    F32,
    /// 53 bits.
    F64,
}

/// The size of a SIMD register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    /// SSE2, NEON, WebAssembly SIMD, or plain arithmetic.
    Bits128,
    /// AVX2 with FMA.
    Bits256,
    /// AVX-512.
    Bits512,
}

/// Code that is generic over the lane type.
pub trait Kernel {
    /// What it returns.
    type Output;

    /// Runs it with a lane type that this machine supports.
    fn run<V: Lanes>(self) -> Self::Output;
}

impl Width {
    /// The widths of this machine, narrowest first.
    pub fn available() -> Vec<Self> {
        let all = [Self::Bits128, Self::Bits256, Self::Bits512];
        all.into_iter().filter(|&width| width <= Self::widest()).collect()
    }

    /// The widest of this machine.
    pub fn widest() -> Self {
        std::cfg_select! {
            target_arch = "x86_64" => { super::x86::widest() }
            _ => { Self::Bits128 }
        }
    }

    /// The width in bits.
    pub fn bits(self) -> u32 {
        128 << self as u32
    }

    /// Runs a kernel at this width, or at the machine's widest if that is less.
    pub fn run<K: Kernel>(self, precision: Precision, kernel: K) -> K::Output {
        match precision {
            Precision::F32 => simd::run_f32(self, kernel),
            Precision::F64 => simd::run_f64(self, kernel),
        }
    }

    /// The same on four lanes, or as near to that as this width's instructions have. It is faster
    /// where wider packs would be nearly empty.
    pub fn run_on_few<K: Kernel>(self, precision: Precision, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        if precision == Precision::F32 {
            return super::x86::run_four(self, kernel).unwrap_or_else(|it| self.run(precision, it));
        }
        self.min(Self::Bits256).run(precision, kernel)
    }

    /// As [`Self::run`] in f64, which spares the build the kernel's other half.
    pub fn run_f64<K: Kernel>(self, kernel: K) -> K::Output {
        simd::run_f64(self, kernel)
    }
}

/// Runs plain arithmetic with 256-bit registers, if the machine has them, for the compiler to use.
/// The result has the same bits. Only what is inlined gains, so mark the closure `#[inline(always)]`.
#[inline(always)]
pub fn widened<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    work()
}
