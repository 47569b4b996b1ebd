//! One file's text.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::syntax::{self, Span, Syntax, SyntaxError, TokenKind};
use crate::{Problem, Problems, limits};

/// The name prefix of a `Source` that holds a game's own call of a tree, and so is not a file.
pub(crate) const GAME_CALL_PREFIX: &str = "(the game's call of";

/// The kinds of Sortie file that are not trees, by the name that each file starts with.
pub const OTHER_KINDS: [&str; 5] = ["Scenario", "Manifest", "Sketches", "Tests", "Snapshot"];

/// The bytes between cached line and column positions. The cache keeps a look-up fast even in a file of one huge line.
const CHECKPOINT_BYTES: usize = 512;

/// The text of one RON file, on disk or in memory. It is parsed at most once, and cheap to clone.
///
/// A file that cannot be read is still a `Source`: the cause is reported with the other problems.
#[derive(Clone)]
pub struct Source(Arc<Inner>);

struct Inner {
    name: String,
    path: Option<PathBuf>,
    text: String,
    unreadable: Option<SyntaxError>,
    syntax: OnceLock<(Syntax, Vec<SyntaxError>)>,
    checkpoints: OnceLock<Vec<(usize, usize)>>,
}

/// Serialises the name, the path, the text, and why the file could not be read, for one tool to send to another.
impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let path = self.path().map(Path::to_string_lossy);
        (self.name(), path, self.text(), &self.0.unreadable).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Source {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (name, path, text, unreadable) = Deserialize::deserialize(deserializer)?;
        Ok(Self::build(name, path, text, unreadable))
    }
}

impl Source {
    /// Creates a source from text in memory. A tree's `name` is its path in the tree folder, without `.ron`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::build(name.into(), None, text.into(), None)
    }

    /// Creates a source from a file's bytes, as an archive or an asset system gives them. An invalid encoding is
    /// reported when the source is checked.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        let (text, unreadable) = decode(bytes);
        Self::build(name.into(), None, text, unreadable)
    }

    /// Reads the file at `path`.
    pub fn from_file(name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let (text, unreadable) = match read_bounded(&path) {
            Ok(bytes) => decode(bytes),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                (String::new(), at_start("the file is missing".into()))
            }
            Err(cause) => (String::new(), at_start(format!("cannot read the file: {cause}"))),
        };
        Self::build(name.into(), Some(path), text, unreadable)
    }

    /// Returns a source with the same name and path but other text, as an editor needs after a change.
    pub fn with_text(&self, text: impl Into<String>) -> Self {
        Self::build(self.0.name.clone(), self.0.path.clone(), text.into(), None)
    }

    /// Returns a copy with another name.
    pub fn with_name(&self, name: impl Into<String>) -> Self {
        Self::build(name.into(), self.0.path.clone(), self.0.text.clone(), self.0.unreadable.clone())
    }

    fn build(
        name: String,
        path: Option<PathBuf>,
        mut text: String,
        mut unreadable: Option<SyntaxError>,
    ) -> Self {
        if text.len() > limits::FILE_BYTES {
            (text, unreadable) = (String::new(), too_large());
        }
        let (syntax, checkpoints) = (OnceLock::new(), OnceLock::new());
        Self(Arc::new(Inner { name, path, text, unreadable, syntax, checkpoints }))
    }

    /// Returns the name by which trees and games refer to the file.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Returns the path that the file was read from, or `None` for text in memory.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// Returns the text, byte for byte if the file [is readable](Self::is_readable).
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// Returns false for a file that is missing, too large or not UTF-8. Saving such a file's text would lose data.
    pub fn is_readable(&self) -> bool {
        self.0.unreadable.is_none()
    }

    /// Returns the first name in the file, such as `Tree` or `Scenario`, even if a syntax error follows.
    pub fn kind(&self) -> Option<&str> {
        self.body_tokens().next().filter(|(kind, _)| *kind == TokenKind::Name).map(|(_, name)| name)
    }

    /// Returns each token with its text, except for comments and `#![..]` headers.
    pub(crate) fn body_tokens(&self) -> impl Iterator<Item = (TokenKind, &str)> {
        let mut in_header = false;
        let in_body = syntax::tokens(self.text()).filter(move |token| {
            match token.kind {
                TokenKind::Mark('#') => in_header = true,
                TokenKind::Mark(']') if in_header => in_header = false,
                kind => return !in_header && kind != TokenKind::Comment,
            }
            false
        });
        in_body.map(|token| (token.kind, &self.text()[token.span.range()]))
    }

    /// Returns true unless the file is one of the [`OTHER_KINDS`], so that a damaged tree is never skipped.
    pub fn is_tree(&self) -> bool {
        !self.kind().is_some_and(|kind| OTHER_KINDS.contains(&kind))
    }

    /// Returns the parsed text.
    ///
    /// # Errors
    /// Why the file could not be read, or its first syntax error.
    #[doc(hidden)]
    pub fn syntax(&self) -> Result<&Syntax, Problem> {
        let (syntax, errors) = self.parsed();
        errors.first().map_or(Ok(syntax), |error| Err(self.problem(error)))
    }

    /// Returns the parsed text, with [holes and guesses](syntax::parse_recovering) where it has errors.
    #[doc(hidden)]
    pub fn recovered_syntax(&self) -> &Syntax {
        &self.parsed().0
    }

    /// Returns the error of [`syntax`](Self::syntax), followed by the syntax errors that are independent of it.
    #[doc(hidden)]
    pub fn syntax_problems(&self) -> Vec<Problem> {
        self.parsed().1.iter().map(|error| self.problem(error)).collect()
    }

    /// Returns the parsed text like [`syntax`](Self::syntax), but fails with all the [problems](Self::syntax_problems).
    #[doc(hidden)]
    pub fn whole_syntax(&self) -> Result<&Syntax, Problems> {
        self.syntax().map_err(|_| self.syntax_problems().into_iter().collect())
    }

    fn parsed(&self) -> &(Syntax, Vec<SyntaxError>) {
        self.0.syntax.get_or_init(|| {
            let (syntax, errors) = syntax::parse_recovering(self.text());
            (syntax, self.0.unreadable.clone().map_or(errors, |cause| vec![cause]))
        })
    }

    fn problem(&self, error: &SyntaxError) -> Problem {
        Problem::error(self, error.span, &error.message)
            .with_any_help(error.help.clone())
            .with_fixes(error.fixes.clone())
    }

    /// Returns the line and column of a byte, both from 1. Columns count characters.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let bytes = self.text().trim_start_matches('\u{feff}').as_bytes();
        let offset = offset.saturating_sub(self.text().len() - bytes.len()).min(bytes.len());
        let checkpoints = self.0.checkpoints.get_or_init(|| {
            let later = bytes.chunks(CHECKPOINT_BYTES).scan((1, 1), |position, chunk| {
                *position = advance(*position, chunk);
                Some(*position)
            });
            std::iter::once((1, 1)).chain(later).collect()
        });
        let checkpoint = offset / CHECKPOINT_BYTES;
        advance(checkpoints[checkpoint], &bytes[checkpoint * CHECKPOINT_BYTES..offset])
    }
}

