//! RON, whole and broken.

mod recovery;
#[path = "../seeded/mod.rs"]
mod seeded;
mod strict;

use proptest::prelude::*;

/// Returns a piece of RON, or any character.
fn fragment() -> impl Strategy<Value = String> {
    const PIECES: &str = "|,|(|)|[|]|{|}|:|\"|'|\\|/*|//|\n|\n  |\r|#|#![|r#|b\"|-|.|e|_|0|0x|1e999|NaN|()|[]|None|\
        Var(\"n\")|enabled: false,|name: |\u{feff}|é|“|\0";
    let pieces: Vec<String> = PIECES.split('|').map(str::to_owned).collect();
    prop_oneof![9 => prop::sample::select(pieces), 1 => any::<char>().prop_map(String::from)]
}
