//! A set: the scenery that scenes play on.
//!
//! A set is made of *elements*: single objects, such as a wall or a lamp.

use super::digest::document_digest;
use reelwright_script::System;
use reelwright_spec::doc;
use reelwright_stage::{Assets, Layout};
use reelwright_util::heap::apart;
use reelwright_util::{Cache, Digest, Keep};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// A set whose scripts have added their elements, and whose files are decoded.
///
/// It has no meshes. Those are built on demand, so that a job pays only for the sets that it shows.
pub struct Set {
    /// The set's document, including the elements that its scripts added.
    pub description: doc::Set,
    pub assets: Assets,
    /// The scripts that move its elements.
    pub scripts: System,
    index_by_id: BTreeMap<String, usize>,
    digest: OnceLock<Digest>,
}

impl Set {
    pub fn new(description: doc::Set, assets: Assets, scripts: System) -> Set {
        let ids = description
            .elements
            .iter()
            .map(|element| element.id.clone());
        Set {
            index_by_id: ids.zip(0..).collect(),
            description,
            assets,
            scripts,
            digest: OnceLock::new(),
        }
    }

    pub fn id(&self) -> &str {
        &self.description.id
    }

    pub fn element_index(&self, id: &str) -> Option<usize> {
        self.index_by_id.get(id).copied()
    }

    pub fn element_id(&self, index: usize) -> &str {
        &self.description.elements[index].id
    }

    /// A digest of everything that decides how the set looks at rest, for cache keys.
    pub fn digest(&self) -> Digest {
        *self
            .digest
            .get_or_init(|| document_digest(&self.description, &self.assets))
    }

    /// The geometry of its elements.
    pub fn layout(&self, cache: &Cache) -> Arc<Layout> {
        cache.get_or_make(self.digest(), Keep::NextFrame, || {
            apart(|| Layout::new(&self.description.elements, &self.assets))
        })
    }
}