fn advance(from: (usize, usize), bytes: &[u8]) -> (usize, usize) {
    bytes.iter().fold(from, |(line, column), byte| match byte {
        b'\n' => (line + 1, 1),
        0x80..=0xbf => (line, column),
        _ => (line, column + 1),
    })
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe or a device could block for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn at_start(message: String) -> Option<SyntaxError> {
    Some(SyntaxError::new(Span::default(), message))
}

fn too_large() -> Option<SyntaxError> {
    at_start(format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20))
}

/// Decodes `bytes` as UTF-8. On failure, returns as much text as can be shown, with an error that names the likely
/// encoding.
fn decode(bytes: Vec<u8>) -> (String, Option<SyntaxError>) {
    let save_as_utf8 = |error: SyntaxError| Some(error.with_help("save it again with the encoding UTF-8"));
    let wide = match bytes.as_slice() {
        _ if bytes.len() > limits::FILE_BYTES => return (String::new(), too_large()),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Some("UTF-32"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] | [1..=0x7f, 0, ..] => Some("UTF-16"),
        _ => None,
    };
    if let Some(encoding) = wide {
        let message = format!("the file is encoded as {encoding}, not UTF-8");
        return (String::new(), save_as_utf8(SyntaxError::new(Span::default(), message)));
    }
    let error = match String::from_utf8(bytes) {
        Ok(text) => return (text, None),
        Err(error) => error,
    };
    let at = error.utf8_error().valid_up_to();
    let message = match error.utf8_error().error_len() {
        None => "the file is not UTF-8: it is cut off inside a character, or is Latin-1".to_owned(),
        Some(_) => format!(
            "the file is not UTF-8: byte 0x{:02X} suggests Latin-1 or Windows-1252",
            error.as_bytes()[at]
        ),
    };
    let text = String::from_utf8_lossy(error.as_bytes()).into_owned();
    (text, save_as_utf8(SyntaxError::new(Span::new(at, at), message)))
}

/// Two sources are equal if their names and contents are equal. Their paths do not count.
impl Eq for Source {}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.0, &other.0);
        Arc::ptr_eq(a, b) || (a.name == b.name && a.text == b.text && a.unreadable == b.unreadable)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Source({:?}, {} bytes)", self.name(), self.text().len())
    }
}
