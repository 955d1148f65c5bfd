//! Takes each action as its time comes, has it planned, and reports those that cannot be done.

use super::blocking::{Blocking, StockGestures, empty_scene};
use super::conversation::{self, Utterance};
use super::keys::SceneKeys;
use super::opening;
use super::order::{Order, Reader};
use super::place::Place;
use super::plan::{Manner, Planner};
use super::refusal::{Planned, Refusal};
use super::state::Whereabouts;
use super::venue::Venue;
use super::written::WrittenKeys;
use crate::catalog::Catalog;
use crate::names::Names;
use crate::paths;
use crate::timing::{Due, EntryId, KnownFrame, List, Outcome, Schedule};
use reelwright_motion::keys::BlendKey;
use reelwright_motion::scene::{Origin, Settings};
use reelwright_spec::cue::Cue;
use reelwright_spec::doc::{self, Action, ExpressionCue, Timeline, Verb};
use reelwright_spec::limits::{self, MAX_FRAME};
use reelwright_spec::{Code, Diagnostic, Report};
use reelwright_util::Cache;
use std::collections::BTreeMap;
use std::rc::Rc;

/// How long an action's change of expression takes.
const EXPRESSION_SEC: f32 = 0.25;
/// How long a line is taken to last, while its end waits for something later.
const UNKNOWN_LINE_SEC: f32 = 2.0;

pub(crate) struct Director<'a> {
    timeline: &'a Timeline,
    catalog: &'a Catalog,
    settings: &'a Settings,
    cache: &'a Cache,
    orders: BTreeMap<EntryId, Order>,
    /// Whether the job was sound before any action was planned. If not, its sets cannot be built.
    can_plan: bool,
    /// By the set's id.
    venues: BTreeMap<&'a str, Rc<Venue>>,
    /// By index, each scene that has begun. It is `None` once something in it has failed, since all
    /// that comes after that would be a guess.
    scenes: BTreeMap<usize, Option<SceneInProgress<'a>>>,
    /// How many more frames of actions the job may have.
    spare_frames: u64,
}

struct SceneInProgress<'a> {
    blocking: Blocking<'a>,
    written_keys: WrittenKeys,
    /// The last actor to speak, and the one before.
    speakers: [Option<usize>; 2],
}

