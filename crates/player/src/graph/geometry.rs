//! The value on a pass graph's geometry wire: some of a set's elements (single objects), and the
//! indirect light that earlier nodes have given them.

use super::lightmap::{BakeRequest, BakedLighting};
use crate::shot_view::ShotView;
use reelwright_draw::indirect::SearchSettings;
use reelwright_light::BakeOptions;
use reelwright_spec::doc::{Filter, ShadingModel};
use reelwright_stage::Selection;
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone)]
pub(super) struct Geometry<'a> {
    pub filter: &'a Filter,
    /// The elements that the filter lets through.
    pub selection: Selection,
    /// The settings of screen-space ambient occlusion, if an `ssao` node came before.
    pub occlusion: Option<SearchSettings>,
    /// The settings of screen-space global illumination, if an `ssgi` node came before.
    pub bounce: Option<SearchSettings>,
    bake: Option<BakeRequest>,
    /// Baked lazily, when a node first draws with it. Clones share the result.
    baked: Rc<OnceCell<BakedLighting>>,
}

impl<'a> Geometry<'a> {
    /// With no light but the preset's own.
    pub fn new(view: &ShotView, filter: &'a Filter) -> Geometry<'a> {
        Geometry {
            filter,
            selection: view.sampler.layout().select(filter),
            occlusion: None,
            bounce: None,
            bake: None,
            baked: Rc::default(),
        }
    }

    pub fn bake(&self) -> Option<BakeRequest> {
        self.bake
    }

    pub fn set_bake(&mut self, bake: Option<BakeRequest>) {
        self.bake = bake;
        self.baked = Rc::default();
    }

    /// Its lightmap on the view's frame, if it has one and the style takes light.
    pub fn baked_lighting(&self, view: &ShotView, options: &BakeOptions) -> Option<&BakedLighting> {
        let bake = self.bake.filter(|_| view.look.model == ShadingModel::Cel)?;
        Some(
            self.baked
                .get_or_init(|| bake.lighting(view, self.filter, &self.selection, options)),
        )
    }
}
