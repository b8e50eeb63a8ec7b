/* The ABI of a fragbox {side} module, written by `fragbox header {side}`. docs/porting.md says how to use it.
 *
 *     clang --target=wasm32 -O2 -g -nostdlib -mbulk-memory -Wl,--no-entry,--stack-first -o {side}.wasm {side}.c
 */
#ifndef FRAGBOX_H
#define FRAGBOX_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FB_IMPORT(name) __attribute__((import_module("{module}"), import_name(#name)))
#ifdef FB_PORT
#define FB_TRAP(name) FB_IMPORT(name) fb_##name
#else
#define FB_TRAP(name) FB_IMPORT(name) name
#endif
#define FB_CHECK_SIZE(type, size) typedef char type##HasItsSize[sizeof(type) == size ? 1 : -1]

/* Names the module. Use it once, outside any function: FB_MANIFEST("mine", "1.0", "command:exec"); */
#define FB_MANIFEST(name, version, rights) \
    __asm__(".section .custom_section.{manifest},\"\",@\n" \
            ".ascii \"name = " name "\\nversion = " version "\\nrights = " rights "\\nkind = {side}\\n\"\n.text\n")

/* The module defines this. docs/abi.md gives each command's arguments. It answers 0 to one that it does not know. */
#ifndef FB_PORT
__attribute__((export_name("vmMain")))
#endif
int32_t vmMain(int32_t command, int32_t a, int32_t b, int32_t c, int32_t d, int32_t e, int32_t f,
               int32_t g, int32_t h, int32_t i, int32_t j, int32_t k, int32_t l);

{commands}
typedef struct FbVec3 {
    float x, y, z;
} FbVec3;

{types}{sizes}
{traps}
/* For a module with no C library. They give the same bits on every machine. */
#define FB_MATH(name) __attribute__((import_module("{math}"), import_name(#name))) fb_##name
float FB_MATH(sin)(float x);
float FB_MATH(cos)(float x);
float FB_MATH(acos)(float x);
float FB_MATH(atan2)(float y, float x);

{port}#ifdef __cplusplus
}
#endif

#endif
