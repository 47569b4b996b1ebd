//! Fuzzes files. The input is parsed with recovery, checked, hot-reloaded under running agents, and given to the
//! editing assistant.

#![no_main]

use libfuzzer_sys::fuzz_target;
use sortie::{Manifest, Source, Sources};
use sortie_fuzz::{SQUAD, play, squad};
use sortie_ide::assist::Assistant;
use sortie_language::view::each_value;

fuzz_target!(|bytes: &[u8]| {
    let source = Source::from_bytes("main", bytes.to_vec());
    let text = source.text();
    each_value(&source.recovered_syntax().root, &mut |value| assert!(text.get(value.span.range()).is_some()));
    match source.kind() {
        Some("Manifest") => _ = Manifest::from_ron(&source).map_err(|problems| problems.to_string()),
        Some("Scenario") => {
            _ = sortie_arena::Scenario::read(&source).map_err(|problems| problems.to_string())
        }
        _ => {}
    }

    let (sources, mut engine) = (Sources::from_iter([source.clone()]), squad(SQUAD));
    play(&mut engine, 2);
    let report = engine.load(&sources);
    play(&mut engine, 4);

    let assistant = Assistant::new(&sources, engine.leaves().manifest().vocabulary());
    let mut cursors = vec![text.len(), text.len() / 2];
    for problem in report.problems.iter().take(2) {
        _ = problem.to_string();
        assistant.fixes(problem).iter().for_each(|fix| _ = fix.apply(text));
        cursors.push(problem.span.end);
    }
    cursors.into_iter().for_each(|cursor| _ = assistant.explain(&source, cursor));
});
