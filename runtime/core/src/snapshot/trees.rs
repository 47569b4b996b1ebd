//! The trees in a save: their text without comments, and a name for each node in it.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use sortie_language::syntax::{TokenKind, tokens};

use crate::run::Program;
use crate::{Host, Source};

/// Names a node by where it is written, so that a save does not depend on how a release numbers nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct NodeKey {
    /// The index of its parent's key, which tells two calls of a subtree apart.
    parent: Option<usize>,
    /// The byte at which it starts, in the text without comments.
    offset: usize,
}

/// A file without its comments. Its lines keep their numbers.
struct StrippedFile {
    source: Source,
    /// The end of each comment, with the number of bytes that have been cut up to there.
    cuts: Vec<(usize, usize)>,
}

impl StrippedFile {
    fn new(source: &Source) -> Self {
        let (text, mut stripped, mut cuts, mut copied) = (source.text(), String::new(), Vec::new(), 0);
        for comment in tokens(text).filter(|token| token.kind == TokenKind::Comment).map(|token| token.span) {
            stripped += &text[copied..comment.start];
            let lines = text[comment.range()].matches('\n').count();
            stripped += &if lines == 0 { " ".to_owned() } else { "\n".repeat(lines) };
            copied = comment.end;
            cuts.push((copied, copied - stripped.len()));
        }
        Self { source: Source::new(source.name(), stripped + &text[copied..]), cuts }
    }

    fn offset(&self, original: usize) -> usize {
        original
            - self.cuts[..self.cuts.partition_point(|cut| cut.0 <= original)].last().map_or(0, |cut| cut.1)
    }
}

/// Strips each file once, however many programs use it.
#[derive(Default)]
pub(super) struct StrippedFiles(HashMap<(*const u8, String), (Source, StrippedFile)>);

impl StrippedFiles {
    fn stripped(&mut self, source: &Source) -> &StrippedFile {
        // The entry keeps the text alive, so no other text can get its address.
        let key = (source.text().as_ptr(), source.name().to_owned());
        &self.0.entry(key).or_insert_with(|| (source.clone(), StrippedFile::new(source))).1
    }

    pub(super) fn strip(&mut self, source: &Source) -> Source {
        self.stripped(source).source.clone()
    }

    /// Whether two files differ at most in the text of their comments.
    pub(super) fn equal_without_comments(&mut self, a: &Source, b: &Source) -> bool {
        a == b || self.strip(a) == self.strip(b)
    }

    /// The key of each node of `program`, in order.
    pub(super) fn keys<H: Host>(&mut self, program: &Program<H>) -> Vec<NodeKey> {
        let keys = program.outline.nodes.iter().map(|node| {
            let file = program.sources().get(&node.place.tree);
            NodeKey {
                parent: node.parent,
                offset: file.map_or(0, |file| self.stripped(file).offset(node.place.offset)),
            }
        });
        keys.collect()
    }

    /// For each of the `saved` keys, its node in `program`.
    pub(super) fn nodes<H: Host>(
        &mut self,
        saved: Option<&[NodeKey]>,
        program: &Program<H>,
    ) -> Vec<Option<usize>> {
        let Some(saved) = saved else { return (0..program.nodes.len()).map(Some).collect() };
        let by_key: HashMap<NodeKey, usize> = self.keys(program).into_iter().zip(0..).collect();
        let mut nodes: Vec<Option<usize>> = Vec::with_capacity(saved.len());
        for &NodeKey { parent, offset } in saved {
            let parent = parent.map_or(Some(None), |parent| nodes.get(parent).copied().flatten().map(Some));
            nodes.push(parent.and_then(|parent| by_key.get(&NodeKey { parent, offset }).copied()));
        }
        nodes
    }
}