impl<'a> Director<'a> {
    /// Checks every action.
    pub fn new(
        timeline: &'a Timeline,
        catalog: &'a Catalog,
        settings: &'a Settings,
        cache: &'a Cache,
        report: &mut Report,
    ) -> Director<'a> {
        let orders = read_orders(timeline, catalog, report);
        Director {
            timeline,
            catalog,
            settings,
            cache,
            orders,
            can_plan: !report.has_errors(),
            venues: BTreeMap::new(),
            scenes: BTreeMap::new(),
            spare_frames: limits::ACTOR_FRAMES,
        }
    }

    pub fn direct(&mut self, due: Due, report: &mut Report) -> Outcome {
        let id = due.id;
        if !self.timeline.scenes[id.scene].is_directed() {
            return Outcome::Done(due.start_frame);
        }
        let Some(mut scene) =
            self.take_scene(id.scene, due.scene_start_frame, due.known_frame, report)
        else {
            return Outcome::Failed;
        };
        scene
            .written_keys
            .apply(&mut scene.blocking, due.start_frame, due.known_frame);
        let outcome = match self.orders.get(&id) {
            None | Some(Order::Say { .. }) => self.stage_line(&mut scene, &due),
            Some(order) => self.perform(&mut scene.blocking, order, &due, report),
        };
        if let Outcome::Done(end_frame) = outcome {
            self.spare_frames = self
                .spare_frames
                .saturating_sub(end_frame.saturating_sub(due.start_frame).into());
        }
        self.scenes.insert(
            id.scene,
            Some(scene).filter(|_| !matches!(outcome, Outcome::Failed)),
        );
        outcome
    }

    /// The keys of each scene that has any, by its index.
    pub fn finish(
        mut self,
        schedule: &Schedule,
        report: &mut Report,
    ) -> BTreeMap<usize, SceneKeys> {
        let mut keys_by_scene = BTreeMap::new();
        for (index, written) in self.timeline.scenes.iter().enumerate() {
            let places_by_name = written.actors.iter().any(|actor| actor.at.is_some())
                || written
                    .props
                    .iter()
                    .any(|prop| prop.on.is_some() || prop.held_by.is_some());
            if !written.is_directed() && !places_by_name {
                continue;
            }
            let known_frame = |cue: &Cue| schedule.known_frame(cue, index);
            if let Some(scene) =
                self.take_scene(index, schedule.scene_starts()[index], &known_frame, report)
            {
                let Blocking {
                    state, mut keys, ..
                } = scene.blocking;
                for (prop, place) in state.props.iter().enumerate() {
                    if let Whereabouts::Held(holding) = place {
                        keys.of(holding.actor)
                            .holds
                            .extend(holding.until(prop, 2 * MAX_FRAME));
                    }
                }
                keys_by_scene.insert(index, keys);
            }
        }
        keys_by_scene
    }

    fn take_scene(
        &mut self,
        index: usize,
        start_frame: u32,
        known_frame: KnownFrame,
        report: &mut Report,
    ) -> Option<SceneInProgress<'a>> {
        match self.scenes.insert(index, None) {
            Some(begun) => begun,
            None if self.can_plan => self.begin(index, start_frame, known_frame, report),
            None => None,
        }
    }

    fn begin(
        &mut self,
        index: usize,
        start_frame: u32,
        known_frame: KnownFrame,
        report: &mut Report,
    ) -> Option<SceneInProgress<'a>> {
        let written = &self.timeline.scenes[index];
        let path = paths::scene(index);
        let catalog = self.catalog;
        // An unknown set, character or prop is reported when the scene is compiled.
        let unheard = &mut Report::default();
        let set = catalog.set(&written.set, "", unheard)?;
        let figures = written
            .actors
            .iter()
            .map(|actor| {
                Some(
                    catalog
                        .character(actor.character_id(), "", unheard)?
                        .figure
                        .clone(),
                )
            })
            .collect::<Option<_>>()?;
        let props = written
            .props
            .iter()
            .map(|prop| catalog.prop(prop.prop_id(), "", unheard)?.built.clone())
            .collect::<Option<_>>()?;
        let gestures = StockGestures {
            reach: catalog.gestures.unlisted("reach")?,
            throw: catalog.gestures.unlisted("throw")?,
        };
        let venue = self
            .venues
            .entry(&written.set)
            .or_insert_with(|| Rc::new(Venue::new(&set.set, self.cache)));
        let empty_scene = empty_scene(venue, self.settings, start_frame);
        let mut blocking = Blocking::new(
            written,
            venue.clone(),
            figures,
            props,
            gestures,
            empty_scene,
        );

        let names = Names::new(written, Some(set), &path, report);
        let mut written_keys = WrittenKeys::new(written, &names);
        written_keys.apply(&mut blocking, start_frame, known_frame);
        let manner = manner_of(None, path.clone());
        let mut planner = Planner::new(&blocking, &manner, start_frame);
        let had_errors = report.has_errors();
        opening::place_all(&mut planner, &names, &path, report);
        let Planner { state, keys, .. } = planner;
        blocking.commit(state, keys);
        (had_errors || !report.has_errors()).then_some(SceneInProgress {
            blocking,
            written_keys,
            speakers: [None; 2],
        })
    }

    fn actions_of(&self, id: EntryId) -> &'a [Action] {
        &self.timeline.scenes[id.scene].actors[id.actor].actions
    }

    fn stage_line(&self, scene: &mut SceneInProgress, due: &Due) -> Outcome {
        let id = due.id;
        if scene.speakers[0] != Some(id.actor) {
            scene.speakers = [Some(id.actor), scene.speakers[0]];
        }
        let (to, gesture) = match self.orders.get(&id) {
            Some(Order::Say { to, gesture }) => (*to, gesture.as_ref()),
            _ => (None, None),
        };
        let action = (id.list == List::Actions).then(|| &self.actions_of(id)[id.index]);
        let end_frame = due
            .end_frame
            .unwrap_or(due.start_frame + scene.blocking.frames_in(UNKNOWN_LINE_SEC));
        let line = Utterance {
            speaker: id.actor,
            frames: due.start_frame..end_frame,
            to,
            gesture,
            previous_speaker: scene.speakers[1],
        };

        let manner = manner_of(action, id.path());
        let mut planner = Planner::new(&scene.blocking, &manner, due.start_frame);
        conversation::stage(&mut planner, &line);
        show_expression(&mut planner, id.actor, action, due.start_frame);
        let Planner { state, keys, .. } = planner;
        scene.blocking.commit(state, keys);
        Outcome::Done(due.start_frame)
    }

    fn perform(
        &self,
        blocking: &mut Blocking,
        order: &Order,
        due: &Due,
        report: &mut Report,
    ) -> Outcome {
        let id = due.id;
        let start_frame = due.start_frame;
        let state = &blocking.state.actors[id.actor];
        // A gesture for two may be written on both partners.
        if let (Order::Gesture(order), Some((partner, frames))) = (order, &state.joined)
            && order.gesture.is_paired()
            && order.target == Some(Place::Actor(*partner))
            && start_frame < frames.end
        {
            return Outcome::Done(frames.end);
        }
        if order.moves_body() && state.free_frame > start_frame {
            return Outcome::Postponed(state.free_frame);
        }

        let action = &self.actions_of(id)[id.index];
        let asked_end_frame = match action.frames {
            Some(Cue::Frame(frames)) => Some(start_frame + frames),
            _ => due.end_frame,
        };
        if let Some(end_frame) = asked_end_frame.filter(|&end_frame| end_frame <= start_frame) {
            // The schedule reports the length.
            return Outcome::Done(end_frame);
        }
        if start_frame >= MAX_FRAME
            || u64::from(asked_end_frame.unwrap_or(start_frame + 1) - start_frame)
                > self.spare_frames
        {
            let message = format!(
                "actions may end by frame {MAX_FRAME}, and come to {} frames in all",
                limits::ACTOR_FRAMES
            );
            report.error(
                Diagnostic::new(Code::TooLarge, id.path(), message)
                    .with_help("split the episode into several jobs"),
            );
            return Outcome::Failed;
        }

        match self.plan(blocking, order, due, asked_end_frame) {
            Ok(planned_end_frame) => {
                if let Some(asked) = asked_end_frame.filter(|asked| planned_end_frame > asked + 1) {
                    let message = format!(
                        "this cannot be done in {} frames, and goes on until frame {planned_end_frame}",
                        asked - start_frame
                    );
                    report.no_effect(format!("{}/frames", id.path()), message);
                }
                Outcome::Done(asked_end_frame.unwrap_or(planned_end_frame))
            }
            Err(refusal) => {
                report.error(impossible(
                    blocking.actor_id(id.actor),
                    action,
                    refusal,
                    id.path(),
                ));
                Outcome::Failed
            }
        }
    }

    /// Plans an action, at the pace that ends it on `asked_end_frame`, and returns its end.
    fn plan(
        &self,
        blocking: &mut Blocking,
        order: &Order,
        due: &Due,
        asked_end_frame: Option<u32>,
    ) -> Planned<u32> {
        let id = due.id;
        let start_frame = due.start_frame;
        let actions = self.actions_of(id);
        let has_next_move = actions.get(id.index + 1).is_some_and(|next| {
            next.start_frame.is_none()
                && matches!(
                    next.verb,
                    Verb::Go
                        | Verb::Sit
                        | Verb::Lie
                        | Verb::Lean
                        | Verb::Ride
                        | Verb::Give
                        | Verb::Exit
                )
        });
        let mut manner = manner_of(Some(&actions[id.index]), id.path());
        if let Some(end_frame) = asked_end_frame {
            let mut trial = Planner::new(blocking, &manner, start_frame);
            trial.perform(id.actor, order, has_next_move)?;
            let own_frames = |end_frame: u32| {
                (end_frame - start_frame)
                    .saturating_sub(trial.waited_frames)
                    .max(1) as f32
            };
            manner.pace = own_frames(end_frame) / trial.spent_frames().max(1.0);
        }

        let mut planner = Planner::new(blocking, &manner, start_frame);
        planner.perform(id.actor, order, has_next_move)?;
        show_expression(
            &mut planner,
            id.actor,
            Some(&actions[id.index]),
            start_frame,
        );
        let end_frame = planner.now().max(start_frame + 1);
        let Planner {
            mut state, keys, ..
        } = planner;
        if order.moves_body() {
            state.actors[id.actor].free_frame = end_frame;
        }
        blocking.commit(state, keys);
        Ok(end_frame)
    }
}

