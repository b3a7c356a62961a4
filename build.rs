//! Tells the crate which network is compiled in, and which coach.

use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::path::{Path, PathBuf};

fn main() -> io::Result<()> {
    choose_network();
    let mut coach = DefaultHasher::new();
    hash_files(Path::new("src/coach"), &mut coach)?;
    println!("cargo::rerun-if-changed=src/coach");
    println!("cargo::rustc-env=BRATEC_COACH={:x}", coach.finish());
    Ok(())
}

fn hash_files(path: &Path, hasher: &mut impl Hasher) -> io::Result<()> {
    if !path.is_dir() {
        return std::fs::read(path).map(|bytes| hasher.write(&bytes));
    }
    let mut paths = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| hash_files(path, hasher))
}

/// `EVALFILE`, as OpenBench sets it, or else the shipped one.
fn choose_network() {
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
