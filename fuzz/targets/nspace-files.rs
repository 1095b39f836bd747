#![no_main]
greenroom_fuzz::target!("nspace-files");
