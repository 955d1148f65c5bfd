//! Checks an action's fields, and resolves its names. The result is an [`Order`].

use super::place::{ANY_TARGET, ANY_WAY, ANYWHERE, IN_SET, Kind, Place, UNDER_PROPS, place_of};
use crate::catalog::Catalog;
use crate::names::Names;
use reelwright_spec::doc::{Action, Gesture, Verb};
use reelwright_spec::value::Reference;
use reelwright_spec::{Code, Diagnostic, Report};
use std::sync::Arc;

/// The word for the floor where the actor is, in `on`.
const FLOOR: &str = "floor";

/// A `prop` of `None` is the one that the actor holds.
pub(super) enum Order {
    Wait,
    Go {
        to: Place,
    },
    Enter {
        by: Option<Place>,
        to: Option<Place>,
    },
    Exit {
        by: Option<Place>,
        to: Option<Place>,
    },
    Sit {
        on: Option<Place>,
    },
    Lie {
        on: Option<Place>,
    },
    Lean {
        on: Option<usize>,
    },
    Ride {
        on: usize,
    },
    Stand,
    Turn {
        to: Place,
    },
    Take {
        prop: usize,
    },
    Put {
        prop: Option<usize>,
        on: Option<Place>,
    },
    Drop {
        prop: Option<usize>,
    },
    Give {
        prop: Option<usize>,
        to: usize,
    },
    Throw {
        prop: Option<usize>,
        to: Place,
    },
    Open {
        element: usize,
    },
    Close {
        element: usize,
    },
    Say {
        to: Option<Place>,
        gesture: Option<GestureOrder>,
    },
    Gesture(GestureOrder),
}

pub(super) struct GestureOrder {
    pub gesture: Arc<Gesture>,
    /// What the partner does, in a gesture for two.
    pub partners_gesture: Arc<Gesture>,
    pub target: Option<Place>,
    pub prop: Option<usize>,
}

impl Order {
    /// Whether it needs the whole body, and so must wait for other such actions.
    pub fn moves_body(&self) -> bool {
        match self {
            Order::Wait | Order::Say { .. } => false,
            Order::Gesture(order) => {
                order.prop.is_some()
                    || order.gesture.uses_prop
                    || order.target.is_some() && order.gesture.makes_contact()
            }
            _ => true,
        }
    }
}

/// Reads one action. Its methods give `None` only if the job has an error.
pub(super) struct Reader<'a> {
    pub action: &'a Action,
    pub actor: usize,
    pub path: String,
    pub names: &'a Names<'a>,
    pub catalog: &'a Catalog,
    pub report: &'a mut Report,
    /// The keys of the fields that have been read.
    pub used: Vec<&'static str>,
}

