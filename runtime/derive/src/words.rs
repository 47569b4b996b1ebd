//! Derives `VarValue`, which maps an enum's variants to the words of a `OneOf` var.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Error, Result};

/// The most bytes that a `Symbol` can hold.
const MAX_WORD_BYTES: usize = 30;

pub(crate) fn var_value(input: &DeriveInput) -> Result<TokenStream> {
    let ident = &input.ident;
    let variants = match &input.data {
        Data::Enum(data) if !data.variants.is_empty() => &data.variants,
        _ => return Err(Error::new_spanned(ident, "a var can hold an enum with at least one variant")),
    };
    let mut words = Vec::new();
    for variant in variants {
        let word = variant.ident.unraw().to_string().to_snake_case();
        let message = match () {
            () if !variant.fields.is_empty() => "a word cannot carry data".to_owned(),
            () if word.len() > MAX_WORD_BYTES => {
                format!("the word `{word}` is longer than {MAX_WORD_BYTES} bytes")
            }
            () if words.contains(&word) => format!("another variant is the word `{word}` too"),
            () => {
                words.push(word);
                continue;
            }
        };
        return Err(Error::new_spanned(variant, message));
    }
    let idents: Vec<_> = variants.iter().map(|variant| &variant.ident).collect();
    let first = idents[0];
    Ok(quote! {
        impl ::std::convert::From<#ident> for ::sortie::Value {
            fn from(value: #ident) -> Self {
                let word = match value { #(#ident::#idents => #words,)* };
                Self::Symbol(::sortie::Symbol::new(word).unwrap_or_default())
            }
        }

        impl ::sortie::VarValue for #ident {
            const TYPE: ::std::option::Option<::sortie::ValueType> = ::std::option::Option::Some(::sortie::ValueType::Symbol);
            const WORDS: &'static [&'static str] = &[#(#words),*];

            fn from_value(value: ::sortie::Value) -> Self {
                match <::sortie::Symbol as ::sortie::VarValue>::from_value(value).as_str() {
                    #(#words => Self::#idents,)*
                    _ => Self::#first,
                }
            }
        }
    })
}
