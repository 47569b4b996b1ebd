use sortie_language::ValueType;
use sortie_language::expression::{Expression, ExpressionError};

use crate::world::{World, compile, words};

/// Returns the text with `⟨⟩` round the error's place, its message and its help.
fn shown(text: &str, ExpressionError { span, message, help, .. }: ExpressionError) -> String {
    let (before, after) = (&text[..span.start], &text[span.end..]);
    format!("{before}⟨{}⟩{after} ~ {message} ~ {}", &text[span.range()], help.unwrap_or_default())
}

/// Asserts that each line of `table` is an error as [`shown`].
#[track_caller]
fn assert_errors(wanted: Option<ValueType>, table: &str) {
    let actual = |line: &str| {
        let text = line.split(" ~ ").next().unwrap().replace(['⟨', '⟩'], "");
        shown(&text, Expression::compile(&text, &World::new(), wanted).expect_err(&text))
    };
    let wrong: Vec<String> =
        table.trim().lines().map(str::trim_start).filter(|line| actual(line) != *line).map(actual).collect();
    assert!(wrong.is_empty(), "these came out instead:\n{}", wrong.join("\n"));
}

#[test]
fn other_languages_syntax_gets_a_suggestion() {
    assert_errors(
        None,
        r#"
        flag ⟨and⟩ flag ~ `and` is not an operator ~ write `&&`
        a < 1 ⟨OR⟩ flag ~ `OR` is not an operator ~ write `||`
        ⟨not⟩ flag ~ `not` is not an operator ~ write `!`
        flag && ⟨NOT⟩ flag ~ `NOT` is not an operator ~ write `!`
        flag ⟨&⟩ flag ~ `&` is not an operator ~ write `&&`
        a ⟨=⟩ 1 ~ a single `=` does not compare ~ write `==`; to change a var, use a `Set` node
        a ⟨+=⟩ 1 ~ an expression cannot change a var ~ use a `Set` node
        a ⟨=>⟩ 1 ~ `=>` is not an operator ~ write `>=`
        a ⟨≠⟩ 1 ~ `≠` is not an operator ~ write `!=`
        a ⟨^⟩ 2 ~ `^` is not an operator ~ write `pow(x, power)`
        3 ⟨in⟩ xs ~ `in` is not an operator ~ write `contains(list, item)`
        ⟨if⟩ flag then 1 else 2 ~ `if` is not an operator ~ write `condition ? a : b`
        0 < a ⟨<=⟩ b + 1 ~ comparisons cannot be chained ~ write `0 < a && a <= b + 1`
        post == (1⟨,⟩0,0) ~ parentheses alone do not make a vector ~ write `vec(x, y, z)`
        contains(⟨[⟩1, 2], a) ~ an expression cannot spell out a list ~ declare it as a param or a var, and use its name
        a ⟨//⟩ why ~ an expression cannot hold a comment ~ put it outside the string
        Var(⟨"a"⟩) > 1 ~ an expression needs no `Var(..)` ~ write just `a`
        intruder == ⟨null⟩ ~ unknown name `null` ~ write `NoEntity`
        ⟨random⟩() ~ unknown function or fact `random` ~ an expression has no chance: draw into a var with `SetRandom`
        ⟨len⟩(xs) ~ unknown function or fact `len` ~ write `count(list)` or `length(vector)`
    "#,
    );
}

#[test]
fn numbers_take_a_point_and_no_unit() {
    assert_errors(
        None,
        "
        health < ⟨0,5⟩ ~ decimal comma in `0,5` ~ write `0.5`
        (health < ⟨0,5⟩) ~ decimal comma in `0,5` ~ write `0.5`
        min(health, ⟨0,5⟩) ~ decimal comma in `0,5` ~ write `0.5`
        ⟨vec(1,0,0,0)⟩ ~ `vec` takes 3 arguments, not 4 ~ write `vec(x, y, z)`
        time > 2⟨s⟩ ~ a unit, `s`, after a number ~ convert it, and write only the number; to multiply, write `*`
        a < 20 ⟨m⟩ && flag ~ a unit, `m`, after a number ~ convert it, and write only the number; to multiply, write `*`
        health < 30⟨%⟩ ~ a unit, `%`, after a number ~ write a share as a fraction: 0.1 for 10 %
        health < 30⟨%⟩ && flag ~ a unit, `%`, after a number ~ write a share as a fraction: 0.1 for 10 %
        ⟨1e999⟩ ~ `1e999` is too large for a number ~ the largest is about `1e308`
    ",
    );
}

