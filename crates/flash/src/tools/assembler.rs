//! Makes small movies out of words in postfix order, for tests and for fuzzing.
//!
//! | Word | Does |
//! |---|---|
//! | `1.5`, `'text`, `null`, `undefined` | Pushes that |
//! | `$name`, `=name` | Reads or sets a variable |
//! | `.name`, `.name=` | Reads or sets a member |
//! | `name()`, `.name()`, `new:Name` | Calls. The arguments come last first, then their count, then a method's object |
//! | `:label`, `goto:label`, `if:label` | Jumps |
//! | `{` to `}` | Pushes a function |
//! | `#3f` | The action of that code. The commonest have names |
//! | `frame` | Begins the next frame |

#[rustfmt::skip]
const NAMED: [(&str, u8); 13] = [
    ("stop", 0x07), ("not", 0x12), ("pop", 0x17), ("trace", 0x26), ("return", 0x3e), ("%", 0x3f), ("+", 0x47),
    ("<", 0x48), ("==", 0x49), ("dup", 0x4c), ("swap", 0x4d), ("get", 0x4e), ("set", 0x4f),
];

fn action(code: u8, operands: &[u8]) -> Vec<u8> {
    let length = (operands.len() as u16).to_le_bytes();
    if code < 0x80 { vec![code] } else { [&[code], &length[..], operands].concat() }
}

fn with_name(name: &str, actions: &[u8]) -> Vec<u8> {
    [&action(0x96, &[&[0], name.as_bytes(), &[0]].concat()), actions].concat()
}

fn simple(word: &str) -> Vec<u8> {
    let named = NAMED.iter().find(|it| it.0 == word).map(|it| it.1);
    if let Some(code) = named.or_else(|| u8::from_str_radix(word.strip_prefix('#')?, 16).ok()) {
        return action(code, &[]);
    }
    if let Ok(number) = word.parse::<f64>() {
        return action(0x96, &[&[6], &number.to_bits().rotate_left(32).to_le_bytes()[..]].concat());
    }
    #[rustfmt::skip]
    let forms: [(_, _, &[u8]); 8] = [
        ("'", "", &[]), ("$", "", &[0x1c]), ("=", "", &[0x4d, 0x1d]), (".", "()", &[0x52]), (".", "=", &[0x4d, 0x4f]),
        (".", "", &[0x4e]), ("new:", "", &[0x40]), ("", "()", &[0x3d]),
    ];
    let mut fitting = forms.into_iter().filter_map(|(before, after, actions)| {
        Some(with_name(word.strip_prefix(before)?.strip_suffix(after)?, actions))
    });
    fitting.next().unwrap_or_else(|| action(0x96, &[if word == "null" { 2 } else { 3 }]))
}

fn script(words: &[&str]) -> Vec<u8> {
    let (mut code, mut labels, mut jumps, mut functions) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let patch = |code: &mut [u8], end: usize, to: usize| {
        code[end - 2..end].copy_from_slice(&(to.wrapping_sub(end) as u16).to_le_bytes());
    };
    for &word in words {
        match word.split_once(':').unwrap_or((word, "")) {
            ("", label) => labels.push((label, code.len())),
            (kind @ ("goto" | "if"), label) => {
                code.extend(action(if kind == "if" { 0x9d } else { 0x99 }, &[0; 2]));
                jumps.push((label, code.len()));
            }
            ("{", _) => {
                code.extend(action(0x9b, &[0; 5]));
                functions.push(code.len());
            }
            ("}", _) => {
                let end = code.len();
                functions.pop().into_iter().for_each(|start| patch(&mut code, start, end));
            }
            _ => code.extend(simple(word)),
        }
    }
    for (label, end) in jumps {
        labels.iter().filter(|it| it.0 == label).for_each(|it| patch(&mut code, end, it.1));
    }
    code
}

/// A white stage of 64 by 48 pixels, at 60 frames a second.
pub fn assemble(version: u8, text: &str) -> Vec<u8> {
    let words: Vec<_> = text.split_whitespace().collect();
    let frames: Vec<_> = words.split(|word| *word == "frame").map(script).collect();
    let tag = |code: u16, body: &[u8]| {
        [&(code << 6 | 0x3f).to_le_bytes()[..], &(body.len() as u32).to_le_bytes(), body].concat()
    };
    let stage = [0, 64 * 20, 0, 48 * 20].into_iter().fold(12u64, |bits, edge| bits << 12 | edge) << 11;
    let mut body = [&stage.to_be_bytes()[..7], &[0, 60], &(frames.len() as u16).to_le_bytes()].concat();
    body.extend(tag(9, &[255; 3]));
    for code in frames {
        body.extend([tag(12, &[&code[..], &[0]].concat()), tag(1, &[])].concat());
    }
    body.extend([0; 2]);
    [&b"FWS"[..], &[version], &(body.len() as u32 + 8).to_le_bytes(), &body].concat()
}
