/* For a Quake III mod that is built as it would be for a native library. Compile this header as one more of its
 * files, with -DFB_PORT. Its system calls become the traps above, and one that fragbox lacks answers 0. */
#ifdef FB_PORT
#include <stdarg.h>

void dllEntry(intptr_t (*syscall)(intptr_t number, ...));

static float fb_float(intptr_t bits) {
    union { intptr_t bits; float value; } word;
    word.bits = bits;
    return word.value;
}

/* Even vsnprintf makes wasi-libc ask for these. There is no file but by the traps, so they answer EBADF. */
#define FB_WASI(name) __imported_wasi_snapshot_preview1_##name
int32_t FB_WASI(fd_close)(int32_t file) { return 8; }
int32_t FB_WASI(fd_fdstat_get)(int32_t file, int32_t out) { return 8; }
int32_t FB_WASI(fd_seek)(int32_t file, int64_t offset, int32_t origin, int32_t out) { return 8; }
int32_t FB_WASI(fd_write)(int32_t file, int32_t pieces, int32_t count, int32_t out) { return 8; }
void FB_WASI(proc_exit)(int32_t status) { __builtin_trap(); }

{bot traps}
/* C leaves the order of a call's arguments open, so they are fetched first. */
#define FB_FETCH(count) for (n = 0; n < count; n++) w[n] = va_arg(list, intptr_t)

static intptr_t fb_syscall(intptr_t number, ...) {
    intptr_t w[16], result = 0;
    int n;
    va_list list;
    (void)fb_float;
    va_start(list, number);
    switch (number) {
{cases}{bot cases}    }
    va_end(list);
    return result;
}

__attribute__((export_name("vmMain")))
int32_t fb_main(int32_t command, int32_t a, int32_t b, int32_t c, int32_t d, int32_t e, int32_t f,
                int32_t g, int32_t h, int32_t i, int32_t j, int32_t k, int32_t l) {
    dllEntry(fb_syscall);
    return vmMain(command, a, b, c, d, e, f, g, h, i, j, k, l);
}
#endif

