//! A mod's bytecode, and the scripts that it has the host read.

use fragbox_qvm::{Opcode, Qvm, Side};
use fragbox_script::Script;

/// A loop that calls a function, a trap and a pointer, and leaves by a jump table.
pub fn qvm_seeds() -> Vec<Vec<u8>> {
    use Opcode::*;
    let bare = |opcodes: &[Opcode]| opcodes.iter().map(|&opcode| (opcode, 0)).collect::<Vec<_>>();
    let code = [
        vec![(Enter, 24), (Local, 16), (Const, 0), (Store4, 0)],
        vec![(Local, 16), (Load4, 0), (Arg, 8), (Const, 35), (Call, 0), (Arg, 8), (Const, -107)],
        bare(&[Call, FloatToInt, Call, Pop]),
        vec![(Local, 16), (Local, 16), (Load4, 0), (Const, 1), (Add, 0), (Store4, 0)],
        vec![(Local, 16), (Load4, 0), (Const, 3), (LtI, 4)],
        vec![(Local, 32), (Load4, 0), (Const, 2), (Lsh, 0), (Const, 4), (Add, 0), (Load4, 0), (Jump, 0)],
        vec![(Push, 0), (Leave, 24)],
        vec![(Enter, 8), (Local, 16), (Load4, 0), (IntToFloat, 0), (Const, 0), (MulF, 0), (Leave, 8)],
    ]
    .concat();
    let encode = |&(opcode, operand): &(Opcode, i32)| {
        [opcode as u8].into_iter().chain(operand.to_le_bytes().into_iter().take(opcode.operand_bytes()))
    };
    let bytes: Vec<_> = code.iter().flat_map(encode).collect();
    let (count, length) = (code.len() as u32, bytes.len() as u32);
    let (header, data) = ([0x1272_1444, count, 32, length, 32 + length, 12, 0, 1 << 16], [0_u32, 33, 4]);
    vec![[bytemuck::cast_slice(&header), &bytes[..], bytemuck::cast_slice(&data)].concat()]
}

/// Whatever is translated must be valid wasm.
pub fn qvm(input: &[u8]) -> bool {
    let Ok(qvm) = Qvm::parse(input) else { return false };
    let wasm = qvm.translate(qvm.side().unwrap_or(Side::Game), input);
    wasm.map(|wasm| wasmparser::validate(&wasm).map(drop).expect("the translation is valid")).is_ok()
}

pub fn script_seeds() -> Vec<Vec<u8>> {
    let scripts = [
        "#include \"names.h\"\nmenuDef { name \"a\\n\" \"b\" rect 0 -1.5 WIDTH 0x1F 'c' } // note\n/* more */",
        "#define ITEM(a, b) item##a #b \\\n b\nITEM(1, (x, y)) $evalint(2 * (3 + WIDTH)) $evalfloat(1 / 3)",
        "#if defined(A) || !1 ? 1 << 2 : 0\na\n#elif 5 % 2\nb\n#else\nc\n#endif\n#ifndef B\n#undef A\n#endif\n#eval -1",
    ];
    scripts.map(Into::into).into()
}

pub fn script(input: &[u8]) -> bool {
    let mut read = |path: &[u8]| Some(if path == b"names.h" { b"#define WIDTH 640".as_slice() } else { input }.into());
    Script::load(b"main", &[], &mut read).is_some_and(|(_, complaint)| complaint.is_none())
}
