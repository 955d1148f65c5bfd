//! Runs the hooks that belong to loading, and adds the elements that they make to the job.

use crate::embedded;
use crate::hooks::{Addition, Additions, Entity, Outcome};
use crate::registry::{Entry, Registry};
use crate::system::{self, Component, Scripted, System};
use glam::Vec3;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::doc::{Element, ScriptUse};
use reelwright_spec::value::Target;
use reelwright_spec::{Code, Diagnostic, Draft, Severity, limits};
use reelwright_util::Seed;
use std::collections::{BTreeMap, BTreeSet};

/// How many times over an added element may add others.
const GENERATIONS: u32 = 16;

/// A problem to report, or none where it is only the echo of one that has been.
type Step<T = ()> = Result<T, Option<Box<Diagnostic>>>;

/// The system for each set that needs one, by the set's id. Problems go to `draft`.
pub fn populate(draft: &mut Draft, registry: &Registry) -> BTreeMap<String, System> {
    let (mut registry, mut broken, mut systems) =
        (registry.clone(), BTreeSet::new(), BTreeMap::new());
    let sources = draft.documents().scripts.clone();
    for (index, (source, compiled)) in sources.iter().zip(embedded::compile(&sources)).enumerate() {
        match compiled.map_err(|error| {
            draft.report(
                Severity::Error,
                source.problem_on(error.line.unwrap_or(1), &error.message),
            )
        }) {
            Ok(entry) if source.source.is_some() => {
                _ = registry
                    .0
                    .insert(source.id.clone(), Entry::Embedded(index, entry))
            }
            _ => _ = broken.insert(source.id.clone()),
        }
    }
    let documents = draft.documents();
    let written: usize = documents
        .sets
        .iter()
        .map(|set| set.elements.len())
        .chain(documents.props.iter().map(|prop| prop.elements.len()))
        .sum();
    let mut room = (limits::ELEMENTS as usize).saturating_sub(written);
    for set in 0..draft.documents().sets.len() {
        let documents = draft.documents();
        let (own, seed) = (
            &documents.sets[set],
            Seed(documents.timeline.seed).named(&documents.sets[set].id),
        );
        let (id, ids, generations) = (
            own.id.clone(),
            own.elements
                .iter()
                .map(|element| element.id.clone())
                .collect(),
            vec![0; own.elements.len()],
        );
        let mut growth = Growth {
            draft,
            registry: &registry,
            broken: &broken,
            set,
            seed,
            room,
            ids,
            generations,
            system: System::default(),
        };
        let grown = growth.run();
        (room, _) = (growth.room, systems.insert(id, growth.system));
        if let Err(problem) = grown {
            problem
                .into_iter()
                .for_each(|problem| draft.report(Severity::Error, *problem));
            draft.excuse_missing_elements(set);
        }
    }
    systems
}

/// One set, as its scripts add to it.
struct Growth<'a> {
    draft: &'a mut Draft,
    registry: &'a Registry,
    /// The job's scripts that could not be read.
    broken: &'a BTreeSet<String>,
    set: usize,
    seed: Seed,
    room: usize,
    ids: BTreeSet<String>,
    /// For each element, how many additions lie between it and what was written.
    generations: Vec<u32>,
    system: System,
}

/// What the elements that one hook adds have in common.
struct Brood<'a> {
    /// The id of the element whose script it is.
    owner: Option<&'a str>,
    parent: Option<&'a str>,
    born_sec: f32,
    generation: u32,
}