impl Reader<'_> {
    pub fn read(mut self) -> Option<Order> {
        if self.report.overlaps_repair(&self.path) {
            return None;
        }
        let order = self.order()?;
        self.warn_of_unused(&order);
        Some(order)
    }

    fn order(&mut self) -> Option<Order> {
        let Action {
            verb, to, by, on, ..
        } = self.action;
        Some(match verb {
            Verb::Wait => Order::Wait,
            Verb::Stand => Order::Stand,
            Verb::Go => Order::Go {
                to: self.required("to", to, ANYWHERE)?,
            },
            Verb::Turn => Order::Turn {
                to: self.required("to", to, ANY_WAY)?,
            },
            Verb::Enter => Order::Enter {
                by: self.optional("by", by, IN_SET)?,
                to: self.optional("to", to, ANYWHERE)?,
            },
            Verb::Exit => Order::Exit {
                by: self.optional("by", by, IN_SET)?,
                to: self.optional("to", to, IN_SET)?,
            },
            Verb::Sit => Order::Sit {
                on: self.optional("on", on, IN_SET)?,
            },
            Verb::Lie => Order::Lie {
                on: self.optional("on", on, IN_SET)?,
            },
            Verb::Lean => Order::Lean {
                on: match on {
                    Some(_) => Some(self.index("on", on, Kind::Element)?),
                    None => None,
                },
            },
            Verb::Ride => Order::Ride {
                on: self.index("on", on, Kind::Element)?,
            },
            Verb::Take => Order::Take {
                prop: self.prop()?.or_else(|| self.missing("prop"))?,
            },
            Verb::Put => Order::Put {
                prop: self.prop()?,
                on: self.optional("on", on, UNDER_PROPS)?,
            },
            Verb::Drop => Order::Drop { prop: self.prop()? },
            Verb::Give => Order::Give {
                prop: self.prop()?,
                to: self.index("to", to, Kind::Actor)?,
            },
            Verb::Throw => Order::Throw {
                prop: self.prop()?,
                to: self.required("to", to, ANYWHERE)?,
            },
            Verb::Open => Order::Open {
                element: self.element()?,
            },
            Verb::Close => Order::Close {
                element: self.element()?,
            },
            Verb::Say if self.has_nothing_to_say() => return self.missing("text"),
            Verb::Say => Order::Say {
                to: self.optional("to", to, ANY_TARGET)?,
                gesture: match self.action.gesture {
                    Some(_) => Some(self.gesture(None)?),
                    None => None,
                },
            },
            Verb::Gesture => {
                let prop = self.prop()?;
                Order::Gesture(self.gesture(prop)?)
            }
        })
    }

    fn has_nothing_to_say(&self) -> bool {
        let Action { line, frames, .. } = self.action;
        line.text.is_empty() && line.audio.is_none() && line.lip_sync.is_none() && frames.is_none()
    }

    fn path_of(&mut self, key: &'static str) -> String {
        self.used.push(key);
        format!("{}/{key}", self.path)
    }

    fn missing<T>(&mut self, key: &str) -> Option<T> {
        let message = format!("`{}` needs `{key}`", self.action.verb);
        self.report
            .error(Diagnostic::new(Code::MissingField, &self.path, message));
        None
    }

    fn optional(
        &mut self,
        key: &'static str,
        written: &Option<Reference>,
        kinds: &[Kind],
    ) -> Option<Option<Place>> {
        let path = self.path_of(key);
        let Some(reference) = written else {
            return Some(None);
        };
        let is_floor = matches!(reference, Reference::Id(id) if id == FLOOR);
        if is_floor && key == "on" && kinds.contains(&Kind::Point) {
            return Some(Some(Place::Floor));
        }
        let place = place_of(reference, kinds, self.names, &path, self.report)?;
        if place == Place::Actor(self.actor) {
            let message = format!("`{reference}` cannot be its own target");
            self.report
                .error(Diagnostic::new(Code::InvalidValue, path, message));
            return None;
        }
        Some(Some(place))
    }

    fn required(
        &mut self,
        key: &'static str,
        written: &Option<Reference>,
        kinds: &[Kind],
    ) -> Option<Place> {
        self.optional(key, written, kinds)?
            .or_else(|| self.missing(key))
    }

    fn index(
        &mut self,
        key: &'static str,
        written: &Option<Reference>,
        kind: Kind,
    ) -> Option<usize> {
        match self.required(key, written, &[kind])? {
            Place::Actor(index) | Place::Element(index) => Some(index),
            _ => None,
        }
    }

    fn prop(&mut self) -> Option<Option<usize>> {
        let path = self.path_of("prop");
        self.used.push("hand");
        match &self.action.prop {
            Some(id) => self
                .names
                .props
                .find(id.trim_start_matches("prop:"), &path, self.report)
                .map(Some),
            None => Some(None),
        }
    }

    fn element(&mut self) -> Option<usize> {
        let path = self.path_of("element");
        let id = self
            .action
            .element
            .as_ref()
            .or_else(|| self.missing("element"))?;
        self.names
            .elements
            .find(id.trim_start_matches("element:"), &path, self.report)
    }

    fn gesture(&mut self, prop: Option<usize>) -> Option<GestureOrder> {
        let path = self.path_of("gesture");
        self.used.extend(["hand", "intensity"]);
        let id = self
            .action
            .gesture
            .as_ref()
            .or_else(|| self.missing("gesture"))?;
        let gestures = &self.catalog.gestures;
        let gesture = gestures.find(id, &path, self.report)?;
        let partners_id = gesture.partner_gesture.as_ref().unwrap_or(id);
        let partners_gesture = gestures.find(partners_id, &path, self.report)?;

        let target = &self.action.target;
        if gesture.makes_contact() && self.action.verb == Verb::Say {
            let message = format!("`{id}` touches something, and so must be an action of its own");
            let help = "use `\"do\": \"gesture\"`, and start the line on a cue of that";
            self.report
                .error(Diagnostic::new(Code::InvalidValue, path, message).with_help(help));
            return None;
        }
        let target = if gesture.is_paired() {
            Some(self.required("target", target, &[Kind::Actor])?)
        } else if gesture.hand_keys().any(|key| key.from.follows_target()) {
            self.optional(
                "target",
                target,
                if gesture.makes_contact() {
                    ANYWHERE
                } else {
                    ANY_TARGET
                },
            )?
        } else {
            None
        };
        Some(GestureOrder {
            gesture,
            partners_gesture,
            target,
            prop,
        })
    }

    fn warn_of_unused(&mut self, order: &Order) {
        let action = self.action;
        let line = &action.line;
        let is_line = action.verb == Verb::Say;
        let stays_put = !order.moves_body() || matches!(order, Order::Stand | Order::Turn { .. });
        let given = [
            ("to", action.to.is_some()),
            ("by", action.by.is_some()),
            ("on", action.on.is_some()),
            ("prop", action.prop.is_some()),
            ("hand", action.hand.is_some()),
            ("element", action.element.is_some()),
            ("gesture", action.gesture.is_some()),
            ("target", action.target.is_some()),
            ("gait", action.gait.is_some() && stays_put),
            (
                "intensity",
                action.intensity != 1.0 && action.expression.is_none(),
            ),
            ("text", !is_line && !line.text.is_empty()),
            ("audio", !is_line && line.audio.is_some()),
            ("lipSync", !is_line && line.lip_sync.is_some()),
            ("gainDb", !is_line && line.gain_db != 0.0),
        ];
        for (key, is_given) in given {
            if is_given && !self.used.contains(&key) {
                let message = format!("this `{}` has no use for `{key}`", action.verb);
                self.report
                    .no_effect(format!("{}/{key}", self.path), message);
            }
        }
    }
}
