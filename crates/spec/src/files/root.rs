//! Tells whether a path stays inside a folder, following symbolic links as the system would.
//!
//! A path need not exist. Nothing outside the folder is looked at on a document's behalf, so an
//! answer never tells whether a file out there exists.

use super::source::{Disk, FileSource};
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

/// More links than this in one path are taken for a loop. Linux gives up after 40.
const MAX_LINKS: usize = 64;

/// A folder that paths are confined to.
pub(super) struct Root {
    /// Absolute, and with no links in it.
    folder: PathBuf,
    /// The places outside the folder that the user's own paths pass through. A document's paths
    /// start from those, and so may pass through the same places.
    approaches: BTreeSet<PathBuf>,
}

impl Root {
    pub fn new(source: &dyn FileSource, folder: &Path) -> Root {
        let mut approaches = BTreeSet::new();
        let resolved = follow(source, folder, |place| {
            approaches.insert(place.to_owned());
            true
        });
        Root {
            folder: resolved.unwrap_or(folder.into()),
            approaches,
        }
    }

    /// Lets documents' paths start from a path that the user gave, which may be outside.
    ///
    /// Returns false if it leaves by a link inside the folder, since such a link is not the user's.
    pub fn approach_by(&mut self, source: &dyn FileSource, path: &Path) -> bool {
        let mut has_met_link = false;
        let resolved = follow(source, path, |place| {
            if self.holds(place) {
                has_met_link |= source.link_target(place).is_some();
            } else if has_met_link {
                return self.approaches.contains(place);
            } else {
                self.approaches.insert(place.to_owned());
            }
            true
        });
        !has_met_link || resolved.is_some_and(|place| self.holds(&place))
    }

    /// Whether `path` leads to the folder or to somewhere in it, by no way round the outside.
    pub fn contains(&self, source: &dyn FileSource, path: &Path) -> bool {
        let may_visit = |place: &Path| self.holds(place) || self.approaches.contains(place);
        follow(source, path, may_visit).is_some_and(|place| self.holds(&place))
    }

    fn holds(&self, resolved: &Path) -> bool {
        resolved.starts_with(&self.folder)
    }
}

/// The one name that all paths to a place on the disk have in common. The place need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    follow(&Disk, path, |_| true).unwrap_or(path.into())
}

/// The absolute path, with no links, that `path` leads to.
///
/// `may_visit` is asked before each place is looked at. There is no result if it refuses one.
fn follow(
    source: &dyn FileSource,
    path: &Path,
    mut may_visit: impl FnMut(&Path) -> bool,
) -> Option<PathBuf> {
    // An empty path means the working directory, but `absolute` refuses one.
    let mut rest = std::path::absolute(Path::new(".").join(path)).ok()?;
    let mut place = PathBuf::new();

    for _ in 0..=MAX_LINKS {
        let mut components = rest.components();
        let target = loop {
            match components.next() {
                None => return Some(place),
                Some(Component::CurDir) => {}
                Some(Component::ParentDir) => {
                    place.pop();
                }
                Some(start @ (Component::Prefix(_) | Component::RootDir)) => place.push(start),
                Some(Component::Normal(name)) => {
                    place.push(name);
                    if !may_visit(&place) {
                        return None;
                    }
                    if let Some(target) = source.link_target(&place) {
                        break target;
                    }
                }
            }
        };
        // A link's target is relative to the folder that holds the link.
        place.pop();
        rest = target.join(components.as_path());
    }
    None
}
