#![no_main]
greenroom_fuzz::target!("flash-files");
