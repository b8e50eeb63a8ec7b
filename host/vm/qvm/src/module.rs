//! The wasm module around the functions.
//!
//! Its memory is the QVM's, then some spare zeros for what runs over the top, then the translation's own constants.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use fragbox_abi::bots::BotTrap;
use fragbox_abi::param::{Kind, TrapInfo};
use fragbox_abi::{CallWords, MATH_MODULE};
use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, CustomSection, DataCountSection, DataSection, ElementSection, Elements,
    EntityType, ExportKind, ExportSection, Function, FunctionSection, GlobalSection, GlobalType, ImportSection,
    MemorySection, MemoryType, Module, NameMap, NameSection, RefType, TableSection, TableType, TypeSection, ValType,
};

use crate::body::{Body, at};
use crate::ir::{FIRST_ARGUMENT, Op, Program, REACH};
use crate::names::Names;
use crate::slots::{Calls, Slots};
use crate::syscalls::{Math, Routine, Syscall};
use crate::{MARK_SECTION, Qvm, routines};

/// The global that holds the frame pointer of the innermost trap in progress, or else the top of memory.
pub(crate) const FRAME_POINTER: u32 = 0;
/// The type of every QVM function.
pub(crate) const FUNCTION_TYPE: u32 = 0;

const PAGE: u64 = 1 << 16;
const ERROR_TRAP: u32 = 1;
/// The data segment that holds the constants.
const CONSTANTS: u32 = 1;

/// The numbers of what function bodies refer to.
pub(crate) struct Linkage {
    pub mask: u32,
    traps: BTreeMap<u32, u32>,
    maths: BTreeMap<Math, u32>,
    routines: BTreeMap<Routine, u32>,
    first_function: u32,
    /// By the number of the function.
    dispatched: BTreeMap<usize, u32>,
    constants_start: u32,
    /// The first byte is not zero, and so shows whether they have been copied to memory.
    constants: Vec<u8>,
    complaints: HashMap<String, u32>,
}

impl Linkage {
    pub fn function(&self, number: usize) -> u32 {
        self.first_function + number as u32
    }

    pub fn dispatched(&self, number: usize) -> u32 {
        self.dispatched[&number]
    }

    pub fn trap(&self, trap: &TrapInfo) -> u32 {
        self.traps[&trap.number]
    }

    pub fn bot_trap(&self, trap: BotTrap) -> u32 {
        self.traps[&(trap as u32)]
    }

    pub fn math(&self, function: Math) -> u32 {
        self.maths[&function]
    }

    pub fn routine(&self, routine: Routine) -> u32 {
        self.routines[&routine]
    }

    /// The address of some bytes, above all that the QVM's own pointers reach.
    pub fn constant(&mut self, bytes: &[u8]) -> u32 {
        let start = self.constants.len().next_multiple_of(4);
        self.constants.resize(start, 0);
        self.constants.extend(bytes);
        self.constants_start + start as u32
    }

    /// The address of a message, and the function that faults with it.
    pub fn complaint(&mut self, message: &str) -> (u32, u32) {
        if !self.complaints.contains_key(message) {
            let address = self.constant(&[message.as_bytes(), &[0]].concat());
            self.complaints.insert(message.to_owned(), address);
        }
        (self.complaints[message], self.traps[&ERROR_TRAP])
    }
}

/// The sections that list functions, which are numbered as they are added.
#[derive(Default)]
struct Declarations {
    signatures: Vec<(Vec<ValType>, Option<ValType>)>,
    imports: ImportSection,
    functions: FunctionSection,
    names: NameMap,
    count: u32,
}

impl Declarations {
    fn signature(&mut self, parameters: Vec<ValType>, result: Option<ValType>) -> u32 {
        let signature = (parameters, result);
        let known = self.signatures.iter().position(|known| *known == signature);
        known.unwrap_or_else(|| {
            self.signatures.push(signature);
            self.signatures.len() - 1
        }) as u32
    }

