//! Computes the *build id*: a SHA-256 of all the sources that Reelwright is built from.
//!
//! A run reuses a frame, and a merge accepts one, only if the same build drew it. The id is made
//! from sources and not from the binary, so that it is the same on every machine and target.

use sha2::{Digest, Sha256};
use std::io;
use std::path::{Path, PathBuf};

/// The kinds of file that can change a picture: code, shaders, library documents and fonts.
const SOURCE_EXTENSIONS: [&str; 7] = ["rs", "wgsl", "json", "otf", "ttf", "toml", "lock"];

/// The whole `crates` folder is hashed, so a new crate is covered without being listed here.
const WORKSPACE_ROOTS: &[&str] = &["..", "../../library", "../../Cargo.lock"];
/// A published package stands alone, but its lock file has the checksum of every other crate.
const PACKAGE_ROOTS: &[&str] = &["src", "Cargo.lock"];

fn main() -> io::Result<()> {
    let is_in_workspace = Path::new("../../library/data").is_dir();
    let roots = if is_in_workspace {
        WORKSPACE_ROOTS
    } else {
        PACKAGE_ROOTS
    };

    let mut hasher = Sha256::new();
    for root in roots {
        println!("cargo::rerun-if-changed={root}");
        hash_tree(Path::new(root), &mut hasher)?;
    }

    let hash = hasher.finalize();
    let hex: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
    println!("cargo::rustc-env=REELWRIGHT_BUILD={hex}");
    Ok(())
}

/// Hashes the name and the contents of each source file under `path`, in order of name.
fn hash_tree(path: &Path, hasher: &mut Sha256) -> io::Result<()> {
    if path.is_dir() {
        for child in sorted_children(path)? {
            hash_tree(&child, hasher)?;
        }
    } else if is_source(path) {
        // Git may check text out with either kind of line ending.
        let mut contents = std::fs::read(path)?;
        contents.retain(|&byte| byte != b'\r');
        hasher.update(path.file_name().unwrap_or_default().as_encoded_bytes());
        hasher.update(Sha256::digest(contents));
    }
    Ok(())
}

fn sorted_children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut children = Vec::new();
    for entry in folder.read_dir()? {
        children.push(entry?.path());
    }
    children.sort();
    Ok(children)
}

fn is_source(path: &Path) -> bool {
    let extension = path.extension().and_then(|extension| extension.to_str());
    path.is_file() && extension.is_some_and(|extension| SOURCE_EXTENSIONS.contains(&extension))
}
