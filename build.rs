//! Rebuilds the crate when a file that is built into the binary changes.

fn main() {
    println!("cargo::rerun-if-changed=scenarios");
    println!("cargo::rerun-if-changed=strategies");
}
