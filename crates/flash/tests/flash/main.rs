mod cases;
mod playing;
