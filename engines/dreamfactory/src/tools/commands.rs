use crate::format::Version;
use crate::script::Word;
use crate::world::{Support, support};

/// The page `docs/dreamfactory-commands.md`.
pub fn command_table() -> String {
    let commands: Vec<_> = Word::all().filter(|word| word.is_command()).collect();
    let mut page = format!(
        "# DreamFactory's commands\n\nGenerated from the interpreter: `GREENROOM_UPDATE=1 cargo test -p greenroom-dreamfactory command_table`.\n\n\
         Greenroom knows the names of {} command ids. An id with no name here is decompiled as `#ID`.\n\n\
         | State | Count | Commands and their ids |\n|---|---|---|\n",
        commands.len()
    );
    let states = [
        (Support::Built, "Built"),
        (Support::Stored, "Stored and read back, with no other effect"),
        (Support::Idle, "Accepted, with nothing to do: loading ahead, the editors, menus"),
        (Support::Missing, "Not built: reported once, and gives 0"),
    ];
    for (state, title) in states {
        let words = commands.iter().filter(|&&word| support(word) == state);
        let mut names: Vec<_> =
            words.map(|&word| format!("`{}` {}", word.name(Version::Five), word as u16)).collect();
        names.sort();
        page += &format!("| {title} | {} | {} |\n", names.len(), names.join(", "));
    }
    page
}
