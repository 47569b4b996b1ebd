//! Reads doc comments, `#[leaf(..)]` and `#[setting(..)]`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use syn::parse::ParseStream;
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, Meta, Result, Token};

/// The doc comment, without the space that follows each `///`.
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

pub(crate) struct LeafOptions {
    pub(crate) group: String,
}

impl LeafOptions {
    pub(crate) fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut group = "Game".to_owned();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("leaf")) {
            attribute.parse_nested_meta(|option| {
                if !option.path.is_ident("group") {
                    return Err(option.error("expected `group`"));
                }
                group = option.value()?.parse::<LitStr>()?.value();
                Ok(())
            })?;
        }
        Ok(Self { group })
    }
}

/// Each option as an expression of type `Option<_>`.
pub(crate) struct SettingOptions {
    pub(crate) default: TokenStream,
    pub(crate) unit: TokenStream,
    pub(crate) min: TokenStream,
    pub(crate) above: TokenStream,
    pub(crate) max: TokenStream,
}

impl SettingOptions {
    pub(crate) fn parse(attributes: &[Attribute]) -> Result<Self> {
        let none = || quote!(::std::option::Option::None);
        let mut options = Self { default: none(), unit: none(), min: none(), above: none(), max: none() };
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("setting")) {
            attribute.parse_nested_meta(|option| {
                let name = option.path.require_ident()?.to_string();
                let tokens = until_comma(option.value()?)?;
                let number = quote!((#tokens) as f64);
                let (slot, value) = match name.as_str() {
                    "default" => {
                        let text = ron_text(tokens);
                        (&mut options.default, quote!(#text))
                    }
                    "unit" => (&mut options.unit, tokens),
                    "min" => (&mut options.min, number),
                    "above" => (&mut options.above, number),
                    "max" => (&mut options.max, number),
                    _ => return Err(option.error("expected `default`, `unit`, `min`, `above` or `max`")),
                };
                *slot = quote!(::std::option::Option::Some(#value));
                Ok(())
            })?;
        }
        Ok(options)
    }
}

fn until_comma(input: ParseStream) -> Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    Ok(tokens)
}

/// Prints tokens as a person would type them. `to_string` would split `-1` into `- 1`.
fn ron_text(tokens: TokenStream) -> String {
    let pieces = tokens.into_iter().map(|token| match token {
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
    });
    pieces.collect::<String>().trim_end().to_owned()
}
