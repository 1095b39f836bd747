#![no_main]
greenroom_fuzz::target!("dreamfactory-files");
