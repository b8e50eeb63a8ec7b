//! The syscalls that are too long to write out at each call. Their pointers come masked.

use wasm_encoder::{BlockType, Function, InstructionSink, ValType};

use crate::body::at;
use crate::module::Linkage;
use crate::syscalls::{Math, Routine};

pub(crate) fn write(routine: Routine, linkage: &Linkage) -> Function {
    let mut function = match routine {
        Routine::Strncpy => Function::new([(1, ValType::I32)]),
        _ => Function::new([(6, ValType::F32)]),
    };
    let sink = &mut function.instructions();
    match routine {
        Routine::Strncpy => strncpy(sink),
        Routine::MatrixMultiply => matrix_multiply(sink),
        Routine::AngleVectors => angle_vectors(sink, [Math::Sin, Math::Cos].map(|function| linkage.math(function))),
        Routine::PerpendicularVector => perpendicular_vector(sink),
    }
    sink.end();
    function
}

/// It measures, moves and then pads, since mods shift a string within its own buffer.
fn strncpy(sink: &mut InstructionSink) {
    let [to, from, count, length] = [0, 1, 2, 3];
    sink.block(BlockType::Empty).loop_(BlockType::Empty);
    sink.local_get(length).local_get(count).i32_eq().br_if(1);
    sink.local_get(from).local_get(length).i32_add().i32_load8_u(at(0)).i32_eqz().br_if(1);
    sink.local_get(length).i32_const(1).i32_add().local_set(length).br(0).end().end();
    sink.local_get(to).local_get(from).local_get(length).memory_copy(0, 0);
    sink.local_get(to).local_get(length).i32_add().i32_const(0);
    sink.local_get(count).local_get(length).i32_sub().memory_fill(0);
}

fn matrix_multiply(sink: &mut InstructionSink) {
    let [a, b, out] = [0, 1, 2];
    let cell = |row: u32, column: u32| at(4 * (3 * row + column));
    for (row, column) in (0..9).map(|index| (index / 3, index % 3)) {
        sink.local_get(out);
        for k in 0..3 {
            sink.local_get(a).f32_load(cell(row, k)).local_get(b).f32_load(cell(k, column)).f32_mul();
            if k > 0 {
                sink.f32_add();
            }
        }
        sink.f32_store(cell(row, column));
    }
}

fn angle_vectors(sink: &mut InstructionSink, sine_and_cosine: [u32; 2]) {
    // The sine and cosine of pitch, yaw and roll.
    let [sp, cp, sy, cy, sr, cr] = [4, 5, 6, 7, 8, 9];
    for index in 0..6 {
        sink.local_get(0).f32_load(at(index / 2 * 4)).f64_promote_f32();
        sink.f64_const((std::f64::consts::TAU / 360.0).into()).f64_mul().f32_demote_f64();
        sink.call(sine_and_cosine[index as usize % 2]).local_set(sp + index);
    }
    // Each component is a sum of signed products.
    let forward: [&[(f32, &[u32])]; 3] = [&[(1.0, &[cp, cy])], &[(1.0, &[cp, sy])], &[(-1.0, &[sp])]];
    let right: [&[(f32, &[u32])]; 3] =
        [&[(-1.0, &[sr, sp, cy]), (1.0, &[cr, sy])], &[(-1.0, &[sr, sp, sy]), (-1.0, &[cr, cy])], &[(-1.0, &[sr, cp])]];
    let up: [&[(f32, &[u32])]; 3] =
        [&[(1.0, &[cr, sp, cy]), (1.0, &[sr, sy])], &[(1.0, &[cr, sp, sy]), (-1.0, &[sr, cy])], &[(1.0, &[cr, cp])]];
    for (out, vector) in (1..).zip([forward, right, up]) {
        sink.local_get(out).if_(BlockType::Empty);
        for (axis, terms) in (0..).zip(vector) {
            sink.local_get(out);
            for (index, &(sign, factors)) in terms.iter().enumerate() {
                sink.f32_const(sign.into());
                for &factor in factors.iter() {
                    _ = sink.local_get(factor).f32_mul();
                }
                if index > 0 {
                    sink.f32_add();
                }
            }
            sink.f32_store(at(4 * axis));
        }
        sink.end();
    }
}

/// The axis along which a unit vector is shortest, less its part along that vector, and normalised.
fn perpendicular_vector(sink: &mut InstructionSink) {
    let [out, given] = [0, 1];
    let axis = [2, 3, 4];
    let [shortest, scale] = [5, 6];
    let component = |sink: &mut InstructionSink, index: usize| _ = sink.local_get(given).f32_load(at(4 * index as u32));
    sink.f32_const(1.0.into()).local_tee(shortest).local_set(axis[0]);
    for index in 0..3 {
        component(sink, index);
        sink.f32_abs().local_tee(scale).local_get(shortest).f32_lt().if_(BlockType::Empty);
        sink.local_get(scale).local_set(shortest);
        for (other, local) in axis.into_iter().enumerate() {
            sink.f32_const(f32::from(other == index).into()).local_set(local);
        }
        sink.end();
    }
    let sum = |sink: &mut InstructionSink, term: &dyn Fn(&mut InstructionSink, usize)| {
        for index in 0..3 {
            term(sink, index);
        }
        sink.f32_add().f32_add();
    };
    sum(sink, &|sink, index| {
        component(sink, index);
        sink.local_get(axis[index]).f32_mul();
    });
    sink.local_set(scale);
    for (index, local) in axis.into_iter().enumerate() {
        sink.local_get(local).local_get(scale);
        component(sink, index);
        sink.f32_mul().f32_sub().local_set(local);
    }
    sum(sink, &|sink, index| _ = sink.local_get(axis[index]).local_get(axis[index]).f32_mul());
    sink.f32_sqrt().local_set(scale);
    for (offset, local) in (0..).step_by(4).zip(axis) {
        sink.local_get(out).local_get(local).local_get(scale).f32_div().f32_store(at(offset));
    }
}
