//! Reads a built-in script's arguments, which are given by position.

use crate::hooks::{Arg, Outcome};
use glam::{DVec3, Vec3};
use reelwright_spec::limits::LARGEST_NUMBER;
use reelwright_spec::value::Target;

/// Each method reads the next argument. `name` is what an error calls it.
pub(crate) struct Args<'a> {
    unread: std::slice::Iter<'a, Arg>,
    names_read: Vec<&'static str>,
}

impl<'a> Args<'a> {
    pub fn new(args: &'a [Arg]) -> Args<'a> {
        Args {
            unread: args.iter(),
            names_read: Vec::new(),
        }
    }

    pub fn number(&mut self, name: &'static str, default: f64) -> Outcome<f64> {
        self.next(name, "a number", Some(default), as_number)
    }

    pub fn count(&mut self, name: &'static str, default: u32) -> Outcome<u32> {
        self.next(name, "a whole number", Some(default), |arg| {
            let number = as_number(arg)?;
            (number >= 0.0 && number.fract() == 0.0).then_some(number as u32)
        })
    }

    pub fn switch(&mut self, name: &'static str, default: bool) -> Outcome<bool> {
        self.next(name, "true or false", Some(default), |arg| match arg {
            Arg::Switch(is_on) => Some(*is_on),
            _ => None,
        })
    }

    /// The value paired with the argument in `words`, ignoring case. The first pair is the default.
    pub fn word<T: Copy>(&mut self, name: &'static str, words: &[(&str, T)]) -> Outcome<T> {
        let quoted: Vec<_> = words.iter().map(|(word, _)| format!("`{word}`")).collect();
        let (_, default) = words[0];
        self.next(name, &quoted.join(" or "), Some(default), |arg| {
            let Arg::Text(text) = arg else {
                return None;
            };
            let (_, meaning) = words
                .iter()
                .find(|(word, _)| text.eq_ignore_ascii_case(word))?;
            Some(*meaning)
        })
    }

    pub fn target(&mut self, name: &'static str) -> Outcome<Target> {
        let expected = "`actor:ID`, `element:ID`, `prop:ID`, `camera` or `[x, y, z]`";
        self.next(name, expected, None, |arg| match arg {
            Arg::Text(text) => text.parse().ok(),
            _ => as_point(arg).map(Target::PointM),
        })
    }

    pub fn points(&mut self, name: &'static str) -> Outcome<Vec<Vec3>> {
        self.next(
            name,
            "a list of two or more `[x, y, z]`",
            None,
            |arg| match arg {
                Arg::List(items) if items.len() > 1 => items.iter().map(as_point).collect(),
                _ => None,
            },
        )
    }

    /// Refuses any argument that is left over.
    pub fn finish(self) -> Outcome {
        if self.unread.len() == 0 {
            return Ok(());
        }
        Err(format!(
            "expected no more arguments than [{}]",
            self.names_read.join(", ")
        )
        .into())
    }

    /// With no `default`, the argument must be given.
    fn next<T>(
        &mut self,
        name: &'static str,
        expected: &str,
        default: Option<T>,
        read: impl Fn(&Arg) -> Option<T>,
    ) -> Outcome<T> {
        self.names_read.push(name);
        let position = self.names_read.len();
        let value = self.unread.next().map_or(default, read);
        value.ok_or_else(|| format!("expected {expected} as argument {position}, `{name}`").into())
    }
}

/// A number in quotes is accepted, as it is elsewhere in a document.
fn as_number(arg: &Arg) -> Option<f64> {
    match arg {
        Arg::Number(number) => Some(*number),
        Arg::Text(text) => {
            let number: f64 = text.trim().parse().ok()?;
            (number.abs() <= f64::from(LARGEST_NUMBER)).then_some(number)
        }
        _ => None,
    }
}

fn as_point(arg: &Arg) -> Option<Vec3> {
    let Arg::List(items) = arg else {
        return None;
    };
    let [Arg::Number(x), Arg::Number(y), Arg::Number(z)] = items[..] else {
        return None;
    };
    Some(DVec3::new(x, y, z).as_vec3())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_are_read_in_order_and_missing_ones_take_their_defaults() {
        let given = [Arg::Text(" 2.5".into()), Arg::Text("Z".into())];
        let mut args = Args::new(&given);

        assert_eq!(args.number("hz", 1.0), Ok(2.5));
        assert_eq!(args.word("axis", &[("y", 1), ("z", 2)]), Ok(2));
        assert_eq!(args.count("rows", 7), Ok(7));
        assert_eq!(args.finish(), Ok(()));
    }

    #[test]
    fn an_error_names_the_argument() {
        let given = [Arg::Number(1.5), Arg::Switch(true)];
        let mut args = Args::new(&given);

        assert_eq!(
            args.count("rows", 1),
            Err("expected a whole number as argument 1, `rows`".into())
        );
        assert_eq!(
            args.finish(),
            Err("expected no more arguments than [rows]".into())
        );
    }
}
