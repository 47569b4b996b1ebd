//! Tests of whole files: calls among trees, manifests, and files that one tool sends to another.

mod calls;
mod manifest;
mod sending;