    fn import(&mut self, module: &str, name: &str, parameters: Vec<ValType>, result: Option<ValType>) -> u32 {
        let signature = self.signature(parameters, result);
        self.imports.import(module, name, EntityType::Function(signature));
        self.count += 1;
        self.count - 1
    }

    fn define(&mut self, name: &str, words: usize, result: Option<ValType>) -> u32 {
        let signature = self.signature(vec![ValType::I32; words], result);
        self.functions.function(signature);
        self.names.append(self.count, name);
        self.count += 1;
        self.count - 1
    }
}

fn declare(qvm: &Qvm, program: &Program, names: &Names) -> (Declarations, Linkage) {
    let mut traps = BTreeMap::new();
    let mut maths = BTreeSet::new();
    let mut routines = BTreeSet::new();
    let mut bot_traps = BTreeSet::new();
    let error = Op::Syscall(program.side.syscall(ERROR_TRAP));
    for op in program.functions.iter().flat_map(|function| function.ops()).chain([error]) {
        match op {
            Op::Syscall(Syscall::Host(trap)) => _ = traps.insert(trap.number, trap),
            Op::Syscall(Syscall::Math(function)) => _ = maths.insert(function),
            Op::Syscall(Syscall::Routine(routine)) => _ = routines.insert(routine),
            Op::Syscall(Syscall::BotLibrary(trap)) => _ = bot_traps.insert(trap),
            _ => {}
        }
    }
    if routines.contains(&Routine::AngleVectors) {
        maths.extend([Math::Sin, Math::Cos]);
    }

    let mut all = Declarations::default();
    let word = Some(ValType::I32);
    let abi = program.side.import_module();
    all.signature(vec![ValType::I32], word);
    let traps = traps.into_iter().map(|(number, trap)| {
        let lower = |&(_, kind): &(_, Kind)| if kind == Kind::Float { ValType::F32 } else { ValType::I32 };
        let result = if trap.returns { word } else { None };
        (number, all.import(abi, trap.name, trap.params.iter().map(lower).collect(), result))
    });
    let mut traps: BTreeMap<_, _> = traps.collect();
    for trap in bot_traps {
        // Floats go to and fro as their bits.
        traps.insert(trap as u32, all.import(abi, trap.name(), vec![ValType::I32; trap.parameters().len()], word));
    }
    let maths = maths
        .into_iter()
        .map(|it| (it, all.import(MATH_MODULE, it.import_name(), vec![ValType::F32; it.arity()], Some(ValType::F32))));
    let maths = maths.collect();

    let name = |number: usize| match (names.get(&number), qvm.entries.get(number)) {
        (Some(name), _) => Cow::Borrowed(*name),
        (None, Some(0)) => "vmMain".into(),
        (None, Some(entry)) => format!("the function at instruction {entry}").into(),
        (None, None) => "a call of a trap through a pointer".into(),
    };
    let first_function = all.count;
    for number in 0..program.functions.len() {
        _ = all.define(&name(number), 1, word);
    }
    let dispatched = (0..program.functions.len()).filter(|&number| !program.functions[number].dispatched.is_empty());
    let dispatched = dispatched.map(|number| (number, all.define(&name(number), 2, word))).collect();
    let routines = routines.into_iter().map(|it| (it, all.define(&format!("{it:?}"), it.arity(), None))).collect();
    all.define("the host's call", CallWords::default().len(), word);

    let mask = qvm.mask();
    let constants_start = qvm.memory_bytes + 2 * REACH as u32;
    let constants = vec![1];
    let complaints = HashMap::new();
    (all, Linkage { mask, traps, maths, routines, first_function, dispatched, constants_start, constants, complaints })
}

