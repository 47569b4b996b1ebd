//! Expressions, from their text to their values.

mod columns;
mod errors;
mod limits;
mod plain;
#[path = "../seeded/mod.rs"]
mod seeded;
mod tools;
mod values;
mod world;
