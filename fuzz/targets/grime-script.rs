#![no_main]
greenroom_fuzz::target!("grime-script");
