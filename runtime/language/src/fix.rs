//! Edits that mend a problem.

use crate::Span;
use crate::wording::abridge;

/// A way to mend a problem, by edits to its file.
///
/// The code that finds a problem attaches a fix for each thing that may have been meant.
/// The assistant in `sortie-ide` tries them, and keeps those that work.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// A short description for a menu, such as "Write `&&`".
    pub title: String,
    /// The edits, in file order. They do not overlap, and their spans refer to the text before any edit.
    pub edits: Vec<TextEdit>,
    /// Whether the fix is safe to apply unseen: it is the only reading of the mistake, and it leaves no new error.
    pub is_preferred: bool,
    /// The file to edit, if it is not the problem's. A file that is yet to be made has no text.
    pub file: Option<crate::Source>,
}

/// New text for some bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    /// The bytes to replace.
    pub span: Span,
    /// The replacement.
    pub text: String,
}

impl Fix {
    /// Creates a fix that replaces `span` with `text`. The fix is a guess until it is marked as [`sure`](Self::sure).
    pub fn replacing(title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            edits: vec![TextEdit { span, text: text.into() }],
            is_preferred: false,
            file: None,
        }
    }

    /// Creates a fix like [`replacing`](Self::replacing), titled "Write `text`".
    pub fn writing(span: Span, text: impl Into<String>) -> Self {
        let text = text.into();
        Self::replacing(format!("Write `{}`", abridge(&text)), span, text)
    }

    /// Marks the fix as preferred. The mark is dropped later if another fix for the same problem works too.
    #[must_use]
    pub fn sure(self) -> Self {
        self.sure_if(true)
    }

    /// Sets or clears the mark that [`sure`](Self::sure) sets.
    #[must_use]
    pub fn sure_if(self, is_preferred: bool) -> Self {
        Self { is_preferred, ..self }
    }

    /// Returns `text` with the edits applied. `text` must be the text of the file that they are for.
    pub fn apply(&self, text: &str) -> String {
        let (mut fixed, mut copied) = (String::new(), 0);
        for edit in &self.edits {
            fixed.extend([&text[copied..edit.span.start], &edit.text]);
            copied = edit.span.end;
        }
        fixed + &text[copied..]
    }
}

/// Returns a fix for each of `tokens` that inserts the missing `closing` bracket after it, last token first.
pub(crate) fn closing_after(text: &str, tokens: &[Span], closing: char) -> Vec<Fix> {
    // Trying a fix costs a check of the file, so their number is limited. If any is left out, none is preferred.
    const MAX_TRIED: usize = 24;
    let fix = |token: &Span| {
        let title = format!("Add `{closing}` after `{}`", abridge(&text[token.range()]));
        Fix::replacing(title, Span::new(token.end, token.end), closing).sure_if(tokens.len() <= MAX_TRIED)
    };
    tokens.iter().rev().take(MAX_TRIED).map(fix).collect()
}
