//! All the shadows that one group of casters throws on a set.
//!
//! A shadow is a polygon, and to *cut* it is to clip a caster's outline to the face that it falls
//! on. The shadows on the set's solids and decals are cut at once. Damage marks, such as cracks,
//! come and go during a scene, so the shadows on them are cut when they are asked for.

use super::casters::Casters;
use crate::assembly::{Assembly, Part};
use reelwright_draw::Mesh;
use reelwright_util::Digest;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The work that cutting may take beyond what the faces allow for, in clips of one quad to another:
/// for all of a set's solids or decals, and for one layer of a mark.
const BASE_BUDGET: usize = 2_000_000;
const MARK_BASE_BUDGET: usize = 100_000;

/// The shadows on one part, in the world.
#[derive(Clone)]
pub(crate) struct PartShadow {
    /// The part's index among the assembly's solids, or among its decals.
    pub part: usize,
    pub mesh: Arc<Mesh>,
}

/// The shadows on layers of marks, by the index of the element and the digest of the layer's mesh.
/// A `None` is a layer that has no shadow on it.
type MarkShadows = BTreeMap<(usize, Digest), Option<Arc<Mesh>>>;

/// Clones share their casters, and what is known of marks.
#[derive(Clone)]
pub(crate) struct Shadows {
    /// Parts that have no shadow on them are left out.
    pub on_solids: Vec<PartShadow>,
    pub on_decals: Vec<PartShadow>,
    /// This cache holds only marks that no longer grow or move, so the job's marks bound its size.
    on_finished_marks: Arc<Mutex<MarkShadows>>,
    pub casters: Arc<Casters>,
}

impl Shadows {
    /// Cuts the casters' shadows on every solid and decal of a set.
    pub fn cut(casters: Casters, assembly: &Assembly) -> Shadows {
        Shadows {
            on_solids: cut_on_each(&casters, &assembly.solids, 0),
            on_decals: cut_on_each(&casters, &assembly.decals, 0),
            on_finished_marks: Arc::default(),
            casters: casters.into(),
        }
    }

    /// These shadows on the assembly `still`, with those that the same casters throw on the further
    /// parts that `whole` has.
    pub fn extended(&self, still: &Assembly, whole: &Assembly) -> Shadows {
        let mut shadows = self.clone();
        let on_solids = cut_on_each(&self.casters, &whole.solids, still.solids.len());
        let on_decals = cut_on_each(&self.casters, &whole.decals, still.decals.len());
        shadows.on_solids.extend(on_solids);
        shadows.on_decals.extend(on_decals);
        shadows
    }

    /// The shadows on one layer of a mark that grows or moves, and so changes on every frame.
    pub fn on_growing_mark(&self, layer: &Part) -> Option<Arc<Mesh>> {
        let mut shadows = (self.casters).shadows_on(std::slice::from_ref(layer), MARK_BASE_BUDGET);
        shadows.pop().map(|(_, mesh)| Arc::new(mesh))
    }

    /// The shadows on one layer of a mark that stays as it is. They are cut only once.
    pub fn on_finished_mark(&self, layer: &Part) -> Option<Arc<Mesh>> {
        let key = (layer.element, layer.solid.mesh.digest());
        if let Some(known) = self.finished_marks().get(&key) {
            return known.clone();
        }
        // The lock is not held while cutting, so that other frames need not wait.
        let shadow = self.on_growing_mark(layer);
        self.finished_marks().insert(key, shadow.clone());
        shadow
    }

    fn finished_marks(&self) -> MutexGuard<'_, MarkShadows> {
        self.on_finished_marks
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// The shadows on the parts from the index `first`.
fn cut_on_each(casters: &Casters, parts: &[Part], first: usize) -> Vec<PartShadow> {
    let shadows = casters.shadows_on(&parts[first..], BASE_BUDGET).into_iter();
    let shared = |(index, mesh)| PartShadow {
        part: first + index,
        mesh: Arc::new(mesh),
    };
    shadows.map(shared).collect()
}
