//! The props and the actors.

use greenroom_core::Result;
use greenroom_demo_harbour::plan::{CHEST_FRAMES, FACINGS, STRIDES};
use greenroom_dreamfactory::format::{
    Angle, Breed, ContainerWriter, Member, Pose, PoseFrame, Slot, Sprite, Troupe,
};

use super::{pictures, script};

struct Builder {
    file: ContainerWriter,
    troupe: Troupe,
}

impl Builder {
    fn new(breed: Breed, name: &str) -> Self {
        Self {
            file: ContainerWriter::new(breed.kind()),
            troupe: Troupe { breed, name: name.into(), ..Troupe::default() },
        }
    }

    /// `sprite` gives the picture for a step and a facing.
    fn pose(
        &mut self,
        name: &str,
        [steps, facings]: [usize; 2],
        sprite: impl Fn(usize, usize) -> Result<Sprite>,
    ) -> Result<Pose> {
        let frames = (0..steps * facings).map(|index| {
            let (step, facing) = (index / facings, index % facings);
            let angle = Angle::new(Angle::TURN / facings as i32 * facing as i32);
            Ok(PoseFrame { sprite: self.file.add(sprite(step, facing)?.write()), group: step as i32, angle })
        });
        Ok(Pose {
            name: name.into(),
            frames: frames.collect::<Result<_>>()?,
            steps: (0..steps as i32).collect(),
            ..Pose::default()
        })
    }

    /// A pose of one picture for each name, which follows the member's in the picture's.
    fn stills(&mut self, member: &str, names: &[&str]) -> Result<Vec<Pose>> {
        names
            .iter()
            .map(|name| {
                self.pose(name, [1, 1], |_, _| pictures::sprite(format!("{member} {name}").trim_end()))
            })
            .collect()
    }

    fn member(&mut self, name: &str, scripted: bool, poses: Vec<Pose>) -> Result<()> {
        let script = if scripted { Some(self.file.add(script(name)?)) } else { None };
        // An actor is sized by the depth of their middle.
        let depth_ref = if self.troupe.breed == Breed::Actor { -120 } else { 0 };
        self.troupe.members.push(Member { name: name.into(), script, depth_ref, poses });
        Ok(())
    }

    fn finish(self) -> Vec<u8> {
        self.troupe.write(self.file)
    }
}

pub fn things() -> Result<Vec<u8>> {
    let mut shop = Builder::new(Breed::Prop, "things");
    shop.troupe.script = Some(shop.file.set(Slot::MAIN, script("things")?));
    for name in ["plank", "bottles", "gull", "key"] {
        let poses = shop.stills(name, &[""])?;
        shop.member(name, false, poses)?;
    }
    let mut chain = shop.stills("chain", &["locked", ""])?;
    chain[1].name = "free".into();
    shop.member("chain", true, chain)?;
    let opening =
        shop.pose("opening", [CHEST_FRAMES, 1], |step, _| pictures::sprite(&format!("chest {step}")))?;
    let held = |name: &str, step| Pose { name: name.into(), steps: vec![step], ..opening.clone() };
    let poses = vec![
        held("shut", 0),
        held("open", CHEST_FRAMES as i32 - 1),
        Pose { step_ticks: 14, plays_once: true, ..opening },
    ];
    shop.member("chest", true, poses)?;
    let banner = shop.pose("plain", [1, 1], |_, _| Ok(pictures::plate(624, 30)))?;
    shop.member("banner", false, vec![banner])?;
    Ok(shop.finish())
}

pub fn duellists() -> Result<Vec<u8>> {
    let mut shop = Builder::new(Breed::Prop, "duel");
    let bosun = shop.stills("bosun", &["guard", "left", "right", "strike", "open", "hurt", "yield"])?;
    shop.member("bosun", false, bosun)?;
    let cutlass = shop.stills("cutlass", &["rest", "left", "right", "thrust"])?;
    shop.member("cutlass", false, cutlass)?;
    Ok(shop.finish())
}

pub fn folk() -> Result<Vec<u8>> {
    let mut cast = Builder::new(Breed::Actor, "folk");
    let standing =
        cast.pose("stand", [1, FACINGS], |_, facing| pictures::sprite(&format!("keeper {facing}")))?;
    cast.member("keeper", true, vec![standing])?;
    let walking = cast.pose("walk", [STRIDES, FACINGS], |step, facing| {
        pictures::sprite(&format!("watchman {facing} {step}"))
    })?;
    let standing = Pose { name: "stand".into(), steps: vec![1], ..walking.clone() };
    cast.member("watchman", true, vec![standing, Pose { step_ticks: 11, ..walking }])?;
    Ok(cast.finish())
}
