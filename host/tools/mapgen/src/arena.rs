//! The built-in arena: a hall with two balconies and a bridge, between a red base and a blue one.

use crate::{Brush, Entity, Heading, MapBuilder, Material, Point};

/// The name by which `map` loads it.
pub const ARENA_NAME: &str = "arena";
/// The name of the pk3 in which stock clients get it, without `.pk3`.
pub const ARENA_PAK_NAME: &str = "fragbox-arena";

/// The height of the balconies and the bridge.
const UPPER: i32 = 160;
const LAMP: [u8; 3] = [255, 236, 204];

/// Each stands in both halves: its class, and the floor under it.
const ITEMS: &[(&str, Point)] = &[
    ("weapon_shotgun", [-1024, 0, 0]),
    ("ammo_shells", [-960, -64, 0]),
    ("ammo_bullets", [-960, 64, 0]),
    ("item_armor_combat", [-1344, 256, 0]),
    ("item_health", [-1152, 272, 0]),
    ("item_health", [-1152, -272, 0]),
    ("weapon_rocketlauncher", [-640, 0, 0]),
    ("ammo_rockets", [-720, -448, 0]),
    ("ammo_grenades", [-832, 208, 0]),
    ("ammo_cells", [-832, -208, 0]),
    ("ammo_lightning", [-192, 464, 0]),
    ("item_health_large", [192, 464, 0]),
    ("ammo_slugs", [-256, 464, UPPER]),
    ("item_health", [128, 464, UPPER]),
    ("item_armor_shard", [0, 160, UPPER]),
    ("item_armor_shard", [0, 224, UPPER]),
    ("item_health_small", [-448, 224, 0]),
    ("item_health_small", [-384, 224, 0]),
];

/// Each stands once in the whole map.
const PRIZES: &[(&str, Point)] = &[
    ("item_quad", [0, 0, UPPER]),
    ("weapon_railgun", [0, 448, UPPER]),
    ("item_armor_body", [0, -448, UPPER]),
    ("item_health_mega", [0, 448, 0]),
    ("weapon_bfg", [0, -448, 0]),
    ("weapon_lightning", [0, 160, 0]),
    ("weapon_plasmagun", [0, -160, 0]),
    ("weapon_grenadelauncher", [-224, -192, 0]),
    ("weapon_grenadelauncher", [224, 192, 0]),
];

/// The floor under each, and the way that it faces.
const HALL_SPAWNS: &[(Point, i32)] =
    &[([-704, 96, 0], 0), ([-560, -224, 0], 30), ([-320, 432, 0], 315), ([320, 432, UPPER], 225)];
const BASE_SPAWNS: &[(Point, i32)] =
    &[([-1248, 208, 0], 0), ([-1216, -208, 0], 0), ([-1088, 144, 0], 0), ([-1088, -144, 0], 0)];

/// The arena's `.bsp` file.
pub fn arena() -> Vec<u8> {
    describe().build()
}

/// The arena with its textures, as a pk3 for a client's game folder.
pub fn arena_pk3() -> Vec<u8> {
    describe().build_pk3(ARENA_NAME)
}

fn describe() -> MapBuilder {
    let mut map = MapBuilder::new();
    map.worldspawn().set("message", "The Fragbox");
    map.room([-768, -512, 0], [768, 512, 448]);
    map.add(Brush::block([-96, -320, UPPER - 16], [96, 320, UPPER]).of(Material::METAL));
    map.light([0, 0, 400], LAMP, 800).light([0, 0, 96], [160, 255, 200], 360);
    for &(class, floor) in PRIZES {
        map.entity(class).at(above(floor));
    }
    map.entity("info_player_intermission").at([-688, -432, 352]).set("angles", "20 32 0");
    map.entity("target_location").at([0, 0, 256]).set("message", "Hall");
    map.entity("team_CTF_neutralflag").at(above([0, 0, 0])).set("gametype", "oneflag");
    map.entity("team_neutralobelisk").at(above([0, 0, 0])).set("gametype", "harvester");
    for (team, material, turn) in [("red", Material::RED, 1), ("blue", Material::BLUE, -1)] {
        Half { map: &mut map, team, material, turn }.describe();
    }
    map
}

/// Where something must start in order to drop onto a floor.
fn above([x, y, z]: Point) -> Point {
    [x, y, z + 32]
}

/// One team's half. It is described as the red half, which the blue half is a half turn from.
struct Half<'a> {
    map: &'a mut MapBuilder,
    team: &'static str,
    material: Material,
    turn: i32,
}

