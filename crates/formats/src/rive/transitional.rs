//! Names that other crates have yet to move from.

use super::{Artboard, ArtboardLoader};
use reelwright_util::Cache;

#[deprecated = "use Artboard"]
pub type Film = Artboard;

#[deprecated = "use ArtboardLoader::new(cache)"]
pub type Films = ArtboardLoader;

impl Default for ArtboardLoader {
    fn default() -> ArtboardLoader {
        ArtboardLoader::new(&Cache::default())
    }
}
