//! Populates one set: runs the load-time hooks of its scripts, and appends the elements (single
//! objects) that they add. Added elements may have scripts too, which run in turn.

use crate::component::{Component, check_entity};
use crate::hooks::{Addition, Additions, Entity, Outcome};
use crate::scripts::Scripts;
use crate::system::{Scripted, System};
use glam::Vec3;
use reelwright_spec::doc::{Element, ScriptUse, Set, Style};
use reelwright_spec::value::Target;
use reelwright_spec::{Code, Diagnostic, Report, load};
use reelwright_util::Seed;
use std::collections::BTreeSet;

/// The longest chain of elements in which each was added by the one before.
const MAX_GENERATIONS: u32 = 16;

/// A set after its scripts have run.
pub struct PopulatedSet {
    /// The written elements come first, each in the state that `on_create` left it in.
    pub description: Set,
    /// How many of the elements were written in the document, and not added by scripts.
    pub written_count: usize,
    /// The JSON Pointer of each element. An added one has a place below the script that added it.
    pub element_paths: Vec<String>,
    pub system: System,
    /// False if a script failed, so that elements may be missing. The job then has an error.
    pub is_complete: bool,
}

impl PopulatedSet {
    pub(super) fn as_written(set: &Set, path: &str) -> PopulatedSet {
        let written_count = set.elements.len();
        PopulatedSet {
            description: set.clone(),
            written_count,
            element_paths: (0..written_count)
                .map(|index| format!("{path}/elements/{index}"))
                .collect(),
            system: System::default(),
            is_complete: false,
        }
    }
}

/// In its methods, `None` means that an error has been reported, and that work on the set stops.
pub(super) struct SetBuilder<'a> {
    pub scripts: &'a Scripts,
    pub style: &'a Style,
    pub seed: Seed,
    /// How many more elements the job may have.
    pub remaining_elements: &'a mut usize,
    pub report: &'a mut Report,
    pub set: PopulatedSet,
    pub ids: BTreeSet<String>,
    /// For each element: 0 if it was written, and otherwise 1 more than the element that added it.
    /// The set itself counts as 0.
    pub generations: Vec<u32>,
}

/// What the elements that one hook adds have in common.
struct Batch<'a> {
    /// The id of the element whose script it is. A script on the set has none.
    owner: Option<&'a str>,
    /// The default parent, for added elements that name no parent.
    parent: Option<&'a str>,
    born_sec: f32,
    generation: u32,
}

