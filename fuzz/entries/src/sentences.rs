//! Statements that give any word of a language any values, above all extreme ones.
//!
//! Changing bytes seldom makes a call that compiles. The words come from the engines' own tables.

use std::sync::LazyLock;

use greenroom_core::Random;
use greenroom_director::lingo::terms::Term;

const NUMBERS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "-1",
    "5",
    "48",
    "255",
    "256",
    "1000",
    "-1000",
    "32767",
    "-32768",
    "65536",
    "1000000",
    "2147483647",
    "-2147483647",
    "(-2147483647 - 1)",
    "1073741824",
];

fn pick<'a>(random: &mut Random, choices: &[&'a str]) -> &'a str {
    choices[random.below(choices.len() as u32) as usize]
}

/// Half of the time a number; else one of `others`, with numbers for its `%`.
fn value(random: &mut Random, others: &[&str]) -> String {
    let form = if random.below(2) == 0 { "%" } else { pick(random, others) };
    form.chars()
        .map(|letter| if letter == '%' { pick(random, NUMBERS).into() } else { letter.to_string() })
        .collect()
}

/// Fills one of `forms`: `$W` is a word, `$V` a value, `$S` a subject and `$L` a list of values.
pub fn fill(
    random: &mut Random,
    forms: &[&str],
    words: &[&str],
    subjects: &[&str],
    values: &[&str],
) -> String {
    let mut parts = pick(random, forms).split('$');
    let mut sentence = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        sentence += &match &part[..1] {
            "W" => pick(random, words).into(),
            "V" => value(random, values),
            "S" => pick(random, subjects).into(),
            _ => Vec::from_iter((0..=random.below(4)).map(|_| value(random, values))).join(", "),
        };
        sentence += &part[1..];
    }
    sentence
}

fn quoted_words(page: &'static str) -> Vec<&'static str> {
    page.split('`').skip(1).step_by(2).filter(|word| word.chars().all(char::is_alphanumeric)).collect()
}

pub const LINGO_VALUES: &[&str] = &[
    "x",
    "y",
    "\"\"",
    "\"a b,c\"",
    "#a",
    "0.5",
    "1e30",
    "-1e300",
    "sqrt(-1.0)",
    "VOID",
    "[]",
    "[%, %]",
    "[x, y]",
    "[#a: %, #b: x]",
    "point(%, %)",
    "rect(%, %, %, %)",
    "rect(0, 0, %, %)",
    "rgb(%, 1, %)",
    "date(%, %, %)",
    "member(%)",
    "sprite(%)",
    "image(5, 5, 32)",
    "[point(%, %), point(%, 0), point(9, 9), point(0, %)]",
];

pub struct LingoWord {
    /// Of its table of terms.
    pub heading: &'static str,
    pub name: &'static str,
    pub is_set: bool,
    pub is_called: bool,
    pub is_indexed: bool,
}

pub static LINGO_WORDS: LazyLock<Vec<LingoWord>> = LazyLock::new(|| {
    let table = |(heading, terms): (String, Vec<Term>)| {
        let heading = &*heading.leak();
        terms.into_iter().map(move |Term { names, is_set, is_called, is_indexed, .. }| LingoWord {
            heading,
            name: names[0].to_string().leak(),
            is_set,
            is_called,
            is_indexed,
        })
    };
    greenroom_director::dictionary().into_iter().flat_map(table).collect()
});

pub fn lingo_word(random: &mut Random) -> &'static LingoWord {
    &LINGO_WORDS[random.below(LINGO_WORDS.len() as u32) as usize]
}

