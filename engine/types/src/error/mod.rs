//! Failures, as ClickHouse reports them, plus the place in the SQL to underline.

mod code;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use code::Code;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Boxed, so that a `Result` on a hot path stays small.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("Code: {}. {} ({})", .0.code.number(), .0.message, .0.code.name())]
pub struct Error(Box<Details>);

#[derive(Debug, Clone, PartialEq)]
struct Details {
    code: Code,
    message: String,
    span: Option<Span>,
    subject: Option<String>,
}

/// A range of UTF-8 bytes in the text of one statement.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// Builds an [`Error`] from a [`Code`] variant and a format string.
#[macro_export]
macro_rules! error {
    ($code:ident, $($message:tt)+) => {
        $crate::error::Error::new($crate::error::Code::$code, format_args!($($message)+))
    };
}

/// Returns early with [`error!`].
#[macro_export]
macro_rules! bail {
    ($($error:tt)+) => {
        return Err($crate::error!($($error)+))
    };
}

impl Error {
    #[cold]
    #[inline(never)]
    pub fn new(code: Code, message: std::fmt::Arguments) -> Self {
        Self(Box::new(Details { code, message: message.to_string(), span: None, subject: None }))
    }

    /// Refuses something that ClickHouse has, in words that nobody can take for a rule of ClickHouse.
    pub fn unsupported(feature: impl std::fmt::Display) -> Self {
        error!(
            NotImplemented,
            "Mergescope does not support {feature}. This is a gap in Mergescope, not a ClickHouse rule"
        )
    }

    /// Points at `span`, unless a more precise place is already known.
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// Forgets the span, for an error that arose in the text of another statement, such as a view's definition.
    pub fn without_span(mut self) -> Self {
        self.0.span = None;
        self
    }

    /// For the statements in which ClickHouse gives a common failure a code of its own.
    pub fn with_code(mut self, code: Code) -> Self {
        self.0.code = code;
        self
    }

    /// Says what was being done, as in "while pushing to view mv".
    pub fn during(mut self, activity: impl std::fmt::Display) -> Self {
        self.0.message = format!("{}: while {activity}", self.0.message);
        self
    }

    /// Names the table, database or part that is missing, so that a page can offer to supply it.
    pub fn about(mut self, subject: impl Into<String>) -> Self {
        self.0.subject = Some(subject.into());
        self
    }

    pub fn code(&self) -> Code {
        self.0.code
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub fn subject(&self) -> Option<&str> {
        self.0.subject.as_deref()
    }
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// [`Error::at`] for a `Result`.
pub trait At {
    fn at(self, span: Span) -> Self;
}

impl<T> At for Result<T> {
    fn at(self, span: Span) -> Self {
        self.map_err(|error| error.at(span))
    }
}
