#![no_main]
greenroom_fuzz::target!("worlds");