impl Growth<'_> {
    fn elements(&mut self) -> &mut Vec<Element> {
        &mut self.draft.documents().sets[self.set].elements
    }

    fn run(&mut self) -> Step {
        let (path, uses) = (
            format!("/documents/sets/{}", self.set),
            self.draft.documents().sets[self.set].scripts.clone(),
        );
        // Every written use is made before any is run, so that one run reports all that are wrong.
        let (own, written) = (self.components(&uses, &path), self.elements().len());
        let of_written: Vec<_> = (0..written)
            .map(|index| self.components_of(index))
            .collect();
        let mut of_written = of_written
            .into_iter()
            .collect::<Step<Vec<_>>>()?
            .into_iter();
        for component in own? {
            let (before, brood) = (
                self.room,
                Brood {
                    owner: None,
                    parent: None,
                    born_sec: 0.0,
                    generation: 1,
                },
            );
            self.add_from(&component, &brood, |additions| {
                component.script.on_scene_load(additions)
            })?;
            if self.room == before {
                let problem = Diagnostic::new(
                    Code::NoEffect,
                    &component.path,
                    format!("`{}` adds no element to the set", component.name),
                );
                self.draft.report(
                    Severity::Warning,
                    problem.with_help(
                        "a script that moves an element goes in that element's `scripts`",
                    ),
                );
            }
        }
        let mut index = 0;
        while index < self.elements().len() {
            let components = of_written
                .next()
                .map_or_else(|| self.components_of(index), Ok)?;
            if self.elements()[index].is_living() {
                self.bring_to_life(index, components)?;
            }
            index += 1;
        }
        Ok(())
    }

    fn components_of(&mut self, index: usize) -> Step<Vec<Component>> {
        let list_path = format!("/documents/sets/{}/elements", self.set);
        let (path, uses) = (
            self.elements()[index].path(&list_path, index),
            self.elements()[index].scripts.clone(),
        );
        self.components(&uses, &path)
    }

    /// Its problems are reported here.
    fn components(&mut self, uses: &[ScriptUse], path: &str) -> Step<Vec<Component>> {
        let mut made = Vec::new();
        for (index, written) in uses.iter().enumerate() {
            match self.component(written, format!("{path}/scripts/{index}")) {
                Ok(component) => made.push(component),
                Err(problem) => problem
                    .into_iter()
                    .for_each(|problem| self.draft.report(Severity::Error, *problem)),
            }
        }
        if made.len() == uses.len() {
            Ok(made)
        } else {
            Err(None)
        }
    }

    fn component(&mut self, written: &ScriptUse, path: String) -> Step<Component> {
        let (name, entries) = (&written.name, &self.registry.0);
        if self.draft.is_repaired(&path) || self.broken.contains(name) {
            return Err(None);
        }
        let entry = entries
            .get(name)
            .or(entries.get(&name.to_lowercase()))
            .ok_or_else(|| {
                let problem = Diagnostic::new(
                    Code::UnknownReference,
                    format!("{path}/name"),
                    format!("there is no script `{name}`"),
                );
                Box::new(problem.with_help(suggest(name, entries.keys())))
            })?;
        let for_copies = [
            ("element", written.element.is_some()),
            ("staggerSec", written.stagger_sec != 0.0),
        ];
        for (key, _) in for_copies
            .into_iter()
            .filter(|(_, is_given)| *is_given && !matches!(entry, Entry::Generator(_)))
        {
            let problem = Diagnostic::new(
                Code::NoEffect,
                format!("{path}/{key}"),
                format!("`{name}` has no use for `{key}`"),
            );
            self.draft.report(
                Severity::Warning,
                problem.with_help("it is for `grid`, `scatter` and `ring`"),
            );
        }
        self.system.uses_registered |= matches!(entry, Entry::Registered(_));
        let script = entry.make(written).map_err(|error| {
            Box::new(Diagnostic::new(
                Code::Script,
                format!("{path}/args"),
                format!("`{name}`: {}", error.message),
            ))
        })?;
        Ok(Component {
            script,
            name: name.clone(),
            path,
            source: if let Entry::Embedded(index, _) = entry {
                Some(*index)
            } else {
                None
            },
        })
    }

    fn bring_to_life(&mut self, index: usize, components: Vec<Component>) -> Step {
        let (element, generation) = (self.elements()[index].clone(), self.generations[index] + 1);
        let (mut rest, owner) = (entity_of(&element, self.seed), Some(element.id.as_str()));
        for component in &components {
            let created = component
                .script
                .on_create(&mut rest)
                .and_then(|()| system::check(&rest));
            created.map_err(|error| {
                component.blame(
                    &error,
                    &format!("creating `{}`", element.id),
                    &self.draft.documents().scripts,
                )
            })?;
        }
        for component in &components {
            let brood = Brood {
                owner,
                parent: owner,
                born_sec: rest.born_sec,
                generation,
            };
            self.add_from(component, &brood, |additions| {
                component.script.on_scene_load(additions)
            })?;
        }
        // Marks, framing and previews go by the set at rest.
        let at_rest = &mut self.elements()[index];
        (
            at_rest.position_m.0,
            at_rest.yaw_deg,
            at_rest.params.tilt_deg,
        ) = (rest.position_m.into(), rest.yaw_deg, rest.tilt_deg);
        rest.id.clone_from(&element.id);
        let scripted = Scripted {
            rest,
            parent: element.parent.clone(),
            lead_sec: element.lead_sec,
            components,
        };
        if let Some(life_sec) = scripted.rest.life_sec {
            // No scene is playing, so only a point can be found, and anything else is taken to be the origin.
            let locate = |target: &Target| {
                Ok(if let Target::PointM(point_m) = target {
                    *point_m
                } else {
                    Vec3::ZERO
                })
            };
            let last = scripted.at_age(
                scripted.rest.clone(),
                life_sec.into(),
                &locate,
                &self.draft.documents().scripts,
            )?;
            let brood = Brood {
                owner,
                parent: element.parent.as_deref(),
                born_sec: scripted.rest.born_sec + life_sec,
                generation,
            };
            for component in &scripted.components {
                self.add_from(component, &brood, |additions| {
                    component.script.on_destroy(&last, additions)
                })?;
            }
        }
        self.system.entities.insert(element.id, scripted);
        Ok(())
    }

    fn add_from(
        &mut self,
        component: &Component,
        brood: &Brood,
        hook: impl FnOnce(&mut Additions) -> Outcome,
    ) -> Step {
        let place = component.path.rsplit('/').next().unwrap_or_default();
        let mut additions = Additions {
            added: Vec::new(),
            room: self.room,
            seed: self
                .seed
                .named(brood.owner.unwrap_or_default())
                .named(place)
                .0,
        };
        let added = hook(&mut additions).and_then(|()| {
            self.room = additions.room;
            additions
                .added
                .into_iter()
                .try_for_each(|addition| self.add(addition, component, brood))
        });
        let during = brood
            .owner
            .map_or("adding to the set".into(), |id| format!("adding to `{id}`"));
        Ok(added
            .map_err(|error| component.blame(&error, &during, &self.draft.documents().scripts))?)
    }

    fn add(&mut self, addition: Addition, component: &Component, brood: &Brood) -> Outcome {
        let (mut element, origin) = match addition {
            Addition::Json(text) => (
                self.draft.read_element(text)?,
                format!("{}/added/{}", component.path, self.ids.len()),
            ),
            Addition::Copy(mut copy) => {
                // Many elements may carry one generator, and each one's copies need ids of their own.
                copy.id = brood
                    .owner
                    .map_or(copy.id.clone(), |owner| format!("{owner}.{}", copy.id));
                (*copy, format!("{}/element", component.path))
            }
        };
        if brood.generation > GENERATIONS {
            return Err(
                format!("elements have added elements more than {GENERATIONS} times over").into(),
            );
        } else if !self.ids.insert(element.id.clone()) {
            return Err(format!(
                "the set already has an element `{}`; give each its own `id`",
                element.id
            )
            .into());
        }
        (element.origin, element.parent) = (
            Some(origin),
            element.parent.or(brood.parent.map(Into::into)),
        );
        element.born_sec += brood.born_sec;
        self.generations.push(brood.generation);
        self.elements().push(element);
        Ok(())
    }
}

fn entity_of(element: &Element, seed: Seed) -> Entity {
    Entity {
        id: element.id.clone(),
        seed: seed.named(&element.id).0,
        position_m: element.position_m.0.into(),
        yaw_deg: element.yaw_deg,
        tilt_deg: element.params.tilt_deg,
        roll_deg: 0.0,
        visible: true,
        color: element.color.0.0.map(|channel| f32::from(channel) / 255.0),
        brightness: 1.0,
        born_sec: element.born_sec,
        life_sec: element.life_sec,
    }
}
