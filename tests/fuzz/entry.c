// libFuzzer's way in.
#include "common/diag/diag.h"
#include "common/diag/render.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

uint8_t fuzz_take_choice(Bytes *input) {
    return input->size ? input->data[--input->size] : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    const Access nothing = {0};
    Diag diag = diag_new(&arena, "fuzz");
    diag.sources.readable = &nothing;
    // A copy, because the tools own what they read, and libelf may write to it.
    fuzz_one(&diag, (Bytes){memcpy(arena_alloc(&arena, size), data, size), size});
    diag_render(&arena, &diag, true);
    arena_free(&arena);
    return 0;
}
