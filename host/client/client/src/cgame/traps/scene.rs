//! Drawing. The renderer judges handles and numbers; this bounds how much it is given.

use bytemuck::Zeroable;
use fragbox_abi::cgame::types::*;
use fragbox_abi::cgame::{CgameCall, ViewFlags};
use fragbox_console::leading_float;
use fragbox_module::{Fault, FaultKind};
use fragbox_sandbox::Refusal;

use super::{Guest, Host, Trap};
use crate::Light;
use crate::host::KnownSize;

/// What one picture may hold, counting a corner as 1.
const MAX_LOAD: usize = 1 << 18;
const PICTURE_LOAD: usize = 8;
const ENTITY_LOAD: usize = 16;
const SCENE_LOAD: usize = 2048;
const MAX_MARK_CORNERS: i32 = 64;
/// A loading screen is shown no more often, since showing takes longer than most things take to load.
const LOADING_SCREEN_INTERVAL: i32 = 250;

macro_rules! registrations {
    ($($name:ident)*) => {$(
        pub(super) fn $name(&mut self, guest: Guest, name: Text) -> Trap<i32> {
            Ok(self.screen.$name(guest.memory().text(name)?))
        }
    )*};
}

impl Host {
    fn has_room(&mut self, load: usize) -> bool {
        self.call.load = self.call.load.saturating_add(load);
        if self.call.load > MAX_LOAD {
            self.context().refuse(&Refusal("draw so much in one picture, which is fixed".to_owned()));
            return false;
        }
        true
    }

    registrations!(register_model register_skin register_shader register_picture);

    pub(super) fn load_world_map(&mut self, guest: Guest, path: Text) -> Trap {
        self.screen.load_world(guest.memory().text(path)?).map_err(|why| Fault::new(FaultKind::Error, why.to_string()))
    }

    pub(super) fn register_font(&mut self, guest: Guest, _name: Text, size: i32, out: Out<FontInfo>) -> Trap {
        self.screen.register_font(size).map_or(Ok(()), |font| guest.memory().write(out, &font))
    }

    pub(super) fn remap_shader(&mut self, guest: Guest, old: Text, new: Text, offset: Text) -> Trap {
        let memory = guest.memory();
        self.screen.remap_shader(memory.text(old)?, memory.text(new)?, leading_float(memory.text_or_empty(offset)?));
        Ok(())
    }

    pub(super) fn get_display(&mut self, guest: Guest, out: Out<GlConfig>) -> Trap {
        if self.resources.known_size != KnownSize::Always {
            self.resources.known_size = KnownSize::Once(self.screen.size());
        }
        let [width, height] = self.screen.size().map(|pixels| pixels as i32);
        let mut display = GlConfig {
            max_texture_size: 2048,
            texture_units: 2,
            colour_bits: 32,
            depth_bits: 24,
            width,
            height,
            aspect: width as f32 / height.max(1) as f32,
            ..GlConfig::zeroed()
        };
        for (to, from) in display.renderer[..1023].iter_mut().zip(self.screen.name().bytes()) {
            *to = from;
        }
        guest.memory().write(out, &display)
    }

    pub(super) fn screen_size(&mut self, guest: Guest, out: Out<[i32; 2]>) -> Trap {
        self.resources.known_size = KnownSize::Always;
        guest.memory().write(out, &self.screen.size().map(|pixels| pixels as i32))
    }

    pub(super) fn update_screen(&mut self, guest: Guest) -> Trap {
        // Taking it keeps the inner call from coming here again.
        let Some(mut shown) = self.call.loading_screen.take() else { return Ok(()) };
        if self.clock.milliseconds().saturating_sub(shown) >= LOADING_SCREEN_INTERVAL {
            guest.reenter(self, &CgameCall::DrawFrame { time: 0, demo: false }.to_words())?;
            // A screen that fails says so at the first real picture.
            _ = self.screen.present();
            shown = self.clock.milliseconds();
        }
        self.call.loading_screen = Some(shown);
        self.begin_picture();
        Ok(())
    }

