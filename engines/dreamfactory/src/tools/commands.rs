use crate::format::Version;
use crate::script::Word;
use crate::world::{Support, support};

/// The page `docs/dreamfactory-commands.md`.
pub fn command_table() -> String {
    let commands: Vec<_> = Word::all().filter(|word| word.is_command()).collect();
    let states = [
        (Support::Built, "built", "It does its work"),
        (Support::Stored, "stored", "What it is given can be read back, with no other effect"),
        (
            Support::Idle,
            "nothing to do",
            "It loads ahead, edits scripts or makes debug menus, or RedJack.exe leaves it empty",
        ),
        (Support::Missing, "not built", "It is reported once, and gives 0"),
    ];
    let (mut key, mut rows) = (String::new(), Vec::new());
    for (state, title, meaning) in states {
        let words: Vec<_> = commands.iter().filter(|&&word| support(word) == state).collect();
        key += &format!("| {title} | {} | {meaning} |\n", words.len());
        let row =
            |&&word: &&Word| format!("| `{}` | {} | {title} |\n", word.name(Version::Five), word as u16);
        rows.extend(words.iter().map(row));
    }
    rows.sort();
    format!(
        "# DreamFactory's commands\n\n\
         Generated from the interpreter: `GREENROOM_UPDATE=1 cargo test -p greenroom-dreamfactory command_table`.\n\n\
         Greenroom knows the names of {} command ids. An id with no name here is decompiled as `#ID`.\n\n\
         | State | Count | Meaning |\n|---|---|---|\n{key}\n| Command | Id | State |\n|---|---|---|\n{}",
        commands.len(),
        rows.concat()
    )
}
