//! Renames a word of a `OneOf`.

use super::splices::Splice;
use super::{Change, Draft, Edited, Key};
use sortie_language::Sources;
use sortie_language::check::Checker;
use sortie_language::syntax::quote;

impl Draft<'_> {
    /// Changes the word at `keys` in the file's `Tree(..)`, and the uses of it in this tree.
    ///
    /// Another var may have the same word, so searching the text would rename too much. Instead, this changes the
    /// declaration, and then renames each use that the checker rejects.
    pub fn rename_word(&mut self, keys: &[Key], words: [&str; 2], sources: &Sources) -> Edited {
        let is_sure = words[0] != words[1] && self.rejected_uses(words, sources)?.is_empty();
        self.change(&[], keys, &Change::Set(quote(words[1])))?;
        // An expression reports one error at a time, so repeat until no use is left.
        loop {
            match self.rejected_uses(words, sources)? {
                splices if is_sure && !splices.is_empty() => self.splice(splices)?,
                _ => return Ok(()),
            }
        }
    }

    /// Returns the splices that write `new` wherever the checker reports a problem at `old`.
    fn rejected_uses(&self, [old, new]: [&str; 2], sources: &Sources) -> Edited<Vec<Splice>> {
        let source = self.tree()?.source;
        let mut checker = Checker::new(sources, self.vocabulary);
        checker.tree(source);
        let (problems, _) = checker.finish();
        let in_expression = |word: &str| format!("'{}'", quote(word).trim_matches('"'));
        let spellings = [(quote(old), quote(new)), (in_expression(old), in_expression(new))];
        let own = problems.iter().filter(|problem| problem.source == *source);
        let splices = own.filter_map(|problem| {
            let found = source.text().get(problem.span.range())?;
            let (_, new) = spellings.iter().find(|(old, new)| old == found && old != new)?;
            Some((problem.span.range(), new.clone()))
        });
        let mut splices: Vec<Splice> = splices.collect();
        splices.dedup();
        Ok(splices)
    }
}
