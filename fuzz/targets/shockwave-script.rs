#![no_main]
greenroom_fuzz::target!("shockwave-script");
