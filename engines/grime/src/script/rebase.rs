//! Lays out new code like old code, so that a patch between them is small.
//!
//! Instructions name constants by slot, so one new constant would renumber all that follow. Here each
//! keeps its old slot and new ones go last. Each function also keeps its old file name and line.

use std::collections::BTreeMap;

use crate::format::chunk::{Constant, Function};
use crate::format::opcodes::Op;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Nil,
    Number(u32),
    Text(Vec<u8>),
    /// By the names that it is stored under.
    Function(Vec<Vec<u8>>),
}

/// Each instruction that names a constant, with what that constant is.
fn uses(function: &Function) -> Vec<(usize, Identity)> {
    let constant = |index: usize| {
        let step = function.code.get(index).filter(|step| step.op.names_constant())?;
        Some((step.op, function.constants.get(step.operand as usize)?))
    };
    let text = |index: usize| match constant(index)? {
        (_, Constant::Text(text)) => Some(text.clone()),
        _ => None,
    };
    let identity = |index: usize| {
        Some(match constant(index)?.1 {
            Constant::Nil => Identity::Nil,
            Constant::Number(number) => Identity::Number(number.to_bits()),
            Constant::Text(text) => Identity::Text(text.clone()),
            Constant::Function(_) => Identity::Function(match constant(index + 1) {
                Some((Op::SetGlobal, _)) => text(index + 1).into_iter().collect(),
                _ => (index.saturating_sub(2)..index).filter_map(text).collect(),
            }),
        })
    };
    (0..function.code.len()).filter_map(|index| Some((index, identity(index)?))).collect()
}

pub fn rebase(new: &mut Function, old: &Function) {
    // The original compiler may give one string several slots, so the nth use takes the nth old one.
    let mut old_slots: BTreeMap<Identity, Vec<usize>> = BTreeMap::new();
    for (index, identity) in uses(old).into_iter().rev() {
        old_slots.entry(identity).or_default().push(old.code[index].operand as usize);
    }
    let emptied = |constant: &Constant| match constant {
        Constant::Function(_) => Constant::Nil,
        other => other.clone(),
    };
    let mut constants: Vec<_> = old.constants.iter().map(emptied).collect();
    let mut last_slots = BTreeMap::new();
    for (index, identity) in uses(new) {
        let own = new.code[index].operand as usize;
        let vacant = |&slot: &usize| !matches!(constants[slot], Constant::Function(_));
        let slot = old_slots.get_mut(&identity).and_then(Vec::pop).filter(vacant);
        let slot = slot.or(last_slots.get(&own).copied()).unwrap_or(constants.len());
        let mut constant = new.constants[own].clone();
        if let Constant::Function(inner) = &mut constant {
            match old.constants.get(slot) {
                Some(Constant::Function(old_inner)) => rebase(inner, old_inner),
                _ => inner.file.clone_from(&old.file),
            }
        }
        constants.resize(constants.len().max(slot + 1), Constant::Nil);
        constants[slot] = constant;
        last_slots.insert(own, slot);
        new.code[index].operand = slot as u32;
    }
    new.constants = constants;
    new.line = old.line;
    new.stack_size = new.stack_size.max(old.stack_size);
    new.file.clone_from(&old.file);
}
