//! What people type and spreadsheets save: input files, traces, tables and rules.

use greenroom_player::compare::{Recording, Settings, compare};
use greenroom_player::{InputFile, Redraw};
use greenroom_rules::{Progress, Rules};

use crate::{Seeds, Subjects};

const TABLE: &str = "Jump\nframe;player.y;won\n1;-386,0;FALSE\n2;0x1f;true\n3;\"1.234,5\";\n";

pub fn seeds(subjects: &mut Subjects, name: &'static str) -> Seeds {
    let subject = subjects.get(name);
    let (tour, rules) = (subject.tour.to_string(), crate::project_file("demos/src/nspace/rules.txt"));
    let player = &mut subject.under_way().0;
    let trace = [player.trace_header(), player.trace_line(Redraw::Changed)].join("\n");
    let report = player.problem_report().unwrap_or_default();
    [&tour, rules, &trace, &report, TABLE, "1 type \"a\\n\"\n2 eval a # b\nsave eJwDAAAAAAE="]
        .map(Vec::from)
        .into()
}

pub fn read(_: &mut Subjects, _: &'static str, input: &[u8]) {
    if let Ok(file) = InputFile::parse(input) {
        assert_eq!(
            InputFile::parse(file.to_string().as_bytes()),
            Ok(file),
            "it is not written as it was read"
        );
    }
    if let Ok(recording) = Recording::read(input) {
        let (mut settings, table) =
            (Settings::default(), Recording::read(TABLE.as_bytes()).unwrap_or_default());
        settings.tick_scale = Some(2);
        for other in [&recording, &table] {
            let _ = compare(&recording, other, &settings).map(|comparison| comparison.to_string());
        }
    }
    if let Ok(rules) = Rules::parse(input, |fact| fact.len() < 12) {
        rules.step(&mut Progress::default(), |fact| Some(fact.len() as f64));
    }
}
