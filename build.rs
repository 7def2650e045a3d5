//! Rebuilds the crate when a file that is built into the binary changes, and tells it whether the
//! target has a code generator.

fn main() {
    println!("cargo::rerun-if-changed=scenarios");
    println!("cargo::rerun-if-changed=strategies");

    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    // Windows forbids the instruction that gives the size of an ARM processor's cache lines.
    let has_neon =
        target("ARCH") == "aarch64" && target("ENDIAN") == "little" && target("FAMILY") == "unix";
    if has_neon {
        println!("cargo::rustc-cfg=neon");
    }
    if has_neon || target("ARCH") == "x86_64" {
        println!("cargo::rustc-cfg=machine_code");
    }
}
