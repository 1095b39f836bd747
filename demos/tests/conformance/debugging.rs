//! The debugger, on each demo that has scripts.

use greenroom_demos::DEMOS;
use greenroom_player::debugger::{Debugger, Step};

use crate::{open, step, tour};

#[test]
fn debugging_changes_nothing_and_each_step_can_be_taken_back() {
    let mut debugged = Vec::new();
    for demo in DEMOS {
        let (tour, game) = (tour(demo), demo.game().unwrap());
        let (mut player, mut plain) = (open(&game, &tour), open(&game, &tour));
        let Ok(mut debugger) = Debugger::new(&game, &mut player) else { continue };
        debugged.push(demo.engine);
        debugger.stops_on_errors = true;
        let mut stops = Vec::new();
        while player.tick() < 600 {
            if player.tick() >= 400 && stops.len() < 12 {
                stops.extend(
                    debugger.stop().map(|stop| (stop.tick, stop.line.clone(), stop.capture.calls.clone())),
                );
                debugger.step(&player, Step::Into).unwrap();
                if debugger.stop().is_some() {
                    continue;
                }
            }
            debugger.arm(&mut player);
            assert_eq!(step(&mut player, &tour, None), step(&mut plain, &tour, None), "{}", demo.engine);
            if debugger.check(&mut player).unwrap() && stops.len() == 12 {
                debugger.forget();
            }
        }
        assert!(player.save().unwrap() == plain.save().unwrap() && stops.len() == 12, "{}", demo.engine);

        let (tick, line, _) = &stops[11];
        assert!(debugger.scripts(&player).unwrap().contains(&line.script.to_string()), "{line:?}");
        let source = debugger.source(&player, &line.script).unwrap().unwrap();
        assert!(!source.lines().nth(line.number as usize - 1).unwrap().trim().is_empty());
        debugger.breakpoints.insert(line.clone());
        while debugger.stop().is_none_or(|stop| (stop.tick, &stop.capture.calls) != (*tick, &stops[11].2)) {
            assert!(debugger.run_back(&player).unwrap(), "{}", demo.engine);
        }
        for (tick, line, _) in stops[..11].iter().rev() {
            assert!(debugger.step_back(&player).unwrap());
            assert_eq!(
                debugger.stop().map(|stop| (stop.tick, &stop.line)),
                Some((*tick, line)),
                "{}",
                demo.engine
            );
        }
    }
    debugged.sort_unstable();
    assert_eq!(debugged, ["director", "dreamfactory", "grime"]);
}
