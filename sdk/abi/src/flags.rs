//! The flag words that the host itself acts on.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

flag_word! {
    /// What a brush, patch or entity is made of. A trace stops at what meets its mask.
    Contents {
        /// Stops everything.
        SOLID = 0x1;
        /// The sky of a Quake map, which is solid too.
        SKY = 0x4;
        /// Lava.
        LAVA = 0x8;
        /// Slime.
        SLIME = 0x10;
        /// Water.
        WATER = 0x20;
        /// A fog volume.
        FOG = 0x40;
        /// Divides two areas.
        AREA_PORTAL = 0x8000;
        /// Stops players but not shots.
        PLAYER_CLIP = 0x1_0000;
        /// Stops monsters.
        MONSTER_CLIP = 0x2_0000;
        /// Marks a teleporter for bots.
        TELEPORTER = 0x4_0000;
        /// Marks a jump pad for bots.
        JUMP_PAD = 0x8_0000;
        /// A hint for the stock bots' map compiler.
        CLUSTER_PORTAL = 0x10_0000;
        /// A place that bots should avoid.
        DO_NOT_ENTER = 0x20_0000;
        /// Stops bots alone.
        BOT_CLIP = 0x40_0000;
        /// A living player, and what every box entity reports to a trace.
        BODY = 0x200_0000;
        /// A dead player.
        CORPSE = 0x400_0000;
        /// Takes no part in visibility.
        DETAIL = 0x800_0000;
        /// Takes part in visibility.
        STRUCTURAL = 0x1000_0000;
        /// Can be seen through.
        TRANSLUCENT = 0x2000_0000;
        /// Is touched, not hit.
        TRIGGER = 0x4000_0000;
        /// Removes items and bodies that fall into it.
        NO_DROP = 0x8000_0000;
    }
}

flag_word! {
    /// The properties of one face of a brush, or of a patch.
    SurfaceFlags {
        /// Landing on it never hurts.
        NO_DAMAGE = 0x1;
        /// Has no friction.
        SLICK = 0x2;
        /// Shows the sky.
        SKY = 0x4;
        /// Missiles vanish into it.
        NO_IMPACT = 0x10;
        /// Takes no marks.
        NO_MARKS = 0x20;
        /// Sounds like flesh.
        FLESH = 0x40;
        /// Is not drawn.
        NO_DRAW = 0x80;
        /// Clanks underfoot.
        METAL_STEPS = 0x1000;
        /// Is silent underfoot.
        NO_STEPS = 0x2000;
        /// Does not collide.
        NOT_SOLID = 0x4000;
        /// Raises dust.
        DUST = 0x4_0000;
    }
}

flag_word! {
    /// Which clients an entity is sent to. The viewer is `client_num` of the receiver's player state.
    SvFlags {
        /// Never sent, but still collides.
        NO_CLIENT = 0x1;
        /// Sent only to viewers whose bit is set in `single_client`.
        CLIENT_MASK = 0x2;
        /// The entity of a bot.
        BOT = 0x8;
        /// Sent whether or not it can be seen.
        BROADCAST = 0x20;
        /// When visible, adds all that is visible from `origin2`.
        PORTAL = 0x40;
        /// Ignored: the host always uses `current_origin`.
        USE_CURRENT_ORIGIN = 0x80;
        /// Sent only to the viewer `single_client`.
        SINGLE_CLIENT = 0x100;
        /// On a client's entity: it gets no updates of the serverinfo.
        NO_SERVERINFO = 0x200;
        /// Ignored: an entity is a box or an inline model.
        CAPSULE = 0x400;
        /// Sent to all but the viewer `single_client`.
        NOT_SINGLE_CLIENT = 0x800;
        /// Quake3e's. On a client's entity: it also sees all that is visible from `r.s.origin2`, which lies in the
        /// entity's unused second state.
        SECOND_EYE = 0x2_0000;
    }
}

flag_word! {
    /// How a cvar is published, and who may change it.
    CvarFlags {
        /// Saved in the configuration file.
        ARCHIVE = 0x1;
        /// Part of a client's userinfo.
        USERINFO = 0x2;
        /// Part of configstring 0 and of `getstatus`.
        SERVERINFO = 0x4;
        /// Part of configstring 1, which clients copy into their own cvars.
        SYSTEMINFO = 0x8;
        /// Only the command line sets it.
        INIT = 0x10;
        /// A change from the console waits until the cvar is next registered.
        LATCH = 0x20;
        /// The console cannot set it.
        ROM = 0x40;
        /// Made by `set`, and not registered since.
        USER_CREATED = 0x80;
        /// Has no effect.
        TEMP = 0x100;
        /// The console can set it only while `sv_cheats` is 1.
        CHEAT = 0x200;
        /// Survives `cvar_restart`.
        NO_RESTART = 0x400;
        /// Made by a server, on a client.
        SERVER_CREATED = 0x800;
        /// Made by a module.
        VM_CREATED = 0x1000;
        /// A module may read it, but not change it.
        PROTECTED = 0x2000;
    }
}
