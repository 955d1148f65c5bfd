//! Finds the particle effect that a scene's `fx` event names.

use crate::paths;
use reelwright_spec::doc::{Effect, EffectEvent, SPARKS};
use reelwright_spec::load::library_effect;
use reelwright_spec::{Code, Diagnostic, Report};
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) struct Effects {
    by_id: BTreeMap<String, Arc<Effect>>,
    /// The fallback for the name `sparks`, if the job defines no effect with that id.
    built_in_sparks: Option<Arc<Effect>>,
}

impl Effects {
    pub fn new(own: &[Effect]) -> Effects {
        Effects {
            by_id: own
                .iter()
                .map(|effect| (effect.id.clone(), Arc::new(effect.clone())))
                .collect(),
            built_in_sparks: library_effect(SPARKS).map(Arc::new),
        }
    }

    /// The effect of the event at the JSON Pointer `event_path`. An unknown one is reported.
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

        if !report.has_lost_ids(paths::EFFECTS) {
            self.report_unknown(event, format!("{event_path}/effect"), report);
        }
        None
    }

    fn report_unknown(&self, event: &EffectEvent, path: String, report: &mut Report) {
        let message = format!("the job has no effect `{}`", event.effect);
        let problem = Diagnostic::new(Code::UnknownReference, path, message);
        if let Some(id) = event.effect_id()
            && reelwright_library::text("fx", id).is_some()
        {
            let help = format!("add \"library:{id}\" to `documents.fx`");
            return report.error(problem.with_help(help));
        }
        let own_ids = self.by_id.keys().filter(|id| *id != SPARKS);
        let names = own_ids.map(|id| format!("fx.{id}")).chain([SPARKS.into()]);
        report.unknown_name(problem, &event.effect, || names);
    }
}
