//! The choice of vector instructions, made at run time.

use fearless_simd::Level;

/// An instruction set that this CPU is known to support.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    name: &'static str,
    pub(crate) level: Level,
}

impl SimdLevel {
    /// Every name that a level has on some CPU.
    pub const NAMES: [&str; 6] = ["avx512", "avx2", "sse4.2", "sse2", "neon", "portable"];

    /// The levels that this CPU can run, widest first. There is always one.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let candidates = [
            ("avx512", best.as_avx512().map(Level::Avx512)),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("sse2", best.as_sse2().map(Level::Sse2)),
        ];
        #[cfg(target_arch = "aarch64")]
        let candidates = [("neon", best.as_neon().map(Level::Neon))];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let candidates: [(&str, Option<Level>); 0] = [];

        let mut levels: Vec<Self> = candidates
            .into_iter()
            .filter_map(|(name, level)| Some(Self { name, level: level? }))
            .collect();
        if levels.is_empty() {
            levels.push(Self { name: "portable", level: best });
        }
        levels
    }

    /// Whether a vector has at least 256 bits.
    pub fn has_wide_vectors(self) -> bool {
        self.name.starts_with("avx")
    }

    pub const fn name(self) -> &'static str {
        self.name
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::available()[0]
    }
}
