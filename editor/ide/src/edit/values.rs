//! Edits to settings, params, vars and comments.

use super::draft::{Line, Route, children_field, gone};
use super::{Draft, Edited, Fragment};
use sortie_language::syntax::{ExprKind, TokenKind, quote, tokens};
use sortie_language::view::Shape;

/// One step from a value to a value inside it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// A named argument.
    Field(String),
    /// An entry of a map.
    Entry(String),
    /// An item of a list or a vector. One past the last adds an item.
    Index(usize),
}

impl Key {
    /// Returns the argument of this name.
    pub fn field(name: &str) -> Self {
        Self::Field(name.to_owned())
    }
}

/// What to do to the value that a list of [`Key`]s leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// Sets the value to this RON, adding it if it is absent.
    Set(String),
    /// Adds this RON only if the value is absent. Use it to write out a default before changing a part of it.
    Ensure(String),
    /// Removes the value.
    Remove,
    /// Gives an entry another key.
    Rekey(String),
}

impl Draft<'_> {
    /// Changes the value at `keys` within the node at `path`. The empty path means the file's `Tree(..)`.
    pub fn change(&mut self, path: &[usize], keys: &[Key], change: &Change) -> Edited {
        let keys = self.keys_as_written(path, keys)?;
        let (last, outer) = keys.split_last().ok_or_else(gone)?;
        let (holder, found) = self.locate(self.route(path)?, outer, last)?;
        match (change, found) {
            (Change::Set(ron), Some(route)) => {
                self.keeping_comments(|draft| draft.replace(&route, ron).map(|()| route))
            }
            (Change::Set(ron) | Change::Ensure(ron), None) => match last {
                Key::Field(name) if outer.is_empty() => self.add_setting(path, name, ron),
                _ => self.append(&holder, last, ron, path.is_empty() && outer.len() == 1),
            },
            // The comment on a param or var describes it, so the comment is deleted too.
            (Change::Remove, Some(route)) if path.is_empty() && outer.len() == 1 => {
                self.remove_declared(&route)
            }
            (Change::Remove, Some(route)) => self.keeping_comments(|draft| {
                draft.remove_item(&route)?;
                draft.use_short_form(path)?;
                draft.route(path)
            }),
            (Change::Rekey(key), Some(route)) => {
                let items = self.items(&holder)?;
                if items.named(key).is_some() {
                    return Err("That name is taken.".into());
                }
                let (_, span) = items.item(route[holder.len()]).0.ok_or_else(gone)?;
                self.splice(vec![(span.range(), quote(key))])
            }
            (Change::Ensure(_), Some(_)) | (Change::Remove | Change::Rekey(_), None) => Ok(()),
        }
    }

    /// Returns `keys` with an index in place of the name of a setting that the node writes without its name.
    pub(super) fn keys_as_written(&self, path: &[usize], keys: &[Key]) -> Edited<Vec<Key>> {
        let mut keys = keys.to_vec();
        if let Some((short, _)) = self.node(path)?.shape().and_then(Shape::short_setting)
            && keys.first() == Some(&Key::field(short))
        {
            keys[0] = Key::Index(0);
        }
        Ok(keys)
    }

    /// Follows the `outer` keys from `holder`. Returns the route that they reach, and that of `last` within
    /// it.
    pub(super) fn locate(
        &self,
        mut holder: Route,
        outer: &[Key],
        last: &Key,
    ) -> Edited<(Route, Option<Route>)> {
        for key in outer {
            holder.push(self.find(&holder, key).ok_or_else(gone)?);
        }
        let found = self.find(&holder, last).map(|index| [holder.as_slice(), &[index]].concat());
        Ok((holder, found))
    }

    /// Changes a value in a file that is not a tree, such as a scenario. The keys start at its outermost record.
    pub fn change_in_record(&mut self, keys: &[Key], change: &Change) -> Edited {
        let (last, outer) = keys.split_last().ok_or_else(gone)?;
        let (holder, found) = self.locate(Route::new(), outer, last)?;
        match (change, found) {
            (Change::Set(ron), Some(route)) => {
                self.keeping_comments(|draft| draft.replace(&route, ron).map(|()| route))
            }
            (Change::Set(ron) | Change::Ensure(ron), None) => {
                self.append(&holder, last, ron, outer.len() == 1)
            }
            (Change::Remove, Some(route)) => self.remove_item(&route),
            (Change::Ensure(_), Some(_)) | (Change::Remove, None) => Ok(()),
            (Change::Rekey(_), _) => Err("That cannot be renamed.".into()),
        }
    }

    /// Sets a node's setting to `ron`, or removes the setting if `ron` is `None`.
    pub fn set_field(&mut self, path: &[usize], name: &str, ron: Option<String>) -> Edited {
        self.change(path, &[Key::field(name)], &ron.map_or(Change::Remove, Change::Set))
    }

    fn find(&self, holder: &[usize], key: &Key) -> Option<usize> {
        let items = self.items(holder).ok()?;
        match key {
            Key::Field(name) | Key::Entry(name) => items.named(name),
            Key::Index(index) => (*index < items.len()).then_some(*index),
        }
    }

    fn append(&mut self, holder: &[usize], key: &Key, ron: &str, wants_line: bool) -> Edited {
        let item = match key {
            Key::Field(name) => Fragment::new(ron).named(&identifier(name)),
            Key::Entry(name) => Fragment::new(ron).named(&quote(name)),
            Key::Index(_) => Fragment::new(ron),
        };
        let length = self.items(holder).map_or(0, |items| items.len());
        self.insert_item(
            holder,
            length,
            &item,
            if wants_line && length == 0 { Line::Own } else { Line::LikeNeighbour },
        )
    }

    /// Adds a named argument where a reader expects it: the name first, and the children last.
    fn add_setting(&mut self, path: &[usize], name: &str, ron: &str) -> Edited {
        self.use_long_form(path)?;
        let node = self.node(path)?;
        let call = node.call().ok_or("That is not a node.")?;
        let declared = node
            .declaration()
            .into_iter()
            .flat_map(|node| &node.settings)
            .map(|setting| setting.name.as_str());
        let order: Vec<&str> = ["version", "params", "vars", "shared", "events"]
            .into_iter()
            .filter(|_| node.is_file())
            .chain(["name", "enabled"])
            .chain(declared)
            .chain(["child", "children", "root"])
            .collect();
        let rank = |name: &str| order.iter().position(|known| *known == name).unwrap_or(order.len() - 3);
        let is_later = |arg: &sortie_language::syntax::Arg| {
            arg.name.as_ref().is_some_and(|given| rank(&given.text) >= rank(name))
        };
        let index = call.args.iter().position(is_later).unwrap_or(call.args.len());
        self.insert_item(
            &self.route(path)?,
            index,
            &Fragment::new(ron).named(&identifier(name)),
            Line::LikeNeighbour,
        )
    }

    /// Expands a short form: `Sequence([..])` becomes `Sequence(children: [..])`, and `If("..")` becomes
    /// `If(when: "..")`.
    pub(super) fn use_long_form(&mut self, path: &[usize]) -> Edited {
        let node = self.node(path)?;
        let is_short = node.call().and_then(|call| call.args.first()).is_some_and(|arg| arg.name.is_none());
        let children =
            node.children_arg().filter(|_| is_short).map(|(_, value)| (children_field(node), value));
        match children.or_else(|| node.shape()?.short_setting()) {
            Some((name, value)) => {
                self.splice(vec![(value.span.start..value.span.start, format!("{name}: "))])
            }
            None => Ok(()),
        }
    }

    /// Undoes [`use_long_form`](Self::use_long_form) where possible, and turns `Chase()` into `Chase`.
    pub(super) fn use_short_form(&mut self, path: &[usize]) -> Edited {
        let node = self.node(path)?;
        let Some(call) = node.call().filter(|call| !node.is_file() && call.name.is_some()) else {
            return Ok(());
        };
        let short = node.shape().and_then(|shape| shape.node_type?.rules.short_setting);
        let has_short_form = short.is_some_and(|name| call.field(name).is_some())
            || (node.children_arg().is_some() && node.kind().is_some());
        let spare = match (call.args.as_slice(), call.parens) {
            ([], Some(parens)) => parens.range(),
            ([only], _) if has_short_form => {
                only.name.as_ref().map_or(0..0, |name| name.span.start..only.value.span.start)
            }
            _ => 0..0,
        };
        if spare.is_empty()
            || tokens(&self.text()[spare.clone()]).any(|token| token.kind == TokenKind::Comment)
        {
            return Ok(());
        }
        self.splice(vec![(spare, String::new())])
    }

    /// Removes a param or a var, and its section too if that is left with no entries or comments.
    fn remove_declared(&mut self, entry: &Route) -> Edited {
        self.remove_item(entry)?;
        let (map, file) = (&entry[..1], self.items(&[])?);
        let (value, extent) = (self.value(map)?, file.extent(entry[0]));
        let is_empty = matches!(&value.kind, ExprKind::Map(entries) if entries.is_empty());
        let has_comments =
            tokens(&self.text()[extent.start..extent.end]).any(|token| token.kind == TokenKind::Comment);
        if is_empty && !has_comments { self.remove_item(map) } else { Ok(()) }
    }

    /// Replaces a node's comments with `words`. Empty text removes the comments.
    pub fn set_comment(&mut self, path: &[usize], words: &str) -> Edited {
        let lines = words
            .trim()
            .lines()
            .map(|line| format!("// {}", line.replace(char::is_control, " ")).trim_end().to_owned());
        let lines: Vec<String> = lines.collect();
        let (route, (items, index)) = (self.route(path)?, self.node(path)?.item.ok_or_else(gone)?);
        let extent = items.extent(index);
        if let ([], [beside], [line]) = (extent.above.as_slice(), extent.beside.as_slice(), lines.as_slice())
            && self.text()[beside.range()].starts_with("//")
        {
            return self.splice(vec![(beside.range(), line.clone())]);
        }
        self.remove_comments(&route)?;
        self.add_comments(&route, &lines)
    }
}

/// Returns `name` as a RON identifier, with `r#` before it if needed.
pub fn identifier(name: &str) -> String {
    let is_plain =
        sortie_language::syntax::parse(name).is_ok_and(|syntax| syntax.root.as_word() == Some(name));
    if is_plain { name.to_owned() } else { format!("r#{name}") }
}
