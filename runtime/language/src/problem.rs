//! Mistakes in files, with their place, cause and likely fix.

use std::fmt;
use std::ops::Deref;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use crate::Source;
use crate::fix::Fix;
use crate::syntax::Span;
use crate::wording::printable;

/// Bytes of the source line that are shown on each side of a problem.
const EXCERPT_BYTES: usize = 160;

/// Whether a problem stops a file from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Severity {
    /// The file does not load.
    Error,
    /// The file loads, but probably does not do what was meant.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// One mistake. It displays with its source line; `{:#}` adds terminal colours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Problem {
    /// Error or warning.
    pub severity: Severity,
    /// The file as it was when checked.
    pub source: Source,
    /// The place in that file.
    pub span: Span,
    /// The cause, on one line.
    pub message: String,
    /// The likely fix.
    pub help: Option<String>,
    /// Candidate fixes, which have not been tried yet.
    #[doc(hidden)]
    #[serde(skip)]
    pub fixes: Vec<Fix>,
}

impl Problem {
    /// Creates an error, which stops `source` from loading.
    pub fn error(source: &Source, span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            source: source.clone(),
            span,
            message: message.into(),
            help: None,
            fixes: Vec::new(),
        }
    }

    /// Creates a warning, for something in `source` that was probably not meant.
    pub fn warning(source: &Source, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(source, span, message) }
    }

    /// Adds the likely fix.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        self.with_any_help(Some(help.into()))
    }

    /// Adds the likely fix, if there is one.
    #[doc(hidden)]
    #[must_use]
    pub fn with_any_help(self, help: Option<String>) -> Self {
        Self { help, ..self }
    }

    pub(crate) fn with_fixes(self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        Self { fixes: fixes.into_iter().collect(), ..self }
    }

    /// Adds the help "write `text`", and a preferred fix that replaces the problem's span with `text`.
    pub(crate) fn write(self, text: &str) -> Self {
        let fix = Fix::writing(self.span, text).sure();
        self.with_help(format!("write `{text}`")).with_fixes([fix])
    }

    /// Returns the file's path, or `NAME.ron` for text in memory.
    pub fn file(&self) -> String {
        match (self.source.path(), self.source.name()) {
            (Some(path), _) => path.display().to_string(),
            (None, name) if name.starts_with(crate::source::GAME_CALL_PREFIX) => name.to_owned(),
            (None, name) => format!("{name}.ron"),
        }
    }

    /// Returns the line, from 1.
    pub fn line(&self) -> usize {
        self.source.position(self.span.start).0
    }

    /// Returns the column in characters, from 1.
    pub fn column(&self) -> usize {
        self.source.position(self.span.start).1
    }

    /// Returns the source line around the problem, escaped for a terminal, and the problem's place in it.
    fn excerpt(&self) -> (String, Span) {
        let text = self.source.text();
        let at = text.floor_char_boundary(self.span.start);
        let before = &text[text.floor_char_boundary(at.saturating_sub(EXCERPT_BYTES))..at];
        let before = before.rsplit(['\n', '\u{feff}']).next().unwrap_or(before);
        let after = &text[at..text.floor_char_boundary(at + EXCERPT_BYTES)];
        let after = after.split(['\n', '\r']).next().unwrap_or(after);
        let length = after.floor_char_boundary(self.span.end.saturating_sub(at));
        // The renderer shows a tab as spaces.
        let escape = |part: &str| part.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        let [before, marked, after] = [before, &after[..length], &after[length..]].map(escape);
        (format!("{before}{marked}{after}"), Span::new(before.len(), before.len() + marked.len()))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let (excerpt, span) = self.excerpt();
        // The renderer would count the column from the start of the excerpt. So the location is added as a separate
        // element, and the empty location line that the renderer writes for the excerpt is removed below.
        let place = annotate_snippets::Origin::path(printable(&self.file()))
            .line(self.line())
            .char_column(self.column());
        let snippet = (!excerpt.trim().is_empty()).then(|| {
            Snippet::source(&excerpt)
                .line_start(self.line())
                .annotation(AnnotationKind::Primary.span(span.range()))
        });
        let help = self.help.as_ref().map(|help| Level::HELP.message(printable(help)));
        let group = Group::with_title(level.primary_title(printable(&self.message)))
            .element(place)
            .elements(snippet)
            .elements(help);
        let renderer = if f.alternate() { Renderer::styled() } else { Renderer::plain() };
        let rendered = renderer.render(&[group]);
        let is_empty_place = |(index, line): &(usize, &str)| *index == 3 && line.contains(":::");
        let lines: Vec<&str> =
            rendered.lines().enumerate().filter(|line| !is_empty_place(line)).map(|(_, line)| line).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Problem {}

/// A list of problems without duplicates, ordered by file and position.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Problems(Vec<Problem>);

impl Problems {
    /// Returns true if any problem is an error rather than a warning.
    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    /// Returns the errors, without the warnings.
    pub fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.iter().filter(|problem| problem.severity == Severity::Error)
    }
}

impl Deref for Problems {
    type Target = [Problem];

    fn deref(&self) -> &[Problem] {
        &self.0
    }
}

impl FromIterator<Problem> for Problems {
    fn from_iter<I: IntoIterator<Item = Problem>>(problems: I) -> Self {
        fn key(problem: &Problem) -> impl Ord {
            let source = &problem.source;
            (source.name(), source.path(), problem.span.start, &problem.message, problem.severity)
        }
        let mut problems: Vec<Problem> = problems.into_iter().collect();
        problems.sort_by(|a, b| key(a).cmp(&key(b)));
        problems.dedup_by(|a, b| key(a) == key(b));
        Self(problems)
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl IntoIterator for Problems {
    type Item = Problem;
    type IntoIter = std::vec::IntoIter<Problem>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, problem) in self.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n\n" })?;
            fmt::Display::fmt(problem, f)?;
        }
        Ok(())
    }
}

/// Formats like `Display`, so that `unwrap` and `?` in `main` print something readable.
impl fmt::Debug for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl std::error::Error for Problems {}
