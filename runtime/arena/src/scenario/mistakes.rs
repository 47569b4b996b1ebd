//! Collects a scenario's mistakes.

use glam::Vec3;
use sortie::{Problem, Problems, Source, Span};
use sortie_language::declare::Located;
use sortie_language::wording::nearest;

/// More mistakes than this would only bury the first, and searching for similar names would be slow.
pub(super) const MAX_REPORTED: usize = 200;

pub(super) struct Mistakes<'a> {
    source: &'a Source,
    found: Vec<Problem>,
}

impl<'a> Mistakes<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self { source, found: Vec::new() }
    }

    pub(super) fn add(&mut self, span: Span, message: String, help: impl Into<String>) {
        if self.found.len() < MAX_REPORTED {
            self.found.push(Problem::error(self.source, span, message).with_help(help));
        }
    }

    /// Reports an unknown name of the kind `what`, and suggests the most similar of `known`.
    pub(super) fn unknown<'c>(
        &mut self,
        what: &str,
        name: &Located<String>,
        known: impl Iterator<Item = &'c str> + Clone,
    ) {
        if self.found.len() >= MAX_REPORTED {
            return;
        }
        let some: Vec<_> = known.clone().take(12).map(|name| format!("`{name}`")).collect();
        let help = match nearest(name, known) {
            Some(near) => format!("did you mean `{near}`?"),
            None if some.is_empty() => format!("no {what} has a name yet"),
            None => format!("some that exist are {}", some.join(", ")),
        };
        self.add(name.span, format!("unknown {what} `{}`", name.value), help);
    }

    /// Normalises a direction. Reports a mistake and returns the x axis if the direction has no length.
    pub(super) fn direction(&mut self, name: &str, given: &Located<[f32; 3]>) -> Vec3 {
        Vec3::from(given.value).try_normalize().unwrap_or_else(|| {
            self.add(
                given.span,
                format!("`{name}` has no length, so it points nowhere"),
                "give a direction, such as (1, 0, 0)",
            );
            Vec3::X
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub(super) fn into_problems(self) -> Problems {
        self.found.into_iter().collect()
    }

    pub(super) fn into_result<T>(self, value: T) -> Result<T, Problems> {
        if self.found.is_empty() { Ok(value) } else { Err(self.into_problems()) }
    }
}