fn read_orders(
    timeline: &Timeline,
    catalog: &Catalog,
    report: &mut Report,
) -> BTreeMap<EntryId, Order> {
    let mut orders = BTreeMap::new();
    let mut count = 0;
    for (scene, written) in timeline
        .scenes
        .iter()
        .enumerate()
        .filter(|(_, written)| written.is_directed())
    {
        let set = catalog.set(&written.set, "", &mut Report::default());
        let names = Names::new(written, set, &paths::scene(scene), report);
        for (actor, doc::Actor { actions, .. }) in written.actors.iter().enumerate() {
            for (index, action) in actions.iter().enumerate() {
                let id = EntryId {
                    scene,
                    actor,
                    list: List::Actions,
                    index,
                };
                count += 1;
                if count > limits::ACTIONS {
                    let message =
                        format!("with this, the job has over {} actions", limits::ACTIONS);
                    report.error(
                        Diagnostic::new(Code::TooLarge, id.path(), message)
                            .with_help("split the episode into several jobs"),
                    );
                    return orders;
                }
                let reader = Reader {
                    action,
                    actor,
                    path: id.path(),
                    names: &names,
                    catalog,
                    report,
                    used: Vec::new(),
                };
                orders.extend(reader.read().map(|order| (id, order)));
            }
        }
    }
    orders
}

