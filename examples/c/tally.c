/* A plugin in C, for any game: it greets each player, and counts who has come. `!tally` tells the count. It swaps live.
 *
 *     fragbox header plugin > fragbox_plugin.h
 *     clang --target=wasm32 -O2 -g -nostdlib -mbulk-memory -Wl,--no-entry,--stack-first -I. -o tally.wasm tally.c
 *     fragbox serve +plugin load tally.wasm
 */
#include "fragbox_plugin.h"

FB_MANIFEST("tally", "1.0", "");

/* All of the state is one value with no pointer in it, so saving is copying. */
static struct {
    uint32_t arrivals;
    /* A player begins again on each level, but has arrived only once. */
    uint8_t is_counted[FB_MAX_CLIENTS];
} state;

/* Each of these gives the end of what it has written. */
static char *put_text(char *out, const char *text) {
    while ((*out = *text++)) out++;
    return out;
}

static char *put_number(char *out, uint32_t number) {
    if (number >= 10) out = put_number(out, number / 10);
    *out++ = '0' + number % 10;
    *out = 0;
    return out;
}

/* At a player's console, or for -1 at the server's. */
static void tell_count(int32_t client, const char *label) {
    char line[64];
    char *end = put_text(line, client < 0 ? "" : "print \"");
    end = put_number(put_text(end, label), state.arrivals);
    put_text(end, client < 0 ? "\n" : "\n\"");
    if (client < 0) {
        trap_Print(line);
    } else {
        trap_SendServerCommand(client, line);
    }
}

/* A plugin is called only for what it asks for, and each new instance asks again. */
static void sign_up(void) {
    trap_Listen(FB_HOOKS_BEGIN | FB_HOOKS_DISCONNECT);
    trap_RegisterCommand("tally", "Tells how many players have come.",
                         FB_COMMAND_FLAGS_OPERATOR | FB_COMMAND_FLAGS_PLAYERS, 0);
}

static void begin(int32_t client) {
    if (state.is_counted[client]) return;
    state.is_counted[client] = 1;
    state.arrivals++;
    tell_count(client, "Welcome. You are player ");
}

/* Gives the address of the reason, if the state does not fit. */
static int32_t restore(void) {
    return trap_LoadState(&state, sizeof state) == sizeof state ? 0 : (int32_t) "the state has another size";
}

int32_t vmMain(int32_t command, int32_t a, int32_t b, int32_t c, int32_t d, int32_t e, int32_t f,
               int32_t g, int32_t h, int32_t i, int32_t j, int32_t k, int32_t l) {
    switch (command) {
    case FB_PLUGIN_START:
    case FB_PLUGIN_SWAPPED_IN: sign_up(); break;
    case FB_PLUGIN_BEGIN: begin(a); break;
    case FB_PLUGIN_DISCONNECT: state.is_counted[a] = 0; break;
    case FB_PLUGIN_COMMAND: tell_count(a, "Players so far: "); break;
    case FB_PLUGIN_SAVE_STATE: trap_SaveState(&state, sizeof state); break;
    case FB_PLUGIN_RESTORE_STATE: return restore();
    }
    return 0;
}
