//! Stages, films, puppets, colour and transitions.

use greenroom_core::limits;
use greenroom_gfx::{Point, Rect};

use super::{Arguments, Command, give, or_none};
use crate::format::{Kind, Name, Version};
use crate::script::Value;
use crate::script::Word::{self, *};
use crate::world::events::{Receiver, absent};
use crate::world::jobs::Job;
use crate::world::scene::Transition;
use crate::world::talk::{MOST_BEVELS, Talk};
use crate::world::{Lettering, Play, Shade};

const LONGEST_EFFECT: i32 = 1000;

fn shade<'a>(play: &'a mut Play, given: &Arguments) -> &'a mut Shade {
    let shades = &mut play.world.shades;
    match given.word {
        SetBrightness | SetContrast => &mut shades.room,
        StageBrightness | StageContrast => &mut shades.stage,
        MovieBrightness | MovieContrast => &mut shades.film,
        PuppetBrightness | PuppetContrast => &mut shades.puppet,
        _ => &mut shades.screen,
    }
}

fn steps(given: &Arguments) -> i32 {
    given.values.last().map_or(1, Value::number).clamp(1, LONGEST_EFFECT)
}

fn text_size(given: &Arguments, index: usize) -> u8 {
    given.get(index).map_or(12, Value::number).clamp(4, 96) as u8
}

fn queued(play: &mut Play, jobs: Vec<Job>) -> greenroom_core::Result<Value> {
    play.world.then(jobs);
    give(())
}

