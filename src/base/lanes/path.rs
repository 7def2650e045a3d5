//! The choice of vector instructions, made at run time. Every path gives the same bits.

use crate::base::error::{Error, Result};

/// A set of vector instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub enum VectorPath {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
}

impl VectorPath {
    /// Every path that works here, the fastest first.
    pub fn available() -> Vec<Self> {
        let mut paths = Vec::new();
        #[cfg(target_arch = "x86_64")]
        {
            paths.extend(pulp::x86::V4::try_new().map(Self::Avx512));
            paths.extend(pulp::x86::V3::try_new().map(Self::Avx2));
        }
        paths.push(Self::Portable);
        paths
    }

    pub fn fastest() -> Self {
        Self::available()[0]
    }

    pub fn named(name: &str) -> Result<Self> {
        let paths = Self::available();
        let found = paths.iter().find(|path| path.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = paths.iter().map(|path| path.name()).collect();
            Error::input(format!("this processor has no vector path `{name}`"))
                .help(format!("choose from: {}", names.join(", ")))
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
        }
    }
}
