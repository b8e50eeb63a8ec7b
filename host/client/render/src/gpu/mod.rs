//! All that touches wgpu: the device, the window's surface, and getting a frame onto it.

mod encode;
mod programs;
mod textures;
mod wgsl;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use encode::Streams;
use fragbox_assets::bsp::Vertex;
use pollster::block_on;
use programs::Programs;
use textures::Textures;
use wgpu::{BufferUsages, CurrentSurfaceTexture, SubmissionIndex, TextureFormat, TextureUsages, TextureView};

use crate::content::{ImageId, Upload};
use crate::draw_list::DrawList;
use crate::pipeline::Pipelines;
use crate::{Picture, RenderError};

const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// Neither is sRGB: Quake III blends colours as they are stored.
const COLOUR_FORMATS: [TextureFormat; 2] = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
const MAX_SIDE: u32 = 8192;
/// How long one frame may take, the driver's compiling included.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    window: Option<(wgpu::Surface<'static>, wgpu::SurfaceConfiguration)>,
    pub name: String,
    pub size: [u32; 2],
    format: TextureFormat,
    /// Stands in for the window.
    offscreen: TextureView,
    depth: TextureView,
    programs: Programs,
    textures: Textures,
    streams: Streams,
    /// The map's vertices.
    resident: Option<wgpu::Buffer>,
    in_flight: Option<SubmissionIndex>,
    /// The first error that wgpu reported, which it would otherwise panic with.
    failure: Arc<Mutex<Option<String>>>,
}

fn device_error(cause: impl ToString) -> RenderError {
    RenderError::Device(cause.to_string())
}

impl Gpu {
    pub fn new(window: Option<wgpu::SurfaceTarget<'static>>, size: [u32; 2], vsync: bool) -> Result<Self, RenderError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = window.map(|window| instance.create_surface(window)).transpose().map_err(device_error)?;
        let adapter = block_on(instance.request_adapter(&wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface.as_ref(),
            ..Default::default()
        }))
        .map_err(|cause| RenderError::NoAdapter(cause.to_string()))?;
        let (device, queue) = block_on(adapter.request_device(&Default::default())).map_err(device_error)?;
        let failure = Arc::<Mutex<Option<String>>>::default();
        let reported = Arc::clone(&failure);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            if let Ok(mut first) = reported.lock() {
                first.get_or_insert_with(|| error.to_string());
            }
        }));
        let window =
            surface.map(|surface| configuration(&surface, &adapter, vsync).map(|how| (surface, how))).transpose()?;
        let format = window.as_ref().map_or(COLOUR_FORMATS[0], |(_, configuration)| configuration.format);
        let info = adapter.get_info();
        let unsized_yet = textures::create(&device, [1, 1], 1, format, TextureUsages::RENDER_ATTACHMENT);
        let mut gpu = Self {
            programs: Programs::new(&device, format),
            textures: Textures::new(&device, info.device_type == wgpu::DeviceType::Cpu),
            streams: Streams::new(&device),
            offscreen: unsized_yet.clone(),
            depth: unsized_yet,
            name: info.name,
            resident: None,
            in_flight: None,
            device,
            queue,
            window,
            size,
            format,
            failure,
        };
        gpu.resize(size);
        Ok(gpu)
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        self.size = size.map(|side| side.clamp(1, MAX_SIDE));
        let target = |format, usage| {
            textures::create(&self.device, self.size, 1, format, usage | TextureUsages::RENDER_ATTACHMENT)
        };
        self.depth = target(DEPTH_FORMAT, TextureUsages::empty());
        self.offscreen = target(self.format, TextureUsages::COPY_SRC);
        for image in [ImageId::ASIDE, ImageId::UNRAMPED] {
            self.textures.set(image, target(self.format, TextureUsages::TEXTURE_BINDING));
        }
        if let Some((surface, configuration)) = &mut self.window {
            [configuration.width, configuration.height] = self.size;
            surface.configure(&self.device, configuration);
        }
    }

    /// Forgets all content.
    pub fn clear(&mut self) {
        self.programs.clear();
        self.textures.clear();
        self.resident = None;
    }

    pub fn upload(&mut self, uploads: &mut Vec<Upload>) {
        if !uploads.is_empty() {
            for upload in uploads.drain(..) {
                self.textures.upload(&self.device, &self.queue, upload);
            }
            // Frees the copies that wait to be sent.
            self.queue.submit([]);
        }
    }

    pub fn set_resident(&mut self, vertices: &[Vertex]) {
        let buffer = encode::buffer(&self.device, size_of_val(vertices), BufferUsages::VERTEX);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(vertices));
        self.resident = Some(buffer);
    }

    /// Starts drawing a frame, and waits for the one before. A window that cannot be drawn to misses the frame.
    pub fn present(&mut self, list: &DrawList, pipelines: &Pipelines) -> Result<(), RenderError> {
        let frame = match self.window.as_ref().map(|(surface, _)| surface.get_current_texture()) {
            None => None,
            Some(CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame)) => Some(frame),
            Some(CurrentSurfaceTexture::Lost) => return Err(device_error("the window's surface is lost")),
            Some(CurrentSurfaceTexture::Outdated) => {
                self.resize(self.size);
                return self.wait(None);
            }
            Some(_) => return self.wait(None),
        };
        let screen = frame
            .as_ref()
            .map_or_else(|| self.offscreen.clone(), |frame| frame.texture.create_view(&Default::default()));
        let commands = self.encode(list, pipelines, &screen).finish();
        let submission = self.queue.submit([commands]);
        if let Some(frame) = frame {
            self.queue.present(frame);
        }
        let before = std::mem::replace(&mut self.in_flight, submission);
        self.wait(before)
    }

    /// Draws a frame, and reads it back.
    pub fn capture(&mut self, list: &DrawList, pipelines: &Pipelines) -> Result<Picture, RenderError> {
        let screen = self.offscreen.clone();
        let [width, height] = self.size;
        let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = encode::buffer(&self.device, (row * height) as usize, BufferUsages::MAP_READ);
        let mut encoder = self.encode(list, pipelines, &screen);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(screen.texture().as_image_copy(), destination, screen.texture().size());
        let submission = self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| ());
        self.wait(submission)?;
        let bytes = buffer.get_mapped_range(..).map_err(device_error)?;
        let channels = if self.format == TextureFormat::Bgra8Unorm { [2, 1, 0] } else { [0, 1, 2] };
        Ok(Picture::from_fn(width, height, |x, y| {
            channels.map(|channel| bytes[(y * row + 4 * x + channel) as usize]).into()
        }))
    }

    fn wait(&self, submission_index: Option<SubmissionIndex>) -> Result<(), RenderError> {
        if submission_index.is_some() {
            self.device
                .poll(wgpu::PollType::Wait { submission_index, timeout: Some(PATIENCE) })
                .map_err(device_error)?;
        }
        self.failure.lock().map_err(device_error)?.take().map_or(Ok(()), |cause| Err(RenderError::Device(cause)))
    }
}

fn configuration(
    surface: &wgpu::Surface,
    adapter: &wgpu::Adapter,
    vsync: bool,
) -> Result<wgpu::SurfaceConfiguration, RenderError> {
    let offered = surface.get_capabilities(adapter).formats;
    let format = COLOUR_FORMATS.into_iter().find(|format| offered.contains(format));
    let (format, default) = format
        .zip(surface.get_default_config(adapter, 1, 1))
        .ok_or_else(|| device_error("the window takes no 8-bit colour"))?;
    let present_mode = if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
    Ok(wgpu::SurfaceConfiguration { format, present_mode, desired_maximum_frame_latency: 1, ..default })
}
