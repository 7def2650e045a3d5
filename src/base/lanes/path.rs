//! The choice of vector instructions, made at run time. Every path gives the same bits.

use crate::base::error::{Error, Place, Result};

const VARIABLE: &str = "WAGERLAB_VECTOR";

/// A set of vector instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct VectorPath {
    pub(super) instructions: Instructions,
    /// Whether somebody asked for it, and so wants it used whatever that costs.
    is_named: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    #[cfg(neon)]
    Neon,
}

impl VectorPath {
    pub const PORTABLE: Self = Self::of(Instructions::Portable);

    #[inline(always)]
    pub(super) const fn of(instructions: Instructions) -> Self {
        Self { instructions, is_named: true }
    }

    /// Every path that works here, the fastest first.
    pub fn available() -> Vec<Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Instructions::Avx512),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Instructions::Avx2),
            #[cfg(neon)]
            Some(Instructions::Neon),
            Some(Instructions::Portable),
        ];
        sets.into_iter().flatten().map(Self::of).collect()
    }

    pub fn fastest() -> Self {
        Self { is_named: false, ..Self::available()[0] }
    }

    /// The one that the environment names, or else the fastest.
    pub fn chosen() -> Result<Self> {
        match std::env::var(VARIABLE) {
            Ok(name) if !name.is_empty() => {
                Self::named(&name).map_err(|error| error.at(&Place::named(VARIABLE)))
            }
            _ => Ok(Self::fastest()),
        }
    }

    pub fn is_named(self) -> bool {
        self.is_named
    }

    /// The proof that it has AVX2, as AVX-512 does too.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn avx2(self) -> Option<pulp::x86::V3> {
        match self.instructions {
            Instructions::Portable => None,
            Instructions::Avx2(features) => Some(features),
            Instructions::Avx512(features) => Some(*features),
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn avx512(self) -> Option<pulp::x86::V4> {
        if let Instructions::Avx512(features) = self.instructions { Some(features) } else { None }
    }

    #[inline(always)]
    pub fn is_avx512(self) -> bool {
        match self.instructions {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512(_) => true,
            _ => false,
        }
    }

    /// The same without AVX-512, for scalar work that the compiler would turn into gathers and
    /// scatters. With those, moving ended runs took twice as long on a Zen 5.
    pub fn without_gathers(self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(features) = self.avx2() {
            return Self::of(Instructions::Avx2(features));
        }
        self
    }

    pub fn has_machine_code(self) -> bool {
        !matches!(self.instructions, Instructions::Portable)
    }

    /// Whether its vectors have 256 bits or more.
    pub fn has_wide_vectors(self) -> bool {
        cfg!(target_arch = "x86_64") && self.has_machine_code()
    }

    /// Without such instructions, `floor` and `mul_add` would be slow calls into a library.
    #[inline(always)]
    pub fn has_fused_multiply(self) -> bool {
        cfg!(target_arch = "aarch64") || self.has_wide_vectors()
    }

    /// The available path of that `name`, in any letter case.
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
        match self.instructions {
            Instructions::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512(_) => "avx512",
            #[cfg(neon)]
            Instructions::Neon => "neon",
        }
    }
}
