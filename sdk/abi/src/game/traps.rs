//! The one declaration of the game's traps.

/// Hands every trap of `game_v1` to the macro `$with`, each as
/// `docs NUMBER import_name fn rust_name(parameter: Kind, ...) -> i32;`, with the result optional.
///
/// The guest's imports, the host's bindings and the reference page all come from this list. The kinds
/// are in [`game::types`](crate::game::types). A text result is cut to `size - 1` bytes and ends in a NUL.
#[macro_export]
macro_rules! game_traps {
    ($with:ident) => {
        $with! {
            /// Writes to the console. No newline is added.
            0 trap_Print fn print(text: Text);
            /// Faults with a message. It does not return.
            1 trap_Error fn error(text: Text);
            /// Real time since the server started. It advances during a call.
            2 trap_Milliseconds fn milliseconds() -> i32;
            /// Creates a cvar or adds flags to it, applies a latched value, and fills `cvar` unless it is null.
            3 trap_Cvar_Register fn cvar_register(cvar: Out<VmCvar>, name: Text, default: Text, flags: CvarFlags);
            /// Refreshes a registered cvar's copy.
            4 trap_Cvar_Update fn cvar_update(cvar: Out<VmCvar>);
            /// Sets a cvar at once, creating it if need be. A null value means its default.
            5 trap_Cvar_Set fn cvar_set(name: Text, value: Text);
            /// A cvar's leading integer; 0 if there is no such cvar.
            6 trap_Cvar_VariableIntegerValue fn cvar_integer(name: Text) -> i32;
            /// A cvar's value; empty if there is no such cvar.
            7 trap_Cvar_VariableStringBuffer fn cvar_string(name: Text, out: OutArray<u8>, size: i32);
            /// The number of words in the present command, its name included.
            8 trap_Argc fn argc() -> i32;
            /// One word of the present command; empty if there are fewer.
            9 trap_Argv fn argv(index: i32, out: OutArray<u8>, size: i32);
            /// Opens a file in a `FileMode`. Gives its length when reading, 0 when writing, and -1 with handle 0
            /// on failure. With a null `handle`, tells only whether the file exists.
            10 trap_FS_FOpenFile fn file_open(path: Text, handle: Out<i32>, mode: i32) -> i32;
            /// Reads from a file. A short read leaves the rest of the buffer alone.
            11 trap_FS_Read fn file_read(out: OutArray<u8>, length: i32, handle: i32);
            /// Writes to a file.
            12 trap_FS_Write fn file_write(data: InArray<u8>, length: i32, handle: i32);
            /// Closes a file. One that was opened from empty replaces the old one only if it is closed, and whole.
            13 trap_FS_FCloseFile fn file_close(handle: i32);
            /// Runs console text with the module's rights, at an `ExecWhen`.
            14 trap_SendConsoleCommand fn send_console_command(when: i32, text: Text);
            /// Says where the tables of entities and clients are. Only the first `count` entities are sent.
            15 trap_LocateGameData fn locate_game_data(
                entities: InPlace<SharedEntity>, count: i32, entity_stride: i32,
                clients: InPlace<PlayerState>, client_stride: i32
            );
            /// Drops a client. `vmMain` is entered again with its disconnect before this returns.
            16 trap_DropClient fn drop_client(client: i32, reason: Text);
            /// Sends a reliable command of up to 1022 bytes to a client, or with -1 to all.
            17 trap_SendServerCommand fn send_server_command(client: i32, text: Text);
            /// Sets a configstring. Null is empty.
            18 trap_SetConfigstring fn set_configstring(index: i32, text: Text);
            /// Reads a configstring.
            19 trap_GetConfigstring fn get_configstring(index: i32, out: OutArray<u8>, size: i32);
            /// Reads a client's userinfo.
            20 trap_GetUserinfo fn get_userinfo(client: i32, out: OutArray<u8>, size: i32);
            /// Replaces a client's userinfo. Null is empty.
            21 trap_SetUserinfo fn set_userinfo(client: i32, text: Text);
            /// The serverinfo, built afresh from the cvars.
            22 trap_GetServerinfo fn get_serverinfo(out: OutArray<u8>, size: i32);
            /// Gives an entity the inline model `*N` and its bounds, and links it.
            23 trap_SetBrushModel fn set_brush_model(entity: InPlace<SharedEntity>, name: Text);
            /// Sweeps a box through the world and its entities. Null `mins` or `maxs` are zero.
            24 trap_Trace fn trace(
                out: Out<Trace>, start: In<Vec3>, mins: In<Vec3>, maxs: In<Vec3>, end: In<Vec3>,
                pass: i32, mask: Contents
            );
            /// The contents of the world and of every entity but `pass` at a point.
            25 trap_PointContents fn point_contents(point: In<Vec3>, pass: i32) -> i32;
            /// Whether `a` may see `b`, and their areas are connected.
            26 trap_InPVS fn in_pvs(a: In<Vec3>, b: In<Vec3>) -> i32;
            /// Whether `a` may see `b`, whatever the area portals say.
            27 trap_InPVSIgnorePortals fn in_pvs_ignore_portals(a: In<Vec3>, b: In<Vec3>) -> i32;
            /// Opens or closes the portal between the two areas that an entity was last linked in.
            28 trap_AdjustAreaPortalState fn adjust_area_portal(entity: InPlace<SharedEntity>, open: i32);
            /// Whether two areas are joined by open portals.
            29 trap_AreasConnected fn areas_connected(a: i32, b: i32) -> i32;
            /// Files an entity in the world, under the number in its state.
            30 trap_LinkEntity fn link_entity(entity: InPlace<SharedEntity>);
            /// Takes an entity out of the world.
            31 trap_UnlinkEntity fn unlink_entity(entity: InPlace<SharedEntity>);
            /// Lists the linked entities whose bounds touch a box, and counts them.
            32 trap_EntitiesInBox fn entities_in_box(
                mins: In<Vec3>, maxs: In<Vec3>, out: OutArray<i32>, capacity: i32
            ) -> i32;
            /// Whether a box in the world touches an entity's exact shape.
            33 trap_EntityContact fn entity_contact(
                mins: In<Vec3>, maxs: In<Vec3>, entity: InPlace<SharedEntity>
            ) -> i32;
            /// Takes the lowest free client slot for a bot; -1 if the server is full.
            34 trap_BotAllocateClient fn bot_allocate_client() -> i32;
            /// Frees a bot's slot, with no disconnect call.
            35 trap_BotFreeClient fn bot_free_client(client: i32);
            /// A client's latest usercmd.
            36 trap_GetUsercmd fn get_usercmd(client: i32, out: Out<UserCmd>);
            /// The next token of the map's entity text; 0 at its end.
            37 trap_GetEntityToken fn get_entity_token(out: OutArray<u8>, size: i32) -> i32;
            /// Lists a folder's files that have a suffix, each ending in a NUL, and counts those that fitted. The
            /// suffix `/` lists folders.
            38 trap_FS_GetFileList fn file_list(folder: Text, suffix: Text, out: OutArray<u8>, size: i32) -> i32;
            /// Answers 0: a dedicated server draws nothing.
            39 trap_DebugPolygonCreate fn debug_polygon_create(colour: i32, count: i32, points: i32) -> i32;
            /// Does nothing.
            40 trap_DebugPolygonDelete fn debug_polygon_delete(id: i32);
            /// Unix time in seconds. Fills `out` unless it is null.
            41 trap_RealTime fn real_time(out: Out<CalendarTime>) -> i32;
            /// Rounds each component to the nearest integer, ties to even.
            42 trap_SnapVector fn snap_vector(vector: Out<Vec3>);
            /// As `trap_Trace`, with a capsule.
            43 trap_TraceCapsule fn trace_capsule(
                out: Out<Trace>, start: In<Vec3>, mins: In<Vec3>, maxs: In<Vec3>, end: In<Vec3>,
                pass: i32, mask: Contents
            );
            /// As `trap_EntityContact`, with a capsule.
            44 trap_EntityContactCapsule fn entity_contact_capsule(
                mins: In<Vec3>, maxs: In<Vec3>, entity: InPlace<SharedEntity>
            ) -> i32;
            /// Moves in a file, from a `SeekOrigin`. Gives 0, or -1 on failure; in a pk3, the offset.
            45 trap_FS_Seek fn file_seek(handle: i32, offset: i32, origin: i32) -> i32;
            /// Defines a macro for every script that is opened later. `text` is what would follow `#define`.
            204 trap_BotLibDefine fn script_define(text: Text) -> i32;
            /// The entity at a place in the list of those that a bot can see; -1 past its end.
            209 trap_BotGetSnapshotEntity fn bot_snapshot_entity(client: i32, index: i32) -> i32;
            /// Takes a bot's oldest unread server command; 0 if there is none. A bot need not read them.
            210 trap_BotGetServerCommand fn bot_server_command(client: i32, out: OutArray<u8>, size: i32) -> i32;
            /// Stores a client's usercmd. `vmMain` is entered again with its think before this returns.
            211 trap_BotUserCommand fn bot_user_command(client: i32, command: In<UserCmd>);
            /// Opens a script of C's tokens, with C's preprocessor. Gives its handle, or 0.
            578 trap_PC_LoadSource fn script_open(path: Text) -> i32;
            /// Closes a script.
            579 trap_PC_FreeSource fn script_close(handle: i32) -> i32;
            /// A script's next token; 0 at its end, or at a mistake, which is logged.
            580 trap_PC_ReadToken fn script_token(handle: i32, out: Out<ScriptToken>) -> i32;
            /// A script's name, and the line of the last token read.
            581 trap_PC_SourceFileAndLine fn script_place(handle: i32, name: Out<[u8; 128]>, line: Out<i32>) -> i32;
            /// Looks one of Quake3e's extensions up by name; 0 if there is no such. `SVF_SELF_PORTAL2_Q3E` gives the flag
            /// by which a player also sees from a second point.
            700 trap_GetValue fn get_value(out: OutArray<u8>, size: i32, name: Text) -> i32;
            /// Hands over the next piece of the saved state, during the `SaveState` command.
            1000 trap_SaveState fn save_state(data: InArray<u8>, length: i32);
            /// Copies as much of the saved state as fits, during the `RestoreState` command, and gives its
            /// whole length.
            1001 trap_LoadState fn load_state(out: OutArray<u8>, size: i32) -> i32;
            /// Adds scenery until the level ends or restarts. It takes no entity slot and no room in a snapshot. Only
            /// fragbox's client shows it.
            1002 trap_SpawnStaticEntity fn spawn_static(entity: In<StaticEntity>);
            /// As `trap_FS_FCloseFile`, and tells whether all that was written to the file is kept.
            1009 trap_FS_Finish fn file_finish(handle: i32) -> i32;
            /// Moves a box until the first thing in its way.
            1100 trap_Move fn sweep_move(out: Out<Impact>, query: In<Move>);
            /// Moves a box until the map stops it. Lists the entities on its way, nearest first, as far as there is
            /// room, and counts them all.
            1101 trap_MoveChain fn move_chain(
                out: Out<Impact>, query: In<Move>, chain: OutArray<Impact>, capacity: i32
            ) -> i32;
            /// Gives an entity up to 64 hitboxes, in place of those that it had.
            1102 trap_SetHitboxes fn set_hitboxes(
                entity: InPlace<SharedEntity>, count: i32, hitboxes: InCounted<Hitbox>
            );
            /// The bounds that linking would give an entity now.
            1103 trap_EntityBounds fn entity_bounds(entity: i32, mins: Out<Vec3>, maxs: Out<Vec3>);
            /// Lists the open leaves of an entity's last link as far as there is room, and counts them all.
            1104 trap_EntityLeaves fn entity_leaves(entity: i32, out: OutArray<i32>, capacity: i32) -> i32;
            /// The same for the entities that are linked where a box lies, oldest link first.
            1105 trap_EntitiesNear fn entities_near(
                mins: In<Vec3>, maxs: In<Vec3>, out: OutArray<i32>, capacity: i32
            ) -> i32;
            /// The same for the triggers that an entity's last link overlaps, newest link first.
            1106 trap_TriggersTouched fn triggers_touched(entity: i32, out: OutArray<i32>, capacity: i32) -> i32;
            /// What an entity's box is stuck in: an entity, 1022 for the map, or 1023 for nothing.
            1107 trap_EntityStuck fn entity_stuck(entity: i32) -> i32;
            /// The contents of the map alone at a point.
            1108 trap_WorldContents fn world_contents(point: In<Vec3>) -> i32;
            /// The contents of all of the map alone that a box overlaps.
            1109 trap_WorldBoxContents fn world_box_contents(origin: In<Vec3>, mins: In<Vec3>, maxs: In<Vec3>) -> i32;
            /// The contents of the map and of the linked inline models at a point.
            1110 trap_AllContents fn all_contents(point: In<Vec3>) -> i32;
            /// The contents of the map at `origin`, and of each linked inline model but `pass` that a box overlaps.
            1111 trap_BoxContents fn box_contents(
                origin: In<Vec3>, mins: In<Vec3>, maxs: In<Vec3>, pass: i32
            ) -> i32;
            /// The `Hull` that a box of a size moves through; -1 on a Quake III map.
            1112 trap_ChooseHull fn choose_hull(size: In<Vec3>) -> i32;
            /// Copies as much of the payload as fits, and gives its whole length. The payload is what came with the
            /// present call, until a trap leaves another.
            1200 trap_Payload fn payload(out: OutArray<u8>, size: i32) -> i32;
            /// Gives the present call's caller an answer of up to 64 KiB, in place of any earlier one.
            1201 trap_Reply fn set_reply(data: InArray<u8>, length: i32);
            /// Leaves a key's value in the module's store as the payload; 0 if it has none. Both are UTF-8.
            1210 trap_StoreGet fn store_get(key: Text) -> i32;
            /// Sets a key's value, or with null removes it; 0 if that is refused. It is kept once the step has succeeded.
            1211 trap_StoreSet fn store_set(key: Text, value: Text) -> i32;
            /// Leaves the next rows whose keys have a prefix and come after `after` as the payload, each key and each
            /// value ending in a NUL; 0 if there are no more.
            1212 trap_StoreList fn store_list(prefix: Text, after: Text) -> i32;
            /// Sends an HTTP request to a path below one of the operator's endpoints, once the step has succeeded. A
            /// later call brings the `Answer` with this `id`, even if the request is refused.
            1220 trap_Request fn request(
                id: i32, endpoint: Text, method: Text, path: Text, content_type: Text, body: InArray<u8>, length: i32
            );
            /// Registers a command by its usage, such as `ban PLAYER [TIME]`, with its `CommandFlags` and the admin level
            /// that help shows it from; 0 if that is refused. A game's commands reach it as ever, and end with its instance.
            1230 trap_RegisterCommand fn register_command(usage: Text, help: Text, flags: i32, level: i32) -> i32;
            /// Leaves every registered command as the payload, a line each: owner, flags, level, usage and help, with tabs
            /// between.
            1231 trap_ListCommands fn list_commands();
            /// Offers a service to plugins, until the instance ends. A plugin's service has the plugin's name.
            1240 trap_Offer fn offer(service: Text, version: i32);
            /// The hooks of the caller's service to which any plugin subscribes, a bit each. `changes` gets a number that
            /// is another whenever a subscriber has come or gone.
            1241 trap_Subscribed fn subscribed(service: Text, changes: Out<i32>) -> i32;
            /// Calls the next subscriber to a hook of the caller's service, and leaves its reply as the payload. `after` is
            /// 0, or else what this last gave. Gives 0 when there are no more.
            1242 trap_Consult fn consult(service: Text, hook: i32, after: i32, data: InArray<u8>, length: i32) -> i32;
            /// A plugin's: subscribes to some hooks of a service, a bit each. It cannot load where that version is not offered.
            1300 trap_Subscribe fn subscribe(service: Text, version: i32, hooks: i32);
            /// A plugin's: calls a method of a service; 0 if that version is not offered. A plugin's reply is left as the
            /// payload. The game gives none, and is called in a step of its own.
            1301 trap_Ask fn ask(service: Text, version: i32, method: i32, data: InArray<u8>, length: i32) -> i32;
            /// A plugin's: says which `Hooks` it listens to from now on.
            1302 trap_Listen fn listen(hooks: i32);
            /// A plugin's: milliseconds of play, which go on from map to map, and wrap around.
            1303 trap_PlayTime fn play_time() -> i32;
            /// A plugin's: asks for one `Wake` at a time of `trap_PlayTime`, in place of any that it had asked for.
            1304 trap_WakeAt fn wake_at(time: i32);
            /// A plugin's: the `ClientFlags` of a slot.
            1305 trap_GetClientFlags fn client_flags(client: i32) -> i32;
            /// A plugin's: a copy of a client's state in the game.
            1306 trap_GetPlayerState fn player_state(client: i32, out: Out<PlayerState>);
            /// A plugin's: a copy of an entity; 0 if it is not in the world.
            1307 trap_GetEntity fn entity(entity: i32, out: Out<SharedEntity>) -> i32;
            /// A plugin's: gives the game a command as if from a client, in a step of its own.
            1308 trap_ActAs fn act_as(client: i32, command: Text);
        }
    };
}
