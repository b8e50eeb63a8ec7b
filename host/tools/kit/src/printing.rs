//! Making `println!`, `eprintln!` and `dbg!` reach the console.
//!
//! On wasm32-unknown-unknown the standard library throws their text away, and stable Rust has no hook for it. But all
//! of them end in one of two functions, and the SDK exports one of the same type. So once a module is linked, the
//! bodies of those two are overwritten with a call of the SDK's. Nothing moves, so the line tables stay true.

use wasm_encoder::InstructionSink;
use wasmparser::{ExternalKind, KnownCustom, Name, Parser, Payload, TypeRef};

/// What the SDK exports, in `sdk/guest/src/sys/wasm.rs`.
const RECEIVER: &str = "fragbox_print";
const PRINTERS: [&str; 2] = ["std::io::stdio::_print", "std::io::stdio::_eprint"];

/// What [`connect_printing`] has found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Printing {
    /// The module does not print so, or has no names by which to tell.
    Unused,
    /// It does, and has been changed.
    Connected,
    /// It does, but its SDK has nothing to take the text.
    Lost,
}

/// What is needed of a module's functions. Each list has the imported ones first.
#[derive(Default)]
struct Functions {
    /// Each type's number of parameters.
    arities: Vec<usize>,
    types: Vec<u32>,
    bodies: Vec<std::ops::Range<usize>>,
    receiver: Option<u32>,
    printers: Vec<u32>,
}

impl Functions {
    fn read(wasm: &[u8]) -> wasmparser::Result<Self> {
        let mut found = Self::default();
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::TypeSection(types) => {
                    for kind in types.into_iter_err_on_gc_types() {
                        found.arities.push(kind?.params().len());
                    }
                }
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        if let TypeRef::Func(kind) = import?.ty {
                            found.types.push(kind);
                            found.bodies.push(0..0);
                        }
                    }
                }
                Payload::FunctionSection(types) => {
                    for kind in types {
                        found.types.push(kind?);
                    }
                }
                Payload::ExportSection(exports) => {
                    let mut functions = exports.into_iter().flatten().filter(|it| it.kind == ExternalKind::Func);
                    found.receiver = functions.find(|export| export.name == RECEIVER).map(|export| export.index);
                }
                Payload::CodeSectionEntry(body) => found.bodies.push(body.range()),
                Payload::CustomSection(section) => found.printers.extend(printers(section.as_known())),
                _ => {}
            }
        }
        Ok(found)
    }

    /// Overwrites a printer's body. `None` if the receiver cannot stand in for it.
    fn redirect(&self, printer: u32, wasm: &mut [u8]) -> Option<()> {
        let receiver = self.receiver?;
        let kind = self.types.get(printer as usize)?;
        if self.types.get(receiver as usize)? != kind {
            return None;
        }
        // A body starts with its count of locals.
        let mut code = vec![0];
        let mut sink = InstructionSink::new(&mut code);
        for parameter in 0..*self.arities.get(*kind as usize)? {
            sink.local_get(parameter as u32);
        }
        sink.call(receiver);

        const NOP: u8 = 0x01;
        let (_end, body) = wasm[self.bodies.get(printer as usize)?.clone()].split_last_mut()?;
        let (start, rest) = body.split_at_mut_checked(code.len())?;
        start.copy_from_slice(&code);
        rest.fill(NOP);
        Some(())
    }
}

fn printers(section: KnownCustom) -> Vec<u32> {
    let KnownCustom::Name(subsections) = section else { return Vec::new() };
    let Some(names) = subsections.map_while(Result::ok).find_map(|subsection| match subsection {
        Name::Function(names) => Some(names),
        _ => None,
    }) else {
        return Vec::new();
    };
    // Demangling all of a game's names would slow every save.
    let is_printer =
        |symbol: &str| symbol.contains("stdio") && PRINTERS.contains(&&*fragbox_debuginfo::demangle(symbol));
    names.into_iter().map_while(Result::ok).filter(|it| is_printer(it.name)).map(|it| it.index).collect()
}

/// Sends what a linked module gives to `println!` and its kin to the console.
pub fn connect_printing(wasm: &mut [u8]) -> wasmparser::Result<Printing> {
    let functions = Functions::read(wasm)?;
    Ok(if functions.printers.is_empty() {
        Printing::Unused
    } else if functions.printers.iter().all(|&printer| functions.redirect(printer, wasm).is_some()) {
        Printing::Connected
    } else {
        Printing::Lost
    })
}
