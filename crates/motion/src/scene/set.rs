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
    /// By the index of each element that has any.
    children: BTreeMap<usize, Vec<usize>>,
    digest: OnceLock<Digest>,
}

impl Set {
    pub fn new(description: doc::Set, assets: Assets, scripts: System) -> Set {
        let ids = description
            .elements
            .iter()
            .map(|element| element.id.clone());
        let index_by_id: BTreeMap<_, _> = ids.zip(0..).collect();
        let mut children = BTreeMap::<usize, Vec<usize>>::new();
        for (index, element) in description.elements.iter().enumerate() {
            if let Some(&parent) = element.parent.as_ref().and_then(|id| index_by_id.get(id)) {
                children.entry(parent).or_default().push(index);
            }
        }
        Set {
            index_by_id,
            children,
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

    /// An element and all that descend from it, parents first.
    pub fn family(&self, index: usize) -> Vec<usize> {
        let mut family = vec![index];
        let mut next = 0;
        while let Some(parent) = family.get(next) {
            // In a job that has an error, an element may descend from itself.
            let children = self.children.get(parent).into_iter().flatten();
            family.extend(children.filter(|&&child| child != index));
            next += 1;
        }
        family
    }

    /// The members of an element's family that have the first of some roles that any of them has,
    /// or else the element alone.
    pub fn parts_for(&self, index: usize, roles: &[doc::Role]) -> Vec<usize> {
        let family = self.family(index);
        for &role in roles {
            let mut parts = family.clone();
            parts.retain(|&part| self.description.elements[part].role == Some(role));
            if !parts.is_empty() {
                return parts;
            }
        }
        vec![index]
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
