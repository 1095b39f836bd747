//! From version 1 of the state to version 2.

use greenroom_core::Result;
use greenroom_core::snapshot::{Data, Plain, data};

use crate::assets::Assets;

pub fn migrate(state: &mut Data, assets: &mut Assets) -> Result<()> {
    let mut world = std::mem::replace(state, Data::Map(Vec::new()));
    world.rename("old", "is_version_4")?;
    add_rules(&mut world)?;
    add_code(state, &mut world, assets)?;
    state.put("world", world)
}

fn add_rules(world: &mut Data) -> Result<()> {
    let list = || Data::Array(Vec::new());
    world.put("room_visit", 0)?;
    world.put("owed_ends", list())?;
    let mut files = Data::Map(Vec::new());
    files.put("listing", vec![list(), list()])?;
    files.put("lines", list())?;
    world.put("files", files)?;
    world.each("stack.*.Code?", |frame| {
        frame.put("is_sent", false)?;
        frame.each("chain.*", |link| link.put("room_visit", Data::Null))
    })?;
    world.each("shown", |scene| scene.put("outline", Data::Null))?;
    world.each("shown.transition.from", |scene| scene.put("outline", Data::Null))?;
    world.each("film.after_sound", |frame| {
        *frame = vec![frame.clone(), "FilmEffect".into()].into();
        Ok(())
    })?;
    world.each("sound.playing.*", |playing| {
        // Any number of effects could sound at once.
        playing.field("channel")?.rename_variant("Effect", "Overlap");
        playing.put("loops", false)?;
        playing.put("rank", 0)
    })
}

/// Version 1 held only a place in each handler, so the handler is compiled again as it was then.
fn add_code(state: &mut Data, world: &mut Data, assets: &mut Assets) -> Result<()> {
    let (mut handlers, mut running) = (Vec::new(), Vec::new());
    world.each("stack.*.Code?", |frame| {
        let name = frame.field("handler")?.read()?;
        frame.each("chain.0.origin", |origin| {
            let code = data(assets.program(&origin.read()?)?.handlers.get(&name))?;
            let known = handlers.iter().position(|own| *own == code);
            running.push(known.unwrap_or(handlers.len()));
            handlers.extend(known.is_none().then_some(code));
            Ok(())
        })
    })?;
    state.put("handlers", handlers)?;
    state.put("running", data(running)?)
}

#[cfg(test)]
mod tests {
    use greenroom_core::{snapshot, stable_hash};

    use crate::format::Version;
    use crate::script::{Program, tokenise};

    const EVERY_CONSTRUCT: &str = "code all (a)\nlocal b [2], c\nglobal g\npermanent p\ndumpglobal g\n\
        for c = 1 to 9 step 2\nwhile not a & b [c] | -c < 3\nb [1] = me @ target\nendwhile\nendfor\n\
        switch a\ncase 1\ncase 2\nsendtoprop (\"p\", all (true))\ndefault\npasscode\nendswitch\n\
        if all (1) = 2\nmakeloop (\"prop\", a, all (3), 4)\nelse\nexitcode\nendif\nx = (\nreturn tick ()\nendcode";

    /// Before the compiler or a stand-in script changes, this migration needs a copy of the old one.
    #[test]
    fn the_compiler_still_gives_the_places_that_version_1_counted() {
        let stand_ins =
            [include_str!("../../assets/stand_in.dfs"), include_str!("../../assets/stand_in_library.dfs")];
        let mut code = Vec::new();
        for source in stand_ins.into_iter().chain([EVERY_CONSTRUCT]) {
            for version in [Version::Four, Version::Five] {
                let program = Program::parse(&tokenise(source, Version::Five).unwrap(), version);
                code.extend(snapshot::encode(&program.handlers).unwrap());
            }
        }
        assert_eq!(stable_hash(&code), 14_041_773_173_234_969_189);
    }
}