pub(super) fn find(word: Word) -> Option<Command> {
    Some(match word {
        OpenStageFile => |play, given| {
            let file = play.find_typed(&given.name(0)?, Kind::Stage)?;
            play.assets.stage(&file)?;
            queued(play, vec![Job::LeaveStage, Job::OpenStage(file)])
        },
        CloseStageFile => |play, _| queued(play, vec![Job::LeaveStage]),
        CurrentStage => |play, _| {
            play.world.result = or_none(play.world.stage.as_ref().map(|stage| &stage.file.name))?;
            or_none(play.world.stage.as_ref().map(|stage| &stage.name))
        },
        StageVisible => |play, given| {
            given.property(
                0,
                play.world.stage.as_mut().map_or(&mut false, |stage| &mut stage.visible),
                Value::truth,
            )
        },
        StageFlat | GoToFlat | CurrentFlat => |play, given| {
            let current = play.world.stage.as_ref().map(|stage| stage.flat.clone());
            let Some(wanted) = given.get(0) else { return or_none(current.as_ref()) };
            let stage = play.open_stage()?.1;
            let flat =
                stage.flat(&wanted.text()).or(stage.flats.get((wanted.number() as usize).wrapping_sub(1)));
            let flat = flat.ok_or_else(|| absent("flat", &wanted.text()))?.name.clone();
            queued(
                play,
                vec![
                    Job::send(Receiver::Flat(current.unwrap_or_default()), "closeflat"),
                    Job::EnterFlat(flat),
                ],
            )
        },
        // With no stage open it does nothing (0x41573c).
        StageOrigin => |play, given| match (&mut play.world.stage, given.values.len()) {
            (Some(stage), 2..) => given.pixel(0).map(|origin| stage.origin = origin).map(Value::from),
            (Some(stage), _) => give(if given.number(0)? == 2 { stage.origin.y } else { stage.origin.x }),
            (None, _) => give(0),
        },
        CountFlats | IndexToFlat => {
            |play, given| given.list(play.open_stage()?.1.flats.iter().map(|flat| flat.name.clone()))
        }
        FlatToIndex => |play, given| {
            let name = given.name(0)?;
            give(
                play.open_stage()?
                    .1
                    .flats
                    .iter()
                    .position(|flat| flat.name == name)
                    .map_or(0, |index| index + 1),
            )
        },
        CountButtons | IndexToButton => |play, given| {
            let stage = play.open_stage()?.1;
            given.list(
                stage
                    .flat(&given.name(0)?)
                    .iter()
                    .flat_map(|flat| &flat.buttons)
                    .map(|button| button.name.clone()),
            )
        },
        PointInButton => |play, given| {
            let (stage, name, pixel) = (play.open_stage()?.1, given.name(1)?, given.point(2)?);
            let origin = play.world.stage.as_ref().map_or(Point::ZERO, |stage| stage.origin);
            give(stage.flat(&given.name(0)?).is_some_and(|flat| {
                flat.buttons.iter().any(|own| own.name == name && own.area.offset(origin).contains(pixel))
            }))
        },
        PointInStage => |play, given| {
            let (size, pixel) = (play.world.shown.size, given.point(0)?);
            give(play.world.stage.as_ref().is_some_and(|stage| {
                stage.visible && Rect::sized(stage.origin, size.x, size.y).contains(pixel)
            }))
        },
        ScreenBrightness | SetBrightness | StageBrightness | MovieBrightness | PuppetBrightness => {
            |play, given| given.channels(0, &mut shade(play, given).brightness, 255)
        }
        ScreenContrast | SetContrast | StageContrast | MovieContrast | PuppetContrast => {
            |play, given| given.channels(0, &mut shade(play, given).contrast, 128)
        }
        ScreenToBlack => |play, given| {
            queued(play, vec![Job::Fade { from: play.world.darkness, to: 256, step: 0, steps: steps(given) }])
        },
        BlackToScreen => |play, given| {
            play.world.darkness = 256;
            play.present();
            queued(play, vec![Job::Fade { from: 256, to: 0, step: 0, steps: steps(given) }])
        },
        BlackScreen => |play, _| {
            play.world.shown.darkness = 256;
            give(())
        },
        Clut => |play, given| {
            play.world.darkness = if given.name(0)?.is("black") { 256 } else { 0 };
            play.world.shown.darkness = play.world.darkness;
            give(())
        },
        VisualEffect => |play, given| {
            let effect = Word::named(&given.name(0)?, Version::Five).unwrap_or(Plain);
            let mut from = play.world.shown.clone();
            (from.transition, play.world.darkness) = (None, 0);
            if effect != NoDraw {
                play.present();
            }
            let transition = Transition { from, effect, step: 0, steps: steps(given) };
            play.world.shown.transition = (!matches!(effect, Plain | NoDraw)).then(|| Box::new(transition));
            queued(play, vec![Job::Transition])
        },
        _ if word.is_transition() => |_, given| give(given.word.name(Version::Five)),
        Cursor => |play, given| given.property(0, &mut play.world.cursor, Value::text),
        HideCursor | ShowCursor => |play, given| {
            play.world.cursor_hidden = given.word == HideCursor;
            give(())
        },
        DrawString => |play, given| {
            let (pen, colour) = (given.point(1)?, given.get(2).map_or(0, Value::number) as u32);
            let letterings = &mut play.world.letterings;
            letterings.retain(|old| old.pen != pen);
            if let Err(error) =
                limits::count("texts on the screen", letterings.len() + 1, limits::SCREEN_TEXTS)
            {
                letterings.remove(0);
                play.output.report(error.within("drawstring"));
            }
            letterings.push(Lettering { text: given.name(0)?, pen, colour, size: text_size(given, 3) });
            play.world.shown.letterings = letterings.clone();
            give(())
        },
        StringWidth => {
            |play, given| give(play.assets.fonts.width(Lettering::font(text_size(given, 2)), &given.name(0)?))
        }
        PlayMovie => |play, given| {
            let file = play.find_file(&given.name(0)?)?;
            queued(play, vec![Job::StartFilm(file)])
        },
        ActionFrame => |play, given| give(play.world.action_frames[usize::from(given.number(0)? == 2)]),
        OpenPuppetFile => |play, given| {
            let file = play.find_typed(&given.name(0)?, Kind::Puppet)?;
            play.assets.puppet(&file)?;
            play.world.talk = Talk::default();
            play.world.talk.file = Some(file);
            queued(play, vec![Job::send(Receiver::Puppet(Name::default()), "openpuppet")])
        },
        ClosePuppetFile => |play, _| {
            queued(play, vec![Job::send(Receiver::Puppet(Name::default()), "closepuppet"), Job::DropPuppet])
        },
        CurrentPuppet => |play, _| or_none(play.open_puppet().ok().as_ref().map(|(_, puppet)| &puppet.name)),
        CountPuppets | IndexToPuppet => {
            |play, given| given.list(play.open_puppet()?.1.scripts.iter().map(|script| script.0.clone()))
        }
        CountPuppetSounds | IndexToPuppetSoundName => {
            |play, given| given.list(play.open_puppet()?.1.lines.iter().map(|line| line.name.clone()))
        }
        IndexToPuppetSubtitle => {
            |play, given| given.list(play.open_puppet()?.1.lines.iter().map(|line| line.subtitle.clone()))
        }
        PuppetSpeak => |play, given| give(play.take_line(&given.name(0)?, true)?),
        PuppetBase => |play, given| {
            give(
                given
                    .get(0)
                    .map(Value::text)
                    .filter(|name| !name.is_empty())
                    .map_or(Ok(()), |name| play.take_line(&name, false))?,
            )
        },
        PuppetVisible => |play, given| {
            let talk = &mut play.world.talk;
            let Some(visible) = given.get(0) else { return give(talk.file.is_some() && !talk.hidden) };
            talk.hidden = !visible.truth();
            give(())
        },
        PuppetClear => |play, _| {
            play.world.talk.bevels.clear();
            give(())
        },
        PuppetBevel => |play, given| {
            if play.world.talk.bevels.len() >= MOST_BEVELS {
                return Err(greenroom_core::Error::missing(format!("all {MOST_BEVELS} bevels are in use")));
            }
            play.world.talk.bevels.push((given.name(0)?, given.number(1)?));
            give(())
        },
        CountBevels => |play, _| give(play.world.talk.bevels.len()),
        PuppetScramble => |play, _| {
            let count = play.world.talk.bevels.len();
            for _ in 0..5 * count {
                let [one, other] = [(); 2].map(|()| play.world.random.below(count as u32) as usize);
                play.world.talk.bevels.swap(one, other);
            }
            give(())
        },
        PuppetEvent => |play, given| {
            let until = u64::try_from(given.get(0).map_or(-1, Value::number))
                .ok()
                .map(|ticks| play.world.tick + ticks);
            queued(play, vec![Job::Choose { until, is_dialog: false }])
        },
        NoteDialog => |play, given| {
            play.note(given.name(0)?);
            give(())
        },
        QuestionDialog => |play, given| {
            play.ask(given.name(0)?, &[("Yes", 1), ("No", 0)], Job::Choose { until: None, is_dialog: true });
            give(())
        },
        _ => return None,
    })
}
