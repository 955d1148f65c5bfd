//! Reads a built-in script's arguments in turn.

use crate::hooks::{Arg, Outcome};
use glam::Vec3;
use reelwright_spec::value::Target;

pub struct Args<'a> {
    left: std::slice::Iter<'a, Arg>,
    /// The names of those that have been asked for.
    names: Vec<&'static str>,
}

fn point_in(arg: &Arg) -> Option<Vec3> {
    let Arg::List(items) = arg else { return None };
    let [Arg::Number(x), Arg::Number(y), Arg::Number(z)] = items[..] else {
        return None;
    };
    Some(glam::dvec3(x, y, z).as_vec3())
}

fn number_in(arg: &Arg) -> Option<f64> {
    match arg {
        Arg::Number(number) => Some(*number),
        Arg::Text(text) => text
            .trim()
            .parse()
            .ok()
            .filter(|number: &f64| number.abs() <= 1e6),
        _ => None,
    }
}

impl<'a> Args<'a> {
    pub fn new(args: &'a [Arg]) -> Args<'a> {
        Args {
            left: args.iter(),
            names: Vec::new(),
        }
    }

    fn next<T>(
        &mut self,
        name: &'static str,
        expected: &str,
        default: Option<T>,
        read: impl Fn(&Arg) -> Option<T>,
    ) -> Outcome<T> {
        self.names.push(name);
        let found = self.left.next().map_or(default, read);
        found.ok_or_else(|| {
            format!(
                "expected {expected} as argument {}, `{name}`",
                self.names.len()
            )
            .into()
        })
    }

    pub fn number(&mut self, name: &'static str, default: f64) -> Outcome<f64> {
        self.next(name, "a number", Some(default), number_in)
    }

    pub fn count(&mut self, name: &'static str, default: u32) -> Outcome<u32> {
        let whole = |arg: &Arg| {
            number_in(arg)
                .filter(|number| *number >= 0.0 && number.fract() == 0.0)
                .map(|number| number as u32)
        };
        self.next(name, "a whole number", Some(default), whole)
    }

    pub fn switch(&mut self, name: &'static str, default: bool) -> Outcome<bool> {
        self.next(name, "true or false", Some(default), |arg| {
            if let Arg::Switch(on) = arg {
                Some(*on)
            } else {
                None
            }
        })
    }

    /// One of some words, in any case, as what it stands for. The first is the default.
    pub fn word<T: Copy>(&mut self, name: &'static str, words: &[(&str, T)]) -> Outcome<T> {
        let expected = words
            .iter()
            .map(|word| format!("`{}`", word.0))
            .collect::<Vec<_>>()
            .join(" or ");
        let read = |arg: &Arg| {
            Some(
                words
                    .iter()
                    .find(
                        |word| matches!(arg, Arg::Text(text) if text.eq_ignore_ascii_case(word.0)),
                    )?
                    .1,
            )
        };
        self.next(name, &expected, Some(words[0].1), read)
    }

    pub fn target(&mut self, name: &'static str) -> Outcome<Target> {
        let read = |arg: &Arg| {
            if let Arg::Text(text) = arg {
                text.parse().ok()
            } else {
                point_in(arg).map(Target::PointM)
            }
        };
        self.next(
            name,
            "`actor:ID`, `element:ID`, `prop:ID`, `camera` or `[x, y, z]`",
            None,
            read,
        )
    }

    pub fn points(&mut self, name: &'static str) -> Outcome<Vec<Vec3>> {
        let read = |arg: &Arg| {
            if let Arg::List(items) = arg
                && items.len() > 1
            {
                items.iter().map(point_in).collect()
            } else {
                None
            }
        };
        self.next(name, "a list of two or more `[x, y, z]`", None, read)
    }

    pub fn end(mut self) -> Outcome {
        self.left.next().map_or(Ok(()), |_| {
            Err(format!(
                "expected no more arguments than [{}]",
                self.names.join(", ")
            )
            .into())
        })
    }
}