    pub(super) fn model_bounds(&mut self, guest: Guest, model: i32, mins: Out<Vec3>, maxs: Out<Vec3>) -> Trap {
        let mut memory = guest.memory();
        let [low, high] = self.screen.model_bounds(model);
        memory.write(mins, &low)?;
        memory.write(maxs, &high)
    }

    pub(super) fn lerp_tag(
        &mut self,
        guest: Guest,
        out: Out<Orientation>,
        model: i32,
        from: i32,
        to: i32,
        fraction: f32,
        name: Text,
    ) -> Trap<i32> {
        let mut memory = guest.memory();
        let tag = self.screen.lerp_tag(model, [from, to], fraction, memory.text(name)?);
        memory.write(out, &tag.unwrap_or(Orientation { origin: Vec3::ZERO, axis: Vec3::AXES }))?;
        Ok(tag.is_some().into())
    }

    pub(super) fn light_for_point(
        &mut self,
        guest: Guest,
        point: In<Vec3>,
        ambient: Out<Vec3>,
        directed: Out<Vec3>,
        direction: Out<Vec3>,
    ) -> Trap<i32> {
        let mut memory = guest.memory();
        let Some(light) = self.screen.light_for_point(memory.vector(point)?) else { return Ok(0) };
        for (out, value) in [ambient, directed, direction].into_iter().zip(light) {
            memory.write(out, &value)?;
        }
        Ok(1)
    }

    pub(super) fn mark_fragments(
        &mut self,
        guest: Guest,
        corner_count: i32,
        corners: InCounted<Vec3>,
        projection: In<Vec3>,
        point_capacity: i32,
        points: OutCounted<Vec3>,
        fragment_capacity: i32,
        fragments: OutCounted<MarkFragment>,
    ) -> Trap<i32> {
        let mut memory = guest.memory();
        let corners: Vec<_> = memory.counted(corners, corner_count.min(MAX_MARK_CORNERS))?.collect();
        let room = [point_capacity, fragment_capacity].map(|capacity| capacity.clamp(0, 1 << 16) as usize);
        let found = self.screen.mark_fragments(&corners, memory.read(projection)?, room);
        for (address, bytes) in
            [(points.0, bytemuck::cast_slice(found.0)), (fragments.0, bytemuck::cast_slice(found.1))]
        {
            memory.bytes_at(address, bytes.len())?.copy_from_slice(bytes);
        }
        Ok(found.1.len() as i32)
    }

    pub(super) fn clear_scene(&mut self, _: Guest) -> Trap {
        self.screen.clear_scene();
        Ok(())
    }

    pub(super) fn add_entity(&mut self, guest: Guest, entity: In<RefEntity>) -> Trap {
        if self.has_room(ENTITY_LOAD) {
            self.screen.add_entity(&guest.memory().read(entity)?);
        }
        Ok(())
    }

    pub(super) fn add_polygon(&mut self, guest: Guest, shader: i32, count: i32, corners: InCounted<PolyVert>) -> Trap {
        self.add_polygons(guest, shader, count, corners, 1)
    }

    pub(super) fn add_polygons(
        &mut self,
        guest: Guest,
        shader: i32,
        count: i32,
        corners: InCounted<PolyVert>,
        polygons: i32,
    ) -> Trap {
        let memory = guest.memory();
        let corners = memory.counted(corners, count.saturating_mul(polygons.max(0)))?;
        if count >= 3 && self.has_room(corners.len()) {
            self.resources.corners.clear();
            self.resources.corners.extend(corners);
            for polygon in self.resources.corners.chunks(count as usize) {
                self.screen.add_polygon(shader, polygon);
            }
        }
        Ok(())
    }

