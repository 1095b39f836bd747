//! Lingo: the compiler, the decompiler and the machine.
