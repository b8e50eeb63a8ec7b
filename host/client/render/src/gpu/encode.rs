//! Turns a draw list into commands.

use bytemuck::cast_slice;
use wgpu::{Buffer, BufferUsages, CommandEncoder, Device, RenderPass, TextureView};

use super::Gpu;
use crate::content::ImageId;
use crate::draw_list::{Draw, DrawList, Target, Uniforms};
use crate::pipeline::Pipelines;

/// The buffers that are filled anew for each frame.
pub struct Streams {
    vertices: Buffer,
    indices: Buffer,
    instances: Buffer,
    uniforms: Buffer,
    /// Of `uniforms`, while that keeps its size.
    group: Option<wgpu::BindGroup>,
}

pub fn buffer(device: &Device, size: usize, usage: BufferUsages) -> Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size: size as u64, usage, mapped_at_creation: false })
}

impl Streams {
    pub fn new(device: &Device) -> Self {
        let [vertices, indices, instances, uniforms] =
            [BufferUsages::VERTEX, BufferUsages::INDEX, BufferUsages::VERTEX, BufferUsages::UNIFORM]
                .map(|usage| buffer(device, 1 << 18, usage));
        Self { vertices, indices, instances, uniforms, group: None }
    }

    fn fill(&mut self, device: &Device, queue: &wgpu::Queue, list: &DrawList) {
        for (stream, bytes) in [
            (&mut self.vertices, cast_slice::<_, u8>(&list.vertices)),
            (&mut self.indices, cast_slice(&list.indices)),
            (&mut self.instances, cast_slice(&list.instances)),
            (&mut self.uniforms, cast_slice(&list.uniforms)),
        ] {
            if stream.size() < bytes.len() as u64 {
                *stream = buffer(device, bytes.len().next_power_of_two(), stream.usage());
                self.group = None;
            }
            queue.write_buffer(stream, 0, bytes);
        }
    }

    fn uniform_group(&mut self, device: &Device, layout: &wgpu::BindGroupLayout) -> &wgpu::BindGroup {
        self.group.get_or_insert_with(|| {
            let size = wgpu::BufferSize::new(size_of::<Uniforms>() as u64);
            let resource =
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.uniforms, offset: 0, size });
            let entries = &[wgpu::BindGroupEntry { binding: 0, resource }];
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
        })
    }
}

impl Gpu {
    pub(super) fn encode(&mut self, list: &DrawList, pipelines: &Pipelines, screen: &TextureView) -> CommandEncoder {
        self.streams.fill(&self.device, &self.queue, list);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let uses = |target| list.draws.iter().any(|draw| draw.target == target);
        for target in [Target::Aside, Target::Screen, Target::Ramped] {
            let picture = match target {
                Target::Screen if uses(Target::Ramped) => self.textures.view(ImageId::UNRAMPED),
                Target::Screen => screen,
                _ if !uses(target) => continue,
                Target::Aside => self.textures.view(ImageId::ASIDE),
                Target::Ramped => screen,
            };
            let mut pass = begin_pass(&mut encoder, picture, &self.depth);
            pass.set_index_buffer(self.streams.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.set_vertex_buffer(1, self.streams.instances.slice(..));
            let mut last = None;
            for (number, draw) in list.draws.iter().enumerate().filter(|(_, draw)| draw.target == target) {
                self.change_state(&mut pass, pipelines, draw, last.replace(draw));
                let uniforms = self.streams.uniform_group(&self.device, &self.programs.uniform_layout);
                pass.set_bind_group(0, uniforms, &[(number * size_of::<Uniforms>()) as u32]);
                pass.draw_indexed(draw.mesh.indices.clone(), 0, draw.mesh.instances.clone());
            }
        }
        encoder
    }

    fn change_state(&mut self, pass: &mut RenderPass, pipelines: &Pipelines, draw: &Draw, last: Option<&Draw>) {
        if last.is_none_or(|last| last.pipeline != draw.pipeline) {
            pass.set_pipeline(self.programs.get(&self.device, pipelines, draw.pipeline));
        }
        if last.is_none_or(|last| last.textures != draw.textures) {
            pass.set_bind_group(
                1,
                self.textures.group(&self.device, &self.programs.texture_layouts, draw.textures),
                &[],
            );
        }
        if last.is_none_or(|last| last.mesh.is_resident != draw.mesh.is_resident) {
            let resident = if draw.mesh.is_resident { self.resident.as_ref() } else { None };
            pass.set_vertex_buffer(0, resident.unwrap_or(&self.streams.vertices).slice(..));
        }
        if last.is_none_or(|last| last.mesh.scissor != draw.mesh.scissor) {
            let (low, high) = (draw.mesh.scissor.low.as_uvec2(), draw.mesh.scissor.high.as_uvec2());
            pass.set_scissor_rect(low.x, low.y, high.x - low.x, high.y - low.y);
        }
    }
}

fn begin_pass<'a>(encoder: &'a mut CommandEncoder, picture: &TextureView, depth: &TextureView) -> RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: picture,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
