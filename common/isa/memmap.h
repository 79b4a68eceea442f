// The memory map, which is SPIM's and MARS's.
#pragma once

#include <stdint.h>

#define PAGE_BITS 12
#define PAGE_BYTES (UINT32_C(1) << PAGE_BITS)
#define ADDRESS_SPACE (UINT64_C(1) << 32)

#define COMPACT_END UINT32_C(0x00010000) // a program linked below here gets all of it as memory
#define COMPACT_HANDLER UINT32_C(0x00004180)
#define TEXT_BASE UINT32_C(0x00400000)
#define LIBRARY_BASE UINT32_C(0x08000000) // in the same 256 MiB as the text, so that jal reaches
#define SMALL_DATA_BASE UINT32_C(0x10000000)
#define GP_VALUE UINT32_C(0x10008000)
#define DATA_BASE UINT32_C(0x10010000)
#define HEAP_BASE UINT32_C(0x10040000)
#define OPEN_DATA_END UINT32_C(0x10400000) // writable up to here, declared or not
#define CLASSROOM_SP UINT32_C(0x7fffeffc)
#define STACK_TOP UINT32_C(0x80000000)
#define MIPS1_HANDLER UINT32_C(0x80000080)
#define KTEXT_BASE UINT32_C(0x80000180)
#define KDATA_BASE UINT32_C(0x90000000)
#define OPEN_KDATA_END UINT32_C(0x90400000)      // as OPEN_DATA_END is
#define LONG_ARGUMENTS_BASE UINT32_C(0xa0000000) // for arguments that do not fit above CLASSROOM_SP
#define DEVICE_BASE UINT32_C(0xffff0000)
