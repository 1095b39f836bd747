//! Mother Tansy, who keeps the tavern.

use greenroom_core::Result;
use greenroom_dreamfactory::format::{Codec, ContainerWriter, Kind, LAYERS, LayerPose, Line, Puppet, Stance};
use greenroom_gfx::Point;

use super::{pictures, script, sounds};

const BACKGROUND: usize = 0;
const BODY: usize = 1;
const EYES: usize = 3;
const JAW: usize = 6;
const LINES: [(&str, &str); 8] = [
    ("hello", "Evening, stranger. You have the look of someone with an eye on the Magpie."),
    (
        "ship",
        "Her captain drank a year on my slate. His chest is in the cabin, and his bosun is on the deck.",
    ),
    (
        "bosun",
        "All shoulder and no wits. Watch which side he lifts his blade, meet it there, and then go in.",
    ),
    ("riddle", "I lend my key only to sharp eyes. How many red bands has the lighthouse?"),
    ("wrong", "Then you never looked. It stands out in the bay, beside the sun."),
    ("right", "Three it is. This frees the chain on the pier. Half of that chest is mine, mind."),
    ("again", "Still here? The tide won't wait."),
    ("bye", "Mind the gulls."),
];

fn line(file: &mut ContainerWriter, name: &str, words: &str) -> Line {
    let (voice, mouths) = sounds::murmur(words);
    let poses = mouths.into_iter().enumerate().map(|(index, mouth)| {
        let (mut pose, face) = ([None; LAYERS], |sprite| LayerPose { sprite, at: Point::new(320, 150) });
        pose[BACKGROUND] = Some(LayerPose { sprite: 0, at: Point::new(320, 240) });
        (pose[BODY], pose[EYES], pose[JAW]) =
            (Some(face(0)), (index % 70 > 65).then(|| face(0)), mouth.map(face));
        pose
    });
    let voice = Some(file.add(sounds::encode(&voice, Codec::Ima)));
    Line { name: name.into(), subtitle: words.into(), stance: 0, voice, poses: poses.collect() }
}

pub fn tansy() -> Result<Vec<u8>> {
    let (mut file, mut stance) = (ContainerWriter::new(Kind::Puppet), Stance::default());
    for (layer, name) in
        [(BACKGROUND, "parlour"), (BODY, "bust"), (EYES, "blink"), (JAW, "mouth 0"), (JAW, "mouth 1")]
    {
        stance[layer].push(file.add(pictures::sprite(name)?.write()));
    }
    let mut lines: Vec<_> = LINES.iter().map(|(name, words)| line(&mut file, name, words)).collect();
    let mut blink = lines[0].poses[0];
    blink[EYES] = blink[BODY];
    lines.push(Line { name: "idle 1".into(), poses: vec![blink; 4], ..Line::default() });
    let puppet = Puppet {
        name: "tansy".into(),
        band: Some(file.add(pictures::plate(640, 128).write())),
        idle_ticks: [[100, 240], [0; 2], [0; 2], [0; 2]],
        lines,
        scripts: vec![("talk".into(), file.add(script("talk")?))],
        stances: vec![stance],
    };
    Ok(puppet.write(file))
}
