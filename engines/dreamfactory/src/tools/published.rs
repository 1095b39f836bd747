//! Figures that others measured on RedJack's discs. Each becomes a note if it holds, and an error if not.

use std::fmt::Debug;

use greenroom_core::tools::Findings;
use greenroom_core::{Error, Input, Key, Options, Output, Picture, Result};
use greenroom_files::{File, Game};
use greenroom_gfx::Point;

use crate::SCREEN;
use crate::assets::panorama::Layer;
use crate::assets::{Assets, FileId, is_on_disc};
use crate::draw::SphereView;
use crate::format::{
    Angle, Camera, Container, Kind, NOTHING_THERE, Outlook, PathId, Place, Room, Slot, Version,
};
use crate::world::{Backdrop, Reel, Scenery};

const DISCS: [&str; 3] = ["RJDisk1", "RJDisk2", "RJDisk3"];
const FILE_COUNTS: [(Kind, usize); 7] = [
    (Kind::Room, 41),
    (Kind::Film, 179),
    (Kind::Shop, 52),
    (Kind::Cast, 10),
    (Kind::Puppet, 58),
    (Kind::Stage, 27),
    (Kind::Bank, 48),
];
const FAR_LIMIT: i32 = 1_350_000;
const LONGEST_BOOT_TICKS: u32 = 15 * 60 * 60;

struct Survey<'a> {
    assets: Assets,
    findings: &'a mut Findings,
    has_every_disc: bool,
}

pub fn test(game: &Game, files: &[File], findings: &mut Findings) {
    let on = |disc| files.iter().any(|file| is_on_disc(file, disc));
    let named_discs = DISCS.into_iter().any(on);
    if game.named_file.is_some() || !(named_discs || game.tree.find("RedJack.exe").is_some()) {
        return;
    }
    let absent: Vec<_> = DISCS.into_iter().filter(|&disc| named_discs && !on(disc)).collect();
    findings
        .errors
        .extend(absent.iter().map(|disc| Error::missing(format!("RedJack's disc {disc} is missing"))));
    findings
        .notes
        .push(format!("RedJack's published figures, tested by Greenroom {}:", env!("CARGO_PKG_VERSION")));
    let mut survey = Survey { assets: Assets::new(game), findings, has_every_disc: absent.is_empty() };
    survey.counts(files);
    survey.headers(files);
    survey.with("shed.sett", Survey::shed);
    survey.with("shark.sett", Survey::shark);
    survey.with("liznite.sett", Survey::crate_stack);
    survey.with("darts.sett", |survey, file| {
        let first = survey.assets.room(file)?.places.first().map(|place| place.name.to_ascii_lowercase());
        survey.expect("darts.sett: first scene", first.as_deref(), Some("scene12"));
        Ok(())
    });
    survey.with("rjcave.sett", |survey, file| {
        let nodes = places(&*survey.assets.room(file)?, true);
        survey.expect("rjcave.sett: nodes", &*nodes, "node27 node28 node29");
        Ok(())
    });
    survey.sounds_and_films(DISCS.map(on));
    if on(DISCS[0]) || !named_discs {
        let booted = cold_boot(game).map(|(films, place)| {
            survey.expect(
                "a cold boot: films, and the place reached",
                (films, &*place),
                (3, "liznite node52"),
            )
        });
        survey.findings.errors.extend(booted.err());
    }
}

fn places(room: &Room, nodes: bool) -> String {
    let places = room.places.iter().filter(|place| matches!(place.outlook, Outlook::Node { .. }) == nodes);
    let mut names: Vec<_> = places.map(|place| place.name.to_ascii_lowercase()).collect();
    names.sort();
    names.join(" ")
}

fn degrees(angle: Angle) -> i64 {
    (i64::from(angle.parts()) * 360 + i64::from(Angle::HALF.parts())) >> 24
}