/// The export: it passes its arguments in a frame, below that of any trap in progress.
fn vm_main(linkage: &Linkage) -> Function {
    let words = CallWords::default().len() as u32;
    let outer = words;
    let own = words + 1;
    let mut function = Function::new([(2, ValType::I32)]);
    let mut sink = function.instructions();
    // An active segment up there would make the compiled module hold all the zeros below it.
    sink.i32_const(0).i32_load8_u(at(linkage.constants_start)).i32_eqz().if_(BlockType::Empty);
    sink.i32_const(linkage.constants_start as i32).i32_const(0).i32_const(linkage.constants.len() as i32);
    sink.memory_init(0, CONSTANTS).end();
    sink.global_get(FRAME_POINTER).local_tee(outer).i32_const(FIRST_ARGUMENT + 4 * words as i32).i32_sub();
    sink.local_set(own);
    for word in 0..words {
        sink.local_get(own).local_get(word).i32_store(at(FIRST_ARGUMENT as u32 + 4 * word));
    }
    sink.local_get(own).call(linkage.function(0)).local_get(outer).global_set(FRAME_POINTER).end();
    function
}

fn code(program: &Program, linkage: &mut Linkage) -> CodeSection {
    let functions = &program.functions;
    let calls = Calls::of(program);
    let plans: Vec<_> = functions.iter().map(|function| Slots::of(function, &calls)).collect();
    let mut code = CodeSection::new();
    for number in 0..functions.len() {
        code.function(&Body::entry(linkage, functions, &plans, number));
    }
    for number in linkage.dispatched.keys().copied().collect::<Vec<_>>() {
        code.function(&Body::dispatched(linkage, functions, number));
    }
    for &routine in linkage.routines.keys() {
        code.function(&routines::write(routine, linkage));
    }
    code.function(&vm_main(linkage));
    code
}

pub(crate) fn encode(qvm: &Qvm, program: &Program, names: &Names) -> Vec<u8> {
    let (declared, mut linkage) = declare(qvm, program, names);
    let code = code(program, &mut linkage);
    let mut module = Module::new();

    let mut types = TypeSection::new();
    for (parameters, result) in declared.signatures {
        types.ty().function(parameters, result);
    }
    module.section(&types).section(&declared.imports).section(&declared.functions);

    // A function pointer is the number of an instruction, so the table has room for all of them.
    let pointed_to = if program.functions.len() > qvm.entries.len() { &qvm.entries[..] } else { &[] };
    let size = pointed_to.last().map_or(0, |last| *last as u64 + 1);
    let minimum = size;
    let maximum = Some(size);
    let table = TableType { element_type: RefType::FUNCREF, table64: false, minimum, maximum, shared: false };
    module.section(TableSection::new().table(table));

    let pages = (u64::from(linkage.constants_start) + linkage.constants.len() as u64).div_ceil(PAGE);
    let minimum = pages;
    let maximum = Some(pages);
    let memory = MemoryType { minimum, maximum, memory64: false, shared: false, page_size_log2: None };
    module.section(MemorySection::new().memory(memory));

    let word = GlobalType { val_type: ValType::I32, mutable: true, shared: false };
    module.section(GlobalSection::new().global(word, &ConstExpr::i32_const(qvm.memory_bytes as i32)));
    let mut exports = ExportSection::new();
    module.section(exports.export("memory", ExportKind::Memory, 0).export(
        "vmMain",
        ExportKind::Func,
        declared.count - 1,
    ));

    let mut elements = ElementSection::new();
    for (number, &entry) in pointed_to.iter().enumerate() {
        let function = Elements::Functions(vec![linkage.function(number)].into());
        elements.active(None, &ConstExpr::i32_const(entry as i32), function);
    }
    module.section(&elements).section(&DataCountSection { count: 2 }).section(&code);

    let mut data = DataSection::new();
    module.section(data.active(0, &ConstExpr::i32_const(0), qvm.image.iter().copied()).passive(linkage.constants));

    let mut name_section = NameSection::new();
    name_section.functions(&declared.names);
    module.section(&name_section).section(&CustomSection { name: MARK_SECTION.into(), data: Cow::Borrowed(&[]) });
    module.finish()
}
