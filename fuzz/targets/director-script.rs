#![no_main]
greenroom_fuzz::target!("director-script");