impl Survey<'_> {
    fn judge(&mut self, holds: bool, subject: &str, found: String, published: &str) {
        if holds {
            self.findings.notes.push(format!("{subject}: {found}, as published"));
        } else {
            self.findings
                .errors
                .push(Error::invalid(format!("{subject}: {found}, but published as {published}")));
        }
    }

    fn expect<T: PartialEq + Debug>(&mut self, subject: &str, found: T, published: T) {
        self.judge(found == published, subject, format!("{found:?}"), &format!("{published:?}"));
    }

    /// A file that may be on a missing disc is passed over.
    fn with(&mut self, name: &str, test: impl FnOnce(&mut Self, &FileId) -> Result<()>) {
        match self.assets.find(name, &DISCS[0].into()) {
            Err(_) if !self.has_every_disc => {
                self.findings.warnings.push(format!("{name} is absent, so its figures are not tested"))
            }
            found => {
                let tested = found.and_then(|file| test(self, &file));
                self.findings.errors.extend(tested.err());
            }
        }
    }

    /// The sources do not say whether a file on several discs counts once.
    fn counts(&mut self, files: &[File]) {
        for (kind, published) in FILE_COUNTS.into_iter().filter(|_| self.has_every_disc).collect::<Vec<_>>() {
            let of_kind =
                files.iter().filter(|file| Kind::by_name(&file.path) == Some((kind, Version::Five)));
            let names: Vec<_> = of_kind.map(|file| file.name().to_ascii_lowercase()).collect();
            let distinct = names.iter().collect::<std::collections::BTreeSet<_>>().len();
            self.expect(
                &format!("{} files", kind.endings()[0]),
                if distinct == published { distinct } else { names.len() },
                published,
            );
        }
    }

    fn headers(&mut self, files: &[File]) {
        let (mut rooms, mut regular, mut usual_limit) = (0, 0, 0);
        for file in files.iter().filter(|file| Kind::by_name(&file.path) == Some((Kind::Room, Version::Five)))
        {
            let Ok((room, container)) = Container::open(file).and_then(|file| Ok((Room::read(&file)?, file)))
            else {
                continue;
            };
            rooms += 1;
            regular +=
                usize::from(room.script == Some(Slot::MAIN) && container.tag(Slot(2)) == Some(*b"MAPR"));
            usual_limit += usize::from(room.far_limit == FAR_LIMIT);
        }
        self.judge(
            regular == rooms,
            "rooms with their script in container 1 and MAPR in 2",
            format!("{regular} of {rooms}"),
            "all",
        );
        self.judge(
            2 * usual_limit >= rooms,
            "rooms with a far limit of 1350000",
            format!("{usual_limit} of {rooms}"),
            "most",
        );
    }

    fn shed(&mut self, file: &FileId) -> Result<()> {
        let (room, mut films) = (self.assets.room(file)?, 0);
        for place in &room.places {
            for (exit, number) in room.exits(&place.name).into_iter().zip(1..) {
                let Some((grey, depth)) = self.agreement(file, &room, place, exit)? else { continue };
                let subject = format!("shed.sett: {}'s sphere against the film of exit {number}", place.name);
                self.judge(grey <= 2.0, &subject, format!("{grey:.2} grey levels apart"), "within 2");
                self.judge(depth < 2.35, &subject, format!("depths {depth:.1}% apart"), "at most 2.3%");
                films += 1;
            }
        }
        self.expect("shed.sett: films that leave a node", films, 6);
        Ok(())
    }

    /// The mean difference in grey, over blocks of 8 pixels, and the median in depth as a percentage.
    fn agreement(
        &mut self,
        file: &FileId,
        room: &Room,
        node: &Place,
        path: PathId,
    ) -> Result<Option<(f64, f64)>> {
        let frame = Reel::Path { path, frame: 0 }.picture(file, &mut self.assets)?;
        let (Outlook::Node { sphere, .. }, Some(frame)) = (&node.outlook, frame) else { return Ok(None) };
        let (camera, mut view) =
            (room.frames(path)[0].camera, Picture::new(SCREEN.right as usize, SCREEN.bottom as usize));
        SphereView::default().paint(&*self.assets.panorama(file, *sphere, Layer::Colour)?, camera, &mut view);
        let scenery = Scenery::of(Some(&Backdrop::Sphere(file.clone(), *sphere)), camera, &mut self.assets)?;
        let (palette, mut greys, mut depths) = (frame.palette(), Vec::new(), Vec::new());
        let sum = |colour: [u8; 4]| colour[..3].iter().map(|&level| f64::from(level)).sum::<f64>();
        for corner in (0..SCREEN.bottom)
            .step_by(8)
            .flat_map(|y| (0..SCREEN.right).step_by(8).map(move |x| Point::new(x, y)))
        {
            let differences = (0..64).map(|index| corner + Point::new(index % 8, index / 8)).map(|at| {
                sum(view.pixels()[(at.y * SCREEN.right + at.x) as usize])
                    - sum(palette[frame.pixels.get(at).unwrap_or(0)].opaque())
            });
            greys.push(differences.sum::<f64>().abs() / (3.0 * 64.0));
            let pair = [
                scenery.distance(corner),
                frame.depths.as_ref().map_or(NOTHING_THERE, |depths| depths.distance(corner)),
            ];
            if !pair.contains(&NOTHING_THERE) {
                depths.push(100.0 * (f64::from(pair[1]) / f64::from(pair[0].max(1)) - 1.0).abs());
            }
        }
        depths.sort_by(f64::total_cmp);
        Ok(Some((
            greys.iter().sum::<f64>() / greys.len() as f64,
            depths.get(depths.len() / 2).copied().unwrap_or(100.0),
        )))
    }

    fn shark(&mut self, file: &FileId) -> Result<()> {
        let room = self.assets.room(file)?;
        self.expect("shark.sett: nodes", &*places(&room, true), "");
        self.expect("shark.sett: scenes", &*places(&room, false), "scene10 scene11 scene12 scene13");
        let view = |name| room.places.iter().flat_map(Place::views).find(|view| view.name.is(name));
        let headings = ["View26", "View29"].map(|name| view(name).map(|view| degrees(view.heading)));
        let near = headings
            .iter()
            .zip([245, 153])
            .all(|(found, published)| found.is_some_and(|found| (found - published).abs() <= 1));
        self.judge(near, "shark.sett: headings of View26 and View29", format!("{headings:?}"), "245 and 153");
        self.expect(
            "shark.sett: View27 has a road",
            view("View27").map(|view| view.road.is_some()),
            Some(false),
        );
        let turned = room.place("Scene13").and_then(|(_, scene)| {
            let Outlook::Scene { turns: [Some(right), _], views } = &scene.outlook else { return None };
            let marked: Vec<_> =
                room.frames(*right).iter().filter_map(|frame| views.get(frame.view?)).collect();
            let start = marked.iter().position(|view| view.name.is("View26"))?;
            Some(marked[(start + 1) % marked.len()].name.to_ascii_lowercase())
        });
        self.expect("shark.sett: a right turn from View26 reaches", turned.as_deref(), Some("view29"));
        // The source leaves open which of the two views the road leaves from.
        let ends = ["View26", "View29"].map(|name| {
            let path = room.paths.get(view(name)?.road?.0)?;
            let (scene, heading) =
                (room.places.get(path.destination?.0)?, path.frames.last()?.camera.heading);
            let view = scene.views().iter().min_by_key(|view| view.heading.distance(heading))?;
            Some(format!("{}/{}", scene.name, view.name).to_ascii_lowercase())
        });
        let arrives = ends.iter().flatten().any(|end| end == "scene12/view22");
        self.judge(
            arrives,
            "shark.sett: the roads of View26 and View29 end at",
            format!("{ends:?}"),
            "Scene12/View22",
        );
        Ok(())
    }

    fn crate_stack(&mut self, file: &FileId) -> Result<()> {
        let room = self.assets.room(file)?;
        let star = room.star("cratestack");
        self.expect(
            "liznite.sett: star cratestack",
            star.map(|star| star.0),
            Some([520_053, 1_035_343, -6888]),
        );
        let Some((star, (_, Place { position, outlook: Outlook::Node { sphere, .. }, .. }))) =
            star.zip(room.place("Node48"))
        else {
            return Err(Error::missing("cratestack or Node48 is absent").in_file("liznite.sett"));
        };
        let pitch = Angle::from_radians(libm::atan2(position.to(star)[2], position.ground_distance(star)));
        let camera =
            Camera { position: *position, heading: position.bearing(star), pitch, ..Camera::default() };
        let scenery = Scenery::of(Some(&Backdrop::Sphere(file.clone(), *sphere)), camera, &mut self.assets)?;
        let seen = f64::from(scenery.distance(Point::new(SCREEN.right / 2, SCREEN.bottom / 2)));
        let apart = 100.0 * (seen / position.distance(star) - 1.0).abs();
        self.judge(
            apart <= 3.0,
            "liznite.sett: cratestack against the depth from Node48",
            format!("{apart:.1}% apart"),
            "within 3%",
        );
        Ok(())
    }

    fn sounds_and_films(&mut self, present: [bool; 3]) {
        for (disc, published) in DISCS
            .into_iter()
            .zip([50, 60, 60])
            .zip(present)
            .filter_map(|(pair, present)| present.then_some(pair))
        {
            self.with("death.move", |survey, _| {
                let file = survey.assets.find("death.move", &disc.into())?;
                let frames = survey.assets.film(&file)?.0.iter().map(|segment| segment.frames.len()).sum();
                survey.expect(&format!("death.move on {disc}: frames"), frames, published);
                Ok(())
            });
        }
        let first_two = |theme: &crate::format::Theme| {
            theme
                .pieces
                .iter()
                .take(2)
                .map(|piece| piece.name.to_ascii_lowercase())
                .collect::<Vec<_>>()
                .join(" ")
        };
        self.with("liznite.trak", |survey, file| {
            let names = first_two(&survey.assets.bank(file)?.theme);
            survey.expect("liznite.trak: first loops", &*names, "010 020");
            Ok(())
        });
        self.with("intro.move", |survey, file| {
            let names = survey.assets.film(file)?.0.first().map(|segment| first_two(&segment.theme));
            survey.expect("intro.move: first loops", names.as_deref(), Some("e1 e2"));
            Ok(())
        });
    }
}

/// Boots, with Escape pressed each second of a film, until a room has stood for two seconds.
fn cold_boot(game: &Game) -> Result<(usize, String)> {
    let mut engine = crate::open(game, Options::default())?;
    let (mut films, mut still, mut state) = (Vec::new(), 0, engine.state());
    for tick in 1..LONGEST_BOOT_TICKS {
        let skips = tick % 60 == 0 && !state["movie"].is_null();
        engine.step(
            if skips { &[Input::Press(Key::Escape), Input::Release(Key::Escape)] } else { &[] },
            &mut Output::default(),
        );
        state = engine.state();
        let film = state["movie"].as_str().map(String::from);
        still = if film.is_some() { 0 } else { still + 1 };
        films.extend(film.filter(|film| films.last() != Some(film)));
        if still > if state["room"].is_null() { 3600 } else { 120 } {
            break;
        }
    }
    let [set, scene] =
        ["set", "scene"].map(|key| state["room"][key].as_str().unwrap_or("none").to_ascii_lowercase());
    Ok((films.len(), format!("{set} {scene}")))
}
