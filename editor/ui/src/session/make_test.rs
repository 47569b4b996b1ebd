//! Turns a moment of the running game into a tree test.

use std::sync::Arc;

use sortie::{Source, Trace};
use sortie_ide::edit::{Edited, Refusal, indent_at, line_break};
use sortie_language::syntax::{ExprKind, TokenKind, tokens};
use sortie_sim::tree_tests::record;

use super::{Notice, Session};
use crate::project::Selection;

const NO_TESTS: &str = "Tests(\n    version: 1,\n    traces: [\n    ],\n)\n";

impl Session {
    /// Records the last of `traces` as a test, adds it to that tree's file of tests, and shows it.
    pub(crate) fn make_test(&mut self, traces: &[Arc<Trace>]) -> Edited {
        let is_edited = |old: &Source| {
            self.project.resolved().get(old.name()).is_some_and(|now| now.text() != old.text())
        };
        if let Some(old) =
            traces.last().and_then(|trace| trace.outline.sources.iter().find(|old| is_edited(old)))
        {
            let name = old.name();
            return Err(Refusal(format!(
                "This moment ran another text of {name}. Go on with the present one first."
            )));
        }
        let test = record(traces, self.project.manifest()).map_err(Refusal)?;
        let tree = traces.last().map_or("", |trace| trace.outline.call.tree());
        let names = (1..100)
            .map(|nth| if nth == 1 { format!("{tree}_tests") } else { format!("{tree}_tests_{nth}") });
        let mut fitting = names.filter_map(|name| match self.project.sources().get(&name) {
            Some(file) => with_test(file, &with_unused_name(&test, file)),
            None => self
                .project
                .check_new_name(&name, None)
                .ok()
                .and_then(|()| with_test(&Source::new(name, NO_TESTS), &test)),
        });
        let (file, start) =
            fitting.next().ok_or_else(|| Refusal(format!("No file can be called {tree}_tests.ron.")))?;
        let name = file.name().to_owned();
        self.open(&name);
        self.commit("make a test", None, vec![(name.clone(), Some(file))], Selection::new(&name, Vec::new()));
        self.show_bytes(&name, start..start);
        self.notice = Some(Notice::Done(format!("Added a test to {name}.ron")));
        Ok(())
    }
}

/// Returns `test` with a number after its name, if `file` has that name already.
fn with_unused_name(test: &str, file: &Source) -> String {
    // The name is the test's first string.
    let name = tokens(test).map(|token| &test[token.span.range()]).find(|text| text.starts_with('"'));
    let Some(name) = name.filter(|name| file.text().contains(name)) else { return test.to_owned() };
    let unclosed = name.strip_suffix('"').unwrap_or(name);
    let mut numbered = (2_u64..).map(|nth| format!("{unclosed} ({nth})\""));
    test.replacen(name, &numbered.find(|new| !file.text().contains(new)).unwrap_or_default(), 1)
}

/// Returns `file` with `test` appended to its `traces` list, and the test's byte offset. Returns `None` if
/// the file has no such list.
fn with_test(file: &Source, test: &str) -> Option<(Source, usize)> {
    let tests = file.syntax().ok()?.root.as_call().filter(|call| call.name() == Some("Tests"))?;
    let (list, text) = (tests.field("traces")?, file.text());
    let ExprKind::List(items) = &list.kind else { return None };
    let (after_last, close) =
        (items.last().map_or(list.span.start + 1, |last| last.span.end), list.span.end - 1);
    let rest = &text[after_last..close];
    let has_comma = items.is_empty() || tokens(rest).any(|token| token.kind == TokenKind::Mark(','));
    let (outer, new_line) = (indent_at(text, list.span.start), line_break(text));
    let inner = format!("{new_line}{outer}    ");
    let before =
        format!("{}{}{}{inner}", &text[..after_last], if has_comma { "" } else { "," }, rest.trim_end());
    let whole = format!("{before}{},{new_line}{outer}{}", test.replace('\n', &inner), &text[close..]);
    Some((file.with_text(whole), before.len())).filter(|(file, _)| file.is_readable())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_taken_gets_the_next_number() {
        let file = Source::new("t", r#"Tests(traces: [Trace(name: "a"), Trace(name: "a (2)")])"#);
        assert_eq!(
            with_unused_name(r#"Trace(name: "a", tree: "a")"#, &file),
            r#"Trace(name: "a (3)", tree: "a")"#
        );
        assert_eq!(with_unused_name(r#"Trace(name: "b")"#, &file), r#"Trace(name: "b")"#);
    }

    #[test]
    fn a_test_is_appended_despite_comments_and_missing_commas() {
        for (list, expected) in [
            ("[]", "[\n    New,\n]"),
            ("[Old]", "[Old,\n    New,\n]"),
            ("[Old, // a, b\n]", "[Old, // a, b\n    New,\n]"),
            ("[Old // a, b\n]", "[Old, // a, b\n    New,\n]"),
        ] {
            let (file, _) = with_test(&Source::new("t", format!("Tests(traces: {list})")), "New").unwrap();
            assert_eq!(file.text(), format!("Tests(traces: {expected})"));
        }
    }
}