    fn light(&mut self, guest: Guest, origin: In<Vec3>, radius: f32, colour: Vec3, is_additive: bool) -> Trap {
        if self.has_room(ENTITY_LOAD) {
            self.screen.add_light(Light { origin: guest.memory().read(origin)?, radius, colour, is_additive });
        }
        Ok(())
    }

    pub(super) fn add_light(
        &mut self,
        guest: Guest,
        origin: In<Vec3>,
        radius: f32,
        red: f32,
        green: f32,
        blue: f32,
    ) -> Trap {
        self.light(guest, origin, radius, Vec3::new(red, green, blue), false)
    }

    pub(super) fn add_additive_light(
        &mut self,
        guest: Guest,
        origin: In<Vec3>,
        radius: f32,
        red: f32,
        green: f32,
        blue: f32,
    ) -> Trap {
        self.light(guest, origin, radius, Vec3::new(red, green, blue), true)
    }

    /// The renderer holds them, so they count against the module's memory.
    pub(super) fn add_static_entity(&mut self, guest: Guest, entity: In<RefEntity>) -> Trap {
        self.resources.static_entities += 1;
        if self.resources.static_entities > self.account.limits.memory_limit / size_of::<RefEntity>() {
            return Err(Fault::new(FaultKind::OutOfMemory, "its static entities take more than sv_memoryLimit"));
        }
        self.screen.add_static_entity(&guest.memory().read(entity)?);
        Ok(())
    }

    pub(super) fn clear_static_entities(&mut self, _: Guest) -> Trap {
        self.resources.static_entities = 0;
        self.screen.clear_static_entities();
        Ok(())
    }

    pub(super) fn set_post_effects(&mut self, guest: Guest, flash: In<[f32; 4]>, wave: f32) -> Trap {
        self.screen.set_post_effects(guest.memory().read(flash)?, wave);
        Ok(())
    }

    pub(super) fn render_scene(&mut self, guest: Guest, view: In<RefDef>) -> Trap {
        if self.has_room(SCENE_LOAD) {
            let view = guest.memory().read(view)?;
            let started = self.clock.milliseconds();
            self.screen.render_scene(&view);
            self.call.rendering += self.clock.milliseconds().wrapping_sub(started);
            if !view.flags.contains(ViewFlags::NO_WORLD) {
                self.resources.last_view = view;
            }
        }
        Ok(())
    }

    pub(super) fn view_position(&mut self, guest: Guest, point: Out<Vec3>) -> Trap {
        let mut memory = guest.memory();
        let view = &self.resources.last_view;
        let offset = memory.read_at::<Vec3>(point.0)? - view.origin;
        let [ahead, left, up] = view.axis.map(|axis| axis.dot(offset));
        let pixel = |side: f32, fov: f32, size: i32| {
            (1.0 + side / ahead.max(0.01) / (fov / 2.0).to_radians().tan()) * size as f32 / 2.0
        };
        let place = Vec3::new(pixel(-left, view.fov_x, view.width), pixel(up, view.fov_y, view.height), ahead);
        memory.write(point, &place)
    }

    pub(super) fn set_colour(&mut self, guest: Guest, colour: In<[f32; 4]>) -> Trap {
        self.screen.set_colour((colour.0 != 0).then(|| guest.memory().read(colour)).transpose()?);
        Ok(())
    }

    pub(super) fn draw_picture(
        &mut self,
        _: Guest,
        x: f32,
        y: f32,
        width: f32,
        height: f32,
        s1: f32,
        t1: f32,
        s2: f32,
        t2: f32,
        shader: i32,
    ) -> Trap {
        // Filling pixels is what takes a software driver's time, so a whole screen costs as much as a scene.
        let [across, down] = self.screen.size().map(|pixels| pixels.max(1) as f32);
        let share = (width / across).abs().min(1.0) * (height / down).abs().min(1.0);
        if self.has_room(PICTURE_LOAD + (share * SCENE_LOAD as f32) as usize) {
            self.screen.draw_picture([x, y, width, height], [s1, t1, s2, t2], shader);
        }
        Ok(())
    }
}
