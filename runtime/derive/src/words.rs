//! Derives `VarValue`, which maps an enum's variants to the words of a `OneOf` var, and a newtype to what it wraps.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DataStruct, DeriveInput, Error, Result};

/// The most bytes that a `Symbol` can hold.
const MAX_WORD_BYTES: usize = 30;

pub(crate) fn var_value(input: &DeriveInput) -> Result<TokenStream> {
    let ident = &input.ident;
    let variants = match &input.data {
        Data::Enum(data) if !data.variants.is_empty() => &data.variants,
        Data::Struct(data) if data.fields.len() == 1 => return Ok(newtype(input, data)),
        _ => {
            let message = "derive this for an enum with at least one variant, or a struct with one field; \
                           the docs of `VarValue` show how to implement it for any other type";
            return Err(Error::new_spanned(ident, message));
        }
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
    let (first, name) = (idents[0], ident.unraw().to_string());
    Ok(quote! {
        impl ::std::convert::From<#ident> for ::sortie::Value {
            fn from(value: #ident) -> Self {
                let word = match value { #(#ident::#idents => #words,)* };
                Self::Symbol(::sortie::Symbol::new(word).unwrap_or_default())
            }
        }

        impl ::sortie::VarValue for #ident {
            const TYPE: ::std::option::Option<::sortie::ValueType> = ::std::option::Option::Some(::sortie::ValueType::Symbol);
            const ENUM: ::std::option::Option<&'static str> = ::std::option::Option::Some(#name);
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

fn newtype(input: &DeriveInput, data: &DataStruct) -> TokenStream {
    let (ident, (generics, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    let (field, inner) = (data.fields.members().next(), data.fields.iter().next().map(|field| &field.ty));
    let inner = quote!(<#inner as ::sortie::VarValue>);
    quote! {
        impl #generics ::std::convert::From<#ident #arguments> for ::sortie::Value #bounds {
            fn from(value: #ident #arguments) -> Self {
                ::std::convert::Into::into(value.#field)
            }
        }

        impl #generics ::sortie::VarValue for #ident #arguments #bounds {
            const TYPE: ::std::option::Option<::sortie::ValueType> = #inner::TYPE;
            const IS_FLAT: bool = #inner::IS_FLAT;
            const ENUM: ::std::option::Option<&'static str> = #inner::ENUM;
            const WORDS: &'static [&'static str] = #inner::WORDS;
            const WHOLE: ::std::option::Option<bool> = #inner::WHOLE;

            #[inline]
            fn from_value(value: ::sortie::Value) -> Self {
                Self { #field: #inner::from_value(value) }
            }

            #[inline]
            fn into_operand(self) -> ::sortie::Value {
                #inner::into_operand(self.#field)
            }
        }
    }
}
