//! The one declaration of the cgame's traps.

/// Hands every trap of `cgame_v1` to the macro `$with`, as [`game_traps!`](crate::game_traps) does the game's.
///
/// The kinds are in [`cgame::types`](crate::cgame::types).
#[macro_export]
macro_rules! cgame_traps {
    ($with:ident) => {
        $with! {
            /// Writes to the console. No newline is added.
            0 trap_Print fn print(text: Text);
            /// Faults with a message. It does not return.
            1 trap_Error fn error(text: Text);
            /// Real time since the client started. It advances during a call.
            2 trap_Milliseconds fn milliseconds() -> i32;
            /// As the game's.
            3 trap_Cvar_Register fn cvar_register(cvar: Out<VmCvar>, name: Text, default: Text, flags: CvarFlags);
            /// As the game's.
            4 trap_Cvar_Update fn cvar_update(cvar: Out<VmCvar>);
            /// As the game's.
            5 trap_Cvar_Set fn cvar_set(name: Text, value: Text);
            /// As the game's.
            6 trap_Cvar_VariableStringBuffer fn cvar_string(name: Text, out: OutArray<u8>, size: i32);
            /// As the game's.
            7 trap_Argc fn argc() -> i32;
            /// As the game's.
            8 trap_Argv fn argv(index: i32, out: OutArray<u8>, size: i32);
            /// The words of the present command after its name, with a space between them.
            9 trap_Args fn args(out: OutArray<u8>, size: i32);
            /// As the game's.
            10 trap_FS_FOpenFile fn file_open(path: Text, handle: Out<i32>, mode: i32) -> i32;
            /// As the game's.
            11 trap_FS_Read fn file_read(out: OutArray<u8>, length: i32, handle: i32);
            /// As the game's.
            12 trap_FS_Write fn file_write(data: InArray<u8>, length: i32, handle: i32);
            /// As the game's.
            13 trap_FS_FCloseFile fn file_close(handle: i32);
            /// Runs console text with the module's rights, after all that is queued.
            14 trap_SendConsoleCommand fn send_console_command(text: Text);
            /// Offers a command's name for completion.
            15 trap_AddCommand fn add_command(name: Text);
            /// Sends a reliable command to the game.
            16 trap_SendClientCommand fn send_client_command(text: Text);
            /// Enters `vmMain` again to draw a frame, and shows all that was drawn since the last picture.
            17 trap_UpdateScreen fn update_screen();
            /// Loads a map for collision.
            18 trap_CM_LoadMap fn load_collision_map(path: Text);
            /// The number of the map's models, the world included.
            19 trap_CM_NumInlineModels fn inline_model_count() -> i32;
            /// The collision model of `*index`, which is `index` itself. The world is 0.
            20 trap_CM_InlineModel fn inline_model(index: i32) -> i32;
            /// A collision model that is a box made of `BODY`, until the next call.
            22 trap_CM_TempBoxModel fn box_model(mins: In<Vec3>, maxs: In<Vec3>) -> i32;
            /// The contents of one collision model at a point.
            23 trap_CM_PointContents fn point_contents(point: In<Vec3>, model: i32) -> i32;
            /// The same, with the model moved and turned.
            24 trap_CM_TransformedPointContents fn placed_point_contents(
                point: In<Vec3>, model: i32, origin: In<Vec3>, angles: In<Vec3>
            ) -> i32;
            /// Sweeps a box through one collision model. Null `mins` or `maxs` are zero. The result's entity is 0.
            25 trap_CM_BoxTrace fn trace(
                out: Out<Trace>, start: In<Vec3>, end: In<Vec3>, mins: In<Vec3>, maxs: In<Vec3>,
                model: i32, mask: Contents
            );
            /// The same, with the model moved and turned.
            26 trap_CM_TransformedBoxTrace fn placed_trace(
                out: Out<Trace>, start: In<Vec3>, end: In<Vec3>, mins: In<Vec3>, maxs: In<Vec3>,
                model: i32, mask: Contents, origin: In<Vec3>, angles: In<Vec3>
            );
            /// Projects a polygon onto the map's drawn surfaces, and counts the fragments. Here each count comes
            /// before its array.
            27 trap_CM_MarkFragments fn mark_fragments(
                corner_count: i32, corners: InCounted<Vec3>, projection: In<Vec3>,
                point_capacity: i32, points: OutCounted<Vec3>,
                fragment_capacity: i32, fragments: OutCounted<MarkFragment>
            ) -> i32;
            /// Plays a sound on a `Channel`. With a null `origin` it follows the entity.
            28 trap_S_StartSound fn start_sound(origin: In<Vec3>, entity: i32, channel: i32, sound: i32);
            /// Plays a sound in the listener's head.
            29 trap_S_StartLocalSound fn start_local_sound(sound: i32, channel: i32);
            /// Ends the loops that are not added again in this frame, and with `all` the lasting ones too.
            30 trap_S_ClearLoopingSounds fn clear_looping_sounds(all: i32);
            /// Gives an entity a loop for this frame.
            31 trap_S_AddLoopingSound fn add_looping_sound(
                entity: i32, origin: In<Vec3>, velocity: In<Vec3>, sound: i32
            );
            /// Says where an entity's sounds come from.
            32 trap_S_UpdateEntityPosition fn update_entity_position(entity: i32, origin: In<Vec3>);
            /// Places the listener.
            33 trap_S_Respatialize fn respatialize(entity: i32, origin: In<Vec3>, axis: In<[Vec3; 3]>, in_water: i32);
            /// A sound's handle; 0 if it is missing.
            34 trap_S_RegisterSound fn register_sound(path: Text, compressed: i32) -> i32;
            /// Plays `intro`, then repeats `repeat`, or `intro` if that is empty.
            35 trap_S_StartBackgroundTrack fn start_music(intro: Text, repeat: Text);
            /// Loads a map for drawing.
            36 trap_R_LoadWorldMap fn load_world_map(path: Text);
            /// The handle of an MD3, or of the inline model `*N`; 0 if it is missing.
            37 trap_R_RegisterModel fn register_model(path: Text) -> i32;
            /// A skin's handle; 0 if it is missing.
            38 trap_R_RegisterSkin fn register_skin(path: Text) -> i32;
            /// A shader's handle; 0 if it is missing.
            39 trap_R_RegisterShader fn register_shader(name: Text) -> i32;
            /// Forgets the entities, polygons and lights that were added.
            40 trap_R_ClearScene fn clear_scene();
            /// Adds an entity to the scene.
            41 trap_R_AddRefEntityToScene fn add_entity(entity: In<RefEntity>);
            /// Adds a fan of `count` corners.
            42 trap_R_AddPolyToScene fn add_polygon(shader: i32, count: i32, corners: InCounted<PolyVert>);
            /// Adds a light.
            43 trap_R_AddLightToScene fn add_light(origin: In<Vec3>, radius: f32, red: f32, green: f32, blue: f32);
            /// Draws the scene, and starts another.
            44 trap_R_RenderScene fn render_scene(view: In<RefDef>);
            /// The colour of the pictures that follow. Null is white.
            45 trap_R_SetColor fn set_colour(colour: In<[f32; 4]>);
            /// Draws part of a shader on the screen, in pixels.
            46 trap_R_DrawStretchPic fn draw_picture(
                x: f32, y: f32, width: f32, height: f32, s1: f32, t1: f32, s2: f32, t2: f32, shader: i32
            );
            /// The bounds of a model's first frame.
            47 trap_R_ModelBounds fn model_bounds(model: i32, mins: Out<Vec3>, maxs: Out<Vec3>);
            /// A model's tag between two frames; 0, and no turn or offset, if it has none of that name.
            48 trap_R_LerpTag fn lerp_tag(
                out: Out<Orientation>, model: i32, from: i32, to: i32, fraction: f32, tag: Text
            ) -> i32;
            /// Describes the display.
            49 trap_GetGlconfig fn get_display(out: Out<GlConfig>);
            /// The configstrings, as of the last server command that was fetched.
            50 trap_GetGameState fn get_game_state(out: Out<GameState>);
            /// The number and time of the newest snapshot.
            51 trap_GetCurrentSnapshotNumber fn latest_snapshot(number: Out<i32>, time: Out<i32>);
            /// A snapshot; 0 if it was lost, or is 32 or more behind.
            52 trap_GetSnapshot fn get_snapshot(number: i32, out: Out<Snapshot>) -> i32;
            /// Makes a server command the present command; 0 if it is not for the cgame.
            53 trap_GetServerCommand fn get_server_command(sequence: i32) -> i32;
            /// The number of the newest usercmd.
            54 trap_GetCurrentCmdNumber fn latest_usercmd() -> i32;
            /// A usercmd; 0 if it is 64 or more behind.
            55 trap_GetUserCmd fn get_usercmd(number: i32, out: Out<UserCmd>) -> i32;
            /// The weapon for the usercmds to come, and a factor for the mouse.
            56 trap_SetUserCmdValue fn set_usercmd_value(weapon: i32, sensitivity: f32);
            /// As `trap_R_RegisterShader`, for pictures that stay sharp.
            57 trap_R_RegisterShaderNoMip fn register_picture(name: Text) -> i32;
            /// A number of bytes that is always ample.
            58 trap_MemoryRemaining fn memory_remaining() -> i32;
            /// Reads `fonts/fontImage_SIZE.dat`; leaves `out` alone if it is missing.
            59 trap_R_RegisterFont fn register_font(name: Text, size: i32, out: Out<FontInfo>);
            /// Whether a key is held. None is while the player types in the console or the chat line.
            60 trap_Key_IsDown fn key_is_down(key: i32) -> i32;
            /// Who is given the keys, as a `Catcher`.
            61 trap_Key_GetCatcher fn get_catcher() -> i32;
            /// Takes the keys or gives them back. Escape always takes them away.
            62 trap_Key_SetCatcher fn set_catcher(catcher: i32);
            /// A key that is bound to exactly this text, or -1.
            63 trap_Key_GetKey fn key_for(binding: Text) -> i32;
            /// Gives every later script a macro. `text` is what would follow `#define`.
            64 trap_PC_AddGlobalDefine fn script_define(text: Text) -> i32;
            /// As the game's.
            65 trap_PC_LoadSource fn script_open(path: Text) -> i32;
            /// As the game's.
            66 trap_PC_FreeSource fn script_close(handle: i32) -> i32;
            /// As the game's.
            67 trap_PC_ReadToken fn script_token(handle: i32, out: Out<ScriptToken>) -> i32;
            /// As the game's.
            68 trap_PC_SourceFileAndLine fn script_place(handle: i32, name: Out<[u8; 128]>, line: Out<i32>) -> i32;
            /// Ends the music.
            69 trap_S_StopBackgroundTrack fn stop_music();
            /// As the game's.
            70 trap_RealTime fn real_time(out: Out<CalendarTime>) -> i32;
            /// As the game's.
            71 trap_SnapVector fn snap_vector(vector: Out<Vec3>);
            /// Undoes `trap_AddCommand`.
            72 trap_RemoveCommand fn remove_command(name: Text);
            /// The light grid at a point, with colours up to 255; 0 if the map has none.
            73 trap_R_LightForPoint fn light_for_point(
                point: In<Vec3>, ambient: Out<Vec3>, directed: Out<Vec3>, direction: Out<Vec3>
            ) -> i32;
            /// Answers -1: films are not played.
            74 trap_CIN_PlayCinematic fn film_play(
                path: Text, x: i32, y: i32, width: i32, height: i32, flags: i32
            ) -> i32;
            /// Answers 2, for a film that has ended.
            75 trap_CIN_StopCinematic fn film_stop(handle: i32) -> i32;
            /// Answers 2.
            76 trap_CIN_RunCinematic fn film_run(handle: i32) -> i32;
            /// Does nothing.
            77 trap_CIN_DrawCinematic fn film_draw(handle: i32);
            /// Does nothing.
            78 trap_CIN_SetExtents fn film_place(handle: i32, x: i32, y: i32, width: i32, height: i32);
            /// Draws one shader wherever another is asked for. Its time counts from `offset`, in seconds.
            79 trap_R_RemapShader fn remap_shader(old: Text, new: Text, offset: Text);
            /// Gives an entity a loop until it is stopped.
            80 trap_S_AddRealLoopingSound fn add_lasting_sound(
                entity: i32, origin: In<Vec3>, velocity: In<Vec3>, sound: i32
            );
            /// Ends an entity's loop.
            81 trap_S_StopLoopingSound fn stop_looping_sound(entity: i32);
            /// As `trap_CM_TempBoxModel`, under another handle. It collides as a box.
            82 trap_CM_TempCapsuleModel fn capsule_model(mins: In<Vec3>, maxs: In<Vec3>) -> i32;
            /// As `trap_CM_BoxTrace`, with a capsule.
            83 trap_CM_CapsuleTrace fn trace_capsule(
                out: Out<Trace>, start: In<Vec3>, end: In<Vec3>, mins: In<Vec3>, maxs: In<Vec3>,
                model: i32, mask: Contents
            );
            /// As `trap_CM_TransformedBoxTrace`, with a capsule.
            84 trap_CM_TransformedCapsuleTrace fn placed_trace_capsule(
                out: Out<Trace>, start: In<Vec3>, end: In<Vec3>, mins: In<Vec3>, maxs: In<Vec3>,
                model: i32, mask: Contents, origin: In<Vec3>, angles: In<Vec3>
            );
            /// Adds a light that is added to a surface's colour, not multiplied by it.
            85 trap_R_AddAdditiveLightToScene fn add_additive_light(
                origin: In<Vec3>, radius: f32, red: f32, green: f32, blue: f32
            );
            /// As the game's, and starts again after the end.
            86 trap_GetEntityToken fn get_entity_token(out: OutArray<u8>, size: i32) -> i32;
            /// Adds `polygons` fans of `count` corners each.
            87 trap_R_AddPolysToScene fn add_polygons(
                shader: i32, count: i32, corners: InCounted<PolyVert>, polygons: i32
            );
            /// Whether `a` may see `b`.
            88 trap_R_inPVS fn in_pvs(a: In<Vec3>, b: In<Vec3>) -> i32;
            /// As the game's.
            89 trap_FS_Seek fn file_seek(handle: i32, offset: i32, origin: i32) -> i32;
            /// OpenArena's. Does nothing: there are no particles.
            112 trap_R_LFX_ParticleEffect fn particle_effect(effect: i32, origin: In<Vec3>, velocity: In<Vec3>);
            /// OpenArena's. Turns a point into pixels from the bottom left of the last view of the map, and its depth.
            113 trap_R_GetViewPosition fn view_position(point: Out<Vec3>);
            /// As the game's.
            1000 trap_SaveState fn save_state(data: InArray<u8>, length: i32);
            /// As the game's.
            1001 trap_LoadState fn load_state(out: OutArray<u8>, size: i32) -> i32;
            /// Blends a colour over this frame's view of the world, and makes it ripple by `wave`, from 0 to 1. It
            /// must come before that view's `trap_R_RenderScene`.
            1002 trap_R_SetPostEffects fn set_post_effects(flash: In<[f32; 4]>, wave: f32);
            /// Copies the static entities that have arrived, from the one numbered `first`, and counts those copied.
            /// The list only grows, except that a `map_restart` empties it: see `trap_StaticEntitySeries`.
            1003 trap_GetStaticEntities fn get_static_entities(
                first: i32, out: OutArray<StaticEntity>, capacity: i32
            ) -> i32;
            /// A number that changes whenever the list of static entities starts afresh.
            1004 trap_StaticEntitySeries fn static_entity_series() -> i32;
            /// Adds a model to every view of the world from now on. It costs time only while it is in view.
            1005 trap_R_AddStaticEntity fn add_static_entity(entity: In<RefEntity>);
            /// Removes all of those.
            1006 trap_R_ClearStaticEntities fn clear_static_entities();
            /// One configstring, as `trap_GetGameState` has it.
            1007 trap_GetConfigstring fn get_configstring(index: i32, out: OutArray<u8>, size: i32);
            /// The display's width and height in pixels, which change with the window.
            1008 trap_R_GetScreenSize fn screen_size(out: Out<[i32; 2]>);
            /// As the game's.
            1009 trap_FS_Finish fn file_finish(handle: i32) -> i32;
        }
    };
}
