//! Chooses the network that is compiled in: `EVALFILE`, as OpenBench sets it, or else the shipped one.

use std::path::PathBuf;

fn main() {
    let given = std::env::var_os("EVALFILE").filter(|path| !path.is_empty());
    let path = given.map_or(PathBuf::from("tables/network.nnue"), PathBuf::from);
    let path = std::path::absolute(path).expect("the path is not empty");
    let bytes =
        std::fs::read(&path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()));
    assert!(bytes.starts_with(b"BRATECNN"), "{} is not a Bratec network", path.display());
    println!("cargo::rerun-if-env-changed=EVALFILE");
    // Also when the checkout has moved, and the path with it.
    println!("cargo::rerun-if-changed={}", path.display());
    println!("cargo::rustc-env=BRATEC_NETWORK={}", path.display());
}