pub fn lingo(random: &mut Random) -> String {
    let &LingoWord { heading, name, .. } = lingo_word(random);
    if let Some(xobject) = heading.strip_prefix("The ").and_then(|rest| rest.strip_suffix(" XObject")) {
        let forms = ["set y = $S(mNew)\ny($W, $L)", "set y = $S(mNew, $L)\ny($W)", "$S($W, $L)"];
        return fill(random, &forms, &[name], &[xobject], LINGO_VALUES);
    }
    const FORMS: &[&str] = &[
        "set x = $W($L)",
        "set y = $W($S, $L)",
        "$W $L",
        "$W($S, $L)",
        "set the $W of $S to $V",
        "set the $W to $V",
        "set the $W of $S to $V",
        "set the $W of $S to $V",
        "set x = the $W of $S",
        "set x = $S",
        "set y = $V * $V",
        "set x = $V + $V - $V",
        "set x = $V / $V",
        "set x = $V mod $V",
        "set x = $V & $V",
        "set x = -$V",
        "set x = $V < $V",
        "put $V into char $V to $V of x",
        "put $V before item $V of field 1",
        "set x = word $V to $V of $V",
        "delete line $V of x",
        "set y = $S.$W($L)",
        "$S.$W = $V",
        "x[$V] = $V",
        "set the $W of char $V to $V of field $V to $V",
        "set y = FileIO(mNew, \"write\", $V)",
        "y(mReadLine, $L)",
    ];
    const SUBJECTS: &[&str] = &[
        "sprite 1",
        "sprite 2",
        "sprite 5",
        "sprite(12)",
        "cast 1",
        "cast 3",
        "cast 20",
        "member(2)",
        "member(9)",
        "field 1",
        "x",
        "y",
        "sound(1)",
        "window \"w\"",
        "new(#field)",
        "new(#text)",
        "new(#bitmap)",
        "new(#shape)",
        "new(#vectorShape)",
        "image(9, 7, 32)",
        "image(9, 7, 8)",
        "(the stage)",
        "timeout(\"t\")",
        "[3, 1, 2]",
    ];
    fill(random, FORMS, &[name], SUBJECTS, LINGO_VALUES)
}

pub fn dreamfactory(random: &mut Random) -> String {
    static WORDS: LazyLock<Vec<&str>> =
        LazyLock::new(|| quoted_words(crate::project_file("docs/dreamfactory-commands.md")));
    const FORMS: &[&str] = &[
        "$W ($L)",
        "$W ($S, $L)",
        "$W ($S, $V)",
        "$W ($S)",
        "$W ($V)",
        "$W ($S, $S, $L)",
        "$V * $V / $V",
        "$V - $V",
    ];
    const SUBJECTS: &[&str] = &[
        "\"gull\"",
        "\"chain\"",
        "\"plank\"",
        "\"banner\"",
        "\"tansy\"",
        "\"harbour\"",
        "\"quay\"",
        "\"set\"",
        "\"prop\"",
        "\"actor\"",
        "\"cabin.sett\"",
        "\"duel.stag\"",
        "\"tansy.pupp\"",
        "\"title.move\"",
    ];
    fill(random, FORMS, &WORDS, SUBJECTS, &["\"\"", "\"a b\"", "true", "%", "%", "\"gull\"", "idle ()"])
}

pub fn lua(random: &mut Random) -> String {
    static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let rows =
            crate::project_file("docs/grime-functions.md").lines().filter(|row| row.ends_with("| built |"));
        let standard = "strsub strfind gsub format strrep strbyte strchar tonumber tostring random mod floor call \
            next foreach rawsettable settag settagmethod newtag dostring start_script stop_script sleep_for read write";
        rows.flat_map(quoted_words).chain(standard.split(' ')).collect()
    });
    const FORMS: &[&str] =
        &["x = $W($L)", "y = $W($S, $L)", "$W($S, $L)", "$W($S, $S, $L)", "x = $V ^ $V .. $V"];
    const SUBJECTS: &[&str] = &[
        "wren.handle",
        "wren.handle",
        "moss.handle",
        "raft.handle",
        "pole.handle",
        "x",
        "y",
        "'walk'",
        "'person.cos'",
        "'fen.setb'",
        "'night'",
        "'talk.laf'",
        "'a b'",
        "'(a*)%1%b()[^%s]-'",
        "'%5.99f%s%c%q'",
    ];
    const VALUES: &[&str] = &[
        "x",
        "y",
        "nil",
        "''",
        "0.5",
        "1e30",
        "-1e38",
        "1/0",
        "0/0",
        "{}",
        "{x = %, y = %, width = %, font = y}",
        "'walk'",
        "wren.handle",
        "print",
    ];
    fill(random, FORMS, &WORDS, SUBJECTS, VALUES)
}

pub fn daggerfall(random: &mut Random) -> String {
    let forms = ["goto $V $V $V", "$W $V", "face $V $V", "fly", "enable", "disable", "open$V", "moved$V"];
    fill(random, &forms, &["goto", "use", "fire", "unlock", "object"], &[""], &["999999", "-999999", "0.5"])
}

pub fn nspace(random: &mut Random) -> String {
    fill(
        random,
        &["place $V $V $V $V", "put $V $V $V $V", "camera $V", "bounds", "nearby"],
        &[""],
        &[""],
        &["%"],
    )
}
