/* A whole game in C, with none of baseq3: players drift about the map, and score a point for every 100 units.
 * Stock clients can join it, and it swaps live.
 *
 *     fragbox header game > fragbox_game.h
 *     clang --target=wasm32 -O2 -g -nostdlib -mbulk-memory -Wl,--no-entry,--stack-first -I. -o drift.wasm drift.c
 *     fragbox serve --game drift.wasm --watch
 */
#include "fragbox_game.h"

FB_MANIFEST("drift", "1.0", "");

#define PI 3.14159265f

/* What a stock cgame expects of the game. */
enum { CS_GAME_VERSION = 20, CS_PLAYERS = 544 };
enum { PM_SPECTATOR = 2, PMF_FOLLOW = 4096, TEAM_SPECTATOR = 3 };
enum { STAT_HEALTH = 0, PERS_SCORE = 0, PERS_TEAM = 3 };

/* All of the state is one value with no pointer in it, so saving is copying. */
static struct {
    FbSharedEntity entities[FB_MAX_CLIENTS];
    FbPlayerState players[FB_MAX_CLIENTS];
    float travelled[FB_MAX_CLIENTS];
    FbVec3 start;
    FbVmCvar speed;
} level;

static int same(const char *a, const char *b) {
    while (*a && *a == *b) a++, b++;
    return *a == *b;
}

/* Reads a number such as -12.5, and the space after it. Whole units will do. */
static float read_number(const char **text) {
    float sign = **text == '-' ? ((*text)++, -1) : 1, value = 0;
    while (**text >= '0' && **text <= '9') value = value * 10 + (*(*text)++ - '0');
    while (**text && *(*text)++ != ' ') {}
    return sign * value;
}

static void find_start(void) {
    char key[64], value[64];
    FbVec3 origin = {0, 0, 0};
    int is_start = 0;
    while (trap_GetEntityToken(key, sizeof key)) {
        if (same(key, "}") && is_start) break;
        if (same(key, "{") || same(key, "}")) continue;
        trap_GetEntityToken(value, sizeof value);
        const char *text = value;
        if (same(key, "classname")) is_start = same(value, "info_player_deathmatch");
        if (same(key, "origin")) {
            origin.x = read_number(&text);
            origin.y = read_number(&text);
            origin.z = read_number(&text);
        }
    }
    level.start = origin;
}

static void locate(void) {
    trap_LocateGameData(level.entities, FB_MAX_CLIENTS, sizeof(FbSharedEntity), level.players, sizeof(FbPlayerState));
}

static void init(void) {
    char dialect[16];
    trap_Cvar_VariableStringBuffer("g_dialect", dialect, sizeof dialect);
    trap_SetConfigstring(CS_GAME_VERSION, same(dialect, "baseoa") ? "baseoa-1" : "baseq3-1");
    trap_Cvar_Register(&level.speed, "drift_speed", "400", FB_CVAR_FLAGS_SERVERINFO);
    find_start();
    locate();
}

static void begin(int32_t client) {
    FbUserCmd input;
    trap_GetUsercmd(client, &input);
    /* A client that is told that it follows someone predicts nothing, so this game can move it as it likes. */
    level.players[client] = (FbPlayerState){
        .client_num = client,
        .command_time = input.server_time,
        .origin = level.start,
        .pm_type = PM_SPECTATOR,
        .pm_flags = PMF_FOLLOW,
        .stats[STAT_HEALTH] = 100,
        .persistent[PERS_TEAM] = TEAM_SPECTATOR,
    };
    level.travelled[client] = 0;
    trap_SetConfigstring(CS_PLAYERS + client, "n\\Drifter\\t\\3\\model\\sarge\\hmodel\\sarge");
    trap_SendServerCommand(client, "print \"Welcome to drift.\n\"");
}

static void think(int32_t client) {
    FbPlayerState *player = &level.players[client];
    FbUserCmd input;
    trap_GetUsercmd(client, &input);
    int32_t msec = input.server_time - player->command_time;
    if (msec <= 0) return;
    player->command_time = input.server_time;

    /* An input's angles have 65536 to the turn. */
    float pitch = (int16_t)input.angles[0] * PI / 32768, yaw = (int16_t)input.angles[1] * PI / 32768;
    player->view_angles = (FbVec3){pitch * 180 / PI, yaw * 180 / PI, 0};
    float step = level.speed.value * input.forward / 127 * (msec < 200 ? msec : 200) / 1000;
    float flat = step * fb_cos(pitch);
    FbVec3 from = player->origin, mins = {-8, -8, -8}, maxs = {8, 8, 8};
    FbVec3 to = {from.x + flat * fb_cos(yaw), from.y + flat * fb_sin(yaw), from.z - step * fb_sin(pitch)};
    FbTrace trace;
    trap_Trace(&trace, &from, &mins, &maxs, &to, client, FB_CONTENTS_SOLID);
    player->origin = trace.end_pos;
    level.travelled[client] += __builtin_fabsf(step) * trace.fraction;
    player->persistent[PERS_SCORE] = (int32_t)(level.travelled[client] / 100);
}

/* Gives the address of the reason, if the state does not fit. */
static int32_t restore(void) {
    if (trap_LoadState(&level, sizeof level) != sizeof level) return (int32_t) "the state has another size";
    locate();
    return 0;
}

int32_t vmMain(int32_t command, int32_t a, int32_t b, int32_t c, int32_t d, int32_t e, int32_t f,
               int32_t g, int32_t h, int32_t i, int32_t j, int32_t k, int32_t l) {
    switch (command) {
    case FB_GAME_INIT: init(); break;
    case FB_GAME_CLIENT_BEGIN: begin(a); break;
    case FB_GAME_CLIENT_THINK: think(a); break;
    case FB_GAME_CLIENT_DISCONNECT: trap_SetConfigstring(CS_PLAYERS + a, ""); break;
    case FB_GAME_RUN_FRAME: trap_Cvar_Update(&level.speed); break;
    case FB_GAME_SAVE_STATE: trap_SaveState(&level, sizeof level); break;
    case FB_GAME_RESTORE_STATE: return restore();
    }
    return 0;
}