impl SetBuilder<'_> {
    pub fn build(mut self, path: &str) -> PopulatedSet {
        self.set.is_complete = self.run_all(path).is_some();
        self.set
    }

    fn run_all(&mut self, path: &str) -> Option<()> {
        // Every written use is checked before any is run, so that one run reports all that are
        // wrong.
        let set_components = self.components(&self.set.description.scripts.clone(), path);
        let of_written: Vec<_> = (0..self.set.written_count)
            .map(|index| self.components_of(index))
            .collect();
        let of_written: Vec<_> = of_written.into_iter().collect::<Option<_>>()?;

        for component in set_components? {
            self.run_on_set(&component)?;
        }
        for (index, components) in of_written.into_iter().enumerate() {
            self.run_on_element(index, components)?;
        }

        // The list grows as its elements add others.
        let mut index = self.set.written_count;
        while index < self.set.description.elements.len() {
            let components = self.components_of(index)?;
            self.run_on_element(index, components)?;
            index += 1;
        }
        Some(())
    }

    fn components_of(&mut self, index: usize) -> Option<Vec<Component>> {
        let uses = self.set.description.elements[index].scripts.clone();
        self.components(&uses, &self.set.element_paths[index].clone())
    }

    fn components(&mut self, uses: &[ScriptUse], owner_path: &str) -> Option<Vec<Component>> {
        let mut components = Vec::new();
        for (index, written) in uses.iter().enumerate() {
            self.set.system.uses_registered |= self.scripts.is_registered(&written.name);
            let path = format!("{owner_path}/scripts/{index}");
            components.extend(self.scripts.component(written, path, self.report));
        }
        (components.len() == uses.len()).then_some(components)
    }

    fn run_on_set(&mut self, component: &Component) -> Option<()> {
        let count_before = self.ids.len();
        let batch = Batch {
            owner: None,
            parent: None,
            born_sec: 0.0,
            generation: 1,
        };
        self.add_from(component, &batch, |additions| {
            component.script.on_scene_load(additions)
        })?;

        if self.ids.len() == count_before {
            let message = format!("`{}` adds no element to the set", component.name);
            let help = "a script that moves an element goes in that element's `scripts`";
            self.report
                .warning(Diagnostic::new(Code::NoEffect, &component.path, message).with_help(help));
        }
        Some(())
    }

    fn run_on_element(&mut self, index: usize, components: Vec<Component>) -> Option<()> {
        let element = &mut self.set.description.elements[index];
        if !element.is_living() {
            return Some(());
        }
        let rest = self.report.ok(create(element, &components, self.seed))?;
        // Damage marks, framing and previews use the set at rest, so the result of `on_create` is
        // copied back into the element.
        element.position_m.0 = rest.position_m.into();
        element.yaw_deg = rest.yaw_deg;
        element.params.tilt_deg = rest.tilt_deg;
        let scripted = Scripted {
            rest,
            parent: element.parent.clone(),
            lead_sec: element.lead_sec,
            components,
        };

        let id = scripted.rest.id.as_str();
        let children = Batch {
            owner: Some(id),
            parent: Some(id),
            born_sec: scripted.rest.born_sec,
            generation: self.generations[index] + 1,
        };
        for component in &scripted.components {
            self.add_from(component, &children, |additions| {
                component.script.on_scene_load(additions)
            })?;
        }

        if let Some(life_sec) = scripted.rest.life_sec {
            let last = self.report.ok(last_state(&scripted, life_sec))?;
            let remains = Batch {
                parent: scripted.parent.as_deref(),
                born_sec: scripted.rest.born_sec + life_sec,
                ..children
            };
            for component in &scripted.components {
                self.add_from(component, &remains, |additions| {
                    component.script.on_destroy(&last, additions)
                })?;
            }
        }
        self.set.system.entities.insert(index, scripted);
        Some(())
    }

    /// Runs a hook that may add elements, and adds them.
    fn add_from(
        &mut self,
        component: &Component,
        batch: &Batch,
        hook: impl FnOnce(&mut Additions) -> Outcome,
    ) -> Option<()> {
        let Err(error) = self.try_add_from(component, batch, hook) else {
            return Some(());
        };
        let activity = batch
            .owner
            .map_or("adding to the set".into(), |id| format!("adding to `{id}`"));
        self.report.error(*component.diagnose(&error, &activity));
        None
    }

    fn try_add_from(
        &mut self,
        component: &Component,
        batch: &Batch,
        hook: impl FnOnce(&mut Additions) -> Outcome,
    ) -> Outcome {
        // The last step of its path is its place in its owner's list of scripts.
        let place_in_list = component.path.rsplit('/').next().unwrap_or_default();
        let seed = self
            .seed
            .named(batch.owner.unwrap_or_default())
            .named(place_in_list);
        let mut additions = Additions {
            added: Vec::new(),
            remaining_elements: *self.remaining_elements,
            seed: seed.0,
        };
        hook(&mut additions)?;

        *self.remaining_elements = additions.remaining_elements;
        for addition in additions.added {
            self.add(addition, component, batch)?;
        }
        Ok(())
    }

    fn add(&mut self, addition: Addition, component: &Component, batch: &Batch) -> Outcome {
        let (mut element, path) = match addition {
            Addition::Json(text) => {
                let element =
                    load::element(&text, self.style).map_err(|problem| in_one_line(&problem))?;
                (
                    element,
                    format!("{}/added/{}", component.path, self.ids.len()),
                )
            }
            Addition::Copy(mut copy) => {
                // Many elements may carry one generator, and each one's copies need ids of their
                // own.
                if let Some(owner) = batch.owner {
                    copy.id = format!("{owner}.{}", copy.id);
                }
                (*copy, format!("{}/element", component.path))
            }
        };
        if batch.generation > MAX_GENERATIONS {
            return Err(format!(
                "elements have added elements more than {MAX_GENERATIONS} times over"
            )
            .into());
        }
        if !self.ids.insert(element.id.clone()) {
            return Err(format!(
                "the set already has an element `{}`; give each its own `id`",
                element.id
            )
            .into());
        }

        element.parent = element.parent.or(batch.parent.map(Into::into));
        element.born_sec += batch.born_sec;
        self.set.description.elements.push(element);
        self.set.element_paths.push(path);
        self.generations.push(batch.generation);
        Ok(())
    }
}

/// Runs each script's `on_create`, which gives the element's rest state.
fn create(
    element: &Element,
    components: &[Component],
    set_seed: Seed,
) -> Result<Entity, Box<Diagnostic>> {
    let mut entity = Entity {
        id: element.id.clone(),
        seed: set_seed.named(&element.id).0,
        position_m: element.position_m.0.into(),
        yaw_deg: element.yaw_deg,
        tilt_deg: element.params.tilt_deg,
        roll_deg: 0.0,
        visible: true,
        color: element.color.0.0.map(|channel| f32::from(channel) / 255.0),
        brightness: 1.0,
        born_sec: element.born_sec,
        life_sec: element.life_sec,
    };
    for component in components {
        let created = component.script.on_create(&mut entity);
        if let Err(error) = created.and_then(|()| check_entity(&entity)) {
            return Err(component.diagnose(&error, &format!("creating `{}`", element.id)));
        }
    }
    Ok(Entity {
        id: element.id.clone(),
        ..entity
    })
}

/// An element at the end of its life. No scene is playing, so any target but a point is at the
/// origin.
fn last_state(scripted: &Scripted, life_sec: f32) -> Result<Entity, Box<Diagnostic>> {
    let locate = |target: &Target| match target {
        Target::PointM(point_m) => Ok(*point_m),
        _ => Ok(Vec3::ZERO),
    };
    scripted.at_age(scripted.rest.clone(), life_sec.into(), &locate)
}

/// A fault in an element that a script wrote, which has no file or line of its own.
fn in_one_line(problem: &Diagnostic) -> String {
    let mut text = match problem.path.trim_start_matches('/') {
        "" => problem.message.clone(),
        place => format!("{place}: {}", problem.message),
    };
    if let Some(help) = &problem.help {
        text += &format!("; {help}");
    }
    text
}
