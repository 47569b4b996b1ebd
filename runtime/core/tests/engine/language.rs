//! 109 trees of the nodes for expressions, events, lists and groups, with the exact trace that each must
//! give. The traces come from a separate model of docs/trees.md. Each case has the flags of `sortie trace`.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use sortie::tools::{DryRun, Script};
use sortie::{EventDeclaration, FactDeclaration, Manifest, NodeKind, Sources, Value};

fn value(text: &str) -> Value {
    match text.parse().unwrap() {
        Json::Bool(value) => value.into(),
        Json::String(word) => sortie::Symbol::new(&word).unwrap().into(),
        number => number.as_f64().unwrap().into(),
    }
}

/// All numbers as floats, so that `1` and `1.0` are equal.
fn plain(json: &Json) -> Json {
    match json {
        Json::Number(number) => json!(number.as_f64()),
        Json::Array(items) => items.iter().map(plain).collect(),
        Json::Object(fields) => fields.iter().map(|(key, item)| (key.clone(), plain(item))).collect(),
        other => other.clone(),
    }
}

fn as_json(value: &Value) -> Json {
    value.to_string().parse().unwrap()
}

/// The first line that differs.
fn difference(case: &Json) -> Option<String> {
    let flags: Vec<&str> =
        case["flags"].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap()).collect();
    let all = |flag: &'static str| flags.windows(2).filter(move |pair| pair[0] == flag).map(|pair| pair[1]);
    let timed = |flag: &'static str| {
        all(flag).map(|text| {
            let (tick, rest) = text.split_once(':').unwrap();
            let (name, given) = rest.split_once('=').unwrap();
            (tick.parse::<usize>().unwrap(), name, value(given))
        })
    };
    let kinds =
        [("--condition", NodeKind::Condition), ("--action", NodeKind::Action), ("--task", NodeKind::Task)];
    let scripts = kinds.into_iter().flat_map(|(flag, kind)| {
        all(flag).map(move |text| {
            text.split_once('=').map(|(name, letters)| Script::new(kind, name, letters).unwrap()).unwrap()
        })
    });
    let mut manifest = Manifest::default();
    let facts = BTreeMap::from_iter(timed("--set").map(|(_, name, given)| (name, given.value_type())));
    for (name, gives) in facts {
        manifest.add_fact(FactDeclaration::new(name, Vec::new(), gives)).unwrap();
    }
    timed("--event").for_each(|(_, name, given)| {
        manifest.add_event(EventDeclaration::new(name, Some(given.value_type()))).unwrap()
    });
    let tree = case["tree"].as_str().unwrap();
    let mut run =
        DryRun::new("case", &Sources::new().with("case", tree), &manifest, &scripts.collect::<Vec<_>>(), 0)
            .unwrap();
    let agents: usize = all("--agents").next().unwrap().parse().unwrap();
    (1..agents).for_each(|_| run.add_agent());
    case["trace"].as_array().unwrap().iter().enumerate().find_map(|(line, expected)| {
        let is_due = |(tick, ..): &(usize, &str, Value)| tick * agents == line;
        timed("--set").filter(is_due).for_each(|(_, name, given)| run.set(name, given).unwrap());
        timed("--event").filter(is_due).for_each(|(_, name, given)| run.send(name, Some(given)).unwrap());
        let tick = run.tick(all("--dt").next().unwrap().parse().unwrap()).unwrap();
        let lists = run.lists().into_iter().map(|(name, items)| (name, items.iter().map(as_json).collect()));
        let vars: Json =
            run.vars().into_iter().map(|(name, value)| (name, as_json(&value))).chain(lists).collect();
        let found = plain(&json!([tick.status, tick.events, vars, tick.faults.len()]));
        let expected = plain(&json!([expected["status"], expected["events"], expected["vars"], 0]));
        (found != expected).then(|| format!("line {line} of {tree}\n   found {found}\nexpected {expected}"))
    })
}

#[test]
fn every_case_gives_its_trace() {
    let cases: Vec<Json> = include_str!("language.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(cases.len(), 109);
    let differences: Vec<String> = cases.iter().filter_map(difference).collect();
    assert!(differences.is_empty(), "{} cases differ:\n{}", differences.len(), differences.join("\n"));
}
