//! Compiles pipelines.

use fragbox_assets::bsp::Vertex;
use fragbox_assets::script::{Blend, Factor};
use wgpu::{BindGroupLayout, BindGroupLayoutEntry, BindingType, BlendFactor, Device, RenderPipeline, ShaderStages};

use super::{DEPTH_FORMAT, wgsl};
use crate::draw_list::{Instance, Uniforms};
use crate::pipeline::{DepthTest, MAX_LAYERS, MAX_PIPELINES, Paint, PipelineId, PipelineKey, Pipelines};

const VERTEX: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Float32x2, 3 => Float32x3, 4 => Unorm8x4],
};

const INSTANCE: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Instance>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![
        5 => Float32x3, 6 => Float32x3, 7 => Float32x3, 8 => Float32x3, 9 => Float32x3, 10 => Float32x3, 11 => Float32x3
    ],
};

pub struct Programs {
    pub uniform_layout: BindGroupLayout,
    /// By the number of textures.
    pub texture_layouts: [BindGroupLayout; MAX_LAYERS + 1],
    format: wgpu::TextureFormat,
    compiled: Vec<Option<RenderPipeline>>,
}

impl Programs {
    pub fn new(device: &Device, format: wgpu::TextureFormat) -> Self {
        let layout = |visibility, types: &[BindingType]| {
            let entries =
                (0..).zip(types).map(|(binding, &ty)| BindGroupLayoutEntry { binding, visibility, ty, count: None });
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries.collect::<Vec<_>>(),
            })
        };
        let uniforms = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(size_of::<Uniforms>() as u64),
        };
        let texture = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let pair = [texture, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)];
        Self {
            uniform_layout: layout(ShaderStages::VERTEX_FRAGMENT, &[uniforms]),
            texture_layouts: std::array::from_fn(|count| layout(ShaderStages::FRAGMENT, &pair.repeat(count))),
            format,
            compiled: vec![None; MAX_PIPELINES],
        }
    }

    pub fn clear(&mut self) {
        self.compiled.fill(None);
    }

    pub fn get(&mut self, device: &Device, pipelines: &Pipelines, id: PipelineId) -> &RenderPipeline {
        let Self { uniform_layout, texture_layouts, format, compiled } = self;
        compiled[usize::from(id.0)].get_or_insert_with(|| {
            let key = pipelines.key(id);
            compile(device, key, [uniform_layout, &texture_layouts[key.paint.texture_count()]], *format)
        })
    }
}

fn compile(
    device: &Device,
    key: &PipelineKey,
    layouts: [&BindGroupLayout; 2],
    format: wgpu::TextureFormat,
) -> RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(wgsl::source(key).into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let layout =
        wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &layouts.map(Some), immediate_size: 0 };
    let write_mask = if key.paint == Paint::ClearDepth { wgpu::ColorWrites::empty() } else { wgpu::ColorWrites::ALL };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(VERTEX), Some(INSTANCE)],
        },
        primitive: wgpu::PrimitiveState {
            front_face: wgpu::FrontFace::Cw,
            cull_mode: (!key.two_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(depth_state(key)),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { format, blend: blend_state(key.blend), write_mask })],
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn depth_state(key: &PipelineKey) -> wgpu::DepthStencilState {
    let nearer = wgpu::DepthBiasState { constant: -2, slope_scale: -1.0, clamp: 0.0 };
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(key.writes_depth),
        depth_compare: Some(match key.depth_test {
            DepthTest::Always => wgpu::CompareFunction::Always,
            DepthTest::NoFurther => wgpu::CompareFunction::LessEqual,
            DepthTest::Equal => wgpu::CompareFunction::Equal,
        }),
        stencil: Default::default(),
        bias: if key.polygon_offset { nearer } else { Default::default() },
    }
}

fn blend_state(blend: Blend) -> Option<wgpu::BlendState> {
    let [src_factor, dst_factor] = [blend.source, blend.destination].map(|factor| match factor {
        Factor::Zero | Factor::OneMinusDestinationAlpha => BlendFactor::Zero,
        Factor::One | Factor::DestinationAlpha => BlendFactor::One,
        Factor::Source => BlendFactor::Src,
        Factor::OneMinusSource => BlendFactor::OneMinusSrc,
        Factor::SourceAlpha => BlendFactor::SrcAlpha,
        Factor::OneMinusSourceAlpha => BlendFactor::OneMinusSrcAlpha,
        Factor::Destination => BlendFactor::Dst,
        Factor::OneMinusDestination => BlendFactor::OneMinusDst,
    });
    let component = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    (blend != Blend::REPLACE).then_some(wgpu::BlendState { color: component, alpha: component })
}
