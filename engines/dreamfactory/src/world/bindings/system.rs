//! Variables, discs, saved games and the machine that the game thinks it runs on.

use greenroom_core::{Ending, Error, limits};

use super::{Arguments, Command, give};
use crate::script::Value;
use crate::script::Word::{self, *};
use crate::world::{Play, talk};

const SCREEN_DEPTH: &str = "screen depth";

pub(super) fn is_idle(word: Word) -> bool {
    matches!(
        word,
        ActorScript | BootScript | ButtonScript | CastScript | FlatScript | PaintingScript | PostScript
    ) || matches!(
        word,
        PropScript | PuppetScript | QuadScript | SceneScript | ServerScript | SetScript | ShopScript
    ) || matches!(word, StageScript | Debugger | ExportClut | ProfileStart | ProfileStop | NodeQuality)
        || matches!(
            word,
            ActorWarm | CastWarm | FlatWarm | PropWarm | RoadWarm | SceneWarm | ShopWarm | FlushCache
        )
        || matches!(word, ActorLock | CastLock | PropLock | ShopLock | Reboot | PlayQt | PlaySmacker)
        || matches!(
            word,
            CreateMenu | AppendItem | CmdKeyItem | ChangeItem | CheckItem | GrayItem | DrawMenus | ClearMenus
        )
}

/// How many arguments choose the setting, before its value.
pub(super) fn setting_keys(word: Word) -> Option<usize> {
    match word {
        CameraHi | MenuVisible | KeyAborts | PuppetSubtitle | PuppetGrab => Some(0),
        SetParam | StageParam | ActorLitBy | PropLitBy => Some(1),
        _ => None,
    }
}

fn setting(play: &mut Play, given: &Arguments, keys: usize) -> greenroom_core::Result<Value> {
    let key = given
        .values
        .iter()
        .take(keys)
        .fold(given.word.identifier().to_owned(), |key, part| format!("{key} {part}"));
    if play.world.settings.len() >= limits::SCRIPT_SETTINGS {
        return Err(Error::too_large(format!("more than {} settings", limits::SCRIPT_SETTINGS)));
    }
    let seed = talk::COLOURS.into_iter().find(|(place, _)| key == format!("PuppetParam {place}"));
    let usual = seed.map_or(0, |(_, colour)| colour).into();
    given.property(keys, play.world.settings.entry(key.into()).or_insert(usual), Value::clone)
}

pub(super) fn find(word: Word) -> Option<Command> {
    Some(match word {
        _ if is_idle(word) => |_, _| give(()),
        _ if setting_keys(word).is_some() => {
            |play, given| setting(play, given, setting_keys(given.word).unwrap_or(0))
        }
        PuppetParam => |play, given| setting(play, given, 1),
        Message => |play, given| {
            play.output.print_line(&given.values.iter().map(Value::to_string).collect::<Vec<_>>().join(" "));
            give(())
        },
        Word::Error => |_, given| {
            Err(Error::invalid(format!("raised by the script {}", given.name_or_none(0)).trim_end()))
        },
        Word::Result => |play, given| given.property(0, &mut play.world.result, Value::clone),
        Variable => |play, given| play.world.computed_variable(&given.name(0)?, given.get(1).cloned()),
        CountGlobals | IndexToGlobal => |play, given| given.list(play.world.globals.keys().cloned()),
        CountPermanents | IndexToPermanent => |play, given| given.list(play.world.permanents.keys().cloned()),
        Path => |play, given| {
            // A path such as "RJDisk2:movies:" is how the game says which disc it is on.
            if let Some((volume, _)) =
                given.name_or_none(1).split_once(':').filter(|(volume, _)| volume.len() > 1)
            {
                play.world.disc = volume.into();
            }
            let value = setting(play, given, 1)?;
            Ok(if value == Value::default() { "".into() } else { value })
        },
        CurrentCd => |play, given| {
            given.property(0, &mut play.world.disc, |name| name.text().trim_end_matches(':').into())
        },
        SaveGame => |play, given| give(play.save_game(given.get(1).map(Value::text).as_deref())?),
        OpenGame => |play, given| give(play.open_game(given.get(1).map(Value::text).as_deref())?),
        Quit => |play, _| {
            play.output.ending = Some(Ending::Quit);
            give(play.keep_permanents()?)
        },
        SysParam => |play, given| match given.number(0)? {
            7 => give(play.world.input.button),
            10 => Ok(play.world.settings.get(&SCREEN_DEPTH.into()).cloned().unwrap_or(32.into())),
            _ => give(0),
        },
        DoubleBuffer | SingleBuffer => |play, given| {
            play.world.settings.extend(given.get(2).map(|depth| (SCREEN_DEPTH.into(), depth.clone())));
            give(true)
        },
        IsDebugging | NetworkOn | PluginExists => |_, _| give(false),
        HasMem => |_, _| give(true),
        MachineType => |_, _| give("win"),
        FreeMem | SysMem | HeapSize | DiskSpace => |_, _| give(64 << 20),
        _ => return None,
    })
}
