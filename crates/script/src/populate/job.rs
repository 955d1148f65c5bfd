//! Runs the load-time scripts of each of a job's sets. The elements that they add count against one
//! limit for the whole job.

use super::set::{PopulatedSet, SetBuilder};
use crate::scripts::Scripts;
use reelwright_spec::doc::{Documents, Set, Style};
use reelwright_spec::{Report, limits};
use reelwright_util::Seed;

pub struct Populator<'a> {
    scripts: &'a Scripts,
    style: &'a Style,
    seed: Seed,
    /// How many more elements the job may have.
    remaining_elements: usize,
}

impl<'a> Populator<'a> {
    pub fn new(scripts: &'a Scripts, documents: &'a Documents) -> Populator<'a> {
        let in_sets: usize = documents.sets.iter().map(|set| set.elements.len()).sum();
        let in_props: usize = documents.props.iter().map(|prop| prop.elements.len()).sum();
        Populator {
            scripts,
            style: &documents.style,
            seed: Seed(
                documents
                    .timeline
                    .as_ref()
                    .map_or(0, |timeline| timeline.seed),
            ),
            remaining_elements: (limits::ELEMENTS as usize).saturating_sub(in_sets + in_props),
        }
    }

    /// Runs the scripts of the set at `path`, of its elements, and of the elements that those add.
    pub fn populate(&mut self, written: &Set, path: &str, report: &mut Report) -> PopulatedSet {
        let builder = SetBuilder {
            scripts: self.scripts,
            style: self.style,
            seed: self.seed.named(&written.id),
            remaining_elements: &mut self.remaining_elements,
            report,
            set: PopulatedSet::as_written(written, path),
            ids: written
                .elements
                .iter()
                .map(|element| element.id.clone())
                .collect(),
            generations: vec![0; written.elements.len()],
        };
        builder.build(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Registry;
    use crate::source::{Source, SourceForm};
    use glam::Vec3;
    use serde_json::json;

    fn populate(set: serde_json::Value, own_script: &str) -> (PopulatedSet, Report) {
        let documents: Documents = serde_json::from_value(json!({"sets": [set]})).unwrap();
        let mut report = Report::default();
        let mut scripts = Scripts::new(&Registry::default());
        let source = Source {
            id: "own".into(),
            path: "/own".into(),
            text: own_script.into(),
            form: SourceForm::Text,
        };
        scripts.add(source, &mut report);
        let populated =
            Populator::new(&scripts, &documents).populate(&documents.sets[0], "/set", &mut report);
        (populated, report)
    }

    fn ids(set: &PopulatedSet) -> Vec<&str> {
        set.description
            .elements
            .iter()
            .map(|element| element.id.as_str())
            .collect()
    }

    #[test]
    fn a_generators_copies_hang_on_its_element_and_run_their_own_scripts() {
        let spoke =
            json!({"id": "spoke", "piece": "prim.box", "scripts": [{"name": "own", "args": [10]}]});
        let ring = json!({"name": "ring", "args": [2], "element": spoke});
        let hub = json!({"id": "hub", "piece": "prim.box", "scripts": [ring]});
        let spin = "fn on_update(time, args) { this.yawDeg += args[0] * time; }";

        let (set, report) = populate(json!({"id": "mill", "elements": [hub]}), spin);

        assert!(!report.has_errors());
        assert_eq!(ids(&set), ["hub", "hub.spoke.0", "hub.spoke.1"]);
        assert_eq!(set.element_paths[2], "/set/elements/0/scripts/0/element");
        let second = &set.system.entities[&2];
        assert_eq!(second.parent.as_deref(), Some("hub"));
        let later = second
            .at(second.rest.clone(), 3.0, &|_| Ok(Vec3::ZERO))
            .unwrap();
        assert_eq!(later.yaw_deg, 180.0 + 30.0);
    }

    #[test]
    fn what_an_element_leaves_behind_is_born_when_it_ends() {
        let bomb = json!({
            "id": "bomb", "piece": "prim.box", "bornSec": 1, "lifeSec": 2,
            "scripts": [{"name": "own"}],
        });
        let burst = r#"fn on_destroy(args) { add(#{ id: "ash", piece: "prim.box" }); }"#;

        let (set, _) = populate(json!({"id": "yard", "elements": [bomb]}), burst);

        assert_eq!(ids(&set), ["bomb", "ash"]);
        let is_visible = |index: usize, time_sec: f64| {
            let scripted = &set.system.entities[&index];
            scripted
                .at(scripted.rest.clone(), time_sec, &|_| Ok(Vec3::ZERO))
                .unwrap()
                .visible
        };
        assert_eq!(
            [0.5, 1.0, 3.0].map(|time_sec| is_visible(0, time_sec)),
            [false, true, false]
        );
        assert_eq!(
            [2.9, 3.0].map(|time_sec| is_visible(1, time_sec)),
            [false, true]
        );
    }

    #[test]
    fn an_endless_loop_is_stopped_and_leaves_the_set_incomplete() {
        let set = json!({"id": "yard", "scripts": [{"name": "own"}]});

        let (set, report) = populate(set, "fn on_scene_load(args) {\n loop {} }");

        assert!(!set.is_complete);
        let message = &report.problems().errors[0].message;
        assert!(
            message.starts_with("line 2 ") && message.contains("endless loop"),
            "{message}"
        );
    }
}
