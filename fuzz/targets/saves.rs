#![no_main]
greenroom_fuzz::target!("saves");
