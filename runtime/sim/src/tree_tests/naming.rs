//! How a test names nodes: `Flee`, `Attack/Chase`, `Wait#2`.

use sortie::{NodeKind, Outline};

use super::Mistake;

/// Longer names are only matched whole, as each part takes a level of recursion.
const LONGEST_PATH: usize = 1000;

/// Its name, or else the tree that it calls, or else its type.
pub(super) fn label(outline: &Outline, node: usize) -> &str {
    let info = &outline.nodes[node];
    info.name.as_deref().or_else(|| called_tree(outline, node)).unwrap_or(&info.type_name)
}

fn called_tree(outline: &Outline, node: usize) -> Option<&str> {
    Some(&outline.nodes.get(node + 1).filter(|_| outline.nodes[node].kind == NodeKind::Subtree)?.place.tree)
}

/// The nodes that `text` stands for, of which there is at least one.
pub(super) fn select(outline: &Outline, text: &str) -> Result<Vec<usize>, Mistake> {
    let found = called(outline, text);
    if !found.is_empty() {
        return Ok(found);
    }
    let path = Some(text).filter(|text| text.len() <= LONGEST_PATH);
    if let Some((rest, Ok(nth))) =
        path.and_then(|text| text.rsplit_once('#')).map(|(rest, nth)| (rest, nth.parse::<usize>()))
    {
        let all = select(outline, rest)?;
        let beyond = || {
            Mistake::new(format!("there is no `{text}`")).with_help(format!("count from 1 to {}", all.len()))
        };
        return nth.checked_sub(1).and_then(|nth| all.get(nth)).map(|&node| vec![node]).ok_or_else(beyond);
    }
    // A tree's own name may have slashes.
    let mut splits = path
        .into_iter()
        .flat_map(|text| text.match_indices('/'))
        .map(|(at, _)| (&text[..at], &text[at + 1..]));
    let whole = splits.clone().find(|(_, inner)| !called(outline, inner).is_empty());
    if let Some((outer, inner)) = whole.or(splits.next_back()) {
        let (above, mut found) = (select(outline, outer)?, select(outline, inner)?);
        found.retain(|&node| outline.ancestors(node).any(|ancestor| above.contains(&ancestor)));
        let apart = || Mistake::new(format!("there is no `{inner}` below `{outer}`"));
        return Some(found).filter(|found| !found.is_empty()).ok_or_else(apart);
    }
    let labels = (0..outline.nodes.len()).map(|node| label(outline, node));
    let mistake = Mistake::unknown(
        "node",
        text,
        labels.chain(outline.nodes.iter().map(|node| node.type_name.as_str())),
    );
    Err(Mistake { message: mistake.message.replacen("unknown node", "this tree has no node", 1), ..mistake })
}

/// Those with this name; or with none such, those of this type and those that call this tree.
fn called(outline: &Outline, text: &str) -> Vec<usize> {
    let all = 0..outline.nodes.len();
    let named: Vec<usize> =
        all.clone().filter(|&node| outline.nodes[node].name.as_deref() == Some(text)).collect();
    if !named.is_empty() {
        return named;
    }
    all.filter(|&node| outline.nodes[node].type_name == text || called_tree(outline, node) == Some(text))
        .collect()
}

/// The plainest way to name this node and no other.
pub(super) fn name_of(outline: &Outline, node: usize) -> String {
    let own = label(outline, node);
    let is_landmark = |&above: &usize| label(outline, above) != outline.nodes[above].type_name;
    let paths =
        outline.ancestors(node).filter(is_landmark).map(|above| format!("{}/{own}", label(outline, above)));
    let mut names = std::iter::once(own.to_owned()).chain(paths);
    names.find(|name| select(outline, name).is_ok_and(|nodes| nodes == [node])).unwrap_or_else(|| {
        format!("{own}#{}", called(outline, own).iter().take_while(|&&other| other <= node).count())
    })
}
