//! Why a request gets no further than the door.

use houserules::Error;

use super::limits;

/// A move that a table refuses is no denial: that has an ordinary answer.
pub enum Denial {
    UnknownLink,
    /// The request names another site, or comes from one.
    Foreign,
    OnlyWatching,
    /// Its body is over this many bytes.
    TooLarge(usize),
    TooMany,
    Busy,
    /// Something was given wrongly, or is not allowed.
    Refused(Error),
    /// The server cannot do it, through no fault of the request's.
    Failed(Error),
}

impl From<Error> for Denial {
    fn from(error: Error) -> Denial {
        Denial::Refused(error)
    }
}

impl Denial {
    /// What is wrong, and what to do.
    pub fn into_error(self) -> Error {
        let (message, hint) = match self {
            Denial::Refused(error) | Denial::Failed(error) => return error,
            Denial::UnknownLink => (
                "this link leads to no table".into(),
                "it may be cut short, or have been replaced: ask the host for a new one",
            ),
            Denial::Foreign => (
                "this request is for another address, or comes from another site".into(),
                "use the link as it was given; behind a proxy, the host must give `--url`",
            ),
            Denial::OnlyWatching => (
                "a watcher cannot play".into(),
                "ask the host for the invitation",
            ),
            Denial::TooLarge(limit) => (
                format!("this is over the limit of {}", size_in_words(limit)),
                "send something shorter",
            ),
            Denial::TooMany => (
                format!(
                    "too many requests: the limit is {} a second",
                    limits::LINES_A_SECOND
                ),
                "wait a moment, and send it again",
            ),
            Denial::Busy => (
                "the server has too much to do".into(),
                "try again in a moment",
            ),
        };
        Error::of_input(message).with_hint(hint)
    }
}

fn size_in_words(bytes: usize) -> String {
    if bytes >= 1 << 20 {
        format!("{} MiB", bytes >> 20)
    } else {
        format!("{} KiB", bytes >> 10)
    }
}
