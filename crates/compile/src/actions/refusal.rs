//! Why an action cannot be done.

/// It ends a message such as "`pip` cannot take `mug`: …".
pub(super) struct Refusal {
    pub reason: String,
    pub help: &'static str,
}

pub(super) type Planned<T = ()> = Result<T, Refusal>;

pub(super) fn refuse<T>(reason: impl Into<String>, help: &'static str) -> Planned<T> {
    Err(Refusal {
        reason: reason.into(),
        help,
    })
}
