//! Names the build by its sources, so that every machine that builds one commit agrees on whose frames are whose.

use sha2::{Digest, Sha256};
use std::path::Path;

fn main() -> std::io::Result<()> {
    let mut hasher = Sha256::new();
    // A package has no workspace round it, but its own lock file has the checksum of every other crate.
    let in_workspace = Path::new("../../library/data").is_dir();
    for root in if in_workspace {
        &["..", "../../library", "../../Cargo.lock"][..]
    } else {
        &["src", "Cargo.lock"]
    } {
        println!("cargo::rerun-if-changed={root}");
        add(Path::new(root), &mut hasher)?;
    }
    let hex: String = hasher
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    println!("cargo::rustc-env=REELWRIGHT_BUILD={hex}");
    Ok(())
}

fn add(path: &Path, hasher: &mut Sha256) -> std::io::Result<()> {
    const SOURCES: [&str; 6] = ["rs", "wgsl", "json", "toml", "lock", "ttf"];
    if path.is_dir() {
        let mut paths = path
            .read_dir()?
            .map(|entry| Ok(entry?.path()))
            .collect::<std::io::Result<Vec<_>>>()?;
        paths.sort();
        return paths.iter().try_for_each(|path| add(path, hasher));
    }
    if path.is_file()
        && path
            .extension()
            .is_some_and(|ending| SOURCES.iter().any(|source| ending == *source))
    {
        // Git may check text out with either kind of line ending.
        let contents: Vec<_> = std::fs::read(path)?
            .into_iter()
            .filter(|byte| *byte != b'\r')
            .collect();
        hasher.update(path.file_name().unwrap_or_default().as_encoded_bytes());
        hasher.update(Sha256::digest(contents));
    }
    Ok(())
}
