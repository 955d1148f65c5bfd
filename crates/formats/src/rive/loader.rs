//! Loads the Rive artboards that a job asks for, and reports their faults as diagnostics.

use super::artboard::Artboard;
use super::error::LoadError;
use super::load::{Usage, load};
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::doc::Playback;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::Cache;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Loads the artboards of one job. Each is read once however often it is asked for, and the limits
/// on size apply to all of them together.
pub struct ArtboardLoader {
    /// By the address of the file's bytes, and what was asked of it.
    loaded: BTreeMap<(usize, Playback), Arc<Artboard>>,
    usage: Usage,
    cache: Cache,
}

impl ArtboardLoader {
    /// `cache` will hold the smaller copies of embedded images.
    pub fn new(cache: &Cache) -> ArtboardLoader {
        ArtboardLoader {
            loaded: BTreeMap::new(),
            usage: Usage::default(),
            cache: cache.clone(),
        }
    }

    /// The artboard and animation that `playback` chooses from `file`.
    ///
    /// `path` is the JSON pointer of the overlay layer or decal that asks, for diagnostics. The
    /// first time that an artboard is loaded, one warning names all its features that are not
    /// played. A file is recognised by its address, so its bytes must outlive this loader.
    pub fn get(
        &mut self,
        playback: &Playback,
        file: &[u8],
        path: &str,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Arc<Artboard>, Box<Diagnostic>> {
        let key = (file.as_ptr().addr(), playback.clone());
        if let Some(artboard) = self.loaded.get(&key) {
            return Ok(artboard.clone());
        }

        let file_name = playback.rive.as_deref().unwrap_or_default();
        let loaded = load(playback, file, &mut self.usage, &self.cache)
            .map_err(|error| error_diagnostic(&error, file_name, path))?;
        if !loaded.unsupported.is_empty() {
            warnings.push(unsupported_warning(loaded.unsupported, file_name, path));
        }

        let artboard = Arc::new(loaded.artboard);
        self.loaded.insert(key, artboard.clone());
        Ok(artboard)
    }
}

fn error_diagnostic(error: &LoadError, file_name: &str, path: &str) -> Diagnostic {
    if let LoadError::UnknownName {
        job_field,
        name,
        choices,
    } = error
    {
        let message = format!("`{file_name}` {error}");
        Diagnostic::new(
            Code::UnknownReference,
            format!("{path}/{job_field}"),
            message,
        )
        .with_help(suggest(name, choices))
    } else {
        let message = format!("cannot use `{file_name}`: {error}");
        Diagnostic::new(Code::Syntax, format!("{path}/rive"), message)
    }
}

fn unsupported_warning(features: BTreeSet<String>, file_name: &str, path: &str) -> Diagnostic {
    let features = Vec::from_iter(features).join(", ");
    let message = format!("`{file_name}` is played without its {features}");
    Diagnostic::new(Code::Unsupported, format!("{path}/rive"), message)
        .with_help("key what matters in a timeline, on shapes, bones and images")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rive::format::Record;
    use crate::rive::names::{Key, Kind};
    use crate::rive::test_file::{file_of, square_artboard};

    /// Two artboards: `small`, which has a state machine, and `large`.
    fn two_artboards() -> Vec<u8> {
        file_of(&[
            Record::new(Kind::BACKBOARD),
            square_artboard(10.0).with(Key::NAME, "small"),
            Record::new(Kind::STATE_MACHINE),
            square_artboard(20.0).with(Key::NAME, "large"),
        ])
    }

    fn playback(artboard: Option<&str>) -> Playback {
        Playback {
            rive: Some("a.riv".into()),
            artboard: artboard.map(String::from),
            ..Playback::default()
        }
    }

    #[test]
    fn an_artboard_is_chosen_by_name_and_warned_of_once() {
        let file = two_artboards();
        let mut loader = ArtboardLoader::new(&Cache::new(0));
        let mut warnings = Vec::new();
        for (name, side) in [(None, 10.0), (Some("large"), 20.0), (None, 10.0)] {
            let artboard = loader.get(&playback(name), &file, "/0", &mut warnings);
            assert_eq!(artboard.unwrap().size.x, side);
        }

        assert_eq!(warnings.len(), 1);
        assert_eq!(
            warnings[0].message,
            "`a.riv` is played without its state machines"
        );
    }

    #[test]
    fn an_error_points_at_the_field_that_is_wrong() {
        let error = |name, file: &[u8]| {
            let mut loader = ArtboardLoader::new(&Cache::new(0));
            let result = loader.get(&playback(name), file, "/0", &mut Vec::new());
            result.unwrap_err()
        };

        let unknown = error(Some("lagre"), &two_artboards());
        assert_eq!(unknown.path, "/0/artboard");
        assert_eq!(unknown.message, "`a.riv` has no artboard `lagre`");

        let damaged = error(None, &file_of(&[]));
        assert_eq!(damaged.path, "/0/rive");
        assert_eq!(damaged.message, "cannot use `a.riv`: it has no artboard");
    }
}