#[test]
fn symbols_take_single_quotes_and_known_words() {
    assert_errors(
        None,
        r#"
        mood == ⟨calm⟩ ~ unknown name `calm`: a symbol needs single quotes ~ write `'calm'`
        ⟨angy⟩ != mood ~ unknown name `angy`: a symbol needs single quotes ~ write `'angry'`
        word == ⟨healthy⟩ ~ unknown name `healthy`: a symbol needs single quotes ~ write `'healthy'`
        mood == ⟨stanse⟩ ~ unknown name `stanse` ~ did you mean `stance`?
        mood == ⟨"calm"⟩ ~ a symbol in an expression takes single quotes ~ write `'calm'`
        mood == ⟨‘calm’⟩ ~ curly quotes do not make a symbol ~ write `'calm'`
        mood == ⟨'calm’⟩ ~ curly quotes do not make a symbol ~ write `'calm'`
        mood == ⟨'⟩calm ~ this quote is never closed ~ write a symbol as `'calm'`
        ⟨'a word of far more than thirty bytes'⟩ ~ a symbol holds at most 30 bytes ~ shorten it, or is a `'` missing?
        mood == ⟨'clam'⟩ ~ 'clam' is not one of 'calm', 'angry' ~ did you mean `'calm'`?
        ⟨'bored'⟩ != stance() ~ 'bored' is not one of 'calm', 'angry' ~ use one of those, or add it to the `OneOf`
        mood == (flag ? 'calm' : ⟨temper⟩) ~ 'angy' is not one of 'calm', 'angry' ~ did you mean `'angry'`?
        contains(⟨tempers⟩, mood) ~ 'angy' is not one of 'calm', 'angry' ~ did you mean `'angry'`?
    "#,
    );
}

#[test]
fn a_result_is_checked_against_words_in_every_branch() {
    let allowed = words(&["calm", "angry"]);
    assert_eq!(compile("word == 'other' ? 'calm' : word").check_words(&allowed), Ok(()));
    let text = "flag ? (a > 1 ? 'calm' : 'Angry') : 'calm'";
    assert_eq!(
        shown(text, compile(text).check_words(&allowed).unwrap_err()),
        "flag ? (a > 1 ? 'calm' : ⟨'Angry'⟩) : 'calm' ~ 'Angry' is not one of 'calm', 'angry' ~ did you mean `'angry'`?"
    );
}

