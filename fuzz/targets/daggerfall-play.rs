#![no_main]
greenroom_fuzz::target!("daggerfall-play");
