//! Reads doc comments, `#[leaf(..)]` and `#[setting(..)]`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use syn::parse::ParseStream;
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, Meta, Result, Token};

/// Returns the doc comment, without the space that follows each `///`.
pub(crate) fn doc_of(attributes: &[Attribute]) -> String {
    let lines: Vec<String> = attributes
        .iter()
        .filter_map(|attribute| match &attribute.meta {
            Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
                Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
                _ => None,
            },
            _ => None,
        })
        .map(|line| line.strip_prefix(' ').unwrap_or(&line).to_owned())
        .collect();
    lines.join("\n").trim().to_owned()
}

/// The options of `#[leaf(..)]`.
pub(crate) struct LeafOptions {
    pub(crate) group: String,
    /// An expression for the node's name, if that is not the struct's name.
    pub(crate) name: Option<TokenStream>,
    /// An expression for the function that prepares the leaf.
    pub(crate) prepare: Option<Expr>,
    /// The node's former names.
    pub(crate) was: Vec<LitStr>,
}

impl LeafOptions {
    pub(crate) fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self { group: "Game".to_owned(), name: None, prepare: None, was: Vec::new() };
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("leaf")) {
            attribute.parse_nested_meta(|option| {
                match option.path.require_ident()?.to_string().as_str() {
                    "group" => options.group = option.value()?.parse::<LitStr>()?.value(),
                    "name" => options.name = Some(until_comma(option.value()?)?),
                    "prepare" => options.prepare = Some(option.value()?.parse()?),
                    "was" => options.was.push(option.value()?.parse()?),
                    _ => return Err(option.error("expected `group`, `name`, `prepare` or `was`")),
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}

/// The options of `#[setting(..)]`.
#[derive(Default)]
pub(crate) struct SettingOptions {
    /// Whether the field is left out of the settings.
    pub(crate) skip: bool,
    /// Generated statements that fill in a `SettingDeclaration` in a variable called `setting`.
    pub(crate) statements: TokenStream,
}

impl SettingOptions {
    pub(crate) fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        // Literal bounds are tracked, so that an empty range is a compile error.
        let (mut least, mut most) = (f64::NEG_INFINITY, f64::INFINITY);
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("setting")) {
            attribute.parse_nested_meta(|option| {
                let name = option.path.require_ident()?;
                if name == "skip" {
                    options.skip = true;
                    return Ok(());
                }
                let tokens = until_comma(option.value()?)?;
                let literal = ron_text(tokens.clone()).replace('_', "").parse::<f64>().ok();
                options.statements.extend(match name.to_string().as_str() {
                    "default" => {
                        let text = ron_text(tokens);
                        quote!(setting.default = ::std::option::Option::Some(#text.into());)
                    }
                    "unit" => quote!(setting.unit = ::std::option::Option::Some(::std::string::String::from(#tokens));),
                    "was" => quote!(setting.was.push(::std::string::String::from(#tokens));),
                    bound @ ("min" | "above" | "max") => {
                        match (bound, literal) {
                            ("min", Some(min)) => least = least.max(min),
                            ("above", Some(above)) => least = least.max(above.next_up()),
                            (_, Some(max)) => most = max,
                            (_, None) => {}
                        }
                        quote!(setting.bounds.#name = ::std::option::Option::Some((#tokens) as f64);)
                    }
                    _ => return Err(option.error("expected `default`, `unit`, `min`, `above`, `max`, `was` or `skip`")),
                });
                if least > most { Err(option.error("no number is within these bounds")) } else { Ok(()) }
            })?;
        }
        Ok(options)
    }
}

/// Consumes and returns the tokens before the next top-level comma.
fn until_comma(input: ParseStream) -> Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    Ok(tokens)
}

/// Prints tokens as a person would type them in RON. `to_string` would split `-1` into `- 1`.
fn ron_text(tokens: TokenStream) -> String {
    let mut pieces: Vec<String> = Vec::new();
    for token in tokens {
        let piece = match token {
            TokenTree::Group(group) => {
                let inner = ron_text(group.stream());
                match group.delimiter() {
                    Delimiter::Parenthesis => format!("({inner})"),
                    Delimiter::Bracket => format!("[{inner}]"),
                    Delimiter::Brace => format!("{{{inner}}}"),
                    Delimiter::None => inner,
                }
            }
            TokenTree::Punct(mark) if matches!(mark.as_char(), ',' | ':') => format!("{mark} "),
            other => other.to_string(),
        };
        // RON has no paths: `Gait::Walk` is `Walk`.
        match pieces.as_slice() {
            [.., path, colon] if piece == ": " && colon == ": " && path.starts_with(char::is_alphabetic) => {
                pieces.truncate(pieces.len() - 2);
            }
            _ => pieces.push(piece),
        }
    }
    pieces.concat().trim_end().to_owned()
}
