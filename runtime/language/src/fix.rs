//! Edits that mend a problem.

use crate::Span;
use crate::wording::abridge;

/// A way to mend a problem, by edits to its file.
///
/// The code that finds a problem attaches a fix for each thing that may have been meant.
/// [`Assistant::fixes`](crate::assist::Assistant::fixes) tries them, and keeps those that work.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// Such as "Write `&&`".
    pub title: String,
    /// In order. They do not overlap, and their spans are of the text before any is made.
    pub edits: Vec<TextEdit>,
    /// The fix is safe to apply without a look: it is the only reading of the mistake, and it leaves no new error.
    pub is_preferred: bool,
}

/// New text for some bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    /// The bytes that go.
    pub span: Span,
    /// What takes their place.
    pub text: String,
}

impl Fix {
    /// A guess, which is never preferred.
    pub(crate) fn replacing(title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self { title: title.into(), edits: vec![TextEdit { span, text: text.into() }], is_preferred: false }
    }

    /// A guess whose title is its text.
    pub(crate) fn writing(span: Span, text: impl Into<String>) -> Self {
        let text = text.into();
        Self::replacing(format!("Write `{}`", abridge(&text)), span, text)
    }

    /// Marks the fix as what was meant, unless another fix of the same problem works too.
    pub(crate) fn sure(self) -> Self {
        self.sure_if(true)
    }

    pub(crate) fn sure_if(self, is_preferred: bool) -> Self {
        Self { is_preferred, ..self }
    }

    /// The mended text. `text` must be that of the problem's file.
    pub fn apply(&self, text: &str) -> String {
        let (mut mended, mut copied) = (String::new(), 0);
        for edit in &self.edits {
            mended.extend([&text[copied..edit.span.start], &edit.text]);
            copied = edit.span.end;
        }
        mended + &text[copied..]
    }
}

/// A fix for each token of `text` that a lost `closing` bracket could have followed, the last first.
pub(crate) fn closing_after(text: &str, tokens: &[Span], closing: char) -> Vec<Fix> {
    // Each fix costs a check of the file. If some are left out, none of the others is sure.
    const MOST_TRIED: usize = 24;
    let fix = |token: &Span| {
        let title = format!("Add `{closing}` after `{}`", abridge(&text[token.range()]));
        Fix::replacing(title, Span::new(token.end, token.end), closing).sure_if(tokens.len() <= MOST_TRIED)
    };
    tokens.iter().rev().take(MOST_TRIED).map(fix).collect()
}
