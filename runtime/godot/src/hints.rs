//! Advice for a tree's problem whose cause is in a script, of which the checker knows nothing.

use std::collections::BTreeMap;

use sortie::Problem;

#[derive(Default)]
pub(crate) struct Hints {
    /// The project's folder of scripts.
    pub(crate) folder: String,
    /// The path of each script that does not compile, by the name that it would have as a leaf.
    pub(crate) broken: BTreeMap<String, String>,
    /// The path of each script that cannot be a leaf, by its name.
    pub(crate) rejected: BTreeMap<String, String>,
    /// The path of each leaf that hides one of Sortie's, by its name.
    pub(crate) hiding: BTreeMap<String, String>,
}

impl Hints {
    /// Returns the likely fix, in place of the checker's.
    pub(crate) fn help(&self, problem: &Problem) -> Option<String> {
        let (before, rest) = problem.source.text().split_at_checked(problem.span.start)?;
        let word = rest.split(is_between_words).next().unwrap_or_default();
        if problem.message.starts_with("unknown node") {
            if let Some(path) = self.broken.get(word) {
                return Some(format!("{path} does not compile"));
            }
            if let Some(path) = self.rejected.get(word) {
                return Some(format!("{path} cannot be a leaf, for the reason that is printed above"));
            }
        }
        let mut parts = Vec::from_iter(problem.help.clone().map(|help| {
            // The checker tells a game in Rust where to declare its leaves and events.
            if help.contains("`Leaves`") { format!("no script in {} declares it", self.folder) } else { help }
        }));
        let hiding =
            [word, enclosing_call(before)].into_iter().find_map(|name| self.hiding.get_key_value(name));
        if let Some((name, path)) = hiding.filter(|_| problem.message.contains("setting")) {
            parts.push(format!("`{name}` is {path}, which hides Sortie's own `{name}`"));
        } else if problem.message.starts_with("unknown") && !self.broken.is_empty() {
            let paths: Vec<&str> = self.broken.values().map(String::as_str).collect();
            parts.push(format!("it may be in a script that does not compile: {}", paths.join(", ")));
        }
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}

fn is_between_words(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}

/// Returns the word before the last bracket that `text` leaves open.
fn enclosing_call(text: &str) -> &str {
    let mut depth = 0;
    let open = text.rfind(|letter| {
        depth += i32::from(letter == ')') - i32::from(letter == '(');
        depth < 0
    });
    text[..open.unwrap_or(0)].trim_end().rsplit(is_between_words).next().unwrap_or_default()
}
