//! Rebuilds the binary when a scenario that it embeds changes.

fn main() {
    println!("cargo::rerun-if-changed=scenarios");
}