#[test]
fn unfinished_text_says_what_is_missing() {
    assert_errors(None, "
        ⟨⟩ ~ the expression is empty ~ write one, such as `time < 30`
        a ⟨<⟩ ~ expected a value after `<`, but the expression ends ~ finish it, or delete this
        a + ⟨*⟩ b ~ expected a value, found `*` ~ a value is a number, a name, a `'symbol'` or a call
        min⟨(⟩a, (b) ~ this `(` is never closed ~ add a `)`
        xs[0⟨)⟩ ~ expected `]`, found `)` ~ close the bracket first
        min(a ⟨b⟩) ~ expected `)`, found `b` ~ is an operator or a comma missing before it?
        a⟨)⟩ ~ this `)` closes nothing ~ delete it
        flag ⟨flag⟩ ~ expected an operator, found `flag` ~ is one missing before it, such as `&&`?
        flag⟨;⟩ ~ expected an operator, found `;` ~ delete it, or join conditions with `&&` or `||`
        flag ⟨?⟩ 1 ~ this `?` has no `:` ~ a choice is written `condition ? a : b`
        flag ? a⟨,⟩ b ~ expected `:`, found `,` ~ a choice is written `condition ? a : b`
        post⟨.⟩ ~ expected a part after `.` ~ write a fact, as in `foe.health`, or a vector's `.x`, `.y` or `.z`
        route.len⟨(⟩) > 0 ~ a list has no methods ~ write `count(list)`
        post.x⟨(⟩) ~ a name after `.` takes no brackets ~ write `foe.health`, or `fact(foe, more)`
        time⟨:⟩.1 ~ a value cannot be given a format ~ delete the format; `round(x)` gives a whole number
        a ⟨＜⟩ b ~ `＜` (U+FF1C) has no meaning in an expression ~ delete it, or type it again as a plain character
    ");
}

#[test]
fn names_must_be_known_and_used_as_what_they_are() {
    assert_errors(
        None,
        "
        ⟨helth⟩ < 1 ~ unknown name `helth` ~ did you mean `health`?
        ⟨True⟩ ~ unknown name `True` ~ did you mean `true`?
        ⟨zzz⟩ ~ unknown name `zzz` ~ declare it in `vars`, `shared` or `params`, or as a fact of the game
        ⟨my⟩-var > 1 ~ unknown name `my` ~ rename `my-var`: a name here has only letters, digits and `_`
        ⟨clmap⟩(a, 0, 1) ~ unknown function or fact `clmap` ~ did you mean `clamp`?
        ⟨abs⟩ + 1 ~ `abs` is a function ~ write `abs(x)`
        ⟨a⟩(b + 1) ~ `a` is not a function or a fact ~ write it without parentheses; to multiply, write `*`
        ⟨xs⟩(0) ~ `xs` is not a function or a fact ~ an item is written `xs[0]`
        ⟨xs⟩ > 0 ~ `xs` is a list, not a single value ~ write `xs[0]`, `count(xs)` or `contains(xs, item)`
        ⟨distance_to⟩ < 1 ~ the fact `distance_to` takes 1 argument ~ write `distance_to(entity)`
        ⟨clamp(a, 1)⟩ ~ `clamp` takes 3 arguments, not 2 ~ write `clamp(x, low, high)`
        ⟨max(a, b, 1)⟩ ~ `max` takes 2 arguments, not 3 ~ nest them: `max(a, max(b, c))`
        ⟨health(1)⟩ ~ `health` takes 0 arguments, not 1 ~ write `health`
        ⟨contains(xs)⟩ ~ `contains` takes 2 arguments, not 1 ~ write `contains(list, item)`
        ⟨contains()⟩ ~ `contains` takes 2 arguments, not 0 ~ write `contains(list, item)`
    ",
    );
    let error = Expression::compile("1 + gait", &World::new(), None).unwrap_err();
    assert_eq!(shown("1 + gait", error), "1 + ⟨gait⟩ ~ the param `gait` is not a value ~ ");
}

#[test]
fn types_must_fit() {
    assert_errors(None, "
        flag && ⟨intruder⟩ ~ `&&` needs a bool, but `intruder` is an entity ~ write `intruder != NoEntity`
        mood == 'calm' || ⟨'angry'⟩ ~ `||` needs a bool, but `'angry'` is a symbol ~ compare something with it, as in `mood == 'angry'`
        !⟨a⟩ > 1 ~ `!` needs a bool, but `a` is a number ~ `!` binds tightly: put a comparison in brackets, as in `!(a > 0)`
        1 + ⟨flag⟩ ~ `+` needs a number, but `flag` is a bool ~ write `(flag ? 1 : 0)`
        ⟨post⟩ < 1 ~ `<` needs a number, but `post` is a vector ~ take `length(post)`, or a part such as `post.x`
        a == ⟨'2'⟩ ~ `==` after a number needs a number, but `'2'` is a symbol ~ only symbols have quotes: write a name or a number without them
        post ⟨+⟩ 1 ~ `+` cannot join a vector and a number ~ vectors add and subtract, and scale by a number; see also `dot` and `length`
        1 ⟨/⟩ post ~ `/` cannot join a number and a vector ~ vectors add and subtract, and scale by a number; see also `dot` and `length`
        flag ? post : ⟨0⟩ ~ this branch, like the first, needs a vector, but `0` is a number ~ write a vector as `vec(x, y, z)`
        post.⟨w⟩ ~ a vector has no part `w` ~ a vector's parts are `.x`, `.y` and `.z`
        intruder.⟨health⟩ ~ no fact `health` or `health_of` takes an entity ~ no fact gives that; those that take an entity are `distance_to`, `distance`, `stance`, `place_of`, `boss_of`, as in `distance_to(intruder)`
        intruder.⟨plcae⟩ ~ no fact `plcae` or `plcae_of` takes an entity ~ did you mean `place`?
        ⟨near(3)⟩ == intruder ~ `near(3)` is a list, not a single value ~ write `near(3)[0]`, `count(near(3))` or `contains(near(3), item)`
        twice(⟨xs⟩) ~ `xs` is a list, not a single value ~ write `xs[0]`, `count(xs)` or `contains(xs, item)`
        ⟨it⟩ > 0 ~ unknown name `it` ~ `it` is the item only in the `when` and `score` of a `Pick`
        ⟨claims(a, b)⟩ ~ `claims` takes 1 argument, not 2 ~ write `claims(key)`
        post.x.⟨y⟩.z ~ no fact `y` or `y_of` takes a number ~ no fact gives that; those that take a number are `twice`, `near`, as in `twice(post.x)`
        ⟨post⟩[0] ~ `[..]` needs a list, but `post` is a vector ~ a vector's parts are `.x`, `.y` and `.z`
        ⟨route[0]⟩[1] ~ `[..]` needs a list, but `route[0]` is a vector ~ a vector's parts are `.x`, `.y` and `.z`
        xs[⟨flag⟩] ~ an index needs a number, but `flag` is a bool ~ write `(flag ? 1 : 0)`
        contains(⟨a⟩, 1) ~ `contains` needs a list, but `a` is a number ~ name a var, param or fact that is a list
        contains(nobody, ⟨1⟩) ~ `contains`, for this list, needs an entity, but `1` is a number ~ use a var, param or fact that gives an entity
        distance(⟨a⟩) ~ `distance` needs an entity, but `a` is a number ~ use a var, param or fact that gives an entity
        lerp(post, post, ⟨flag⟩) ~ `lerp` needs a number, but `flag` is a bool ~ write `(flag ? 1 : 0)`
    ");
    assert_errors(
        Some(ValueType::Bool),
        "⟨a - b⟩ ~ this setting needs a bool, but `a - b` is a number ~ compare it, as in `(a - b) > 0`",
    );
    assert_errors(
        Some(ValueType::Symbol),
        "flag ? ⟨up⟩ : 'down' ~ unknown name `up`: a symbol needs single quotes ~ write `'up'`",
    );
}
