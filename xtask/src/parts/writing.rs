//! The base and the parts, as modules. A part imports the base's memory, tables and globals, in their order.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use wasm_encoder::reencode::{Reencode, RoundtripReencoder};
use wasm_encoder::{
    CodeSection, ConstExpr, DataSection, ElementSection, Elements, Encode, EntityType, ExportKind,
    ExportSection, FunctionSection, ImportSection, RawSection, SectionId, TableSection,
};

use super::module::Module;
use super::placing::Users;
use super::plan::{Home, PARTS};
use crate::Result;

/// The module's function that returns once a part has been loaded.
const LOADER: &str = "need_part";
/// What the worker gives a part the base's exports as.
const BASE: &str = "base";

/// A function's number in the module that is being written, by its number in the whole.
type Numbers = BTreeMap<usize, u32>;

pub struct Cut<'a> {
    module: &'a Module<'a>,
    /// Of the functions, and then of the data.
    users: Vec<Users>,
    data: Vec<Range<usize>>,
    loader: usize,
    /// Those of each moved function that can be called from outside its part.
    slots: BTreeMap<usize, Vec<u32>>,
    /// The functions that parts import.
    lent: BTreeSet<usize>,
    /// The memory, the tables and the globals, by the names that they are shared under.
    shared: Vec<(String, EntityType, ExportKind, u32)>,
}

impl<'a> Cut<'a> {
    pub fn new(module: &'a Module, users: Vec<Users>, data: Vec<Range<usize>>) -> Result<Self> {
        let loader =
            module.exports.iter().find(|it| it.name == LOADER).ok_or("the module loads no parts")?.index
                as usize;
        let (mut lent, mut entered) = (BTreeSet::new(), BTreeSet::new());
        for home in (0..PARTS.len()).map(Home::Part).chain([Home::Base]) {
            let own = module.functions.iter().zip(&users).filter(|(_, users)| users.has_copy_in(home));
            let called = own.flat_map(|(function, _)| &function.calls).map(|call| call.callee);
            for callee in called.filter(|&it| !users[it].has_copy_in(home)) {
                entered.insert(callee);
                lent.extend((home != Home::Base).then_some(callee));
            }
        }
        let (mut slots, mut tables) = (BTreeMap::new(), module.tables.clone());
        for (number, function) in
            module.functions.iter().enumerate().filter(|(it, _)| !users[*it].has_copy_in(Home::Base))
        {
            if !function.slots.is_empty() {
                slots.insert(number, function.slots.clone());
            } else if entered.contains(&number) {
                slots.insert(number, vec![tables[0].initial as u32]);
                tables[0].initial += 1;
            }
        }
        tables[0].maximum = Some(tables[0].initial);
        // With the build in their names, a part of another build is refused.
        let mut hasher = DefaultHasher::new();
        hasher.write(module.bytes);
        let (build, mut shared) = (hasher.finish(), Vec::new());
        let mut share = |entity: EntityType, kind, number| {
            shared.push((format!("{kind:?} {number} of {build:x}"), entity, kind, number))
        };
        for (&memory, number) in module.memories.iter().zip(0..) {
            share(RoundtripReencoder.memory_type(memory)?.into(), ExportKind::Memory, number);
        }
        for (&table, number) in tables.iter().zip(0..) {
            share(RoundtripReencoder.table_type(table)?.into(), ExportKind::Table, number);
        }
        for (&global, number) in module.globals.iter().zip(0..) {
            share(RoundtripReencoder.global_type(global)?.into(), ExportKind::Global, number);
        }
        Ok(Self { module, users, data, loader, slots, lent, shared })
    }

    /// Functions that are alike in name are alike in code, and compress better side by side.
    fn in_order(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let functions = &self.module.functions;
        let mut numbers = Vec::from_iter(
            (0..functions.len()).filter(|&it| !functions[it].body.is_empty() && is_wanted(it)),
        );
        numbers.sort_by_key(|&number| functions[number].name);
        numbers
    }

    fn body(&self, number: usize, numbers: &Numbers) -> Vec<u8> {
        let (function, bytes) = (&self.module.functions[number], self.module.bytes);
        let (mut body, mut done) = (Vec::new(), function.body.start);
        for call in &function.calls {
            body.extend(&bytes[done..call.place.start]);
            numbers[&call.callee].encode(&mut body);
            done = call.place.end;
        }
        body.extend(&bytes[done..function.body.end]);
        body
    }

    fn stub(&self, number: usize, part: usize, numbers: &Numbers) -> wasm_encoder::Function {
        let (signature, mut stub) =
            (self.module.functions[number].signature, wasm_encoder::Function::new([]));
        let mut write = stub.instructions();
        if let Home::Part(outer) = Home::Part(part).outer() {
            write.i32_const(outer as i32).call(numbers[&self.loader]);
        }
        write.i32_const(part as i32).call(numbers[&self.loader]);
        for parameter in 0..self.module.parameter_counts[signature as usize] {
            write.local_get(parameter);
        }
        write.i32_const(self.slots[&number][0] as i32).call_indirect(0, signature).end();
        stub
    }

    fn signatures(&self, own: &[usize]) -> FunctionSection {
        let mut signatures = FunctionSection::new();
        own.iter().for_each(|&number| _ = signatures.function(self.module.functions[number].signature));
        signatures
    }

