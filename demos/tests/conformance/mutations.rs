//! The fuzz targets' entries, with a few seeded changes to their seeds.

use std::panic::{AssertUnwindSafe, catch_unwind};

use greenroom_audio::{Clip, wav};
use greenroom_core::Random;
use greenroom_demos::{Demo, Files};
use greenroom_fuzz_entries::{ENTRIES, Subjects};

const CHANGED_SEEDS: usize = 12;
const SENTENCES: usize = 20;

fn subject(name: &str) -> Files {
    match name {
        "containers" => (Demo::of("nspace").unwrap().files)().unwrap(),
        "media" => vec![("a.wav".into(), wav::encode(&Clip::mono(11_025, (0..500).collect::<Vec<i16>>())))],
        engine => {
            let demo = Demo::of(engine).unwrap();
            [(demo.files)().unwrap(), vec![("tour.txt".into(), demo.tour.into())]].concat()
        }
    }
}

/// The first line names the file, and is left alone.
fn change(seed: &[u8], random: &mut Random) -> Vec<u8> {
    let (mut input, kept) = (seed.to_vec(), seed.iter().position(|&byte| byte == b'\n').unwrap_or(0));
    let mut below = |bound: usize| random.below(bound as u32) as usize;
    for _ in 0..(1 + below(6)).min(input.len()) {
        let at = kept + below(input.len() - kept);
        input[at] = [0, 0x7f, 0x80, 0xff, below(256) as u8][below(5)];
    }
    input.truncate(if below(8) == 0 { kept + below(input.len() - kept) } else { usize::MAX });
    input
}

#[test]
fn changed_seeds_and_made_up_statements_give_no_panic() {
    let (mut subjects, mut random) = (Subjects::new(subject), Random::new(1994));
    for entry in ENTRIES {
        let seeds = entry.seeds(&mut subjects);
        assert!(!seeds.is_empty(), "{} has no seeds", entry.name);
        let mut inputs = Vec::new();
        for _ in 0..CHANGED_SEEDS {
            inputs.push(change(&seeds[random.below(seeds.len() as u32) as usize], &mut random));
        }
        for sentence in entry.sentence.into_iter().cycle().take(SENTENCES) {
            inputs.push(String::from_iter((0..20).map(|_| format!("\n\n{}", sentence(&mut random)))).into());
        }
        for input in inputs {
            let ran = catch_unwind(AssertUnwindSafe(|| entry.run(&mut subjects, &input)));
            assert!(ran.is_ok(), "{} panics on {:.2000}", entry.name, input.escape_ascii().to_string());
        }
    }
}

/// A change to a table of terms must not leave the fuzzer with nothing to say.
#[test]
fn made_up_statements_use_each_languages_own_words() {
    let mut random = Random::new(1);
    for (name, word) in [
        ("director-script", "puppetTransition"),
        ("shockwave-script", "modelsUnderRay"),
        ("dreamfactory-script", "actorbrightness"),
        ("grime-script", "ActorLookAt"),
    ] {
        let sentence = ENTRIES.iter().find(|entry| entry.name == name).unwrap().sentence.unwrap();
        assert!((0..100_000).any(|_| sentence(&mut random).contains(word)), "{name} never says {word}");
    }
}