impl Half<'_> {
    fn describe(&mut self) {
        self.balcony();
        self.base();
        self.jump_pad();
        self.teleporter();
        for &(class, floor) in ITEMS {
            self.point(class, above(floor), 0);
        }
        for &(floor, angle) in HALL_SPAWNS.iter().chain(&BASE_SPAWNS[..2]) {
            self.point("info_player_deathmatch", above(floor), angle);
        }
    }

    fn place(&self, [x, y, z]: Point) -> Point {
        [x * self.turn, y * self.turn, z]
    }

    fn block(&mut self, a: Point, b: Point, material: Material) {
        self.map.add(Brush::block(self.place(a), self.place(b)).of(material));
    }

    fn light(&mut self, origin: Point, colour: [u8; 3], range: u16) {
        self.map.light(self.place(origin), colour, range);
    }

    fn point(&mut self, class: &str, origin: Point, angle: i32) -> &mut Entity {
        let (origin, angle) = (self.place(origin), (angle + 90 - 90 * self.turn) % 360);
        self.map.entity(class).at(origin).set("angle", angle)
    }

    /// Adds a trigger, and gives the name by which it knows its target.
    fn trigger(&mut self, class: &str, a: Point, b: Point) -> String {
        let (a, b, target) = (self.place(a), self.place(b), format!("{}_{class}", self.team));
        self.map.entity(class).block(a, b).set("target", &target);
        target
    }

    fn balcony(&mut self) {
        let (east, west) = if self.turn > 0 { (Heading::East, Heading::West) } else { (Heading::West, Heading::East) };
        self.block([-400, 320, UPPER - 16], [400, 512, UPPER], Material::METAL);
        self.map.stairs(self.place([-640, 320, 0]), self.place([-400, 512, UPPER]), east);
        self.map.add(Brush::ramp(self.place([400, 320, 0]), self.place([688, 512, UPPER]), west).of(Material::FLOOR));
        self.block([-144, 320, 0], [-96, 368, UPPER - 16], Material::WALL);
        self.block([96, 320, 0], [144, 368, UPPER - 16], Material::WALL);
        self.block([-544, -48, 0], [-480, 48, 448], self.material);
        self.light([-448, 256, 352], LAMP, 720);
        self.light([-448, -256, 352], LAMP, 720);
        self.light([0, 432, 96], LAMP, 420);
    }

    fn base(&mut self) {
        let team = self.team;
        self.map.room(self.place([-1408, -320, 0]), self.place([-896, 320, 256]));
        for y in [128, -288] {
            self.map.room(self.place([-896, y, 0]), self.place([-768, y + 160, 160]));
            self.block([-768, y - 16, 160], [-760, y + 176, 184], self.material);
            self.light([-832, y + 80, 128], LAMP, 320);
        }
        self.block([-1408, -96, 0], [-1216, 96, 16], self.material);
        self.block([-1408, -64, 16], [-1400, 64, 256], self.material);
        self.light([-1088, 0, 208], LAMP, 640);
        self.light([-1312, 0, 128], self.material.colour, 400);
        let goal = above([-1312, 0, 16]);
        self.point(&format!("team_CTF_{team}flag"), goal, 0).set("gametype", "ctf oneflag");
        self.point(&format!("team_{team}obelisk"), goal, 0).set("gametype", "obelisk harvester");
        self.point("target_location", [-1152, 0, 128], 0).set("message", format_args!("The {team} base"));
        for &(floor, angle) in BASE_SPAWNS {
            self.point(&format!("team_CTF_{team}player"), above(floor), angle);
        }
        for &(floor, angle) in BASE_SPAWNS.iter().chain(&HALL_SPAWNS[..2]) {
            self.point(&format!("team_CTF_{team}spawn"), above(floor), angle);
        }
    }

    /// Throws a player from the hall's floor onto the bridge.
    fn jump_pad(&mut self) {
        self.block([-352, -32, 0], [-288, 32, 4], Material::SIGNAL);
        let name = self.trigger("trigger_push", [-344, -24, 4], [-296, 24, 20]);
        self.point("target_position", [-104, 0, UPPER + 96], 0).set("targetname", name);
    }

    /// Leads from the back of the base to a balcony.
    fn teleporter(&mut self) {
        self.block([-1408, -304, 0], [-1400, -208, 128], Material::SIGNAL);
        let name = self.trigger("trigger_teleport", [-1400, -304, 0], [-1376, -208, 128]);
        self.point("misc_teleporter_dest", above([-160, 400, UPPER]), 315).set("targetname", name);
    }
}