    /// Puts these functions in the table.
    fn elements(&self, own: &[usize], numbers: &Numbers) -> ElementSection {
        let slots = |number: &usize| self.slots.get(number).unwrap_or(&self.module.functions[*number].slots);
        let placed =
            own.iter().flat_map(|number| slots(number).iter().map(move |&slot| (slot, numbers[number])));
        let (placed, mut elements) = (Vec::from_iter(BTreeMap::from_iter(placed)), ElementSection::new());
        for run in placed.chunk_by(|(slot, _), (next, _)| slot + 1 == *next) {
            let functions = Elements::Functions(run.iter().map(|&(_, function)| function).collect());
            elements.active(None, &ConstExpr::i32_const(run[0].0 as i32), functions);
        }
        elements
    }

    /// The runs of constants that satisfy `is_wanted`, as places in the module's bytes.
    fn runs_of_constants(&self, is_wanted: impl Fn(Users) -> bool) -> Vec<Range<usize>> {
        let (users, start) = (&self.users[self.module.functions.len()..], self.module.segments[0].start);
        let all = Vec::from_iter(
            self.data
                .iter()
                .take_while(|place| place.end <= self.module.segments[0].len())
                .zip(users.iter().map(|&users| is_wanted(users))),
        );
        // Only padding lies between neighbours that are this near.
        let runs = all.chunk_by(|(one, wanted), (next, too)| wanted == too && next.start - one.end < 8);
        runs.filter(|run| run[0].1)
            .map(|run| start + run[0].0.start..start + run[run.len() - 1].0.end)
            .collect()
    }

    pub fn base(&self) -> Vec<u8> {
        let Module { functions, sections, .. } = self.module;
        let mut bytes = self.module.bytes.to_vec();
        // Zeros take no room once they are compressed.
        self.runs_of_constants(|users| !users.has_copy_in(Home::Base))
            .into_iter()
            .for_each(|run| bytes[run].fill(0));
        let mut own = self.in_order(|number| self.users[number].has_copy_in(Home::Base));
        let mut stubs = Vec::from_iter(self.slots.keys().copied());
        stubs.sort_by_key(|number| self.slots[number][0]);
        own.extend(stubs);
        let imported =
            Vec::from_iter((0..functions.len()).take_while(|&number| functions[number].body.is_empty()));
        let all = [imported, own.clone()].concat();
        let (numbers, mut code) = (Numbers::from_iter(all.iter().copied().zip(0..)), CodeSection::new());
        for &number in &own {
            match self.users[number].part() {
                None => code.raw(&self.body(number, &numbers)),
                Some(part) => code.function(&self.stub(number, part, &numbers)),
            };
        }
        let mut base = wasm_encoder::Module::new();
        for (id, place) in sections.iter().cloned() {
            match id {
                _ if id == SectionId::Function as u8 => base.section(&self.signatures(&own)),
                _ if id == SectionId::Table as u8 => base.section(&self.tables()),
                _ if id == SectionId::Export as u8 => base.section(&self.exports(&numbers)),
                _ if id == SectionId::Element as u8 => base.section(&self.elements(&all, &numbers)),
                _ if id == SectionId::Code as u8 => base.section(&code),
                _ => base.section(&RawSection { id, data: &bytes[place] }),
            };
        }
        base.finish()
    }

    fn tables(&self) -> TableSection {
        let mut tables = TableSection::new();
        for (_, entity, ..) in &self.shared {
            if let EntityType::Table(table) = entity {
                tables.table(*table);
            }
        }
        tables
    }

    fn exports(&self, numbers: &Numbers) -> ExportSection {
        let mut exports = ExportSection::new();
        for export in &self.module.exports {
            let kind = export.kind.into();
            exports.export(
                export.name,
                kind,
                if kind == ExportKind::Func { numbers[&(export.index as usize)] } else { export.index },
            );
        }
        for (name, _, kind, number) in &self.shared {
            exports.export(name, *kind, *number);
        }
        for &number in &self.lent {
            exports.export(&number.to_string(), ExportKind::Func, numbers[&number]);
        }
        exports
    }

    /// Loading it puts its functions in the table, over their stubs.
    pub fn part(&self, part: usize) -> Vec<u8> {
        let Module { bytes, functions, sections, .. } = self.module;
        let is_own = |number: usize| self.users[number].has_copy_in(Home::Part(part));
        let own = self.in_order(is_own);
        let called = own.iter().flat_map(|&number| &functions[number].calls).map(|call| call.callee);
        let borrowed = BTreeSet::from_iter(called.filter(|&number| !is_own(number)));
        let numbers = Numbers::from_iter(borrowed.iter().chain(&own).copied().zip(0..));
        let (mut imports, mut code) = (ImportSection::new(), CodeSection::new());
        for (name, entity, ..) in &self.shared {
            imports.import(BASE, name, *entity);
        }
        for &number in &borrowed {
            imports.import(BASE, &number.to_string(), EntityType::Function(functions[number].signature));
        }
        own.iter().for_each(|&number| _ = code.raw(&self.body(number, &numbers)));
        let (mut module, mut data) = (wasm_encoder::Module::new(), DataSection::new());
        for run in self.runs_of_constants(|users| users.has_copy_in(Home::Part(part))) {
            let address = self.module.constants_address + (run.start - self.module.segments[0].start) as i32;
            data.active(0, &ConstExpr::i32_const(address), bytes[run].iter().copied());
        }
        for (id, place) in sections.iter().filter(|(id, _)| *id == SectionId::Type as u8) {
            module.section(&RawSection { id: *id, data: &bytes[place.clone()] });
        }
        module
            .section(&imports)
            .section(&self.signatures(&own))
            .section(&self.elements(&own, &numbers))
            .section(&code)
            .section(&data);
        module.finish()
    }
}
