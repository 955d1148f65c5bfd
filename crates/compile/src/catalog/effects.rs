//! Finds the particle effect that a scene's `fx` event names.

use crate::paths;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::doc::{Effect, EffectEvent, SPARKS};
use reelwright_spec::load::library_effect;
use reelwright_spec::{Code, Diagnostic, Report};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) struct Effects {
    by_id: BTreeMap<String, Arc<Effect>>,
    /// The fallback for the name `sparks`, if the job defines no effect with that id.
    built_in_sparks: Option<Arc<Effect>>,
    /// Each missing effect is warned of once.
    warned_of: RefCell<BTreeSet<String>>,
}

impl Effects {
    pub fn new(own: &[Effect]) -> Effects {
        Effects {
            by_id: own
                .iter()
                .map(|effect| (effect.id.clone(), Arc::new(effect.clone())))
                .collect(),
            built_in_sparks: library_effect(SPARKS).map(Arc::new),
            warned_of: RefCell::default(),
        }
    }

    /// A missing effect is only a warning, since the scene can be drawn without it.
    pub fn find(
        &self,
        event: &EffectEvent,
        event_path: &str,
        report: &mut Report,
    ) -> Option<Arc<Effect>> {
        let own = event.effect_id().and_then(|id| self.by_id.get(id));
        let built_in = self
            .built_in_sparks
            .as_ref()
            .filter(|_| event.effect_id() == Some(SPARKS));
        if let Some(effect) = own.or(built_in) {
            return Some(effect.clone());
        }

        let name = &event.effect;
        if !report.has_lost_ids(paths::EFFECTS) && self.warned_of.borrow_mut().insert(name.clone())
        {
            let message = format!("the job carries no effect `{name}`, so it is not drawn");
            let problem =
                Diagnostic::new(Code::UnsupportedFx, format!("{event_path}/effect"), message);
            report.warning(problem.with_help(self.advice_for(event)));
        }
        None
    }

    fn advice_for(&self, event: &EffectEvent) -> String {
        if let Some(id) = event.effect_id()
            && library_effect(id).is_some()
        {
            return format!("add \"library:{id}\" to `documents.fx`");
        }
        let own_ids = self.by_id.keys().filter(|id| *id != SPARKS);
        suggest(
            &event.effect,
            own_ids.map(|id| format!("fx.{id}")).chain([SPARKS.into()]),
        )
    }
}