fn manner_of(action: Option<&Action>, path: String) -> Manner {
    Manner {
        origin: Origin {
            path,
            allow: action
                .map(|action| action.line.allow.clone())
                .unwrap_or_default(),
        },
        gait: action.and_then(|action| action.gait),
        hand: action.and_then(|action| action.hand),
        intensity: action.map_or(1.0, |action| action.intensity),
        pace: 1.0,
    }
}

fn show_expression(planner: &mut Planner, actor: usize, action: Option<&Action>, frame: u32) {
    if let Some(value) = action.and_then(|action| action.expression) {
        let to = ExpressionCue {
            value,
            intensity: planner.manner.intensity,
        };
        let blend_frames = planner.scene.frames_in(EXPRESSION_SEC);
        planner.keys.of(actor).expression.push(BlendKey {
            frame,
            blend_frames,
            to,
        });
    }
}

/// The error for an action, such as "`pip` cannot give `mug` to `dex`: …".
fn impossible(actor_id: &str, action: &Action, refusal: Refusal, path: String) -> Diagnostic {
    let mut message = format!("`{actor_id}` cannot {}", action.verb);
    for object in [&action.gesture, &action.prop, &action.element]
        .into_iter()
        .flatten()
    {
        message += &format!(" `{object}`");
    }
    for (word, reference) in [
        ("by", &action.by),
        ("on", &action.on),
        ("to", &action.to),
        ("with", &action.target),
    ] {
        if let Some(reference) = reference {
            message += &format!(" {word} `{reference}`");
        }
    }
    Diagnostic::new(
        Code::ImpossibleAction,
        path,
        format!("{message}: {}", refusal.reason),
    )
    .with_help(refusal.help)
}
