//! Images on the GPU, and the groups in which they are bound.

use std::collections::HashMap;

use wgpu::{
    AddressMode, BindGroup, BindGroupLayout, BindingResource, Device, FilterMode, MipmapFilterMode, TextureFormat,
    TextureUsages, TextureView,
};

use crate::content::{ImageId, Texture, Upload};
use crate::pipeline::MAX_LAYERS;

/// Animations that run at different rates can call for many groups.
const MAX_GROUPS: usize = 1 << 14;

pub struct Textures {
    views: HashMap<ImageId, TextureView>,
    /// By whether it is clamped, and whether it has mipmaps.
    samplers: [[wgpu::Sampler; 2]; 2],
    groups: HashMap<[Option<Texture>; MAX_LAYERS], BindGroup>,
}

pub fn create(
    device: &Device,
    [width, height]: [u32; 2],
    levels: u32,
    format: TextureFormat,
    usage: TextureUsages,
) -> TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}

impl Textures {
    /// A software driver filters as the stock client does by default. Anything finer is free on a real GPU.
    pub fn new(device: &Device, is_software: bool) -> Self {
        let sampler = |address_mode, has_mipmaps: bool| {
            let is_fine = has_mipmaps && !is_software;
            device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: address_mode,
                address_mode_v: address_mode,
                mag_filter: FilterMode::Linear,
                min_filter: FilterMode::Linear,
                mipmap_filter: if is_fine { MipmapFilterMode::Linear } else { MipmapFilterMode::Nearest },
                anisotropy_clamp: if is_fine { 8 } else { 1 },
                lod_max_clamp: if has_mipmaps { 32.0 } else { 0.0 },
                ..Default::default()
            })
        };
        let samplers = [AddressMode::Repeat, AddressMode::ClampToEdge]
            .map(|mode| [false, true].map(|mipmaps| sampler(mode, mipmaps)));
        Self { views: HashMap::new(), samplers, groups: HashMap::new() }
    }

    /// Forgets all but the pictures that are drawn to.
    pub fn clear(&mut self) {
        self.views.retain(|image, _| [ImageId::ASIDE, ImageId::UNRAMPED].contains(image));
        self.groups.clear();
    }

    pub fn view(&self, image: ImageId) -> &TextureView {
        self.views.get(&image).unwrap_or_else(|| &self.views[&ImageId::PLACEHOLDER])
    }

    pub fn set(&mut self, image: ImageId, view: TextureView) {
        self.views.insert(image, view);
        self.groups.retain(|textures, _| textures.iter().flatten().all(|texture| texture.image != image));
    }

    pub fn upload(&mut self, device: &Device, queue: &wgpu::Queue, Upload { image, levels }: Upload) {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let view = create(device, levels[0].dimensions().into(), levels.len() as u32, TextureFormat::Rgba8Unorm, usage);
        for (mip_level, level) in (0..).zip(&levels) {
            queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, ..view.texture().as_image_copy() },
                level,
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * level.width()), rows_per_image: None },
                wgpu::Extent3d { width: level.width(), height: level.height(), depth_or_array_layers: 1 },
            );
        }
        self.set(image, view);
    }

    /// `layouts` is indexed by the number of textures.
    pub fn group(
        &mut self,
        device: &Device,
        layouts: &[BindGroupLayout],
        textures: [Option<Texture>; MAX_LAYERS],
    ) -> &BindGroup {
        if !self.groups.contains_key(&textures) {
            let resources = textures.iter().flatten().flat_map(|texture| {
                let sampler = &self.samplers[usize::from(texture.is_clamped)][usize::from(texture.has_mipmaps)];
                [BindingResource::TextureView(self.view(texture.image)), BindingResource::Sampler(sampler)]
            });
            let entries: Vec<_> =
                (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
            let layout = &layouts[entries.len() / 2];
            let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
            if self.groups.len() >= MAX_GROUPS {
                self.groups.clear();
            }
            self.groups.insert(textures, group);
        }
        &self.groups[&textures]
    }
}
